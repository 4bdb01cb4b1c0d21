//! Several files, or a folder, as one table.

use dt_core::Column;
use dt_io::{Dataset, Result, Roles, Source, TableReader};

fn read(files: &[(&str, &str)]) -> Result<Dataset> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    TableReader::new().dataset(folder.path(), &Roles::new()).map(|it| it.0)
}

fn one(text: &str) -> Dataset {
    TableReader::new().dataset(Source::reader("one", text.as_bytes()), &Roles::new()).unwrap().0
}

#[test]
fn a_folder_is_its_files_in_the_order_of_their_numbers() {
    let files = [
        ("part-10.csv", "Prices, May\n\ncost,day,y\n$3.50,13/01/2024,a\n"),
        ("part-1.csv", "cost,day,y\n"),
        ("part-2.csv", "cost,day,y\r\n$1,01/02/2024,a\r\n$2,02/02/2024,b"),
        ("_SUCCESS", ""),
        (".part-2.crc", "x"),
    ];
    let whole = "cost,day,y\n$1,01/02/2024,a\n$2,02/02/2024,b\n$3.50,13/01/2024,a\n";
    assert_eq!(read(&files).unwrap(), one(whole));
    assert_eq!(
        read(&[("1", "0 1:1"), ("2", ""), ("3", "1 3:2\n")]).unwrap(),
        one("0 1:1\n1 3:2\n")
    );
}

#[test]
fn words_keep_their_rows_however_many_they_are_and_whichever_file_has_them() {
    const ROWS: usize = 40_000;
    let few = |row: usize| format!("word {}", row % 300 + 300 * (row / ROWS));
    let many = |row: usize| format!("word {}", row * row % 19_997);
    let file = |first: usize| {
        let lines = (first..first + ROWS).map(|it| format!("{},\"{}\",{it}\n", few(it), many(it)));
        format!("few,many,y\n{}", String::from_iter(lines))
    };
    let data = read(&[("1.csv", &file(0)), ("2.csv", &file(ROWS).replace('"', ""))]).unwrap();
    let expected = [
        Column::categorical("few", (0..2 * ROWS).map(few)),
        Column::categorical("many", (0..2 * ROWS).map(many)),
    ];
    assert!(data.table().columns() == expected);
}

#[test]
fn a_fault_names_its_own_file_and_line() {
    let tables = [["x,y\n1,a\n2,b\n", "x,y\n3,a\n4\n"], ["0 1:1\n1 1:2\n", "0 1:1\n\n1 2\n"]];
    for [first, second] in tables {
        let error = read(&[("1", first), ("2", second)]).unwrap_err();
        assert_eq!(
            (error.path().unwrap().ends_with("2"), error.line()),
            (true, Some(3)),
            "{error}"
        );
    }
}

#[test]
fn files_that_are_not_one_table_are_refused() {
    let cases: [(&[_], _); 3] = [
        (&[("1", "x,y\n1,a\n"), ("2", "y,x\na,1\n")], "not those of the first file"),
        (&[("year=2024/1", "x,y\n1,a\n")], "year=2024"),
        (&[], "no file"),
    ];
    for (files, cause) in cases {
        let error = read(files).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
