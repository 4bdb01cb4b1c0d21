//! Each column's best split, and the choice among them.

use dt_core::Condition;
use dt_core::Result;
use dt_core::criterion::{Candidate, Choice, Contest};

use crate::context::Context;
use crate::judge::Cut;

/// A column, and its place in the order that breaks ties.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turn {
    pub(crate) number: usize,
    pub(crate) column: usize,
}

/// How a split divides the rows.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// At a step of the column's scan.
    Cut(Cut),
    /// The ranks present at the node, of which the first `left` go left.
    Subset { ranks: Vec<u32>, left: usize, weights: [f64; 3] },
    /// As a condition says.
    Given { condition: Condition, weights: Vec<f64> },
}

impl Shape {
    /// The weight of each branch, and then of the rows that go down all of them.
    fn weights(&self) -> &[f64] {
        match self {
            Self::Cut(Cut { weights, .. }) | Self::Subset { weights, .. } => weights,
            Self::Given { weights, .. } => weights,
        }
    }
}

/// The best split of a column, or in the end of a node.
#[derive(Debug)]
#[doc(hidden)]
pub struct Winner {
    pub(crate) turn: Turn,
    pub(crate) shape: Shape,
    /// As [`Split::score`](crate::Split::score) and [`Split::gain`](crate::Split::gain).
    pub score: f64,
    pub gain: f64,
}

/// The columns' winners so far. Each thread enters its own in rising turns.
#[derive(Debug, Default)]
pub(crate) struct Standings {
    winners: Vec<Winner>,
    /// If the highest score wins, the highest so far.
    to_beat: Option<f64>,
}

impl Standings {
    pub(crate) fn reset(&mut self) {
        self.winners.clear();
        self.to_beat = None;
    }

    /// The score that a later column must exceed in order to matter.
    #[inline]
    pub(crate) fn to_beat(&self) -> f64 {
        self.to_beat.unwrap_or(f64::NEG_INFINITY)
    }

    /// Enters a column's best split, which competes with its gain less a `charge`.
    #[inline]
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
            self.to_beat = context.shortcuts.highest_wins.then_some(score);
            self.winners.push(Winner { turn, shape: shape(), score, gain });
        }
    }

    /// Takes over the winners of another thread.
    pub(crate) fn absorb(&mut self, other: &mut Self) {
        self.winners.append(&mut other.winners);
        self.winners.sort_unstable_by_key(|winner| winner.turn.number);
    }

    /// The winner of the node, as the criterion chooses it.
    pub(crate) fn choose(&mut self, context: &Context<'_>) -> Result<Option<Winner>> {
        let Context { table, criterion, margin, .. } = *context;
        let choice = if context.shortcuts.highest_wins || self.winners.is_empty() {
            Choice::highest(self.winners.iter().map(|winner| winner.score), margin)
        } else {
            let candidates: Vec<_> = (self.winners.iter())
                .map(|it| {
                    Candidate::new(
                        it.score,
                        it.shape.weights(),
                        table.levels_per_row(it.turn.column),
                    )
                })
                .collect();
            criterion.choose(Contest::new(&candidates, margin, table.least_levels_per_row()))
        };
        let Some(Choice { index, score, .. }) = choice else { return Ok(None) };
        if score.is_nan() || index >= self.winners.len() {
            return Err(criterion.error("its choice is no candidate, or its score is NaN"));
        }
        Ok(Some(Winner { score, ..self.winners.swap_remove(index) }))
    }
}
