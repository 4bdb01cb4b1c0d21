use dt_core::Condition;

/// The best split of some rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub(crate) condition: Condition,
    pub(crate) score: f64,
    pub(crate) gain: f64,
}

impl Split {
    /// The test.
    pub fn condition(&self) -> &Condition {
        &self.condition
    }

    /// The test, without the rest.
    pub fn into_condition(self) -> Condition {
        self.condition
    }

    /// The score that the criterion chose it by, such as a gain ratio.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The split's own score: for the built-in criteria, the decrease in impurity.
    pub fn gain(&self) -> f64 {
        self.gain
    }
}
