//! The vector operations that the search needs, for each instruction set.

#[cfg(target_arch = "aarch64")]
mod neon;
mod operations;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use operations::Lanes;
pub(crate) use portable::Portable;

/// A set of vector instructions. Every set finds the same neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// Plain Rust, for any processor.
    Portable,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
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
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(|_| InstructionSet::Neon),
        ];
        sets.into_iter().flatten().collect()
    }

    /// Runs `job` with this set, or with portable code if the processor lacks it.
    pub(crate) fn run<J: WithLanes>(self, job: J) -> J::Output {
        #[cfg(target_arch = "x86_64")]
        match (self, pulp::x86::V3::try_new(), pulp::x86::V4::try_new()) {
            (InstructionSet::Avx512, _, Some(lanes)) => return job.run(lanes),
            (InstructionSet::Avx2, Some(lanes), _) => return job.run(lanes),
            _ => {}
        }
        #[cfg(target_arch = "aarch64")]
        if let (InstructionSet::Neon, Some(lanes)) = (self, pulp::aarch64::Neon::try_new()) {
            return job.run(lanes);
        }
        job.run(Portable::<8>)
    }
}

/// Work that is written once for every instruction set.
pub(crate) trait WithLanes {
    type Output;
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}
