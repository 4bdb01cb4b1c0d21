//! One tree as a `CASE` expression.
//!
//! SQLite's parser nests only about 20 of them. So of a fork's two arms the shallower is nested
//! and the other continues the same `CASE`, which keeps the nesting within log₂(leaves).

use super::Query;
use crate::Result;
use crate::plan::{Arm, Fork, Place, Plan, Test};

/// Leaves SQLite's parser room for the query around the expression, and the user's around that.
const MOST_NESTING: usize = 8;
/// Beyond this, planning the expression costs more than walking a table of forks.
const MOST_FORKS: usize = 5000;

pub(super) struct Case<'a> {
    plan: &'a Plan<'a>,
    /// For each fork, how many levels of `CASE` it takes.
    nesting: Vec<usize>,
}

/// What remains to be written, at some level of nesting.
enum Piece {
    Expression(Place),
    /// The rest of an open `CASE`.
    Continuation(Place),
}

impl<'a> Case<'a> {
    /// `None` unless the plan is one tree of moderate size that keeps rows whole.
    pub(super) fn new(plan: &'a Plan<'a>) -> Option<Self> {
        if plan.roots.len() > 1 || plan.divides_rows || plan.forks.len() > MOST_FORKS {
            return None;
        }
        let mut case = Self { plan, nesting: Vec::new() };
        for fork in &plan.forks {
            let (yes, no) = (case.nesting(fork.yes.to), case.nesting(fork.no.to));
            case.nesting.push(yes.max(no).max(yes.min(no) + 1));
        }
        (case.nesting(plan.roots[0]) <= MOST_NESTING).then_some(case)
    }

    /// Adds `dt_predictions`, with the labels or numbers written into the expression.
    pub(super) fn add_predictions(&self, query: &mut Query<'_>) -> Result<()> {
        let labels = query.labels()?;
        let prediction = self.expression(query, |end| {
            let (class, number) = self.plan.ends[end].verdict();
            labels.get(class).cloned().unwrap_or_else(|| query.dialect.number(number))
        });
        let select = format!("SELECT x.dt_row, {prediction}\nFROM dt_input AS x");
        query.add("dt_predictions(dt_row, prediction)", &select);
        Ok(())
    }

    /// Adds `dt_ends`: the number of each row's end.
    pub(super) fn add_ends(&self, query: &mut Query<'_>) {
        let end = self.expression(query, |end| end.to_string());
        let select = format!("SELECT x.dt_row, {end}, 1\nFROM dt_input AS x");
        query.add_stored("dt_ends(dt_row, place, share)", &select);
    }

    fn nesting(&self, place: Place) -> usize {
        match place {
            Place::Fork(fork) => self.nesting[fork],
            Place::End(_) => 0,
        }
    }

    fn expression(&self, query: &Query<'_>, value_of: impl Fn(usize) -> String) -> String {
        let mut text = String::new();
        let mut pending = vec![(Piece::Expression(self.plan.roots[0]), 0)];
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
                    let fork = &self.plan.forks[fork];
                    let holds = self.nesting(fork.yes.to) <= self.nesting(fork.no.to);
                    let (nested, rest) =
                        if holds { (fork.yes, fork.no) } else { (fork.no, fork.yes) };
                    text += &format!("{line}  WHEN {} THEN ", takes(query, fork, holds, nested));
                    pending.push((Piece::Continuation(rest.to), level));
                    pending.push((Piece::Expression(nested.to), level + 1));
                }
            }
        }
        text
    }
}

/// The condition under which a row takes `arm`, the one where the fork's test `holds` or not.
fn takes(query: &Query<'_>, fork: &Fork, holds: bool, arm: Arm) -> String {
    let value = format!("x.{}", query.names[query.plan.input_of(fork)]);
    let known = match &fork.test {
        Test::AtMost(top) => {
            format!("{value} {} {}", if holds { "<=" } else { ">" }, query.dialect.number(*top))
        }
        Test::Among(codes) => {
            let codes: Vec<String> = codes.iter().map(u32::to_string).collect();
            format!("{value} {} ({})", if holds { "IN" } else { "NOT IN" }, codes.join(", "))
        }
    };
    if arm.gap > 0.0 { format!("{known} OR {value} IS NULL") } else { known }
}
