//! Which character is between the values.

use super::line_ends;
use super::split::split;
use crate::Result;
use crate::error::setting;
use crate::table::grid::Grid;
use crate::table::values::numbers::is_number;
use crate::table::words::Words;

/// In the order that breaks ties: the comma is the likeliest to be inside values.
const CANDIDATES: [u8; 4] = *b"\t;|,";
const SAMPLE_LINES: usize = 100;

/// The delimiter that a first line such as `sep=;` gives to Excel.
pub(super) fn declared(opening: &str) -> Option<char> {
    let line = opening.split(['\n', '\r']).next()?.trim_matches('"');
    let rest =
        line.get(..4).filter(|start| start.eq_ignore_ascii_case("sep=")).map(|_| &line[4..])?;
    rest.chars()
        .next()
        .filter(|&first| !first.is_alphanumeric() && rest.chars().all(|c| c == first))
}

pub(super) fn checked(delimiter: char) -> Result<u8> {
    let is_in_values = delimiter.is_alphanumeric() || "\"\n\r.+-".contains(delimiter);
    if delimiter.is_ascii() && !is_in_values {
        return Ok(delimiter as u8);
    }
    let problem =
        format!("must be one ASCII sign that is no part of numbers or quoting, not {delimiter:?}");
    Err(setting("delimiter", problem))
}

/// The candidate that gives the most rows the same width.
pub(super) fn find(opening: &str) -> u8 {
    let sample = sample(opening);
    if is_spaced(sample) {
        return b' ';
    }
    // One name above numbers such as 1,5 is one column, saved where semicolons separate.
    let mut lines = sample.split(['\n', '\r']).filter(|line| !line.is_empty());
    if lines.next().is_some_and(|name| !name.contains(|c| CANDIDATES.map(char::from).contains(&c)))
        && lines.clone().any(|line| line.contains(','))
        && lines.all(|line| is_number(line) && !line.contains('\t'))
    {
        return b';';
    }
    let scored = CANDIDATES.map(|candidate| (agreeing_rows(sample, candidate), candidate));
    let best = scored.into_iter().rev().max_by_key(|&(rows, _)| rows);
    best.filter(|&(rows, _)| rows > 0).map_or(b',', |(_, delimiter)| delimiter)
}

/// Whether the table starts as R writes one by default: quoted names with spaces between them, or
/// one such name above a quoted row name, a space and a value.
fn is_spaced(sample: &str) -> bool {
    let mut lines = sample.lines().map(|line| line.strip_prefix('"'));
    let Some(names) = lines.next().flatten().and_then(|line| line.strip_suffix('"')) else {
        return false;
    };
    let after_row_name =
        lines.next().flatten().and_then(|row| row.split_once('"')?.1.strip_prefix(' '));
    let is_value =
        |text: &str| text.starts_with(|c: char| c.is_alphanumeric() || "\"-".contains(c));
    !names.replace("\" \"", " ").contains('"')
        && (names.contains('"') || after_row_name.is_some_and(is_value))
}

/// Whether runs of spaces line the columns up, and do not stand for empty cells.
pub(super) fn is_aligned(opening: &str) -> bool {
    let mut widths = widths(&squeezed(sample(opening)), b' ').unwrap_or_default();
    // The last row may have been cut short.
    widths.truncate(widths.len().saturating_sub(1).max(1));
    !widths.is_empty() && widths.iter().all(|&width| width == widths[0])
}

/// Whole rows, with one space between their values and none around them.
pub(super) fn squeezed(rows: &str) -> String {
    let (mut text, mut is_quoted, mut is_spaced) =
        (String::with_capacity(rows.len()), false, false);
    for c in rows.chars() {
        is_quoted ^= c == '"';
        if !is_quoted && matches!(c, ' ' | '\t') {
            is_spaced = text.ends_with(|last| !matches!(last, '\n' | '\r'));
            continue;
        }
        text.extend((std::mem::take(&mut is_spaced) && !matches!(c, '\n' | '\r')).then_some(' '));
        text.push(c);
    }
    text
}

fn sample(opening: &str) -> &str {
    &opening[..line_ends(opening.as_bytes()).nth(SAMPLE_LINES).unwrap_or(opening.len())]
}

/// The number of cells in each row that is not empty.
fn widths(sample: &str, delimiter: u8) -> Result<Vec<usize>> {
    let mut grid = Grid { text: sample.into(), ..Grid::default() };
    split(&mut grid, 1, delimiter, &Words::default())?;
    Ok(grid.rows().filter(|row| !row.is_empty()).map(|row| row.width()).collect())
}

fn agreeing_rows(sample: &str, delimiter: u8) -> usize {
    // Past a limit with this delimiter: choose it, so that the limit is reported.
    let Ok(mut widths) = widths(sample, delimiter) else { return usize::MAX };
    let (rows, splits_first) = (widths.len(), widths.first() > Some(&1));
    widths.retain(|&width| width > 1);
    widths.sort_unstable();
    let most = widths.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
    // Otherwise it is a character in a few values of a table of one column.
    if splits_first || 3 * most > rows { most } else { 0 }
}
