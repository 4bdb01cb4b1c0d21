//! What `println!` makes of a model.

use std::{fmt, slice};

use super::outline::Outline;
use super::{Room, counted, plain, text};
use crate::{Joint, Kind, Model};

/// `a tree of 7 leaves, depth 3`.
pub fn size(model: &Model) -> String {
    let (leaves, depth) = (counted(model.leaves(), "leaf", "leaves"), model.depth());
    let trees = counted(model.splits().len(), "tree", "trees");
    let all = format!("{trees} with {leaves} in all, depth up to {depth}");
    match (model.kind(), model.as_boosted()) {
        (Kind::Tree, _) => format!("a tree of {leaves}, depth {depth}"),
        (_, Some(it)) => {
            format!("{} of boosting: {all}", counted(it.rounds(), "round", "rounds"))
        }
        _ => format!("a forest of {all}"),
    }
}

/// Writes the model of each target.
fn write(models: &[Model], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some(tree) = models[0].as_tree() else {
        let targets = Vec::from_iter(models.iter().map(|it| plain(it.schema().target_name())));
        return write!(f, "{}: {}", targets.join(", "), size(&models[0]));
    };
    let outline = Outline::new(tree, usize::MAX).with_further(&models[1..]);
    f.write_str(text::render(&outline, Room::ENDLESS).trim_end_matches('\n'))
}

/// A single tree has an indented line for each node. Many trees are summed up in one line.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(slice::from_ref(self), f)
    }
}

impl fmt::Display for Joint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(self.models(), f)
    }
}
