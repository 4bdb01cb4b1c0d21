use dt_core::Condition;
use dt_model::Node;

/// The splits that a tree is to start with. It has at most 64 leaves.
#[derive(Clone, Default)]
pub(super) enum Plan {
    /// Whichever are best.
    #[default]
    Greedy,
    Split(Condition, Box<[Self; 2]>),
}

impl Plan {
    /// One split, and the best below it.
    pub(super) fn starting_with(condition: Condition) -> Self {
        Self::Split(condition, Box::default())
    }

    /// The splits of a subtree, except those into two leaves, where the best one cannot do worse.
    pub(super) fn of(node: Node<'_>) -> Self {
        match node.condition().filter(|_| !node.children().all(|child| child.is_leaf())) {
            Some(condition) => Self::Split(
                condition.into_owned(),
                [0, 1].map(|at| Self::of(node.child(at))).into(),
            ),
            None => Self::Greedy,
        }
    }

    pub(super) fn child(&self, branch: usize) -> &Self {
        if let Self::Split(_, children) = self { &children[branch] } else { self }
    }
}
