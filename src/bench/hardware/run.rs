//! What the parts share: soups, timed runs, comparing their cells, and finding the size that the time allows.

use std::ops::RangeInclusive;

use super::time_share::TimeShare;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Point;
use crate::engine::{Figure, Options, Universe};
use crate::pattern::{Cells, Pattern, Tree};
use crate::platform::arena;
use crate::platform::clock::Instant;

/// Four times the cells take four times as long, and more once they outgrow a cache.
const COST_OF_DOUBLING: u32 = 5;

/// A half-full soup about the origin, so that it fills a grid of the same size.
pub(super) fn soup(width: u64, height: u64, rule: &str) -> Result<Pattern> {
    let corner = Point::new(-(width as i64 / 2), -(height as i64 / 2));
    let tree = Tree::soup(width, height, 0.5, 1)?.shifted(&corner);
    Ok(Pattern::from(Cells::from(tree)).with_rule(rule.parse()?))
}

pub(super) fn torus_soup(side: u64, rule: &str) -> Result<Pattern> {
    soup(side, side, &format!("{rule}:T{side},{side}"))
}

/// The engine that the others are held to.
pub(super) fn on_processor(pattern: &Pattern, options: &Options) -> Result<Universe> {
    Universe::with_engine(pattern, "tiles", options)
}

/// Returns the seconds that it took, with any wait for the device.
pub(super) fn advance(universe: &mut Universe, generations: u64, time: &TimeShare) -> Result<f64> {
    let target = universe.generation() + generations;
    let began = Instant::now();
    universe.run_to(&target, &time.control, |_| {})?;
    Ok(began.elapsed().as_secs_f64())
}

/// Fails unless the universe has the cells of `expected`.
pub(super) fn compare(universe: &mut Universe, expected: &Pattern) -> Result<()> {
    if universe.pattern()?.cells != expected.cells {
        return Err(wrong(universe, "cells"));
    }
    if universe.population()? != expected.population() || universe.bounds()? != expected.bounds() {
        return Err(wrong(universe, "population or bounds"));
    }
    Ok(())
}

pub(super) fn wrong(universe: &Universe, what: &str) -> Error {
    Error::invalid(format!("{} has the wrong {what} at generation {}", universe.engine_label(), universe.generation()))
}

/// A figure from the engine's legend.
pub(super) fn figure(universe: &Universe, label: &str) -> Option<Figure> {
    universe.stats().figures.into_iter().find(|figure| figure.0 == label).map(|figure| figure.1)
}

/// Whether a measurement failed only for want of time or memory.
pub(super) fn is_shortage(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::OutOfMemory)
}

/// A measurement at the largest size that could be had.
pub(super) struct LargestRun<T> {
    pub result: T,
    /// Why that is less than was asked for.
    pub shortage: Option<Error>,
}

/// Measures at ever doubled sides while the next should end in time. That costs a third more than the last alone, and
/// assumes nothing about the machine.
pub(super) fn at_largest_side<T>(
    sides: RangeInclusive<u64>,
    time: &TimeShare,
    mut measure: impl FnMut(u64) -> Result<T>,
) -> Result<LargestRun<T>> {
    time.control.check()?;
    let mut side = *sides.start();
    let mut began = Instant::now();
    let mut result = measure(side)?;
    while side < *sides.end() {
        if began.elapsed() * COST_OF_DOUBLING > time.left() {
            return Ok(LargestRun { result, shortage: Some(Error::new(ErrorKind::Interrupted, "out of time")) });
        }
        side *= 2;
        began = Instant::now();
        let outcome = measure(side);
        arena::release_freed_heap();
        match outcome {
            Ok(larger) => result = larger,
            Err(error) if is_shortage(&error) => return Ok(LargestRun { result, shortage: Some(error) }),
            Err(error) => return Err(error),
        }
    }
    Ok(LargestRun { result, shortage: None })
}
