//! The one grower. It decides which nodes to split; `dt-split` decides how.

mod best_first;
mod columns;
mod depth_first;
mod partition;
mod progress;
mod stopping;

use dt_core::random::mix;
use dt_core::{Error, Observer, Result};
use dt_model::{ClassTotal, Nodes, Value};
use dt_split::internal::{Division, Member, Node, Search, Winner, Workspace};

use crate::Prepared;
use columns::Columns;
use partition::Rows;
use progress::Progress;
use stopping::Stopping;

/// A node's columns are searched in parallel only from this many cells on.
const PARALLEL_CELLS: usize = 1 << 15;

pub(crate) fn grow(
    prepared: &Prepared,
    weights: &[f64],
    seed: u64,
    in_parallel: bool,
    observer: &dyn Observer,
) -> Result<Nodes> {
    let mut members = members(prepared, weights);
    if members.is_empty() {
        return Err(Error::NoRows);
    }
    let stopping = Stopping::new(&prepared.learner, &members);
    let threads = if in_parallel { rayon::current_num_threads() } else { 1 };
    let grower = Grower {
        prepared,
        search: Search::new(&prepared.table, &prepared.criterion, stopping.rules),
        progress: Progress::new(observer),
        stopping,
        threads,
        training_rows: members.len(),
    };
    let root = Bud { rows: Rows::Range(&mut members), depth: 0, seed, share: 1.0 };
    let nodes = match prepared.learner.max_leaves {
        Some(limit) => best_first::grow(&grower, root, limit),
        None => depth_first::grow(&grower, root),
    }?;
    observer.progress(1.0);
    Ok(nodes)
}

/// The rows that have weight. A bootstrap leaves out a third at random, so no branch decides.
fn members(prepared: &Prepared, weights: &[f64]) -> Vec<Member> {
    let count = weights.iter().filter(|&&weight| weight > 0.0).count();
    let (mut members, mut kept) = (vec![Member::default(); count + 1], 0);
    for (row, &weight) in weights.iter().enumerate() {
        members[kept] = Member::new(prepared.data(), row, weight);
        kept += usize::from(weight > 0.0);
    }
    members.pop();
    members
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
struct Bud<'m> {
    rows: Rows<'m>,
    depth: usize,
    /// It follows from the path to the node, so draws do not depend on the order of growth.
    seed: u64,
    /// The node's part of the whole tree's work.
    share: f64,
}

/// One thread's scratch space.
#[derive(Default)]
struct Tools {
    node: Node,
    work: Workspace,
    columns: Columns,
    classes: Vec<ClassTotal>,
    /// Progress that is not yet reported.
    done: f64,
}

impl Grower<'_> {
    /// Loads a bud into `tools`, and finds its split unless it is to be a leaf.
    fn examine(&self, bud: &mut Bud<'_>, tools: &mut Tools) -> Result<Option<Winner>> {
        bud.rows.join();
        let (prepared, rows) = (self.prepared, bud.rows.len());
        tools.node.load(prepared.data(), &prepared.criterion, &mut bud.rows)?;
        let split = if self.stopping.may_split(&tools.node, bud.depth) {
            self.progress.check(rows)?;
            let wanted = prepared.searched_columns;
            // Further down, whole subtrees keep the threads busy, unless they must take turns.
            let is_alone =
                rows * self.threads > self.training_rows || prepared.learner.max_leaves.is_some();
            let in_parallel = self.threads > 1 && is_alone && rows * wanted >= PARALLEL_CELLS;
            let mut columns =
                tools.columns.draw(prepared.data().table().columns().len(), wanted, bud.seed);
            self.search.best_split(
                &mut tools.node,
                &mut columns,
                wanted,
                bud.seed,
                in_parallel,
                &mut tools.work,
            )?
        } else {
            None
        };
        let split = split.filter(|split| self.stopping.accepts(split, &tools.node));
        if split.is_none() {
            self.progress.add(bud.share, &mut tools.done);
        }
        Ok(split)
    }

    /// Divides the bud that was last examined, and pushes its children, the first one last.
    fn divide<'m>(
        &self,
        bud: Bud<'m>,
        winner: Winner,
        tools: &mut Tools,
        children: &mut Vec<Bud<'m>>,
    ) -> Division {
        let (first, Bud { mut rows, depth, seed, share }) = (children.len(), bud);
        let division = self.search.divide(&tools.node, winner, &mut rows, &mut tools.work);
        let mut total = 0;
        rows.share_out(&division, tools.work.branches(), |branch, rows| {
            total += rows.count();
            children.push(Bud { rows, depth: depth + 1, seed: mix(seed, branch as u64), share });
        });
        let per_row = (total as f64).recip();
        for child in &mut children[first..] {
            child.share *= child.rows.count() as f64 * per_row;
        }
        division
    }
}

impl Tools {
    /// The value of the node that was last examined.
    fn value(&mut self) -> Value<'_> {
        self.classes.clear();
        self.classes
            .extend(self.node.class_totals().map(|(class, weight)| ClassTotal { class, weight }));
        if self.classes.is_empty() {
            Value::Number(self.node.value())
        } else {
            Value::Classes(&self.classes)
        }
    }
}
