//! The tables of an evaluation, which a terminal and a page both show.

use dt_core::internal::OwnLoss;
use dt_model::{Confusion, Coverage, Evaluation, Metric};

use crate::grid::Grid;
use crate::words::{fixed, fixed_or_dash, metric_value, number, plain_up_to, weight};

const LISTED_MISTAKES: usize = 10;
/// The characters of a class beside the name of a metric.
const LONGEST_CLASS: usize = 24;

impl Grid {
    /// Each score beside that of always guessing.
    pub fn scores(evaluation: &Evaluation) -> Self {
        let labels = evaluation.confusion().map_or(&[][..], Confusion::labels);
        let own = evaluation.own_loss();
        let name = |metric: Metric| match (evaluation.positive_class(), own) {
            // Either of two classes has the same AUC and KS.
            (Some(class), _)
                if metric == Metric::AveragePrecision || metric.ranks() && labels.len() > 2 =>
            {
                format!("{metric} ({})", plain_up_to(LONGEST_CLASS, &labels[class].to_string()))
            }
            (_, Some(loss)) if metric == loss.metric() => name_of(loss),
            _ => metric.to_string(),
        };
        let row = |metric| {
            let cell = |it: Option<f64>| it.map(|it| metric_value(metric, it)).unwrap_or_default();
            vec![name(metric), cell(evaluation.get(metric)), cell(evaluation.baseline(metric))]
        };
        let shown = evaluation.metrics().filter(|&metric| metric != Metric::MeanSquaredError);
        Self::new(1, &["", "model", "always guessing"], shown.map(row))
    }

    /// How many rows each quantile bounds and at what loss, and how many their interval covers.
    pub fn coverage(coverage: &Coverage) -> Self {
        let Coverage { quantiles, at_or_below, pinball, covered, width, .. } = coverage;
        let each = |(at, &level): (usize, &f64)| {
            vec![
                format!("at or below q({level})"),
                fixed(at_or_below[at]),
                fixed(level),
                metric_value(Metric::Pinball, pinball[at]),
            ]
        };
        let mut rows = Vec::from_iter(quantiles.iter().enumerate().map(each));
        if let [low, .., high] = quantiles[..] {
            rows.push(vec![
                format!("from q({low}) to q({high})"),
                fixed(*covered),
                fixed(coverage.nominal()),
            ]);
            rows.push(vec!["mean width".into(), number(*width)]);
        }
        Self::new(1, &["rows", "found", "meant", "pinball loss"], rows.into_iter())
    }

    /// The precision and the recall of these classes.
    pub fn classes(confusion: &Confusion, classes: impl Iterator<Item = usize>) -> Self {
        let row = |class: usize| {
            let shares = [confusion.precision(class), confusion.recall(class)].map(fixed_or_dash);
            let name = confusion.labels()[class].to_string();
            [name, weight(confusion.support(class))].into_iter().chain(shares).collect()
        };
        Self::new(1, &["class", "rows", "precision", "recall"], classes.map(row))
    }

    /// The whole confusion matrix.
    pub fn matrix(confusion: &Confusion) -> Self {
        let names: Vec<String> = confusion.labels().iter().map(ToString::to_string).collect();
        let row = |(truth, name): (usize, &String)| {
            let cells = (0..names.len()).map(|guess| weight(confusion.weight(truth, guess)));
            std::iter::once(name.clone()).chain(cells).collect()
        };
        let header = [&["true ↓  predicted →".to_owned()], &names[..]].concat();
        Self { names: 1, header, rows: names.iter().enumerate().map(row).collect() }
    }

    /// The commonest mistakes, if there are any.
    pub fn mistakes(confusion: &Confusion) -> Option<Self> {
        let mut mistakes: Vec<_> = confusion.cells().filter(|cell| cell.0 != cell.1).collect();
        mistakes.sort_by(|a, b| b.2.total_cmp(&a.2));
        mistakes.truncate(LISTED_MISTAKES);
        let name = |class: usize| confusion.labels()[class].to_string();
        let rows = mistakes.iter().map(|cell| vec![name(cell.0), name(cell.1), weight(cell.2)]);
        (!mistakes.is_empty()).then(|| Self::new(2, &["true", "predicted", "rows"], rows))
    }
}

fn name_of(loss: OwnLoss) -> String {
    let metric = loss.metric();
    match loss {
        OwnLoss::Absolute => metric.to_string(),
        OwnLoss::Deviance(1.0) => format!("Poisson {metric}"),
        OwnLoss::Deviance(2.0) => format!("gamma {metric}"),
        OwnLoss::Deviance(power) => format!("Tweedie {metric} (power {power})"),
        OwnLoss::Pinball(level) => format!("{metric} (quantile {level})"),
        OwnLoss::Huber(delta) => format!("{metric} (δ = {})", number(delta)),
    }
}
