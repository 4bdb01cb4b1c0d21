//! The tree as indented lines.

use super::outline::Outline;
use super::{Room, Words, counted};

/// Deeper lines state their depth and are indented no further, or the text of a long chain
/// would grow with the square of its length.
const DEEPEST_INDENT: usize = 32;

pub fn render(outline: &Outline<'_>, room: Room) -> String {
    let words = Words::new(outline, room);
    let mut text = String::new();
    // For each branch on the way here, whether a sibling is still to come.
    let mut open: Vec<bool> = Vec::new();
    outline.walk(|place, region| {
        if let Some((parent, branch)) = place.from {
            open.truncate(place.depth - 1);
            let guides = open.iter().take(DEEPEST_INDENT - 1);
            text.extend(guides.map(|&open| if open { "│  " } else { "   " }));
            let more = branch + 1 < parent.children().len();
            text += if more { "├─ " } else { "└─ " };
            open.push(more);
        }
        if place.depth > DEEPEST_INDENT {
            text += &format!("[depth {}] ", place.depth);
        }
        text += &words.branch(place, region).map_or_else(|| words.target(), |it| it.sentence());
        let tally = words.tally(place.node);
        text += &if place.node.is_leaf() {
            format!(" → {}  ({})", words.prediction(&tally), words.support(&tally))
        } else {
            format!(": {}", words.summary(&tally))
        };
        text.extend(words.further(place.node).map(|it| format!("; {it}")));
        if let Some(leaves) = outline.hidden_leaves(place) {
            text += &format!("  … {}", counted(leaves, "leaf", "leaves"));
        }
        text.push('\n');
    });
    text.extend(outline.notes().into_iter().map(|note| note + "\n"));
    text
}
