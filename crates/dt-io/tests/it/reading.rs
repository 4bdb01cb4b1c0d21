//! Short ways to read a table from text.

use dt_io::{Dataset, Note, Result, Roles, Source, TableReader};

pub(crate) fn source<T: AsRef<[u8]> + ?Sized>(file: &T) -> Source<'_> {
    Source::reader("t.csv", file.as_ref())
}

pub(crate) fn read_with(reader: TableReader, file: &str) -> Result<(Dataset, Vec<Note>)> {
    reader.dataset(source(file), &Roles::new())
}

#[track_caller]
pub(crate) fn read(file: &str) -> Dataset {
    read_with(TableReader::new(), file).unwrap().0
}

#[track_caller]
pub(crate) fn notes(file: &str) -> Vec<Note> {
    read_with(TableReader::new(), file).unwrap().1
}

#[track_caller]
pub(crate) fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[track_caller]
pub(crate) fn refused(file: &str, words: &[&str]) {
    assert_refused(read_with(TableReader::new(), file), words);
}

/// A table of these cells as the column `x`, and a target.
pub(crate) fn column(cells: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let rows = cells.into_iter().map(|cell| format!("\"{cell}\",A\n"));
    format!("x,y\n{}", rows.collect::<String>())
}

pub(crate) fn first_values(data: &Dataset) -> Vec<Option<f64>> {
    data.table().columns()[0].values().iter().map(|&v| (!v.is_nan()).then_some(v)).collect()
}

pub(crate) fn first_levels(data: &Dataset) -> &[String] {
    data.schema().fields()[0].levels().unwrap().names()
}

pub(crate) fn names(data: &Dataset) -> Vec<&str> {
    data.schema().fields().iter().map(|field| field.name()).collect()
}

/// All of a dataset but how it was written.
pub(crate) fn cells(data: &Dataset) -> String {
    let columns =
        data.table().columns().iter().map(|it| (it.name(), it.field().kind(), it.values()));
    format!("{:?}", (Vec::from_iter(columns), data.schema().target_name(), data.target()))
}
