//! The rows of each node.

use std::ops::Range;

use dt_split::internal::{Ranks, bins};

/// A node owns one range of the rows. Those of a leaf are in rising order.
#[derive(Debug, Default)]
pub(super) struct Lists {
    rows: Vec<u32>,
    nodes: Vec<Range<usize>>,
}

impl Lists {
    /// Makes these rows those of node 0.
    pub(super) fn reset(&mut self, rows: impl Iterator<Item = u32>) {
        self.rows.clear();
        self.rows.extend(rows);
        self.nodes.clear();
        self.nodes.push(0..self.rows.len());
    }

    /// How many there are.
    pub(super) fn nodes(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn of(&self, node: usize) -> &[u32] {
        &self.rows[self.nodes[node].clone()]
    }

    /// Makes the next two nodes of a node's rows. The codes that `move` are those of the `smaller`.
    pub(super) fn divide(
        &mut self,
        node: usize,
        (codes, moves): (&Ranks, &[bool]),
        smaller: usize,
        moved: &mut [u32],
    ) {
        let Range { start, end } = self.nodes[node];
        let rows = &mut self.rows[start..end];
        let stayed = match (codes, moves.first_chunk::<256>()) {
            (Ranks::Bytes(codes), Some(moves)) => {
                bins::partition(rows, moved, |row| moves[usize::from(codes[row as usize])])
            }
            _ => bins::partition(rows, moved, |row| moves[codes.of(row as usize) as usize]),
        };
        let (larger, rest) = (start..start + stayed, start + stayed..end);
        self.nodes.extend(if smaller == 1 { [larger, rest] } else { [rest, larger] });
    }
}

/// Takes the rows below an `end` off some rising ones.
#[inline]
pub(super) fn take_below<'a>(rows: &mut &'a [u32], end: usize) -> &'a [u32] {
    /// The rows in a line of the cache. Bisecting the whole list would miss it at every step.
    const LINE: usize = 16;
    let (is_below, mut count) = (|row: &u32| (*row as usize) < end, rows.len());
    if !rows.last().is_none_or(is_below) {
        let lines = rows.as_chunks::<LINE>().0.iter();
        count = LINE * lines.take_while(|line| is_below(&line[LINE - 1])).count();
        count += rows[count..].iter().take(LINE).filter(|row| is_below(row)).count();
    }
    rows.split_off(..count).unwrap_or_default()
}
