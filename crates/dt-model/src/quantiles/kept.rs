use dt_core::Result;

use crate::validate::require;
use crate::{NodeId, Nodes};

/// A target, and the share of a leaf's weight that has it or a lower one.
pub type Rung = (f64, f64);

/// The targets of the rows that one tree drew, leaf by leaf. A leaf whose rows all have its own
/// number keeps none, so a fully grown tree needs hardly any room.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct KeptTargets {
    /// Each node's range of `rungs`.
    ranges: Vec<[u32; 2]>,
    rungs: Vec<Rung>,
}

impl KeptTargets {
    /// From the rungs of each leaf, left to right.
    ///
    /// # Errors
    /// Unless each leaf's rise in both their parts, and end at a share of 1.
    pub fn new(nodes: &Nodes, leaves: &[impl AsRef<[Rung]>]) -> Result<Self> {
        require(leaves.len() == nodes.leaves(), "the kept targets are not one list for each leaf")?;
        let mut kept = Self { ranges: vec![[0; 2]; nodes.count()], rungs: Vec::new() };
        for (leaf, rungs) in leaves_of(nodes).zip(leaves.iter().map(AsRef::as_ref)) {
            let (start, end) = (kept.rungs.len(), kept.rungs.len() + rungs.len());
            let is_valid = rungs.is_sorted_by(|a, b| a.0 < b.0 && a.1 <= b.1)
                && rungs.iter().all(|&(target, share)| target.is_finite() && share >= 0.0)
                && rungs.last().is_none_or(|&(_, share)| share == 1.0)
                && u32::try_from(end).is_ok();
            require(is_valid, "a leaf's kept targets are out of order, or their shares are wrong")?;
            kept.ranges[leaf.index()] = [start as u32, end as u32];
            kept.rungs.extend(rungs);
        }
        Ok(kept)
    }

    /// From the `(leaf, target, weight)` of each row that was drawn.
    ///
    /// # Errors
    /// If a target or a weight is not finite.
    pub fn of_rows(nodes: &Nodes, mut rows: Vec<(NodeId, f64, f64)>) -> Result<Self> {
        rows.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut by_node = vec![Vec::new(); nodes.count()];
        for rows in rows.chunk_by(|a, b| a.0 == b.0) {
            let leaf = nodes.node(rows[0].0);
            if rows.iter().any(|row| Some(row.1) != leaf.number()) {
                by_node[leaf.id().index()] = rungs(rows);
            }
        }
        Self::new(nodes, &Vec::from_iter(leaves_of(nodes).map(|leaf| &by_node[leaf.index()])))
    }

    /// What [`new`](Self::new) takes.
    pub fn leaves(&self, nodes: &Nodes) -> Vec<Vec<Rung>> {
        leaves_of(nodes).map(|leaf| self.of(leaf).to_vec()).collect()
    }

    pub(super) fn of(&self, leaf: NodeId) -> &[Rung] {
        let [start, end] = self.ranges[leaf.index()];
        &self.rungs[start as usize..end as usize]
    }
}

fn leaves_of(nodes: &Nodes) -> impl Iterator<Item = NodeId> {
    nodes.walk().filter(|(node, _)| node.is_leaf()).map(|(node, _)| node.id())
}

fn rungs(rows: &[(NodeId, f64, f64)]) -> Vec<Rung> {
    let mut total = 0.0;
    let mut rungs = Vec::from_iter(rows.chunk_by(|a, b| a.1 == b.1).map(|same| {
        total += same.iter().map(|row| row.2).sum::<f64>();
        (same[0].1, total)
    }));
    rungs.iter_mut().for_each(|(_, weight)| *weight /= total);
    rungs
}
