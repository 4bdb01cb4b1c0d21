//! The splits that each kind of column offers.

mod chance;
mod intervals;
mod levels;
mod medians;
mod multiway;
mod principal;
mod random;
mod subset;

use dt_core::criterion::C45_SLACK;
pub(crate) use levels::Levels;

use crate::context::Context;
use crate::judge::Judge;
use crate::scan::{GROUP, Histogram, Scan, ScanKind, Technique, fill};
use crate::search::Workspace;
use crate::standings::{Shape, Standings, Turn};

impl Workspace {
    /// Searches columns until `wanted` were not constant, and returns how many were not.
    pub(crate) fn search(
        &mut self,
        context: &Context<'_>,
        turns: &mut impl Iterator<Item = Turn>,
        wanted: usize,
    ) -> usize {
        let rules = context.rules;
        let is_plain = !rules.random && !rules.multi_interval;
        let takes_whole_lists = is_plain && Judge::takes_whole_lists(context);
        // The columns whose histograms wait to be filled together.
        let (mut group, mut grouped, mut searched) = ([Turn::default(); GROUP], 0, 0);
        while searched < wanted
            && let Some(turn) = turns.next()
        {
            let column = context.table.column(turn.column);
            let kind =
                (is_plain && column.is_numeric).then(|| context.chooser.scan_of_column(column));
            let joins =
                kind == Some(ScanKind::Histogram) && kept_histogram(context, turn.column).is_none();
            if joins {
                group[grouped] = turn;
                grouped += 1;
            }
            if grouped > 0 && (!joins || grouped == GROUP.min(wanted - searched)) {
                searched += self.search_group(context, &group[..std::mem::take(&mut grouped)]);
            }
            searched += usize::from(match kind {
                _ if joins => false,
                Some(ScanKind::List) => self.search_list(context, turn, takes_whole_lists),
                _ => self.search_other(context, turn),
            });
            if self.judge.is_busy() && self.judge.is_unbeatable(context) {
                break;
            }
        }
        if grouped > 0 {
            searched += self.search_group(context, &group[..grouped]);
        }
        enter_verdicts(context, &mut self.judge, &mut self.standings);
        searched
    }

    #[inline(always)]
    fn search_list(&mut self, context: &Context<'_>, turn: Turn, takes_whole_lists: bool) -> bool {
        let is_kept = context.table.column(turn.column).place < context.chooser.lists;
        self.note(if is_kept { Technique::KeptList } else { Technique::SortedList });
        let Self { scans, judge, standings, .. } = self;
        let list = scans.list(context.table, context.node, turn.column);
        if !takes_whole_lists || !list.gaps().is_empty() {
            return threshold(context, turn, &Scan::List(list), judge, standings);
        }
        if !judge.is_busy() {
            judge.begin(context, standings.to_beat());
        }
        judge.hear_whole(context, turn, list.entries)
    }

    #[inline(never)]
    fn search_group(&mut self, context: &Context<'_>, turns: &[Turn]) -> usize {
        self.note(Technique::FilledHistogram);
        let (node, Self { scans, judge, standings, .. }) = (context.node, self);
        let columns =
            crate::kernels::each::<_, GROUP>(|at| turns.get(at).map_or(0, |turn| turn.column));
        scans.histograms.iter_mut().for_each(Vec::clear);
        let rows = (node.members(), &node.addends, &node.layout);
        fill(context.table, &columns[..turns.len()], rows, &mut scans.histograms);
        let search = |&(&turn, cells): &(&Turn, &Vec<f64>)| {
            threshold(
                context,
                turn,
                &Scan::Histogram(Histogram::new(cells, node)),
                judge,
                standings,
            )
        };
        turns.iter().zip(&scans.histograms).filter(search).count()
    }

    /// Tells whether the column counts as searched.
    #[inline(never)]
    fn search_other(&mut self, context: &Context<'_>, turn: Turn) -> bool {
        let (column, rules) = (context.table.column(turn.column), context.rules);
        if column.is_numeric
            && let Some(cells) = kept_histogram(context, turn.column)
        {
            let scan = Scan::Histogram(Histogram::new(cells, context.node));
            return threshold(context, turn, &scan, &mut self.judge, &mut self.standings);
        }
        enter_verdicts(context, &mut self.judge, &mut self.standings);
        match () {
            () if !column.is_numeric && rules.is_fractional() => {
                multiway::search(context, turn, self)
            }
            () if !column.is_numeric => subset::search(context, turn, self),
            () if rules.random => random::search(context, turn, self),
            () => intervals::search(context, turn, self),
        }
    }
}

#[inline(always)]
fn kept_histogram<'a>(context: &Context<'a>, column: usize) -> Option<&'a [f64]> {
    let from_last = context.table.numeric().len() - 1 - context.table.column(column).place;
    context.node.rows.kept.histogram(from_last)
}

/// Finds the best threshold of a numeric column, unless it is constant.
#[inline(never)]
fn threshold(
    context: &Context<'_>,
    turn: Turn,
    scan: &Scan<'_>,
    judge: &mut Judge,
    standings: &mut Standings,
) -> bool {
    if scan.is_constant() {
        return false;
    }
    if Judge::can_wait(context, scan) {
        if !judge.is_busy() {
            judge.begin(context, standings.to_beat());
        }
        judge.hear(context, turn, scan);
        return true;
    }
    enter_verdicts(context, judge, standings);
    if let Some(cut) = judge.best_cut(context, scan, standings.to_beat()) {
        let charge = context.charges_thresholds.then(|| judge.charge(context, scan));
        if charge.is_none_or(|charge| cut.score - charge > C45_SLACK) {
            standings.enter(context, turn, cut.score, charge.unwrap_or(0.0), || Shape::Cut(cut));
        }
    }
    true
}

/// Enters the columns that were waiting.
#[inline]
fn enter_verdicts(context: &Context<'_>, judge: &mut Judge, standings: &mut Standings) {
    if judge.is_busy() {
        judge.verdicts(context, |turn, cut| {
            standings.enter(context, turn, cut.score, 0.0, || Shape::Cut(cut))
        });
    }
}
