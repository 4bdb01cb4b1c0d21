//! Models that test crosses and statistics: how they predict, change their categories and are saved.

use std::sync::Arc;

use dt_io::{ModelFormat, from_bytes, to_bytes};
use dt_model::ndarray::Array2;
use dt_model::{
    Column, ColumnKind, Condition, Cross, Datum, Derived, Field, Levels, Measure, Missing,
    NodesBuilder, Record, Schema, Statistic, Table, Tree, Value,
};
use serde_json::json;

const NAN: f64 = f64::NAN;

fn statistic(sources: &[usize], measure: Measure, entries: &[([u32; 2], f64)]) -> Derived {
    Derived::Statistic(Arc::new(Statistic::new(sources, measure, entries.iter().copied(), 1.0)))
}

fn shops() -> Schema {
    let text = |name, levels: Levels| Field::new(name, ColumnKind::Categorical(levels));
    let shop = text("shop", Levels::new((0..100).map(|it| format!("s{it:02}"))));
    Schema::new(vec![shop, text("day", Levels::new(["fri", "mon", "sat"]))], "price", None).unwrap()
}

fn numbers() -> Schema {
    Schema::new(["a", "b"].map(|it| Field::new(it, ColumnKind::Numeric)).into(), "y", None).unwrap()
}

/// It predicts the last column's value, rounded up to a whole number of 0 to `top`, or −1 if it is
/// missing. A long ladder is too much for the sweep.
fn ladder(schema: &Schema, derived: impl IntoIterator<Item = Derived>, top: u32) -> Tree {
    let schema = schema.with_derived(derived).unwrap();
    let (column, mut nodes) = (schema.all_fields().len() - 1, NodesBuilder::new());
    for step in (0..=top).map(|it| f64::from(it) - 1.0) {
        let test = Condition::Threshold { column, threshold: step, missing: Missing::Left };
        nodes.push(Some(test), f64::from(top) - step + 1.0, Some(1.0), Value::Number(0.0));
        nodes.push(None, 1.0, Some(0.0), Value::Number(step));
    }
    nodes.push(None, 1.0, Some(0.0), Value::Number(top.into()));
    Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap()
}

/// The predictions, which must be the same in a table and alone.
fn by_shop(tree: &Tree, rows: &[[&str; 2]]) -> Vec<f64> {
    let column = |at: usize| Column::categorical(["shop", "day"][at], rows.iter().map(|it| it[at]));
    let all = tree.predict(&Table::new(vec![column(0), column(1)]).unwrap()).unwrap();
    let mut named = tree.named_row(&["shop", "day"]).unwrap();
    let alone = rows.iter().map(|row| named.predict(row).unwrap().number().unwrap());
    assert_eq!(Vec::from_iter(alone), all.numbers());
    all.numbers().into()
}

fn pairs(measure: Measure) -> Derived {
    statistic(&[0, 1], measure, &[([99, 2], 7.0), ([3, 1], 5.0), ([3, 2], 6.0)])
}

const ROWS: [[&str; 2]; 7] = [
    ["s03", "mon"],
    ["S03", "sat"],
    ["s99", "sat"],
    ["s99", "mon"],
    ["s50", "fri"],
    ["new", "sat"],
    ["s03", ""],
];
const BY_PAIR: [f64; 7] = [5.0, 6.0, 7.0, 1.0, 1.0, 1.0, 1.0];

#[test]
fn a_cross_is_the_same_from_every_kind_of_rows() {
    let rows = [[6.0, 2.0], [3.0, 0.0], [0.0, 0.0], [NAN, 1.0], [2.0, f64::INFINITY]];
    let cases = [
        (Cross::Sum(-1.0), "a − b", [4.0, 3.0, 0.0, -1.0, -1.0]),
        (Cross::Sum(0.5), "a + 0.5 × b", [7.0, 3.0, 0.0, -1.0, -1.0]),
        (Cross::Ratio, "a / b", [3.0, -1.0, -1.0, -1.0, 0.0]),
        (Cross::Product, "a × b", [12.0, 0.0, 0.0, -1.0, -1.0]),
    ];
    for ((cross, name, expected), top) in cases.iter().flat_map(|it| [(it, 20), (it, 200)]) {
        let tree = ladder(&numbers(), [Derived::Cross([0, 1], *cross)], top);
        assert_eq!(tree.schema().all_fields()[2].name(), *name);
        assert_eq!(tree.importances(), [0.5, 0.5]);

        let doubles = Array2::from_shape_fn((1000, 2), |(row, at)| rows[row % 5][at]);
        let table = tree.bind(&doubles).unwrap();
        let singles = doubles.mapv(|it| it as f32);
        for found in [tree.predict(&doubles), tree.predict(&singles), tree.predict(&table)] {
            assert_eq!(found.unwrap().numbers(), expected.repeat(200));
        }

        let sparse =
            dt_model::SparseRows::from_csc(50, &[0, 2, 3], &[0, 1, 0], &[6.0, 3.0, 2.0]).unwrap();
        let found = tree.predict(&sparse).unwrap();
        assert_eq!(found.numbers()[..3], expected[..3]);
        for (row, &expected) in rows.iter().zip(expected) {
            let mut answer = [0.0];
            tree.predict_row(row, &mut answer).unwrap();
            let named = tree.predict_named(&[("b", row[1].into()), ("a", Datum::from(row[0]))]);
            assert_eq!((answer[0], named.unwrap().number()), (expected, Some(expected)));
        }
    }
}

#[test]
fn a_model_of_many_columns_and_one_tree_computes_its_cross() {
    let fields = (0..100).map(|at| Field::new(format!("x{at}"), ColumnKind::Numeric));
    let schema = Schema::new(fields.collect(), "y", None).unwrap();
    let tree = ladder(&schema, [Derived::Cross([99, 1], Cross::Ratio)], 200);
    let rows = Array2::from_shape_fn((3, 100), |(row, column)| (column * row) as f64);
    assert_eq!(tree.predict(&rows).unwrap().numbers(), [-1.0, 99.0, 99.0]);
}

#[test]
fn trimming_keeps_the_categories_that_a_tested_statistic_lists() {
    let unused = statistic(&[0], Measure::Count, &[([50, 0], 2.0)]);
    let tree = ladder(&shops(), [unused, pairs(Measure::Mean)], 9);
    assert_eq!(by_shop(&tree, &ROWS.repeat(9)), BY_PAIR.repeat(9));
    let unseen = tree.predict_named(&[("shop", "new".into()), ("day", "sat".into())]).unwrap();
    assert_eq!(unseen.unseen()[0].level, "new");

    let trimmed = tree.trimmed().unwrap();
    let [shop, day, derived] = trimmed.schema().all_fields() else { panic!("{trimmed:?}") };
    assert_eq!(shop.levels().unwrap().names(), ["s03", "s99"]);
    assert_eq!(day.levels().unwrap().names(), ["mon", "sat"]);
    assert_eq!(derived.name(), "mean price by shop and day");
    assert_eq!(by_shop(&trimmed, &ROWS), BY_PAIR);
}

#[test]
fn statistics_that_differ_only_in_values_stay_apart_in_one_schema() {
    let count = |code, value| statistic(&[0], Measure::Count, &[([code, 0], value)]);
    let trees = [count(3, 4.0), count(3, 8.0), count(99, 4.0)];
    let trees = trees.map(|derived| ladder(&shops(), [derived], 9).trimmed().unwrap());
    let all = trees.iter().fold(shops(), |all, tree| all.union(tree.schema()).unwrap());
    let names = Vec::from_iter(all.all_fields()[2..].iter().map(Field::name));
    assert_eq!(names, ["count of shop", "count of shop (2)", "count of shop (3)"]);
    let found = trees.map(|tree| by_shop(&tree.recoded(all.clone()).unwrap(), &ROWS[1..3]));
    assert_eq!(found, [[4.0, 1.0], [8.0, 1.0], [1.0, 4.0]]);
}

#[test]
fn a_users_column_keeps_the_name_that_a_derived_one_would_have() {
    let fields = ["a", "b", "a / b"].map(|name| Field::new(name, ColumnKind::Numeric));
    let schema = Schema::new(fields.into(), "y", None).unwrap();
    let tree = ladder(&schema, [Derived::Cross([0, 1], Cross::Ratio)], 9);
    assert_eq!(tree.schema().all_fields()[3].name(), "a / b (2)");
    assert_eq!(tree.predict(&[[6.0, 2.0, 8.0]]).unwrap().numbers(), [3.0]);
}

#[test]
fn files_keep_crosses_and_statistics() {
    let single = statistic(&[1], Measure::Share(0), &[([0, 0], 0.1), ([2, 0], -0.0)]);
    let crosses = [Cross::Sum(-0.1), Cross::Ratio, Cross::Product];
    let trees = [
        ladder(&shops(), [pairs(Measure::Count), single, pairs(Measure::Mean)], 9),
        ladder(&numbers(), crosses.map(|cross| Derived::Cross([1, 0], cross)), 9),
    ];
    for tree in trees {
        for format in [ModelFormat::Binary, ModelFormat::Json] {
            let loaded = from_bytes(&to_bytes(&tree, format).unwrap()).unwrap();
            assert_eq!(loaded.as_tree(), Some(&tree));
        }
    }
}

#[test]
fn a_file_whose_derived_column_makes_no_sense_is_refused() {
    let bytes = to_bytes(&ladder(&shops(), [pairs(Measure::Mean)], 9), ModelFormat::Json).unwrap();
    let table = |sources: &[usize], keys| {
        json!({"statistic":
            {"sources": sources, "measure": "count", "other": 0, "keys": keys, "values": [1, 2]}})
    };
    let loads = |derived: &serde_json::Value| {
        let mut file: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
        file["schema"]["derived"][0] = derived.clone();
        from_bytes(file.to_string().as_bytes()).is_ok()
    };
    assert!(loads(&table(&[0], json!([[1, 2]]))));
    for damaged in [
        table(&[0], json!([[1, u32::MAX]])),
        table(&[0], json!([[1, 1]])),
        table(&[0], json!([[1]])),
        table(&[0], json!(null)),
        table(&[0, 1], json!([[1, 2]])),
        table(&[0, 1], json!([[1, 2], [0, 3]])),
        table(&[2], json!([[1, 2]])),
        table(&[], json!([])),
        table(&[0, 1, 0], json!([[1, 2], [1, 2], [1, 2]])),
        json!({"ratio": [0, 1]}),
    ] {
        assert!(!loads(&damaged), "{damaged}");
    }
    assert!(numbers().with_derived([Derived::Cross([0, 1], Cross::Sum(NAN))]).is_err());
}
