//! How often a measurement is repeated. The driver sends the rule that it times the peers by.

use std::hint::black_box;
use std::time::Instant;

use serde::Deserialize;

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Repeats {
    runs: usize,
    /// Quick work is repeated until it has taken this long.
    short_seconds: f64,
    /// Work that takes longer runs once.
    long_seconds: f64,
}

impl Repeats {
    /// The median seconds of `work`, and its last result. Only one result is alive at a time.
    pub(crate) fn time<T, E>(self, mut work: impl FnMut() -> Result<T, E>) -> Result<(f64, T), E> {
        let mut times = Vec::new();
        loop {
            let start = Instant::now();
            let result = black_box(work()?);
            times.push(start.elapsed().as_secs_f64());
            let enough =
                times.len() >= self.runs && times.iter().sum::<f64>() >= self.short_seconds;
            if enough || times[0] > self.long_seconds {
                return Ok((median(times), result));
            }
        }
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_the_middle_time_or_between_the_middle_two() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
    }

    #[test]
    fn only_long_work_runs_fewer_times_than_asked() {
        for (long_seconds, expected) in [(f64::INFINITY, 3), (-1.0, 1)] {
            let mut count = 0;
            let repeats = Repeats { runs: 3, short_seconds: 0.0, long_seconds };
            let timed = repeats.time(|| {
                count += 1;
                Ok::<_, ()>(count)
            });
            assert_eq!(timed.map(|(_, last)| last), Ok(expected));
        }
    }
}
