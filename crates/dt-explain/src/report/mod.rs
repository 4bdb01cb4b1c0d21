//! One HTML page about a model. Rust writes every word; the script only places and folds nodes.

mod learning_curve;
pub(crate) mod page;
mod panels;
mod pruning_curve;
mod size_curve;
mod tree_data;

use dt_core::Result;
use dt_model::{Label, Model};

use crate::picture::escape;
use crate::view::class_to_follow;
use crate::words::counted;
use page::Page;
use tree_data::TreeData;

/// A self-contained HTML page about a tree, a forest or a boosted model.
///
/// It has the tree, with branches that fold and details on a click, and the model's scores,
/// importances, pruning or learning curve, and settings. A model of many trees has a picker of
/// them. It loads nothing from the network.
#[derive(Clone, Debug)]
#[must_use]
pub struct Report<'a> {
    model: &'a Model,
    title: Option<String>,
    max_depth: Option<usize>,
    class: Option<usize>,
}

impl<'a> Report<'a> {
    /// A report of a few megabytes at most: it holds the first 200 trees of a model, cut at the
    /// depth that keeps them within about 10,000 leaves together, and says what it leaves out.
    pub fn new(model: &'a impl AsRef<Model>) -> Self {
        Self { model: model.as_ref(), title: None, max_depth: None, class: None }
    }

    /// Sets the heading, which otherwise names the target.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Holds each tree down to this depth, however large that makes the page.
    pub fn max_depth(mut self, depth: impl Into<Option<usize>>) -> Self {
        self.max_depth = depth.into();
        self
    }

    /// Follows one class through the trees, as [`TreeView::class`](crate::TreeView::class) does.
    ///
    /// # Errors
    /// If the model has no such class, or is boosted.
    pub fn class(self, label: impl Into<Label>) -> Result<Self> {
        Ok(Self { class: Some(class_to_follow(self.model, &label.into())?), ..self })
    }

    /// The page.
    ///
    /// # Errors
    /// If the leaves of one of its trees do not add up to its inner nodes.
    pub fn html(&self) -> Result<String> {
        let data = TreeData::new(self.model, self.max_depth, self.class)?;
        let lead = format!(
            include_str!("tree.html"),
            picker = self.picker(&data),
            data = data.into_script(),
            script = include_str!("tree.js"),
        );
        let usual_title = || format!("A {}", page::subject(self.model));
        let page = Page {
            title: self.title.clone().unwrap_or_else(usual_title),
            facts: panels::facts(self.model),
            style: include_str!("tree.css"),
            lead,
            panels: panels::all(self.model),
        };
        Ok(page.html())
    }

    fn picker(&self, data: &TreeData) -> String {
        if self.model.as_tree().is_some() {
            return "<h2>Tree</h2>".into();
        }
        let options: String =
            data.names.iter().map(|name| format!("<option>{}</option>", escape(name))).collect();
        let (held, all) = (data.trees, self.model.trees().len());
        let note = match all - held {
            0 => String::new(),
            _ => format!(
                " <small>(this page holds the first {})</small>",
                counted(held, "tree", "trees")
            ),
        };
        format!(
            "<h2><label>Tree <select id=\"picker\" autocomplete=\"off\">{options}</select> of {all}</label>{note}</h2>"
        )
    }
}
