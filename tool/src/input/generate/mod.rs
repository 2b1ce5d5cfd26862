//! Builds an input one value at a time, each within the limits that the earlier ones leave.
//!
//! A value may be *wished for*. Whole columns are, where drawing one at a time would not do,
//! as for a sorted array or a tree. So is an edited input, which the shrinker has mended here.

mod columns;
mod draw;
mod mend;
mod style;

pub use style::Style;

use super::expr::{Expr, Int, Op, Point, Scope, letters};
use super::rules::fact::{Distinct, Fact, Keys, is_prime, obeys};
use super::rules::plan::{FAR, Limit, Plan};
use super::shape::{FieldId, Node, ROOT, RepeatId, Shape};
use super::value::{Input, Value};
use draw::Taste;
use fastrand::Rng;

/// The most values, a word's letters included, that an input may have.
pub const MAX_VALUES: Int = 16_000_000;

/// How many neighbours of a value are tried where a rule refuses it.
const PROBES: Int = 24;

#[derive(Clone, Copy)]
pub enum Manner {
    /// With about this many rows. Values are as small, unless they are `wide`.
    Small { size: Int, wide: bool },
    /// Sizes after the first fall short of their limits by this many sixteenths.
    Largest(Style, Int),
    /// As near to the wishes as the rules allow.
    Faithful,
}

pub enum Failure {
    /// No value of this field obeys the rules.
    Stuck(FieldId),
    /// This repeat would take the input past the limit.
    TooLarge(RepeatId),
    /// A rule that is checked only afterwards is broken.
    Invalid,
}

struct Builder<'a> {
    shape: &'a Shape,
    plan: &'a Plan,
    scope: Scope<'a>,
    manner: Manner,
    rng: Rng,
    tastes: Vec<Taste>,
    /// For each rule that keys are distinct, those that are taken.
    taken: Vec<(&'a Distinct, Keys)>,
    /// For each field, the keys that are whole with it or with the word that it is a letter of.
    keys: Vec<Vec<(usize, &'a [Expr])>>,
    /// The keys in the order in which they were taken, so that a failed row can give its own back.
    claimed: Vec<(usize, u64)>,
    /// The letters of a word that was chosen whole.
    word: Option<Vec<Value>>,
    /// The last tree, for the second of two arrays that hold its edges.
    tree: Vec<[Int; 2]>,
    budget: Int,
    /// How many more rows may fail. While one is made again, its values are drawn at random.
    patience: Int,
    retrying: bool,
}

/// One attempt. `budget` is the most values that it may have.
pub fn build(
    shape: &Shape,
    plan: &Plan,
    manner: Manner,
    seed: u64,
    wishes: &[Value],
    budget: Int,
) -> Result<Input, Failure> {
    let mut builder = Builder {
        shape,
        plan,
        scope: Scope::new(shape),
        manner,
        rng: Rng::with_seed(seed),
        tastes: vec![],
        taken: plan
            .distincts()
            .map(|distinct| (distinct, Keys::default()))
            .collect(),
        keys: vec![vec![]; shape.fields.len()],
        claimed: vec![],
        word: None,
        tree: vec![],
        budget,
        patience: 500,
        retrying: false,
    };
    plan.sums.iter().for_each(|sum| builder.scope.track(sum));
    for (index, distinct) in plan.distincts().enumerate() {
        distinct
            .keys
            .iter()
            .for_each(|key| builder.keys[Distinct::point(key, shape).field].push((index, key)));
    }
    builder.tastes = (0..shape.fields.len())
        .map(|field| builder.taste(field))
        .collect();
    let input = builder.repeat(ROOT, wishes)?;
    if obeys(shape, &Vec::from_iter(&plan.facts), &input) {
        Ok(input)
    } else {
        Err(Failure::Invalid)
    }
}

impl Builder<'_> {
    fn is_faithful(&self) -> bool {
        matches!(self.manner, Manner::Faithful)
    }

    fn repeat(&mut self, id: RepeatId, wishes: &[Value]) -> Result<Vec<Value>, Failure> {
        let (repeat, width) = (&self.shape.repeats[id], self.shape.repeats[id].body.len());
        let count = self
            .scope
            .eval(&repeat.count)
            .filter(|count| *count >= 0)
            .ok_or(Failure::Stuck(repeat.fields.start))?;
        let values = count.saturating_mul(width as Int);
        // Of a largest input, the rows still to come around this one will be like it.
        let (index, rows_around) = self.scope.rows[repeat.within];
        let alike = if matches!(self.manner, Manner::Largest(..)) && id != ROOT {
            rows_around - index + 1
        } else {
            1
        };
        if values > self.budget || values.saturating_mul(alike) > 2 * self.budget {
            return Err(Failure::TooLarge(id));
        }
        (self.budget, self.patience) = (
            self.budget - values,
            self.patience + 2 * count + 30 * count.min(200),
        );
        self.scope.enter(id, count);
        self.taken
            .iter_mut()
            .filter(|(distinct, _)| distinct.over == id)
            .for_each(|(_, keys)| keys.clear());

        let made = self.word.take().or_else(|| {
            (wishes.is_empty() && !self.is_faithful()).then(|| self.columns(id, count as usize))
        });
        let wishes = made.as_deref().unwrap_or(wishes);
        let mut rows = Vec::with_capacity(values as usize);
        for index in 0..count as usize {
            self.scope.rows[id].0 += 1;
            let claimed = self.claimed.len();
            let first = self.row(
                id,
                wishes.get(index * width..).unwrap_or_default(),
                &mut rows,
            );
            if let Err(failure) = first {
                self.retry(id, (index * width, claimed), failure, &mut rows)?;
            }
        }
        if !self.is_faithful() {
            self.mend(id, &mut rows);
        }
        if repeat.is_word && !self.claim_keys(Point::end_of(id, self.shape)) {
            return Err(Failure::Stuck(repeat.fields.start));
        }
        Ok(rows)
    }

    /// Makes the row that begins at this value and this key again, until it obeys the rules.
    fn retry(
        &mut self,
        id: RepeatId,
        (start, claimed): (usize, usize),
        mut failure: Failure,
        rows: &mut Vec<Value>,
    ) -> Result<(), Failure> {
        let was_retrying = std::mem::replace(&mut self.retrying, true);
        for _ in 0..20 * self.scope.rows[id].1.max(3) {
            self.patience -= 1;
            if id == ROOT
                || self.patience < 0
                || self.is_faithful()
                || matches!(failure, Failure::TooLarge(_))
            {
                break;
            }
            for (node, value) in self.shape.repeats[id].body.iter().zip(rows.drain(start..)) {
                if let (Node::Field(field), Value::Int(_)) = (node, value) {
                    self.scope.columns[*field].pop();
                }
            }
            for (index, key) in self.claimed.drain(claimed..) {
                self.taken[index].1.remove(&key);
            }
            match self.row(id, &[], rows) {
                Ok(()) => {
                    self.retrying = was_retrying;
                    return Ok(());
                }
                Err(again) => failure = again,
            }
        }
        Err(failure)
    }

    fn row(
        &mut self,
        id: RepeatId,
        wishes: &[Value],
        rows: &mut Vec<Value>,
    ) -> Result<(), Failure> {
        for (slot, &node) in self.shape.repeats[id].body.iter().enumerate() {
            rows.push(match (node, wishes.get(slot)) {
                _ if !self.scope.meets(self.shape.conditions(node)) => Value::Absent,
                (Node::Repeat(inner), Some(Value::Rows(wishes))) => {
                    Value::Rows(self.repeat(inner, wishes)?)
                }
                (Node::Repeat(inner), _) => Value::Rows(self.repeat(inner, &[])?),
                (Node::Field(field), wish) => {
                    let wish = match (&self.plan.domains[field].words, wish) {
                        (Some(words), _) => {
                            Some(self.choose_word(field, words, wishes.get(slot + 1)))
                        }
                        (None, Some(Value::Int(wish))) => Some(*wish),
                        (None, _) => None,
                    };
                    let value = self.choose(field, wish).ok_or(Failure::Stuck(field))?;
                    self.scope.push(field, value);
                    self.claim_keys(Point::after(field));
                    Value::Int(value)
                }
            });
        }
        Ok(())
    }

    /// Sets the letters aside, and returns their number.
    fn choose_word(&mut self, length: FieldId, words: &[String], wish: Option<&Value>) -> Int {
        let spell = |word: &String| Vec::from_iter(letters(word).map(Value::Int));
        let wished = words
            .iter()
            .find(|word| wish == Some(&Value::Rows(spell(word))));
        let word = spell(wished.unwrap_or_else(|| &words[self.draw_option(length, words.len())]));
        self.word.insert(word).len() as Int
    }

    /// Takes the keys that are whole at `point`. Returns whether they were all free.
    fn claim_keys(&mut self, point: Point) -> bool {
        let is_word = |key: &[Expr]| key.contains(&Expr::Word(point.field));
        let mut due = self.keys[point.field]
            .iter()
            .filter(|(_, key)| is_word(key) == point.end.is_some());
        due.all(|&(index, key)| {
            let (distinct, keys) = &mut self.taken[index];
            let key = distinct.hash(key, &self.scope);
            let is_free = keys.insert(key);
            if is_free {
                self.claimed.push((index, key));
            }
            is_free
        })
    }

    /// Runs `test` as if `field` had this value.
    fn with(&mut self, field: FieldId, value: Int, test: impl FnOnce(&Self) -> bool) -> bool {
        self.scope.columns[field].push(value);
        let passes = test(self);
        self.scope.columns[field].pop();
        passes
    }

    fn accepts(&mut self, field: FieldId, value: Int) -> bool {
        let domain = &self.plan.domains[field];
        if domain.checks.is_empty() && self.keys[field].is_empty() {
            return !domain.prime || is_prime(value);
        }
        self.with(field, value, |builder| {
            let is_free = |&(index, key): &(usize, &[Expr])| {
                let (distinct, keys) = &builder.taken[index];
                key.contains(&Expr::Word(field))
                    || !keys.contains(&distinct.hash(key, &builder.scope))
            };
            domain
                .checks
                .iter()
                .all(|check| builder.scope.allows(check))
                && builder.keys[field].iter().all(is_free)
                && (!domain.prime || is_prime(value))
        })
    }

    /// The least and the greatest value that a field may have now, by the limits that pass `counts`.
    fn limits(&self, field: FieldId, counts: impl Fn(&Limit) -> bool) -> [Int; 2] {
        let domain = &self.plan.domains[field];
        let value = |limit: &Limit| {
            if counts(limit) && self.scope.meets(limit.guard.as_slice()) {
                self.scope.eval(&limit.value)
            } else {
                None
            }
        };
        let least = domain
            .lower
            .iter()
            .filter_map(value)
            .fold(domain.range[0], Int::max);
        let mut most = domain.range[1];
        for limit in &domain.upper {
            most = most.min(match (value(limit), limit.shared) {
                (Some(left), Some(over)) if !self.is_faithful() && left > least => {
                    // A small input may take twice its share, so that its rows differ.
                    let (index, count) = self.scope.rows[over];
                    let spare = left.saturating_sub(least);
                    let shares = if matches!(self.manner, Manner::Small { .. }) {
                        spare.saturating_mul(2)
                    } else {
                        spare
                    };
                    least + (shares / (count - index + 1)).min(spare)
                }
                (value, _) => value.unwrap_or(FAR),
            });
        }
        [least, most]
    }

    /// Narrows the limits by a rule such as `H × W ≤ 10^5` that holds at just one end of them.
    fn narrow(&mut self, field: FieldId, mut ends: [Int; 2]) -> [Int; 2] {
        let checks = self.plan.domains[field].checks.iter();
        for check in checks.filter(|check| {
            check
                .as_given()
                .map_or(*check, |(_, rule)| rule)
                .sides(Op::Le)
                .is_some()
        }) {
            let mut holds = |value| self.with(field, value, |builder| builder.scope.allows(check));
            let failing = match ends.map(&mut holds) {
                [true, false] => 1,
                [false, true] => 0,
                _ => continue,
            };
            let (mut good, mut bad) = (ends[1 - failing], ends[failing]);
            while good.abs_diff(bad) > 1 {
                let middle = good.midpoint(bad);
                *(if holds(middle) { &mut good } else { &mut bad }) = middle;
            }
            ends[failing] = good;
        }
        ends
    }

    /// The values that a field may have now, as the first, the step and how many steps there are.
    fn progression(&self, field: FieldId, [least, most]: [Int; 2]) -> Option<[Int; 3]> {
        let (step, first) = match &self.plan.domains[field].step {
            Some((modulus, remainder)) => {
                let step = self.scope.eval(modulus).filter(|step| *step > 0)?;
                (
                    step,
                    least.saturating_add(
                        self.scope
                            .eval(remainder)
                            .unwrap_or(0)
                            .saturating_sub(least)
                            .rem_euclid(step),
                    ),
                )
            }
            None => return (least <= most).then_some([least, 1, most - least]),
        };
        (first <= most).then(|| [first, step, (most - first) / step])
    }

    fn choose(&mut self, field: FieldId, wish: Option<Int>) -> Option<Int> {
        let domain = &self.plan.domains[field];
        let is_plain = domain.lower.len() + domain.upper.len() <= 2
            && domain.checks.is_empty()
            && domain.options.is_some();
        let ends = if is_plain {
            domain.range
        } else {
            self.limits(field, |_| true)
        };
        if let Some(options) = &domain.options {
            let start = wish
                .and_then(|wish| options.binary_search(&wish).ok())
                .unwrap_or_else(|| self.draw_option(field, options.len()));
            let mut options = options[start..].iter().chain(&options[..start]).copied();
            return options.find(|&option| {
                (ends[0]..=ends[1]).contains(&option) && self.accepts(field, option)
            });
        }
        if self.shape.in_word(field) && domain.range[1] == FAR {
            return wish; // A letter of a word that was chosen whole.
        }
        let ends = if ends[0] <= ends[1] && !domain.checks.is_empty() {
            self.narrow(field, ends)
        } else {
            ends
        };
        let [first, step, last] = self.progression(field, ends)?;
        let start = match wish {
            Some(wish) => (wish.saturating_sub(first) / step).clamp(0, last),
            None => self.draw(field, [first, step, last]),
        };
        // Primes are far apart. A full graph is better served by a new row than by a long search.
        let probes = if domain.prime { 40 * PROBES } else { PROBES };
        let nearby =
            (0..probes).map(|probe| start + (probe + 1) / 2 * if probe % 2 == 0 { 1 } else { -1 });
        nearby
            .filter(|at| (0..=last).contains(at))
            .map(|at| first + at * step)
            .find(|&value| self.accepts(field, value))
    }

    fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.plan.facts.iter()
    }
}
