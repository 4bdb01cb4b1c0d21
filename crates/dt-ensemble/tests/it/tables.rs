use dt_core::internal::Random;
use dt_core::{Dataset, DatasetBuilder};

/// A target that follows `signal`, which has gaps, and `kind`. `noise` differs in every row, and
/// `coin` is noise of two values.
fn columns(seed: u64, rows: usize) -> (DatasetBuilder, Vec<f64>) {
    let mut random = Random::new(seed);
    let [signal, kind, noise, coin, error] =
        [(); 5].map(|()| (0..rows).map(|_| random.unit()).collect::<Vec<_>>());
    let y = (0..rows).map(|row| 2.0 * signal[row] + f64::from(kind[row] < 0.25) + error[row]);
    let gapped = signal.iter().map(|&x| if random.below(20) == 0 { f64::NAN } else { x });
    let builder = Dataset::builder()
        .numeric("signal", gapped)
        .categorical("kind", kind.iter().map(|x| ["a", "b", "c", "d"][(x * 4.0) as usize]))
        .numeric("noise", noise)
        .numeric("coin", coin.iter().map(|x| x.round()));
    (builder, y.collect())
}

pub(crate) fn classes(seed: u64, rows: usize) -> Dataset {
    let (builder, y) = columns(seed, rows);
    builder.classes("y", y.iter().map(|y| (y / 1.4) as u8)).build().unwrap()
}

pub(crate) fn numbers(seed: u64, rows: usize) -> Dataset {
    let (builder, y) = columns(seed, rows);
    builder.numbers("y", y).build().unwrap()
}

/// Every row has a class of its own, so a tree's leaves tell which rows it drew.
pub(crate) fn numbered(rows: u32) -> Dataset {
    Dataset::builder().numeric("row", 0..rows).classes("y", 0..rows).build().unwrap()
}

/// The German credit table: 700 good loans and 300 bad ones.
pub(crate) fn credit() -> Dataset {
    let text =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/credit.csv"));
    let text = text.unwrap();
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let mut builder = Dataset::builder();
    for (column, &name) in rows[0].iter().enumerate() {
        let cells = rows[1..].iter().map(|row| row[column]);
        builder = match cells.clone().map(str::parse).collect::<Result<Vec<f64>, _>>() {
            _ if name == "class" => builder.classes(name, cells),
            Ok(numbers) => builder.numeric(name, numbers),
            Err(_) => builder.categorical(name, cells),
        };
    }
    builder.build().unwrap()
}
