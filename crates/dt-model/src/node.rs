use std::borrow::Cow;

use dt_core::internal::first_highest;
use dt_core::{Condition, Route};

use crate::Nodes;
use crate::nodes::Step;

/// A node's place in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The id as a number below [`Nodes::count`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The training weight of one class's rows at a node, class weights included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassTotal {
    /// The class's number in the schema.
    pub class: u32,
    /// Its weight, which is positive.
    pub weight: f64,
}

/// What a node would predict.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// The totals of the classes that it has, in rising order of class.
    Classes(&'a [ClassTotal]),
    /// A number.
    Number(f64),
    /// A number for each of several targets that share the tree, or for each class of a boosted model.
    Numbers(&'a [f64]),
    /// Nothing: a forest drops the values of its inner nodes.
    Dropped,
}

/// A read-only view of one node.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    nodes: &'a Nodes,
    index: usize,
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn new(nodes: &'a Nodes, index: usize) -> Self {
        Self { nodes, index }
    }

    #[inline]
    fn step(&self) -> &'a Step {
        &self.nodes.steps[self.index]
    }

    /// The node's place in its tree.
    #[inline]
    pub fn id(&self) -> NodeId {
        NodeId(self.index as u32)
    }

    /// Whether the node has no children.
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.step().child == 0
    }

    /// The node's test, unless it is a leaf.
    #[inline]
    pub fn condition(&self) -> Option<Cow<'a, Condition>> {
        let step = self.step();
        (step.child != 0).then(|| match step.test & Step::NOT_THRESHOLD {
            0 => Cow::Owned(step.threshold()),
            _ => Cow::Borrowed(&self.nodes.conditions[step.number as usize]),
        })
    }

    /// The column that the node tests, unless it is a leaf.
    #[inline]
    #[doc(hidden)]
    pub fn column(&self) -> Option<usize> {
        (!self.is_leaf()).then(|| self.step().column())
    }

    /// The children, in the order of the condition's branches.
    #[inline]
    pub fn children(
        &self,
    ) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone + use<'a> {
        let (nodes, step) = (self.nodes, self.step());
        let (first, pair) = (step.child as usize, 2 * usize::from(step.child != 0));
        let count = self.fan().map_or(pair, Condition::branches);
        (first..first + count).map(move |index| Node::new(nodes, index))
    }

    /// The node's test, if it is of a kind that can have more than two branches.
    #[inline]
    fn fan(&self) -> Option<&'a Condition> {
        let step = self.step();
        (step.test >= Step::FANS_OUT).then(|| &self.nodes.conditions[step.number as usize])
    }

    /// The child at the end of a branch.
    ///
    /// # Panics
    /// If the node has no such branch.
    #[inline]
    pub fn child(&self, branch: usize) -> Node<'a> {
        assert!(branch < self.children().len(), "the node has no branch {branch}");
        Node::new(self.nodes, self.step().child as usize + branch)
    }

    /// Where a row goes from here, given its value in each column. At a leaf it stops.
    #[inline]
    #[doc(hidden)]
    pub fn route(&self, value_of: impl FnOnce(usize) -> f64) -> Route {
        self.condition().map_or(Route::Stop, |test| test.route(value_of(test.column())))
    }

    /// The training weight that reached the node, class weights included.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.nodes.weights[self.index]
    }

    /// The impurity under the training criterion. A forest does not keep it.
    #[inline]
    pub fn impurity(&self) -> Option<f64> {
        self.nodes.impurities.get(self.index).copied()
    }

    /// What the node would predict.
    #[inline]
    pub fn value(&self) -> Value<'a> {
        match (self.class_totals(), self.number()) {
            ([], None) if self.vector().is_empty() => Value::Dropped,
            ([], None) => Value::Numbers(self.vector()),
            ([], Some(number)) => Value::Number(number),
            (classes, _) => Value::Classes(classes),
        }
    }

    /// The totals of the classes that the node has; empty unless its value is classes.
    #[inline]
    pub fn class_totals(&self) -> &'a [ClassTotal] {
        self.part_of(&self.nodes.class_totals)
    }

    /// Empty unless its value is several numbers.
    #[inline]
    #[doc(hidden)]
    pub fn vector(&self) -> &'a [f64] {
        self.part_of(&self.nodes.vectors)
    }

    #[inline]
    fn part_of<T>(&self, all: &'a [T]) -> &'a [T] {
        let range = self.nodes.ranges.get(self.index);
        range.and_then(|&[start, end]| all.get(start as usize..end as usize)).unwrap_or_default()
    }

    /// The heaviest class, the first on a tie; `None` unless the value is classes.
    pub fn class(&self) -> Option<usize> {
        let classes = self.class_totals();
        let heaviest = first_highest(classes.iter().map(|class| class.weight))?;
        Some(classes[heaviest].class as usize)
    }

    /// The predicted number; `None` unless the value is one.
    #[inline]
    pub fn number(&self) -> Option<f64> {
        let in_leaf =
            || (self.is_leaf() && self.nodes.ranges.is_empty()).then(|| self.step().number);
        self.nodes.numbers.get(self.index).copied().or_else(in_leaf)
    }

    /// A leaf's class, if it has one and no other.
    #[inline]
    pub(crate) fn only_class(&self) -> Option<usize> {
        let number = self.step().number;
        (!self.nodes.ranges.is_empty() && number != Step::MIXED).then_some(number as usize)
    }

    /// Whether a row can stop here, so that the node needs a value.
    #[inline]
    #[doc(hidden)]
    pub fn can_answer(&self) -> bool {
        matches!(self.fan(), Some(Condition::Multiway { .. })) || self.is_leaf()
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Node")
            .field("id", &self.index)
            .field("condition", &self.condition())
            .field("weight", &self.weight())
            .field("value", &self.value())
            .finish()
    }
}
