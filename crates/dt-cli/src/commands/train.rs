use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::Args;
use dt_model::{Boosted, Model};
use dt_tune::Learner;

use super::fit::FitFlags;
use crate::failure::{Result, usage};
use crate::flags::refuse_any;
use crate::input;

#[derive(Debug, Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  dt train loans.csv --target repaid -o loans.dt
  dt train loans.xlsx --ignore id,name --max-depth 4 --test-fraction 0.25
  dt train loans.csv --trees 200 --class-weight balanced -o forest.dt
  dt train loans.csv --boost --increasing income -o boosted.dt
  dt train clicks/ --boost --rounds 100 -o large.dt
  dt train loans.csv --add-to boosted.dt --rounds 50 -o longer.dt"
)]
pub(crate) struct Train {
    #[command(flatten)]
    pub(super) flags: FitFlags,

    /// Grow only part I of N of a forest, counting from 1, for `dt merge`
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Forest")]
    shard: Option<Shard>,

    /// Add --rounds to this boosted model; flags that are not given take the model's values
    #[arg(long, value_name = "MODEL", help_heading = "Boosting")]
    add_to: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
struct Shard {
    number: usize,
    of: usize,
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let parse = |(number, of): (&str, &str)| {
        Some(Shard { number: number.parse().ok()?, of: of.parse().ok()? })
    };
    let shard = text.split_once('/').and_then(parse);
    shard.filter(|it| (1..=it.of).contains(&it.number)).ok_or("expected I/N, with I from 1 to N")
}

impl Shard {
    fn range(self, trees: Option<usize>) -> Result<Range<usize>> {
        let trees = trees.ok_or(usage!("--shard needs --trees, and does not go with --boost"))?;
        if self.of > trees {
            return Err(usage!("--shard cannot divide {trees} trees into {} parts", self.of));
        }
        let edge = |part: usize| part.saturating_mul(trees) / self.of;
        Ok(edge(self.number - 1)..edge(self.number))
    }
}

impl Train {
    pub(crate) fn run(mut self) -> Result<()> {
        self.flags.learner.boost |= self.add_to.is_some();
        if self.flags.learner.calibrate {
            let parts = [("--shard", self.shard.is_some()), ("--add-to", self.add_to.is_some())];
            refuse_any(
                &parts,
                "does not go with --calibrate, which needs all the trees of one run",
            )?;
        }
        let earlier = self.add_to.as_deref().map(boosted_model).transpose()?;
        if let Some(model) = &earlier {
            self.flags.learner.continue_from(model, self.flags.test_fraction.is_some())?;
        }
        let settings = self.flags.learner.settings(earlier.as_ref())?;
        self.flags.learner.check(&settings)?;
        let shard = self.shard.map(|shard| shard.range(settings.trees)).transpose()?;
        let mut fit = self.flags.start(earlier.as_ref(), true)?;
        let learner = match (fit.learner(settings)?, shard) {
            (Learner::Forest(forest), Some(shard)) => forest.shard(shard).into(),
            (learner, _) => learner,
        };
        if let Learner::Boost(boost) = &learner
            && let Some(model) = fit.stream(boost)?
        {
            return fit.finish(&learner, Model::from(model).into(), None);
        }
        let joint = fit.run("Training", |data| match (&learner, &earlier) {
            (Learner::Boost(boost), Some(earlier)) => {
                boost.add_rounds(earlier, data).map(|it| Model::from(it).into())
            }
            _ => learner.fit_joint(data),
        })?;
        fit.finish(&learner, joint, None)
    }
}

fn boosted_model(path: &Path) -> Result<Boosted> {
    let model = input::model(path)?;
    let kind = model.kind();
    Boosted::try_from(model)
        .map_err(|_| usage!("--add-to takes a boosted model, and {} is a {kind}", path.display()))
}
