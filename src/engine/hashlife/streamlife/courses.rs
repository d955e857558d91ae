//! Proves that the two halves of a square cannot meet.
//!
//! A node *follows a course* if, one period on, every cell that it determines is as it was, moved along that course. The
//! rule is the same everywhere, so that then holds for each later period too, all the way to the node's result. A node
//! follows the courses that all nine of its quarters follow, since together they determine the same cells.
//!
//! Its cells therefore keep to the *lanes* that they touch in the first period. Two nodes on one axis with no lane in
//! common never have cells with a neighbour in common, so each runs as it would alone.

use super::ships::{self, AXES, BACKWARD, FORWARD, LANE_WIDTH, PERIOD, RowsAfter, SquareRows};
use crate::engine::hashlife::batch::{between, leaves};
use crate::engine::hashlife::bit_leaf::BitSquare;
use crate::engine::hashlife::halt::Halt;
use crate::engine::hashlife::leaf::QuadLeaf;
use crate::engine::node_store::{Interner, NodeId};
use crate::kernel::Kernel;
use crate::platform::control::Control;

/// A branch keeps its courses as its second count, with this bit to tell them from none being known.
const KNOWN: u16 = 1 << 8;
/// Nodes worked out between looks at the clock.
const POLL_NODES: u64 = 1024;

pub(super) struct CourseFinder<'a, 'store, const SHARED: bool> {
    pub interner: &'a mut Interner<'store, BitSquare, SHARED>,
    pub kernel: &'a mut Kernel,
    pub control: &'a Control,
    /// How many nodes this thread has worked out.
    pub found: &'a mut u64,
}

impl<const SHARED: bool> CourseFinder<'_, '_, SHARED> {
    /// Whether `rest` only goes backward along some axis, and `ships` only forward, on other lanes.
    pub(super) fn are_apart(&mut self, rest: NodeId, ships: NodeId, level: u32) -> Result<bool, Halt> {
        let mut axes = (self.courses(rest, level)? & BACKWARD) >> AXES.len();
        if axes != 0 {
            axes &= self.courses(ships, level)? & FORWARD;
        }
        for axis in 0..AXES.len() {
            if axes >> axis & 1 == 1 && self.lanes(rest, level, axis)? & self.lanes(ships, level, axis)? == 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn courses(&mut self, id: NodeId, level: u32) -> Result<u8, Halt> {
        if id.is_empty() {
            return Ok(FORWARD | BACKWARD);
        }
        let branch = self.interner.nodes().branch(id);
        let known = branch.cached_second_count();
        if known != 0 {
            return Ok(known as u8);
        }
        let courses =
            if level == BitSquare::BASE_LEVEL { self.base_courses(id) } else { self.courses_of_quarters(id, level)? };
        branch.cache_second_count(KNOWN | u16::from(courses));
        self.count_found()?;
        Ok(courses)
    }

    /// Out of line, to keep the rows out of every frame of the recursion.
    #[inline(never)]
    fn base_courses(&mut self, id: NodeId) -> u8 {
        ships::courses(&self.rows_after(id, 0), &self.rows_after(id, PERIOD))
    }

    /// The children come first, since they need no lookup and most nodes are not ships.
    fn courses_of_quarters(&mut self, id: NodeId, level: u32) -> Result<u8, Halt> {
        let mut courses = FORWARD | BACKWARD;
        for child in self.interner.nodes().branch(id).children() {
            courses &= self.courses(child, level - 1)?;
            if courses == 0 {
                return Ok(0);
            }
        }
        for quarter in self.inner_quarters(id)? {
            courses &= self.courses(quarter, level - 1)?;
        }
        Ok(courses)
    }

    /// Counted from the node's top left cell. Only the empty node has none.
    fn lanes(&mut self, id: NodeId, level: u32, axis: usize) -> Result<u32, Halt> {
        if id.is_empty() {
            return Ok(0);
        }
        // A branch has no room for lanes, so they are kept as the population of another, whose key is the node and axis.
        let tag_if = |bit: usize| if axis & bit == 0 { NodeId::EMPTY } else { NodeId::TAG };
        let record = self.interner.intern(&[id, tag_if(1), tag_if(2), NodeId::TAG])?;
        let record = self.interner.nodes().branch(record);
        if record.cached_population() != 0 {
            return Ok(record.cached_population());
        }
        let lanes = if level == BitSquare::BASE_LEVEL {
            self.base_lanes(id, axis)
        } else {
            self.lanes_of_quarters(id, level, axis)?
        };
        record.cache_population(lanes);
        self.count_found()?;
        Ok(lanes)
    }

    #[inline(never)]
    fn base_lanes(&mut self, id: NodeId, axis: usize) -> u32 {
        ships::lanes(axis, |generations| self.rows_after(id, generations))
    }

    fn lanes_of_quarters(&mut self, id: NodeId, level: u32, axis: usize) -> Result<u32, Halt> {
        let [nw, ne, sw, se] = self.interner.nodes().branch(id).children();
        let [north, west, middle, east, south] = self.inner_quarters(id)?;
        // From a side of 1,024 on, quarters are a whole number of turns apart.
        let lanes_between_quarters = (1 << (level.min(10) - 2)) / LANE_WIDTH;
        let mut lanes = 0;
        for (at, quarter) in (0..).zip([nw, north, ne, west, middle, east, sw, south, se]) {
            let offset = ships::across(axis, at % 3, at / 3) * lanes_between_quarters;
            lanes |= self.lanes(quarter, level - 1, axis)?.rotate_left(offset.rem_euclid(32) as u32);
        }
        Ok(lanes)
    }

    fn inner_quarters(&mut self, id: NodeId) -> Result<[NodeId; 5], Halt> {
        let mut quarters = [NodeId::EMPTY; 5];
        self.interner.intern_all(&between(self.interner.nodes(), id), &mut quarters)?;
        Ok(quarters)
    }

    fn rows_after(&mut self, id: NodeId, generations: u32) -> SquareRows {
        let nodes = self.interner.nodes();
        self.kernel.run(RowsAfter { quadrants: leaves(nodes, nodes.branch(id).children()), generations })
    }

    /// What has been worked out is kept, so a stopped search resumes where it was.
    fn count_found(&mut self) -> Result<(), Halt> {
        *self.found += 1;
        if self.found.is_multiple_of(POLL_NODES) && self.control.should_stop() { Err(Halt::Stopped) } else { Ok(()) }
    }
}
