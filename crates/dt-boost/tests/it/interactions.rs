//! Interaction constraints, and the order of categories.

use std::collections::BTreeSet;

use dt_boost::{BoostLearner, Boosted, Column, Dataset};
use dt_core::internal::Random;

use crate::cases::{learner, table};

const NAMES: [&str; 6] = ["a", "b", "c", "shop", "town", "day"];

/// Everything interacts, and would call for crosses, statistics and calendar parts.
fn tangle(random: &mut Random, classes: usize) -> Dataset {
    let rows = Vec::from_iter((0..500).map(|_| [(); 6].map(|()| random.unit())));
    let text = |at: usize| {
        Column::categorical(
            NAMES[at],
            rows.iter().map(|row| format!("n{}", (25.0 * row[at]) as u8)),
        )
    };
    let number = |[a, b, c, shop, town, day]: &[f64; 6]| {
        (a - b).abs() + c * shop + town * (a + f64::from((day * 70.0) as u8 % 7 < 2))
    };
    let builder = (0..3)
        .fold(Dataset::builder(), |it, at| it.numeric(NAMES[at], rows.iter().map(|row| row[at])));
    let days = Column::date("day", rows.iter().map(|row| (row[5] * 70.0).floor() * 86_400.0));
    let builder = builder.column(text(3)).column(text(4)).column(days);
    match classes {
        0 => builder.numbers("y", rows.iter().map(number)),
        _ => builder
            .classes("y", rows.iter().map(|row| ((number(row) * 1.5) as usize).min(classes - 1))),
    }
    .build()
    .unwrap()
}

/// The given columns behind the tests of each path.
fn paths(model: &Boosted) -> BTreeSet<BTreeSet<usize>> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::new());
    pending.extend(model.trees().iter().map(|nodes| (nodes.root(), BTreeSet::new())));
    while let Some((node, mut columns)) = pending.pop() {
        columns.extend(node.column().into_iter().flat_map(|it| model.schema().sources(it)));
        pending.extend(node.children().map(|child| (child, columns.clone())));
        found.insert(columns);
    }
    found
}

#[test]
fn no_path_breaks_a_constraint_even_through_derived_columns() {
    let (mut derived, mut widest) = (0, 0);
    for seed in 0..18 {
        let mut random = Random::new(seed);
        let data = tangle(&mut random, [0, 2, 3][seed as usize % 3]);
        let mut group = |_| BTreeSet::from_iter((0..3).map(|_| random.below(NAMES.len())));
        let (groups, has_pairs) = (Vec::from_iter((0..seed % 4).map(&mut group)), seed % 5 == 0);
        let free = BoostLearner::new()
            .learning_rate(0.3)
            .max_rounds(12)
            .recipes(1 + seed as usize % 2 * 4)
            .seed(seed);
        let learner = if has_pairs {
            free.clone().pair_interactions()
        } else {
            free.clone().no_interactions()
        };
        let learner = groups
            .iter()
            .fold(learner, |it, group| it.interactions(group.iter().map(|&at| NAMES[at])));
        let is_allowed = |path: &BTreeSet<usize>| {
            path.len() <= 1 + usize::from(has_pairs)
                || groups.iter().any(|group| path.is_subset(group))
        };
        let model = learner.fit(&data).unwrap();
        let longer = BoostLearner::new().rounds(3).add_rounds(&model, &data).unwrap();
        assert!(paths(&longer).iter().all(is_allowed), "seed {seed}");
        assert!(!paths(&free.fit(&data).unwrap()).iter().all(is_allowed), "seed {seed}");
        derived += model.schema().derived().count();
        widest = paths(&model).iter().map(BTreeSet::len).fold(widest, usize::max);
    }
    assert!(derived > 0 && widest == 3);
}

#[test]
fn a_group_must_name_columns() {
    let data = table(0, 50, 0, false);
    let refusal = |group: &[&str]| {
        learner(1).interactions(group.to_vec()).fit(&data).unwrap_err().to_string()
    };
    assert!(refusal(&[]).contains("names no column"));
    assert!(refusal(&["a", "zebra"]).contains("zebra"));
}

#[test]
fn an_ordered_category_can_be_monotonic() {
    let (data, levels) = (table(0, 400, 0, true), [4, 0, 2, 1, 3].map(|it| format!("level {it}")));
    let rows = dt_boost::Table::new(vec![
        Column::numeric("a", [0.5; 5]),
        Column::numeric("b", [1.0; 5]),
        Column::categorical("c", &levels),
    ]);
    let rows = rows.unwrap();
    let predicted = |learner: BoostLearner| {
        learner.order("c", &levels).fit(&data).unwrap().predict(&rows).unwrap()
    };
    let (rising, falling) =
        (predicted(learner(30).increasing(["c"])), predicted(learner(30).decreasing(["c"])));
    assert!(rising.numbers().is_sorted() && rising.numbers()[3] - rising.numbers()[2] > 0.5);
    assert!(falling.numbers().iter().rev().is_sorted());
    let lacking = learner(1).order("c", &levels[1..]).fit(&data).unwrap_err();
    assert!(lacking.to_string().contains("lacks the category \"level 4\""));
}
