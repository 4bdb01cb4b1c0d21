//! Tables to grow trees on.

use dt_core::internal::Random;
use dt_tree::{Column, Dataset, Task};

/// One numeric column `x` of 0, 1, 2, …, and a class for each letter.
pub(crate) fn line(classes: &str) -> Dataset {
    let x = (0..classes.len()).map(|x| x as f64);
    Dataset::builder().numeric("x", x).classes("y", classes.chars()).build().unwrap()
}

/// The same with a numeric target.
pub(crate) fn curve(numbers: &[f64]) -> Dataset {
    let x = (0..numbers.len()).map(|x| x as f64);
    Dataset::builder().numeric("x", x).numbers("y", numbers.to_vec()).build().unwrap()
}

/// A table from `data/`, with every column categorical.
pub(crate) fn textbook(name: &str) -> Dataset {
    let text = std::fs::read_to_string(format!("../../data/{name}.csv")).unwrap();
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let (last, cells) = (rows[0].len() - 1, |at: usize| rows[1..].iter().map(move |row| row[at]));
    let builder = Dataset::builder().classes(rows[0][last], cells(last));
    (0..last)
        .fold(builder, |builder, at| builder.categorical(rows[0][at], cells(at)))
        .build()
        .unwrap()
}

/// Fine and coarse numbers and text, with gaps, noise and fractional weights.
pub(crate) fn mixed(seed: u64, rows: usize, task: Task) -> Dataset {
    let mut random = Random::new(seed);
    let mut signal: Vec<f64> = (0..rows).map(|_| random.unit()).collect();
    let mut builder = Dataset::builder();
    for (index, distinct) in
        [1e9, 1e9, 1e9, 50.0, 50.0, 8.0, 3.0, 5.0, 15.0].into_iter().enumerate()
    {
        let mut values: Vec<f64> = (0..rows).map(|_| (random.unit() * distinct).floor()).collect();
        for (signal, value) in signal.iter_mut().zip(&mut values) {
            *signal += (*value / distinct * 7.0).sin() / 3.0;
            if index % 3 == 2 && random.below(10) == 0 {
                *value = f64::NAN;
            }
        }
        let text = values.iter().map(|value| (!value.is_nan()).then(|| value.to_string()));
        builder = builder.column(match index {
            0..7 => Column::numeric(index.to_string(), values.clone()),
            _ => Column::categorical(index.to_string(), text),
        });
    }
    let classes =
        signal.iter().map(|signal| (signal * 2.0).clamp(0.0, 1.0 + seed as f64 % 2.0) as u8);
    let builder = match task {
        Task::Classification => builder.classes("y", classes),
        Task::Regression => builder.numbers("y", signal.clone()),
    };
    builder.weights((0..rows).map(|_| 0.5 + random.unit())).build().unwrap()
}
