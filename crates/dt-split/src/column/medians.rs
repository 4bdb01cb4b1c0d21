//! Orders categories for a criterion of medians, whose best subset need not follow any one measure.
//!
//! The best two sides have two centres, and each category goes to the one that it deviates from
//! less. So the search is for the best pair of centres among the node's targets.

use std::ops::Range;

use dt_core::criterion::Row;

/// The table of deviations has this many entries per row, and at least [`FEWEST_ENTRIES`]. If
/// categories × targets are more, evenly spaced targets stand for the rest.
const ENTRIES_PER_ROW: usize = 16;
const FEWEST_ENTRIES: usize = 1 << 16;

/// How much further each category is from the lower of the best two centres than from the upper.
/// `rows` are sorted by target, and `of_row` holds the category of each, below `count`.
pub(super) fn leanings(rows: &[Row], of_row: &[u32], count: usize) -> Vec<f64> {
    let table = deviations(rows, of_row, count);
    let from: Vec<&[f64]> = table.chunks_exact(count).collect();
    let cost = |lower: usize, upper: usize| -> f64 {
        from[lower].iter().zip(from[upper]).map(|(a, b)| a.min(*b)).sum()
    };
    // The best upper centre never falls as the lower one rises, so each narrows the others' range.
    let mut best = (f64::INFINITY, 0, 0);
    let mut pending: Vec<[Range<usize>; 2]> = vec![[0..from.len(), 0..from.len()]];
    while let Some([lowers, uppers]) = pending.pop() {
        let lower = lowers.start.midpoint(lowers.end);
        let costs = (uppers.start.max(lower)..uppers.end).map(|upper| (cost(lower, upper), upper));
        let Some((cost, upper)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        if cost < best.0 {
            best = (cost, lower, upper);
        }
        let halves = [
            [lowers.start..lower, uppers.start..upper + 1],
            [lower + 1..lowers.end, upper..uppers.end],
        ];
        pending.extend(halves.into_iter().filter(|[lowers, _]| !lowers.is_empty()));
    }
    from[best.1].iter().zip(from[best.2]).map(|(lower, upper)| lower - upper).collect()
}

/// For each centre in rising order, each category's weighted deviation from it, less a constant of
/// the category.
fn deviations(rows: &[Row], of_row: &[u32], count: usize) -> Vec<f64> {
    let runs = || rows.chunk_by(|a, b| a.target == b.target);
    let most_centres = (ENTRIES_PER_ROW * rows.len()).max(FEWEST_ENTRIES) / count;
    let spacing = runs().count().div_ceil(most_centres);

    // A category's deviation is slope × centre + offset, and both change at each of its targets.
    let mut lines = vec![(0.0, 0.0); count];
    rows.iter().zip(of_row).for_each(|(row, &at)| lines[at as usize].0 -= row.weight);
    let (middle, mut of_row, mut table) = (rows[rows.len() / 2].target, of_row.iter(), Vec::new());
    for (index, run) in runs().enumerate() {
        let centre = run[0].target - middle;
        for (row, &category) in run.iter().zip(&mut of_row) {
            let (slope, offset) = &mut lines[category as usize];
            *slope += 2.0 * row.weight;
            *offset -= 2.0 * row.weight * centre;
        }
        if index % spacing == 0 {
            table.extend(lines.iter().map(|(slope, offset)| slope * centre + offset));
        }
    }
    table
}
