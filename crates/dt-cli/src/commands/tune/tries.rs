//! The searches that `--try` names.

use std::str::FromStr;

use dt_core::internal::nearest_name;
use dt_tree::internal::{Axis, List, Setting};
use dt_tune::internal::{self, Changes};

use crate::failure::{Result, flag, usage};

/// The value that leaves a flag out.
pub(super) const UNCHANGED: &str = "default";
/// More combinations are more likely a slip than a plan.
const MOST_TRIALS: usize = 1000;

#[derive(Clone, Debug)]
pub(super) struct Try(Axis);

impl FromStr for Try {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shape = || "expected a flag and its values, as in max-depth=3,5,8".to_owned();
        let (name, values) = text.split_once('=').ok_or_else(shape)?;
        let List(values) =
            values.parse().ok().filter(|List(it)| !it.is_empty()).ok_or_else(shape)?;
        let name = name.trim_start_matches('-').replace('_', "-");
        let tried = || Setting::ALL.iter().filter(|it| it.about.is_tried);
        let Some(setting) = tried().find(|it| it.flag().as_ref() == Some(&name)) else {
            let known = Vec::from_iter(tried().filter_map(Setting::flag));
            let hint = nearest_name(&name, known.iter().map(String::as_str));
            let hint = hint.map(|it| format!(" Did you mean {it}?")).unwrap_or_default();
            return Err(format!("the flags that can be tried are {}.{hint}", known.join(", ")));
        };
        Ok(Self((setting.name, values)))
    }
}

/// Every combination of the values, the last flag's changing fastest. Without any, that is one which
/// sets nothing.
pub(super) fn combinations(tries: &[Try], given: &Changes) -> Result<Vec<Changes>> {
    let (mut axes, mut count) = (Vec::<Axis>::new(), 1);
    for Try((name, values)) in tries {
        if given.iter().map(|it| it.0).chain(axes.iter().map(|it| it.0)).any(|it| it == *name) {
            return Err(usage!("--try names {}, which is given already", flag(name)));
        }
        count *= values.len();
        if count > MOST_TRIALS {
            return Err(usage!("--try makes more than {MOST_TRIALS} combinations"));
        }
        axes.insert(0, (name, values.clone()));
    }
    let mut all = internal::combinations(&axes, false);
    all.iter_mut().for_each(|changes| changes.reverse());
    Ok(all)
}
