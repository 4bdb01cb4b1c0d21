//! Tables of more than `SAMPLE_ROWS` rows, whose values are never held together.
//!
//! A `survey` of the table's `batches` takes its sample and its `census`. The sample is an ordinary dataset,
//! and settles the bins, the start, the crosses and the rows that are held back. Each run then has its
//! `source` read the table once more, and keeps only the `piece`s that its `coding` makes. If those stay with
//! workers, the search sends its `orders` `away` to them, and a `worker` answers as a thread would. What a
//! finished model needs of all rows is a `tally`.

mod away;
mod batches;
mod census;
mod coding;
mod holding;
mod orders;
mod piece;
mod source;
mod survey;
mod tally;
mod worker;

pub(crate) use away::Away;
pub use away::Workers;
pub(crate) use batches::InMemory;
pub use batches::{Batches, batch_ranges};
pub use census::Census;
pub(crate) use coding::Coded;
pub use coding::Coding;
pub(crate) use holding::Holding;
pub use orders::{Answer, Orders};
pub use piece::Piece;
pub(crate) use source::{Large, Reader};
pub use source::{Loaded, Source};
pub(crate) use survey::survey;
pub use tally::Tally;
pub use worker::Worker;
