//! A criterion of one method: Tsallis entropy, which is Gini at q = 2 and tends to Shannon's
//! entropy as q tends to 1.
//!
//! `cargo run -p dt-tree --example tsallis`

use dt_tree::criterion::{Shortcuts, Statistic, Sums};
use dt_tree::ndarray::Array2;
use dt_tree::{Dataset, Result, SplitCriterion, TreeLearner};

struct Tsallis {
    q: f64,
}

impl SplitCriterion for Tsallis {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        (1.0 - sums.shares().map(|share| share.powf(self.q)).sum::<f64>()) / (self.q - 1.0)
    }

    // Optional, so that the search may pass over hopeless cuts. A class's term lies below its tangent
    // at the node's share by no more than this times the square of the distance.
    fn gain_per_variance(&self, node: Sums<'_>, lane: usize) -> Option<f64> {
        let share = node.shares().nth(lane)?;
        Some(if self.q < 2.0 { share.powf(self.q - 2.0) } else { self.q / 2.0 })
    }

    // Optional too. It is concave for every positive q.
    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.concave().highest_wins()
    }
}

/// A grid of points, and whether each lies inside a circle.
fn circle() -> Result<Dataset> {
    let points = Array2::from_shape_fn((1600, 2), |(row, axis)| [row / 40, row % 40][axis] as f64);
    let inside = points.rows().into_iter().map(|at| (at[0] - 20.0).hypot(at[1] - 17.0) < 13.0);
    Dataset::classification(points.view(), inside)
}

fn main() -> Result<()> {
    let (train, test) = circle()?.split(0.25, 0)?;
    for q in [0.5, 1.5, 2.0, 4.0] {
        let tree = TreeLearner::cart().criterion(Tsallis { q }).fit(&train)?;
        let accuracy = tree.evaluate(&test)?.score();
        println!("q = {q}: {} leaves, test accuracy {accuracy:.3}", tree.leaves());
    }
    Ok(())
}

#[test]
fn a_q_of_two_grows_the_tree_of_gini() -> Result<()> {
    let (data, cart) = (circle()?, TreeLearner::cart());
    let (gini, tsallis) = (cart.fit(&data)?, cart.criterion(Tsallis { q: 2.0 }).fit(&data)?);
    assert_eq!(tsallis.apply(&data)?, gini.apply(&data)?);
    Ok(())
}

#[test]
fn its_promise_changes_no_tree() -> Result<()> {
    struct Plain(Tsallis);
    impl SplitCriterion for Plain {
        fn statistic(&self) -> Statistic<'_> {
            Statistic::Classes
        }
        fn impurity(&self, sums: Sums<'_>) -> f64 {
            self.0.impurity(sums)
        }
    }
    for q in [0.5, 1.5, 4.0] {
        let promised = TreeLearner::cart().criterion(Tsallis { q }).fit(&circle()?)?;
        let plain = TreeLearner::cart().criterion(Plain(Tsallis { q })).fit(&circle()?)?;
        assert_eq!(promised.nodes(), plain.nodes());
    }
    Ok(())
}
