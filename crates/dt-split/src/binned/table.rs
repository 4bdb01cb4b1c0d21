//! A table's columns in bins of about equal weight.

use dt_core::internal::reserved;
use dt_core::{Column, Error, Result, Table};
use rayon::prelude::*;

use crate::kernels::bins::CELLS;
use crate::scan::entry;
use crate::table::Ranks;
use crate::table::coding::{self, Coded};

/// The columns whose histograms are filled together, which then stay in cache.
pub(super) const BLOCK: usize = 32;

/// The histograms of a tree may take this much, or as much as the table.
const HISTOGRAM_BYTES: usize = 128 << 20;

/// A table with each value replaced by its *code*: its bin or its level. Gaps have the last.
#[derive(Debug)]
#[doc(hidden)]
pub struct BinnedTable {
    pub(super) rows: usize,
    pub(super) columns: Vec<BinnedColumn>,
    /// The columns that keep histograms. Their codes are bytes.
    pub(super) narrow: Vec<usize>,
    /// For each [`BLOCK`] of those, the codes row by row, and 8 spare bytes.
    pub(super) blocks: Vec<Vec<u8>>,
}

#[derive(Debug)]
pub(super) struct BinnedColumn {
    pub(super) codes: Codes,
    /// The number of bins or levels, which is also the code of a gap.
    pub(super) bins: usize,
    /// In a numeric column, the lowest and highest value of each bin.
    pub(super) edges: Option<Vec<[f64; 2]>>,
    /// Its place in [`BinnedTable::narrow`].
    pub(super) place: Option<usize>,
    has_gaps: bool,
}

#[derive(Debug)]
pub(super) enum Codes {
    Bytes(Vec<u8>),
    Words(Vec<u32>),
}

impl BinnedTable {
    /// Rows without weight are taken for gaps, so that their values place no threshold. No column
    /// keeps histograms if those of so many leaves would take too much memory.
    ///
    /// # Errors
    /// If there are more rows than a list can number.
    pub fn new(
        table: &Table,
        weights: &[f64],
        most_bins: usize,
        most_leaves: usize,
    ) -> Result<Self> {
        let rows = table.rows();
        Error::check_limit("rows to train on", rows, entry::MOST_ROWS)?;
        // A sparse table can have far more cells than there is room for.
        reserved::<[u8; 2]>(&[(rows, "rows"), (table.columns().len(), "columns")])?;
        let left_out = Vec::from_iter((0..rows).filter(|&row| weights[row] == 0.0));
        let weights = Some(weights).filter(|all| all.iter().any(|&it| it != 0.0 && it != 1.0));
        let bin = |scratch: &mut _, column| {
            let coded = coding::code(column, &left_out, scratch);
            BinnedColumn {
                has_gaps: coded.gaps > left_out.len(),
                ..bin(column, coded, weights, most_bins)
            }
        };
        let mut columns: Vec<_> =
            table.columns().par_iter().map_init(coding::Scratch::default, bin).collect();
        let bytes = |at: usize| {
            if let Codes::Bytes(codes) = &columns[at].codes { Some(&codes[..]) } else { None }
        };
        let size = |cells: usize| cells.saturating_mul(columns.len() * size_of::<f64>());
        let fit = size(most_leaves.saturating_mul(2 * CELLS)) <= size(rows).max(HISTOGRAM_BYTES);
        let narrow = Vec::from_iter((0..columns.len()).filter(|&at| fit && bytes(at).is_some()));
        let block = |own: &[usize]| {
            crate::table::by_row(&Vec::from_iter(own.iter().filter_map(|&at| bytes(at))))
        };
        let blocks = narrow
            .par_chunks(BLOCK)
            .map(block)
            .update(|codes| {
                codes.reserve_exact(8);
                codes.extend([0; 8])
            })
            .collect();
        narrow.iter().enumerate().for_each(|(place, &at)| columns[at].place = Some(place));
        Ok(Self { rows, columns, narrow, blocks })
    }

    /// The columns in which a row that has weight has a gap.
    pub fn columns_with_gaps(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].has_gaps).collect()
    }
}

fn bin(column: &Column, coded: Coded, weights: Option<&[f64]>, most_bins: usize) -> BinnedColumn {
    let (values, distinct) = (&column.kept().to_dense()[..], coded.distinct as usize);
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    let new =
        |codes, bins, edges| BinnedColumn { codes, bins, edges, place: None, has_gaps: false };
    let rank = |row: usize| match &coded.ranks {
        Some(Ranks::Bytes(ranks)) => usize::from(ranks[row]),
        Some(Ranks::Shorts(ranks)) => usize::from(ranks[row]),
        None => {
            if values[row].is_nan() {
                distinct
            } else {
                values[row] as usize
            }
        }
    };
    let is_numeric = column.field().levels().is_none();
    if !is_numeric || (coded.ranks.is_some() && distinct <= most_bins) {
        let edges = is_numeric.then(|| coded.values.iter().map(|&value| [value; 2]).collect());
        return match coded.ranks {
            Some(Ranks::Bytes(ranks)) if distinct < 256 => {
                new(Codes::Bytes(ranks), distinct, edges)
            }
            _ => new(
                Codes::new(distinct, values.len(), (0..values.len()).map(|row| (row, rank(row)))),
                distinct,
                edges,
            ),
        };
    }
    // Each row with its rank, from the ranks of few values or the list of many.
    let mut sizes = vec![0.0; distinct + 1];
    let listed = || {
        coded.list.iter().scan(usize::MAX, |rank, &it| {
            *rank = rank.wrapping_add(entry::is_new(it).into());
            Some((entry::position(it), *rank))
        })
    };
    let ranked = || (0..values.len() - coded.list.len()).map(|row| (row, rank(row)));
    ranked().chain(listed()).for_each(|(row, rank)| sizes[rank] += weight(row));
    let bin_of = bins(&sizes[..distinct], most_bins);
    let count = bin_of[distinct] as usize;
    let coded_rows = ranked().chain(listed()).map(|(row, rank)| (row, bin_of[rank] as usize));
    let mut edges = vec![[f64::NAN; 2]; count + 1];
    let mut note = |rank: usize, value: &dyn Fn() -> f64| {
        let edges = &mut edges[bin_of[rank] as usize];
        *edges = [edges[0].min(value()), edges[1].max(value())];
    };
    let is_edge = |rank: usize| rank == 0 || bin_of[rank - 1] != bin_of[(rank + 1).min(distinct)];
    coded.values.iter().enumerate().for_each(|(rank, &value)| note(rank, &|| value));
    listed().filter(|it| is_edge(it.1)).for_each(|(row, rank)| note(rank, &|| values[row]));
    edges.pop();
    new(Codes::new(count, values.len(), coded_rows), count, Some(edges))
}

impl Codes {
    #[inline]
    pub(super) fn of(&self, row: usize) -> u32 {
        match self {
            Self::Bytes(codes) => codes[row].into(),
            Self::Words(codes) => codes[row],
        }
    }

    fn new(highest: usize, rows: usize, codes: impl Iterator<Item = (usize, usize)>) -> Self {
        if highest < 256 {
            let mut bytes = vec![0; rows];
            codes.for_each(|(row, code)| bytes[row] = code as u8);
            Self::Bytes(bytes)
        } else {
            let mut words = vec![0; rows];
            codes.for_each(|(row, code)| words[row] = code as u32);
            Self::Words(words)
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
}
