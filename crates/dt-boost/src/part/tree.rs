//! The answers to the search.

use std::sync::Arc;

use dt_core::Result;
use dt_core::criterion::Row;
use dt_split::internal::{Grid, Ranks, Ticks, lock, run_each};

use super::addends::Unwritten;
use super::shard::{Shard, derivatives};
use super::threads::Threads;
use crate::derivatives::Inputs;
use crate::extent::Extent;
use crate::search::{Bounds, Division, Root, Shards, Step, Stored, add_up};

impl Shards for Threads {
    fn measure(&mut self, number: usize, steps: [f64; 2]) -> Result<Extent> {
        self.number = number;
        // The addends are written as the last tree's were, in case this one's packing is the same.
        let (packing, in_parallel) = (self.addends.packing, self.are_several());
        let mut addends = self.addends.reset(packing, self.part.facts.table.rows);
        let measure = |(mut addends, shard): (Unwritten<'_>, &mut Shard), inputs: &Inputs<'_>| {
            shard.windows().try_fold(Extent::default(), |all, window| {
                let own = derivatives(&mut shard.derivatives, inputs, window);
                if packing.blocks.is_some() {
                    addends.take(own.rows.len()).write(own.both());
                }
                Ok(all.and(own.extent(inputs, steps)?))
            })
        };
        let shards = self.shards.iter_mut().map(|shard| (addends.take(shard.range.len()), shard));
        let each: Vec<Result<_>> = self
            .part
            .with_inputs(number, |inputs| run_each(in_parallel, shards, |it| measure(it, inputs)));
        each.into_iter().try_fold(Extent::default(), |all, own| Ok(all.and(own?)))
    }

    fn start(&mut self, root: &Root, histograms: &mut [i64]) -> Result<Ticks> {
        let (part, packing, in_parallel) = (&*self.part, root.packing(), self.are_several());
        let are_written = packing.blocks.is_some() && packing == self.addends.packing;
        let mut addends = self.addends.reset(packing, part.facts.table.rows);
        let shards = self.shards.iter_mut().map(|shard| (addends.take(shard.range.len()), shard));
        let round = part.round();
        let (weighted, is_drawn) = (part.facts.rows.as_deref(), round.is_drawn.as_deref());
        part.with_inputs(self.number, |inputs| {
            run_each(in_parallel, shards, |(mut addends, shard)| {
                shard.reset(weighted, is_drawn);
                for window in shard.windows().filter(|_| !are_written) {
                    let own = addends.take(window.len());
                    own.write(derivatives(&mut shard.derivatives, inputs, window).both());
                }
            })
        });
        drop(round);
        self.fill(0, (self.size(0), |_: &mut Shard| ()), histograms, None);
        let table = &self.part.facts.table;
        Ok(match table.narrow.first() {
            Some(&column) => packing.unpack(histograms, table.columns[column].bins),
            None => self.rows(0).fold(Ticks::default(), |sum, row| sum + self.addends.of(row)),
        })
    }

    fn divide(&mut self, division: Division, histograms: Option<[&mut [i64]; 2]>) -> Result<()> {
        let (Division { node, column, moves, smaller }, table) =
            (division, Arc::clone(&self.part.facts.table));
        let own = &table.columns[column];
        let dense = own.stored.as_ref().map(|Stored { rows, zero }| {
            let stored = rows.iter().enumerate().map(|(at, &row)| (row as usize, own.codes.of(at)));
            let zeros = (0..table.rows).map(|row| (row, *zero));
            Ranks::of_rows(own.bins as u32, table.rows, zeros.chain(stored))
        });
        let test = (dense.as_ref().unwrap_or(&own.codes), &moves[..]);
        let (first, rows) = (self.shards[0].drawn.nodes(), self.size(node));
        let divide = |shard: &mut Shard| {
            shard.drawn.divide(node, test, smaller, &mut shard.moved);
            shard.others.divide(node, test, smaller, &mut shard.moved);
        };
        match histograms {
            Some([own, parent]) => {
                self.fill(
                    first + smaller,
                    (rows, divide),
                    own,
                    Some(parent).filter(|it| !it.is_empty()),
                );
            }
            None => drop(run_each(self.are_worth_it(8 * rows), self.shards.iter_mut(), divide)),
        }
        Ok(())
    }

    fn steps(&self, node: usize, column: usize, steps: &mut Vec<Step>) {
        let own = &self.part.facts.table.columns[column];
        let rows = self.rows(node).map(|row| (own.codes.of(row), self.addends.of(row)));
        if own.bins > 4 * self.size(node) {
            steps.extend(rows);
            return add_up(steps);
        }
        steps.extend((0..=own.bins as u32).map(|code| (code, Ticks::default())));
        rows.for_each(|(code, addend)| steps[code as usize].1 = steps[code as usize].1 + addend);
        steps.retain(|step| step.1.rows > 0);
    }

    fn squares(&self, node: usize, mean: f64) -> u128 {
        let distance = |it: Ticks| it.gradient.abs_diff(Grid::rounded(mean * it.hessian as f64));
        self.rows(node).map(|row| u128::from(distance(self.addends.of(row))).pow(2)).sum()
    }

    fn sums(&mut self, leaves: &[usize], bounds: Bounds) -> Result<Vec<i64>> {
        Ok(self.sum_leaves(leaves, bounds))
    }

    fn refit(&self, leaf: usize) -> Option<f64> {
        let (facts, scores) = (&self.part.facts, &lock(&self.part.scores[0]).own);
        let weight = |row: usize| facts.weights.as_ref().map_or(1.0, |all| all[row]);
        let residual = |row| Row::new(row, weight(row), facts.numbers[row] - scores[row]);
        facts.loss.leaf(&mut Vec::from_iter(self.rows(leaf).map(residual)))
    }

    fn add(&mut self, leaves: &[usize], values: &[f64]) {
        self.add_values(leaves, values);
        self.shards.iter_mut().for_each(|shard| shard.derivatives.rows = 0..0);
    }
}
