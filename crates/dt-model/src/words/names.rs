//! Users' text: the names of columns, categories and classes.

use crate::{Field, Schema};

/// The characters of an item in a list.
const LONGEST_ITEM: usize = 60;

/// How much of users' text a view has room for.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// The entries in a branch's list of levels.
    pub levels: usize,
    /// The characters of a level or a class.
    pub name: usize,
}

impl Room {
    pub const ENDLESS: Self = Self { levels: usize::MAX, name: usize::MAX };
    /// For a line that is read at a glance.
    pub const BRIEF: Self = Self { levels: 8, name: 32 };

    /// Quotes a level that would read as two, as none, or as a missing value.
    pub fn level(self, level: &str) -> String {
        let level = plain_up_to(self.name, level);
        let unclear = level.contains(", ") || level.trim().is_empty() || level == "missing";
        if unclear { format!("\"{level}\"") } else { level }
    }

    /// The first of `count` levels, and the number of the rest.
    pub fn list<'a>(self, count: usize, levels: impl Iterator<Item = &'a String>) -> Vec<String> {
        let named = if count > self.levels { self.levels - 1 } else { count };
        let rest = (named < count).then(|| format!("… {} more", count - named));
        levels.take(named).map(|level| self.level(level)).chain(rest).collect()
    }

    pub fn class(self, schema: &Schema, class: usize) -> String {
        let label = schema.classes().map(|all| all.labels()[class].to_string());
        plain_up_to(self.name, &label.unwrap_or_default())
    }
}

/// Users' text without what a terminal would obey, XML forbids, or would reorder the line.
pub fn plain(text: &str) -> String {
    plain_up_to(usize::MAX, text)
}

/// As [`plain`], ending in `…` if it has more than `most` characters.
pub fn plain_up_to(most: usize, text: &str) -> String {
    let shown = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => Some(' '),
        other => is_plain(other).then_some(other),
    };
    let mut characters = text.chars().filter_map(shown);
    let mut plain: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() {
        plain.pop();
        plain.push('…');
    }
    plain
}

/// Whether a character is only shown, and neither obeyed by a terminal nor forbidden in XML.
pub fn is_plain(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// What NaN stands for in a column.
pub fn missing(field: &Field) -> &'static str {
    match field.levels() {
        Some(levels) if levels.dropped() > 0 => "missing or another category",
        _ => "missing",
    }
}

/// The first few of `items` with commas, and a count of the rest.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    list_up_to(6, items)
}

/// As [`list`], with the `most` that are shown.
pub fn list_up_to(most: usize, items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(most)
        .map(|item| plain_up_to(LONGEST_ITEM, &item.to_string()))
        .collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

pub fn column_name(schema: &Schema, column: usize) -> String {
    plain(schema.all_fields()[column].name())
}
