//! The width of text in a font that is only chosen when the picture is opened.

use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Font {
    pub(crate) size: f64,
    pub(crate) bold: bool,
}

impl Font {
    /// The width in pixels, erring on the wide side for the common sans-serif fonts.
    pub(crate) fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    /// The text, ending in `…` if it had to be cut to fit.
    pub(crate) fn fit(self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let mut left = width - self.advance('…');
        let fits = |&character: &char| {
            left -= self.advance(character);
            left >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    fn advance(self, character: char) -> f64 {
        let ems = match character {
            'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | ' ' => 0.32,
            'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' | '!' => 0.4,
            'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '—' => 0.96,
            'A'..='Z' | '<' | '>' | '=' | '+' | '&' | '#' | '~' | '^' => 0.76,
            ' '..='~' => 0.61,
            '\u{1f000}'..='\u{1faff}' => 1.25,
            // Chinese, Japanese and Korean glyphs fill their square in any weight.
            wide if wide.width() == Some(2) => return 1.02 * self.size,
            mark if mark.width() == Some(0) => 0.0,
            _ => 0.8,
        };
        ems * self.size * if self.bold { 1.1 } else { 1.0 }
    }
}
