//! Turns rules into a plan, by which a generator can draw each value in reading order.
//!
//! Each rule first gives limits to the last field that it mentions. Elimination then derives limits
//! for the earlier fields, so that no early draw leaves a later field without a value.

use super::any::Rule;
use super::domain::{Domain, Domains};
use super::entry::Entry;
use super::planner::{Contradiction, Planner};
use super::pool::Distinct;
use crate::input::shape::{Expr, Shape};

#[derive(Debug, Default)]
pub struct Plan {
    pub rules: Vec<Rule>,
    pub domains: Domains,
    /// The rules on distinct keys. A generator keeps a pool of used values for each.
    pub pools: Vec<Distinct>,
    /// The sums that limits refer to. A generator keeps a running total for each.
    pub sums: Vec<Expr>,
}

impl Plan {
    /// The plan of no rules, under which every field may have any value.
    pub fn free(shape: &Shape) -> Self {
        Self {
            domains: shape.fields.map(|_| Domain::default()),
            ..Self::default()
        }
    }

    /// Plans for the rules of some entries. A contradiction gives the indices of those at fault.
    pub fn of<'a>(
        shape: &Shape,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<Self, Contradiction> {
        Self::new(shape, entries.into_iter().map(|entry| &entry.rules[..]))
    }

    /// Plans for groups of rules. A contradiction gives the indices of the groups at fault.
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
        // Repairs run in this order. Place `S` and `G` first: clearing a path between them needs
        // their positions.
        rules.sort_by_key(|(_, rule)| matches!(rule, Rule::Reachable(_)));
        let mut planner = Planner {
            shape,
            domains: shape.fields.map(|_| Domain::default()),
            pools: vec![],
            sums: vec![],
            deferred: vec![],
            source: 0,
        };
        for &(source, rule) in &rules {
            planner.source = source;
            rule.kind().constrain(&mut planner)?;
        }
        // A rule on a sum needs the range of each term, and elimination may narrow that. So sums
        // are taken in only after a first pass, and a second pass eliminates what they add.
        for is_last_pass in [false, true] {
            planner.compute_ranges()?;
            planner.cap_by_checks();
            if is_last_pass {
                for (rule, premises) in std::mem::take(&mut planner.deferred) {
                    planner.limit_terms(&rule, &premises)?;
                }
                // A sum of `H × W` has become a check on W, which may be all that bounds W.
                planner.compute_ranges()?;
                planner.cap_by_checks();
            }
            for field in shape.fields.ids().rev() {
                planner.eliminate(field)?;
                for &(source, rule) in &rules {
                    planner.source = source;
                    rule.kind().make_room(field, &mut planner)?;
                }
            }
        }
        planner.compute_ranges()?;
        Ok(Self {
            rules: rules.into_iter().map(|(_, rule)| rule.clone()).collect(),
            domains: planner.domains,
            pools: planner.pools,
            sums: planner.sums,
        })
    }
}
