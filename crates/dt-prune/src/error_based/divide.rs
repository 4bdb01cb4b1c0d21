//! Sends training rows down the branches of a condition.

use std::collections::VecDeque;
use std::rc::Rc;

use dt_core::internal::Values;
use dt_core::{Condition, Route};

/// A row, or the fraction of it that came to a node.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) row: u32,
    pub(super) weight: f64,
}

/// A node's rows, divided.
pub(super) struct Division {
    pub(super) branches: Vec<Branch>,
    /// Whether any went down every branch.
    pub(super) shared: bool,
    /// Those whose level has no branch.
    pub(super) stopped: Vec<Part>,
}

/// The rows of one branch. Its fractions of the missing rows are made only when they are asked
/// for: those of all branches at once would take branches × gaps.
pub(super) struct Branch {
    known: Vec<Part>,
    missing: Option<(Rc<[Part]>, f64)>,
}

impl From<Vec<Part>> for Branch {
    fn from(mut known: Vec<Part>) -> Self {
        // A waiting list with room for its parent's rows would make a chain quadratic.
        known.shrink_to(2 * known.len().max(64));
        Self { known, missing: None }
    }
}

impl Branch {
    pub(super) fn is_empty(&self) -> bool {
        self.known.is_empty() && self.missing.is_none()
    }

    pub(super) fn into_parts(self) -> Vec<Part> {
        let mut parts = self.known;
        if let Some((missing, share)) = self.missing {
            let fractions =
                missing.iter().map(|&part| Part { weight: part.weight * share, ..part });
            parts.extend(fractions.filter(|part| part.weight > 0.0));
        }
        parts
    }
}

/// Divides `parts` by their `values`. Missing rows are shared out as the known ones went.
pub(super) fn divide(condition: &Condition, values: &Values, parts: &[Part]) -> Division {
    if let Condition::Threshold { threshold, .. } = *condition
        && let Some(sides) = halve(threshold, values, parts)
    {
        let branches = sides.map(Branch::from).into();
        return Division { branches, shared: false, stopped: Vec::new() };
    }
    let count = condition.branches();
    let mut lists = vec![Vec::new(); count];
    let (mut missing, mut stopped) = (Vec::new(), Vec::new());
    for &part in parts {
        match condition.route(values[part.row as usize]) {
            Route::Branch(branch) => lists[branch].push(part),
            Route::All => missing.push(part),
            Route::Stop => stopped.push(part),
        }
    }
    let mut branches: Vec<Branch> = lists.into_iter().map(Branch::from).collect();
    let shared = !missing.is_empty();
    if shared {
        let missing: Rc<[Part]> = missing.into();
        let known: f64 = branches.iter().map(|branch| weight(&branch.known)).sum();
        for branch in &mut branches {
            let share =
                if known > 0.0 { weight(&branch.known) / known } else { 1.0 / count as f64 };
            branch.missing = (share > 0.0).then(|| (Rc::clone(&missing), share));
        }
    }
    Division { branches, shared, stopped }
}

/// The two sides of a threshold, unless a value is missing. Each part is written to both and only
/// one advances, so that no branch waits for a value to come from memory.
fn halve(threshold: f64, values: &Values, parts: &[Part]) -> Option<[Vec<Part>; 2]> {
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
    values: &Values,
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
