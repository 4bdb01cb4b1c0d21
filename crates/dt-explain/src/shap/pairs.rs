//! SHAP interaction values (Lundberg, Erion and Lee 2018). That of columns `i` and `j` in a leaf is half of
//!
//! ```text
//! value × (oᵢ − zᵢ) × (oⱼ − zⱼ) × ∫₀¹ Π_{k ≠ i, j} (zₖ (1 − t) + oₖ t) dt
//! ```
//!
//! So the same sweep finds them, at a further cost for each test above a branch.

use dt_core::ndarray::{Array4, Axis};
use dt_core::{Input, Result};
use rayon::prelude::*;

use super::job::Job;
use super::{Shap, zeros};

/// How strongly two columns interact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// Their positions in the model's schema, the lower first.
    pub columns: [usize; 2],
    /// The mean size of their interaction, both of its halves together, over the rows and outputs.
    pub strength: f64,
}

impl Shap<'_> {
    /// The exact interaction values, indexed by row, two columns, and output.
    ///
    /// They are symmetric, so a pair has half of its interaction on each side of the diagonal. That holds what
    /// a column does alone, and so a column's values add up to its [SHAP value](Self::values).
    ///
    /// # Errors
    /// As [`values`](Self::values).
    pub fn interactions(&self, rows: &(impl Input + ?Sized)) -> Result<Array4<f64>> {
        let table = self.bind(rows)?;
        let (job, columns) =
            (Job::new(self, &table, rows.observer(), true)?, self.model.schema().width());
        let mut values = zeros([
            (table.rows(), "rows"),
            (columns, "columns"),
            (columns, "columns"),
            (job.outputs(), "outputs"),
        ])?;
        job.check_room()?;
        let blocks = Vec::from_iter(values.axis_chunks_iter_mut(Axis(0), job.block_rows));
        blocks.into_par_iter().enumerate().try_for_each(|(index, mut out)| {
            let sums = job.sums(index)?;
            let mut alone =
                Vec::from_iter((0..columns).map(|column| sums.of_column(column).to_owned()));
            for ([low, high], half) in sums.of_pairs(columns) {
                for (one, other) in [(low, high), (high, low)] {
                    job.write(
                        half,
                        out.index_axis_mut(Axis(1), one).index_axis_move(Axis(1), other),
                    );
                    alone[one] -= &half;
                }
            }
            for (column, (alone, out)) in alone.iter().zip(out.axis_iter_mut(Axis(1))).enumerate() {
                job.write(alone.view(), out.index_axis_move(Axis(1), column));
            }
            Ok(())
        })?;
        Ok(values)
    }

    /// The pairs of columns that interact in these rows, from the strongest. Memory does not grow with the rows.
    ///
    /// # Errors
    /// As [`values`](Self::values).
    pub fn strongest_pairs(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<Pair>> {
        let table = self.bind(rows)?;
        let (job, columns) =
            (Job::new(self, &table, rows.observer(), true)?, self.model.schema().width());
        job.check_room()?;
        let scale = 2.0 / (self.model.combination().divisor * table.rows() as f64);
        let (blocks, mut pairs) =
            (Vec::from_iter(0..table.rows().div_ceil(job.block_rows)), Vec::new());
        for blocks in blocks.chunks(4 * rayon::current_num_threads()) {
            for sums in
                blocks.par_iter().map(|&index| job.sums(index)).collect::<Result<Vec<_>>>()?
            {
                for (at, (columns, halves)) in sums.of_pairs(columns).enumerate() {
                    pairs.extend((at == pairs.len()).then_some(Pair { columns, strength: 0.0 }));
                    halves.iter().for_each(|half| {
                        pairs[at].strength += half.abs() * scale / halves.ncols() as f64
                    });
                }
            }
        }
        pairs.retain(|pair| pair.strength > 0.0);
        pairs.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        Ok(pairs)
    }
}
