//! What a generator needs to know to obey some rules.

use super::any::Rule;
use super::domain::Domains;
use super::planner::{Contradiction, Planner};
use super::pool::Distinct;
use crate::input::shape::{Expr, Shape};

#[derive(Debug)]
pub struct Plan {
    pub rules: Vec<Rule>,
    pub domains: Domains,
    /// The keys that have to be kept apart.
    pub pools: Vec<Distinct>,
    /// The totals that limits refer to.
    pub sums: Vec<Expr>,
}

impl Plan {
    /// The rules come in groups, such as a clause's, and a contradiction names those.
    pub fn new<'a>(
        shape: &Shape,
        groups: impl IntoIterator<Item = &'a [Rule]>,
    ) -> Result<Self, Contradiction> {
        let mut rules: Vec<(usize, &Rule)> = vec![];
        for (source, group) in groups.into_iter().enumerate() {
            for rule in group {
                if !rules.iter().any(|(_, known)| *known == rule) {
                    rules.push((source, rule));
                }
            }
        }
        // Marks have to be in place before a way between them is opened.
        rules.sort_by_key(|(_, rule)| matches!(rule, Rule::Reachable(_)));
        let mut planner = Planner {
            shape,
            domains: Domains::new(shape),
            pools: vec![],
            sums: vec![],
            deferred: vec![],
            source: 0,
        };
        for &(source, rule) in &rules {
            planner.source = source;
            rule.kind().constrain(&mut planner)?;
        }
        // What is spread over a total's rows needs their ranges, which elimination may narrow.
        for is_last_pass in [false, true] {
            planner.settle_ranges()?;
            planner.cap_by_checks();
            if is_last_pass {
                for (rule, premises) in std::mem::take(&mut planner.deferred) {
                    planner.spread_total(&rule, &premises)?;
                }
            }
            for field in shape.fields.ids().rev() {
                planner.eliminate(field)?;
                for &(source, rule) in &rules {
                    planner.source = source;
                    rule.kind().make_room(field, &mut planner)?;
                }
            }
        }
        planner.settle_ranges()?;
        Ok(Self {
            rules: rules.into_iter().map(|(_, rule)| rule.clone()).collect(),
            domains: planner.domains,
            pools: planner.pools,
            sums: planner.sums,
        })
    }
}
