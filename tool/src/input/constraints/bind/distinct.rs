//! The rules that speak of any two rows: distinctness, order and symmetry.

use super::binder::Binder;
use crate::input::constraints::read::{Grouping, Index, Property, Proposition, Relation, Term};
use crate::input::constraints::why::{Why, require};
use crate::input::rule::{Direction, Distinct, Rule, Sorted, Symmetric};
use crate::input::shape::{Expr, Op, ROOT, RepeatId};
use Proposition::Compare;

fn is_set(term: &Term) -> bool {
    matches!(term, Term::Group(Grouping::Set, _))
}

/// The index that all these columns end in: i for `(A_i, B_i)`.
fn shared_index(columns: &[Term]) -> Option<&Index> {
    let last = columns.first()?.subscripts().last();
    match last? {
        Term::Index(index)
            if columns
                .iter()
                .all(|column| column.subscripts().last() == last) =>
        {
            Some(index)
        }
        _ => None,
    }
}

impl<'a> Binder<'a> {
    /// The rules for a claim with two indices, such as `A_i ≠ A_j (i ≠ j)`, if it is of a known kind.
    pub fn between_rows(&self, body: &'a Proposition, when: &[&Proposition]) -> Option<Vec<Rule>> {
        let mut terms = when.iter().flat_map(|condition| condition.terms());
        if when.len() > 1 || !terms.all(|term| matches!(term, Term::Index(_))) {
            return None;
        }
        let rule = match (body, when) {
            // `C_{i,j} = C_{j,i}`
            (Compare(left, Relation::Equal, right), _) => {
                self.pair_of_rows(left, right)?;
                if !matches!((left.subscripts(), right.subscripts()), ([i, j], [k, l]) if i == l && j == k)
                {
                    return None;
                }
                Rule::Symmetric(Symmetric(self.whole_array(left).ok()?))
            }
            // "If i < j, then A_i < A_j"
            (Compare(low, relation, high), [Compare(first, Relation::Less, _)])
                if relation.is_order() =>
            {
                self.pair_of_rows(low, high)?;
                let field = self.whole_array(high).and(self.whole_array(low)).ok()?;
                let is_ascending = low.subscripts().last() == Some(first);
                Rule::Sorted(Sorted {
                    field,
                    follows: field,
                    direction: if is_ascending {
                        Direction::Ascending
                    } else {
                        Direction::Descending
                    },
                    gap: (*relation == Relation::Less).into(),
                })
            }
            (_, [Compare(_, Relation::Equal, _)]) => return None,
            _ => return self.differing(body, !when.is_empty()),
        };
        Some(vec![rule])
    }

    /// The outermost repeat in which two elements of one field have different indices.
    fn pair_of_rows(&self, left: &Term, right: &Term) -> Option<RepeatId> {
        let [left, right] = [self.element(left)?, self.element(right)?];
        let are_indices = left
            .rows
            .iter()
            .chain(&right.rows)
            .all(|(_, row)| matches!(row, Term::Index(_)));
        let mut rows = left.rows.iter().zip(&right.rows);
        let ((repeat, _), _) = rows.find(|(a, b)| a.1 != b.1)?;
        // In `A_{i,j} ≠ A_{k,j}` each column j would need a pool of its own.
        (left.field == right.field && are_indices && rows.all(|(a, b)| a.1 != b.1))
            .then_some(*repeat)
    }

    /// The repeat over which two keys range, if they are the same columns in different rows.
    fn pair_of_keys(&self, left: &[Term], right: &[Term]) -> Option<RepeatId> {
        let repeats = left.iter().zip(right).map(|(a, b)| self.pair_of_rows(a, b));
        repeats.collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    /// The rules for `(A_i, B_i) ≠ (A_j, B_j)` and the like.
    fn differing(&self, body: &Proposition, is_for_other_rows: bool) -> Option<Vec<Rule>> {
        let [left, mut right] = body
            .differing_sides()
            .filter(|[left, right]| left.len() == right.len())?;
        let are_sets = matches!(body, Compare(left, ..) if is_set(left));
        let keys = vec![self.key(&left).ok()?, self.key(&right).ok()?];
        let mut over = self.pair_of_keys(&left, &right);
        let is_mirrored = over.is_none() && left.len() == 2;
        if is_mirrored {
            right.reverse();
            over = self.pair_of_keys(&left, &right);
        }
        let Some(over) = over else {
            // `A_i ≠ B_j` keeps the two arrays apart. With `i ≠ j`, `A_i` could still equal `B_i`.
            if shared_index(&left)? == shared_index(&right)? || are_sets || is_for_other_rows {
                return None;
            }
            let mut distinct = self.pool(keys);
            distinct.may_repeat = true;
            return Some(vec![Rule::Distinct(distinct)]);
        };
        let mut distinct = Distinct::of(keys[0].clone(), over);
        // `(u_i, v_i) ≠ (v_j, u_j)` is checked as "no pair comes twice, either way round". That says
        // too much, unless another claim forbids plain repeats.
        if is_mirrored {
            let Some((plan, _)) = self.others else {
                return Some(vec![]);
            };
            plan.pools
                .iter()
                .find(|other| other.keys == distinct.keys)?;
        }
        distinct.is_unordered = is_mirrored || are_sets;
        Some(vec![Rule::Distinct(distinct)])
    }

    /// The values of some columns in the current row, if they run over all rows.
    fn key(&self, columns: &[Term]) -> Result<Vec<Expr>, Why> {
        let placed = self.placed(columns)?;
        require(placed.place.guards.is_empty(), Why::SomeRows)?;
        let mut key = vec![];
        for column in columns {
            key.push(match placed.element(column) {
                Some(element) => placed.comparable(&element)?,
                None => placed.integer(column)?,
            });
        }
        let whole = key.iter().fold(Expr::Const(0), |whole, part| {
            whole.op(Op::Add, part.clone())
        });
        require(self.shape.can_evaluate(&whole), Why::Apart)?;
        Ok(key)
    }

    /// The rule that no two values of several keys are equal within one test case.
    fn pool(&self, keys: Vec<Vec<Expr>>) -> Distinct {
        let over = self.shape.tests().unwrap_or(ROOT);
        Distinct {
            keys,
            ..Distinct::of(vec![], over)
        }
    }

    /// Whether a term has one value in a test case, as `K` and `(A_1, B_1)` have.
    fn is_single(&self, key: &Term) -> bool {
        let mut elements = key
            .columns()
            .iter()
            .filter_map(|column| self.element(column));
        elements.all(|element| {
            let fixed = element
                .rows
                .iter()
                .filter(|(_, row)| row.as_index().is_none());
            self.shape.dimensions(element.field).len() <= fixed.count()
        })
    }

    /// "A, B and C are distinct", where each may be a value, an array or a tuple of either.
    pub fn distinct(&self, property: &Property, subjects: &[Term]) -> Result<Vec<Rule>, Why> {
        // "u and v are distinct" is about one row, even where the solution reads them in a loop.
        let is_plain =
            |subject: &Term| subject.bare_name().is_some() && !self.names.is_array(subject);
        let is_in_one_row =
            *property == Property::Differ || (subjects.len() > 1 && subjects.iter().all(is_plain));
        let (singles, arrays): (Vec<_>, Vec<_>) = subjects
            .iter()
            .partition(|subject| is_in_one_row || self.is_single(subject));
        let mut rules = vec![];
        for (at, single) in singles.iter().enumerate() {
            for other in singles[at + 1..].iter().chain(&arrays) {
                let columns = other.columns().iter().zip(single.columns());
                let differences =
                    columns.map(|(a, b)| Compare(a.clone(), Relation::Unequal, b.clone()));
                rules.extend(self.holds(&Proposition::Or(differences.collect()), &[])?);
            }
        }
        let keys: Vec<_> = arrays
            .iter()
            .map(|array| self.key(array.columns()))
            .collect::<Result<_, _>>()?;
        // "A_1, …, A_N and B_1, …, B_N are distinct" surely speaks of all values together. "A_i and
        // B_i are distinct" may speak of each row, and so may "A_i and K are distinct".
        let is_of_all =
            *property == Property::Pooled || arrays.iter().all(|array| array.has(Term::is_run));
        match arrays[..] {
            [] => require(singles.len() > 1, Why::Subscripts)?,
            [only] => {
                require(is_of_all || singles.len() != 1, Why::WhichDiffer)?;
                let mut distinct = Distinct::of(keys.concat(), self.varying_repeat(only)?);
                distinct.is_unordered = is_set(only);
                rules.push(Rule::Distinct(distinct));
            }
            _ => {
                require(is_of_all || !singles.is_empty(), Why::WhichDiffer)?;
                rules.push(Rule::Distinct(self.pool(keys)));
            }
        }
        Ok(rules)
    }

    /// "All points are distinct", if just one array has rows, and they are pairs of numbers. A third
    /// column could be a weight as well as a coordinate.
    pub fn distinct_points(&self) -> Result<Rule, Why> {
        let shape = self.shape;
        let in_arrays = Vec::from_iter(shape.tokens().filter(|&field| !shape.is_scalar(field)));
        let [x, y] = in_arrays[..] else {
            return Err(Why::Unnamed);
        };
        let rows = shape[x].within;
        let is_point = shape.dimensions(y) == [rows] && !shape.is_text(x) && !shape.is_text(y);
        require(is_point, Why::Unnamed)?;
        Ok(Rule::Distinct(Distinct::of(vec![x.into(), y.into()], rows)))
    }

    /// The repeat over which a key varies: that of its dots, or else of its first subscript.
    fn varying_repeat(&self, key: &Term) -> Result<RepeatId, Why> {
        let elements = key
            .columns()
            .iter()
            .filter_map(|column| self.element(column));
        let element = elements
            .max_by_key(|element| element.field)
            .ok_or(Why::Mistyped)?;
        let mut rows = element.rows.iter();
        if let Some(&(repeat, _)) = rows.find(|(_, row)| row.is_run()) {
            // For `A_{1,j}, …, A_{N,j}` each column j would need a pool of its own.
            require(
                rows.all(|(_, row)| row.is_run() || row.as_index().is_none()),
                Why::Table,
            )?;
            return Ok(repeat);
        }
        // "The line contains n distinct integers" is about that line, even in a table.
        if matches!(key, Term::Unnamed(_)) && self.shape.is_integer(element.field) {
            return Ok(self.shape[element.field].within);
        }
        match element.rows.first() {
            Some(&(repeat, _)) => Ok(repeat),
            None => self
                .shape
                .dimensions(element.field)
                .first()
                .copied()
                .ok_or(Why::Subscripts),
        }
    }
}
