//! A model keeps only the categories that it uses.

use dt_ensemble::{ForestLearner, join, merge};
use dt_model::{Column, Dataset, Model, Table};
use dt_tree::TreeLearner;

fn names(model: &Model, column: usize) -> &[String] {
    model.schema().fields()[column].levels().unwrap().names()
}

/// Only the first of 40 owners matters, and the region never does.
fn owners() -> Dataset {
    let rows = || 0..400;
    Dataset::builder()
        .categorical("owner", rows().map(|row| format!("owner {}", row % 40)))
        .categorical("region", rows().map(|row| ["north", "south"][row / 40 % 2]))
        .classes("y", rows().map(|row| i64::from(row % 40 == 0)))
        .build()
        .unwrap()
}

#[test]
fn categories_that_go_where_missing_values_do_are_dropped_and_not_called_unseen() {
    let (data, cart) = (owners(), TreeLearner::cart());
    let forest = ForestLearner::new(cart.clone()).trees(5).max_features(2).fit(&data).unwrap();
    for model in [Model::from(cart.fit(&data).unwrap()), forest.into()] {
        assert_eq!((names(&model, 0), names(&model, 1)), (&["owner 0".to_owned()][..], &[][..]));
        assert_eq!(model.predict(&data).unwrap().codes(), data.target().codes());
        assert_eq!(model.bind(&data).unwrap().unseen(), []);
    }
}

#[test]
fn a_column_with_a_multiway_split_keeps_every_category() {
    let model = Model::from(TreeLearner::id3().fit(&owners()).unwrap());
    assert_eq!((names(&model, 0).len(), names(&model, 1).len()), (40, 0));
}

#[test]
fn a_dropped_category_finds_no_kept_one() {
    for (used, like_it) in [("AA", "Aa"), ("7", "007"), ("yes", "true"), ("true", "1")] {
        let cells = (0..20).map(|at| format!("other {at}")).chain([used, like_it].map(Into::into));
        let cells = Vec::from_iter(cells.cycle().take(220));
        let labels = cells.iter().map(|cell| i64::from(cell == used));
        let data =
            Dataset::builder().categorical("x", &cells).classes("y", labels).build().unwrap();
        let model = Model::from(TreeLearner::cart().fit(&data).unwrap());
        assert_eq!(names(&model, 0).len(), 2);
        let rows = Table::new(vec![Column::categorical("x", [used, like_it])]).unwrap();
        assert_eq!(model.predict(&rows).unwrap().codes(), [1, 0]);
    }
}

/// Small trees of these use few of the 60 towns each.
fn towns(first: usize) -> Dataset {
    let rows = || 0..600;
    Dataset::builder()
        .categorical("town", rows().map(|row| format!("town {}", first + row % 60)))
        .numbers("y", rows().map(|row| if row % 60 < 6 { (row * row % 97) as f64 } else { 0.0 }))
        .build()
        .unwrap()
}

fn stumps() -> ForestLearner {
    ForestLearner::new(TreeLearner::cart().max_depth(1)).trees(6).sample_rows(40).oob_score(false)
}

#[test]
fn shards_that_kept_different_categories_merge_into_the_whole() {
    let shards = [0..1, 1..3, 3..6].map(|trees| stumps().shard(trees).fit(&towns(0)).unwrap());
    assert_ne!(shards[0].schema(), shards[2].schema());
    assert_eq!(merge(shards).unwrap(), stumps().fit(&towns(0)).unwrap());
}

#[test]
fn forests_of_other_categories_join_into_their_mean() {
    let (parts, rows) = ([0, 3].map(|first| stumps().fit(&towns(first)).unwrap()), towns(0));
    let [a, b] = [0, 1].map(|at| parts[at].predict(&rows).unwrap());
    let whole = join(parts).unwrap().predict(&rows).unwrap();
    for ((whole, a), b) in whole.numbers().iter().zip(a.numbers()).zip(b.numbers()) {
        assert!((whole - (a + b) / 2.0).abs() < 1e-12);
    }
}

#[test]
fn a_wider_schema_changes_no_prediction() {
    let (forest, rows) = (stumps().fit(&towns(0)).unwrap(), towns(2));
    let schema = forest.widened_schema(&rows).unwrap();
    assert!(schema.fields()[0].levels().unwrap().code("town 61").is_some());
    let wider = forest.clone().recoded(schema).unwrap();
    assert_eq!(wider.predict(&rows).unwrap(), forest.predict(&rows).unwrap());
}
