//! The trees as JSON for the page's script.

use dt_core::Result;
use dt_model::{Model, Tree};
use serde_json::{Value, json};

use crate::picture::{Palette, stroke_width};
use crate::words::outline::{Outline, Place, depth_with_at_most};
use crate::words::region::Region;
use crate::words::tally::{self, Tally, Verdict};
use crate::words::{self, Room, Words, counted};

/// What a page holds, so that it opens at once and can be mailed.
const MOST_TREES: usize = 200;
const MOST_LEAVES: usize = 10_000;
/// The room on a node, and in its details.
const NODE: Room = Room { levels: 5, name: 200 };
const DETAILS: Room = Room { levels: 50, ..NODE };
/// The classes that a node's details list.
const DETAIL_CLASSES: usize = 12;
/// A tree of so many leaves opens whole, and a larger one with so many.
const WHOLE_LEAVES: usize = 16;
const OPEN_LEAVES: usize = 10;

#[derive(Debug)]
pub(super) struct TreeData {
    json: Vec<String>,
    /// What the picker calls each: its number, and with vector leaves its class too.
    pub(super) names: Vec<String>,
    /// How many of the model's trees they show.
    pub(super) trees: usize,
}

impl TreeData {
    pub(super) fn new(
        model: &Model,
        max_depth: Option<usize>,
        followed: Option<usize>,
    ) -> Result<Self> {
        let parts = model.as_boosted().map_or(1, |it| it.start().len() / it.trees_per_round());
        let trees = model.trees().len().min(MOST_TREES.div_ceil(parts));
        let leaves = (MOST_LEAVES / (trees * parts)).max(2);
        // A class keeps its colour from tree to tree, while a range or a tint is each tree's own.
        let first = Palette::new(&Outline::new(&model.tree(0)?, 0).following(followed));
        let describe = |tree: &Tree| {
            let outline = match max_depth {
                Some(depth) => Outline::new(tree, depth),
                None => Outline::fitted(tree, leaves, leaves),
            };
            let outline = outline.following(followed);
            match first {
                Palette::Classes(_) => tree_json(&outline, &first),
                _ => tree_json(&outline, &Palette::new(&outline)),
            }
        };
        let (mut json, mut names) = (Vec::new(), Vec::new());
        for index in 0..trees {
            for (class, tree) in words::shown_trees(model, index)?.iter().enumerate() {
                json.push(describe(tree));
                names.push(match parts {
                    1 => format!("{}", index + 1),
                    _ => format!("{}, for {}", index + 1, Room::BRIEF.class(model.schema(), class)),
                });
            }
        }
        Ok(Self { json, names, trees })
    }

    /// JSON in which no text can end a script element or open a comment in it.
    pub(super) fn into_script(self) -> String {
        format!("[{}]", self.json.join(",\n")).replace('<', "\\u003c")
    }
}

fn tree_json(outline: &Outline<'_>, palette: &Palette) -> String {
    let (tree, mut nodes) = (outline.tree, Vec::new());
    let words = Words::new(outline, NODE);
    let all_rows = words.tally(tree.root()).rows;
    outline.walk(|place, region| {
        let tally = words.tally(place.node);
        let bar = palette.bar(&tally).into_iter().map(|(colour, part)| (colour, rounded(part)));
        let mut node = json!({
            "id": place.node.id().index(),
            "parent": place.parent_position,
            "stroke": rounded(stroke_width(tally.rows / all_rows)),
            "bar": bar.collect::<Vec<_>>(),
            "prediction": words.prediction(&tally),
            "support": words.support(&tally),
            "classes": class_table(&words, &tally, palette),
        });
        let optional = [
            ("leaf", place.node.is_leaf().then_some(true.into())),
            (
                "tint",
                palette.tint(&tally, place.node.is_leaf()).map(|it| json!([it.0, rounded(it.1)])),
            ),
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
        "legend": palette.legend(&words),
        "note": outline.notes().into_iter().reduce(|all, note| all + " " + &note),
        "open": (tree.leaves() > WHOLE_LEAVES).then(|| depth_with_at_most(OPEN_LEAVES, tree)),
        "amount": if tree.record().weighted { "weight" } else { "rows" },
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
    let branch = words.branch(place, region).map(|clause| clause.sentence());
    let merged = column.map(|it| words.merged(it, region, DETAILS).sentence());
    [
        ("column", column.map(Value::from)),
        ("branch", branch.map(Value::from)),
        ("merged", merged.map(Value::from)),
    ]
}

/// The commonest classes first: colour, name, rows and share.
fn class_table(words: &Words<'_>, tally: &Tally, palette: &Palette) -> Vec<[String; 4]> {
    let mut classes = tally.classes.clone();
    classes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rest = classes.split_off(classes.len().min(DETAIL_CLASSES));
    let line =
        |colour: &str, name, rows, share| [colour.into(), name, words::row_count(rows), share];
    let named = classes.iter().map(|&(class, rows)| {
        let share = match tally.verdict {
            Verdict::Class { class: own, share, .. }
            | Verdict::Followed { class: own, share, .. }
                if own == class =>
            {
                words.share(share)
            }
            _ => words::percent(tally::share(rows, tally.classes.iter().map(|entry| entry.1))),
        };
        line(palette.class_colour(class), NODE.class(words.tree.schema(), class), rows, share)
    });
    let others = (!rest.is_empty()).then(|| {
        let name = counted(rest.len(), "other class", "other classes");
        let rows: f64 = rest.iter().map(|entry| entry.1).sum();
        line("transparent", name, rows, words::percent(rows / tally.rows))
    });
    named.chain(others).collect()
}

/// More decimals would move no pixel.
fn rounded(length: f64) -> f64 {
    (length * 1e3).round() / 1e3
}
