//! Pictures of a tree. Each draws the same [`Card`]s.

mod card;
pub(crate) mod dot;
mod layout;
mod measure;
mod palette;
pub(crate) mod svg;

pub(crate) use card::Card;
pub(crate) use palette::Palette;

/// Makes [plain](crate::words::plain) text safe in the content and the quoted attributes of SVG
/// and HTML.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
