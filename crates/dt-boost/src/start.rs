//! The scores that the rounds start from: the best constants, given any offsets.

use dt_core::criterion::Row;
use dt_core::{Dataset, Result};
use dt_model::internal::logistic;
use dt_model::{Boosted, Link, Offset};

use crate::AnyLoss;
use crate::loss::Batch;
use crate::offset::{self, net};

/// The share that a class without weight starts from.
const LEAST_SHARE: f64 = 1e-15;
/// A sum of gradients is 0 if it is this share of their magnitudes.
const ROUNDING: f64 = 1e-14;
/// A root is sought up to 2 to this power away, and then in as many halvings.
const MOST_STEPS: i32 = 64;

/// For these `rows` of `data`, of which every row has one of any `offsets`.
pub(crate) fn find(
    (loss, link): (&AnyLoss, Link),
    data: &Dataset,
    mut rows: Vec<Row>,
    offsets: Option<&[f64]>,
) -> Result<Vec<f64>> {
    let offset = |row: &Row| offsets.map_or(0.0, |all| all[row.index]);
    let start = match (link, loss.batch()) {
        (Link::Softmax | Link::Logistic, _) if offsets.is_none() => {
            let mut weights = vec![0.0; data.schema().class_count()];
            rows.iter().for_each(|row| weights[row.target as usize] += row.weight);
            of_classes(&weights)
        }
        (Link::Logistic, _) => vec![root(|start| {
            Ok(rows
                .iter()
                .map(|row| row.weight * (logistic(start + offset(row)) - row.target))
                .collect())
        })?],
        (_, Some(own)) => {
            let batch = Batch::new(data, data.weights().unwrap_or_default())?;
            vec![root(|start| {
                let scores = Vec::from_iter(rows.iter().map(|row| start + offset(row)));
                batch.derive(own, &scores).map(|[gradients, _]| gradients)
            })?]
        }
        _ => {
            for row in rows.iter_mut().filter(|_| offsets.is_some()) {
                let [target, factor] = net(link, row.target, offset(row));
                (row.target, row.weight) = (target, row.weight * factor);
            }
            let start = loss.start(&mut rows);
            vec![if link == Link::Exp { libm::log(start) } else { start }]
        }
    };
    if start.iter().all(|it| it.is_finite()) {
        Ok(start)
    } else {
        Err(loss.error("its start is not finite"))
    }
}

/// For classes of these `weights`: the log odds of two, or the log shares of more.
pub(crate) fn of_classes(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    let all = Vec::from_iter(weights.iter().map(|it| libm::log((it / total).max(LEAST_SHARE))));
    if let [first, second] = all[..] { vec![second - first] } else { all }
}

/// The scores of `data` before the first new round, row by row.
pub(crate) fn first_scores(
    start: &[f64],
    offset: Option<Offset>,
    earlier: Option<&Boosted>,
    data: &Dataset,
) -> Result<Vec<f64>> {
    let mut scores = start.repeat(data.rows());
    let offsets = offset::amounts(offset, data)?.unwrap_or_default();
    scores.iter_mut().zip(offsets).for_each(|(score, offset)| *score += offset);
    if let Some(model) = earlier {
        let (rows, columns) = (Vec::from_iter(0..data.rows()), data.table().columns());
        for (tree, nodes) in model.trees().iter().enumerate() {
            let own = &mut scores[model.combination().score_of(tree)..];
            nodes.add_answers(|row, column| columns[column].kept()[row], &rows, start.len(), own);
        }
    }
    Ok(scores)
}

/// The score at which the rows' gradients add up to 0. If there is none, that is 0.
fn root(gradients_at: impl Fn(f64) -> Result<Vec<f64>>) -> Result<f64> {
    let slope = |score| {
        let all = gradients_at(score)?;
        let (sum, size): (f64, f64) = (all.iter().sum(), all.iter().map(|it| it.abs()).sum());
        Ok::<_, dt_core::Error>(if sum.abs() > ROUNDING * size { sum.signum() } else { 0.0 })
    };
    let (first, mut near) = (slope(0.0)?, 0.0);
    for mut far in
        (0..MOST_STEPS).map(|power| -first * 2f64.powi(power)).take_while(|_| first != 0.0)
    {
        if slope(far)? == first {
            near = far;
            continue;
        }
        for _ in 0..MOST_STEPS {
            let middle = near.midpoint(far);
            match slope(middle)? {
                0.0 => return Ok(middle),
                found if found == first => near = middle,
                _ => far = middle,
            }
        }
        return Ok(far);
    }
    Ok(0.0)
}
