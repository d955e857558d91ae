//! `hashlife`: Gosper's algorithm. Equal squares are stored once, and each remembers its own future.
//!
//! A node of level k is a square of side 2^k. Its *result* is its central half, up to 2^(k-2) generations later,
//! which nothing outside it can influence. A result is built from the results of nine overlapping quarters:
//!
//! ```text
//! +---+---+---+---+
//! |   |   |   |   |      1. The nine 2x2 squares of grandchildren give nine results, half way there.
//! +---0---1---2---+      2. Those make four squares, whose results are the rest of the way.
//! |   |   |   |   |         For a shorter step, their centres are taken as they are.
//! +---3---4---5---+      3. The four are joined, and remembered.
//! |   |   |   |   |
//! +---6---7---8---+      The recursion ends at four leaves, which a kernel steps.
//! |   |   |   |   |
//! +---+---+---+---+      It wins on anything that repeats in space or time, and loses on chaos.
//! ```
//!
//! Leaves are 32x32 bits in a two-state rule, and 8x8 bytes in any other. All else is generic over them.
//!
//! Nodes live in the `node_store`. When the caller says to stop or the store is full, all threads unwind,
//! pinning the nodes that they were working on. The store then grows or collects while no thread uses it, and the jump
//! starts again from the top, where remembered results lead straight back to where it was.

mod batch;
mod bit_leaf;
mod byte_leaf;
mod driver;
mod halt;
mod halves;
mod jump;
mod leaf;
mod padding;
mod read;
mod root;
#[cfg(test)]
mod state_tests;
mod steps;
mod streamlife;
#[cfg(test)]
mod tests;
mod thrash;
mod threads;

use super::interface::{Engine, Setup};
use super::kind::{Capabilities, EngineKind, LeafCost, Role};
use super::rule_support;
use crate::base::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bytes::ByteKernel;
use crate::rule::Rule;
use bit_leaf::BitSquare;
use byte_leaf::ByteSquare;
use driver::HashLife;
use steps::{HashLifeSteps, JumpSteps};
use streamlife::StreamLifeSteps;

pub(super) const KIND: EngineKind = EngineKind {
    name: "hashlife",
    key: Some('8'),
    summary: "Stores equal squares once in a quadtree and remembers each one's future, so repetition costs nothing.",
    runs: |rule| has_kernel(rule).and(rule_support::unbounded(rule)),
    capabilities: Capabilities {
        role: Role::Fast,
        jumps: true,
        has_cache: true,
        leaf_cost: LeafCost::Shared,
        ..Capabilities::DEFAULT
    },
    build,
};

pub(super) const STREAMLIFE: EngineKind = EngineKind {
    name: StreamLifeSteps::NAME,
    key: None,
    summary: "HashLife on two trees, so that streams of ships that pass in opposite directions are advanced apart.",
    runs: |rule| has_empty_background(rule).and(rule_support::unbounded(rule)),
    capabilities: Capabilities { suits: Some(streamlife::has_opposite_streams), ..KIND.capabilities },
    build: |setup| {
        let kernel = Kernel::new(setup.two_state_rule()?, setup.options.simd);
        Ok(Box::new(HashLife::<StreamLifeSteps>::new(setup, kernel)?))
    },
};

fn has_empty_background(rule: &Rule) -> Result<(), &'static str> {
    if rule.two_state().is_some() && !rule.alternates() {
        Ok(())
    } else {
        Err("two-state rules with a steady background")
    }
}

fn has_kernel(rule: &Rule) -> Result<(), &'static str> {
    if rule.two_state().is_some() || rule.family().has_diagram() {
        Ok(())
    } else {
        Err("rules on the 3x3 neighbourhood")
    }
}

fn build(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    let simd = setup.options.simd;
    Ok(match setup.rule.family().diagram() {
        Some(diagram) => Box::new(HashLife::<HashLifeSteps<ByteSquare>>::new(setup, ByteKernel::new(diagram, simd))?),
        None => Box::new(HashLife::<HashLifeSteps<BitSquare>>::new(setup, Kernel::new(setup.two_state_rule()?, simd))?),
    })
}
