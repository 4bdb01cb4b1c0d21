//! The tree in Graphviz's DOT language.

use super::{Card, Palette, stroke_width};
use crate::words::outline::Outline;
use crate::words::{Room, Words};

pub(crate) fn render(outline: &Outline<'_>, title: Option<String>) -> String {
    let (words, palette) = (Words::new(outline, Room::ENDLESS), Palette::new(outline));
    let cards = Card::all(outline, &words);
    let heading = label(title.iter().chain([&words.target()]).chain(&outline.notes()));
    let mut dot = format!(
        "digraph tree {{\n  \
         graph [label={heading}, labelloc=t, ordering=out, fontname=Helvetica];\n  \
         node [shape=box, style=\"rounded,filled\", fillcolor=\"#f6f8fa\", fontname=Helvetica];\n  \
         edge [arrowhead=none, color=\"#c3cbd4\", fontname=Helvetica];\n"
    );
    for (at, card) in cards.iter().enumerate() {
        let paint = match (palette.tint(&card.tally, card.is_leaf), card.is_cut) {
            (_, true) => ", style=\"rounded,dashed\"".into(),
            (Some((colour, opacity)), _) => {
                format!(
                    ", color=\"{colour}\", fillcolor=\"{colour}{:02x}\"",
                    (255.0 * opacity) as u8
                )
            }
            _ => String::new(),
        };
        dot += &format!(
            "  {at} [label={}{paint}];\n",
            label([&card.title].into_iter().chain(&card.notes))
        );
        if let Some(parent) = card.parent {
            let (label, stroke) =
                (label(&card.branch), stroke_width(card.tally.rows / cards[0].tally.rows));
            dot += &format!("  {parent} -> {at} [label={label}, penwidth={stroke:.1}];\n");
        }
    }
    dot + "}\n"
}

/// Lines as one quoted string. Graphviz reads entities such as `&lt;` even there.
fn label<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    let escape =
        |line: &String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.into_iter().map(escape).collect::<Vec<_>>().join("\\n"))
}
