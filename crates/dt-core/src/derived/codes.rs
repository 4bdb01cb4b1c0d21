//! Categories that come as whole numbers, as other libraries' models have them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use crate::Levels;
use crate::single::last_rounded_to;

/// How a number finds its category. Its fraction is dropped. The categories are the listed codes in rising
/// order, and last one for all other numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Codes {
    listed: Vec<u32>,
    is_single: bool,
    levels: Levels,
}

impl Codes {
    /// If it `is_single`, a number is first rounded to 32 bits, and none below 0 is the code 0.
    pub fn new(listed: impl IntoIterator<Item = u32>, is_single: bool) -> Self {
        // Beyond this, 32 bits do not hold every whole number.
        let mut listed =
            Vec::from_iter(listed.into_iter().filter(|&code| !is_single || code < 1 << 24));
        listed.sort_unstable();
        listed.dedup();
        let names = listed.iter().map(u32::to_string).chain(["other".into()]);
        Self { levels: Levels::in_order(names.collect()), listed, is_single }
    }

    /// The codes that have a category of their own.
    pub fn listed(&self) -> &[u32] {
        &self.listed
    }

    /// Whether numbers are rounded to 32 bits.
    #[doc(hidden)]
    pub fn is_single(&self) -> bool {
        self.is_single
    }

    /// The numbers that stand for a code.
    #[doc(hidden)]
    pub fn numbers_of(&self, code: u32) -> RangeInclusive<f64> {
        let before = |code: u32| match (code, self.is_single) {
            (_, true) => last_rounded_to((code as f32).next_down()),
            (0, _) => -1.0,
            _ => f64::from(code).next_down(),
        };
        before(code).next_up()..=before(code.saturating_add(1))
    }

    pub(crate) fn levels(&self) -> &Levels {
        &self.levels
    }

    /// The position of a number's category.
    #[inline]
    pub(super) fn of(&self, number: f64) -> f64 {
        let whole = if self.is_single { f64::from(number as f32).floor() } else { number.trunc() };
        let code = Some(whole as u32).filter(|&code| f64::from(code) == whole && code < u32::MAX);
        let place = code.and_then(|code| self.listed.binary_search(&code).ok());
        if number.is_nan() { number } else { place.unwrap_or(self.listed.len()) as f64 }
    }
}

impl Ord for Codes {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.listed, self.is_single).cmp(&(&other.listed, other.is_single))
    }
}

impl PartialOrd for Codes {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Codes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.listed.hash(state);
    }
}

#[test]
fn a_code_has_just_the_numbers_that_exports_give_it() {
    for codes in
        [true, false].map(|is_single| Codes::new([0, 1, 7, 4096, (1 << 24) - 1], is_single))
    {
        for (place, &code) in (0..).map(f64::from).zip(codes.listed()) {
            let (first, last) = codes.numbers_of(code).into_inner();
            let found =
                [first.next_down(), first, last, last.next_up()].map(|it| codes.of(it) == place);
            assert_eq!(found, [false, true, true, false], "{code}");
        }
    }
}
