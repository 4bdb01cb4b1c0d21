//! One HTML page about a model's scores on a table.

mod curves;
mod grids;
mod residuals;
mod tables;

use dt_core::{Dataset, Result};
use dt_model::{Evaluation, Model};

use crate::groups::heaviest;
use crate::picture::COLOURS;
use crate::report::page::{self, Page};
use crate::words::{Overlap, caveat_on_targets, counted, decision};

const CHART_HEIGHT: f64 = 280.0;

/// A self-contained HTML page about how well a model predicts rows whose target is known.
///
/// Beside the scores it has, for classes, the confusion matrix and the curves of ROC, precision
/// and recall, calibration and lift; and for numbers, predicted against true and the residuals.
/// Each row counts by its weight. The page says if the model learned from the rows. It has no
/// script, and does not grow with them.
#[derive(Clone, Debug)]
#[must_use]
pub struct EvaluationReport<'a> {
    model: &'a Model,
    class: Option<usize>,
    quantiles: &'a [f64],
}

impl<'a> EvaluationReport<'a> {
    /// A report with curves for the second of two classes. Of more, the ten commonest in the rows
    /// are each ranked against the rest.
    pub fn new(model: &'a impl AsRef<Model>) -> Self {
        Self { model: model.as_ref(), class: None, quantiles: model.as_ref().quantiles() }
    }

    /// Makes the class with this number in the schema the
    /// [positive one](Evaluation::positive_class), and draws only its curves.
    pub fn class(mut self, class: impl Into<Option<usize>>) -> Self {
        self.class = class.into();
        self
    }

    /// Adds the [coverage](Model::coverage) of these quantiles. By default they are the model's own, if it has any.
    pub fn quantiles(mut self, quantiles: &'a [f64]) -> Self {
        self.quantiles = quantiles;
        self
    }

    /// The page for these rows.
    ///
    /// # Errors
    /// As [`Model::evaluate`], and if the model has no such class or cannot give the quantiles.
    pub fn html(&self, data: &Dataset) -> Result<String> {
        let (record, schema) = (self.model.record(), self.model.schema());
        let whole = || (data.schema().width() == schema.width()).then(|| data.clone());
        let overlap = Overlap::of(record, data.weighted_rows(), whole);
        let caveats = Vec::from_iter(overlap.map(|it| it.caveat(record)));
        Ok(self.scores_and_html(data, &caveats)?.1)
    }

    /// As [`html`](Self::html), with the scores that the page shows. The caller gives the `caveats`
    /// on where the rows came from.
    #[doc(hidden)]
    pub fn scores_and_html(
        &self,
        data: &Dataset,
        caveats: &[String],
    ) -> Result<(Evaluation, String)> {
        let classes = self.model.schema().class_count();
        let mut evaluator = self.model.evaluator()?;
        if let Some(class) = self.class {
            evaluator = evaluator.with_positive_class(class)?;
        } else if classes > 2 {
            evaluator = evaluator.with_ranked_classes(&self.commonest_classes(data)?)?;
        }
        self.model.evaluate_into(data, &mut evaluator)?;
        let rankings = evaluator.rankings();
        let mut panels = match classes {
            0 => residuals::sections(evaluator.outcomes()),
            _ => curves::sections(self.model, &rankings),
        };
        let evaluation = evaluator.finish()?;

        let mut summary = tables::scores(&evaluation);
        if !self.quantiles.is_empty() {
            summary += &tables::coverage(&self.model.coverage(data, self.quantiles)?);
        }
        if let Some(confusion) = evaluation.confusion() {
            summary += &tables::classes(confusion);
            if rankings.len() > 1 {
                summary += &tables::rankings(confusion, &rankings);
            }
            summary += &tables::confusion(confusion);
            summary = format!("<div id=\"summary\">\n{summary}</div>\n");
        } else {
            panels.insert_str(0, &std::mem::take(&mut summary));
        }
        let facts = [
            Some(counted(evaluation.rows(), "row", "rows")),
            data.weights().map(|_| "each counted by its weight".into()),
        ];
        let caveats = caveats.iter().cloned().chain(caveat_on_targets(self.model, &evaluation));
        let page = Page {
            title: format!("The scores of a {}", page::subject(self.model)),
            facts: facts.into_iter().flatten().chain(decision(self.model)).collect(),
            style: include_str!("page.css"),
            lead: tables::caveats(caveats) + &summary,
            panels,
        };
        Ok((evaluation, page.html()))
    }

    /// As many as there are colours.
    fn commonest_classes(&self, data: &Dataset) -> Result<Vec<usize>> {
        let schema = self.model.schema();
        data.check_task(schema.task())?;
        let mut weights = vec![0.0; schema.class_count()];
        for (row, class) in data.target().values_in(schema).into_iter().enumerate() {
            if !class.is_nan() {
                weights[class as usize] += data.weight(row);
            }
        }
        Ok(heaviest(&weights, COLOURS.len()))
    }
}
