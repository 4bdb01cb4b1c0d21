//! A setting's value as words: none if it is unset, several if it is a list, and else one.

use super::List;
use super::choices::{AlphaRule, Bins, Bootstrap, MaxFeatures, Pruner, Rounds, Thresholds};
use crate::{Algorithm, ClassWeights, Cost, Metric};

pub(super) trait Value: Sized {
    fn read(words: &[String]) -> Option<Self>;
    fn words(&self) -> Vec<String>;
}

macro_rules! one_word {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn read(words: &[String]) -> Option<Self> {
                if let [word] = words { word.parse().ok() } else { None }
            }

            fn words(&self) -> Vec<String> {
                vec![self.to_string()]
            }
        }
    )*};
}

one_word!(bool, usize, u64, f64, String, Algorithm, AlphaRule, Bins, Bootstrap, Cost);
one_word!(List, MaxFeatures, Pruner, Rounds, Thresholds);

impl<T: Value> Value for Option<T> {
    fn read(words: &[String]) -> Option<Self> {
        if words.is_empty() { Some(None) } else { T::read(words).map(Some) }
    }

    fn words(&self) -> Vec<String> {
        self.as_ref().map_or(Vec::new(), T::words)
    }
}

impl<T: Value> Value for Vec<T> {
    fn read(words: &[String]) -> Option<Self> {
        words.chunks(1).map(T::read).collect()
    }

    fn words(&self) -> Vec<String> {
        self.iter().flat_map(T::words).collect()
    }
}

impl Value for Metric {
    fn read(words: &[String]) -> Option<Self> {
        [Self::Brier, Self::Accuracy].into_iter().find(|metric| metric.words() == words)
    }

    fn words(&self) -> Vec<String> {
        vec![if *self == Self::Brier { "brier".into() } else { self.to_string() }]
    }
}

impl Value for ClassWeights {
    fn read(words: &[String]) -> Option<Self> {
        // A class may hold `=` itself, as `<=50K` does.
        let pair = |pair: &String| {
            let (class, weight) = pair.rsplit_once('=')?;
            Some((class.into(), weight.trim().parse().ok()?))
        };
        match words {
            [word] if word.eq_ignore_ascii_case("balanced") => Some(Self::Balanced),
            _ => words.iter().map(pair).collect::<Option<_>>().map(Self::Given),
        }
    }

    fn words(&self) -> Vec<String> {
        match self {
            Self::Balanced => vec!["balanced".into()],
            Self::Given(given) => given.iter().map(|(class, by)| format!("{class}={by}")).collect(),
        }
    }
}
