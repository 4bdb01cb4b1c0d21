use dt_core::Result;
use dt_model::{ClassTotal, Node, Nodes};

use crate::cut::{cut, over_children};

/// The training errors that a subtree must save in order to stay.
const LEAST_SAVING: f64 = 1e-3;

/// The last step of C4.5's growth: a subtree that saves no training errors becomes a leaf.
pub fn collapse(nodes: &Nodes) -> Result<Nodes> {
    let as_leaf = |node: Node<'_>| errors(node.class_totals());
    let mut as_grown = vec![0.0; nodes.count()];
    for node in nodes.iter().rev() {
        as_grown[node.id().index()] =
            if node.is_leaf() { as_leaf(node) } else { over_children(node, &as_grown) };
    }
    cut(nodes, |node| as_grown[node.id().index()] >= as_leaf(node) - LEAST_SAVING)
}

/// The weight of all classes but the heaviest. It is added up, since a subtraction would leave
/// the heaviest's rounding behind.
pub(crate) fn errors(classes: &[ClassTotal]) -> f64 {
    let (mut heaviest, mut others) = (0.0f64, 0.0);
    for class in classes {
        others += heaviest.min(class.weight);
        heaviest = heaviest.max(class.weight);
    }
    others
}
