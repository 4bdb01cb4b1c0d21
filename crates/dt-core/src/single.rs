//! Libraries that round their input to 32 bits.

/// The greatest double that rounds to this float. So a value that is rounded is at most the float just if it is at
/// most that double before.
pub fn last_rounded_to(single: f32) -> f64 {
    // The step to infinity is as if there were one more power of two.
    let widened = |it: f32| {
        if it.is_infinite() {
            f64::from(it.signum()) * 2.0 * (1u128 << 127) as f64
        } else {
            it.into()
        }
    };
    let halfway = widened(single).midpoint(widened(single.next_up()));
    match single {
        f32::INFINITY => f64::INFINITY,
        _ if halfway as f32 == single => halfway,
        _ => halfway.next_down(),
    }
}

#[test]
fn the_next_double_rounds_to_the_next_float() {
    let ends = [f32::NEG_INFINITY, f32::MIN, f32::MAX, 0.0, -0.0, 1e-45, -1e-45];
    for single in ends.into_iter().chain((-50..50).map(|it| it as f32 * 0.7)) {
        let last = last_rounded_to(single);
        assert_eq!((last as f32, last.next_up() as f32), (single, single.next_up()));
    }
}
