use dt_core::{Dataset, Error, Label, Result};

/// A factor on the weight of each class's rows.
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
    let present = totals.iter().filter(|&&total| total > 0.0).count();
    let share = totals.iter().sum::<f64>() / present as f64;
    totals.iter().map(|&total| if total > 0.0 { share / total } else { 1.0 }).collect()
}
