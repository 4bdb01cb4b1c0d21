//! Orders many levels along the first principal component of their class shares, as Coppersmith,
//! Hong and Hosking proposed. Several targets are taken as more classes, or their means as shares.

use dt_core::internal::Random;

use crate::context::Context;

/// Power iteration stops when no coordinate of the unit axis moves more than this.
const SETTLED: f64 = 1e-10;
/// It settles slowly only where two axes explain about as much, and then either will do.
const MOST_ITERATIONS: usize = 200;

/// Each level's position along the axis. `levels` holds each row's level, below `count`.
pub(super) fn projections(context: &Context<'_>, levels: &[u32], count: usize) -> Vec<f64> {
    let (node, joint) = (context.node, context.search.criterion.joint());
    // Only the pairs of level and class that occur, so that nothing is levels × classes.
    let (mut pairs, mut weights) = (Vec::new(), vec![0.0; count]);
    for (&level, member) in levels.iter().zip(node.members()) {
        let pair = |(axis, amount): (usize, f64)| (level as usize, axis, member.weight * amount);
        match joint {
            Some(joint) => pairs.extend(joint.point(member, &node.members()[0]).map(pair)),
            None => pairs.push(pair((node.label(member), 1.0))),
        }
    }
    pairs.sort_by_key(|&(level, label, _)| (level, label));
    pairs.dedup_by(|next, kept| {
        let same = (next.0, next.1) == (kept.0, kept.1);
        kept.2 += if same { next.2 } else { 0.0 };
        same
    });
    match joint {
        Some(_) => (levels.iter().zip(node.members()))
            .for_each(|(&at, it)| weights[at as usize] += it.weight),
        None => pairs.iter().for_each(|&(level, _, weight)| weights[level] += weight),
    }
    let total: f64 = weights.iter().sum();

    let (mut random, axes) =
        (Random::new(0), joint.map_or(node.lane_classes().len(), |it| it.lanes));
    let mut axis: Vec<f64> = (0..axes).map(|_| random.unit()).collect();
    let (mut next, mut projections) = (axis.clone(), vec![0.0; count]);
    for _ in 0..MOST_ITERATIONS {
        projections.fill(0.0);
        pairs.iter().for_each(|&(level, label, weight)| projections[level] += weight * axis[label]);
        let centre = projections.iter().sum::<f64>() / total;
        projections
            .iter_mut()
            .zip(&weights)
            .for_each(|(along, weight)| *along = *along / weight - centre);

        next.fill(0.0);
        pairs.iter().for_each(|&(level, label, weight)| next[label] += weight * projections[level]);
        let length = next.iter().map(|part| part * part).sum::<f64>().sqrt();
        next.iter_mut().for_each(|part| *part /= length);
        if !length.is_normal()
            || next.iter().zip(&axis).all(|(new, old)| (new - old).abs() <= SETTLED)
        {
            break;
        }
        std::mem::swap(&mut axis, &mut next);
    }
    projections
}
