use std::collections::VecDeque;
use std::fmt;
use std::path::PathBuf;

use super::columns::Columns;
use super::grid::Row;
use super::matching::Matched;
use super::rows::Rows;
use super::source::Origin;
use super::svmlight::{self, Found, Stream};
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
    name: PathBuf,
    feed: Feed<'a>,
    kept_names: Vec<String>,
    ready: VecDeque<Block>,
    ended: bool,
}

enum Feed<'a> {
    Cells(Box<(Rows<'a>, Maker)>),
    /// With the most rows of a block.
    Sparse(Box<Stream<'a>>, usize),
}

struct Maker {
    columns: Columns,
    matched: Matched,
    kept: Vec<usize>,
    block_rows: usize,
}

impl<'a> Blocks<'a> {
    pub(super) fn open(
        options: &TableReader,
        origin: Origin<'a>,
        name: PathBuf,
        schema: &Schema,
        needed: &[bool],
        keep: &[&str],
    ) -> Result<Self> {
        let is_expected = svmlight::is_named(&name) || svmlight::is_needed(schema, needed);
        let new = |feed, kept_names| Self {
            name,
            feed,
            kept_names,
            ready: VecDeque::new(),
            ended: false,
        };
        let options = &options.for_model(schema);
        let block_rows = |widest: usize| BLOCK_CELLS.div_ceil(widest.max(1)).min(MOST_BLOCK_ROWS);
        let rows = match Found::at(origin, options, is_expected)? {
            Found::Other(origin) => Rows::open(origin, options)?,
            Found::Svmlight(file) => {
                let stream = Stream::new(file, schema, needed, keep)?.into();
                let feed = Feed::Sparse(stream, block_rows(schema.class_count()));
                return Ok(new(feed, keep.iter().map(|&name| name.into()).collect()));
            }
        };
        let header = &rows.header;
        let matched = Matched::new(header, schema, needed, options)?;
        let kept: Vec<_> = keep.iter().map(|name| header.position(name)).collect::<Result<_>>()?;
        let kept_names = kept.iter().map(|&column| header.names[column].clone()).collect();
        let gatherers = matched.gatherers(header, &matched.wanted(header));
        let columns = Columns::new(gatherers, options, rows.may_group_with_points())?;
        let block_rows = block_rows(schema.class_count().max(schema.fields().len()));
        Ok(new(
            Feed::Cells(Box::new((rows, Maker { columns, matched, kept, block_rows }))),
            kept_names,
        ))
    }

    /// The names of the kept columns, as the table spells them.
    pub fn kept_names(&self) -> &[String] {
        &self.kept_names
    }

    /// What was decided about the rows so far, and which categories the model lacks. Ask after the
    /// last block.
    pub fn notes(&self) -> Vec<Note> {
        let Feed::Cells(cells) = &self.feed else { return Vec::new() };
        let (rows, maker) = &**cells;
        let mut notes = rows.notes();
        notes.extend(maker.columns.notes());
        notes.extend(maker.matched.notes());
        notes
    }
}

impl Maker {
    fn make(&mut self, rows: &[Row<'_>], ready: &mut VecDeque<Block>) -> Result<()> {
        self.columns.read(rows)?;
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
        Ok(())
    }
}

impl Iterator for Blocks<'_> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.ended {
            let more = match &mut self.feed {
                Feed::Cells(cells) => {
                    let (rows, maker) = &mut **cells;
                    rows.next(|rows| maker.make(&rows, &mut self.ready))
                }
                Feed::Sparse(stream, most) => stream.next(*most).map(|(table, kept)| {
                    self.ready.extend((table.rows() > 0).then(|| Block::new(table, kept.iter())));
                    !self.ready.is_empty()
                }),
            };
            self.ended = !matches!(more, Ok(true));
            if let Err(error) = more {
                return Some(Err(error.in_file(&self.name)));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

impl std::iter::FusedIterator for Blocks<'_> {}

impl fmt::Debug for Blocks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blocks").field("name", &self.name).finish_non_exhaustive()
    }
}
