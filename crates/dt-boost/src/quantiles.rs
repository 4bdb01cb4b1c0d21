//! Several quantiles in one model. Each is fitted by itself, and its trees then add to a score of its own.

use std::sync::Arc;

use dt_core::{Error, Result, Schema};
use dt_model::internal::{Credit, Head, middle_of};
use dt_model::{Boosted, Link, NodesBuilder, Value};
use dt_tree::internal::List;

use crate::grown::Tree;

/// A fit takes as long as one of each, and SQL has a column for each.
pub(crate) const MOST_QUANTILES: usize = 99;

/// One model of those for each of the rising `levels`. One that has fewer rounds adds nothing in the others.
pub(crate) fn join(each: Vec<Boosted>, levels: &[f64]) -> Result<Boosted> {
    let union = |all: Schema, model: &Boosted| all.union(model.schema());
    let schema = each.iter().try_fold(Schema::clone(each[0].schema()), union);
    let schema = Arc::new(
        schema.ok_or_else(|| Error::InvalidModel("the quantiles' columns differ".into()))?,
    );
    let each =
        each.into_iter().map(|it| it.recoded(Arc::clone(&schema))).collect::<Result<Vec<_>>>()?;

    let rounds = each.iter().map(Boosted::rounds).max().unwrap_or(0);
    let mut trees = Vec::new();
    for (round, model) in (0..rounds).flat_map(|round| each.iter().map(move |model| (round, model)))
    {
        let (nodes, mut credit) = match model.trees().get(round) {
            Some(nodes) => (nodes.clone(), model.credits()[round].clone()),
            None => idle(model.trees()[model.rounds() - 1].root().weight())?,
        };
        credit.index = trees.len() as _;
        trees.push((nodes, credit));
    }

    let mut record = each[middle_of(levels).unwrap_or(0)].record().clone();
    record
        .settings
        .insert("quantile".into(), List(levels.iter().map(f64::to_string).collect()).to_string());
    let loss = |round: usize| {
        let of_one = |it: &Boosted| it.record().curve.get(round.min(it.rounds() - 1)).copied();
        Some(each.iter().map(of_one).sum::<Option<f64>>()? / each.len() as f64)
    };
    record.curve = (0..rounds).map_while(loss).collect();
    let start = each.iter().map(|model| model.start()[0]).collect();
    let head = Head { link: Link::Sort, start, offset: each[0].offset(), quantiles: levels.into() };
    Boosted::with_head(schema, head, trees, record)?.trimmed()
}

fn idle(weight: f64) -> Result<Tree> {
    let mut nodes = NodesBuilder::new();
    nodes.push(None, weight, None, Value::Number(0.0));
    Ok((nodes.finish()?, Credit::default()))
}

/// The model of the quantile at this `place` alone.
pub(crate) fn part(model: &Boosted, place: usize) -> Result<Boosted> {
    let mut record = model.record().clone();
    record.settings.remove("quantile");
    record.settings.insert("loss_parameter".into(), model.quantiles()[place].to_string());
    let trees = model.trees_with_credits().skip(place).step_by(model.trees_per_round()).collect();
    let head =
        Head { start: vec![model.start()[place]], offset: model.offset(), ..Head::default() };
    Boosted::with_head(Arc::clone(model.schema()), head, trees, record)
}
