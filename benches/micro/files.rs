//! Model files and CSV, to and from bytes so that no disk is timed.

use anyhow::Result;
use criterion::{Criterion, Throughput};
use dt_benches::Synthetic;
use dt_ensemble::ForestLearner;
use dt_io::{ModelFormat, Roles, Source, TableReader};
use dt_tree::TreeLearner;

use crate::{COLUMNS, ROWS};

pub(crate) fn bench(criterion: &mut Criterion) -> Result<()> {
    let table = Synthetic::new(ROWS, COLUMNS);
    let forest = ForestLearner::new(TreeLearner::cart()).trees(10).fit(&table.classes(2)?)?;
    let mut group = criterion.benchmark_group("files");
    for format in [ModelFormat::Binary, ModelFormat::Json] {
        let bytes = dt_io::to_bytes(&forest, format)?;
        group.throughput(Throughput::Bytes(bytes.len() as u64));
        group.bench_function(format!("save/{format:?}"), |bencher| {
            bencher.iter(|| dt_io::to_bytes(&forest, format).unwrap());
        });
        group.bench_function(format!("load/{format:?}"), |bencher| {
            bencher.iter(|| dt_io::from_bytes(&bytes).unwrap());
        });
    }

    let csv = table.csv(10, 2);
    group.throughput(Throughput::Bytes(csv.len() as u64));
    group.bench_function("read csv", |bencher| {
        let source = || Source::reader("table.csv", csv.as_bytes());
        bencher.iter(|| TableReader::new().dataset(source(), &Roles::new()).unwrap());
    });
    Ok(())
}
