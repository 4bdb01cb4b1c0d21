//! What is known of a row that has come down a path: the tests so far, merged by column.

use std::collections::BTreeSet;
use std::mem;

use crate::{Condition, Route, Tree};

/// How much of a row with a missing value comes down a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Excluded,
    Divided,
    Whole,
}

/// The numbers in `(above, up_to]`, where an absent end is open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub above: Option<f64>,
    pub up_to: Option<f64>,
}

impl Span {
    /// The numbers that take one branch of a condition.
    pub fn of_branch(condition: &Condition, branch: usize) -> Self {
        let cuts = thresholds(condition);
        let above = branch.checked_sub(1).and_then(|below| cuts.get(below));
        Self { above: above.copied(), up_to: cuts.get(branch).copied() }
    }

    fn within(self, other: Self) -> Self {
        Self {
            above: self.above.into_iter().chain(other.above).reduce(f64::max),
            up_to: self.up_to.into_iter().chain(other.up_to).reduce(f64::min),
        }
    }
}

/// A condition's thresholds in rising order; none if it tests levels.
pub fn thresholds(condition: &Condition) -> &[f64] {
    match condition {
        Condition::Threshold { threshold, .. } => std::slice::from_ref(threshold),
        Condition::Intervals { thresholds, .. } => thresholds,
        _ => &[],
    }
}

/// The values of one column that come down the path.
#[derive(Debug)]
pub struct Allowed {
    pub span: Span,
    pub levels: BTreeSet<u32>,
    pub gap: Gap,
    /// Which step of the walk last tested the column, counting from 1; 0 if none has.
    pub last_test: usize,
}

/// One step down, as what it changed. No step costs more than the levels its condition lists.
#[derive(Debug)]
struct Step {
    column: usize,
    before: (Span, Gap, usize),
    levels: LevelChange,
}

#[derive(Debug)]
enum LevelChange {
    Removed(Vec<u32>),
    Replaced(BTreeSet<u32>),
}

/// The rows that reach one node. It is moved down and back up as the tree is walked.
#[derive(Debug)]
pub struct Region {
    columns: Vec<Allowed>,
    tested: Vec<usize>,
    trail: Vec<Step>,
    steps_taken: usize,
}

impl Region {
    /// The root's region, which holds every row.
    pub fn new(tree: &Tree) -> Self {
        let fields = tree.schema().all_fields().iter().zip(tree.all_tested());
        let columns = fields.map(|(field, &needed)| {
            let count = field.levels().filter(|_| needed).map_or(0, |all| all.names().len());
            let levels = (0..count as u32).collect();
            Allowed { span: Span::default(), levels, gap: Gap::Whole, last_test: 0 }
        });
        Self { columns: columns.collect(), tested: Vec::new(), trail: Vec::new(), steps_taken: 0 }
    }

    pub fn allowed(&self, column: usize) -> &Allowed {
        &self.columns[column]
    }

    /// The columns that the path tests, in the order of their first test.
    pub fn tested(&self) -> &[usize] {
        &self.tested
    }

    /// The levels that the last step sent elsewhere, if it let all the others through.
    pub fn just_removed(&self) -> Option<&[u32]> {
        match &self.trail.last()?.levels {
            LevelChange::Removed(levels) => Some(levels),
            LevelChange::Replaced(_) => None,
        }
    }

    /// The step that had tested the last step's column before it.
    pub fn previous_test(&self) -> Option<usize> {
        self.trail.last().map(|step| step.before.2).filter(|&step| step > 0)
    }

    /// Goes down one branch.
    pub fn enter(&mut self, condition: &Condition, branch: usize) {
        let column = condition.column();
        let allowed = &mut self.columns[column];
        let before = (allowed.span, allowed.gap, allowed.last_test);
        self.steps_taken += 1;
        if mem::replace(&mut allowed.last_test, self.steps_taken) == 0 {
            self.tested.push(column);
        }
        let gap = match condition.route(f64::NAN) {
            Route::All => Gap::Divided,
            route if route == Route::Branch(branch) => Gap::Whole,
            _ => Gap::Excluded,
        };
        allowed.gap = allowed.gap.min(gap);
        allowed.span = allowed.span.within(Span::of_branch(condition, branch));

        let alive = &mut allowed.levels;
        let keep = |alive: &mut BTreeSet<u32>, listed: &[u32]| {
            let kept = listed.iter().copied().filter(|level| alive.contains(level)).collect();
            LevelChange::Replaced(mem::replace(alive, kept))
        };
        let levels = match condition {
            // Unlisted levels go with the missing values.
            Condition::Subset { levels, .. } if gap == Gap::Whole => {
                LevelChange::Removed(levels.iter().copied().filter(|l| alive.remove(l)).collect())
            }
            Condition::Subset { levels, .. } => keep(alive, levels),
            Condition::Multiway { levels, .. } => keep(alive, &levels[branch..=branch]),
            _ => LevelChange::Removed(Vec::new()),
        };
        self.trail.push(Step { column, before, levels });
    }

    /// Goes back up to the ancestor at `depth`.
    pub fn return_to(&mut self, depth: usize) {
        for step in self.trail.drain(depth..).rev() {
            let allowed = &mut self.columns[step.column];
            (allowed.span, allowed.gap, allowed.last_test) = step.before;
            if allowed.last_test == 0 {
                self.tested.pop();
            }
            match step.levels {
                LevelChange::Removed(levels) => allowed.levels.extend(levels),
                LevelChange::Replaced(levels) => allowed.levels = levels,
            }
        }
    }
}
