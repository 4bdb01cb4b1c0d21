//! One prediction in words.

use dt_core::{BoundTable, Column, ColumnKind, Error, Field, Input, Result, Route, Table};
use dt_model::{Model, Node, Tree};

use crate::Shap;
use crate::words::outline::{Outline, Place};
use crate::words::region::{Region, thresholds};
use crate::words::tally::share;
use crate::words::{self, Clause, Room, Thresholds, Values, Words, counted, percent};

/// The columns that an explanation by SHAP values names; the rest are added up.
const NAMED_COLUMNS: usize = 10;
/// A step names the row's own level, so it needs few of the others.
const ROOM: Room = Room { levels: 12, ..Room::ENDLESS };

/// Says why the row at `index` gets its prediction, in lines that are safe to print.
///
/// For a tree, that is the row's decision path. Other models have too many paths to read, so they
/// give the columns with the largest [SHAP values](Shap), and say on which scale. To get the leaves themselves, use
/// [`Tree::apply`] or [`Model::apply`].
///
/// # Errors
/// If there is no such row, or a tested column is absent or holds another kind of value.
pub fn explain_row(
    model: &impl AsRef<Model>,
    rows: &(impl Input + ?Sized),
    index: usize,
) -> Result<String> {
    let model = model.as_ref();
    let table = model.bind(rows)?;
    if index >= table.rows() {
        let rows = counted(table.rows(), "row", "rows");
        return Err(Error::Unsuitable(format!("there is no row at index {index} among {rows}")));
    }
    let columns = 0..model.schema().full_width();
    let values = Vec::from_iter(columns.map(|column| table.value(index, column)));
    let mut answer = vec![0.0; model.schema().outputs().max(model.quantiles().len())];
    model.predict_row(&table.row(index), &mut answer)?;
    let class = model.schema().classes().map(|_| model.decision().class(&answer));
    let bound = |(level, &value)| format!("q({level}) = {}", words::number(value));
    let quantiles = words::list(model.quantiles().iter().zip(&answer).map(bound));
    let number = answer[model.middle_quantile().unwrap_or(0)];
    let answer = class.map_or(number, |class| share(answer[class], answer.iter().copied()));
    let row = Row { model, table: &table, values, class, answer, quantiles };
    let lines = match model.as_tree() {
        Some(tree) => row.path(tree),
        None => row.contributions()?,
    };
    Ok(lines.join("\n") + "\n")
}

struct Row<'a> {
    model: &'a Model,
    table: &'a BoundTable,
    values: Vec<f64>,
    class: Option<usize>,
    /// The probability of the predicted class, or the predicted number.
    answer: f64,
    /// Any that the model predicts, in words.
    quantiles: String,
}

impl Row<'_> {
    fn headline(&self, answer: &str) -> String {
        let schema = self.model.schema();
        let target = words::plain(schema.target_name());
        let Some(class) = self.class else {
            return match self.quantiles.as_str() {
                "" => format!("{target} = {answer}"),
                quantiles => format!("{target}: {quantiles}"),
            };
        };
        let note = match (self.model.is_calibrated(), self.model.has_weighted_probabilities()) {
            (true, _) => ", calibrated",
            (_, true) => ", class weights included",
            _ => "",
        };
        let class = ROOM.class(schema, class);
        format!("{target} = {class}  (probability {answer}{note})")
    }

    /// `age is 41`
    fn fact(&self, column: usize, shown: &Thresholds) -> String {
        let (field, value) = (&self.model.schema().all_fields()[column], self.values[column]);
        let has_unseen = || self.table.unseen().iter().any(|unseen| unseen.column == field.name());
        let value = match field.levels() {
            _ if value.is_nan() && has_unseen() => "missing or new to the model".into(),
            _ if value.is_nan() => words::missing(field).into(),
            Some(levels) => ROOM.level(&levels.names()[value as usize]),
            None => shown.in_full(value),
        };
        format!("{} is {value}", words::plain(field.name()))
    }

    fn path(&self, tree: &Tree) -> Vec<String> {
        let follow = |node: &Node<'_>| node.follow(|column| self.values[column]).map(|it| it.id());
        let next = |node: &Node<'_>| follow(node).map(|id| tree.nodes().node(id));
        let path: Vec<Node<'_>> = std::iter::successors(Some(tree.root()), next).collect();
        let mut words = Words::new(&Outline::new(tree, usize::MAX), ROOM);
        for condition in path.iter().filter_map(Node::condition) {
            let column = condition.column();
            for &threshold in thresholds(&condition) {
                words.thresholds[column].respect(threshold, &[self.values[column]]);
            }
        }

        let summary = |node| words.summary(&words.tally(node));
        let answer =
            if self.class.is_some() { words.share(self.answer) } else { words.mean(self.answer) };
        let start = format!("The tree starts with {}.", summary(tree.root()));
        let mut lines = vec![self.headline(&answer), start];
        let (mut region, mut part) = (Region::new(tree), 1.0);
        for (depth, &parent) in path.iter().enumerate() {
            let Some(condition) = parent.condition() else { break };
            let (step, column) = (depth + 1, condition.column());
            let fact = self.fact(column, &words.thresholds[column]);
            let taken = parent
                .shares()
                .enumerate()
                .find(|(_, (child, _))| path.get(step).is_some_and(|next| next.id() == child.id()));
            let Some((branch, (node, share))) = taken else {
                lines.push(format!(
                    "{step}. {fact}, which no training row here had, so the path ends"
                ));
                break;
            };
            region.enter(&condition, branch);
            let place = Place {
                node,
                depth: step,
                from: Some((parent, branch)),
                parent_position: Some(depth),
            };
            let Some(clause) = words.branch(place, &region) else { break };
            let reason = if condition.route(self.values[column]) == Route::All {
                part *= share;
                let (share, branch) = (percent(share), clause.sentence());
                format!(
                    ", so the row is divided, and its largest part ({share}) goes with {branch}"
                )
            } else {
                self.reason(column, clause)
            };
            lines.push(format!("{step}. {fact}{reason}: {}", summary(node)));
        }
        if part < 1.0 {
            let part = percent(part);
            lines
                .push(format!("That is {part} of the row. The prediction mixes all of its parts."));
        }
        lines.extend(words::notes_on_shares(self.model));
        lines
    }

    /// Why the row's value takes a branch, unless that goes without saying.
    fn reason(&self, column: usize, clause: Clause) -> String {
        let field = &self.model.schema().all_fields()[column];
        let is_date = *field.kind() == ColumnKind::Date || words::part_in(field).is_some();
        let (above, up_to) =
            if is_date { ("after", "no later than") } else { ("above", "at most") };
        match &clause.values {
            Values::Nothing => String::new(),
            _ if self.values[column].is_nan() => {
                format!(", which goes with {}", Clause { or_missing: false, ..clause }.sentence())
            }
            Values::Anything => ", not missing".into(),
            Values::Above(low) => format!(", which is {above} {low}"),
            Values::UpTo(high) => format!(", which is {up_to} {high}"),
            Values::Between(low, high) => format!(", which is {above} {low} and {up_to} {high}"),
            Values::Named(only) if !only.contains(' ') => String::new(),
            Values::Named(names) => format!(", which goes with {names}"),
            Values::OneOf(levels) if levels.len() == 1 => String::new(),
            Values::OneOf(levels) => format!(", which is one of {{{}}}", levels.join(", ")),
            Values::NoneOf(levels) => format!(", which is none of {{{}}}", levels.join(", ")),
        }
    }

    fn contributions(&self) -> Result<Vec<String>> {
        let output = self.class.or(self.model.middle_quantile());
        let shap = Shap::new(self.model).class(output).values(&self.alone()?)?;
        let mut parts: Vec<(usize, f64)> = shap.values().iter().copied().enumerate().collect();
        parts.retain(|part| part.1 != 0.0);
        parts.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let rest = parts.split_off(parts.len().min(NAMED_COLUMNS));

        let shown = |column: usize| Thresholds::new(&self.model.schema().all_fields()[column]);
        let mut table: Vec<_> =
            parts.iter().map(|&(at, part)| (part, self.fact(at, &shown(at)))).collect();
        if !rest.is_empty() {
            let others = counted(rest.len(), "other column", "other columns");
            table.push((rest.iter().map(|part| part.1).sum(), others));
        }
        let largest = parts.first().map_or(0.0, |part| part.1.abs());
        let decimals = words::decimals_for(100.0 * largest).max(1);
        let scale = words::scale(self.model, output);
        let is_probability = self.class.is_some() && scale.is_none();
        let amount = |part: f64| match is_probability {
            true => match format!("{:.decimals$}", 100.0 * part.abs()) {
                size if part < 0.0 && size.parse() != Ok(0.0) => format!("-{size} points"),
                size => format!("+{size} points"),
            },
            false => format!("{}{}", if part > 0.0 { "+" } else { "" }, words::number(part)),
        };
        let width = table.iter().map(|line| amount(line.0).len()).max().unwrap_or(0);

        // Both ends get the digits that show the largest move.
        let number = |value| words::number_to(value, largest / 10.0);
        let answer = match (self.class, &scale) {
            (Some(_), _) => percent(self.answer),
            (None, Some(_)) => words::number(self.answer),
            (None, None) => number(self.answer),
        };
        let base = shap.base()[0];
        let start = if is_probability { percent(base) } else { number(base) };
        let trees = counted(self.model.trees().len(), "tree", "trees");
        let start = match (scale, self.model.as_boosted()) {
            (Some(scale), _) => {
                let score = number(base + shap.values().sum());
                format!("The {scale} is {score}. With no column known, it is {start}.")
            }
            (None, Some(_)) => {
                format!("With no column known, the boosted model predicts {start}.")
            }
            (None, _) => format!("With no column known, the mean of {trees} is {start}."),
        };
        let mut lines = vec![self.headline(&answer), start];
        lines.extend((!table.is_empty()).then(|| "Each column moves it by its SHAP value:".into()));
        lines.extend(
            table.iter().map(|(part, fact)| format!("  {:>width$}  {fact}", amount(*part))),
        );
        lines.extend(words::cut_off(self.model).map(words::sentence));
        Ok(lines)
    }

    /// The row as a table of its own.
    fn alone(&self) -> Result<Table> {
        let column = |(field, &value): (&Field, &f64)| match field.kind() {
            ColumnKind::Categorical(levels) => {
                let level = (!value.is_nan()).then(|| &levels.names()[value as usize]);
                Column::categorical(field.name(), [level])
            }
            ColumnKind::Date => Column::date(field.name(), [value]),
            _ => Column::numeric(field.name(), [value]),
        };
        let fields = self.model.schema().fields().iter();
        Table::with_rows(fields.zip(&self.values).map(column).collect(), 1)
    }
}
