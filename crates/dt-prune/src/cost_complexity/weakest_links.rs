//! The α at which each split goes, in one pass from the leaves up.
//!
//! A split goes once α reaches the cost saved per extra leaf, by itself together with the splits
//! below it that are still there at that α. So each subtree keeps its groups of splits that go
//! together in a heap, the strongest on top, and a parent takes groups off the top while they
//! would outlast it. Each group is taken once, which gives O(n log n).

use dt_core::internal::TIE_MARGIN;
use dt_model::Nodes;

use crate::cut::over_children;

const EMPTY: u32 = u32::MAX;

/// One split, with what it saves and adds by itself.
pub(super) struct Link {
    pub(super) node: u32,
    pub(super) extra_leaves: u32,
    pub(super) saving: f64,
    pub(super) alpha: f64,
}

/// Splits that go together, as an entry of a skew heap. It is stored at its topmost node.
#[derive(Clone, Copy, Default)]
struct Group {
    alpha: f64,
    saving: f64,
    extra_leaves: f64,
    weaker: [u32; 2],
}

/// Every split of the tree, by rising α. `costs` has each node's cost as a leaf.
pub(super) fn in_order(nodes: &Nodes, costs: &[f64]) -> Vec<Link> {
    let mut groups = vec![Group::default(); nodes.count()];
    let mut heaps = vec![EMPTY; nodes.count()];
    let mut links = Vec::new();
    for node in nodes.iter().rev().filter(|node| !node.is_leaf()) {
        let at = node.id().index();
        let saving = costs[at] - over_children(node, costs);
        let saving = if saving.abs() <= TIE_MARGIN * costs[at].abs() { 0.0 } else { saving };
        let extra_leaves = node.children().len() as u32 - 1;
        links.push(Link { node: at as u32, extra_leaves, saving, alpha: 0.0 });

        let below = node.children().map(|child| heaps[child.id().index()]);
        let mut heap = below.fold(EMPTY, |heap, other| meld(&mut groups, heap, other));
        let (mut saving, mut extra_leaves) = (saving, f64::from(extra_leaves));
        while heap != EMPTY && groups[heap as usize].alpha >= saving / extra_leaves {
            let top = groups[heap as usize];
            saving += top.saving;
            extra_leaves += top.extra_leaves;
            heap = meld(&mut groups, top.weaker[0], top.weaker[1]);
        }
        let alpha = saving / extra_leaves;
        groups[at] = Group { alpha, saving, extra_leaves, weaker: [heap, EMPTY] };
        heaps[at] = at as u32;
    }

    // No split outlasts its parent.
    for node in nodes.iter() {
        let limit = groups[node.id().index()].alpha;
        for child in node.children() {
            let alpha = &mut groups[child.id().index()].alpha;
            *alpha = alpha.min(limit);
        }
    }
    links.iter_mut().for_each(|link| link.alpha = groups[link.node as usize].alpha);
    links.sort_by(|a, b| a.alpha.total_cmp(&b.alpha));
    links
}

/// Joins two skew heaps, and returns the top.
fn meld(groups: &mut [Group], mut one: u32, mut other: u32) -> u32 {
    let (mut top, mut last) = (EMPTY, EMPTY);
    loop {
        if one == EMPTY
            || (other != EMPTY && groups[other as usize].alpha > groups[one as usize].alpha)
        {
            (one, other) = (other, one);
        }
        match last {
            EMPTY => top = one,
            _ => groups[last as usize].weaker[0] = one,
        }
        if other == EMPTY {
            return top;
        }
        let weaker = &mut groups[one as usize].weaker;
        weaker.swap(0, 1);
        (last, one) = (one, weaker[0]);
    }
}
