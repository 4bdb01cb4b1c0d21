//! A table to learn from: which columns are used, and as what.

use dt_core::Column;
use rayon::prelude::*;

use super::columns::{Columns, Gatherer, Texts, Values, Wanted};
use super::header::{Header, is_index_name};
use super::identifiers::{self, Verdict};
use super::labelled::{Labelled, Plan};
use super::rows::Rows;
use super::source::Input;
use super::targets::{are_codes, targets_of};
use super::thinning::Thinning;
use super::totals::Entries;
use super::values::{Grammar, trim};
use super::{Note, Roles, TableReader};
use crate::error::setting;
use crate::{Dataset, ErrorKind, Result, Task};

/// One of more than the `most_cells` is thinned.
pub(super) fn dataset(
    options: &TableReader,
    input: &mut Input<'_>,
    roles: &Roles,
    most_cells: Option<usize>,
) -> Result<(Dataset, Vec<Note>)> {
    let rows = Rows::open(input, options)?;
    let header = rows.header.clone();
    if let [only] = &header.names[..] {
        return Err(ErrorKind::OneColumn(only.clone()).into());
    }
    let places = Places::new(&header, roles)?;
    let gatherer = |(at, name): (_, &String)| Gatherer::new(name, at, places.wanted(at));
    let gatherers = header.names.iter().enumerate().map(gatherer).collect();
    let targets = places.targets.clone();
    let thinning =
        most_cells.map_or(Thinning::NONE, |it| Thinning::after(it / header.names.len().max(1)));
    let is_class = &|_, _: &str| false;
    let plan = Plan { options, gatherers, targets, needs_each: true, is_class, thinning };
    let mut table = plan.read(input, rows, roles)?;
    check_unnamed(&places, &mut table)?;

    let name = table.target_name(0);
    if roles.targets.is_empty() {
        table.notes.push(Note::DefaultTarget { column: name.clone() });
    }
    let mut targets = targets_of(&mut table, |column| places.is_categorical(column))?;
    let columns = features(&mut table, &places.targets)?;
    let (mut data, notes) = table.finish(columns, (&name, targets.remove(0)), roles)?;
    for (&column, target) in places.targets[1..].iter().zip(targets) {
        data = data.and_target(&header.names[column], target)?;
    }
    Ok((data, notes))
}

/// The roles, as positions in the header.
struct Places<'a> {
    header: &'a Header,
    task: Option<Task>,
    targets: Vec<usize>,
    time: Option<usize>,
    /// With the weights and the groups, which are not learned from either.
    ignored: Vec<usize>,
    categorical: Vec<usize>,
    numeric: Vec<usize>,
}

impl<'a> Places<'a> {
    fn new(header: &'a Header, roles: &Roles) -> Result<Self> {
        let mut places = Self {
            header,
            task: roles.task,
            targets: header.positions(&roles.targets)?,
            time: header.positions(roles.time.as_slice())?.pop(),
            ignored: header.positions(&roles.ignore)?,
            categorical: header.positions(&roles.categorical)?,
            numeric: header.positions(&roles.numeric)?,
        };
        let Self { targets, ignored, categorical, numeric, .. } = &places;
        let share = |these: &[usize], those: &[usize]| these.iter().any(|at| those.contains(at));
        if share(numeric, categorical) {
            return Err(setting("numeric", "names a column that --categorical names too"));
        }
        if (1..targets.len()).any(|at| targets[..at].contains(&targets[at])) {
            return Err(setting("target", "names a column twice"));
        }
        if share(targets, ignored) {
            return Err(setting("ignore", "names the target"));
        }
        places.ignored.extend(header.positions(roles.weight.as_slice())?);
        places.ignored.extend(header.positions(roles.group.as_slice())?);
        if places.targets.is_empty() {
            let is_free = |&at: &_| places.wanted(at) != Wanted::Nothing && Some(at) != places.time;
            let last = (0..header.names.len()).rfind(is_free).ok_or(dt_core::Error::NoTarget)?;
            places.targets.push(last);
        }
        if roles.task == Some(Task::Regression) && share(&places.targets, &places.categorical) {
            return Err(setting("categorical", "names the target"));
        }
        Ok(places)
    }

    fn is_categorical(&self, at: usize) -> bool {
        self.categorical.contains(&at) || self.header.categorical.binary_search(&at).is_ok()
    }

    /// Classes come from a target's labels, so nothing else is wanted of it.
    fn wanted(&self, at: usize) -> Wanted {
        let is_target = self.targets.contains(&at);
        match self.task.filter(|_| is_target) {
            Some(Task::Regression) => Wanted::Numbers,
            Some(Task::Classification) => Wanted::Nothing,
            None if self.ignored.contains(&at) => Wanted::Nothing,
            None if self.numeric.contains(&at) => Wanted::Numbers,
            None if is_target && self.is_categorical(at) => Wanted::Nothing,
            None if is_target => Wanted::Anything,
            None if self.categorical.contains(&at) => Wanted::Text,
            None if self.header.names[at].is_empty() || self.header.is_index(at) => Wanted::Nothing,
            None if self.time == Some(at) => Wanted::Ordered,
            None if self.is_categorical(at) => Wanted::Text,
            None => Wanted::Anything,
        }
    }
}

/// Only the first columns in use may have values without a name: they name the rows. Reports them,
/// and any index, as dropped.
fn check_unnamed(places: &Places<'_>, table: &mut Labelled) -> Result<()> {
    let (header, gatherers) = (places.header, &table.columns.gatherers);
    let is_unnamed = |&column: &usize| header.names[column].is_empty();
    let used =
        (0..header.names.len()).filter(|at| !is_unnamed(at) || !gatherers[*at].survey.is_empty());
    // Headings over groups of columns also start with empty cells. The names under those would have put
    // a word in every column.
    let is_header = used.clone().any(|column| gatherers[column].survey.has_only_quantities());
    let levels = used.clone().take_while(is_unnamed).take(if is_header { usize::MAX } else { 1 });
    if let Some(column) = used.clone().skip(levels.count()).find(is_unnamed) {
        return Err(ErrorKind::UnnamedColumn(column + 1).at(header.line.max(1)));
    }
    let is_dropped = |&column: &usize| {
        let has_role = places.targets.contains(&column) || places.ignored.contains(&column);
        gatherers[column].wanted == Wanted::Nothing && !has_role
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

fn features(table: &mut Labelled, targets: &[usize]) -> Result<Vec<Column>> {
    let (mut columns, mut empty, mut identifiers) = (Vec::new(), Vec::new(), Vec::new());
    let Columns { gatherers, grammar } = &mut table.columns;
    let is_feature =
        |it: &&mut Gatherer| it.wanted != Wanted::Nothing && !targets.contains(&it.column);
    let features = Vec::from_iter(gatherers[..table.width].iter_mut().filter(is_feature));
    let (has_others, rows) = (features.len() > 1, [table.head, table.lines.len()]);
    let each = features.into_par_iter().map(|gatherer| {
        let mut notes = Vec::new();
        let leads = gatherer.column == 0 && has_others;
        let column = feature(gatherer, grammar, (rows, leads), &mut notes);
        (&gatherer.name, column, notes)
    });
    for (name, column, notes) in each.collect::<Vec<_>>() {
        table.notes.extend(notes);
        let Some(column) = column? else {
            identifiers.push(name.clone());
            continue;
        };
        empty.extend(column.values().iter().all(|value| value.is_nan()).then(|| name.clone()));
        columns.push(column);
    }
    table.notes.extend((!empty.is_empty()).then_some(Note::EmptyColumns { columns: empty }));
    let dropped = (!identifiers.is_empty()).then_some(Note::Identifiers { columns: identifiers });
    if columns.is_empty() {
        let all_dropped = |note| dt_core::Error::Unsuitable(format!("no column is left: {note}"));
        return Err(dropped.map_or(dt_core::Error::NoColumns, all_dropped).into());
    }
    table.notes.extend(dropped);
    Ok(columns)
}

/// A column of so many `rows`, unless it is an identifier. Only the `head` can show that it counts them. The first of
/// several `leads`.
fn feature(
    gatherer: &mut Gatherer,
    grammar: &Grammar,
    ([head, rows], leads): ([usize; 2], bool),
    notes: &mut Vec<Note>,
) -> Result<Option<Column>> {
    // A marker among codes stays a category. If it did mean missing, a tree can still set it apart.
    let has_codes = matches!(gatherer.entries(), Some(Entries::Texts(all, _))
        if are_codes(all.iter().map(|text| trim(text)).filter(|text| !text.is_empty())));
    let (mut values, notation) = gatherer.take(grammar, |_| has_codes);
    let Gatherer { name, wanted, .. } = &*gatherer;
    let verdict = match &values {
        _ if *wanted != Wanted::Anything => Verdict::Data,
        Values::Numbers(numbers) => {
            identifiers::judge(name, &numbers[..head.min(numbers.len())], leads)
        }
        Values::Texts(texts) => judge_texts(gatherer, texts, rows)?,
        Values::Dates(_) => Verdict::Data,
    };
    match (verdict, &mut values) {
        (Verdict::Either, _) => return Err(ErrorKind::IdentifierOrNumber(name.clone()).into()),
        (Verdict::Identifier, _) => return Ok(None),
        (Verdict::Data, Values::Texts(texts)) => {
            notes.extend(texts.reconcile(name, grammar.ignore_case, *wanted == Wanted::Text)?);
        }
        (Verdict::Data, _) => {}
    }
    Ok(Some(values.into_column(name)?.with_notation(notation)))
}

/// Numbers and dates in disguise may all differ too, so only a name excuses them from the checks.
fn judge_texts(gatherer: &Gatherer, texts: &Texts, rows: usize) -> Result<Verdict> {
    let (name, is_identifier) = (&gatherer.name, identifiers::is_identifier(texts, rows));
    if !(is_identifier && identifiers::is_named_id(name)) {
        if let Some(value) = gatherer.survey.long_number() {
            return Err(ErrorKind::LongNumber { column: name.into(), value: value.into() }.into());
        }
        texts.check_not_quantities(name)?;
    }
    Ok(if is_identifier { Verdict::Identifier } else { Verdict::Data })
}
