//! Several thresholds in one node, for as long as Fayyad and Irani's description-length rule
//! accepts another.

use dt_core::SplitCriterion;
use dt_core::criterion::{Entropy, Sums};

use super::{Scratch, sorted};
use crate::categorical::score_branches;
use crate::finding::Shape;
use crate::keys::Keys;
use crate::radix;
use crate::scan::Scan;
use crate::search::Context;

const MOST_INTERVALS: usize = 8;

/// Sorted rows between two cuts.
struct Part<'a> {
    items: &'a [u64],
    /// Its best cut, if that is accepted: the rows on the left, and the gain to the whole node.
    cut: Option<(usize, f64)>,
}

pub(super) fn search(
    at: &Context<'_>,
    keys: &Keys,
    scan: &mut Scan,
    scratch: &mut Scratch,
) -> Option<(f64, Shape)> {
    let known = sorted::begin(at, keys, f64::NEG_INFINITY, scan, scratch);
    let Scratch { items, cells, runs, .. } = scratch;
    let mut part = |items, must_pay: bool| {
        sorted::total(at, items, cells);
        scan.narrow(at, cells);
        runs.feed(at, items, scan);
        let cut = scan
            .finish()
            .map(|cut| (items.partition_point(|&item| radix::key(item) <= cut.key), cut.score));
        Part { items, cut: cut.filter(|&(left, _)| !must_pay || pays(at, items, left)) }
    };

    let mut parts = vec![part(&items[..known], false)];
    while parts.len() < MOST_INTERVALS {
        let cuts = parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.cut?)));
        let best =
            cuts.reduce(|best, next| if next.1.1 > best.1.1 + at.margin { next } else { best });
        let Some((index, (left, _))) = best else { break };
        let (left, right) = parts[index].items.split_at(left);
        parts.splice(index..=index, [part(left, true), part(right, true)]);
    }

    let mut branches = Vec::new();
    for part in &parts {
        sorted::total(at, part.items, cells);
        branches.extend_from_slice(cells);
    }
    let (score, weights) = score_branches(at, &branches, scan)?;
    let ends = parts.iter().filter_map(|part| part.items.last()).map(|&item| radix::key(item));
    Some((score, Shape::Intervals { keys: ends.take(parts.len() - 1).collect(), weights }))
}

/// Whether the bits that a cut saves exceed those that it takes to describe.
fn pays(at: &Context<'_>, items: &[u64], left: usize) -> bool {
    let [all, left, right] =
        [items, &items[..left], &items[left..]].map(|items| Classes::of(at, items));
    let saved =
        all.weight * all.entropy - left.weight * left.entropy - right.weight * right.entropy;
    // log₂(3ᵏ − 2), written so that many classes do not overflow it.
    let outcomes = all.count * libm::log2(3.0) + libm::log2(1.0 - 2.0 * libm::pow(3.0, -all.count));
    let tables = all.count * all.entropy - left.count * left.entropy - right.count * right.entropy;
    saved > libm::log2((all.weight - 1.0).max(1.0)) + outcomes - tables
}

struct Classes {
    weight: f64,
    entropy: f64,
    count: f64,
}

impl Classes {
    fn of(at: &Context<'_>, items: &[u64]) -> Self {
        let mut weights = vec![0.0; at.node.lane_classes().len()];
        for row in items.iter().map(|&item| radix::position(item)) {
            weights[at.node.labels[row] as usize] += at.node.weights[row] / at.node.scale;
        }
        let weight = weights.iter().sum();
        let count = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
        Self { weight, entropy: Entropy::new().impurity(Sums::new(weight, &weights)), count }
    }
}
