//! The cuts that may yet prove the best, and the rule for ties among a column's cuts.

use dt_core::Missing;

/// The winning column may be a margin below the best, its cut a margin below that column's best,
/// and either may have been rounded to 0. A cut further below than this cannot matter.
const MARGINS: f64 = 4.0;

/// Names a cut by its column, its step and the side of the gaps. Of tied cuts, the least wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tag(u64);

impl Tag {
    const SIDES: [Option<Missing>; 4] =
        [None, Some(Missing::Right), Some(Missing::Left), Some(Missing::Both)];

    #[inline]
    pub(super) fn new(column: usize, side: Option<Missing>) -> Self {
        let side = Self::SIDES.iter().position(|&known| known == side).unwrap_or(0);
        Self((column << 32 | side) as u64)
    }

    /// The cut that is this many steps further.
    #[inline(always)]
    pub(super) fn at(self, step: usize) -> Self {
        Self(self.0 + ((step as u64) << 2))
    }

    pub(super) fn column(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub(super) fn step(self) -> usize {
        self.0 as u32 as usize >> 2
    }

    pub(super) fn side(self) -> Option<Missing> {
        Self::SIDES[self.0 as usize % 4]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Leader {
    pub(super) tag: Tag,
    pub(super) score: f64,
    /// The weight on its left.
    pub(super) left: f64,
}

#[derive(Debug, Default)]
pub(super) struct Leaders {
    /// A column's are next to each other.
    cuts: Vec<Leader>,
    /// The highest score so far, of these cuts or of earlier columns.
    highest: f64,
    margin: f64,
    pub(super) met_nan: bool,
}

impl Leaders {
    #[inline]
    pub(super) fn reset(&mut self, margin: f64, to_beat: f64) {
        self.cuts.clear();
        (self.margin, self.highest) = (margin, to_beat);
    }

    /// Forgets all scores, and keeps the margin.
    pub(super) fn restart(&mut self) {
        self.reset(self.margin, f64::NEG_INFINITY);
    }

    /// Prepares for scores that are yet to be multiplied by `share`.
    pub(super) fn rescale(&mut self, share: f64) {
        self.reset(self.margin / share, self.highest / share);
    }

    #[inline]
    pub(super) fn highest(&self) -> f64 {
        self.highest
    }

    /// The least score that can still matter.
    #[inline]
    pub(super) fn bar(&self) -> f64 {
        (self.highest - MARGINS * self.margin).max(f64::MIN)
    }

    /// Notes that some cut has this score.
    #[inline]
    pub(super) fn raise(&mut self, score: f64) {
        self.met_nan |= score.is_nan();
        self.highest = if score > self.highest { score } else { self.highest };
    }

    /// Considers a cut that reaches the bar. `left` gives the weight on its left.
    #[inline]
    pub(super) fn offer(&mut self, tag: Tag, score: f64, left: impl FnOnce() -> f64) {
        let is_outdone = |last: &Leader| {
            last.tag.column() == tag.column() && last.tag < tag && last.score >= score
        };
        if !self.cuts.last().is_some_and(is_outdone) {
            self.cuts.push(Leader { tag, score, left: left() });
        }
    }

    /// Of each column's cuts that are tied for its best, the one at the lowest step, and with the
    /// gaps on the right.
    #[inline]
    pub(super) fn best_of_each_column(&self) -> impl Iterator<Item = Leader> {
        let columns = self.cuts.chunk_by(|a, b| a.tag.column() == b.tag.column());
        columns.filter_map(|cuts| {
            let best = cuts
                .iter()
                .fold(f64::MIN, |best, cut| if cut.score > best { cut.score } else { best });
            let tied = cuts.iter().filter(|cut| cut.score >= best - self.margin);
            tied.min_by_key(|cut| cut.tag).copied()
        })
    }
}
