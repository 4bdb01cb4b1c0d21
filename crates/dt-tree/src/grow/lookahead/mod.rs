//! Grows a small tree as a whole. Every tree that is tried is a [`Plan`] of some splits, which the one
//! grower checks and finishes greedily.
//!
//! [`tries`] chooses each split from the top by the tree that it leads to, [`moves`] then fits the splits to
//! the subtrees below them, and [`two_levels`] finds the best of all trees of depth 2.

mod drafts;
mod moves;
mod tries;
mod two_levels;

use dt_core::internal::Random;
use dt_core::{Error, Observer, Result};
use dt_model::Nodes;
use dt_split::internal::NodeRows;

use super::{Bud, Plan};
use crate::internal::{Prepared, Settings};
use drafts::{Drafts, cost};

/// A table of more values is planned on a sample of so many, but of this many rows at least.
const SAMPLE_VALUES: usize = 1 << 20;
const FEWEST_SAMPLE_ROWS: usize = 4096;
/// How far a score may be from the decrease in impurity by rounding, as a share of the impurity.
const ROUNDING: f64 = 1e-6;

pub(super) fn grow(
    prepared: &Prepared,
    root: Bud,
    in_parallel: bool,
    observer: &dyn Observer,
) -> Result<Nodes> {
    let settings = &prepared.settings;
    let (leaves, quiet) = (settings.max_leaves.unwrap_or(usize::MAX), &OnlyCancels(observer));
    let drafts = |settings, root: &Bud| {
        Drafts::new(prepared, settings, root, in_parallel, [quiet, observer])
    };
    let unlimited = Settings {
        max_depth: Some(2),
        level_charge: Some(0.0),
        lookahead: true,
        ..Settings::default()
    };
    let plan = |drafts_of_root: &Drafts, root: &Bud| {
        let relaxed = drafts(&unlimited, root);
        check_impurity(&relaxed, root)?;
        match drafts_of_root.height {
            2 => two_levels::best([drafts_of_root, &relaxed], root, leaves),
            _ => tries::best(drafts_of_root, root, leaves, 1.0),
        }
    };

    let whole = drafts(settings, &root);
    let root = whole.with_scans(root)?;
    let greedy = whole.grow(&root, &Plan::Greedy, leaves)?;
    let share = FEWEST_SAMPLE_ROWS.max(SAMPLE_VALUES / prepared.table.width()) as f64
        / root.rows.size() as f64;
    let best = if share >= 1.0 {
        plan(&whole, &root)?
    } else {
        let (sample, scaled) = (sample_of(&root, share), scaled(settings, share));
        let of_sample = Drafts::new(prepared, &scaled, &sample, in_parallel, [quiet, observer]);
        let planned = plan(&of_sample, &of_sample.with_scans(sample)?)?;
        let tree = whole.grow(&root, &Plan::of(planned.nodes.root()), leaves)?;
        let tree = moves::settled(&whole, &root, tree, leaves)?;
        if whole.beats_chance(&root, &tree, &greedy) { tree } else { greedy.clone() }
    };
    // Scores are less any charge for many categories, so the higher one may leave more impurity.
    Ok(if cost(best.nodes.root()) <= cost(greedy.nodes.root()) { best } else { greedy }.nodes)
}

/// Refuses a criterion whose scores do not add up to what a tree removes of the impurity.
fn check_impurity(unlimited: &Drafts<'_>, root: &Bud) -> Result<()> {
    let stump = unlimited.grow(root, &Plan::Greedy, 2)?;
    let node = stump.nodes.root();
    let impurity = node.impurity().unwrap_or(0.0);
    if (impurity - cost(node) / node.weight() - stump.score).abs()
        <= ROUNDING * impurity.abs().max(ROUNDING)
    {
        return Ok(());
    }
    let name = unlimited.grower.prepared.criterion().name();
    Err(Error::setting(
        "lookahead",
        format!("needs scores that are decreases in impurity, and those of {name} are not"),
    ))
}

fn sample_of(root: &Bud, share: f64) -> Bud {
    let mut random = Random::new(root.path.seed);
    let members = root.rows.members().iter().filter(|_| random.unit() < share);
    Bud { rows: NodeRows::of(members.copied().collect()), path: root.path }
}

/// The settings that ask as much of this `share` of the rows.
fn scaled(settings: &Settings, share: f64) -> Settings {
    let scaled = |rows: Option<usize>| rows.map(|rows| (rows as f64 * share).ceil() as usize);
    Settings {
        min_samples_leaf: scaled(settings.min_samples_leaf),
        min_samples_split: scaled(settings.min_samples_split),
        ..settings.clone()
    }
}

/// The trees that are tried are no part of the progress.
struct OnlyCancels<'a>(&'a dyn Observer);

impl Observer for OnlyCancels<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
