//! The best split of a categorical column: two subsets of its levels, or a branch for each.

mod chance;
mod medians;
mod multiway;
mod principal;
mod subset;

pub(crate) use multiway::score_branches;

use crate::finding::Shape;
use crate::keys::{GAP, Keys};
use crate::search::{Context, Workspace};

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// A number for each level of any column; all 0 between uses, so that a node pays only for
    /// the levels that it has.
    table: Vec<u32>,
    /// The keys present at the node, in rising order.
    present: Vec<u32>,
    subset: subset::Scratch,
}

/// The best split of the categorical column whose keys are in the workspace, and its score.
pub(crate) fn search(
    at: &Context<'_>,
    column: usize,
    work: &mut Workspace,
) -> Option<(f64, Shape)> {
    work.levels.renumber(&mut work.keys);
    if at.rules.is_fractional() {
        multiway::search(at, work)
    } else {
        subset::search(at, column, work)
    }
}

/// Whether a column's subsets pay for its many levels.
pub(crate) fn is_charged(at: &Context<'_>, column: usize) -> bool {
    at.rules.level_charge > 0.0
        && !(at.rules.random || at.rules.is_fractional())
        && at.table.column(column).levels() > chance::MOST_FREE_LEVELS
}

impl Scratch {
    /// Finds the keys that are present, missing as one more, and replaces each row's by its
    /// position among them.
    fn renumber(&mut self, keys: &mut Keys) {
        let gap = keys.high + 1;
        if self.table.len() <= gap as usize {
            self.table.resize(gap as usize + 1, 0);
        }
        let table = &mut self.table[..];
        self.present.clear();
        if keys.span() <= 4 * keys.keys.len() {
            keys.keys.iter().for_each(|&key| table[key.min(gap) as usize] = 1);
            self.present.resize(keys.span() + 1, 0);
            let mut count = 0;
            for key in keys.low..=gap {
                self.present[count] = key;
                count += table[key as usize] as usize;
            }
            self.present.truncate(count);
        } else {
            self.present.extend(keys.keys.iter().map(|&key| key.min(gap)));
            self.present.sort_unstable();
            self.present.dedup();
        }
        self.present.iter().zip(0..).for_each(|(&key, position)| table[key as usize] = position);
        let has_gaps = keys.has_gaps;
        keys.rekey(self.present.len() as u32 - 1, |key| table[key.min(gap) as usize]);
        self.present.iter().for_each(|&key| table[key as usize] = 0);
        if has_gaps {
            self.present.pop();
            self.present.push(GAP);
        }
    }

    /// Lends out a table that holds, for each known key of `keys`, `number` of its position.
    pub(crate) fn with_table(
        &mut self,
        keys: &[u32],
        number: impl Fn(usize) -> u32,
        read: impl FnOnce(&[u32]),
    ) {
        let known = keys.iter().enumerate().filter(|&(_, &key)| key != GAP);
        let size = known.clone().map(|(_, &key)| key as usize + 1).max().unwrap_or(0);
        if self.table.len() < size {
            self.table.resize(size, 0);
        }
        known.clone().for_each(|(position, &key)| self.table[key as usize] = number(position));
        read(&self.table);
        known.for_each(|(_, &key)| self.table[key as usize] = 0);
    }
}
