//! A loss that compares rows: within each query, a more relevant result is to score higher.
//!
//! `cargo run -p dt-boost --example ranking`

use dt_boost::loss::{Batch, BatchLoss};
use dt_boost::{BoostLearner, Column, Dataset, Result};

/// The logistic loss of each pair of results in a query, as in RankNet.
struct Pairwise;

/// The positions of each better and worse result of one query.
fn pairs(rows: &Batch) -> impl Iterator<Item = (usize, usize)> {
    let all = rows
        .groups()
        .iter()
        .flat_map(|query| query.iter().flat_map(move |&a| query.iter().map(move |&b| (a, b))));
    all.filter(|&(a, b)| rows.targets()[a] > rows.targets()[b])
}

impl BatchLoss for Pairwise {
    fn derivatives(
        &self,
        rows: &Batch,
        scores: &[f64],
        gradients: &mut [f64],
        hessians: &mut [f64],
    ) -> Result<()> {
        for (better, worse) in pairs(rows) {
            let doubt = 1.0 / (1.0 + (scores[better] - scores[worse]).exp());
            for (row, sign) in [(better, -1.0), (worse, 1.0)] {
                gradients[row] += sign * doubt;
                hessians[row] += doubt * (1.0 - doubt);
            }
        }
        Ok(())
    }

    fn value(&self, rows: &Batch, scores: &[f64]) -> Result<Option<f64>> {
        let losses =
            pairs(rows).map(|(better, worse)| (scores[worse] - scores[better]).exp().ln_1p());
        Ok(Some(losses.sum::<f64>() / scores.len() as f64))
    }
}

const RESULTS: u32 = 5;

/// Within a query, shorter pages are better. But the queries with long pages have far higher grades, which
/// misleads a loss that looks at one row at a time.
fn searches(queries: std::ops::Range<u32>) -> Result<Dataset> {
    let rows = || queries.clone().flat_map(|query| (0..RESULTS).map(move |place| (query, place)));
    let usual = |query: u32| f64::from(query * 37 % 11);
    Dataset::builder()
        .numeric("length", rows().map(|(query, place)| usual(query) + f64::from(place)))
        .numbers("grade", rows().map(|(query, place)| 3.0 * usual(query) - f64::from(place)))
        .build()?
        .with_groups(&Column::numeric("query", rows().map(|(query, _)| query)))
}

/// The share of the neighbouring results of new queries that a learner puts in the right order.
fn share_in_order(learner: BoostLearner) -> Result<f64> {
    let scores = learner.fit(&searches(0..300)?)?.predict(&searches(300..400)?)?;
    let neighbours = scores.numbers().chunks(RESULTS as usize).flat_map(|query| query.windows(2));
    let right = Vec::from_iter(neighbours.map(|it| f64::from(it[0] > it[1])));
    Ok(right.iter().sum::<f64>() / right.len() as f64)
}

fn main() -> Result<()> {
    println!("by squared error: {:.2}", share_in_order(BoostLearner::new())?);
    println!("by pairs: {:.2}", share_in_order(BoostLearner::new().batch_loss(Pairwise))?);
    Ok(())
}

#[test]
fn comparing_pairs_finds_the_order_within_a_query() -> Result<()> {
    let plain = BoostLearner::new().max_rounds(200);
    assert!(share_in_order(plain.clone())? < 0.5);
    assert!(share_in_order(plain.batch_loss(Pairwise))? > 0.9);
    Ok(())
}
