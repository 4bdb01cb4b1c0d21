//! CatBoost's JSON. Its trees are symmetric, with one split for each level, or else nested.

use std::collections::BTreeMap;

use dt_core::{Label, limits};
use dt_model::Link;
use serde::Deserialize;
use serde_json::Value;

use super::{Draft, DraftNode, DraftTree, Reading, Split, Test, damaged, refusal};
use crate::Result;

const LIBRARY: &str = "CatBoost";

#[derive(Deserialize)]
struct File {
    features_info: Features,
    #[serde(default)]
    model_info: Value,
    #[serde(default)]
    oblivious_trees: Vec<Symmetric>,
    #[serde(default)]
    trees: Vec<Nested>,
    scale_and_bias: (f64, Vec<f64>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Features {
    float_features: Vec<Feature>,
    categorical_features: Vec<Feature>,
    cat_features_hash: Vec<Hashed>,
    text_features: Vec<Value>,
    embedding_features: Vec<Value>,
}

#[derive(Deserialize)]
struct Feature {
    flat_feature_index: usize,
    #[serde(default)]
    feature_id: String,
    #[serde(default)]
    nan_value_treatment: String,
    /// The hashes of the categories that are split on.
    #[serde(default)]
    values: Vec<i64>,
}

#[derive(Deserialize)]
struct Hashed {
    hash: i64,
    value: String,
}

#[derive(Deserialize)]
struct Question {
    split_type: String,
    float_feature_index: Option<usize>,
    border: Option<f64>,
    cat_feature_index: Option<usize>,
    value: Option<i64>,
}

/// The first split gives the lowest bit of a leaf's number.
#[derive(Deserialize)]
struct Symmetric {
    splits: Option<Vec<Question>>,
    leaf_values: Vec<f64>,
    leaf_weights: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a leaf's value is not a number or a list of them")]
enum Numbers {
    One(f64),
    Several(Vec<f64>),
}

#[derive(Deserialize)]
struct Nested {
    split: Option<Question>,
    left: Option<Box<Self>>,
    right: Option<Box<Self>>,
    value: Option<Numbers>,
    #[serde(default)]
    weight: f64,
}

pub(super) fn read(bytes: &[u8]) -> Result<Draft> {
    let File {
        mut features_info,
        model_info,
        oblivious_trees,
        trees,
        scale_and_bias: (scale, bias),
    } = serde_json::from_slice(bytes).map_err(damaged)?;
    if !features_info.text_features.is_empty() || !features_info.embedding_features.is_empty() {
        return Err(refusal(LIBRARY, "with text or embedding features"));
    }
    features_info.categorical_features.iter_mut().for_each(|it| it.values.sort_unstable());
    let symmetric = oblivious_trees.iter().map(|tree| features_info.symmetric(tree));
    let trees = symmetric.chain(trees.into_iter().map(|tree| features_info.nested(tree)));
    let trees =
        trees.map(|nodes| nodes.map(|nodes| finished(nodes, scale))).collect::<Result<Vec<_>>>()?;
    let scores =
        trees.first().and_then(|tree| tree.nodes.last()).map_or(1, |leaf| leaf.values.len());
    let mut draft = Draft {
        library: LIBRARY,
        columns: features_info.columns()?,
        is_single: true,
        trees,
        ..Draft::default()
    };
    draft.rows = draft.trees.first().map(|tree| tree.nodes[0].weight as u64);

    let objective = model_info["params"]["loss_function"]["type"].as_str().unwrap_or("RMSE");
    let link = match objective {
        "Logloss" | "CrossEntropy" | "Focal" | "MultiLogloss" | "MultiCrossEntropy" => {
            (Link::Logistic, false)
        }
        "MultiClass" => (Link::Softmax, true),
        "MultiClassOneVsAll" => (Link::Sigmoid, true),
        "Poisson" | "Tweedie" => (Link::Exp, false),
        "RMSEWithUncertainty" => {
            return Err(refusal(LIBRARY, format!("with the loss {objective}")));
        }
        _ => (Link::Identity, false),
    };
    draft.settings.insert("objective".into(), objective.into());
    draft.settings.extend((objective == "Poisson").then(|| ("loss".into(), "poisson".into())));
    draft.set_output(link, if bias.is_empty() { vec![0.0; scores] } else { bias }, 1.0)?;
    if let ([own], Some(named)) = (&mut draft.targets[..], labels(&model_info["class_params"])) {
        own.iter_mut().zip(named).for_each(|(own, named)| *own = named);
    }
    Ok(draft)
}

/// Those of the classes that training met, if they are known.
fn labels(classes: &Value) -> Option<Vec<Label>> {
    let label = |place: &Value| {
        let place = place.as_f64()? as usize;
        Some(match classes["class_names"].get(place) {
            Some(Value::String(text)) => text.into(),
            Some(Value::Bool(truth)) => if *truth { "True" } else { "False" }.into(),
            Some(other) => other
                .as_f64()
                .filter(|it| it.fract() == 0.0)
                .map_or(other.to_string().into(), |it| Label::Integer(it as i64)),
            None => place.into(),
        })
    };
    classes["class_to_label"].as_array()?.iter().map(label).collect()
}

/// Scales the leaves, and gives the inner nodes their weights. A split's gain is the variance that it explains,
/// since the file has none.
fn finished(mut nodes: Vec<DraftNode>, scale: f64) -> DraftTree {
    nodes.iter_mut().flat_map(|node| &mut node.values).for_each(|value| *value *= scale);
    for at in (0..nodes.len()).rev() {
        let Some([left, right]) =
            nodes[at].split.as_ref().map(|it| it.children.map(|child| &nodes[child]))
        else {
            continue;
        };
        let weight = left.weight + right.weight;
        let (share, pairs) = (
            if weight > 0.0 { right.weight / weight } else { 0.5 },
            left.values.iter().zip(&right.values),
        );
        let gain = left.weight * share * pairs.clone().map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
        let values = pairs.map(|(a, b)| a + share * (b - a)).collect();
        let split = nodes[at].split.take().map(|split| Split { gain, ..split });
        nodes[at] = DraftNode { split, weight, values, impurity: None };
    }
    DraftTree { score: 0, nodes }
}

impl Features {
    fn columns(&self) -> Result<Vec<(String, Reading)>> {
        let all = || self.float_features.iter().chain(&self.categorical_features);
        let width = all().map(|it| it.flat_feature_index.saturating_add(1)).max().unwrap_or(0);
        dt_core::Error::check_limit("columns", width, limits::SPARSE_COLUMNS)?;
        let mut columns = vec![(String::new(), Reading::Numbers); width];
        all().for_each(|it| columns[it.flat_feature_index].0.clone_from(&it.feature_id));
        let names = BTreeMap::from_iter(
            self.cat_features_hash.iter().map(|it| (it.hash as u32, &it.value)),
        );
        let mut bytes = 0;
        for feature in &self.categorical_features {
            let name = |&hash: &i64| {
                let advice = "save it with pool=, or in Python use dt_trees.from_model(model, X)";
                let unnamed = || {
                    refusal(LIBRARY, format!("with only the hashes of its categories; {advice}"))
                };
                let name = names.get(&(hash as u32)).ok_or_else(unnamed)?;
                bytes += name.len();
                dt_core::Error::check_limit("bytes of categories", bytes, 1 << 26)?;
                Ok(name.to_string())
            };
            columns[feature.flat_feature_index].1 =
                Reading::Unlisted(feature.values.iter().map(name).collect::<Result<_>>()?);
        }
        Ok(columns)
    }

    /// A row goes right if it is above the border, or has the category.
    fn split(&self, question: &Question, children: [usize; 2]) -> Result<Split> {
        let unknown = || damaged("a split tests a column or a category that the model lacks");
        let (feature, test) = match &*question.split_type {
            "FloatFeature" => {
                let feature =
                    question.float_feature_index.and_then(|at| self.float_features.get(at));
                feature
                    .zip(question.border.map(|it| Test::single_at_most((it as f32).into())))
                    .ok_or_else(unknown)?
            }
            "OneHotFeature" => {
                let feature = question
                    .cat_feature_index
                    .and_then(|at| self.categorical_features.get(at))
                    .ok_or_else(unknown)?;
                let code = question
                    .value
                    .and_then(|hash| feature.values.binary_search(&hash).ok())
                    .ok_or_else(unknown)?;
                (feature, Test::NotAmong(vec![code as u32]))
            }
            "OnlineCtr" => {
                let advice =
                    "train it with a one_hot_max_size that covers every categorical column";
                return Err(refusal(LIBRARY, format!("with target statistics (CTRs); {advice}")));
            }
            other => return Err(refusal(LIBRARY, format!("with splits of the type {other:?}"))),
        };
        let missing_goes_left = feature.nan_value_treatment != "AsTrue";
        Ok(Split {
            column: feature.flat_feature_index,
            test,
            missing_goes_left,
            children,
            gain: 0.0,
        })
    }

    /// Level after level. The last split is the root, as in CatBoost's SHAP values.
    fn symmetric(
        &self,
        Symmetric { splits, leaf_values, leaf_weights }: &Symmetric,
    ) -> Result<Vec<DraftNode>> {
        let (splits, leaves) = (splits.as_deref().unwrap_or_default(), leaf_weights.len());
        if !leaves.is_power_of_two()
            || leaves.ilog2() as usize != splits.len()
            || leaf_values.len() < leaves
        {
            return Err(damaged("a tree has too many leaves or too few"));
        }
        let inner = (1..leaves).map(|number| {
            let split = self.split(
                &splits[splits.len() - 1 - number.ilog2() as usize],
                [2 * number - 1, 2 * number],
            )?;
            Ok(DraftNode { split: Some(split), ..DraftNode::default() })
        });
        let leaf = |(values, &weight): (&[f64], _)| {
            Ok(DraftNode { weight, values: values.into(), ..DraftNode::default() })
        };
        inner
            .chain(leaf_values.chunks(leaf_values.len() / leaves).zip(leaf_weights).map(leaf))
            .collect()
    }

    fn nested(&self, root: Nested) -> Result<Vec<DraftNode>> {
        let (mut nodes, mut pending) = (Vec::new(), std::collections::VecDeque::from([root]));
        while let Some(Nested { split, left, right, value, weight }) = pending.pop_front() {
            let (first, mut node) =
                (nodes.len() + pending.len() + 1, DraftNode { weight, ..DraftNode::default() });
            match (split, left.zip(right), value) {
                (Some(question), Some((left, right)), _) => {
                    node.split = Some(self.split(&question, [first, first + 1])?);
                    pending.extend([*left, *right]);
                }
                (None, _, Some(Numbers::One(value))) => node.values.push(value),
                (None, _, Some(Numbers::Several(values))) => node.values = values,
                _ => return Err(damaged("a node is neither a split nor a leaf")),
            }
            nodes.push(node);
        }
        Ok(nodes)
    }
}
