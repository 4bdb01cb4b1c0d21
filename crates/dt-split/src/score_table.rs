//! How well each column would split a table, as the textbooks tabulate it.

use dt_core::criterion::{Entropy, Gini, SquaredError, Sums};
use dt_core::{Column, Condition, Dataset, Result, Route, SplitCriterion, Table, Task};
use rayon::prelude::*;

use crate::node::{Member, Node};
use crate::{Algorithm, Criterion, Splitter};

/// Every column's scores at one node.
///
/// For classes, a categorical column gets a branch per level and a numeric one is cut where its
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
        let rows: Vec<usize> = (0..data.rows()).filter(|&row| data.weight(row) > 0.0).collect();
        let impurity = |criterion: Criterion| {
            let mut members: Vec<_> =
                rows.iter().map(|&row| Member::new(data, row, data.weight(row))).collect();
            let mut node = Node::default();
            node.load(data, &criterion, &mut members).map(|()| node.impurity())
        };
        let mut table = Self { entropy: None, gini: None, variance: None, columns: Vec::new() };
        let splitter = if data.task() == Task::Classification {
            table.entropy = Some(impurity(Entropy::new().into())?);
            table.gini = Some(impurity(Gini.into())?);
            Splitter::new(data, Algorithm::Id3, Entropy::new())?
        } else {
            table.variance = Some(impurity(SquaredError.into())?);
            Splitter::new(data, Algorithm::Cart, SquaredError)?
        };
        let score = |(index, column): (usize, &Column)| {
            let split = splitter.best_split_on(index, &rows)?;
            let gain = split.as_ref().map_or(0.0, |split| split.gain());
            let condition = split.map(|split| split.into_condition());
            let score =
                ColumnScore { name: column.name().into(), condition, ..ColumnScore::default() };
            match table.entropy {
                Some(entropy) => score.for_classes(data, column, entropy, gain),
                None => Ok(ColumnScore { variance_decrease: Some(gain), ..score }),
            }
        };
        let columns: Vec<Result<_>> =
            data.table().columns().par_iter().enumerate().map(score).collect();
        table.columns = columns.into_iter().collect::<Result<_>>()?;
        Ok(table)
    }
}

impl ColumnScore {
    fn for_classes(self, data: &Dataset, column: &Column, entropy: f64, gain: f64) -> Result<Self> {
        // Each row's branch, as a column of its own, gives the same split its other measures.
        let branch_of = |&value: &f64| match &self.condition {
            Some(condition) => match condition.route(value) {
                Route::Branch(branch) => Some(branch.to_string()),
                _ => None,
            },
            None => (!value.is_nan()).then(|| value.to_string()),
        };
        let branches = Column::categorical("branch", column.values().iter().map(branch_of));
        let mut weights =
            vec![0.0; branches.field().levels().map_or(0, |levels| levels.names().len()) + 1];
        for (row, &code) in branches.values().iter().enumerate() {
            weights[if code.is_nan() { 0 } else { code as usize + 1 }] += data.weight(row);
        }
        let information = Entropy::new().impurity(Sums::new(weights.iter().sum(), &weights));

        let divided = Dataset::new(Table::new(vec![branches])?, "class", data.target().clone())?
            .with_weights((0..data.rows()).map(|row| data.weight(row)))?;
        let rows: Vec<usize> = (0..data.rows()).collect();
        let by_gini = Splitter::new(&divided, Algorithm::Id3, Gini)?.best_split(&rows)?;
        Ok(Self {
            conditional_entropy: Some((entropy - gain).max(0.0)),
            gain: Some(gain),
            split_information: Some(information),
            gain_ratio: Some(if information > 0.0 { gain / information } else { 0.0 }),
            gini_decrease: Some(by_gini.map_or(0.0, |split| split.gain())),
            ..self
        })
    }
}
