//! Bit-parallel stepping, written once and compiled for each instruction set and each family of rules.
//!
//! [`Lanes`] is 512 cells in a vector, [`Logic`] is a rule as gates over such vectors, and a [`KernelTask`] is an
//! engine's inner loop, generic over both. [`Kernel::run`] picks the pair that the processor and the rule call for.
//!
//! Everything between `run` and the vector instructions must be `#[inline(always)]` and free of closures. Only code
//! inlined into the dispatcher is compiled for its instruction set; anything else is right, but many times slower.

// Loops over indices unroll into registers, where iterator adapters would bring closures.
#![allow(clippy::needless_range_loop)]

pub(crate) mod bytes;
mod circuit;
mod gates;
mod lanes;
mod logic;
mod pairwise;
mod planes;
mod portable;
mod simd;
pub(crate) mod sums;
mod table;
mod task;
#[cfg(test)]
mod tests;
mod totalistic;
mod window;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use lanes::{Block, Lanes};
pub(crate) use logic::Logic;
pub(crate) use planes::{BitPlane, PlaneKernel, PlaneLayout, PlaneShape, WindowShape};
pub(crate) use simd::Simd;
pub(crate) use task::{KernelTask, VectorTask};

use crate::rule::{Totalistic, Transition};
use circuit::Circuit;
use table::LookupTable;
use totalistic::{AnyTotalistic, Life};

/// A rule compiled for this processor. It holds scratch space, so each thread needs its own clone.
#[derive(Clone)]
pub(crate) struct Kernel {
    simd: Simd,
    logic: AnyLogic,
}

#[derive(Clone)]
enum AnyLogic {
    Life(Life),
    /// Other B/S rules.
    Totalistic(AnyTotalistic),
    /// Hensel letters, MAP, hexagonal and von Neumann rules.
    Table(LookupTable),
    /// The same on the portable path.
    Circuit(Circuit),
}

impl Kernel {
    pub(crate) fn new(rule: Transition, simd: Simd) -> Self {
        let logic = match rule.phases().map(|phase| phase.totalistic()) {
            [Some(Totalistic::LIFE), Some(Totalistic::LIFE)] => AnyLogic::Life(Life),
            [Some(even), Some(odd)] => AnyLogic::Totalistic(AnyTotalistic::new([even, odd])),
            _ if simd == Simd::Portable => AnyLogic::Circuit(Circuit::new(rule.phases())),
            _ => AnyLogic::Table(LookupTable::new(rule.phases())),
        };
        Self { simd, logic }
    }

    #[inline]
    pub(crate) fn run<T: KernelTask>(&mut self, task: T) -> T::Output {
        match &mut self.logic {
            AnyLogic::Life(logic) => self.simd.run(task, logic),
            AnyLogic::Totalistic(logic) => self.simd.run(task, logic),
            AnyLogic::Table(logic) => self.simd.run(task, logic),
            AnyLogic::Circuit(logic) => portable::run(task, logic),
        }
    }
}
