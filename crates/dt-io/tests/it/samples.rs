//! Models built by hand, which between them use every part of the format.

use dt_io::{Forest, Model, Tree};
use dt_model::internal::Credit;
use dt_model::*;

pub(crate) fn schema(classes: bool) -> Schema {
    let fields = vec![
        Field::new("size", ColumnKind::Numeric),
        Field::new("色", ColumnKind::Categorical(Levels::new(["a \"b\"", "c\n", "é"]))),
        Field::new("day", ColumnKind::Date),
    ];
    let labels = [Label::from(-7), Label::from("007"), Label::from("7")];
    Schema::new(fields, "y", classes.then(|| Classes::new(labels).unwrap())).unwrap()
}

fn every_test() -> Nodes {
    let threshold = |threshold, missing| Condition::Threshold { column: 0, threshold, missing };
    let subset = |others| Condition::Subset { column: 1, levels: [0, 2].into(), others };
    let tests = [
        threshold(f64::INFINITY, Missing::Right),
        threshold(0.1 + 0.2, Missing::Left),
        threshold(-5e-324, Missing::Both),
        subset(Side::Left),
        subset(Side::Right),
        Condition::Multiway { column: 1, levels: [0, 1].into() },
        Condition::Intervals { column: 2, thresholds: [f64::NEG_INFINITY, 1.7e9].into() },
    ];
    let leaves = tests.iter().map(|test| test.branches() - 1).sum::<usize>() + 1;
    let tests = tests.into_iter().map(Some).chain(std::iter::repeat_n(None, leaves));
    let mut builder = NodesBuilder::new();
    for (at, test) in tests.enumerate() {
        let weights = [&[1.0, 300.0][..], &[0.1], &[2.0], &[0.5, 0.5, 1e10]][at % 4];
        let classes: Vec<_> =
            weights.iter().zip(0..).map(|(&weight, class)| ClassTotal { class, weight }).collect();
        builder.push(test, weights.iter().sum(), Some(1.0 / 3.0), Value::Classes(&classes));
    }
    builder.finish().unwrap()
}

fn full_record() -> Record {
    let mut record = Record::default();
    record.settings.insert("criterion".into(), "gini".into());
    record.class_weights = Some(vec![1.0, 0.0, 2.5]);
    record.rows = 12;
    record.columns_with_gaps = vec![0, 2];
    record.fingerprint = Some(u64::MAX - 1);
    record.alpha = Some(f64::INFINITY);
    record.pruning = vec![PruningStep::new(0.0, 9, f64::NEG_INFINITY, 0.01)];
    (record.pruning[0].brier, record.pruning[0].brier_standard_error) = (Some(0.2), Some(0.03));
    let metrics = [Metric::R2, Metric::Brier, Metric::LogLoss, Metric::Auc];
    record.scores = metrics.map(|metric| Score::new(ScoreSource::OutOfBag, metric, 0.9, 11)).into();
    record
}

/// A regression tree in which each node's left child is a leaf.
pub(crate) fn chain(depth: usize) -> Tree {
    let mut builder = NodesBuilder::new();
    for level in 0..depth {
        let threshold = level as f64;
        let test = Condition::Threshold { column: 0, threshold, missing: Missing::Right };
        builder.push(Some(test), (depth - level + 1) as f64, None, Value::Number(0.5));
        builder.push(None, 1.0, None, Value::Number(threshold));
    }
    builder.push(None, 1.0, None, Value::Number(-1.0));
    Tree::new(schema(false), builder.finish().unwrap(), Record::default()).unwrap()
}

fn with_vector_leaves() -> Boosted {
    let mut builder = NodesBuilder::new();
    let test = Condition::Subset { column: 1, levels: [1].into(), others: Side::Left };
    for (test, weight) in [(Some(test), 3.5), (None, 1.5), (None, 2.0)] {
        builder.push(test, weight, None, Value::Numbers(&[0.1 * weight, 0.0, -weight]));
    }
    let trees = vec![(builder.finish().unwrap(), Credit::default()); 2];
    Boosted::new(schema(true), Link::Softmax, vec![0.25; 3], trees, Record::default()).unwrap()
}

pub(crate) fn models() -> [Model; 6] {
    let mut credit = Credit::default();
    credit.index = 4;
    credit.impurity = vec![(0, 0.25)];
    credit.permutation = Some(vec![(2, -0.5)]);
    let mixed = vec![(every_test(), credit), (every_test(), Credit::default())];
    let chains = [0, 3].map(|depth| (chain(depth).nodes().clone(), Credit::default()));
    let mut with_curve = Record::default();
    with_curve.curve = vec![0.5, 0.25, 0.3];
    [
        Tree::new(schema(true), every_test(), full_record()).unwrap().into(),
        Forest::new(schema(true), mixed, full_record()).unwrap().into(),
        chain(2).into(),
        Forest::new(schema(false), chains.to_vec(), Record::default()).unwrap().into(),
        Boosted::new(schema(false), Link::Exp, vec![0.25], chains.into(), with_curve)
            .unwrap()
            .into(),
        with_vector_leaves().into(),
    ]
}
