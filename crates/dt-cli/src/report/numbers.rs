//! How numbers are written for people.

pub(crate) use dt_explain::internal::{counted, fixed, number as significant, weight};
