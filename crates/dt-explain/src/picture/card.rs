//! What a picture says about one node.

use super::measure::Font;
use crate::words::outline::{Outline, Place};
use crate::words::region::Region;
use crate::words::tally::{Tally, Verdict};
use crate::words::{self, BY_WEIGHT, Clause, Values, Words, counted};

pub(super) const TITLE_FONT: Font = Font { size: 13.0, bold: true };
pub(super) const SMALL_FONT: Font = Font { size: 11.0, bold: false };
pub(super) const BRANCH_FONT: Font = Font { size: 12.0, bold: false };
/// Names are cut to this many pixels. Numbers and dates never are.
pub(super) const WIDEST_NAME: f64 = 220.0;
/// A list of levels is wrapped at this many pixels, and shortened after so many lines.
const WIDEST_LIST: f64 = 150.0;
const LIST_LINES: usize = 3;

#[derive(Debug)]
pub(super) struct Card {
    /// The parent's position among the cards, which are in reading order.
    pub(super) parent: Option<usize>,
    /// The lines on the branch that leads here: the answer to the parent's title.
    pub(super) branch: Vec<String>,
    /// That branch in full, or the target's name at the root.
    pub(super) sentence: String,
    /// The tested column, or a leaf's prediction.
    pub(super) title: String,
    pub(super) notes: Vec<String>,
    pub(super) tally: Tally,
    pub(super) is_leaf: bool,
    /// Whether the node has children that are not shown.
    pub(super) is_cut: bool,
}

impl Card {
    pub(super) fn all(outline: &Outline<'_>, words: &Words<'_>) -> Vec<Self> {
        let mut cards = Vec::new();
        outline.walk(|place, region| cards.push(Self::new(outline, words, place, region)));
        cards
    }

    fn new(outline: &Outline<'_>, words: &Words<'_>, place: Place<'_>, region: &Region) -> Self {
        let tally = words.tally(place.node);
        let name =
            |class| TITLE_FONT.fit(&words.room.class(words.tree.schema(), class), WIDEST_NAME);
        let with_share = |class, share| format!("{} {}", name(class), words.share(share));
        // As the title and the note of a leaf, and as the note of a test.
        let (prediction, support, leaning) = match tally.verdict {
            Verdict::Class { class, share, .. } => (
                name(class),
                format!("{}, {}", words.size(&tally), words.share(share)),
                with_share(class, share),
            ),
            Verdict::Followed { class, share, .. } => {
                (with_share(class, share), words.support(&tally), with_share(class, share))
            }
            Verdict::Number(mean) => {
                (words.mean(mean), words.size(&tally), format!("value {}", words.mean(mean)))
            }
        };
        let (title, mut notes) = match place.node.condition() {
            None => (prediction, vec![support]),
            Some(condition) => {
                let column = words::column_name(outline.tree.schema(), condition.column());
                (TITLE_FONT.fit(&column, WIDEST_NAME), vec![words.size(&tally), leaning])
            }
        };
        let by_weight = matches!(tally.verdict, Verdict::Class { by_weight: true, .. });
        let hidden = outline.hidden_leaves(place);
        notes.extend(by_weight.then(|| BY_WEIGHT.into()));
        notes.extend(words.further(place.node).map(|it| SMALL_FONT.fit(&it, WIDEST_NAME)));
        notes.extend(hidden.map(|leaves| format!("… {}", counted(leaves, "leaf", "leaves"))));
        let clause = words.branch(place, region);
        Self {
            parent: place.parent_position,
            branch: clause.as_ref().map(answer).unwrap_or_default(),
            sentence: clause.map_or_else(|| words.target(), |clause| clause.sentence()),
            title,
            notes,
            tally,
            is_leaf: place.node.is_leaf(),
            is_cut: hidden.is_some(),
        }
    }
}

/// A clause without its column, in short lines.
fn answer(clause: &Clause) -> Vec<String> {
    let mut lines = match &clause.values {
        Values::Nothing => return vec![if clause.or_missing { "missing" } else { "never" }.into()],
        Values::Anything => {
            return vec![if clause.or_missing { "anything" } else { "not missing" }.into()];
        }
        Values::Above(low) => vec![format!("> {low}")],
        Values::UpTo(high) => vec![format!("≤ {high}")],
        Values::Between(low, high) => vec![format!("> {low}"), format!("≤ {high}")],
        Values::Named(names) => vec![names.clone()],
        Values::OneOf(levels) => wrap(levels),
        Values::NoneOf(levels) => [vec!["all but".into()], wrap(levels)].concat(),
    };
    lines.extend(clause.or_missing.then(|| "or missing".into()));
    lines
}

fn wrap(levels: &[String]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (at, level) in levels.iter().enumerate() {
        let left = levels.len() - at;
        let level = BRANCH_FONT.fit(level, WIDEST_NAME) + if left > 1 { "," } else { "" };
        let is_full = lines.len() >= LIST_LINES && left > 1;
        match lines.last_mut() {
            Some(line) if BRANCH_FONT.width(line) + BRANCH_FONT.width(&level) <= WIDEST_LIST => {
                *line += &format!(" {level}");
            }
            _ if is_full => {
                lines.push(format!("and {left} more"));
                break;
            }
            _ => lines.push(level),
        }
    }
    lines
}
