/// Runs `work` with the widest vector instructions that the processor has. Only what is inlined
/// gains from them, so the closure and the functions that it calls need `#[inline(always)]`.
///
/// The bound is what makes the closure inline. Given straight to pulp, it would be an `FnMut` that
/// is called through a shim.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
