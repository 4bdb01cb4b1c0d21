//! Hierarchical shrinkage (Agarwal et al. 2022).

use dt_core::Result;
use dt_core::internal::reserved;
use dt_model::{ClassTotal, Node, Nodes, NodesBuilder, Value};

/// What a node's ancestors have decided of its prediction.
#[derive(Clone)]
struct Inherited {
    /// Their part of the number, or of each class's share.
    settled: Vec<f64>,
    /// The part that is left to the node's own value.
    open: f64,
}

impl Inherited {
    fn add(&mut self, node: Node<'_>, part: f64) {
        self.settled[0] += part * node.number().unwrap_or(0.0);
        for class in node.class_totals() {
            self.settled[class.class as usize] += part * (class.weight / node.weight());
        }
    }
}

/// The same nodes, in which the step from a parent of weight n to each child is scaled by
/// n / (n + `strength`). That is summed as a mean of the values on the way, so that shares stay
/// positive and nothing overflows.
pub(crate) fn shrink(nodes: Nodes, strength: f64) -> Result<Nodes> {
    if strength == 0.0 {
        return Ok(nodes);
    }
    // Every node is about to have all the root's classes.
    let classes = nodes.root().class_totals();
    reserved::<ClassTotal>(&[(nodes.count(), "nodes"), (classes.len(), "classes")])?;
    let width = classes.last().map_or(1, |last| last.class as usize + 1);

    let mut shrunk = NodesBuilder::with_capacity(nodes.count());
    let mut path = vec![Inherited { settled: vec![0.0; width], open: 1.0 }];
    let mut totals = Vec::new();
    for (node, depth) in nodes.walk() {
        path.truncate(depth + 1);
        let (mut own, weight) = (path[depth].clone(), node.weight());
        let for_children = own.open.min(1.0 / (1.0 + strength / weight));
        own.add(node, own.open - for_children);
        own.open = for_children;
        path.push(own.clone());
        own.add(node, for_children);

        let total =
            |it: &ClassTotal| ClassTotal { weight: weight * own.settled[it.class as usize], ..*it };
        totals.clear();
        totals.extend(classes.iter().map(total).filter(|total| total.weight > 0.0));
        let value = if classes.is_empty() {
            Value::Number(own.settled[0])
        } else {
            Value::Classes(&totals)
        };
        shrunk.push(node.condition().map(|test| test.into_owned()), weight, node.impurity(), value);
    }
    shrunk.finish()
}
