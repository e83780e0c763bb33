//! The five vector operations that the search needs, for each instruction set.

use bytemuck::{Pod, cast};

/// A set of vector instructions. Every kernel finds the same neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// Plain Rust, for any processor.
    Portable,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
}

impl InstructionSet {
    /// The sets that this processor can run, the fastest last.
    pub fn available() -> Vec<InstructionSet> {
        let sets = [
            Some(InstructionSet::Portable),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(|_| InstructionSet::Avx2),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(|_| InstructionSet::Avx512),
        ];
        sets.into_iter().flatten().collect()
    }

    /// Runs `job` with this kernel, or with the portable one if the processor lacks it.
    pub(crate) fn run<J: WithLanes>(self, job: J) -> J::Output {
        #[cfg(target_arch = "x86_64")]
        match (self, pulp::x86::V3::try_new(), pulp::x86::V4::try_new()) {
            (InstructionSet::Avx512, _, Some(lanes)) => return job.run(lanes),
            (InstructionSet::Avx2, Some(lanes), _) => return job.run(lanes),
            _ => {}
        }
        job.run(Portable::<8>)
    }
}

/// Work that is written once for every instruction set.
pub(crate) trait WithLanes {
    type Output;
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// A vector is read as `i32` lanes, as pairs of `i16` or as bytes, as each operation says.
pub(crate) trait Lanes: Copy + Send + Sync {
    type Vector: Pod + Send + Sync;
    /// The `i32` lanes in a vector.
    const WIDTH: usize = size_of::<Self::Vector>() / 4;

    /// Runs `work` with the instructions turned on. It must be inlined to gain from them.
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T;
    /// `value` in every `i32` lane.
    fn splat(self, value: i32) -> Self::Vector;
    /// Adds the dot product of each lane's two `i16` pairs to `sum`, wrapping.
    fn add_dot(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// How far each `i16` lies outside `low..=high`.
    fn outside(self, value: Self::Vector, low: Self::Vector, high: Self::Vector) -> Self::Vector;
    /// Adds `table[code]` to each byte, saturating. A code of 128 adds nothing.
    fn add_lookup(self, sum: Self::Vector, table: [u8; 16], codes: Self::Vector) -> Self::Vector;
    /// A bit for each `i32` lane in which `a < b`.
    fn less(self, a: Self::Vector, b: Self::Vector) -> u32;
}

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
    fn outside(self, value: [i32; N], low: [i32; N], high: [i32; N]) -> [i32; N] {
        std::array::from_fn(|lane| {
            let [value, low, high] = [value[lane], low[lane], high[lane]].map(cast::<_, [i16; 2]>);
            cast([0, 1].map(|half| value[half] - value[half].max(low[half]).min(high[half])))
        })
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

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256i, __m512i};

    use bytemuck::cast;
    use pulp::x86::{V3, V4};

    use super::Lanes;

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
        fn less(self, a: __m512i, b: __m512i) -> u32 {
            self.avx512f._mm512_cmplt_epi32_mask(a, b).into()
        }
    }
}
