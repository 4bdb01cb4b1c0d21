//! Awkward input gives finite answers, and bad input an error that names its cause.

use dt_boost::loss::{Gamma, Huber, LogLoss, Poisson, Quantile, Tweedie};
use dt_boost::{AnyLoss, BoostLearner, Dataset, Loss};

use crate::cases::{answers, learner, table};

fn line(targets: impl IntoIterator<Item = f64>) -> Dataset {
    let targets = Vec::from_iter(targets);
    Dataset::builder().numeric("x", 0..targets.len()).numbers("y", targets).build().unwrap()
}

#[track_caller]
fn refused(learner: BoostLearner, data: &Dataset, words: &str) {
    let message = learner.fit(data).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn every_loss_that_the_settings_offer_is_built_in_and_scores_its_models() {
    let offered = dt_tree::internal::Setting::named("loss").unwrap().about.names;
    let refusal = "other".parse::<AnyLoss>().unwrap_err().to_string();
    assert!(refusal.contains(&format!("one of {}, not", offered.join(", "))), "{refusal}");
    for name in offered.iter().filter(|&&name| !matches!(name, "log-loss" | "squared-error")) {
        let learner = learner(1).loss(name.parse::<AnyLoss>().unwrap());
        let model = learner.fit(&line([1.0, 2.0, 4.0])).unwrap();
        assert!(model.record().own_loss().is_some(), "{name}");
    }
}

#[test]
fn a_target_that_the_loss_cannot_take_is_named() {
    refused(
        learner(1).loss(Poisson),
        &line([1.0, -2.0]),
        "loss poisson: targets may not be negative, but one is -2",
    );
    refused(learner(1).loss(Gamma), &line([1.0, 0.0]), "must be above 0");
    refused(learner(1).loss(Tweedie::default()), &line([0.0, 0.0]), "all targets are 0");
    refused(learner(1).loss(LogLoss), &line([0.0, 1.0]), "log-loss is not for regression");
    refused(learner(1).loss(Poisson), &table(0, 20, 2, false), "poisson is not for classification");
    refused(
        learner(1).loss(Poisson).validation(line([-1.0])),
        &line([1.0, 2.0]),
        "in the validation rows",
    );
    refused(learner(1), &line([1e300, -1e300]), "too large");
    assert!(Quantile::new(1.0).is_err() && Tweedie::new(2.0).is_err());
}

#[test]
fn settings_out_of_range_are_named() {
    let data = line([0.0, 1.0]);
    refused(learner(0), &data, "rounds must be at least 1");
    refused(learner(usize::MAX), &data, "trees are more than the limit");
    refused(learner(1).learning_rate(f64::NAN), &data, "learning_rate must be");
    refused(learner(1).sample_fraction(1.5), &data, "sample_fraction must be");
    refused(learner(1).max_bins(1), &data, "max_bins must be");
    let model = learner(1).fit(&data).unwrap();
    assert!(
        learner(1)
            .loss(Poisson)
            .add_rounds(&model, &data)
            .unwrap_err()
            .to_string()
            .contains("has squared-error")
    );
    let error = learner(1).increasing(["x"]).add_rounds(&model, &data).unwrap_err();
    assert!(error.to_string().contains("the model's rounds do not keep to that"));
    let quantile = |level| learner(1).loss(Quantile::new(level).unwrap());
    let error = quantile(0.9).add_rounds(&quantile(0.1).fit(&data).unwrap(), &data).unwrap_err();
    assert_eq!(error.to_string(), "loss_parameter is 0.9, but the model has 0.1");
}

#[test]
fn a_loss_that_fails_or_a_fit_that_diverges_is_an_error() {
    struct Faulty(f64, [f64; 2]);
    impl Loss for Faulty {
        fn value(&self, _: f64, _: f64) -> f64 {
            self.0
        }
        fn derivatives(&self, _: f64, _: f64) -> [f64; 2] {
            self.1
        }
    }
    let data = line((0..20).map(f64::from));
    refused(
        learner(1).loss(Faulty(0.0, [f64::NAN, 1.0])),
        &data,
        "loss Faulty: a derivative is NaN",
    );
    refused(learner(1).loss(Faulty(0.0, [1.0, -1.0])), &data, "the hessian is negative");
    refused(BoostLearner::new().loss(Faulty(f64::NAN, [1.0, 1.0])), &data, "its value is NaN");
    refused(learner(500).learning_rate(50.0), &data, "diverged");
}

#[test]
fn separate_classes_and_a_class_of_one_row_give_probabilities() {
    for labels in ["aaaaaaaabbbbbbbb", "aaaaaaaabbbbbbbc", "ab"] {
        let data = Dataset::builder()
            .numeric("x", 0..labels.len())
            .classes("y", labels.chars())
            .build()
            .unwrap();
        for learner in [
            BoostLearner::new().learning_rate(0.5),
            learner(300).learning_rate(1.0).l2(0.0).min_samples_leaf(1),
        ] {
            let model = learner.fit(&data).unwrap();
            assert!(answers(&model, &data).iter().all(|it| (0.0..=1.0).contains(it)), "{labels}");
        }
    }
}

#[test]
fn one_enormous_target_leaves_the_others_their_fit() {
    let usual = |row: usize| 1.0 + f64::from(row >= 3000);
    let data = line((0..6000).map(|row| if row == 0 { 1e12 } else { usual(row) }));
    for name in ["squared-error", "absolute-error", "huber", "poisson", "gamma", "tweedie"] {
        let learner = learner(60).loss(name.parse::<AnyLoss>().unwrap()).learning_rate(0.8).l2(0.0);
        let found = answers(&learner.max_leaves(4).fit(&data).unwrap(), &data);
        assert!(found.iter().all(|it| it.is_finite()), "{name}");
        assert!(
            [1500, 4500].iter().all(|&row| (found[row] - usual(row)).abs() < 0.01),
            "{name}: {}",
            found[1500]
        );
    }
}

#[test]
fn under_the_huber_loss_a_wild_target_does_not_take_its_neighbour_along() {
    let data = line((0..40).map(|row| if row == 0 { 1e9 } else { f64::from(row) }));
    let model = learner(30).loss(Huber::default()).min_samples_leaf(2).fit(&data).unwrap();
    assert!(answers(&model, &data)[1] < 100.0);
}
