//! The parts of dates: their values, their words, and whom they count for.

use dt_explain::dt_model::DatePart::{self, DayOfMonth, Month, TimeOfDay, Weekday};
use dt_explain::dt_model::{
    ColumnKind, Condition, Derived, Field, Missing, NodesBuilder, Record, Schema, Tree, Value,
};
use dt_explain::ndarray::array;
use dt_explain::{Shap, TreeView, explain_row};
use jiff::civil::date;

/// Saturday 2024-02-03 at 08:30:20.
const SATURDAY: f64 = 1_706_949_020.0;

/// It predicts 10 above a threshold on a part of `at`, and else 0.
fn stump(part: DatePart, threshold: f64) -> Tree {
    let fields = vec![Field::new("size", ColumnKind::Numeric), Field::new("at", ColumnKind::Date)];
    let schema = Schema::new(fields, "y", None).unwrap();
    let test = Condition::Threshold { column: 2, threshold, missing: Missing::Left };
    let mut nodes = NodesBuilder::new();
    nodes.push(Some(test), 5.0, Some(16.0), Value::Number(2.0));
    nodes.push(None, 4.0, Some(0.0), Value::Number(0.0));
    nodes.push(None, 1.0, Some(0.0), Value::Number(10.0));
    let schema = schema.with_derived([Derived::Calendar(1, part)]).unwrap();
    Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap()
}

#[test]
fn the_parts_are_those_of_the_calendar_from_its_first_day_to_its_last() {
    for (first, days) in [(1, 800), (1896, 80_000), (9998, 800)] {
        for day in date(first, 1, 1).series(jiff::Span::new().days(1)).take(days) {
            let midnight = day.duration_since(date(1970, 1, 1)).as_secs_f64();
            for (second, minute) in [(0.0, 0.0), (86_399.5, 1439.0)] {
                let found = [Weekday, Month, DayOfMonth].map(|part| part.of(midnight + second));
                let expected = [day.weekday().to_monday_one_offset(), day.month(), day.day()];
                assert_eq!(found, expected.map(f64::from), "{day}");
                assert_eq!(TimeOfDay.of(midnight + second), minute);
            }
        }
    }
    for beyond in [f64::NAN, f64::INFINITY, -1e300, -62_135_596_800.5, 253_402_300_800.0] {
        assert!(Month.of(beyond).is_nan());
    }
}

#[test]
fn parts_are_shown_in_words() {
    let cases = [
        (Weekday, 5.5, ["weekday of at is Mon to Fri", "weekday of at is Sat or Sun"]),
        (Month, 11.0, ["month of at is Jan to Nov", "month of at is Dec"]),
        (DayOfMonth, 15.5, ["day of the month of at ≤ 15", "day of the month of at > 15"]),
        (TimeOfDay, 510.5, ["time of day of at ≤ 08:30", "time of day of at > 08:30"]),
    ];
    for (part, threshold, branches) in cases {
        let tree = stump(part, threshold);
        for text in [TreeView::new(&tree).text(), TreeView::new(&tree).rules()] {
            assert!(branches.iter().all(|branch| text.contains(branch)), "{text}");
        }
    }
    let path = |tree: Tree| explain_row(&tree, &array![[0.0, SATURDAY]], 0).unwrap();
    assert!(path(stump(Weekday, 5.5)).contains("is Sat, which goes with Sat or Sun"));
    assert!(path(stump(TimeOfDay, 480.0)).contains("is 08:30, which is after 08:00"));
}

#[test]
fn a_model_is_given_only_the_date_and_credits_that() {
    let (tree, mut answer) = (stump(Weekday, 5.5), [0.0]);
    assert_eq!(tree.tested_columns(), [false, true]);
    assert_eq!(tree.importances(), [0.0, 1.0]);

    let rows = array![[0.0, SATURDAY], [0.0, SATURDAY - 86_400.0], [0.0, f64::NAN]];
    assert_eq!(tree.predict(&rows).unwrap().numbers(), [10.0, 0.0, 0.0]);
    tree.predict_row(&tree.bind(&rows).unwrap().row(0), &mut answer).unwrap();
    assert_eq!(answer, [10.0]);
    assert_eq!(tree.predict_named(&[("at", "2024-02-04".into())]).unwrap().number(), Some(10.0));

    let shap = Shap::new(&tree).values(&rows).unwrap().into_values();
    let expected = array![[[0.0], [8.0]], [[0.0], [-2.0]], [[0.0], [-2.0]]];
    assert!((shap - expected).iter().all(|miss| miss.abs() < 1e-9));
}

#[test]
fn only_a_date_has_parts() {
    let schema = Schema::new(vec![Field::new("size", ColumnKind::Numeric)], "y", None).unwrap();
    for source in [0, 1] {
        assert!(schema.with_derived([Derived::Calendar(source, Month)]).is_err());
    }
}
