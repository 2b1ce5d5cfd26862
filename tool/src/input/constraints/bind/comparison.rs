//! The rules for a comparison, and for a count of the rows in which one holds.
//!
//! Most become a formula. A few kinds have a rule of their own, from which values can be drawn
//! directly: `S_i ∈ {o, x}` is a choice of letters, and `A_i < A_{i+1}` a sorted array.

use super::binder::{Binder, Element};
use crate::input::constraints::read::{Counted, Function, Proposition, Relation, Term, Unnamed};
use crate::input::constraints::why::{Why, require};
use crate::input::rule::{Count, Direction, Formula, OneOf, Rule, Sorted, Words};
use crate::input::shape::{Expr, FieldId, FieldType, Int, Op, RepeatId, Shape, hash, letters};
use std::mem::discriminant;

/// A span of options, such as "from 0 to 9", ends below this.
const MAX_SPAN: Int = 128;

/// The texts that a list of options stands for. The span from `a` to `e` gives five.
fn texts(options: &Term) -> Option<Vec<String>> {
    let mut all = vec![];
    for option in options.items() {
        match option {
            Term::Span(first, last) => {
                let first: char = texts(first)?.concat().parse().ok()?;
                let last: char = texts(last)?.concat().parse().ok()?;
                // In "digits from 1 to K" the last is no letter but a name.
                if first.is_ascii_digit() != last.is_ascii_digit()
                    || first.is_lowercase() != last.is_lowercase()
                {
                    return None;
                }
                all.extend((first..=last).take(MAX_SPAN as usize).map(String::from));
            }
            Term::Text(text) => all.push(text.clone()),
            _ => all.push(option.integer()?.to_string()),
        }
    }
    Some(all)
}

fn joined(op: Op, conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|a, b| a.op(op, b))
}

/// `A_i ≤ K`, for a K that is read after the array, is checked as `max(A) ≤ K`.
fn by_extremes(shape: &Shape, condition: Expr) -> Expr {
    let extreme = |side: &Expr, op| match side.as_offset() {
        Some((field, _)) if !shape.is_scalar(field) => side.with(field, Expr::Extreme(op, field)),
        _ => side.clone(),
    };
    match condition.sides(Op::Le) {
        Some((left, right)) if shape.is_scalar(shape.point(&condition).field) => {
            extreme(left, Op::Max).at_most(extreme(right, Op::Min))
        }
        _ => condition,
    }
}

/// The rule for a condition such as `A_i < A_{i+1}`, `A_i - A_{i+1} ≥ 2` or `R_i < L_{i+1}`.
fn sorted(shape: &Shape, condition: &Expr) -> Option<Rule> {
    let (low, high) = condition.sides(Op::Le)?;
    let parts = condition.parts();
    let (follows, row) = parts.iter().find_map(|part| match part {
        Expr::At(follows, row) => Some((*follows, row)),
        _ => None,
    })?;
    let within = shape[follows].within;
    let field = shape
        .columns(within)
        .find(|&field| parts.contains(&&field.into()))?;
    let rise = Expr::from(field) - Expr::At(follows, row.clone());
    // The condition is `0 ≤ high - low`, so the gap is what the rise, or the fall, has beyond that.
    let slack = high.clone() - low.clone();
    let (direction, gap) = match rise.excess_over(&slack) {
        Some(gap) => (Direction::Ascending, gap),
        None => (Direction::Descending, (rise * -1).excess_over(&slack)?),
    };
    let is_row_before = row.excess_over(&Expr::Index(within)) == Some(-1);
    let are_alike = shape[follows].kind == shape[field].kind && !shape.is_word(field);
    (is_row_before && are_alike && gap >= 0 && field <= follows && shape.is_in_every_row(follows))
        .then_some(Rule::Sorted(Sorted {
            field,
            follows,
            direction,
            gap,
        }))
}

impl<'a> Binder<'a> {
    /// The rules that `body` holds in each row that meets the conditions.
    pub fn holds(&self, body: &'a Proposition, when: &[&'a Proposition]) -> Result<Vec<Rule>, Why> {
        let mut terms = body.terms();
        terms.extend(when.iter().flat_map(|condition| condition.terms()));
        let placed = self.placed(terms.clone())?;
        let mut guards = placed.place.guards.clone();
        let is_summed = terms.iter().any(|term| term.has(Term::is_sum));
        require(guards.is_empty() || !is_summed, Why::SomeRows)?;
        for condition in when {
            guards.push(placed.condition(condition)?);
        }
        if let (Proposition::Compare(left, relation, right), []) = (body, &guards[..])
            && let Some(rules) = placed.own_rules(left, *relation, right)
        {
            return Ok(rules);
        }
        let mut formula = Formula {
            when: joined(Op::And, guards),
            holds: placed.condition(body)?,
        };
        if formula.when.is_none() && !self.shape.can_evaluate(&formula.holds) {
            formula.holds = by_extremes(self.shape, formula.holds);
        }
        require(self.shape.can_evaluate(&formula.whole()), Why::Apart)?;
        if formula.when.is_none()
            && let Some(sorted) = sorted(self.shape, &formula.holds)
        {
            return Ok(vec![sorted]);
        }
        Ok(vec![Rule::Formula(formula)])
    }

    /// The rules for a comparison that is a kind of its own.
    fn own_rules(&self, left: &Term, relation: Relation, right: &Term) -> Option<Vec<Rule>> {
        use Relation::{AtMost, Equal, In, Less};
        let [low, high] = [left, right].map(|side| self.element(side));
        // In `S_K = x` with a later K, the anchor is K, and the rule is not about all of S.
        if !low
            .iter()
            .chain(&high)
            .any(|side| Some(side.field) == self.place.anchor)
        {
            return None;
        }
        let rule = match (low, relation, high) {
            (Some(Element { field: word, .. }), In | Equal, None) if self.shape.is_word(word) => {
                let options = texts(right)?;
                Rule::Words(Words { word, options })
            }
            (Some(Element { field, .. }), In | Equal, None)
                if relation == In || self.shape.is_letter(field) =>
            {
                Rule::OneOf(OneOf::new(field, self.options(field, right)?))
            }
            (Some(low), Less | AtMost, Some(high)) => {
                let low = self.value(&low).ok()? + Int::from(relation == Less);
                sorted(self.shape, &low.at_most(self.value(&high).ok()?))?
            }
            (Some(word), Less | AtMost, None) => return self.numeral_up_to(word.field, right),
            (None, Less | AtMost, Some(word)) => {
                let least = left.integer()?.checked_add((relation == Less).into())?;
                return self.numeral_from(word.field, least);
            }
            _ => return None,
        };
        Some(vec![rule])
    }

    /// `100 ≤ N` for a number that is read as a word: it has three digits or more, and no leading
    /// zero. With `0 ≤ N`, a lone 0 is allowed.
    fn numeral_from(&self, word: FieldId, least: Int) -> Option<Vec<Rule>> {
        let digit = self.shape.letters_of(word)?;
        let mut rules = vec![digits(digit)];
        let mut when = Expr::Index(self.shape[digit].within).equals(1);
        match least {
            0 => when = when.op(Op::And, Expr::Const(2).at_most(word)),
            1 => {}
            _ => rules.push(Expr::Const(zeros(least)? + 1).at_most(word).into()),
        }
        rules.push(Rule::Formula(Formula {
            when: Some(when),
            holds: Expr::Field(digit).op(Op::Ne, Int::from(b'0')),
        }));
        Some(rules)
    }

    /// `N < 10^100` or `N ≤ 999` for a number that is read as a word: it has at most so many digits.
    fn numeral_up_to(&self, word: FieldId, most: &Term) -> Option<Vec<Rule>> {
        let digit = self.shape.letters_of(word)?;
        let length = match most {
            Term::Binary(Op::Pow, base, exponent) if base.integer() == Some(10) => {
                self.integer(exponent).ok()?.constant()?
            }
            _ => zeros(most.integer()?.checked_add(1)?)?,
        };
        Some(vec![
            digits(digit),
            Expr::Field(word).at_most(length).into(),
        ])
    }

    /// Converts a list of constants, such as `o, x`, to values of `field`. A word becomes its hash.
    pub fn options(&self, field: FieldId, options: &Term) -> Option<Vec<Int>> {
        let mut values = vec![];
        match self.shape[field].kind {
            FieldType::Integer => {
                for option in options.items() {
                    if let Term::Span(first, last) = option {
                        let ends = [first, last]
                            .map(|end| end.integer().filter(|end| (0..MAX_SPAN).contains(end)));
                        values.extend(ends[0]?..=ends[1]?);
                    } else {
                        values.push(self.integer(option).ok()?.constant()?);
                    }
                }
            }
            FieldType::Word { .. } => {
                values.extend(texts(options)?.iter().map(|word| hash(letters(word))))
            }
            FieldType::Letter => {
                let texts = texts(options)?;
                for text in &texts {
                    // "Consists of `.#`" lists two letters. "`AC` or `WA`" lists words, and so does
                    // a lone `AC` for a value that is read as a `char`.
                    let is_lone = text.chars().all(char::is_alphabetic)
                        && self.shape.word_of(field).is_none();
                    if text.chars().count() > 1 && (texts.len() > 1 || is_lone) {
                        return None;
                    }
                    values.extend(letters(text));
                }
            }
            FieldType::Decimal => return None,
        }
        Some(values)
    }

    fn condition(&self, proposition: &Proposition) -> Result<Expr, Why> {
        let (op, parts) = match proposition {
            Proposition::Compare(left, relation, right) => {
                return self.comparison(left, *relation, right);
            }
            Proposition::And(parts) => (Op::And, parts),
            Proposition::Or(parts) => (Op::Or, parts),
            _ => return Err(Why::Reach),
        };
        let parts: Vec<Expr> = parts
            .iter()
            .map(|part| self.condition(part))
            .collect::<Result<_, _>>()?;
        Ok(joined(op, parts).unwrap_or(1.into()))
    }

    fn comparison(&self, left: &Term, relation: Relation, right: &Term) -> Result<Expr, Why> {
        let (op, join) = match relation {
            Relation::Equal | Relation::In => (Op::Eq, Op::Or),
            Relation::Unequal | Relation::NotIn => (Op::Ne, Op::And),
            _ => {
                return self.compare_numbers(
                    left,
                    Op::Le,
                    right,
                    (relation == Relation::Less).into(),
                );
            }
        };
        let are_arrays = self.is_bare_array(left) && self.is_bare_array(right);
        require(op != Op::Ne || !are_arrays, Why::WholeArrays)?;
        let mut conditions = vec![];
        if let Some(subject) = self.element(left)
            && let Some(options) = self.options(subject.field, right)
        {
            // No one letter equals `ab`, and "contains `ab`" is about neighbours.
            let is_word = matches!(right, Term::Text(_)) && options.len() > 1;
            require(!is_word || relation == Relation::In, Why::Mistyped)?;
            for option in options {
                conditions.push(self.comparable(&subject)?.op(op, option));
            }
        } else {
            for option in right.items() {
                conditions.push(self.equation(left, op, option)?);
            }
        }
        joined(join, conditions).ok_or(Why::Mistyped)
    }

    /// `left = right` or `left ≠ right`, for two letters, two words or two numbers.
    fn equation(&self, left: &Term, op: Op, right: &Term) -> Result<Expr, Why> {
        let kind = |element: &Element| discriminant(&self.shape[element.field].kind);
        match (self.element(left), self.element(right)) {
            (Some(a), Some(b)) if self.shape.is_text(a.field) && kind(&a) == kind(&b) => {
                Ok(self.comparable(&a)?.op(op, self.comparable(&b)?))
            }
            _ => self.compare_numbers(left, op, right, 0),
        }
    }

    fn compare_numbers(&self, left: &Term, op: Op, right: &Term, gap: Int) -> Result<Expr, Why> {
        let condition = self.number(left)?.compare(op, self.number(right)?, gap);
        condition.ok_or(Why::Arithmetic)
    }

    /// Whether a term is an array's name with no subscript.
    fn is_bare_array(&self, term: &Term) -> bool {
        self.element(term)
            .is_some_and(|Element { field, rows, .. }| {
                rows.is_empty() && !self.shape.is_scalar(field) && self.shape.is_alone(field)
            })
    }

    /// An element as `=` compares it. A word is compared by its hash, which only the word that was
    /// read last has.
    pub fn comparable(&self, element: &Element) -> Result<Expr, Why> {
        match (self.value(element)?, self.shape.letters_of(element.field)) {
            (value, None) => Ok(value),
            (Expr::Field(_), Some(letters)) => Ok(Expr::Word(letters)),
            _ => Err(Why::Apart),
        }
    }

    /// The rule that so many rows meet a condition.
    pub fn count(
        &self,
        condition: &'a Proposition,
        counted: Counted,
        bound: &Term,
    ) -> Result<Rule, Why> {
        let shape = self.shape;
        let bound = self.integer(bound)?;
        let placed = self.placed(condition.terms())?;
        let field = placed.place.anchor.ok_or(Why::Subscripts)?;
        let over = placed.counted_repeat(condition, field)?;
        let mut is_counted = placed.condition(condition)?;
        if let Some(guard) = joined(Op::And, placed.place.guards) {
            is_counted = guard.op(Op::And, is_counted);
        }
        let count = Expr::Sum(is_counted.clone().into(), over);
        let formula = match counted {
            Counted::AtLeast => bound.clone().at_most(count),
            Counted::AtMost => count.at_most(bound.clone()),
            Counted::Exactly => count.equals(bound.clone()),
            Counted::Parity => count.op(Op::Rem, 2).equals(bound.clone()),
        };
        require(shape.can_evaluate(&formula), Why::Apart)?;

        // "Exactly one `S`" is met by changing cells afterwards, if nothing else depends on them.
        let can_be_repaired = counted != Counted::Parity
            && shape.is_alone(field)
            && !shape.is_count(field)
            && !shape.is_branched_on(field)
            && shape.is_known_before(&bound, shape[over].fields.start);
        Ok(match is_counted.sides(Op::Eq) {
            Some((Expr::Field(_), &Expr::Const(value))) if can_be_repaired => Rule::Count(Count {
                field,
                value,
                over,
                least: (counted != Counted::AtMost).then(|| bound.clone()),
                most: (counted != Counted::AtLeast).then_some(bound),
            }),
            _ => formula.into(),
        })
    }

    /// The repeat whose rows a count runs over. "S_i has an `o`" is said of each word by itself, and
    /// "S has an `o`" of all the words together.
    fn counted_repeat(&self, condition: &Proposition, field: FieldId) -> Result<RepeatId, Why> {
        let dimensions = self.shape.dimensions(field);
        if let Some(Term::Apply(Function::Each, subject)) = condition.terms().first()
            && let Some(whole) = self.whole_element(subject)
        {
            require(self.place.guards.is_empty(), Why::SomeRows)?;
            let has_subscripts = !whole.rows.is_empty();
            if **subject == Term::Unnamed(Unnamed::Words)
                || (has_subscripts && self.shape.is_word(whole.field))
            {
                return Ok(self.shape[field].within);
            }
            require(
                !has_subscripts || whole.rows.len() >= dimensions.len(),
                Why::Table,
            )?;
        }
        dimensions.first().copied().ok_or(Why::Subscripts)
    }
}

/// How many zeros a power of ten has.
fn zeros(power: Int) -> Option<Int> {
    let zeros = power.checked_ilog10()?;
    (Int::pow(10, zeros) == power).then_some(zeros.into())
}

fn digits(letter: FieldId) -> Rule {
    Rule::OneOf(OneOf::new(letter, letters("0123456789")))
}
