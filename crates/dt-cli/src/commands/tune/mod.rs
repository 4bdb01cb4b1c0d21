mod call;
mod quoting;
mod tries;

use clap::Args;
use dt_tree::internal::Setting;
use dt_tune::internal::Changes;
use dt_tune::{Trial, Tuned, Tuner};
use serde_json::{Map, Value, json};

use super::fit::{FitFlags, Searched};
use crate::failure::{Result, flag};
use crate::flags::settings::changed;
use crate::report::Report;
use crate::report::numbers::{counted, significant};
use tries::{Try, UNCHANGED};

#[derive(Debug, Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Every trial is scored on the same folds, and those that fall behind are dropped. The winner is
then fitted to all rows, as the printed `dt train` line would. With --boost, the trials are 16
recipes, and the winner is a blend of the best.

Examples:
  dt tune loans.csv --target repaid -o loans.dt
  dt tune loans.csv --trees 100 --group customer --test-fraction 0.2 -o forest.dt
  dt tune loans.csv --try max-depth=3,5,8 --try criterion=gini,entropy"
)]
pub(crate) struct Tune {
    /// Search these values instead, as in max-depth=3,5,8; repeat it for up to 1,000 combinations
    #[arg(long = "try", value_name = "FLAG=A,B")]
    tries: Vec<Try>,

    #[command(flatten)]
    flags: FitFlags,
}

impl Tune {
    pub(crate) fn run(self) -> Result<()> {
        let flags = &self.flags.learner;
        let own = tries::combinations(&self.tries, &flags.given.0)?;
        let of_trial = |changes: &Changes| {
            let changes = changes.iter().filter(|(_, value)| value != UNCHANGED).cloned();
            let settings = changed(flags.settings(None)?, &changes.collect())?;
            flags.check(&settings).map(|()| settings)
        };
        let each = own.iter().map(of_trial).collect::<Result<Vec<_>>>()?;

        let mut fit = self.flags.start(None, false)?;
        let mut learners =
            each.into_iter().map(|it| fit.learner(it)).collect::<Result<Vec<_>>>()?;
        let is_usual = self.tries.is_empty();
        let tuner = if is_usual { Tuner::new(learners.remove(0)) } else { Tuner::among(learners) };
        let tuned = fit.run("Tuning", |data| tuner.fit(data))?;

        let settings = if is_usual { tuned.trials.iter().map(changes_of).collect() } else { own };
        let line = call::line(&settings[tuned.winner]);
        let searched = Searched {
            keys: keys(&tuned, &settings, &line),
            report: report(&tuned, &settings, &line),
        };
        fit.finish(&tuned.learner, tuned.model.into(), Some(searched))
    }
}

fn changes_of(trial: &Trial) -> Changes {
    let change =
        |(name, value): (&String, &String)| Some((Setting::named(name)?.name, value.clone()));
    trial.settings.iter().filter_map(change).collect()
}

fn keys(tuned: &Tuned, settings: &[Changes], line: &str) -> Map<String, Value> {
    let trial = |(at, (trial, changes)): (usize, (&Trial, &Changes))| {
        let key = |name| flag(name)[2..].trim_start_matches("no-").replace('-', "_");
        let named = changes.iter().map(|(name, value)| (key(name), json!(value)));
        json!({
            "settings": Map::from_iter(named),
            "folds": trial.folds,
            "rows": trial.rows,
            "metric": tuned.loss_name,
            "loss": trial.loss,
            "behind": trial.behind,
            "standard_error": trial.standard_error,
            "winner": at == tuned.winner,
        })
    };
    let trials = tuned.trials.iter().zip(settings).enumerate().map(trial).collect();
    Map::from_iter([("trials".into(), trials), ("command".into(), line.into())])
}

fn report(tuned: &Tuned, settings: &[Changes], line: &str) -> Report {
    let Tuned { trials, winner, loss_name, .. } = tuned;
    let mut order = Vec::from_iter(0..trials.len());
    let standing = |at: usize| (at != *winner, std::cmp::Reverse(trials[at].folds));
    order.sort_by(|&a, &b| {
        standing(a).cmp(&standing(b)).then(trials[a].behind.total_cmp(&trials[b].behind))
    });
    let is_guarded = order.get(1).filter(|_| *winner == 0).is_some_and(|&next| {
        trials[next].behind < 0.0 && trials[next].folds == trials[*winner].folds
    });

    let row = |&at: &usize| {
        let (Trial { folds, loss, behind, standard_error, .. }, words) =
            (&trials[at], call::words(&settings[at]));
        let mut row = vec![
            if words.is_empty() { "as given".into() } else { words.join(" ") },
            folds.to_string(),
            significant(*loss),
        ];
        let rounded =
            |number: &f64| significant(format!("{number:.1e}").parse().unwrap_or(*number));
        row.extend(if at == *winner {
            ["winner".into(), String::new()]
        } else {
            [behind, standard_error].map(rounded)
        });
        row
    };
    let mut report = Report::default();
    let count = counted(trials.len(), "trial", "trials");
    report.lines([format!(
        "Ran {count}. Each is compared with the winner on its own folds; lower is better."
    )]);
    report.grid("<", &["settings", "folds", loss_name, "behind", "±"], order.iter().map(row));
    let guard =
        is_guarded.then_some("The best lead is within two standard errors, so nothing is changed.");
    let lines = guard.into_iter().chain(["This fits the winner again:"]);
    report.text(&format!("{}\n  {line}", Vec::from_iter(lines).join("\n")));
    report
}
