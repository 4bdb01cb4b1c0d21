//! Sparse tables in the text of SVM-light.

use std::io::Write;

use dt_io::dt_model::{Column, Label, Target, Tree};
use dt_io::{Dataset, ModelFormat, Roles, Source, Table, TableReader, Task};
use dt_tree::TreeLearner;

const CLEAN: &str = "+1 1:0.5 3:2\n-1\n1.0 2:-1e1\n";

fn read(bytes: impl AsRef<[u8]>, roles: &Roles) -> dt_io::Result<Dataset> {
    Ok(TableReader::new().dataset(Source::reader("t.svm", bytes.as_ref()), roles)?.0)
}

fn names(data: &Dataset) -> Vec<&str> {
    data.table().columns().iter().map(Column::name).collect()
}

fn tree_of(file: &str) -> Tree {
    TreeLearner::cart().fit(&read(file, &Roles::new()).unwrap()).unwrap()
}

/// The classes that `tree` gives the rows of `file`, in one word, or the error.
fn predicted(tree: &Tree, reader: &TableReader, file: &str) -> String {
    let source = Source::reader("standard input", file.as_bytes());
    let blocks = reader.blocks(source, tree.schema(), tree.tested_columns(), &[]);
    match blocks.and_then(|mut blocks| blocks.next().unwrap()) {
        Ok(block) => tree.predict(block.table()).unwrap().labels().map(Label::to_string).collect(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn an_index_is_its_column_and_what_is_not_written_is_zero() {
    let data = read(CLEAN, &Roles::new()).unwrap();
    assert_eq!(names(&data), ["x1", "x2", "x3"]);
    let values = data.table().columns().iter().map(Column::values);
    assert!(values.eq([[0.5, 0.0, 0.0], [0.0, 0.0, -10.0], [2.0, 0.0, 0.0]].iter()));
    assert!(data.target().labels().eq(&[1, -1, 1].map(Label::Integer)));
    assert_eq!(
        read(CLEAN, &Roles::new().task(Task::Regression)).unwrap().target().numbers(),
        [1.0, -1.0, 1.0]
    );
}

#[test]
fn comments_line_ends_order_and_compression_change_nothing() {
    let untidy =
        "\u{feff}# written by a tool\r\n#\r\n1\t3:2  1:.5 # first\r\n\r\n-1 \r\n1 2:-10 3:0";
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(CLEAN.as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    for file in [untidy.as_bytes(), &packed] {
        assert_eq!(read(file, &Roles::new()).unwrap(), read(CLEAN, &Roles::new()).unwrap());
    }
    let cut = read(&packed[..packed.len() - 4], &Roles::new()).unwrap_err();
    assert!(cut.to_string().contains("cut short"), "{cut}");
}

#[test]
fn roles_go_by_the_names_of_the_indices_and_qid() {
    let file = "1 qid:7 0:2 1:5\n0 qid:7 0:1\n1 qid:9 0:3 2:1\n";
    let data = read(file, &Roles::new().weight("x0").group("qid").ignore(["x2"])).unwrap();
    assert_eq!(names(&data), ["x1"]);
    assert_eq!(data.table().columns()[0].values(), [5.0, 0.0, 0.0]);
    assert_eq!(data.weights(), Some(&[2.0, 1.0, 3.0][..]));
    assert_eq!(data.held_back_by(), Some(("group".into(), "qid".into())));
}

#[test]
fn a_model_reads_a_file_with_fewer_or_more_indices() {
    let tree = tree_of("0 1:1\n1 5:1\n1 5:1 1:1\n");
    let (reader, schema, needed) = (TableReader::new(), tree.schema(), tree.tested_columns());
    for file in ["0 2:3\n", "0\n", "1 5:2 900:1\n+0 900:1\n"] {
        let source = || Source::reader("new.svm", file.as_bytes());
        let (data, _) = reader.labelled(source(), schema, needed, &Roles::new()).unwrap();
        let block =
            reader.blocks(source(), schema, needed, &["y"]).unwrap().next().unwrap().unwrap();
        assert!(tree.predict(block.table()).unwrap().labels().eq(data.target().labels()));
        assert!(block.kept(0).eq([&file[..1]]));
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (line, words) in [
        ("1 2:x", "\"2:x\" is not INDEX:NUMBER"),
        ("1 -2:1", "is not INDEX:NUMBER"),
        ("1:0.5 2:1", "LABEL:WEIGHT is not read"),
        (&format!("1 {}", "2:1 ".repeat(5 << 20)), "bytes in one line"),
        ("1,2 2:1", "not one finite number"),
        ("1 2:1 4:1 2:3", "\"2\" is the index of two values"),
        ("1 99999999999:1", "columns, which is the limit"),
    ] {
        let refusal = read(format!("{CLEAN}{line}\n"), &Roles::new()).unwrap_err();
        assert!(refusal.line() == Some(4) && refusal.to_string().contains(words), "{refusal}");
    }
    assert!(read(CLEAN, &Roles::new().target("x1")).unwrap_err().to_string().contains("must be y"));
}

#[test]
fn one_large_index_is_one_column() {
    let file = "1 1:1 2000000:1\n0 2:1\n";
    let data = read(file, &Roles::new()).unwrap();
    assert_eq!(names(&data), ["x1", "x2", "x2000000"]);
    let source = Source::reader("t.svm", file.as_bytes());
    let again = TableReader::new().labelled(source, data.schema(), &[true; 3], &Roles::new());
    assert_eq!(again.unwrap().0.table(), data.table());
}

#[test]
fn a_model_of_a_matrix_asks_where_indices_start_unless_one_is_0() {
    let table = Table::from_slice(&[0, 0, 0, 0, 1, 0], 3).unwrap();
    let data = Dataset::new(table, "y", Target::from_labels([0, 1]).unwrap()).unwrap();
    let (tree, reader) = (TreeLearner::cart().fit(&data).unwrap(), TableReader::new());
    assert_eq!(predicted(&tree, &reader, "0 0:1\n0 1:1\n0 2:1\n"), "010");
    let file = "0 1:1\n0 2:1\n";
    assert!(predicted(&tree, &reader, file).contains("--first-index is needed"));
    assert_eq!(predicted(&tree, &reader.clone().first_index(0), file), "10");
    assert_eq!(predicted(&tree, &reader.first_index(1), file), "01");
}

#[test]
fn a_saved_model_of_a_file_remembers_where_indices_start() {
    let saved = |file| {
        let bytes = dt_io::to_bytes(&tree_of(file), ModelFormat::Binary).unwrap();
        dt_io::from_bytes(&bytes).unwrap().as_tree().unwrap().clone()
    };
    let (from_0, from_1) = (saved("0 0:1\n0\n1 1:1\n"), saved("0 1:1\n0\n1 2:1\n"));
    let (reader, doubt) = (TableReader::new(), "--first-index is needed");
    assert_eq!(predicted(&from_0, &reader, "0 1:1\n"), "1");
    assert!(predicted(&from_0, &reader, "0 1:1\n0 2:1\n").contains(doubt));
    assert_eq!(predicted(&from_1, &reader, "0 1:1\n0 2:1\n"), "01");
    assert!(predicted(&from_1, &reader, "0 0:1\n0 1:1\n").contains(doubt));
    assert_eq!(predicted(&from_1, &reader.first_index(0), "0 0:1\n0 1:1\n"), "01");
}

#[test]
fn rows_without_labels_are_predicted_unless_they_could_be_others() {
    let (tree, reader) = (tree_of("0 1:1\n0\n1 2:1\n"), TableReader::new());
    assert_eq!(predicted(&tree, &reader, "1:1 2:1\n1:4\n2:1\n"), "101");
    for (file, cause) in [
        ("1:0.5 1:1 2:1\n", "LABEL:WEIGHT"),
        ("-1:0.5 2:1\n", "LABEL:WEIGHT"),
        ("1:0.5 2:1\n0:2 3:1\n", "LABEL:WEIGHT"),
        ("1:1\n\n2:1\n", "an empty line"),
    ] {
        assert!(predicted(&tree, &reader, file).contains(cause), "{file}");
    }
    for (file, cause) in [("1:1 2:1\n", "without labels"), ("1\n0\n", "all zeros")] {
        assert!(read(file, &Roles::new()).unwrap_err().to_string().contains(cause), "{file}");
    }
}
