//! Pictures of a tree. Each draws the same [`Card`]s.

mod card;
pub(crate) mod dot;
mod layout;
mod measure;
mod palette;
pub(crate) mod svg;

use card::Card;
pub(crate) use measure::Font;
pub(crate) use palette::{COLOURS, Palette};

/// The width in pixels of a branch that this share of all rows takes.
pub(crate) fn stroke_width(share: f64) -> f64 {
    1.0 + 13.0 * share.min(1.0)
}

/// Makes [plain](crate::words::plain) text safe in the content and the quoted attributes of SVG
/// and HTML.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
