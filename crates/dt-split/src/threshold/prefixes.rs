//! A statistic that is not a sum: the criterion supplies it for every prefix of the sorted rows,
//! from both ends.

use dt_core::Missing;
use dt_core::criterion::{Partition, PrefixStatistic, Statistic, Sums};

use super::sorted;
use crate::keys::Keys;
use crate::radix;
use crate::scan::Scan;
use crate::search::Context;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    order: Vec<u32>,
    forward: Vec<f64>,
    backward: Vec<f64>,
}

pub(super) fn scan(
    at: &Context<'_>,
    keys: &Keys,
    floor: f64,
    scan: &mut Scan,
    scratch: &mut super::Scratch,
) {
    let Statistic::Prefixes(statistic) = at.criterion.statistic() else { return };
    let known = sorted::begin(at, keys, floor, scan, scratch);
    let items = &mut scratch.items;
    for &side in scan.sides() {
        let gaps_first = if side == Some(Missing::Left) { items.len() - known } else { 0 };
        items.rotate_right(gaps_first);
        scratch.prefixes.scan_order(at, statistic, items, gaps_first, side, scan);
    }
}

impl Scratch {
    /// Tries the cuts between unequal keys that come after the first `skipped` rows.
    fn scan_order(
        &mut self,
        at: &Context<'_>,
        statistic: &dyn PrefixStatistic,
        items: &[u64],
        skipped: usize,
        side: Option<Missing>,
        scan: &mut Scan,
    ) {
        let (node, rows, lanes) = (at.node, items.len(), statistic.lanes());
        self.order.clear();
        self.order.extend(items.iter().map(|&item| radix::position(item) as u32));
        for out in [&mut self.forward, &mut self.backward] {
            out.resize(rows * lanes, 0.0);
            statistic.prefixes(&node.by_target, &self.order, out);
            self.order.reverse();
        }
        let (forward, backward) = (&self.forward[..], &self.backward[..]);
        let sums = |weight, prefixes, count: usize| {
            let prefixes: &[f64] = prefixes;
            Sums::new(weight, &prefixes[(count - 1) * lanes..][..lanes]).at_node(
                &[],
                node.mean(),
                false,
            )
        };
        let (whole, least) = (sums(at.weight, forward, rows), at.least_side(at.weight));
        let legal = at.rules.least_rows.max(skipped + 1)..=rows.saturating_sub(at.rules.least_rows);
        let mut steps = 0;
        for (pair, count) in items.windows(2).zip(1..) {
            steps += node.lanes().weights[radix::position(pair[0])];
            let (key, left) = (radix::key(pair[0]), node.lanes().grids[0].decode(steps));
            if key != radix::key(pair[1])
                && legal.contains(&count)
                && left >= least
                && at.weight - left >= least
            {
                let branches =
                    [sums(left, forward, count), sums(at.weight - left, backward, rows - count)];
                let score = at.criterion.score(Partition::new(whole, at.impurity, &branches));
                scan.offer(at, key, side, score, left);
            }
        }
    }
}
