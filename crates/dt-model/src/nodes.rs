use std::num::NonZero;

use dt_core::{Condition, Missing, Result};

use crate::{ClassTotal, Node, NodeId, NodesBuilder, Value};

/// What prediction reads of a node, packed into 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Step {
    /// A threshold; or the position of another condition in [`Nodes::conditions`]; or a leaf's
    /// answer: its number, its only class, or [`Step::MIXED`].
    pub(crate) number: f64,
    /// The tested column, and the flags below.
    pub(crate) test: u32,
    /// The first child, which its siblings follow; 0 in a leaf.
    pub(crate) child: u32,
}

impl Step {
    pub(crate) const COLUMN: u32 = (1 << 29) - 1;
    pub(crate) const MISSING_LEFT: u32 = 1 << 29;
    pub(crate) const MISSING_BOTH: u32 = 1 << 30;
    pub(crate) const NOT_THRESHOLD: u32 = 1 << 31;
    /// Neither a threshold nor a subset: it has any number of branches, and a gap takes them all.
    pub(crate) const FANS_OUT: u32 = Self::NOT_THRESHOLD | Self::MISSING_BOTH;
    /// The answer of a leaf with several classes or numbers.
    pub(crate) const MIXED: f64 = -1.0;

    #[inline]
    pub(crate) fn column(&self) -> usize {
        (self.test & Self::COLUMN) as usize
    }

    #[inline]
    pub(crate) fn threshold(&self) -> Condition {
        let missing = match self.test & !Self::COLUMN {
            Self::MISSING_LEFT => Missing::Left,
            Self::MISSING_BOTH => Missing::Both,
            _ => Missing::Right,
        };
        Condition::Threshold { column: self.column(), threshold: self.number, missing }
    }
}

/// The nodes of one tree, in flat arrays.
///
/// The root is node 0, siblings are neighbours, and a child comes after its parent. So
/// [`iter`](Self::iter) goes top-down and its reverse bottom-up, without recursion. Trees of one
/// shape are numbered alike.
#[derive(Clone, Debug)]
pub struct Nodes {
    pub(crate) steps: Vec<Step>,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) weights: Vec<f64>,
    /// One per node, or none.
    pub(crate) impurities: Vec<f64>,
    /// In a regression tree that keeps its inner values, one per node.
    pub(crate) numbers: Vec<f64>,
    /// Each node's range of `class_totals` or of `vectors`, unless its value is one number.
    pub(crate) ranges: Vec<[u32; 2]>,
    pub(crate) class_totals: Vec<ClassTotal>,
    pub(crate) vectors: Vec<f64>,
}

impl Nodes {
    /// The root.
    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// The node with this id.
    ///
    /// # Panics
    /// If the id is from another, larger tree.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        assert!(id.index() < self.count(), "{id:?} is not in this tree");
        Node::new(self, id.index())
    }

    /// The number of nodes.
    pub fn count(&self) -> usize {
        self.steps.len()
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.steps.iter().filter(|step| step.child == 0).count()
    }

    /// The depth of the deepest leaf; the root is at 0.
    pub fn depth(&self) -> usize {
        self.walk().map(|(_, depth)| depth).max().unwrap_or(0)
    }

    /// Every node in the order of its id.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        (0..self.count()).map(|index| Node::new(self, index))
    }

    /// Those that are wanted, in that order. Leaves come in no pattern, and sorting them out by the
    /// bits of a word costs less than guessing wrong.
    #[inline]
    pub(crate) fn those(
        &self,
        is_wanted: impl Fn(Node<'_>) -> bool,
    ) -> impl Iterator<Item = Node<'_>> {
        (0..self.count()).step_by(64).flat_map(move |first| {
            let run = (first..self.count().min(first + 64)).rev();
            let mut bits =
                run.fold(0, |bits, at| bits << 1 | u64::from(is_wanted(Node::new(self, at))));
            std::iter::from_fn(move || {
                let at = first + NonZero::new(bits)?.trailing_zeros() as usize;
                bits &= bits - 1;
                Some(Node::new(self, at))
            })
        })
    }

    /// Every node with its depth, each followed by its subtrees from first to last: the order
    /// in which a tree is printed, and [built](crate::NodesBuilder).
    pub fn walk(&self) -> impl Iterator<Item = (Node<'_>, usize)> {
        let mut pending = vec![(self.root(), 0)];
        std::iter::from_fn(move || {
            let (node, depth) = pending.pop()?;
            pending.extend(node.children().rev().map(|child| (child, depth + 1)));
            Some((node, depth))
        })
    }

    /// About how much memory they take.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        let numbers = [&self.weights, &self.impurities, &self.numbers, &self.vectors]
            .map(|it| size_of_val(&it[..]));
        let classes = size_of_val(&self.ranges[..]) + size_of_val(&self.class_totals[..]);
        size_of::<Self>() + size_of_val(&self.steps[..]) + classes + numbers.iter().sum::<usize>()
    }

    /// The same nodes, of rows that weigh `factor` times as much.
    #[doc(hidden)]
    pub fn with_weights_times(mut self, factor: f64) -> Self {
        let classes = self.class_totals.iter_mut().map(|class| &mut class.weight);
        self.weights.iter_mut().chain(classes).for_each(|weight| *weight *= factor);
        self
    }

    /// Drops what a forest does not need: impurities, and the values of the inner nodes where
    /// no row can stop.
    #[doc(hidden)]
    pub fn compact(&mut self) {
        self.impurities = Vec::new();
        self.numbers = Vec::new();
        if !self.vectors.is_empty() {
            self.vectors = self.answers(|node| node.vector());
        } else if !self.ranges.is_empty() {
            self.class_totals = self.answers(|node| node.class_totals());
        }
        self.steps.shrink_to_fit();
        self.weights.shrink_to_fit();
    }

    /// What the nodes hold where a row can stop. Their ranges then refer to this.
    fn answers<T: Copy>(&mut self, of: impl Fn(Node<'_>) -> &[T]) -> Vec<T> {
        let mut kept = Vec::with_capacity(self.count() / 2 + 1);
        let mut ranges = vec![[0; 2]; self.count()];
        self.those(|node| node.can_answer()).for_each(|node| {
            let start = kept.len() as u32;
            // Most have one, for which a call to copy them costs more.
            of(node).iter().for_each(|&item| kept.push(item));
            ranges[node.id().index()] = [start, kept.len() as u32];
        });
        self.ranges = ranges;
        kept.shrink_to_fit();
        kept
    }

    /// The same tree, with the values that [`compact`](Self::compact) dropped added up from its leaves.
    pub(crate) fn with_inner_values(&self) -> Result<Self> {
        let mut classes: Vec<Vec<ClassTotal>> = vec![Vec::new(); self.count()];
        let mut numbers = vec![0.0; self.count()];
        for node in self.iter().rev() {
            let at = node.id().index();
            match node.value() {
                Value::Classes(own) => classes[at] = own.to_vec(),
                Value::Number(own) => numbers[at] = own,
                _ => {
                    let mut below = Vec::new();
                    for child in node.children() {
                        below.extend_from_slice(&classes[child.id().index()]);
                        numbers[at] +=
                            numbers[child.id().index()] * (child.weight() / node.weight());
                    }
                    below.sort_by_key(|entry| entry.class);
                    let total = |same: &[ClassTotal]| ClassTotal {
                        class: same[0].class,
                        weight: same.iter().map(|entry| entry.weight).sum(),
                    };
                    classes[at] = below.chunk_by(|a, b| a.class == b.class).map(total).collect();
                }
            }
        }
        let mut builder = NodesBuilder::new();
        for (node, _) in self.walk() {
            let value = match &classes[node.id().index()][..] {
                [] => Value::Number(numbers[node.id().index()]),
                classes => Value::Classes(classes),
            };
            builder.push(
                node.condition().map(|test| test.into_owned()),
                node.weight(),
                None,
                value,
            );
        }
        builder.finish()
    }
}

impl PartialEq for Nodes {
    fn eq(&self, other: &Self) -> bool {
        (&self.steps, &self.conditions, &self.weights, &self.impurities)
            == (&other.steps, &other.conditions, &other.weights, &other.impurities)
            && self.iter().zip(other.iter()).all(|(a, b)| a.value() == b.value())
    }
}
