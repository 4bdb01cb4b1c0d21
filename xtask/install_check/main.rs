//! A user's first program: trains with a criterion of its own, and saves the model.

use dt_core::criterion::{SplitCriterion, Statistic, Sums};
use dt_tree::{Dataset, TreeLearner};

struct ErrorRate;

impl SplitCriterion for ErrorRate {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        1.0 - sums.shares().fold(0.0, f64::max)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = Dataset::builder()
        .numeric("age", [23.0, 31.0, 47.0, 58.0])
        .classes("repaid", ["no", "no", "yes", "yes"])
        .build()?;
    let tree = TreeLearner::cart().criterion(ErrorRate).fit(&data)?;
    dt_io::save(&tree, "loans.dt")?;

    let loaded = dt_io::load("loans.dt")?;
    assert_eq!(loaded.record().settings["criterion"], "ErrorRate");
    assert_eq!(loaded.predict(&data)?.codes(), [0, 0, 1, 1]);
    Ok(())
}
