//! How the columns of a training table were read.

use dt_core::{Column, Dataset};
use dt_model::{Route, Tree};

use super::{list_up_to, model};

/// The columns' names under their kinds, and then those with gaps and how many. If the `data` is a sample,
/// the whole table's are `missing`.
pub(crate) fn describe(data: &Dataset, missing: Option<&[usize]>) -> Vec<String> {
    let columns = data.table().columns();
    let mut lines = Vec::new();
    for kind in ["numeric", "date", "categorical"] {
        let of_kind = columns.iter().filter(|column| model::kind(column.field()) == kind);
        lines.extend(wrapped(kind, of_kind.map(Column::name)));
    }
    let counts = columns
        .iter()
        .enumerate()
        .map(|(at, it)| (it.name(), missing.map_or_else(|| gaps(it), |all| all[at])));
    let with_gaps = counts.filter(|&(_, gaps)| gaps > 0);
    lines.extend(wrapped("missing", with_gaps.map(|(name, gaps)| format!("{gaps} in {name}"))));
    lines
}

/// A line that accounts for fractional rows, if `tree` divided any of its training rows. A branch
/// that takes gaps whole says so itself.
pub(crate) fn way_of_gaps(tree: &Tree) -> &'static str {
    let mut tests = tree.nodes().iter().filter_map(|node| node.condition());
    if tests
        .any(|test| tree.had_missing_values(test.column()) && test.route(f64::NAN) == Route::All)
    {
        "A row with a missing value is divided among the branches."
    } else {
        ""
    }
}

fn gaps(column: &Column) -> usize {
    column.kept().stored().iter().filter(|value| value.is_nan()).count()
}

/// A list after its title, wrapped to the width of a screen. An empty one takes no line.
fn wrapped(title: &str, items: impl Iterator<Item = impl ToString>) -> Vec<String> {
    const WIDTH: usize = 100;
    const ITEMS: usize = 40;

    let items = list_up_to(ITEMS, items);
    let (mut lines, mut line) = (Vec::new(), format!("  {title}: "));
    for (position, item) in items.split_inclusive(", ").enumerate() {
        if position > 0 && line.chars().count() + item.chars().count() > WIDTH {
            lines.push(std::mem::replace(&mut line, "    ".into()).trim_end().to_owned());
        }
        line += item;
    }
    lines.extend((!items.is_empty()).then_some(line));
    lines
}
