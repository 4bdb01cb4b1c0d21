//! A node's running sums over the bins of a column: in a histogram, or at the codes that it has.

use dt_split::internal::{Packing, Ticks, add};

/// A code that a node has, with its cell.
pub(crate) type Step = (u32, Ticks);

pub(super) trait RunningSums {
    /// The sum of the cells up to and with a `code`.
    fn up_to(&self, packing: &Packing, code: usize) -> Ticks;

    /// The first code whose sum has so many `rows`, or else the `last`.
    fn reach(&self, packing: &Packing, last: usize, rows: i64) -> usize;

    /// The nearest of so many `bins` that have rows on either side of the cut after the `last`, and
    /// whether there are missing values.
    fn around(&self, packing: &Packing, bins: usize, last: usize) -> ([Option<usize>; 2], bool) {
        let rows = |code| self.up_to(packing, code).rows;
        let (left, known) = (rows(last), rows(bins - 1));
        let holding = |row| (1..=known).contains(&row).then(|| self.reach(packing, bins, row));
        ([holding(left), holding(left + 1)], rows(bins) > known)
    }
}

/// Turns the cells of a histogram into running sums.
#[inline(always)]
pub(crate) fn accumulate<const WORDS: usize>(cells: &mut [i64]) {
    let mut sum = [0; WORDS];
    for cells in cells.as_chunks_mut::<WORDS>().0.as_chunks_mut::<8>().0 {
        for cell in cells {
            add(&mut sum, cell);
            *cell = sum;
        }
    }
}

impl RunningSums for [i64] {
    #[inline(always)]
    fn up_to(&self, packing: &Packing, code: usize) -> Ticks {
        packing.unpack(self, code)
    }

    #[inline(always)]
    fn reach(&self, packing: &Packing, last: usize, rows: i64) -> usize {
        let is_short = |word: &i64| word & ((1 << packing.count_bits) - 1) < rows;
        match packing.words {
            1 => self[..last].partition_point(is_short),
            _ => self.as_chunks::<2>().0[..last].partition_point(|cell| is_short(&cell[0])),
        }
    }
}

/// Puts some steps in the order of their codes, and makes one of those that share a code.
pub(crate) fn add_up(steps: &mut Vec<Step>) {
    steps.sort_unstable_by_key(|step| step.0);
    steps.dedup_by(|next, kept| {
        kept.1 = if next.0 == kept.0 { kept.1 + next.1 } else { kept.1 };
        next.0 == kept.0
    });
}

/// Turns the cells of some steps into running sums.
pub(super) fn running(steps: &mut [Step]) -> &[Step] {
    (1..steps.len()).for_each(|at| steps[at].1 = steps[at].1 + steps[at - 1].1);
    steps
}

impl RunningSums for [Step] {
    fn up_to(&self, _: &Packing, code: usize) -> Ticks {
        let before = &self[..self.partition_point(|step| step.0 as usize <= code)];
        before.last().map_or(Ticks::default(), |step| step.1)
    }

    fn reach(&self, _: &Packing, last: usize, rows: i64) -> usize {
        let first = self.get(self.partition_point(|step| step.1.rows < rows));
        first.map_or(last, |step| last.min(step.0 as usize))
    }
}
