//! Bit-parallel stepping, written once and compiled for each instruction set and each family of rules.
//!
//! [`Lanes`] is 512 cells in a vector, [`Logic`] is a rule as gates over such vectors, and a [`KernelTask`] is an
//! engine's inner loop, generic over both. [`Kernel::run`] picks the pair that the processor and the rule call for.
//!
//! Everything between `run` and the vector instructions must be `#[inline(always)]` and free of closures. Only code
//! inlined into the dispatcher is compiled for its instruction set; anything else is right, but many times slower.

// Loops over indices unroll into registers, where iterator adapters would bring closures.
#![allow(clippy::needless_range_loop)]

mod bit_diagram;
pub(crate) mod bytes;
mod circuit;
mod gates;
mod lanes;
mod logic;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pairwise;
mod planes;
mod portable;
mod simd;
#[cfg(browser)]
mod simd128;
mod strip;
pub(crate) mod sums;
mod table;
mod task;
#[cfg(test)]
mod tests;
mod totalistic;
mod two_state;
#[cfg(any(target_arch = "aarch64", browser))]
mod vector128;
mod window;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(feature = "graphics")]
pub(crate) use bit_diagram::BitDiagram;
pub(crate) use gates::Gates;
pub(crate) use lanes::{Block, Lanes};
pub(crate) use logic::{Logic, MOST_WINDOWS};
pub(crate) use planes::{BitPlane, PlaneKernel, PlaneLayout, PlaneShape, WindowShape};
pub(crate) use simd::Simd;
pub(crate) use strip::{STRIP_BANDS, Strip, bands_to_window, window_to_bands};
pub(crate) use task::{KernelTask, VectorTask};
pub(crate) use two_state::Kernel;
