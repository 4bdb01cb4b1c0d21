//! Real tables, saved in the ways that spreadsheets and other programs do. An equal dataset
//! gives an equal model.

use crate::reading::read;

type Rows = Vec<Vec<String>>;

fn joined(rows: &Rows, delimiter: &str, end: &str) -> String {
    rows.iter().map(|row| row.join(delimiter) + end).collect()
}

fn changed(rows: &Rows, change: impl Fn(&str) -> String) -> Rows {
    rows.iter().map(|row| row.iter().map(|cell| change(cell)).collect()).collect()
}

/// As a German spreadsheet shows a number: 3.750 and 45,1.
fn german(cell: &str) -> String {
    match (cell.parse::<u32>(), cell.parse::<f64>()) {
        (Ok(whole @ 1000..), _) => format!("{}.{:03}", whole / 1000, whole % 1000),
        (Err(_), Ok(_)) => cell.replace('.', ","),
        _ => cell.into(),
    }
}

#[test]
fn real_tables_are_read_alike_or_refused_however_they_are_saved() {
    for name in ["penguins", "credit"] {
        let path = format!("{}/../../data/{name}.csv", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        let rows: Rows = text.lines().map(|row| row.split(',').map(Into::into).collect()).collect();
        let gap = |marker: &'static str| {
            changed(&rows, |cell| if cell.is_empty() { marker } else { cell }.into())
        };
        let numbered = text.lines().enumerate().map(|(row, line)| match row {
            0 => format!(",{line}\n"),
            _ => format!("{row},{line}\n"),
        });
        let read = |file: &str| crate::reading::cells(&read(file));
        let clean = read(&text);
        for (way, file) in [
            ("Excel", format!("\u{feff}sep=;\r\n{};;\r\n", joined(&rows, ";", "\r\n"))),
            ("tabs", joined(&rows, "\t", "\r")),
            ("bars", joined(&gap("NULL"), " | ", "\n")),
            ("quotes", joined(&changed(&gap("NA"), |cell| format!("\"{cell}\"")), ",", "\n")),
            ("titles", format!("Our data, 2024\n\n{}", joined(&gap("?"), ",", ",\n\n"))),
            ("row names", numbered.collect()),
        ] {
            assert!(read(&file) == clean, "{name} with {way}");
        }

        // Only the penguins have a fraction that shows what the point in 3.750 is.
        let german = joined(&changed(&rows, german), ";", "\r\n");
        match name {
            "penguins" => assert!(read(&german) == clean),
            _ => crate::reading::refused(&german, &["credit_amount", "--decimal"]),
        }
    }
}
