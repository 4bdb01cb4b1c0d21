//! Offsets and exposures.

use dt_boost::loss::Poisson;
use dt_boost::{BoostLearner, Dataset};
use dt_core::internal::Random;

use crate::cases::{answers, learner};

/// The columns `x` and `o`, and a target, from two draws and some noise.
fn table(row: impl Fn(f64, f64, f64) -> [f64; 2]) -> Dataset {
    let mut random = Random::new(3);
    let draws = Vec::from_iter((0..600).map(|_| [(); 3].map(|()| random.unit())));
    let cells =
        |at: usize| Vec::from_iter(draws.iter().map(|&[x, other, noise]| row(x, other, noise)[at]));
    Dataset::builder()
        .numeric("o", cells(0))
        .numeric("x", draws.iter().map(|it| it[0]))
        .numbers("y", cells(1))
        .build()
        .unwrap()
}

fn assert_close(found: impl IntoIterator<Item = f64>, expected: Vec<f64>) {
    found
        .into_iter()
        .zip(expected)
        .for_each(|(a, b)| assert!((a - b).abs() < 1e-7, "{a} is not {b}"));
}

#[test]
fn under_the_squared_error_an_offset_comes_off_the_target() {
    let with = table(|x, other, noise| [50.0 * other, 50.0 * other + x * x + noise]);
    let without = table(|x, _, noise| [0.0, x * x + noise]);
    for learner in [learner(8), BoostLearner::new().recipes(1)] {
        let model = learner.clone().offset("o").fit(&with).unwrap();
        let offsets = with.table().columns()[0].values();
        let net = answers(&model, &with).into_iter().zip(offsets).map(|(it, offset)| it - offset);
        assert_close(net, answers(&learner.fit(&without).unwrap(), &without));
    }
}

#[test]
fn an_exposure_scales_a_rate_and_the_total_is_kept() {
    let claims = |x: f64, years: f64, noise: f64| (years * (1.0 + 2.0 * x) + noise).floor();
    let data = table(|x, other, noise| [0.1 + other, claims(x, 0.1 + other, noise)]);
    let logs = table(|x, other, noise| [(0.1 + other).ln(), claims(x, 0.1 + other, noise)]);
    let model = BoostLearner::new().exposure("o").fit(&data).unwrap();
    let total: f64 = data.target().numbers().iter().sum();
    assert_close([answers(&model, &data).iter().sum()], vec![total]);
    let found = model.predict(&[[1.0, 0.5], [3.0, 0.5]]).unwrap();
    assert_close([3.0 * found.numbers()[0]], vec![found.numbers()[1]]);
    assert!((found.numbers()[0] - 2.0).abs() < 0.3);

    let by_logs = learner(5).loss(Poisson).offset("o").fit(&logs).unwrap();
    let halves =
        learner(3).add_rounds(&learner(2).exposure("o").fit(&data).unwrap(), &data).unwrap();
    assert_close(answers(&halves, &data), answers(&by_logs, &logs));
}

#[test]
fn an_exposure_that_is_not_above_0_is_refused_by_its_cause() {
    let model = learner(1).exposure("o").fit(&table(|_, _, _| [1.0, 1.0])).unwrap();
    for (bad, cause) in [(0.0, "is 0"), (-1.0, "is negative"), (f64::NAN, "is missing")] {
        let data = table(|x, _, _| [if x < 0.01 { bad } else { 1.0 }, 1.0]);
        let errors = [learner(1).exposure("o").fit(&data).err(), model.predict(&data).err()];
        for error in errors.into_iter().chain([model.predict_row(&[bad, 0.0], &mut [0.0]).err()]) {
            assert!(error.unwrap().to_string().contains(&format!("the exposure \"o\" {cause}")));
        }
    }
}
