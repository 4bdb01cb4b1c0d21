//! Scores every tree of a path on held-out rows, with one descent per row.

use dt_core::Route;
use dt_model::dt_core::internal::first_highest;
use dt_model::{Node, Nodes};

use super::CostComplexityPath;
use crate::cut::over_children;
use crate::rows::{Answer, Loss, Rows, Tally};

impl CostComplexityPath {
    /// For each step, the weighted mean loss of what that tree would predict for `rows`. The
    /// path must have been made of `nodes`.
    #[doc(hidden)]
    pub fn losses(&self, nodes: &Nodes, rows: &Rows, weights: &[f64], loss: Loss) -> Vec<f64> {
        let total: f64 = weights.iter().sum();
        let mut whole: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        // How much the loss rises at each step; the first entry is the full tree's loss.
        let mut rises = vec![0.0; self.steps.len()];

        if nodes.iter().any(|node| node.route(|_| f64::NAN) == Route::All) {
            let mut visits = Vec::new();
            for (row, weight) in whole.iter_mut().enumerate().filter(|(_, weight)| **weight > 0.0) {
                visits.clear();
                rows.trace(nodes, row, |node, share, ends| visits.push((node, share, ends)));
                if visits.iter().any(|&(_, share, _)| share < 1.0) {
                    let weight = std::mem::take(weight);
                    let mut before = 0.0;
                    self.mixtures(&visits, rows, row, loss, |step, loss| {
                        let now = weight * loss;
                        rises[step] += now - std::mem::replace(&mut before, now);
                    });
                }
            }
        }

        let Tally { reaching, ending } = rows.tally(nodes, &whole, loss);
        for node in nodes.iter() {
            let at = node.id().index();
            rises[0] += ending[at];
            rises[self.gone[at] as usize] +=
                reaching[at] - ending[at] - over_children(node, &reaching);
        }
        let mut sum = 0.0;
        let running = |rise: f64| {
            sum += rise;
            f64::max(sum, 0.0)
        };
        rises.into_iter().map(running).collect()
    }

    /// A row that goes down several branches is answered by a mixture, whose loss is not the sum
    /// of its parts'. Reports that loss at each step where it may change.
    fn mixtures(
        &self,
        visits: &[(Node<'_>, f64, bool)],
        rows: &Rows,
        row: usize,
        loss: Loss,
        mut report: impl FnMut(usize, f64),
    ) {
        // When a split goes, its node enters the mixture and the children that it fed leave.
        let mut changes = Vec::new();
        for &(node, share, ends) in visits {
            let step = if ends { 0 } else { self.gone[node.id().index()] };
            changes.push((step, node, share));
            match node.route(|column| rows.table.value(row, column)) {
                Route::Branch(branch) => changes.push((step, node.child(branch), -share)),
                Route::All => {
                    changes.extend(node.shares().map(|(child, part)| (step, child, -share * part)));
                }
                Route::Stop => {}
            }
        }
        changes.sort_by_key(|&(step, ..)| step);

        let (mut number, mut shares) = (0.0, vec![0.0; rows.classes]);
        for together in changes.chunk_by(|a, b| a.0 == b.0) {
            for &(_, node, share) in together {
                number += share * node.number().unwrap_or(0.0);
                for class in node.class_totals() {
                    shares[class.class as usize] += share * (class.weight / node.weight());
                }
            }
            let class = first_highest(shares.iter().copied());
            let answer = Answer {
                value: class.map_or(number, |class| class as f64),
                squares: shares.iter().map(|share| share * share).sum(),
            };
            let share_of = |class: u32| shares[class as usize];
            report(together[0].0 as usize, rows.loss(loss, row, answer, share_of));
        }
    }
}
