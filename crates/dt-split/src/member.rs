use dt_core::Dataset;

/// A row in a node. Its place among the node's members is its *position*.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Member {
    pub row: u32,
    /// Its class in the schema; 0 in regression.
    pub class: u32,
    /// Its weight here, which is positive.
    pub weight: f64,
}

impl Member {
    #[inline]
    pub fn new(data: &Dataset, row: usize, weight: f64) -> Self {
        let class = data.target().codes().get(row).copied().unwrap_or(0);
        Self { row: row as u32, class, weight }
    }

    #[inline(always)]
    pub(crate) fn is_whole(&self) -> bool {
        self.weight == self.weight as u32 as f64
    }

    /// This share of the row, unless nothing is left of it.
    pub(crate) fn fraction(self, share: f64) -> Option<Self> {
        Some(Self { weight: self.weight * share, ..self }).filter(|it| it.weight > 0.0)
    }
}
