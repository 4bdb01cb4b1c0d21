use dt_model::Tree;

use crate::outline::{Outline, depth_with_at_most};
use crate::picture::{dot, svg};
use crate::{rules, text};

/// The most leaves in a picture whose depth was not given. More would not be read on a screen.
const PICTURE_LEAVES: usize = 24;

/// One tree, ready to be written as text, as rules or as a picture.
///
/// Every format counts rows with the class weights divided out, lists only the levels that can
/// reach a branch, and ends in a newline. For a tree of a forest, see
/// [`Forest::tree`](dt_model::Forest::tree).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TreeView<'a> {
    tree: &'a Tree,
    max_depth: Option<usize>,
}

impl<'a> TreeView<'a> {
    /// A view of the whole tree, except that a picture is cut at the greatest depth that leaves
    /// it 24 ends at most.
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, max_depth: None }
    }

    /// Shows no node below this depth; the root is at 0. A view that is cut says so.
    pub fn max_depth(mut self, depth: impl Into<Option<usize>>) -> Self {
        self.max_depth = depth.into();
        self
    }

    /// An indented line for each node, safe to print on a terminal.
    pub fn text(&self) -> String {
        text::render(&self.outline())
    }

    /// A line for each leaf, with the tests on each column merged into one.
    pub fn rules(&self) -> String {
        rules::render(&self.outline())
    }

    /// A standalone SVG picture, with class shares as bars and branches as wide as their rows.
    pub fn svg(&self) -> String {
        svg::render(&self.picture_outline())
    }

    /// The picture in Graphviz's DOT language.
    pub fn dot(&self) -> String {
        dot::render(&self.picture_outline())
    }

    fn picture_outline(&self) -> Outline<'a> {
        let legible = || depth_with_at_most(PICTURE_LEAVES, self.tree);
        Outline::new(self.tree, self.max_depth.unwrap_or_else(legible))
    }

    fn outline(&self) -> Outline<'a> {
        Outline::new(self.tree, self.max_depth.unwrap_or(usize::MAX))
    }
}
