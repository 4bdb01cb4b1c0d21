//! Trained models are held to scikit-learn's partial dependence in `dt-python`'s tests.

use std::sync::Mutex;

use dt_core::Input;
use dt_explain::{Error, Observer, PartialDependence};
use dt_model::{Column, Missing, Table, Tree};

use crate::trees::*;

const GAP: f64 = f64::NAN;

/// 0 where `x` is at most 1, else 1 where `z` is at most 1, else 2. Gaps go right.
fn two_steps() -> Tree {
    let fields = vec![numeric("x"), numeric("z"), numeric("idle")];
    chain(fields, vec![cut(0, 1.0, Missing::Right), cut(1, 1.0, Missing::Right)])
}

fn table(x: &[f64], z: &[f64]) -> Table {
    let columns = [("x", x), ("z", z), ("idle", z)];
    Table::new(columns.map(|(name, values)| Column::numeric(name, values.to_vec())).into()).unwrap()
}

#[test]
fn each_value_is_given_to_every_row_and_the_answers_are_weighed() {
    let (tree, rows) = (two_steps(), table(&[0.0, 5.0, GAP, 7.0], &[0.0, 5.0, 5.0, 0.0]));
    let weights = [1.0, 2.0, 1.0, 0.0];
    let effect = |name| PartialDependence::new(&tree, name).weights(&weights[..]).effect(&rows);
    let x = effect("x").unwrap();
    assert_eq!(format!("{:?}", x.values()), "[0.0, 5.0, NaN]");
    assert_eq!(x.weights(), [1.0, 2.0, 1.0]);
    assert_eq!(x.means().column(0).to_vec(), [0.0, 1.75, 1.75]);
    assert_eq!(effect("Z").unwrap().means().column(0).to_vec(), [0.75, 1.5]);
    assert_eq!(effect("idle").unwrap().means().column(0).to_vec(), [1.5, 1.5]);
}

#[test]
fn many_values_give_the_medians_of_even_groups_and_a_common_one_takes_only_one() {
    let tree = two_steps();
    let tried = |x: Vec<f64>| {
        let effect = PartialDependence::new(&tree, "x").points(4).effect(&table(&x, &x)).unwrap();
        (effect.values().to_vec(), effect.weights().to_vec())
    };
    let rising = || (1..=9).map(f64::from);
    let even = rising().chain([10.0, 11.0, 12.0, f64::INFINITY]).collect();
    assert_eq!(tried(even), (vec![2.0, 5.0, 8.0, 11.0], vec![3.0; 4]));
    let mostly_zero = rising().chain([0.0; 91]).collect();
    assert_eq!(tried(mostly_zero), (vec![0.0, 2.0, 5.0, 8.0], vec![91.0, 3.0, 3.0, 3.0]));
}

#[test]
fn the_commonest_levels_are_tried_and_an_unseen_one_is_a_gap() {
    let job = categorical("job", &["clerk", "cook", "nurse"]);
    let sketches: Vec<Sketch<'_>> =
        vec![(multiway(0, &[1, 2]), &[4.0, 4.0]), (None, &[3.0, 1.0]), (None, &[1.0, 3.0])];
    let tree = yes_or_no(vec![job], sketches);
    let jobs = ["nurse", "nurse", "nurse", "cook", "cook", "clerk", "pilot", "pilot"];
    let rows = Table::new(vec![Column::categorical("job", jobs)]).unwrap();
    let effect = PartialDependence::new(&tree, "job").points(2).class(0).effect(&rows).unwrap();
    assert_eq!(format!("{:?}", effect.values()), "[1.0, 2.0, NaN]");
    assert_eq!(effect.means().as_slice().unwrap(), [0.75, 0.25, 0.5]);
    for text in ["mean p(no)", "nurse", "missing", "Without 1 rarer category"] {
        assert!(effect.svg().contains(&format!(">{text}</text>")), "{text}");
    }
}

#[test]
fn rows_of_many_classes_go_in_blocks_that_are_watched_and_can_be_cancelled() {
    struct Watcher(Mutex<Vec<f64>>, usize);
    impl Observer for Watcher {
        fn progress(&self, done: f64) {
            self.0.lock().unwrap().push(done);
        }
        fn is_cancelled(&self) -> bool {
            self.0.lock().unwrap().len() >= self.1
        }
    }
    let names: Vec<String> = (0..2048).map(|class| format!("{class:04}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let sketches: Vec<Sketch<'_>> =
        vec![(cut(1, 1.0, Missing::Right), &[1.0, 1.0]), (None, &[1.0]), (None, &[0.0, 1.0])];
    let tree = classifier(vec![numeric("x"), numeric("z")], ("y", &names), sketches);
    let rows = table(&[0.0; 1280], &[&[0.0; 960][..], &[5.0; 320]].concat());
    let dependence = PartialDependence::new(&tree, "x").class(1);

    let watcher = Watcher(Mutex::default(), usize::MAX);
    let mean = dependence.effect(&rows.observed(&watcher)).unwrap().means()[[0, 0]];
    assert!((mean - 0.25).abs() < 1e-12, "{mean}");
    assert_eq!(*watcher.0.lock().unwrap(), [0.5, 1.0]);
    let cancelled = dependence.effect(&rows.observed(&Watcher(Mutex::default(), 1)));
    assert_eq!(cancelled.unwrap_err(), Error::Cancelled);
}

#[test]
fn what_cannot_have_an_effect_is_refused_by_name() {
    let (tree, rows) = (two_steps(), table(&[GAP, 1.0], &[1.0, 2.0]));
    let of = |name| PartialDependence::new(&tree, name);
    for (dependence, words) in [
        (of("idel"), "did you mean \"idle\""),
        (of("y"), "\"y\" is what the model predicts"),
        (of("x").points(0), "points must be at least 1"),
        (of("x").class(0), "class is not one"),
        (of("x").weights(&[1.0, 0.0][..]), "\"x\" has no value"),
        (of("x").weights(&[1.0][..]), "1 values, but 2"),
        (of("x").weights(&[1.0, -1.0][..]), "is -1"),
        (of("x").weights(&[0.0, 0.0][..]), "no rows"),
        (of("x").weights(&[f64::MAX, f64::MAX][..]), "overflow"),
    ] {
        let refusal = dependence.effect(&rows).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}
