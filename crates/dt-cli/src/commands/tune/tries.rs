//! The searches that `--try` names.

use std::str::FromStr;

use dt_core::internal::nearest_name;

use super::call::{Settings, TrainCall};
use crate::failure::{Result, usage};
use crate::flags::{List, items};

/// The flags that change neither the table nor what a trial is judged by.
const WITH_VALUES: [&str; 22] = [
    "algorithm",
    "criterion",
    "max-depth",
    "max-leaves",
    "min-samples-split",
    "min-samples-leaf",
    "min-gain",
    "min-impurity-decrease",
    "level-charge",
    "shrink",
    "prune",
    "alpha",
    "cost",
    "confidence",
    "trees",
    "max-features",
    "sample-fraction",
    "bootstrap",
    "rounds",
    "learning-rate",
    "l2",
    "max-bins",
];
pub(super) const SWITCHES: [&str; 2] = ["multi-interval", "extra-trees"];
/// More combinations are more likely a slip than a plan.
const MOST_TRIALS: usize = 1000;

#[derive(Clone, Debug)]
pub(super) struct Try {
    flag: String,
    values: Vec<String>,
}

impl FromStr for Try {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shape = || "expected a flag and its values, as in max-depth=3,5,8".to_owned();
        let (name, values) = text.split_once('=').ok_or_else(shape)?;
        let values = [values.parse::<List>().map_err(|_| shape())?];
        let values = Vec::from_iter(items(&values).map(String::from));
        let name = name.trim_start_matches('-').replace('_', "-");
        let known = [&WITH_VALUES[..], &SWITCHES].concat();
        if !known.contains(&&name[..]) {
            let hint = nearest_name(&name, known.clone()).map(|it| format!(" Did you mean {it}?"));
            return Err(format!(
                "the flags that can be tried are {}.{}",
                known.join(", "),
                hint.unwrap_or_default()
            ));
        }
        let is_state = |value: &String| ["true", "false", "default"].contains(&&value[..]);
        if SWITCHES.contains(&&name[..]) && !values.iter().all(is_state) {
            return Err(format!("{name} is true or false"));
        }
        if values.is_empty() {
            Err(shape())
        } else {
            Ok(Self { flag: format!("--{name}"), values })
        }
    }
}

/// Every combination of the values. Without any, that is one which sets nothing.
pub(super) fn combinations(tries: &[Try], call: &TrainCall) -> Result<Vec<Settings>> {
    let mut all = vec![Settings::default()];
    for (at, Try { flag, values }) in tries.iter().enumerate() {
        if call.has(flag) || tries[..at].iter().any(|earlier| earlier.flag == *flag) {
            return Err(usage!("--try names {flag}, which is given already"));
        }
        if all.len() * values.len() > MOST_TRIALS {
            return Err(usage!("--try makes more than {MOST_TRIALS} combinations"));
        }
        let with = |Settings(earlier): &Settings, value: &String| {
            Settings([&earlier[..], &[(flag.clone(), value.clone())]].concat())
        };
        all = all.iter().flat_map(|it| values.iter().map(move |value| with(it, value))).collect();
    }
    Ok(all)
}
