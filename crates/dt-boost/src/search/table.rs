//! A table's columns in bins of about equal weight.

use dt_core::internal::reserved;
use dt_core::{Column, Error, Result, Table};
use dt_split::internal::bins::CELLS;
use dt_split::internal::{Coded, Coder, MOST_ROWS, Ranks, by_row};
use rayon::prelude::*;

/// The columns whose histograms are filled together, which then stay in cache.
pub(super) const BLOCK: usize = 32;

/// The histograms of a tree may take this much, or as much as the table.
const HISTOGRAM_BYTES: usize = 128 << 20;

/// A table with each value replaced by its *code*: its bin or its category. Missing is the last.
#[derive(Debug)]
pub(crate) struct BinnedTable {
    pub(super) rows: usize,
    pub(super) columns: Vec<BinnedColumn>,
    /// The columns that keep histograms. Their codes are bytes.
    pub(super) narrow: Vec<usize>,
    /// For each [`BLOCK`] of those, the codes row by row, and 8 spare bytes.
    pub(super) blocks: Vec<Vec<u8>>,
}

#[derive(Debug)]
pub(super) struct BinnedColumn {
    pub(super) codes: Ranks,
    /// The number of bins or categories, which is also the code of a missing value.
    pub(super) bins: usize,
    /// In a numeric column, the lowest and highest value of each bin.
    pub(super) edges: Option<Vec<[f64; 2]>>,
    /// Its place in [`BinnedTable::narrow`].
    pub(super) place: Option<usize>,
    has_missing: bool,
}

impl BinnedTable {
    /// Rows without weight are taken as missing, so that their values place no threshold. No column
    /// keeps histograms if those of so many leaves would take too much memory.
    ///
    /// # Errors
    /// If there are more rows than a list can number.
    pub(crate) fn new(
        table: &Table,
        weights: &[f64],
        most_bins: usize,
        most_leaves: usize,
    ) -> Result<Self> {
        let rows = table.rows();
        Error::check_limit("rows to train on", rows, MOST_ROWS)?;
        // A sparse table can have far more cells than there is room for.
        reserved::<[u8; 2]>(&[(rows, "rows"), (table.columns().len(), "columns")])?;
        let left_out = Vec::from_iter((0..rows).filter(|&row| weights[row] == 0.0));
        let weights = Some(weights).filter(|all| all.iter().any(|&it| it != 0.0 && it != 1.0));
        let bin = |coder: &mut Coder, it| bin(it, coder.code(it, &left_out), weights, most_bins);
        let mut columns: Vec<_> =
            table.columns().par_iter().map_init(Coder::default, bin).collect();
        let bytes = |at: usize| match &columns[at].codes {
            Ranks::Bytes(codes) if columns[at].bins < 256 => Some(&codes[..]),
            _ => None,
        };
        let size = |cells: usize| cells.saturating_mul(columns.len() * size_of::<f64>());
        let fit = size(most_leaves.saturating_mul(2 * CELLS)) <= size(rows).max(HISTOGRAM_BYTES);
        let narrow = Vec::from_iter((0..columns.len()).filter(|&at| fit && bytes(at).is_some()));
        let block = |own: &[usize]| {
            let mut codes = by_row(&Vec::from_iter(own.iter().filter_map(|&at| bytes(at))));
            codes.reserve_exact(8);
            codes.extend([0; 8]);
            codes
        };
        let blocks = narrow.par_chunks(BLOCK).map(block).collect();
        narrow.iter().enumerate().for_each(|(place, &at)| columns[at].place = Some(place));
        Ok(Self { rows, columns, narrow, blocks })
    }

    /// The columns in which a row that has weight has a missing value.
    pub(crate) fn columns_with_gaps(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].has_missing).collect()
    }
}

fn bin(
    column: &Column,
    mut coded: Coded,
    weights: Option<&[f64]>,
    most_bins: usize,
) -> BinnedColumn {
    let (values, distinct, has_missing) =
        (column.kept(), coded.distinct as usize, coded.has_missing);
    let is_numeric = column.field().levels().is_none();
    if let Some(codes) = coded.ranks.take_if(|_| !is_numeric || distinct <= most_bins) {
        let edges = is_numeric.then(|| coded.values.iter().map(|&value| [value; 2]).collect());
        return BinnedColumn { codes, bins: distinct, edges, place: None, has_missing };
    }
    let (ranked, mut sizes) = (|| coded.ranked(values.rows()), vec![0.0; distinct + 1]);
    ranked().for_each(|(row, rank)| sizes[rank as usize] += weights.map_or(1.0, |all| all[row]));
    let bin_of = bins(&sizes[..distinct], most_bins);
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
    let codes = Ranks::of_rows(count, values.rows(), binned);
    BinnedColumn { codes, bins: count as usize, edges: Some(edges), place: None, has_missing }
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
}
