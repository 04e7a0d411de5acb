//! Sets that are kept as bits.

/// The places of the bits that are set, lowest first.
#[inline]
pub(crate) fn places_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
