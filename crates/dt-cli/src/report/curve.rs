//! How a boosted model's loss on held-back rows fell from round to round.

use std::collections::BTreeSet;

use dt_explain::internal::loss_of_curve;
use dt_model::Model;

use super::Report;
use super::numbers::significant;

/// Adds a few points of the learning curve, if the model has one.
pub(crate) fn add(report: &mut Report, model: &Model) {
    let (record, Some(boosted)) = (model.record(), model.as_boosted()) else { return };
    let loss = |round: usize| record.curve[round - 1];
    let rounds = 1..=record.curve.len();
    let Some(lowest) = rounds.clone().min_by(|&a, &b| loss(a).total_cmp(&loss(b))) else { return };
    let kept = boosted.rounds();
    let shown = BTreeSet::from([1, kept / 8, kept / 4, kept / 2, kept, lowest, *rounds.end()]);
    let row = |round: usize| {
        let remark = match (round == kept, round == lowest) {
            (true, true) => "the lowest, and the model's last",
            (true, false) => "the model's last",
            (false, true) => "the lowest",
            (false, false) => "",
        };
        vec![round.to_string(), significant(loss(round)), remark.into()]
    };
    let rows = shown.into_iter().filter(|round| rounds.contains(round)).map(row);
    report.grid("><<", &["round", &loss_of_curve(record), ""], rows);
}
