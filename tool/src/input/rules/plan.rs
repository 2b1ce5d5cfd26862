//! Works out, from the rules, which values each field may take once the earlier ones are known.
//!
//! Each rule is solved for the last field in it. Then, from the last field to the first, every
//! lower limit is set against every upper one, which gives rules for the earlier fields: from
//! `1 ≤ L < R ≤ N` follow `L ≤ N - 1` and `2 ≤ N`. So a value that is drawn leaves room for the rest.

use super::Rule;
use super::fact::{Distinct, Fact, Graph};
use crate::input::expr::{Expr, Int, Op, letters};
use crate::input::shape::{FieldId, Kind, RepeatId, Shape};
use std::collections::BTreeSet;

/// Stands for no limit, and leaves room for arithmetic.
pub const FAR: Int = 1 << 125;

/// Bounds the rules that are derived.
const MAX_LIMITS: usize = 24;

/// The indices of the rules that something follows from.
pub type Sources = BTreeSet<usize>;

#[derive(Clone)]
pub struct Limit {
    pub value: Expr,
    pub guard: Option<Expr>,
    /// It is what remains of a total, which the later rows of this repeat also need.
    pub shared: Option<RepeatId>,
    pub sources: Sources,
}

#[derive(Clone, Default)]
pub struct Domain {
    pub lower: Vec<Limit>,
    pub upper: Vec<Limit>,
    /// The rules that are no simple limits.
    pub checks: Vec<Expr>,
    /// A modulus, and the value's remainder by it.
    pub step: Option<(Expr, Expr)>,
    pub options: Option<Vec<Int>>,
    /// For a word's length: the words to choose from.
    pub words: Option<Vec<String>>,
    pub prime: bool,
    /// The least and the greatest value, whatever the other fields are.
    pub range: [Int; 2],
}

/// How often a value occurs in a repeat.
pub struct Quota {
    pub field: FieldId,
    pub value: Int,
    pub over: RepeatId,
    pub least: Option<Expr>,
    pub most: Option<Expr>,
}

#[derive(Default)]
pub struct Plan {
    pub domains: Vec<Domain>,
    pub quotas: Vec<Quota>,
    pub facts: Vec<Fact>,
    /// The totals that limits refer to.
    pub sums: Vec<Expr>,
}

/// These rules cannot all hold.
pub struct Contradiction(pub Sources);

struct Planner<'a> {
    shape: &'a Shape,
    plan: Plan,
    /// The rules on totals, which wait for the ranges of what they add up.
    totals: Vec<(Expr, Sources)>,
}

impl Plan {
    pub fn new<'a>(
        shape: &Shape,
        rules: impl IntoIterator<Item = &'a Rule>,
    ) -> Result<Self, Contradiction> {
        let plan = Self {
            domains: vec![Domain::default(); shape.fields.len()],
            ..Self::default()
        };
        let mut planner = Planner {
            shape,
            plan,
            totals: vec![],
        };
        let mut crowded = vec![];
        for (index, rule) in rules.into_iter().enumerate() {
            for fact in &rule.facts {
                planner.add_fact(fact, &[index].into())?;
                crowded.extend(if let Fact::Distinct(distinct) = fact {
                    Some((distinct, index))
                } else {
                    None
                });
            }
        }
        planner.settle_ranges()?;
        for (rule, sources) in std::mem::take(&mut planner.totals) {
            planner.add_total(&rule, &sources)?;
        }
        for field in (0..shape.fields.len()).rev() {
            planner.eliminate(field)?;
            for (distinct, index) in crowded
                .iter()
                .filter(|(distinct, _)| shape.repeats[distinct.over].fields.start == field)
            {
                if let Some((rule, mut sources)) = planner.room(distinct) {
                    sources.insert(*index);
                    planner.add(&rule, None, None, &sources)?;
                }
            }
        }
        planner.settle_ranges()?;
        Ok(planner.plan)
    }

    pub fn distincts(&self) -> impl Iterator<Item = &Distinct> {
        self.facts.iter().filter_map(|fact| {
            if let Fact::Distinct(distinct) = fact {
                Some(distinct)
            } else {
                None
            }
        })
    }

    pub fn graphs(&self) -> impl Iterator<Item = &Graph> {
        self.facts.iter().filter_map(|fact| {
            if let Fact::Connected(graph) = fact {
                Some(graph)
            } else {
                None
            }
        })
    }

    /// Whether each value of a field is above the one before (1) or below it (-1), and by how much at least.
    pub fn order(&self, shape: &Shape, field: FieldId) -> Option<(Int, Int)> {
        let before = Expr::At(
            field,
            Expr::Index(shape.fields[field].within)
                .op(Op::Sub, 1)
                .into(),
        );
        let gap = |limit: &Limit| {
            limit.value.parts().contains(&&before).then(|| {
                limit
                    .value
                    .replace(&|part| (*part == before).then_some(0.into()))
                    .constant()
            })?
        };
        let domain = &self.domains[field];
        domain
            .lower
            .iter()
            .find_map(gap)
            .map(|gap| (1, gap))
            .or(domain.upper.iter().find_map(gap).map(|gap| (-1, -gap)))
    }

    /// Whether a field is the parent of the vertex whose row it is in.
    pub fn is_parent(&self, shape: &Shape, field: FieldId) -> bool {
        let row = Expr::Index(shape.fields[field].within);
        self.domains[field].upper.iter().any(|limit| {
            limit
                .value
                .sides(Op::Add)
                .map_or(&limit.value, |(base, _)| base)
                == &row
        })
    }

    /// The size of whatever a field points into, as a vertex does into a graph.
    pub fn labels(&self, shape: &Shape, field: FieldId) -> Option<FieldId> {
        let within = shape.fields[field].within;
        if self.is_parent(shape, field) {
            return Some(shape.repeats[within].count.as_offset()?.0);
        }
        let sizes = self.domains[field]
            .upper
            .iter()
            .filter_map(|limit| limit.value.as_offset());
        sizes
            .filter(|&(size, offset)| {
                (-2..=0).contains(&offset) && shape.fields[size].kind != Kind::Decimal
            })
            .map(|(size, _)| size)
            .find(|&size| shape.fields[size].within != within || shape.is_count(size))
    }

    /// The least and the greatest value of an expression.
    pub fn interval(&self, shape: &Shape, expr: &Expr) -> [Int; 2] {
        match expr {
            Expr::Const(value) => [*value; 2],
            Expr::Field(field) | Expr::At(field, _) => self.domains[*field].range,
            Expr::Index(repeat) => [1, self.interval(shape, &shape.repeats[*repeat].count)[1]],
            Expr::Rest(repeat) => [0, self.interval(shape, &shape.repeats[*repeat].count)[1]],
            Expr::Sum(of, _) if self.interval(shape, of)[0] >= 0 => [0, FAR],
            Expr::Binary(
                op @ (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Pow | Op::Min | Op::Max),
                left,
                right,
            ) => {
                let ([a, b], [c, d]) = (self.interval(shape, left), self.interval(shape, right));
                let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| op.apply(x, y));
                if corners.contains(&None)
                    || (*op == Op::Div && c <= 0)
                    || (*op == Op::Pow && a < 0)
                {
                    return [-FAR, FAR];
                }
                let corners = corners
                    .into_iter()
                    .flatten()
                    .map(|corner| corner.clamp(-FAR, FAR));
                [
                    corners.clone().min().unwrap_or(-FAR),
                    corners.max().unwrap_or(FAR),
                ]
            }
            _ => [-FAR, FAR],
        }
    }
}

/// What `left ≤ right` says of `field`: whether it is an upper limit, and that limit.
fn solve(left: &Expr, right: &Expr, field: FieldId) -> Option<(bool, Expr)> {
    let ((a, left), (b, right)) = (left.linear_in(field)?, right.linear_in(field)?);
    match a.checked_sub(b)? {
        0 => None,
        factor @ 1.. => Some((true, right.op(Op::Sub, left).op(Op::Div, factor))),
        factor => Some((
            false,
            left.op(Op::Sub, right)
                .op(Op::Add, -factor - 1)
                .op(Op::Div, -factor),
        )),
    }
}

fn both(a: Option<Expr>, b: Option<Expr>) -> Option<Expr> {
    a.into_iter()
        .chain(b)
        .reduce(|a, b| if a == b { a } else { a.op(Op::And, b) })
}

impl Planner<'_> {
    fn add_fact(&mut self, fact: &Fact, sources: &Sources) -> Result<(), Contradiction> {
        if !self.plan.facts.contains(fact) {
            self.plan.facts.push(fact.clone());
        }
        match fact {
            Fact::Holds(rule) => self.add(rule, None, None, sources)?,
            Fact::OneOf(field, options) => {
                let own = self.plan.domains[*field]
                    .options
                    .get_or_insert(options.clone());
                own.retain(|option| options.contains(option));
                self.bound(
                    *field,
                    options.first().copied(),
                    options.last().copied(),
                    sources,
                )?;
            }
            Fact::Words(letter, words) => {
                let lengths = words.iter().map(|word| letters(word).count() as Int);
                self.plan.domains[letter - 1].words = Some(words.clone());
                self.bound(letter - 1, lengths.clone().min(), lengths.max(), sources)?;
            }
            Fact::Prime(field) => {
                self.plan.domains[*field].prime = true;
                self.bound(*field, Some(2), None, sources)?;
            }
            Fact::Connected(graph) => {
                let edges = self.shape.repeats[self.shape.fields[graph.ends[1]].within]
                    .count
                    .clone();
                self.add(
                    &Expr::Field(graph.vertices).op(Op::Sub, 1).op(Op::Le, edges),
                    None,
                    None,
                    sources,
                )?;
            }
            Fact::Distinct(_) | Fact::Balanced(..) | Fact::Symmetric(_) | Fact::Reachable(..) => {}
        }
        Ok(())
    }

    fn bound(
        &mut self,
        field: FieldId,
        least: Option<Int>,
        most: Option<Int>,
        sources: &Sources,
    ) -> Result<(), Contradiction> {
        let least = least.map(|least| Expr::from(least).op(Op::Le, Expr::Field(field)));
        let most = most.map(|most| Expr::Field(field).op(Op::Le, most));
        least
            .iter()
            .chain(&most)
            .try_for_each(|rule| self.add(rule, None, None, sources))
    }

    fn add(
        &mut self,
        rule: &Expr,
        guard: Option<Expr>,
        shared: Option<RepeatId>,
        sources: &Sources,
    ) -> Result<(), Contradiction> {
        if let Some((condition, rule)) = rule.as_given() {
            return self.add(rule, both(guard, Some(condition.clone())), shared, sources);
        }
        let whole = guard
            .clone()
            .map_or(rule.clone(), |guard| rule.clone().given(guard));
        match (rule.constant(), whole.constant()) {
            (Some(1), _) => return Ok(()),
            (_, Some(0)) => return Err(Contradiction(sources.clone())),
            _ => {}
        }
        // A total that is still growing is due with the value that is added to it.
        let due =
            |part: &Expr| matches!(part, Expr::Sum(..) if shared.is_some()).then_some(0.into());
        let point = whole.replace(&due).point(self.shape);
        self.plan.sums.extend(
            whole
                .parts()
                .into_iter()
                .filter(|part| matches!(part, Expr::Sum(..)))
                .cloned(),
        );
        if point.end.is_some() {
            self.totals.push((whole, sources.clone()));
            return Ok(());
        }
        let (field, is_free) = (
            point.field,
            guard
                .as_ref()
                .is_none_or(|guard| !guard.mentions(point.field)),
        );
        let domain = &mut self.plan.domains[field];
        if let Some((left, right)) = rule.sides(Op::Eq).filter(|_| is_free) {
            match left
                .sides(Op::Rem)
                .and_then(|(value, modulus)| Some((value.linear_in(field)?, modulus)))
            {
                Some(((sign @ (1 | -1), rest), modulus))
                    if guard.is_none() && !modulus.mentions(field) && !right.mentions(field) =>
                {
                    domain.step = Some((
                        modulus.clone(),
                        right.clone().op(Op::Sub, rest).op(Op::Mul, sign),
                    ));
                }
                _ if left.sides(Op::Rem).is_some() || left.sides(Op::Gcd).is_some() => {}
                _ => {
                    self.add(
                        &left.clone().op(Op::Le, right.clone()),
                        guard.clone(),
                        shared,
                        sources,
                    )?;
                    return self.add(
                        &right.clone().op(Op::Le, left.clone()),
                        guard,
                        shared,
                        sources,
                    );
                }
            }
        }
        match rule
            .sides(Op::Le)
            .and_then(|(left, right)| solve(left, right, field))
        {
            Some((is_upper, value)) if is_free => {
                let limits = if is_upper {
                    &mut domain.upper
                } else {
                    &mut domain.lower
                };
                let is_known = limits.iter().any(|limit| {
                    let is_tighter = limit
                        .value
                        .constant()
                        .zip(value.constant())
                        .is_some_and(|(own, new)| (own <= new) == is_upper);
                    limit.guard == guard && (limit.value == value || is_tighter)
                });
                if !is_known && (limits.len() < MAX_LIMITS || sources.len() == 1) {
                    limits.push(Limit {
                        value,
                        guard,
                        shared,
                        sources: sources.clone(),
                    });
                }
            }
            _ if !domain.checks.contains(&whole) => domain.checks.push(whole),
            _ => {}
        }
        Ok(())
    }

    /// A rule on a total becomes one on each value: with the least that is still to come,
    /// the total must not yet be too large, nor too small with the most.
    fn add_total(&mut self, rule: &Expr, sources: &Sources) -> Result<(), Contradiction> {
        let shape = self.shape;
        if let Some((left, right)) = rule.sides(Op::Eq) {
            self.add_total(&left.clone().op(Op::Le, right.clone()), sources)?;
            return self.add_total(&right.clone().op(Op::Le, left.clone()), sources);
        }
        let Some((left, right)) = rule.sides(Op::Le) else {
            return Ok(());
        };
        for total in rule.parts() {
            let Expr::Sum(of, over) = total else { continue };
            let with = |value: &Expr| {
                [left, right]
                    .map(|side| side.replace(&|part| (part == total).then(|| value.clone())))
            };
            let unknown = shape.fields.len();
            let [low, high] = with(&Expr::Field(unknown));
            let Some((is_upper, limit)) = solve(&low, &high, unknown) else {
                continue;
            };
            if let Some((Expr::Field(field), Expr::Const(value))) = of.sides(Op::Eq) {
                let (least, most) = if is_upper {
                    (None, Some(limit))
                } else {
                    (Some(limit), None)
                };
                self.plan.quotas.push(Quota {
                    field: *field,
                    value: *value,
                    over: *over,
                    least,
                    most,
                });
                continue;
            }
            let extreme = |planner: &Self, expr: &Expr| {
                Expr::from(planner.plan.interval(shape, expr)[usize::from(!is_upper)])
            };
            let add = |planner: &mut Self, value: Expr, shared| {
                let [low, high] = with(&value);
                planner.add(&low.op(Op::Le, high), None, shared, sources)
            };
            let fields = shape.repeats[*over]
                .fields
                .clone()
                .filter(|&field| of.mentions(field));
            for field in fields {
                let later = |part: &Expr| {
                    matches!(part, Expr::Field(other) if *other > field)
                        .then(|| extreme(self, part))
                };
                let term = of.replace(&later);
                // Where the limit cannot be solved for, each row takes no more than an equal share.
                let each = if term.linear_in(field).is_none() && is_upper {
                    term.clone()
                } else {
                    extreme(self, of)
                };
                add(
                    self,
                    total
                        .clone()
                        .op(Op::Add, term)
                        .op(Op::Add, Expr::Rest(*over).op(Op::Mul, each)),
                    Some(*over),
                )?;
            }
            let (count, each) = (shape.repeats[*over].count.clone(), extreme(self, of));
            if shape.fields[of.point(shape).field].within == *over
                && !limit
                    .parts()
                    .iter()
                    .any(|part| matches!(part, Expr::Sum(..)))
            {
                add(self, count.op(Op::Mul, each), None)?;
            }
        }
        Ok(())
    }

    fn eliminate(&mut self, field: FieldId) -> Result<(), Contradiction> {
        let Domain {
            lower,
            upper,
            checks,
            range: [least, _],
            ..
        } = self.plan.domains[field].clone();
        // From `H × W ≤ 60` and `2 ≤ W` follows `H ≤ 30`.
        for (product, most) in checks.iter().filter_map(|check| check.sides(Op::Le)) {
            if product.sides(Op::Mul).is_some() && most.constant().is_some() && least > 0 {
                let product =
                    product.replace(&|part| (*part == Expr::Field(field)).then_some(least.into()));
                self.add(
                    &product.op(Op::Le, most.clone()),
                    None,
                    None,
                    &Sources::new(),
                )?;
            }
        }
        let within = self.shape.fields[field].within;
        let row = Expr::Index(within);
        for (low, high) in lower
            .iter()
            .flat_map(|low| upper.iter().map(move |high| (low, high)))
        {
            let mut rule = low.value.clone().op(Op::Le, high.value.clone());
            // A rule on the array beside this one becomes that array's own.
            if !self.shape.repeats[within]
                .fields
                .clone()
                .any(|own| rule.mentions(own))
            {
                rule = rule.replace(&|part| match part {
                    Expr::At(other, at) if **at == row => Some(Expr::Field(*other)),
                    _ => None,
                });
            }
            let guard = both(low.guard.clone(), high.guard.clone());
            let is_plain = |expr: &Expr| {
                expr.parts()
                    .iter()
                    .all(|part| matches!(part, Expr::Const(_) | Expr::Field(_) | Expr::Binary(..)))
            };
            if is_plain(&rule) && guard.as_ref().is_none_or(is_plain) {
                self.add(&rule, guard, None, &(&low.sources | &high.sources))?;
            }
        }
        if let Some((_, gap @ 1..)) = self.plan.order(self.shape, field)
            && let Some((values, sources)) = self.spread(field, within)
        {
            let rows = self.shape.repeats[within].count.clone();
            self.add(
                &rows
                    .op(Op::Mul, gap)
                    .op(Op::Le, values.op(Op::Add, gap - 1)),
                None,
                None,
                &sources,
            )?;
        }
        Ok(())
    }

    /// How many values a field can take, by what is known before `over` begins.
    fn spread(&self, field: FieldId, over: RepeatId) -> Option<(Expr, Sources)> {
        let (domain, start) = (
            &self.plan.domains[field],
            self.shape.repeats[over].fields.start,
        );
        let is_early = |limit: &&Limit| {
            limit.guard.is_none()
                && (limit.value.constant().is_some() || limit.value.point(self.shape).field < start)
        };
        let tightest = |limits: &[Limit], op| {
            limits
                .iter()
                .filter(is_early)
                .map(|limit| limit.value.clone())
                .reduce(|a, b| a.op(op, b))
        };
        let sources = domain
            .lower
            .iter()
            .chain(&domain.upper)
            .filter(is_early)
            .flat_map(|limit| limit.sources.clone())
            .collect();
        Some(match &domain.options {
            Some(options) => ((options.len() as Int).into(), sources),
            None => (
                tightest(&domain.upper, Op::Min)?
                    .op(Op::Sub, tightest(&domain.lower, Op::Max)?)
                    .op(Op::Add, 1),
                sources,
            ),
        })
    }

    /// That there are no more rows than keys.
    fn room(&self, distinct: &Distinct) -> Option<(Expr, Sources)> {
        let fields = distinct.keys[0].iter().map(|part| {
            if let Expr::Field(field) = part {
                Some(*field)
            } else {
                None
            }
        });
        let fields: Vec<_> = fields.collect::<Option<_>>()?;
        let (spreads, sources): (Vec<_>, Vec<_>) = fields
            .iter()
            .map(|&field| self.spread(field, distinct.over))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .unzip();
        let keys = match (&fields[..], &spreads[..]) {
            (&[u, v], [a, b]) => {
                let domain = &self.plan.domains[v];
                let is_ordered = domain
                    .lower
                    .iter()
                    .chain(&domain.upper)
                    .any(|limit| limit.value.mentions(u));
                let differ = domain
                    .checks
                    .iter()
                    .any(|check| check.sides(Op::Ne).is_some() && check.mentions(u));
                let others = b.clone().op(
                    Op::Add,
                    if is_ordered {
                        1
                    } else if differ {
                        -1
                    } else {
                        distinct.unordered.into()
                    },
                );
                a.clone()
                    .op(Op::Mul, others)
                    .op(Op::Div, 1 + Int::from(is_ordered || distinct.unordered))
            }
            _ => spreads.into_iter().reduce(|a, b| a.op(Op::Mul, b))?,
        };
        let nest = self
            .shape
            .nest(*fields.last()?)
            .into_iter()
            .filter(|&repeat| repeat >= distinct.over);
        let rows = nest
            .map(|repeat| self.shape.repeats[repeat].count.clone())
            .reduce(|a, b| a.op(Op::Mul, b))?;
        let is_early =
            rows.point(self.shape).field < self.shape.repeats[distinct.over].fields.start;
        is_early.then(|| {
            (
                rows.op(Op::Le, keys),
                sources.into_iter().flatten().collect(),
            )
        })
    }

    fn settle_ranges(&mut self) -> Result<(), Contradiction> {
        for field in 0..self.shape.fields.len() {
            let floor = if self.shape.fields[field].kind == Kind::Length {
                1
            } else {
                -FAR
            };
            self.plan.domains[field].range = [floor, FAR];
            let domain = &self.plan.domains[field];
            let ends = |limits: &[Limit], side: usize| {
                let firm = limits.iter().filter(|limit| {
                    limit.guard.is_none()
                        && !limit
                            .value
                            .parts()
                            .iter()
                            .any(|part| matches!(part, Expr::At(own, _) if *own == field))
                });
                Vec::from_iter(firm.map(|limit| {
                    (
                        self.plan.interval(self.shape, &limit.value)[side],
                        limit.sources.clone(),
                    )
                }))
            };
            let (least, low) = ends(&domain.lower, 0)
                .into_iter()
                .max()
                .filter(|(least, _)| *least > floor)
                .unwrap_or((floor, Sources::new()));
            let (most, high) = ends(&domain.upper, 1)
                .into_iter()
                .min()
                .unwrap_or((FAR, Sources::new()));
            if least > most
                || domain.options.as_ref().is_some_and(|options| {
                    !options.iter().any(|option| (least..=most).contains(option))
                })
            {
                return Err(Contradiction(&low | &high));
            }
            self.plan.domains[field].range = [least, most];
        }
        Ok(())
    }
}
