//! Finds out whether rows nearly repeat, as the snapshots of a loan do. Only the user can say which
//! column groups them.

use crate::Dataset;
use crate::fingerprint::bits as key;
use crate::parallel::*;
use crate::random::Random;

/// So many rows are looked at, in so many columns at most.
const SAMPLE: usize = 100;
const MOST_COLUMNS: usize = 64;
/// A value in more rows than this is no lead to a near-duplicate, since whole patterns of common
/// values recur.
const RARE: usize = 64;
/// Near-duplicates agree in this share of a row's information, so that a date or a balance may
/// differ.
const AGREEMENT: f64 = 0.5;
/// They stand this far above the next rows. Where columns are only correlated, agreement falls off
/// gradually.
const LEAP: f64 = 0.15;
/// About so many other rows show what the next ones are like.
const STRANGERS: usize = 256;
/// They also agree in more than chance would bring about for one row in so many.
const ODDS: f64 = 100.0;

/// The rows that have some value.
#[derive(Clone, Default)]
struct Holders {
    count: usize,
    first: Vec<usize>,
}

impl Dataset {
    /// Estimates the share of the rows that have a near-duplicate: another row that has one of its
    /// rare values and most of the others, far more than the rest do. If it is high, rows that are
    /// held back at random flatter a model, and the table needs [groups](Self::with_groups). Exact
    /// copies do not count, since they stay together anyway.
    pub fn twin_share(&self) -> f64 {
        let (mut rows, all) = (self.rows_with_weight(), self.given_columns());
        rows.retain(|&row| self.copies().is_none_or(|first| first[row] as usize == row));
        let columns = all.iter().step_by(all.len().div_ceil(MOST_COLUMNS).max(1));
        let columns = Vec::from_iter(columns.map(|column| column.kept().to_dense()));
        let mut random = Random::new(0);
        let sample = Vec::from_iter((0..SAMPLE).map(|_| rows[random.below(rows.len())]));
        let holders: Vec<_> = columns.par_iter().map(|it| holders(it, &rows, &sample)).collect();

        let total = rows.len() as f64;
        let has_twin = |&(at, &row): &(usize, &usize)| {
            // A value that no other row has says nothing about which of them is nearest.
            let shared =
                columns.iter().zip(&holders).map(|(values, holders)| (values, &holders[at]));
            let shared = shared.filter(|(_, holders)| holders.count > 1);
            let information = Vec::from_iter(
                shared.clone().map(|(values, it)| (values, libm::log(total / it.count as f64))),
            );
            let agreement = |other: usize| -> f64 {
                let same = information.iter().filter(|it| key(it.0[other]) == key(it.0[row]));
                same.map(|it| it.1).sum()
            };
            let leads = shared.filter(|it| it.1.count <= RARE).flat_map(|it| &it.1.first);
            let others = leads.chain(rows.iter().step_by(rows.len().div_ceil(STRANGERS)));
            let mut others = Vec::from_iter(others.filter(|&&other| other != row));
            others.sort_unstable();
            others.dedup();
            let mut found = Vec::from_iter(others.into_iter().map(|&other| agreement(other)));
            found.sort_by(f64::total_cmp);
            let whole = agreement(row);
            let least = (AGREEMENT * whole).max(libm::log(ODDS * total));
            found.windows(2).any(|pair| pair[1] >= least.max(pair[0] + LEAP * whole))
        };
        sample.iter().enumerate().filter(has_twin).count() as f64 / SAMPLE as f64
    }
}

/// For each row of the `sample`, those of `rows` that have its value.
fn holders(values: &[f64], rows: &[usize], sample: &[usize]) -> Vec<Holders> {
    let mut wanted = Vec::from_iter(sample.iter().map(|&row| key(values[row])));
    wanted.sort_unstable();
    wanted.dedup();
    let mut found = vec![Holders::default(); wanted.len()];
    for &row in rows {
        if let Ok(at) = wanted.binary_search(&key(values[row])) {
            found[at].count += 1;
            if found[at].count <= RARE {
                found[at].first.push(row);
            }
        }
    }
    let place = |row: usize| wanted.partition_point(|&other| other < key(values[row]));
    sample.iter().map(|&row| found[place(row)].clone()).collect()
}
