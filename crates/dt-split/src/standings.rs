//! Each column's best split, and the choice among them.

use dt_core::criterion::{Candidate, Choice, Contest};
use dt_core::{Condition, Result};

use crate::context::Context;
use crate::judge::Cut;

/// A column, and its place in the order that breaks ties.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Turn {
    pub number: u32,
    pub column: u32,
}

impl Turn {
    /// Some columns in the table's order.
    pub fn in_order(columns: std::ops::Range<usize>) -> impl Iterator<Item = Self> {
        columns.map(|column| Self { number: column as u32, column: column as u32 })
    }

    #[inline(always)]
    pub(crate) fn column(self) -> usize {
        self.column as usize
    }
}

/// How a split divides the rows.
#[derive(Debug)]
pub(crate) enum Shape {
    /// At a step of the column's scan.
    Cut(Cut),
    /// As a condition says, with the weight of each branch and then of what goes down them all.
    Given(Condition, Vec<f64>),
}

/// The best split of a column.
#[derive(Debug)]
struct Entrant {
    turn: Turn,
    shape: Shape,
    score: f64,
    gain: f64,
}

/// The best split of a node, as [`Split::score`](crate::Split::score) and
/// [`Split::gain`](crate::Split::gain). Its shape stays in the workspace.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Winner {
    pub score: f64,
    pub gain: f64,
    index: usize,
}

/// Each thread enters its columns in rising turns.
#[derive(Debug, Default)]
pub(crate) struct Standings {
    entrants: Vec<Entrant>,
    /// If the highest score wins, the highest so far.
    best: Option<f64>,
}

impl Standings {
    #[inline]
    pub(crate) fn reset(&mut self) {
        self.entrants.clear();
        self.best = None;
    }

    /// The score that a column must come near in order to matter.
    #[inline]
    pub(crate) fn to_beat(&self) -> f64 {
        self.best.unwrap_or(f64::NEG_INFINITY)
    }

    /// Enters a column's best split, which competes with its gain less a `charge`.
    #[inline(always)]
    pub(crate) fn enter(
        &mut self,
        context: &Context<'_>,
        turn: Turn,
        gain: f64,
        charge: f64,
        shape: impl FnOnce() -> Shape,
    ) {
        let gain = if gain.abs() <= context.margin { 0.0 } else { gain };
        let score = gain - charge;
        if score > self.to_beat() {
            self.best = context.search.shortcuts.highest_wins.then_some(score);
            self.entrants.push(Entrant { turn, shape: shape(), score, gain });
        }
    }

    /// Takes over the entrants of another thread.
    pub(crate) fn absorb(&mut self, other: &mut Self) {
        self.entrants.append(&mut other.entrants);
        self.entrants.sort_unstable_by_key(|entrant| entrant.turn.number);
    }

    /// The winner of the node, as the criterion chooses it.
    #[inline(always)]
    pub(crate) fn choose(&mut self, context: &Context<'_>) -> Result<Option<Winner>> {
        let (table, criterion, entrants) =
            (context.search.table, context.search.criterion, &self.entrants);
        let choice = if context.search.shortcuts.highest_wins || entrants.is_empty() {
            Choice::highest(entrants.iter().map(|entrant| entrant.score), context.margin)
        } else {
            let candidates = Vec::from_iter(entrants.iter().map(|it| {
                let weights: &[f64] = match &it.shape {
                    Shape::Cut(cut) => &cut.weights,
                    Shape::Given(_, weights) => weights,
                };
                Candidate::new(it.score, weights, table.levels_per_row(it.turn.column()))
            }));
            criterion.choose(Contest::new(
                &candidates,
                context.margin,
                table.least_levels_per_row(),
            ))
        };
        let Some(Choice { index, score, .. }) = choice else { return Ok(None) };
        match entrants.get(index).filter(|_| !score.is_nan()) {
            Some(entrant) => Ok(Some(Winner { score, gain: entrant.gain, index })),
            None => Err(criterion.error("its choice is no candidate, or its score is NaN")),
        }
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, winner: Winner) -> Shape {
        std::mem::replace(&mut self.entrants[winner.index].shape, Shape::Cut(Cut::default()))
    }
}
