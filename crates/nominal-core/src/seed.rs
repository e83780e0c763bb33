use rand::SeedableRng;

/// The random generator. Its stream is the same on every platform.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// The source of all randomness. Each unit of work (a tree, a fold, a row) derives a seed of its
/// own, so results do not depend on which thread runs it, or when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Default for Seed {
    fn default() -> Seed {
        Seed(1)
    }
}

impl Seed {
    /// The seed of unit number `unit` of this job.
    #[inline]
    pub fn derive(self, unit: usize) -> Seed {
        use rand::Rng;
        let mix = |state| rand_xoshiro::SplitMix64::seed_from_u64(state).next_u64();
        Seed(mix(mix(self.0).wrapping_add(unit as u64)))
    }

    /// A generator that starts from this seed.
    #[inline]
    pub fn random(self) -> Random {
        Random::seed_from_u64(self.0)
    }
}
