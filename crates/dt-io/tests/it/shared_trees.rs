//! Several targets in trees whose leaves hold vectors.

use dt_core::internal::Random;
use dt_core::{Column, Target};
use dt_ensemble::ForestLearner;
use dt_io::internal::{joint_from_bytes, joint_to_bytes};
use dt_io::{Dataset, Joint, ModelFormat, Table, Task, to_bytes};
use dt_tree::TreeLearner;

const ROWS: usize = 120;
const TARGETS: usize = 6;

/// Weighted rows with missing values, categories and dates. The targets have from 2 to 4 classes.
fn data(task: Task) -> Dataset {
    let mut random = Random::new(7);
    let mut draw = |count: usize| {
        let mut values = Vec::from_iter((0..ROWS).map(|row| row % count));
        random.shuffle(&mut values);
        values
    };
    let table = Table::new(vec![
        Column::numeric("size", draw(40).into_iter().map(|it| (it > 3).then_some(it))),
        Column::categorical("shop", draw(20).into_iter().map(|it| format!("s{it}"))),
        Column::date("day", draw(90).into_iter().map(|it| it * 86_400)),
    ]);
    let weights = Vec::from_iter(draw(9).into_iter().map(|it| 0.1 + it as f64 / 7.0));
    let mut target = |at: usize| match task {
        Task::Classification => Target::from_labels(draw(2 + at % 3)).unwrap(),
        Task::Regression => Target::from_numbers(draw(50).into_iter().map(|it| it as f64 / 3.0)),
    };
    let first = Dataset::new(table.unwrap(), "y0", target(0)).unwrap();
    let all =
        (1..TARGETS).fold(first, |all, at| all.and_target(format!("y{at}"), target(at)).unwrap());
    all.with_weights(weights).unwrap()
}

fn models(data: &Dataset) -> Vec<Joint> {
    let trees = [TreeLearner::cart(), TreeLearner::cart().max_depth(3).shrink(5.0)];
    let fit = |tree: TreeLearner| {
        [tree.fit_joint(data), ForestLearner::new(tree).trees(7).fit_joint(data)]
    };
    trees.into_iter().flat_map(fit).map(Result::unwrap).collect()
}

#[test]
fn one_descent_gives_each_target_the_bits_of_its_own_model() {
    for data in [Task::Classification, Task::Regression].map(data) {
        for joint in models(&data) {
            let alone = Vec::from_iter(joint.models().iter().map(|it| it.predict(&data).unwrap()));
            assert_eq!(joint.predict(&data).unwrap(), alone);
            let alone = joint.models().iter().map(|it| it.predict_proba(&data).ok());
            assert_eq!(joint.predict_proba(&data).ok(), alone.collect());
        }
    }
}

#[test]
fn a_file_holds_the_splits_once() {
    for data in [Task::Classification, Task::Regression].map(data) {
        for joint in models(&data) {
            for format in [ModelFormat::Binary, ModelFormat::Json] {
                let bytes = joint_to_bytes(&joint, format).unwrap();
                assert!(joint_from_bytes(&bytes).unwrap() == joint);
            }
            let splits =
                |json: Vec<u8>| String::from_utf8(json).unwrap().matches("\"children\"").count();
            let one = to_bytes(&joint.models()[3], ModelFormat::Json).unwrap();
            assert!(dt_io::from_bytes(&one).unwrap() == joint.models()[3]);
            assert_eq!(splits(joint_to_bytes(&joint, ModelFormat::Json).unwrap()), splits(one));
        }
    }
}

#[test]
fn out_of_bag_scores_are_those_of_each_target_alone() {
    for data in [Task::Classification, Task::Regression].map(data) {
        let learner = ForestLearner::default().trees(30);
        let joint = learner.fit_joint(&data).unwrap();
        for (model, data) in joint.models().iter().zip(data.by_target().unwrap()) {
            let alone = learner.out_of_bag(model.as_forest().unwrap(), &data).unwrap();
            assert!(alone.score().is_some());
            assert_eq!(model.record().scores, alone.scores());
        }
    }
}

#[test]
fn a_leaf_must_answer_for_every_target() {
    let load = |classes: &str, leaf: &str| {
        let head = |name| {
            format!(r#""format":"dt","version":3,"schema":{{"target":"{name}","classes":{classes}"#)
        };
        let (first, second) = (head("a"), head("b"));
        let json = format!(
            r#"{{{first},"columns":[]}},"trees":[[{{"weight":4,{leaf}}}]],"further":[{{{second}}}}}]}}"#
        );
        joint_from_bytes(json.as_bytes())
    };
    let joint = load("null", r#""values":[1,2]"#).unwrap();
    assert_eq!(joint.model("b").unwrap().trees()[0].root().number(), Some(2.0));
    let joint = load("[0,1]", r#""classes":[[1,4],[2,3],[3,1]]"#).unwrap();
    assert_eq!(joint.model("b").unwrap().trees()[0].root().class(), Some(0));

    for leaf in
        [r#""value":1"#, r#""values":[1]"#, r#""values":[1,2,3]"#, r#""classes":[[0,4],[1,4]]"#]
    {
        assert!(load("null", leaf).is_err(), "{leaf}");
        assert!(load("[0,1]", leaf).is_err(), "{leaf}");
    }
}
