use std::path::PathBuf;

use dt_core::Field;

use super::svmlight::{self, Svmlight};
use super::thinning::MOST_CELLS;
use super::{Blocks, Decimal, Note, Roles, Source, TableBatches, matching, training};
use crate::{Dataset, Result, Schema};

/// Reads delimited text, svmlight, Parquet and xlsx, whichever a file's first bytes say it is. Text may be
/// compressed with gzip or Zstandard.
///
/// It works out the layout and each column's kind, and tells what it decided in [`Note`]s. Where
/// a file is ambiguous it is refused, and one of the options here settles it. An option that a
/// format has no use for is ignored.
///
/// ```
/// use dt_io::{Roles, Source, TableReader};
///
/// let file = "Flats, May\n\narea;lift;rent\n35,5;no;612,40 €\n80;yes;1.050,00 €\n";
/// let source = Source::reader("flats.csv", file.as_bytes());
/// let (data, notes) = TableReader::new().dataset(source, &Roles::new().target("rent"))?;
///
/// assert_eq!(data.table().column("area")?.values(), [35.5, 80.0]);
/// assert_eq!(data.target().numbers(), [612.4, 1050.0]);
/// assert_eq!(notes[0].to_string(), "skipped what is above the header on line 3");
/// # Ok::<(), dt_io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct TableReader {
    pub(super) delimiter: Option<char>,
    pub(super) decimal: Option<Decimal>,
    pub(super) header: Option<bool>,
    pub(super) skip_rows: Option<usize>,
    pub(super) na: Option<Vec<String>>,
    pub(super) date_format: Option<String>,
    pub(super) encoding: Option<String>,
    pub(super) ignore_case: Option<bool>,
    pub(super) keep_totals: bool,
    /// The missing markers of the model that the table is read for.
    pub(super) remembered: Vec<String>,
    pub(super) sheet: Option<String>,
    pub(super) first_index: Option<usize>,
}

impl TableReader {
    /// A reader that works out everything from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The ASCII character between values. By default a comma, semicolon, tab or bar is found.
    pub fn delimiter(self, delimiter: char) -> Self {
        Self { delimiter: Some(delimiter), ..self }
    }

    /// The decimal mark of numbers that are written as text.
    pub fn decimal(self, decimal: Decimal) -> Self {
        Self { decimal: Some(decimal), ..self }
    }

    /// Whether the first row holds names. If not, the columns are named `x0`, `x1`, ….
    pub fn header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Skips this many lines, or rows of a sheet, instead of looking for titles.
    pub fn skip_rows(self, rows: usize) -> Self {
        Self { skip_rows: Some(rows), ..self }
    }

    /// The texts that mean a missing value, in any letter case, instead of `NA`, `N/A`, `#N/A`,
    /// `NaN`, `null` and `?`. An empty cell is always missing.
    pub fn na(self, markers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { na: Some(markers.into_iter().map(Into::into).collect()), ..self }
    }

    /// How dates are written, as a `strftime` pattern such as `%d/%m/%Y`.
    pub fn date_format(self, pattern: impl Into<String>) -> Self {
        Self { date_format: Some(pattern.into()), ..self }
    }

    /// The encoding of text without a byte-order mark, such as `windows-1252` or `gbk`. The
    /// default is UTF-8.
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Whether categories and classes that differ only in letter case become their commonest
    /// spelling. By default words do, and what may be codes, such as `Aa` and `aa`, is refused.
    pub fn ignore_case(self, ignore_case: bool) -> Self {
        Self { ignore_case: Some(ignore_case), ..self }
    }

    /// Whether rows that hold the sums of other rows are data. By default they are left out.
    pub fn keep_totals(self, keep_totals: bool) -> Self {
        Self { keep_totals, ..self }
    }

    /// The sheet of a workbook, by name or else by number from 1. The default is the first that
    /// is not hidden.
    pub fn sheet(self, sheet: impl Into<String>) -> Self {
        Self { sheet: Some(sheet.into()), ..self }
    }

    /// The index, 0 or 1, that an svmlight file gives the first column: the model's, or in training
    /// its own.
    pub fn first_index(self, index: usize) -> Self {
        Self { first_index: Some(index), ..self }
    }

    /// The same, with the markers of a model's `fields` as well as its own.
    pub(super) fn for_model(&self, fields: &[Field]) -> Self {
        // A table has one list for all its columns.
        let markers = fields.iter().find_map(|field| field.notation().markers());
        Self { remembered: markers.unwrap_or_default().into(), ..self.clone() }
    }

    /// Reads a table to train on.
    ///
    /// # Errors
    /// If the table is unreadable, malformed or ambiguous, or lacks a column that `roles` names.
    pub fn dataset<'a>(
        &self,
        source: impl Into<Source<'a>>,
        roles: &Roles,
    ) -> Result<(Dataset, Vec<Note>)> {
        self.for_training(source.into(), roles, None)
    }

    /// Reads files to boost on that may not fit in memory. Those of up to 2²⁵ cells, or 100,000 rows, come as from
    /// [`dataset`](Self::dataset). Of others the dataset has only the rows that settle what each column holds, and all
    /// rows come in batches. Rows of totals are then not looked for.
    ///
    /// ```no_run
    /// # use dt_io::{Roles, TableReader};
    /// let (data, batches, _notes) = TableReader::new().batches(["clicks"], &Roles::new().target("bought"))?;
    /// let rows = match batches {
    ///     Some(batches) => batches.read().map(|batch| batch.map(|it| it.rows())).sum::<Result<_, _>>()?,
    ///     None => data.rows(),
    /// };
    /// # Ok::<(), dt_io::Error>(())
    /// ```
    ///
    /// # Errors
    /// As `dataset`, and if `roles` has a group, a time or several targets, which need the whole table.
    pub fn batches(
        &self,
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
        roles: &Roles,
    ) -> Result<(Dataset, Option<TableBatches>, Vec<Note>)> {
        if !roles.suit_batches() {
            let problem = "groups, times and several targets need the whole table";
            return Err(dt_core::Error::Unsuitable(problem.into()).into());
        }
        let paths = Vec::from_iter(paths.into_iter().map(Into::into));
        let (data, notes) = self.for_training(Source::files(&paths), roles, Some(MOST_CELLS))?;
        let batches =
            notes.iter().any(|note| matches!(note, Note::Batches { .. })).then(|| TableBatches {
                options: self.for_model(data.schema().fields()),
                paths,
                roles: roles.clone(),
                schema: data.schema().clone(),
            });
        Ok((data, batches, notes))
    }

    fn for_training(
        &self,
        source: Source<'_>,
        roles: &Roles,
        most_cells: Option<usize>,
    ) -> Result<(Dataset, Vec<Note>)> {
        let input = &mut source.open()?;
        let read = Svmlight::at(input, self, false).and_then(|found| match found {
            Some(file) => file.dataset(roles, most_cells),
            None => training::dataset(self, input, roles, most_cells),
        });
        read.map_err(|error| input.blame(error))
    }

    /// Reads a table with its target, to score or prune a model on.
    ///
    /// `schema` decides each column's kind and the task. Only the columns that are `needed` must
    /// be there, and only they are read: for a model, pass its `tested_columns()`. Of `roles`,
    /// the weight counts, and the target if it has another name than in the schema.
    ///
    /// # Errors
    /// As [`dataset`](Self::dataset), and if a needed column is absent or of another kind.
    pub fn labelled<'a>(
        &self,
        source: impl Into<Source<'a>>,
        schema: &Schema,
        needed: &[bool],
        roles: &Roles,
    ) -> Result<(Dataset, Vec<Note>)> {
        let (mut each, notes) = self.labelled_for_each(source, &[schema], needed, roles)?;
        Ok((each.remove(0), notes))
    }

    /// The same for each target of a model, from one reading. There must be one at least.
    #[doc(hidden)]
    pub fn labelled_for_each<'a>(
        &self,
        source: impl Into<Source<'a>>,
        schemas: &[&Schema],
        needed: &[bool],
        roles: &Roles,
    ) -> Result<(Vec<Dataset>, Vec<Note>)> {
        let input = &mut source.into().open()?;
        let options = &self.for_model(schemas[0].fields());
        let is_expected = svmlight::is_needed(schemas[0], needed);
        let read = Svmlight::at(input, self, is_expected).and_then(|found| match found {
            Some(file) => Ok((vec![file.labelled(schemas, needed, roles)?], Vec::new())),
            None => matching::datasets(options, input, schemas, needed, roles),
        });
        read.map_err(|error| input.blame(error))
    }

    /// Reads rows to predict, a block at a time; text is read in constant memory.
    ///
    /// `schema` and `needed` are as in [`labelled`](Self::labelled). The columns in `keep` also
    /// come as the text that was typed.
    ///
    /// # Errors
    /// If the start of the table is unreadable, or a needed or kept column is absent. Later
    /// faults come from the iterator.
    pub fn blocks<'a>(
        &self,
        source: impl Into<Source<'a>>,
        schema: &Schema,
        needed: &[bool],
        keep: &[&str],
    ) -> Result<Blocks<'a>> {
        Blocks::open(&self.for_model(schema.fields()), source.into().open()?, schema, needed, keep)
    }
}
