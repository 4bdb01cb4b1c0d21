/// A result whose error is this library's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table, a setting or a model was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum Error {
    #[error("there are no rows to use")]
    NoRows,
    #[error("there are no columns to learn from besides the target")]
    NoColumns,
    #[error("the dataset has no target")]
    NoTarget,
    #[error("{what} has {found} values, but {expected} are needed")]
    Length { what: String, found: usize, expected: usize },
    #[error("the name {name:?} is used twice")]
    RepeatedName { name: String },
    /// Where rows lack a model's column but have one of nearly its name, `name` is the rows'
    /// spelling and `nearest` the model's.
    #[error("there is no column {name:?}{}", hint(nearest))]
    UnknownColumn { name: String, nearest: Option<String> },
    #[error("there is no class {name:?}{}", hint(nearest))]
    UnknownClass { name: String, nearest: Option<String> },
    #[error("column {name:?} holds {found}, but the model needs {expected}")]
    ColumnType { name: String, found: &'static str, expected: &'static str },
    #[error("the weight at index {row} is {weight}; weights must be finite and not negative")]
    Weight { row: usize, weight: f64 },
    #[error("target {name:?} is {value} at index {row}; a numeric target must be finite")]
    Target { name: String, row: usize, value: f64 },
    #[error("{found} {what} are more than the limit of {limit}")]
    Limit { what: &'static str, found: usize, limit: usize },
    /// A setting is out of range. `name` is the builder method that took it.
    #[error("{name} {problem}")]
    Setting { name: &'static str, problem: String },
    /// The request makes no sense for this task, model or data.
    #[error("{0}")]
    Unsuitable(String),
    #[error("criterion {name}: {problem}")]
    Criterion { name: String, problem: String },
    #[error("invalid model: {0}")]
    InvalidModel(String),
    #[error("cancelled")]
    Cancelled,
    /// The system refused the memory for a result, such as rows × classes of probabilities.
    #[error("the values for {size} do not fit in memory")]
    OutOfMemory { size: String },
}

fn hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!("; did you mean {name:?}?"))
}

impl Error {
    #[doc(hidden)]
    pub fn setting(name: &'static str, problem: impl Into<String>) -> Self {
        Self::Setting { name, problem: problem.into() }
    }

    #[doc(hidden)]
    pub fn unknown_column<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::UnknownColumn {
            name: name.into(),
            nearest: crate::internal::nearest_name(name, known),
        }
    }

    /// Rows lack the column that a model has as `needed`. If one of their `spare` names is near
    /// it, that is the one to correct.
    #[doc(hidden)]
    pub fn absent_column<'a>(needed: &str, spare: impl IntoIterator<Item = &'a str>) -> Self {
        match crate::internal::nearest_name(needed, spare) {
            Some(name) => Self::UnknownColumn { name, nearest: Some(needed.into()) },
            None => Self::UnknownColumn { name: needed.into(), nearest: None },
        }
    }

    #[doc(hidden)]
    pub fn check_weights(weights: &[f64]) -> Result<()> {
        match weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
            Some(row) => Err(Self::Weight { row, weight: weights[row] }),
            None => Ok(()),
        }
    }

    #[doc(hidden)]
    pub fn check_length(what: impl Into<String>, found: usize, expected: usize) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        Err(Self::Length { what: what.into(), found, expected })
    }

    #[doc(hidden)]
    pub fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<()> {
        if found > limit { Err(Self::Limit { what, found, limit }) } else { Ok(()) }
    }
}
