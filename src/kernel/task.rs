//! What an engine hands to the kernel.

use super::lanes::Lanes;
use super::logic::Logic;

/// An engine's inner loop, generic over the vector and the rule. Mark `run` `#[inline(always)]`.
pub(crate) trait KernelTask {
    type Output;

    fn run<V: Lanes, L: Logic>(self, logic: &mut L) -> Self::Output;
}
