//! Whole fits, sorting and binning included, on a small table and a large one.

use anyhow::Result;
use criterion::{BenchmarkId, Criterion, Throughput};
use dt_benches::Synthetic;
use dt_boost::BoostLearner;
use dt_core::criterion::{AbsoluteError, Entropy, SplitCriterion, Statistic, Sums};
use dt_ensemble::ForestLearner;
use dt_tree::TreeLearner;
use dt_tune::Learner;

use crate::{COLUMNS, SIZES};

const CATEGORIES: usize = 100;
/// How many sparse columns stand for a dense one.
const SPREAD: usize = 64;

/// Gini as a user would write it, with only the two methods that a criterion must have.
struct OwnGini;

impl SplitCriterion for OwnGini {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        1.0 - sums.shares().map(|share| share * share).sum::<f64>()
    }
}

pub(crate) fn bench(criterion: &mut Criterion) -> Result<()> {
    SIZES.into_iter().try_for_each(|rows| of_size(criterion, rows))
}

fn of_size(criterion: &mut Criterion, rows: usize) -> Result<()> {
    let table = Synthetic::new(rows, COLUMNS);
    let (two, many, numbers) = (table.classes(2)?, table.classes(26)?, table.numbers()?);
    let text = Synthetic::with_distinct(rows, COLUMNS, CATEGORIES).text(2)?;
    let (sparse, missing) = (table.sparse(SPREAD)?, table.with_missing().classes(2)?);

    let forest = ForestLearner::new(TreeLearner::cart()).trees(10).oob_score(false);
    let boosting = BoostLearner::new().rounds(20);
    let mut cases: Vec<(_, _, Learner, _)> = vec![
        ("tree", "entropy", TreeLearner::cart().criterion(Entropy::new()).into(), &two),
        ("tree", "custom criterion", TreeLearner::cart().criterion(OwnGini).into(), &two),
        ("tree", "c45", TreeLearner::c45().into(), &two),
        ("tree", "absolute error", TreeLearner::cart().criterion(AbsoluteError).into(), &numbers),
        ("forest", "extra trees", forest.clone().extra_trees(true).into(), &two),
        ("boosting", "vector leaves", boosting.clone().vector_leaves(true).into(), &many),
        ("boosting", "race", BoostLearner::new().into(), &two),
    ];
    let learners: [(_, Learner); 3] = [
        ("tree", TreeLearner::cart().into()),
        ("forest", forest.into()),
        ("boosting", boosting.into()),
    ];
    let tables = [
        ("2 classes", &two),
        ("26 classes", &many),
        ("numbers", &numbers),
        ("missing values", &missing),
        ("text", &text),
        ("sparse", &sparse),
    ];
    for (kind, learner) in learners {
        cases.extend(tables.map(|(name, data)| (kind, name, learner.clone(), data)));
    }
    cases.sort_by_key(|case| case.0);

    let mut group = criterion.benchmark_group("fit");
    group.throughput(Throughput::Elements(rows as u64));
    for (kind, name, learner, data) in cases {
        let id = BenchmarkId::new(format!("{kind}, {name}"), rows);
        group.bench_function(id, |bencher| bencher.iter(|| learner.fit(data).unwrap()));
    }
    Ok(())
}
