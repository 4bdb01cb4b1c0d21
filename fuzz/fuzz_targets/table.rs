//! Text tables, plain or compressed. The first byte picks options, and the rest is the file.
#![no_main]

use std::io::Read;

use dt_io::{Decimal, Roles, Source, TableReader, Task};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, file)) = bytes.split_first() else { return };
    let (reader, roles) = options(choice);
    let source = || Source::reader("table", file);
    let (data, notes) = match reader.dataset(source(), &roles) {
        Ok(read) => read,
        Err(error) => return assert_printable(error),
    };
    notes.into_iter().for_each(assert_printable);

    // Read again in its own terms, a table is the same table.
    let (schema, needed) = (data.schema(), vec![true; data.schema().fields().len()]);
    let (again, _) = reader.labelled(source(), schema, &needed, &roles).expect("it was read once");
    for (again, first) in again.table().columns().iter().zip(data.table().columns()) {
        assert_eq!(again.clone().with_notation(first.field().notation().clone()), *first);
    }
    assert_eq!(again.target(), data.target());

    // Its archive reads the same, unless it was one already. With a byte less it is refused.
    if let Some(packed) = packed(choice, file) {
        let read = |file| reader.dataset(Source::reader("table", file), &roles);
        match read(&packed[..]) {
            Ok((unpacked, _)) => assert_eq!(unpacked, data),
            Err(error) => assert!(error.to_string().contains("another archive"), "{error}"),
        }
        assert_printable(read(&packed[..packed.len() - 1]).expect_err("it is cut short"));
    }

    // Blocks also have the rows without a target, and those may hold anything.
    let blocks = reader.blocks(source(), schema, &needed, &[schema.target_name()]);
    let rows =
        blocks.expect("the header was read once").map(|block| Some(block.ok()?.table().rows()));
    assert!(rows.sum::<Option<usize>>().is_none_or(|rows| rows >= data.rows()));
});

fn options(choice: u8) -> (TableReader, Roles) {
    let (reader, roles) = (TableReader::new(), Roles::new());
    let reader = match choice % 16 {
        1 => reader.delimiter(';'),
        2 => reader.decimal(Decimal::Comma),
        3 => reader.header(false),
        4 => reader.header(true),
        5 => reader.skip_rows(2),
        6 => reader.na(["-1", "é"]),
        7 => reader.date_format("%d/%m/%Y"),
        8 => reader.date_format("%Y%m%d"),
        9 => reader.encoding("gbk"),
        10 => reader.ignore_case(true),
        _ => reader,
    };
    let roles = match choice / 16 % 8 {
        1 => roles.task(Task::Classification),
        2 => roles.task(Task::Regression),
        3 => roles.weight("w"),
        4 => roles.categorical(["x"]),
        _ => roles,
    };
    (reader, roles)
}

/// Mutation seldom leaves an archive sound, so half of the choices pack the text themselves.
fn packed(choice: u8, text: &[u8]) -> Option<Vec<u8>> {
    let mut encoder: Box<dyn Read> = match (choice >= 128, text.len() % 2) {
        (false, _) => return None,
        (true, 0) => Box::new(flate2::read::GzEncoder::new(text, flate2::Compression::fast())),
        (true, _) => Box::new(zstd::stream::read::Encoder::new(text, 1).expect("it is a level")),
    };
    let mut packed = Vec::new();
    encoder.read_to_end(&mut packed).expect("memory can be read");
    Some(packed)
}

/// A message is one line, which cannot steer a terminal.
fn assert_printable(message: impl ToString) {
    let message = message.to_string();
    assert!(!message.contains(char::is_control), "{message:?}");
}
