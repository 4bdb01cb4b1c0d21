//! What each row adds to a cell.

use dt_split::internal::bins::{self, CELLS};
use dt_split::internal::{Packing, Ticks, add, prefer_huge_pages, vectorised};

/// Either `words`, as many as a cell has, or `shorts` if the packing has blocks.
#[derive(Default)]
pub(super) struct Addends {
    pub(super) packing: Packing,
    words: Vec<i64>,
    shorts: Vec<i32>,
}

/// Those of a range of rows, to be written in order.
pub(super) struct Unwritten<'a>(Packing, &'a mut [i64], &'a mut [i32]);

impl<'a> Unwritten<'a> {
    /// Takes those of the first so many `rows` away.
    pub(super) fn take(&mut self, rows: usize) -> Self {
        let words = self.1.split_off_mut(..rows * self.0.words).unwrap_or_default();
        Self(self.0, words, self.2.split_off_mut(..rows).unwrap_or_default())
    }

    pub(super) fn write(self, derivatives: [&[f64]; 2]) {
        let Self(packing, words, shorts) = self;
        vectorised!(match packing.blocks {
            Some(_) => packing.pack_short(derivatives, shorts),
            None => packing.pack(derivatives, words),
        });
    }
}

impl Addends {
    pub(super) fn reset(&mut self, packing: Packing, rows: usize) -> Unwritten<'_> {
        self.packing = packing;
        match packing.blocks {
            Some(_) if self.shorts.is_empty() => {
                self.shorts = vec![0; rows];
                prefer_huge_pages(&mut self.shorts);
            }
            Some(_) => {}
            None => self.words.resize(rows * packing.words, 0),
        }
        Unwritten(packing, &mut self.words, &mut self.shorts)
    }

    /// A row's, if a cell has so many words.
    #[inline(always)]
    pub(super) fn cell<const WORDS: usize>(&self, row: usize) -> [i64; WORDS] {
        match self.packing.blocks.filter(|_| WORDS == 2) {
            Some(blocks) => {
                let cell = blocks.widened(blocks.word(self.shorts[row]), &self.packing);
                std::array::from_fn(|at| cell[at])
            }
            None => self.words.as_chunks().0[row],
        }
    }

    #[inline]
    pub(super) fn of(&self, row: usize) -> Ticks {
        match self.packing.words {
            1 => self.packing.unpack(&self.words, row),
            _ => self.packing.unpack(&self.cell::<2>(row), 0),
        }
    }

    /// Adds some rows to the `cells` of the columns whose `codes` lie together.
    pub(super) fn fill(&self, rows: &[u32], codes: &[u8], cells: &mut [i64]) {
        let (packing, words) = (&self.packing, &self.words);
        let Some(blocks) = packing.blocks else {
            return match packing.words {
                1 => bins::fill::<1, _, _>(
                    rows,
                    codes,
                    (words.as_chunks().0, |it| it),
                    histograms(cells),
                ),
                _ => bins::fill::<2, _, _>(
                    rows,
                    codes,
                    (words.as_chunks().0, |it| it),
                    histograms(cells),
                ),
            };
        };
        let mut narrow = vec![0; cells.len() / 2];
        for rows in rows.chunks(blocks.rows()) {
            let addends = (&self.shorts[..], move |short| [blocks.word(short)]);
            bins::fill(rows, codes, addends, histograms(&mut narrow));
            let (packing, cells) = (*packing, cells.as_chunks_mut::<2>().0);
            vectorised!(for (cell, word) in cells.iter_mut().zip(&mut narrow) {
                add(cell, &blocks.widened(std::mem::take(word), &packing));
            });
        }
    }
}

fn histograms<const WORDS: usize>(cells: &mut [i64]) -> &mut [[[i64; WORDS]; CELLS]] {
    cells.as_chunks_mut().0.as_chunks_mut().0
}
