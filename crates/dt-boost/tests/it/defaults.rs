//! What the defaults must learn from ordinary but awkward tables.

use dt_boost::loss::{AbsoluteError, Gamma, Poisson, Tweedie};
use dt_boost::{AnyLoss, BoostLearner, Boosted, Column, Dataset, Loss, Table, Target};
use dt_core::internal::Random;

use crate::cases::{answers, table};

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], margin: f64) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= margin);
    assert!(is_near && found.len() == expected.len(), "{found:.3?}, and not {expected:.3?}");
}

/// Forty rows for each plan, with a column of noise.
fn plans(prices: &[(String, f64)]) -> Dataset {
    let (rows, mut random) = (|| prices.iter().flat_map(|it| [it; 40]), Random::new(1));
    let builder = Dataset::builder().categorical("plan", rows().map(|it| &it.0));
    let builder = builder.numeric("noise", rows().map(|_| random.unit()));
    builder.numbers("y", rows().map(|it| it.1)).build().unwrap()
}

fn prices(plans: std::ops::Range<u8>) -> Vec<(String, f64)> {
    plans.map(|plan| (format!("p{plan:02}"), f64::from(plan % 7 * 10))).collect()
}

fn quoted(model: &Boosted, prices: &[(String, f64)]) -> Vec<f64> {
    answers(model, &plans(prices)).into_iter().step_by(40).collect()
}

#[test]
fn a_rare_category_does_not_renumber_the_others_in_held_back_rows() {
    let prices = prices(0..5);
    let data = plans(&prices).select(&Vec::from_iter(39..200)).unwrap();
    let model = BoostLearner::new().learning_rate(0.3).fit(&data).unwrap();
    // The lone row shares some leaves with others.
    assert_near(&quoted(&model, &prices[1..]), &[10.0, 20.0, 30.0, 40.0], 2.0);
}

#[test]
fn added_rounds_learn_new_categories_and_leave_absent_ones_alone() {
    // With more than a dozen categories, the first model may have dropped some of them.
    for (count, kept) in [(4, 1), (30, 15)] {
        let all = prices(0..count);
        let learner = BoostLearner::new().rounds(60).learning_rate(0.3).max_leaves(8);
        let first = learner.fit(&plans(&all[..all.len() - 1])).unwrap();
        let longer = learner.add_rounds(&first, &plans(&all[kept..])).unwrap();
        assert_eq!(quoted(&longer, &all[..kept]), quoted(&first, &all[..kept]));
        let expected = Vec::from_iter(all[kept..].iter().map(|it| it.1));
        assert_near(&quoted(&longer, &all[kept..]), &expected, 1.0);
    }
}

#[test]
fn a_table_of_counts_is_learned_as_its_rows_would_be() {
    // Over 64 shops, so that chance is charged for too.
    let rate = |shop: usize| 0.05 + (shop * 37 % 90) as f64 / 100.0;
    let count = |row: usize| {
        (500.0 * if row % 2 == 1 { rate(row / 2) } else { 1.0 - rate(row / 2) }).round()
    };
    let builder =
        Dataset::builder().categorical("shop", (0..160).map(|row| format!("s{}", row / 2)));
    let data = builder
        .classes("y", (0..160).map(|row| row % 2))
        .weights((0..160).map(count))
        .build()
        .unwrap();
    let found = answers(&BoostLearner::new().fit(&data).unwrap(), &data);
    let found = Vec::from_iter(found.into_iter().skip(1).step_by(4));
    assert_near(&found, &Vec::from_iter((0..80).map(rate)), 0.08);
}

#[test]
fn the_scale_of_the_weights_changes_nothing() {
    for classes in [0, 3] {
        let data = table(1, 200, classes, true);
        let fit = |scale: f64| {
            let weights = data.weights().unwrap().iter().map(|weight| weight * scale);
            let scaled = data.clone().with_weights(weights).unwrap();
            answers(&BoostLearner::new().learning_rate(0.3).fit(&scaled).unwrap(), &data)
        };
        [1e-9, 3e7].into_iter().for_each(|scale| assert_near(&fit(scale), &fit(1.0), 1e-8));
    }
}

fn with_targets(data: &Dataset, change: impl Fn(usize, f64) -> f64) -> Dataset {
    let targets = data.target().numbers().iter().enumerate().map(|(row, &it)| change(row, it));
    Dataset::new(data.table().clone(), "y", Target::from_numbers(targets)).unwrap()
}

#[test]
fn the_scale_of_a_rate_scales_the_predictions() {
    let data = table(2, 200, 0, false);
    for loss in [AnyLoss::from(Poisson), Gamma.into(), Tweedie::default().into()] {
        let fit = |scale: f64| {
            let learner = BoostLearner::new().loss(loss.clone()).rounds(20);
            let model = learner.fit(&with_targets(&data, |_, it| it * scale)).unwrap();
            Vec::from_iter(answers(&model, &data).into_iter().map(|it| it / scale))
        };
        [1e-7, 1e5].into_iter().for_each(|scale| assert_near(&fit(scale), &fit(1.0), 1e-8));
    }
}

#[test]
fn a_wild_target_does_not_end_the_rounds() {
    let (data, held) = (table(3, 400, 0, false), table(4, 300, 0, false));
    let wild = |data| with_targets(data, |row, it| if row == 7 { 1e9 } else { it });
    let score = |model: Boosted| model.evaluate(&held).unwrap().score();
    assert!(score(BoostLearner::new().loss(AbsoluteError).fit(&wild(&data)).unwrap()) > 0.8);
    assert!(score(BoostLearner::new().validation(wild(&held)).fit(&data).unwrap()) > 0.8);
}

#[test]
fn a_loss_whose_steps_overshoot_is_an_error() {
    struct Flat(f64);
    impl Loss for Flat {
        fn value(&self, target: f64, prediction: f64) -> f64 {
            (prediction - target).powi(2) / 2.0
        }
        fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2] {
            [prediction - target, self.0]
        }
    }
    let fit =
        |hessian| BoostLearner::new().loss(Flat(hessian)).rounds(30).fit(&table(5, 500, 0, false));
    assert!(fit(0.0).unwrap_err().to_string().contains("its hessian is 0"));
    assert!(fit(1e-3).unwrap_err().to_string().contains("diverged"));
}

#[test]
fn a_loss_finds_the_side_columns_of_its_own_rows() {
    /// Starts from the least of a side column.
    struct Floor(Vec<f64>);
    impl Loss for Floor {
        fn for_rows(&self, data: &Dataset) -> dt_boost::Result<Option<Self>> {
            Ok(Some(Self(data.side_column("floor")?.values().to_vec())))
        }
        fn start(&self, rows: &mut [dt_boost::loss::Row]) -> f64 {
            rows.iter().map(|row| self.0[row.index]).fold(f64::INFINITY, f64::min)
        }
        fn value(&self, _: f64, _: f64) -> f64 {
            0.0
        }
        fn derivatives(&self, _: f64, _: f64) -> [f64; 2] {
            [0.0, 1.0]
        }
    }
    let table = Table::new(vec![Column::numeric("x", 0..9)]).unwrap();
    let data = Dataset::new(table, "y", Target::from_numbers(0..9)).unwrap();
    let later =
        data.with_side_column(Column::numeric("floor", 10..19)).unwrap().select(&[8, 6]).unwrap();
    assert_eq!(
        BoostLearner::new().loss(Floor(Vec::new())).rounds(1).fit(&later).unwrap().start(),
        [16.0]
    );
}

#[test]
fn a_step_at_zero_is_learned_exactly() {
    let mut random = Random::new(1);
    let smooth = Vec::from_iter((0..5000).map(|_| 30.0 * random.unit() - 11.0));
    let rounded = smooth.iter().map(|it| (it * 50.0).round() / 50.0).collect();
    for (x, near) in [(smooth, [-1e-9, 0.0, 1e-9]), (rounded, [-0.02, 0.0, 0.02])] {
        let with = |x: &[f64]| {
            let y =
                x.iter().map(|&it| f64::from(i8::from(it > 0.0) - i8::from(it < near[0] / 2.0)));
            Dataset::builder().numeric("x", x.to_vec()).numbers("y", y).build().unwrap()
        };
        let learner = BoostLearner::new().rounds(1).learning_rate(1.0).l2(0.0).min_samples_leaf(1);
        let zero = if x.contains(&0.0) { 0.0 } else { -1.0 };
        assert_near(
            &answers(&learner.fit(&with(&x)).unwrap(), &with(&near)),
            &[-1.0, zero, 1.0],
            1e-9,
        );
    }
}
