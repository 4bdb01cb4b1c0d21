//! One tree's part in an explanation, and what is known of it before any row goes through.

use std::ops::Range;

use dt_model::{Node, Nodes};

/// A tree, and what of it is explained.
pub(super) struct Term<'a> {
    pub(super) nodes: &'a Nodes,
    /// The classes or scores; `0..1` for a number.
    outputs: Range<usize>,
    /// Which of them a predicted number adds to, from 0.
    pub(super) own_output: usize,
    /// Taken off each predicted number. That changes no Shapley value, and keeps the digits of
    /// a target that varies little around a large mean.
    pub(super) centre: f64,
    /// For each node, whether nothing at or below it adds to the outputs. Empty for numbers.
    idle: Vec<bool>,
}

impl<'a> Term<'a> {
    pub(super) fn new(nodes: &'a Nodes, outputs: Range<usize>, own_output: usize) -> Self {
        let heaviest =
            |node: &Node<'a>| node.children().max_by(|a, b| a.weight().total_cmp(&b.weight()));
        let typical = std::iter::successors(Some(nodes.root()), heaviest).last();
        let number = typical.and_then(|leaf| leaf.number());
        let mut term =
            Self { nodes, outputs, own_output, centre: number.unwrap_or(0.0), idle: Vec::new() };
        if number.is_none() {
            term.idle = vec![true; nodes.count()];
            for node in nodes.iter().rev() {
                let mut adds = node.children().any(|child| term.matters(child));
                term.answer(node, |_, _| adds = true);
                term.idle[node.id().index()] = !adds;
            }
        }
        term
    }

    /// Whether anything at or below a node adds to the outputs.
    #[inline]
    pub(super) fn matters(&self, node: Node<'_>) -> bool {
        self.idle.get(node.id().index()) != Some(&true)
    }

    /// What a row that ends at a node adds to the outputs, which are numbered from 0.
    #[inline(always)]
    pub(super) fn answer(&self, node: Node<'_>, mut add: impl FnMut(usize, f64)) {
        if let Some(number) = node.number() {
            return add(self.own_output, number - self.centre);
        }
        let scores = node.vector().get(self.outputs.clone()).unwrap_or_default();
        scores.iter().enumerate().for_each(|(output, &score)| add(output, score));
        for entry in node.class_totals() {
            if self.outputs.contains(&(entry.class as usize)) {
                add(entry.class as usize - self.outputs.start, entry.weight / node.weight());
            }
        }
    }

    /// The most distinct columns that one path tests. The search ends at one that has all the
    /// `tested` ones, which in a large tree of few columns is soon.
    pub(super) fn most_columns(&self, tested: usize) -> usize {
        let (mut path, mut most) = (Path::default(), 0);
        for (node, depth) in self.nodes.walk() {
            most = most.max(node.column().map_or(0, |column| path.enter(depth, column)));
            if most == tested {
                break;
            }
        }
        most
    }
}

/// The tests above a node, in a walk that takes each subtree whole.
#[derive(Default)]
struct Path {
    /// Each one's column, and how many distinct columns there are down to it.
    tests: Vec<(usize, usize)>,
    /// For a column that is on the path, the depth of its first test. Other entries are stale.
    first_test: Vec<usize>,
}

impl Path {
    /// Goes on from `depth` with a test of `column`, and returns the number of distinct columns.
    #[inline]
    fn enter(&mut self, depth: usize, column: usize) -> usize {
        self.tests.truncate(depth);
        if column >= self.first_test.len() {
            self.first_test.resize(column + 1, 0);
        }
        let first = &mut self.first_test[column];
        let is_new = self.tests.get(*first).is_none_or(|test| test.0 != column);
        *first = if is_new { depth } else { *first };
        let columns = self.tests.last().map_or(0, |test| test.1) + usize::from(is_new);
        self.tests.push((column, columns));
        columns
    }
}
