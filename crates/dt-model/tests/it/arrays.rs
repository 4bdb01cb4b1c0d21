//! An array of numbers is read in place, by a kernel of its own.

use dt_core::ndarray::Array2;
use dt_model::ColumnKind;

use crate::loans::regression_stump;

#[test]
fn every_row_of_an_array_takes_its_side_in_either_precision() {
    let stump = regression_stump(ColumnKind::Numeric, 2.5);
    // On both sides of the kernel's block sizes.
    for rows in [1, 65, 2500] {
        let singles = Array2::from_shape_fn((rows, 1), |(row, _)| (row % 5) as f32);
        let expected: Vec<f64> =
            (0..rows).map(|row| if row % 5 < 3 { 10.0 } else { 20.0 }).collect();
        assert_eq!(stump.predict(&singles).unwrap().numbers(), expected);
        assert_eq!(stump.predict(&singles.mapv(f64::from)).unwrap().numbers(), expected);
    }
}
