use dt_core::{Dataset, Error, Label, Result};

/// A factor on the weight of each class's rows. Those of several targets are multiplied.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClassWeights {
    /// Every class gets the same total: its factor is total / (classes × its own total).
    Balanced,
    /// These classes get these factors, and the rest 1.
    Given(Vec<(Label, f64)>),
}

impl ClassWeights {
    /// These classes get these factors, and the rest 1.
    pub fn given(weights: impl IntoIterator<Item = (impl Into<Label>, f64)>) -> Self {
        Self::Given(weights.into_iter().map(|(label, weight)| (label.into(), weight)).collect())
    }

    /// The factors that make classes of these total weights equal.
    #[doc(hidden)]
    pub fn balancing(totals: &[f64]) -> Vec<f64> {
        let present = totals.iter().filter(|&&total| total > 0.0).count();
        let share = totals.iter().sum::<f64>() / present as f64;
        totals.iter().map(|&total| if total > 0.0 { share / total } else { 1.0 }).collect()
    }

    /// The factors for each of some targets. Of several, a class counts in those that have it.
    pub(crate) fn resolve_each(&self, targets: &[Dataset]) -> Result<Vec<Vec<f64>>> {
        let Self::Given(given) = self else {
            return targets.iter().map(|it| self.resolve(it)).collect();
        };
        let has = |data: &Dataset, label| {
            data.schema().classes().is_some_and(|it| it.find(label).is_ok())
        };
        let of_target = |data: &Dataset| {
            // A class that none has stays, to be refused.
            let counts = |label| has(data, label) || !targets.iter().any(|other| has(other, label));
            Self::Given(given.iter().filter(|(label, _)| counts(label)).cloned().collect())
                .resolve(data)
        };
        targets.iter().map(of_target).collect()
    }

    /// The factor of each class of the schema.
    #[doc(hidden)]
    pub fn resolve(&self, data: &Dataset) -> Result<Vec<f64>> {
        let refuse = |problem: String| Error::setting("class_weight", problem);
        let classes =
            data.schema().classes().ok_or_else(|| refuse("is not for regression".into()))?;
        let Self::Given(given) = self else { return Ok(balanced(data)) };
        let mut factors = vec![None; classes.labels().len()];
        for (label, weight) in given {
            if !(0.0..f64::INFINITY).contains(weight) {
                return Err(refuse(format!(
                    "must be finite and not negative, but {label} has {weight}"
                )));
            }
            if factors[classes.find(label)?].replace(*weight).is_some() {
                return Err(refuse(format!("names the class {label} twice")));
            }
        }
        Ok(factors.into_iter().map(|factor| factor.unwrap_or(1.0)).collect())
    }
}

fn balanced(data: &Dataset) -> Vec<f64> {
    let mut totals = vec![0.0; data.schema().class_count()];
    for (row, &class) in data.target().codes().iter().enumerate() {
        totals[class as usize] += data.weight(row);
    }
    ClassWeights::balancing(&totals)
}
