use std::io;

use dt_io::internal::CsvWriter;

fn written(write: impl FnOnce(&mut CsvWriter<Vec<u8>>) -> io::Result<()>, raw: bool) -> String {
    let mut csv = CsvWriter::new(Vec::new()).raw(raw);
    write(&mut csv).and_then(|()| csv.end_row()).unwrap();
    String::from_utf8(csv.finish().unwrap()).unwrap().trim_end().into()
}

#[test]
fn only_what_a_spreadsheet_would_run_is_guarded() {
    for text in ["=A1", "+A1", "-1+A1", "@SUM(A1)", "\t=A1", " =A1"] {
        assert_eq!(written(|csv| csv.text(text), false), format!("'{text}"));
        assert_eq!(written(|csv| csv.text(text), true), text);
    }
    for text in ["-", "+", "+1", "-1.5e3", "-5%", "<=50K", ">50_1", "a=b"] {
        assert_eq!(written(|csv| csv.text(text), false), text);
    }
    assert_eq!(written(|csv| csv.text("a,\"b\""), false), r#""a,""b""""#);
}

#[test]
fn numbers_are_short_and_exact() {
    for (number, text) in [(3.0, "3"), (0.1, "0.1"), (1e-12, "1e-12"), (-1.5e300, "-1.5e300")] {
        assert_eq!(written(|csv| csv.number(number), false), text);
    }
}

#[test]
fn a_writers_error_keeps_its_kind() {
    let mut full = [0; 4];
    let error = CsvWriter::new(&mut full[..]).text(&"x".repeat(100_000)).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
}
