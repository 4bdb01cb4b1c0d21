//! Large pages for memory that is read all over. With small ones, finding a row's page takes as long as the row.

/// Asks for them behind all the room of `items`, which should not have been written yet.
pub fn prefer_huge_pages<T>(items: &mut Vec<T>) {
    const PAGE: usize = 2 << 20;
    let start = items.as_mut_ptr().cast::<u8>();
    let before = start.align_offset(PAGE);
    let length = (items.capacity() * size_of::<T>()).saturating_sub(before) / PAGE * PAGE;
    if length > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies within the vector, and this advice changes none of its contents. It may be refused.
        unsafe {
            libc::madvise(start.add(before).cast(), length, libc::MADV_HUGEPAGE);
        }
    }
}
