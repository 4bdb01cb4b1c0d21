use dt_core::internal::Random;
use dt_tune::Dataset;

/// Numbers with gaps, text and uneven weights. The target is `signal` times a sum of the columns,
/// plus noise; as classes, whether that is above its mean.
pub(crate) fn mixed(seed: u64, rows: usize, signal: f64, as_classes: bool) -> Dataset {
    let mut random = Random::new(seed);
    let [a, b, c, noise] = [(); 4].map(|()| Vec::from_iter((0..rows).map(|_| random.unit() - 0.5)));
    let y = (0..rows).map(|row| signal * (a[row] + b[row] + c[row]) + noise[row]);
    let builder = Dataset::builder()
        .numeric("a", a.clone())
        .numeric("b", b.iter().enumerate().map(|(row, &b)| (row % 9 > 0).then_some(b)))
        .categorical("c", c.iter().map(|c| format!("level {}", (c * 4.0).floor())))
        .weights((0..rows).map(|row| 1.0 + (row % 3) as f64));
    let builder = if as_classes {
        builder.classes("y", y.map(|y| u8::from(y > 0.0)))
    } else {
        builder.numbers("y", y)
    };
    builder.build().unwrap()
}
