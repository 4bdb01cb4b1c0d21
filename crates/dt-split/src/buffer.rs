use std::ops::{Deref, DerefMut};

/// An array that is overwritten for each node. Unlike a `Vec`, it changes its length without
/// writing to its items: most nodes are so small that this would cost as much as their work.
#[derive(Debug, Default)]
pub(crate) struct Buffer<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// Sets the length, and returns the items. They are kept up to the next power of two, or 8.
    #[inline(always)]
    pub(crate) fn room(&mut self, len: usize) -> &mut [T] {
        if self.items.len() < len {
            self.grow(len);
        }
        self.len = len;
        &mut self.items[..len]
    }

    /// Sets the length, and every item to 0.
    #[inline(always)]
    pub(crate) fn zeros(&mut self, len: usize) -> &mut [T] {
        // A few more items than were asked for cost less than a call of `memset`.
        if len <= 8 {
            self.room(8).fill(T::default())
        } else {
            self.room(len).fill(T::default())
        }
        self.room(len)
    }

    /// The items in eights, of which the last ends in anything.
    #[inline(always)]
    pub(crate) fn eights(&mut self) -> &mut [[T; 8]] {
        &mut self.items.as_chunks_mut().0[..self.len.div_ceil(8)]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        // Fresh zeros take no memory until they are written to.
        self.items = vec![T::default(); len.next_power_of_two().max(8)];
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
