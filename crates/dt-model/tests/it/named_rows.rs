use dt_model::{Column, ColumnKind, Datum, Field, Label, Levels, Prediction, Result, Table};

use crate::{assert_refused, loans};

fn with_job(job: Datum<'_>) -> Result<Prediction> {
    loans::tree().predict_named(&[("age", 40.into()), ("job", job)])
}

#[test]
fn names_match_in_any_order_and_case_and_extras_are_ignored() {
    let row = [("note", "new".into()), (" JOB", "Clerk".into()), ("age", 31.into())];
    let found = loans::tree().predict_named(&row).unwrap();
    assert_eq!((found.label(), found.number()), (Some(&Label::from("yes")), None));
    assert_eq!((found.probabilities(), found.unseen()), (&[0.0, 1.0][..], &[][..]));
}

#[test]
fn a_level_is_trimmed_and_normalised() {
    assert_eq!(with_job(" cafe\u{301} ".into()).unwrap().probabilities(), [1.0, 0.0]);
}

#[test]
fn an_unseen_level_is_missing_and_comes_back_with_the_prediction() {
    let found = with_job("pilot".into()).unwrap();
    assert_eq!(found.probabilities(), [0.25, 0.75]);
    assert_eq!((&*found.unseen()[0].column, &*found.unseen()[0].level), ("job", "pilot"));
    for gap in [Datum::Missing, None::<&str>.into(), "".into(), f64::NAN.into()] {
        let found = with_job(gap).unwrap();
        assert_eq!((found.probabilities(), found.unseen()), (&[0.25, 0.75][..], &[][..]));
    }
}

#[test]
fn a_date_is_seconds_or_iso_text() {
    let noon_on_the_second_day = 129_600.0;
    let stump = loans::regression_stump(ColumnKind::Date, noon_on_the_second_day);
    let predict = |date: Datum<'_>| stump.predict_named(&[("x", date)]).map(|it| it.number());
    for early in ["1970-01-02".into(), "1970-01-02T13:00+02:00".into(), 129_600.into()] {
        assert_eq!(predict(early), Ok(Some(10.0)));
    }
    assert_eq!(predict("1970-01-02 12:00:01".into()), Ok(Some(20.0)));
    for last_day in ["9999-12-31", "9999-12-31T23:59:59Z"] {
        assert_eq!(predict(last_day.into()), Ok(Some(20.0)));
    }
    assert_refused(predict("01/02/1970".into()), "ISO 8601");
}

#[test]
fn a_tested_column_must_be_there_once_with_the_right_type() {
    let predict = |row: &[(&str, Datum<'_>)]| loans::tree().predict_named(row);
    let job = ("job", Datum::Missing);
    assert_refused(predict(&[job, ("agee", 1.into())]), "no column \"agee\"; did you mean \"age\"");
    assert_refused(predict(&[job, ("age", "40".into())]), "\"age\" holds text");
    assert_refused(predict(&[job, ("age", 1.into()), job]), "\"job\" is used twice");
    assert_refused(with_job(1.into()), "\"job\" holds a number");
}

#[test]
fn a_named_row_and_a_table_get_one_answer() {
    for job in ["clerk", " CLERK\u{200b}", "cafe\u{301}\t", "", " ", "pilot"] {
        let columns = vec![Column::numeric("age", [40]), Column::categorical("job", [job])];
        let batch = loans::tree().predict_proba(&Table::new(columns).unwrap()).unwrap();
        assert_eq!(batch.row(0).to_vec(), with_job(job.into()).unwrap().probabilities(), "{job:?}");
    }
}

#[test]
fn any_number_boolean_or_text_is_a_datum() {
    let ones = [1.into(), 1.0.into(), 1u32.into(), 1i64.into(), 1f32.into(), (&1usize).into()];
    let field = Field::new("x", ColumnKind::Numeric);
    for one in ones.into_iter().chain([Datum::from(true), Some(1u8).into()]) {
        assert_eq!(one.encode(&field), Ok(Some(1.0)));
    }
    let job = String::from("cook");
    let texts: [Datum<'_>; 3] = [(&job).into(), Some(&job).into(), (&"cook").into()];
    assert_eq!(texts, [Datum::Text("cook"); 3]);
}

#[test]
fn a_number_or_boolean_finds_its_level_with_every_digit() {
    let levels = Levels::new(["007", "9007199254740992", "9007199254740993", "False"]);
    let field = Field::new("x", ColumnKind::Categorical(levels));
    let data = [7.into(), 9_007_199_254_740_993_u64.into(), false.into(), 8.5.into()];
    let codes = data.map(|datum: Datum<'_>| datum.encode(&field).unwrap());
    assert_eq!(codes, [Some(0.0), Some(2.0), Some(3.0), None]);
}

#[test]
fn a_named_row_forgets_the_row_before_and_counts_its_values() {
    let tree = crate::loans::tree();
    let names = Vec::from_iter(tree.schema().fields().iter().map(Field::name));
    let has_levels = |field: &Field| field.levels().is_some();
    let unknown = tree.schema().fields().iter().map(|it| has_levels(it).then_some("?"));
    let (mut named, blank) = (tree.named_row(&names).unwrap(), vec![Datum::Missing; names.len()]);
    assert!(!named.predict(unknown).unwrap().unseen().is_empty());
    assert_eq!(named.predict(&blank).unwrap().unseen(), []);
    crate::assert_refused(named.predict(&blank[1..]).cloned(), "the row has 2 values");
}
