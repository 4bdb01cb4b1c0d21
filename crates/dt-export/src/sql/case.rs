//! One tree as a `CASE` expression.
//!
//! SQLite's parser nests only about 20 of them. So of a fork's two arms the shallower is nested
//! and the other continues the same `CASE`, which keeps the nesting within log₂(leaves).

use crate::plan::{Arm, Fork, Place, Plan};

/// Leaves SQLite's parser room for the query around the expression, and the user's around that.
pub(super) const MOST_NESTING: usize = 8;

/// A tree that keeps rows whole.
pub(super) struct Case<'a> {
    plan: &'a Plan<'a>,
    root: Place,
    first_fork: usize,
    /// For each of the tree's forks, the place that is written for it, and how many levels of
    /// `CASE` that takes.
    shapes: Vec<(Place, usize)>,
    /// Whether, of two arms that nest alike, gaps are left to the `ELSE`.
    is_terse: bool,
}

/// The arm of a fork that a `WHEN` asks for.
#[derive(Clone, Copy)]
pub(super) struct When {
    /// The fork's position in the plan.
    pub(super) fork: usize,
    /// Whether it is the arm on which the fork's test holds.
    pub(super) holds: bool,
    pub(super) takes_gaps: bool,
}

/// What remains to be written, at some level of nesting.
enum Piece {
    Expression(Place),
    /// The rest of an open `CASE`.
    Continuation(Place),
}

impl<'a> Case<'a> {
    /// With a `WHEN` for each fork.
    pub(super) fn whole(plan: &'a Plan<'a>, tree: usize) -> Self {
        Self { is_terse: false, ..Self::terse(plan, tree, |end| end) }
    }

    /// Without the forks whose ends all have one value.
    pub(super) fn terse<V: PartialEq>(
        plan: &'a Plan<'a>,
        tree: usize,
        value_of: impl Fn(usize) -> V,
    ) -> Self {
        let (root, forks) = (plan.roots[tree], plan.forks_of(tree));
        let mut case =
            Self { plan, root, first_fork: forks.start, shapes: Vec::new(), is_terse: true };
        for fork in forks {
            let Fork { yes, no, .. } = &plan.forks[fork];
            case.shapes.push(match (case.shape(yes.to), case.shape(no.to)) {
                ((Place::End(a), _), (Place::End(b), _)) if value_of(a) == value_of(b) => {
                    (Place::End(a), 0)
                }
                ((_, yes), (_, no)) => (Place::Fork(fork), yes.max(no).max(yes.min(no) + 1)),
            });
        }
        case
    }

    pub(super) fn nesting(&self) -> usize {
        self.shape(self.root).1
    }

    /// The expression, for a line that is indented by `level`.
    pub(super) fn write(
        &self,
        level: usize,
        condition: impl Fn(When) -> String,
        value_of: impl Fn(usize) -> String,
    ) -> String {
        let mut text = String::new();
        let mut pending = vec![(Piece::Expression(self.shape(self.root).0), level)];
        while let Some((piece, level)) = pending.pop() {
            let line = format!("\n{}", "  ".repeat(level));
            match piece {
                Piece::Expression(Place::End(end)) => text += &value_of(end),
                Piece::Expression(fork) => {
                    text += "CASE";
                    pending.push((Piece::Continuation(fork), level));
                }
                Piece::Continuation(Place::End(end)) => {
                    text += &format!("{line}  ELSE {}{line}END", value_of(end));
                }
                Piece::Continuation(Place::Fork(fork)) => {
                    let (when, nested, rest) = self.divide(fork);
                    text += &format!("{line}  WHEN {} THEN ", condition(when));
                    pending.push((Piece::Continuation(rest), level));
                    pending.push((Piece::Expression(nested), level + 1));
                }
            }
        }
        text
    }

    /// The arm to nest, where it leads, and where the other does.
    fn divide(&self, fork: usize) -> (When, Place, Place) {
        let Fork { yes, no, .. } = self.plan.forks[fork];
        let cost = |arm: Arm| (self.shape(arm.to).1, self.is_terse && arm.gap > 0.0);
        let holds = cost(yes) <= cost(no);
        let (nested, rest) = if holds { (yes, no) } else { (no, yes) };
        let when = When { fork, holds, takes_gaps: nested.gap > 0.0 };
        (when, self.shape(nested.to).0, self.shape(rest.to).0)
    }

    fn shape(&self, place: Place) -> (Place, usize) {
        match place {
            Place::Fork(fork) => self.shapes[fork - self.first_fork],
            Place::End(_) => (place, 0),
        }
    }
}

impl When {
    /// The condition that `value` is at most `top`, or else above it.
    pub(super) fn compare(self, value: &str, top: &str) -> String {
        format!("{value} {} {top}", if self.holds { "<=" } else { ">" })
    }

    /// The condition that `value` is among `members`, or else not.
    pub(super) fn look_up(self, value: &str, members: &[String]) -> String {
        format!("{value} {} ({})", if self.holds { "IN" } else { "NOT IN" }, members.join(", "))
    }

    /// Extends a condition on the `known` values of a cell to its gaps.
    pub(super) fn with_gaps(self, known: String, cell: &str) -> String {
        if self.takes_gaps { format!("{known} OR {cell} IS NULL") } else { known }
    }
}
