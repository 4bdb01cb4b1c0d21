//! Scores a split from its rows and the textbook formulas, with no sums carried along.

use dt_split::{Condition, Dataset, Missing, Route};

/// A row's target and weight.
type Row = (f64, f64);

pub(crate) struct Oracle<'a> {
    pub(crate) data: &'a Dataset,
    pub(crate) criterion: &'a str,
    pub(crate) least_rows: usize,
}

fn weight(rows: &[Row]) -> f64 {
    rows.iter().map(|row| row.1).sum()
}

fn mean(rows: &[Row], of: impl Fn(f64) -> f64) -> f64 {
    rows.iter().map(|&(y, weight)| weight * of(y)).sum::<f64>() / weight(rows)
}

impl Oracle<'_> {
    /// The indices of the rows that have weight.
    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.data.rows()).filter(|&row| self.data.weight(row) > 0.0)
    }

    pub(crate) fn row(&self, row: usize) -> Row {
        (self.data.target().value(row), self.data.weight(row))
    }

    pub(crate) fn values(&self, column: usize) -> &[f64] {
        self.data.table().columns()[column].values()
    }

    pub(crate) fn is_pure(&self) -> bool {
        let mut targets = self.indices().map(|row| self.row(row).0);
        let first = targets.next();
        targets.all(|target| Some(target) == first)
    }

    pub(crate) fn margin(&self) -> f64 {
        1e-12 * self.impurity(&self.indices().map(|row| self.row(row)).collect::<Vec<_>>())
    }

    fn impurity(&self, rows: &[Row]) -> f64 {
        let mut shares = vec![0.0; self.data.schema().class_count()];
        if !shares.is_empty() {
            let total = weight(rows);
            rows.iter().for_each(|&(class, weight)| shares[class as usize] += weight / total);
        }
        let centre = mean(rows, |y| y);
        match self.criterion {
            "gini" => 1.0 - shares.iter().map(|p| p * p).sum::<f64>(),
            "entropy" => shares.iter().filter(|&&p| p > 0.0).map(|p| -p * p.log2()).sum(),
            "squared-error" => mean(rows, |y| (y - centre).powi(2)),
            "poisson" => mean(rows, |y| if y > 0.0 { y * (y / centre).ln() } else { 0.0 }),
            _ => rows.iter().map(|row| mean(rows, |y| (y - row.0).abs())).fold(f64::MAX, f64::min),
        }
    }

    /// The gain of sending each row down this branch, unless the split is illegal. Rows that go
    /// down both count as in C4.5.
    pub(crate) fn gain(&self, route: impl Fn(usize) -> Route) -> Option<f64> {
        let (mut sides, mut all) = ([Vec::new(), Vec::new()], 0.0);
        for row in self.indices() {
            all += self.data.weight(row);
            if let Route::Branch(side) = route(row) {
                sides[side].push(self.row(row));
            }
        }
        let is_zero =
            |side: &[Row]| self.criterion == "poisson" && side.iter().all(|row| row.0 == 0.0);
        if sides.iter().any(|side| side.len() < self.least_rows || is_zero(side)) {
            return None;
        }
        let cost = |rows: &[Row]| weight(rows) * self.impurity(rows);
        Some((cost(&sides.concat()) - cost(&sides[0]) - cost(&sides[1])) / all)
    }

    pub(crate) fn gain_of(&self, condition: &Condition) -> Option<f64> {
        let values = self.values(condition.column());
        self.gain(|row| condition.route(values[row]))
    }

    /// Every legal threshold of a column with its gain, in the order that breaks ties.
    pub(crate) fn thresholds(&self, column: usize, fractional: bool) -> Vec<(Condition, f64)> {
        let mut values: Vec<f64> = self.indices().map(|row| self.values(column)[row]).collect();
        let has_gaps = values.iter().any(|value| value.is_nan());
        values.retain(|value| !value.is_nan());
        values.sort_by(f64::total_cmp);
        values.dedup();
        let midpoints = values.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0);
        let mut found = Vec::new();
        for threshold in midpoints.chain([f64::INFINITY]) {
            let signed = |row: usize| {
                self.data.weight(row)
                    * if self.values(column)[row] <= threshold { 1.0 } else { -1.0 }
            };
            let sides: &[Missing] = match () {
                () if fractional => &[Missing::Both],
                () if has_gaps => &[Missing::Right, Missing::Left],
                () if self.indices().map(signed).sum::<f64>() > -1e-9 => &[Missing::Left],
                () => &[Missing::Right],
            };
            for &missing in sides {
                let condition = Condition::Threshold { column, threshold, missing };
                found.extend(self.gain_of(&condition).map(|gain| (condition, gain)));
            }
        }
        found
    }

    /// The first candidate that is tied for the highest gain.
    pub(crate) fn best(&self, candidates: Vec<(Condition, f64)>) -> Option<(Condition, f64)> {
        let highest = candidates.iter().map(|candidate| candidate.1).reduce(f64::max)?;
        let margin = self.margin();
        candidates.into_iter().find(|candidate| candidate.1 >= highest - margin)
    }
}
