//! Runs loops with the widest vector instructions that the processor has, and gives them arithmetic
//! that vectorises.

use std::cell::Cell;

use pulp::Arch;

thread_local!(static LIMITED: Cell<Option<Arch>> = const { Cell::new(None) });

/// The instruction set that this thread's loops use.
#[inline]
pub fn arch() -> Arch {
    LIMITED.get().unwrap_or_default()
}

/// Compiles `work` for each instruction set, and runs the best. Only what is inlined gains, so the
/// closure and the functions that it calls need `#[inline(always)]`.
///
/// The bound is what makes the closure inline. Given straight to pulp, it would be an `FnMut` that
/// is called through a shim, and would silently run as portable code.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    arch().dispatch(work)
}

/// What `job` gives with each instruction set that the processor has, portable code first. It is for
/// tests that all sets give the same bits.
pub fn on_every_arch<T: Send>(job: impl Fn() -> T + Sync) -> Vec<T> {
    let sets = [
        Some(Arch::Scalar),
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V3::try_new().map(Arch::V3),
        Some(Arch::new()),
    ];
    let run = |arch| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
        let pool = pool.start_handler(move |_| LIMITED.set(Some(arch))).build();
        pool.expect("a thread can be started").install(&job)
    };
    sets.into_iter().flatten().map(run).collect()
}

/// An integer that sorts as `value` does. The least or the greatest of integers vectorises, and that
/// of floats does not.
#[inline(always)]
pub fn ordered_bits(value: f32) -> i32 {
    // Flipping all but the sign of a negative number puts the bits in numeric order.
    let bits = value.to_bits() as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}

/// e to the power of `x`, within ±30. Unlike a library's it vectorises, and as it uses only sums and
/// products it has the same bits on every CPU.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that in the low bits as a biased exponent.
    const ROUNDER: f32 = ((3 << 22) + 127) as f32;
    let x = x.clamp(-30.0, 30.0);
    let whole = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (whole - ROUNDER) * std::f32::consts::LN_2;
    let series = [24.0, 6.0, 2.0, 1.0, 1.0].iter().fold(1.0 / 120.0, |sum, f| sum * rest + 1.0 / f);
    series * f32::from_bits(whole.to_bits() << 23)
}

/// The natural logarithm of a positive, normal `x`, with the same virtues as [`exp`].
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    // Taking out this power of two leaves a number between √½ and √2, where the series is quick.
    let exponent = ((x * std::f64::consts::SQRT_2).to_bits() >> 52).wrapping_sub(1023);
    let rest = f64::from_bits(x.to_bits().wrapping_sub(exponent << 52));
    let ratio = (rest - 1.0) / (rest + 1.0);
    let series = [11.0, 9.0, 7.0, 5.0, 3.0, 1.0]
        .iter()
        .fold(0.0, |sum, odd| sum * (ratio * ratio) + 2.0 / odd);
    ratio * series + f64::from(exponent as i32) * std::f64::consts::LN_2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_agrees_with_libm() {
        for x in (-3000..=3000).map(|step| step as f32 / 100.0) {
            assert!((exp(x) / libm::expf(x) - 1.0).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn ln_agrees_with_libm() {
        let near_one = (1..50).map(|power| 1.0 + libm::scalbn(1.0, -power));
        for x in (1..100_000).map(|step| f64::from(step) / 99.9).chain(near_one) {
            assert!((ln(x) / libm::log(x) - 1.0).abs() < 1e-10, "{x}");
        }
    }
}
