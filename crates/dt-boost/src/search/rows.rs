//! The rows of each node, in a shard for each thread.

use std::ops::Range;

use dt_split::internal::{Ranks, bins};

/// The rows in a range of the table. A node owns one range of each shard's.
#[derive(Debug, Default)]
pub(super) struct Shard {
    rows: Vec<u32>,
    nodes: Vec<Range<usize>>,
    moved: Vec<u32>,
    /// Room for its part of some histograms.
    pub(super) cells: Vec<i64>,
}

impl Shard {
    /// Makes these rows those of node 0.
    pub(super) fn reset(&mut self, rows: &[u32]) {
        self.rows.clear();
        self.rows.extend_from_slice(rows);
        self.moved.resize(rows.len(), 0);
        self.nodes.clear();
        self.nodes.push(0..rows.len());
    }

    #[inline]
    pub(super) fn rows(&self, node: usize) -> &[u32] {
        &self.rows[self.nodes[node].clone()]
    }

    /// Makes the next two nodes of a node's rows. The codes that `move` are those of the `smaller`.
    pub(super) fn divide(&mut self, node: usize, codes: &Ranks, moves: &[bool], smaller: usize) {
        let Range { start, end } = self.nodes[node];
        let (rows, moved) = (&mut self.rows[start..end], &mut self.moved[..]);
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
