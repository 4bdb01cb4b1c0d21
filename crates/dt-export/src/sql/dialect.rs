//! How each database spells names, text, numbers and constant tables.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use dt_model::Field;

use crate::{Error, Result};

/// PostgreSQL cuts longer names short.
const POSTGRES_NAME_BYTES: usize = 63;
/// The magnitudes that every version of SQLite reads to the last bit.
const SQLITE_RANGE: Range<f64> = 1e-50..1e50;
/// A power of two, which scales a number into that range and back without rounding.
const SQLITE_SCALE: f64 = (1u128 << 127) as f64;

/// A database's flavour of SQL. It parses from and prints as its [name](Self::name).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// SQLite.
    #[default]
    Sqlite,
    /// PostgreSQL.
    Postgres,
    /// DuckDB.
    DuckDb,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: &[Self] = &[Self::Sqlite, Self::Postgres, Self::DuckDb];

    /// `sqlite`, `postgres` or `duckdb`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sqlite => "sqlite",
            Self::Postgres => "postgres",
            Self::DuckDb => "duckdb",
        }
    }

    pub(crate) fn product(self) -> &'static str {
        match self {
            Self::Sqlite => "SQLite",
            Self::Postgres => "PostgreSQL",
            Self::DuckDb => "DuckDB",
        }
    }

    pub(super) fn most_columns(self) -> usize {
        match self {
            Self::Sqlite => 2000,
            Self::Postgres => 1600,
            Self::DuckDb => usize::MAX,
        }
    }

    /// The functions for the least and the greatest of their arguments.
    pub(super) fn extremes(self) -> (&'static str, &'static str) {
        match self {
            Self::Sqlite => ("min", "max"),
            Self::Postgres | Self::DuckDb => ("least", "greatest"),
        }
    }

    /// Comment lines for the start of a large query.
    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::Postgres => "-- Starts sooner after SET jit = off.\n",
            Self::Sqlite | Self::DuckDb => "",
        }
    }

    pub(super) fn refuse(self, text: &str, problem: impl Into<String>) -> Error {
        Error::Text { dialect: self, text: text.into(), problem: problem.into() }
    }

    /// An integer expression that stops the query, with a column's `problem` and the cell that has it.
    pub(super) fn stop(self, field: &Field, problem: &str, cell: &str) -> Result<String> {
        let message = self.text(&format!("dt: column {} {problem} ", field.name()))?;
        Ok(match self {
            // Only DuckDB can raise an error, but a bad JSON path and a bad cast quote themselves.
            Self::Sqlite => format!("json_extract('0', {message} || {cell})"),
            Self::Postgres => format!("CAST(concat({message}, {cell}) AS integer)"),
            Self::DuckDb => format!("error(concat({message}, {cell}))"),
        })
    }

    /// The name of a cell's type. `coalesce` turns a domain into the type under it.
    pub(super) fn type_of(self, cell: &str) -> String {
        match self {
            Self::Postgres => format!("CAST(pg_typeof(coalesce({cell}, NULL)) AS text)"),
            Self::Sqlite | Self::DuckDb => format!("typeof({cell})"),
        }
    }

    /// What the database keeps of a name when it compares two.
    pub(super) fn identity(self, name: &str) -> String {
        match self {
            Self::Postgres => name[..name.floor_char_boundary(POSTGRES_NAME_BYTES)].into(),
            Self::Sqlite | Self::DuckDb => name.to_ascii_lowercase(),
        }
    }

    /// Names for columns of a result. Those that PostgreSQL would cut to the same are cut further,
    /// and end in `~` and their position from 1.
    pub(super) fn kept_apart(self, names: Vec<String>) -> Vec<String> {
        let mut counts: HashMap<String, usize> = HashMap::new();
        names.iter().for_each(|name| *counts.entry(self.identity(name)).or_default() += 1);
        let apart = |(name, position): (String, usize)| {
            if self != Self::Postgres || counts[&self.identity(&name)] == 1 {
                return name;
            }
            let end = format!("~{position}");
            format!("{}{end}", &name[..name.floor_char_boundary(POSTGRES_NAME_BYTES - end.len())])
        };
        names.into_iter().zip(1..).map(apart).collect()
    }

    pub(super) fn identifier(self, name: &str) -> Result<String> {
        if name.is_empty() {
            return Err(self.refuse(name, "a name cannot be empty"));
        }
        self.quote(name, "\"")
    }

    pub(super) fn text(self, text: &str) -> Result<String> {
        let quoted = self.quote(text, "'")?;
        // In a plain string, a setting decides whether PostgreSQL takes a backslash as an escape.
        let escaped = self == Self::Postgres && text.contains('\\');
        Ok(if escaped { format!("E{}", quoted.replace('\\', r"\\")) } else { quoted })
    }

    fn quote(self, text: &str, mark: &str) -> Result<String> {
        if text.contains('\0') {
            return Err(self.refuse(text, "a query ends at a NUL character"));
        }
        Ok(format!("{mark}{}{mark}", text.replace(mark, &mark.repeat(2))))
    }

    /// A double, to the last bit.
    pub(super) fn number(self, number: f64) -> String {
        match self {
            Self::Sqlite => sqlite_number(number),
            Self::DuckDb if number.is_infinite() => format!("'{number}'::float8"),
            // Without an exponent it would be a decimal.
            Self::DuckDb => format!("{number:e}"),
            Self::Postgres => format!("'{number:?}'::float8"),
        }
    }

    /// A number in its shortest digits, which is exactly that double wherever it meets one.
    pub(super) fn plain_number(self, number: f64) -> String {
        let digits = format!("{number:?}");
        let short = digits.trim_end_matches(".0");
        match self {
            _ if number.is_infinite() => self.number(number),
            Self::Sqlite if sqlite_reads_shortest(number) => digits,
            Self::Sqlite => self.number(number),
            Self::DuckDb if !short.contains('e') => format!("{short}e0"),
            Self::DuckDb | Self::Postgres => short.into(),
        }
    }

    /// A [plain number](Self::plain_number) that is a double even where it meets none.
    pub(super) fn plain_double(self, number: f64) -> String {
        self.plain_number(number) + if self == Self::Postgres { "::float8" } else { "" }
    }

    /// The query of a step of this `name`, whose result is these columns. They have one length and at
    /// least one row.
    pub(super) fn constants(self, name: &str, columns: &[Constants]) -> String {
        if self == Self::Sqlite {
            let row = |row| {
                let cells: Vec<String> = columns.iter().map(|cells| cells.in_row(row)).collect();
                format!("({})", cells.join(","))
            };
            let rows: Vec<String> = (0..columns[0].len()).map(row).collect();
            // SQLite's estimate of a long VALUES overflows, and it then joins without an index.
            // It takes any recursive step to be large, even one that adds nothing.
            let rows = rows.join(",\n");
            return format!(
                "SELECT * FROM (VALUES\n{rows})\nUNION ALL SELECT * FROM {name} WHERE 0"
            );
        }
        // These two plan every cell of VALUES as an expression; an array is read as one string.
        let (open, close) = if self == Self::Postgres { ('{', '}') } else { ('[', ']') };
        let unnest = |column: &Constants| {
            let cells: Vec<String> = (0..column.len()).map(|row| column.in_array(row)).collect();
            format!("unnest('{open}{}{close}'::{}[])", cells.join(","), column.type_name())
        };
        format!("SELECT\n  {}", columns.iter().map(unnest).collect::<Vec<_>>().join(",\n  "))
    }
}

/// 17 digits with an exponent, because SQLite misreads some shortest forms.
fn sqlite_number(mut number: f64) -> String {
    if number.is_infinite() {
        return format!("{}e999", number.signum());
    }
    let mut scaling = String::new();
    while number != 0.0 && !SQLITE_RANGE.contains(&number.abs()) {
        let is_small = number.abs() < 1.0;
        number = if is_small { number * SQLITE_SCALE } else { number / SQLITE_SCALE };
        scaling += &format!(" {} {SQLITE_SCALE:.16e}", if is_small { '/' } else { '*' });
    }
    format!("{number:.16e}{scaling}")
}

/// SQLite rounds twice as it reads, so digits that are all but halfway between two doubles can give
/// the wrong one. These must give the right one even if they are off by a few roundings of 64 bits.
fn sqlite_reads_shortest(number: f64) -> bool {
    const DIGITS: usize = 25;
    let (size, shortest) = (number.abs(), format!("{:e}", number.abs()));
    let (digits, exponent) = shortest.split_once('e').unwrap_or_default();
    let digits: u128 = format!("{:0<DIGITS$}", digits.replace('.', "")).parse().unwrap_or(0);
    let exponent = exponent.parse().unwrap_or(0) + 1 - DIGITS as i32;
    let gives_it = |digits: u128| format!("{digits}e{exponent}").parse() == Ok(size);
    let error = digits >> 59;
    size == 0.0
        || SQLITE_RANGE.contains(&size) && gives_it(digits - error) && gives_it(digits + error)
}

/// A column of a constant table.
pub(super) enum Constants {
    Integers(Vec<usize>),
    Numbers(Vec<f64>),
    /// Text that needs no quoting in an array.
    Words(Vec<Option<String>>),
}

impl Constants {
    fn len(&self) -> usize {
        match self {
            Self::Integers(cells) => cells.len(),
            Self::Numbers(cells) => cells.len(),
            Self::Words(cells) => cells.len(),
        }
    }

    fn type_name(&self) -> &'static str {
        match self {
            Self::Integers(_) => "integer",
            Self::Numbers(_) => "float8",
            Self::Words(_) => "text",
        }
    }

    fn in_array(&self, row: usize) -> String {
        match self {
            Self::Integers(cells) => cells[row].to_string(),
            Self::Numbers(cells) => format!("{:?}", cells[row]),
            Self::Words(cells) => cells[row].as_deref().unwrap_or("NULL").into(),
        }
    }

    fn in_row(&self, row: usize) -> String {
        match self {
            Self::Numbers(cells) if cells[row] != 0.0 && cells[row] != 1.0 => {
                sqlite_number(cells[row])
            }
            Self::Words(cells) if cells[row].is_some() => format!("'{}'", self.in_array(row)),
            _ => self.in_array(row),
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes the product's name too, such as `PostgreSQL`, and any letter case.
impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_meant = |dialect: &Self| {
            [dialect.name(), dialect.product()].iter().any(|known| known.eq_ignore_ascii_case(name))
        };
        let found = Self::ALL.iter().copied().find(is_meant);
        found.ok_or_else(|| Error::UnknownDialect { name: name.into() })
    }
}
