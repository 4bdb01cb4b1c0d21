use dt_core::internal::Random;
use dt_split::criterion::{Entropy, Gini};
use dt_split::internal::{Rules, ScanKind, Technique, Workspace};
use dt_split::{Algorithm, Condition, Criterion, Dataset, Split, Splitter};

use crate::cases;
use crate::growth::grow;
use crate::oracle::Oracle;

/// The best split, after checking that each scan gives it too.
fn by_both_scans(data: &Dataset, criterion: &str, rules: Rules, case: &str) -> Option<Split> {
    let criterion: Criterion = criterion.parse().unwrap();
    let splitter = Splitter::new(data, rules.algorithm, criterion.clone()).unwrap();
    let splitter =
        if rules.is_fractional() { splitter } else { splitter.min_samples_leaf(rules.least_rows) };
    let best = splitter.best_split(&Vec::from_iter(0..data.rows())).unwrap();

    // A statistic of prefixes needs a list, as do many classes or values.
    let fits_cells = criterion.name() != "absolute-error"
        && data.schema().class_count() <= 32
        && data.rows() < 500;
    for scan in [ScanKind::List].into_iter().chain(fits_cells.then_some(ScanKind::Histogram)) {
        let (rules, mut work) = (Rules { scan: Some(scan), ..rules }, Workspace::default());
        let root = &grow(data, &criterion, rules, 1, &mut work).unwrap()[0];
        assert_eq!(root.1.as_ref(), best.as_ref().map(Split::condition), "{scan:?} on {case}");
        let other = match scan {
            ScanKind::List => [Technique::FilledHistogram, Technique::SubtractedHistogram],
            ScanKind::Histogram => [Technique::SortedList, Technique::KeptList],
        };
        assert!(!other.iter().any(|&technique| work.has_used(technique)), "{scan:?} on {case}");
    }
    best
}

fn case(random: &mut Random, rows: usize, classes: usize) -> Dataset {
    let signal = cases::signal(random, rows);
    let count = 1 + random.below(if rows < 30 { 11 } else { 3 });
    let columns = (0..count).map(|name| cases::numeric(random, name, &signal)).collect();
    cases::dataset(random, columns, &signal, classes)
}

fn agrees_with_brute_force(
    algorithm: Algorithm,
    criterion: &str,
    class_counts: &[usize],
    most_rows: usize,
) {
    for seed in 0..120 {
        let mut random = Random::new(seed);
        let (rows, classes) = (
            cases::rows(&mut random).min(most_rows),
            class_counts[random.below(class_counts.len())],
        );
        let data = case(&mut random, rows, classes);
        let fractional = algorithm != Algorithm::Cart;
        let least_rows = if fractional { 1 } else { [1, 1, 3, 12][random.below(4)] };
        let rules = Rules { least_rows, ..Rules::new(algorithm) };
        let found = by_both_scans(&data, criterion, rules, &format!("seed {seed}"));

        let oracle = Oracle { data: &data, criterion, least_rows };
        let columns = (0..data.table().columns().len()).filter(|_| !oracle.is_pure());
        let expected = oracle.best(
            columns
                .filter_map(|column| oracle.best(oracle.thresholds(column, fractional)))
                .collect(),
        );
        assert_eq!(
            found.as_ref().map(Split::condition),
            expected.as_ref().map(|best| &best.0),
            "seed {seed}"
        );
        if let (Some(found), Some((_, gain))) = (found, expected) {
            assert!((found.gain() - gain).abs() <= 100.0 * oracle.margin(), "seed {seed}");
        }
    }
}

#[test]
fn both_scans_find_the_best_gini_threshold() {
    agrees_with_brute_force(Algorithm::Cart, "gini", &[2, 2, 3, 11, 40], usize::MAX);
}

#[test]
fn both_scans_find_the_best_entropy_threshold() {
    agrees_with_brute_force(Algorithm::Cart, "entropy", &[2, 2, 7], usize::MAX);
}

#[test]
fn both_scans_find_the_best_squared_error_threshold() {
    agrees_with_brute_force(Algorithm::Cart, "squared-error", &[0], usize::MAX);
}

#[test]
fn both_scans_find_the_best_poisson_threshold() {
    agrees_with_brute_force(Algorithm::Cart, "poisson", &[0], 100);
}

#[test]
fn prefixes_find_the_best_absolute_error_threshold() {
    agrees_with_brute_force(Algorithm::Cart, "absolute-error", &[0], 40);
}

#[test]
fn both_scans_scale_gain_by_the_known_share_when_rows_are_fractional() {
    agrees_with_brute_force(Algorithm::Id3, "entropy", &[2, 4], usize::MAX);
}

#[test]
fn both_scans_agree_on_what_c45_charges_for_a_threshold() {
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let rows = cases::rows(&mut random);
        let data = case(&mut random, rows, 2 + seed as usize % 2);
        by_both_scans(&data, "entropy", Rules::new(Algorithm::C45), &format!("seed {seed}"));
    }
}

fn line(x: &[f64], y: &str) -> Dataset {
    Dataset::builder().numeric("x", x.to_vec()).classes("y", y.chars()).build().unwrap()
}

fn threshold(split: Option<Split>) -> f64 {
    match split.as_ref().map(Split::condition) {
        Some(&Condition::Threshold { threshold, .. }) => threshold,
        other => panic!("not a threshold: {other:?}"),
    }
}

#[test]
fn c45_charges_for_the_legal_cuts_and_cuts_at_a_training_value() {
    let data = line(&[1.0, 2.0, 3.0, 4.0, 10.0, 11.0, 12.0, 13.0, 6.0, 8.0], "aaaabbbbab");
    let splitter = Splitter::new(&data, Algorithm::C45, Entropy::new()).unwrap();
    let split = splitter.best_split(&[0, 1, 2, 3, 4, 5, 6, 7]).unwrap();
    // Five of the seven cuts leave two rows on each side.
    assert!((split.as_ref().unwrap().score() - (1.0 - 5f64.log2() / 8.0)).abs() < 1e-12);
    assert_eq!(threshold(split), 6.0);
}

#[test]
fn a_threshold_separates_any_two_doubles() {
    let pairs = [
        (1.0, 1.0f64.next_up(), 1.0),
        (1.0f64.next_up(), 1.0f64.next_up().next_up(), 1.0f64.next_up()),
        (1e308, 1.5e308, 1.25e308),
        (3.0, f64::INFINITY, 3.0),
        (f64::NEG_INFINITY, f64::INFINITY, f64::NEG_INFINITY),
        (0.0, 5e-324, 0.0),
    ];
    for (lower, upper, expected) in pairs {
        let splitter = Splitter::new(&line(&[upper, lower], "ab"), Algorithm::Cart, Gini).unwrap();
        assert_eq!(threshold(splitter.best_split(&[0, 1]).unwrap()), expected);
    }
}

#[test]
fn negative_zero_is_zero() {
    for other in [1.0, 0.5, 0.1] {
        let splitter =
            Splitter::new(&line(&[-0.0, 0.0, other], "abb"), Algorithm::Cart, Gini).unwrap();
        assert_eq!(splitter.best_split(&[0, 1]).unwrap(), None);
    }
}

#[test]
fn c45_sends_the_value_at_its_threshold_left_in_32_and_64_bits() {
    for value in [0.1, 0.7, -39.1, 1234.56] {
        let forms = [value, f64::from(value as f32)];
        for lower in forms {
            let data = line(&[lower, lower, 5000.0, 5000.0], "aabb");
            let splitter = Splitter::new(&data, Algorithm::C45, Entropy::new()).unwrap();
            let found = threshold(splitter.best_split(&[0, 1, 2, 3]).unwrap());
            assert_eq!(found, forms[0].max(forms[1]));
        }
    }
    // Where both forms occur in training, they are two values.
    let data = line(&[0.1, 0.1, 0.1f32.into(), 0.1f32.into()], "aabb");
    let splitter = Splitter::new(&data, Algorithm::C45, Entropy::new()).unwrap();
    assert_eq!(threshold(splitter.best_split(&[0, 1, 2, 3]).unwrap()), 0.1);
}
