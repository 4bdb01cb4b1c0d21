use std::fmt::Write as _;
use std::io::{self, Write};

use dt_core::internal::starts_as_formula;

use crate::table::{Shortest, is_number};

/// Writes CSV in which text stays text, and numbers keep every bit.
///
/// ```
/// let mut csv = dt_io::internal::CsvWriter::new(Vec::new());
/// csv.text("=1+1")?;
/// csv.text("-3")?;
/// csv.number(0.1 + 0.2)?;
/// csv.end_row()?;
/// assert_eq!(csv.finish()?, b"'=1+1,-3,0.30000000000000004\n");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// Every method passes on the errors of the underlying writer. Writes are buffered.
#[derive(Debug)]
pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    raw: bool,
    digits: String,
}

impl<W: Write> CsvWriter<W> {
    /// Writes to `out`.
    pub fn new(out: W) -> Self {
        let writer = csv::WriterBuilder::new().flexible(true).from_writer(out);
        Self { writer, raw: false, digits: String::new() }
    }

    /// Whether to leave text that looks like a formula as it is. By default it is guarded.
    #[must_use]
    pub fn raw(self, raw: bool) -> Self {
        Self { raw, ..self }
    }

    /// Adds text to the row, after a `'` if a spreadsheet would run it as a formula.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        if !self.raw && starts_as_formula(text) && !is_number(text.trim_start()) {
            self.writer.write_field(format!("'{text}")).map_err(io_error)
        } else {
            self.writer.write_field(text).map_err(io_error)
        }
    }

    /// Adds a number in the shortest form that reads back exactly. NaN is an empty field.
    pub fn number(&mut self, number: f64) -> io::Result<()> {
        self.digits.clear();
        write!(self.digits, "{}", Shortest(number)).map_err(io::Error::other)?;
        self.writer.write_field(&self.digits).map_err(io_error)
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(io_error)
    }

    /// Flushes, and gives back the underlying writer.
    pub fn finish(self) -> io::Result<W> {
        self.writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// The csv crate's own conversion hides the kind, by which callers know a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
