use dt_core::Route::{All, Branch, Stop};
use dt_core::{Condition, Missing, Side};

const GAP: f64 = f64::NAN;

#[test]
fn a_value_on_the_threshold_goes_left() {
    let test = Condition::Threshold { column: 0, threshold: 0.0, missing: Missing::Left };
    let values = [f64::NEG_INFINITY, -0.0, 0.0, 5e-324, f64::INFINITY];
    assert_eq!(values.map(|value| test.route(value)), [0, 0, 0, 1, 1].map(Branch));
}

#[test]
fn a_threshold_says_where_a_gap_goes() {
    let route = |missing| Condition::Threshold { column: 0, threshold: 1.0, missing }.route(GAP);
    let routes = [Missing::Left, Missing::Right, Missing::Both].map(route);
    assert_eq!(routes, [Branch(0), Branch(1), All]);
}

#[test]
fn unlisted_levels_follow_the_gaps_of_a_subset() {
    for (others, expected) in [(Side::Left, [1, 0, 1, 0]), (Side::Right, [0, 1, 0, 1])] {
        let test = Condition::Subset { column: 0, levels: [0, 2].into(), others };
        assert_eq!([0.0, 1.0, 2.0, GAP].map(|value| test.route(value)), expected.map(Branch));
    }
}

#[test]
fn a_level_without_a_branch_stops_at_a_multiway_node() {
    let test = Condition::Multiway { column: 0, levels: [0, 3].into() };
    let routes = [0.0, 1.0, 3.0, GAP].map(|value| test.route(value));
    assert_eq!(routes, [Branch(0), Stop, Branch(1), All]);
}

#[test]
fn an_interval_includes_its_upper_end() {
    let test = Condition::Intervals { column: 0, thresholds: [1.0, 2.0].into() };
    assert_eq!([1.0, 1.5, 2.0, 2.5].map(|value| test.route(value)), [0, 1, 1, 2].map(Branch));
    assert_eq!((test.branches(), test.route(GAP)), (3, All));
}
