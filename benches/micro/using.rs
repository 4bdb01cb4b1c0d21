//! What is done with a fitted model: prediction, the pruning path and SHAP values.

use anyhow::Result;
use criterion::Criterion;
use dt_benches::Synthetic;
use dt_boost::BoostLearner;
use dt_ensemble::ForestLearner;
use dt_explain::Shap;
use dt_model::Model;
use dt_prune::{Cost, CostComplexityPath};
use dt_tree::TreeLearner;

use crate::{COLUMNS, ROWS, SIZES};

pub(crate) fn bench(criterion: &mut Criterion) -> Result<()> {
    let data = Synthetic::new(ROWS, COLUMNS).classes(2)?;
    let tree = TreeLearner::cart().fit(&data)?;
    let forest = ForestLearner::new(TreeLearner::cart()).trees(10).fit(&data)?;

    let boosted = BoostLearner::new().rounds(100).fit(&data)?;
    let models: [(_, &Model); 3] = [("tree", &tree), ("forest", &forest), ("boosted", &boosted)];
    for rows in SIZES {
        let batch = data.select(&Vec::from_iter(0..rows))?;
        for (name, model) in models {
            let id = format!("predict/{name}/{rows}");
            criterion.bench_function(&id, |it| it.iter(|| model.predict(&batch).unwrap()));
        }
    }
    // The rows change, or the processor would learn the one row's branches.
    let row = |index: usize| data.table().columns().iter().map(|it| it.values()[index]).collect();
    let rows: Vec<Vec<f64>> = (0..ROWS).map(row).collect();
    let (mut rows, mut out) = (rows.iter().cycle(), [0.0; 2]);
    criterion.bench_function("predict/forest, one row", |bencher| {
        bencher.iter(|| forest.predict_row(rows.next().unwrap(), &mut out).unwrap());
    });

    criterion.bench_function("pruning path", |bencher| {
        bencher.iter(|| CostComplexityPath::new(&tree, Cost::Impurity).unwrap());
    });

    let few = data.select(&[0, 1, 2, 3, 4, 5, 6, 7])?;
    criterion
        .bench_function("shap/8 rows", |it| it.iter(|| Shap::new(&forest).values(&few).unwrap()));
    Ok(())
}
