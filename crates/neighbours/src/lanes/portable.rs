use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};

use super::operations::Lanes;

/// Arrays of `N` lanes, which the compiler vectorises as best it can.
#[derive(Clone, Copy)]
pub(crate) struct Portable<const N: usize>;

impl<const N: usize> Lanes for Portable<N>
where
    [i32; N]: Pod,
{
    type Vector = [i32; N];

    #[inline(always)]
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn splat(self, value: i32) -> [i32; N] {
        [value; N]
    }

    #[inline(always)]
    fn add_dot(self, sum: [i32; N], a: [i32; N], b: [i32; N]) -> [i32; N] {
        std::array::from_fn(|lane| {
            let [a, b] = [a[lane], b[lane]].map(|pair| cast::<_, [i16; 2]>(pair).map(i32::from));
            sum[lane].wrapping_add(a[0] * b[0]).wrapping_add(a[1] * b[1])
        })
    }

    #[inline(always)]
    fn add_byte_dot(self, mut sum: [i32; N], unsigned: [i32; N], signed: [i32; N]) -> [i32; N] {
        // Shifts on whole words vectorise, where picking out bytes does not.
        let pairs = cast_slice::<_, u16>(&unsigned).iter().zip(cast_slice::<_, i16>(&signed));
        for (sum, (a, b)) in cast_slice_mut::<_, i16>(&mut sum).iter_mut().zip(pairs) {
            *sum = sum.wrapping_add((a & 0xff) as i16 * (b << 8 >> 8) + (a >> 8) as i16 * (b >> 8));
        }
        sum
    }

    #[inline(always)]
    fn least_word(self, mut least: [i32; N], a: [i32; N], b: [i32; N]) -> [i32; N] {
        let pairs = cast_slice::<_, u16>(&a).iter().zip(cast_slice(&b));
        for (least, (a, &b)) in cast_slice_mut::<_, u16>(&mut least).iter_mut().zip(pairs) {
            *least = a.wrapping_add(b).min(*least);
        }
        least
    }

    #[inline(always)]
    fn outside(self, mut value: [i32; N], low: [i32; N], high: [i32; N]) -> [i32; N] {
        let ends = cast_slice::<_, i16>(&low).iter().zip(cast_slice(&high));
        for (value, (&low, &high)) in cast_slice_mut::<_, i16>(&mut value).iter_mut().zip(ends) {
            *value -= (*value).max(low).min(high);
        }
        value
    }

    #[inline(always)]
    fn add_lookup(self, sum: [i32; N], table: [u8; 16], codes: [i32; N]) -> [i32; N] {
        std::array::from_fn(|lane| {
            let [sum, codes] = [sum[lane], codes[lane]].map(cast::<_, [u8; 4]>);
            let entry = |byte: usize| table.get(usize::from(codes[byte])).copied().unwrap_or(0);
            cast([0, 1, 2, 3].map(|byte| sum[byte].saturating_add(entry(byte))))
        })
    }

    #[inline(always)]
    fn less(self, a: [i32; N], b: [i32; N]) -> u32 {
        (0..N).fold(0, |bits, lane| bits | u32::from(a[lane] < b[lane]) << lane)
    }
}
