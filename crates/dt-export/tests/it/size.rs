use dt_export::{Dialect, SqlOptions, to_sql};

use crate::models::{chain, numeric};

#[test]
fn a_chain_is_one_case_whichever_way_it_leans() {
    let options = SqlOptions::new().dialect(Dialect::Postgres);
    for leans_left in [false, true] {
        let query = to_sql(&chain(numeric(&["x"]), 500, leans_left), &options).unwrap();
        let (_, tree) = query.split_once("dt_predictions").unwrap();
        assert_eq!((tree.matches("CASE").count(), tree.matches("WHEN").count()), (1, 500));
    }
}

#[test]
fn a_query_has_no_limit_on_depth_and_grows_in_step_with_it() {
    let depth = 100_000;
    let query = to_sql(&chain(numeric(&["x"]), depth, true), &SqlOptions::new()).unwrap();
    assert!(query.len() < 200 * depth);
}
