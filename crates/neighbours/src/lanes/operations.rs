use bytemuck::{Pod, cast_slice};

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
    /// Adds the dot product of each `i16` lane's two `unsigned` and two `signed` bytes to `sum`,
    /// wrapping. The dot product itself must fit an `i16`.
    fn add_byte_dot(
        self,
        sum: Self::Vector,
        unsigned: Self::Vector,
        signed: Self::Vector,
    ) -> Self::Vector;
    /// In each `u16` lane, the lesser of `least` and the wrapping sum of `a` and `b`.
    fn least_word(self, least: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// How far each `i16` lies outside `low..=high`.
    fn outside(self, value: Self::Vector, low: Self::Vector, high: Self::Vector) -> Self::Vector;
    /// Adds `table[code]` to each byte, saturating. A code of 128 adds nothing.
    fn add_lookup(self, sum: Self::Vector, table: [u8; 16], codes: Self::Vector) -> Self::Vector;
    /// Whether any `u16` lane is `limit` or less.
    #[inline(always)]
    fn any_word_at_most(self, words: Self::Vector, limit: u16) -> bool {
        cast_slice(&[words]).iter().fold(false, |any, &word: &u16| any | (word <= limit))
    }
    /// A bit for each `i32` lane in which `a < b`.
    fn less(self, a: Self::Vector, b: Self::Vector) -> u32;
}
