//! Another library's model as it was read, and the way from there to one of ours.

use std::collections::BTreeMap;

use dt_core::{Classes, Error, Label, limits};
use dt_model::internal::Credit;
use dt_model::{Boosted, Forest, Link, Nodes, Record, Tree};

use super::columns::{Columns, Reading};
use super::damaged;
use super::tree::{DraftTree, Taken};
use crate::{Joint, Model, Result, Schema};

/// The most targets × columns, each of which takes a byte.
const MOST_FLAGS: usize = 1 << 26;

/// A model in its library's terms. Nothing has been checked.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// Its name.
    pub library: &'static str,
    /// For the record, under our names where we have them.
    pub settings: BTreeMap<String, String>,
    /// Each one's name, which may be empty.
    pub columns: Vec<(String, Reading)>,
    /// Whether the library rounds its input to 32 bits.
    pub is_single: bool,
    /// Whether it takes what sparse rows leave out for missing values.
    pub is_dense: bool,
    /// A number that counts as missing.
    pub marker: Option<f64>,
    /// The training rows, if the weights are known to count them.
    pub rows: Option<u64>,
    /// In the order in which they are added.
    pub trees: Vec<DraftTree>,
    /// What is done with their values.
    pub output: Output,
    /// The classes of each target, in the library's order. A target of numbers has none.
    pub targets: Vec<Vec<Label>>,
}

/// From the trees' values to the prediction.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Output {
    /// There is one tree, whose nodes all have values.
    #[default]
    Tree,
    /// Their mean.
    Forest,
    /// The scores are `factor` times the sum of the `start` and the trees. Either one target has them all, or each has one.
    Boosted { link: Link, start: Vec<f64>, factor: f64 },
}

impl Draft {
    /// Gives it the link of its objective, and a target for each score, unless the link `is_for_classes` that
    /// have a score each.
    pub fn set_output(
        &mut self,
        (link, is_for_classes): (Link, bool),
        start: Vec<f64>,
        factor: f64,
    ) -> Result<()> {
        Error::check_limit("scores", start.len(), limits::CLASSES)?;
        let classes = |count: usize| Vec::from_iter((0..count).map(Label::from));
        self.targets = match link {
            Link::Logistic => vec![classes(2); start.len()],
            _ if is_for_classes => vec![classes(start.len())],
            _ => vec![Vec::new(); start.len()],
        };
        self.output = Output::Boosted { link, start, factor };
        Ok(())
    }

    /// Checks everything.
    pub fn finish(&self) -> Result<Joint> {
        Error::check_limit(
            "targets × columns",
            self.targets.len().saturating_mul(self.columns.len()),
            MOST_FLAGS,
        )?;
        let (mut columns, mut models, mut first) = (Columns::new(self)?, Vec::new(), 0);
        let by_score = self.trees_by_score()?;
        for (number, labels) in self.targets.iter().enumerate() {
            let classes = (!labels.is_empty()).then(|| Classes::new(labels)).transpose()?;
            if classes.as_ref().is_some_and(|it| it.labels().len() < labels.len()) {
                return Err(damaged("two classes have one label"));
            }
            let name = if self.targets.len() > 1 { format!("y{number}") } else { "y".into() };
            let schema = columns.schema.with_target(name, classes)?;
            // Where each of our classes, which are sorted, is among the library's.
            let mut places = Vec::from_iter(first..first + labels.len().max(1));
            places.sort_by_key(|&place| labels.get(place - first));
            models.push(match self.output {
                Output::Boosted { link, ref start, factor } => {
                    let (places, sign) = match places[..] {
                        [own, ..] if link == Link::Logistic || labels.is_empty() => {
                            (vec![number], if own == first { 1.0 } else { -1.0 })
                        }
                        _ => (places, 1.0),
                    };
                    let start: Option<_> = places
                        .iter()
                        .map(|&place| Some(sign * factor * start.get(place)?))
                        .collect();
                    let start = start.ok_or_else(|| damaged("it has more classes than scores"))?;
                    let trees =
                        self.rounds(by_score.as_deref(), (&places, sign * factor), &mut columns)?;
                    Boosted::new(schema, link, start, numbered(trees), self.record())?.into()
                }
                _ if labels.is_empty() => {
                    self.averaged(schema, &Taken::Numbers(&places, 1.0), &mut columns)?
                }
                _ => self.averaged(schema, &Taken::Shares(&places), &mut columns)?,
            });
            first += labels.len().max(1);
        }
        Ok(Joint::new(models)?)
    }

    /// The trees of the scores at some `places`, times a `factor`.
    fn rounds(
        &self,
        by_score: Option<&[Vec<&DraftTree>]>,
        (places, factor): (&[usize], f64),
        columns: &mut Columns,
    ) -> Result<Vec<(Nodes, Credit)>> {
        let mut finish = |tree: &DraftTree, places| {
            tree.finish(&Taken::Numbers(places, factor), |it| columns.condition(it))
        };
        let Some(each) = by_score else {
            return self.trees.iter().map(|tree| finish(tree, places)).collect();
        };
        let trees = (0..each[0].len())
            .flat_map(|round| places.iter().map(move |&place| each[place][round]));
        trees.map(|tree| finish(tree, &[0])).collect()
    }

    fn averaged(&self, schema: Schema, taken: &Taken<'_>, columns: &mut Columns) -> Result<Model> {
        let trees =
            self.trees.iter().map(|tree| tree.finish(taken, |split| columns.condition(split)));
        let mut trees = trees.collect::<Result<Vec<_>>>()?;
        trees.iter_mut().for_each(|(nodes, credit)| credit.impurity = nodes.impurity_credit());
        Ok(match trees.pop_if(|_| matches!(self.output, Output::Tree)) {
            Some((nodes, _)) => Tree::new(schema, nodes, self.record())?.into(),
            None => Forest::new(schema, numbered(trees), self.record())?.into(),
        })
    }

    /// The trees of each score, if each tree adds to one.
    fn trees_by_score(&self) -> Result<Option<Vec<Vec<&DraftTree>>>> {
        let leaves =
            || self.trees.iter().flat_map(|tree| &tree.nodes).filter(|node| node.split.is_none());
        let Output::Boosted { start, .. } = &self.output else { return Ok(None) };
        if start.len() > 1 && leaves().any(|leaf| leaf.values.len() > 1) {
            let are_whole = leaves().all(|leaf| leaf.values.len() == start.len());
            return are_whole
                .then_some(None)
                .ok_or_else(|| damaged("a leaf lacks a value for each score"));
        }
        let mut each = vec![Vec::new(); start.len()];
        for tree in &self.trees {
            each.get_mut(tree.score)
                .ok_or_else(|| damaged("a tree adds to a score that the model lacks"))?
                .push(tree);
        }
        let are_even = !each.is_empty() && each.iter().all(|own| own.len() == each[0].len());
        are_even
            .then_some(Some(each))
            .ok_or_else(|| damaged("its scores have unequal numbers of trees"))
    }

    fn record(&self) -> Record {
        let mut record = Record::default();
        record.settings.clone_from(&self.settings);
        record.settings.insert("imported".into(), self.library.into());
        record.settings.insert("bits".into(), if self.is_single { "32" } else { "64" }.into());
        (record.rows, record.weighted) = (self.rows.unwrap_or(0), self.rows.is_none());
        record
    }
}

fn numbered(mut trees: Vec<(Nodes, Credit)>) -> Vec<(Nodes, Credit)> {
    (0..).zip(&mut trees).for_each(|(index, (_, credit))| credit.index = index);
    trees
}
