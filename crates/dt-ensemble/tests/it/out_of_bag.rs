use dt_core::Dataset;
use dt_ensemble::{Bootstrap, Forest, ForestLearner, TreeLearner};
use dt_model::Metric;

use crate::{assert_refused, cart, tables};

/// The rows that each tree left out, found by growing the same draws on numbered rows.
fn left_out(trees: usize, rows: usize) -> Vec<Vec<usize>> {
    let forest = cart(trees).fit(&tables::numbered(rows as u32)).unwrap();
    let absent = |nodes: &dt_model::Nodes| {
        let drawn: Vec<usize> = nodes.iter().filter_map(|node| node.class()).collect();
        (0..rows).filter(|row| !drawn.contains(row)).collect()
    };
    forest.trees().iter().map(absent).collect()
}

/// For each row, the mean answer of the trees that left it out; empty if there is none.
fn direct(forest: &Forest, data: &Dataset) -> Vec<Vec<f64>> {
    let mut votes = vec![Vec::new(); data.rows()];
    for (index, rows) in left_out(forest.trees().len(), data.rows()).into_iter().enumerate() {
        let tree = forest.tree(index).unwrap();
        let (shares, said) = (tree.predict_proba(data), tree.predict(data).unwrap());
        for row in rows {
            let answer = shares.as_ref().map(|shares| shares.row(row).to_vec());
            votes[row].push(answer.unwrap_or_else(|_| vec![said.numbers()[row]]));
        }
    }
    let mean = |votes: &Vec<Vec<f64>>| {
        let lanes = 0..votes.first().map_or(0, Vec::len);
        lanes.map(|at| votes.iter().map(|v| v[at]).sum::<f64>() / votes.len() as f64).collect()
    };
    votes.iter().map(mean).collect()
}

#[test]
fn predictions_and_score_agree_with_a_direct_computation() {
    for data in [tables::classes(0, 300), tables::numbers(0, 300)] {
        let forest = cart(5).fit(&data).unwrap();
        let (expected, found) =
            (direct(&forest, &data), cart(5).out_of_bag(&forest, &data).unwrap());
        for (expected, found) in expected.iter().zip(found.predictions().rows()) {
            assert_eq!(expected.is_empty(), found.iter().all(|value| value.is_nan()));
            assert!(expected.iter().zip(found).all(|(a, b)| (a - b).abs() < 1e-12));
        }

        let rows: Vec<usize> = (0..300).filter(|&row| !expected[row].is_empty()).collect();
        let mean = |of: &dyn Fn(usize) -> f64| {
            rows.iter().map(|&row| of(row)).sum::<f64>() / rows.len() as f64
        };
        let (score, target) = (forest.record().scores[0], data.target());
        let value = if score.metric == Metric::Accuracy {
            let likeliest = |p: &[f64]| p.iter().position(|a| p.iter().all(|b| a + 1e-9 > *b));
            mean(&|row| f64::from(likeliest(&expected[row]) == Some(target.codes()[row] as usize)))
        } else {
            let (y, centre) = (target.numbers(), mean(&|row| target.numbers()[row]));
            1.0 - mean(&|row| (expected[row][0] - y[row]).powi(2))
                / mean(&|row| (y[row] - centre).powi(2))
        };
        assert!((score.value - value).abs() < 1e-12, "{score:?} against {value}");
        assert!(score.rows == rows.len() as u64 && rows.len() < 300);
        assert_eq!(found.score(), Some(score));
    }
}

#[test]
fn noise_with_many_values_has_impurity_importance_but_none_by_permutation() {
    for data in [tables::classes(0, 600), tables::numbers(0, 600)] {
        let forest = cart(30).oob_importance(true).fit(&data).unwrap();
        let (impurity, permutation) = (forest.importances(), forest.oob_importances().unwrap());
        assert!(impurity[2] > 0.08 && impurity[2] > 3.0 * impurity[3], "{impurity:?}");
        assert!(permutation[0] > 0.15 && permutation[1] > 0.05, "{permutation:?}");
        assert!(permutation[2].abs() < 0.03, "{permutation:?}");
    }
}

#[test]
fn two_classes_also_get_an_auc_and_a_log_loss() {
    let data = tables::credit();
    let forest = cart(9).fit(&data).unwrap();
    let answers = direct(&forest, &data).into_iter().zip(data.target().codes());
    let rows: Vec<_> = answers.filter(|(answer, _)| !answer.is_empty()).collect();
    let of = |class| rows.iter().filter(move |row| *row.1 == class).map(|row| row.0[1]);
    let pairs =
        of(1).flat_map(|a| of(0).map(move |b| (f64::from(a > b) + f64::from(a >= b)) / 2.0));
    let auc = pairs.sum::<f64>() / (of(0).count() * of(1).count()) as f64;
    let losses =
        rows.iter().map(|&(ref answer, &class)| -answer[class as usize].max(f64::EPSILON).ln());
    let log_loss = losses.sum::<f64>() / rows.len() as f64;

    let scores = &forest.record().scores;
    assert_eq!((scores[1].metric, scores[2].metric), (Metric::Auc, Metric::LogLoss));
    assert!((scores[1].value - auc).abs() < 1e-9 && (scores[2].value - log_loss).abs() < 1e-9);
    assert_eq!(cart(9).out_of_bag(&forest, &data).unwrap().scores(), scores);
}

#[test]
fn the_brier_score_gives_importance_to_a_column_that_never_changes_the_verdict() {
    let is_bad = |x: u32| x.is_multiple_of(if x < 1000 { 50 } else { 4 });
    let data = Dataset::builder().numeric("x", (0..2000).map(|x| x / 1000));
    let data = data.classes("bad", (0..2000).map(is_bad)).build().unwrap();
    // Shuffled, half of the rows get the other leaf's share, which is 0.23 off.
    for (metric, expected) in [(Metric::Accuracy, 0.0), (Metric::Brier, 0.23 * 0.23 / 2.0)] {
        let learner = ForestLearner::new(TreeLearner::cart().score(metric)).trees(30);
        let forest = learner.oob_importance(true).fit(&data).unwrap();
        let shuffled = forest.permutation_importances_by(metric, &data, 30, 0);
        for found in [forest.oob_importances().unwrap()[0], shuffled.unwrap()[0]] {
            assert!((found - expected).abs() < 0.003, "{metric}: {found}");
        }
    }
}

#[test]
fn there_is_no_score_unless_it_is_wanted_and_rows_are_left_out() {
    let data = tables::classes(0, 50);
    for learner in [cart(3).oob_score(false), cart(3).extra_trees(true)] {
        assert_eq!(learner.fit(&data).unwrap().record().scores, []);
    }
    let whole = cart(3).bootstrap(Bootstrap::None);
    assert_ne!(whole.clone().sample_fraction(0.5).fit(&data).unwrap().record().scores, []);
    assert_refused(whole.out_of_bag(&whole.fit(&data).unwrap(), &data), "no row is out");
    assert_refused(whole.oob_importance(true).fit(&data), "leave out");
}

#[test]
fn another_seed_or_table_cannot_repeat_the_draws() {
    let data = tables::classes(0, 50);
    let forest = cart(3).fit(&data).unwrap();
    assert_refused(cart(3).seed(1).out_of_bag(&forest, &data), "not grown from");
    assert_refused(cart(3).out_of_bag(&forest, &tables::classes(1, 50)), "not grown from");
}
