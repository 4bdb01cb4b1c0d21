//! The tree as SVG: a card for each node, under a label with the branch that leads to it.
//!
//! Styles are attributes and the background is opaque, so the picture looks the same pasted into
//! any page, light or dark.

use super::card::{BRANCH_FONT, SMALL_FONT, TITLE_FONT, WIDEST_NAME};
use super::measure::Font;
use super::{Card, Palette, escape, layout, stroke_width};
use crate::words::outline::Outline;
use crate::words::{Room, Words};

pub(crate) const FAMILY: &str =
    "Helvetica, Arial, 'Liberation Sans', 'Noto Sans CJK SC', sans-serif";
const HEADING_FONT: Font = Font { size: 18.0, bold: true };
const INK: &str = "#1f2328";
pub(crate) const FAINT_INK: &str = "#59636e";
const LINE: &str = "#c3cbd4";
/// The empty part of a bar, which shows on any card.
const TRACK: &str = "fill-opacity=\".1\"";

const MARGIN: f64 = 20.0;
const PADDING: f64 = 8.0;
const LINE_HEIGHT: f64 = 15.0;
const BAR_HEIGHT: f64 = 8.0;
const LEGEND_HEIGHT: f64 = 20.0;
const SWATCH: f64 = 11.0;
const NARROWEST_CARD: f64 = 84.0;
/// The legend may make a narrow picture this wide before it wraps.
const LEGEND_WIDTH: f64 = 440.0;
const SIBLING_GAP: f64 = 12.0;
/// The height that branches get to cross to their children, least and most.
const BRANCH_HEIGHTS: (f64, f64) = (32.0, 96.0);

/// Where a card is drawn. Its label ends at `top`, and the branch arrives at the label.
#[derive(Clone, Copy, Debug, Default)]
struct Frame {
    centre: f64,
    top: f64,
    /// The top of the tallest label at this depth. Branches bend only above it.
    row_top: f64,
    /// The bottom of the tallest card at this depth. Branches bend only below it.
    row_bottom: f64,
}

pub(crate) fn render(outline: &Outline<'_>, title: Option<String>) -> String {
    let (words, palette) = (Words::new(outline, Room::ENDLESS), Palette::new(outline));
    let cards = Card::all(outline, &words);
    let boxes: Vec<_> =
        cards.iter().map(|it| (it.parent, width(it).max(label_width(it)))).collect();
    let centres = layout::centres(&boxes, SIBLING_GAP);
    let ends = centres.iter().zip(&boxes).map(|(centre, (_, width))| centre + width / 2.0);
    let tree_width = ends.fold(0.0, f64::max);

    let target = TITLE_FONT.fit(&words.target(), WIDEST_NAME);
    let mut legend = Legend::new(title.as_deref(), &target, tree_width.max(LEGEND_WIDTH));
    palette.legend(&words).iter().for_each(|(colour, name)| legend.add(colour, name));
    outline.notes().iter().for_each(|note| legend.add_note(note));

    let inner_width = tree_width.max(legend.width);
    let origin = (MARGIN + (inner_width - tree_width) / 2.0, legend.baseline + LEGEND_HEIGHT);
    let frames = frames(&cards, &centres, origin);
    let width = (inner_width + 2.0 * MARGIN).ceil();
    let height = (frames.iter().map(|it| it.row_bottom).fold(0.0, f64::max) + MARGIN).ceil();

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"{FAMILY}\" role=\"img\">\n\
         <title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#fff\"/>\n\
         <g class=\"legend\">{}</g>\n<g fill=\"none\" stroke=\"{LINE}\">\n",
        escape(&title.unwrap_or_else(|| format!("A decision tree for {}", words.target()))),
        legend.svg,
    );
    for (card, &frame) in cards.iter().zip(&frames) {
        let stroke = stroke_width(card.tally.rows / cards[0].tally.rows);
        svg.extend(card.parent.map(|at| branch((&cards[at], frames[at]), frame, stroke)));
    }
    svg += "</g>\n<g text-anchor=\"middle\">\n";
    for (card, &frame) in cards.iter().zip(&frames) {
        let hint = escape(&format!("{}: {}", card.sentence, words.summary(&card.tally)));
        let (label, body) = (label(card, frame), body(card, frame, &palette));
        svg += &format!("<g class=\"node\"><title>{hint}</title>{label}{body}</g>\n");
    }
    svg + "</g>\n</svg>\n"
}

fn width(card: &Card) -> f64 {
    let notes = card.notes.iter().map(|note| SMALL_FONT.width(note));
    (notes.fold(TITLE_FONT.width(&card.title), f64::max) + 2.0 * PADDING).max(NARROWEST_CARD)
}

fn height(card: &Card) -> f64 {
    2.0 * PADDING + BAR_HEIGHT + 4.0 + LINE_HEIGHT * (1 + card.notes.len()) as f64
}

fn label_width(card: &Card) -> f64 {
    card.branch.iter().map(|line| BRANCH_FONT.width(line) + 1.5 * PADDING).fold(0.0, f64::max)
}

/// With the stem that joins the label to its card.
fn label_height(card: &Card) -> f64 {
    if card.branch.is_empty() { 0.0 } else { LINE_HEIGHT * card.branch.len() as f64 + 12.0 }
}

/// Gives each depth a row that is as tall as its tallest label and card.
fn frames(cards: &[Card], centres: &[f64], (left, top): (f64, f64)) -> Vec<Frame> {
    let mut depths: Vec<usize> = Vec::new();
    // For each depth: the height of its branches, its labels and its cards.
    let mut heights: Vec<[f64; 3]> = Vec::new();
    for (card, centre) in cards.iter().zip(centres) {
        let depth = card.parent.map_or(0, |parent| depths[parent] + 1);
        depths.push(depth);
        heights.resize(heights.len().max(depth + 1), [0.0; 3]);
        let crossing = card.parent.map_or(0.0, |parent| {
            ((centre - centres[parent]).abs() / 6.0).clamp(BRANCH_HEIGHTS.0, BRANCH_HEIGHTS.1)
        });
        let own = [crossing, label_height(card), height(card)];
        heights[depth] = std::array::from_fn(|part| heights[depth][part].max(own[part]));
    }
    let mut bottom = top;
    let row = |&[branches, labels, cards]: &[f64; 3]| {
        let row_top = (bottom + branches).round();
        bottom = row_top + labels + cards;
        Frame { centre: 0.0, top: row_top + labels, row_top, row_bottom: bottom }
    };
    let rows: Vec<Frame> = heights.iter().map(row).collect();
    let frame = |(&depth, centre): (&usize, &f64)| Frame { centre: left + centre, ..rows[depth] };
    depths.iter().zip(centres).map(frame).collect()
}

fn branch((parent, from): (&Card, Frame), to: Frame, stroke: f64) -> String {
    let (start, bend) = (from.top + height(parent), (from.row_bottom + to.row_top) / 2.0);
    let Frame { centre: x, row_bottom, .. } = from;
    let Frame { centre: end, row_top, top, .. } = to;
    format!(
        "<path d=\"M{x:.1} {start}V{row_bottom}C{x:.1} {bend} {end:.1} {bend} {end:.1} {row_top}\
         V{top}\" stroke-width=\"{stroke:.1}\"/>\n"
    )
}

fn label(card: &Card, frame: Frame) -> String {
    if card.branch.is_empty() {
        return String::new();
    }
    let (width, top) = (label_width(card), frame.top - label_height(card));
    let paint = format!("rx=\"9\" fill=\"#fff\" stroke=\"{LINE}\"");
    let mut svg =
        rect((frame.centre - width / 2.0, top), (width, label_height(card) - 6.0), &paint);
    for (at, line) in card.branch.iter().enumerate() {
        let baseline = top + LINE_HEIGHT * (at + 1) as f64 - 0.5;
        svg += &text((frame.centre, baseline), BRANCH_FONT, INK, line);
    }
    format!("<g class=\"box\">{svg}</g>")
}

fn body(card: &Card, frame: Frame, palette: &Palette) -> String {
    let (size, tint) = ((width(card), height(card)), palette.tint(&card.tally, card.is_leaf));
    let fill = match tint {
        Some((colour, opacity)) => format!("fill=\"{colour}\" fill-opacity=\"{opacity:.2}\""),
        None => format!("fill=\"{}\"", if card.is_cut { "#fff" } else { "#f6f8fa" }),
    };
    let stroke = tint.filter(|_| card.is_leaf).map_or(FAINT_INK, |tint| tint.0);
    let dashes = if card.is_cut { " stroke-dasharray=\"4 3\"" } else { "" };
    let paint = format!("{fill} stroke=\"{stroke}\"{dashes}");
    let left = frame.centre - size.0 / 2.0;
    let mut svg = rect((left, frame.top), size, &format!("rx=\"6\" {paint}"));
    let mut y = frame.top + PADDING + TITLE_FONT.size - 2.0;
    svg += &text((frame.centre, y), TITLE_FONT, INK, &card.title);

    let (mut x, length) = (left + PADDING, size.0 - 2.0 * PADDING);
    svg += &rect((x, y + 7.0), (length, BAR_HEIGHT), TRACK);
    for (colour, share) in palette.bar(&card.tally) {
        svg += &rect((x, y + 7.0), (length * share, BAR_HEIGHT), &format!("fill=\"{colour}\""));
        x += length * share;
    }
    y += BAR_HEIGHT + 6.0;
    for note in &card.notes {
        y += LINE_HEIGHT;
        svg += &text((frame.centre, y), SMALL_FONT, FAINT_INK, note);
    }
    format!("<g class=\"box\">{svg}</g>")
}

/// The lines above the tree, filled from left to right.
struct Legend {
    svg: String,
    wrap_at: f64,
    used: f64,
    width: f64,
    baseline: f64,
}

impl Legend {
    fn new(title: Option<&str>, target: &str, wrap_at: f64) -> Self {
        let (mut svg, mut top) = (String::new(), MARGIN);
        if let Some(title) = title {
            svg += &text((MARGIN, top + HEADING_FONT.size), HEADING_FONT, INK, title);
            top += HEADING_FONT.size + 1.5 * PADDING;
        }
        let (used, baseline) = (TITLE_FONT.width(target), top + TITLE_FONT.size);
        svg += &text((MARGIN, baseline), TITLE_FONT, INK, target);
        let width = used.max(HEADING_FONT.width(title.unwrap_or_default()));
        Self { svg, wrap_at, used, width, baseline }
    }

    /// Makes room for something this wide, and returns its left end.
    fn reserve(&mut self, width: f64) -> f64 {
        let mut left = self.used + 2.0 * PADDING;
        if left + width > self.wrap_at {
            (left, self.baseline) = (0.0, self.baseline + LEGEND_HEIGHT);
        }
        self.used = left + width;
        self.width = self.width.max(self.used);
        MARGIN + left
    }

    fn add(&mut self, colour: &str, name: &str) {
        let (name, indent) = (BRANCH_FONT.fit(name, LEGEND_WIDTH), SWATCH + 5.0);
        let left = self.reserve(indent + BRANCH_FONT.width(&name));
        let paint = format!("rx=\"2\" fill=\"{colour}\"");
        self.svg += &rect((left, self.baseline + 1.0 - SWATCH), (SWATCH, SWATCH), &paint);
        self.svg += &text((left + indent, self.baseline), BRANCH_FONT, INK, &name);
    }

    fn add_note(&mut self, note: &str) {
        self.used = self.wrap_at;
        let left = self.reserve(BRANCH_FONT.width(note));
        self.svg += &text((left, self.baseline), BRANCH_FONT, FAINT_INK, note);
    }
}

fn rect((x, y): (f64, f64), (width, height): (f64, f64), paint: &str) -> String {
    format!("<rect x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{height}\" {paint}/>")
}

fn text((x, y): (f64, f64), font: Font, ink: &str, text: &str) -> String {
    let (size, weight) = (font.size, if font.bold { " font-weight=\"bold\"" } else { "" });
    let text = escape(text);
    format!(
        "<text x=\"{x:.1}\" y=\"{y}\" font-size=\"{size}\"{weight} fill=\"{ink}\">{text}</text>"
    )
}
