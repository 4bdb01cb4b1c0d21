//! Long lists of categories, written once below the rules. In each rule, they would make the text
//! grow as leaves × categories.

use std::collections::HashMap;

use crate::words::outline::Place;
use crate::words::region::{Gap, Region};
use crate::words::{Values, Words};

/// A list of more levels goes into a footnote.
const LONGEST_INLINE: usize = 100;

/// Both maps are by the [step](crate::words::region::Allowed::last_test) that left the list.
#[derive(Debug, Default)]
pub(crate) struct Footnotes {
    pub(crate) lines: Vec<String>,
    numbers: HashMap<usize, usize>,
    /// Clauses that no rule has needed yet, each with the step whose list it narrows.
    drafts: HashMap<usize, (Option<usize>, String)>,
}

impl Footnotes {
    /// Drafts a footnote, if the branch to a place leaves a long list. It names no more levels than
    /// that branch does, or a chain that peels them off would repeat them at every depth.
    pub(crate) fn draft(&mut self, words: &Words<'_>, place: Place<'_>, region: &Region) {
        let Some(condition) = place.from.and_then(|(parent, _)| parent.condition()) else { return };
        let (column, allowed) = (condition.column(), region.allowed(condition.column()));
        let Some(all) = words.tree.schema().all_fields()[column].levels() else { return };
        let (passing, left_out) = (allowed.levels.len(), all.names().len() - allowed.levels.len());
        let listed = match (all.dropped(), allowed.gap) {
            (0, _) => passing.min(left_out),
            (_, Gap::Whole) => left_out,
            _ => passing,
        };
        if listed <= LONGEST_INLINE {
            return;
        }
        let is_known =
            |step: &usize| self.drafts.contains_key(step) || self.numbers.contains_key(step);
        let earlier = region.previous_test().filter(is_known);
        let clause = match words.branch(place, region) {
            Some(clause) if earlier.is_some() && matches!(clause.values, Values::NoneOf(_)) => {
                (earlier, clause.sentence())
            }
            _ => (None, words.merged(column, region, words.room).sentence()),
        };
        self.drafts.insert(allowed.last_test, clause);
    }

    /// The number of a step's footnote, if it has one. Those that it narrows come before it.
    pub(crate) fn number(&mut self, step: usize) -> Option<usize> {
        let (mut needed, mut next) = (Vec::new(), Some(step));
        while let Some(draft) = next.and_then(|step| self.drafts.remove_entry(&step)) {
            next = draft.1.0;
            needed.push(draft);
        }
        for (step, (earlier, clause)) in needed.into_iter().rev() {
            let number = self.lines.len() + 1;
            self.lines.push(match earlier.and_then(|earlier| self.numbers.get(&earlier)) {
                Some(earlier) => format!("[{number}] as in [{earlier}], and {clause}"),
                None => format!("[{number}] {clause}"),
            });
            self.numbers.insert(step, number);
        }
        self.numbers.get(&step).copied()
    }
}
