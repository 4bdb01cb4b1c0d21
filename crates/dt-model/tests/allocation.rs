//! One row is predicted without allocating. The count is that of the whole process, so this test
//! is a program of its own, with one thread.

use std::alloc::System;

use dt_model::internal::Credit;
use dt_model::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() -> Result<()> {
    let levels = ColumnKind::Categorical(Levels::new(["a", "b"]));
    let fields = vec![Field::new("x", ColumnKind::Numeric), Field::new("kind", levels)];
    let schema = Schema::new(fields, "y", Some(Classes::new([0, 1])?))?;
    let mut nodes = NodesBuilder::new();
    let threshold = Condition::Threshold { column: 0, threshold: 0.0, missing: Missing::Right };
    let subset = Condition::Subset { column: 1, levels: [0].into(), others: Side::Right };
    for (test, weights) in [
        (Some(threshold), &[4.0, 3.0][..]),
        (None, &[1.0]),
        (Some(subset), &[3.0, 3.0]),
        (None, &[2.0]),
        (None, &[1.0, 3.0]),
    ] {
        let classes = weights.iter().zip(0..).map(|(&weight, class)| ClassTotal { class, weight });
        nodes.push(test, weights.iter().sum(), None, Value::Classes(&Vec::from_iter(classes)));
    }
    let trees = vec![(nodes.finish()?, Credit::default()); 100];
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
    let forest = pool.unwrap().install(|| Forest::new(schema, trees, Record::default()))?;

    let (region, mut answer) = (Region::new(ALLOCATOR), [0.0; 2]);
    for (row, expected) in [([-1.0, 1.0], 0.0), ([1.0, 0.0], 0.0), ([f64::NAN; 2], 0.75)] {
        forest.predict_row(&row, &mut answer)?;
        assert_eq!(answer[1], expected);
    }
    assert_eq!(region.change().allocations, 0);

    let mut named = forest.named_row(&["id", "kind", "x"])?;
    let region = Region::new(ALLOCATOR);
    for (kind, x, class) in [("b".into(), -1, 0), ("a".into(), 1, 0), (Datum::Missing, 1, 1)] {
        let prediction = named.predict(["ignored".into(), kind, x.into()])?;
        assert_eq!(prediction.label(), Some(&class.into()));
    }
    assert_eq!(region.change().allocations, 0);
    Ok(())
}
