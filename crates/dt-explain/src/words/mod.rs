//! The phrases that every format shares, so that a branch reads the same in all of them.

mod boosting;
mod calendar;
mod caveats;
mod clause;
mod decimal;
mod decision;
mod ends;
mod gaps;
mod lone_split;
mod names;
mod numbers;
mod scores;
mod stored_scores;
mod thresholds;

use dt_model::{Node, Tree};

use crate::outline::Outline;
use crate::tally::{Counter, Tally, Verdict};
pub use boosting::{loss_of_curve, scale, shown_tree};
pub(crate) use calendar::part_in;
pub use caveats::{IMPURITY_CAVEAT, Overlap, caveat_on_targets};
pub(crate) use clause::{Clause, Values};
pub use decision::{cut_off, decision};
pub(crate) use decision::{notes_on_shares, sentence};
use ends::Ends;
pub use lone_split::split_in_words;
pub(crate) use names::{Room, column_name, missing};
pub use names::{is_plain, list, list_up_to, plain, plain_up_to};
pub use numbers::{counted, number};
pub(crate) use numbers::{
    decimals_for, number_to, percent, percent_decimals, row_count, rows, significant,
};
pub(crate) use scores::fixed_or_dash;
pub use scores::{fixed, metric_value, weight};
pub use stored_scores::circumstances;
pub(crate) use thresholds::Thresholds;

/// Marks a class that won only through its weight.
pub(crate) const BY_WEIGHT: &str = "by class weight";

/// Puts the nodes and branches of one tree into words.
#[derive(Debug)]
pub(crate) struct Words<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) room: Room,
    /// For each column, how its thresholds are written.
    pub(crate) thresholds: Vec<Thresholds>,
    /// For each column, whether its branches say `or missing`.
    pub(crate) marks_gaps: Vec<bool>,
    counter: Counter<'a>,
    ends: Ends,
    /// For each target after the first.
    further: Vec<Self>,
}

impl<'a> Words<'a> {
    pub(crate) fn new(outline: &Outline<'a>, room: Room) -> Self {
        let (tree, counter, mut ends) = (outline.tree, Counter::new(outline.tree), Vec::new());
        outline.walk(|place, _| {
            if outline.is_end(place) {
                let (Verdict::Class { share: value, .. } | Verdict::Number(value)) =
                    counter.tally(place.node).verdict;
                ends.push(value);
            }
        });
        let (thresholds, marks_gaps) =
            (Thresholds::of_columns(outline), gaps::marked_columns(tree));
        let further = outline.further().map(|outline| Self::new(&outline, room)).collect();
        Self { tree, room, thresholds, marks_gaps, counter, ends: Ends::new(ends), further }
    }

    /// What a node predicts for each target after the first: `wind = 4.5`, or `rain = no 67%`.
    pub(crate) fn further(&self, node: Node<'_>) -> impl Iterator<Item = String> {
        let id = node.id();
        self.further.iter().map(move |words| {
            let tally = words.tally(words.tree.nodes().node(id));
            let said = format!("{} = {}", words.target(), words.prediction(&tally));
            match tally.verdict {
                Verdict::Class { share, .. } => format!("{said} {}", words.share(share)),
                Verdict::Number(_) => said,
            }
        })
    }

    pub(crate) fn tally(&self, node: Node<'_>) -> Tally {
        self.counter.tally(node)
    }

    /// The share of a node's predicted class.
    pub(crate) fn share(&self, share: f64) -> String {
        self.ends.share(share)
    }

    /// A node's predicted number.
    pub(crate) fn mean(&self, mean: f64) -> String {
        self.ends.mean(mean)
    }

    pub(crate) fn target(&self) -> String {
        plain(self.tree.schema().target_name())
    }

    /// The class or the number.
    pub(crate) fn prediction(&self, tally: &Tally) -> String {
        match tally.verdict {
            Verdict::Class { class, .. } => self.room.class(self.tree.schema(), class),
            Verdict::Number(value) => self.mean(value),
        }
    }

    /// What backs a prediction: `6 rows, 83%`.
    pub(crate) fn support(&self, tally: &Tally) -> String {
        match tally.verdict {
            Verdict::Class { share, by_weight, .. } => {
                format!("{}, {}{}", rows(tally.rows), self.share(share), weight_note(by_weight))
            }
            Verdict::Number(_) => rows(tally.rows),
        }
    }

    /// A node that is not the last word: `9 rows, no 67%`.
    pub(crate) fn summary(&self, tally: &Tally) -> String {
        let (rows, prediction) = (rows(tally.rows), self.prediction(tally));
        match tally.verdict {
            Verdict::Class { share, by_weight, .. } => {
                format!("{rows}, {prediction} {}{}", self.share(share), weight_note(by_weight))
            }
            Verdict::Number(_) => format!("{rows}, value {prediction}"),
        }
    }
}

fn weight_note(by_weight: bool) -> String {
    if by_weight { format!(", {BY_WEIGHT}") } else { String::new() }
}
