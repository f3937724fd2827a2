//! Whether earlier patterns leave any value for a later one.
//!
//! It splits the values by the first column's constructors, as a compiler's check of a `match` does. It knows no
//! types, so the only sets of constructors that it knows to be complete are those of `bool`, `Option` and `Result`.

use super::shape::{Label, Shape};
use crate::lean::Lean;
use crate::ordered::Set;

const COMPLETE_SETS: [[&str; 2]; 3] = [["false", "true"], ["None", "Some"], ["Err", "Ok"]];
/// The search can take exponential time, so it gives up after this much work, and finds nothing.
const WORK: usize = 5_000;

/// The columns that are still to be matched, the next one last.
type Columns<'a> = Vec<&'a Shape>;

/// All shapes must be `settled`.
pub fn is_covered(later: &Shape, earlier: &[&Shape]) -> bool {
    Search { work_left: WORK, depth: 0 }.covers(earlier.iter().map(|&shape| vec![shape]).gather(), vec![later])
}

struct Search {
    work_left: usize,
    depth: usize,
}

impl Search {
    fn covers<'a>(&mut self, rows: Vec<Columns<'a>>, mut later: Columns<'a>) -> bool {
        self.work_left = self.work_left.saturating_sub(1 + rows.len());
        if rows.is_empty() || self.work_left == 0 || self.depth > 200 {
            return false;
        }
        let Some(first) = later.pop() else { return true };
        let mut split = Vec::new();
        for mut row in rows {
            let mut heads = Vec::from_iter(row.pop());
            while let Some(head) = heads.pop() {
                match head {
                    Shape::Or(alternatives) => heads.extend(alternatives),
                    _ => split.push((head, row.clone())),
                }
            }
        }
        self.depth += 1;
        let is_covered = self.covers_column(&split, first, &later);
        self.depth -= 1;
        is_covered
    }

    fn covers_column<'a>(&mut self, rows: &[(&'a Shape, Columns<'a>)], first: &'a Shape, later: &Columns<'a>) -> bool {
        let has = |wanted: &str| {
            rows.iter().any(|(head, _)| matches!(head, Shape::Constructor { name, .. } if name == wanted))
        };
        match first {
            Shape::Or(alternatives) => alternatives.iter().all(|first| self.covers_column(rows, first, later)),
            Shape::Constructor { name, fields } => self.covers_constructor(rows, name, fields, later),
            &Shape::Range(low, high) => self.covers_range(rows, low, high, later),
            _ if rows.iter().any(|(head, _)| matches!(head, Shape::Range(..))) => {
                self.covers_range(rows, i128::MIN, i128::MAX, later)
            }
            _ if has("") => self.covers_constructor(rows, "", &[], later),
            _ => match COMPLETE_SETS.iter().find(|set| set.iter().all(|name| has(name))) {
                Some(set) => set.iter().all(|name| self.covers_constructor(rows, name, &[], later)),
                None => self.covers(
                    rows.iter().filter(|row| *row.0 == Shape::Any).map(|row| row.1.clone()).gather(),
                    later.clone(),
                ),
            },
        }
    }

    /// The rows that fit a number change only just past the end of a range, so it is enough to try those numbers.
    fn covers_range<'a>(
        &mut self,
        rows: &[(&'a Shape, Columns<'a>)],
        low: i128,
        high: i128,
        later: &Columns<'a>,
    ) -> bool {
        let ends =
            rows.iter().filter_map(|row| if let Shape::Range(_, end) = row.0 { end.checked_add(1) } else { None });
        ends.filter(|number| (low..=high).contains(number)).chain([low]).all(|number| {
            let fits = |head: &Shape| {
                matches!(*head, Shape::Range(low, high) if (low..=high).contains(&number)) || *head == Shape::Any
            };
            self.covers(rows.iter().filter(|row| fits(row.0)).map(|row| row.1.clone()).gather(), later.clone())
        })
    }

    fn covers_constructor<'a>(
        &mut self,
        rows: &[(&'a Shape, Columns<'a>)],
        wanted: &str,
        own: &'a [(Label, Shape)],
        later: &Columns<'a>,
    ) -> bool {
        let fitting = rows.iter().filter_map(|(head, rest)| match head {
            Shape::Any => Some((&[][..], rest)),
            Shape::Constructor { name, fields } if name == wanted => Some((&fields[..], rest)),
            _ => None,
        });
        let fitting: Vec<(&[(Label, Shape)], &Columns)> = fitting.gather();
        let labels: Set<&Label> = fitting.iter().concat_map(|row| row.0).chain(own).map(|(label, _)| label).gather();
        let widened = |fields: &'a [(Label, Shape)], rest: &Columns<'a>| {
            let field =
                |label: &&Label| fields.iter().find(|field| field.0 == **label).map_or(&Shape::Any, |field| &field.1);
            rest.iter().copied().chain(labels.iter().map(field)).gather()
        };
        self.covers(fitting.iter().map(|&(fields, rest)| widened(fields, rest)).gather(), widened(own, later))
    }
}
