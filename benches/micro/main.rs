//! The criterion benchmarks: `cargo bench -p dt-benches`.

mod files;
mod fitting;
mod impurity;
mod search;
mod using;

use std::time::Duration;

use criterion::Criterion;

/// `cargo test` runs each benchmark once, only to see that it works.
const ROWS: usize = if cfg!(debug_assertions) { 500 } else { 20_000 };
/// Of the tables that are fitted and predicted.
const SIZES: [usize; 2] = [ROWS / 20, ROWS];
const COLUMNS: usize = 16;

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    impurity::bench(&mut criterion);
    search::bench(&mut criterion)?;
    fitting::bench(&mut criterion)?;
    using::bench(&mut criterion)?;
    files::bench(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
