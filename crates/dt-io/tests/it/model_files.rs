use dt_io::{
    ErrorKind, Joint, Model, ModelFormat, Tree, from_bytes, load, load_joint, save, save_joint,
    to_bytes,
};
use dt_model::{ColumnKind, Decimal, Field, Levels, Notation, Record, Schema};
use serde_json::{Value, json};

use crate::samples::{chain, models, schema};

const FORMATS: [ModelFormat; 2] = [ModelFormat::Binary, ModelFormat::Json];

fn refusal(bytes: &[u8]) -> String {
    from_bytes(bytes).unwrap_err().to_string()
}

/// A `.dt` file around this payload, as the format's documentation lays it out.
fn sealed(version: u32, payload: &[u8]) -> Vec<u8> {
    let length = (payload.len() as u64).to_le_bytes();
    let mut bytes = [b"\x89dtm\r\n\x1a\n", &version.to_le_bytes()[..], &length, payload].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A regression model of no columns and an empty record, with one tree of these bytes.
fn with_tree(tree: &[u8]) -> Vec<u8> {
    let (schema, record, credits) = (b"\x01y\0\0", [0; 8], [0]);
    sealed(1, &[&schema[..], &record, &credits, &[1, tree.len() as u8], tree].concat())
}

#[test]
fn both_formats_keep_every_part_of_a_model() {
    for (model, format) in models().iter().flat_map(|model| FORMATS.map(|format| (model, format))) {
        assert_eq!(&from_bytes(&to_bytes(model, format).unwrap()).unwrap(), model);
    }
}

#[test]
fn the_name_decides_what_is_saved_and_the_bytes_what_is_loaded() {
    let (folder, model) = (tempfile::tempdir().unwrap(), &models()[0]);
    for (name, first) in [("m.dt", 0x89), ("m.JSON", b'{'), ("m", 0x89)] {
        let (path, renamed) = (folder.path().join(name), folder.path().join("renamed.bin"));
        save(model, &path).unwrap();
        assert_eq!(std::fs::read(&path).unwrap()[0], first);
        std::fs::rename(path, &renamed).unwrap();
        assert_eq!(&load(renamed).unwrap(), model);
    }
}

#[test]
fn every_truncation_and_every_changed_bit_is_refused() {
    for model in models() {
        let mut bytes = to_bytes(&model, ModelFormat::Binary).unwrap();
        for length in 0..bytes.len() {
            assert!(from_bytes(&bytes[..length]).is_err(), "{length} bytes");
        }
        for bit in 0..bytes.len() * 8 {
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(from_bytes(&bytes).is_err(), "bit {bit}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
    }
}

#[test]
fn damage_is_named_by_the_envelope_wherever_it_is_met() {
    let bytes = to_bytes(&Model::from(chain(5000)), ModelFormat::Binary).unwrap();
    for at in [21, 40, bytes.len() / 2, bytes.len() - 2] {
        let mut changed = bytes.clone();
        changed[at] ^= 0xFF;
        assert!(refusal(&changed).contains("checksum does not match"), "{at}");
        assert!(refusal(&bytes[..at]).contains("cut short"), "{at}");
    }
    assert!(refusal(&[&bytes[..], &[0]].concat()).contains("longer than it says"));
    let endless = [&bytes[..12], &u64::MAX.to_le_bytes(), &bytes[20..]].concat();
    assert!(refusal(&endless).contains("cut short"));
}

#[test]
fn descriptions_and_trees_of_any_length_follow_one_another() {
    let folder = tempfile::tempdir().unwrap();
    for tree in [chain(0), chain(3000)] {
        let model = |letters: usize| {
            let schema = Schema::new(schema(false).fields().to_vec(), "y".repeat(letters), None);
            Tree::new(schema.unwrap(), tree.nodes().clone(), Record::default()).unwrap().into()
        };
        let joint = Joint::new([1, 300_000, 2, 16_300, 17_000, 3].map(model).into()).unwrap();
        save_joint(&joint, folder.path().join("m.dt")).unwrap();
        assert!(load_joint(folder.path().join("m.dt")).unwrap() == joint);
    }
}

#[test]
fn a_file_laid_out_as_documented_loads() {
    let leaf = [&[1, 0b0100_1000, 3][..], &2.5f64.to_le_bytes()].concat();
    let tree = Tree::try_from(from_bytes(&with_tree(&leaf)).unwrap()).unwrap();
    assert_eq!((tree.root().weight(), tree.root().number()), (3.0, Some(2.5)));
}

#[test]
fn a_claimed_length_is_checked_before_anything_is_allocated() {
    let billion = [&[252][..], &1_000_000_000u32.to_le_bytes()].concat();
    assert!(refusal(&with_tree(&billion)).contains("claims 1000000000 items"));
    let multiway = [&[1, 0b0100_0110, 1, 0][..], &billion].concat();
    assert!(refusal(&with_tree(&multiway)).contains("claims 1000000000 items"));

    assert!(refusal(&sealed(3, &u64::MAX.to_le_bytes())).contains("claims more"));

    // As the length of the target's name, of the list of classes, and of a label.
    let vast = [&[253][..], &(1u64 << 60).to_le_bytes()].concat();
    for before in [&b""[..], b"\x01y\x01", b"\x01y\x01\x01\x01"] {
        assert!(refusal(&sealed(1, &[before, &vast].concat())).contains("claims more"));
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    for bytes in [sealed(4, b"new"), br#"{"format":"dt","version":4,"new":[]}"#.to_vec()] {
        let error = from_bytes(&bytes).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::NewerVersion { found: 4, newest: 3 }));
    }
}

#[test]
fn a_later_key_is_refused_unless_it_is_in_the_record() {
    let model = &models()[0];
    let bytes = to_bytes(model, ModelFormat::Binary).unwrap();
    let (length, rest) = bytes[20..bytes.len() - 4].split_first_chunk().unwrap();
    let (header, trees) = rest.split_at(u64::from_le_bytes(*length) as usize);
    for place in ["", "/schema", "/schema/columns/0", "/record"] {
        let with_key = |json: &[u8]| {
            let mut document: Value = serde_json::from_slice(json).unwrap();
            document.pointer_mut(place).unwrap()["later"] = 1.into();
            document.to_string().into_bytes()
        };
        let header = with_key(header);
        let binary =
            sealed(3, &[&(header.len() as u64).to_le_bytes()[..], &header, trees].concat());
        for file in [binary, with_key(&to_bytes(model, ModelFormat::Json).unwrap())] {
            match place {
                "/record" => assert_eq!(&from_bytes(&file).unwrap(), model),
                _ => assert!(refusal(&file).contains("`later`; a newer release"), "{place}"),
            }
        }
    }
}

fn leaf_under(fields: Vec<Field>) -> Model {
    let schema = Schema::new(fields, "y", None).unwrap();
    Tree::new(schema, chain(0).nodes().clone(), Record::default()).unwrap().into()
}

#[test]
fn a_columns_notation_and_dropped_categories_are_kept() {
    let notation = Notation::default().with_markers(["-999.9", "inf", "None"]);
    let kind = ColumnKind::Categorical(Levels::new(["a"]).with_dropped(7));
    let model = leaf_under(vec![
        Field::new("n", ColumnKind::Numeric)
            .with_notation(notation.clone().with_decimal(Some(Decimal::Comma))),
        Field::new("d", ColumnKind::Date)
            .with_notation(Notation::default().with_date_format(Some("%d/%m/%Y".into()))),
        Field::new("c", kind).with_notation(notation),
    ]);
    for format in FORMATS {
        assert_eq!(from_bytes(&to_bytes(&model, format).unwrap()).unwrap(), model);
    }
}

#[test]
fn numbered_columns_take_no_room() {
    let names = (1..5000).chain(5001..9000).map(|at| format!("x{at}")).chain(["x09000".into()]);
    let model = leaf_under(names.map(|name| Field::new(name, ColumnKind::Numeric)).collect());
    for format in FORMATS {
        let bytes = to_bytes(&model, format).unwrap();
        assert!(bytes.len() < 1000 && from_bytes(&bytes).unwrap() == model);
    }
    let json = String::from_utf8(to_bytes(&model, ModelFormat::Json).unwrap()).unwrap();
    assert!(refusal(json.replace(":4999", ":4999000000").as_bytes()).contains("columns"));
}

#[test]
fn other_files_are_not_called_damaged_models() {
    for bytes in [&b""[..], b"x,y\n1,2\n", br#"{"version":"1.0"}"#] {
        assert!(matches!(from_bytes(bytes).unwrap_err().kind(), ErrorKind::NotAModel));
    }
}

#[test]
fn json_with_a_broken_structure_is_refused_with_the_cause() {
    let document: Value =
        serde_json::from_slice(&to_bytes(&models()[0], ModelFormat::Json).unwrap()).unwrap();
    assert_eq!(document["trees"][0][0]["threshold"], "Infinity");
    for (pointer, value, cause) in [
        ("/trees/0/0/children", json!([0, 2]), "two parents"),
        ("/trees/0/0/children", json!([1, 99]), "node 99 is absent"),
        ("/trees/0/0/children", json!([1]), "a child for each branch"),
        ("/trees/0/0/column", json!(3), "schema lacks"),
        ("/trees/0/0/column", json!(1), "does not suit"),
        ("/trees/0/0/test", json!("subset"), "one test"),
        ("/trees/0/0/weight", json!(-1), "weight"),
        ("/trees/0/0/classes/1/0", json!(3), "unknown"),
        ("/record/columns_with_gaps", json!([3]), "columns with missing values"),
        ("/record/columns_with_gaps", json!([1, 1]), "columns with missing values"),
        ("/trees", json!([]), "one tree"),
        ("/schema/classes", json!(["b", "a", "c"]), "out of order"),
        ("/schema/columns/1/levels", json!(["b", "a", "c"]), "out of order"),
    ] {
        let mut broken = document.clone();
        *broken.pointer_mut(pointer).unwrap() = value;
        let message = refusal(broken.to_string().as_bytes());
        assert!(message.contains(cause), "{pointer}: {message}");
    }
}

#[test]
fn a_very_deep_tree_is_saved_and_loaded_on_a_small_stack() {
    let run = || {
        let model = Model::from(chain(100_000));
        for format in FORMATS {
            assert!(from_bytes(&to_bytes(&model, format).unwrap()).unwrap() == model);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}
