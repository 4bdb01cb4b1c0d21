//! XGBoost's JSON and UBJSON, which have the same structure.

mod file;
mod ubjson;

use dt_core::{Error, limits};
use dt_model::Link;

use super::{
    Draft, DraftNode, DraftTree, Reading, Split, Test, category, damaged, is_ubjson, refusal,
};
use crate::Result;
use file::{Categories, File, Learner, Tree};

const LIBRARY: &str = "XGBoost";

pub(super) fn read(bytes: &[u8]) -> Result<Draft> {
    let file: File = match is_ubjson(bytes) {
        true => ubjson::from_slice(bytes).map_err(damaged)?,
        false => serde_json::from_slice(&file::without_bare_words(bytes)).map_err(damaged)?,
    };
    let Learner {
        attributes,
        feature_names,
        gradient_booster: outer,
        learner_model_param: sizes,
        objective,
    } = file.learner;
    if outer.name == "gblinear" {
        return Err(refusal(LIBRARY, "with the linear booster (gblinear)"));
    }
    let model = outer.gbtree.map_or(outer.model, |inner| inner.model).unwrap_or_default();
    let width = count(&sizes.num_feature)?;
    Error::check_limit("columns", width, limits::SPARSE_COLUMNS)?;
    let mut columns = vec![(String::new(), Reading::Numbers); width];
    columns.iter_mut().zip(feature_names).for_each(|(column, name)| column.0 = name);
    for ((name, reading), categories) in columns.iter_mut().zip(model.cats.enc) {
        *reading = read_names(name, categories)?;
    }
    let mut draft =
        Draft { library: LIBRARY, columns, is_single: true, is_dense: true, ..Draft::default() };

    let scores =
        count(&sizes.num_class)?.max(sizes.num_target.as_deref().map_or(Ok(1), count)?).max(1);
    Error::check_limit("scores", scores, limits::CLASSES)?;
    let mut kept = model.trees.len();
    if let Some(best) = &attributes.best_iteration {
        let (rounds, parallel) =
            (count(best)?.saturating_add(1), model.gbtree_model_param.num_parallel_tree);
        let usual =
            rounds.saturating_mul(scores).saturating_mul(parallel.as_deref().map_or(Ok(1), count)?);
        kept = model.iteration_indptr.get(rounds).copied().unwrap_or(usual);
    }
    if model.tree_info.len() != model.trees.len()
        || !outer.weight_drop.is_empty() && outer.weight_drop.len() != model.trees.len()
    {
        return Err(damaged("its lists of trees differ in length"));
    }
    for (index, (tree, score)) in
        model.trees.into_iter().zip(model.tree_info).enumerate().take(kept)
    {
        let factor = outer.weight_drop.get(index).map_or(1.0, |&it| it.into());
        draft.trees.push(DraftTree { score, nodes: nodes(&tree, factor)? });
    }

    let (link, to_score) = link_of(&objective.name)?;
    let given =
        sizes.base_score.trim_matches(['[', ']']).split(',').map(|it| it.trim().parse::<f32>());
    let mut start = given
        .map(|it| it.map(|it| to_score(it.into())))
        .collect::<Result<Vec<_>, _>>()
        .map_err(damaged)?;
    if let [only] = start[..] {
        start.resize(scores, only);
    }
    let loss = [("count:poisson", "poisson"), ("reg:gamma", "gamma")]
        .into_iter()
        .find(|it| it.0 == objective.name);
    draft.settings.extend(loss.map(|it| ("loss".into(), it.1.into())));
    draft.settings.insert("objective".into(), objective.name);
    draft.set_output((link, link == Link::Softmax), start, 1.0)?;
    Ok(draft)
}

/// The way from `base_score` to a raw score.
type ToScore = fn(f64) -> f64;

fn link_of(objective: &str) -> Result<(Link, ToScore)> {
    let logit = |share: f64| libm::log(share / (1.0 - share));
    Ok(match objective {
        "reg:squarederror"
        | "reg:linear"
        | "reg:squaredlogerror"
        | "reg:pseudohubererror"
        | "reg:absoluteerror"
        | "reg:quantileerror"
        | "binary:logitraw"
        | "rank:pairwise"
        | "rank:ndcg"
        | "rank:map" => (Link::Identity, |it| it),
        "count:poisson" | "reg:gamma" | "reg:tweedie" | "survival:cox" | "survival:aft" => {
            (Link::Exp, libm::log)
        }
        "binary:logistic" => (Link::Logistic, logit),
        "reg:logistic" => (Link::Sigmoid, logit),
        "binary:hinge" => (Link::Step, |it| it),
        "multi:softprob" | "multi:softmax" => (Link::Softmax, |it| it),
        _ => return Err(refusal(LIBRARY, format!("with the objective {objective:?}"))),
    })
}

fn count(text: &str) -> Result<usize> {
    text.parse().map_err(|_| damaged(format!("{text:?} is not a count")))
}

/// Names of text are their bytes in a row. Others are listed.
fn read_names(column: &str, Categories { offsets, values }: Categories) -> Result<Reading> {
    if values.is_empty() {
        return Ok(Reading::Numbers);
    }
    if offsets.is_empty() {
        return Ok(Reading::Named(values.into_iter().map(category).collect()));
    }
    // From pandas, XGBoost counts the characters where it needs the bytes, and so cuts other names short.
    let letter = |byte: serde_json::Value| {
        u8::try_from(byte.as_u64()?).ok().filter(u8::is_ascii).map(char::from)
    };
    let text: String = values.into_iter().map(letter).collect::<Option<_>>().ok_or_else(|| {
        let advice = "in Python, use dt_trees.from_model(model, X)";
        refusal(LIBRARY, format!("with categories of {column:?} beyond ASCII, which its file does not keep whole; {advice}"))
    })?;
    let names: Option<_> =
        offsets.windows(2).map(|ends| text.get(ends[0]..ends[1]).map(String::from)).collect();
    names.map(Reading::Named).ok_or_else(|| damaged("the names of its categories are out of order"))
}

/// The leaves are multiplied by a `factor`.
fn nodes(tree: &Tree, factor: f64) -> Result<Vec<DraftNode>> {
    let (total, size) =
        (tree.left_children.len(), count(&tree.tree_param.size_leaf_vector)?.max(1));
    let lengths = [
        tree.right_children.len(),
        tree.split_indices.len(),
        tree.split_conditions.len(),
        tree.default_left.len(),
    ];
    let uneven = || damaged("the lists of a tree differ in length");
    let leaves = tree.left_children.iter().filter(|&&left| left < 0).count();
    // Before it had a list of its own for them, a leaf's vector was at the leaf's position.
    let vectors = tree.leaf_weights.as_ref().unwrap_or(&tree.base_weights);
    if lengths != [total; 4] || size > 1 && leaves.saturating_mul(size) > vectors.len() {
        return Err(uneven());
    }
    let node = |at: usize| {
        let (condition, right) =
            (tree.split_conditions[at].unwrap_or(f32::NAN), tree.right_children[at] as usize);
        let weight = tree.sum_hessian.get(at).map_or(1.0, |&it| it.into());
        let Ok(left) = usize::try_from(tree.left_children[at]) else {
            let place = if tree.leaf_weights.is_some() { right } else { at };
            let values = if size > 1 {
                vectors.chunks_exact(size).nth(place).ok_or_else(uneven)?
            } else {
                &[condition]
            };
            let values = values.iter().map(|&it| factor * f64::from(it)).collect();
            return Ok(DraftNode { weight, values, ..DraftNode::default() });
        };
        let split = Split {
            column: tree.split_indices[at],
            // A value goes left if it is below the condition.
            test: Test::single_at_most(condition.next_down().into()),
            missing_goes_left: tree.default_left[at].is_set(),
            children: [left, right],
            gain: tree
                .loss_changes
                .get(at)
                .copied()
                .flatten()
                .map_or(0.0, |it| it.min(f32::MAX).into()),
        };
        Ok(DraftNode { split: Some(split), weight, ..DraftNode::default() })
    };
    let mut nodes = (0..total).map(node).collect::<Result<Vec<_>>>()?;
    let mut rest = &tree.categories[..];
    for (&at, &size) in tree.categories_nodes.iter().zip(&tree.categories_sizes) {
        let codes = rest.split_off(..size).ok_or_else(uneven)?;
        // One that was pruned is a leaf.
        if let Some(split) = &mut nodes.get_mut(at).ok_or_else(uneven)?.split {
            split.test = Test::NotAmong(codes.into());
        }
    }
    Ok(nodes)
}
