//! NEON, with two registers as one vector.

use std::arch::aarch64::{int16x8_t, int32x4_t, uint16x8_t};

use bytemuck::{Pod, cast};
use pulp::aarch64::Neon;

use super::operations::Lanes;

type Vector = [int32x4_t; 2];

/// Applies `operation` to the first registers of three vectors, and then to the second.
#[inline(always)]
fn by_halves<T: Pod>([a, b, c]: [Vector; 3], operation: impl Fn(T, T, T) -> T) -> Vector {
    [
        cast(operation(cast(a[0]), cast(b[0]), cast(c[0]))),
        cast(operation(cast(a[1]), cast(b[1]), cast(c[1]))),
    ]
}

impl Lanes for Neon {
    type Vector = Vector;

    /// Every 64-bit Arm target has NEON turned on already.
    #[inline(always)]
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn splat(self, value: i32) -> Vector {
        cast([value; 8])
    }

    #[inline(always)]
    fn add_dot(self, sum: Vector, a: Vector, b: Vector) -> Vector {
        let neon = self.neon;
        by_halves([sum, a, b], |sum: int16x8_t, a, b| {
            let low = neon.vmull_s16(neon.vget_low_s16(a), neon.vget_low_s16(b));
            cast(neon.vaddq_s32(cast(sum), neon.vpaddq_s32(low, neon.vmull_high_s16(a, b))))
        })
    }

    #[inline(always)]
    fn add_byte_dot(self, sum: Vector, unsigned: Vector, signed: Vector) -> Vector {
        let neon = self.neon;
        by_halves([sum, unsigned, signed], |sum, a, b| {
            let first = neon.vandq_s16(a, cast([0xff_i16; 8]));
            let sum = neon.vmlaq_s16(sum, first, neon.vshrq_n_s16::<8>(neon.vshlq_n_s16::<8>(b)));
            neon.vmlaq_s16(sum, cast(neon.vshrq_n_u16::<8>(cast(a))), neon.vshrq_n_s16::<8>(b))
        })
    }

    #[inline(always)]
    fn least_word(self, least: Vector, a: Vector, b: Vector) -> Vector {
        let neon = self.neon;
        by_halves([least, a, b], |least, a, b| neon.vminq_u16(least, neon.vaddq_u16(a, b)))
    }

    #[inline(always)]
    fn outside(self, value: Vector, low: Vector, high: Vector) -> Vector {
        let neon = self.neon;
        by_halves([value, low, high], |value, low, high| {
            neon.vsubq_s16(value, neon.vminq_s16(neon.vmaxq_s16(value, low), high))
        })
    }

    #[inline(always)]
    fn add_lookup(self, sum: Vector, table: [u8; 16], codes: Vector) -> Vector {
        let neon = self.neon;
        by_halves([sum, cast([table; 2]), codes], |sum, table, codes| {
            neon.vqaddq_u8(sum, neon.vqtbl1q_u8(table, codes))
        })
    }

    #[inline(always)]
    fn any_word_at_most(self, words: Vector, limit: u16) -> bool {
        let [first, second]: [uint16x8_t; 2] = cast(words);
        self.neon.vminvq_u16(self.neon.vminq_u16(first, second)) <= limit
    }

    #[inline(always)]
    fn less(self, a: Vector, b: Vector) -> u32 {
        let (neon, bits) = (self.neon, cast([1_u32, 2, 4, 8, 16, 32, 64, 128]));
        let [first, second] = by_halves([a, b, bits], |a, b, bits| {
            neon.vandq_u32(neon.vcltq_s32(cast(a), cast(b)), bits)
        });
        neon.vaddvq_u32(neon.vaddq_u32(cast(first), cast(second)))
    }
}
