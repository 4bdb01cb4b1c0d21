use std::fmt;

use crate::Task;

/// How many columns or categories a note spells out.
pub(super) const SHOWN: usize = 5;

/// Something that the reader decided. It displays as one line, in which the table's
/// own text is quoted and escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Note {
    /// This was read, of a workbook's several sheets.
    Sheet { name: String },
    /// Titles were skipped, down to the header on this line.
    Titles { header_line: u64 },
    /// This many empty rows were skipped.
    EmptyRows { rows: usize },
    /// A first column without a name of its own was dropped.
    RowNames,
    /// Parquet columns of lists, records or raw bytes were left out.
    UnreadableColumns { columns: Vec<String> },
    /// No target was named, so this column was taken.
    DefaultTarget { column: String },
    /// No task was named, so the target's values decided.
    InferredTask { column: String, task: Task },
    /// This many rows had no target, and were dropped.
    RowsWithoutTarget { rows: usize },
    /// Text such as `marker` was read as missing, in this many cells.
    MissingMarkers { marker: String, cells: usize },
    /// Columns held numbers with a decimal comma, separators or signs; `text` became `number`.
    Numbers { columns: Vec<String>, text: String, number: String },
    /// Columns held dates as text; `text` became `date`.
    Dates { columns: Vec<String>, text: String, date: String },
    /// Columns have no values. Training keeps them untested, and a model reads them as missing.
    EmptyColumns { columns: Vec<String> },
    /// Columns that name or number the rows were dropped.
    Identifiers { columns: Vec<String> },
    /// Spellings of one word or number were merged; `text` became `kept`.
    MergedSpellings { column: String, text: String, kept: String },
    /// This many rows, the first on `line`, were the header again.
    RepeatedHeaders { rows: usize, line: u64 },
    /// This many rows, the first on `line`, held the sums of others, and were dropped.
    Totals { rows: usize, line: u64 },
    /// Warning: this many rows have a category that the model lacks, such as one of `levels`.
    UnseenLevels { column: String, levels: Vec<String>, rows: usize },
    /// The columns of a pandas index were dropped.
    IndexColumns { columns: Vec<String> },
    /// This many cells took the value of the merged cell that covers them.
    MergedCells { cells: usize },
    /// Columns held durations, which became seconds.
    Durations { columns: Vec<String> },
    /// Columns held years of two digits, which became 1969 to 2034.
    TwoDigitYears { columns: Vec<String> },
    /// The table has so many `rows` that it is read in batches. Its kinds of columns and the other notes come from
    /// those that were `judged`.
    Batches { rows: usize, judged: usize },
}

impl Note {
    /// Whether the table may need a correction, or the reader an option.
    pub fn is_warning(&self) -> bool {
        matches!(self, Self::UnseenLevels { .. })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Sheet { name } => format!("read the sheet {name:?}; --sheet picks another"),
            Self::Titles { header_line } => {
                format!("skipped what is above the header on line {header_line}")
            }
            Self::EmptyRows { rows } => format!("skipped {}", counted(*rows, "empty row")),
            Self::Batches { rows, judged } => {
                format!(
                    "reading {rows} rows in batches; the other notes come from {judged} of them"
                )
            }
            Self::RowNames => "dropped the unnamed first column as row names".into(),
            Self::UnreadableColumns { columns } => {
                format!("left out {}: not numbers, dates or text", listed(columns))
            }
            Self::DefaultTarget { column } => {
                format!("the target is the last column, {column:?}; --target picks another")
            }
            Self::InferredTask { column, task: Task::Classification } => {
                format!("{column:?} holds classes, so this is classification; --task overrides")
            }
            Self::InferredTask { column, task: Task::Regression } => {
                format!("{column:?} holds numbers, so this is regression; --task overrides")
            }
            Self::RowsWithoutTarget { rows } => {
                format!("dropped {} without a target", counted(*rows, "row"))
            }
            Self::MissingMarkers { marker, cells } => format!(
                "read {} such as {marker:?} as missing; --na sets which",
                counted(*cells, "cell")
            ),
            Self::Numbers { columns, text, number } => {
                format!("read {} as numbers: {text:?} is {number}", listed(columns))
            }
            Self::Dates { columns, text, date } if text == date => {
                format!("read {} as dates", listed(columns))
            }
            Self::Dates { columns, text, date } => {
                format!("read {} as dates: {text:?} is {date}", listed(columns))
            }
            Self::EmptyColumns { columns } => format!("there are no values in {}", listed(columns)),
            Self::Identifiers { columns } => format!(
                "dropped {}: nearly every value differs, as identifiers do; --numeric or \
                 --categorical keeps such a column",
                listed(columns)
            ),
            Self::MergedSpellings { column, text, kept } => {
                format!("merged spellings in {column:?}: {text:?} is {kept:?}")
            }
            Self::RepeatedHeaders { rows, line } => format!(
                "the header comes again in {}, first on line {line}, and is not read as data",
                counted(*rows, "row")
            ),
            Self::Totals { rows, line } => format!(
                "dropped {} of totals, first on line {line}; --keep-totals reads them as data",
                counted(*rows, "row")
            ),
            Self::UnseenLevels { column, levels, rows } => format!(
                "{column:?} has a category that training never saw in {}, read as missing: {}",
                counted(*rows, "row"),
                listed(levels)
            ),
            Self::IndexColumns { columns } => format!(
                "dropped the pandas index, {}; to learn from it, save after reset_index()",
                listed(columns)
            ),
            Self::MergedCells { cells } => {
                format!("gave {} the value of a merged cell", counted(*cells, "cell"))
            }
            Self::Durations { columns } => {
                format!("read the durations in {} as seconds", listed(columns))
            }
            Self::TwoDigitYears { columns } => format!(
                "read the two-digit years in {} as 1969 to 2034; others need four digits",
                listed(columns)
            ),
        })
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn listed(names: &[String]) -> String {
    listed_up_to(SHOWN, names)
}

pub(super) fn listed_up_to(most: usize, names: &[String]) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| format!("{name:?}")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
