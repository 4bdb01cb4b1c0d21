//! A split that stands outside any tree.

use dt_core::{Column, Condition, Route};

use super::{Clause, Room, Thresholds, Values, plain};

/// One side of a two-way split of `column`, in brief; for any other, the column's name.
pub fn split_in_words(column: &Column, condition: Option<&Condition>) -> String {
    let name = plain(column.name());
    let (values, takes_gaps) = match (condition, column.field().levels()) {
        (Some(Condition::Threshold { threshold: f64::INFINITY, .. }), _) => {
            (Values::Anything, false)
        }
        (Some(condition @ &Condition::Threshold { threshold, .. }), _) => {
            let shown = Thresholds::of_column(column, threshold);
            (Values::UpTo(shown.show(threshold)), condition.route(f64::NAN) == Route::Branch(0))
        }
        (Some(Condition::Subset { levels, .. }), Some(all)) => {
            let names = levels.iter().map(|&level| &all.names()[level as usize]);
            (Values::OneOf(Room::BRIEF.list(levels.len(), names)), false)
        }
        _ => return name,
    };
    let or_missing = takes_gaps && column.kept().stored().iter().any(|value| value.is_nan());
    Clause { column: name, values, or_missing }.sentence()
}
