//! The code that is written for a format, or the reason why none is.

use super::fixture::{check, lines};
use crate::input::{Statement, tidy, write};
use expect_test::expect_file;

#[test]
fn a_format_becomes_code_that_reads_every_sample() {
    check(expect_file!["fixtures/writing.txt"], |case| {
        let written = write(&Statement {
            story: &case.all("story").concat(),
            constraints: &tidy(&case.all("text").concat()).text,
            format: case.get("format"),
            samples: &case.all("sample"),
        });
        let code = match written {
            Ok(code) => code,
            Err(reason) => return Ok(vec![format!("declined: {reason}")]),
        };
        let mut result = match case.all("template")[..] {
            [template] => lines(&code.in_template(template).unwrap_or("no marker".into())),
            _ => lines(&code.alone()),
        };
        result.retain(|line| !line.is_empty());
        result.extend(
            code.unbounded
                .iter()
                .map(|name| format!("// no bound: {name}")),
        );
        Ok(result)
    });
}
