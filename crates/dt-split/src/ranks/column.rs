use std::sync::OnceLock;

/// Ranks in the narrowest type that holds them.
#[derive(Debug)]
pub(crate) enum Ranks {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Words(Vec<u32>),
}

/// A type that holds ranks.
pub(crate) trait Rank: Copy + Into<u32> {
    /// The list, or nothing if it is of another type.
    fn list(ranks: &Ranks) -> &[Self];
}

macro_rules! rank_types {
    ($($variant:ident($type:ty)),*) => {$(
        impl Rank for $type {
            #[inline(always)]
            fn list(ranks: &Ranks) -> &[Self] {
                if let Ranks::$variant(list) = ranks { list } else { &[] }
            }
        }
    )*};
}
rank_types!(Bytes(u8), Shorts(u16), Words(u32));

/// Compiles `$body` once for each width of rank.
macro_rules! with_ranks {
    ($ranks:expr, |$name:ident| $body:expr) => {{
        #[allow(
            clippy::unnecessary_cast,
            clippy::useless_conversion,
            reason = "in one of the widths"
        )]
        match $ranks {
            $crate::ranks::Ranks::Bytes($name) => $body,
            $crate::ranks::Ranks::Shorts($name) => $body,
            $crate::ranks::Ranks::Words($name) => $body,
        }
    }};
}
pub(crate) use with_ranks;

impl Ranks {
    pub(super) fn zeros(highest: u32, count: usize) -> Self {
        match highest {
            0..=0xFF => Self::Bytes(vec![0; count]),
            0x100..=0xFFFF => Self::Shorts(vec![0; count]),
            _ => Self::Words(vec![0; count]),
        }
    }

    /// The bytes in one rank.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Bytes(_) => 1,
            Self::Shorts(_) => 2,
            Self::Words(_) => 4,
        }
    }
}

/// One column's ranks. A level's rank is its code.
#[derive(Debug)]
pub(crate) struct RankedColumn {
    pub(super) ranks: Ranks,
    /// The number of distinct values, which is also the rank of a missing one.
    pub(crate) distinct: u32,
    pub(crate) has_gaps: bool,
    pub(crate) is_categorical: bool,
    /// The value of each rank, if they are few whole numbers: unlike the column, they stay cached.
    pub(super) values: Vec<f64>,
    row_of_each_rank: OnceLock<Vec<u32>>,
}

impl RankedColumn {
    /// A column whose ranks are yet to be written.
    pub(super) fn blank(rows: usize, distinct: u32, has_gaps: bool) -> Self {
        let ranks = Ranks::zeros((distinct + u32::from(has_gaps)).saturating_sub(1), rows);
        let (values, row_of_each_rank) = (Vec::new(), OnceLock::new());
        Self { ranks, distinct, has_gaps, is_categorical: false, values, row_of_each_rank }
    }

    pub(super) fn highest_rank(&self) -> u32 {
        (self.distinct + u32::from(self.has_gaps)).saturating_sub(1)
    }

    pub(crate) fn levels(&self) -> usize {
        if self.is_categorical { self.distinct as usize } else { 0 }
    }

    /// The way back from a rank to its value. Only C4.5 and random thresholds need it.
    pub(crate) fn row_of_each_rank(&self) -> &[u32] {
        self.row_of_each_rank.get_or_init(|| {
            let mut rows = vec![0; self.distinct as usize + 1];
            with_ranks!(&self.ranks, |ranks| {
                ranks.iter().zip(0..).for_each(|(&rank, row)| rows[rank as usize] = row);
            });
            rows.pop();
            rows
        })
    }
}
