//! AVX2 and AVX-512.

use std::arch::x86_64::{__m256i, __m512i};

use bytemuck::cast;
use pulp::x86::{V3, V4};

use super::operations::Lanes;

impl Lanes for V3 {
    type Vector = __m256i;

    #[inline(always)]
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        V3::vectorize(self, work)
    }

    #[inline(always)]
    fn splat(self, value: i32) -> __m256i {
        self.avx._mm256_set1_epi32(value)
    }

    #[inline(always)]
    fn add_dot(self, sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
        self.avx2._mm256_add_epi32(sum, self.avx2._mm256_madd_epi16(a, b))
    }

    #[inline(always)]
    fn add_byte_dot(self, sum: __m256i, unsigned: __m256i, signed: __m256i) -> __m256i {
        self.avx2._mm256_add_epi16(sum, self.avx2._mm256_maddubs_epi16(unsigned, signed))
    }

    #[inline(always)]
    fn least_word(self, least: __m256i, a: __m256i, b: __m256i) -> __m256i {
        self.avx2._mm256_min_epu16(least, self.avx2._mm256_add_epi16(a, b))
    }

    #[inline(always)]
    fn outside(self, value: __m256i, low: __m256i, high: __m256i) -> __m256i {
        let inside = self.avx2._mm256_min_epi16(self.avx2._mm256_max_epi16(value, low), high);
        self.avx2._mm256_sub_epi16(value, inside)
    }

    #[inline(always)]
    fn add_lookup(self, sum: __m256i, table: [u8; 16], codes: __m256i) -> __m256i {
        let table = self.avx2._mm256_broadcastsi128_si256(cast(table));
        self.avx2._mm256_adds_epu8(sum, self.avx2._mm256_shuffle_epi8(table, codes))
    }

    #[inline(always)]
    fn any_word_at_most(self, words: __m256i, limit: u16) -> bool {
        let above = self.avx2._mm256_subs_epu16(words, self.splat(cast([limit; 2])));
        self.avx2._mm256_movemask_epi8(self.avx2._mm256_cmpeq_epi16(above, self.splat(0))) != 0
    }

    #[inline(always)]
    fn less(self, a: __m256i, b: __m256i) -> u32 {
        self.avx._mm256_movemask_ps(cast(self.avx2._mm256_cmpgt_epi32(b, a))) as u32
    }
}

impl Lanes for V4 {
    type Vector = __m512i;

    #[inline(always)]
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        V4::vectorize(self, work)
    }

    #[inline(always)]
    fn splat(self, value: i32) -> __m512i {
        self.avx512f._mm512_set1_epi32(value)
    }

    #[inline(always)]
    fn add_dot(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        self.avx512f._mm512_add_epi32(sum, self.avx512bw._mm512_madd_epi16(a, b))
    }

    #[inline(always)]
    fn add_byte_dot(self, sum: __m512i, unsigned: __m512i, signed: __m512i) -> __m512i {
        self.avx512bw._mm512_add_epi16(sum, self.avx512bw._mm512_maddubs_epi16(unsigned, signed))
    }

    #[inline(always)]
    fn least_word(self, least: __m512i, a: __m512i, b: __m512i) -> __m512i {
        self.avx512bw._mm512_min_epu16(least, self.avx512bw._mm512_add_epi16(a, b))
    }

    #[inline(always)]
    fn outside(self, value: __m512i, low: __m512i, high: __m512i) -> __m512i {
        let words = self.avx512bw;
        let inside = words._mm512_min_epi16(words._mm512_max_epi16(value, low), high);
        words._mm512_sub_epi16(value, inside)
    }

    #[inline(always)]
    fn add_lookup(self, sum: __m512i, table: [u8; 16], codes: __m512i) -> __m512i {
        let table = self.avx512f._mm512_broadcast_i32x4(cast(table));
        self.avx512bw._mm512_adds_epu8(sum, self.avx512bw._mm512_shuffle_epi8(table, codes))
    }

    #[inline(always)]
    fn any_word_at_most(self, words: __m512i, limit: u16) -> bool {
        self.avx512bw._mm512_cmple_epu16_mask(words, self.splat(cast([limit; 2]))) != 0
    }

    #[inline(always)]
    fn less(self, a: __m512i, b: __m512i) -> u32 {
        self.avx512f._mm512_cmplt_epi32_mask(a, b).into()
    }
}
