//! Moves each split to where its two subtrees, as they are, lose least (Carreira-Perpiñán and Tavallali,
//! 2018). A row's loss is its squared error or Brier score under any criterion, so a move is only a
//! proposal, which stands if the criterion agrees.

use dt_core::criterion::{Shortcuts, Statistic, Sums};
use dt_core::{Dataset, Result, Route, SplitCriterion};
use dt_model::{Node, Nodes};
use dt_split::Criterion;
use dt_split::internal::{Member, NodeRows, Objective, Search, Turn};

use super::drafts::Drafts;
use crate::grow::best_first::Grown;
use crate::grow::{Bud, Plan, Tools};

/// Later rounds of moves gain next to nothing.
const MOST_ROUNDS: usize = 4;

/// Moves the splits of a bud's tree for as long as that gains.
pub(super) fn settled(
    drafts: &Drafts<'_>,
    bud: &Bud,
    mut tree: Grown,
    leaves: usize,
) -> Result<Grown> {
    let data = drafts.grower.prepared.data();
    let (criterion, savings, tools) =
        (Disagreement.into(), vec![0.0; data.rows()], Tools::default());
    let mut mover = Mover { drafts, criterion, savings, tools };
    for _ in 0..MOST_ROUNDS {
        let plan =
            mover.moved(&Losses::new(data, &tree.nodes), tree.nodes.root(), bud.rows.clone())?;
        let next = drafts.grow(bud, &plan, leaves)?;
        if !drafts.beats(&next, &tree) {
            break;
        }
        tree = next;
    }
    Ok(tree)
}

struct Mover<'a> {
    drafts: &'a Drafts<'a>,
    criterion: Criterion,
    /// For each row of a node, what it saves by going left, from −1 to 1.
    savings: Vec<f64>,
    tools: Tools,
}

impl Mover<'_> {
    fn moved(&mut self, losses: &Losses<'_>, node: Node<'_>, rows: Box<NodeRows>) -> Result<Plan> {
        let (grower, Tools { node: loaded, work, .. }) = (&self.drafts.grower, &mut self.tools);
        if node.children().all(|child| child.is_leaf()) {
            return Ok(Plan::Greedy);
        }
        grower.progress.check(rows.size())?;
        let saving = |member| losses.of(node.child(1), member) - losses.of(node.child(0), member);
        let savings = Vec::from_iter(rows.members().iter().map(saving));
        let largest = savings.iter().fold(f64::MIN_POSITIVE, |most, it| it.abs().max(most));
        rows.members()
            .iter()
            .zip(savings)
            .for_each(|(it, own)| self.savings[it.row as usize] = own / largest);

        let (table, objective) =
            (&grower.prepared.table, Objective::of_numbers(&self.savings, &self.criterion));
        let search = Search::new(table, objective, grower.stopping.rules, table.width());
        loaded.load(&objective, rows)?;
        let winner = search.best_split(loaded, Turn::in_order(0..table.width()), 0, false, work)?;
        let Some(winner) = winner.filter(|it| it.gain > 0.0) else { return Ok(Plan::of(node)) };
        let mut sides: [Box<NodeRows>; 2] = Default::default();
        let split = search.divide(loaded, winner, true, work, |side, rows| sides[side] = rows);
        let saved = |it: &Member| it.weight * self.savings[it.row as usize];
        let is_crossed = usize::from(sides[0].members().iter().map(saved).sum::<f64>() < 0.0);
        let [left, right] = sides;
        let left = self.moved(losses, node.child(is_crossed), left)?;
        Ok(Plan::Split(
            split,
            [left, self.moved(losses, node.child(1 - is_crossed), right)?].into(),
        ))
    }
}

/// What a row loses in a subtree.
struct Losses<'a> {
    data: &'a Dataset,
    /// For each leaf of classes, what a row of each class loses there.
    by_class: Vec<Vec<f64>>,
}

impl<'a> Losses<'a> {
    fn new(data: &'a Dataset, nodes: &Nodes) -> Self {
        let of_leaf = |node: Node<'_>| {
            let shares =
                node.class_totals().iter().map(|it| (it.class as usize, it.weight / node.weight()));
            let squares = shares.clone().map(|(_, share)| share * share).sum();
            let mut losses = vec![squares; data.schema().class_count()];
            shares.for_each(|(class, share)| losses[class] -= 2.0 * share);
            losses
        };
        Self { data, by_class: nodes.iter().map(of_leaf).collect() }
    }

    fn of(&self, mut node: Node<'_>, member: &Member) -> f64 {
        let (columns, row) = (self.data.table().columns(), member.row as usize);
        while let Route::Branch(branch) = node.route(|column| columns[column].kept()[row]) {
            node = node.child(branch);
        }
        match node.number() {
            Some(number) => (number - self.data.target().value(row)).powi(2),
            None => self.by_class[node.id().index()][member.class as usize],
        }
    }
}

/// The decrease in this is what the sides of a split save if each goes the way that it leans.
struct Disagreement;

impl SplitCriterion for Disagreement {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Moments
    }

    #[inline]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        1.0 - (sums.node_mean() + sums.lanes()[0] / sums.weight()).abs()
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.concave().highest_wins().last_lane_cancels()
    }
}
