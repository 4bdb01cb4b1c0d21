//! What `dt rank` measures of each column.

use dt_core::criterion::{Entropy, Gini};
use dt_core::measures::{self, ClassCounts};
use dt_core::{Column, Condition, Dataset, Result, Route, Task};
use dt_split::{Algorithm, ScoreTable, Split, Splitter};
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
    let rows = Vec::from_iter(0..data.rows());
    let mut classes = vec![0.0; data.schema().class_count()];
    rows.iter().for_each(|&row| classes[data.target().codes()[row] as usize] += data.weight(row));
    let entropy = measures::entropy(&classes);
    let by_gain = Splitter::new(data, Algorithm::Id3, Entropy::new())?;
    let cart = Splitter::new(data, Algorithm::Cart, Gini)?;

    let score = |(index, column)| {
        let is_cut = Column::field(column).levels().is_none();
        let cut = if is_cut { by_gain.best_split_on(index, &rows)? } else { None };
        let condition = cut.map(Split::into_condition);
        let counts = count(data, column, condition.as_ref());
        let (gain, information) = (counts.gain(), counts.split_information());
        let measures = vec![
            ("conditional entropy", (entropy - gain).max(0.0)),
            ("gain", gain),
            ("split information", information),
            ("gain ratio", if information > 0.0 { gain / information } else { 0.0 }),
            ("Gini decrease", counts.gini_decrease()),
        ];
        let two_way = cart.best_split_on(index, &rows)?;
        Ok(Scored { column, condition, measures, two_way, merit: gain })
    };
    let columns: Vec<Result<_>> =
        data.table().columns().par_iter().enumerate().map(score).collect();
    let impurities = vec![("entropy", entropy), ("Gini", measures::gini(&classes))];
    Ok(Scores { impurities, columns: columns.into_iter().collect::<Result<_>>()? })
}

/// The classes on each side of a cut, or else for each value of the column.
fn count(data: &Dataset, column: &Column, cut: Option<&Condition>) -> ClassCounts {
    let branch = |value: f64| match cut.map(|cut| cut.route(value)) {
        _ if value.is_nan() => None,
        Some(Route::Branch(branch)) => Some(branch as u64),
        // Adding 0 turns −0 into 0.
        _ => Some((value + 0.0).to_bits()),
    };
    let rows = column.values().iter().zip(data.target().codes()).enumerate();
    ClassCounts::new(rows.map(|(row, (&value, &class))| (branch(value), class, data.weight(row))))
}
