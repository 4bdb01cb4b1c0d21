//! What some trees credit to the columns of some rows, and to their pairs.

use dt_core::Schema;
use dt_core::ndarray::{Array2, Array3, ArrayView2, Axis};

/// Where the sums are kept: first those of each column, and then any of each pair of tested ones.
pub(super) struct Slots {
    /// For each column, how many of the `paired` ones come before it.
    ranks: Vec<usize>,
    paired: Vec<usize>,
}

impl Slots {
    pub(super) fn new(tested: &[bool], with_pairs: bool) -> Self {
        let paired =
            Vec::from_iter((0..tested.len()).filter(|&column| with_pairs && tested[column]));
        let ranks =
            (0..tested.len()).map(|column| paired.partition_point(|&it| it < column)).collect();
        Self { ranks, paired }
    }

    pub(super) fn pairs(&self) -> usize {
        self.paired.len() * self.paired.len().saturating_sub(1) / 2
    }

    pub(super) fn count(&self) -> usize {
        self.ranks.len() + self.pairs()
    }

    /// That of two different columns.
    #[inline(always)]
    pub(super) fn of_pair(&self, one: usize, other: usize) -> usize {
        let (low, high) = (self.ranks[one.min(other)], self.ranks[one.max(other)]);
        self.ranks.len() + high * (high - 1) / 2 + low
    }

    /// The pairs of the tested columns among the `first` so many, each with the lower first.
    fn among(&self, first: usize) -> impl Iterator<Item = [usize; 2]> {
        let paired = &self.paired[..self.paired.partition_point(|&it| it < first)];
        (0..paired.len())
            .flat_map(move |high| paired[..high].iter().map(move |&low| [low, paired[high]]))
    }
}

pub(super) struct Sums<'a> {
    pub(super) slots: &'a Slots,
    /// By slot, output and row, so that a branch adds to neighbouring cells. A pair's is one of its two halves.
    cells: Array3<f64>,
    /// For each output, what is predicted when no column is known.
    pub(super) base: Vec<f64>,
}

impl<'a> Sums<'a> {
    pub(super) fn new(rows: usize, slots: &'a Slots, outputs: usize) -> Self {
        Self {
            slots,
            cells: Array3::zeros((slots.count(), outputs, rows)),
            base: vec![0.0; outputs],
        }
    }

    /// Shares what each derived column has among its sources. What a cross does by itself is an interaction of its two.
    pub(super) fn pass_to_sources(&mut self, schema: &Schema) {
        let slots = self.slots;
        for column in schema.width()..schema.full_width() {
            let mut own = self.cells.index_axis(Axis(0), column).to_owned();
            let sources = Vec::from_iter(schema.sources(column));
            sources
                .iter()
                .for_each(|&source| self.add_to(source, 1.0 / sources.len() as f64, &own));
            if slots.paired.binary_search(&column).is_err() {
                continue;
            }
            for &other in slots.paired.iter().filter(|&&it| it != column) {
                let shared =
                    self.cells.index_axis(Axis(0), slots.of_pair(column, other)).to_owned();
                own -= &shared;
                let partners = schema.sources(other).filter(|_| other < column);
                let share = 1.0 / (sources.len() * schema.sources(other).len()) as f64;
                for (one, other) in partners
                    .flat_map(|it| sources.iter().map(move |&own| (own, it)))
                    .filter(|it| it.0 != it.1)
                {
                    self.add_to(slots.of_pair(one, other), share, &shared);
                }
            }
            if let [one, other] = sources[..]
                && one != other
            {
                self.add_to(slots.of_pair(one, other), 0.5, &own);
            }
        }
    }

    fn add_to(&mut self, slot: usize, share: f64, amounts: &Array2<f64>) {
        self.cells.index_axis_mut(Axis(0), slot).scaled_add(share, amounts);
    }

    /// By row and output.
    pub(super) fn of_column(&self, column: usize) -> ArrayView2<'_, f64> {
        self.cells.index_axis(Axis(0), column).reversed_axes()
    }

    /// The same for each pair among the `first` so many columns.
    pub(super) fn of_pairs(
        &self,
        first: usize,
    ) -> impl Iterator<Item = ([usize; 2], ArrayView2<'_, f64>)> {
        self.slots
            .among(first)
            .map(|pair @ [low, high]| (pair, self.of_column(self.slots.of_pair(low, high))))
    }

    /// Adds an amount for each row.
    #[inline(always)]
    pub(super) fn credit(
        &mut self,
        slot: usize,
        output: usize,
        amounts: impl Iterator<Item = f64>,
    ) {
        let (_, outputs, rows) = self.cells.dim();
        let all = self.cells.as_slice_mut().unwrap_or_default();
        let cells = &mut all[(slot * outputs + output) * rows..][..rows];
        cells.iter_mut().zip(amounts).for_each(|(cell, amount)| *cell += amount);
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.cells += &other.cells;
        self.base.iter_mut().zip(&other.base).for_each(|(sum, part)| *sum += part);
    }
}
