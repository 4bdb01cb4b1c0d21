//! One side of a table, in words.

use dt_model::internal::Axis;
use dt_model::{Field, Model};

use crate::words::region::Span;
use crate::words::{Room, Thresholds, missing};

#[derive(Clone, Debug)]
pub(super) struct Side<'a> {
    pub(super) field: &'a Field,
    pub(super) thresholds: Vec<f64>,
    pub(super) shown: Thresholds,
    /// For each category or range, and last for the missing value.
    pub(super) labels: Vec<String>,
}

impl<'a> Side<'a> {
    pub(super) fn new(model: &'a Model, Axis { column, thresholds, .. }: Axis) -> Self {
        let (field, shown) =
            (&model.schema().all_fields()[column], Thresholds::of_all(model, column, &thresholds));
        let mut labels: Vec<_> = match field.levels() {
            Some(levels) => levels.names().iter().map(|it| Room::ENDLESS.level(it)).collect(),
            None => {
                (0..=thresholds.len()).map(|place| shown.range(span(&thresholds, place))).collect()
            }
        };
        labels.push(missing(field).into());
        Self { field, thresholds, shown, labels }
    }

    /// The column, the value, and the exact ends of a range.
    pub(super) fn cells(&self, place: usize) -> [String; 4] {
        let (value, Span { above, up_to }) = match self.field.levels() {
            _ if place == self.labels.len() - 1 => ("(missing)", Span::default()),
            Some(levels) => (&*levels.names()[place], Span::default()),
            None => (&*self.labels[place], span(&self.thresholds, place)),
        };
        let end = |end: Option<f64>| end.map(|it| self.shown.in_full(it)).unwrap_or_default();
        [self.field.name().into(), value.into(), end(above), end(up_to)]
    }
}

fn span(thresholds: &[f64], place: usize) -> Span {
    Span {
        above: place.checked_sub(1).map(|below| thresholds[below]),
        up_to: thresholds.get(place).copied(),
    }
}
