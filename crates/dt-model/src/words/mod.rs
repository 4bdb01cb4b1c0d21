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
    pub fn further(&self, node: Node<'_>) -> impl Iterator<Item = String> {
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

    /// The class or the number.
    pub fn prediction(&self, tally: &Tally) -> String {
        match tally.verdict {
            Verdict::Class { class, .. } => self.room.class(self.tree.schema(), class),
            Verdict::Number(value) => self.mean(value),
        }
    }

    /// What backs a prediction: `6 rows, 83%`.
    pub fn support(&self, tally: &Tally) -> String {
        match tally.verdict {
            Verdict::Class { share, by_weight, .. } => {
                format!("{}, {}{}", rows(tally.rows), self.share(share), weight_note(by_weight))
            }
            Verdict::Number(_) => rows(tally.rows),
        }
    }

    /// A node that is not the last word: `9 rows, no 67%`.
    pub fn summary(&self, tally: &Tally) -> String {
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
