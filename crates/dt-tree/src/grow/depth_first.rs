//! Grows a tree in pieces, each depth-first on one thread, and joins them in the tree's own
//! order. So the result does not depend on which thread grew what.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use dt_core::Result;
use dt_model::{NodeId, Nodes, NodesBuilder};
use rayon::Scope;

use super::{Bud, Grower, Tools};

/// A subtree is offered to other threads if it has about this share of a thread's rows. Smaller
/// pieces even out the end; larger ones cost less to hand over.
const PIECES_PER_THREAD: usize = 32;
/// Below this many cells, a subtree is done before another thread could start on it.
const FEWEST_CELLS: usize = 2048;

/// A part of the tree. Its `grafts` are stand-in leaves, in order, where other pieces belong.
struct Piece {
    nodes: Nodes,
    grafts: VecDeque<(NodeId, usize)>,
}

struct Pieces<'a> {
    grower: &'a Grower<'a>,
    fewest_rows: usize,
    count: AtomicUsize,
    grown: Mutex<Vec<(usize, Result<Piece>)>>,
    tools: Mutex<Vec<Tools>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn grow(grower: &Grower<'_>, root: Bud) -> Result<Nodes> {
    let fewest_rows = (root.rows.size() / (PIECES_PER_THREAD * grower.threads))
        .max(FEWEST_CELLS / grower.prepared.searched_columns);
    if grower.threads == 1 || root.rows.size() < 2 * fewest_rows {
        return Ok(grow_piece(grower, root, &mut Tools::default(), usize::MAX, |_| 0)?.nodes);
    }
    let (count, grown, tools) = (AtomicUsize::new(1), Mutex::default(), Mutex::default());
    let pieces = Pieces { grower, fewest_rows, count, grown, tools };
    rayon::scope(|scope| pieces.grow(scope, 0, root));
    let mut grown = std::mem::take(&mut *lock(&pieces.grown));
    drop(pieces);
    grown.sort_unstable_by_key(|(number, _)| *number);
    join(grown.into_iter().map(|(_, piece)| piece).collect::<Result<_>>()?)
}

impl Pieces<'_> {
    fn grow<'s>(&'s self, scope: &Scope<'s>, number: usize, root: Bud) {
        let mut tools = lock(&self.tools).pop().unwrap_or_default();
        let piece = grow_piece(self.grower, root, &mut tools, self.fewest_rows, |bud| {
            let number = self.count.fetch_add(1, Ordering::Relaxed);
            scope.spawn(move |scope| self.grow(scope, number, bud));
            number
        });
        lock(&self.tools).push(tools);
        lock(&self.grown).push((number, piece));
    }
}

/// Grows a subtree, but for the children of `fewest_rows` or more: `hand_over` takes those, and
/// returns the number of the piece that each will be.
fn grow_piece(
    grower: &Grower<'_>,
    root: Bud,
    tools: &mut Tools,
    fewest_rows: usize,
    hand_over: impl Fn(Bud) -> usize,
) -> Result<Piece> {
    let (mut nodes, mut grafts) = (NodesBuilder::new(), VecDeque::new());
    let mut pending = vec![root];
    // The pieces that were handed over, each with the length of `pending` at which it is due.
    let mut handed: Vec<(usize, usize)> = Vec::new();
    loop {
        while let Some((_, piece)) = handed.pop_if(|(due, _)| *due == pending.len()) {
            grafts.push_back((nodes.push(None, 0.0, Some(0.0), tools.value()), piece));
        }
        let Some(bud) = pending.pop() else { break };
        let (first, place, is_large) = (pending.len(), bud.place, bud.rows.size() > fewest_rows);
        let condition = grower.examine(bud, tools)?.map(|winner| {
            let condition = grower.divide(place, winner, tools, &mut pending);
            for child in if is_large { pending.split_off(first) } else { Vec::new() } {
                if child.rows.size() >= fewest_rows {
                    handed.push((pending.len(), hand_over(child)));
                } else {
                    pending.push(child);
                }
            }
            condition
        });
        nodes.push(condition, tools.node.weight(), Some(tools.node.impurity()), tools.value());
    }
    Ok(Piece { nodes: nodes.finish()?, grafts })
}

fn join(mut pieces: Vec<Piece>) -> Result<Nodes> {
    let mut grafts: Vec<_> =
        pieces.iter_mut().map(|piece| std::mem::take(&mut piece.grafts)).collect();
    let mut tree =
        NodesBuilder::with_capacity(pieces.iter().map(|piece| piece.nodes.count()).sum());
    let mut pending = vec![(0, pieces[0].nodes.root())];
    while let Some((number, node)) = pending.pop() {
        if let Some((_, piece)) = grafts[number].pop_front_if(|(leaf, _)| *leaf == node.id()) {
            pending.push((piece, pieces[piece].nodes.root()));
        } else {
            tree.push_copy(node, true);
            pending.extend(node.children().rev().map(|child| (number, child)));
        }
    }
    tree.finish()
}
