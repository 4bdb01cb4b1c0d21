use dt_io::{Dataset, Note, Result, Roles, TableReader, Task};
use dt_model::Label;

use crate::reading::*;

fn with(roles: Roles, file: &str) -> Result<Dataset> {
    Ok(TableReader::new().dataset(source(file), &roles)?.0)
}

fn targets(values: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    format!("x,y\n{}", values.into_iter().map(|y| format!("0,{y}\n")).collect::<String>())
}

#[test]
fn text_and_up_to_twenty_whole_numbers_are_classes() {
    assert_eq!(read(&targets(["a", "b"])).task(), Task::Classification);
    assert_eq!(read(&targets(0..20)).task(), Task::Classification);
    assert_eq!(read(&targets(0..21)).task(), Task::Regression);
    assert_eq!(read(&targets([1.0, 1.5])).task(), Task::Regression);
    for (task, file) in [(Task::Regression, targets(0..2)), (Task::Classification, targets(0..99))]
    {
        assert_eq!(with(Roles::new().task(task), &file).unwrap().task(), task);
    }
    assert_refused(with(Roles::new().task(Task::Regression), &targets(["a"])), &["\"y\"", "\"a\""]);
    refused(&targets(["0.5", "inf"]), &["line 3", "finite"]);
}

#[test]
fn labels_come_back_as_typed() {
    for typed in [["007", "8"], ["1.0", "2.0"], ["+1", "-1"], ["1", "None"]] {
        let data = read(&targets(typed));
        assert_eq!(Vec::from_iter(data.target().labels().cloned()), typed.map(Label::from));
    }
    let data = read(&targets([10, -2, 9]));
    assert_eq!(data.schema().classes().unwrap().labels(), [-2, 9, 10].map(Label::from));
}

#[test]
fn roles_pick_the_columns() {
    let file = "Zip,y,junk,x,w\n007,A,1,5,2\n7,B,?!,6,0.5\n";
    let roles = || Roles::new().ignore(["junk"]).categorical(["zip"]).weight("w");
    let data = with(roles().target("Y"), file).unwrap();
    assert_eq!(names(&data), ["Zip", "x"]);
    assert_eq!(first_levels(&data), ["007", "7"]);
    assert_eq!(data.weights(), Some(&[2.0, 0.5][..]));
    assert_eq!(with(roles(), file).unwrap().schema().target_name(), "x");
    assert_refused(with(roles().target("junk"), file), &["--ignore", "target"]);
    assert_refused(with(Roles::new().target("jumk"), file), &["jumk", "junk"]);
}

#[test]
fn a_weight_must_be_a_number_and_not_negative() {
    for (weight, shown) in [("-1", "-1"), ("", "a missing value"), ("heavy", "heavy")] {
        let file = format!("x,cost,y\n1,1,A\n2,{weight},B\n");
        assert_refused(with(Roles::new().weight("cost"), &file), &["line 3", "cost", shown]);
    }
}

#[test]
fn identifiers_are_dropped_above_fifty_rows_unless_named() {
    let file = |rows| {
        format!("id,n,y\n{}", (0..rows).map(|row| format!("p{row},{row},A\n")).collect::<String>())
    };
    assert_eq!(names(&read(&file(50))), ["id", "n"]);
    assert_eq!(names(&read(&file(51))), ["n"]);
    assert_eq!(names(&with(Roles::new().categorical(["id"]), &file(51)).unwrap()), ["id", "n"]);
    assert!(notes(&file(51)).contains(&Note::Identifiers { columns: vec!["id".into()] }));
}

#[test]
fn a_named_empty_column_is_kept() {
    assert_eq!(first_values(&read("x,z,y\n,1,A\nNA,2,B\n")), [None, None]);
}

#[test]
fn a_few_whole_numbers_that_may_be_amounts_need_the_task() {
    let prices = [120_000, 150_500, 180_900, 99_000];
    refused(&targets(prices), &["\"y\"", "--task"]);
    refused(&targets([5, 19, 49, 99, 199, 499].repeat(9)), &["--task"]);
    assert_eq!(read(&targets([200, 404, 500].repeat(9))).task(), Task::Classification);
    assert_eq!(read(&targets(["$5", "$6"])).task(), Task::Regression);
}

#[test]
fn a_marker_that_may_be_a_class_needs_the_list_of_markers() {
    let rare =
        |marker, others: [&'static str; 2]| targets([marker].into_iter().chain(others.repeat(9)));
    refused(&rare("NA", ["EU", "AS"]), &["\"NA\"", "--na"]);
    refused(&targets(["null", "alternative"]), &["\"null\"", "--na"]);
    assert_eq!(read(&rare("NA", ["yes", "no"])).rows(), 18);
    for (markers, rows) in [(["NA"], 18), (["?"], 19)] {
        let (data, _) =
            read_with(TableReader::new().na(markers), &rare("NA", ["EU", "AS"])).unwrap();
        assert_eq!(data.rows(), rows);
    }
}

#[test]
fn spellings_of_one_class_are_one() {
    for labels in [["yes", "Yes", "yes", "no"], ["1", "1.0", "1", "0"]] {
        let data = with(Roles::new().task(Task::Classification), &targets(labels)).unwrap();
        assert_eq!(data.target().codes(), [1, 1, 1, 0]);
    }
    refused(&targets([">50K", ">50K.", "low"]), &["\">50K.\"", "spell them alike"]);
}
