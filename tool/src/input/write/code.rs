//! Prints an outline as Rust, in the form that rustfmt leaves, and puts it into a template.

use super::outline::{Length, Outline, Part, Type};

/// The line of a template that the code replaces.
const MARKER: &str = "// kyopro: input";
/// The widest `input!` that stays on one line. It leaves room for four levels of indentation.
const MAX_WIDTH: usize = 84;

/// The code that reads a problem's input.
#[derive(Debug)]
pub struct Code {
    outline: Outline,
    /// The values that no constraint bounds, and that are taken to fit an `i64`.
    pub unbounded: Vec<String>,
}

/// Prints an outline for one template.
struct Printer<'a> {
    outline: &'a Outline,
    template: &'a str,
    /// The lines of `fn solve`, if the input has test cases.
    solve: Vec<String>,
}

impl Code {
    pub(super) fn new(outline: Outline, unbounded: Vec<String>) -> Self {
        Self { outline, unbounded }
    }

    /// A line for `constraints.txt` with the kinds of query, which a page gives only as formats.
    pub fn rule_on_kinds(&self) -> Option<String> {
        let (last, others) = self.outline.kinds.split_last()?;
        let others = Vec::from_iter(others.iter().map(|kind| format!("{kind} or ")));
        Some(format!("kind is {}{last}\n", others.concat()))
    }

    /// A whole solution, with nothing in it but this code.
    pub fn alone(&self) -> String {
        self.outline.program()
    }

    /// The template with this code in place of its marker, unless it has none.
    pub fn in_template(&self, template: &str) -> Option<String> {
        self.outline.in_template(template)
    }
}

impl Outline {
    pub(super) fn program(&self) -> String {
        let mut types = self.values.iter().map(|value| value.rust_type);
        let imports = if types.any(|own| own == Type::Chars) {
            "{input, marker::Chars}"
        } else {
            "input"
        };
        let template = format!("use proconio::{imports};\n\nfn main() {{\n    {MARKER}\n}}\n");
        self.in_template(&template).unwrap_or(template)
    }

    fn in_template(&self, template: &str) -> Option<String> {
        let mut lines = Vec::from_iter(template.lines().map(str::to_owned));
        let place = lines.iter().position(|line| line.trim() == MARKER)?;
        let margin = lines[place].trim_end().replace(MARKER, "");
        let mut printer = Printer {
            outline: self,
            template: &template.replace(MARKER, ""),
            solve: vec![],
        };
        let code = printer.statements(&self.parts);
        let written = [code.concat(), printer.solve.concat()].concat();
        lines.splice(
            place..=place,
            code.iter().map(|line| format!("{margin}{line}")),
        );
        if !printer.solve.is_empty() {
            lines.push(String::new());
            lines.extend(braced("fn solve()", printer.solve));
        }
        let mut names = self.values.iter().map(|value| &value.name);
        if names.any(|name| name.contains(char::is_uppercase) && written.contains(name)) {
            lines.insert(0, "#![allow(non_snake_case)]\n".into());
        }
        Some(lines.join("\n") + "\n")
    }
}

fn braced(head: &str, body: Vec<String>) -> Vec<String> {
    if body.is_empty() {
        return vec![format!("{head} {{}}")];
    }
    [vec![format!("{head} {{")], indented(body), vec!["}".into()]].concat()
}

fn indented(lines: Vec<String>) -> Vec<String> {
    Vec::from_iter(lines.iter().map(|line| format!("    {line}")))
}

fn tuple(items: &[String]) -> String {
    match items {
        [only] => only.clone(),
        _ => format!("({})", items.join(", ")),
    }
}

impl Printer<'_> {
    /// One `input!` for each stretch of parts that it can declare, and a loop for each other part.
    fn statements(&mut self, parts: &[Part]) -> Vec<String> {
        let mut lines = vec![];
        let mut declarations = vec![];
        for part in parts {
            if let Some(rust_type) = self.type_of(part) {
                declarations.push(format!("{}: {rust_type}", self.variable(part)));
            } else {
                lines.extend(self.input(&std::mem::take(&mut declarations)));
                lines.extend(self.control_flow(part));
            }
        }
        lines.extend(self.input(&declarations));
        lines
    }

    fn input(&self, declarations: &[String]) -> Vec<String> {
        let call = format!("{}!", self.path("proconio::", "input"));
        let line = format!("{call} {{ {} }}", declarations.join(", "));
        match declarations {
            [] => vec![],
            _ if line.len() <= MAX_WIDTH => vec![line],
            _ => braced(
                &call,
                declarations.iter().map(|own| format!("{own},")).collect(),
            ),
        }
    }

    fn control_flow(&mut self, part: &Part) -> Vec<String> {
        let each = |count: &Length| format!("for _ in 0..{}", count.code);
        match part {
            Part::Value(_) => vec![],
            Part::Array(length, row) => self.row_by_row(part, length, row),
            Part::Cases(count, body) if !self.template.contains("fn solve") => {
                self.solve = self.statements(body);
                braced(&each(count), vec!["solve();".into()])
            }
            Part::Cases(count, body) | Part::Queries(count, body) => {
                braced(&each(count), self.statements(body))
            }
            Part::Kinds(kinds) => {
                let mut arms = vec![];
                for (kind, body) in kinds {
                    arms.extend(braced(&format!("{kind} =>"), self.statements(body)));
                }
                arms.push("_ => unreachable!(),".into());
                braced("match kind", arms)
            }
        }
    }

    /// Reads an array whose rows differ in length, in a way that `input!` cannot say.
    fn row_by_row(&mut self, array: &Part, length: &Length, row: &[Part]) -> Vec<String> {
        let mut body = self.statements(row);
        let mut words = body.iter().flat_map(|line| line.split([' ', '[', ']']));
        let index = if words.any(|word| word == "i") {
            "i"
        } else {
            "_"
        };
        body.push(tuple(&Vec::from_iter(
            row.iter().map(|part| self.variable(part)),
        )));
        let head = format!(
            "let {}: Vec<_> = (0..{})",
            self.variable(array),
            length.code
        );
        let calls = [
            vec![format!(".map(|{index}| {{")],
            indented(body),
            vec!["})".into(), ".collect();".into()],
        ];
        [vec![head], indented(calls.concat())].concat()
    }

    /// How `input!` writes a part's type, if it can.
    fn type_of(&self, part: &Part) -> Option<String> {
        match part {
            Part::Value(value) => Some(match self.outline.values[*value].rust_type {
                Type::Kind => "u8".into(),
                Type::Size => "usize".into(),
                Type::Signed => "i64".into(),
                Type::Unsigned => "u64".into(),
                Type::Decimal => "f64".into(),
                Type::Chars => self.path("proconio::marker::", "Chars"),
                Type::Choice | Type::Open => "String".into(),
                Type::Letter => "char".into(),
            }),
            Part::Array(length, row) => Some(format!("[{}; {}]", self.row_type(row)?, length.code)),
            _ => None,
        }
    }

    fn row_type(&self, row: &[Part]) -> Option<String> {
        let mut columns = vec![];
        for (place, part) in row.iter().enumerate() {
            match part {
                // proconio reads `[T]` as a length and then as many values.
                Part::Array(length, inner) if length.varies => {
                    if !self.is_length_of_next(row, place.checked_sub(1)?) {
                        return None;
                    }
                    *columns.last_mut()? = format!("[{}]", self.row_type(inner)?);
                }
                _ => columns.push(self.type_of(part)?),
            }
        }
        Some(tuple(&columns))
    }

    fn is_length_of_next(&self, row: &[Part], place: usize) -> bool {
        let [Part::Value(value), Part::Array(length, _), ..] = &row[place..] else {
            return false;
        };
        self.outline.values[*value].name == length.code
    }

    /// The names of a part's columns, without those that proconio keeps to itself as lengths.
    fn columns(&self, part: &Part) -> Vec<&str> {
        match part {
            Part::Value(value) => vec![&self.outline.values[*value].name],
            Part::Array(_, row) => {
                let is_declared = self.row_type(row).is_some();
                let mut names = vec![];
                for (place, column) in row.iter().enumerate() {
                    if !(is_declared && self.is_length_of_next(row, place)) {
                        names.extend(self.columns(column));
                    }
                }
                names
            }
            _ => vec![],
        }
    }

    /// The columns `a` and `b` make `ab`, and `x1` and `y1` make `x1_y1`. A keyword is split: `a_s`.
    /// An array gets a plural if another value has its name.
    fn variable(&self, part: &Part) -> String {
        let columns = self.columns(part);
        let is_short = columns.iter().all(|name| name.len() == 1);
        let mut name = columns.join(if is_short { "" } else { "_" });
        let values = self.outline.values.iter();
        let namesakes = values.filter(|value| value.name == name).count();
        if matches!(part, Part::Array(..)) && namesakes > usize::from(columns.len() == 1) {
            name += "s";
        }
        if name == "gen" || syn::parse_str::<syn::Ident>(&name).is_err() {
            name = Vec::from_iter(name.chars().map(String::from)).join("_");
        }
        name
    }

    /// An item of proconio, by its whole path unless the template imports it.
    fn path(&self, module: &str, item: &str) -> String {
        let imports = self
            .template
            .split(';')
            .filter_map(|part| part.split_once("use proconio"));
        let mut words = imports.flat_map(|(_, tree)| tree.split(|c: char| ":{}, \n".contains(c)));
        if words.any(|word| word == item) {
            return item.to_owned();
        }
        format!("{module}{item}")
    }
}
