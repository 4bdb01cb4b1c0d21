//! Seeded divisions of whole groups, which keep each class's share as far as the groups allow.

use std::cmp::Reverse;

use super::Fold;
use crate::random::Random;

struct Group {
    rows: Vec<usize>,
    /// The class of its rows that is rarest in the table, since that is the hardest to spread.
    class: Option<u32>,
}

pub(super) fn split(groups: Vec<Vec<usize>>, classes: &[u32], fraction: f64, seed: u64) -> Fold {
    let groups = shuffled_within_classes(groups, classes, seed);
    let (mut test, mut training, mut due) = (Vec::new(), Vec::new(), 0.0);
    for Group { rows, .. } in groups {
        let size = rows.len() as f64;
        due += fraction * size;
        if due >= size / 2.0 {
            due -= size;
            test.push(rows);
        } else {
            training.push(rows);
        }
    }
    if test.is_empty() {
        test.extend(training.into_iter().min_by_key(Vec::len));
    } else if training.is_empty() {
        test.sort_by_key(|rows| Reverse(rows.len()));
        test.pop();
    }
    Fold::new(test.concat(), Vec::new())
}

/// Deals each class's groups, the largest first, to the fold that has the least of that class.
pub(super) fn folds(
    groups: Vec<Vec<usize>>,
    classes: &[u32],
    folds: usize,
    seed: u64,
) -> Vec<Fold> {
    let mut tests = vec![Vec::new(); folds.min(groups.len())];
    let mut groups = shuffled_within_classes(groups, classes, seed);
    for of_class in groups.chunk_by_mut(|a, b| a.class == b.class) {
        of_class.sort_by_key(|group| Reverse(group.rows.len()));
        let mut dealt = vec![0; tests.len()];
        for Group { rows, .. } in of_class {
            let least =
                (0..tests.len()).min_by_key(|&at| (dealt[at], tests[at].len())).unwrap_or(0);
            dealt[least] += rows.len();
            tests[least].append(rows);
        }
    }
    tests.into_iter().map(|test| Fold::new(test, Vec::new())).collect()
}

fn shuffled_within_classes(groups: Vec<Vec<usize>>, classes: &[u32], seed: u64) -> Vec<Group> {
    let mut sizes = vec![0usize; classes.iter().max().map_or(0, |&last| last as usize + 1)];
    let class_of = |row: &usize| classes.get(*row).copied();
    groups.iter().flatten().filter_map(class_of).for_each(|class| sizes[class as usize] += 1);
    let group = |rows: Vec<usize>| {
        let class = rows.iter().filter_map(class_of).min_by_key(|&it| (sizes[it as usize], it));
        Group { rows, class }
    };
    let mut groups = Vec::from_iter(groups.into_iter().map(group));
    Random::new(seed).shuffle(&mut groups);
    groups.sort_by_key(|group| group.class);
    groups
}
