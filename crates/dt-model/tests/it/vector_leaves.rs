//! Boosted models with one tree a round for all classes. Their kernels are tested with the others.

use dt_model::internal::Credit;
use dt_model::ndarray::array;
use dt_model::*;

use crate::assert_refused;

/// A tree that tests whether x is at most 0, with a quarter of its weight on the left.
fn stump([left, right]: [Value<'_>; 2]) -> Nodes {
    let test = Condition::Threshold { column: 0, threshold: 0.0, missing: Missing::Right };
    let mut nodes = NodesBuilder::new();
    nodes.push(Some(test), 4.0, None, left);
    nodes.push(None, 1.0, None, left);
    nodes.push(None, 3.0, None, right);
    nodes.finish().unwrap()
}

fn vectors(left: &[f64], right: &[f64]) -> Nodes {
    stump([left, right].map(Value::Numbers))
}

fn boosted(link: Link, start: &[f64], trees: &[&Nodes]) -> Result<Boosted> {
    let classes = Classes::new(0..start.len().max(2))?;
    let schema = Schema::new(vec![Field::new("x", ColumnKind::Numeric)], "y", Some(classes))?;
    let trees = trees.iter().map(|&nodes| (nodes.clone(), Credit::default())).collect();
    Boosted::new(schema, link, start.into(), trees, Record::default())
}

#[test]
fn a_round_is_one_tree_that_adds_to_every_score() {
    let first = vectors(&[1.0, 2.0, 3.0], &[5.0, 6.0, -1.0]);
    let second = vectors(&[10.0, 20.0, 30.0], &[0.0, 0.0, 40.0]);
    let model = boosted(Link::Softmax, &[0.5, 0.0, 0.0], &[&first, &second]).unwrap();
    assert_eq!((model.rounds(), model.trees_per_round()), (2, 1));
    let scores = |model: &Boosted| model.predict_scores(&array![[0.0], [1.0]]).unwrap();
    assert_eq!(scores(&model), array![[11.5, 22.0, 33.0], [5.5, 6.0, 39.0]]);
    assert_eq!(scores(&model.first_rounds(1).unwrap()), array![[1.5, 2.0, 3.0], [5.5, 6.0, -1.0]]);

    let each = model.tree_by_score(0).unwrap();
    let means = Vec::from_iter(each.iter().map(|tree| tree.root().number().unwrap()));
    assert_eq!(means, [4.0, 5.0, 0.0]);
    assert_eq!(model.tree(0).unwrap(), each[0]);
    assert_refused(model.tree_by_score(2), "beyond");
}

#[test]
fn every_leaf_of_every_tree_has_a_finite_number_for_each_score() {
    let (fit, plain) = (vectors(&[1.0; 3], &[2.0; 3]), stump([Value::Number(1.0); 2]));
    let (short, long) = (vectors(&[1.0; 3], &[2.0; 2]), vectors(&[1.0; 4], &[2.0; 4]));
    let infinite = vectors(&[1.0; 3], &[2.0, 2.0, f64::INFINITY]);
    let unfit: [&[&Nodes]; 5] =
        [&[&fit, &plain], &[&plain, &plain, &fit], &[&short], &[&long], &[&fit, &infinite]];
    for trees in unfit {
        assert_refused(boosted(Link::Softmax, &[0.0; 3], trees), "no value that suits");
    }
    for numbers in [&[1.0][..], &[1.0; 2]] {
        let tree = vectors(numbers, numbers);
        assert_refused(boosted(Link::Logistic, &[0.0], &[&tree]), "no value that suits");
    }
}
