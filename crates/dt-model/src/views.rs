//! A [`Model`] whose kind is known, with the few methods that only that kind has.
#![allow(unsafe_code)]

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use dt_core::{Error, Input, Result, Schema};
use serde::{Deserialize, Serialize, Serializer};

use crate::credit::Credit;
use crate::{Kind, Model, Node, NodeId, Nodes, Record, predict};

macro_rules! views {
    ($($(#[$doc:meta])* $view:ident, $as_view:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Deserialize)]
        #[serde(try_from = "Model")]
        #[repr(transparent)]
        pub struct $view(Model);

        impl $view {
            fn of(model: &Model) -> &Self {
                // SAFETY: the view is transparent, so it has the layout of the model.
                unsafe { &*std::ptr::from_ref(model).cast() }
            }

            /// As the model's.
            #[doc(hidden)]
            pub fn recoded(self, schema: impl Into<Arc<Schema>>) -> Result<Self> {
                self.0.recoded(schema).map(Self)
            }

            /// As the model's.
            #[doc(hidden)]
            pub fn trimmed(self) -> Result<Self> {
                self.0.trimmed().map(Self)
            }
        }

        impl Model {
            #[doc = concat!("The model as a [`", stringify!($view), "`], if it is one.")]
            pub fn $as_view(&self) -> Option<&$view> {
                (self.kind == Kind::$view).then(|| $view::of(self))
            }
        }

        impl Deref for $view {
            type Target = Model;

            fn deref(&self) -> &Model {
                &self.0
            }
        }

        impl AsRef<Model> for $view {
            fn as_ref(&self) -> &Model {
                &self.0
            }
        }

        impl fmt::Display for $view {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl Serialize for $view {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                self.0.serialize(to)
            }
        }

        impl From<$view> for Model {
            fn from(view: $view) -> Self {
                view.0
            }
        }

        impl TryFrom<Model> for $view {
            type Error = Error;

            fn try_from(model: Model) -> Result<Self> {
                model.check_kind(Kind::$view).map(|()| Self(model))
            }
        }
    )*};
}

views! {
    /// One fitted tree. Every node keeps its value, so that the tree can be read and pruned.
    Tree, as_tree;
    /// Trees whose predictions are averaged. They keep values only where a row can end.
    Forest, as_forest;
    /// Trees of numbers that are added up, each correcting those before it. Every *round* has a tree
    /// for each score, or one tree with *vector leaves*, which hold a number for each class.
    Boosted, as_boosted;
}

/// Public functions take this, since `&learner.fit(&data)?` does not coerce to a `&Model`.
impl AsRef<Self> for Model {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Model {
    fn check_kind(&self, kind: Kind) -> Result<()> {
        let refusal = || Error::Unsuitable(format!("the model is a {}, not a {kind}", self.kind));
        if self.kind == kind { Ok(()) } else { Err(refusal()) }
    }
}

impl Tree {
    /// Checks `nodes` against `schema`, and makes them a model.
    ///
    /// # Errors
    /// If a node's condition, weight or value is invalid, or the record does not fit.
    pub fn new(schema: impl Into<Arc<Schema>>, nodes: Nodes, record: Record) -> Result<Self> {
        let trees = (vec![nodes], Vec::new());
        Model::unchecked(Kind::Tree, schema.into(), trees, record).checked().map(Self)
    }

    /// The nodes.
    pub fn nodes(&self) -> &Nodes {
        &self.trees()[0]
    }

    /// The root, from which every node can be reached.
    pub fn root(&self) -> Node<'_> {
        self.nodes().root()
    }

    /// The node where each row ends. A row that goes down several branches follows the heaviest.
    ///
    /// # Errors
    /// If a tested column is absent or holds another kind of value.
    pub fn apply(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<NodeId>> {
        predict::ends(self.nodes(), &self.bind(rows)?)
    }
}

impl Forest {
    /// Checks the trees against `schema`, and makes them a model.
    ///
    /// # Errors
    /// If there are no trees or too many, or a node, a credit or the record is invalid.
    #[doc(hidden)]
    pub fn new(
        schema: impl Into<Arc<Schema>>,
        trees: Vec<(Nodes, Credit)>,
        record: Record,
    ) -> Result<Self> {
        let trees = trees.into_iter().unzip();
        Model::unchecked(Kind::Forest, schema.into(), trees, record).checked().map(Self)
    }

    /// The trees, without the rest.
    #[doc(hidden)]
    pub fn into_trees(mut self) -> Vec<(Nodes, Credit)> {
        self.0.trees.make_own().drain(..).zip(self.0.credits).collect()
    }
}
