//! Numbers as people read them.

/// The significant digits of a number that nothing else crowds.
pub(super) const USUAL_DIGITS: usize = 6;
/// The significant digits that tell any two `f64` apart.
pub(super) const ALL_DIGITS: usize = 17;

/// A number of any size, to six significant digits.
pub fn number(value: f64) -> String {
    significant(value, USUAL_DIGITS)
}

/// Rounds to significant digits, and drops trailing zeros.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        1e-5..1e15 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// A whole percentage, with a decimal where it would wrongly say none or all.
pub(crate) fn percent(share: f64) -> String {
    match share * 100.0 {
        nearly_all if (99.5..100.0 - 1e-9).contains(&nearly_all) => {
            format!("{:.1}%", nearly_all.min(99.9))
        }
        few if few > 0.0 && few < 0.05 => "<0.1%".into(),
        few if few > 0.0 && few < 0.5 => format!("{few:.1}%"),
        other => format!("{}%", other.round()),
    }
}

/// A count of rows, which weights and divided rows can make fractional.
pub(crate) fn row_count(count: f64) -> String {
    if count < 1.0 {
        significant(count, 2)
    } else {
        significant((count * 10.0).round() / 10.0, ALL_DIGITS)
    }
}

pub(crate) fn rows(count: f64) -> String {
    let shown = row_count(count);
    format!("{shown} {}", if shown == "1" { "row" } else { "rows" })
}

/// `1 leaf` or `2 leaves`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
