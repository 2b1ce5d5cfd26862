//! The shape of an input.
//!
//! An array, a loop and a word are each a *repeat*, and all that is read at one place in
//! the source is one *field*. A word is a length and a repeat of letters, so that a grid needs
//! no rules of its own.

use super::expr::{Expr, Int, Interval, decimal};
use super::ids::{FieldId, ROOT, RepeatId, Table};
use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};
use std::ops::{Index, Range};

/// The names that count test cases only if each row holds an array. `q` rows of two numbers are
/// queries, but `q` rows of `n: usize, a: [u64; n]` are test cases.
const VAGUE_NAMES: [&str; 3] = ["q", "times", "total"];

/// What a solution reads, as a tree of repeats whose leaves are fields.
#[derive(Debug, Default)]
pub struct Shape {
    pub fields: Table<FieldId, Field>,
    pub repeats: Table<RepeatId, Repeat>,
    /// The string literals of the source, which hint at the words that an input may hold.
    pub literals: Vec<String>,
    /// The integer literals of the source, such as a modulus.
    pub numbers: Vec<Int>,
    tests: Option<RepeatId>,
}

/// All the tokens that one place in the source reads, such as `n`, or every element of `a`.
#[derive(Debug)]
pub struct Field {
    /// The variable's name in the source, such as `n`, or `edges.0` for a column of tuples.
    pub name: String,
    /// The name, made unique: two fields that are called `x` are `x@1` and `x@2`.
    pub label: String,
    pub kind: FieldType,
    /// The values that the field's type in the source can hold, such as 0 to 255 for `u8`.
    pub capacity: Interval,
    /// The innermost repeat around the field.
    pub within: RepeatId,
    /// The conditions of the branches that the field is read in, outermost first.
    pub when: Vec<Expr>,
    /// The line of the source that reads the field.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldType {
    Integer,
    Decimal,
    Letter,
    /// A word. The field's value is the word's length, and `letters` holds its characters.
    Word {
        letters: FieldId,
    },
}

/// Rows that are read one after another: an array, a loop, or a word's letters.
#[derive(Debug)]
pub struct Repeat {
    pub count: Expr,
    /// The fields and inner repeats that each row holds, in reading order.
    pub body: Vec<Node>,
    pub within: RepeatId,
    pub when: Vec<Expr>,
    /// The repeat's fields, with those of the repeats inside it.
    pub fields: Range<FieldId>,
    /// If the rows are the letters of a word, the field that holds the word's length.
    pub word: Option<FieldId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    Field(FieldId),
    Repeat(RepeatId),
}

/// A moment in reading an input: just after a field, or at the end of a repeat. Later moments
/// compare as greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// The last field before this moment.
    pub field: FieldId,
    /// The repeat that ends here, if one does. The order is reversed since an inner repeat, which
    /// has the greater id, ends before the one around it.
    pub end: Option<Reverse<RepeatId>>,
}

impl Point {
    pub fn after(field: FieldId) -> Self {
        Self { field, end: None }
    }

    /// The field or the repeat that has just been read at this moment.
    pub fn node(self) -> Node {
        match self.end {
            Some(Reverse(repeat)) => Node::Repeat(repeat),
            None => Node::Field(self.field),
        }
    }
}

/// Whether one lower-case word of a name means test cases, as `t`, `tc`, `cases` and `numtests` do.
/// The whole word has to match, so `teams` and `contests` do not.
fn means_test_cases(word: &str) -> bool {
    let mut noun = word.replace(char::is_numeric, "");
    for filler in ["number", "num", "count", "cnt", "total", "of", "n"] {
        noun = noun.replace(filler, "");
    }
    matches!(
        noun.trim_end_matches('s'),
        "t" | "tt" | "ttt" | "tc" | "tcase" | "test" | "case" | "testcase"
    )
}

/// Names a field in an error about an input's text.
impl Display for Field {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "`{}` (line {} of the source)", self.name, self.line)
    }
}

impl Index<FieldId> for Shape {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id]
    }
}

impl Index<RepeatId> for Shape {
    type Output = Repeat;

    fn index(&self, id: RepeatId) -> &Repeat {
        &self.repeats[id]
    }
}

impl Shape {
    /// Works out what needs all the fields to be known: their labels, and the loop over test cases.
    pub(super) fn finish(&mut self) {
        for id in self.fields.ids() {
            let name = &self[id].name;
            let namesakes =
                Vec::from_iter(self.tokens().filter(|&other| self[other].name == *name));
            self.fields[id].label = match namesakes.len() {
                1 => name.clone(),
                _ => format!("{name}@{}", namesakes.partition_point(|&other| other <= id)),
            };
        }
        self.tests = self.find_tests();
    }

    /// Finds a loop over test cases: the input is only a count and that many rows, and the count
    /// is named as one of test cases is. By its structure alone, `t: usize, a: [u64; t]` cannot be
    /// told from `teams: usize, a: [u64; teams]`.
    fn find_tests(&self) -> Option<RepeatId> {
        let [Node::Field(count), Node::Repeat(rows)] = self[ROOT].body[..] else {
            return None;
        };
        let has_arrays = self
            .repeats
            .iter()
            .any(|inner| inner.within == rows && inner.word.is_none());
        let name = self[count].name.to_lowercase();
        let is_named_so = name.split('_').any(means_test_cases)
            || (has_arrays && VAGUE_NAMES.contains(&name.trim_matches('_')));
        let is_counted = self.is_integer(count) && self[rows].count == count.into();
        (is_named_so && is_counted).then_some(rows)
    }

    /// The conditions of the branches that a field or a repeat is read in.
    pub fn conditions(&self, node: Node) -> &[Expr] {
        match node {
            Node::Field(field) => &self[field].when,
            Node::Repeat(repeat) => &self[repeat].when,
        }
    }

    /// The innermost repeat around a field. For a field outside any array, that is the root.
    pub fn array_of(&self, field: FieldId) -> &Repeat {
        &self[self[field].within]
    }

    /// The fields of a repeat, at any depth.
    pub fn fields_in(&self, repeat: RepeatId) -> impl DoubleEndedIterator<Item = FieldId> {
        self.fields
            .ids()
            .filter(move |field| self[repeat].fields.contains(field))
    }

    /// The fields that are directly in a repeat's rows, and not in a repeat inside those.
    pub fn columns(&self, repeat: RepeatId) -> impl Iterator<Item = FieldId> {
        self.fields
            .ids()
            .filter(move |&field| self[field].within == repeat)
    }

    /// The fields that are tokens of their own, and not a word's letters.
    pub fn tokens(&self) -> impl DoubleEndedIterator<Item = FieldId> + Clone {
        self.fields
            .ids()
            .filter(|&field| self.word_of(field).is_none())
    }

    /// The repeats around a field, outermost first, without the root.
    pub fn nest(&self, field: FieldId) -> Vec<RepeatId> {
        let is_around = |&repeat: &RepeatId| repeat != ROOT && self[repeat].fields.contains(&field);
        self.repeats.ids().filter(is_around).collect()
    }

    /// The repeats that a statement gives a field a subscript for: two for `A_{i,j}`. They are all
    /// those around it but the loop over test cases.
    pub fn dimensions(&self, field: FieldId) -> Vec<RepeatId> {
        let mut nest = self.nest(field);
        nest.retain(|&repeat| Some(repeat) != self.tests);
        nest
    }

    /// Whether a field has one value in each test case, as `N` has and `A_i` has not.
    pub fn is_scalar(&self, field: FieldId) -> bool {
        self.dimensions(field).is_empty()
    }

    /// The loop over test cases, if the input has one.
    pub fn tests(&self) -> Option<RepeatId> {
        self.tests
    }

    pub fn is_integer(&self, field: FieldId) -> bool {
        self[field].kind == FieldType::Integer
    }

    pub fn is_letter(&self, field: FieldId) -> bool {
        self[field].kind == FieldType::Letter
    }

    pub fn is_word(&self, field: FieldId) -> bool {
        self.letters_of(field).is_some()
    }

    pub fn is_text(&self, field: FieldId) -> bool {
        self.is_letter(field) || self.is_word(field)
    }

    /// The value of `earlier` in the row that `later` is in, whether they are two columns of one
    /// array or two arrays side by side.
    pub fn in_row_of(&self, earlier: FieldId, later: FieldId) -> Expr {
        let rows = self[later].within;
        if self[earlier].within == rows {
            earlier.into()
        } else {
            Expr::At(earlier, Expr::Index(rows).into())
        }
    }

    pub fn letters_of(&self, word: FieldId) -> Option<FieldId> {
        match self[word].kind {
            FieldType::Word { letters } => Some(letters),
            _ => None,
        }
    }

    pub fn word_of(&self, letter: FieldId) -> Option<FieldId> {
        self.array_of(letter).word
    }

    /// Whether some branch depends on a field, as `match kind { 1 => … }` does on `kind`.
    pub fn is_branched_on(&self, field: FieldId) -> bool {
        let value = self
            .letters_of(field)
            .map_or(Expr::Field(field), Expr::Word);
        let mut conditions = self.fields.iter().flat_map(|other| &other.when);
        conditions.any(|condition| condition.has(|part| *part == value))
    }

    /// Whether some repeat's length depends on a field, as that of `[u8; n - 1]` does on `n`.
    pub fn is_count(&self, field: FieldId) -> bool {
        let reads =
            |part: &Expr| matches!(*part, Expr::Field(read) | Expr::At(read, _) if read == field);
        self.repeats.iter().any(|repeat| repeat.count.has(reads))
    }

    /// Whether `earlier` has exactly one current value whenever `later` is read. `A_i` sees the
    /// `N` before it, but a `K` after the array does not see `A_i`.
    pub fn sees(&self, later: FieldId, earlier: FieldId) -> bool {
        earlier <= later
            && self.array_of(earlier).fields.contains(&later)
            && self[later].when.starts_with(&self[earlier].when)
    }

    /// Whether two fields are in separate arrays of one length, as in `a: [u8; n], b: [u8; n]`.
    pub fn are_parallel(&self, a: FieldId, b: FieldId) -> bool {
        let [a, b] = [a, b].map(|field| self.array_of(field));
        a.fields != b.fields && a.within == b.within && a.count == b.count && a.when == b.when
    }

    /// Whether two fields have a value each in the same rows: as columns of one array, or in
    /// parallel arrays.
    pub fn are_beside(&self, a: FieldId, b: FieldId) -> bool {
        self[a].within == self[b].within || self.are_parallel(a, b)
    }

    /// Whether a field is all that its array's rows hold, as in `[u8; n]` but not `[(u8, u8); n]`.
    pub fn is_alone(&self, field: FieldId) -> bool {
        self.array_of(field).body == [Node::Field(field)]
    }

    /// Whether every row of its repeat has the field, whichever branch the row takes.
    pub fn is_in_every_row(&self, field: FieldId) -> bool {
        self[field].when == self.array_of(field).when
    }

    /// The field that comes after this one in the source, not counting a word's letters.
    pub fn after(&self, field: FieldId) -> Option<FieldId> {
        self.tokens().find(|&other| other > field)
    }

    /// The moment at which the innermost repeat around a field ends.
    pub fn end_of_array(&self, field: FieldId) -> Point {
        self.end_of(self[field].within)
    }

    pub fn end_of(&self, repeat: RepeatId) -> Point {
        Point {
            field: self.fields_in(repeat).next_back().unwrap_or_default(),
            end: Some(Reverse(repeat)),
        }
    }

    /// Whether all that an expression needs has been read before `field` is. A constant needs
    /// nothing, so it is known even before the first field.
    pub fn is_known_before(&self, expr: &Expr, field: FieldId) -> bool {
        expr.constant().is_some() || self.point(expr).field < field
    }

    /// The first moment at which all that an expression needs has been read.
    pub fn point(&self, expr: &Expr) -> Point {
        let point = |part: &Expr| match *part {
            Expr::Field(field) | Expr::At(field, _) => Point::after(field),
            Expr::Word(field) | Expr::Extreme(_, field) => self.end_of_array(field),
            Expr::Index(repeat) | Expr::Rest(repeat) => Point::after(self[repeat].fields.start),
            Expr::Sum(_, repeat) => self.end_of(repeat),
            Expr::Const(_) | Expr::Binary(..) => Point::default(),
        };
        expr.parts()
            .into_iter()
            .map(point)
            .max()
            .unwrap_or_default()
    }

    /// Whether an expression has one clear value at its [`Self::point`]. `A_i ≤ K` has none if `K`
    /// is read after the array, since no row is current by then. Neither has `x ≤ y` if the two
    /// are read in different branches.
    pub fn can_evaluate(&self, expr: &Expr) -> bool {
        let point = self.point(expr);
        let innermost = match point.node() {
            Node::Field(field) => self[field].within,
            Node::Repeat(ended) => self[ended].within,
        };
        let is_open =
            |repeat: RepeatId| repeat <= innermost && self[repeat].fields.contains(&point.field);
        let is_taken = |branch: &[Expr]| self.conditions(point.node()).starts_with(branch);
        let is_at_hand = |array: &Repeat| is_open(array.within) && is_taken(&array.when);
        expr.parts().into_iter().all(|part| match *part {
            Expr::Field(field) => is_open(self[field].within) && is_taken(&self[field].when),
            Expr::At(field, _) | Expr::Word(field) | Expr::Extreme(_, field) => {
                is_at_hand(self.array_of(field)) && self.is_in_every_row(field)
            }
            Expr::Index(repeat) | Expr::Rest(repeat) => is_open(repeat),
            Expr::Sum(ref term, over) => {
                let due = self.point(term);
                is_at_hand(&self[over])
                    && self.can_evaluate(term)
                    && due.end.is_none()
                    && self[over].fields.contains(&due.field)
            }
            Expr::Const(_) | Expr::Binary(..) => true,
        })
    }

    /// How a rule writes a field's value: `A_i` for a number, and `|S|` for a word's length.
    pub fn value_name(&self, field: FieldId) -> String {
        match self[field].kind {
            FieldType::Word { .. } => format!("|{}|", self.spelling(field)),
            _ => self.spelling(field),
        }
    }

    /// Writes one value of a field as the user knows it, so a decimal gets its point back.
    pub fn number(&self, field: FieldId, value: Int) -> String {
        match self[field].kind {
            FieldType::Decimal => decimal(value, 0),
            _ => value.to_string(),
        }
    }

    /// How a rule writes a field, with a subscript for each dimension: `n`, `a_i` or `c_{i,j}`.
    pub fn spelling(&self, field: FieldId) -> String {
        let label = &self[field].label;
        match &["i", "j", "k", "l"][..self.dimensions(field).len().min(4)] {
            [] => label.clone(),
            [index] => format!("{label}_{index}"),
            indices => format!("{label}_{{{}}}", indices.join(",")),
        }
    }
}
