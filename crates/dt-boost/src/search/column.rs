//! A binned column, and how the bins of a sample take in the rows of the whole table.

use dt_core::internal::Values;
use dt_model::internal::rank_each;
use dt_split::internal::{Ranks, between, vectorised};
use serde::{Deserialize, Serialize};

/// A value's own bin reaches so far beyond it, as a share and at least, that it holds its 32-bit form too.
const MARGIN: [f64; 2] = [1.0 / (1 << 22) as f64, 1e-30];

/// A column with each value replaced by its *code*: its bin or its category. Missing is the last.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BinnedColumn {
    /// Of every row, or of those that a sparse column stores.
    #[serde(with = "SentRanks")]
    pub(crate) codes: Ranks,
    pub(crate) stored: Option<Stored>,
    /// The number of bins or categories, which is also the code of a missing value.
    pub(crate) bins: usize,
    /// In a numeric column, the lowest and highest value of each bin.
    pub(super) edges: Option<Vec<[f64; 2]>>,
    /// Whether a row that has weight has a missing value.
    pub(crate) has_missing: bool,
    /// How many of those rows have a value that is not 0. A split has no more on one of its sides.
    pub(crate) nonzero: usize,
}

/// The rising rows of a sparse column that have weight and are not 0, and the code of all others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub(crate) rows: Vec<u32>,
    pub(crate) zero: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ranks")]
enum SentRanks {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Words(Vec<u32>),
}

impl Default for BinnedColumn {
    fn default() -> Self {
        let codes = Ranks::Bytes(Vec::new());
        Self { codes, stored: None, bins: 0, edges: None, has_missing: false, nonzero: 0 }
    }
}

impl BinnedColumn {
    pub(crate) fn code(&self, row: usize) -> u32 {
        match &self.stored {
            Some(Stored { rows, zero }) => {
                rows.binary_search(&(row as u32)).map_or(*zero, |at| self.codes.of(at))
            }
            None => self.codes.of(row),
        }
    }

    /// Its cells in a histogram, which are worked on by eights.
    pub(crate) fn cells(&self) -> usize {
        (self.bins + 1).next_multiple_of(8)
    }

    /// The same `values` of a sample, in at most so many bins that leave no room between them. If there are enough,
    /// each gap gets one of its own, so that a value too rare for the sample is still told from the others.
    pub(crate) fn without_gaps(self, values: &Values, most: usize) -> Self {
        let Some(edges) = &self.edges else { return self };
        let mut cuts = Vec::from_iter(edges.windows(2).map(|it| between(it[0][1], it[1][0])));
        if 2 * edges.len() < most {
            let margin = |value: f64| (MARGIN[0] * value.abs()).clamp(MARGIN[1], f64::MAX);
            let around = |(at, &[low, high]): (usize, &[f64; 2])| {
                let below = cuts.get(at.wrapping_sub(1)).map_or(f64::NEG_INFINITY, |it| *it);
                let above = cuts.get(at).map_or(f64::INFINITY, |it| *it);
                [(low - margin(low)).max(below), (high + margin(high)).min(above)]
            };
            cuts = edges
                .iter()
                .enumerate()
                .flat_map(around)
                .filter(|&it| it < f64::INFINITY)
                .collect();
            cuts.dedup();
        }
        let lows = [f64::NEG_INFINITY].into_iter().chain(cuts.iter().map(|cut| cut.next_up()));
        let highs = cuts.iter().copied().chain([f64::INFINITY]);
        let edges = Vec::from_iter(lows.zip(highs).map(<[_; 2]>::from));
        let bins = Self { bins: edges.len(), edges: Some(edges), ..self };
        Self { edges: bins.edges.clone(), ..bins.of(values) }
    }

    /// Its bins, without any rows.
    pub(crate) fn emptied(&self) -> Self {
        Self { edges: self.edges.clone(), ..self.of(<&Values>::default()) }
    }

    /// The codes of other `values`, without the edges. Its bins must have [no gaps](Self::without_gaps).
    pub(crate) fn of(&self, values: &Values) -> Self {
        let (codes, stored) = if self.stored.is_some() {
            let (rows, values): (Vec<_>, Vec<_>) = values.entries().unzip();
            (self.codes_of(&values), Some(Stored { rows, zero: self.codes_of(&[0.0]).of(0) }))
        } else {
            (self.codes_of(&values.to_dense()), None)
        };
        Self { codes, stored, edges: None, ..*self }
    }

    fn codes_of(&self, values: &[f64]) -> Ranks {
        let (missing, mut codes) = (self.bins as u32, vec![0; values.len()]);
        match &self.edges {
            Some(edges) => {
                let highest = Vec::from_iter(edges.iter().map(|it| it[1]));
                vectorised!(rank_each(&highest, values, &mut codes));
            }
            None => codes.iter_mut().zip(values).for_each(|(code, &value)| *code = value as u32),
        }
        let codes =
            codes.iter().zip(values).map(|(&code, it)| if it.is_nan() { missing } else { code });
        Ranks::new(missing, codes)
    }

    /// Adds the rows of an `other` after the `first` so many, of so many `rows` that are to come in all.
    pub(crate) fn append(&mut self, other: &Self, first: usize, rows: usize) {
        self.codes.append(&other.codes, if self.stored.is_some() { 0 } else { rows });
        if let Some((own, more)) = self.stored.as_mut().zip(other.stored.as_ref()) {
            own.rows.extend(more.rows.iter().map(|row| first as u32 + row));
        }
    }
}

/// What a cross is binned as, so that no threshold falls between 0.3 − 0.1 and 0.2.
pub(crate) fn to_24_bits(value: f64) -> f64 {
    const LOW: u64 = (1 << 29) - 1;
    if value.is_normal() { f64::from_bits((value.to_bits() + LOW / 2) & !LOW) } else { value }
}
