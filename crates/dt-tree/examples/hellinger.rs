//! A criterion that is no impurity: the Hellinger distance between how two classes spread over
//! the branches. It ignores how rare a class is (Cieslak and Chawla, 2008).
//!
//! `cargo run -p dt-tree --example hellinger`

use dt_tree::criterion::{Gini, Partition, Statistic, Sums};
use dt_tree::{Dataset, Result, SplitCriterion, TreeLearner};

struct Hellinger;

impl SplitCriterion for Hellinger {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    // Nodes still record an impurity, which pruning and importances read.
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        Gini.impurity(sums)
    }

    /// With more than two classes, the first one in the node stands against the rest.
    fn score(&self, split: Partition<'_>) -> f64 {
        let classes = |sums: Sums<'_>| (sums.lanes()[0], sums.weight() - sums.lanes()[0]);
        let (all_first, all_rest) = classes(split.node());
        if all_first == 0.0 || all_rest == 0.0 {
            return 0.0;
        }
        let squares = split.branches().iter().map(|&branch| {
            let (first, rest) = classes(branch);
            ((first / all_first).sqrt() - (rest / all_rest).sqrt()).powi(2)
        });
        squares.sum::<f64>().sqrt()
    }
}

/// Frauds are 1 in 70. All are payments over 800, and a few of them are over 995.
fn payments() -> Result<Dataset> {
    let amounts = (0..1000).map(f64::from);
    let frauds = (0..1000).map(|amount| amount > 995 || (amount > 800 && amount % 20 == 1));
    Dataset::builder().numeric("amount", amounts).classes("fraud", frauds).build()
}

fn main() -> Result<()> {
    let (data, stump) = (payments()?, TreeLearner::cart().max_depth(1));
    println!("Gini:      {:?}", stump.fit(&data)?.root().condition());
    println!("Hellinger: {:?}", stump.criterion(Hellinger).fit(&data)?.root().condition());
    Ok(())
}

#[test]
fn gini_sets_four_frauds_apart_and_hellinger_the_range_that_holds_them_all() -> Result<()> {
    let (data, stump) = (payments()?, TreeLearner::cart().max_depth(1));
    assert_eq!(stump.fit(&data)?.root().child(1).weight(), 4.0);
    assert_eq!(stump.criterion(Hellinger).fit(&data)?.root().child(1).weight(), 199.0);
    Ok(())
}
