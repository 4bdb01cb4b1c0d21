//! A weighted mean of some recipes' scores. A mean of sums of trees is one sum of trees.

use dt_core::Result;
use dt_model::Value;

use crate::grown::Round;
use crate::held_back::{HeldBack, mean_loss};
use crate::rounds::{Grown, Stopped};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) recipe: usize,
    pub(crate) weight: f64,
}

/// A blend with crosses must have a loss that is lower by this share, over the held-back rows' number.
/// Less is within chance, and not worth the columns that then need explaining.
const GAIN_OF_CROSSES: f64 = 4.0;

/// The best blend of so many equal `parts`, in which the heaviest member comes first. Only the recipes after the first
/// `uncrossed` have crosses.
pub(crate) fn choose(
    folds: &[&HeldBack<'_>],
    results: &[Stopped],
    [uncrossed, parts]: [usize; 2],
) -> Result<Vec<Member>> {
    let (loss, members) = greedy(folds, results, [results.len(), parts])?;
    if members.iter().all(|member| member.recipe < uncrossed) {
        return Ok(members);
    }
    let (plain_loss, plain) = greedy(folds, results, [uncrossed, parts])?;
    let rows: usize = folds.iter().map(|fold| fold.data.rows()).sum();
    let is_gain = (plain_loss - loss) * rows as f64 > GAIN_OF_CROSSES * loss.abs();
    Ok(if is_gain { members } else { plain })
}

/// Starts from the best of the first so many `recipes`, and again and again adds an equal part of
/// whichever lowers the held-back loss most. Returns that loss too.
fn greedy(
    folds: &[&HeldBack<'_>],
    results: &[Stopped],
    [recipes, parts]: [usize; 2],
) -> Result<(f64, Vec<Member>)> {
    let (mut picks, mut lowest) = (Vec::new(), f64::INFINITY);
    for _ in 0..parts {
        let mut best = (f64::INFINITY, 0);
        for recipe in 0..recipes {
            let scores = scores(&members(&[&picks[..], &[recipe]].concat()), results);
            let loss = mean_loss(folds.iter().copied().zip(scores.iter().map(Vec::as_slice)))?;
            best = loss.filter(|&loss| loss < best.0).map_or(best, |loss| (loss, recipe));
        }
        lowest = best.0;
        picks.push(best.1);
    }
    Ok((lowest, members(&picks)))
}

fn members(picks: &[usize]) -> Vec<Member> {
    let firsts = picks.iter().enumerate().filter(|&(at, it)| !picks[..at].contains(it));
    let mut members = Vec::from_iter(firsts.map(|(_, &recipe)| {
        let count = picks.iter().filter(|&&it| it == recipe).count();
        Member { recipe, weight: count as f64 / picks.len() as f64 }
    }));
    members.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    members
}

/// The scores that a blend gives each fold's held-back rows.
pub(crate) fn scores(members: &[Member], results: &[Stopped]) -> Vec<Vec<f64>> {
    let mut all = Vec::from_iter(results[0].scores.iter().map(|fold| vec![0.0; fold.len()]));
    for &Member { recipe, weight } in members {
        for (sums, own) in all.iter_mut().zip(&results[recipe].scores) {
            sums.iter_mut().zip(own).for_each(|(sum, score)| *sum += weight * score);
        }
    }
    all
}

/// The blend of members that learned from all rows. Its curve is the mean of theirs in the race.
pub(crate) fn of_refitted(
    members: &[Member],
    results: &[Stopped],
    rounds: Vec<Vec<Round>>,
) -> Result<Grown> {
    let lengths = Vec::from_iter(rounds.iter().map(Vec::len));
    let results = Vec::from_iter(members.iter().map(|member| &results[member.recipe]));
    // A member's last round stands for its best in the race, and the others in proportion.
    let tried = results.iter().zip(&lengths);
    let tried = tried.map(|(it, length)| (it.grown.curve.len() * length).div_ceil(it.best));
    let (order, mut taken) = (order(tried, &lengths), vec![0; members.len()]);
    let curve = order.iter().map(|&next| {
        taken[next] += 1;
        let loss = |at: usize| {
            let Stopped { grown: Grown { curve, .. }, best, .. } = results[at];
            curve[(taken[at] * best / lengths[at]).clamp(1, curve.len()) - 1]
        };
        (0..members.len()).map(|at| members[at].weight * loss(at)).sum()
    });
    Ok(Grown { curve: curve.collect(), rounds: merge(members, rounds, &order)? })
}

/// The blend of the rounds that these validation `rows` have judged, up to its own lowest loss.
pub(crate) fn of_validated(
    members: &[Member],
    results: &mut [Stopped],
    rows: &HeldBack<'_>,
) -> Result<Grown> {
    let lengths = Vec::from_iter(members.iter().map(|it| results[it.recipe].best));
    let rounds = members.iter().map(|it| std::mem::take(&mut results[it.recipe].grown.rounds));
    let rounds = Vec::from_iter(rounds);
    let order = order(rounds.iter().map(Vec::len), &lengths);
    let mut rounds = merge(members, rounds, &order)?;
    let curve = rows.curve(&rounds)?;
    rounds
        .truncate((0..curve.len()).min_by(|&a, &b| curve[a].total_cmp(&curve[b])).unwrap_or(0) + 1);
    Ok(Grown { rounds, curve })
}

/// Whose round each of the blend's is. The members take turns so as to reach their `lengths`
/// together, which makes the first rounds of a blend a blend too.
fn order(counts: impl Iterator<Item = usize>, lengths: &[usize]) -> Vec<usize> {
    let of_member = |(member, count): (usize, usize)| {
        (0..count).map(move |round| ((round as f64 + 0.5) / lengths[member] as f64, member))
    };
    let mut turns = Vec::from_iter(counts.enumerate().flat_map(of_member));
    turns.sort_by(|a, b| a.0.total_cmp(&b.0));
    turns.into_iter().map(|turn| turn.1).collect()
}

/// The members' rounds in an `order`, each times its member's weight.
fn merge(members: &[Member], rounds: Vec<Vec<Round>>, order: &[usize]) -> Result<Vec<Round>> {
    let mut rounds = Vec::from_iter(rounds.into_iter().map(Vec::into_iter));
    let next = |&member: &usize| Some(scaled(rounds[member].next()?, members[member].weight));
    order.iter().filter_map(next).collect()
}

fn scaled(mut round: Round, weight: f64) -> Result<Round> {
    for (nodes, credit) in round.iter_mut().filter(|_| weight != 1.0) {
        *nodes = nodes.with_values(|vector, node| {
            let scaled = |number: f64| Value::Number(number * weight);
            node.vector().iter().for_each(|&it| vector.add(scaled(it), node.weight(), &(0..1)));
            Ok(node.number().map_or(vector.value(), scaled))
        })?;
        credit.impurity.iter_mut().for_each(|(_, gain)| *gain *= weight);
    }
    Ok(round)
}
