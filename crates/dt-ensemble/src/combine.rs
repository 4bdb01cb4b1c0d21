//! One forest from several.

use std::collections::BTreeSet;
use std::sync::Arc;

use dt_core::{Error, Result, Schema};
use dt_model::internal::Credit;
use dt_model::{Forest, Nodes, Record};

/// Merges [shards](crate::ForestLearner::shard), given in any order, into exactly the trees that
/// one run grows. Shards that are still absent can be merged in later.
///
/// The shards' out-of-bag scores do not hold for the whole, and are dropped;
/// [`ForestLearner::out_of_bag`](crate::ForestLearner::out_of_bag) gives that of the result.
///
/// # Errors
/// If there is no shard, two have a tree in common, they differ in data or settings, or one is
/// calibrated or has a threshold.
pub fn merge(shards: impl IntoIterator<Item = Forest>) -> Result<Forest> {
    let refuse =
        |why: String| Err(Error::Unsuitable(format!("the shards cannot be merged: {why}")));
    let shards: Vec<Forest> = shards.into_iter().collect();
    let mut record = shards.first().ok_or_else(nothing)?.record().clone();
    let different = || refuse("they were trained on different data".into());
    for shard in &shards {
        shard.decision().refuse("merging")?;
        let other = shard.record();
        if other.fingerprint.is_none() || !other.settings.contains_key("seed") {
            return refuse("one is not from a single run, and can only be joined".into());
        }
        if other.fingerprint != record.fingerprint {
            return different();
        }
        let mut names = record.settings.keys().chain(other.settings.keys());
        if let Some(name) =
            names.find(|&name| record.settings.get(name) != other.settings.get(name))
        {
            let [a, b] =
                [&record, other].map(|r| r.settings.get(name).map_or("unset", |v| v.as_str()));
            return refuse(format!(
                "their settings differ, with {name} {a} in one and {b} in another"
            ));
        }
        if other.class_weights != record.class_weights {
            return refuse("their class weights differ".into());
        }
    }
    if shards.len() > 1 {
        record.scores.clear();
    }
    let Some(schema) = common_schema(&shards) else { return different() };
    let mut trees = trees_under(&schema, shards)?;
    trees.sort_by_key(|(_, credit)| credit.index);
    if let Some(twice) = trees.windows(2).find(|pair| pair[0].1.index == pair[1].1.index) {
        return refuse(format!("they overlap, since two have tree {}", twice[0].1.index));
    }
    Forest::new(schema, trees, record)
}

/// Joins any forests of the same columns and classes into one that averages all their trees.
///
/// Its record keeps only what is true of all of them, and so no score. To give parts of a table
/// one schema, see [`Dataset::with_schema`](crate::Dataset::with_schema).
///
/// # Errors
/// If there is no forest, their columns, missing markers or classes differ, the categories of a
/// column with multiway splits do, only some have kept their targets, one is calibrated or has a threshold, or there are too many trees.
pub fn join(forests: impl IntoIterator<Item = Forest>) -> Result<Forest> {
    let forests = match <[Forest; 1]>::try_from(Vec::from_iter(forests)) {
        Ok([only]) => return Ok(only),
        Err(forests) => forests,
    };
    let first = forests.first().ok_or_else(nothing)?;
    let Some(schema) = common_schema(&forests) else {
        let problem =
            "the forests cannot be joined: their columns, missing markers or classes differ";
        return Err(Error::Unsuitable(problem.into()));
    };
    forests.iter().try_for_each(|forest| forest.decision().refuse("joining"))?;
    if forests.iter().any(|forest| forest.has_kept_targets() != first.has_kept_targets()) {
        let problem = "the forests cannot be joined: only some have kept their targets";
        return Err(Error::Unsuitable(problem.into()));
    }
    let mut record = common_record(first.record(), &forests);
    let trees = trees_under(&schema, forests)?;
    record.settings.insert("trees".into(), trees.len().to_string());
    Forest::new(schema, trees, record)?.trimmed()
}

/// Joins a forest and the [shard](crate::ForestLearner::shard) of the trees that follow its own. A
/// seed that both have stays on record, so that their draws can be repeated.
///
/// # Errors
/// As [`join`].
pub fn extend(forests: Vec<Forest>) -> Result<Forest> {
    let mut seeds = forests.iter().map(|it| it.record().settings.get("seed"));
    let seed = seeds.next().flatten().filter(|&first| seeds.all(|it| it == Some(first))).cloned();
    let whole = join(forests)?;
    let (schema, mut record) = (whole.schema().clone(), whole.record().clone());
    record.settings.extend(seed.map(|it| ("seed".into(), it)));
    Forest::new(schema, whole.into_trees(), record)
}

/// Each forest keeps only the categories that it uses, so the whole needs those of all.
fn common_schema(forests: &[Forest]) -> Option<Arc<Schema>> {
    let mut schemas = forests.iter().map(|forest| forest.schema());
    let first = Arc::clone(schemas.next()?);
    schemas.try_fold(
        first,
        |all, own| if all == *own { Some(all) } else { all.union(own).map(Arc::new) },
    )
}

fn trees_under(schema: &Arc<Schema>, forests: Vec<Forest>) -> Result<Vec<(Nodes, Credit)>> {
    let mut trees = Vec::new();
    for forest in forests {
        trees.extend(forest.recoded(Arc::clone(schema))?.into_trees());
    }
    Ok(trees)
}

fn common_record(first: &Record, forests: &[Forest]) -> Record {
    let records = || forests.iter().map(|forest| forest.record());
    let mut common = Record::default();
    common.settings = first.settings.clone();
    // No seed would grow these trees again.
    common.settings.retain(|name, value| {
        name != "seed" && records().all(|record| record.settings.get(name) == Some(value))
    });
    common.class_weights = first
        .class_weights
        .clone()
        .filter(|_| records().all(|r| r.class_weights == first.class_weights));
    common.fingerprint =
        first.fingerprint.filter(|_| records().all(|r| r.fingerprint == first.fingerprint));
    let gaps: BTreeSet<_> = records().flat_map(|record| &record.columns_with_gaps).collect();
    common.columns_with_gaps = gaps.into_iter().copied().collect();
    let is_of_days = |column: &&usize| records().all(|it| it.columns_of_days.contains(column));
    common.columns_of_days = first.columns_of_days.iter().filter(is_of_days).copied().collect();
    common.weighted = records().any(|record| record.weighted);

    let mut tables = BTreeSet::new();
    let is_new = |record: &&Record| record.fingerprint.is_none_or(|table| tables.insert(table));
    common.rows = records().filter(is_new).map(|record| record.rows).fold(0, u64::saturating_add);
    common
}

fn nothing() -> Error {
    Error::Unsuitable("there are no forests to combine".into())
}
