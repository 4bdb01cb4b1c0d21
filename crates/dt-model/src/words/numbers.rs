//! Numbers as people read them.

use super::decimal::rounded;

/// The significant digits of a number that nothing else crowds.
const USUAL_DIGITS: usize = 6;
/// The significant digits that tell any two `f64` apart.
const ALL_DIGITS: usize = 17;
/// Beyond this many decimals, a percentage is only said to be near none or all.
pub(super) const MOST_DECIMALS: usize = 10;

/// A number of any size, to six significant digits or to its units.
pub fn number(value: f64) -> String {
    number_to(value, f64::INFINITY)
}

/// As [`number`], with the digits that it takes to show a change of `step`.
pub fn number_to(value: f64, step: f64) -> String {
    let digits_to = |step: f64| (magnitude(value) - magnitude(step) + 1.0) as usize;
    let units = Some(digits_to(1.0)).filter(|&digits| digits < ALL_DIGITS).unwrap_or(0);
    let needed = if step > 0.0 { digits_to(step) } else { 0 };
    significant(value, needed.max(units).clamp(USUAL_DIGITS, ALL_DIGITS))
}

/// Rounds to significant digits, and drops trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    exact(rounded(value, digits))
}

/// The shortest text that is read back as this number.
pub(super) fn exact(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e-5..1e16 => value.to_string(),
        _ => format!("{value:e}"),
    }
}

/// The power of ten of the first digit.
fn magnitude(value: f64) -> f64 {
    libm::log10(value.abs()).floor()
}

/// The decimals that show two significant digits of a small amount, within reason.
pub fn decimals_for(amount: f64) -> usize {
    if amount == 0.0 { 0 } else { ((1.0 - magnitude(amount)) as usize).min(MOST_DECIMALS) }
}

/// A percentage with two significant digits of the share and of the rest: `67%`, `99.42%`.
pub fn percent(share: f64) -> String {
    percent_to(share, percent_decimals(share))
}

pub fn percent_decimals(share: f64) -> usize {
    decimals_for(100.0 * share.min(1.0 - share))
}

/// It never says none or all of a share that is not.
pub(super) fn percent_to(share: f64, decimals: usize) -> String {
    let last = || 1.0 / 10u64.pow(decimals as u32) as f64;
    match format!("{:.decimals$}", 100.0 * share).parse().unwrap_or(f64::NAN) {
        0.0 if share > 0.0 => format!("<{:.decimals$}%", last()),
        100.0 if share < 1.0 => format!(">{:.decimals$}%", 100.0 - last()),
        // Adding 0 turns −0 into 0.
        shown => format!("{}%", shown + 0.0),
    }
}

/// A count of rows, which weights and divided rows can make fractional.
pub fn row_count(count: f64) -> String {
    if count < 1.0 { significant(count, 2) } else { exact((count * 10.0).round() / 10.0) }
}

pub(super) fn rows(count: f64) -> String {
    let shown = row_count(count);
    format!("{shown} {}", if shown == "1" { "row" } else { "rows" })
}

/// `1 leaf` or `2 leaves`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
