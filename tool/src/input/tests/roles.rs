//! What each field is taken to be for.

use super::fixture::check;
use expect_test::expect_file;

#[test]
fn each_field_has_one_role() {
    check(expect_file!["fixtures/roles.txt"], |case| {
        let generator = case.model(case.get("text"))?.generator;
        let (shape, roles) = (&generator.shape, &generator.roles);
        let mut lines = vec![];
        for field in shape.tokens() {
            let role = format!("{:?}", roles[field]);
            let role = role.split(' ').next().unwrap();
            let mut line = format!("{}: {role}", shape[field].label);
            if let Some(size) = roles.points_into[field] {
                line += &format!(", up to {}", shape[size].label);
            }
            if roles.edges.as_flattened().contains(&field) {
                line += ", an edge's end";
            }
            lines.push(line);
        }
        Ok(lines)
    });
}
