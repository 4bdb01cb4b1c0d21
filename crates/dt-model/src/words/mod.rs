//! A tree in words: its text, and the phrases that `dt-explain` makes every other format of, so that a
//! branch reads the same in all of them.

mod calendar;
mod clause;
mod decimal;
mod decision;
mod display;
mod ends;
mod gaps;
mod names;
mod numbers;
pub mod outline;
pub mod region;
pub mod tally;
pub mod text;
mod thresholds;

use crate::{Node, Tree};
pub use calendar::part_in;
pub use clause::{Clause, Values};
pub use decision::*;
pub use display::size;
use ends::Ends;
pub use names::*;
pub use numbers::*;
use outline::Outline;
use tally::{Counter, Tally, Verdict};
pub use thresholds::Thresholds;

/// Marks a class that won only through its weight.
pub const BY_WEIGHT: &str = "by class weight";

/// Puts the nodes and branches of one tree into words.
#[derive(Debug)]
pub struct Words<'a> {
    pub tree: &'a Tree,
    pub room: Room,
    /// For each column, how its thresholds are written.
    pub thresholds: Vec<Thresholds>,
    /// For each column, whether its branches say `or missing`.
    pub marks_gaps: Vec<bool>,
    counter: Counter<'a>,
    ends: Ends,
    /// For each target after the first.
    further: Vec<Self>,
}

impl<'a> Words<'a> {
    pub fn new(outline: &Outline<'a>, room: Room) -> Self {
        let (tree, counter, mut ends) =
            (outline.tree, Counter::new(outline.tree, outline.followed), Vec::new());
        outline.walk(|place, _| {
            if outline.is_end(place) {
                ends.push(counter.tally(place.node).verdict.value());
            }
        });
        let (thresholds, marks_gaps) =
            (Thresholds::of_columns(outline), gaps::marked_columns(tree));
        let further = outline.further().map(|outline| Self::new(&outline, room)).collect();
        Self { tree, room, thresholds, marks_gaps, counter, ends: Ends::new(ends), further }
    }

    /// What a node predicts for each target after the first: `wind = 4.5`, or `rain = no 67%`.
    pub fn further(&self, node: Node<'_>) -> impl Iterator<Item = String> {
        let id = node.id();
        self.further.iter().map(move |words| {
            let tally = words.tally(words.tree.nodes().node(id));
            let said = format!("{} = {}", words.target(), words.prediction(&tally));
            match tally.verdict {
                Verdict::Class { share, .. } => format!("{said} {}", words.share(share)),
                _ => said,
            }
        })
    }

    pub fn tally(&self, node: Node<'_>) -> Tally {
        self.counter.tally(node)
    }

    /// The share of a node's predicted class.
    pub fn share(&self, share: f64) -> String {
        self.ends.share(share)
    }

    /// A node's predicted number.
    pub fn mean(&self, mean: f64) -> String {
        self.ends.mean(mean)
    }

    pub fn target(&self) -> String {
        plain(self.tree.schema().target_name())
    }

    /// The class or the number. A followed class comes with its share.
    pub fn prediction(&self, tally: &Tally) -> String {
        let name = |class| self.room.class(self.tree.schema(), class);
        match tally.verdict {
            Verdict::Class { class, .. } => name(class),
            Verdict::Followed { class, share, .. } => {
                format!("{} {}", name(class), self.share(share))
            }
            Verdict::Number(value) => self.mean(value),
        }
    }

    /// `6 rows`, or `weight 7.5`.
    pub fn size(&self, tally: &Tally) -> String {
        if self.tree.record().weighted {
            format!("weight {}", row_count(tally.rows))
        } else {
            rows(tally.rows)
        }
    }

    /// What backs a prediction: `6 rows, 83%`, or `6 rows, lift 2.1`.
    pub fn support(&self, tally: &Tally) -> String {
        let size = self.size(tally);
        match tally.verdict {
            Verdict::Class { share, by_weight, .. } => {
                format!("{size}, {}{}", self.share(share), weight_note(by_weight))
            }
            Verdict::Followed { lift, .. } => format!("{size}, lift {}", significant(lift, 3)),
            Verdict::Number(_) => size,
        }
    }

    /// A node that is not the last word: `9 rows, no 67%`.
    pub fn summary(&self, tally: &Tally) -> String {
        let (size, prediction) = (self.size(tally), self.prediction(tally));
        match tally.verdict {
            Verdict::Class { share, by_weight, .. } => {
                format!("{size}, {prediction} {}{}", self.share(share), weight_note(by_weight))
            }
            Verdict::Followed { .. } => format!("{size}, {prediction}"),
            Verdict::Number(_) => format!("{size}, value {prediction}"),
        }
    }
}

fn weight_note(by_weight: bool) -> String {
    if by_weight { format!(", {BY_WEIGHT}") } else { String::new() }
}
