//! The trees as JSON for the page's script.

use dt_core::Result;
use dt_model::{ModelRef, Tree};
use serde_json::{Value, json};

use crate::outline::{Outline, Place, depth_with_at_most};
use crate::picture::{Palette, stroke_width};
use crate::region::Region;
use crate::tally::Tally;
use crate::words::{self, Words, counted};

/// What a page holds, so that it opens at once and can be mailed.
const MOST_TREES: usize = 200;
const MOST_LEAVES: usize = 10_000;
/// The levels that are listed on a node, and in its details.
const NODE_LEVELS: usize = 5;
const DETAIL_LEVELS: usize = 50;
/// The classes that a node's details list.
const DETAIL_CLASSES: usize = 12;
/// The most leaves that are unfolded at first.
const OPEN_LEAVES: usize = 10;

#[derive(Debug)]
pub(super) struct TreeData(Vec<String>);

impl TreeData {
    pub(super) fn new(model: ModelRef<'_>, max_depth: Option<usize>) -> Result<Self> {
        let held = model.trees().len().min(MOST_TREES);
        let describe = |tree: &Tree, palette: &Palette| {
            let depth = max_depth.unwrap_or_else(|| depth_with_at_most(MOST_LEAVES / held, tree));
            tree_json(&Outline::new(tree, depth), palette)
        };
        // A class keeps its colour from tree to tree, while a range is each tree's own.
        let first = Palette::new(&model.tree(0)?);
        let member = |index| {
            let tree = model.tree(index)?;
            Ok(match first {
                Palette::Classes(_) => describe(&tree, &first),
                Palette::Range(..) => describe(&tree, &Palette::new(&tree)),
            })
        };
        (0..held).map(member).collect::<Result<_>>().map(Self)
    }

    pub(super) fn trees(&self) -> usize {
        self.0.len()
    }

    /// JSON in which no text can end a script element or open a comment in it.
    pub(super) fn into_script(self) -> String {
        format!("[{}]", self.0.join(",\n")).replace('<', "\\u003c")
    }
}

fn tree_json(outline: &Outline<'_>, palette: &Palette) -> String {
    let (tree, mut nodes) = (outline.tree, Vec::new());
    let (words, all_rows) = (Words::new(tree), Tally::of(tree, tree.root()).rows);
    outline.walk(|place, region| {
        let tally = Tally::of(tree, place.node);
        let bar = palette.bar(&tally).into_iter().map(|(colour, part)| (colour, rounded(part)));
        let mut node = json!({
            "id": place.node.id().index(),
            "parent": place.parent_position,
            "stroke": rounded(stroke_width(tally.rows / all_rows)),
            "bar": bar.collect::<Vec<_>>(),
            "prediction": words.prediction(&tally),
            "support": words.support(&tally),
            "classes": class_table(tree, &tally, palette),
        });
        let optional = [
            ("leaf", place.node.is_leaf().then(|| palette.colour(&tally).into())),
            ("hidden", outline.hidden_leaves(place).map(|it| counted(it, "leaf", "leaves").into())),
            ("impurity", place.node.impurity().map(|impurity| words::number(impurity).into())),
        ];
        for (key, value) in optional.into_iter().chain(branch_fields(&words, place, region)) {
            value.into_iter().for_each(|value| node[key] = value);
        }
        nodes.push(node);
    });
    json!({
        "target": words.target(),
        "legend": palette.legend(tree),
        "note": outline.cut_note(),
        "open": depth_with_at_most(OPEN_LEAVES, tree),
        "nodes": nodes,
    })
    .to_string()
}

/// The branch that leads to a node, its column, and all that the path asks of that column.
fn branch_fields(
    words: &Words<'_>,
    place: Place<'_>,
    region: &Region,
) -> [(&'static str, Option<Value>); 3] {
    let column = place.from.and_then(|(parent, _)| parent.condition()).map(|test| test.column());
    let branch = words.branch(place, region).map(|clause| clause.shortened(NODE_LEVELS).sentence());
    let merged = column.map(|it| words.merged(it, region).shortened(DETAIL_LEVELS).sentence());
    [
        ("column", column.map(Value::from)),
        ("branch", branch.map(Value::from)),
        ("merged", merged.map(Value::from)),
    ]
}

/// The commonest classes first: colour, name, rows and share.
fn class_table(tree: &Tree, tally: &Tally, palette: &Palette) -> Vec<[String; 4]> {
    let mut classes = tally.classes.clone();
    classes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rest = classes.split_off(classes.len().min(DETAIL_CLASSES));
    let line = |colour: &str, name, rows: f64| {
        [colour.into(), name, words::row_count(rows), words::percent(rows / tally.rows)]
    };
    let named = classes.iter().map(|&(class, rows)| {
        line(palette.class_colour(class), words::class_name(tree.schema(), class), rows)
    });
    let others = (!rest.is_empty()).then(|| {
        let name = counted(rest.len(), "other class", "other classes");
        line("transparent", name, rest.iter().map(|entry| entry.1).sum())
    });
    named.chain(others).collect()
}

/// More decimals would move no pixel.
fn rounded(length: f64) -> f64 {
    (length * 1e3).round() / 1e3
}
