//! A table to learn from: which columns are used, and as what.

use dt_core::{Column, Target};

use super::columns::{Texts, Values, Wanted};
use super::header::{BEYOND_CHANCE, Header, is_index_name};
use super::labelled::{Labelled, Needs, Whole, check_free};
use super::source::Origin;
use super::values::{is_quantity, numbers};
use super::{Note, Roles, TableReader};
use crate::{Dataset, ErrorKind, Result, Task};

/// Whole numbers with up to this many different values are classes.
const MOST_NUMBERED_CLASSES: usize = 20;
/// In a smaller table, real levels may well all differ.
const FEW_ROWS: usize = 50;
/// The share of a column's values that differ, from which it is an identifier.
const IDENTIFIER_SHARE: f64 = 0.95;

pub(super) fn dataset(
    options: &TableReader,
    origin: Origin<'_>,
    roles: &Roles,
) -> Result<(Dataset, Vec<Note>)> {
    let whole = Whole::open(origin, options)?;
    let header = whole.rows.header.clone();
    if let [only] = &header.names[..] {
        return Err(ErrorKind::OneColumn(only.clone()).into());
    }
    let plan = Plan::new(&header, roles)?;
    let mut table = whole.read(&plan.wanted, (&plan.targets, Needs::Each), roles, |_, _| false)?;
    check_unnamed(&header, &plan, &mut table)?;

    let name = &header.names[plan.targets[0]];
    table
        .notes
        .extend(roles.targets.is_empty().then(|| Note::DefaultTarget { column: name.clone() }));
    let mut targets = targets(&mut table, &plan, &header, options)?;
    let target = targets.remove(0);

    let columns = features(&mut table, &plan, &header, options)?;
    if columns.is_empty() {
        return Err(
            match table.notes.iter().find(|note| matches!(note, Note::Identifiers { .. })) {
                Some(note) => {
                    dt_core::Error::Unsuitable(format!("no column is left: {note}")).into()
                }
                None => dt_core::Error::NoColumns.into(),
            },
        );
    }
    table.notes.extend(totals_row(&columns, (name, &target), &table.lines));
    table.notes.extend(repeated_header(&columns, (name, &target), &table.lines));
    let (mut data, notes) = table.finish(columns, (name, target), plan.weight)?;
    for (&column, target) in plan.targets[1..].iter().zip(targets) {
        data = data.and_target(&header.names[column], target)?;
    }
    Ok((data, notes))
}

/// The roles, as positions in the header.
struct Plan {
    wanted: Vec<Wanted>,
    targets: Vec<usize>,
    weight: Option<usize>,
    ignored: Vec<usize>,
}

impl Plan {
    fn new(header: &Header, roles: &Roles) -> Result<Self> {
        let all = |names: &[String]| -> Result<Vec<usize>> {
            names.iter().map(|name| header.position(name)).collect()
        };
        let one =
            |name: &Option<String>| name.as_ref().map(|name| header.position(name)).transpose();
        let (mut targets, weight) = (all(&roles.targets)?, one(&roles.weight)?);
        let (mut ignored, categorical) = (all(&roles.ignore)?, all(&roles.categorical)?);
        let (group, time) = (one(&roles.group)?, one(&roles.time)?);
        ignored.extend(group.filter(|group| !targets.contains(group)));

        let is_unnamed = |column: usize| header.names[column].is_empty() || header.is_index(column);
        let mut wanted: Vec<_> = (0..header.names.len())
            .map(|column| if is_unnamed(column) { Wanted::Nothing } else { Wanted::Anything })
            .collect();
        categorical.iter().for_each(|&column| wanted[column] = Wanted::Text);
        ignored.iter().chain(&weight).for_each(|&column| wanted[column] = Wanted::Nothing);
        let last =
            || (0..wanted.len()).rfind(|&at| wanted[at] != Wanted::Nothing && Some(at) != time);
        if targets.is_empty() {
            targets.push(last().ok_or(dt_core::Error::NoTarget)?);
        }
        check_free("weight", weight, &targets)?;
        let refuse =
            |name, problem: &str| Err(ErrorKind::Setting { name, problem: problem.into() }.into());
        for (earlier, &target) in targets.iter().enumerate() {
            wanted[target] = match (roles.task, categorical.contains(&target)) {
                _ if targets[..earlier].contains(&target) => {
                    return refuse("target", "names a column twice");
                }
                _ if ignored.contains(&target) => return refuse("ignore", "names the target"),
                (Some(Task::Regression), true) => return refuse("categorical", "names the target"),
                (Some(Task::Regression), false) => Wanted::Numbers,
                (Some(Task::Classification), _) | (None, true) => Wanted::Nothing,
                (None, false) => Wanted::Anything,
            };
        }
        weight.into_iter().for_each(|column| wanted[column] = Wanted::Numbers);
        Ok(Self { wanted, targets, weight, ignored })
    }
}

/// Only the first columns in use may have values without a name: they name the rows. Reports them,
/// and any index, as dropped.
fn check_unnamed(header: &Header, plan: &Plan, table: &mut Labelled) -> Result<()> {
    let findings = |column: usize| table.columns.gatherers[column].findings();
    let is_unnamed = |&column: &usize| header.names[column].is_empty();
    let used = (0..header.names.len()).filter(|at| !is_unnamed(at) || !findings(*at).is_empty());
    // Headings over groups of columns also start with gaps. The names under those would have put
    // a word in every column.
    let is_header = used.clone().any(|column| findings(column).has_only_quantities());
    let levels = used.clone().take_while(is_unnamed).take(if is_header { usize::MAX } else { 1 });
    if let Some(column) = used.clone().skip(levels.count()).find(is_unnamed) {
        return Err(ErrorKind::UnnamedColumn(column + 1).at(header.line.max(1)));
    }
    let is_dropped = |&column: &usize| {
        let has_role = plan.targets.contains(&column) || plan.ignored.contains(&column);
        plan.wanted[column] == Wanted::Nothing && !has_role
    };
    let dropped = used.filter(|at| is_unnamed(at) || header.is_index(*at)).filter(is_dropped);
    let name = |column: usize| match &header.names[column][..] {
        "" => format!("Unnamed: {column}"),
        name => name.into(),
    };
    let dropped = Vec::from_iter(dropped);
    table.notes.extend(match &dropped[..] {
        [] => None,
        [only] if is_unnamed(only) || is_index_name(&header.names[*only]) => Some(Note::RowNames),
        _ => Some(Note::IndexColumns { columns: dropped.into_iter().map(name).collect() }),
    });
    Ok(())
}

fn targets(
    table: &mut Labelled,
    plan: &Plan,
    header: &Header,
    options: &TableReader,
) -> Result<Vec<Target>> {
    let found = Vec::from_iter(plan.targets.iter().map(|&at| (at, table.take(at))));
    let are_numbers = found.iter().any(|(at, values)| {
        matches!(values, Values::Numbers(it) if plan.wanted[*at] == Wanted::Numbers || !look_like_classes(it))
    });
    let target = |(at, values): (usize, Values)| {
        let (name, is_inferred) = (&header.names[at], plan.wanted[at] == Wanted::Anything);
        let target = match values {
            Values::Numbers(numbers) if are_numbers => table.numeric_target(at, numbers)?,
            _ => {
                let mut labels = table.labels(at)?;
                table.notes.extend(labels.reconcile(name, options.ignore_case));
                if is_inferred {
                    table.notes.extend(numbers_as_text(table, at, &labels));
                }
                table.classes(at, labels)?
            }
        };
        table.notes.extend(
            is_inferred.then(|| Note::InferredTask { column: name.clone(), task: target.task() }),
        );
        Ok(target)
    };
    found.into_iter().map(target).collect()
}

pub(super) fn look_like_classes(numbers: &[f64]) -> bool {
    let mut distinct = Vec::new();
    numbers.iter().all(|&number| {
        if !distinct.contains(&number) {
            distinct.push(number);
        }
        number.fract() == 0.0 && distinct.len() <= MOST_NUMBERED_CLASSES
    })
}

fn features(
    table: &mut Labelled,
    plan: &Plan,
    header: &Header,
    options: &TableReader,
) -> Result<Vec<Column>> {
    let (mut columns, mut empty, mut identifiers) = (Vec::new(), Vec::new(), Vec::new());
    for (at, name) in header.names.iter().enumerate() {
        if plan.targets.contains(&at) || Some(at) == plan.weight {
            continue;
        }
        let column = match table.take(at) {
            Values::None => continue,
            Values::Dates(seconds) => Column::date(name, seconds),
            Values::Numbers(numbers) => {
                if counts_rows(&numbers, &table.lines) {
                    table.notes.push(Note::RowCounter { column: name.clone() });
                }
                Column::numeric(name, numbers)
            }
            Values::Texts(mut texts) => {
                if plan.wanted[at] == Wanted::Anything {
                    table.notes.extend(numbers_as_text(table, at, &texts));
                    if is_identifier(&texts, table.lines.len()) {
                        identifiers.push(name.clone());
                        continue;
                    }
                }
                table.notes.extend(texts.reconcile(name, options.ignore_case));
                texts.into_column(name)?
            }
        };
        empty.extend(column.values().iter().all(|value| value.is_nan()).then(|| name.clone()));
        columns.push(column);
    }
    table.notes.extend((!empty.is_empty()).then_some(Note::EmptyColumns { columns: empty }));
    table
        .notes
        .extend((!identifiers.is_empty()).then_some(Note::Identifiers { columns: identifiers }));
    Ok(columns)
}

fn is_identifier(texts: &Texts, rows: usize) -> bool {
    let counts = texts.counts();
    let filled: usize = counts.values().sum();
    rows > FEW_ROWS
        && 2 * filled > FEW_ROWS
        && counts.len() as f64 >= IDENTIFIER_SHARE * filled as f64
}

/// Warns of text in a column of mostly numbers or dates, of one placeholder among them however
/// common it is, or of one unit after every number.
fn numbers_as_text(table: &Labelled, column: usize, texts: &Texts) -> Option<Note> {
    fn unit_of(text: &str) -> Option<&str> {
        let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
        numbers::is_number(number).then(|| text[number.len()..].trim_start())
    }
    let counts = texts.counts();
    let placeholder = || {
        let mut words = counts.keys().copied().filter(|text| !is_quantity(text));
        words.next().filter(|_| counts.len() > 3 && words.next().is_none())
    };
    let with_unit = || {
        let example = *counts.keys().find(|text| unit_of(text) != Some(""))?;
        let unit = unit_of(example)?;
        let alike =
            counts.keys().all(|text| unit_of(text).is_some_and(|u| u == unit || u.is_empty()));
        (alike && counts.len() > 2).then_some(example)
    };
    let gatherer = &table.columns.gatherers[column];
    let value =
        gatherer.findings().text_among_quantities().or_else(placeholder).or_else(with_unit)?.into();
    Some(Note::NumbersAsText { column: gatherer.name().into(), value })
}

/// Whether the values rise by one a row, or by more where lines were dropped.
fn counts_rows(values: &[f64], lines: &[u64]) -> bool {
    let counts = |(pair, lines): (&[f64], &[u64])| {
        pair[0].fract() == 0.0
            && (1.0..=(lines[1] - lines[0]) as f64).contains(&(pair[1] - pair[0]))
    };
    values.len() >= BEYOND_CHANCE && values.windows(2).zip(lines.windows(2)).all(counts)
}

/// Files that were joined end to end each bring their header. Among numbers, it is stray text.
fn repeated_header(
    columns: &[Column],
    (name, target): (&str, &Target),
    lines: &[u64],
) -> Option<Note> {
    let class = target.classes()?.labels().iter().position(|label| label.to_string() == name)?;
    let holds_its_name = |column: &Column, row: usize| {
        let (levels, code) = (column.field().levels(), column.values()[row]);
        levels.is_some_and(|it| !code.is_nan() && it.names()[code as usize] == column.name())
    };
    let row = (0..lines.len()).find(|&row| {
        target.codes()[row] as usize == class && columns.iter().all(|it| holds_its_name(it, row))
    })?;
    Some(Note::RepeatedHeader { line: lines[row] })
}

fn totals_row(columns: &[Column], (name, target): (&str, &Target), lines: &[u64]) -> Option<Note> {
    let numeric = columns.iter().filter(|column| column.field().levels().is_none());
    let (column, _) = numeric
        .map(|column| (column.name(), column.values()))
        .chain([(name, target.numbers())])
        .find(|(_, values)| ends_with_its_sum(values))?;
    Some(Note::TotalsRow { line: *lines.last()?, column: column.into() })
}

fn ends_with_its_sum(values: &[f64]) -> bool {
    let Some((&last, rest)) = values.split_last() else { return false };
    let parts = rest.iter().filter(|value| value.abs() > 0.0);
    // A total stands out. In a column of small signed steps, the sum is just another value.
    parts.clone().all(|part| part.abs() < last.abs())
        && parts.clone().count() >= BEYOND_CHANCE
        && ((parts.sum::<f64>() - last) / last).abs() < 1e-6
}
