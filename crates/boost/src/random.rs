//! Random numbers that vector lanes can make side by side.

/// Random bits for each counter, which unlike a generator's can be made in any order.
#[inline(always)]
pub(crate) fn hash(counter: u32) -> u32 {
    let mixed = (counter ^ counter >> 16).wrapping_mul(0x7feb_352d);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x846c_a68b);
    mixed ^ mixed >> 16
}

/// The high bits as a number from 0 up to 1.
#[inline(always)]
pub(crate) fn fraction(bits: u32) -> f32 {
    f32::from_bits(1f32.to_bits() | bits >> 9) - 1.0
}
