//! Boosting as the textbook writes it, with every cut tried, against the learner.

use dt_boost::loss::{Huber, Quantile, Tweedie};
use dt_boost::{AnyLoss, Dataset, Table};

use crate::cases::{answers, learner, table};

const RATE: f64 = 0.3;
const L2: f64 = 0.7;
const LEAVES: usize = 6;
const LEAST: usize = 4;

struct Plain<'a> {
    loss: &'a str,
    data: &'a Dataset,
}

impl Plain<'_> {
    fn predictions(&self, scores: &[f64]) -> Vec<f64> {
        let total: f64 = scores.iter().map(|it| it.exp()).sum();
        match (self.loss, scores) {
            ("log-loss", [score]) => vec![1.0 / (1.0 + (-score).exp())],
            ("log-loss", _) => scores.iter().map(|it| it.exp() / total).collect(),
            ("poisson" | "gamma" | "tweedie", _) => vec![total],
            _ => scores.to_vec(),
        }
    }

    fn derivatives(&self, y: f64, p: f64) -> [f64; 2] {
        let sign = f64::from(p > y) - f64::from(p < y);
        match self.loss {
            "log-loss" => [p - y, p * (1.0 - p)],
            "squared-error" => [p - y, 1.0],
            "absolute-error" => [sign, 1.0],
            "quantile" => [if sign > 0.0 { 0.2 } else { 0.8 * sign }, 1.0],
            "huber" => [(p - y).clamp(-0.5, 0.5), 1.0],
            "poisson" => [p - y, p],
            "gamma" => [1.0 - y / p, y / p],
            _ => [p.powf(0.7) - y * p.powf(-0.3), 0.7 * p.powf(0.7) + 0.3 * y * p.powf(-0.3)],
        }
    }

    fn mean(&self, rows: &[usize], of: impl Fn(usize) -> f64) -> f64 {
        let sum = |of: &dyn Fn(usize) -> f64| {
            rows.iter().map(|&it| self.data.weight(it) * of(it)).sum::<f64>()
        };
        sum(&of) / sum(&|_| 1.0)
    }

    /// For the losses that take a quantile. The weights are such that none falls between two rows.
    fn quantile(&self, rows: &[usize], of: impl Fn(usize) -> f64) -> Option<f64> {
        let level = [("absolute-error", 0.5), ("huber", 0.5), ("quantile", 0.8)]
            .iter()
            .find(|it| it.0 == self.loss)?
            .1;
        let reaches = |value: &f64| self.mean(rows, |row| f64::from(of(row) <= *value)) >= level;
        rows.iter().map(|&row| of(row)).filter(reaches).reduce(f64::min)
    }

    /// The gain of the best split of some rows, and its sides.
    fn split(&self, rows: &[usize], worth: &dyn Fn(&[usize]) -> f64) -> (f64, [Vec<usize>; 2]) {
        let mut best = (0.0, [Vec::new(), Vec::new()]);
        for values in self.data.table().columns().iter().map(|column| column.values()) {
            for (&last, gaps_left) in rows.iter().flat_map(|row| [(row, false), (row, true)]) {
                let goes_left = |&&row: &&usize| {
                    values[row] <= values[last] || (gaps_left && values[row].is_nan())
                };
                let (left, right): (Vec<usize>, Vec<usize>) = rows.iter().partition(goes_left);
                let gain = worth(&left) + worth(&right) - worth(rows);
                if left.len().min(right.len()) >= LEAST && gain > best.0 + 1e-10 {
                    best = (gain, [left, right]);
                }
            }
        }
        best
    }

    fn fit(&self, rounds: usize) -> Vec<f64> {
        let (all, classes) =
            (Vec::from_iter(0..self.data.rows()), self.data.schema().class_count());
        let mut rising = self.data.target().numbers().to_vec();
        rising.sort_by(f64::total_cmp);
        let l2 = L2 * self.data.weights().unwrap().iter().sum::<f64>() / all.len() as f64
            * match self.loss {
                "poisson" => rising[all.len() / 10],
                "tweedie" => rising[all.len() / 10].powf(2.0 - 1.3),
                _ => 1.0,
            };
        let target = |row: usize, score: usize| match (self.data.target().value(row), classes) {
            (value, ..3) => value,
            (class, _) => f64::from(class == score as f64),
        };
        let start = (0..if classes > 2 { classes } else { 1 }).map(|score| {
            match (self.loss, self.mean(&all, |row| target(row, score))) {
                ("log-loss", share) if classes == 2 => (share / (1.0 - share)).ln(),
                ("log-loss" | "poisson" | "gamma" | "tweedie", mean) => mean.ln(),
                (_, mean) => self.quantile(&all, |row| target(row, 0)).unwrap_or(mean),
            }
        });
        let mut scores = vec![Vec::from_iter(start); all.len()];
        for _ in 0..rounds {
            let before = Vec::from_iter(scores.iter().map(|scores| self.predictions(scores)));
            for score in 0..scores[0].len() {
                let own = |row: usize| self.derivatives(target(row, score), before[row][score]);
                let sum = |rows: &[usize], at: usize| {
                    rows.iter().map(|&it| self.data.weight(it) * own(it)[at]).sum::<f64>()
                };
                let worth = |rows: &[usize]| sum(rows, 0).powi(2) / (sum(rows, 1) + l2);
                let mut leaves = vec![(all.clone(), self.split(&all, &worth))];
                while leaves.len() < LEAVES {
                    let best =
                        (0..leaves.len()).max_by(|&a, &b| leaves[a].1.0.total_cmp(&leaves[b].1.0));
                    let Some(best) = best.filter(|&it| leaves[it].1.0 > 0.0) else { break };
                    let sides = leaves.remove(best).1.1;
                    leaves.extend(sides.map(|side| (side.clone(), self.split(&side, &worth))));
                }
                for (rows, _) in leaves {
                    let left = |row: usize| target(row, 0) - before[row][0];
                    let value = match self.quantile(&rows, left) {
                        Some(median) if self.loss == "huber" => {
                            median + self.mean(&rows, |it| (left(it) - median).clamp(-0.5, 0.5))
                        }
                        Some(quantile) => quantile,
                        None => -sum(&rows, 0) / (sum(&rows, 1) + l2),
                    };
                    rows.iter().for_each(|&row| scores[row][score] += RATE * value);
                }
            }
        }
        let answer = |own: Vec<f64>| if classes == 2 { vec![1.0 - own[0], own[0]] } else { own };
        let found = Vec::from_iter(scores.iter().flat_map(|it| answer(self.predictions(it))));
        let factor = match self.loss {
            "poisson" | "gamma" | "tweedie" => {
                self.mean(&all, |row| target(row, 0)) / self.mean(&all, |row| found[row])
            }
            _ => 1.0,
        };
        found.into_iter().map(|answer| answer * factor).collect()
    }
}

fn without_text(data: &Dataset) -> Dataset {
    let numeric = Table::new(data.table().columns()[..2].to_vec()).unwrap();
    Dataset::new(numeric, "y", data.target().clone())
        .unwrap()
        .with_weights(data.weights_times(None))
        .unwrap()
}

#[test]
fn each_loss_gives_the_predictions_of_the_plain_algorithm() {
    let named = [
        ("log-loss", 2),
        ("log-loss", 3),
        ("squared-error", 0),
        ("absolute-error", 0),
        ("poisson", 0),
        ("gamma", 0),
    ];
    let mut losses =
        Vec::from_iter(named.map(|(name, classes)| (name.parse::<AnyLoss>().unwrap(), classes)));
    let others: [AnyLoss; 3] = [
        Huber::new(0.5).unwrap().into(),
        Quantile::new(0.8).unwrap().into(),
        Tweedie::new(1.3).unwrap().into(),
    ];
    losses.extend(others.map(|loss| (loss, 0)));
    for (loss, classes) in losses {
        let data = without_text(&table(1, 60, classes, true));
        let expected = Plain { loss: loss.name(), data: &data }.fit(4);
        let learner = learner(4).loss(loss.clone()).learning_rate(RATE).l2(L2).max_bins(None);
        let model = learner.max_leaves(LEAVES).min_samples_leaf(LEAST).fit(&data).unwrap();
        let found = answers(&model, &data);
        assert_eq!(found.len(), expected.len());
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9),
            "{loss:?}, {classes} classes"
        );
    }
}

/// With a count of rows that takes one word for a cell, and with more values than a byte can number.
#[test]
fn a_large_table_gets_the_stump_that_cart_finds() {
    let data = table(2, 5000, 0, false);
    for (column, bins) in [(0, None), (1, Some(255)), (2, Some(255))] {
        let one = Table::new(vec![data.table().columns()[column].clone()]).unwrap();
        let data = Dataset::new(one, "y", data.target().clone()).unwrap();
        let model =
            learner(1).learning_rate(1.0).l2(0.0).max_leaves(2).max_bins(bins).fit(&data).unwrap();
        let tree = dt_tree::TreeLearner::cart().max_depth(1).fit(&data).unwrap();
        assert_eq!(model.trees()[0].root().condition(), tree.root().condition());
        let expected = tree.predict(&data).unwrap();
        assert!(
            answers(&model, &data)
                .iter()
                .zip(expected.numbers())
                .all(|(a, b)| (a - b).abs() < 1e-9)
        );
    }
}

#[test]
fn a_quantile_that_falls_between_two_targets_is_their_midpoint() {
    let data =
        Dataset::builder().numeric("x", [0; 4]).numbers("y", [9.0, 1.0, 4.0, 2.0]).build().unwrap();
    for (level, expected) in [(0.25, 1.5), (0.5, 3.0), (0.6, 4.0), (0.75, 6.5), (0.99, 9.0)] {
        assert_eq!(
            learner(1).loss(Quantile::new(level).unwrap()).fit(&data).unwrap().start(),
            [expected]
        );
    }
}
