//! The training rows at a node as people would count them: with the class weights divided out.

use crate::dt_core::internal::first_highest;
use crate::{Node, Tree};

#[derive(Debug)]
pub struct Tally {
    pub rows: f64,
    /// Each class that is present, in rising order, with its rows.
    pub classes: Vec<(usize, f64)>,
    pub verdict: Verdict,
}

/// What a node predicts.
#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Class {
        class: usize,
        /// The class's share of the rows.
        share: f64,
        /// Whether another class would have been predicted without class weights.
        by_weight: bool,
    },
    /// The class that is followed through the tree, whether or not the node predicts it.
    Followed {
        class: usize,
        share: f64,
        /// The share as a multiple of the root's.
        lift: f64,
    },
    Number(f64),
}

impl Verdict {
    /// The share or the number.
    pub fn value(self) -> f64 {
        let (Self::Class { share: it, .. } | Self::Followed { share: it, .. } | Self::Number(it)) =
            self;
        it
    }
}

/// Makes the tallies of one tree.
#[derive(Debug)]
pub struct Counter<'a> {
    tree: &'a Tree,
    scale: f64,
    /// A class, and its share at the root.
    followed: Option<(usize, f64)>,
}

impl<'a> Counter<'a> {
    pub fn new(tree: &'a Tree, followed: Option<usize>) -> Self {
        let at_root =
            |class| (class, share_of(class, &Vec::from_iter(class_rows(tree, tree.root()))));
        Self { tree, scale: sample_scale(tree), followed: followed.map(at_root) }
    }

    pub fn tally(&self, node: Node<'_>) -> Tally {
        let Some(class) = self.class(node) else {
            let verdict = Verdict::Number(node.number().unwrap_or(f64::NAN));
            return Tally { rows: node.weight(), classes: Vec::new(), verdict };
        };
        let &Self { tree, scale, followed } = self;
        let classes: Vec<_> = class_rows(tree, node).map(|(at, rows)| (at, rows * scale)).collect();
        let rows: f64 = classes.iter().map(|entry| entry.1).sum();
        if let Some((class, at_root)) = followed {
            let share = share_of(class, &classes);
            let lift = if at_root > 0.0 { share / at_root } else { 1.0 };
            return Tally { rows, classes, verdict: Verdict::Followed { class, share, lift } };
        }
        let commonest = first_highest(classes.iter().map(|entry| entry.1));
        let by_weight =
            tree.decision().is_plain() && commonest.is_some_and(|at| classes[at].0 != class);
        let share = share_of(class, &classes);
        Tally { rows, classes, verdict: Verdict::Class { class, share, by_weight } }
    }

    /// What the model predicts for a row that ends at this node.
    fn class(&self, node: Node<'_>) -> Option<usize> {
        let decision = self.tree.decision();
        if decision.is_plain() {
            return node.class();
        }
        let mut shares = vec![0.0; self.tree.schema().class_count()];
        node.class_totals()
            .iter()
            .for_each(|it| shares[it.class as usize] = it.weight / node.weight());
        decision.calibrate(&mut shares);
        Some(decision.class(&shares))
    }
}

/// The share of one of some parts. Whatever the rounding, it is 1 only if the others are all 0.
pub fn share(own: f64, parts: impl Iterator<Item = f64> + Clone) -> f64 {
    let is_mixed = parts.clone().filter(|&part| part > 0.0).nth(1).is_some();
    (own / parts.sum::<f64>()).min(if is_mixed { 1f64.next_down() } else { 1.0 })
}

fn share_of(class: usize, classes: &[(usize, f64)]) -> f64 {
    let own = classes.iter().find(|entry| entry.0 == class).map_or(0.0, |entry| entry.1);
    share(own, classes.iter().map(|entry| entry.1))
}

/// A bootstrap draws by class weight but draws no more rows for it, so dividing the weights out
/// leaves the right shares of the wrong total. This restores the size of the sample.
fn sample_scale(tree: &Tree) -> f64 {
    let record = tree.record();
    let is_drawn = || record.settings.get("bootstrap").is_some_and(|kind| kind == "plain");
    if record.class_weights.is_none() || !is_drawn() {
        return 1.0;
    }
    tree.root().weight() / class_rows(tree, tree.root()).map(|entry| entry.1).sum::<f64>()
}

fn class_rows<'a>(tree: &'a Tree, node: Node<'a>) -> impl Iterator<Item = (usize, f64)> {
    let weights = tree.record().class_weights.as_deref();
    node.class_totals().iter().map(move |entry| {
        let class = entry.class as usize;
        let weight = weights.map(|weights| weights[class]).filter(|&weight| weight > 0.0);
        (class, entry.weight / weight.unwrap_or(1.0))
    })
}
