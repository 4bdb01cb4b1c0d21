//! Finds the [`Calibration`] with the least log loss. For a given floor that is a convex problem.

use dt_core::internal::reserved;
use dt_core::ndarray::Array2;
use dt_model::Link;
use dt_model::internal::Calibration;
use rayon::prelude::*;

use crate::{Dataset, Error, Observer, Result};

/// With the lowest the map is linear in the log odds, as suits boosting. With the highest it is
/// nearly linear in the probability, as suits trees that are often sure and wrong.
const FLOORS: [f64; 5] = [1e-6, 1e-4, 1e-3, 1e-2, 1e-1];
/// The slope is drawn toward 1 as if by this many rows, which settles it where the rows do not.
const PULL: f64 = 0.5;
/// Even a model that knows nothing keeps the order of its probabilities.
const LEAST_SLOPE: f64 = 0.01;
const MOST_STEPS: usize = 100;
/// The search ends when a step would move no number by more.
const LEAST_STEP: f64 = 1e-6;

/// The probabilities for rows that the trees did not see, and the truth.
pub(super) struct HeldBack {
    /// The observations of each class.
    counts: Vec<f64>,
    /// Each row's class and weight.
    rows: Vec<(usize, f64)>,
    shares: Vec<f64>,
}

/// The loss of a map, and its derivatives by the slope and by each offset.
struct Surface {
    loss: f64,
    slope: Derivatives,
    offsets: Vec<Derivatives>,
}

#[derive(Clone, Copy, Default)]
struct Derivatives {
    first: f64,
    second: f64,
    /// Of an offset: by it and by the slope.
    mixed: f64,
}

impl HeldBack {
    /// With room for the rows of `data`.
    pub(super) fn new(data: &Dataset) -> Result<Self> {
        let classes = data.schema().class_count();
        // The shares, those of one fold, and their logarithms for each floor that is being tried.
        let copies = 2 + FLOORS.len().min(rayon::current_num_threads());
        let sizes = [(data.rows(), "rows"), (classes, "classes"), (copies, "working copies")];
        reserved::<f64>(&sizes)?;
        Ok(Self { counts: vec![0.0; classes], rows: Vec::new(), shares: reserved(&sizes[..2])? })
    }

    /// A row whose probabilities are NaN has none.
    pub(super) fn add(&mut self, data: &Dataset, shares: Array2<f64>) {
        for (row, shares) in shares.outer_iter().enumerate().filter(|(_, it)| !it[0].is_nan()) {
            let class = data.target().codes()[row] as usize;
            self.counts[class] += data.counts().map_or(1.0, |counts| counts[row]);
            self.rows.push((class, data.weight(row)));
            self.shares.extend(shares);
        }
    }

    pub(super) fn calibration(mut self, observer: &dyn Observer) -> Result<Calibration> {
        let mean = self.rows.iter().map(|row| row.1).sum::<f64>() / self.counts.iter().sum::<f64>();
        self.rows.iter_mut().for_each(|(_, weight)| *weight /= mean);
        let fits = FLOORS.par_iter().map(|&floor| self.fit(floor, observer));
        let best = fits.collect::<Result<Vec<_>>>()?.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, map)| map).ok_or(Error::NoRows)
    }

    /// Newton's method, with each step halved until it helps. Returns the loss too.
    fn fit(&self, floor: f64, observer: &dyn Observer) -> Result<(f64, Calibration)> {
        let logs = Vec::from_iter(self.shares.iter().map(|share| libm::log(share + floor)));
        let mut map = Calibration { floor, slope: 1.0, offsets: vec![0.0; self.counts.len()] };
        let (mut here, mut length) = (self.surface(&map, &logs), 1.0);
        for _ in 0..MOST_STEPS {
            observer.check()?;
            let next = here.step(&map, length);
            let moves = next.offsets.iter().zip(&map.offsets).chain([(&next.slope, &map.slope)]);
            if moves.map(|(a, b)| (a - b).abs()).all(|moved| moved < LEAST_STEP) {
                break;
            }
            match self.surface(&next, &logs) {
                there if there.loss < here.loss => (map, here, length) = (next, there, 1.0),
                _ => length /= 2.0,
            }
        }
        Ok((here.loss, map))
    }

    fn surface(&self, map: &Calibration, logs: &[f64]) -> Surface {
        let (classes, off) = (self.counts.len(), map.slope - 1.0);
        let mut loss = PULL * off * off / 2.0;
        let mut slope = Derivatives { first: PULL * off, second: PULL, mixed: 0.0 };
        let (mut offsets, mut shares) = (vec![Derivatives::default(); classes], vec![0.0; classes]);
        for (&(own, weight), logs) in self.rows.iter().zip(logs.chunks(classes)) {
            let scores = logs.iter().zip(&map.offsets).map(|(log, it)| map.slope * log + it);
            shares.iter_mut().zip(scores).for_each(|(share, score)| *share = score);
            Link::Softmax.apply(&mut shares);
            let mean: f64 = shares.iter().zip(logs).map(|(share, log)| share * log).sum();
            // As in Platt (1999), a class doubts one of its rows, so no map is ever certain.
            let doubt = (self.counts[own] + 2.0).recip();
            for (class, ((&share, log), offset)) in
                shares.iter().zip(logs).zip(&mut offsets).enumerate()
            {
                let truth = if class == own { 1.0 - doubt } else { doubt / (classes - 1) as f64 };
                loss -= weight * truth * libm::log(share);
                slope.first += weight * (share - truth) * log;
                slope.second += weight * share * (log - mean) * (log - mean);
                offset.first += weight * (share - truth);
                offset.mixed += weight * share * (log - mean);
                // Doubled, this bounds what the offsets do to each other. For two it is exact.
                offset.second += 2.0 * weight * share * (1.0 - share);
            }
        }
        Surface { loss, slope, offsets }
    }
}

impl Surface {
    /// The offsets are tied only through the slope, so that is solved for first.
    fn step(&self, map: &Calibration, length: f64) -> Calibration {
        // A little more curvature keeps a step finite where the map is nearly certain.
        let curvature = |offset: &Derivatives| offset.second + PULL;
        let through_offsets = |of: fn(&Derivatives) -> f64| {
            self.offsets.iter().map(|it| it.mixed * of(it) / curvature(it)).sum::<f64>()
        };
        let first = self.slope.first - through_offsets(|it| it.first);
        let second = (self.slope.second - through_offsets(|it| it.mixed)).max(PULL);
        let rise = (-first / second).max(LEAST_SLOPE - map.slope);
        let offsets = map.offsets.iter().zip(&self.offsets);
        let offsets =
            offsets.map(|(at, it)| at - length * (it.first + it.mixed * rise) / curvature(it));
        Calibration {
            floor: map.floor,
            slope: map.slope + length * rise,
            offsets: offsets.collect(),
        }
    }
}
