//! The rules that comparisons come to.

use super::binder::{Binder, Element};
use crate::input::constraints::read::{Head, Logic, Name, Relation, Term};
use crate::input::rule::{Count, Direction, Formula, OneOf, Rule, Sorted, Words};
use crate::input::shape::{Expr, FieldId, FieldType, Int, Op, hash, letters};

/// A span such as `a` to `z` has at most this many options.
const MAX_SPAN: Int = 128;

/// The texts that a list of options stands for. A span gives each of its letters.
fn texts(options: &Term) -> Option<Vec<String>> {
    let mut all = vec![];
    for option in options.items() {
        match (&option, option.integer()) {
            (Term::Apply(Head::Span, ends), _) => {
                let [first, last] =
                    [0, 1].map(|end| texts(&ends[end])?.concat().parse::<char>().ok());
                // In "digits from 1 to K" the last is no letter but a name.
                let is_of_one_class = first?.is_ascii_digit() == last?.is_ascii_digit()
                    && first?.is_lowercase() == last?.is_lowercase();
                is_of_one_class.then_some(())?;
                all.extend((first?..=last?).take(MAX_SPAN as usize).map(String::from));
            }
            (Term::Text(text), _) => all.push(text.clone()),
            (_, number) => all.push(number?.to_string()),
        }
    }
    Some(all)
}

fn all_of(conditions: Vec<Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|a, b| a.op(Op::And, b))
}

impl Binder<'_> {
    pub fn holds(&mut self, logic: &Logic, conditions: &[Logic]) -> Option<Vec<Rule>> {
        let terms = [
            logic.terms(),
            conditions.iter().flat_map(Logic::terms).collect(),
        ]
        .concat();
        let mut guards = self.place(&terms)?;
        let is_summed = terms
            .iter()
            .any(|term| term.has(|part| matches!(part, Term::Apply(Head::Sum | Head::Total, _))));
        if is_summed && !guards.is_empty() {
            return None;
        }
        for condition in conditions {
            guards.push(self.condition(condition)?);
        }
        if let (Logic::Compare(left, relation, right), []) = (logic, &guards[..])
            && let Some(rules) = self.named_rules(left, *relation, right)
        {
            return Some(rules);
        }
        let mut formula = Formula {
            when: all_of(guards),
            holds: self.condition(logic)?,
        };
        if formula.when.is_none() && !self.shape().can_evaluate(&formula.holds) {
            formula.holds = self.by_extreme(&formula.holds)?;
        }
        self.shape()
            .can_evaluate(&formula.whole())
            .then(|| vec![Rule::Formula(formula)])
    }

    /// An array that is over before a scalar is read is below it if its greatest value is.
    fn by_extreme(&self, condition: &Expr) -> Option<Expr> {
        let shape = self.shape();
        let (left, right) = condition
            .sides(Op::Le)
            .filter(|_| shape.is_scalar(shape.point(condition).field))?;
        let extreme = |side: &Expr, op| match side.as_offset() {
            Some((field, _)) if !shape.is_scalar(field) => {
                side.with(field, Expr::Extreme(op, field))
            }
            _ => side.clone(),
        };
        Some(extreme(left, Op::Max).at_most(extreme(right, Op::Min)))
    }

    /// The rules for a comparison that is a kind of its own.
    fn named_rules(&self, left: &Term, relation: Relation, right: &Term) -> Option<Vec<Rule>> {
        let shape = self.shape();
        let [low, high] = [left, right].map(|side| self.element(side, false));
        // In `S_K` with a later K, the rule is not about the whole of S.
        let mut sides = low.iter().chain(&high);
        sides.find(|side| Some(side.field) == self.anchor)?;
        match (low, relation, high) {
            (Some(element), Relation::In | Relation::Equal, None)
                if relation == Relation::In || !shape.is_integer(element.field) =>
            {
                let field = element.field;
                Some(vec![match shape[field].kind {
                    FieldType::Word { .. } => Rule::Words(Words {
                        word: field,
                        options: texts(right)?,
                    }),
                    _ => Rule::OneOf(OneOf::new(field, self.options(field, right)?)),
                }])
            }
            (Some(low), Relation::Less | Relation::AtMost, Some(high)) => {
                self.sorted(&low, relation, &high).map(|rule| vec![rule])
            }
            (Some(word), Relation::Less | Relation::AtMost, None) => {
                self.numeral(word.field, None, Some(right))
            }
            (None, Relation::Less | Relation::AtMost, Some(word)) => self.numeral(
                word.field,
                Some(
                    left.integer()?
                        .checked_add((relation == Relation::Less).into())?,
                ),
                None,
            ),
            _ => None,
        }
    }

    fn sorted(&self, low: &Element, relation: Relation, high: &Element) -> Option<Rule> {
        let shape = self.shape();
        let (earlier, field, direction) = match [self.value(low)?, self.value(high)?] {
            [earlier, Expr::Field(field)] => (earlier, field, Direction::Ascending),
            [Expr::Field(field), earlier] => (earlier, field, Direction::Descending),
            _ => return None,
        };
        let Expr::At(follows, row) = earlier else {
            return None;
        };
        let is_row_before = row.excess_over(&Expr::Index(shape[field].within)) == Some(-1)
            && shape[follows].within == shape[field].within;
        let is_plain = field <= follows
            && shape[follows].kind == shape[field].kind
            && !shape.is_word(field)
            && shape[follows].when == shape.array_of(field).when;
        (is_row_before && is_plain).then_some(Rule::Sorted(Sorted {
            field,
            follows,
            direction,
            is_strict: relation == Relation::Less,
        }))
    }

    /// A bound on a number that the solution reads as a word: at least 0 or 1, or up to a power of
    /// ten.
    fn numeral(&self, word: FieldId, least: Option<Int>, most: Option<&Term>) -> Option<Vec<Rule>> {
        let digit = self.shape().letters_of(word)?;
        let is_first = Expr::Index(self.shape()[digit].within).op(Op::Eq, 1);
        let nonzero = |when: Expr| {
            Rule::Formula(Formula {
                when: Some(when),
                holds: Expr::Field(digit).op(Op::Ne, Int::from(b'0')),
            })
        };
        let bound = match (least, most.and_then(|most| most.arguments(Head::Power))) {
            (Some(0), _) => nonzero(is_first.op(Op::And, Expr::Const(2).at_most(word))),
            (Some(1), _) => nonzero(is_first),
            (None, Some([base, digits])) if base.integer() == Some(10) => Expr::Field(word)
                .at_most(self.integer(digits)?.constant()?)
                .into(),
            _ => return None,
        };
        Some(vec![
            Rule::OneOf(OneOf::new(digit, letters("0123456789"))),
            bound,
        ])
    }

    /// The values that these options are for a field. A word's are hashes.
    pub fn options(&self, field: FieldId, options: &Term) -> Option<Vec<Int>> {
        match self.shape()[field].kind {
            FieldType::Integer => options
                .items()
                .iter()
                .map(|option| match option {
                    Term::Apply(Head::Span, ends) => Some(Vec::from_iter(
                        ends[0].integer()?
                            ..=ends[1]
                                .integer()
                                .filter(|last| *last < MAX_SPAN)?
                                .min(ends[0].integer().filter(|first| *first >= 0)? + MAX_SPAN),
                    )),
                    _ => Some(vec![self.integer(option)?.constant()?]),
                })
                .collect::<Option<Vec<_>>>()
                .map(|lists| lists.concat()),
            FieldType::Word { .. } => Some(
                texts(options)?
                    .iter()
                    .map(|word| hash(letters(word)))
                    .collect(),
            ),
            FieldType::Letter => {
                let texts = texts(options)?;
                // Among several, a word stands for itself and not for its letters.
                let is_word = |text: &String| {
                    text.chars().count() > 1
                        && (texts.len() > 1
                            || text.chars().all(char::is_alphabetic)
                                && self.shape().word_of(field).is_none())
                };
                (!texts.iter().any(is_word)).then(|| letters(&texts.concat()).collect())
            }
            FieldType::Decimal => None,
        }
    }

    pub fn condition(&self, logic: &Logic) -> Option<Expr> {
        let joined = |parts: &[Logic], op| {
            parts
                .iter()
                .map(|part| self.condition(part))
                .reduce(|a, b| Some(a?.op(op, b?)))
        };
        match logic {
            Logic::All(parts) => joined(parts, Op::And).unwrap_or(Some(1.into())),
            Logic::Any(parts) => joined(parts, Op::Or)?,
            Logic::Compare(left, relation, right) => self.comparison(left, *relation, right),
        }
    }

    fn comparison(&self, left: &Term, relation: Relation, right: &Term) -> Option<Expr> {
        let (op, join) = match relation {
            Relation::Equal | Relation::In => (Op::Eq, Op::Or),
            Relation::Unequal | Relation::NotIn => (Op::Ne, Op::And),
            _ => {
                return self.number(left)?.compare(
                    Op::Le,
                    self.number(right)?,
                    (relation == Relation::Less).into(),
                );
            }
        };
        let is_array = |side: &Term| {
            self.element(side, false).is_some_and(|element| {
                element.rows.is_empty()
                    && !self.shape().is_scalar(element.field)
                    && self.shape().is_alone(element.field)
            })
        };
        // Two arrays differ if they do in some row.
        if op == Op::Ne && is_array(left) && is_array(right) {
            return None;
        }
        let subject = self.element(left, false);
        if let Some(subject) = &subject
            && let Some(options) = self.options(subject.field, right)
        {
            // No one letter is `ab`, and "contains ab" is about neighbours.
            let is_several =
                matches!(right, Term::Text(_)) && options.len() > 1 && relation != Relation::In;
            let value = self.comparable(subject).filter(|_| !is_several)?;
            return options
                .into_iter()
                .map(|option| value.clone().op(op, option))
                .reduce(|a, b| a.op(join, b));
        }
        let one = |option: &Term| match (&subject, self.element(option, false)) {
            (Some(a), Some(b))
                if self.is_text(a.field)
                    && std::mem::discriminant(&self.shape()[a.field].kind)
                        == std::mem::discriminant(&self.shape()[b.field].kind) =>
            {
                Some(self.comparable(a)?.op(op, self.comparable(&b)?))
            }
            _ => self.number(left)?.compare(op, self.number(option)?, 0),
        };
        right
            .items()
            .iter()
            .map(one)
            .reduce(|a, b| Some(a?.op(join, b?)))?
    }

    pub fn is_text(&self, field: FieldId) -> bool {
        matches!(
            self.shape()[field].kind,
            FieldType::Letter | FieldType::Word { .. }
        )
    }

    /// An element as it is compared: a word by its hash.
    pub fn comparable(&self, element: &Element) -> Option<Expr> {
        match (self.value(element)?, self.shape().letters_of(element.field)) {
            (Expr::Field(_), Some(letters)) => Some(Expr::Word(letters)),
            (value, letters) => letters.is_none().then_some(value),
        }
    }

    /// The rule that the rows in which `logic` holds are at least, at most or exactly `bound`.
    pub fn tally(
        &mut self,
        logic: &Logic,
        relation: Relation,
        bound: &Term,
        modulus: Option<Int>,
    ) -> Option<Vec<Rule>> {
        let shape = self.shape();
        let bound = self.integer(bound)?;
        let mut parts = self.place(&logic.terms())?;
        let is_on_some_rows = !parts.is_empty();
        parts.push(self.condition(logic)?);
        let condition = all_of(parts)?;
        let field = self.anchor?;
        // "S_i has an o" is said of each word, and "S has an o" of all together.
        let subject = logic.terms()[0]
            .arguments(Head::Each)
            .map(|parts| &parts[0]);
        let is_of_each_word = matches!(subject, Some(Term::Name(Name::Words, _)));
        let whole = subject.and_then(|subject| self.element(subject, true));
        let over = match whole {
            Some(_) if is_on_some_rows => return None,
            Some(_) if is_of_each_word => shape[field].within,
            Some(word) if shape.is_word(word.field) && !word.rows.is_empty() => shape[field].within,
            Some(part)
                if !part.rows.is_empty() && part.rows.len() < shape.dimensions(field).len() =>
            {
                return None;
            }
            _ => *shape.dimensions(field).first()?,
        };
        let mut count = Expr::Sum(condition.clone().into(), over);
        if let Some(modulus) = modulus {
            count = count.op(Op::Rem, modulus);
        }
        let formula = match relation {
            Relation::AtLeast => bound.clone().at_most(count),
            Relation::AtMost => count.at_most(bound.clone()),
            Relation::Equal => count.op(Op::Eq, bound.clone()),
            _ => return None,
        };
        shape.can_evaluate(&formula).then_some(())?;
        let is_free = modulus.is_none()
            && shape.is_alone(field)
            && !shape.is_count(field)
            && !shape.is_tag(field)
            && shape.is_known_before(&bound, shape[over].fields.start);
        Some(vec![match condition.sides(Op::Eq) {
            Some((Expr::Field(_), &Expr::Const(value))) if is_free => Rule::Count(Count {
                field,
                value,
                over,
                least: (relation != Relation::AtMost).then(|| bound.clone()),
                most: (relation != Relation::AtLeast).then_some(bound),
            }),
            _ => formula.into(),
        }])
    }
}
