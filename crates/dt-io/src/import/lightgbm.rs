//! LightGBM's text: lines of `key=value` for the model and for each tree, and then the names of pandas' categories.

use std::collections::BTreeMap;
use std::str::FromStr;

use dt_core::Derived;
use dt_model::Link;

use super::{Draft, DraftNode, DraftTree, Reading, Split, Test, category, damaged, refusal};
use crate::Result;

const LIBRARY: &str = "LightGBM";

/// The bits of a split's `decision_type`.
const IS_CATEGORICAL: u8 = 1;
const DEFAULT_LEFT: u8 = 2;
const ZERO_IS_MISSING: u8 = 4;
const NAN_IS_MISSING: u8 = 8;

/// The lines of the model's head, or of one tree.
struct Section<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> Section<'a> {
    fn new(text: &'a str) -> Self {
        Self(text.lines().map(|line| line.split_once('=').unwrap_or((line, ""))).collect())
    }

    fn words(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.get(key).copied().unwrap_or_default().split(' ').filter(|word| !word.is_empty())
    }

    /// So many values, unless that is `None`.
    fn list<T: FromStr>(&self, key: &str, count: impl Into<Option<usize>>) -> Result<Vec<T>> {
        let (values, count) = (
            self.words(key).map(|word| word.parse().ok()).collect::<Option<Vec<T>>>(),
            count.into(),
        );
        let values = values.filter(|it| count.is_none_or(|count| it.len() == count));
        values.ok_or_else(|| {
            damaged(format!(
                "its {key} has too many values or too few, or one that is out of range"
            ))
        })
    }

    fn one<T: FromStr>(&self, key: &str) -> Result<T> {
        Ok(self.list(key, 1)?.remove(0))
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Draft> {
    let text = str::from_utf8(bytes).map_err(damaged)?;
    let (model, rest) =
        text.split_once("\nend of trees").ok_or_else(|| damaged("it ends before its last tree"))?;
    // A file that is cut after its trees would lose the names of its categories.
    if !rest.trim_end().ends_with("\nend of parameters") && !rest.contains("\npandas_categorical:")
    {
        return Err(damaged("it ends before its last line"));
    }
    let mut sections = model.split("\nTree=").map(Section::new);
    let head = sections.next().unwrap_or_else(|| Section::new(""));
    let (width, scores) = (
        head.one::<u32>("max_feature_idx")? as usize,
        head.one::<u16>("num_tree_per_iteration")?.max(1).into(),
    );
    let names = head.list::<String>("feature_names", width.saturating_add(1))?;
    let are_named = names.iter().enumerate().any(|(at, name)| *name != format!("Column_{at}"));
    let columns = names
        .into_iter()
        .map(|name| (if are_named { name } else { String::new() }, Reading::Numbers));

    let mut draft = Draft { library: LIBRARY, columns: columns.collect(), ..Draft::default() };
    for (index, section) in sections.enumerate() {
        draft
            .trees
            .push(DraftTree { score: index % scores, nodes: nodes(&section, &mut draft.columns)? });
    }
    draft.rows = draft.trees.first().map(|tree| tree.nodes[0].weight as u64);
    name_categories(&head, rest, &mut draft.columns)?;

    let (link, steepness) = objective(&head, &mut draft)?;
    let averaged =
        if head.0.contains_key("average_output") { draft.trees.len() / scores } else { 1 };
    draft.set_output(link, vec![0.0; scores], steepness / averaged as f64)?;
    Ok(draft)
}

/// The link, whether it has a score for each class, and what the scores are multiplied by.
fn objective(head: &Section<'_>, draft: &mut Draft) -> Result<((Link, bool), f64)> {
    let (words, is_one) =
        (Vec::from_iter(head.words("objective")), head.one::<u16>("num_tree_per_iteration")? == 1);
    let name = words.first().copied().unwrap_or("custom");
    let link = match name {
        _ if words.contains(&"sqrt") => Link::Square,
        "regression" | "regression_l1" | "huber" | "fair" | "quantile" | "mape" => Link::Identity,
        "lambdarank" | "rank_xendcg" | "custom" => Link::Identity,
        "poisson" | "gamma" | "tweedie" => Link::Exp,
        "binary" => Link::Logistic,
        "multiclass" => Link::Softmax,
        "multiclassova" | "cross_entropy" => Link::Sigmoid,
        "cross_entropy_lambda" => Link::Softplus,
        _ => return Err(refusal(LIBRARY, format!("with the objective {name:?}"))),
    };
    draft.settings.insert("objective".into(), name.into());
    draft
        .settings
        .extend(matches!(name, "poisson" | "gamma").then(|| ("loss".into(), name.into())));
    let steepness =
        words.iter().find_map(|word| word.strip_prefix("sigmoid:")).map_or(Ok(1.0), str::parse);
    Ok(((link, name.starts_with("multiclass") && !is_one), steepness.map_err(damaged)?))
}

/// The inner nodes, and then the leaves. It notes the `columns` in which 0 is missing.
fn nodes(tree: &Section<'_>, columns: &mut [(String, Reading)]) -> Result<Vec<DraftNode>> {
    if tree.words("is_linear").any(|it| it != "0") {
        return Err(refusal(LIBRARY, "with linear leaves (linear_tree)"));
    }
    let leaves = tree.one::<u32>("num_leaves")?.max(1) as usize;
    let (values, inner) = (tree.list::<f64>("leaf_value", leaves)?, leaves - 1);
    if inner == 0 {
        let weight = tree.list("leaf_count", None)?.first().copied().unwrap_or(1.0);
        return Ok(vec![DraftNode { weight, values, ..DraftNode::default() }]);
    }
    let (tested, kinds) =
        (tree.list::<usize>("split_feature", inner)?, tree.list::<u8>("decision_type", inner)?);
    let (thresholds, gains) =
        (tree.list::<f64>("threshold", inner)?, tree.list::<f64>("split_gain", inner)?);
    let (lefts, rights) =
        (tree.list::<i32>("left_child", inner)?, tree.list::<i32>("right_child", inner)?);
    let weights =
        [tree.list::<f64>("internal_count", inner)?, tree.list("leaf_count", leaves)?].concat();
    let mut nodes = Vec::from_iter(
        weights.into_iter().map(|weight| DraftNode { weight, ..DraftNode::default() }),
    );
    nodes[inner..].iter_mut().zip(values).for_each(|(leaf, value)| leaf.values.push(value));

    let mut sets = sets(tree)?;
    for (at, node) in nodes[..inner].iter_mut().enumerate() {
        let (column, has) = (tested[at], |bit: u8| kinds[at] & bit != 0);
        let (test, missing_goes_left) = if has(IS_CATEGORICAL) {
            let set = sets.get_mut(thresholds[at] as usize).and_then(Option::take);
            (Test::Among(set.ok_or_else(|| damaged("a split lacks its categories"))?), false)
        } else {
            if let Some((_, reading)) = columns.get_mut(column).filter(|_| has(ZERO_IS_MISSING)) {
                *reading = Reading::Nonzero;
            }
            // Unless training met missing values, they count as 0.
            let goes_left = if has(ZERO_IS_MISSING | NAN_IS_MISSING) {
                has(DEFAULT_LEFT)
            } else {
                thresholds[at] >= 0.0
            };
            (Test::AtMost(around_zero(thresholds[at])), goes_left)
        };
        let children = [lefts[at], rights[at]]
            .map(|child| if child < 0 { inner + !child as usize } else { child as usize });
        node.split = Some(Split {
            column,
            test,
            missing_goes_left,
            children,
            gain: gains[at].min(f64::from(f32::MAX)),
        });
    }
    Ok(nodes)
}

/// LightGBM reads a number near 0 as 0, so a threshold there takes all such numbers or none.
fn around_zero(threshold: f64) -> f64 {
    match threshold {
        _ if threshold.abs() > Derived::NEAR_ZERO => threshold,
        ..0.0 => (-Derived::NEAR_ZERO).next_down(),
        0.0.. => Derived::NEAR_ZERO,
        _ => threshold,
    }
}

/// The codes of each set of categories, which is stored as bits.
fn sets(tree: &Section<'_>) -> Result<Vec<Option<Vec<u32>>>> {
    let (ends, words) =
        (tree.list::<usize>("cat_boundaries", None)?, tree.list::<u32>("cat_threshold", None)?);
    let set = |ends: &[usize]| {
        let words = words
            .get(ends[0]..ends[1])
            .ok_or_else(|| damaged("its cat_boundaries are out of order"))?;
        let codes = (0..1 << 26).zip(words).filter(|it| *it.1 != 0).flat_map(|(at, word)| {
            (0..32).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 32 * at + bit)
        });
        Ok(Some(codes.collect()))
    };
    ends.windows(2).map(set).collect()
}

/// The file lists the categories of each of pandas' columns that had any, but not which columns those were. They
/// are the categorical ones, unless some were ordered, which LightGBM learns from as numbers.
fn name_categories(
    head: &Section<'_>,
    rest: &str,
    columns: &mut [(String, Reading)],
) -> Result<()> {
    let line = |start: &str| rest.lines().rev().find_map(|line| line.strip_prefix(start));
    let lists = serde_json::from_str::<Option<Vec<Vec<serde_json::Value>>>>(
        line("pandas_categorical:").unwrap_or("null"),
    );
    let lists = lists.map_err(damaged)?.unwrap_or_default();
    let infos = head.list::<String>("feature_infos", columns.len())?;
    // `from_model` adds the first of these lines, if it is given the frame.
    let declared = line("pandas_columns:")
        .or(line("[categorical_feature: "))
        .unwrap_or_default()
        .split([',', ']'])
        .filter_map(|it| it.parse().ok());
    let mut declared = Vec::from_iter(declared.filter(|&it: &usize| it < columns.len()));
    declared.sort_unstable();

    let greatest = Vec::from_iter(infos.iter().map(|info| greatest_code(info)));
    let fits = |column: usize, list: usize| {
        greatest[column].is_some_and(|code| code < lists[list].len().max(1))
    };
    let is_usual = declared.len() == lists.len()
        && declared.iter().enumerate().all(|(list, &column)| fits(column, list));
    // Otherwise the earliest columns that the lists fit must also be the latest.
    let (mut all, mut reversed) = (0..columns.len(), (0..columns.len()).rev());
    let earliest: Option<Vec<_>> =
        (0..lists.len()).map(|list| all.find(|&column| fits(column, list))).collect();
    let latest: Option<Vec<_>> =
        (0..lists.len()).rev().map(|list| reversed.find(|&column| fits(column, list))).collect();
    let only = earliest.filter(|it| latest.is_some_and(|latest| it.iter().eq(latest.iter().rev())));
    let Some(places) = is_usual.then_some(declared).or(only) else {
        let what = "when its file does not show which columns pandas' categories belong to; in Python, use dt_trees.from_model(model, X)";
        return Err(refusal(LIBRARY, what));
    };
    for (column, list) in places.into_iter().zip(lists) {
        if columns[column].1 == Reading::Nonzero {
            return Err(refusal(LIBRARY, "with an ordered category under zero_as_missing"));
        }
        columns[column].1 = Reading::Named(list.into_iter().map(category).collect());
    }
    Ok(())
}

/// The greatest value that training met in a column, if all could be codes. The `info` is `[least:greatest]`, the
/// codes between colons, or `none` for a column that was not used.
fn greatest_code(info: &str) -> Option<usize> {
    let is_range = info.starts_with('[');
    let values = info
        .trim_matches(['[', ']'])
        .split(':')
        .filter(|&it| it != "none" && (is_range || it != "-1"));
    values
        .map(|it| it.parse().ok())
        .try_fold(0, |greatest, code: Option<usize>| Some(code?.max(greatest)))
}
