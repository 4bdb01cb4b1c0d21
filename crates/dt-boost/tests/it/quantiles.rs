//! Several quantiles in one model.

use dt_boost::BoostLearner;

use crate::cases::{learner, table};

#[test]
fn they_are_those_of_separate_fits_in_rising_order() {
    let (data, levels) = (table(1, 300, 0, true), [0.45, 0.5, 0.55]);
    let model = learner(6).quantiles([0.55, 0.45, 0.5]).fit(&data).unwrap();
    let model = learner(4).add_rounds(&model, &data).unwrap();
    assert_eq!((model.quantiles(), model.rounds()), (&levels[..], 10));
    let alone = levels
        .map(|level| learner(10).quantiles([level]).fit(&data).unwrap().predict(&data).unwrap());
    let (found, middle, mut crossings) =
        (model.predict_quantiles(&data, &levels).unwrap(), model.predict(&data).unwrap(), 0);
    for (row, found) in found.outer_iter().enumerate() {
        let mut expected = alone.each_ref().map(|it| it.numbers()[row]);
        crossings += usize::from(!expected.is_sorted());
        expected.sort_by(f64::total_cmp);
        assert_eq!((found.to_vec(), middle.numbers()[row]), (expected.to_vec(), expected[1]));
    }
    assert!(crossings > 0);
    assert!(
        model.predict_quantiles(&data, &[0.3]).unwrap_err().to_string().contains("0.45, 0.5, 0.55")
    );
}

#[test]
fn a_default_interval_covers_its_share_of_new_rows() {
    let model = BoostLearner::new()
        .quantiles([0.1, 0.9])
        .recipes(2)
        .fit(&table(2, 1500, 0, false))
        .unwrap();
    let coverage = model.coverage(&table(3, 3000, 0, false), model.quantiles()).unwrap();
    assert!((0.76..0.84).contains(&coverage.covered), "{coverage:?}");
}
