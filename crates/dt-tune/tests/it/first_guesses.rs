//! What a Rust programmer tries before reading the manual.

use std::str::FromStr;

use dt_boost::BoostLearner;
use dt_core::ndarray::array;
use dt_core::{Column, Dataset, Table, Target};
use dt_ensemble::ForestLearner;
use dt_tree::TreeLearner;

const ROWS: [[f64; 2]; 4] = [[1.0, 5.0], [2.0, 5.0], [8.0, 5.0], [9.0, 5.0]];

#[test]
fn arrays_and_lists_of_rows_make_the_same_dataset() {
    let (x, y) = (array![[1.0, 5.0], [2.0, 5.0], [8.0, 5.0], [9.0, 5.0]], [0, 0, 1, 1]);
    let (rows, expected) =
        (Vec::from(ROWS.map(Vec::from)), Dataset::classification(x.view(), y).unwrap());
    assert_eq!(Dataset::classification(&x, y).unwrap(), expected);
    assert_eq!(Dataset::classification(&rows, y).unwrap(), expected);
    assert_eq!(Dataset::classification(ROWS, y).unwrap(), expected);
    assert_eq!(Dataset::regression(rows, y).unwrap(), Dataset::regression(&x, y).unwrap());

    let ragged = Dataset::regression(vec![vec![1.0, 2.0], vec![3.0]], [0, 1]).unwrap_err();
    assert!(ragged.to_string().contains("the row at index 1"), "{ragged}");
}

#[test]
fn lists_of_rows_are_predicted() {
    let tree = TreeLearner::cart().fit(&Dataset::regression(ROWS, [3, 3, 7, 7]).unwrap()).unwrap();
    let rows = vec![vec![0.0, 0.0], vec![9.0, 0.0], vec![1.0, 0.0]];
    assert_eq!(tree.predict(&rows).unwrap().numbers(), [3.0, 7.0, 3.0]);
    assert_eq!(tree.predict(&rows[1..]).unwrap().numbers(), [7.0, 3.0]);
    assert_eq!(tree.predict(&rows[..0]).unwrap().rows(), 0);
    assert_eq!(tree.predict(&[&rows[1][..]]).unwrap().numbers(), [7.0]);
    assert_eq!(tree.predict(&[[9_u8, 0], [0, 0]]).unwrap().numbers(), [7.0, 3.0]);
    assert!(tree.predict(&[[9.0]]).is_err());
}

#[test]
fn integers_chars_and_bools_are_categories() {
    let text = |cells: [Option<&str>; 2]| Column::categorical("c", cells);
    assert_eq!(Column::categorical("c", [Some(7_u32), None]), text([Some("7"), None]));
    assert_eq!(Column::categorical("c", ['a', 'b']), text([Some("a"), Some("b")]));
    assert_eq!(Column::categorical("c", [true, false]), text([Some("true"), Some("false")]));

    let data = Dataset::builder().categorical("zip", [10_u32, 20, 30]).numbers("y", [1, 5, 1]);
    let tree = TreeLearner::cart().fit(&data.build().unwrap()).unwrap();
    let rows = Table::new(vec![Column::categorical("zip", [30_i64, 20])]).unwrap();
    assert_eq!(tree.predict(&rows).unwrap().numbers(), [1.0, 5.0]);
    assert_eq!(tree.predict_named(&[("zip", 20_u32.into())]).unwrap().number(), Some(5.0));
}

#[test]
fn a_label_turns_back_into_its_type() {
    #[derive(Debug, PartialEq)]
    struct Grade(char);

    impl FromStr for Grade {
        type Err = std::char::ParseCharError;

        fn from_str(text: &str) -> Result<Self, Self::Err> {
            text.parse().map(Self)
        }
    }

    let tree = TreeLearner::cart().fit(&Dataset::classification(ROWS, [4_u8, 4, 9, 9]).unwrap());
    let predicted = tree.unwrap().predict(&ROWS).unwrap();
    assert_eq!(predicted.parse_labels::<u8>(), Ok(vec![4, 4, 9, 9]));
    assert_eq!(predicted.labels().last().unwrap().as_i64(), Some(9));
    assert!(predicted.parse_labels::<bool>().is_err());
    assert_eq!(Target::from_labels([true]).unwrap().parse_labels(), Ok(vec![true]));
    assert_eq!(Target::from_labels(['b']).unwrap().parse_labels(), Ok(vec![Grade('b')]));
}

#[test]
fn a_tree_prints_its_nodes_and_many_trees_one_line() {
    let data = Dataset::regression(ROWS, [3, 3, 7, 7]).unwrap();
    let tree = TreeLearner::cart().fit(&data).unwrap();
    assert_eq!(
        tree.to_string(),
        "y: 4 rows, value 5\n├─ x0 ≤ 5 → 3  (2 rows)\n└─ x0 > 5 → 7  (2 rows)"
    );

    let data = data.and_target("z", Target::from_numbers([1, 1, 2, 2])).unwrap();
    assert!(TreeLearner::cart().fit_joint(&data).unwrap().to_string().ends_with("(2 rows); z = 2"));
    let forest = ForestLearner::default().trees(3).fit_joint(&data).unwrap().to_string();
    assert!(forest.starts_with("y, z: a forest of 3 trees with ") && !forest.contains('\n'));
}

#[test]
fn raw_scores_come_before_the_link() {
    let rows = Vec::from_iter((0..90).map(|row| [f64::from(row)]));
    for (classes, width) in [(2, 1), (3, 3)] {
        let data = Dataset::classification(&rows, (0..90).map(|row| row * classes / 90)).unwrap();
        let model = BoostLearner::default().rounds(5).fit(&data).unwrap();
        let (scores, shares) =
            (model.predict_scores(&rows).unwrap(), model.predict_proba(&rows).unwrap());
        assert_eq!(scores.dim(), (90, width));
        for (scores, shares) in scores.rows().into_iter().zip(shares.rows()) {
            let log_odds = if width == 1 { scores[0] } else { scores[1] - scores[0] };
            assert!((log_odds - (shares[1] / shares[0]).ln()).abs() < 1e-12);
        }
    }
}
