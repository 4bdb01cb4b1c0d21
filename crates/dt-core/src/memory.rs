//! Results whose size is a product of the caller's sizes, so that small inputs can ask for more
//! than there is. A plain allocation would then end the process.

use crate::parallel::*;
use crate::{Error, Result};

/// An empty vector with room for the product of `sizes`, each of which says what it counts.
///
/// # Errors
/// [`Error::OutOfMemory`], if the system refuses.
pub fn reserved<T>(sizes: &[(usize, &str)]) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(product(sizes)).map_err(|_| {
        let sizes: Vec<_> = sizes.iter().map(|(size, what)| format!("{size} {what}")).collect();
        Error::OutOfMemory { size: sizes.join(" × ") }
    })?;
    Ok(values)
}

/// As [`reserved`], and filled with zeros.
///
/// # Errors
/// As [`reserved`].
pub fn zeros<T: Default + Clone + Send>(sizes: &[(usize, &str)]) -> Result<Vec<T>> {
    /// Fewer values are written before another thread could help.
    const SHARE: usize = 1 << 16;
    let (mut values, count) = (reserved(sizes)?, product(sizes));
    match count {
        ..SHARE => values.resize(count, T::default()),
        _ => values.par_extend(repeat_n(T::default(), count).with_min_len(SHARE)),
    }
    Ok(values)
}

fn product(sizes: &[(usize, &str)]) -> usize {
    sizes.iter().fold(1, |product, &(size, _)| product.saturating_mul(size))
}
