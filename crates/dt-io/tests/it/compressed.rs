//! Text in gzip and Zstandard archives.

use std::io::{Read, Write};

use dt_io::{Dataset, Note, Result, Roles, Source, TableReader};

use crate::other_formats::path;
use crate::reading::{assert_refused, source};

type Pack = fn(&[u8]) -> Vec<u8>;

const CODECS: [(&str, Pack); 2] = [("gzip", gzip), ("Zstandard", zstd)];

fn gzip_at(level: flate2::Compression, text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), level);
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn gzip(text: &[u8]) -> Vec<u8> {
    gzip_at(flate2::Compression::fast(), text)
}

/// With a checksum, as the `zstd` command writes it.
fn zstd(text: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn read(file: &[u8]) -> Result<(Dataset, Vec<Note>)> {
    TableReader::new().dataset(source(file), &Roles::new())
}

fn table() -> Vec<u8> {
    std::fs::read(path("table.csv")).unwrap()
}

/// Rows of a kilobyte, so that few make several batches.
fn long_table(rows: usize) -> String {
    format!("x,y\n{}", format!("1,{}\n", "a".repeat(1000)).repeat(rows))
}

/// The table's dates take a second pass, which unpacks it again.
#[test]
fn an_archive_reads_as_its_text_from_a_file_and_from_a_stream() {
    let folder = tempfile::tempdir().unwrap();
    let tabbed = String::from_utf8(table()).unwrap().replace(',', "\t").into_bytes();
    for text in [table(), tabbed] {
        for (name, pack) in CODECS {
            let (expected, file) = (read(&text).unwrap(), folder.path().join(name));
            std::fs::write(&file, pack(&text)).unwrap();
            assert_eq!(TableReader::new().dataset(&file, &Roles::new()).unwrap(), expected);
            assert_eq!(read(&pack(&text)).unwrap(), expected, "{name}");
        }
    }
}

#[test]
fn every_member_and_frame_is_read() {
    let (text, expected) = (table(), read(&table()).unwrap());
    for (name, pack) in CODECS {
        let parts = text.chunks(7).flat_map(|part| [pack(part), pack(b"")].concat());
        assert_eq!(read(&Vec::from_iter(parts)).unwrap(), expected, "{name}");
    }
    let skippable = b"\x50\x2a\x4d\x18\x04\0\0\0abcd";
    assert_eq!(read(&[skippable, &zstd(&text)[..]].concat()).unwrap(), expected);
}

#[test]
fn zeros_may_follow_a_gzip_member() {
    let text = table();
    let padded = text.chunks(100).flat_map(|part| [gzip(part), vec![0; 10_000]].concat());
    let padded = Vec::from_iter(padded);
    assert_eq!(read(&padded).unwrap(), read(&text).unwrap());
    assert_refused(read(&[&padded[..], b"not another member"].concat()), &["damaged"]);
}

#[test]
fn an_archive_is_refused_wherever_it_is_cut() {
    for (name, pack) in CODECS {
        let file = pack(&table());
        for length in 4..file.len() {
            assert_refused(read(&file[..length]), &["t.csv", name, "cut short"]);
        }
    }
}

#[test]
fn a_changed_byte_is_refused_unless_the_text_is_the_same() {
    let expected = read(&table()).unwrap();
    for (name, pack) in CODECS {
        let file = pack(&table());
        for at in 4..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 0x10;
            match read(&changed) {
                Ok(found) => assert_eq!(found, expected, "{name}, byte {at}"),
                refused => assert_refused(refused, &["cannot be read as", name]),
            }
        }
        assert_refused(read(&[&file[..], b"and some more bytes"].concat()), &[name, "damaged"]);
    }
}

#[test]
fn a_row_is_blamed_only_if_the_archive_is_sound() {
    let text = long_table(6000);
    for byte in [b',', 0xff] {
        // Stored as it is, so that one byte of the text changes, megabytes before the checksum.
        let mut file = gzip_at(flate2::Compression::none(), text.as_bytes());
        file[500] = byte;
        assert_refused(read(&file), &["gzip", "damaged"]);
    }
    let ragged = text.replacen("aa", "a,", 1);
    assert_refused(read(&gzip(ragged.as_bytes())), &["line 2", "this row has 3"]);
}

#[test]
fn the_limits_count_unpacked_bytes() {
    for (_, pack) in CODECS {
        let file = pack(&[b'a'; 1 << 20]).repeat(40);
        assert_refused(read(&file), &["line 1", "bytes in one line"]);
    }
}

#[test]
fn blocks_come_before_the_rest_is_unpacked() {
    let (data, _) = read(long_table(2).as_bytes()).unwrap();
    for (name, pack) in CODECS {
        let file = pack(long_table(6000).as_bytes());
        let cut = source(&file[..file.len() - 1]);
        let mut blocks = TableReader::new().blocks(cut, data.schema(), &[true], &[]).unwrap();
        assert!(blocks.next().unwrap().unwrap().table().rows() > 1000);
        assert_refused(blocks.last().unwrap(), &["t.csv", name, "cut short"]);
    }
}

#[test]
fn a_source_that_fails_is_not_called_damaged() {
    struct Reset;
    impl Read for Reset {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::ErrorKind::ConnectionReset.into())
        }
    }
    let file = gzip_at(flate2::Compression::none(), long_table(2).as_bytes());
    let source = Source::reader("t.csv", file[..1000].chain(Reset));
    let error = TableReader::new().dataset(source, &Roles::new()).unwrap_err();
    assert_eq!(error.to_string(), "t.csv: connection reset");
}

#[test]
fn an_archive_of_anything_but_text_is_refused_by_name() {
    let parquet = std::fs::read(path("duckdb.parquet")).unwrap();
    for inner in [parquet, zstd(&table())] {
        assert_refused(read(&gzip(&inner)), &["unpack it first"]);
    }
    let tar = [&b"t.csv"[..], &[0; 252], b"ustar", &[0; 250], &table()].concat();
    assert_refused(read(&gzip(&tar)), &["a tar archive"]);
    assert_refused(read(b"BZh91AY&SY"), &["bzip2"]);
    assert_refused(read(b"\xfd7zXZ\0"), &["xz"]);
}
