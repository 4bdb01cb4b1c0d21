//! rayon's iterators, or without the cargo feature `threads` ordinary ones under the same names.

#[cfg(feature = "threads")]
pub use rayon::{current_num_threads, iter::repeat_n, prelude::*};
#[cfg(not(feature = "threads"))]
pub use sequential::*;

#[cfg(not(feature = "threads"))]
#[allow(missing_docs, reason = "rayon describes them")]
mod sequential {
    pub use std::iter::repeat_n;
    use std::slice::{ChunksMut, Iter};

    pub fn current_num_threads() -> usize {
        1
    }

    pub trait InTurn: IntoIterator + Sized {
        fn into_par_iter(self) -> Self::IntoIter {
            self.into_iter()
        }

        fn par_bridge(self) -> Self {
            self
        }

        fn with_min_len(self, _: usize) -> Self {
            self
        }

        fn try_for_each_init<S, E>(
            self,
            init: impl FnOnce() -> S,
            work: impl Fn(&mut S, Self::Item) -> Result<(), E>,
        ) -> Result<(), E> {
            let mut state = init();
            self.into_iter().try_for_each(|item| work(&mut state, item))
        }
    }

    impl<I: IntoIterator> InTurn for I {}

    pub trait SliceInTurn<T>: AsRef<[T]> + AsMut<[T]> {
        fn par_iter(&self) -> Iter<'_, T> {
            self.as_ref().iter()
        }

        fn par_chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T> {
            self.as_mut().chunks_mut(size)
        }

        fn par_sort_unstable(&mut self)
        where
            T: Ord,
        {
            self.as_mut().sort_unstable();
        }
    }

    impl<T> SliceInTurn<T> for [T] {}

    pub trait ExtendInTurn<T>: Extend<T> {
        fn par_extend(&mut self, items: impl IntoIterator<Item = T>) {
            self.extend(items);
        }
    }

    impl<T> ExtendInTurn<T> for Vec<T> {}
}
