/// One of the two branches of a binary condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Branch 0.
    Left,
    /// Branch 1.
    Right,
}

/// Where a threshold sends a missing value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Missing {
    /// Down branch 0.
    Left,
    /// Down branch 1.
    Right,
    /// Down both, in proportion to their training weight.
    Both,
}

/// Where a value goes from a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Route {
    /// Down this branch.
    Branch(usize),
    /// Down every branch, in proportion to their training weight.
    All,
    /// Nowhere: no training row with this category came here, so the node itself answers.
    Stop,
}

/// The test at a node. `column` is a position in the schema, and categories are its codes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Condition {
    /// `value <= threshold` goes left, and other known values go right.
    Threshold { column: usize, threshold: f64, missing: Missing },
    /// Missing values and unlisted categories go to the side `others`. The listed `levels`, which
    /// are sorted, go to the opposite side.
    Subset { column: usize, levels: Box<[u32]>, others: Side },
    /// A branch for each of the sorted `levels`. Missing values go down all of them, and other
    /// categories stop here.
    Multiway { column: usize, levels: Box<[u32]> },
    /// A branch for each interval between the rising `thresholds`, upper end included. Missing
    /// values go down all of them.
    Intervals { column: usize, thresholds: Box<[f64]> },
}

impl Condition {
    /// The column that is tested.
    #[inline]
    pub fn column(&self) -> usize {
        let (Self::Threshold { column, .. }
        | Self::Subset { column, .. }
        | Self::Multiway { column, .. }
        | Self::Intervals { column, .. }) = self;
        *column
    }

    /// The same test of another column.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn on(mut self, other: usize) -> Self {
        let (Self::Threshold { column, .. }
        | Self::Subset { column, .. }
        | Self::Multiway { column, .. }
        | Self::Intervals { column, .. }) = &mut self;
        *column = other;
        self
    }

    /// The number of branches.
    #[inline]
    pub fn branches(&self) -> usize {
        match self {
            Self::Threshold { .. } | Self::Subset { .. } => 2,
            Self::Multiway { levels, .. } => levels.len(),
            Self::Intervals { thresholds, .. } => thresholds.len() + 1,
        }
    }

    /// Where a value of the tested column goes: a number, a category's code, or NaN for missing.
    ///
    /// This is the definition. Training, pruning, prediction and the exports all follow it.
    #[inline]
    #[doc(hidden)]
    pub fn route(&self, value: f64) -> Route {
        match self {
            Self::Threshold { missing, .. } if value.is_nan() => match missing {
                Missing::Left => Route::Branch(0),
                Missing::Right => Route::Branch(1),
                Missing::Both => Route::All,
            },
            Self::Threshold { threshold, .. } => Route::Branch(usize::from(value > *threshold)),
            Self::Subset { levels, others, .. } => {
                let listed = !value.is_nan() && levels.binary_search(&(value as u32)).is_ok();
                Route::Branch(usize::from(listed == (*others == Side::Left)))
            }
            _ if value.is_nan() => Route::All,
            Self::Multiway { levels, .. } => {
                levels.binary_search(&(value as u32)).map_or(Route::Stop, Route::Branch)
            }
            Self::Intervals { thresholds, .. } => {
                Route::Branch(thresholds.partition_point(|&threshold| value > threshold))
            }
        }
    }
}
