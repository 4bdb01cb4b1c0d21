//! Seeded tables with ties, gaps and weights.

use dt_core::internal::Random;
use dt_split::{Column, Dataset};

/// Mostly small nodes, and some large enough for many bins and several radix passes.
pub(crate) fn rows(random: &mut Random) -> usize {
    let most = [6, 20, 70, 300][random.below(4)];
    2 + random.below(most)
}

/// A hidden score for each row, which the columns and the target follow loosely.
pub(crate) fn signal(random: &mut Random, rows: usize) -> Vec<f64> {
    (0..rows).map(|_| random.unit()).collect()
}

pub(crate) fn numeric(random: &mut Random, name: usize, signal: &[f64]) -> Column {
    let distinct = [2.0, 5.0, 40.0, 1e6][random.below(4)];
    let (noise, gaps) = ([0.1, 1.0, 10.0][random.below(3)], [0.0, 0.0, 0.1, 0.6][random.below(4)]);
    // Whole numbers; fractions; and doubles that are all the same `f32`.
    let (step, offset) = [(1.0, -3.0), (0.1, -1.0), (1e-13, 1.0)][random.below(3)];
    let mut value = |signal: &f64| {
        let level = ((signal + noise * random.unit()) / (1.0 + noise) * distinct).floor();
        if random.unit() < gaps { f64::NAN } else { offset + level * step }
    };
    Column::numeric(name.to_string(), signal.iter().map(&mut value))
}

/// A dataset with this many classes, or a numeric target for none.
pub(crate) fn dataset(
    random: &mut Random,
    columns: Vec<Column>,
    signal: &[f64],
    classes: usize,
) -> Dataset {
    let builder =
        columns.into_iter().fold(Dataset::builder(), |builder, column| builder.column(column));
    let noisy: Vec<f64> = signal.iter().map(|signal| (signal + random.unit()) / 2.0).collect();
    let builder = match classes {
        0 => {
            let steps = [4.0, 1e6][random.below(2)];
            builder.numbers("y", noisy.iter().map(|y| (y * y * steps).floor() / steps))
        }
        _ => builder.classes("y", noisy.iter().map(|y| (y * classes as f64) as usize)),
    };
    let kind = random.below(4);
    let mut weight = |row: usize| match kind {
        0 => 1.0,
        1 => random.below(4).max(usize::from(row == 0)) as f64,
        2 => [0.1, 0.2, 0.3][random.below(3)],
        _ => 0.01 + 5.0 * random.unit(),
    };
    builder.weights((0..signal.len()).map(&mut weight)).build().unwrap()
}
