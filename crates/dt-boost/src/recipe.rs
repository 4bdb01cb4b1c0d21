//! Ways to fill in the settings that were left open. No one way is best: small trees win on noisy
//! tables, and large ones on clean tables.

use dt_core::internal::mix;
use dt_model::Link;
use dt_tree::MaxFeatures;
use dt_tree::internal::{MOST_RECIPES, Setting, Settings, Thresholds};

use crate::problem::Problem;
use Extras::{Crosses, Nothing, Statistics};
use Thresholds::{All, Random};

/// The derived columns that a recipe learns. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extras {
    Nothing,
    Statistics,
    Crosses,
}

/// `max_leaves`, `min_samples_leaf` at most, the share of the columns that a node draws, `thresholds`,
/// `learning_rate`, `l2`, `shrink`, and the derived columns.
#[derive(Clone, Copy)]
struct Proposal(usize, usize, f64, Thresholds, f64, f64, f64, Extras);

const PLAIN: Proposal = Proposal(31, 20, 1.0 / 3.0, All, 0.1, 1.0, 0.0, Nothing);

/// A race of any size takes the first ones. The very first searches every split of every given column,
/// which a table needs if one column dominates or a category decides the target exactly.
#[rustfmt::skip]
const PROPOSALS: [Proposal; MOST_RECIPES] = [
    Proposal(31, 10, 1.0, All,       0.1,  1.0, 30.0,  Nothing),
    Proposal(24, 2,  0.6, Random(1), 0.1,  2.0, 100.0, Crosses),
    Proposal(10, 2,  0.6, Random(4), 0.1,  1.0, 50.0,  Statistics),
    Proposal(48, 2,  0.6, Random(1), 0.1,  0.2, 30.0,  Statistics),
    Proposal(12, 10, 0.4, Random(3), 0.1,  0.5, 100.0, Crosses),
    Proposal(24, 2,  1.0, Random(4), 0.07, 5.0, 100.0, Statistics),
    Proposal(24, 20, 0.6, Random(2), 0.07, 0.2, 300.0, Crosses),
    Proposal(6,  5,  0.4, All,       0.07, 0.2, 30.0,  Statistics),
    Proposal(48, 5,  0.3, Random(4), 0.07, 1.0, 100.0, Crosses),
    Proposal(8,  5,  0.3, Random(1), 0.1,  1.0, 0.0,   Statistics),
    Proposal(96, 2,  0.4, Random(4), 0.07, 1.0, 30.0,  Nothing),
    Proposal(16, 20, 0.2, All,       0.05, 5.0, 300.0, Crosses),
    Proposal(16, 2,  0.3, Random(8), 0.05, 0.1, 20.0,  Statistics),
    Proposal(6,  2,  0.6, Random(2), 0.1,  0.2, 30.0,  Crosses),
    Proposal(64, 10, 0.3, Random(2), 0.07, 10.0, 300.0, Statistics),
    Proposal(64, 1,  1.0, Random(1), 0.07, 0.2, 10.0,  Crosses),
];

/// These race where every column acts alone. There is then little to choose, and they take a quarter of the time.
#[rustfmt::skip]
const ADDITIVE: [Proposal; 2] = [
    Proposal(8, 10, 0.4, All,       0.2, 1.0, 100.0, Nothing),
    Proposal(8, 2,  0.4, Random(1), 0.2, 2.0, 100.0, Statistics),
];

/// Among many classes, each one's hessian is small, and so a vector leaf's λ is this share of another's.
const VECTOR_L2: f64 = 0.125;

/// So many recipes race by default; and from so many rows on, where each takes long, the second number.
const USUAL_COUNTS: [usize; 2] = [5, 2];
pub(crate) const LARGE: usize = 500_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    /// With none left open.
    pub(crate) settings: Settings,
    pub(crate) extras: Extras,
    pub(crate) is_plain: bool,
    /// The first of a race searches all columns, also in a wide table.
    pub(crate) is_first: bool,
    /// That of its own draws.
    pub(crate) seed: u64,
}

impl Recipe {
    /// The recipe of a fit that has no race.
    pub(crate) fn plain(problem: &Problem<'_>) -> Self {
        let given = &problem.settings;
        // A node that lacks a dominant column takes its share of a numeric target for noise, and fits that.
        let has_classes = problem.data.schema().classes().is_some();
        let usual = if has_classes { MaxFeatures::Third } else { MaxFeatures::All };
        let settings = Settings {
            max_features: given.max_features.or(Some(usual)),
            thresholds: given.thresholds,
            ..filled(problem, PLAIN)
        };
        Self { settings, extras: Nothing, is_plain: true, is_first: true, seed: given.seed }
    }

    /// Those that race. The ones with crosses come last.
    pub(crate) fn all(problem: &Problem<'_>) -> Vec<Self> {
        if !problem.races() {
            return vec![Self::plain(problem)];
        }
        let is_additive = problem.interactions.as_ref().is_some_and(|it| it.are_at_most(1));
        let usual = USUAL_COUNTS[usize::from(problem.rows >= LARGE || is_additive)];
        let proposals = ADDITIVE.into_iter().filter(|_| is_additive).chain(PROPOSALS);
        let mut recipes = Vec::<Self>::new();
        for recipe in proposals
            .take(problem.settings.recipes.unwrap_or(usual))
            .map(|it| Self::racing(problem, it))
        {
            recipes.extend(Some(recipe).filter(|it| !recipes.contains(it)));
        }
        (0..).zip(&mut recipes).for_each(|(number, it)| it.seed = mix(it.seed, number));
        recipes[0].is_first = true;
        recipes.sort_by_key(|recipe| recipe.extras == Crosses);
        recipes
    }

    fn racing(problem: &Problem<'_>, mut proposal: Proposal) -> Self {
        let (it, Proposal(.., l2, _, extras)) = (&problem.settings, &mut proposal);
        let vector_leaves = problem.link == Link::Softmax && problem.has_log_loss();
        *l2 *= if vector_leaves { VECTOR_L2 } else { 1.0 };
        // Whoever asks for trees this small wants few interactions, and a cross is one more.
        let is_small = it.has_small_trees() || problem.interactions.is_some();
        let extras = match *extras {
            Crosses if it.crosses && !is_small => Crosses,
            Crosses | Statistics if it.statistics => Statistics,
            _ => Nothing,
        };
        let settings = Settings { vector_leaves, ..filled(problem, proposal) };
        Self { settings, extras, is_plain: false, is_first: false, seed: it.seed }
    }

    pub(crate) fn leaves(&self) -> usize {
        self.settings.max_leaves.unwrap_or_default()
    }

    pub(crate) fn rate(&self) -> f64 {
        self.settings.learning_rate.unwrap_or_default()
    }

    pub(crate) fn has_statistics(&self) -> bool {
        self.settings.statistics && self.extras >= Statistics
    }

    /// The settings that it has filled in or turned off, by name.
    pub(crate) fn changes(&self, given: &Settings) -> Vec<(&'static str, String)> {
        let own = Settings {
            statistics: self.has_statistics(),
            crosses: self.extras == Crosses,
            level_charge: given.level_charge,
            max_bins: given.max_bins,
            vector_leaves: given.vector_leaves,
            ..self.settings.clone()
        };
        let changed = Setting::ALL.iter().filter(|it| it.words(&own) != it.words(given));
        changed.map(|setting| (setting.name, setting.words(&own).concat())).collect()
    }
}

/// The given settings, and else those of a proposal.
fn filled(problem: &Problem<'_>, proposal: Proposal) -> Settings {
    let Proposal(leaves, least, columns, thresholds, rate, l2, shrink, _) = proposal;
    let (it, data) = (problem.settings.clone(), &problem.data);
    // The least is so many observations, of which a row may count several.
    let (rows, observations) = (problem.rows as f64, problem.observations);
    let least = ((observations as usize).isqrt() / 3).clamp(1, least) as f64;
    let least = (least * (rows / observations)).ceil() as usize;
    let columns = (columns * data.schema().width() as f64).ceil() as usize;
    Settings {
        max_leaves: it.max_leaves.or(Some(leaves)),
        min_samples_leaf: it.min_samples_leaf.or(Some(least)),
        max_features: it.max_features.or(Some(columns.into())),
        thresholds: it.thresholds.or((!it.random_thresholds).then_some(thresholds)),
        learning_rate: it.learning_rate.or(Some(rate)),
        l2: it.l2.or(Some(l2)),
        shrink: it.shrink.or(Some(shrink)),
        level_charge: Some(it.charge()),
        max_bins: Some(problem.most_bins()),
        ..it
    }
}
