//! Several targets in one tree. Each has lanes of its own, and the criterion's mean over them decides.

use std::ops::Range;
use std::sync::Arc;

use dt_core::criterion::{
    Choice, Contest, Partition, PrefixStatistic, Row, Shortcuts, Statistic, Sums,
};
use dt_core::{Dataset, SplitCriterion, Target, Task};

use crate::buffer::Buffer;
use crate::kernels::score::Scorer;
use crate::member::Member;

/// A criterion of one target, applied to several. It is for CART, whose splits have two branches.
pub(crate) struct Joint {
    inner: Arc<dyn Scorer>,
    /// Each target and its lanes. For numbers one more follows those, which carries the node's mean.
    parts: Vec<(Target, Range<usize>)>,
    /// The targets again, row after row.
    by_row: Vec<f64>,
    /// The target that each lane belongs to.
    owners: Vec<usize>,
    /// The lanes that a cut must sum up: all but those that cancel or carry a mean.
    pub(crate) summed: Vec<usize>,
    task: Task,
    pub(crate) lanes: usize,
}

impl Joint {
    pub(crate) fn new(inner: Arc<dyn Scorer>, data: &Dataset) -> Self {
        let (task, mut lanes, mut parts, mut owners) = (data.task(), 0, Vec::new(), Vec::new());
        for (_, target) in data.targets() {
            let own = match inner.statistic() {
                Statistic::Rows(statistic) => statistic.lanes(),
                Statistic::Prefixes(statistic) => statistic.lanes(),
                _ => target.classes().map_or(0, |classes| classes.labels().len()).max(2),
            };
            parts.push((target.clone(), lanes..lanes + own));
            lanes += own + usize::from(task == Task::Regression);
            owners.resize(lanes, parts.len() - 1);
        }
        let by_row =
            (0..data.rows()).flat_map(|row| parts.iter().map(move |it| it.0.value(row))).collect();
        let cancels =
            inner.shortcuts().last_lane_cancels && !matches!(inner.statistic(), Statistic::Classes);
        let needed = |(_, own): &(_, Range<usize>)| {
            own.start..(own.end - usize::from(cancels)).max(own.start + 1)
        };
        let summed = parts.iter().flat_map(needed).collect();
        Self { inner, parts, by_row, owners, summed, task, lanes }
    }

    /// Whether the members agree in every target.
    pub(crate) fn is_pure(&self, members: &[Member]) -> bool {
        members[1..].iter().all(|it| self.targets(it) == self.targets(&members[0]))
    }

    /// A row's number or class in each target.
    #[inline(always)]
    fn targets(&self, member: &Member) -> &[f64] {
        &self.by_row[member.row as usize * self.parts.len()..][..self.parts.len()]
    }

    /// Writes what each member adds to each lane, member after member.
    pub(crate) fn write(&self, members: &[Member], out: &mut [f64], spare: &mut Buffer<f64>) {
        let (means, statistic) = (spare.zeros(self.parts.len()), self.inner.statistic());
        if self.task == Task::Regression {
            self.find_means(members, means);
        }
        for (member, out) in members.iter().zip(out.chunks_exact_mut(self.lanes)) {
            let (weight, targets) = (member.weight, self.targets(member).iter().zip(&*means));
            if matches!(statistic, Statistic::Moments) {
                for (out, (target, mean)) in out.as_chunks_mut().0.iter_mut().zip(targets) {
                    let first = weight * (target - mean);
                    *out = [first, first * (target - mean), weight * mean];
                }
                continue;
            }
            out.fill(0.0);
            for ((_, lanes), (&target, &mean)) in self.parts.iter().zip(targets) {
                let Statistic::Rows(statistic) = statistic else {
                    out[lanes.start + target as u32 as usize] = weight;
                    continue;
                };
                let row = Row::new(member.row as usize, weight, target);
                statistic.row(row, mean, &mut out[lanes.clone()]);
                if self.task == Task::Regression {
                    out[lanes.end] = weight * mean;
                }
            }
        }
    }

    /// As [`mean_of`] each target, into `means` that are 0.
    fn find_means(&self, members: &[Member], means: &mut [f64]) {
        let (first, mut weight) = (self.targets(&members[0]), 0.0);
        for member in members {
            weight += member.weight;
            for ((excess, target), first) in means.iter_mut().zip(self.targets(member)).zip(first) {
                *excess += member.weight * (target - first);
            }
        }
        means.iter_mut().zip(first).for_each(|(mean, first)| *mean = first + *mean / weight);
    }

    /// A member's targets as a point: each number, or 1 along the axis of each class. Axes are
    /// numbered as lanes are. Numbers are measured from those of `origin`, which keeps their digits.
    pub(crate) fn point(
        &self,
        member: &Member,
        origin: &Member,
    ) -> impl Iterator<Item = (usize, f64)> {
        let rows = [member, origin].map(|it| it.row as usize);
        self.parts.iter().map(move |(target, lanes)| {
            let [own, origin] = rows.map(|row| target.value(row));
            match self.task {
                Task::Regression => (lanes.start, own - origin),
                Task::Classification => (lanes.start + own as usize, 1.0),
            }
        })
    }

    /// The number of independent directions in which those points can differ.
    pub(crate) fn dimensions(&self) -> usize {
        let of = |target: &Target| target.classes().map_or(1, |it| it.labels().len() - 1);
        self.parts.iter().map(|(target, _)| of(target)).sum()
    }

    /// One target's part of some sums.
    #[inline]
    fn part<'a>(&self, sums: Sums<'a>, lanes: &Range<usize>) -> Sums<'a> {
        let carried = if self.task == Task::Regression { sums.lanes()[lanes.end] } else { 0.0 };
        let own = Sums::new(sums.weight(), &sums.lanes()[lanes.clone()]);
        own.at_node(&[], carried / sums.weight(), false)
    }

    fn mean_over_targets(&self, of: impl Fn(&Range<usize>) -> f64) -> f64 {
        self.parts.iter().map(|(_, lanes)| of(lanes)).sum::<f64>() / self.parts.len() as f64
    }
}

fn row_in(target: &Target, row: usize, weight: f64) -> Row {
    Row::new(row, weight, target.value(row))
}

/// It is exact where all the targets are equal.
fn mean_of(rows: impl Iterator<Item = Row> + Clone) -> f64 {
    let first = rows.clone().next().map_or(0.0, |row| row.target);
    let add =
        |(weight, sum), row: Row| (weight + row.weight, sum + row.weight * (row.target - first));
    let (weight, excess) = rows.fold((0.0, 0.0), add);
    first + excess / weight
}

impl SplitCriterion for Joint {
    fn statistic(&self) -> Statistic<'_> {
        match self.inner.statistic() {
            Statistic::Prefixes(_) => Statistic::Prefixes(self),
            _ => Statistic::Joint(self.task),
        }
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        self.mean_over_targets(|lanes| self.inner.impurity(self.part(sums, lanes)))
    }

    fn score(&self, split: Partition<'_>) -> f64 {
        self.mean_over_targets(|lanes| {
            let node = self.part(split.node(), lanes);
            let sides = [0, 1].map(|side| split.branches()[side]);
            let sides =
                sides.map(|it| node.of_part(it.weight(), &it.lanes()[lanes.clone()], false));
            self.inner.score(Partition::new(node, self.inner.impurity(node), &sides))
        })
    }

    fn gain_per_variance(&self, node: Sums<'_>, lane: usize) -> Option<f64> {
        let lanes = &self.parts[self.owners[lane]].1;
        let has_no_say = match self.inner.statistic() {
            Statistic::Classes => node.lanes()[lane] == 0.0,
            _ => lane + usize::from(self.inner.shortcuts().last_lane_cancels) >= lanes.end,
        };
        if has_no_say {
            return Some(0.0);
        }
        let own = self.inner.gain_per_variance(self.part(node, lanes), lane - lanes.start)?;
        Some(own / self.parts.len() as f64)
    }

    fn shortcuts(&self) -> Shortcuts {
        let mut shortcuts = self.inner.shortcuts();
        shortcuts.last_lane_cancels = false;
        shortcuts
    }

    fn choose(&self, contest: Contest<'_>) -> Option<Choice> {
        self.inner.choose(contest)
    }

    fn predicts_medians(&self) -> bool {
        self.inner.predicts_medians()
    }

    fn name(&self) -> &str {
        self.inner.name()
    }
}

impl PrefixStatistic for Joint {
    fn lanes(&self) -> usize {
        self.lanes
    }

    /// The criterion is given the rows in the order of each target in turn.
    fn prefixes(&self, rows: &[Row], order: &[u32], out: &mut [f64]) {
        let Statistic::Prefixes(statistic) = self.inner.statistic() else { return };
        let (mut places, mut own) =
            (vec![0; rows.len()], vec![0.0; order.len() * statistic.lanes()]);
        for (target, lanes) in &self.parts {
            let mut sorted =
                Vec::from_iter(rows.iter().map(|it| row_in(target, it.index, it.weight)).zip(0..));
            sorted.sort_by(|a, b| a.0.target.total_cmp(&b.0.target));
            let (sorted, positions): (Vec<Row>, Vec<usize>) = sorted.into_iter().unzip();
            (0..).zip(positions).for_each(|(place, position)| places[position] = place);
            let moved = Vec::from_iter(order.iter().map(|&position| places[position as usize]));
            statistic.prefixes(&sorted, &moved, &mut own);
            let (mean, mut weight) = (mean_of(sorted.iter().copied()), 0.0);
            for ((out, own), place) in
                out.chunks_mut(self.lanes).zip(own.chunks(lanes.len())).zip(moved)
            {
                weight += sorted[place as usize].weight;
                out[lanes.clone()].copy_from_slice(own);
                out[lanes.end] = weight * mean;
            }
        }
    }
}
