//! Sparse tables in the text of SVM-light.

use std::io::Write;

use dt_io::dt_model::{Column, Label};
use dt_io::{Dataset, Roles, Source, Table, TableReader, Task};
use dt_tree::TreeLearner;

const CLEAN: &str = "+1 1:0.5 3:2\n-1\n1.0 2:-1e1\n";

fn read(bytes: impl AsRef<[u8]>, roles: &Roles) -> dt_io::Result<Dataset> {
    Ok(TableReader::new().dataset(Source::reader("t.svm", bytes.as_ref()), roles)?.0)
}

#[test]
fn an_index_is_its_column_and_what_is_not_written_is_zero() {
    let data = read(CLEAN, &Roles::new()).unwrap();
    let rows = [0.0, 0.5, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -10.0, 0.0];
    assert_eq!(*data.table(), Table::from_slice(&rows, 4).unwrap());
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
    assert_eq!(data.table().columns(), [Column::numeric("x1", [5, 0, 0])]);
    assert_eq!(data.weights(), Some(&[2.0, 1.0, 3.0][..]));
    assert_eq!(data.held_back_by(), Some(("group".into(), "qid".into())));
}

#[test]
fn a_model_reads_a_file_with_fewer_or_more_indices() {
    let tree = TreeLearner::cart()
        .fit(&read("0 1:1\n1 5:1\n1 5:1 1:1\n", &Roles::new()).unwrap())
        .unwrap();
    let (reader, schema, needed) = (TableReader::new(), tree.schema(), tree.tested_columns());
    for file in ["0 0:3\n", "1 5:2 900:1\n+0 900:1\n"] {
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
        ("1,2 2:1", "not one finite number"),
        ("1 2:1 4:1 2:3", "\"2\" is the index of two values"),
        ("1 99999999999:1", "columns, which is the limit"),
    ] {
        let refusal = read(format!("{CLEAN}{line}\n"), &Roles::new()).unwrap_err();
        assert!(refusal.line() == Some(4) && refusal.to_string().contains(words), "{refusal}");
    }
    assert!(read(CLEAN, &Roles::new().target("x1")).unwrap_err().to_string().contains("must be y"));
}
