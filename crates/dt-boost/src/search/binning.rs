//! A column in bins of about equal weight, and finer ones in its tails. No bin has values of both signs.

use dt_core::internal::Sparse;
use dt_core::{Column, ColumnKind, Error, Result};
use dt_split::internal::{Coder, MOST_ROWS, Ranks};
use rayon::prelude::*;

use super::column::{BinnedColumn, Stored};

/// From either end, each bin is larger than the last by this over the number of bins: of 255, a third.
const TAIL_GROWTH: f64 = 85.0;
/// The outermost bins hold about this many values.
const FEWEST_VALUES: f64 = 4.0;
/// Fewer bins than this have none to spare for telling signs apart.
const FEW_BINS: usize = 16;

/// Rows without weight are taken as missing, so that their values place no threshold.
///
/// # Errors
/// If there are more rows than a list can number.
pub(crate) fn binned(
    columns: &[Column],
    weights: &[f64],
    most_bins: usize,
) -> Result<Vec<BinnedColumn>> {
    let rows = weights.len();
    Error::check_limit("rows to train on", rows, MOST_ROWS)?;
    let left_out = Vec::from_iter((0..rows).filter(|&row| weights[row] == 0.0));
    let uneven = Some(weights).filter(|all| all.iter().any(|&it| it != 0.0 && it != 1.0));
    let all = (rows - left_out.len(), weights.iter().sum());
    let bin = |coder: &mut Coder, column: &Column| match column.kept().sparse() {
        Some(sparse) if column.field().levels().is_none() => {
            bin_sparse(sparse, coder, (weights, all), most_bins)
        }
        _ => bin(column, coder, (&left_out, uneven), most_bins),
    };
    Ok(columns.par_iter().map_init(Coder::default, bin).collect())
}

/// The same bins as of the dense column, from its stored values and one more row for all the zeros.
/// So many of all the rows have weight, and so much in all.
fn bin_sparse(
    sparse: &Sparse,
    coder: &mut Coder,
    (weights, (count, total)): (&[f64], (usize, f64)),
    most_bins: usize,
) -> BinnedColumn {
    let (rows, mut values): (Vec<_>, Vec<_>) =
        sparse.entries().filter(|&(row, _)| weights[row as usize] > 0.0).unzip();
    if rows.is_empty() {
        // Most columns of a wide table are so.
        let (stored, edges) = (Some(Stored { rows, zero: 0 }), Some(vec![[0.0; 2]]));
        return BinnedColumn { stored, bins: 1, edges, ..BinnedColumn::default() };
    }
    let mut own = Vec::from_iter(rows.iter().map(|&row| weights[row as usize]));
    if rows.len() < count {
        values.push(0.0);
        own.push((total - own.iter().sum::<f64>()).max(f64::MIN_POSITIVE));
    }
    let last = values.len() - 1;
    let binned =
        bin(&Column::new("", ColumnKind::Numeric, values), coder, (&[], Some(&own)), most_bins);
    BinnedColumn { stored: Some(Stored { rows, zero: binned.codes.of(last) }), ..binned }
}

fn bin(
    column: &Column,
    coder: &mut Coder,
    (left_out, weights): (&[usize], Option<&[f64]>),
    most_bins: usize,
) -> BinnedColumn {
    let (values, mut coded) = (column.kept(), coder.code(column, left_out));
    let (distinct, has_missing) = (coded.distinct as usize, coded.has_missing);
    let nonzero = values.stored().iter().filter(|&&value| value != 0.0).count()
        - left_out.iter().filter(|&&row| values[row] != 0.0).count();
    let is_numeric = column.field().levels().is_none();
    if let Some(codes) = coded.ranks.take_if(|_| !is_numeric || distinct <= most_bins) {
        let edges = is_numeric.then(|| coded.values.iter().map(|&value| [value; 2]).collect());
        return BinnedColumn { codes, stored: None, bins: distinct, edges, has_missing, nonzero };
    }
    let (ranked, mut sizes) = (|| coded.ranked(values.rows()), vec![0.0; distinct + 1]);
    ranked().for_each(|(row, rank)| sizes[rank as usize] += weights.map_or(1.0, |all| all[row]));
    stress_tails(&mut sizes[..distinct], most_bins);
    let known = ranked().filter(|it| (it.1 as usize) < distinct);
    let has_signs = most_bins >= FEW_BINS && values.stored().iter().any(|&value| value < 0.0);
    let walls = has_signs.then(|| walls(known.map(|(row, rank)| (values[row], rank)), distinct));
    let walls = walls.unwrap_or_default();
    let mut bin_of = bins(&sizes[..distinct], most_bins - walls.len());
    for &wall in &walls {
        let is_needed = u32::from(bin_of[wall - 1] == bin_of[wall]);
        bin_of[wall..].iter_mut().for_each(|bin| *bin += is_needed);
    }
    let (count, binned) = (bin_of[distinct], ranked().map(|(row, it)| (row, bin_of[it as usize])));

    let mut edges = vec![[f64::NAN; 2]; count as usize + 1];
    let mut note = |rank: usize, value: f64| {
        let edges = &mut edges[bin_of[rank] as usize];
        *edges = [edges[0].min(value), edges[1].max(value)];
    };
    if coded.ranks.is_some() {
        coded.values.iter().enumerate().for_each(|(rank, &value)| note(rank, value));
    } else {
        let is_edge = |it: usize| it == 0 || bin_of[it - 1] != bin_of[(it + 1).min(distinct)];
        let at_edges = ranked().filter(|it| is_edge(it.1 as usize));
        at_edges.for_each(|(row, rank)| note(rank as usize, values[row]));
    }
    edges.pop();
    if let [wall] = walls[..] {
        // There is no 0, and this puts the threshold between the signs there.
        let above = bin_of[wall] as usize;
        let nearest = edges[above][0].min(-edges[above - 1][1]);
        (edges[above - 1][1], edges[above][0]) = (-nearest, nearest);
    }
    let codes = Ranks::of_rows(count, values.rows(), binned);
    let (bins, edges) = (count as usize, Some(edges));
    BinnedColumn { codes, stored: None, bins, edges, has_missing, nonzero }
}

/// The ranks that must start a bin, among so many `distinct` values: if there are both signs, those of any 0 and
/// of the first positive value. Much turns on whether a balance or a temperature is below 0.
fn walls(ranked: impl Iterator<Item = (f64, u32)>, distinct: usize) -> Vec<usize> {
    let mut walls = [0; 2];
    for (value, rank) in ranked {
        let after = |is_below: bool| usize::from(is_below) * (rank as usize + 1);
        walls = [walls[0].max(after(value < 0.0)), walls[1].max(after(value <= 0.0))];
    }
    if walls[0] == 0 || walls[1] == distinct { Vec::new() } else { (walls[0]..=walls[1]).collect() }
}

/// Raises the weights of the values near either end, so that those get bins of their own. What sets
/// the few largest amounts apart would otherwise be lost among hundreds.
fn stress_tails(sizes: &mut [f64], most: usize) {
    let total: f64 = sizes.iter().sum();
    let (full, least) = (total / most as f64, FEWEST_VALUES * total / sizes.len() as f64);
    let (growth, mut below) = (TAIL_GROWTH / most as f64, 0.0);
    for size in sizes {
        let middle = below + *size / 2.0;
        let wanted = (growth * middle.min(total - middle)).max(least);
        below += *size;
        if wanted < full {
            *size *= full / wanted;
        }
    }
}

/// The bin of each value, given its weight; and then the number of bins. A *heavy* value, which
/// would fill a bin, gets one to itself. The others share those that are left.
fn bins(sizes: &[f64], most: usize) -> Vec<u32> {
    if sizes.len() <= most {
        return (0..=sizes.len() as u32).collect();
    }
    let full = sizes.iter().sum::<f64>() / most as f64;
    let mut heavy = sizes.iter().filter(|&&size| size >= full).count();
    let mut light: f64 = sizes.iter().filter(|&&size| size < full).sum();
    let (mut bin, mut held, mut was_heavy) = (0, 0.0, false);
    let mut bin_of = Vec::with_capacity(sizes.len() + 1);
    for &size in sizes {
        // The bins after this one that no heavy value is waiting for.
        let (is_heavy, spare) = (size >= full, (most - bin - 1).saturating_sub(heavy));
        let is_full = (held + size / 2.0) * (spare + 1) as f64 > light + held;
        if held > 0.0 && bin + 1 < most && (is_heavy || (spare > 0 && (was_heavy || is_full))) {
            (bin, held) = (bin + 1, 0.0);
        }
        (held, was_heavy) = (held + size, is_heavy);
        if is_heavy {
            heavy -= 1
        } else {
            light -= size
        }
        bin_of.push(bin as u32);
    }
    bin_of.push(bin as u32 + 1);
    bin_of
}

#[cfg(test)]
mod tests {
    #[test]
    fn bins_hold_equal_weight_and_a_common_value_has_its_own() {
        assert_eq!(super::bins(&[1.0; 8], 4), [0, 0, 1, 1, 2, 2, 3, 3, 4]);
        assert_eq!(super::bins(&[1.0, 1.0, 50.0, 1.0, 1.0, 1.0, 1.0], 4), [0, 0, 1, 2, 2, 3, 3, 4]);
    }

    #[test]
    fn bins_grow_from_either_end() {
        let mut sizes = vec![1.0; 50_000];
        super::stress_tails(&mut sizes, 255);
        let bins = super::bins(&sizes, 255);
        let sizes = Vec::from_iter(bins[..50_000].chunk_by(|a, b| a == b).map(<[_]>::len));
        assert!(sizes[..8].iter().sum::<usize>() < 100 && sizes[247..].iter().sum::<usize>() < 100);
        assert!(sizes.iter().all(|&size| size < 225), "{sizes:?}");
    }
}
