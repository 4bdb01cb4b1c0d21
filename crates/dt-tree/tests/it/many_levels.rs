//! Text columns of many levels, which are charged for the gain that chance would give them.

use dt_core::DatasetBuilder;
use dt_core::internal::Random;
use dt_tree::criterion::{AbsoluteError, Entropy, GainRatio, Gini, Poisson, SquaredError};
use dt_tree::{ClassWeights, Criterion, Dataset, TreeLearner};

const ROWS: usize = 4000;

fn with_levels(levels: &[usize]) -> DatasetBuilder {
    Dataset::builder().categorical("code", levels.iter().map(usize::to_string))
}

/// A stump for each criterion on a column of 400 levels. `draw` gives a row's target from its level.
fn stumps(mut draw: impl FnMut(usize) -> usize, charge: f64) -> Vec<usize> {
    let levels: Vec<usize> = (0..ROWS).map(|row| row % 400).collect();
    let targets: Vec<usize> = levels.iter().map(|&level| draw(level)).collect();
    let classes = with_levels(&levels).classes("y", targets.clone()).build().unwrap();
    let numbers = with_levels(&levels).numbers("y", targets.iter().map(|&y| y as f64));
    let numbers = numbers.build().unwrap();
    let stump = |criterion: Criterion| {
        TreeLearner::cart().criterion(criterion).level_charge(charge).max_depth(1)
    };
    let fits = [
        stump(Gini.into()).fit(&classes),
        stump(Gini.into()).class_weight(ClassWeights::Balanced).fit(&classes),
        stump(Entropy::new().into()).fit(&classes),
        stump(GainRatio::new().into()).fit(&classes),
        stump(SquaredError.into()).fit(&numbers),
        stump(Poisson.into()).fit(&numbers),
        stump(AbsoluteError.into()).fit(&numbers),
    ];
    fits.map(|tree| tree.unwrap().leaves()).into()
}

#[test]
fn noise_is_not_split_under_any_criterion_unless_the_charge_is_0() {
    let draws: [fn(&mut Random) -> usize; 3] = [
        |random| random.below(2),
        |random| usize::from(random.below(30) == 0),
        |random| random.below(25),
    ];
    for draw in draws {
        let mut random = Random::new(1);
        assert_eq!(stumps(|_| draw(&mut random), 1.25), [1; 7]);
        assert_eq!(stumps(|_| draw(&mut random), 0.0), [2; 7]);
    }
}

#[test]
fn a_real_signal_is_split_with_few_classes_or_many() {
    for classes in [2, 100] {
        let mut random = Random::new(2);
        let draw =
            |level| if random.below(10) == 0 { random.below(classes) } else { level % classes };
        assert_eq!(stumps(draw, 1.25), [2; 7], "{classes} classes");
    }
}

#[test]
fn gini_pays_its_levels_per_row_of_the_impurity_from_65_levels_on() {
    for (count, charge) in [(64, 0.0), (66, 1.25 * 64.0 / 659.0 * 0.5)] {
        let levels: Vec<usize> = (0..10 * count).map(|row| row % count).collect();
        let data = with_levels(&levels).classes("y", levels.iter().map(|level| level % 2));
        let data = data.build().unwrap();
        let leaves = |least| TreeLearner::cart().min_gain(least).fit(&data).unwrap().leaves();
        assert_eq!([leaves(0.5 - charge - 1e-9), leaves(0.5 - charge + 1e-9)], [2, 1]);
    }
}

#[test]
fn a_column_that_is_not_worth_its_charge_makes_way_for_another_draw() {
    let levels: Vec<usize> = (0..200).collect();
    let data = with_levels(&levels).numeric("x", 0..200).classes("y", (0..200).map(|x| x < 90));
    let data = data.build().unwrap();
    for seed in 0..8 {
        let tree = TreeLearner::cart().max_features(1).seed(seed).fit(&data).unwrap();
        assert_eq!(tree.root().condition().map(|test| test.column()), Some(1));
    }
}

#[test]
fn a_charge_is_refused_where_there_are_no_subsets() {
    let data = with_levels(&[0, 1]).classes("y", [0, 1]).build().unwrap();
    let error = TreeLearner::c45().level_charge(2.0).fit(&data).unwrap_err();
    assert!(error.to_string().contains("level_charge is for the subsets of cart"), "{error}");
    assert!(TreeLearner::c45().level_charge(0.0).fit(&data).is_ok());
    assert!(TreeLearner::cart().level_charge(-1.0).fit(&data).is_err());
}
