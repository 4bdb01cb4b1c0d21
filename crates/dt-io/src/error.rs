use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written, and where.
#[derive(Debug)]
pub struct Error(Box<Located>);

#[derive(Debug)]
struct Located {
    kind: ErrorKind,
    path: Option<PathBuf>,
    line: Option<u64>,
}

/// The cause of an [`Error`]. Where a message names a flag of the `dt` command, `TableReader` or
/// `Roles` has a method of the same name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum ErrorKind {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file was understood, but does not make a valid model or dataset.
    #[error(transparent)]
    Invalid(#[from] dt_core::Error),
    #[error("this format needs the cargo feature {feature:?} of dt-io")]
    FeatureOff { feature: &'static str },
    #[error("this is not a dt model file")]
    NotAModel,
    /// Another library's model has something that no dt model can hold exactly.
    #[error("a model of {library} cannot be imported {what}")]
    NotImportable { library: &'static str, what: String },
    #[error("the model is in format version {found}, but this dt reads only up to {newest}")]
    NewerVersion { found: u32, newest: u32 },
    #[error("the model file is damaged: {0}")]
    Damaged(String),

    /// A reading option cannot be used. `name` is the method that took it.
    #[error("--{} {problem}", name.replace('_', "-"))]
    Setting { name: &'static str, problem: String },
    #[error("this is {0}; save the table as CSV, xlsx or Parquet")]
    NotATable(&'static str),
    #[error("this cannot be read as {format}: {problem}")]
    Unreadable { format: &'static str, problem: String },
    #[error("the text is not {0}; name its encoding with --encoding, such as windows-1252 or gbk")]
    Encoding(&'static str),
    #[error("there are more than {limit} {what}, which is the limit")]
    Limit { what: &'static str, limit: usize },
    #[error(
        "a quote opens here and is not closed at the end of a value; a quote inside one is \
         doubled, or has one backslash before it"
    )]
    OpenQuote,
    /// `hint` is the nearest name, or else some of those that the table has.
    #[error("there is no column {column:?}; {hint}")]
    AbsentColumn { column: String, hint: String },
    #[error("the table is empty")]
    EmptyTable,
    #[error(
        "the only column is {0:?}, so there is nothing to learn from; if the table has more, give \
         --delimiter"
    )]
    OneColumn(String),
    #[error(
        "the table has {expected} columns, but this row has {found}; {}if the table was \
         misread, give --delimiter or --skip-rows",
        if *found == expected + 1 { "if rows start with row names, start the header with a delimiter; " } else { "" }
    )]
    RowWidth { found: usize, expected: usize },
    #[error(
        "the first row has numbers, as the rows below do; give --header no if it is data, or \
         --header yes if they are names"
    )]
    NumericHeader,
    #[error(
        "the column name {0:?} is used twice; if this is not the header, give --header no or --skip-rows"
    )]
    RepeatedName(String),
    #[error(
        "column {0} has values but no name; name it, or if this is not the header, give \
         --header no or --skip-rows"
    )]
    UnnamedColumn(usize),
    #[error(
        "column {column:?} is mostly {mostly}, but has {value:?}; correct it, list it in --na if \
         it means missing, or name the column in --categorical"
    )]
    StrayText { column: String, value: String, mostly: &'static str },
    #[error(
        "column {column:?} must hold {expected}, but has {value:?}; correct it, or list it in \
         --na if it means missing"
    )]
    WrongKind { column: String, value: String, expected: &'static str },
    #[error(
        "column {column:?} has {value:?}, whose mark may be for decimals or for thousands; give \
         --decimal . or --decimal ,"
    )]
    AmbiguousNumber { column: String, value: String },
    #[error(
        "column {column:?} has {value:?}, whose day and month could be either; give their order, \
         such as --date-format %d/%m/%Y or --date-format %m/%d/%Y"
    )]
    AmbiguousDate { column: String, value: String },
    #[error(
        "column {column:?} has {value:?}, which does not agree with {other}; write its values \
         one way, or name the column in --categorical"
    )]
    Inconsistent { column: String, value: String, other: String },
    #[error(
        "column {column:?} has {value:?}, but the model learned from values in {unit}; write \
         these in {unit} too, with the sign"
    )]
    OtherUnit { column: String, value: String, unit: char },
    #[error(
        "column {column:?} holds {mostly}, but has {value:?}; {advice}, or else name the column in \
         --categorical or --ignore"
    )]
    NotCategories { column: String, value: String, mostly: &'static str, advice: &'static str },
    #[error(
        "column {column:?} has {value:?}, which is too long to be exact as a number; name the \
         column in --categorical if it holds codes, in --numeric to round it, or in --ignore"
    )]
    LongNumber { column: String, value: String },
    #[error(
        "column {column:?} has {value:?}, whose year could be in either century; write the years \
         with four digits, or name the column in --ignore"
    )]
    AmbiguousCentury { column: String, value: String },
    #[error(
        "column {column:?} has both {:?} and {:?}; spell them alike{} if they mean the same, or \
         else name the column in --categorical",
        spellings[0],
        spellings[1],
        if spellings[0].to_lowercase() == spellings[1].to_lowercase() { " or give --ignore-case" } else { "" }
    )]
    Spellings { column: String, spellings: [String; 2] },
    #[error(
        "column {0:?} has another whole number in every row; name it in --ignore if it identifies \
         the rows, or in --numeric to learn from it"
    )]
    IdentifierOrNumber(String),
    #[error(
        "the target {0:?} has a few whole numbers, which may be amounts or classes; give --task \
         regress or --task classify"
    )]
    AmbiguousTask(String),
    #[error(
        "the target {column:?} has {marker:?}, which may be a class or a missing value; give --na \
         with the texts that mean missing, such as --na {marker} or --na ''"
    )]
    MarkerOrClass { column: String, marker: String },
    #[error(
        "this row is labelled and sized like totals, but does not add up; remove it, or give \
         --keep-totals if it is data"
    )]
    DoubtfulTotals,
    #[error("the header comes again with its columns in another order; join the files by name")]
    ReorderedHeader,
    #[error("column {column:?} has {value}, but {rule}")]
    OutOfRange { column: String, value: String, rule: &'static str },
    #[error("no row has a value for the target {0:?}; name another with --target")]
    EmptyTarget(String),
    #[error(
        "the target {column:?} has more than {limit} classes, which is the limit; if it is a \
         quantity, give --task regress"
    )]
    TooManyClasses { column: String, limit: usize },
}

#[cfg(feature = "csv")]
impl ErrorKind {
    pub(crate) fn at(self, line: u64) -> Error {
        Error::from(self).on_line(line)
    }
}

/// The error for the option `name` of a reader.
#[cfg(feature = "csv")]
pub(crate) fn setting(name: &'static str, problem: impl Into<String>) -> Error {
    ErrorKind::Setting { name, problem: problem.into() }.into()
}

#[cfg(feature = "csv")]
pub(crate) fn unreadable(format: &'static str, problem: impl ToString) -> Error {
    // A library's message may quote the file.
    let problem = problem.to_string().replace(char::is_control, " ");
    ErrorKind::Unreadable { format, problem }.into()
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The file, if it has a name.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line of a text table, or the row of a sheet or Parquet file, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    #[cfg(feature = "csv")]
    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Unless it names one already.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.path.get_or_insert_with(|| path.into());
        self
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Located { kind, path: None, line: None }))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        ErrorKind::Io(error).into()
    }
}

impl From<dt_core::Error> for Error {
    fn from(error: dt_core::Error) -> Self {
        ErrorKind::Invalid(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path(), self.line()) {
            (Some(path), Some(line)) => write!(f, "{}, line {line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.kind().fmt(f)
    }
}

impl std::error::Error for Error {}
