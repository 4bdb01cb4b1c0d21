use std::collections::BTreeMap;

use super::{Confusion, Metric, Scored};
use crate::internal::{brier, first_highest};
use crate::measures::entropy;
use crate::{Classes, Label, Target};

/// What the metrics of classes need to know of the rows so far.
#[derive(Clone, Debug)]
pub(super) struct ClassTally {
    classes: Classes,
    pub(super) costs: Option<Vec<f64>>,
    /// The labels beyond the classes, with the numbers that they were given.
    strangers: BTreeMap<Label, usize>,
    /// The weight of each `(truth, prediction)` that occurs.
    cells: BTreeMap<(usize, usize), f64>,
    log_loss: f64,
    brier: f64,
    /// With two classes: each row's probability of the second, its class and its weight.
    ranking: Vec<(f64, usize, f64)>,
}

impl ClassTally {
    pub(super) fn new(classes: Classes) -> Self {
        let (strangers, cells) = (BTreeMap::new(), BTreeMap::new());
        let (log_loss, brier) = (0.0, 0.0);
        Self { classes, costs: None, strangers, cells, log_loss, brier, ranking: Vec::new() }
    }

    pub(super) fn width(&self) -> usize {
        self.classes.labels().len()
    }

    /// Adds the `(row, weight)`s of a batch.
    pub(super) fn add(
        &mut self,
        truth: &Target,
        answers: &[f64],
        rows: impl Iterator<Item = (usize, f64)>,
    ) {
        let width = self.width();
        let known = truth.codes_among(&self.classes);
        let labels: Vec<&Label> = truth.labels().collect();
        for (row, weight) in rows {
            let class = known[row].map_or_else(|| self.stranger(labels[row]), |at| at as usize);
            let shares = &answers[row * width..][..width];
            let predicted = first_highest(shares.iter().copied()).unwrap_or(0);
            *self.cells.entry((class, predicted)).or_default() += weight;
            let share = shares.get(class).copied().unwrap_or(0.0);
            self.log_loss -= weight * libm::log(share.max(f64::EPSILON));
            self.brier += weight * brier(shares.iter().map(|p| p * p).sum(), share, width);
            if width == 2 && class < 2 {
                self.ranking.push((shares[1], class, weight));
            }
        }
    }

    fn stranger(&mut self, label: &Label) -> usize {
        let next = self.width() + self.strangers.len();
        *self.strangers.entry(label.clone()).or_insert(next)
    }

    pub(super) fn finish(self) -> (Vec<Scored>, Confusion) {
        let mut strangers: Vec<(Label, usize)> = self.strangers.into_iter().collect();
        strangers.sort_by_key(|&(_, number)| number);
        let known = self.classes.labels().iter().cloned();
        let labels = known.chain(strangers.into_iter().map(|(label, _)| label)).collect();
        let confusion = Confusion::new(labels, self.cells);

        let actual = &confusion.actual;
        let total: f64 = actual.iter().sum();
        let classes = 0..actual.len();
        let right: f64 = classes.clone().map(|class| confusion.weight(class, class)).sum();
        let recalls: Vec<f64> = classes.clone().filter_map(|at| confusion.recall(at)).collect();
        let present = recalls.len() as f64;
        let balanced = recalls.iter().sum::<f64>() / present;
        let prior_loss = entropy(actual) * std::f64::consts::LN_2;
        // One answer for all rows has the mean of its own probabilities as its mean for the truth.
        let prior_squares: f64 = actual.iter().map(|it| (it / total) * (it / total)).sum();
        let prior_brier = brier(prior_squares, prior_squares, self.classes.labels().len());
        let mut scores = vec![
            Scored::new(Metric::Accuracy, right / total, highest(actual) / total),
            Scored::new(Metric::BalancedAccuracy, balanced, present.recip()),
            Scored::new(Metric::LogLoss, self.log_loss / total, prior_loss),
            Scored::new(Metric::Brier, self.brier / total, prior_brier),
        ];
        scores.extend(auc(self.ranking).map(|auc| Scored::new(Metric::Auc, auc, 0.5)));
        if let Some(costs) = &self.costs {
            let cost = |class: usize| costs.get(class).copied().unwrap_or(1.0);
            let missed = |class: usize| (actual[class] - confusion.weight(class, class)).max(0.0);
            let paid: f64 = classes.clone().map(|class| cost(class) * missed(class)).sum();
            let at_stake: Vec<f64> = classes.map(|class| cost(class) * actual[class]).collect();
            let guessing = at_stake.iter().sum::<f64>() - highest(&at_stake);
            scores.push(Scored::new(Metric::CostPerRow, paid / total, guessing / total));
        }
        (scores, confusion)
    }
}

fn highest(weights: &[f64]) -> f64 {
    weights.iter().copied().fold(0.0, f64::max)
}

/// The chance that a row of the second class outranks one of the first; a tie counts half.
fn auc(mut ranking: Vec<(f64, usize, f64)>) -> Option<f64> {
    ranking.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut below, mut pairs) = ([0.0; 2], 0.0);
    for tied in ranking.chunk_by(|a, b| a.0 == b.0) {
        let mut here = [0.0; 2];
        tied.iter().for_each(|&(_, class, weight)| here[class] += weight);
        pairs += here[1] * (below[0] + here[0] / 2.0);
        below = [below[0] + here[0], below[1] + here[1]];
    }
    (below[0] > 0.0 && below[1] > 0.0).then(|| pairs / below[0] / below[1])
}
