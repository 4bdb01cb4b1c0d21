use std::io::Read;

use dt_io::{Dataset, Note, Roles, TableReader};

use crate::reading::*;

fn clean() -> Dataset {
    let columns = Dataset::builder().numeric("x", [1.5, 2.0]).categorical("z", ["p", "q"]);
    columns.classes("y", ["A", "B"]).build().unwrap()
}

#[test]
fn every_layout_gives_the_clean_table() {
    for file in [
        "x,z,y\n1.5,p,A\n2,q,B",
        "\u{feff}x;z;y\r\n1,5;p;A\r\n2;q;B\r\n;;\r\n",
        "x\tz\ty\r1.5\tp\tA\r2\tq\tB\r",
        "x|z|y\r\r\n1.5|p|A\r\r\n2|q|B\r\r\n",
        "sep=:\nx:z:y\n1.5:p:A\n2:q:B\n",
        "\"x\",\"z\",\"y\"\r\n\"1.5\",\"p\",\"A\"\r\n\"2\",\"q\",\"B\"",
        " x , z , y \n 1.5 , \"p\" , A \n   \n 2 , q\u{a0}, B \n",
        "Loans, second quarter\n\nx,z,y\n1.5,p,A\n\n2,q,B\n",
        "Loans, by us, in May\n\nx,z,y\n1.5,p,A\n2,q,B\n",
        "Loans,,\nExported,2024-05-01,\nx,z,y\n1.5,p,A\n2,q,B\n",
        "Loans, May\nx;z;y\n1,5;p;A\n2;q;B\n",
        "Inputs,,Output\nx,z,y\n1.5,p,A\n2,q,B\n",
        "x,z,y,\n1.5,p,A,\n2,q,B,\n",
        "x,z,y\n1.5,p,A,\n2,q,B,\n",
        "x,z,y,\n1.5,p,A\n2,q,B\n",
        ",,,,\n,x,,z,y\n,1.5,,p,A\n,2,,q,B\n",
        "\"\",x,z,y\n1,1.5,p,A\n2,2,q,B\n",
        "Unnamed: 0,x,z,y\n0,1.5,p,A\n1,2,q,B\n",
        "Unnamed: 0.1,Unnamed: 0,x,z,y\n0,0,1.5,p,A\n1,1,2,q,B\n",
        "\"x\" \"z\" \"y\"\n\"1\" 1.5 \"p\" \"A\"\n\"2\" 2 \"q\" \"B\"\n",
        "\"x\",\"z\",\"y\"\n\"Fiat 128\",1.5,\"p\",\"A\"\n\"1.1\",2,\"q\",\"B\"\n",
        "x\tz\ty\ngene a\t1.5\tp\tA\ngene b\t2\tq\tB\n",
        ",,x,z,y\na,1,1.5,p,A\na,2,2,q,B\n",
        "Unnamed: 0,Unnamed: 1,x,z,y\na,1,1.5,p,A\na,2,2,q,B\n",
        "Loans\n\nx;z;y\n7;1,5;p;A\n3;2;q;B\n",
        "x,z,y\ncm,,\n1.5,p,A\n2,q,B\nTotal,,\n",
    ] {
        let data = read_with(TableReader::new(), file).map(|read| cells(&read.0));
        assert_eq!(data.map_err(|error| error.to_string()), Ok(cells(&clean())), "{file:?}");
    }
}

#[test]
fn what_was_skipped_is_reported() {
    let notes = notes("Title\n\n,x,y\n0,1,A\n\n1,2,B\n2,3,\n3,NA,B\n\n");
    for expected in [
        Note::Titles { header_line: 3 },
        Note::EmptyRows { rows: 1 },
        Note::RowNames,
        Note::RowsWithoutTarget { rows: 1 },
        Note::MissingMarkers { marker: "NA".into(), cells: 1 },
    ] {
        assert!(notes.contains(&expected), "{expected} is not among {notes:?}");
    }
}

#[test]
fn a_short_header_means_row_names_only_on_evidence() {
    let counted: String = (0..10).map(|row| format!("{row},p,A\n")).collect();
    assert_eq!(first_levels(&read(&format!("x,y\n{counted}"))), ["p"]);
    assert!(notes("x\ty\na\t1\tA\nb\t2\tB\n").contains(&Note::RowNames));
    refused("x\ty\na\t1\tA\na\t2\tB\n", &["line 2", "row names"]);
    refused("x\ty\n1.5\tp\tA\n2\tq\tB\n", &["line 2", "row names"]);
}

#[test]
fn one_column_under_row_names_is_no_title() {
    let data = read("x,y\n-3,A\n");
    for file in ["\"x\"\n\"1\" -3\n", "x\n1\t-3\n"] {
        let blocks = TableReader::new().blocks(source(file), data.schema(), &[true], &[]);
        assert_eq!(blocks.unwrap().next().unwrap().unwrap().table(), data.table());
    }
}

#[test]
fn titles_are_found_above_a_table_of_text_alone() {
    assert_eq!(names(&read("Votes,,\n,,\na,b,y\np,q,A\nq,p,B\n")), ["a", "b"]);
}

#[test]
fn a_malformed_table_is_refused_with_its_line() {
    refused("x,z,y\n1,\"two\nlines\",A\r\n2,B\n", &["t.csv, line 4", "row has 2", "3 columns"]);
    refused("x,y\n1,A\n2,5,B\n3,A\n", &["line 3", "row has 3"]);
    refused("x,y\n1,5,A\n2,5,B\n", &["line 2", "row has 3"]);
    refused("x,y\np,q,A\nq,p,B\n", &["line 2", "row has 3"]);
    refused("x,y\n1,A\n2,\"B\n3,A\n", &["line 3", "quote"]);
    refused("x,y\n1,\"A\n2,\"B\"\n", &["line 2", "quote"]);
    refused("x,,y\np,q,A\nq,p,B\n", &["column 2", "no name"]);
    refused(",,In,Out\na,b,x,y\np,q,r,A\n", &["column 2", "no name"]);
    refused("x, x,y\n1,2,A\n", &["\"x\"", "twice"]);
    refused("1,2,0\n3,4,1\n", &["--header"]);
    refused("\n \n", &["empty"]);
    refused("x,y\n", &["no rows"]);
    refused("x y\n1 A\n", &["\"x y\"", "--delimiter"]);
    refused("{\"x\":1,\"y\":2}\n{\"x\":3,\"y\":4}\n", &["JSON"]);
}

#[test]
fn a_quote_inside_a_value_is_a_character() {
    assert_eq!(
        first_levels(&read("x,y\n5\" disk,A\n\"a \"\"b\"\",\nc\",B\n")),
        ["5\" disk", "a \"b\",\nc"]
    );
}

#[test]
fn options_settle_the_header() {
    let (data, _) = read_with(TableReader::new().header(false), "1,2,0\n3,4,1\n").unwrap();
    assert_eq!((names(&data), data.rows()), (vec!["x0", "x1"], 2));
    let (data, _) = read_with(TableReader::new().header(true), "1,2,0\n3,4,1\n").unwrap();
    assert_eq!((names(&data), data.rows()), (vec!["1", "2"], 1));
    let file = "a,b,\"c\nd,e,f\nx z y\n1.5 p A\n2 q B\n";
    assert_eq!(
        read_with(TableReader::new().skip_rows(2).delimiter(' '), file)
            .map(|it| cells(&it.0))
            .unwrap(),
        cells(&clean())
    );
}

#[test]
fn a_first_row_that_is_like_the_others_is_not_taken_for_names() {
    refused("5.1,3.5,setosa\n4.9,3.0,virginica\n", &["line 1", "--header no"]);
    refused("39,clerk,A\n50,cook,B\n38,clerk,B\n", &["line 1", "--header no"]);
    assert_eq!(names(&read("2023,2024,y\n5,7,A\n6,8,B\n")), ["2023", "2024"]);
}

#[test]
fn runs_of_spaces_line_columns_up_unless_they_are_empty_cells() {
    let spaced = |file| read_with(TableReader::new().delimiter(' '), file).unwrap().0;
    assert_eq!(cells(&spaced("    x z   y\n  1.5 p   A \n    2\t\"q\" B\n")), cells(&clean()));
    assert_eq!(first_values(&spaced("x z y\n1 p A\n  B\n2 q B\n")), [Some(1.0), None, Some(2.0)]);
}

#[test]
fn text_is_utf_8_unless_a_mark_or_the_caller_says_otherwise() {
    let dataset = |reader: TableReader, bytes: &[u8]| reader.dataset(source(bytes), &Roles::new());
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let expected = read("x,y\né,A\n");
    assert_eq!(dataset(TableReader::new(), &wide("\u{feff}x\ty\r\né\tA\r\n")).unwrap().0, expected);
    assert_eq!(
        dataset(TableReader::new().encoding("latin1"), b"x,y\n\xe9,A\n").unwrap().0,
        expected
    );
    assert_refused(dataset(TableReader::new(), b"x,y\n\xe9,A\n"), &["line 2", "--encoding"]);
    assert_refused(dataset(TableReader::new(), &wide("size,y\n1,A\n")), &["--encoding"]);
    assert_refused(dataset(TableReader::new().encoding("morse"), b"x"), &["--encoding", "morse"]);
}

#[test]
fn rows_and_lines_are_right_wherever_a_large_file_is_cut() {
    // Rows of an odd length put the cuts inside quotes, characters and CR LF pairs in turn.
    let row = format!("\"{}é\r\n\"\"\",\"A\"\r\n", "-".repeat(100));
    for padding in [0, 1, 2, 9, 13] {
        let file = format!("x{},y\r\n{}", " ".repeat(padding), row.repeat(5000));
        let roles = Roles::new().categorical(["x"]);
        let (data, _) = TableReader::new().dataset(source(&file), &roles).unwrap();
        assert_eq!((data.rows(), first_levels(&data).len()), (5000, 1));
        refused(&(file + "short\r\n"), &["line 10002:"]);
    }
}

#[test]
fn a_table_past_a_limit_is_refused_by_name() {
    let mut line = std::io::repeat(b'x').take(48 << 20);
    let stream = dt_io::Source::reader("t.csv", &mut line);
    assert_refused(TableReader::new().dataset(stream, &Roles::new()), &["16777216 bytes"]);
    assert!(line.limit() > 0, "the refusal waited for the end of the line");
    refused(&"x,".repeat(100_001), &["100000 columns"]);
    let classes: String = (0..10_001).map(|class| format!("1,c{class}\n")).collect();
    refused(&format!("x,y\n{classes}"), &["10000 classes", "--task regress"]);
}
