use std::ops::{Deref, DerefMut};

/// An array that is overwritten for each node. Unlike a `Vec`, it changes its length without
/// writing to its items: most nodes are so small that this would cost as much as their work.
#[derive(Debug, Default)]
pub(crate) struct Buffer<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// Sets the length, and returns the items. They hold whatever was last written there.
    #[inline(always)]
    pub(crate) fn room(&mut self, len: usize) -> &mut [T] {
        if self.items.len() < len {
            self.grow(len);
        }
        self.len = len;
        &mut self.items[..len]
    }

    /// Sets the length, and every item to `item`.
    #[inline(always)]
    pub(crate) fn filled(&mut self, len: usize, item: T) -> &mut [T] {
        // A few more items than were asked for cost less than a call of `memset`.
        if len <= 4 {
            self.room(4).fill(item);
        } else {
            self.room(len).fill(item);
        }
        self.room(len)
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.items.resize(len, T::default());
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
