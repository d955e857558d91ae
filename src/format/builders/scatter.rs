//! Building a tree from cells that come in any order.

use num_bigint::BigInt;

use super::span::{MOST_SPAN, span_too_large};
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::{limits, number};
use crate::pattern::{Cells, TreeBuilder};

/// Collects cells that may be anywhere on the plane, but are within [`MOST_SPAN`] of the first.
#[derive(Default)]
pub(crate) struct ScatterBuilder {
    tree: TreeBuilder,
    anchor: Point,
    /// The cell that runs are measured from, itself measured from the anchor.
    origin_x: i64,
    origin_y: i64,
}

impl ScatterBuilder {
    /// Measures later runs from `origin`.
    pub(crate) fn set_origin(&mut self, origin: &Point) -> Result<()> {
        if self.tree.leaf_count() == 0 {
            self.anchor = origin.clone();
        }
        let offset = origin - &self.anchor;
        self.origin_x = machine_offset(offset.x)?;
        self.origin_y = machine_offset(offset.y)?;
        Ok(())
    }

    /// Brings to life `length` cells from `(x, y)` to the right. All three are within [`MOST_SPAN`].
    pub(crate) fn add_live_run(&mut self, x: i64, y: i64, length: u64) -> Result<()> {
        let first_x = self.origin_x + x;
        let y = self.origin_y + y;
        if !(is_within_span(first_x) && is_within_span(y) && is_within_span(first_x + length as i64 - 1)) {
            return Err(span_too_large());
        }
        if self.tree.leaf_count() > limits::SCATTERED_LEAVES {
            let most = number::grouped(limits::SCATTERED_LEAVES);
            let message = format!("the pattern is too large: the limit in this format is {most} occupied 16x16 blocks");
            return Err(Error::limit(message));
        }
        for done in (0..length).step_by(64) {
            let past_the_end = (done + 64).saturating_sub(length);
            self.tree.set_bits(first_x + done as i64, y, u64::MAX >> past_the_end);
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Cells {
        Cells { tree: self.tree.finish().into(), anchor: self.anchor }
    }
}

fn is_within_span(offset: i64) -> bool {
    offset.unsigned_abs() < MOST_SPAN
}

fn machine_offset(offset: BigInt) -> Result<i64> {
    match i64::try_from(offset) {
        Ok(offset) if is_within_span(offset) => Ok(offset),
        _ => Err(span_too_large()),
    }
}
