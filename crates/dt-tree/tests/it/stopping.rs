use dt_tree::{Dataset, Task, TreeLearner};

use crate::samples::{curve, line, mixed, textbook};

fn leaves(learner: TreeLearner, data: &Dataset) -> usize {
    learner.fit(data).unwrap().leaves()
}

/// The root's split removes a variance of 4; the left child's 1, and the right child's 0.25.
fn steps() -> Dataset {
    curve(&[0.0, 2.0, 4.5, 5.5])
}

#[test]
fn the_root_is_at_depth_zero() {
    assert_eq!(
        [0, 1, 2].map(|depth| leaves(TreeLearner::cart().max_depth(depth), &steps())),
        [1, 2, 4]
    );
}

#[test]
fn min_gain_is_the_nodes_own_and_is_met_by_equality() {
    let gains = [0.25, 0.26, 1.0, 1.01, 4.0, 4.01];
    assert_eq!(
        gains.map(|gain| leaves(TreeLearner::cart().min_gain(gain), &steps())),
        [4, 3, 3, 2, 2, 1]
    );
}

#[test]
fn min_impurity_decrease_is_weighted_by_the_nodes_share() {
    let grown = |decrease| leaves(TreeLearner::cart().min_impurity_decrease(decrease), &steps());
    assert_eq!([0.125, 0.126, 0.5, 0.51].map(grown), [4, 3, 3, 2]);
}

#[test]
fn carts_minimums_count_rows_and_not_weight() {
    let heavy = steps().with_weights([10.0; 4]).unwrap();
    assert_eq!(
        [2, 3, 4, 5].map(|rows| leaves(TreeLearner::cart().min_samples_split(rows), &heavy)),
        [4, 2, 2, 1]
    );
    assert_eq!(
        [1, 2, 3].map(|rows| leaves(TreeLearner::cart().min_samples_leaf(rows), &heavy)),
        [4, 2, 1]
    );
}

#[test]
fn a_least_leaf_rules_out_candidates_and_not_the_node() {
    let data = line("abbbbbbbbb");
    for learner in
        [TreeLearner::cart().min_samples_leaf(3), TreeLearner::cart().min_weight_fraction_leaf(0.3)]
    {
        let tree = learner.fit(&data).unwrap();
        assert_eq!(
            tree.root().children().map(|child| child.weight()).collect::<Vec<_>>(),
            [3.0, 7.0]
        );
    }
}

#[test]
fn max_leaves_splits_the_best_leaf_first_and_the_older_on_a_tie() {
    let three = |numbers: &[f64]| {
        let data = curve(numbers);
        TreeLearner::cart()
            .max_leaves(3)
            .fit(&data)
            .unwrap()
            .predict(&data)
            .unwrap()
            .numbers()
            .to_vec()
    };
    assert_eq!(three(&[0.0, 1.0, 10.0, 12.0]), [0.5, 0.5, 10.0, 12.0]);
    assert_eq!(three(&[0.0, 2.0, 10.0, 12.0]), [0.0, 2.0, 11.0, 11.0]);
}

#[test]
fn max_leaves_passes_over_a_split_with_too_many_branches() {
    let grown = |limit| leaves(TreeLearner::id3().max_leaves(limit), &textbook("weather"));
    assert_eq!([2, 3].map(grown), [1, 3]);
}

#[test]
fn best_first_with_room_for_every_leaf_grows_the_same_tree() {
    let data = mixed(5, 200, Task::Classification);
    for learner in [TreeLearner::cart().max_features(3), TreeLearner::id3()] {
        let whole = learner.fit(&data).unwrap();
        assert_eq!(learner.max_leaves(usize::MAX).fit(&data).unwrap().nodes(), whole.nodes());
    }
}

#[test]
fn constant_columns_do_not_count_among_those_drawn() {
    let builder =
        (0..9).fold(Dataset::builder(), |builder, name| builder.numeric(name.to_string(), [1; 4]));
    let data = builder.numeric("x", [1, 2, 3, 4]).classes("y", "abab".chars()).build().unwrap();
    assert!((0..10).all(|seed| leaves(TreeLearner::cart().max_features(1).seed(seed), &data) == 4));
}
