//! The best split of one node, for each kind of column.

use anyhow::Result;
use criterion::{Criterion, Throughput};
use dt_benches::Synthetic;
use dt_core::criterion::{Entropy, Gini};
use dt_split::{Algorithm, Splitter};

use crate::{COLUMNS, ROWS};

const SMALL_NODE: usize = 32;
const LEVELS: usize = 100;

pub(crate) fn bench(criterion: &mut Criterion) -> Result<()> {
    let few_values = Synthetic::with_distinct(ROWS, COLUMNS, 64).classes(2)?;
    let continuous = Synthetic::new(ROWS, COLUMNS).classes(2)?;
    let nodes = [
        ("few values", &few_values, ROWS),
        ("small node", &continuous, SMALL_NODE),
        ("continuous", &continuous, ROWS),
    ];
    for (node, data, rows) in nodes {
        one(criterion, node, &Splitter::new(data, Algorithm::Cart, Gini)?, rows);
    }
    for classes in [2, 10] {
        let data = Synthetic::with_distinct(ROWS, COLUMNS, LEVELS).text(classes)?;
        let subset = Splitter::new(&data, Algorithm::Cart, Gini)?;
        one(criterion, &format!("subset/{classes} classes"), &subset, ROWS);
        let multiway = Splitter::new(&data, Algorithm::Id3, Entropy::new())?;
        one(criterion, &format!("multiway/{classes} classes"), &multiway, ROWS);
    }
    Ok(())
}

fn one(criterion: &mut Criterion, name: &str, splitter: &Splitter, rows: usize) {
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements((rows * COLUMNS) as u64));
    let rows: Vec<usize> = (0..rows).collect();
    group.bench_function(name, |bencher| {
        bencher.iter(|| splitter.best_split(&rows).unwrap().unwrap());
    });
}
