//! A model reduced to what every format can say: two-way forks, and the ends they lead to.

use std::collections::BTreeSet;
use std::ops::Range;

use dt_model::internal::{Combination, Decision};
use dt_model::{
    Condition, Derived, Field, Label, Model, Node, Nodes, Offset, Route, Schema, Side, Statistic,
};

/// A probability of at least this share of the highest is tied with it, as in
/// [`dt_model::dt_core::internal::first_highest`].
pub(crate) const TIED_SHARE: f64 = 1.0 - dt_core::internal::TIE_MARGIN;

/// Where a row can be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Fork(usize),
    End(usize),
}

/// A question about a known value: a number, or a level's code.
#[derive(Clone, Debug)]
pub(crate) enum Test {
    AtMost(f64),
    Among(Box<[u32]>),
}

/// One way out of a fork.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    pub(crate) to: Place,
    /// The share of a row that goes this way if its value is missing. The shares of a fork need
    /// not add up to 1: a node of many branches becomes several forks, which pass the whole row
    /// down both arms until the last one gives each child its share.
    pub(crate) gap: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Fork {
    pub(crate) column: usize,
    pub(crate) test: Test,
    pub(crate) yes: Arm,
    pub(crate) no: Arm,
}

impl Fork {
    /// Its threshold, if any value is above it.
    pub(crate) fn threshold(&self) -> Option<f64> {
        match self.test {
            Test::AtMost(top) if top < f64::INFINITY => Some(top),
            _ => None,
        }
    }
}

/// A node where a row can stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End<'a> {
    pub(crate) tree: usize,
    /// The first sum that its numbers add to.
    slot: usize,
    node: Node<'a>,
}

impl End<'_> {
    /// What a whole row adds to its sums: each class's probability, or its numbers.
    pub(crate) fn amounts(self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let node = self.node;
        let classes = node.class_totals().iter();
        let shares = classes.map(move |class| (class.class as usize, class.weight / node.weight()));
        shares.chain(
            (self.slot..).zip(node.number().into_iter().chain(node.vector().iter().copied())),
        )
    }

    /// The same for each of so many sums, whether it adds to them or not.
    pub(crate) fn all_amounts(self, slots: usize) -> Vec<f64> {
        let mut amounts = vec![0.0; slots];
        self.amounts().for_each(|(slot, amount)| amounts[slot] = amount);
        amounts
    }
}

#[derive(Debug)]
pub(crate) struct Plan<'a> {
    pub(crate) schema: &'a Schema,
    /// From a row's sums to its prediction.
    pub(crate) combination: Combination<'a>,
    pub(crate) decision: &'a Decision,
    pub(crate) offset: Option<Offset>,
    pub(crate) quantiles: &'a [f64],
    /// The columns that some fork tests and the sources of those that are derived, in rising order.
    pub(crate) columns: Vec<usize>,
    /// Where each tree starts.
    pub(crate) roots: Vec<Place>,
    /// Each comes after the forks that it leads to.
    pub(crate) forks: Vec<Fork>,
    /// In the order in which the model adds them up, so that a format can round alike.
    pub(crate) ends: Vec<End<'a>>,
    /// Whether a missing value can divide a row among several ends of one tree.
    pub(crate) divides_rows: bool,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let tested = model.all_tested();
        let mut plan = Self {
            schema: model.schema(),
            combination: model.combination(),
            decision: model.decision(),
            offset: model.offset(),
            quantiles: model.quantiles(),
            columns: (0..tested.len()).filter(|&column| tested[column]).collect(),
            roots: Vec::new(),
            forks: Vec::new(),
            ends: Vec::new(),
            divides_rows: false,
        };
        model.trees().iter().for_each(|nodes| plan.add_tree(nodes));
        plan
    }

    /// Whether the prediction is the mean of the trees' answers, with no start and no link.
    pub(crate) fn is_mean(&self) -> bool {
        self.combination.start.is_empty()
    }

    /// How many sums a row has.
    pub(crate) fn slots(&self) -> usize {
        if self.is_mean() { self.labels().len().max(1) } else { self.combination.start.len() }
    }

    /// In a single tree, the number or the probabilities for a row that comes whole to an end.
    pub(crate) fn answer(&self, end: End<'_>) -> Vec<f64> {
        let mut answer = end.all_amounts(self.slots());
        self.decision.calibrate(&mut answer);
        answer
    }

    /// One numbering of all places: the ends, then the forks.
    pub(crate) fn number(&self, place: Place) -> usize {
        match place {
            Place::End(end) => end,
            Place::Fork(fork) => self.ends.len() + fork,
        }
    }

    /// The positions of a tree's forks. They follow those of the trees before it, and end in its root.
    pub(crate) fn forks_of(&self, tree: usize) -> Range<usize> {
        let count = |roots: &[Place]| {
            let after = |root: &Place| if let Place::Fork(it) = root { Some(it + 1) } else { None };
            roots.iter().rev().find_map(after).unwrap_or(0)
        };
        count(&self.roots[..tree])..count(&self.roots[..=tree])
    }

    /// The position of a fork's column among [`Self::columns`].
    pub(crate) fn input_of(&self, fork: &Fork) -> usize {
        self.input(fork.column)
    }

    /// The position of one of [`Self::columns`].
    pub(crate) fn input(&self, column: usize) -> usize {
        self.columns.partition_point(|&other| other < column)
    }

    /// The field of each of [`Self::columns`].
    pub(crate) fn fields(&self) -> impl Iterator<Item = &'a Field> {
        self.columns.iter().map(|&column| &self.schema.all_fields()[column])
    }

    /// How many categories a column has.
    pub(crate) fn categories(&self, column: usize) -> usize {
        self.schema.all_fields()[column].levels().map_or(0, |levels| levels.names().len())
    }

    /// A statistic's entries with one number for a key: the code, or for a pair `a × width + b`.
    pub(crate) fn keyed(&self, statistic: &Statistic) -> (Option<usize>, Vec<(usize, f64)>) {
        let width = statistic.sources().get(1).map(|&second| self.categories(second));
        let key = |[a, b]: [u32; 2]| a as usize * width.unwrap_or(1) + b as usize;
        (width, statistic.entries().iter().map(|&(codes, value)| (key(codes), value)).collect())
    }

    /// The columns whose categories are the key of a tested statistic.
    pub(crate) fn key_columns(&self) -> BTreeSet<usize> {
        let derived = self.fields().filter_map(Field::derived).flat_map(Derived::sources);
        derived.copied().filter(|&source| self.schema.fields()[source].levels().is_some()).collect()
    }

    /// The [thresholds](Fork::threshold) on each of [`Self::columns`].
    pub(crate) fn thresholds(&self) -> Vec<Vec<f64>> {
        let mut thresholds = vec![Vec::new(); self.columns.len()];
        self.forks.iter().for_each(|fork| thresholds[self.input_of(fork)].extend(fork.threshold()));
        thresholds
    }

    /// The labels of the classes; none for a numeric target.
    pub(crate) fn labels(&self) -> &'a [Label] {
        self.schema.classes().map_or(&[], |classes| classes.labels())
    }

    /// The labels as integers, if they all are. An output has one type, so others become text.
    pub(crate) fn integer_labels(&self) -> Option<Vec<i64>> {
        let integer = |label: &Label| match label {
            Label::Integer(number) => Some(*number),
            Label::Text(_) => None,
        };
        self.labels().iter().map(integer).collect()
    }

    fn add_tree(&mut self, nodes: &'a Nodes) {
        let tree = self.roots.len();
        let slot = self.combination.score_of(tree);
        let mut places = vec![Place::End(0); nodes.count()];
        for (node, _) in nodes.walk() {
            if node.condition().is_none_or(|test| matches!(*test, Condition::Multiway { .. })) {
                places[node.id().index()] = Place::End(self.ends.len());
                self.ends.push(End { tree, slot, node });
            }
        }
        for node in nodes.iter().rev() {
            if let Some(condition) = node.condition() {
                let (at, arms) = (node.id().index(), arms(node, &condition, &places));
                places[at] = self.add_condition(&condition, arms, places[at]);
            }
        }
        self.roots.push(places[0]);
    }

    /// `stop` is the node's own end, if a row can stop there.
    fn add_condition(&mut self, condition: &Condition, arms: Vec<Arm>, stop: Place) -> Place {
        let column = condition.column();
        self.divides_rows |= condition.route(f64::NAN) == Route::All;
        match condition {
            Condition::Threshold { threshold, .. } => self.add_search(column, &[*threshold], arms),
            Condition::Intervals { thresholds, .. } => self.add_search(column, thresholds, arms),
            Condition::Subset { levels, others, .. } => {
                let listed = usize::from(*others == Side::Left);
                self.add_fork(column, Test::Among(levels.clone()), arms[listed], arms[1 - listed])
            }
            Condition::Multiway { levels, .. } => {
                let codes: Vec<f64> = levels.iter().map(|&level| level.into()).collect();
                let yes = Arm { to: self.add_search(column, &codes, arms), gap: 1.0 };
                let no = Arm { to: stop, gap: 0.0 };
                self.add_fork(column, Test::Among(levels.clone()), yes, no)
            }
            _ => unreachable!("a valid model has no other condition"),
        }
    }

    /// A binary search among `arms`, of which each but the last takes values up to its `top`.
    fn add_search(&mut self, column: usize, tops: &[f64], mut arms: Vec<Arm>) -> Place {
        let mut width = 1;
        while width < arms.len() {
            for high in (width..arms.len()).step_by(2 * width) {
                let (low, test) = (high - width, Test::AtMost(tops[high - 1]));
                arms[low] =
                    Arm { to: self.add_fork(column, test, arms[low], arms[high]), gap: 1.0 };
            }
            width *= 2;
        }
        arms[0].to
    }

    fn add_fork(&mut self, column: usize, test: Test, yes: Arm, no: Arm) -> Place {
        self.forks.push(Fork { column, test, yes, no });
        Place::Fork(self.forks.len() - 1)
    }
}

/// An arm for each branch of a node whose children already have their `places`.
fn arms(node: Node<'_>, condition: &Condition, places: &[Place]) -> Vec<Arm> {
    let missing = condition.route(f64::NAN);
    let arm = |(branch, (child, share)): (usize, (Node<'_>, f64))| Arm {
        to: places[child.id().index()],
        gap: if missing == Route::All {
            share
        } else {
            f64::from(missing == Route::Branch(branch))
        },
    };
    node.shares().enumerate().map(arm).collect()
}

#[cfg(test)]
mod tests {
    use dt_boost::BoostLearner;
    use dt_boost::loss::Poisson;
    use dt_ensemble::ForestLearner;
    use dt_model::{Dataset, Link, Model};
    use dt_tree::TreeLearner;

    use super::*;

    /// Every kind of column, with gaps, and a target that takes many splits.
    fn data(classes: Option<u32>) -> Dataset {
        let rows = || 0..400_u32;
        let size = |row: u32| if row % 11 == 3 { f64::NAN } else { f64::from(row * 37 % 101) };
        let job = |row: u32| (row % 13 != 5).then(|| format!("job {}", row * row % 17));
        let town = |row: u32| format!("town {}", row % 7);
        let target = |row: u32| (row * 37 % 101 / 20 + u32::from(row % 7 < 3) * row % 3) % 4;
        let columns = Dataset::builder()
            .numeric("size", rows().map(size))
            .categorical("job", rows().map(job))
            .categorical("town", rows().map(town));
        match classes {
            None => columns.numbers("y", rows().map(|row| f64::from(target(row)) / 3.0)),
            Some(count) => columns.classes("y", rows().map(|row| target(row) % count)),
        }
        .build()
        .unwrap()
    }

    /// What a format is meant to do with a plan.
    fn follow(plan: &Plan<'_>, row: &[f64]) -> Vec<f64> {
        let mut pending: Vec<_> = plan.roots.iter().map(|&root| (root, 1.0)).collect();
        let mut reached = Vec::new();
        while let Some((place, share)) = pending.pop() {
            let Place::Fork(fork) = place else {
                reached.push((plan.number(place), share));
                continue;
            };
            let Fork { column, test, yes, no } = &plan.forks[fork];
            let holds = match test {
                Test::AtMost(top) => row[*column] <= *top,
                Test::Among(codes) => codes.contains(&(row[*column] as u32)),
            };
            if row[*column].is_nan() {
                let arms = [yes, no].into_iter().filter(|arm| arm.gap > 0.0);
                pending.extend(arms.map(|arm| (arm.to, share * arm.gap)));
            } else {
                pending.push((if holds { yes.to } else { no.to }, share));
            }
        }
        reached.sort_by_key(|&(end, _)| end);
        let mut sums = vec![0.0; plan.slots()];
        for (end, share) in reached {
            plan.ends[end].amounts().for_each(|(slot, amount)| sums[slot] += share * amount);
        }
        plan.combination.scores(&mut sums);
        sums.resize(plan.labels().len().max(1), 0.0);
        plan.combination.link.apply(&mut sums);
        sums
    }

    /// The model's plan, once it has given the model's bits on a grid of rows.
    fn checked(model: &Model) -> Plan<'_> {
        let plan = Plan::new(model);
        let values = |count: u32| (0..count).map(f64::from).chain([f64::NAN]);
        let mut expected = vec![0.0; plan.labels().len().max(1)];
        for size in values(68).map(|step| step * 1.5) {
            for row in values(9).flat_map(|job| values(7).map(move |town| [size, job, town])) {
                model.predict_row(&row, &mut expected).unwrap();
                assert_eq!(follow(&plan, &row), expected, "{row:?}");
            }
        }
        plan
    }

    #[test]
    fn a_plan_gives_the_bits_that_the_model_gives() {
        let learners = [
            (TreeLearner::cart(), None, false),
            (TreeLearner::cart(), Some(4), false),
            (TreeLearner::id3().multi_interval(true), Some(4), true),
            (TreeLearner::c45(), Some(4), true),
        ];
        for (learner, classes, divides_rows) in learners {
            let data = data(classes);
            let tree = Model::from(learner.fit(&data).unwrap());
            let forest = Model::from(ForestLearner::new(learner).trees(4).fit(&data).unwrap());
            for model in [tree, forest] {
                assert_eq!(checked(&model).divides_rows, divides_rows);
            }
        }
    }

    #[test]
    fn a_plan_gives_the_bits_of_a_boosted_model_under_each_link() {
        let learner = || BoostLearner::new().rounds(3).max_leaves(6);
        let learners = [
            (learner(), None, Link::Identity),
            (learner().loss(Poisson), None, Link::Exp),
            (learner(), Some(2), Link::Logistic),
            (learner(), Some(3), Link::Softmax),
        ];
        for (learner, classes, link) in learners {
            let model = Model::from(learner.fit(&data(classes)).unwrap());
            assert_eq!(checked(&model).combination.link, link);
        }
    }
}
