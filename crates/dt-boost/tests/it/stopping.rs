//! The rules that users give for early stopping, and observers of the rounds.

use std::sync::Mutex;

use dt_boost::{BoostLearner, Metric, Next, Observer};

use crate::cases::table;

/// Keeps the losses, and stops at a round.
struct Follower(Mutex<Vec<f64>>, usize);

impl Observer for Follower {
    fn round(&self, round: usize, loss: f64) -> Next {
        let mut losses = self.0.lock().unwrap();
        assert_eq!(round, losses.len());
        losses.push(loss);
        if round == self.1 { Next::Stop } else { Next::Continue }
    }
}

#[test]
fn the_most_rounds_cap_the_search_and_the_model() {
    let (data, learner) = (table(0, 800, 0, false), BoostLearner::new());
    for capped in [learner.clone().max_rounds(20), learner.clone().rounds(20).patience(5)] {
        let follower = Follower(Mutex::default(), usize::MAX);
        let model = capped.fit(data.observed(&follower)).unwrap();
        assert_eq!(model.rounds(), 20);
        assert_eq!(follower.0.into_inner().unwrap()[1..], model.record().curve);
    }
    assert_eq!(learner.max_rounds(20).recipes(3).fit(&data).unwrap().rounds(), 20);
}

#[test]
fn the_search_ends_after_its_patience_by_its_metric() {
    let (data, held) = (table(0, 400, 2, true), table(1, 300, 2, true));
    let learner = BoostLearner::new().recipes(1).validation(held.clone()).patience(7);
    for (metric, sign) in [(Metric::Auc, -1.0), (Metric::Brier, 1.0)] {
        let model = learner.clone().metric(metric).fit(&data).unwrap();
        let (curve, score) =
            (&model.record().curve, model.evaluate(&held).unwrap().get(metric).unwrap());
        assert_eq!(curve.len(), model.rounds() + 7);
        assert!((curve[model.rounds() - 1] - sign * score).abs() < 1e-12);
    }
    assert_eq!(learner.clone().tolerance(10.0).fit(&data).unwrap().record().curve.len(), 8);
    assert!(
        learner.metric(Metric::R2).fit(&data).unwrap_err().to_string().contains("does not apply")
    );
}

#[test]
fn an_observer_stops_any_fit_and_otherwise_changes_nothing() {
    let (data, quick) = (table(0, 300, 3, false), BoostLearner::new().learning_rate(0.3));
    for learner in [quick.clone(), quick.clone().recipes(1), quick.rounds(30)] {
        let follower = Follower(Mutex::default(), 4);
        assert_eq!(learner.fit(data.observed(&follower)).unwrap().rounds(), 4);
        assert!(follower.0.into_inner().unwrap().is_sorted_by(|a, b| a > b));
        let followed = learner.fit(data.observed(&Follower(Mutex::default(), usize::MAX)));
        assert!(followed.unwrap() == learner.fit(&data).unwrap());
    }
}
