//! A criterion with a statistic of its own. It finds groups of customers whose demand follows the
//! price differently: a node's impurity is what a straight line in the price leaves unexplained.
//!
//! `cargo run -p dt-tree --example slopes`

use dt_tree::criterion::{Row, RowStatistic, Statistic, Sums};
use dt_tree::{Column, Dataset, Result, SplitCriterion, Task, Tree, TreeLearner};

/// Holds the price of each row of a fit, from a side column that is not split on.
#[derive(Default)]
struct Slopes {
    prices: Vec<f64>,
}

impl RowStatistic for Slopes {
    fn task(&self) -> Task {
        Task::Regression
    }

    fn lanes(&self) -> usize {
        5
    }

    fn row(&self, row: Row, node_mean: f64, lanes: &mut [f64]) {
        let (x, y) = (self.prices[row.index], row.target - node_mean);
        lanes.copy_from_slice(&[x, y, x * x, x * y, y * y].map(|term| row.weight * term));
    }
}

impl SplitCriterion for Slopes {
    fn for_rows(&self, data: &Dataset) -> Result<Option<Self>> {
        Ok(Some(Self { prices: data.side_column("price")?.values().to_vec() }))
    }

    fn statistic(&self) -> Statistic<'_> {
        Statistic::Rows(self)
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        let [x, y, xx, xy, yy] = std::array::from_fn(|lane| sums.lanes()[lane] / sums.weight());
        let (spread, covariance) = (xx - x * x, xy - x * y);
        // Where all prices are equal, up to rounding, there is no line.
        let explained = if spread > 1e-9 * xx { covariance * covariance / spread } else { 0.0 };
        yy - y * y - explained
    }
}

/// Customers under 30 buy less as the price rises, and the rest a little more. The two groups buy
/// the same on average, so squared error has nothing to find.
fn stump() -> Result<Tree> {
    let (ages, prices): (Vec<f64>, Vec<f64>) =
        (0..550).map(|row| (f64::from(18 + row / 11), f64::from(row % 11))).unzip();
    let slope = |age: f64| if age < 30.0 { -3.0 } else { 0.5 };
    let demand = ages.iter().zip(&prices).map(|(&age, price)| 40.0 + slope(age) * (price - 5.0));
    let customers = Dataset::builder()
        .numbers("demand", demand)
        .numeric("age", ages)
        .side_column(Column::numeric("price", prices))
        .build()?;
    let (training, _test) = customers.split(0.25, 0)?;
    TreeLearner::cart().max_depth(1).criterion(Slopes::default()).fit(&training)
}

fn main() -> Result<()> {
    println!("{:?}", stump()?.root().condition());
    Ok(())
}

#[test]
fn the_split_is_where_the_slope_changes() -> Result<()> {
    let condition = stump()?.root().condition().map(|condition| condition.into_owned());
    assert!(matches!(condition, Some(dt_tree::Condition::Threshold { threshold: 29.5, .. })));
    Ok(())
}
