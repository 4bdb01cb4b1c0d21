//! One call of a criterion, which the search makes twice for every cut.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use dt_core::criterion::{Entropy, Gini, SplitCriterion, SquaredError, Sums};

pub(crate) fn bench(criterion: &mut Criterion) {
    for classes in [2, 26] {
        let lanes: Vec<f64> = (1..=classes).map(f64::from).collect();
        let sums = Sums::new(lanes.iter().sum(), &lanes);
        one(criterion, &Gini, sums);
        one(criterion, &Entropy::new(), sums);
    }
    one(criterion, &SquaredError, Sums::new(100.0, &[12.5, 340.0]));
}

fn one(criterion: &mut Criterion, measure: &impl SplitCriterion, sums: Sums<'_>) {
    let id = BenchmarkId::new(measure.name(), format!("{} lanes", sums.lanes().len()));
    criterion.benchmark_group("impurity").bench_function(id, |bencher| {
        bencher.iter(|| measure.impurity(black_box(sums)));
    });
}
