//! The files in `tests/tables`, which `write.py` there made from `table.csv`.

use std::path::{Path, PathBuf};

use dt_io::{Dataset, Note, Result, Roles, TableReader};

use crate::reading::{assert_refused, source};

const FILES: [&str; 9] = [
    "book.xlsx",
    "duckdb.parquet",
    "int96.parquet",
    "pandas-brotli.parquet",
    "pandas-gzip.parquet",
    "pandas-indexed.parquet",
    "pandas-lz4.parquet",
    "pandas-snappy.parquet",
    "polars-zstd.parquet",
];

pub(crate) fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tables").join(name)
}

pub(crate) fn read(reader: TableReader, name: &str) -> Result<(Dataset, Vec<Note>)> {
    reader.dataset(path(name), &Roles::new())
}

#[test]
fn the_same_table_gives_the_same_dataset_from_every_format() {
    let (expected, _) = read(TableReader::new(), "table.csv").unwrap();
    for name in FILES {
        assert_eq!(read(TableReader::new(), name).unwrap().0, expected, "{name}");
    }
}

#[test]
fn every_format_is_read_in_a_models_terms_from_a_stream() {
    let (expected, _) = read(TableReader::new(), "table.csv").unwrap();
    for name in FILES {
        let bytes = std::fs::read(path(name)).unwrap();
        let blocks =
            TableReader::new().blocks(source(&bytes), expected.schema(), &[true; 5], &["day"]);
        let block = blocks.unwrap().next().unwrap().unwrap();
        // A block ends with a row group, and some of the files have two.
        let rows = Vec::from_iter(0..block.table().rows());
        assert_eq!(block.table(), &expected.table().select(&rows).unwrap(), "{name}");
        assert!(block.kept(1).eq(["1969-07-20"]), "{name}");
    }
}

#[test]
fn what_was_left_out_is_reported() {
    for (name, note) in [
        ("duckdb.parquet", Note::UnreadableColumns { columns: vec!["nested".into()] }),
        ("pandas-indexed.parquet", Note::RowNames),
        ("book.xlsx", Note::Sheet { name: "Sales".into() }),
    ] {
        assert!(read(TableReader::new(), name).unwrap().1.contains(&note), "{name}");
    }
}

#[test]
fn a_sheet_is_picked_by_name_or_number_and_has_a_limit() {
    for sheet in ["sheet", "2"] {
        assert_refused(read(TableReader::new().sheet(sheet), "book.xlsx"), &["100000000 cells"]);
    }
    assert_refused(read(TableReader::new().sheet("May"), "book.xlsx"), &["--sheet", "Sales"]);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for name in FILES {
        let bytes = std::fs::read(path(name)).unwrap();
        let result = TableReader::new().dataset(source(&bytes[..bytes.len() / 2]), &Roles::new());
        assert_refused(result, &["cannot be read as"]);
    }
}
