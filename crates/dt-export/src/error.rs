use crate::Dialect;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model was not exported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum Error {
    #[error("there is no SQL dialect {name:?}; choose sqlite, postgres or duckdb")]
    UnknownDialect { name: String },
    #[error("a regression model has no probabilities")]
    NoProbabilities,
    #[error("the model has no columns, so an ONNX file could not tell the number of rows")]
    NoColumns,
    #[error("the model needs {found} {what}, but {format} allows {limit}")]
    Limit { format: &'static str, what: &'static str, found: usize, limit: usize },
    /// The model is beyond [the plain form](crate::SqlOptions::plain).
    #[error("plain SQL cannot express {what}; use the general form, which is the default")]
    NotPlain { what: String },
    /// A name, category or label has no place in the query.
    #[error("{text:?} cannot be written for {}: {problem}", dialect.product())]
    Text { dialect: Dialect, text: String, problem: String },
}

pub(crate) fn check_limit(
    format: &'static str,
    what: &'static str,
    found: usize,
    limit: usize,
) -> Result<()> {
    if found > limit { Err(Error::Limit { format, what, found, limit }) } else { Ok(()) }
}
