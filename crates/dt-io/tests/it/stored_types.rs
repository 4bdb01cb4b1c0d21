//! The rarer things that Parquet files and workbooks hold, from `tests/tables/write.py`.

use dt_io::{Dataset, Note, Roles, TableReader};

use crate::other_formats::{path, read};
use crate::reading::{assert_refused, names, source};

const WAITS: [f64; 4] = [-90.0, 0.0, 3600.0, 200_000.0];
/// 0001-01-01 and 9999-12-31, from `date -u -d 0001-01-01 +%s`.
pub(crate) const FIRST_DAY: f64 = -62_135_596_800.0;
pub(crate) const LAST_DAY: f64 = 253_402_214_400.0;

fn values<'a>(data: &'a Dataset, name: &str) -> &'a [f64] {
    data.table().column(name).unwrap().values()
}

fn checked() -> Dataset {
    assert_refused(read(TableReader::new(), "checked.parquet"), &["whole", "--numeric"]);
    TableReader::new().dataset(path("checked.parquet"), &Roles::new().numeric(["whole"])).unwrap().0
}

fn sheet(name: &str) -> (Dataset, Vec<Note>) {
    read(TableReader::new().sheet(name), "cells.xlsx").unwrap()
}

#[test]
fn a_duration_is_seconds_in_every_unit_and_format() {
    let units = ["s", "ms", "us", "ns"];
    for file in ["durations-pandas.parquet", "durations-polars.parquet"] {
        let (data, notes) = read(TableReader::new(), file).unwrap();
        assert_eq!(units.map(|unit| values(&data, unit)), [WAITS; 4], "{file}");
        assert!(notes.contains(&Note::Durations { columns: units.map(String::from).into() }));
    }
    let (data, notes) = sheet("times");
    assert_eq!(values(&data, "wait"), WAITS);
    assert!(notes.contains(&Note::Durations { columns: vec!["wait".into()] }));
    let (data, _) = read(TableReader::new(), "interval.parquet").unwrap();
    assert_eq!(values(&data, "wait"), [32.0 * 86_400.0 + 3.5]);
}

#[test]
fn half_floats_and_wide_decimals_are_numbers() {
    let data = checked();
    assert_eq!(values(&data, "half"), [-1.5, 65_504.0]);
    assert_eq!(values(&data, "wide"), [-2.1, 1e30]);
    assert_eq!(values(&data, "whole"), [-7.0, 1e60]);
}

#[test]
fn stored_dates_reach_both_ends_of_the_calendar() {
    let (january, march) = (-2_208_988_800.0, -2_203_891_200.0);
    assert_eq!(values(&sheet("times").0, "day"), [FIRST_DAY, january, march, LAST_DAY]);
    let data = checked();
    assert_eq!(values(&data, "day"), [FIRST_DAY, LAST_DAY]);
    let blocks =
        TableReader::new().blocks(path("checked.parquet"), data.schema(), &[true; 5], &["day"]);
    let block = blocks.unwrap().next().unwrap().unwrap();
    assert!(block.kept(0).chain(block.kept(1)).eq(["0001-01-01", "9999-12-31"]));
}

#[test]
fn a_page_that_fails_its_checksum_is_refused() {
    let mut bytes = std::fs::read(path("checked.parquet")).unwrap();
    let at = bytes.windows(8).position(|window| window == 3.5f64.to_le_bytes()).unwrap();
    bytes[at] ^= 1;
    assert_refused(TableReader::new().dataset(source(&bytes), &Roles::new()), &["checksum"]);
}

#[test]
fn every_level_of_an_index_is_dropped_unless_it_is_asked_for() {
    let (data, notes) = read(TableReader::new(), "index-levels.parquet").unwrap();
    assert_eq!((names(&data), data.schema().target_name()), (vec!["x"], "y"));
    let columns = ["__index_level_0__", "id", "__index_level_2__"].map(String::from).into();
    assert!(notes.contains(&Note::IndexColumns { columns }));

    let roles = Roles::new().target("y").categorical(["id"]);
    let (data, _) = TableReader::new().dataset(path("index-levels.parquet"), &roles).unwrap();
    assert_eq!(names(&data), ["x", "id"]);
}

#[test]
fn a_merged_cell_gives_its_value_to_the_data_that_it_covers() {
    // The sheet also has a title, a header of two rows, a row of double height and a footer.
    let plain = "region,q1,q2,y\nnorth,1,2,a\nnorth,3,3,a\nsouth,4,5,b\nsouth,6,,b\n";
    let (data, notes) = sheet("merged");
    assert_eq!(data, crate::reading::read(plain));
    assert!(notes.contains(&Note::MergedCells { cells: 4 }), "{notes:?}");

    let reader = TableReader::new().sheet("one column");
    let blocks =
        reader.blocks(path("cells.xlsx"), data.schema(), &[true, false, false], &["region"]);
    let block = blocks.unwrap().next().unwrap().unwrap();
    let rows = (0..block.table().rows()).flat_map(|row| block.kept(row));
    assert!(rows.eq(["north", "north", "south", "south"]));
}

#[test]
fn a_pandas_category_is_one_whatever_it_holds_and_a_period_is_its_first_day() {
    let (data, _) = read(TableReader::new(), "categories.parquet").unwrap();
    assert_eq!(crate::reading::first_levels(&data), ["10", "2"]);
    assert_eq!(data.schema().class_count(), 2);
    let days = crate::reading::read("x,y\n1969-10-01,a\n2024-04-01,b\n");
    for name in ["D", "M", "Q"] {
        assert_eq!(values(&data, name), values(&days, "x"), "{name}");
    }
}

#[test]
fn a_zip_archive_is_not_taken_for_a_damaged_workbook() {
    assert_refused(read(TableReader::new(), "table.csv.zip"), &["zip archive", "unpack"]);
}
