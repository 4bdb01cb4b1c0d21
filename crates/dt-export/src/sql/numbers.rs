//! A cell among numbers or dates as the model sees it: a double, or NULL for missing.

use dt_model::{ColumnKind, Decimal, Field};

use super::Dialect;
use crate::Result;

/// What is left of a missing value when a file is loaded as text.
const USUAL_MARKERS: [&str; 7] = ["", "na", "n/a", "#n/a", "nan", "null", "?"];

/// How the cells of one column are read.
pub(super) struct Reader<'a> {
    dialect: Dialect,
    field: &'a Field,
    cell: String,
    /// Whether a 32-bit float stands for its exact value, and not for the decimal that it prints as.
    widens: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        dialect: Dialect,
        field: &'a Field,
        cell: String,
        thresholds: &[f64],
    ) -> Self {
        Self { dialect, field, cell, widens: are_between_singles(thresholds) }
    }

    /// From any type, text included. What could be misread stops the query.
    pub(super) fn any(&self) -> Result<String> {
        let (cell, text) = (&self.cell, self.text());
        let seconds = format!("extract(epoch FROM CAST({text} AS interval))");
        let spelled = format!("CASE {} ELSE CAST({text} AS float8) END", self.words()?);
        Ok(self.without_missing(match (self.field.kind(), self.dialect) {
            (_, Dialect::Sqlite) => self.in_sqlite()?,
            (ColumnKind::Date, _) => format!("CAST(extract(epoch FROM {cell}) AS float8)"),
            // It checks every cast before it reads a row, and only the one to text suits every type.
            (_, Dialect::Postgres) => format!(
                "CASE\n    WHEN {} = 'interval' THEN CAST({seconds} AS float8)\n    \
                 WHEN {0} IN ('real', 'double precision', 'numeric') THEN {}\n    ELSE {spelled}\n  END",
                self.dialect.type_of(cell),
                self.of_printed_number(),
            ),
            (_, Dialect::DuckDb) => format!(
                "CASE\n    WHEN typeof({cell}) = 'INTERVAL' THEN {seconds}\n    \
                 WHEN typeof({cell}) ~ 'VARCHAR|ENUM.*' THEN {spelled}\n    ELSE {}\n  END",
                self.double(),
            ),
        }))
    }

    /// From a numeric type, outside SQLite. Text is read too, or else is an error.
    pub(super) fn typed(&self) -> Result<String> {
        if self.has_decimal_comma() { self.any() } else { Ok(self.without_missing(self.double())) }
    }

    /// NULL in place of NaN, which two of the databases sort above infinity, and of the markers.
    pub(super) fn without_missing(&self, number: String) -> String {
        let nan = (self.dialect != Dialect::Sqlite).then(|| "'NaN'".into());
        let markers = self.field.missing_values().iter().map(|&it| self.dialect.plain_number(it));
        null_if(number, &Vec::from_iter(nan.into_iter().chain(markers)))
    }

    fn text(&self) -> String {
        format!("CAST({} AS text)", self.cell)
    }

    fn has_decimal_comma(&self) -> bool {
        self.field.notation().decimal() == Some(Decimal::Comma)
    }

    /// The types whose own cast would miss the double of their digits go through their text.
    fn double(&self) -> String {
        let cell = &self.cell;
        let is_inexact = match (self.dialect, self.widens) {
            (Dialect::DuckDb, false) => format!("typeof({cell}) ~ 'FLOAT|DECIMAL.*'"),
            (Dialect::DuckDb, true) => format!("typeof({cell}) ~ 'DECIMAL.*'"),
            (_, false) => format!("pg_typeof(coalesce({cell}, NULL)) = 'real'::regtype"),
            (_, true) => return format!("{cell}::float8"),
        };
        // DuckDB settles `= 'NaN'` from a Parquet file's range of values, which leaves NaN out.
        let nan = format!("WHEN isnan({cell}::float8) THEN NULL ");
        let nan = if self.dialect == Dialect::DuckDb { &nan[..] } else { "" };
        format!("CASE {nan}WHEN {is_inexact} THEN {cell}::text::float8 ELSE {cell}::float8 END")
    }

    fn of_printed_number(&self) -> String {
        let (text, type_name) = (self.text(), self.dialect.type_of(&self.cell));
        let double = format!("CAST({text} AS float8)");
        let single = format!("WHEN 'real' THEN CAST({text} AS real)");
        if self.widens { format!("CASE {type_name} {single} ELSE {double} END") } else { double }
    }

    /// The arm for text that means a missing value.
    fn markers(&self) -> Result<String> {
        let own = self.field.notation().markers().into_iter().flatten().map(String::as_str);
        let markers = USUAL_MARKERS.into_iter().chain(own).map(|it| self.dialect.text(it));
        let markers = markers.collect::<Result<Vec<_>>>()?.join(", ");
        Ok(format!("WHEN lower(trim({})) IN ({markers}) THEN NULL", self.text()))
    }

    /// The arms for text among numbers that is not to be cast.
    fn words(&self) -> Result<String> {
        let word = format!("lower(trim({}))", self.text());
        let mut arms = self.markers()?;
        arms += &format!(" WHEN {word} = 'true' THEN 1 WHEN {word} = 'false' THEN 0");
        if self.has_decimal_comma() {
            let problem = "had a decimal comma in training, so this text is ambiguous:";
            let stop = self.dialect.stop(self.field, problem, &self.cell)?;
            arms += &format!(" WHEN {word} LIKE '%.___' THEN {stop}");
        }
        Ok(arms)
    }

    /// Any cell of SQLite can hold text, which a plain cast would turn into 0 without a word.
    fn in_sqlite(&self) -> Result<String> {
        let (cell, kind) = (&self.cell, self.field.kind());
        let mut arms = vec![format!("WHEN {cell} IS NULL THEN NULL")];
        let as_number = format!("THEN CAST({cell} AS REAL)");
        let spells_number = format!("WHEN CAST({cell} AS NUMERIC) = {cell} {as_number}");
        if *kind == ColumnKind::Date {
            let (is_date, seconds) = (sqlite_is_date(self.field, cell), sqlite_seconds(cell));
            arms.extend([self.markers()?, format!("WHEN {is_date}\n      THEN {seconds}")]);
            // Under a format such as `%Y%m%d`, digits are no count of seconds.
            let is_digits =
                |format: &str| format != "%s" && format.split('%').all(|it| it.len() <= 1);
            if !self.field.notation().date_format().is_some_and(is_digits) {
                arms.push(spells_number);
            }
        } else {
            let is_number = format!("WHEN typeof({cell}) IN ('integer', 'real') {as_number}");
            arms.extend([is_number, self.words()?, spells_number]);
        }
        let problem = format!("needs {}, but holds", kind.describe());
        arms.push(format!("ELSE {}", self.dialect.stop(self.field, &problem, cell)?));
        Ok(format!("CASE\n    {}\n  END", arms.join("\n    ")))
    }
}

/// Whether a column was learned from 32-bit floats. Their midpoints have many digits and few bits,
/// where those of decimals have few digits or many bits.
fn are_between_singles(thresholds: &[f64]) -> bool {
    const MOST_DIGITS: usize = 10;
    const SPARE_BITS: u32 = 16;
    let is_long = |top: &&f64| format!("{:e}", top.abs()).find('e') > Some(MOST_DIGITS + 1);
    let has_few_bits = |top: &&f64| top.to_bits().trailing_zeros() >= SPARE_BITS;
    let long = thresholds.iter().filter(is_long);
    2 * long.clone().filter(has_few_bits).count() > long.count()
}

/// Whether a cell is ISO 8601 text. SQLite's own functions also take `now`, a time alone and a number.
pub(super) fn sqlite_is_date(field: &Field, cell: &str) -> String {
    match field.notation().has_dates_like_iso() {
        true => "0".into(),
        false => format!("{cell} GLOB '????-??-??*' AND unixepoch({cell}) IS NOT NULL"),
    }
}

/// ISO 8601 text as seconds since 1970. `unixepoch` rounds to milliseconds, so the fraction of a
/// second is read apart.
pub(super) fn sqlite_seconds(cell: &str) -> String {
    let tail = format!("substr({cell}, 20)");
    format!(
        "unixepoch(substr({cell}, 1, 19) || ltrim({tail}, '.0123456789'))\n      \
         + iif({tail} GLOB '.*', CAST({tail} AS REAL), 0.0)"
    )
}

/// A value, or NULL if it is one of these.
pub(super) fn null_if(value: String, missing: &[String]) -> String {
    match missing {
        [] => value,
        [only] => format!("nullif({value}, {only})"),
        _ => format!("CASE WHEN {value} IN ({}) THEN NULL ELSE {value} END", missing.join(", ")),
    }
}
