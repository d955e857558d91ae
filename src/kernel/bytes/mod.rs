//! Stepping cells that have a byte each, by a decision diagram.
//!
//! Walking a diagram takes a lookup for each neighbour of each cell. The kernel compiles it into a few *stages*, each
//! of which covers several levels with one table:
//!
//! ```text
//! index = node + class(north) * 15 + class(west) * 3 + class(east)        node = table[index]
//! ```
//!
//! A *class* is a set of states that a level cannot tell apart. Every table's entries are already multiplied by what
//! their user needs, so an index is only a sum. A *narrow* stage has at most 256 entries, and is looked up by byte
//! shuffles, a vector at a time. A *wide* one has up to 65,536: vectors compute its indices, and each cell then takes
//! one load. A diagram too large even for that is walked.
//!
//! `classes` merges states and reorders levels, `plan` picks the order and the stages that cost least on this
//! processor, `program` fills in the tables, and `step` runs them.

mod classes;
mod plan;
mod program;
mod step;
#[cfg(test)]
mod tests;
pub(super) mod vector;

use std::sync::Arc;

use super::simd::Simd;
#[cfg(target_arch = "x86_64")]
use super::x86::{HasAvx2, HasAvx512, HasVbmi};
use crate::rule::Diagram;
use plan::LookupMethod;
use program::ByteProgram;
pub(crate) use step::ByteRows;
use step::{BlockStep, SquareStep};
use vector::{ByteTask, PlainBytes};

/// A diagram compiled for this processor. Clones share their tables.
#[derive(Clone)]
pub(crate) struct ByteKernel {
    path: BytePath,
    program: Arc<ByteProgram>,
}

impl ByteKernel {
    pub(crate) fn new(diagram: Arc<Diagram>, simd: Simd) -> Self {
        let path = BytePath::new(simd);
        Self { path, program: Arc::new(ByteProgram::new(diagram, path.lookup_method())) }
    }

    /// Puts in `target` the next generation of a rectangle whose width is a multiple of 64.
    ///
    /// `source` has a border of one cell all round, and starts with the border's top left cell. Each of its cells must
    /// be in a state that the rule has.
    pub(crate) fn step_block(
        &self,
        source: &[u8],
        source_stride: usize,
        target: &mut [u8],
        target_stride: usize,
        width: usize,
        height: usize,
    ) {
        assert!(width.is_multiple_of(vector::VECTOR_CELLS));
        let program = &*self.program;
        self.path.run(BlockStep { program, source, source_stride, target, target_stride, width, height });
    }

    /// Puts in `result` the middle of four squares, 1 to 4 generations later.
    #[inline]
    pub(crate) fn step_square(&self, quadrants: [&ByteRows; 4], generations: u32, result: &mut ByteRows) {
        self.path.run(SquareStep { program: &self.program, quadrants, generations, result });
    }
}

/// The instructions that the kernel uses.
#[derive(Clone, Copy)]
enum BytePath {
    #[cfg(not(browser))]
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(HasAvx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(HasAvx512),
    #[cfg(target_arch = "x86_64")]
    Vbmi(HasVbmi),
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(browser)]
    Simd128,
}

impl BytePath {
    fn new(simd: Simd) -> Self {
        match simd {
            #[cfg(not(browser))]
            Simd::Portable => Self::Portable,
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2(proof) => Self::Avx2(proof),
            // The first processors with AVX-512 have no byte permutes.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512(proof) => HasVbmi::detect().map_or(Self::Avx512(proof), Self::Vbmi),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => Self::Neon,
            #[cfg(browser)]
            Simd::Simd128 => Self::Simd128,
        }
    }

    fn lookup_method(self) -> LookupMethod {
        match self {
            #[cfg(not(browser))]
            Self::Portable => LookupMethod::Loads,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => LookupMethod::Shuffles,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => LookupMethod::WideShuffles,
            #[cfg(target_arch = "x86_64")]
            Self::Vbmi(_) => LookupMethod::Permutes,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => LookupMethod::RegisterTables,
            #[cfg(browser)]
            Self::Simd128 => LookupMethod::Shuffles,
        }
    }

    #[inline]
    fn run(self, task: impl ByteTask) {
        match self {
            #[cfg(not(browser))]
            Self::Portable => PlainBytes::run(task),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => super::x86::bytes::run_in_avx2(proof, task),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(proof) => super::x86::bytes::run_in_avx512(proof, task),
            #[cfg(target_arch = "x86_64")]
            Self::Vbmi(proof) => super::x86::bytes::run_in_vbmi(proof, task),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => super::neon::run_bytes(task),
            #[cfg(browser)]
            Self::Simd128 => super::simd128::run_bytes(task),
        }
    }
}
