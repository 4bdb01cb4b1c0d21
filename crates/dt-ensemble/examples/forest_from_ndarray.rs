//! Fits a forest to an array, and reports how good it is and which columns it relies on.
//!
//! Run it with `cargo run --release -p dt-ensemble --example forest_from_ndarray`.

use dt_ensemble::ndarray::{Array2, array};
use dt_ensemble::{Dataset, ForestLearner, Result, TreeLearner};

fn main() -> Result<()> {
    // Points that fill a cube evenly. The first two coordinates decide the class.
    let strides = [0.819_172_5, 0.671_043_6, 0.549_700_5];
    let x =
        Array2::from_shape_fn((4000, 3), |(row, column)| (row as f64 * strides[column]).fract());
    let labels = x.rows().into_iter().map(|point| {
        if (point[0] - 0.5).hypot(point[1] - 0.5) < 0.35 { "inside" } else { "outside" }
    });
    let (training, test) = Dataset::classification(x.view(), labels)?.split(0.25, 0)?;

    let learner = ForestLearner::new(TreeLearner::cart()).trees(200).seed(7).oob_importance(true);
    let forest = learner.fit(&training)?;

    for score in &forest.record().scores {
        println!("{} {}: {:.3}", score.source, score.metric, score.value);
    }
    println!("test accuracy: {:.3}", forest.evaluate(&test)?.score());
    let importances = forest.oob_importances().unwrap_or_default();
    for (field, importance) in forest.schema().fields().iter().zip(importances) {
        println!("shuffling {} costs {importance:.3}", field.name());
    }
    let points = array![[0.5, 0.5, 0.5], [0.9, 0.1, 0.5]];
    println!("p(inside), p(outside):\n{:.2}", forest.predict_proba(&points)?);
    Ok(())
}
