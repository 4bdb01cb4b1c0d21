//! A sparse table gives the trees of the dense one.

use dt_core::internal::Random;
use dt_tree::criterion::{AbsoluteError, Entropy, Poisson};
use dt_tree::{Column, Dataset, Pruning, Table, Target, TreeLearner};

const ROWS: usize = 160;

/// Columns from empty to nearly full, with signs, repeats and gaps; and the same ones written out.
fn tables(seed: u64, columns: usize) -> [Table; 2] {
    let (mut random, mut starts) = (Random::new(seed), vec![0]);
    let (mut rows, mut values, mut dense) = (Vec::new(), Vec::new(), Vec::new());
    for column in 0..columns {
        let mut all = vec![0.0; ROWS];
        for _ in 0..[0, 2, 8, 18, 18, 150][column % 6] {
            let (row, value) = (random.below(ROWS), random.below(9) as f64 - (column % 4) as f64);
            let value = if column % 5 == 3 && value == 2.0 { f64::NAN } else { value };
            all[row] += value;
            rows.push(row);
            values.push(value);
        }
        starts.push(rows.len());
        dense.push(Column::numeric(format!("x{column}"), all));
    }
    [Table::from_csc(ROWS, &starts, &rows, &values).unwrap(), Table::new(dense).unwrap()]
}

fn assert_same_trees(learners: &[TreeLearner], targets: impl Fn(&mut Random) -> Vec<Target>) {
    for (seed, learner) in (0..).zip(learners.iter().cycle().take(3 * learners.len())) {
        let (mut random, round) = (Random::new(!seed), seed as usize / learners.len());
        let targets = targets(&mut random);
        let weights =
            Vec::from_iter((0..ROWS).map(|_| [1.0, random.below(3) as f64, random.unit()][round]));
        let [sparse, dense] = tables(seed, [12, 90][seed as usize % 2]).map(|table| {
            let data = Dataset::new(table, "y", targets[0].clone()).unwrap();
            let data = targets[1..]
                .iter()
                .fold(data, |data, it| data.and_target("z", it.clone()).unwrap());
            data.with_weights(weights.clone()).unwrap()
        });
        let [ours, expected] =
            [&sparse, &dense].map(|it| learner.clone().seed(seed).fit_joint(it).unwrap());
        for (ours, expected) in ours.models().iter().zip(expected.models()) {
            assert_eq!(ours.trees(), expected.trees(), "seed {seed}: {learner:?}");
            assert_eq!(ours.record().columns_with_gaps, expected.record().columns_with_gaps);
            assert_eq!(ours.predict(&sparse).unwrap(), expected.predict(&dense).unwrap());
        }
    }
}

fn of_any_task() -> Vec<TreeLearner> {
    let cart = TreeLearner::cart;
    vec![
        cart(),
        cart().max_features(4),
        cart().random_thresholds(true),
        cart().random_thresholds(true).max_features(3).min_samples_leaf(2),
        cart().min_samples_leaf(3),
        cart().min_weight_fraction_leaf(0.02).max_leaves(9),
        cart().max_depth(4).prune(Pruning::cross_validated()),
    ]
}

fn classes(random: &mut Random, count: usize) -> Target {
    Target::from_labels((0..ROWS).map(|_| random.below(count) as u8)).unwrap()
}

fn numbers(random: &mut Random) -> Target {
    Target::from_numbers((0..ROWS).map(|_| 1.0 + random.unit()))
}

#[test]
fn trees_of_classes_are_those_of_the_dense_table() {
    let others = [
        TreeLearner::cart().criterion(Entropy::new()),
        TreeLearner::c45(),
        TreeLearner::id3().max_depth(6),
    ];
    for count in [2, 5] {
        assert_same_trees(&[&of_any_task()[..], &others].concat(), |random| {
            vec![classes(random, count)]
        });
    }
}

#[test]
fn trees_of_numbers_are_those_of_the_dense_table() {
    let short = || TreeLearner::cart().max_depth(5);
    let others = [
        short().criterion(AbsoluteError),
        short().criterion(Poisson),
        short().increasing(["x3", "x4"]),
    ];
    assert_same_trees(&[&of_any_task()[..], &others].concat(), |random| vec![numbers(random)]);
}

#[test]
fn trees_of_several_targets_are_those_of_the_dense_table() {
    assert_same_trees(&of_any_task()[1..5], |random| vec![numbers(random), numbers(random)]);
    assert_same_trees(&of_any_task()[1..5], |random| vec![classes(random, 2), classes(random, 3)]);
}

#[test]
fn rows_are_selected_as_from_the_dense_table() {
    let rows = Vec::from_iter((0..300).map(|at| at * 7 % ROWS));
    let [sparse, dense] = tables(0, 30).map(|table| table.select(&rows).unwrap());
    assert_eq!(sparse, dense);
}

#[test]
fn a_malformed_matrix_is_refused() {
    for (starts, indices, problem) in [
        (&[0, 1, 2][..], [0, 3], "not below 3"),
        (&[0, 1, 2], [-1, 0], "negative"),
        (&[0, 2, 1, 2], [0, 1], "starts that rise"),
        (&[0, 1, 3], [0, 1], "starts that rise"),
        (&[1, 2], [0, 1], "starts that rise"),
        (&[], [0, 1], "starts that rise"),
    ] {
        for read in [Table::from_csr, Table::from_csc] {
            let refusal = read(3, starts, &indices, &[1.0, 2.0]).unwrap_err().to_string();
            assert!(refusal.contains(problem), "{refusal}");
        }
    }
}

#[test]
fn a_matrix_of_mostly_empty_columns_is_as_its_columns_written_out() {
    let (mut random, width) = (Random::new(0), 5000);
    let starts = Vec::from_iter((0..=ROWS).map(|row| 3 * row));
    let indices = Vec::from_iter((0..3 * ROWS).map(|_| 1 + random.below(12) * random.below(400)));
    let values =
        Vec::from_iter((0..3 * ROWS).map(|at| if at == 7 { f64::NAN } else { random.unit() }));
    let wide = || Table::from_csr(width, &starts, &indices, &values).unwrap();
    let (target, listed) = (numbers(&mut random), Table::new(wide().columns().to_vec()).unwrap());
    let [wide, listed] = [wide(), listed].map(|it| Dataset::new(it, "y", target.clone()).unwrap());

    assert_eq!(wide.fingerprint(), listed.fingerprint());
    let rising = [format!("x{}", indices[0]), "x4999".into()];
    for learner in of_any_task().into_iter().chain([TreeLearner::cart().increasing(rising)]) {
        let tree = learner.fit(&wide).unwrap();
        assert_eq!(tree, learner.fit(&listed).unwrap());
        assert_eq!(tree.record().columns_with_gaps, [indices[7]]);
    }
    let tree = TreeLearner::cart().fit(&wide).unwrap();
    assert_eq!(tree.predict(&listed).unwrap(), target);
}
