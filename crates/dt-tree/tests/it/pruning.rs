use dt_core::criterion::{AbsoluteError, GainRatio};
use dt_core::internal::Random;
use dt_core::{Dataset, Error};
use dt_model::{Metric, Tree};
use dt_tree::{Algorithm, Alpha, ClassWeights, Cost, Pruning, TreeLearner};

/// A step at x = 0.5, more or less high by `kind`, under noise. `x` has gaps.
fn table(seed: u64, rows: usize, classes: bool) -> Dataset {
    let mut random = Random::new(seed);
    let [x, kind, other, noise] =
        [(); 4].map(|()| Vec::from_iter((0..rows).map(|_| random.unit())));
    let y = (0..rows).map(|row| x[row].round() + 0.4 * kind[row].round() + 1.5 * noise[row]);
    let builder = Dataset::builder()
        .numeric("x", x.iter().map(|&x| if random.below(12) == 0 { f64::NAN } else { x }))
        .categorical("kind", kind.iter().map(|kind| ["a", "b", "c", "d"][(kind * 4.0) as usize]))
        .numeric("other", other);
    let builder = match classes {
        true => builder.classes("y", y.map(|y| y > 1.3)),
        false => builder.numbers("y", y),
    };
    builder.build().unwrap()
}

fn through_a_file(tree: &Tree) -> Tree {
    let bytes = dt_io::to_bytes(tree, dt_io::ModelFormat::Json).unwrap();
    dt_io::from_bytes(&bytes).unwrap().tree(0).unwrap()
}

#[test]
fn pruning_a_loaded_tree_equals_pruning_while_training() {
    for seed in 0..9 {
        let data =
            table(seed, 200, true).with_weights((0..200).map(|row| f64::from(row % 4))).unwrap();
        let validation = table(seed + 100, 80, true);
        let algorithm = [Algorithm::Cart, Algorithm::Id3, Algorithm::C45][seed as usize % 3];
        let learner = TreeLearner::new(algorithm).criterion(GainRatio::new());
        let learner = learner.class_weight(ClassWeights::Balanced);
        let fit = |pruning| learner.clone().prune(pruning).fit(&data).unwrap();
        let loaded = through_a_file(&fit(Pruning::None));

        for (later, pruning) in [
            (
                dt_prune::cost_complexity(&loaded, 0.04, Cost::Impurity),
                Pruning::cost_complexity(0.04),
            ),
            (
                dt_prune::error_based_with_raising(&loaded, 0.05, &data, &GainRatio::new()),
                Pruning::ErrorBased { confidence: 0.05 },
            ),
            (
                dt_prune::reduced_error(&loaded, &validation),
                Pruning::ReducedError { validation: Some(validation.clone()) },
            ),
        ] {
            let during = fit(pruning);
            assert!(during.leaves() < loaded.leaves(), "{algorithm:?}: {:?}", during.record());
            assert_eq!(later.unwrap(), during);
        }
    }
}

#[test]
fn the_table_holds_what_refitting_on_each_fold_scores() {
    for (learner, classes, metric) in [
        (TreeLearner::cart(), true, Metric::Accuracy),
        (TreeLearner::cart(), true, Metric::Brier),
        (TreeLearner::cart(), false, Metric::MeanSquaredError),
        (TreeLearner::cart().criterion(AbsoluteError), false, Metric::MeanAbsoluteError),
    ] {
        let (learner, data) = (learner.max_depth(4).seed(5), table(1, 120, classes));
        let alpha = Alpha::CrossValidated { folds: 4 };
        let pruning = Pruning::CostComplexity { alpha, cost: Cost::Impurity };
        let tree = learner.clone().prune(pruning).fit(&data).unwrap();
        let (steps, folds) =
            (&tree.record().pruning, data.folds(4, 5).unwrap().map(Result::unwrap));
        let folds: Vec<_> =
            folds.map(|(training, test)| (learner.fit(&training).unwrap(), test)).collect();

        for (at, step) in steps.iter().enumerate() {
            let alpha = steps.get(at + 1).map_or(1e9, |next| (step.alpha * next.alpha).sqrt());
            let score = |(tree, test): &(Tree, Dataset)| {
                let pruned = dt_prune::cost_complexity(tree, alpha, Cost::Impurity).unwrap();
                pruned.evaluate(test).unwrap().get(metric).unwrap()
            };
            let mean = folds.iter().map(score).sum::<f64>() / 4.0;
            let variance = folds.iter().map(|fold| (score(fold) - mean).powi(2)).sum::<f64>() / 3.0;
            let (score, error) = match metric {
                Metric::Brier => (step.brier.unwrap(), step.brier_standard_error.unwrap()),
                _ => (step.score, step.standard_error),
            };
            assert!((score - mean).abs() < 1e-9, "{metric}: {step:?} against {mean}");
            assert!((error - (variance / 4.0).sqrt()).abs() < 1e-9);
        }
        assert_eq!(tree.record().scores[usize::from(metric == Metric::Brier)].metric, metric);
    }
}

#[test]
fn the_chosen_tree_is_the_smallest_that_scores_well_enough() {
    for seed in 0..4 {
        let data = table(seed, 200, true);
        let rules = [Alpha::CrossValidated { folds: 5 }, Alpha::OneStandardError { folds: 5 }];
        for (alpha, errors) in rules.into_iter().zip([0.0, 1.0]) {
            let pruning = Pruning::CostComplexity { alpha, cost: Cost::Error };
            let learner = TreeLearner::cart().score(Metric::Accuracy);
            let tree = learner.prune(pruning).fit(&data).unwrap();
            let (record, steps) = (tree.record(), &tree.record().pruning);
            let smallest =
                |least: f64| steps.iter().rfind(|step| step.score > least - 1e-9).unwrap();
            let best = smallest(steps.iter().map(|step| step.score).fold(0.0, f64::max));
            let chosen = smallest(best.score - errors * best.standard_error);

            assert_eq!((tree.leaves() as u64, record.alpha), (chosen.leaves, Some(chosen.alpha)));
            assert_eq!((record.scores[0].value, record.scores[0].rows), (chosen.score, 200));
        }
    }
}

#[test]
fn the_brier_score_keeps_the_split_of_a_rare_class_where_accuracy_drops_it() {
    // One row in 50 is bad below 1,000, and one in 5 above.
    let is_bad = |x: u32| x.is_multiple_of(if x < 1000 { 50 } else { 5 });
    let data = Dataset::builder().numeric("x", (0..2000).map(|x| x / 1000));
    let data = data.classes("bad", (0..2000).map(is_bad)).build().unwrap();
    let learner = TreeLearner::cart().prune(Pruning::cross_validated());
    let tree = learner.fit(&data).unwrap();
    assert_eq!(tree.leaves(), 2);
    let [accuracy, brier] = tree.record().scores[..] else { panic!("two scores") };
    assert!((accuracy.value - 0.89).abs() < 1e-12);
    assert!((brier.value - (0.02 * 0.98 + 0.2 * 0.8) / 2.0).abs() < 1e-3);
    assert_eq!(learner.clone().score(Metric::Accuracy).fit(&data).unwrap().leaves(), 1);

    let refusal = |metric, data| learner.clone().score(metric).fit(data).unwrap_err().to_string();
    assert!(refusal(Metric::Auc, &data).contains("not the AUC"));
    assert!(refusal(Metric::Brier, &table(0, 20, false)).contains("is for classes"));
}

#[test]
fn every_pruner_gives_a_smaller_tree_that_does_better_on_new_rows() {
    let (training, test) = (table(0, 600, true), table(1, 3000, true));
    let fit = |pruning| TreeLearner::cart().prune(pruning).fit(&training).unwrap();
    let (full, score) = (fit(Pruning::None), |tree: &Tree| tree.evaluate(&test).unwrap().score());
    for pruning in [Pruning::cross_validated(), Pruning::reduced_error(), Pruning::error_based()] {
        let pruned = fit(pruning);
        assert!(pruned.leaves() < full.leaves() && score(&pruned) > score(&full) + 0.01);
    }
}

#[test]
fn reduced_error_pruning_holds_back_a_quarter_of_each_class() {
    let data = table(0, 200, true);
    let (training, validation) = data.split(0.25, 3).unwrap();
    let expected =
        dt_prune::reduced_error(&TreeLearner::cart().fit(&training).unwrap(), &validation);
    let tree = TreeLearner::cart().seed(3).prune(Pruning::reduced_error()).fit(&data).unwrap();
    assert_eq!(tree.nodes(), expected.unwrap().nodes());
}

#[test]
fn cross_validation_is_recommended_for_cart_from_100_rows_with_weight() {
    let data = table(0, 100, true);
    let fewer = data.clone().with_weights((0..100).map(f64::from)).unwrap();
    assert_eq!(Pruning::recommended(Algorithm::Cart, &data), Pruning::cross_validated());
    assert_eq!(Pruning::recommended(Algorithm::Cart, &fewer), Pruning::None);
    assert_eq!(Pruning::recommended(Algorithm::Id3, &data), Pruning::None);
    assert_eq!(Pruning::recommended(Algorithm::C45, &fewer), Pruning::error_based());
}

#[test]
fn pruning_that_does_not_suit_the_data_is_refused() {
    let refusal =
        |pruning| TreeLearner::cart().prune(pruning).fit(&table(0, 8, false)).unwrap_err();
    for (pruning, words) in [
        (Pruning::error_based(), "only for classes"),
        (
            Pruning::CostComplexity { alpha: Alpha::Fixed(0.1), cost: Cost::Error },
            "only for classes",
        ),
        (Pruning::cost_complexity(-1.0), "alpha must be"),
        (Pruning::cross_validated(), "more than the 8 rows"),
    ] {
        let message = refusal(pruning).to_string();
        assert!(message.contains(words), "{message}");
    }
    let lacking = Dataset::builder().numeric("x", [1.0]).numbers("y", [1.0]).build().unwrap();
    let error = refusal(Pruning::ReducedError { validation: Some(lacking) });
    assert!(matches!(error, Error::UnknownColumn { name, .. } if name == "kind"));
}
