//! What is read of the file, under its own keys.

use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct File {
    pub(super) learner: Learner,
}

#[derive(Deserialize)]
pub(super) struct Learner {
    #[serde(default)]
    pub(super) attributes: Attributes,
    #[serde(default)]
    pub(super) feature_names: Vec<String>,
    pub(super) gradient_booster: Booster,
    pub(super) learner_model_param: Sizes,
    pub(super) objective: Objective,
}

#[derive(Default, Deserialize)]
pub(super) struct Attributes {
    pub(super) best_iteration: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Sizes {
    pub(super) base_score: String,
    pub(super) num_class: String,
    pub(super) num_feature: String,
    pub(super) num_target: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Objective {
    pub(super) name: String,
}

/// Dart wraps another, and has a weight for each tree.
#[derive(Deserialize)]
pub(super) struct Booster {
    pub(super) name: String,
    pub(super) model: Option<Model>,
    pub(super) gbtree: Option<Box<Self>>,
    #[serde(default)]
    pub(super) weight_drop: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Model {
    pub(super) cats: Encodings,
    pub(super) gbtree_model_param: Parallel,
    /// The first tree of each round.
    pub(super) iteration_indptr: Vec<usize>,
    /// The score of each tree.
    pub(super) tree_info: Vec<usize>,
    pub(super) trees: Vec<Tree>,
}

#[derive(Default, Deserialize)]
pub(super) struct Parallel {
    pub(super) num_parallel_tree: Option<String>,
}

#[derive(Default, Deserialize)]
pub(super) struct Encodings {
    pub(super) enc: Vec<Categories>,
}

#[derive(Deserialize)]
pub(super) struct Categories {
    #[serde(default)]
    pub(super) offsets: Vec<usize>,
    pub(super) values: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
pub(super) struct Tree {
    pub(super) tree_param: LeafSize,
    pub(super) left_children: Vec<i32>,
    /// In a vector leaf, its place among the `leaf_weights`.
    pub(super) right_children: Vec<i32>,
    pub(super) split_indices: Vec<usize>,
    /// In a leaf of one number, that.
    pub(super) split_conditions: Vec<Option<f32>>,
    pub(super) default_left: Vec<Flag>,
    pub(super) leaf_weights: Option<Vec<f32>>,
    #[serde(default)]
    pub(super) base_weights: Vec<f32>,
    #[serde(default)]
    pub(super) sum_hessian: Vec<f32>,
    #[serde(default)]
    pub(super) loss_changes: Vec<Option<f32>>,
    /// The categories that go right, for one of the `categories_nodes` after another.
    #[serde(default)]
    pub(super) categories: Vec<u32>,
    #[serde(default)]
    pub(super) categories_nodes: Vec<usize>,
    #[serde(default)]
    pub(super) categories_sizes: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct LeafSize {
    pub(super) size_leaf_vector: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Flag {
    Number(u8),
    Truth(bool),
}

impl Flag {
    pub(super) fn is_set(&self) -> bool {
        matches!(self, Self::Number(1..) | Self::Truth(true))
    }
}

/// XGBoost writes `NaN` and `Infinity`, which JSON lacks.
pub(super) fn without_bare_words(json: &[u8]) -> Vec<u8> {
    let (mut out, mut rest, mut is_text) = (Vec::with_capacity(json.len()), json, false);
    while let [byte, ..] = rest {
        let (taken, put): (usize, &[u8]) = match byte {
            b'\\' if rest.len() > 1 => (2, &rest[..2]),
            b'N' if !is_text && rest.starts_with(b"NaN") => (3, b"null"),
            b'I' if !is_text && rest.starts_with(b"Infinity") => (8, b"1e99"),
            _ => (1, &rest[..1]),
        };
        is_text ^= *byte == b'"';
        out.extend_from_slice(put);
        rest = &rest[taken..];
    }
    out
}
