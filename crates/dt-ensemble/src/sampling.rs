//! Which rows each tree is grown on.

use std::borrow::Cow;

use dt_core::internal::{Random, mix, rows_with_weight, weigh_classes};
use dt_core::{Dataset, Error, Result, limits};
use dt_tree::ClassWeights;

use crate::Bootstrap;
use crate::urn::Urn;

#[derive(Clone, Copy, Debug)]
pub(crate) enum SampleSize {
    Fraction(f64),
    Rows(usize),
}

impl SampleSize {
    /// The number of draws, given the usual number and the highest that is possible.
    fn draws(self, usual: usize, most: usize) -> Result<usize> {
        let (name, draws, valid) = match self {
            Self::Rows(rows) => ("sample_rows", rows, rows > 0),
            Self::Fraction(fraction) => {
                let draws = (fraction * usual as f64).round().max(1.0) as usize;
                ("sample_fraction", draws, fraction > 0.0)
            }
        };
        if !valid {
            return Err(Error::setting(name, "must be above 0"));
        }
        if draws > most {
            return Err(Error::setting(name, format!("asks for more than {most} rows")));
        }
        Ok(draws)
    }
}

/// What a tree's random numbers are for. Each purpose has its own stream.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Rows,
    Growth,
    Permutation,
}

/// The settings that decide the draws.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    pub(crate) bootstrap: Bootstrap,
    pub(crate) size: SampleSize,
    pub(crate) seed: u64,
}

impl Sampling {
    /// A bootstrap of a table of counts draws observations, and not rows.
    pub(crate) fn of(self, data: &Dataset) -> Self {
        /// More draws for each row would hardly change a tree.
        const MOST_PER_ROW: f64 = 100.0;
        match self.size {
            SampleSize::Fraction(share)
                if self.bootstrap != Bootstrap::None && data.counts().is_some() =>
            {
                let per_row = data.observations() / data.rows_with_weight().len() as f64;
                Self { size: SampleSize::Fraction(share * per_row.min(MOST_PER_ROW)), ..self }
            }
            _ => self,
        }
    }

    pub(crate) fn seed_of(self, tree: usize, purpose: Purpose) -> u64 {
        mix(mix(self.seed, tree as u64), purpose as u64)
    }

    /// As a record names them.
    pub(crate) fn settings(self) -> [(String, String); 3] {
        let size = match self.size {
            SampleSize::Fraction(fraction) => ("sample_fraction", fraction.to_string()),
            SampleSize::Rows(rows) => ("sample_rows", rows.to_string()),
        };
        [("bootstrap", self.bootstrap.to_string()), size, ("seed", self.seed.to_string())]
            .map(|(name, value)| (name.to_owned(), value))
    }
}

/// Draws the rows of any tree of one forest.
pub(crate) struct Sampler<'a> {
    sampling: Sampling,
    weights: &'a [f64],
    /// One for all rows, or one for each class.
    urns: Vec<Urn>,
    /// From each urn.
    draws: usize,
}

impl<'a> Sampler<'a> {
    /// `weights` include the class weights, and some are positive. A numeric target has no `classes`.
    pub(crate) fn new(sampling: Sampling, classes: &[u32], weights: &'a [f64]) -> Result<Self> {
        let mut rows = rows_with_weight(weights);
        let most = if sampling.bootstrap == Bootstrap::None { rows.len() } else { limits::ROWS };
        let urns: Vec<Urn> = match (sampling.bootstrap, classes) {
            (Bootstrap::Balanced, []) => {
                let problem = "can be balanced only for classes, and the target is numeric";
                return Err(Error::setting("bootstrap", problem));
            }
            (Bootstrap::Balanced, _) => {
                rows.sort_by_key(|&row| classes[row]);
                let groups = rows.chunk_by(|&a, &b| classes[a] == classes[b]);
                groups.map(|rows| Urn::new(rows.to_vec(), weights)).collect()
            }
            _ => vec![Urn::new(rows, weights)],
        };
        let smallest = urns.iter().map(|urn| urn.rows().len()).min().ok_or(Error::NoRows)?;
        let draws = sampling.size.draws(smallest * urns.len(), most)?.div_ceil(urns.len());
        Ok(Self { sampling, weights, urns, draws })
    }

    /// Whether every tree gets every row, so that none is out of the bag.
    pub(crate) fn takes_every_row(&self) -> bool {
        self.sampling.bootstrap == Bootstrap::None && self.draws == self.urns[0].rows().len()
    }

    /// The chance that a tree draws a row of the mean weight.
    pub(crate) fn usual_chance(&self) -> f64 {
        let rows: usize = self.urns.iter().map(|urn| urn.rows().len()).sum();
        let share = (self.draws * self.urns.len()) as f64 / rows as f64;
        if self.sampling.bootstrap == Bootstrap::None { share } else { -libm::expm1(-share) }
    }

    /// The weight of each row in one tree.
    pub(crate) fn draw(&self, tree: usize) -> Cow<'a, [f64]> {
        if self.takes_every_row() {
            return Cow::Borrowed(self.weights);
        }
        let mut random = Random::new(self.sampling.seed_of(tree, Purpose::Rows));
        let mut drawn = vec![0.0; self.weights.len()];
        for urn in &self.urns {
            if self.sampling.bootstrap == Bootstrap::None {
                // Floyd's algorithm: every subset is equally likely, at one draw per member.
                let rows = urn.rows();
                for last in rows.len() - self.draws..rows.len() {
                    let row = rows[random.below(last + 1)];
                    let row = if drawn[row] > 0.0 { rows[last] } else { row };
                    drawn[row] = self.weights[row];
                }
            } else {
                urn.draw(self.draws, &mut random, &mut drawn);
            }
        }
        Cow::Owned(drawn)
    }
}

/// What one tree has drawn, with equal totals for the classes that it has.
pub(crate) fn balanced(drawn: &[f64], data: &Dataset) -> Vec<f64> {
    let mut weights = drawn.to_vec();
    for (_, target) in data.targets() {
        let mut totals = vec![0.0; target.classes().map_or(0, |it| it.labels().len())];
        target
            .codes()
            .iter()
            .zip(drawn)
            .for_each(|(&class, weight)| totals[class as usize] += weight);
        weigh_classes(&mut weights, target.codes(), &ClassWeights::balancing(&totals));
    }
    weights
}
