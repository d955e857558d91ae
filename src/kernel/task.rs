//! What an engine hands to the kernel.

use super::lanes::Lanes;
use super::logic::Logic;

/// An engine's inner loop, generic over the vector and the rule. Mark `run` `#[inline(always)]`.
pub(crate) trait KernelTask {
    type Output;

    fn run<V: Lanes, L: Logic>(self, logic: &mut L) -> Self::Output;
}

/// As a [`KernelTask`], for a loop that needs no rule and so is compiled only once for each instruction set.
pub(crate) trait VectorTask {
    type Output;

    fn run<V: Lanes>(self) -> Self::Output;
}

/// A [`VectorTask`] as a [`KernelTask`].
pub(super) struct IgnoringRule<T>(pub T);

impl<T: VectorTask> KernelTask for IgnoringRule<T> {
    type Output = T::Output;

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, _logic: &mut L) -> T::Output {
        self.0.run::<V>()
    }
}
