use dt_core::internal::Random;
use dt_split::{Algorithm, Column, Criterion, Dataset, Route, Splitter};

use crate::cases;
use crate::oracle::Oracle;

/// The level of each row, with missing as the last.
fn levels(oracle: &Oracle<'_>) -> (Vec<usize>, Vec<usize>) {
    let of_row: Vec<usize> = oracle
        .values(0)
        .iter()
        .map(|&code| if code.is_nan() { 99 } else { code as usize })
        .collect();
    let mut present: Vec<usize> = oracle.indices().map(|row| of_row[row]).collect();
    present.sort_unstable();
    present.dedup();
    (of_row, present)
}

/// The mean of `of(target)` in a level, and the level's weight.
fn level_mean(
    oracle: &Oracle<'_>,
    of_row: &[usize],
    level: usize,
    of: impl Fn(f64) -> f64,
) -> (f64, f64) {
    let rows = oracle.indices().filter(|&row| of_row[row] == level).map(|row| oracle.row(row));
    let (sum, weight) =
        rows.fold((0.0, 0.0), |(sum, total), (y, weight)| (sum + weight * of(y), total + weight));
    (sum / weight, weight)
}

/// Each level's class shares along their first principal axis, found by squaring the covariance.
fn principal_scores(oracle: &Oracle<'_>, of_row: &[usize], present: &[usize]) -> Vec<f64> {
    let classes = 0..oracle.data.schema().class_count();
    let share =
        |level, class: usize| level_mean(oracle, of_row, level, |y| f64::from(y == class as f64));
    let weights: Vec<f64> = present.iter().map(|&level| share(level, 0).1).collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let centred = |class| {
        let shares: Vec<f64> = present.iter().map(|&level| share(level, class).0).collect();
        let centre = dot(&shares, &weights) / weights.iter().sum::<f64>();
        shares.iter().map(|share| share - centre).collect()
    };
    let columns: Vec<Vec<f64>> = classes.map(centred).collect();
    let weighted =
        |a: &[f64]| a.iter().zip(&weights).map(|(a, weight)| a * weight).collect::<Vec<_>>();
    let mut matrix: Vec<Vec<f64>> =
        columns.iter().map(|a| columns.iter().map(|b| dot(&weighted(a), b)).collect()).collect();
    for _ in 0..30 {
        let size: f64 = matrix.iter().map(|row| dot(row, row)).sum();
        matrix = matrix.iter().map(|a| matrix.iter().map(|b| dot(a, b) / size).collect()).collect();
    }
    let axis = matrix.iter().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b))).unwrap();
    (0..present.len())
        .map(|level| columns.iter().zip(axis).map(|(column, part)| column[level] * part).sum())
        .collect()
}

/// The left sides that the rules allow.
fn candidates(oracle: &Oracle<'_>, of_row: &[usize], present: &[usize]) -> Vec<Vec<usize>> {
    let classes = oracle.data.schema().class_count();
    if (classes > 2 && present.len() <= 12) || oracle.criterion == "absolute-error" {
        let subset = |bits: usize| {
            present.iter().enumerate().filter(|at| bits >> at.0 & 1 == 1).map(|at| *at.1).collect()
        };
        return (1..1 << (present.len() - 1)).map(subset).collect();
    }
    let measure = |y: f64| if classes == 0 { y } else { f64::from(y == 0.0) };
    let scores = match classes {
        0..=2 => {
            present.iter().map(|&level| level_mean(oracle, of_row, level, measure).0).collect()
        }
        _ => principal_scores(oracle, of_row, present),
    };
    let mut order: Vec<(i64, usize)> = scores
        .iter()
        .map(|score| (score * 1e11).round() as i64)
        .zip(present.iter().copied())
        .collect();
    order.sort_unstable();
    (1..order.len()).map(|count| order[..count].iter().map(|entry| entry.1).collect()).collect()
}

fn case(random: &mut Random, rows: usize, levels: usize, classes: usize) -> Dataset {
    let signal = cases::signal(random, rows);
    let gaps = [0.0, 0.15][random.below(2)];
    let mut cell = |signal: &f64| {
        let level = ((signal + random.unit()) / 2.0 * levels as f64) as usize;
        (random.unit() >= gaps).then(|| format!("{:02}", level * 7 % 31))
    };
    let column = Column::categorical("x", signal.iter().map(&mut cell));
    cases::dataset(random, vec![column], &signal, classes)
}

fn is_the_best_candidate(
    criterion: &str,
    classes: usize,
    levels: usize,
    rows: impl Fn(&mut Random) -> usize,
) {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let rows = rows(&mut random);
        let data = case(&mut random, rows, levels, classes);
        let least_rows = if criterion == "absolute-error" { 1 } else { [1, 4][random.below(2)] };
        let oracle = Oracle { data: &data, criterion, least_rows };
        let (of_row, present) = self::levels(&oracle);
        let gain = |left: Vec<usize>| {
            oracle.gain(|row| Route::Branch(usize::from(!left.contains(&of_row[row]))))
        };
        let best =
            candidates(&oracle, &of_row, &present).into_iter().filter_map(gain).reduce(f64::max);

        let splitter =
            Splitter::new(&data, Algorithm::Cart, criterion.parse::<Criterion>().unwrap()).unwrap();
        let found = splitter
            .min_samples_leaf(oracle.least_rows)
            .best_split(&(0..rows).collect::<Vec<_>>())
            .unwrap();
        assert_eq!(found.is_some(), best.is_some() && !oracle.is_pure(), "seed {seed}");
        if let (Some(found), Some(best)) = (found, best) {
            let achieved = oracle.gain_of(found.condition()).unwrap();
            assert!((achieved - best).abs() < 1e-12, "seed {seed}: {achieved} against {best}");
            assert!((found.gain() - best).abs() < 1e-12, "seed {seed}");
        }
    }
}

#[test]
fn two_classes_cut_the_order_of_shares() {
    is_the_best_candidate("gini", 2, 20, cases::rows);
}

#[test]
fn numbers_cut_the_order_of_means() {
    is_the_best_candidate("squared-error", 0, 20, cases::rows);
}

#[test]
fn the_absolute_error_finds_the_best_of_all_subsets() {
    is_the_best_candidate("absolute-error", 0, 7, |random| 2 + random.below(40));
}

#[test]
fn more_classes_try_every_subset_of_a_few_levels() {
    is_the_best_candidate("entropy", 4, 7, cases::rows);
}

#[test]
fn more_classes_cut_the_principal_order_of_many_levels() {
    is_the_best_candidate("gini", 4, 25, |_| 400);
}

#[test]
fn an_absent_level_follows_the_missing_rows_or_else_the_heavier_side() {
    let cells = [Some("a"), Some("a"), Some("a"), Some("b"), None, Some("c")];
    let data =
        Dataset::builder().categorical("x", cells).classes("y", "pppqqp".chars()).build().unwrap();
    let splitter = Splitter::new(&data, Algorithm::Cart, dt_split::criterion::Gini).unwrap();
    let goes_with = |rows: &[usize], level: f64| {
        let condition = splitter.best_split(rows).unwrap().unwrap().condition().clone();
        [2.0, f64::NAN].iter().all(|&other| condition.route(other) == condition.route(level))
    };
    assert!(goes_with(&[0, 1, 2, 3, 4], 1.0));
    assert!(goes_with(&[0, 1, 2, 3], 0.0));
}
