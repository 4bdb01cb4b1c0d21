//! The best of all trees of depth 2, by branch and bound over the first split.
//!
//! More rows never leave less impurity in all. So no threshold between two others does better than the
//! left side of the lower with the right side of the higher, where no limit holds either back.

use std::ops::Range;

use dt_core::{Condition, Missing, Result, Side};

use super::drafts::{Drafts, cost};
use super::tries;
use crate::grow::best_first::Grown;
use crate::grow::{Bud, Plan};

/// The values that the search may visit, and as how many more each first split counts.
const MOST_VALUES: usize = 1 << 29;
const VALUES_PER_SPLIT: usize = 2000;
/// The first splits that are tried at a time, on any number of threads.
const BATCH: usize = 32;
/// Up to this many categories, each subset is a first split.
const MOST_CATEGORIES: usize = 12;

/// Some first splits of one column, and the least cost that any can have on each side.
struct Span<'a> {
    splits: &'a [Condition],
    least: [f64; 2],
}

/// The first `drafts` keep to the limits, and the second have none.
pub(super) fn best(
    [drafts, unlimited]: [&Drafts<'_>; 2],
    root: &Bud,
    leaves: usize,
) -> Result<Grown> {
    let better = |best: Grown, other| if drafts.beats(&other, &best) { other } else { best };
    let greedy = drafts.grow(root, &Plan::Greedy, leaves)?;
    let (prepared, weight) = (drafts.grower.prepared, greedy.nodes.root().weight());
    let impurity = greedy.nodes.root().impurity().unwrap_or(0.0);
    let mut best = tries::tried(drafts, root, leaves)?.into_iter().fold(greedy, better);

    let is_bounded =
        prepared.criterion().shortcuts().concave || prepared.criterion().predicts_medians();
    let series = Vec::from_iter(
        prepared.table.positions().flat_map(|column| series_of(drafts, root, column)),
    );
    let mut spans = Vec::from_iter(series.iter().map(|splits| Span { splits, least: [0.0; 2] }));
    let batches =
        MOST_VALUES / (root.rows.size() * prepared.table.width() + VALUES_PER_SPLIT) / BATCH;
    for _ in 0..batches {
        let to_beat = weight * (impurity - best.score);
        spans.retain(|span| !span.splits.is_empty() && (!is_bounded || span.bound() < to_beat));
        if spans.is_empty() {
            break;
        }
        spans.sort_by(|a, b| b.bound().total_cmp(&a.bound()));
        let batch = spans.split_off(spans.len().saturating_sub(BATCH));
        let middles = batch.iter().map(|span| span.splits[span.splits.len() / 2].clone());
        let (trees, mut promising) = (unlimited.grow_each(root, middles.collect(), 4)?, Vec::new());
        for (span, tree) in batch.iter().zip(&trees) {
            let node = tree.nodes.root();
            promising
                .extend((cost(node) < to_beat).then(|| span.splits[span.splits.len() / 2].clone()));
            spans.extend(span.halves(node));
        }
        best = drafts.grow_each(root, promising, leaves)?.into_iter().fold(best, better);
        drafts.progress.report(1.0 / batches as f64);
    }
    Ok(best)
}

impl Span<'_> {
    fn bound(&self) -> f64 {
        self.least[0] + self.least[1]
    }

    /// The splits on either side of the middle one, from which this `tree` grew.
    fn halves(&self, tree: dt_model::Node<'_>) -> [Self; 2] {
        let (middle, [left, right]) = (self.splits.len() / 2, self.least);
        let part = |splits: Range<usize>, least| Self { splits: &self.splits[splits], least };
        // Subsets do not lie within each other.
        let is_it = matches!(self.splits[middle], Condition::Threshold { .. }) && !tree.is_leaf();
        let [own_left, own_right] =
            if is_it { [0, 1].map(|at| cost(tree.child(at))) } else { self.least };
        [part(0..middle, [left, own_right]), part(middle + 1..self.splits.len(), [own_left, right])]
    }
}

/// A column's subsets; or its rising thresholds, for each side that missing values can take.
fn series_of(drafts: &Drafts<'_>, root: &Bud, column: usize) -> Vec<Vec<Condition>> {
    let own = &drafts.grower.prepared.data().table().columns()[column];
    let mut values =
        Vec::from_iter(root.rows.members().iter().map(|it| own.kept()[it.row as usize] + 0.0));
    let has_missing = values.extract_if(.., |value| value.is_nan()).count() > 0;
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    // Without missing values, the last value or category stays on the right.
    let free = &values[..values.len().saturating_sub(usize::from(!has_missing))];
    if own.field().levels().is_some() {
        let subset = |bits: usize| {
            let listed = free.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1);
            Condition::Subset {
                column,
                levels: listed.map(|(_, &code)| code as u32).collect(),
                others: Side::Right,
            }
        };
        let count = if free.len() < MOST_CATEGORIES { 1 << free.len() } else { 0 };
        return vec![(1..count).map(subset).collect()];
    }
    let thresholds = |values: &[f64], missing| {
        values
            .iter()
            .map(|&threshold| Condition::Threshold { column, threshold, missing })
            .collect()
    };
    let on_left =
        has_missing.then(|| thresholds(&values[..values.len().saturating_sub(1)], Missing::Left));
    [thresholds(free, Missing::Right)].into_iter().chain(on_left).collect()
}
