//! Values as *keys*: 32-bit integers in the same order, which a node of 8 bytes can be tested with.
//!
//! A number's key is that of the nearest `f32` at or below it, and unequal
//! keys compare as their numbers do. Equal ones are a *tie*, unless the value is an `f32`: it is
//! then at most the threshold. A column that would often tie is coded by [`Ranks`] instead.

use dt_core::internal::Floats;

use super::Subsets;
use super::ranks::Ranks;
use crate::Model;
use crate::predict::machine::with_vectors;
use crate::predict::source::{Source, Values};

/// The key of a gap that goes right, just above that of infinity. One that goes left has 0.
pub(super) const GAP: u32 = 0xFF80_0001;
/// The rows that are coded a column at a time.
const TILE: usize = 64;

#[inline(always)]
fn of_number(value: f64) -> u32 {
    let near = value as f32;
    let bits = (near + 0.0).to_bits().cast_signed();
    let key = (bits ^ (bits >> 31 | i32::MIN)).cast_unsigned();
    if value.is_nan() { GAP } else { key - u32::from(f64::from(near) > value) }
}

/// What some values ask of the kernel.
#[derive(Clone, Copy, Default)]
struct Needs {
    gaps: bool,
    ties: bool,
}

impl Needs {
    #[inline(always)]
    fn code<T: Copy + Into<f64>>(&mut self, values: &[T], keys: &mut [u32]) {
        let (mut gaps, mut ties) = (0, 0);
        for (key, value) in keys.iter_mut().zip(values.iter().map(|&value| value.into())) {
            *key = of_number(value);
            gaps |= u32::from(*key == GAP);
            ties |= u32::from((f64::from(value as f32) != value) & !value.is_nan());
        }
        (self.gaps, self.ties) = (self.gaps | (gaps != 0), self.ties | (ties != 0));
    }
}

/// The keys of some rows.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    /// `stride` for each row. What `mask` leaves of a node's link is less than that.
    pub(super) keys: &'a [u32],
    pub(super) stride: usize,
    pub(super) mask: u32,
    pub(super) may_tie: bool,
}

/// Codes the rows of one schema.
///
/// A row has a key for each column. If any number is missing, each row has a second copy of them
/// from the place `gaps_left` on, in which gaps are lowest. A node's link has that bit if its gaps go
/// left, so they cost the kernel nothing.
pub(super) struct Coder {
    pub(super) columns: usize,
    pub(super) gaps_left: u32,
    /// The number of levels of each tested column that has them.
    levels: Vec<(usize, u32)>,
    /// By column, unless none is ranked.
    ranks: Vec<Option<Ranks>>,
    pub(super) subsets: Subsets,
}

impl Coder {
    pub(super) fn new(model: &Model) -> Self {
        let (fields, tested) = (model.schema().all_fields(), model.all_tested());
        let count = |at: usize| Some((at, fields[at].levels()?.names().len() as u32));
        let levels = Vec::from_iter((0..fields.len()).filter(|&at| tested[at]).filter_map(count));
        let subsets =
            if levels.iter().all(|it| it.1 < 31) { Subsets::InLimits } else { Subsets::Apart };
        let (columns, ranks) = (fields.len().max(1), Ranks::of_columns(model));
        Self { columns, gaps_left: columns.next_power_of_two() as u32, levels, ranks, subsets }
    }

    #[inline(always)]
    fn ranks(&self, column: usize) -> Option<&Ranks> {
        self.ranks.get(column)?.as_ref()
    }

    /// The key that a value in this column must pass to be above the threshold.
    #[inline(always)]
    pub(super) fn limit(&self, column: usize, threshold: f64) -> u32 {
        self.ranks(column).map_or_else(|| of_number(threshold), |ranks| ranks.limit(threshold))
    }

    /// A gap comes after the last of the `levels`, as does any code beyond it.
    #[inline(always)]
    fn of_level(&self, value: f64, levels: u32) -> u32 {
        let code = if value.is_nan() { levels } else { (value as u32).min(levels) };
        if self.subsets == Subsets::InLimits { 1 << code } else { code }
    }

    /// The most keys of a row.
    pub(super) fn room(&self) -> usize {
        self.gaps_left as usize + self.columns
    }

    /// Codes one row, with a value for each column.
    pub(super) fn row<'a>(&self, row: &[f64], room: &'a mut [u32]) -> Keys<'a> {
        let mut needs = Needs::default();
        with_vectors(
            #[inline(always)]
            || needs.code(row, room),
        );
        self.levels.iter().for_each(|&(at, levels)| room[at] = self.of_level(row[at], levels));
        for ((key, &value), ranks) in room.iter_mut().zip(row).zip(&self.ranks) {
            *key = ranks.as_ref().map_or(*key, |ranks| ranks.key(value));
        }
        self.finish(1, needs, room)
    }

    /// Codes the `tested` columns of some rows.
    pub(super) fn rows<'a>(
        &self,
        source: &Source<'_>,
        tested: &[bool],
        rows: std::ops::Range<usize>,
        room: &'a mut [u32],
    ) -> Keys<'a> {
        let (mut needs, cells) =
            (Needs::default(), rows.start * self.columns..rows.end * self.columns);
        let keys = &mut room[..cells.len()];
        with_vectors(
            #[inline(always)]
            || match (&source.values, source.is_whole() && self.ranks.is_empty()) {
                (Values::Rows(Floats::Single(values)), true) => needs.code(&values[cells], keys),
                (Values::Rows(Floats::Double(values)), true) => needs.code(&values[cells], keys),
                _ => needs = self.columns(source, tested, rows.start, keys),
            },
        );
        self.finish(rows.len(), needs, room)
    }

    #[inline(always)]
    fn columns(
        &self,
        source: &Source<'_>,
        tested: &[bool],
        first: usize,
        keys: &mut [u32],
    ) -> Needs {
        let (mut needs, mut values, mut own) = (Needs::default(), [0.0; TILE], [0; TILE]);
        for (first, keys) in (first..).step_by(TILE).zip(keys.chunks_mut(TILE * self.columns)) {
            let values = &mut values[..keys.len() / self.columns];
            let mut text = self.levels.iter().peekable();
            for (column, &is_tested) in tested.iter().enumerate() {
                let levels = text.next_if(|it| it.0 == column).map(|it| it.1);
                let (pairs, values) = (own.iter_mut(), &mut *values);
                if is_tested {
                    source.read(first, column, values)
                } else {
                    values.fill(0.0)
                }
                match (levels, self.ranks(column)) {
                    (Some(levels), _) => {
                        pairs.zip(values).for_each(|(key, it)| *key = self.of_level(*it, levels))
                    }
                    (_, Some(ranks)) => {
                        needs.gaps |= values.iter().fold(false, |any, it| any | it.is_nan());
                        ranks.code(values, &mut own);
                    }
                    _ => needs.code(values, &mut own),
                }
                keys.chunks_exact_mut(self.columns)
                    .zip(own)
                    .for_each(|(row, key)| row[column] = key);
            }
        }
        needs
    }

    /// Makes the second copies, if they are needed.
    fn finish<'a>(&self, rows: usize, needs: Needs, room: &'a mut [u32]) -> Keys<'a> {
        let (columns, may_tie) = (self.columns, needs.ties);
        if !needs.gaps {
            let keys = &room[..rows * columns];
            return Keys { keys, stride: columns, mask: self.gaps_left - 1, may_tie };
        }
        let stride = self.room();
        for row in (0..rows).rev() {
            room.copy_within(row * columns..(row + 1) * columns, row * stride);
            let (right, left) = room[row * stride..][..stride].split_at_mut(stride - columns);
            left.iter_mut()
                .zip(right)
                .for_each(|(it, &mut key)| *it = if key == GAP { 0 } else { key });
        }
        Keys { keys: &room[..rows * stride], stride, mask: 2 * self.gaps_left - 1, may_tie }
    }
}
