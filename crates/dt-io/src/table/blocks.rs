use std::collections::VecDeque;
use std::fmt;

use super::columns::Columns;
use super::matching::Matched;
use super::rows::Rows;
use super::source::Input;
use super::svmlight::{self, Stream, Svmlight};
use super::{Note, TableReader};
use crate::{Result, Schema, Table};

/// Bounds a block's rows times the model's classes or columns, and so the answers for it.
const BLOCK_CELLS: usize = 1 << 21;
const MOST_BLOCK_ROWS: usize = 1 << 16;

/// Consecutive rows of a table, ready to be predicted.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    table: Table,
    /// The kept cells, row after row, and where each ends.
    kept: String,
    ends: Vec<usize>,
}

impl Block {
    fn new(table: Table, kept: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let mut block = Self { table, kept: String::new(), ends: Vec::new() };
        for cell in kept {
            block.kept.push_str(cell.as_ref());
            block.ends.push(block.kept.len());
        }
        block
    }

    /// The needed columns, under the schema's names.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// A row's text in each of the kept columns, as it was typed.
    ///
    /// # Panics
    /// If the block has no such row.
    pub fn kept(&self, row: usize) -> impl ExactSizeIterator<Item = &str> {
        assert!(row < self.table.rows(), "the block has no row {row}");
        let width = self.ends.len() / self.table.rows();
        (row * width..(row + 1) * width).map(|cell| {
            let start = cell.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.kept[start..self.ends[cell]]
        })
    }
}

/// The rows of a table in [`Block`]s, from [`TableReader::blocks`]. It ends after an error.
///
/// The decimal mark and the order of day and month are settled from the rows read so far, a few
/// megabytes at first. A later row that contradicts them is an error.
pub struct Blocks<'a> {
    input: Input<'a>,
    feed: Feed<'a>,
    kept_names: Vec<String>,
    ready: VecDeque<Block>,
    ended: bool,
}

enum Feed<'a> {
    Cells(Box<Cells<'a>>),
    /// With the most rows of a block.
    Sparse(Box<Stream<'a>>, usize),
}

struct Cells<'a> {
    rows: Rows<'a>,
    columns: Columns,
    matched: Matched,
    kept: Vec<usize>,
    block_rows: usize,
}

impl<'a> Blocks<'a> {
    pub(super) fn open(
        options: &TableReader,
        mut input: Input<'a>,
        schema: &Schema,
        needed: &[bool],
        keep: &[&str],
    ) -> Result<Self> {
        input.stop_recording();
        let mut kept_names = Vec::from_iter(keep.iter().map(|&name| name.to_owned()));
        let block_rows = |widest: usize| BLOCK_CELLS.div_ceil(widest.max(1)).min(MOST_BLOCK_ROWS);
        let is_expected = svmlight::is_needed(schema, needed);
        let feed = Svmlight::at(&mut input, options, is_expected).and_then(|found| {
            if let Some(file) = found {
                let stream = Stream::new(file, schema, needed, keep)?.into();
                return Ok(Feed::Sparse(stream, block_rows(schema.class_count())));
            }
            let rows = Rows::open(&mut input, options)?;
            let (matched, gatherers) = Matched::new(&rows.header, schema, needed)?;
            let columns = Columns { gatherers, grammar: rows.grammar.clone() };
            let kept = rows.header.positions(&kept_names)?;
            kept_names = kept.iter().map(|&column| rows.header.names[column].clone()).collect();
            let block_rows = block_rows(schema.class_count().max(schema.width()));
            Ok(Feed::Cells(Cells { rows, columns, matched, kept, block_rows }.into()))
        });
        let feed = feed.map_err(|error| input.blame(error))?;
        Ok(Self { input, feed, kept_names, ready: VecDeque::new(), ended: false })
    }

    /// The names of the kept columns, as the table spells them.
    pub fn kept_names(&self) -> &[String] {
        &self.kept_names
    }

    /// What was decided about the rows so far, and which categories the model lacks. Ask after the
    /// last block.
    pub fn notes(&self) -> Vec<Note> {
        let Feed::Cells(cells) = &self.feed else { return Vec::new() };
        [cells.rows.notes(), cells.columns.notes(), cells.matched.notes()].concat()
    }
}

impl Cells<'_> {
    /// Makes blocks of the next rows, and tells whether there were any.
    fn read(&mut self, ready: &mut VecDeque<Block>) -> Result<bool> {
        let Some(rows) = self.rows.next()? else { return Ok(false) };
        self.columns.read(&rows)?;
        let batch = Table::with_rows(self.matched.take(&mut self.columns)?, rows.len())?;
        for (start, part) in (0..).step_by(self.block_rows).zip(rows.chunks(self.block_rows)) {
            let table = if part.len() == rows.len() {
                batch.clone()
            } else {
                batch.select(&Vec::from_iter(start..start + part.len()))?
            };
            let kept = part.iter().flat_map(|row| self.kept.iter().map(|&at| row.cell(at).text()));
            ready.push_back(Block::new(table, kept));
        }
        Ok(true)
    }
}

impl Iterator for Blocks<'_> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.ended {
            let more = match &mut self.feed {
                Feed::Cells(cells) => cells.read(&mut self.ready),
                Feed::Sparse(stream, most) => stream.next(*most).map(|(table, kept)| {
                    self.ready.extend((table.rows() > 0).then(|| Block::new(table, kept.iter())));
                    !self.ready.is_empty()
                }),
            };
            self.ended = !matches!(more, Ok(true));
            if let Err(error) = more {
                return Some(Err(self.input.blame(error)));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

impl std::iter::FusedIterator for Blocks<'_> {}

impl fmt::Debug for Blocks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blocks").field("name", &self.input.name).finish_non_exhaustive()
    }
}
