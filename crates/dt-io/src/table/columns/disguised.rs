//! Text that stands for numbers or dates in a form that is not read. As categories it would lose
//! its order, and every new value would be unknown to the model.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jiff::civil::Date;

use super::Texts;
use crate::table::values::{is_among, is_quantity, numbers};
use crate::{ErrorKind, Result};

/// A tree can learn any order of so few categories, and has likely seen them all.
const FEW: usize = 10;
/// Of more different texts, so many show their form.
const SAMPLE: usize = 2000;
/// A column may mix this many units, as in `900`, `1.2k` and `3M`. More are the letters of codes.
const MOST_UNITS: usize = 4;
/// Dates are written with the names of the months and days, and few other words.
const MOST_DATE_WORDS: usize = 24;
/// Other numbers of four digits are no sign of a date.
const YEARS: Range<i16> = 1800..2100;

/// Other letters before a number make a code, such as `B737`.
const CURRENCIES: &str = "usd eur gbp jpy cny rmb inr chf cad aud nzd sek nok dkk pln czk huf rub \
    brl mxn zar try krw hkd sgd aed sar idr myr php thb vnd ngn kes pkr bdt egp lkr rs rp rm kr \
    ksh tk lei fr sfr zł kč руб";
/// With a number beside them, these are dates even without a whole year.
const PERIODS: &str = "jan feb mar apr may jun jul aug sep oct nov dec january february \
    march april june july august september october november december week wk fy";

impl Texts {
    /// Refuses a column that is no categories.
    pub(in crate::table) fn check_not_quantities(&self, column: &str) -> Result<()> {
        let texts = Vec::from_iter(self.counts().into_keys());
        let sample = Vec::from_iter(texts.iter().copied().step_by(texts.len() / SAMPLE + 1));
        let rules = [like_dates, with_units, unevenly_padded];
        let in_other_form =
            || rules.iter().filter(|_| texts.len() > FEW).find_map(|it| it(&sample));
        let Some((value, mostly, advice)) = with_markers(&texts).or_else(in_other_form) else {
            return Ok(());
        };
        let (column, value) = (column.into(), value.into());
        Err(ErrorKind::NotCategories { column, value, mostly, advice }.into())
    }
}

/// An example, what the column holds, and what to do about it.
type Finding<'a> = Option<(&'a str, &'static str, &'static str)>;

/// Nine in ten, or all but a few words.
fn is_most(part: usize, texts: &[&str]) -> bool {
    part > FEW && (10 * part >= 9 * texts.len() || texts.len() - part <= MOST_UNITS)
}

/// However many rows have a marker, it is one of few texts.
fn with_markers<'a>(texts: &[&'a str]) -> Finding<'a> {
    let words = texts.iter().copied().filter(|text| !is_quantity(text));
    let words = Vec::from_iter(words.take(texts.len() / 10 + MOST_UNITS + 1));
    let quantities = texts.len() - words.len();
    let are_signs = words.iter().all(|word| !word.contains(char::is_alphanumeric));
    // `1`, `2`, `3` and `more` are categories, but fractions are measured.
    let is_fraction = |text: &str| numbers::plain(text).is_some_and(|it| it.fract() != 0.0);
    let are_measured = || texts.iter().filter(|text| is_fraction(text)).count() > 2;
    let is_marked = is_most(quantities, texts)
        || (quantities > 2 && words.len() <= 2 && (are_signs || are_measured()));
    let advice = "correct it, or list it in --na if it means missing";
    Some((*words.first()?, "numbers or dates", advice))
        .filter(|_| is_marked && !texts.iter().any(|text| numbers::is_padded(text)))
}

fn with_units<'a>(texts: &[&'a str]) -> Finding<'a> {
    let mut units: BTreeMap<_, (usize, &str)> = BTreeMap::new();
    for (unit, text) in texts.iter().filter_map(|&text| Some((unit_of(text)?, text))) {
        units.entry(unit).or_insert((0, text)).0 += 1;
    }
    let bare = units.remove("").map_or(0, |(count, _)| count);
    let mut units = Vec::from_iter(units.into_values());
    units.sort_unstable_by(|a, b| b.cmp(a));
    let count = bare + units.iter().take(MOST_UNITS).map(|unit| unit.0).sum::<usize>();
    Some((units.first()?.1, "numbers with a unit", "write them bare, and all in one unit"))
        .filter(|_| is_most(count, texts))
}

/// What is left of a quantity without its digits: `bhp` of `60 bhp`, and `hm` of `1h 30m`.
fn unit_of(text: &str) -> Option<String> {
    let (before, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let letters = before.trim_matches(|c: char| !c.is_alphabetic());
    // No code has thousands or cents, or a space and then a fraction. `R900` may be rand.
    let has_fraction =
        rest.rfind('.').is_some_and(|at| before.ends_with(' ') || at + 3 == rest.len());
    let may_be_rand = letters == "R" && rest.len() > 2 && !rest.starts_with('0');
    let is_amount =
        || (rest.contains(',') || has_fraction || may_be_rand) && numbers::is_number(rest);
    let may_lead = match letters {
        "" => !before.contains(['#', '+']),
        _ => before.contains(numbers::is_currency) || is_among(CURRENCIES, letters) || is_amount(),
    };
    let is_of_unit = |c: &char| {
        c.is_alphabetic() || "°'\":/%<>≤≥~≈+±=*†".contains(*c) || numbers::is_currency(*c)
    };
    let unit = String::from_iter(
        before.chars().chain(rest.chars()).take_while(|_| may_lead).filter(is_of_unit),
    );
    // Digits and hyphens alone are a range or a code.
    (may_lead && (!unit.is_empty() || numbers::is_number(text))).then_some(unit)
}

fn like_dates<'a>(texts: &[&'a str]) -> Finding<'a> {
    let words =
        |text: &'a str| text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
    let is_like_date = |&text: &&'a str| {
        let is_year = |run: &str| run.len() == 4 && run.parse().is_ok_and(|it| YEARS.contains(&it));
        // What follows a colon may be a fraction of a second, or a zone.
        let (day, has_time) = text.split_once(':').map_or((text, false), |(day, _)| (day, true));
        let mut runs = day.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let count = runs.clone().count();
        let has_year = runs.clone().any(is_year) && (count > 1 || day.contains(' '));
        let has_time = has_time && day.ends_with(|c: char| c.is_ascii_digit());
        let is_quarter = count == 2 && words(day).eq(["Q"]) && !day.contains(['_', '.']);
        let is_period = is_quarter || (count > 0 && words(day).any(|it| is_among(PERIODS, it)));
        starts_with_compact_date(day)
            || (has_year || has_time || is_period) && runs.all(|it| it.len() <= 2 || is_year(it))
    };
    let dates = Vec::from_iter(texts.iter().copied().filter(is_like_date));
    let vocabulary = BTreeSet::from_iter(dates.iter().flat_map(|text| words(text)));
    Some((*dates.first()?, "dates or periods", "give their pattern in --date-format"))
        .filter(|_| is_most(dates.len(), texts) && vocabulary.len() <= MOST_DATE_WORDS)
}

/// As `20240131_0830` and `31012024` do.
fn starts_with_compact_date(text: &str) -> bool {
    let digits = text.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    let is_date = |form| Date::strptime(form, digits).is_ok_and(|it| YEARS.contains(&it.year()));
    digits.len() == 8 && ["%Y%m%d", "%d%m%Y", "%m%d%Y"].into_iter().any(is_date)
}

/// Codes are padded to one width. `08`, `09`, `10` … `120` may be numbers.
fn unevenly_padded<'a>(texts: &[&'a str]) -> Finding<'a> {
    let padded = *texts.iter().find(|text| numbers::is_padded(text))?;
    let is_uneven = texts.iter().any(|text| text.len() != padded.len());
    Some((
        padded,
        "numbers, or codes with leading zeros",
        "name it in --numeric if they are numbers",
    ))
    .filter(|_| is_uneven && texts.iter().all(|text| numbers::is_number(text)))
}
