//! What `dt rank` measures of each column.

use dt_core::criterion::Gini;
use dt_core::{Column, Condition, Dataset, Result, Task};
use dt_split::{Algorithm, ColumnScore, ScoreTable, Split, Splitter};
use rayon::prelude::*;

/// A measure's name for people, and its value.
pub(super) type Measure = (&'static str, f64);

pub(super) struct Scores<'a> {
    /// Of all the rows.
    pub(super) impurities: Vec<Measure>,
    /// The best first.
    pub(super) columns: Vec<Scored<'a>>,
}

pub(super) struct Scored<'a> {
    pub(super) column: &'a Column,
    /// The split that the measures are of, unless it is a branch for each level.
    pub(super) condition: Option<Condition>,
    pub(super) measures: Vec<Measure>,
    /// For classes, CART's best two-way split by Gini impurity.
    pub(super) two_way: Option<Split>,
    merit: f64,
}

impl<'a> Scores<'a> {
    /// Every row of `data` must have some weight.
    pub(super) fn new(data: &'a Dataset) -> Result<Self> {
        let mut scores =
            if data.task() == Task::Classification { of_classes(data)? } else { of_numbers(data)? };
        scores.columns.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        Ok(scores)
    }
}

fn of_numbers(data: &Dataset) -> Result<Scores<'_>> {
    let table = ScoreTable::new(data)?;
    let columns = data.table().columns().iter().zip(table.columns).map(|(column, score)| {
        let merit = score.variance_decrease.unwrap_or(0.0);
        let measures = vec![("variance decrease", merit)];
        Scored { column, condition: score.condition, measures, two_way: None, merit }
    });
    let impurities = vec![("variance", table.variance.unwrap_or(0.0))];
    Ok(Scores { impurities, columns: columns.collect() })
}

fn of_classes(data: &Dataset) -> Result<Scores<'_>> {
    let (table, rows) = (ScoreTable::new(data)?, Vec::from_iter(0..data.rows()));
    let cart = Splitter::new(data, Algorithm::Cart, Gini)?;
    let score = |(index, (column, score)): (usize, (_, ColumnScore))| {
        let measures = [
            ("conditional entropy", score.conditional_entropy),
            ("gain", score.gain),
            ("split information", score.split_information),
            ("gain ratio", score.gain_ratio),
            ("Gini decrease", score.gini_decrease),
        ];
        Ok(Scored {
            column,
            condition: score.condition.filter(|it| matches!(it, Condition::Threshold { .. })),
            measures: measures.map(|(name, value)| (name, value.unwrap_or(0.0))).into(),
            two_way: cart.best_split_on(index, &rows)?,
            merit: score.gain.unwrap_or(0.0),
        })
    };
    let impurities = [("entropy", table.entropy), ("Gini", table.gini)];
    let columns = data.table().columns().par_iter().zip(table.columns);
    let columns: Vec<Result<_>> = columns.enumerate().map(score).collect();
    Ok(Scores {
        impurities: impurities.map(|(name, value)| (name, value.unwrap_or(0.0))).into(),
        columns: columns.into_iter().collect::<Result<_>>()?,
    })
}
