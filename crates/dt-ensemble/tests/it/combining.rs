use dt_ensemble::{ForestLearner, TreeLearner, join, merge};
use dt_tree::Pruning;

use crate::{assert_refused, cart, tables};

#[test]
fn merged_shards_are_the_whole_forest() {
    let data = tables::classes(0, 200);
    for tree in [TreeLearner::cart(), TreeLearner::id3()] {
        let learner = ForestLearner::new(tree).trees(9).seed(3).oob_importance(true);
        let shard = |range| learner.clone().shard(range).fit(&data).unwrap();
        let merged = merge([merge([shard(7..9), shard(0..2)]).unwrap(), shard(2..7)]).unwrap();

        let whole = learner.fit(&data).unwrap();
        assert_eq!(merged.predict_proba(&data), whole.predict_proba(&data));
        assert_eq!(merged, learner.clone().oob_score(false).fit(&data).unwrap());
        let score = learner.out_of_bag(&merged, &data).unwrap().score();
        assert_eq!(score, Some(whole.record().scores[0]));
    }
}

#[test]
fn shards_that_overlap_or_come_from_different_runs_are_refused() {
    let data = tables::numbers(0, 50);
    let with_first = |learner: ForestLearner, range, other_data| {
        merge([
            cart(6).shard(0..3).fit(&data).unwrap(),
            learner.shard(range).fit(other_data).unwrap(),
        ])
    };
    let other = tables::numbers(1, 50);
    assert_refused(with_first(cart(6), 2..6, &data), "two have tree 2");
    assert_refused(with_first(cart(6), 3..6, &other), "different data");
    assert_refused(with_first(cart(6).seed(1), 3..6, &data), "seed 0 in one and 1");
    let shallow = ForestLearner::new(TreeLearner::cart().max_depth(2)).trees(6);
    assert_refused(with_first(shallow, 3..6, &data), "max_depth unset in one and 2");
    let pruned_on = |rows: &dt_core::Dataset, range| {
        let pruning = Pruning::ReducedError { validation: Some(rows.clone()) };
        ForestLearner::new(TreeLearner::cart().prune(pruning)).shard(range).fit(&data).unwrap()
    };
    assert_refused(merge([pruned_on(&data, 0..1), pruned_on(&other, 1..2)]), "validation");
    assert_refused(merge([]), "no forests");
}

#[test]
fn a_joined_forest_averages_all_trees_and_claims_no_score() {
    let (here, there) = (tables::numbers(0, 50), tables::numbers(1, 70));
    let (one, other) = (cart(2).fit(&here).unwrap(), cart(6).fit(&there).unwrap());
    let joined = join([one.clone(), other.clone()]).unwrap();

    let [a, b, both] = [&one, &other, &joined].map(|forest| forest.predict(&here).unwrap());
    for row in 0..here.rows() {
        let expected = 0.25 * a.numbers()[row] + 0.75 * b.numbers()[row];
        assert!((both.numbers()[row] - expected).abs() < 1e-12);
    }
    let record = joined.record();
    assert_eq!((record.rows, record.fingerprint, record.scores.len()), (120, None, 0));
    assert_eq!(record.settings["trees"], "8");

    let same_rows = join([one.clone(), one.clone()]).unwrap();
    assert_eq!(same_rows.record().rows, 50);
    assert_refused(merge([same_rows, one.clone()]), "only be joined");
    assert_refused(join([one, cart(1).fit(&tables::classes(0, 50)).unwrap()]), "differ");
}

#[test]
fn a_joined_forest_knows_the_gaps_in_the_weighted_rows_of_each_part() {
    let (full, gapped) = ([1.0, 2.0, 3.0], [1.0, 2.0, f64::NAN]);
    let part = |[a, b, c]: [[f64; 3]; 3], last_weight| {
        let columns = dt_core::Dataset::builder().numeric("a", a).numeric("b", b).numeric("c", c);
        let data = columns.numbers("y", full).build().unwrap();
        cart(1).fit(&data.with_weights(vec![1.0, 1.0, last_weight]).unwrap()).unwrap()
    };
    let parts = [
        part([full, full, gapped], 1.0),
        part([full, gapped, full], 0.0),
        part([gapped, full, gapped], 1.0),
    ];
    let gaps = parts.each_ref().map(|part| part.record().columns_with_gaps.clone());
    assert_eq!(gaps, [vec![2], vec![], vec![0, 2]]);
    assert_eq!(join(parts).unwrap().record().columns_with_gaps, [0, 2]);
}
