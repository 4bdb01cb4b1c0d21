use std::collections::BTreeMap;

use super::{Confusion, Evaluation, Metric, Ranking, Scored, Tie};
use crate::internal::{CutOff, brier, brier_of, log_loss, predicted_class};
use crate::measures::entropy;
use crate::{Classes, Label, Target};

/// What the metrics of classes need to know of the rows so far.
#[derive(Clone, Debug)]
pub(super) struct ClassTally {
    classes: Classes,
    pub(super) costs: Option<Vec<f64>>,
    pub(super) cut_off: Option<CutOff>,
    /// The labels beyond the classes, with the numbers that they were given.
    strangers: BTreeMap<Label, usize>,
    /// The weight of each `(truth, prediction)` that occurs.
    cells: BTreeMap<(usize, usize), f64>,
    log_loss: f64,
    brier: f64,
    /// The classes that are ranked against the rest, each with a tie of its own for every row.
    /// One that is alone here is the positive class.
    pub(super) ranked: Vec<(usize, Vec<Tie>)>,
}

impl ClassTally {
    pub(super) fn new(classes: Classes) -> Self {
        let (strangers, cells) = (BTreeMap::new(), BTreeMap::new());
        let (log_loss, brier) = (0.0, 0.0);
        let ranked = Vec::from_iter((classes.labels().len() == 2).then(|| (1, Vec::new())));
        Self { classes, costs: None, cut_off: None, strangers, cells, log_loss, brier, ranked }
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
            let predicted = predicted_class(shares, self.cut_off);
            *self.cells.entry((class, predicted)).or_default() += weight;
            let share = shares.get(class).copied().unwrap_or(0.0);
            self.log_loss += weight * log_loss(share);
            self.brier += weight * brier_of(shares, class);
            for (ranked, ties) in self.ranked.iter_mut().filter(|_| class < width) {
                let (hits, misses) = if class == *ranked { (weight, 0.0) } else { (0.0, weight) };
                ties.push(Tie { probability: shares[*ranked], hits, misses });
            }
        }
    }

    fn stranger(&mut self, label: &Label) -> usize {
        let next = self.width() + self.strangers.len();
        *self.strangers.entry(label.clone()).or_insert(next)
    }

    pub(super) fn finish(self, rows: usize) -> Evaluation {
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
        let positive = <[_; 1]>::try_from(self.ranked).ok().and_then(|[only]| Ranking::new(only));
        scores.extend(positive.iter().flat_map(Ranking::scores));
        if let Some(costs) = &self.costs {
            let cost = |class: usize| costs.get(class).copied().unwrap_or(1.0);
            let missed = |class: usize| (actual[class] - confusion.weight(class, class)).max(0.0);
            let paid: f64 = classes.clone().map(|class| cost(class) * missed(class)).sum();
            let at_stake: Vec<f64> = classes.map(|class| cost(class) * actual[class]).collect();
            let guessing = at_stake.iter().sum::<f64>() - highest(&at_stake);
            scores.push(Scored::new(Metric::CostPerRow, paid / total, guessing / total));
        }
        let positive_class = positive.map(|ranking| ranking.class);
        Evaluation { rows, scores, confusion: Some(confusion), positive_class, own_loss: None }
    }
}

fn highest(weights: &[f64]) -> f64 {
    weights.iter().copied().fold(0.0, f64::max)
}
