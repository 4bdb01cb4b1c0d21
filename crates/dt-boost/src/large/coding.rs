//! How one run turns batches into codes.

use std::ops::Range;
use std::sync::Arc;

use dt_core::internal::{Values, reserved};
use dt_core::{Dataset, Derived, Error, Result};
use dt_model::internal::{StoredDerived, restore_derived};
use dt_model::{Boosted, Offset};
use dt_split::internal::MOST_ROWS;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::batches::Batches;
use super::holding::Holding;
use super::piece::Piece;
use crate::derivatives::classes_of;
use crate::loss::AnyLoss;
use crate::part::{Draw, Facts, Part};
use crate::search::{BinnedColumn, BinnedTable, Room, to_24_bits};
use crate::start::first_scores;

/// All that a worker must know of a run.
#[derive(Debug, Serialize, Deserialize)]
pub struct Coding {
    /// The columns that are searched, and the number of all.
    pub(crate) columns: Vec<Coded>,
    pub(crate) width: usize,
    /// How those after the given ones are computed.
    pub(crate) derived: Vec<StoredDerived>,
    pub(crate) room: Room,
    pub(crate) class_weights: Option<Vec<f64>>,
    pub(crate) holding: Option<Holding>,
    pub(crate) offset: Option<Offset>,
    pub(crate) start: Vec<f64>,
    /// The model that the rounds are added to. That is never done on workers.
    #[serde(skip)]
    pub(crate) earlier: Option<Boosted>,
    #[serde(with = "crate::loss::by_name")]
    pub(crate) loss: AnyLoss,
    pub(crate) classes: usize,
    pub(crate) has_vector_leaves: bool,
    pub(crate) sample_fraction: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Coded {
    pub(crate) column: usize,
    /// If its categories have an order, the rank of each.
    pub(crate) ranks: Option<Vec<f64>>,
    /// Without any rows.
    pub(crate) bins: BinnedColumn,
}

impl Coding {
    /// The rows that the run learns from of some `batches`. They are under the schema of the sample, and come after the
    /// `first` rows that have weight.
    ///
    /// # Errors
    /// If they cannot be read or do not fit in memory, or a row has no offset.
    pub fn code(&self, batches: &dyn Batches, mut first: usize) -> Result<Piece> {
        let (mut all, rows) = (self.empty(), batches.rows().unwrap_or(0));
        let dense = self.columns.iter().filter(|it| it.bins.stored.is_none()).count();
        // The codes will lie by column and by row, and each score may need its exponential.
        reserved::<[u8; 2]>(&[(rows, "rows"), (dense, "columns")])?;
        reserved::<[f64; 3]>(&[(rows, "rows"), (self.start.len(), "scores")])?;
        batches.for_each(&mut |batch| {
            all.append(&self.code_one(&batch, first)?, rows);
            first += batch.weighted_rows();
            Ok(())
        })?;
        Ok(all)
    }

    fn code_one(&self, batch: &Dataset, first: usize) -> Result<Piece> {
        let weights = batch.weights_times(self.class_weights.as_deref());
        let holds = self.holding.map(|holding| holding.among(batch));
        let is_kept = |&(rank, row): &(usize, usize)| {
            weights[row] > 0.0 && !holds.as_ref().is_some_and(|holds| holds(row, rank))
        };
        let ranked = (first..).zip(batch.rows_with_weight());
        let kept = Vec::from_iter(ranked.filter(is_kept).map(|it| it.1));
        let batch = match kept.len() {
            0 => return Ok(self.empty()),
            all if all == batch.rows() => batch,
            _ => &batch.select(&kept)?,
        };
        let (derived, given) = (restore_derived(self.derived.clone())?, batch.table().columns());
        let code = |Coded { column, ranks, bins }: &Coded| {
            let values = match (column.checked_sub(batch.schema().width()), ranks) {
                (Some(at), _) if matches!(derived[at], Derived::Cross(..)) => {
                    Vec::from_iter(derived[at].column(given).into_iter().map(to_24_bits)).into()
                }
                (Some(at), _) => derived[at].column(given).into(),
                (_, Some(ranks)) => crate::order::ranked(&given[*column], ranks).into(),
                _ => Values::clone(given[*column].kept()),
            };
            bins.of(&values)
        };
        let is_weighted = kept.iter().any(|&row| weights[row] != 1.0);
        let has_scores = self.offset.is_some() || self.earlier.is_some();
        let scores = || {
            let completed = self.earlier.as_ref().map(|model| batch.with_schema(model.schema()));
            let completed = completed.transpose()?;
            let rows = completed.as_ref().unwrap_or(batch);
            first_scores(&self.start, self.offset, self.earlier.as_ref(), rows)
        };
        Ok(Piece {
            rows: kept.len(),
            columns: self.columns.par_iter().map(code).collect(),
            classes: classes_of(batch.target()),
            numbers: batch.target().amounts().into(),
            weights: is_weighted.then(|| kept.iter().map(|&row| weights[row]).collect()),
            scores: has_scores.then(scores).transpose()?.unwrap_or_default(),
        })
    }

    /// A piece without rows, to which others can be added.
    pub(crate) fn empty(&self) -> Piece {
        let columns = self.columns.iter().map(|it| it.bins.of(<&Values>::default()));
        Piece { columns: columns.collect(), ..Piece::default() }
    }

    /// The part that holds a `piece`, whose rows have these `places` among so many `rows` of the run.
    pub(crate) fn part(
        &self,
        piece: Piece,
        places: Vec<Range<usize>>,
        rows: usize,
    ) -> Result<Part> {
        Error::check_limit("rows to train on", rows, MOST_ROWS)?;
        let (searched, unsearched) =
            (Vec::from_iter(self.columns.iter().map(|it| it.column)), Arc::default());
        let mut columns = vec![unsearched; self.width];
        searched.iter().zip(piece.columns).for_each(|(&at, own)| columns[at] = Arc::new(own));
        let facts = Facts {
            table: BinnedTable::new(columns, &searched, piece.rows, self.room)?.into(),
            loss: self.loss.clone(),
            link: self.loss.link_for(self.classes),
            has_vector_leaves: self.has_vector_leaves,
            classes: piece.classes,
            numbers: piece.numbers,
            weights: piece.weights,
            rows: None,
            batch: None,
            draw: Draw::new(self.sample_fraction, rows, places),
        };
        let scores =
            if piece.scores.is_empty() { self.start.repeat(piece.rows) } else { piece.scores };
        Ok(Part::new(facts, scores, self.start.len()))
    }
}
