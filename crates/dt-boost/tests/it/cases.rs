//! Seeded tables with text, gaps and weights.

use dt_boost::{BoostLearner, Boosted, Column, Dataset, MaxFeatures};
use dt_core::internal::Random;

/// Columns `a` (continuous), `b` (few values, with gaps) and `c` (text), and a positive target that
/// is cut into so many classes unless that is 0.
pub(crate) fn table(seed: u64, rows: usize, classes: usize, is_weighted: bool) -> Dataset {
    let mut random = Random::new(seed);
    let mut draw = |_| {
        [
            random.unit(),
            random.below(9) as f64,
            random.below(5) as f64,
            random.unit(),
            random.unit(),
        ]
    };
    let rows: Vec<[f64; 5]> = (0..rows).map(&mut draw).collect();
    let number = |[a, b, c, noise, _]: &[f64; 5]| 1.1 + (6.0 * a).sin() + b / 8.0 + c % 2.0 + noise;
    let builder = Dataset::builder()
        .numeric("a", rows.iter().map(|row| row[0]))
        .numeric("b", rows.iter().map(|row| if row[1] == 4.0 { f64::NAN } else { row[1] }))
        .column(Column::categorical("c", rows.iter().map(|row| format!("level {}", row[2]))));
    let builder = match classes {
        0 => builder.numbers("y", rows.iter().map(number)),
        _ => builder
            .classes("y", rows.iter().map(|row| (number(row) / 5.2 * classes as f64) as usize)),
    };
    builder
        .weights(rows.iter().map(|row| if is_weighted { 0.2 + row[4] } else { 1.0 }))
        .build()
        .unwrap()
}

/// No draws, and this many rounds.
pub(crate) fn learner(rounds: usize) -> BoostLearner {
    BoostLearner::new().rounds(rounds).max_features(MaxFeatures::All)
}

/// Each row's number, or its probabilities.
pub(crate) fn answers(model: &Boosted, data: &Dataset) -> Vec<f64> {
    match model.schema().classes() {
        Some(_) => model.predict_proba(data).unwrap().into_iter().collect(),
        None => model.predict(data).unwrap().numbers().to_vec(),
    }
}
