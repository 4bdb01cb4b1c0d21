use dt_model::Value;
use dt_tree::criterion::{AbsoluteError, GainRatio, Poisson};
use dt_tree::{ClassWeights, Column, Condition, Dataset, Pruning, Table, Task, Tree, TreeLearner};

use crate::samples::{curve, line, mixed, textbook};

fn tested_names(tree: &Tree) -> Vec<&str> {
    let conditions = tree.nodes().iter().filter_map(|node| node.condition());
    conditions.map(|condition| tree.schema().fields()[condition.column()].name()).collect()
}

#[test]
fn id3_on_the_loans_asks_about_the_house_and_then_the_job() {
    let tree = TreeLearner::id3().fit(&textbook("loan")).unwrap();
    assert_eq!((tested_names(&tree), tree.leaves()), (vec!["有自己的房子", "有工作"], 3));
}

#[test]
fn gain_and_gain_ratio_choose_different_roots_for_the_computers() {
    let (data, stump) = (textbook("computer"), TreeLearner::id3().max_depth(1));
    assert_eq!(tested_names(&stump.fit(&data).unwrap()), ["信用等級"]);
    assert_eq!(tested_names(&stump.criterion(GainRatio::new()).fit(&data).unwrap()), ["學生"]);
}

#[test]
fn only_cart_takes_a_split_without_gain() {
    let xor = Dataset::builder().numeric("a", [0, 0, 1, 1]).numeric("b", [0, 1, 0, 1]);
    let xor = xor.classes("y", [0, 1, 1, 0]).build().unwrap();
    assert_eq!(TreeLearner::cart().fit(&xor).unwrap().leaves(), 4);
    assert_eq!(TreeLearner::id3().fit(&xor).unwrap().leaves(), 1);
}

/// Training partitions by ranks and prediction has a kernel of its own; both must follow
/// `Condition::route`.
#[test]
fn training_and_prediction_route_rows_as_the_conditions_do() {
    let classes = [
        TreeLearner::cart(),
        TreeLearner::id3(),
        TreeLearner::c45(),
        TreeLearner::c45().multi_interval(true),
    ];
    let learners = classes.map(|learner| (learner, Task::Classification)).into_iter().chain([
        (TreeLearner::cart(), Task::Regression),
        (TreeLearner::cart().random_thresholds(true), Task::Regression),
        (TreeLearner::cart().max_leaves(30), Task::Regression),
    ]);
    for (seed, (learner, task)) in (0..).zip(learners) {
        let data = mixed(seed, 400, task);
        let tree = learner.prune(Pruning::None).fit(&data).unwrap();
        assert!(tree.leaves() > 20);
        let (table, width) = (tree.bind(&data).unwrap(), tree.schema().class_count().max(1));
        let batch = match task {
            Task::Classification => tree.predict_proba(&data).unwrap().into_iter().collect(),
            Task::Regression => tree.predict(&data).unwrap().numbers().to_vec(),
        };
        let mut arrived = vec![0.0; tree.nodes().count()];
        for (row, batch) in batch.chunks(width).enumerate() {
            let (mut walked, mut alone) = (vec![0.0; width], vec![0.0; width]);
            tree.root().descend(
                |column| table.value(row, column),
                |node, share| {
                    arrived[node.id().index()] += share * data.weight(row);
                    walked[0] += share * node.number().unwrap_or(0.0);
                    for class in node.class_totals() {
                        walked[class.class as usize] += share * (class.weight / node.weight());
                    }
                },
            );
            tree.predict_row(&table.row(row), &mut alone).unwrap();
            assert_eq!((batch, &alone), (&walked[..], &walked));
        }
        for leaf in tree.nodes().iter().filter(|node| node.is_leaf()) {
            assert!((arrived[leaf.id().index()] - leaf.weight()).abs() < 1e-9, "{leaf:?}");
        }
    }
}

#[test]
fn a_gap_mixes_the_branches_and_a_level_absent_from_the_node_stops_there() {
    let data = Dataset::builder()
        .categorical("size", ["s", "s", "s", "s", "l", "l", "l", "l"])
        .categorical("shade", ["red", "red", "red", "blue", "red", "red", "red", "green"])
        .classes("y", "aaabcccc".chars());
    let tree = TreeLearner::id3().fit(&data.build().unwrap()).unwrap();
    let columns = vec![
        Column::categorical("size", [None, Some("s"), Some("new")]),
        Column::categorical("shade", ["blue", "green", "red"]),
    ];
    let expected = dt_tree::ndarray::array![[0.0, 0.5, 0.5], [0.75, 0.25, 0.0], [0.5, 0.0, 0.5]];
    assert_eq!(tree.predict_proba(&Table::new(columns).unwrap()).unwrap(), expected);
}

#[test]
fn rows_of_weight_zero_might_as_well_not_be_there() {
    let data = mixed(3, 120, Task::Classification);
    let is_kept =
        |row: usize| data.table().columns()[8].values()[row] > 2.0 && !row.is_multiple_of(3);
    let weighted = data
        .clone()
        .with_weights((0..120).map(|row| f64::from(is_kept(row)) * data.weight(row)))
        .unwrap();
    let selected = data.select(&(0..120).filter(|&row| is_kept(row)).collect::<Vec<_>>()).unwrap();
    for learner in [TreeLearner::cart(), TreeLearner::id3(), TreeLearner::c45()] {
        let (ours, theirs) = (learner.fit(&weighted).unwrap(), learner.fit(&selected).unwrap());
        assert_eq!((ours.nodes(), ours.schema()), (theirs.nodes(), theirs.schema()));
    }
}

#[test]
fn the_scale_of_the_weights_changes_no_split() {
    let data = mixed(1, 150, Task::Classification);
    let conditions = |scale: f64| {
        let data = data.clone().with_weights((0..150).map(|row| scale * data.weight(row))).unwrap();
        let tree = TreeLearner::cart().fit(&data).unwrap();
        tree.nodes()
            .iter()
            .map(|node| node.condition().map(|test| test.into_owned()))
            .collect::<Vec<_>>()
    };
    for scale in [1e-250, 0.3, 1e250] {
        assert_eq!(conditions(scale), conditions(1.0), "{scale}");
    }
}

#[test]
fn balanced_class_weights_give_each_class_the_same_total() {
    let tree =
        TreeLearner::cart().class_weight(ClassWeights::Balanced).fit(&line("aaaaaabb")).unwrap();
    assert_eq!(tree.record().class_weights, Some(vec![8.0 / 12.0, 2.0]));
    assert!(tree.root().class_totals().iter().all(|class| (class.weight - 4.0).abs() < 1e-12));
}

#[test]
fn targets_keep_their_digits_at_any_scale_and_offset() {
    for (low, high) in [(1e-60, 3e-60), (1e15, 1e15 + 1.0), (0.1, 0.7), (-1e90, 1e90)] {
        let data = curve(&[low, low, low, high, high]);
        let tree = TreeLearner::cart().fit(&data).unwrap();
        assert_eq!((tree.leaves(), &tree.predict(&data).unwrap()), (2, data.target()));
    }
}

#[test]
fn absolute_error_predicts_the_weighted_median() {
    let median = |weights: [f64; 4]| {
        let data = curve(&[9.0, 1.0, 100.0, 3.0]).with_weights(weights).unwrap();
        let tree = TreeLearner::cart().criterion(AbsoluteError).max_depth(0).fit(&data).unwrap();
        assert!(matches!(tree.root().value(), Value::Number(_)));
        (tree.root().number().unwrap(), tree.root().impurity().unwrap())
    };
    assert_eq!(median([1.0; 4]), (6.0, 26.25));
    assert_eq!(median([1.0, 1.0, 97.0, 1.0]), (100.0, 2.87));
    assert_eq!(median([0.15, 0.1, 0.15, 0.2]).0, 6.0);
}

#[test]
fn poisson_leaves_no_branch_that_sums_to_zero() {
    let data = curve(&[0.0, 0.0, 0.0, 4.0, 9.0]);
    let tree = TreeLearner::cart().criterion(Poisson).fit(&data).unwrap();
    assert_eq!(tree.predict(&data).unwrap().numbers(), [1.0, 1.0, 1.0, 1.0, 9.0]);
}

#[test]
fn multi_interval_cuts_for_as_long_as_a_cut_pays_for_itself() {
    let root = |classes: &str| {
        let tree = TreeLearner::id3().multi_interval(true).fit(&line(classes)).unwrap();
        tree.root().condition().unwrap().into_owned()
    };
    let thresholds = Box::from([9.5, 19.5]);
    assert_eq!(
        root(&["a", "b", "c"].map(|class| class.repeat(10)).concat()),
        Condition::Intervals { column: 0, thresholds }
    );
    // Cutting "bcbc" after its first row saves 1.2 bits and costs 4.2.
    assert!(matches!(root("aaaaaaaaaabcbc"), Condition::Threshold { threshold: 9.5, .. }));
    assert_eq!(
        root(&('a'..='l').map(|class| class.to_string().repeat(10)).collect::<String>()).branches(),
        8
    );
}

#[test]
fn a_chain_grows_on_a_small_stack() {
    // Each split of alternating classes peels off one row.
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(2).stack_size(256 << 10).build().unwrap();
    let data = line(&"ab".repeat(750));
    let tree = pool.install(|| TreeLearner::cart().fit(&data)).unwrap();
    assert_eq!((tree.depth(), &tree.predict(&data).unwrap()), (1499, data.target()));
}

#[test]
fn training_trims_levels_and_takes_blank_text_for_a_gap() {
    let fit = |jobs: [Option<&str>; 5]| {
        let data = Dataset::builder().categorical("job", jobs).classes("y", [0, 1, 1, 2, 2]);
        TreeLearner::cart().fit(&data.build().unwrap()).unwrap()
    };
    let clean = fit([Some("café"), Some("cook"), Some("cook"), None, None]);
    let typed = fit(["cafe\u{301}", " cook", "cook\t", "", " "].map(Some));
    assert_eq!((typed.schema(), typed.nodes()), (clean.schema(), clean.nodes()));
}

#[test]
fn medians_follow_a_direction_and_it_rules_out_only_the_cuts_against_it() {
    use crate::samples::curve;
    let learner = TreeLearner::cart().criterion(dt_tree::criterion::AbsoluteError);
    let predicted = |learner: TreeLearner, numbers: &[f64]| {
        learner.fit(&curve(numbers)).unwrap().predict(&curve(numbers)).unwrap().numbers().to_vec()
    };
    // The means fall, through the first target alone.
    let rising = [900.0, 1.0, 1.0, 1.0, 5.0, 5.0, 5.0];
    assert_eq!(
        predicted(learner.clone().max_depth(1).increasing(["x"]), &rising),
        [1.0, 1.0, 1.0, 1.0, 5.0, 5.0, 5.0]
    );
    let noisy = Vec::from_iter((0..200).map(|x| f64::from(x * 37 % 41 - x / 3)));
    let mut falling = predicted(learner.decreasing(["x"]), &noisy);
    falling.dedup();
    assert!(falling.len() > 5 && falling.is_sorted_by(|a, b| a > b));
}
