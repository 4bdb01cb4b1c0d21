//! A tidy layout, after Reingold and Tilford: subtrees are pushed together until their outlines
//! touch, and a parent is centred over its children. It takes linear time.

use std::mem;

/// The outline of one or more neighbouring subtrees.
#[derive(Debug, Default)]
struct Contour {
    /// The left and right end of each level, deepest first, so that a parent is a push.
    levels: Vec<(f64, f64)>,
    /// Added to every end, so that a move costs nothing.
    shift: f64,
}

impl Contour {
    fn top_down(&self) -> impl Iterator<Item = (f64, f64)> {
        self.levels.iter().rev().map(|&(left, right)| (left + self.shift, right + self.shift))
    }

    /// Puts `next` to the right, as close as it goes, and returns how far that moved it.
    fn append(&mut self, mut next: Self, gap: f64) -> f64 {
        let pushes = self.top_down().zip(next.top_down()).map(|(own, next)| own.1 + gap - next.0);
        let moved = pushes.reduce(f64::max).unwrap_or(0.0);
        next.shift += moved;
        // Only the levels of the shallower one are touched.
        if next.levels.len() > self.levels.len() {
            mem::swap(self, &mut next);
        }
        for (own, (left, right)) in self.levels.iter_mut().rev().zip(next.top_down()) {
            *own = (own.0.min(left - self.shift), own.1.max(right - self.shift));
        }
        moved
    }
}

/// The centre of each box, with the leftmost edge at 0. Boxes are given by their parent and
/// width; a parent comes before its children, and they come from left to right.
pub(super) fn centres(boxes: &[(Option<usize>, f64)], gap: f64) -> Vec<f64> {
    let mut children = vec![Vec::new(); boxes.len()];
    for (child, &(parent, _)) in boxes.iter().enumerate() {
        parent.into_iter().for_each(|parent| children[parent].push(child));
    }
    let mut contours: Vec<Contour> = boxes.iter().map(|_| Contour::default()).collect();
    // First from the parent's centre, then from the picture's edge.
    let mut centres = vec![0.0; boxes.len()];
    for (node, children) in children.iter().enumerate().rev() {
        let mut contour = Contour::default();
        for &child in children {
            centres[child] = contour.append(mem::take(&mut contours[child]), gap);
        }
        let middle = children.last().map_or(0.0, |&last| centres[last] / 2.0);
        children.iter().for_each(|&child| centres[child] -= middle);
        contour.shift -= middle;
        let half = boxes[node].1 / 2.0;
        contour.levels.push((-half - contour.shift, half - contour.shift));
        contours[node] = contour;
    }
    for (node, &(parent, _)) in boxes.iter().enumerate() {
        centres[node] += match parent {
            Some(parent) => centres[parent],
            None => -contours[node].top_down().map(|ends| ends.0).fold(0.0, f64::min),
        };
    }
    centres
}

#[cfg(test)]
mod tests {
    use dt_core::internal::Random;

    use super::*;

    #[test]
    fn a_leaf_sits_above_its_neighbours_grandchildren() {
        let boxes = [None, Some(0), Some(0), Some(2), Some(2)].map(|parent| (parent, 10.0));
        assert_eq!(centres(&boxes, 2.0), [11.0, 5.0, 17.0, 11.0, 23.0]);
    }

    #[test]
    fn boxes_of_one_depth_keep_their_order_and_their_gap() {
        for seed in 0..200 {
            let mut random = Random::new(seed);
            let (mut boxes, mut depths, mut path) = (vec![(None, 30.0)], vec![0], vec![0]);
            for node in 1..60 {
                path.truncate(path.len() - random.below(path.len().min(3)));
                boxes.push((path.last().copied(), 5.0 + 100.0 * random.unit()));
                depths.push(path.len());
                path.push(node);
            }
            let mut free = vec![0.0; boxes.len()];
            for (node, centre) in centres(&boxes, 4.0).into_iter().enumerate() {
                assert!(centre - boxes[node].1 / 2.0 >= free[depths[node]] - 1e-9, "seed {seed}");
                free[depths[node]] = centre + boxes[node].1 / 2.0 + 4.0;
            }
        }
    }
}
