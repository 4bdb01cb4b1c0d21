//! A model of few interactions as one table for each column or pair.

mod plot;
mod side;

use dt_core::Result;
use dt_core::internal::starts_as_formula;
use dt_model::internal::{Term, Terms, exp};
use dt_model::{Link, Model};

use crate::grid::Grid;
use crate::picture::escape;
use crate::report::page::{self, Page, section};
use crate::words::{Room, decision, number, output_of, plain, scale, sentence, weight};
use side::Side;

/// A model whose paths each test two columns at most, as tables that add up to it exactly.
///
/// A row's prediction is the base plus its *points* in each table; for a boosted model that is its score,
/// before the [`Link`] and without any offset. Under [`Link::Exp`] the prediction is the base times the
/// row's *factors*. Each table's points have a mean of 0 over the training rows.
///
/// A line has its training rows, or their weight, if the model was boosted under a constraint or a size
/// that allows no more than pairs.
#[derive(Clone, Debug)]
#[must_use]
pub struct RatingTable<'a> {
    model: &'a Model,
    title: Option<String>,
    /// For each score.
    base: Vec<f64>,
    tables: Vec<Table<'a>>,
}

/// Its cells run through the last side first.
#[derive(Clone, Debug)]
struct Table<'a> {
    sides: Vec<Side<'a>>,
    /// For each cell and score.
    points: Vec<f64>,
    /// For each cell, if they are known.
    weights: Option<&'a [f64]>,
}

impl Table<'_> {
    fn name(&self) -> String {
        Vec::from_iter(self.sides.iter().map(|side| side.field.name())).join(" × ")
    }

    /// Where a cell lies on each side.
    fn places(&self, cell: usize) -> impl Iterator<Item = (&Side<'_>, usize)> {
        let last = self.sides[self.sides.len() - 1].labels.len();
        self.sides.iter().zip([cell / last, cell % last].into_iter().skip(2 - self.sides.len()))
    }
}

impl<'a> RatingTable<'a> {
    /// Collapses the trees.
    ///
    /// # Errors
    /// If a path tests more than two columns, the model is of ID3 or C4.5, or the tables have over 2²⁰ numbers.
    pub fn new(model: &'a impl AsRef<Model>) -> Result<Self> {
        let (model, Terms { terms, base }) = (model.as_ref(), model.as_ref().terms()?);
        let counts = &model.record().cells;
        let are_counted = counts.iter().map(Vec::len).eq(terms.iter().map(Term::cells));
        let table = |(at, Term { axes, points }): (usize, Term)| Table {
            sides: axes.into_iter().map(|axis| Side::new(model, axis)).collect(),
            points,
            weights: are_counted.then(|| &counts[at][..]),
        };
        let mut tables = Vec::from_iter(terms.into_iter().enumerate().map(table));
        tables.sort_by_key(|table| table.sides.len());
        Ok(Self { model, title: None, base, tables })
    }

    /// Sets the heading of the text and the page.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// The tables, rounded to six digits, in lines that are safe to print.
    pub fn text(&self) -> String {
        let lead = self.title.iter().cloned().chain(self.facts()).map(|line| plain(&line) + "\n");
        let tables = self.tables.iter().map(|table| self.grid(table).text());
        Vec::from_iter(std::iter::once(lead.collect()).chain(tables)).join("\n")
    }

    /// A self-contained page, with a plot for each table.
    pub fn html(&self) -> String {
        let panel = |(at, table): (usize, &Table<'_>)| {
            let body = plot::render(self, table) + &self.grid(table).html();
            section(&format!("table-{at}"), &escape(&plain(&table.name())), "", &body)
        };
        let usual_title = || format!("The rating table of a {}", page::subject(self.model));
        let page = Page {
            title: self.title.clone().unwrap_or_else(usual_title),
            facts: self.facts(),
            style: include_str!("page.css"),
            lead: String::new(),
            panels: self.tables.iter().enumerate().map(panel).collect(),
        };
        page.html()
    }

    /// All tables in one, with every digit. The first line is the `(base)`.
    ///
    /// A line has a `column` and its `value`: a category, a range, or `(missing)`. A range holds what is `above` one
    /// number and `up_to` another. The same four follow for a pair's second column, and then `rows`,
    /// `points` and any `factor`.
    pub fn csv(&self) -> String {
        let sides = self.tables.last().map_or(1, |table| table.sides.len());
        let of_side =
            |end| ["column", "value", "above", "up_to"].map(|name| format!("{name}{end}"));
        let mut header = Vec::from_iter(["", "_2"][..sides].iter().flat_map(of_side));
        header.extend([self.unit().into()].into_iter().chain(self.headings("points")));
        header.extend(self.has_factors().then(|| "factor".into()));

        let line = |mut cells: Vec<String>, weight: Option<f64>, points: &[f64]| {
            cells.resize(4 * sides, String::new());
            let factor = self.has_factors().then(|| exp(points[0]));
            cells.push(weight.map(|it| it.to_string()).unwrap_or_default());
            cells.extend(points.iter().copied().chain(factor).map(|it| it.to_string()));
            cells
        };
        let lines = self.tables.iter().flat_map(|table| {
            table.points.chunks(self.base.len()).enumerate().map(move |(cell, points)| {
                let names = table.places(cell).flat_map(|(side, place)| side.cells(place));
                line(names.map(guarded).collect(), table.weights.map(|all| all[cell]), points)
            })
        });
        let base = line(vec!["(base)".into()], None, &self.base);
        let mut csv = csv::Writer::from_writer(Vec::new());
        // Lines of one length cannot fail to be written to memory.
        [header, base].into_iter().chain(lines).for_each(|line| _ = csv.write_record(line));
        String::from_utf8_lossy(&csv.into_inner().unwrap_or_default()).into()
    }

    fn has_factors(&self) -> bool {
        self.model.combination().link == Link::Exp
    }

    /// Points, or else their factor.
    fn shown(&self, points: f64) -> f64 {
        if self.has_factors() { exp(points) } else { points }
    }

    fn what_is_shown(&self) -> &'static str {
        if self.has_factors() { "factor" } else { "points" }
    }

    fn unit(&self) -> &'static str {
        if self.model.record().weighted { "weight" } else { "rows" }
    }

    /// A name for each score, such as `points(bad)`.
    fn headings(&self, word: &str) -> Vec<String> {
        let of_score = |score: usize| match self.model.quantiles().get(score) {
            _ if self.base.len() == 1 => word.into(),
            Some(level) => format!("{word}({level})"),
            None => format!("{word}({})", Room::ENDLESS.class(self.model.schema(), score)),
        };
        (0..self.base.len()).map(of_score).collect()
    }

    /// How to read the tables.
    fn facts(&self) -> Vec<String> {
        let (model, schema) = (self.model, self.model.schema());
        let offset =
            model.offset().map(|it| match (it.name(schema), it.is_exposure, self.has_factors()) {
                (name, true, true) => format!(" × {name}"),
                (name, false, true) => format!(" × exp({name})"),
                (name, true, false) => format!(" + ln({name})"),
                (name, false, false) => format!(" + {name}"),
            });
        let formula = |(score, &base): (usize, &f64)| {
            let whole = match scale(model, output_of(model, score)) {
                Some(scale) if !self.has_factors() => scale,
                _ if schema.classes().is_some() => {
                    format!("p({})", Room::BRIEF.class(schema, score))
                }
                _ => schema.target_name().into(),
            };
            let rest = if self.has_factors() { "× a factor" } else { "+ the points" };
            format!(
                "{whole} = {}{} {rest} from each table",
                number(self.shown(base)),
                offset.as_deref().unwrap_or("")
            )
        };
        self.base
            .iter()
            .enumerate()
            .map(formula)
            .chain(decision(model).into_iter().map(sentence))
            .collect()
    }

    fn grid(&self, table: &Table<'_>) -> Grid {
        let names = table.sides.iter().map(|side| side.field.name().into());
        let header = names
            .chain(table.weights.map(|_| self.unit().into()))
            .chain(self.headings(self.what_is_shown()));
        let row = |(cell, points): (usize, &[f64])| {
            let labels = table.places(cell).map(|(side, place)| side.labels[place].clone());
            let amounts = points.iter().map(|&it| number(self.shown(it)));
            labels.chain(table.weights.map(|all| weight(all[cell]))).chain(amounts).collect()
        };
        let rows = table.points.chunks(self.base.len()).enumerate().map(row).collect();
        Grid { names: table.sides.len(), header: header.collect(), rows }
    }
}

/// Text that a spreadsheet would not run.
fn guarded(text: String) -> String {
    if starts_as_formula(&text) && text.trim().parse::<f64>().is_err() {
        format!("'{text}")
    } else {
        text
    }
}
