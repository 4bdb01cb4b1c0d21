//! Columns that name the rows, and do not describe them.

use std::ops::RangeInclusive;

use super::columns::Texts;
use super::header::BEYOND_CHANCE;
use super::values::is_among;

/// In a smaller table, real categories may well all differ, and a measurement may count up.
const FEW_ROWS: usize = 50;
/// The share of a column's values that differ, from which it is an identifier.
const IDENTIFIER_SHARE: f64 = 0.95;
/// Rows are numbered from 0, 1 or a large number. A count that starts here is a scale, or years.
const SCALES: [RangeInclusive<f64>; 2] = [2.0..=999.0, 1500.0..=2200.0];

const IDS: &str = "id uid pk identifier";
/// The last word of a name that a count or a measurement may also have.
const NUMBERINGS: &str = "no nr nro num number numero número nummer code key index idx row rownum \
    rowname rownames record case obs serial sno № # 编号 序号 番号 번호";
/// A column that counts these is ordered for a reason.
const TIMES: &str = "time timestamp date year quarter month week day hour minute second age period \
    step epoch years months weeks days hours minutes seconds";

/// And these may be tabulated step by step.
const MEASURES: &str = "amount price cost size area length height depth distance weight dose speed \
    temperature score value count units percent rank";

/// What a column of numbers is.
pub(super) enum Verdict {
    Data,
    Identifier,
    /// Its values number the rows, but its name does not say so; or the other way round.
    Either,
}

pub(super) fn is_identifier(texts: &Texts, rows: usize) -> bool {
    let counts = texts.counts();
    let filled: usize = counts.values().sum();
    rows > FEW_ROWS && 2 * filled > FEW_ROWS && nearly_all(counts.len(), filled)
}

/// Nothing in its values tells an identifier from a measurement, so the name has a say. So has the
/// place: a column that `leads` others is where rows are numbered.
pub(super) fn judge(name: &str, values: &[f64], leads: bool) -> Verdict {
    let words = words(name);
    let is_id = words.iter().any(|word| is_among(IDS, word));
    // `covid` ends as `userid` does.
    let is_numbering = is_named_id(name) || words.last().is_some_and(|it| is_among(NUMBERINGS, it));
    // A letter, as in `x` or `x0`, is a variable's name.
    let may_count = leads
        && values.len() > FEW_ROWS
        && words.iter().any(|word| word.len() > 1)
        && !words.iter().any(|word| is_among(MEASURES, word));
    if !(is_id || is_numbering || may_count) || words.iter().any(|word| is_among(TIMES, word)) {
        return Verdict::Data;
    }
    let filled = || values.iter().copied().filter(|value| !value.is_nan());
    let (mut least, mut most, mut rows) = (f64::INFINITY, 0.0, 0);
    for value in filled() {
        // With no NaN to look out for, these are quicker than `min` and `max`.
        least = if value < least { value } else { least };
        most = if value > most { value } else { most };
        rows += 1;
    }
    let span = ((most - least) as usize).saturating_add(1);
    let counts =
        nearly_all(rows, span) && (is_numbering || !SCALES.iter().any(|it| it.contains(&least)));
    if rows < BEYOND_CHANCE || !nearly_all(span, rows) || !(is_id || is_numbering || counts) {
        return Verdict::Data;
    }
    if least < 0.0 || filled().any(|value| value.fract() != 0.0) {
        return Verdict::Data;
    }
    let mut different = Vec::from_iter(filled().map(f64::to_bits));
    different.sort_unstable();
    different.dedup();
    match nearly_all(different.len(), rows) {
        false => Verdict::Data,
        true if is_id || (is_numbering && counts) => Verdict::Identifier,
        true => Verdict::Either,
    }
}

/// As `Id`, `id_client`, `PassengerId` and `userid` are, but not `unpaid`, `liquid` or `thyroid`.
pub(super) fn is_named_id(name: &str) -> bool {
    let words = words(name);
    let ends_in_id = |word: &String| {
        word.strip_suffix("id")
            .is_some_and(|it| it.len() > 2 && !it.ends_with(['a', 'o', 'u', 'p']))
    };
    words.iter().any(|word| is_among(IDS, word)) || words.last().is_some_and(ends_in_id)
}

fn nearly_all(part: usize, whole: usize) -> bool {
    part as f64 >= IDENTIFIER_SHARE * whole as f64
}

/// In lower case. A capital after a small letter starts a word, and digits belong to none.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for c in name.chars() {
        spaced.extend((last.is_lowercase() && c.is_uppercase() || c == '#').then_some(' '));
        spaced.push(if c.is_alphabetic() || "#№".contains(c) { c } else { ' ' });
        last = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
