//! A loss of your own: squared error that counts a shortfall more, for a cautious forecast.
//!
//! `cargo run -p dt-boost --example expectile`

use dt_boost::{BoostLearner, Dataset, Loss, Result};

/// Predicting too little costs this many times as much as predicting too much.
struct Expectile(f64);

impl Loss for Expectile {
    fn value(&self, target: f64, prediction: f64) -> f64 {
        self.derivatives(target, prediction)[0] * (prediction - target) / 2.0
    }

    fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2] {
        let cost = if prediction < target { self.0 } else { 1.0 };
        [cost * (prediction - target), cost]
    }
}

/// What to stock on a cold day. Sales are then 10 or 20, equally often, and twice that when warm.
fn stock(cost: f64) -> Result<f64> {
    let days = Dataset::builder()
        .numeric("warm", (0..200).map(|day| day / 100))
        .numbers("sales", (0..200).map(|day| (10 + day % 2 * 10) * (1 + day / 100)))
        .build()?;
    let model = BoostLearner::new().loss(Expectile(cost)).rounds(300).fit(&days)?;
    Ok(model.predict(&days)?.numbers()[0])
}

fn main() -> Result<()> {
    for cost in [1.0, 3.0, 9.0] {
        println!("if a shortfall costs {cost} times as much, stock {:.1}", stock(cost)?);
    }
    Ok(())
}

#[test]
fn the_forecast_is_the_mean_weighted_by_cost() -> Result<()> {
    assert!((stock(3.0)? - (10.0 + 3.0 * 20.0) / 4.0).abs() < 1e-6);
    Ok(())
}
