//! Totals, repeated headers and identifiers.

use dt_io::{Note, Roles, TableReader};

use crate::reading::*;

const HEADER: &str = "region,units,y\n";

/// Rows whose target is rounded, and the row of their totals under a label.
fn part(units: impl Iterator<Item = u32> + Clone, region: &str, label: &str) -> [String; 2] {
    let row =
        |region: &str, units: u32| format!("{region},{units},{:.0}\n", f64::from(units) * 33.37);
    [units.clone().map(|units| row(region, units)).collect(), row(label, units.sum())]
}

#[test]
fn totals_are_left_out_of_training_and_scoring_wherever_they_are() {
    for label in ["Total", "Yhteensä", ""] {
        let [north, of_north] = part(3..20, "N", label);
        let [south, of_south] = part(5..26, "S", label);
        let [_, all] = part((3..20).chain(5..26), "", label);
        let clean = read(&format!("{HEADER}{north}{south}"));
        for rows in [
            format!("{north}{south}{all}"),
            format!("{all}{north}{south}"),
            format!("{north}{all}{south}"),
            format!("{north}{of_north}{south}{of_south}"),
            format!("{north}{of_north}{south}{of_south}{all}"),
            format!("{all}{of_north}{north}{of_south}{south}"),
        ] {
            let file = format!("{HEADER}{rows}");
            assert_eq!(read(&file), clean, "{file}");
            assert!(notes(&file).iter().any(|note| matches!(note, Note::Totals { .. })));
            let scored = TableReader::new().labelled(
                source(&file),
                clean.schema(),
                &[false; 2],
                &Roles::new(),
            );
            assert_eq!(scored.unwrap().0.target(), clean.target(), "{file}");
            let (kept, _) = read_with(TableReader::new().keep_totals(true), &file).unwrap();
            assert_eq!(kept.rows(), rows.lines().count());
        }
    }
}

#[test]
fn a_label_may_stand_among_numbers_and_total_few_rows() {
    let data = read("year,y\n2021,1.5\n2022,2.25\n2023,4\nSum:,7.75\n");
    assert_eq!(first_values(&data), [2021.0, 2022.0, 2023.0].map(Some));
}

#[test]
fn labelled_totals_that_do_not_add_up_are_refused() {
    let [rows, _] = part(3..30, "N", "");
    refused(&format!("{HEADER}{rows}Total,9000,70000\n"), &["line 29", "--keep-totals"]);
    let [_, of_half] = part(3..30, "", "Total");
    refused(&format!("{HEADER}{rows}{of_half}{rows}"), &["line 29", "--keep-totals"]);
}

#[test]
fn a_labelled_row_of_means_is_left_out_and_a_category_of_that_name_stays() {
    let [rows, _] = part(3..30, "N", "");
    for (last, count) in [("Average,16,533.9", 27), ("Mean,,534", 27), ("Average,16,700", 28)] {
        assert_eq!(read(&format!("{HEADER}{rows}{last}\n")).rows(), count, "{last}");
    }
}

#[test]
fn blank_subtotals_may_be_nested() {
    let ([low, of_low], [high, of_high]) = (part(3..9, "N", ""), part(9..30, "N", ""));
    let region = format!("{low}{of_low}{high}{of_high}{}", part(3..30, "", "")[1]);
    let [_, all] = part((3..30).chain(3..30), "", "");
    assert_eq!(read(&format!("{HEADER}{region}{region}{all}")).rows(), 54);
}

#[test]
fn data_that_only_resembles_totals_stays() {
    let firms = (0..40).map(|row| format!("{},2024,{}.5\n", ["Shell", "Total"][row % 2], row / 2));
    let doubling = (0..14).map(|row| format!("a,{row},{}.0\n", 1 << row));
    let pattern = (0..30).map(|row| format!("a,{0},{0}\n", row % 3 + 1));
    for rows in [firms.collect::<String>(), doubling.collect(), pattern.collect()] {
        let roles = Roles::new().numeric(["y"]);
        let (data, _) =
            TableReader::new().dataset(source(&format!("{HEADER}{rows}")), &roles).unwrap();
        assert_eq!(data.rows(), rows.lines().count(), "{rows}");
    }
}

#[test]
fn a_repeated_header_is_no_row_but_keeps_its_place_in_prediction() {
    let (clean, file) = (read("x,y\n1,A\n2,B\n"), "x,y\n1,A\n\u{feff}\"x\",Y\n2,B\n");
    assert_eq!(read(file), clean);
    assert!(notes(file).contains(&Note::RepeatedHeaders { rows: 1, line: 3 }));
    let reader = TableReader::new();
    assert_eq!(
        reader.labelled(source(file), clean.schema(), &[true], &Roles::new()).unwrap().0,
        clean
    );
    let mut blocks = reader.blocks(source(file), clean.schema(), &[true], &[]).unwrap();
    assert_eq!(blocks.next().unwrap().unwrap().table().rows(), 3);

    assert_eq!(read("x,y\np,y\nx,A\nq,B\n").rows(), 3);
    refused("x,z,y\n1,2,A\nz,x,y\n2,1,A\n", &["line 3", "another order"]);
}

#[test]
fn a_numbered_column_is_judged_by_its_name_and_values() {
    let file = |name: &str, first: u32, step: u32| {
        let rows = (0..60).map(|row| format!("{},{},A\n", first + row * 7 % 60 * step, row % 2));
        format!("{name},z,y\n{}", rows.collect::<String>())
    };
    for (name, step) in
        [("Id", 7), ("PassengerId", 1), ("id_client", 9), ("userid", 1), ("ID#", 3), ("No.", 1)]
    {
        let file = file(name, 1, step);
        assert_eq!(names(&read(&file)), ["z"], "{name}");
        assert!(notes(&file).contains(&Note::Identifiers { columns: vec![name.into()] }));
        let (data, _) =
            TableReader::new().dataset(source(&file), &Roles::new().numeric([name])).unwrap();
        assert_eq!(names(&data), [name, "z"]);
    }
    for (name, first, step) in
        [("Jahr", 1900, 1), ("day", 1, 1), ("amount_paid", 5, 7), ("x", 0, 1)]
    {
        assert_eq!(names(&read(&file(name, first, step))), [name, "z"]);
    }
    refused(&file("flower", 1, 1), &["flower", "--ignore", "--numeric"]);
    refused(&file("covid", 50, 9), &["covid", "--ignore", "--numeric"]);
    refused(&file("cell_number", 50, 9), &["cell_number", "--ignore", "--numeric"]);
}
