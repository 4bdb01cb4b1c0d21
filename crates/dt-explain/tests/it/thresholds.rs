//! A threshold as shown divides the training rows as the model does, and is short if it can be.

use dt_core::internal::Random;
use dt_explain::explain_row;
use dt_explain::ndarray::array;
use dt_model::{ColumnKind, Field, Tree};

use crate::trees::*;

fn first_threshold(tree: &Tree) -> String {
    branches(tree)[0].split_once(" ≤ ").unwrap().1.into()
}

fn shown(threshold: f64) -> String {
    first_threshold(&ladder(numeric("x"), [threshold]))
}

fn c45(threshold: f64) -> Tree {
    let algorithm = [("algorithm".into(), "c45".into())];
    with_record(ladder(numeric("x"), [threshold]), |record| record.settings.extend(algorithm))
}

#[track_caller]
fn assert_parts(low: f64, high: f64) {
    let midpoint = Some(low.midpoint(high)).filter(|&it| it < high).unwrap_or(low);
    let [cart, c45] = [shown(midpoint), first_threshold(&c45(low))];
    let is_between = |text: &str| (low..high).contains(&text.parse().unwrap());
    assert!(is_between(&cart), "{cart} for {low:e} and {high:e}");
    let names_it_in_32_bits = f64::from(c45.parse::<f32>().unwrap()) == low;
    assert!(is_between(&c45) || names_it_in_32_bits, "{c45} for {low:e} and {high:e}");
}

#[test]
fn it_lies_between_decimals_of_any_size_and_length() {
    let mut random = Random::new(0);
    for _ in 0..2_000 {
        let digits = (random.unit() * 10f64.powi(1 + random.below(15) as i32)) as i64;
        let digits = if random.below(2) == 0 { digits } else { -digits };
        let exponent = [0, -1, -3, -9, -14, 5, -290, 290][random.below(8)];
        let [low, high] =
            [0, 1].map(|step| format!("{}e{exponent}", digits + step).parse().unwrap());
        assert_parts(low, high);
    }
}

#[test]
fn it_lies_between_close_values_beside_a_round_number() {
    for round in [1.0, -1.0, 2.5, 1e8, 1e15, 1.7e18, 0.0] {
        let unit = f64::abs(round).next_up() - f64::abs(round);
        for step in (0..30).map(|bits| unit * f64::from(1 << bits)) {
            for at in [-2.0, -1.0, 0.0, 1.0, 3.0] {
                assert_parts(round + at * step, round + (at + 1.0) * step);
            }
        }
    }
    assert_parts(f64::MAX.next_down(), f64::MAX);
}

#[test]
fn it_lies_between_neighbouring_32_bit_floats() {
    let mut random = Random::new(1);
    for _ in 0..1_000 {
        let low = (random.unit() * 10f64.powi(random.below(20) as i32 - 10)) as f32;
        let [low, high] = [low, low.next_up()].map(f64::from);
        let text = shown(low.midpoint(high));
        assert!((low..high).contains(&text.parse().unwrap()), "{text} for {low} and {high}");
    }
}

#[test]
fn the_midpoint_of_short_decimals_is_short() {
    for (low, high) in (-300..300).flat_map(|low| [(low, low + 1), (low, low + 2)]) {
        let expected = (f64::from(low + high) / 200.0).to_string();
        assert_eq!(shown((f64::from(low) / 100.0).midpoint(f64::from(high) / 100.0)), expected);
    }
    assert_eq!(shown((-0.3f64).midpoint(0.4)), "0.05");
    assert_eq!(shown(f64::from(0.1f32).midpoint(0.2f32.into())), "0.15");
    assert_eq!([shown(-2.5e-9), shown(3e20)], ["-2.5e-9", "3e20"]);
}

#[test]
fn a_value_in_its_32_bit_form_is_shown_as_it_was_typed() {
    for typed in ["0.1", "-0.7", "54321.1", "12345.69", "12300000000", "1e-10"] {
        assert_eq!(first_threshold(&c45(typed.parse::<f32>().unwrap().into())), typed);
    }
    for exact in ["0.30000000000000004", "1073741824", "134219008", "1024.0078125"] {
        assert_eq!(first_threshold(&c45(exact.parse().unwrap())), exact);
    }
}

#[test]
fn thresholds_on_one_path_never_look_equal() {
    let both = branches(&ladder(numeric("x"), [0.3, 0.1 + 0.2]));
    assert_eq!([&both[0], &both[2]], ["x ≤ 0.3", "x ≤ 0.30000000000000004"]);
}

#[test]
fn a_row_is_on_the_side_that_its_explanation_shows() {
    let path = |value| explain_row(&c45(0.1f32.into()), &array![[value]], 0).unwrap();
    assert!(path(0.1).contains("x is 0.1, which is at most 0.1:"));
    assert!(path(0.100000001).contains("0.100000001, which is at most 0.10000000149011612:"));
}

#[test]
fn every_format_has_all_the_digits() {
    for view in views(&ladder(numeric("x"), [20_240_313.5])) {
        assert!(view.contains("≤ 20240313.5"), "{view}");
    }
}

#[test]
fn a_date_shows_as_much_of_the_time_as_it_has() {
    const NEW_YEAR: f64 = 1_577_836_800.0;
    let dates =
        |cuts: &[f64]| first_threshold(&ladder(Field::new("d", ColumnKind::Date), cuts.to_vec()));
    assert_eq!(dates(&[NEW_YEAR]), "2020-01-01");
    assert_eq!(dates(&[NEW_YEAR, NEW_YEAR + 60.0]), "2020-01-01 00:00:00");
    assert_eq!(dates(&[NEW_YEAR + 43_200.0]), "2020-01-01 12:00:00");
    assert_eq!(dates(&[(NEW_YEAR + 0.1).midpoint(NEW_YEAR + 0.2)]), "2020-01-01 00:00:00.15");
    assert_eq!(dates(&[-0.25]), "1969-12-31 23:59:59.75");
    assert_eq!(dates(&[253_402_214_400.0]), "9999-12-31");
    assert_eq!(dates(&[1e300]), "1e300");
}
