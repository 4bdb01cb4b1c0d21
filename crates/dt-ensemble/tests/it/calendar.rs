//! Forests that test the parts of dates.

use dt_core::{Column, Dataset};
use dt_ensemble::{ForestLearner, TreeLearner, merge};

/// Every seventh hour from Thursday 1970-01-01. The afternoon and the weekend each add 1.
fn data() -> Dataset {
    let hours = || (0..600_u32).map(|row| 7 * row);
    let target = |hour: u32| u32::from(hour % 24 > 11) + u32::from((hour / 24 + 3) % 7 > 4);
    Dataset::builder()
        .numeric("noise", hours().map(|hour| hour % 13))
        .column(Column::date("at", hours().map(|hour| 3600 * hour)))
        .numbers("y", hours().map(target))
        .build()
        .unwrap()
}

fn stumps() -> ForestLearner {
    ForestLearner::new(TreeLearner::cart().max_depth(1)).trees(12).oob_importance(true)
}

#[test]
fn shards_that_test_other_parts_merge_into_the_whole() {
    let (data, learner) = (data(), stumps().oob_score(false));
    let shard = |tree| learner.clone().shard(tree..tree + 1).fit(&data).unwrap();
    let shards = Vec::from_iter((0..12).map(shard));
    assert!(shards.iter().any(|shard| shard.schema() != shards[0].schema()));
    assert_eq!(merge(shards).unwrap(), learner.fit(&data).unwrap());
}

#[test]
fn a_date_is_shuffled_with_its_parts() {
    let [with, without] = [true, false].map(|it| stumps().calendar(it).fit(&data()).unwrap());
    assert!(matches!(with.oob_importances().unwrap()[..], [..0.05, 0.3..2.0]));
    assert!(matches!(with.permutation_importances(&data(), 1, 0).unwrap()[..], [..0.05, 0.3..2.0]));
    assert_eq!(without.schema().derived().count(), 0);
}
