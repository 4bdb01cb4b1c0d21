//! What surrounds a chart's marks: the grid, the labels, the titles and the legend.

use super::{Chart, LEFT, RIGHT, TOP};
use crate::picture::svg::{FAINT_INK, FAMILY};
use crate::picture::{Font, escape};
use crate::words::plain;

const FONT_SIZE: f64 = 14.0;
/// Text is measured a size up, which leaves room for the widest of the usual fonts.
const FONT: Font = Font { size: FONT_SIZE + 1.0, bold: false };
const LINE_HEIGHT: f64 = 20.0;
/// Between a label and the plot, or the edge of the picture.
const GAP: f64 = 6.0;
/// The least pixels between two labels side by side.
const SPACING: f64 = 18.0;
const WIDEST_LABEL: f64 = 260.0;
/// The width of a piece of the legend's colour, with the space after it.
const SWATCH: f64 = 16.0;
/// How much larger a chart is in a file of its own.
const ZOOM: f64 = 1.4;

/// Markup, and the edges of the picture, which text moves out.
struct Frame {
    svg: String,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Frame {
    /// Writes text that has this share of its width left of `x`: 0, a half or 1.
    fn text(&mut self, text: &str, (x, y): (f64, f64), before: f64) {
        let width = FONT.width(text);
        self.left = self.left.min(x - before * width - GAP);
        self.right = self.right.max(x + (1.0 - before) * width + GAP);
        self.top = self.top.min(y - FONT_SIZE - 2.0);
        self.bottom = self.bottom.max(y + GAP);
        let anchor = ["start", "middle", "end"][(2.0 * before) as usize];
        self.svg += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>",
            escape(text)
        );
    }

    fn rule(&mut self, path: &str) {
        self.svg += &format!("<path d=\"M{path}\" stroke=\"#e4e8ec\"/>");
    }

    /// The left and top edges, the width and the height.
    fn view(&self) -> [f64; 4] {
        let (left, top) = (self.left.floor(), self.top.floor());
        [left, top, self.right.ceil() - left, self.bottom.ceil() - top]
    }
}

impl Chart {
    /// The chart as an element of a page.
    pub(crate) fn element(&self) -> String {
        self.wrap(&self.frame(), "class=\"chart\"", "")
    }

    /// The chart as a file, with any text for its title.
    pub(crate) fn file(&self, title: &str) -> String {
        let frame = self.frame();
        let [left, top, width, height] = frame.view();
        let attributes = format!(
            "xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.0}\" height=\"{:.0}\" \
             font-family=\"{FAMILY}\" role=\"img\"",
            ZOOM * width,
            ZOOM * height,
        );
        let backdrop = format!(
            "<title>{}</title><rect x=\"{left}\" y=\"{top}\" width=\"{width}\" \
             height=\"{height}\" fill=\"#fff\"/>",
            escape(&plain(title)),
        );
        self.wrap(&frame, &attributes, &backdrop) + "\n"
    }

    fn wrap(&self, frame: &Frame, attributes: &str, backdrop: &str) -> String {
        let [left, top, width, height] = frame.view();
        format!(
            "<svg {attributes} viewBox=\"{left} {top} {width} {height}\" fill=\"{FAINT_INK}\" \
             font-size=\"{FONT_SIZE}\">{backdrop}{}{}</svg>",
            frame.svg, self.marks,
        )
    }

    fn frame(&self) -> Frame {
        let (right, bottom) = (RIGHT + 4.0 * GAP, self.bottom);
        let mut frame = Frame { svg: String::new(), left: 0.0, right, top: 0.0, bottom };
        for (value, label) in &self.up.ticks {
            let y = self.y(*value);
            frame.rule(&format!("{LEFT} {y:.1}H{RIGHT}"));
            frame.text(&FONT.fit(label, WIDEST_LABEL), (LEFT - GAP, y + 4.0), 1.0);
        }
        let mut free = f64::NEG_INFINITY;
        for (value, label) in &self.across.ticks {
            let (x, half) = (self.x(*value), FONT.width(label) / 2.0);
            if x - half >= free {
                free = x + half + SPACING;
                frame.rule(&format!("{x:.1} {TOP}V{}", bottom + 4.0));
                frame.text(label, (x, bottom + LINE_HEIGHT + 2.0), 0.5);
            }
        }
        let title = |title: &str| FONT.fit(title, RIGHT - LEFT);
        if !self.up.title.is_empty() {
            frame.text(&title(&self.up.title), (LEFT, TOP - 2.0 * GAP), 0.0);
        }
        let below = frame.bottom.max(bottom + LINE_HEIGHT) + FONT_SIZE;
        frame.text(&title(&self.across.title), ((LEFT + RIGHT) / 2.0, below), 0.5);
        self.add_legend(&mut frame);
        frame
    }

    /// Fills lines of the picture's width. A note has one of its own.
    fn add_legend(&self, frame: &mut Frame) {
        let (start, end) = (frame.left + 2.0 * GAP, frame.right - GAP);
        let (mut x, mut y) = (end, frame.bottom);
        for (colour, text) in &self.legend {
            let indent = if colour.is_some() { SWATCH } else { 0.0 };
            let text = FONT.fit(text, end - start - indent);
            let width = indent + FONT.width(&text);
            if x + width > end || colour.is_none() {
                (x, y) = (start, y + LINE_HEIGHT);
            }
            if let Some(colour) = colour {
                frame.svg += &format!(
                    "<rect x=\"{x:.1}\" y=\"{:.1}\" width=\"11\" height=\"11\" rx=\"2\" \
                     fill=\"{colour}\"/>",
                    y - 10.0,
                );
            }
            frame.text(&text, (x + indent, y), 0.0);
            x += width + GAP;
        }
    }
}
