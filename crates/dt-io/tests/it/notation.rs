//! A model's missing markers, decimal mark and date format, when a table is read for it.

use dt_io::{Dataset, Decimal, Roles, TableReader};

use crate::reading::*;

/// The first column of `file`, read for a model of `training`.
fn for_model(training: &Dataset, file: &str) -> Vec<Option<f64>> {
    let (reader, schema) = (TableReader::new(), training.schema());
    let (data, _) = reader.labelled(source(file), schema, &[true], &Roles::new()).unwrap();
    let block = reader.blocks(source(file), schema, &[true], &[]).unwrap().next().unwrap().unwrap();
    assert_eq!(block.table(), data.table());
    first_values(&data)
}

#[test]
fn markers_apply_beside_the_usual_ones() {
    let reader = TableReader::new().na(["-999", "-"]);
    let (training, _) = read_with(reader, &column(["1", "-", "-999"])).unwrap();
    assert_eq!(
        for_model(&training, &column(["-999.0", "-", "NA", "2"])),
        [None, None, None, Some(2.0)]
    );
}

#[test]
fn a_marker_stands_for_its_value_in_its_column() {
    let reader = TableReader::new().na(["-9,5"]);
    let (training, _) = read_with(reader, &column(["1,5", "-9,50"])).unwrap();
    assert_eq!(first_values(&training), [Some(1.5), None]);
    assert_eq!(training.schema().fields()[0].notation().missing_values(), [-9.5]);
}

#[test]
fn the_decimal_mark_applies_unless_the_file_shows_its_own() {
    let stated =
        read_with(TableReader::new().decimal(Decimal::Comma), &column(["1.200"])).unwrap().0;
    for training in [stated, read("x;y\n1,5;A\n")] {
        assert_eq!(for_model(&training, &column(["8.500"])), [Some(8500.0)]);
        assert_eq!(for_model(&training, &column(["8.500", "1.25"]))[0], Some(8.5));
        assert_eq!(for_model(&training, "x,z,y\n8.500,1.25,A\n"), [Some(8.5)]);
    }
}

#[test]
fn the_date_format_applies_unless_the_file_shows_its_own() {
    let day = |iso| first_values(&read(&column([iso])))[0];
    let day_first = read(&column(["25/03/2024"]));
    for text in ["03/09/2024", "03.09.24", "2024-09-03"] {
        assert_eq!(for_model(&day_first, &column([text])), [day("2024-09-03")], "{text}");
    }
    assert_eq!(for_model(&day_first, &column(["03/09/2024", "03/25/2024"]))[0], day("2024-03-09"));
    for (pattern, text) in
        [("%Y%m%d", "20240903"), ("%y/%m/%d", "24/09/03"), ("%m/%d/%Y", "09/03/2024")]
    {
        let (training, _) =
            read_with(TableReader::new().date_format(pattern), &column([text])).unwrap();
        assert_eq!(for_model(&training, &column([text])), [day("2024-09-03")], "{pattern}");
    }
}

#[test]
fn a_number_that_may_be_in_another_unit_than_the_models_is_refused() {
    let (shares, prices) = (read(&column(["12%"])), read(&column(["$12"])));
    assert_eq!(for_model(&shares, &column(["0.12", "1"])), [Some(0.12), Some(1.0)]);
    assert_eq!(for_model(&prices, &column(["12"])), [Some(12.0)]);
    for (training, cells) in [(shares, ["0", "0.5", "12"]), (prices, ["1", "2", "€12"])] {
        let tree = dt_tree::TreeLearner::cart().fit(&training).unwrap();
        let saved = dt_io::to_bytes(&tree, dt_io::ModelFormat::Binary).unwrap();
        let (model, file) = (dt_io::from_bytes(&saved).unwrap(), column(cells));
        let read =
            TableReader::new().labelled(source(&file), model.schema(), &[true], &Roles::new());
        assert_refused(read, &["line 4", "the model learned from values in"]);
    }
}
