//! Grows a tree's large nodes and small subtrees on any threads, and joins them in the tree's own
//! order. So the result does not depend on which thread grew what.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use dt_core::Result;
use dt_model::{Nodes, NodesBuilder};
use dt_split::internal::{Subtree, lock};
use rayon::Scope;

use super::sketch::{self, Part};
use super::{Bud, Grower, Tools, small};

/// A subtree stays on one thread if it has less than this share of a thread's rows. Smaller
/// ones even out the end; larger ones cost less to hand over.
const PARTS_PER_THREAD: usize = 32;
/// Below this many values, a subtree is done before another thread could start on it.
const FEWEST_VALUES: usize = 2048;

struct Parts<'a> {
    grower: &'a Grower<'a>,
    fewest_rows: usize,
    count: AtomicUsize,
    grown: Mutex<Vec<(usize, Result<Part>)>>,
    tools: Mutex<Vec<Tools>>,
}

pub(super) fn grow(grower: &Grower<'_>, root: Bud) -> Result<Nodes> {
    let fewest_rows = (root.rows.size() / (PARTS_PER_THREAD * grower.threads))
        .max(FEWEST_VALUES / grower.prepared.searched_columns)
        .max(Subtree::MOST_ROWS + 1);
    if grower.threads == 1 || root.rows.size() < 2 * fewest_rows {
        return subtree(grower, root, &mut Tools::default());
    }
    let (count, grown, tools) = (AtomicUsize::new(1), Mutex::default(), Mutex::default());
    let parts = Parts { grower, fewest_rows, count, grown, tools };
    rayon::scope(|scope| parts.grow(scope, 0, root));
    let mut grown = std::mem::take(&mut *lock(&parts.grown));
    drop(parts);
    grown.sort_unstable_by_key(|(number, _)| *number);
    sketch::build(grown.into_iter().map(|(_, part)| part).collect::<Result<_>>()?)
}

impl Parts<'_> {
    fn grow<'s>(&'s self, scope: &Scope<'s>, number: usize, bud: Bud) {
        let mut tools = lock(&self.tools).pop().unwrap_or_default();
        let part = if bud.rows.size() < self.fewest_rows {
            subtree(self.grower, bud, &mut tools).map(Part::Subtree)
        } else {
            self.node(scope, bud, &mut tools)
        };
        lock(&self.tools).push(tools);
        lock(&self.grown).push((number, part));
    }

    fn node<'s>(&'s self, scope: &Scope<'s>, bud: Bud, tools: &mut Tools) -> Result<Part> {
        let (path, mut children) = (bud.path, Vec::new());
        let (winner, mut part) = (self.grower.examine(bud, tools)?, Part::leaf(tools));
        if let Some(winner) = winner {
            let condition = self.grower.divide(path, winner, tools, &mut children);
            let first = self.count.fetch_add(children.len(), Ordering::Relaxed);
            part.split(condition, first..first + children.len());
            let mut children = Vec::from_iter((first..).zip(children.into_iter().rev()));
            // This thread goes on with the largest, which has its parent's histograms.
            children.sort_by_key(|(_, child)| child.rows.size());
            for (number, child) in children {
                scope.spawn(move |scope| self.grow(scope, number, child));
            }
        }
        Ok(part)
    }
}

fn subtree(grower: &Grower<'_>, root: Bud, tools: &mut Tools) -> Result<Nodes> {
    let (mut nodes, mut pending) = (NodesBuilder::new(), vec![root]);
    tools.small.clear();
    while let Some(bud) = pending.pop() {
        if let Some(positions) = grower.search.enter_small(&bud.rows, &mut tools.small.subtree) {
            small::grow(grower, (bud, positions), tools, &mut nodes)?;
            continue;
        }
        let path = bud.path;
        let condition = grower
            .examine(bud, tools)?
            .map(|winner| grower.divide(path, winner, tools, &mut pending));
        nodes.push(condition, tools.node.weight, Some(tools.node.impurity), tools.value());
    }
    small::write_thresholds(&grower.search, &mut tools.small, &mut nodes);
    nodes.finish()
}
