//! The race of recipes, its blend, and the columns that it derives.

use dt_boost::dt_model::Derived;
use dt_boost::loss::{Gamma, Poisson, Quantile, Tweedie};
use dt_boost::{AnyLoss, BoostLearner, Boosted, Column, Dataset, MaxFeatures, Table, Target};
use dt_core::internal::Random;

use crate::cases::{answers, table};

fn quick() -> BoostLearner {
    BoostLearner::new().learning_rate(0.3)
}

fn uniform<const N: usize>(seed: u64, rows: usize) -> Vec<[f64; N]> {
    let mut random = Random::new(seed);
    (0..rows).map(|_| [(); N].map(|()| random.unit())).collect()
}

/// Columns `x0`, `x1` and so on, and a target that is made of them and one more number.
fn numbers(seed: u64, rows: usize, target: impl Fn([f64; 5]) -> f64) -> Dataset {
    let rows = uniform(seed, rows);
    let column = |at: usize| Column::numeric(format!("x{at}"), rows.iter().map(|row| row[at]));
    let table = Table::new((0..4).map(column).collect()).unwrap();
    Dataset::new(table, "y", Target::from_numbers(rows.iter().map(|&row| target(row)))).unwrap()
}

/// A column of so many shops and one of noise. `rate` gives a shop's share of the second class.
fn shops(seed: u64, rows: usize, count: usize, rate: impl Fn(usize) -> f64) -> Dataset {
    let draws = uniform::<2>(seed, rows);
    let classes = (0..rows).map(|row| u8::from(draws[row][0] < rate(row % count)));
    let names = (0..rows).map(|row| format!("shop {}", row % count));
    let builder = Dataset::builder().categorical("shop", names);
    builder.numeric("x", draws.iter().map(|it| it[1])).classes("y", classes).build().unwrap()
}

fn error(model: &Boosted, data: &Dataset) -> f64 {
    let rows = answers(model, data).into_iter().zip(data.target().numbers());
    (rows.map(|(found, target)| (found - target).powi(2)).sum::<f64>() / data.rows() as f64).sqrt()
}

fn has(model: &Boosted, is_kind: impl Fn(&Derived) -> bool) -> bool {
    model.schema().derived().any(is_kind)
}

fn is_cross(derived: &Derived) -> bool {
    derived.sources().len() > 1
}

fn is_statistic(derived: &Derived) -> bool {
    matches!(derived, Derived::Statistic(_))
}

#[test]
fn a_race_gives_the_same_model_on_any_number_of_threads() {
    for data in [table(0, 9000, 4, true), shops(1, 3000, 100, |shop| (shop % 10) as f64 / 10.0)] {
        let fit = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| quick().max_leaves(8).fit(&data).unwrap())
        };
        assert_eq!(fit(1), fit(7));
    }
}

#[test]
fn every_member_keeps_the_given_settings() {
    let model = quick().max_leaves(5).min_samples_leaf(40).fit(&table(1, 1500, 0, false)).unwrap();
    let nodes = || model.trees().iter().flat_map(|tree| tree.iter());
    assert!(model.trees().iter().all(|tree| tree.count() <= 9));
    assert!(nodes().all(|node| node.weight() >= 40.0));
    let settings = &model.record().settings;
    assert!(settings["blend"].contains("5 leaves") && !settings.contains_key("l2"), "{settings:?}");
}

#[test]
fn one_dominant_column_does_not_drown_the_others() {
    let target = |[a, b, _, _, noise]: [f64; 5]| 1000.0 * (3.0 * a).floor() + 10.0 * b + noise;
    let steps = |data: Dataset| {
        let mut columns = data.table().columns().to_vec();
        columns[0] = Column::numeric("x0", columns[0].values().iter().map(|it| (3.0 * it).floor()));
        Dataset::new(Table::new(columns).unwrap(), "y", data.target().clone()).unwrap()
    };
    for (learner, most) in [(BoostLearner::new(), 0.35), (BoostLearner::new().rounds(150), 0.4)] {
        let model = learner.fit(&steps(numbers(2, 2000, target))).unwrap();
        // The noise alone is 0.29.
        assert!(error(&model, &steps(numbers(3, 1000, target))) < most);
        assert!(model.importances()[0] > 0.99);
    }
}

#[test]
fn many_classes_take_one_tree_a_round_and_more_can_be_added() {
    let (data, fresh) = (table(4, 900, 6, true), table(5, 900, 6, false));
    let model = quick().fit(&data).unwrap();
    let apart = quick().recipes(1).fit(&data).unwrap();
    assert_eq!([model.trees_per_round(), apart.trees_per_round()], [1, data.schema().outputs()]);
    let score = |model: &Boosted| model.evaluate(&fresh).unwrap().score();
    assert!(score(&model) > score(&apart) - 0.02, "{} and {}", score(&model), score(&apart));

    let plain = |rounds| quick().vector_leaves(true).sample_fraction(0.8).rounds(rounds);
    let longer = plain(4).add_rounds(&plain(3).fit(&data).unwrap(), &data).unwrap();
    assert_eq!(longer, plain(7).fit(&data).unwrap());
    let error = plain(1).add_rounds(&apart, &data).unwrap_err().to_string();
    assert!(error.starts_with("vector_leaves cannot change"), "{error}");
}

#[test]
fn a_vector_leaf_takes_newtons_step_for_each_class() {
    let builder = Dataset::builder().numeric("x", [0, 0, 0, 1, 1, 1]);
    let data = builder.classes("y", "aabbcc".chars()).build().unwrap();
    let learner = BoostLearner::new().vector_leaves(true).learning_rate(1.0).l2(0.0).rounds(1);
    // Some seed's halves are not alike on both sides.
    let models = (0..4).map(|seed| learner.clone().seed(seed).fit(&data).unwrap());
    let model = models.max_by_key(|model| model.leaves()).unwrap();
    // On the left G is 1 − 2, 1 − 1 and 1 − 0, and H is 3 × 2/9.
    let left = model.trees()[0].root().child(0).vector();
    assert!(left.iter().zip([1.5, 0.0, -1.5]).all(|(a, b)| (a - b).abs() < 1e-12), "{left:?}");
}

#[test]
fn statistics_find_a_few_strong_categories_among_many() {
    let data = shops(6, 8000, 400, |shop| if shop < 4 { 0.9 } else { 0.05 });
    let model = BoostLearner::new().fit(&data).unwrap();
    let shares = Vec::from_iter(answers(&model, &data).into_iter().skip(1).step_by(2).take(400));
    assert!(shares[..4].iter().sum::<f64>() > 2.4 && shares[4..].iter().sum::<f64>() < 30.0);
    assert!(has(&model, is_statistic));
    assert!(!has(&quick().statistics(false).fit(&data).unwrap(), is_statistic));
}

#[test]
fn a_category_for_every_two_rows_of_noise_teaches_nothing() {
    for seed in 0..4 {
        let model = quick().fit(&shops(seed, 2000, 1000, |_| 0.5)).unwrap();
        let lowest = model.record().curve.iter().copied().fold(f64::INFINITY, f64::min);
        let fresh = model.evaluate(&shops(seed + 10, 2000, 1000, |_| 0.5)).unwrap();
        let loss = fresh.get(dt_boost::dt_model::Metric::LogLoss).unwrap();
        assert!(lowest > 0.68 && loss < 0.71, "{lowest} held back, and {loss} on new rows");
    }
}

#[test]
fn a_category_that_is_a_group_gets_no_statistic() {
    let data = shops(7, 2000, 100, |shop| (shop % 2) as f64);
    let grouped = data.clone().with_groups(&data.table().columns()[0]).unwrap();
    assert!(has(&quick().fit(&data).unwrap(), is_statistic));
    let model = quick().fit(&grouped).unwrap();
    assert!(!has(&model, is_statistic) && model.record().curve.iter().all(|&loss| loss > 0.6));
}

#[test]
fn a_statistic_lists_no_category_of_one_row() {
    let name =
        |row: usize| if row < 300 { format!("lone {row}") } else { format!("s{}", row % 300) };
    let draws = uniform::<1>(8, 3000);
    let targets = (0..3000).map(|row| (row % 300 % 7) as f64 + 9.0 * draws[row][0]);
    let data = Dataset::builder().categorical("shop", (0..3000).map(name)).numbers("y", targets);
    let model = quick().fit(&data.build().unwrap()).unwrap();
    let names = model.schema().fields()[0].levels().unwrap().names();
    assert!(has(&model, is_statistic));
    for derived in model.schema().derived() {
        let Derived::Statistic(statistic) = derived else { continue };
        assert!(statistic.entries().iter().all(|(key, _)| names[key[0] as usize].starts_with('s')));
    }
}

#[test]
fn crosses_follow_a_diagonal_unless_they_are_ruled_out() {
    let target = |[a, b, _, _, noise]: [f64; 5]| (12.0 * (a - b)).sin() + noise / 10.0;
    let (data, fresh) = (numbers(9, 1000, target), numbers(10, 1000, target));
    let [with, without] = [true, false].map(|it| quick().crosses(it).fit(&data).unwrap());
    assert!(has(&with, is_cross) && !has(&without, is_cross));
    assert!(error(&with, &fresh) < 0.6 * error(&without, &fresh));
    assert!(!has(&quick().max_depth(2).fit(&data).unwrap(), is_cross));
}

#[test]
fn a_blend_keeps_a_monotonic_constraint() {
    let data = numbers(11, 1000, |[a, b, c, _, noise]| {
        a + (9.0 * (a - b)).sin() / 4.0 + (12.0 * (b - c)).sin() + noise / 10.0
    });
    let model = quick().increasing(["x0"]).fit(&data).unwrap();
    assert!(has(&model, is_cross));
    for [b, c, d] in uniform(12, 50) {
        let rows = Vec::from_iter((0..100).map(|step| [f64::from(step) / 100.0, b, c, d]));
        assert!(model.predict(&rows).unwrap().numbers().is_sorted());
    }
}

#[test]
fn a_wide_table_is_narrowed_to_the_columns_that_matter() {
    let of = |seed| {
        let rows = uniform::<300>(seed, 200);
        let column = |at: usize| Column::numeric(format!("x{at}"), rows.iter().map(|row| row[at]));
        let targets = Target::from_numbers(rows.iter().map(|row| 2.0 * row[7] + row[290]));
        Dataset::new(Table::new((0..300).map(column).collect()).unwrap(), "y", targets).unwrap()
    };
    assert!(quick().fit(&of(13)).unwrap().evaluate(&of(14)).unwrap().score() > 0.9);
}

#[test]
fn the_class_may_lie_in_the_tail_of_a_column() {
    let builder = Dataset::builder().numeric("amount", 0..20_000);
    let data = builder.classes("y", (0..20_000).map(|row| row >= 19_970)).build().unwrap();
    let model = quick().rounds(30).max_features(MaxFeatures::All).fit(&data).unwrap();
    let shares = Vec::from_iter(answers(&model, &data).into_iter().skip(1).step_by(2));
    assert!(shares[19_976..].iter().all(|&it| it > 0.5) && shares[19_960] < 0.1);
}

#[test]
fn under_the_exp_link_predictions_add_up_to_the_total() {
    let data = numbers(15, 1000, |[a, _, _, _, noise]| 0.01 + (2.0 * a).exp() * noise.powi(12));
    let total: f64 = data.target().numbers().iter().sum();
    for loss in [AnyLoss::from(Poisson), Gamma.into(), Tweedie::default().into()] {
        let of = |rounds| quick().loss(loss.clone()).rounds(rounds);
        let longer = of(10).add_rounds(&of(10).fit(&data).unwrap(), &data).unwrap();
        assert_eq!(longer, of(20).fit(&data).unwrap());
        for model in [quick().loss(loss.clone()).fit(&data).unwrap(), longer] {
            assert!((answers(&model, &data).iter().sum::<f64>() / total - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn a_quantile_covers_its_share_of_new_rows() {
    let target = |[a, b, c, _, noise]: [f64; 5]| (6.0 * a).sin() + 3.0 * b * c + noise / 2.0;
    let (data, fresh) = (numbers(16, 2000, target), numbers(17, 5000, target));
    for level in [0.05, 0.9] {
        let model = quick().loss(Quantile::new(level).unwrap()).fit(&data).unwrap();
        let rows = answers(&model, &fresh).into_iter().zip(fresh.target().numbers());
        let covered = rows.filter(|&(bound, &target)| target <= bound).count() as f64 / 5000.0;
        assert!((covered - level).abs() < 0.025, "{covered} for {level}");
    }
}

#[test]
fn settings_that_contradict_each_other_are_named() {
    let refusal = |it: BoostLearner| it.fit(&table(0, 20, 0, false)).unwrap_err().to_string();
    assert!(refusal(quick().recipes(3).rounds(5)).starts_with("recipes race under early stopping"));
    assert!(refusal(quick().recipes(17)).starts_with("recipes must be from 1 to 16"));
    assert!(
        refusal(quick().thresholds(2).random_thresholds(true)).starts_with("thresholds does not")
    );
    assert!(refusal(quick().vector_leaves(true).loss(Poisson)).contains("needs the log loss"));
}

#[test]
fn a_dozen_rows_that_separate_give_no_certainty() {
    let builder = Dataset::builder().numeric("x", (0..12).map(|row| row % 2 * 100 + row));
    let data = builder.classes("y", (0..12).map(|row| row % 2)).build().unwrap();
    let shares = answers(&BoostLearner::new().fit(&data).unwrap(), &data);
    assert!(shares.iter().all(|&share| share > 0.005) && shares[0] > 0.9, "{shares:?}");
}
