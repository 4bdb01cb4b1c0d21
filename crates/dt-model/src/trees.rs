//! Where a model's trees are: with it, or with all the targets that share them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Model, Nodes};

#[derive(Clone, Debug)]
pub(crate) enum Trees {
    Own(Vec<Nodes>),
    /// These `outputs` of a model whose nodes hold vectors. They are copied out on first use.
    Shared {
        whole: Arc<Model>,
        outputs: Range<usize>,
        copy: Arc<OnceLock<Vec<Nodes>>>,
    },
}

impl Trees {
    #[inline]
    pub(crate) fn get(&self) -> &[Nodes] {
        match self {
            Self::Own(trees) => trees,
            Self::Shared { whole, outputs, copy } => copy.get().unwrap_or_else(|| {
                // The cell is not held meanwhile, since a forked child would wait for it for ever.
                let made = parts(whole, outputs);
                copy.get_or_init(|| made)
            }),
        }
    }

    /// The trees, which from then on are not shared.
    pub(crate) fn make_own(&mut self) -> &mut Vec<Nodes> {
        if let Self::Shared { whole, outputs, .. } = self {
            *self = Self::Own(parts(whole, outputs));
        }
        let Self::Own(trees) = self else { unreachable!() };
        trees
    }
}

#[cold]
fn parts(whole: &Model, outputs: &Range<usize>) -> Vec<Nodes> {
    let part = |nodes: &Nodes| {
        nodes.part(outputs).unwrap_or_else(|_| unreachable!("a part has the shape of a valid tree"))
    };
    whole.trees().iter().map(part).collect()
}

impl PartialEq for Trees {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}
