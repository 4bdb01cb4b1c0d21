//! A model's columns and target, as a file stores them.

use dt_core::{
    Classes, ColumnKind, Decimal, Field, Label, Levels, Notation, Result, Schema, limits,
};
use serde::{Deserialize, Serialize};

use super::derived::{self, StoredDerived};
use super::number::Number;
use super::{invalid, unstorable};

/// From this many columns `x7`, `x8`, … in a row, as a sparse table has, only the first is written.
const SHORTEST_RUN: usize = 256;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredSchema {
    pub target: String,
    pub classes: Option<Vec<StoredLabel>>,
    /// A further target leaves them out, and has those of the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Vec<StoredColumn>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived: Vec<StoredDerived>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "a class must be a whole number or text")]
pub enum StoredLabel {
    Integer(i64),
    Text(String),
}

#[derive(Default, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredColumn {
    pub name: String,
    pub kind: StoredKind,
    pub levels: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped_levels: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markers: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_values: Vec<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<StoredDecimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_index: Option<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dense: bool,
    /// How many columns this stands for, whose names count on from its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<usize>,
}

#[derive(Default, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoredKind {
    #[default]
    Numeric,
    Date,
    Categorical,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum StoredDecimal {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

impl StoredSchema {
    pub(super) fn of(schema: &Schema, with_columns: bool) -> Result<Self> {
        let label = |label: &Label| match label {
            Label::Integer(number) => StoredLabel::Integer(*number),
            Label::Text(text) => StoredLabel::Text(text.clone()),
        };
        Ok(Self {
            target: schema.target_name().into(),
            classes: schema.classes().map(|classes| classes.labels().iter().map(label).collect()),
            columns: with_columns.then(|| columns_of(schema.fields())).transpose()?,
            derived: if with_columns { derived::store(schema) } else { Vec::new() },
        })
    }

    /// `first` is the schema of the first target, unless this is it.
    pub(super) fn restore(self, first: Option<&Schema>) -> Result<Schema> {
        let label = |label| match label {
            StoredLabel::Integer(number) => Label::Integer(number),
            StoredLabel::Text(text) => Label::Text(text),
        };
        // Sorting would renumber the classes behind the nodes' backs.
        let classes = match self.classes.map(|it| Vec::from_iter(it.into_iter().map(label))) {
            Some(labels) if !labels.is_sorted_by(|a, b| a < b) => {
                return Err(invalid("its classes are repeated or out of order"));
            }
            labels => labels.map(Classes::new).transpose()?,
        };
        Ok(match (self.columns, first) {
            (None, Some(first)) if self.derived.is_empty() => {
                first.with_target(self.target, classes)?
            }
            (Some(columns), _) if first.is_none() || columns.iter().all(|it| it.run.is_none()) => {
                let derived = derived::restore(self.derived)?.into_iter().map(ColumnKind::Derived);
                let mut fields = fields_of(columns)?;
                fields.extend(derived.map(|kind| Field::new("", kind)));
                Schema::new(fields, self.target, classes)?
            }
            _ => return Err(invalid("only its first target must have columns")),
        })
    }
}

/// The 7 of `x7`.
fn number_in(name: &str) -> Option<u32> {
    let digits = name.strip_prefix('x').filter(|it| *it == "0" || !it.starts_with(['0', '+']))?;
    digits.parse().ok()
}

fn columns_of(fields: &[Field]) -> Result<Vec<StoredColumn>> {
    let follows = |a: &Field, b: &Field| {
        let numbers = number_in(a.name()).zip(number_in(b.name()));
        numbers.is_some_and(|(a, b)| b.checked_sub(a) == Some(1))
            && (a.kind(), a.notation()) == (b.kind(), b.notation())
    };
    let mut columns = Vec::new();
    for run in fields.chunk_by(follows) {
        if run.len() >= SHORTEST_RUN {
            columns.push(StoredColumn { run: Some(run.len()), ..StoredColumn::of(&run[0])? });
        } else {
            columns.extend(run.iter().map(StoredColumn::of).collect::<Result<Vec<_>>>()?);
        }
    }
    Ok(columns)
}

fn fields_of(columns: Vec<StoredColumn>) -> Result<Vec<Field>> {
    let count = columns.iter().map(|it| it.run.unwrap_or(1)).fold(0, usize::saturating_add);
    dt_core::Error::check_limit("columns", count, limits::SPARSE_COLUMNS)?;
    let mut fields = Vec::with_capacity(count);
    for column in columns {
        let (run, field) = (column.run, column.restore()?);
        match (run, number_in(field.name())) {
            (None, _) => fields.push(field),
            (Some(run), Some(first)) => {
                fields
                    .extend((u64::from(first)..).take(run).map(|at| field.named(format!("x{at}"))));
            }
            _ => return Err(invalid(format!("column {:?} cannot start a run", field.name()))),
        }
    }
    Ok(fields)
}

impl StoredColumn {
    fn of(field: &Field) -> Result<Self> {
        let kind = match field.kind() {
            ColumnKind::Numeric => StoredKind::Numeric,
            ColumnKind::Date => StoredKind::Date,
            ColumnKind::Categorical(_) => StoredKind::Categorical,
            other => return Err(unstorable(other)),
        };
        let notation = field.notation();
        Ok(Self {
            name: field.name().into(),
            kind,
            levels: field.levels().map(|levels| levels.names().into()),
            dropped_levels: field.levels().map(Levels::dropped).filter(|&count| count > 0),
            markers: notation.markers().map(Into::into),
            missing_values: notation.missing_values().iter().copied().map(Number).collect(),
            decimal: notation.decimal().map(|decimal| match decimal {
                Decimal::Point => StoredDecimal::Point,
                Decimal::Comma => StoredDecimal::Comma,
            }),
            unit: notation.unit(),
            date_format: notation.date_format().map(Into::into),
            first_index: notation.first_index(),
            dense: notation.is_dense(),
            run: None,
        })
    }

    fn restore(self) -> Result<Field> {
        let name = self.name;
        let kind = match (self.kind, self.levels) {
            (StoredKind::Numeric, None) => ColumnKind::Numeric,
            (StoredKind::Date, None) => ColumnKind::Date,
            (StoredKind::Categorical, Some(levels)) if levels.is_sorted_by(|a, b| a < b) => {
                let dropped = self.dropped_levels.unwrap_or(0);
                ColumnKind::Categorical(Levels::new(levels).with_dropped(dropped))
            }
            _ => {
                return Err(invalid(format!(
                    "the categories of column {name:?} are out of order, or do not suit its kind"
                )));
            }
        };
        let decimal = self.decimal.map(|decimal| match decimal {
            StoredDecimal::Point => Decimal::Point,
            StoredDecimal::Comma => Decimal::Comma,
        });
        let notation = (self.markers.into_iter().fold(Notation::default(), Notation::with_markers))
            .with_missing_values(self.missing_values.iter().map(|value| value.0))
            .with_decimal(decimal)
            .with_unit(self.unit)
            .with_date_format(self.date_format)
            .with_first_index(self.first_index)
            .with_dense(self.dense);
        Ok(Field::new(name, kind).with_notation(notation))
    }
}
