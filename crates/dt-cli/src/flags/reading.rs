use clap::Args;
use clap::builder::BoolishValueParser;
use dt_io::{Decimal, TableReader};

use super::{List, items};

#[derive(Debug, Args)]
#[command(next_help_heading = "Reading tables (needed only where a file is unusual or ambiguous)")]
pub(crate) struct ReadingFlags {
    /// The character between values, or `tab` [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,

    /// The decimal mark [default: detected]
    #[arg(long, value_name = ".|,", value_parser = decimal)]
    decimal: Option<Decimal>,

    /// Whether the first row holds names; if not, the columns are x0, x1, … [default: yes]
    #[arg(long, value_name = "yes|no", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    header: Option<bool>,

    /// Skip this many lines above the header [default: detected]
    #[arg(long, value_name = "N")]
    skip_rows: Option<usize>,

    /// The markers of a missing value, besides an empty cell [default: NA,N/A,#N/A,NaN,null,?]
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    na: Option<Vec<List>>,

    /// A strftime pattern, such as %d/%m/%Y [default: detected]
    #[arg(long, value_name = "PATTERN")]
    date_format: Option<String>,

    /// The encoding, such as windows-1252 or gbk; a byte-order mark overrides it [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// Merge all spellings that differ only in letter case [default: only words are merged]
    #[arg(long)]
    ignore_case: bool,

    /// Keep spellings apart that differ in letter case
    #[arg(long, conflicts_with = "ignore_case")]
    keep_case: bool,

    /// Treat rows of totals as data
    #[arg(long)]
    keep_totals: bool,

    /// The sheet of a workbook, by name or by number from 1 [default: the first visible]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The index that an svmlight file gives the first column [default: detected]
    #[arg(long, value_name = "0|1")]
    first_index: Option<usize>,
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        _ => text.parse().map_err(|_| "expected one character, or tab"),
    }
}

fn decimal(text: &str) -> Result<Decimal, &'static str> {
    match text {
        "." | "point" => Ok(Decimal::Point),
        "," | "comma" => Ok(Decimal::Comma),
        _ => Err("expected . or ,"),
    }
}

impl ReadingFlags {
    pub(crate) fn reader(&self) -> TableReader {
        let mut reader = TableReader::new().keep_totals(self.keep_totals);
        if self.ignore_case || self.keep_case {
            reader = reader.ignore_case(self.ignore_case);
        }
        reader = self.delimiter.into_iter().fold(reader, TableReader::delimiter);
        reader = self.decimal.into_iter().fold(reader, TableReader::decimal);
        reader = self.header.into_iter().fold(reader, TableReader::header);
        reader = self.skip_rows.into_iter().fold(reader, TableReader::skip_rows);
        reader = self.na.as_deref().map(items).into_iter().fold(reader, TableReader::na);
        reader = self.date_format.iter().fold(reader, TableReader::date_format);
        reader = self.encoding.iter().fold(reader, TableReader::encoding);
        reader = self.first_index.into_iter().fold(reader, TableReader::first_index);
        self.sheet.iter().fold(reader, TableReader::sheet)
    }
}
