//! How well each column would split a table, as the textbooks tabulate it.

use dt_core::criterion::{Entropy, Gini, SquaredError};
use dt_core::internal::ClassCounts;
use dt_core::{Column, Condition, Dataset, Result, Route, Task};
use rayon::prelude::*;

use crate::node::{Node, NodeRows};
use crate::objective::{Criterion, Objective};
use crate::{Algorithm, Splitter};

/// Every column's scores at one node.
///
/// For classes, a categorical column gets a branch per category and a numeric one is cut where its
/// gain is highest; a column's gains are those on the rows that have it, times their share. For
/// numbers, each column gets CART's best split.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoreTable {
    /// The entropy of the classes, in bits.
    pub entropy: Option<f64>,
    /// The Gini impurity of the classes.
    pub gini: Option<f64>,
    /// The variance of a numeric target.
    pub variance: Option<f64>,
    /// The columns, in the table's order.
    pub columns: Vec<ColumnScore>,
}

/// One column's row of a [`ScoreTable`]. The measures of the other task are `None`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ColumnScore {
    /// The column's name.
    pub name: String,
    /// The split that was scored; `None` if the column cannot divide the rows.
    pub condition: Option<Condition>,
    /// The entropy less the gain.
    pub conditional_entropy: Option<f64>,
    /// The information gain.
    pub gain: Option<f64>,
    /// The entropy of the branch weights, with the missing rows as one more branch.
    pub split_information: Option<f64>,
    /// The gain over the split information, or 0 where that is 0.
    pub gain_ratio: Option<f64>,
    /// The decrease in Gini impurity.
    pub gini_decrease: Option<f64>,
    /// The decrease in variance.
    pub variance_decrease: Option<f64>,
}

impl ScoreTable {
    /// Scores every column on all the rows. For a node, [`select`](Dataset::select) its rows.
    ///
    /// # Errors
    /// If a numeric target is too large or too small to square.
    pub fn new(data: &Dataset) -> Result<Self> {
        let mut table = Self { entropy: None, gini: None, variance: None, columns: Vec::new() };
        let splitter;
        if data.task() == Task::Classification {
            splitter = Splitter::new(data, Algorithm::Id3, Entropy::new())?;
            table.entropy = Some(impurity(data, Entropy::new().into())?);
            table.gini = Some(impurity(data, Gini.into())?);
        } else {
            splitter = Splitter::new(data, Algorithm::Cart, SquaredError)?;
            table.variance = Some(impurity(data, SquaredError.into())?);
        }
        let rows = data.rows_with_weight();
        let score = |(index, column): (usize, &Column)| {
            let split = splitter.best_split_on(index, &rows)?;
            let gain = split.as_ref().map_or(0.0, |split| split.gain());
            let condition = split.map(|split| split.condition);
            let score =
                ColumnScore { name: column.name().into(), condition, ..ColumnScore::default() };
            Ok(match table.entropy {
                Some(entropy) => score.for_classes(data, column, entropy),
                None => ColumnScore { variance_decrease: Some(gain), ..score },
            })
        };
        let columns: Vec<Result<_>> =
            data.table().columns().par_iter().enumerate().map(score).collect();
        table.columns = columns.into_iter().collect::<Result<_>>()?;
        Ok(table)
    }
}

fn impurity(data: &Dataset, criterion: Criterion) -> Result<f64> {
    let (mut node, rows) = (Node::default(), NodeRows::new(data, &data.weights_times(None)));
    node.load(&Objective::new(data, &criterion), rows)?;
    Ok(node.impurity)
}

impl ColumnScore {
    fn for_classes(self, data: &Dataset, column: &Column, entropy: f64) -> Self {
        let branch = |value: f64| match self.condition.as_ref().map(|it| it.route(value)) {
            _ if value.is_nan() => None,
            Some(Route::Branch(branch)) => Some(branch as u64),
            // Adding 0 turns −0 into 0.
            _ => Some((value + 0.0).to_bits()),
        };
        let values = column.kept().to_dense();
        let rows = values.iter().zip(data.target().codes()).enumerate();
        let rows = rows.map(|(row, (&value, &class))| (branch(value), class, data.weight(row)));
        let counts = ClassCounts::new(rows.filter(|&(.., weight)| weight > 0.0));
        let (gain, information) = (counts.gain(), counts.split_information());
        Self {
            conditional_entropy: Some((entropy - gain).max(0.0)),
            gain: Some(gain),
            split_information: Some(information),
            gain_ratio: Some(if information > 0.0 { gain / information } else { 0.0 }),
            gini_decrease: Some(counts.gini_decrease()),
            ..self
        }
    }
}
