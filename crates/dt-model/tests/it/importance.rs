use dt_model::internal::Credit;
use dt_model::*;

use crate::{assert_refused, loans};

fn forest(credits: [Credit; 2]) -> Forest {
    let trees = credits.map(|credit| (loans::tree().nodes().clone(), credit));
    Forest::new(loans::schema(), trees.into(), Record::default()).unwrap()
}

fn credit(amounts: &[(u32, f64)], shuffled: bool) -> Credit {
    let mut credit = Credit::default();
    credit.impurity = amounts.to_vec();
    credit.permutation = shuffled.then(|| amounts.to_vec());
    credit
}

#[test]
fn a_column_is_credited_with_the_impurity_that_it_removed() {
    // Age takes the Gini impurity from 15/32 to 6/32, and the job removes the rest.
    assert_eq!(loans::tree().nodes().impurity_credit(), [(0, 9.0 / 32.0), (1, 6.0 / 32.0)]);
    assert_eq!(loans::tree().importances(), [0.6, 0.4, 0.0]);
}

#[test]
fn a_split_that_removed_nothing_earns_nothing() {
    let mut nodes = NodesBuilder::new();
    loans::push(&mut nodes, loans::at_most(0, 1.0), [0.4, 0.8]);
    loans::push(&mut nodes, None, [0.1, 0.2]);
    loans::push(&mut nodes, None, [0.3, 0.6]);
    let tree = Tree::new(loans::schema(), nodes.finish().unwrap(), Record::default()).unwrap();
    assert_eq!(tree.importances(), [0.0; 3]);
}

#[test]
fn a_forest_averages_the_credits_of_its_trees() {
    let forest = forest([credit(&[(0, 0.5), (1, 0.5)], true), credit(&[(0, 1.0)], true)]);
    assert_eq!(forest.importances(), [0.75, 0.25, 0.0]);
    assert_eq!(forest.oob_importances(), Some(vec![0.75, 0.25, 0.0]));
}

#[test]
fn oob_importances_need_every_tree_to_have_them() {
    assert_eq!(forest([credit(&[], true), credit(&[], false)]).oob_importances(), None);
}

#[test]
fn shuffling_the_deciding_column_costs_all_that_the_model_knew() {
    let ages = || (0..2000).map(|row| if row % 2 == 0 { 20 } else { 40 });
    let rows = Dataset::builder().numeric("age", ages()).categorical("job", ["clerk"; 2000]);
    let labels = ages().map(|age| if age < 30 { "no" } else { "yes" });
    let data = rows.classes("repaid", labels).build().unwrap();
    let found = loans::tree().permutation_importances(&data, 3, 0).unwrap();
    // Half of the shuffled rows are right by chance.
    assert!((found[0] - 0.5).abs() < 0.03 && found[1..] == [0.0; 2], "{found:?}");
    assert_refused(loans::tree().permutation_importances(&data, 0, 0), "repeats");

    let data = Dataset::builder().numeric("x", ages()).numbers("y", ages().map(|age| age / 2));
    let stump = loans::regression_stump(ColumnKind::Numeric, 30.0);
    let found = stump.permutation_importances(&data.build().unwrap(), 3, 0).unwrap();
    // Independent guesses with the target's own spread have an R² of −1.
    assert!((found[0] - 2.0).abs() < 0.12, "{found:?}");
}

#[test]
fn shuffling_can_be_cancelled() {
    struct Impatient;
    impl Observer for Impatient {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let data = Dataset::builder().numeric("x", [0, 2]).numbers("y", [10, 20]).build().unwrap();
    let stump = loans::regression_stump(ColumnKind::Numeric, 1.0);
    assert_eq!(
        stump.permutation_importances(data.observed(&Impatient), 1, 0),
        Err(Error::Cancelled)
    );
}
