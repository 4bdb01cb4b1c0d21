//! How many rows go through a tree together.

/// Where the type knows their number, the loops over the rows vanish.
pub(super) trait Rows {
    /// A value for each row.
    type Each<T: Copy>: AsRef<[T]> + AsMut<[T]> + Clone;

    fn each<T: Copy>(value: T, rows: usize) -> Self::Each<T>;
}

pub(super) struct One;

impl Rows for One {
    type Each<T: Copy> = [T; 1];

    fn each<T: Copy>(value: T, _: usize) -> [T; 1] {
        [value]
    }
}

pub(super) struct Many;

impl Rows for Many {
    type Each<T: Copy> = Vec<T>;

    fn each<T: Copy>(value: T, rows: usize) -> Vec<T> {
        vec![value; rows]
    }
}
