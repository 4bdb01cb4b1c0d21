//! Arrow's record batches as rows.

use std::sync::Arc;

use dt_core::arrow_array::types::Int8Type;
use dt_core::arrow_array::*;
use dt_core::{Column, Dataset, Label, Table, Task};
use dt_tree::TreeLearner;

fn batch<const N: usize>(columns: [(&str, ArrayRef); N]) -> RecordBatch {
    RecordBatch::try_from_iter(columns).unwrap()
}

#[test]
fn each_type_is_read_as_the_column_that_it_stands_for() {
    let all = batch([
        ("whole", Arc::new(Int64Array::from(vec![Some(9), Some(1), None]))),
        ("flag", Arc::new(BooleanArray::from(vec![false, true, false]))),
        (
            "price",
            Arc::new(
                Decimal128Array::from(vec![0, 125, 50]).with_precision_and_scale(5, 2).unwrap(),
            ),
        ),
        ("wait", Arc::new(DurationMillisecondArray::from(vec![0, 1500, -500]))),
        ("day", Arc::new(Date32Array::from(vec![Some(0), Some(2), None]))),
        (
            "at",
            Arc::new(
                TimestampMicrosecondArray::from(vec![0, 2_500_000, 0]).with_timezone("Europe/Oslo"),
            ),
        ),
        ("town", Arc::new(StringViewArray::from(vec![Some("z"), Some("b"), None]))),
        ("job", Arc::new(DictionaryArray::<Int8Type>::from_iter([Some("z"), None, Some("cook")]))),
    ]);
    let expected = Table::new(vec![
        Column::numeric("whole", [Some(1), None]),
        Column::numeric("flag", [1, 0]),
        Column::numeric("price", [1.25, 0.5]),
        Column::numeric("wait", [1.5, -0.5]),
        Column::date("day", [Some(172_800), None]),
        Column::date("at", [2.5, 0.0]),
        Column::categorical("town", [Some("b"), None]),
        Column::categorical("job", [None, Some("cook")]),
    ]);
    assert_eq!(Table::from_arrow(&all.slice(1, 2)).unwrap(), expected.unwrap());
}

#[test]
fn a_model_learns_from_a_batch_and_reads_only_its_own_columns_of_another() {
    let shops: ArrayRef = Arc::new(StringArray::from(vec!["7", "8", "7", "8"]));
    let training = batch([("y", Arc::new(Int32Array::from(vec![10, 2, 10, 2]))), ("shop", shops)]);
    let tree = TreeLearner::cart()
        .fit(&Dataset::from_arrow(&training, "y", Task::Classification).unwrap())
        .unwrap();
    assert_eq!(tree.schema().classes().unwrap().labels(), [Label::Integer(2), Label::Integer(10)]);
    let long: ArrayRef = Arc::new(Int64Array::from(vec![i64::MAX - 1, 1]));
    let rows = batch([("id", long), ("shop", Arc::new(UInt8Array::from(vec![8, 7])))]);
    assert_eq!(tree.predict(&rows).unwrap().parse_labels::<i32>().unwrap(), [2, 10]);
    assert!(
        Table::from_arrow(&rows)
            .unwrap_err()
            .to_string()
            .contains("\"id\" has an integer that is too long")
    );
    let with_gap = batch([
        ("y", Arc::new(Float32Array::from(vec![Some(1.0), None]))),
        ("x", Arc::new(NullArray::new(2))),
    ]);
    assert!(
        Dataset::from_arrow(&with_gap, "y", Task::Regression)
            .unwrap_err()
            .to_string()
            .contains("missing value")
    );
}
