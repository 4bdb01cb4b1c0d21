//! A row of results for each row of a table, streamed as CSV.

use std::io::Write;
use std::path::Path;

use clap::Args;
use dt_core::Table;
use dt_io::internal::CsvWriter;
use dt_model::Model;

use crate::failure::Result;
use crate::flags::{List, ReadingFlags};
use crate::input;
use crate::output::Output;

/// Bounds memory where a row has very many answers, such as a leaf for each of a forest's trees.
const MOST_ANSWERS: usize = 1 << 21;

#[derive(Debug, Args)]
#[command(next_help_heading = "CSV output")]
pub(crate) struct CsvFlags {
    /// Copy these columns of the table into the output, as they were typed
    #[arg(long, value_name = "A,B")]
    pub(crate) keep: Vec<List>,

    /// Put no ' before text that a spreadsheet would run as a formula
    #[arg(long)]
    pub(crate) raw: bool,
}

/// The results for a block of rows.
pub(crate) struct Answers {
    /// Each row's text, as a position among the stream's `texts`; empty if it has none.
    pub(crate) codes: Vec<u32>,
    /// The numbers that follow, row after row.
    pub(crate) numbers: Vec<f64>,
}

/// What is written for each row of `table`.
pub(crate) struct Stream<'a> {
    pub(crate) model: &'a Model,
    pub(crate) table: &'a Path,
    pub(crate) reading: &'a ReadingFlags,
    pub(crate) flags: &'a CsvFlags,
    pub(crate) header: Vec<String>,
    pub(crate) texts: Vec<String>,
}

impl Stream<'_> {
    pub(crate) fn write(
        &self,
        output: &Output,
        answer: impl Fn(&Table) -> dt_core::Result<Answers>,
    ) -> Result<()> {
        let mut blocks = self.reading.blocks(self.table, self.model, &self.flags.keep)?;
        let kept_names = blocks.kept_names().to_vec();
        // A table that is refused at once leaves no lone header behind.
        let first = blocks.next().transpose()?;
        let is_terminal = output.is_terminal();
        let text = |csv: &mut CsvWriter<&mut dyn Write>, text: &str| {
            if is_terminal { csv.text(&dt_explain::internal::plain(text)) } else { csv.text(text) }
        };
        output.write_with(|out| {
            let mut csv = CsvWriter::new(out).raw(self.flags.raw);
            kept_names.iter().chain(&self.header).try_for_each(|name| text(&mut csv, name))?;
            csv.end_row()?;
            for block in first.map(Ok).into_iter().chain(&mut blocks) {
                let block = block?;
                let all = Vec::from_iter(0..block.table().rows());
                for rows in all.chunks(MOST_ANSWERS.div_ceil(self.header.len())) {
                    let Answers { codes, numbers } = if rows.len() == all.len() {
                        answer(block.table())?
                    } else {
                        answer(&block.table().select(rows)?)?
                    };
                    let width = numbers.len() / rows.len();
                    for (at, &row) in rows.iter().enumerate() {
                        let own = codes.get(at).map(|&code| &*self.texts[code as usize]);
                        block.kept(row).chain(own).try_for_each(|cell| text(&mut csv, cell))?;
                        numbers[at * width..][..width].iter().try_for_each(|&it| csv.number(it))?;
                        csv.end_row()?;
                    }
                }
            }
            Ok(csv.finish().map(drop)?)
        })?;
        input::tell(&blocks.notes());
        Ok(())
    }
}
