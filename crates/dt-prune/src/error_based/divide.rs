//! Sends training rows down the branches of a condition.

use std::collections::VecDeque;

use dt_core::{Condition, Route};

/// A row, or the fraction of it that came to a node.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) row: u32,
    pub(super) weight: f64,
}

/// A node's rows, divided.
pub(super) struct Division {
    pub(super) branches: Vec<Vec<Part>>,
    /// Whether any went down every branch.
    pub(super) shared: bool,
    /// Those whose level has no branch.
    pub(super) stopped: Vec<Part>,
}

/// Divides `parts` by their `values`. Missing rows are shared out as the known ones went.
pub(super) fn divide(condition: &Condition, values: &[f64], parts: &[Part]) -> Division {
    if let Condition::Threshold { threshold, .. } = *condition
        && let Some(sides) = halve(threshold, values, parts)
    {
        return Division { branches: sides.into(), shared: false, stopped: Vec::new() };
    }
    let count = condition.branches();
    let mut branches = vec![Vec::new(); count];
    let (mut missing, mut stopped) = (Vec::new(), Vec::new());
    for &part in parts {
        match condition.route(values[part.row as usize]) {
            Route::Branch(branch) => branches[branch].push(part),
            Route::All => missing.push(part),
            Route::Stop => stopped.push(part),
        }
    }
    if !missing.is_empty() {
        let known: f64 = branches.iter().map(|branch| weight(branch)).sum();
        for branch in &mut branches {
            let share = if known > 0.0 { weight(branch) / known } else { 1.0 / count as f64 };
            let fractions =
                missing.iter().map(|&part| Part { weight: part.weight * share, ..part });
            branch.extend(fractions.filter(|part| part.weight > 0.0));
        }
    }
    Division { branches, shared: !missing.is_empty(), stopped }
}

/// The two sides of a threshold, unless a value is missing. Each part is written to both and only
/// one advances, so that no branch waits for a value to come from memory.
fn halve(threshold: f64, values: &[f64], parts: &[Part]) -> Option<[Vec<Part>; 2]> {
    let (mut left, mut right) = (parts.to_vec(), parts.to_vec());
    let mut moved = 0;
    for (at, &part) in parts.iter().enumerate() {
        let value = values[part.row as usize];
        if value.is_nan() {
            return None;
        }
        (left[at - moved], right[moved]) = (part, part);
        moved += usize::from(value > threshold);
    }
    left.truncate(parts.len() - moved);
    right.truncate(moved);
    Some([left, right])
}

/// Takes the shorter side of a threshold off `sorted`, whose values are all known, without
/// touching the longer one. Returns its branch and its rows.
pub(super) fn peel(
    condition: &Condition,
    values: &[f64],
    sorted: &mut VecDeque<Part>,
) -> (usize, Vec<Part>) {
    let goes_left = |part: &Part| condition.route(values[part.row as usize]) == Route::Branch(0);
    match sorted.partition_point(goes_left) {
        left if left <= sorted.len() / 2 => (0, sorted.drain(..left).collect()),
        left => (1, sorted.drain(left..).collect()),
    }
}

/// Joins the fractions of each row, so that repeated sharing cannot multiply them.
pub(super) fn join_fractions(parts: &mut Vec<Part>) {
    parts.sort_by_key(|part| part.row);
    parts.dedup_by(|later, first| {
        let same = later.row == first.row;
        first.weight += if same { later.weight } else { 0.0 };
        same
    });
}

fn weight(parts: &[Part]) -> f64 {
    parts.iter().map(|part| part.weight).sum()
}
