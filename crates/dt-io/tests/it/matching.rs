use std::io::Read;

use dt_io::{Block, Note, Result, Roles, Schema, Source, TableReader};
use dt_model::{Classes, Column, ColumnKind, Field, Label, Levels};

use crate::reading::*;

fn schema() -> Schema {
    let levels = Levels::new(["007", "NA", "cook", " padded"]);
    let fields = vec![
        Field::new("x", ColumnKind::Numeric),
        Field::new("job", ColumnKind::Categorical(levels)),
    ];
    Schema::new(fields, "y", Some(Classes::new(["1.0", "2.0"]).unwrap())).unwrap()
}

fn blocks(file: &str, needed: [bool; 2], keep: &[&str]) -> Result<(Vec<Block>, Vec<Note>)> {
    let mut blocks = TableReader::new().blocks(source(file), &schema(), &needed, keep)?;
    Ok((blocks.by_ref().collect::<Result<_>>()?, blocks.notes()))
}

#[test]
fn the_schema_decides_names_kinds_and_spellings() {
    let file = "extra,JOB,X\n?!,7,1\n1,Cook,2\n,NA,3\n,padded,4\n,null,5\n,pilot,6\n,pilot,7\n";
    let (blocks, notes) = blocks(file, [true; 2], &[]).unwrap();
    let jobs = ["007", "cook", "NA", " padded", "", "pilot", "pilot"];
    let jobs = Column::categorical("job", jobs.map(|job| Some(job).filter(|job| !job.is_empty())));
    assert_eq!(blocks[0].table().columns(), [Column::numeric("x", 1..=7), jobs]);
    let unseen = Note::UnseenLevels { column: "job".into(), levels: vec!["pilot".into()], rows: 2 };
    assert!(notes.contains(&unseen), "{notes:?}");
}

#[test]
fn only_a_needed_column_must_be_there_and_fit() {
    assert_eq!(blocks("x,job\nabc,cook\n", [false, true], &[]).unwrap().0[0].table().rows(), 1);
    assert_eq!(blocks("z\n1\n2\n", [false; 2], &[]).unwrap().0[0].table().rows(), 2);
    assert_refused(
        blocks("x,job\nabc,cook\n", [true; 2], &[]),
        &["t.csv, line 2", "abc", "numbers"],
    );
    assert_refused(blocks("x,jobs\n1,cook\n", [true; 2], &[]), &[r#""jobs", did you mean "job"?"#]);
}

#[test]
fn a_needed_column_without_values_is_reported() {
    let notes = |file, needed| blocks(file, needed, &[]).unwrap().1;
    let empty = |name: &str| [Note::EmptyColumns { columns: vec![name.into()] }];
    assert_eq!(notes("x,job\n1,\n2,\n", [true; 2]), empty("job"));
    assert_eq!(notes("x,job\n,cook\n,cook\n", [true; 2]), empty("x"));
    assert_eq!(notes("x,job\n1,\n2,\n", [true, false]), []);
    assert_eq!(notes("x,job\n1,\n,cook\n", [true; 2]), []);
    assert_eq!(notes("x,job\n", [true; 2]), []);
}

#[test]
fn in_one_column_an_empty_line_between_rows_is_a_gap() {
    let (blocks, _) = blocks("x\n1\n\n\n4\n\n\n", [true, false], &[]).unwrap();
    assert_eq!(blocks[0].table().columns(), [Column::numeric("x", [1.0, f64::NAN, f64::NAN, 4.0])]);
}

#[test]
fn in_one_column_a_comma_is_a_decimal_mark() {
    let (blocks, _) = blocks("x\n1,5\n2\n3,25\n", [true, false], &[]).unwrap();
    assert_eq!(blocks[0].table().columns(), [Column::numeric("x", [1.5, 2.0, 3.25])]);
}

#[test]
fn kept_columns_come_as_typed_in_every_block() {
    let rows: String = (0..70_000).map(|row| format!("{row}, 0{row}\n")).collect();
    let (blocks, _) = blocks(&format!("x,id\n{rows}"), [true, false], &["ID", "x"]).unwrap();
    assert!(blocks.len() > 1);
    let rows = blocks.iter().flat_map(|block| (0..block.table().rows()).map(move |at| (block, at)));
    assert_eq!(rows.clone().count(), 70_000);
    for (row, (block, at)) in rows.enumerate() {
        assert_eq!(block.table().columns()[0].values()[at], row as f64);
        assert!(block.kept(at).eq([format!(" 0{row}"), row.to_string()]));
    }
}

/// Rows that are long, so that few of them fill a batch.
fn padded(value: &str, rows: usize) -> String {
    format!("{value};{}\n", "-".repeat(10_000)).repeat(rows)
}

#[test]
fn a_stream_is_not_read_far_ahead() {
    let file = format!("x;pad\n{}", padded("1", 2000));
    let mut rest = file.as_bytes();
    let stream = Source::reader("-", rest.by_ref());
    let first = TableReader::new().blocks(stream, &schema(), &[true, false], &[]).unwrap().next();
    assert!(first.unwrap().is_ok());
    assert!(rest.len() > file.len() / 2);
}

#[test]
fn a_decimal_mark_holds_for_the_whole_stream() {
    let file = format!("x;pad\n1,5;\n{}", padded("1.200", 500));
    let (read, _) = blocks(&file, [true, false], &[]).unwrap();
    assert!(read.len() > 1);
    assert_eq!(read.last().unwrap().table().columns()[0].values()[0], 1200.0);
    assert_refused(blocks(&(file + "2.5;\n"), [true, false], &[]), &["line 503", "2.5"]);
}

#[test]
fn a_labelled_table_takes_the_models_classes_and_may_have_weights() {
    let file = "w,y,x\n2,1,5\n1,,6\n3,9,7\n";
    let roles = Roles::new().weight("w");
    let read = |file| TableReader::new().labelled(source(file), &schema(), &[true, false], &roles);
    let (data, _) = read(file).unwrap();
    assert_eq!(Vec::from_iter(data.target().labels().cloned()), ["1.0", "9"].map(Label::from));
    assert_eq!(first_values(&data), [Some(5.0), Some(7.0)]);
    assert_eq!(data.weights(), Some(&[2.0, 3.0][..]));
    assert_refused(read("w,x\n1,1\n"), &[r#"no column "y"; the table has "w", "x""#]);
}

#[test]
fn booleans_are_1_and_0_where_the_model_has_numbers() {
    for (file, last) in
        [("x\nTrue\n false\nNA\n2\n", 2.0), ("x;z\nTRUE;a\nFALSE;a\nNA;a\n2,5;a\n", 2.5)]
    {
        let (blocks, _) = blocks(file, [true, false], &[]).unwrap();
        assert_eq!(blocks[0].table().columns(), [Column::numeric("x", [1.0, 0.0, f64::NAN, last])]);
    }
}
