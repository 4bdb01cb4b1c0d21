//! The phrases that every format shares, so that a branch reads the same in all of them.

mod clause;
mod gaps;
mod numbers;
mod thresholds;

use dt_model::{Schema, Tree};

use crate::tally::{Tally, Verdict};
pub(crate) use clause::{Clause, Values, level_name};
pub use numbers::{counted, number};
pub(crate) use numbers::{percent, row_count, rows, significant};
pub(crate) use thresholds::Thresholds;

/// Marks a class that won only through its weight.
pub(crate) const BY_WEIGHT: &str = "by class weight";

/// Users' text without what a terminal would obey, XML forbids, or would reorder the line.
pub fn plain(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => Some(' '),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => None,
        other => (!other.is_control()).then_some(other),
    };
    text.chars().filter_map(shown).collect()
}

pub(crate) fn column_name(schema: &Schema, column: usize) -> String {
    plain(schema.fields()[column].name())
}

pub(crate) fn class_name(schema: &Schema, class: usize) -> String {
    schema.classes().map_or_else(String::new, |all| plain(&all.labels()[class].to_string()))
}

/// Puts the nodes and branches of one tree into words.
#[derive(Debug)]
pub(crate) struct Words<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) thresholds: Thresholds<'a>,
    /// For each column, whether its branches say `or missing`.
    pub(crate) marks_gaps: Vec<bool>,
}

impl<'a> Words<'a> {
    pub(crate) fn new(tree: &'a Tree) -> Self {
        Self { tree, thresholds: Thresholds::new(tree), marks_gaps: gaps::marked_columns(tree) }
    }

    pub(crate) fn target(&self) -> String {
        plain(self.tree.schema().target_name())
    }

    /// The class or the number.
    pub(crate) fn prediction(&self, tally: &Tally) -> String {
        match tally.verdict {
            Verdict::Class { class, .. } => class_name(self.tree.schema(), class),
            Verdict::Number(value) => number(value),
        }
    }

    /// What backs a prediction: `6 rows, 83%`.
    pub(crate) fn support(&self, tally: &Tally) -> String {
        match tally.verdict {
            Verdict::Class { share, by_weight, .. } => {
                format!("{}, {}{}", rows(tally.rows), percent(share), weight_note(by_weight))
            }
            Verdict::Number(_) => rows(tally.rows),
        }
    }

    /// A node that is not the last word: `9 rows, no 67%`.
    pub(crate) fn summary(&self, tally: &Tally) -> String {
        let (rows, prediction) = (rows(tally.rows), self.prediction(tally));
        match tally.verdict {
            Verdict::Class { share, by_weight, .. } => {
                format!("{rows}, {prediction} {}{}", percent(share), weight_note(by_weight))
            }
            Verdict::Number(_) => format!("{rows}, value {prediction}"),
        }
    }
}

fn weight_note(by_weight: bool) -> String {
    if by_weight { format!(", {BY_WEIGHT}") } else { String::new() }
}
