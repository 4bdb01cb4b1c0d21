//! A table to learn from: which columns are used, and as what.

use dt_core::Column;

use super::columns::{Texts, Values, Wanted};
use super::header::{Header, is_index_name};
use super::identifiers::{self, Verdict};
use super::labelled::{Labelled, Needs, Whole, check_free};
use super::source::Origin;
use super::targets::{are_codes, targets};
use super::totals::Entries;
use super::values::trim;
use super::{Note, Roles, TableReader};
use crate::{Dataset, ErrorKind, Result, Task};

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
    let mut table = whole.read(
        |header| header.gatherers(&plan.wanted),
        (&plan.targets, Needs::Each),
        roles,
        |_, _| false,
    )?;
    check_unnamed(&header, &plan, &mut table)?;

    let name = &header.names[plan.targets[0]];
    table
        .notes
        .extend(roles.targets.is_empty().then(|| Note::DefaultTarget { column: name.clone() }));
    let of_targets = (&plan.targets[..], &plan.wanted[..], &plan.categorical[..]);
    let mut targets = targets(&mut table, of_targets, &header, options)?;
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
    categorical: Vec<usize>,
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
        let numeric = all(&roles.numeric)?;
        let (group, time) = (one(&roles.group)?, one(&roles.time)?);
        ignored.extend(group.filter(|group| !targets.contains(group)));

        let is_unnamed = |column: usize| header.names[column].is_empty() || header.is_index(column);
        let mut wanted: Vec<_> = (0..header.names.len())
            .map(|column| if is_unnamed(column) { Wanted::Nothing } else { Wanted::Anything })
            .collect();
        let declared = header.categorical.iter().filter(|&&column| !is_unnamed(column));
        declared.for_each(|&column| wanted[column] = Wanted::Text);
        time.iter()
            .filter(|&&column| !is_unnamed(column))
            .for_each(|&column| wanted[column] = Wanted::Ordered);
        categorical.iter().for_each(|&column| wanted[column] = Wanted::Text);
        numeric.iter().for_each(|&column| wanted[column] = Wanted::Numbers);
        ignored.iter().chain(&weight).for_each(|&column| wanted[column] = Wanted::Nothing);
        let last =
            || (0..wanted.len()).rfind(|&at| wanted[at] != Wanted::Nothing && Some(at) != time);
        if targets.is_empty() {
            targets.push(last().ok_or(dt_core::Error::NoTarget)?);
        }
        check_free("weight", weight, &targets)?;
        let refuse =
            |name, problem: &str| Err(ErrorKind::Setting { name, problem: problem.into() }.into());
        if numeric.iter().any(|column| categorical.contains(column)) {
            return refuse("numeric", "names a column that --categorical names too");
        }
        for (earlier, &target) in targets.iter().enumerate() {
            wanted[target] = match (roles.task, categorical.contains(&target)) {
                _ if targets[..earlier].contains(&target) => {
                    return refuse("target", "names a column twice");
                }
                _ if ignored.contains(&target) => return refuse("ignore", "names the target"),
                (Some(Task::Regression), true) => return refuse("categorical", "names the target"),
                (Some(Task::Regression), false) => Wanted::Numbers,
                (Some(Task::Classification), _) | (None, true) => Wanted::Nothing,
                (None, false) if wanted[target] == Wanted::Text => Wanted::Nothing,
                (None, false) if wanted[target] == Wanted::Numbers => Wanted::Numbers,
                (None, false) => Wanted::Anything,
            };
        }
        weight.into_iter().for_each(|column| wanted[column] = Wanted::Numbers);
        let categorical = [&categorical[..], &header.categorical].concat();
        Ok(Self { wanted, targets, weight, ignored, categorical })
    }
}

/// Only the first columns in use may have values without a name: they name the rows. Reports them,
/// and any index, as dropped.
fn check_unnamed(header: &Header, plan: &Plan, table: &mut Labelled) -> Result<()> {
    let findings = |column: usize| table.columns.gatherers[column].findings();
    let is_unnamed = |&column: &usize| header.names[column].is_empty();
    let used = (0..header.names.len()).filter(|at| !is_unnamed(at) || !findings(*at).is_empty());
    // Headings over groups of columns also start with empty cells. The names under those would have put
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

fn features(
    table: &mut Labelled,
    plan: &Plan,
    header: &Header,
    options: &TableReader,
) -> Result<Vec<Column>> {
    let (mut columns, mut empty, mut identifiers) = (Vec::new(), Vec::new(), Vec::new());
    let is_feature = |at: &usize| {
        plan.wanted[*at] != Wanted::Nothing
            && !plan.targets.contains(at)
            && Some(*at) != plan.weight
    };
    let features = Vec::from_iter((0..header.names.len()).filter(is_feature));
    for &at in &features {
        let (name, is_inferred) = (&header.names[at], plan.wanted[at] == Wanted::Anything);
        let (notation, values) = (table.columns.notation(at), take_feature(table, at, options));
        let verdict = match &values {
            Values::Numbers(numbers) if is_inferred => {
                identifiers::judge(name, numbers, at == 0 && features.len() > 1)
            }
            Values::Texts(texts) if is_inferred => judge_texts(table, at, texts)?,
            _ => Verdict::Data,
        };
        // A marker also stands for its value, however that is written or stored.
        let marked = |mut values: Vec<f64>| {
            if !notation.missing_values().is_empty() {
                values.iter_mut().for_each(|value| *value = notation.read(*value));
            }
            values
        };
        let column = match (verdict, values) {
            (Verdict::Either, _) => return Err(ErrorKind::IdentifierOrNumber(name.clone()).into()),
            (Verdict::Identifier, _) => {
                identifiers.push(name.clone());
                continue;
            }
            (_, Values::None) => continue,
            (_, Values::Dates(seconds)) => Column::date(name, marked(seconds)),
            (_, Values::Numbers(numbers)) => Column::numeric(name, marked(numbers)),
            (_, Values::Texts(mut texts)) => {
                let is_stated = plan.wanted[at] == Wanted::Text;
                table.notes.extend(texts.reconcile(name, options.ignore_case, is_stated)?);
                texts.into_column(name)?
            }
        };
        empty.extend(column.values().iter().all(|value| value.is_nan()).then(|| name.clone()));
        columns.push(column.with_notation(notation));
    }
    table.notes.extend((!empty.is_empty()).then_some(Note::EmptyColumns { columns: empty }));
    table
        .notes
        .extend((!identifiers.is_empty()).then_some(Note::Identifiers { columns: identifiers }));
    Ok(columns)
}

/// A marker among codes stays a category. If it did mean missing, a tree can still set it apart.
fn take_feature(table: &mut Labelled, column: usize, options: &TableReader) -> Values {
    let gatherer = &mut table.columns.gatherers[column];
    let has_codes = options.na.is_none()
        && matches!(gatherer.entries(), Some(Entries::Texts(spellings, _))
        if are_codes(spellings.iter().map(|text| trim(text)).filter(|text| !text.is_empty())));
    gatherer.take(&table.columns.grammar, |text| has_codes && !text.is_empty())
}

/// Numbers and dates in disguise may all differ too, so only a name excuses them from the checks.
fn judge_texts(table: &Labelled, column: usize, texts: &Texts) -> Result<Verdict> {
    let gatherer = &table.columns.gatherers[column];
    let (name, is_identifier) =
        (gatherer.name(), identifiers::is_identifier(texts, table.lines.len()));
    if !(is_identifier && identifiers::is_named_id(name)) {
        if let Some(value) = gatherer.findings().long_number() {
            return Err(ErrorKind::LongNumber { column: name.into(), value: value.into() }.into());
        }
        texts.check_not_quantities(name)?;
    }
    Ok(if is_identifier { Verdict::Identifier } else { Verdict::Data })
}
