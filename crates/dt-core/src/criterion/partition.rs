use super::Sums;

/// A node's rows, divided among branches.
#[derive(Clone, Copy, Debug)]
pub struct Partition<'a> {
    node: Sums<'a>,
    impurity: f64,
    branches: &'a [Sums<'a>],
}

impl<'a> Partition<'a> {
    /// A node with this `impurity`, and its branches.
    #[inline(always)]
    pub fn new(node: Sums<'a>, impurity: f64, branches: &'a [Sums<'a>]) -> Self {
        Self { node, impurity, branches }
    }

    /// The sums of all the rows.
    #[inline(always)]
    pub fn node(&self) -> Sums<'a> {
        self.node
    }

    /// The sums of each branch.
    #[inline(always)]
    pub fn branches(&self) -> &'a [Sums<'a>] {
        self.branches
    }

    /// The node's impurity less the weighted mean of its branches'.
    #[inline(always)]
    pub fn decrease(&self, impurity: impl Fn(Sums<'a>) -> f64) -> f64 {
        let mut remaining = -0.0;
        for &branch in self.branches {
            remaining += branch.weight() * impurity(branch);
        }
        // The reciprocal is the same for every cut of a node, so it leaves the search's loop.
        self.impurity - remaining * self.node.weight().recip()
    }
}
