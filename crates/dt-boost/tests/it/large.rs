//! Tables that are binned by a sample, and never held whole.

use dt_boost::loss::{Poisson, Quantile};
use dt_boost::{BoostLearner, Boosted, ClassWeights, Column, Dataset, Error, Table, Target};
use dt_core::internal::{Random, SAMPLE_ROWS, is_sampled};

use crate::cases::{answers, learner, table};

const ROWS: usize = 300_000;

/// In uneven batches, of which each has only its own categories.
fn in_batches(learner: &BoostLearner, data: &Dataset) -> Boosted {
    let ends = [0, 1, 3, 70_000, 70_900, 290_000, data.rows()];
    let batch = |at: usize| data.select(&Vec::from_iter(ends[at - 1]..ends[at]));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| learner.fit_batches(|| (1..ends.len()).map(batch))).unwrap()
}

#[test]
fn batches_give_the_model_of_the_whole_table() {
    let (numbers, classes) = (table(1, ROWS, 0, true), table(2, ROWS, 3, true));
    let levels = (0..5).map(|it| format!("level {it}"));
    let cases = [
        (learner(3).sample_fraction(0.5).increasing(["a"]), &numbers),
        (learner(3).loss(Poisson).offset("a").max_depth(2), &numbers),
        (learner(2).loss(Quantile::new(0.8).unwrap()).order("c", levels), &numbers),
        (learner(2).class_weight(ClassWeights::Balanced), &classes),
        (learner(2).vector_leaves(true).max_bins(1000), &classes),
    ];
    for (learner, data) in cases {
        let model = learner.fit(data).unwrap();
        assert!(model == in_batches(&learner, data), "{learner:?}");
        assert_eq!(model.record().rows, ROWS as u64);
        assert!(data.has_fingerprint(model.record().fingerprint));
    }
}

#[test]
fn a_leaf_has_the_weight_and_the_mean_of_the_rows_that_the_model_sends_there() {
    let data = table(3, ROWS, 0, true);
    let model = learner(1).learning_rate(1.0).l2(0.0).fit(&data).unwrap();
    let mut leaves = std::collections::BTreeMap::<_, [f64; 2]>::new();
    for (row, answer) in answers(&model, &data).into_iter().enumerate() {
        let [weight, sum] = leaves.entry(answer.to_bits()).or_default();
        *weight += data.weight(row);
        *sum += data.weight(row) * data.target().numbers()[row];
    }
    assert_eq!(leaves.len(), 31);
    for (answer, [weight, sum]) in leaves {
        assert!((f64::from_bits(answer) - sum / weight).abs() < 1e-9);
    }
}

#[test]
fn what_the_sample_lacks_is_still_learned() {
    let mut unsampled = (0..ROWS).filter(|&row| !is_sampled(row, ROWS)).step_by(1000);
    let [flagged, named, classed] = [(); 3].map(|()| Vec::from_iter(unsampled.by_ref().take(30)));
    let class = |row| match row {
        _ if flagged.contains(&row) || named.contains(&row) => "high",
        _ if classed.contains(&row) => "rare",
        _ => "low",
    };
    let data = Dataset::builder()
        .numeric("flag", (0..ROWS).map(|row| u8::from(flagged.contains(&row))))
        .numeric("gap", (0..ROWS).map(|row| (!classed.contains(&row)).then_some(row as f64)))
        .column(Column::categorical(
            "name",
            (0..ROWS).map(|row| if named.contains(&row) { "b" } else { "a" }),
        ))
        .classes("y", (0..ROWS).map(class))
        .build()
        .unwrap();
    let model = in_batches(&learner(10).learning_rate(0.5).l2(0.0), &data);
    assert_eq!(model.evaluate(&data).unwrap().score(), 1.0);
    assert_eq!(model.record().columns_with_gaps, [1]);
}

#[test]
fn a_wild_target_is_no_divergence_but_overshooting_is() {
    for rows in [20_000, ROWS] {
        let data = table(4, rows, 0, true);
        let mut targets = data.target().numbers().to_vec();
        targets[1001] = 1e7;
        let wild = Dataset::new(data.table().clone(), "y", Target::from_numbers(targets)).unwrap();
        assert!(learner(20).fit(&wild).unwrap().evaluate(&wild).unwrap().score() > 0.0);
        let error = learner(8).learning_rate(3.0).fit(&data).unwrap_err();
        assert!(error.to_string().contains("diverged"), "{error}");
    }
}

#[test]
fn counts_are_learned_though_the_sample_has_only_zeros() {
    let claimed = Vec::from_iter((0..ROWS).filter(|&row| !is_sampled(row, ROWS)).take(40));
    let counts = || (0..ROWS).map(|row| u8::from(claimed.contains(&row)));
    let data = Dataset::builder().numeric("flag", counts()).numbers("y", counts()).build().unwrap();
    let plain = learner(60).learning_rate(0.5).l2(0.0).loss(Poisson);
    let model = plain.fit(&data).unwrap();
    assert!(model == in_batches(&plain, &data));
    assert!(model.evaluate(&data).unwrap().score() > 0.99);
    let raced = in_batches(&BoostLearner::new().loss(Poisson).max_rounds(20), &data);
    let total: f64 = answers(&raced, &data).iter().sum();
    assert!((total - 40.0).abs() < 1e-3, "{total}");
}

#[test]
fn unweighted_leaves_are_close_to_the_means_of_their_rows() {
    const ROWS: usize = 600_000;
    let mut random = Random::new(1);
    let groups = || (0..ROWS).map(|row| (row % 8) as f64);
    let targets = Vec::from_iter(groups().map(|group| group * group + random.unit()));
    let data = Dataset::builder().numeric("group", groups()).numbers("y", targets.clone());
    let data = data.build().unwrap();
    let model = learner(1).learning_rate(1.0).l2(0.0).fit(&data).unwrap();
    for (group, answer) in answers(&model, &data).into_iter().take(8).enumerate() {
        let mean = targets[group..].iter().step_by(8).sum::<f64>() / (ROWS / 8) as f64;
        assert!((answer - mean).abs() < 1e-3, "{answer} for {mean}");
    }
}

#[test]
fn added_rounds_continue_a_large_fit_whose_undrawn_rows_followed_by_their_codes() {
    let (data, drawing) =
        (table(4, ROWS, 2, false), |rounds| learner(rounds).sample_fraction(0.01));
    let longer = drawing(3).add_rounds(&drawing(4).fit(&data).unwrap(), &data).unwrap();
    assert!(longer.trees() == drawing(7).fit(&data).unwrap().trees());
}

#[test]
fn under_the_exp_link_all_rows_add_up_to_their_targets() {
    let data = table(5, ROWS, 0, false);
    let model = learner(2).loss(Poisson).fit(&data).unwrap();
    let totals =
        [&answers(&model, &data)[..], data.target().numbers()].map(|it| it.iter().sum::<f64>());
    assert!((totals[0] / totals[1] - 1.0).abs() < 1e-9);
}

/// Two numbers whose difference decides the class, but for one row in five. Each row comes so many `times`.
fn diagonal(rows: usize, times: usize) -> Dataset {
    let mut random = Random::new(rows as u64);
    let rows =
        Vec::from_iter((0..rows / times).map(|_| [(); 3].map(|()| random.unit()))).repeat(times);
    let labels = rows.iter().map(|[a, b, noise]| (a > b) != (*noise < 0.2));
    Dataset::classification(Vec::from_iter(rows.iter().map(|it| [it[0], it[1]])), labels).unwrap()
}

#[test]
fn a_race_in_batches_stops_early_and_learns_crosses() {
    let model = in_batches(&BoostLearner::new().recipes(2).learning_rate(0.5), &diagonal(ROWS, 1));
    assert!(model.schema().derived().next().is_some() && model.rounds() < 200);
    assert!(model.evaluate(&diagonal(20_000, 1)).unwrap().score() > 0.79);
}

#[test]
fn the_copies_of_a_held_back_row_are_not_trained_on() {
    let greedy =
        BoostLearner::new().recipes(1).learning_rate(1.0).max_leaves(500).min_samples_leaf(1);
    let model = in_batches(&greedy.max_bins(10_000), &diagonal(ROWS, 20));
    // No model does better on new rows than the entropy of one in five, which is 0.5004.
    assert!(model.record().curve.iter().all(|&loss| loss > 0.47), "{:?}", model.record().curve);
}

#[test]
fn a_sparse_table_in_batches_gets_the_trees_of_the_dense_one() {
    let rows = SAMPLE_ROWS + 20_000;
    let (starts, indices) =
        (Vec::from_iter(0..=rows), Vec::from_iter((0..rows).map(|row| row % 12)));
    let values = Vec::from_iter((0..rows).map(|row| (row % 7) as f64 - 2.5));
    let target = Target::from_numbers((0..rows).map(|row| values[row] * indices[row] as f64));
    let sparse = Table::from_csr(12, &starts, &indices, &values).unwrap();
    let columns = sparse
        .columns()
        .iter()
        .map(|it| Column::numeric(it.name(), it.kept().to_dense().into_owned()));
    let tables = [Table::new(columns.collect()).unwrap(), sparse];
    let [dense, sparse] = tables.map(|it| Dataset::new(it, "y", target.clone()).unwrap());
    let halves = || [0..9000, 9000..rows].map(|it| sparse.select(&Vec::from_iter(it)));
    assert!(
        learner(3).fit_batches(halves).unwrap().trees() == learner(3).fit(&dense).unwrap().trees()
    );
}

#[test]
fn what_batches_cannot_do_is_refused_by_name() {
    let small = table(6, 100, 0, false);
    let grouped = small.clone().with_groups(&Column::numeric("shop", 0..100)).unwrap();
    let other = Dataset::regression([[1.0]], [1.0]).unwrap();
    let cases = [
        (learner(1), vec![grouped], "groups"),
        (learner(1).max_bins(None), vec![small.clone()], "max_bins"),
        (learner(1), vec![small.clone(), other], "columns of the first"),
        (learner(1), vec![], "no rows"),
    ];
    for (learner, batches, cause) in cases {
        let error =
            learner.fit_batches(|| batches.iter().cloned().map(Ok::<_, Error>)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let (large, readings) =
        (table(7, SAMPLE_ROWS + 1, 0, false), std::sync::atomic::AtomicUsize::new(2));
    let shrinking = || {
        vec![
            Ok::<_, Error>(large.clone());
            readings.fetch_sub(1, std::sync::atomic::Ordering::Relaxed)
        ]
    };
    assert!(learner(1).fit_batches(shrinking).unwrap_err().to_string().contains("read again"));
    let failing = learner(1).fit_batches(|| {
        [Ok(small.clone()), Err(Box::<dyn std::error::Error + Send + Sync>::from("torn"))]
    });
    assert_eq!(failing.unwrap_err().to_string(), "torn");
}
