//! Text columns whose categories have an order. The search sees their ranks, and the model has subsets.

use std::collections::BTreeMap;

use dt_core::{Column, ColumnKind, Condition, Dataset, Error, Missing, Result, Side};
use dt_tree::internal::{List, Settings};

/// For each such column, the rank of each category.
pub(crate) struct Orders(BTreeMap<usize, Vec<f64>>);

impl Orders {
    pub(crate) fn new(settings: &Settings, data: &Dataset) -> Result<Self> {
        let (schema, mut orders) = (data.schema(), BTreeMap::new());
        for (name, listed) in settings.order.iter().filter_map(|List(all)| all.split_first()) {
            let refusal = |problem: &str| Error::setting("order", format!("of {name:?} {problem}"));
            let column = schema.require(name)?;
            let levels = schema.fields()[column]
                .levels()
                .ok_or_else(|| refusal("needs a column of text"))?;
            let mut ranks = vec![f64::NAN; levels.names().len()];
            for (rank, code) in listed.iter().filter_map(|it| levels.code(it)).enumerate() {
                if !std::mem::replace(&mut ranks[code], rank as f64).is_nan() {
                    return Err(refusal(&format!("has {:?} twice", levels.names()[code])));
                }
            }
            if let Some(code) = ranks.iter().position(|rank| rank.is_nan()) {
                return Err(refusal(&format!("lacks the category {:?}", levels.names()[code])));
            }
            if orders.insert(column, ranks).is_some() {
                return Err(refusal("is given twice"));
            }
        }
        Ok(Self(orders))
    }

    pub(crate) fn has(&self, column: usize) -> bool {
        self.0.contains_key(&column)
    }

    /// The rank of each of a column's categories, if they have an order.
    pub(crate) fn of(&self, column: usize) -> Option<&Vec<f64>> {
        self.0.get(&column)
    }

    /// The columns as the search sees them.
    pub(crate) fn ranked(&self, columns: &[Column]) -> Vec<Column> {
        let mut columns = columns.to_vec();
        for (&column, ranks) in &self.0 {
            columns[column] = Column::new("", ColumnKind::Numeric, ranked(&columns[column], ranks));
        }
        columns
    }

    /// A test of the search as the model has it.
    pub(crate) fn restored(&self, test: Condition) -> Condition {
        let (Some(ranks), &Condition::Threshold { column, threshold, missing }) =
            (self.0.get(&test.column()), &test)
        else {
            return test;
        };
        let others = if missing == Missing::Left { Side::Left } else { Side::Right };
        let listed =
            (0..).zip(ranks).filter(|&(_, &rank)| (rank > threshold) == (others == Side::Left));
        Condition::Subset { column, levels: listed.map(|(code, _)| code).collect(), others }
    }
}

/// The rank of each row's category.
pub(crate) fn ranked(column: &Column, ranks: &[f64]) -> Vec<f64> {
    column
        .values()
        .iter()
        .map(|&code| if code.is_nan() { code } else { ranks[code as usize] })
        .collect()
}
