//! Grows a small subtree, in a loop of its own.

use dt_core::{Condition, Result};
use dt_model::{ClassTotal, NodeId, NodesBuilder};
use dt_split::internal::{Search, Set, SmallCut, Subtree, vectorised};

use super::{Bud, Grower, Path, value};

/// Thresholds are written when this many wait, so that the reads of their values overlap.
const MOST_WAITING: usize = 256;

/// One thread's scratch space for small subtrees.
#[derive(Default)]
pub(super) struct Tools {
    pub(super) subtree: Box<Subtree>,
    /// The positions of the nodes that are yet to be grown.
    pending: Vec<(Set, Path)>,
    /// The nodes that wait for their thresholds, and their cuts.
    waiting: Vec<NodeId>,
    cuts: Vec<SmallCut>,
}

impl Tools {
    /// Forgets all nodes, also those that a failure has left.
    pub(super) fn clear(&mut self) {
        self.pending.clear();
        self.waiting.clear();
        self.cuts.clear();
    }
}

/// Adds the subtree that the search has entered, whose root has these `positions`. Some of its
/// nodes are left for [`write_thresholds`].
pub(super) fn grow(
    grower: &Grower<'_>,
    (bud, positions): (Bud, Set),
    tools: &mut super::Tools,
    nodes: &mut NodesBuilder,
) -> Result<()> {
    let Grower { prepared, search, stopping, progress, .. } = grower;
    let (counts, wanted) = (prepared.column_counts, prepared.searched_columns);
    let super::Tools { node: root, small, columns, classes, done, .. } = tools;
    if small.waiting.len() >= MOST_WAITING {
        write_thresholds(search, small, nodes);
    }
    progress.check(bud.rows.size())?;
    progress.add(stopping.weighted(1.0, bud.rows.weights().sum()), done);
    root.hold(bud.rows);
    vectorised! {
        let (subtree, mut next) = (&mut *small.subtree, Some((positions, bud.path)));
        while let Some((positions, path)) = next {
            let (node, mut split) = (subtree.load(&search.objective, positions)?, None);
            if stopping.may_split(&node, path.depth) {
                let turns = columns.draw(counts, wanted, path.seed);
                split = search.best_small_split(subtree, root, turns)?;
            }
            let totals = subtree.class_totals().map(|(class, weight)| ClassTotal { class, weight });
            classes.clear();
            classes.extend(totals);
            let (impurity, value) = (Some(node.impurity), value(node.value, classes));
            if let Some(split) = split.filter(|it| stopping.accepts((it.score, it.gain), &node)) {
                let (column, missing) = (prepared.table.position(split.cut.column as usize), split.cut.missing);
                let test = Condition::Threshold { column, threshold: f64::NAN, missing };
                small.waiting.push(nodes.push(Some(test), node.weight, impurity, value));
                small.cuts.push(split.cut);
                small.pending.push((split.children[1], path.child(1)));
                next = Some((split.children[0], path.child(0)));
            } else {
                nodes.push(None, node.weight, impurity, value);
                next = small.pending.pop();
            }
        }
        Ok(())
    }
}

pub(super) fn write_thresholds(search: &Search<'_>, tools: &mut Tools, nodes: &mut NodesBuilder) {
    for (&node, threshold) in tools.waiting.iter().zip(search.thresholds(&tools.cuts)) {
        nodes.set_threshold(node, threshold);
    }
    tools.clear();
}
