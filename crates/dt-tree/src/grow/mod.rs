//! The one grower. It decides which nodes to split; `dt-split` decides how.

mod best_first;
mod columns;
mod depth_first;
mod lookahead;
mod plan;
mod progress;
mod sketch;
mod small;
mod stopping;

use dt_core::internal::mix;
use dt_core::{Condition, Error, Observer, Result};
use dt_model::{ClassTotal, Nodes, Value};
use dt_split::internal::{Node, NodeRows, Objective, Search, Winner, Workspace};

use crate::internal::{Prepared, Settings};
pub use best_first::{Growth, best_first};
pub use columns::Columns;
use plan::Plan;
use progress::Progress;
use stopping::Stopping;

/// A node's columns are searched in parallel only from this many values on.
const PARALLEL_VALUES: usize = 1 << 15;

pub(crate) fn grow(
    prepared: &Prepared,
    weights: &[f64],
    seed: u64,
    in_parallel: bool,
    observer: &dyn Observer,
) -> Result<Nodes> {
    let rows = NodeRows::new(prepared.data(), weights);
    if rows.size() == 0 {
        return Err(Error::NoRows);
    }
    let root = Bud { rows, path: Path { depth: 0, seed } };
    let grower =
        |root: &Bud| Grower::new(prepared, &prepared.settings, root, in_parallel, observer);
    let nodes = match prepared.settings.max_leaves {
        _ if prepared.settings.lookahead => lookahead::grow(prepared, root, in_parallel, observer)?,
        Some(limit) => {
            best_first::grow(&grower(&root), (root, &Plan::Greedy), limit, &mut Tools::default())?
                .nodes
        }
        None => depth_first::grow(&grower(&root), root)?,
    };
    observer.progress(1.0);
    Ok(nodes)
}

/// What the threads that grow one tree share.
struct Grower<'a> {
    prepared: &'a Prepared,
    search: Search<'a>,
    stopping: Stopping<'a>,
    progress: Progress<'a>,
    threads: usize,
    training_rows: usize,
}

/// A node that is yet to be grown.
#[derive(Clone)]
struct Bud {
    rows: Box<NodeRows>,
    path: Path,
}

/// Where a node is in its tree.
#[derive(Clone, Copy)]
struct Path {
    depth: usize,
    /// It follows from the path to the node, so draws do not depend on the order of growth.
    seed: u64,
}

impl Path {
    #[inline(always)]
    fn child(self, branch: usize) -> Self {
        Self { depth: self.depth + 1, seed: mix(self.seed, branch as u64) }
    }
}

/// One thread's scratch space.
#[derive(Default)]
pub(crate) struct Tools {
    pub(crate) node: Node,
    work: Box<Workspace>,
    columns: Columns,
    small: small::Tools,
    classes: Vec<ClassTotal>,
    /// Progress that is not yet reported.
    done: f64,
}

impl<'a> Grower<'a> {
    /// For the tree of a `root`, under the prepared `settings` or others with looser limits.
    fn new(
        prepared: &'a Prepared,
        settings: &'a Settings,
        root: &Bud,
        in_parallel: bool,
        observer: &'a dyn Observer,
    ) -> Self {
        let mut stopping = Stopping::new(settings, &root.rows);
        stopping.rules.level_charge *= prepared.share_of_chance;
        let objective = Objective::new(prepared.data(), &prepared.criterion);
        let is_free = settings.increasing.is_empty() && settings.decreasing.is_empty();
        Self {
            prepared,
            search: Search::new(
                &prepared.table,
                objective,
                stopping.rules,
                prepared.searched_columns,
            )
            .with_directions(if is_free { &[] } else { &prepared.directions }),
            progress: Progress::new(observer),
            stopping,
            threads: if in_parallel { rayon::current_num_threads() } else { 1 },
            training_rows: root.rows.size(),
        }
    }

    /// Loads a bud into `tools`, and finds its split unless it is to be a leaf.
    #[inline(always)]
    fn examine(&self, Bud { rows, path }: Bud, tools: &mut Tools) -> Result<Option<Winner>> {
        let prepared = self.prepared;
        tools.node.load(&self.search.objective, rows)?;
        let node = tools.node.summary();
        let may_split = self.stopping.may_split(&node, path.depth);
        let split = if may_split && !self.stopping.is_nearly_pure(&tools.node) {
            let (rows, wanted) = (node.size, prepared.searched_columns);
            self.progress.check(rows)?;
            // Further down, whole subtrees keep the threads busy, unless they must take turns.
            let takes_turns = prepared.settings.max_leaves.is_some() || prepared.settings.lookahead;
            let is_alone = rows * self.threads > self.training_rows || takes_turns;
            let in_parallel = self.threads > 1 && is_alone && rows * wanted >= PARALLEL_VALUES;
            let Tools { node, columns, work, .. } = tools;
            let turns = columns.draw(prepared.column_counts, wanted, path.seed);
            self.search.best_split(node, turns, path.seed, in_parallel, work)?
        } else {
            None
        };
        let split = split.filter(|split| self.stopping.accepts((split.score, split.gain), &node));
        if split.is_none() {
            self.progress.add(self.stopping.weighted(1.0, node.weight), &mut tools.done);
        }
        Ok(split)
    }

    /// As [`examine`](Self::examine), but takes the `given` split unless the rules forbid it.
    fn examine_given(
        &self,
        Bud { rows, path }: Bud,
        given: &Condition,
        tools: &mut Tools,
    ) -> Result<Option<Winner>> {
        tools.node.load(&self.search.objective, rows)?;
        let node = tools.node.summary();
        if self.stopping.may_split(&node, path.depth)
            && let Some(split) = self.search.given_split(&mut tools.node, given, &mut tools.work)?
            && self.stopping.accepts((split.score, split.gain), &node)
        {
            return Ok(Some(split));
        }
        self.examine(Bud { rows: tools.node.take_rows(), path }, tools)
    }

    /// Divides the bud that was last examined, and pushes its children, the first one last.
    #[inline(always)]
    fn divide(
        &self,
        path: Path,
        winner: Winner,
        tools: &mut Tools,
        children: &mut Vec<Bud>,
    ) -> Condition {
        let are_searched = self.stopping.levels_below(path.depth) > 1;
        self.search.divide(
            &mut tools.node,
            winner,
            are_searched,
            &mut tools.work,
            |branch, rows| {
                children.push(Bud { rows, path: path.child(branch) });
            },
        )
    }
}

impl Tools {
    /// The classes of the node that was last examined.
    fn classes(&mut self) -> &[ClassTotal] {
        let totals = self.node.class_totals().map(|(class, weight)| ClassTotal { class, weight });
        self.classes.clear();
        self.classes.extend(totals);
        &self.classes
    }

    /// Its value.
    pub(crate) fn value(&mut self) -> Value<'_> {
        value(self.node.value, self.classes())
    }
}

#[inline]
fn value(number: f64, classes: &[ClassTotal]) -> Value<'_> {
    if classes.is_empty() { Value::Number(number) } else { Value::Classes(classes) }
}
