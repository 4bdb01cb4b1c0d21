use dt_model::{Error, Joint, Label, Model, Result, Tree};

use crate::picture::{dot, svg};
use crate::rules;
use crate::words::outline::Outline;
use crate::words::{Room, plain, text};

/// The most leaves in a picture whose depth was not given. More would not be read on a screen.
const PICTURE_LEAVES: usize = 24;
/// A root with more branches still shows this many.
const PICTURE_BRANCHES: usize = 100;

/// One tree, ready to be written as text, as rules or as a picture.
///
/// Every format counts rows with the class weights divided out, lists only the categories that can
/// reach a branch, and ends in a newline. For one tree of many, see
/// [`Model::tree`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TreeView<'a> {
    tree: &'a Tree,
    further: &'a [Model],
    max_depth: Option<usize>,
    class: Option<usize>,
    title: Option<&'a str>,
}

impl<'a> TreeView<'a> {
    /// A view of the whole tree, except that a picture is cut at the greatest depth that leaves
    /// it 24 ends at most. A root with more branches shows its largest 100.
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, further: &[], max_depth: None, class: None, title: None }
    }

    /// The same for a single tree of one target or several. Each node tells what it predicts for all.
    ///
    /// # Errors
    /// If it is a forest or a boosted model.
    pub fn of_joint(joint: &'a Joint) -> Result<Self> {
        let (first, further) = (joint.models()[0].as_tree(), &joint.models()[1..]);
        let tree =
            first.ok_or_else(|| Error::Unsuitable("the model is not a single tree".into()))?;
        Ok(Self { further, ..Self::new(tree) })
    }

    /// Shows no node below this depth; the root is at 0. A view that is cut says so.
    pub fn max_depth(mut self, depth: impl Into<Option<usize>>) -> Self {
        self.max_depth = depth.into();
        self
    }

    /// Shows this class's share in every node, in place of what the node predicts. A leaf adds its lift,
    /// which is that share over the root's, and the rules start with the highest.
    ///
    /// # Errors
    /// If the tree, or its first target, has no such class.
    pub fn class(self, label: impl Into<Label>) -> Result<Self> {
        Ok(Self { class: Some(class_to_follow(self.tree, &label.into())?), ..self })
    }

    /// Puts a heading above the tree.
    pub fn title(self, title: impl Into<Option<&'a str>>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// An indented line for each node, safe to print on a terminal.
    pub fn text(&self) -> String {
        self.under_title(text::render(&self.outline(), Room::ENDLESS))
    }

    /// As [`text`](Self::text), with long names and lists of categories shortened.
    #[doc(hidden)]
    pub fn brief_text(&self) -> String {
        text::render(&self.outline(), Room::BRIEF)
    }

    /// A line for each leaf, with the tests on each column merged into one.
    pub fn rules(&self) -> String {
        self.under_title(rules::render(&self.outline()))
    }

    /// A standalone SVG picture, with class shares as bars and branches as wide as their rows.
    pub fn svg(&self) -> String {
        svg::render(&self.picture_outline(), self.title.map(plain))
    }

    /// The picture in Graphviz's DOT language.
    pub fn dot(&self) -> String {
        dot::render(&self.picture_outline(), self.title.map(plain))
    }

    fn under_title(&self, text: String) -> String {
        self.title.map(|title| plain(title) + "\n\n").unwrap_or_default() + &text
    }

    fn picture_outline(&self) -> Outline<'a> {
        let outline = match self.max_depth {
            Some(depth) => Outline::new(self.tree, depth),
            None => Outline::fitted(self.tree, PICTURE_LEAVES, PICTURE_BRANCHES),
        };
        outline.with_further(self.further).following(self.class)
    }

    fn outline(&self) -> Outline<'a> {
        Outline::new(self.tree, self.max_depth.unwrap_or(usize::MAX))
            .with_further(self.further)
            .following(self.class)
    }
}

pub(crate) fn class_to_follow(model: &Model, label: &Label) -> Result<usize> {
    let classes = model.schema().classes().filter(|_| model.as_boosted().is_none());
    let refusal =
        || Error::Unsuitable("these trees hold numbers, so no class can be followed".into());
    classes.ok_or_else(refusal)?.find(label)
}
