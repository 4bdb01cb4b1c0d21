//! Whole fits, sorting included.

use anyhow::Result;
use criterion::Criterion;
use dt_benches::Synthetic;
use dt_core::criterion::{AbsoluteError, Entropy};
use dt_ensemble::ForestLearner;
use dt_tree::TreeLearner;

use crate::{COLUMNS, ROWS};

pub(crate) fn bench(criterion: &mut Criterion) -> Result<()> {
    let table = Synthetic::new(ROWS, COLUMNS);
    let (two, many, numbers) = (table.classes(2)?, table.classes(26)?, table.numbers()?);
    let trees = [
        ("2 classes", TreeLearner::cart(), &two),
        ("26 classes", TreeLearner::cart(), &many),
        ("entropy", TreeLearner::cart().criterion(Entropy::new()), &two),
        ("c45", TreeLearner::c45(), &two),
        ("squared error", TreeLearner::cart(), &numbers),
        ("absolute error", TreeLearner::cart().criterion(AbsoluteError), &numbers),
    ];
    let mut group = criterion.benchmark_group("fit");
    for (name, learner, data) in trees {
        group.bench_function(name, |bencher| bencher.iter(|| learner.fit(data).unwrap()));
    }
    let forest = ForestLearner::new(TreeLearner::cart()).trees(10).oob_score(false);
    for (name, learner) in [("forest", forest.clone()), ("extra trees", forest.extra_trees(true))] {
        group.bench_function(name, |bencher| bencher.iter(|| learner.fit(&two).unwrap()));
    }
    Ok(())
}
