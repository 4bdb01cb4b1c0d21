//! A row of results for each row of a table, streamed as CSV.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use clap::Args;
use dt_core::Table;
use dt_io::internal::CsvWriter;
use dt_model::{Joint, Model};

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

    /// Omit the ' that stops a spreadsheet from running text as a formula
    #[arg(long)]
    pub(crate) raw: bool,
}

/// The results for a block of rows.
pub(crate) struct Answers {
    /// Each row's texts, as positions among the stream's `texts`, row after row.
    pub(crate) codes: Vec<u32>,
    /// The numbers that follow, row after row.
    pub(crate) numbers: Vec<f64>,
}

impl Answers {
    /// Those of some targets for so many `rows`, side by side.
    pub(crate) fn beside(rows: usize, each: Vec<Self>) -> Self {
        fn weave<T: Copy>(
            rows: usize,
            parts: impl Iterator<Item = impl AsRef<[T]>> + Clone,
        ) -> Vec<T> {
            let mut all = Vec::new();
            for (row, part) in (0..rows).flat_map(|row| parts.clone().map(move |part| (row, part)))
            {
                let width = part.as_ref().len() / rows;
                all.extend(&part.as_ref()[row * width..][..width]);
            }
            all
        }
        match <[Self; 1]>::try_from(each) {
            Ok([only]) => only,
            Err(each) => Self {
                codes: weave(rows, each.iter().map(|it| &it.codes)),
                numbers: weave(rows, each.iter().map(|it| &it.numbers)),
            },
        }
    }
}

/// The name of a column of results. Where a model has several targets, it starts with its own.
pub(crate) fn heading(joint: &Joint, model: &Model, name: impl Display) -> String {
    match joint.models() {
        [_] => name.to_string(),
        _ => format!("{}: {name}", model.schema().target_name()),
    }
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
        let is_terminal = output.is_terminal();
        let text = |csv: &mut CsvWriter<&mut dyn Write>, text: &str| {
            if is_terminal { csv.text(&dt_explain::internal::plain(text)) } else { csv.text(text) }
        };
        output.write_with(|out| {
            let mut csv = CsvWriter::new(out).raw(self.flags.raw);
            // Rows that are refused at once leave no lone header behind.
            let mut header = Some(kept_names.iter().chain(&self.header));
            let mut start = |csv: &mut CsvWriter<&mut dyn Write>| match header.take() {
                Some(mut names) => {
                    names.try_for_each(|name| text(csv, name)).and_then(|()| csv.end_row())
                }
                None => Ok(()),
            };
            for block in &mut blocks {
                let block = block?;
                let all = Vec::from_iter(0..block.table().rows());
                for rows in all.chunks(MOST_ANSWERS.div_ceil(self.header.len())) {
                    let Answers { codes, numbers } = if rows.len() == all.len() {
                        answer(block.table())?
                    } else {
                        answer(&block.table().select(rows)?)?
                    };
                    start(&mut csv)?;
                    let (width, words) = (numbers.len() / rows.len(), codes.len() / rows.len());
                    for (at, &row) in rows.iter().enumerate() {
                        let own = codes[at * words..][..words]
                            .iter()
                            .map(|&code| &*self.texts[code as usize]);
                        block.kept(row).chain(own).try_for_each(|cell| text(&mut csv, cell))?;
                        numbers[at * width..][..width].iter().try_for_each(|&it| csv.number(it))?;
                        csv.end_row()?;
                    }
                }
            }
            start(&mut csv)?;
            Ok(csv.finish().map(drop)?)
        })?;
        input::tell(&blocks.notes());
        Ok(())
    }
}
