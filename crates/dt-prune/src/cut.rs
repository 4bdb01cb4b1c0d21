use dt_core::Result;
use dt_model::{Node, Nodes, NodesBuilder};

/// A copy of the tree that stops at the nodes that `becomes_leaf` names.
pub(crate) fn cut(nodes: &Nodes, becomes_leaf: impl Fn(Node<'_>) -> bool) -> Result<Nodes> {
    let mut builder = NodesBuilder::new();
    let mut pending = vec![nodes.root()];
    while let Some(node) = pending.pop() {
        let stays = !node.is_leaf() && !becomes_leaf(node);
        builder.push_copy(node, stays);
        if stays {
            pending.extend(node.children().rev());
        }
    }
    builder.finish()
}

/// The sum of an amount, listed by node, over the children of `node`.
pub(crate) fn over_children(node: Node<'_>, amounts: &[f64]) -> f64 {
    node.children().map(|child| amounts[child.id().index()]).sum()
}
