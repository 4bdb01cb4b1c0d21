//! The tables of the page.

use dt_core::internal::Ranking;
use dt_model::{Confusion, Coverage, Evaluation, Metric};

use crate::grid::Grid;
use crate::groups::heaviest;
use crate::picture::escape;
use crate::report::page::section;
use crate::words::{fixed, plain, sentence};

/// With more classes the matrix outgrows a screen, and the commonest mistakes say more.
const MOST_CLASSES: usize = 30;
/// Where the headings of the matrix have more characters together, they are set on end.
const WIDEST_HEADER: usize = 100;

pub(super) fn caveats(caveats: impl Iterator<Item = String>) -> String {
    let item = |caveat: String| format!("<li>{}</li>", escape(&plain(&sentence(caveat))));
    match caveats.map(item).collect::<String>() {
        items if items.is_empty() => items,
        items => section("caveats", "Caveats", "", &format!("<ul>{items}</ul>")),
    }
}

pub(super) fn scores(evaluation: &Evaluation) -> String {
    let about = "Always guessing is the best that one answer for all these rows could reach.";
    section("scores", "Scores", about, &Grid::scores(evaluation).html())
}

pub(super) fn coverage(coverage: &Coverage) -> String {
    let about = "The share of the rows that each predicted quantile bounds, and that their interval covers.";
    section("quantiles", "Quantiles", about, &Grid::coverage(coverage).html())
}

pub(super) fn classes(confusion: &Confusion) -> String {
    let all = confusion.labels().len();
    let weights: Vec<f64> = (0..all).map(|class| confusion.support(class)).collect();
    let grid = Grid::classes(confusion, heaviest(&weights, MOST_CLASSES).into_iter());
    let mut about = "Precision is the share of a class's predictions that are right, and recall \
                     the share of its rows that are found."
        .to_owned();
    if all > MOST_CLASSES {
        about += &format!(" These are the {MOST_CLASSES} commonest of {all}.");
    }
    section("classes", "Classes", &about, &grid.html())
}

/// The scores of several rankings, which the evaluation itself lacks.
pub(super) fn rankings(confusion: &Confusion, rankings: &[Ranking]) -> String {
    let row = |it: &Ranking| {
        let scores = [it.auc(), it.average_precision(), it.kolmogorov_smirnov()].map(fixed);
        std::iter::once(confusion.labels()[it.class].to_string()).chain(scores).collect()
    };
    let [auc, precision, ks] =
        [Metric::Auc, Metric::AveragePrecision, Metric::KolmogorovSmirnov].map(|it| it.to_string());
    let grid = Grid::new(1, &["class", &auc, &precision, &ks], rankings.iter().map(row));
    let about = match confusion.labels().len() {
        all if all > rankings.len() => {
            format!("The {} commonest of {all} classes have curves.", rankings.len())
        }
        _ => "The scores of the curves below.".into(),
    };
    section("ranked", "Each class against the rest", &about, &grid.html())
}

pub(super) fn confusion(confusion: &Confusion) -> String {
    if confusion.labels().len() > MOST_CLASSES {
        let body = Grid::mistakes(confusion).map_or("There are none.".into(), |it| it.html());
        let about = "There are too many classes to draw the confusion matrix.";
        return section("confusion", "The commonest mistakes", about, &body);
    }
    let grid = Grid::matrix(confusion);
    let share = |truth, guess| confusion.weight(truth, guess) / confusion.support(truth);
    let length: usize = grid.header.iter().map(|name| name.chars().count()).sum();
    let style = if length > WIDEST_HEADER { "matrix upright" } else { "matrix" };
    let about = "A cell is shaded by its share of the true class.";
    section("confusion", "Confusion matrix", about, &grid.shaded_html(style, share))
}
