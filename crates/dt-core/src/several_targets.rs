//! A dataset with more than one thing to predict.

use crate::repeats::Repeats;
use crate::{Dataset, Error, Result, Target};

impl Dataset {
    /// Adds a target. A learner's `fit_joint` then grows one tree or forest for all of them, and its
    /// `fit` refuses the dataset. Rows are held back in the class shares of the first.
    ///
    /// # Errors
    /// If it is for another task than the first, its name is taken by another target, and as
    /// [`Dataset::new`].
    pub fn and_target(mut self, name: impl Into<String>, target: Target) -> Result<Self> {
        let name = name.into();
        if self.targets().any(|(other, _)| other == name) {
            return Err(Error::RepeatedName { name });
        }
        self.check_task(target.task()).map_err(|error| {
            Error::Unsuitable(format!(
                "{error} as {name:?} is; targets must be all numbers or all classes"
            ))
        })?;
        target.check(&name, self.rows())?;
        self.further.push((name, target));
        self.facts.repeats = Repeats::default();
        Ok(self)
    }

    /// Each target after its name, in the order in which they were added.
    pub fn targets(&self) -> impl Iterator<Item = (&str, &Target)> + Clone {
        let further = self.further.iter().map(|(name, target)| (name.as_str(), target));
        std::iter::once((self.schema().target_name(), self.target())).chain(further)
    }

    /// A dataset for each target alone.
    #[doc(hidden)]
    pub fn by_target(&self) -> Result<Vec<Self>> {
        if !self.has_several_targets() {
            return Ok(vec![self.clone()]);
        }
        self.targets().map(|(name, it)| self.with_parts(self.table().clone(), name, it)).collect()
    }

    #[doc(hidden)]
    pub fn has_several_targets(&self) -> bool {
        !self.further.is_empty()
    }

    /// Refuses several targets for `what` takes one.
    #[doc(hidden)]
    pub fn check_one_target(&self, what: &str) -> Result<()> {
        match self.targets().count() {
            1 => Ok(()),
            count => {
                Err(Error::Unsuitable(format!("{what} takes one target, and there are {count}")))
            }
        }
    }
}
