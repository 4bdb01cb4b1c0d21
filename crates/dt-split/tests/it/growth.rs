//! Grows trees node by node, so that scans are kept, divided and subtracted, and compares each
//! node's split with that of a plain search of its rows.

use dt_core::internal::Random;
use dt_split::criterion::{
    Choice, Contest, Partition, Row, RowStatistic, Shortcuts, Statistic, Sums,
};
use dt_split::internal::{
    Node, NodeRows, Objective, RankedTable, Rules, Search, Technique, Turn, Workspace,
};
use dt_split::{
    Algorithm, Column, Condition, Criterion, Dataset, Result, Route, SplitCriterion, Splitter, Task,
};

use crate::cases;

/// A criterion with only these promises. With none, every cut is scored from its cell.
struct Promising(Criterion, Shortcuts);

impl SplitCriterion for Promising {
    fn shortcuts(&self) -> Shortcuts {
        self.1
    }

    fn statistic(&self) -> Statistic<'_> {
        self.0.statistic()
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        self.0.impurity(sums)
    }

    fn score(&self, split: Partition<'_>) -> f64 {
        self.0.score(split)
    }

    fn choose(&self, contest: Contest<'_>) -> Option<Choice> {
        self.0.choose(contest)
    }
}

/// The splits of the top `depth` levels of a tree, each with its node's rows.
pub(crate) fn grow(
    data: &Dataset,
    criterion: &Criterion,
    rules: Rules,
    depth: usize,
    work: &mut Workspace,
) -> Result<Vec<(Vec<usize>, Option<Condition>)>> {
    let (table, columns) =
        (RankedTable::new(data.table(), |row| data.weight(row) > 0.0)?, data.table().columns());
    let search = Search::new(&table, Objective::new(data, criterion), rules, table.width());
    let (mut node, mut splits) = (Node::default(), Vec::new());
    let mut pending =
        vec![(NodeRows::new(data, &data.weights_times(None)), data.rows_with_weight(), 1)];
    while let Some((own, rows, level)) = pending.pop() {
        node.load(&search.objective, own)?;
        let in_parallel = level == 2;
        let winner = if node.is_pure {
            None
        } else {
            search.best_split(&mut node, Turn::in_order(0..table.width()), 0, in_parallel, work)?
        };
        let mut children = Vec::new();
        let condition = winner.map(|it| {
            search.divide(&mut node, it, true, work, |branch, own| children.push((branch, own)))
        });
        for (branch, own) in children.into_iter().filter(|_| level < depth) {
            let route = |row: usize| {
                condition.as_ref().map(|it| it.route(columns[it.column()].values()[row]))
            };
            let rows =
                rows.iter().copied().filter(|&row| route(row) == Some(Route::Branch(branch)));
            pending.push((own, rows.collect(), level + 1));
        }
        splits.push((rows, condition));
    }
    Ok(splits)
}

/// Returns the workspace, which knows the techniques that were reached.
fn agrees_with_a_plain_search(
    criterion: &str,
    depth: usize,
    tables: impl Iterator<Item = Dataset>,
) -> Workspace {
    let mut work = Workspace::default();
    let criterion = match criterion.strip_prefix("merely concave ").map(str::parse::<Criterion>) {
        Some(Ok(own)) => Promising(own.clone(), own.shortcuts()).into(),
        _ => criterion.parse::<Criterion>().unwrap(),
    };
    for (number, data) in tables.enumerate() {
        let least = [1, 1, 7][number % 3];
        let plain = Promising(criterion.clone(), Shortcuts::NONE);
        let plain = Splitter::new(&data, Algorithm::Cart, plain).unwrap();
        let (plain, rules) =
            (plain.min_samples_leaf(least), Rules::new(Algorithm::Cart).with_least_leaf(least));
        for (rows, condition) in grow(&data, &criterion, rules, depth, &mut work).unwrap() {
            let expected = plain.best_split(&rows).unwrap().map(|split| split.condition().clone());
            assert_eq!(condition, expected, "table {number}, a node of {} rows", rows.len());
        }
    }
    work
}

fn tables(classes: usize, rows: usize) -> impl Iterator<Item = Dataset> {
    (0..8).map(move |seed| {
        let mut random = Random::new(seed);
        let signal = cases::signal(&mut random, rows);
        let columns = (0..5).map(|name| cases::numeric(&mut random, name, &signal)).collect();
        cases::dataset(&mut random, columns, &signal, classes)
    })
}

#[track_caller]
fn assert_used(work: &Workspace, techniques: &[Technique]) {
    for &technique in techniques {
        assert!(work.has_used(technique), "no case reached {technique:?}");
    }
}

#[test]
fn kept_scans_and_bounds_change_no_split_of_two_classes_or_numbers() {
    use Technique::{FilledHistogram, KeptList, Screen, SubtractedHistogram};
    let work = agrees_with_a_plain_search("gini", 7, tables(2, 1500));
    assert_used(&work, &[KeptList, FilledHistogram, SubtractedHistogram, Screen]);
    let work = agrees_with_a_plain_search("squared-error", 7, tables(0, 1000));
    assert_used(&work, &[KeptList, FilledHistogram, Screen]);
}

#[test]
fn boxes_change_no_split_of_a_criterion_that_is_merely_concave() {
    for (name, classes) in [("gini", 2), ("entropy", 2), ("squared-error", 0)] {
        let tables = tables(classes, 700).chain((0..20).map(|seed| mirrored(seed, classes)));
        let work = agrees_with_a_plain_search(&format!("merely concave {name}"), 3, tables);
        assert_used(&work, &[Technique::Screen]);
    }
}

#[test]
fn kept_scans_and_bounds_change_none_of_more_classes() {
    use Technique::{KeptList, Screen, SubtractedHistogram, Terms};
    let work = agrees_with_a_plain_search("entropy", 5, tables(7, 1200));
    assert_used(&work, &[KeptList, SubtractedHistogram, Screen]);
    for criterion in ["gini", "entropy"] {
        assert_used(&agrees_with_a_plain_search(criterion, 3, tables(90, 300)), &[Terms]);
    }
}

#[test]
fn a_statistic_of_prefixes_is_the_same_on_kept_lists() {
    let work = agrees_with_a_plain_search("absolute-error", 4, tables(0, 200));
    assert_used(&work, &[Technique::KeptList, Technique::Prefixes]);
}

/// Targets that mirror each other, so that each cut ties with its image until one is nudged.
/// Columns that are nearly copies of each other tie in the same way.
fn mirrored(seed: u64, classes: usize) -> Dataset {
    const ROWS: usize = 600;
    let mut random = Random::new(seed);
    let half: Vec<f64> =
        (0..ROWS / 2).map(|row| random.unit() + f64::from(row < 100) / 2.0).collect();
    let mut y: Vec<f64> = half.iter().chain(half.iter().rev()).copied().collect();
    let mut weights = vec![1.0; ROWS];
    weights[random.below(ROWS)] += [0.0, 1e-13, 1e-10, 1e-8, 1e-6][seed as usize % 5];

    let mut swapped = Vec::from_iter(0..ROWS);
    swapped.swap(random.below(ROWS), random.below(ROWS));
    let orders = [Vec::from_iter(0..ROWS), swapped, Vec::from_iter((0..ROWS).rev())];
    let columns = orders
        .iter()
        .zip(["a", "b", "c"])
        .map(|(order, name)| Column::numeric(name, order.iter().map(|&it| it as f64)));
    let builder = columns.fold(Dataset::builder(), |builder, column| builder.column(column));
    let (offset, scale, outlier) = [
        (0.0, 1.0, 1.0),
        (1e9, 1.0, 1.0),
        (0.0, 1e-100, 1.0),
        (0.0, 1e100, 1.0),
        (0.0, 1.0, 1e9),
        (-3e4, 1e-3, 1e4),
    ][seed as usize % 6];
    let builder = if classes == 0 {
        [0, ROWS - 1].iter().for_each(|&row| y[row] *= outlier);
        builder.numbers("y", y.iter().map(|y| offset + scale * y))
    } else {
        builder.classes("y", y.iter().map(|y| (y / 1.5 * classes as f64) as usize))
    };
    builder
        .weights(weights.iter().map(|weight| weight * if classes == 0 { 1.0 } else { scale }))
        .build()
        .unwrap()
}

#[test]
fn screening_decides_no_near_tie_on_any_scale() {
    use Technique::Screen;
    for (criterion, classes, bounds) in
        [("squared-error", 0, Screen), ("gini", 2, Screen), ("gini", 5, Screen)]
    {
        let tables = (0..30).map(|seed| mirrored(seed, classes));
        assert_used(&agrees_with_a_plain_search(criterion, 2, tables), &[bounds]);
    }
}

#[test]
fn ten_thousand_classes_are_searched_without_a_cell_for_each_cut() {
    let data =
        Dataset::builder().numeric("x", 0..30_000).classes("y", (0..30_000).map(|row| row / 3));
    let (data, mut work) = (data.build().unwrap(), Workspace::default());
    let splits =
        grow(&data, &"entropy".parse().unwrap(), Rules::new(Algorithm::Cart), 1, &mut work);
    assert!(matches!(splits.unwrap()[0].1, Some(Condition::Threshold { threshold: 14_999.5, .. })));
    assert!(work.has_used(Technique::Terms));
}

/// Gini from a statistic of its own, whose cells have a slot for the weight and one for each class.
struct OwnGini;

impl RowStatistic for OwnGini {
    fn task(&self) -> Task {
        Task::Classification
    }

    fn lanes(&self) -> usize {
        3
    }

    fn row(&self, row: Row, _: f64, lanes: &mut [f64]) {
        lanes[row.target as usize] = row.weight;
    }
}

impl SplitCriterion for OwnGini {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Rows(self)
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        1.0 - sums.shares().map(|share| share * share).sum::<f64>()
    }
}

#[test]
fn a_statistic_of_several_lanes_scores_levels_and_numbers() {
    let data =
        Dataset::builder().categorical("c", ["a", "a", "b", "b", "c", "c"]).numeric("x", 0..6);
    let data = data.classes("y", [0, 0, 1, 1, 2, 2]).build().unwrap();
    for (algorithm, column, gain) in
        [(Algorithm::Id3, 0, 2.0), (Algorithm::Cart, 0, 1.0), (Algorithm::Cart, 1, 1.0)]
    {
        let splitter = Splitter::new(&data, algorithm, OwnGini).unwrap();
        let split = splitter.best_split_on(column, &[0, 1, 2, 3, 4, 5]).unwrap().unwrap();
        assert!((split.gain() - gain / 3.0).abs() < 1e-12, "{algorithm} on {column}");
    }
}

#[test]
fn a_wild_target_without_weight_to_speak_of_moves_no_split() {
    let data = Dataset::builder().numeric("x", 0..4).numbers("y", [1e17, 3.0, 7.0, 4.0]);
    let data = data.weights([1e-30, 0.1, 0.2, 0.3]).build().unwrap();
    let splitter = Splitter::new(&data, Algorithm::Cart, dt_split::criterion::Poisson).unwrap();
    let split = splitter.best_split(&[0, 1, 2, 3]).unwrap().unwrap();
    assert!(matches!(split.condition(), Condition::Threshold { threshold: 1.5, .. }));
}

/// The squared error without a bound on its gain, and with an answer for no rows.
struct Guarded;

impl SplitCriterion for Guarded {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Moments
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        let (weight, lanes) = (sums.weight(), sums.lanes());
        if weight == 0.0 { 0.0 } else { lanes[1] / weight - (lanes[0] / weight).powi(2) }
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.concave().highest_wins().last_lane_cancels()
    }
}

#[test]
fn a_corner_with_an_empty_side_hides_no_outlier() {
    let data = Dataset::builder()
        .numeric("rival", (0..40).map(|row| u8::from(row > 2)))
        .numeric("x", 0..40)
        .numbers("y", (0..40).map(|row| u8::from(row == 0)))
        .build()
        .unwrap();
    let splitter = Splitter::new(&data, Algorithm::Cart, Guarded).unwrap();
    let split = splitter.best_split(&Vec::from_iter(0..40)).unwrap().unwrap();
    assert!(matches!(split.condition(), Condition::Threshold { column: 1, threshold: 0.5, .. }));
}
