//! Orders many categories along the first principal component of their class shares, as
//! Coppersmith, Hong and Hosking proposed. Several targets are taken as more classes, or their
//! means as shares.

use dt_core::internal::Random;

use crate::node::Node;
use crate::objective::Joint;

/// Power iteration stops when no coordinate of the unit axis moves more than this.
const SETTLED: f64 = 1e-10;
/// It settles slowly only where two axes explain about as much, and then either will do.
const MOST_ITERATIONS: usize = 200;

/// Each category's position along the axis. `of_member` holds each row's category, below `count`.
pub(super) fn projections(
    node: &Node,
    joint: Option<&Joint>,
    of_member: &[u32],
    count: usize,
) -> Vec<f64> {
    // Only the pairs of category and class that occur, so that nothing is categories × classes.
    let (mut pairs, mut weights) = (Vec::new(), vec![0.0; count]);
    for (&at, member) in of_member.iter().zip(node.members()) {
        let pair = |(axis, amount): (usize, f64)| (at as usize, axis, member.weight * amount);
        match joint {
            Some(joint) => pairs.extend(joint.point(member, &node.members()[0]).map(pair)),
            None => pairs.push(pair((node.label(member), 1.0))),
        }
    }
    pairs.sort_by_key(|&(category, label, _)| (category, label));
    pairs.dedup_by(|next, kept| {
        let same = (next.0, next.1) == (kept.0, kept.1);
        kept.2 += if same { next.2 } else { 0.0 };
        same
    });
    match joint {
        Some(_) => (of_member.iter().zip(node.members()))
            .for_each(|(&at, it)| weights[at as usize] += it.weight),
        None => pairs.iter().for_each(|&(category, _, weight)| weights[category] += weight),
    }
    let total: f64 = weights.iter().sum();

    let (mut random, axes) = (Random::new(0), joint.map_or(node.classes.len(), |it| it.lanes));
    let mut axis: Vec<f64> = (0..axes).map(|_| random.unit()).collect();
    let (mut next, mut projections) = (axis.clone(), vec![0.0; count]);
    for _ in 0..MOST_ITERATIONS {
        projections.fill(0.0);
        pairs.iter().for_each(|&(at, label, weight)| projections[at] += weight * axis[label]);
        let centre = projections.iter().sum::<f64>() / total;
        let places = projections.iter_mut().zip(&weights);
        places.for_each(|(along, weight)| *along = *along / weight - centre);

        next.fill(0.0);
        pairs.iter().for_each(|&(at, label, weight)| next[label] += weight * projections[at]);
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
