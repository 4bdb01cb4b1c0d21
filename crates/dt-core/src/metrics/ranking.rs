use super::{Metric, Scored};

/// The rows that were given one probability of a class.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    /// That probability.
    pub probability: f64,
    /// The weight of those that are of the class.
    pub hits: f64,
    /// The weight of the others.
    pub misses: f64,
}

/// Rows in the order of their probability of one class, which some of them have and some lack.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// Its number among the model's classes.
    pub class: usize,
    /// By rising probability.
    pub ties: Vec<Tie>,
    /// The weight of all rows of the class.
    pub hits: f64,
    /// The weight of all others.
    pub misses: f64,
}

impl Ranking {
    /// `ties` come in any order, and may repeat a probability.
    pub(super) fn new((class, mut ties): (usize, Vec<Tie>)) -> Option<Self> {
        ties.sort_by(|a, b| a.probability.total_cmp(&b.probability));
        ties.dedup_by(|next, kept| {
            let is_tied = next.probability == kept.probability;
            if is_tied {
                kept.hits += next.hits;
                kept.misses += next.misses;
            }
            is_tied
        });
        let hits: f64 = ties.iter().map(|tie| tie.hits).sum();
        let misses: f64 = ties.iter().map(|tie| tie.misses).sum();
        (hits > 0.0 && misses > 0.0).then_some(Self { class, ties, hits, misses })
    }

    /// The class's share of the weight.
    pub fn share(&self) -> f64 {
        self.hits / (self.hits + self.misses)
    }

    /// For each cut-off from the highest down, the hits and the misses that reach it.
    pub fn reached(&self) -> impl Iterator<Item = (f64, f64)> {
        self.ties.iter().rev().scan((0.0, 0.0), |sums, tie| {
            *sums = (sums.0 + tie.hits, sums.1 + tie.misses);
            Some(*sums)
        })
    }

    /// The chance that a row of the class outranks another; a tie counts half.
    pub fn auc(&self) -> f64 {
        let (mut below, mut pairs) = (0.0, 0.0);
        for tie in &self.ties {
            pairs += tie.hits * (below + tie.misses / 2.0);
            below += tie.misses;
        }
        pairs / self.misses / self.hits
    }

    /// See [`Metric::AveragePrecision`].
    pub fn average_precision(&self) -> f64 {
        let cuts = self.ties.iter().rev().zip(self.reached());
        cuts.map(|(tie, (hits, misses))| tie.hits * (hits / (hits + misses))).sum::<f64>()
            / self.hits
    }

    /// See [`Metric::KolmogorovSmirnov`].
    pub fn kolmogorov_smirnov(&self) -> f64 {
        let distance = |(hits, misses): (f64, f64)| (hits / self.hits - misses / self.misses).abs();
        self.reached().map(distance).fold(0.0, f64::max)
    }

    pub(super) fn scores(&self) -> [Scored; 3] {
        [
            Scored::new(Metric::Auc, self.auc(), 0.5),
            Scored::new(Metric::AveragePrecision, self.average_precision(), self.share()),
            Scored::new(Metric::KolmogorovSmirnov, self.kolmogorov_smirnov(), 0.0),
        ]
    }
}
