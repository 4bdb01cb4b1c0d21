use dt_core::{Column, Table};
use dt_explain::explain_row;
use dt_explain::ndarray::array;
use dt_model::{ColumnKind, Field};

use crate::trees::*;

fn applicant(age: f64, job: Option<&str>, debt: f64) -> String {
    let [age, debt] = [Column::numeric("age", [age]), Column::numeric("debt", [debt])];
    let table = Table::new(vec![age, Column::categorical("job", [job]), debt]).unwrap();
    explain_row(&applicants(), &table, 0).unwrap()
}

#[test]
fn a_path_gives_each_value_and_where_it_leads() {
    let expected = "\
y = yes  (probability 100%)
The tree starts with 20 rows, no 50%.
1. age is 41, which is above 30: 15 rows, yes 60%
2. age is 41, which is at most 45: 10 rows, yes 90%
3. job is nurse, which is one of {clerk, nurse}: 8 rows, yes 100%
";
    assert_eq!(applicant(41.0, Some("nurse"), 0.0), expected);
    assert!(applicant(50.0, None, 1.5).contains("debt is 1.5, which is above 1 and at most 2"));
}

#[test]
fn a_gap_says_which_way_it_went() {
    let path = applicant(f64::NAN, Some("pilot"), 0.0);
    assert!(path.contains("1. age is missing, which goes with age > 30: 15 rows"));
    assert!(path.contains("3. job is missing or new to the model, which goes with job ∈ {clerk"));
}

#[test]
fn a_divided_row_follows_its_largest_part_and_is_predicted_from_all() {
    let path = applicant(20.0, None, 0.0);
    assert!(path.starts_with("y = no  (probability 80%)\n"));
    assert!(path.contains("its largest part (80%) goes with job = clerk: 4 rows, no 100%\n"));
    assert!(path.contains("That is 80% of the row."));
}

#[test]
fn a_level_without_a_branch_ends_the_path() {
    let path = applicant(20.0, Some("nurse"), 0.0);
    assert!(path.starts_with("y = no  (probability 80%)\n"));
    assert!(path.ends_with("2. job is nurse, which no training row here had, so the path ends\n"));
}

#[test]
fn a_threshold_never_looks_equal_to_a_value_that_it_is_not() {
    let path = explain_row(&ladder(numeric("x"), [0.99999999]), &array![[1.0]], 0).unwrap();
    assert!(path.contains("x is 1, which is above 0.99999999:"), "{path}");
    let days = ladder(Field::new("d", ColumnKind::Date), [43_200.0]);
    let path = explain_row(&days, &array![[46_800.0], [86_400.0]], 0).unwrap();
    assert!(path.contains("d is 1970-01-01 13:00:00, which is after 1970-01-01 12:00:00:"));
    let path = explain_row(&days, &array![[86_400.0]], 0).unwrap();
    assert!(path.contains("d is 1970-01-02, which is after 1970-01-01 12:00:00:"));
}

#[test]
fn a_forest_is_explained_by_its_columns() {
    let forest = forest_of([ladder(numeric("x"), [0.0]), ladder(numeric("x"), [0.0, 1.0])]);
    let expected = "\
y = 1.5
With no column known, the mean of 2 trees is 0.75.
Each column moves it by its SHAP value:
  +0.75  x is 7
";
    assert_eq!(explain_row(&forest, &array![[7.0]], 0).unwrap(), expected);
}

#[test]
fn a_row_beyond_the_table_is_refused() {
    let error = explain_row(&ladder(numeric("x"), [0.0]), &array![[1.0]], 1).unwrap_err();
    assert_eq!(error.to_string(), "there is no row at index 1 among 1 row");
}
