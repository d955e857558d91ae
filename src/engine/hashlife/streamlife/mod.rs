//! `streamlife`: Adam P. Goucher's algorithm, for streams of ships that pass each other in opposite directions.
//!
//! HashLife meets every offset between two such streams as a new square, though they never touch. So here a square has
//! two [halves](super::halves): the ships that go one way along each axis, and all the rest.
//!
//! ```text
//!     \  \              rest              ships
//!    \ \  \            \                     \        Where both halves are only ships, going opposite ways on lanes
//!     \  \      =       \         +           \       that do not meet, each is advanced by itself.
//!      \  \              \                     \      Anywhere else the recursion is HashLife's, on both halves at once.
//! ```
//!
//! At the base level the halves are merged, stepped and sorted again. The sorting is a guess that affects only speed;
//! what makes the result exact is the test for halves that are apart, in `courses`.
//!
//! It wins on self-constructing machines, whose tapes are such streams. On all else it is HashLife with more to do.

mod courses;
mod sample;
mod ships;
#[cfg(test)]
mod tests;

use super::batch::{BatchScratch, Combination, leaves, prefetch_children};
use super::bit_leaf::BitSquare;
use super::halt::Halt;
use super::halves::{halves, key_of};
use super::leaf::QuadLeaf;
use super::steps::JumpSteps;
use crate::engine::node_store::{Interner, MOST_KEYS, NodeId, Nodes, StoreFull};
use crate::kernel::Kernel;
use crate::platform::control::Control;
use courses::CourseFinder;
pub(super) use sample::has_opposite_streams;
use ships::SortedStep;

pub(super) struct StreamLifeSteps {
    kernel: Kernel,
    scratch: BatchScratch<BitSquare>,
    /// The halves of the squares that a step was given, and of those that it has made.
    given: [Vec<NodeId>; 2],
    made: [Vec<NodeId>; 2],
    /// Of the squares that have ships.
    keys: Vec<[NodeId; 4]>,
    ids: Vec<NodeId>,
    /// Nodes whose courses have been worked out, which says when to look at the clock.
    courses_found: u64,
}

impl StreamLifeSteps {
    fn take_apart(&mut self, nodes: &Nodes<BitSquare>, batch: &[NodeId]) {
        let [rests, ships] = &mut self.given;
        rests.clear();
        ships.clear();
        for &square in batch {
            let both = halves(nodes, square);
            rests.push(both[0]);
            ships.push(both[1]);
        }
    }

    /// The squares whose halves are in `made`.
    fn join_made<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, BitSquare, SHARED>,
    ) -> Result<&[NodeId], StoreFull> {
        let [squares, ships] = &mut self.made;
        self.keys.clear();
        for (&rest, &ships) in squares.iter().zip(&*ships) {
            if !ships.is_empty() {
                self.keys.push(key_of([rest, ships]));
            }
        }
        self.ids.resize(self.keys.len(), NodeId::EMPTY);
        for (keys, ids) in self.keys.chunks(MOST_KEYS).zip(self.ids.chunks_mut(MOST_KEYS)) {
            interner.intern_all(keys, ids)?;
        }
        let with_ships = squares.iter_mut().zip(&*ships).filter(|(_, ships)| !ships.is_empty());
        for ((square, _), &id) in with_ships.zip(&self.ids) {
            *square = id;
        }
        Ok(squares)
    }
}

impl JumpSteps for StreamLifeSteps {
    type Leaf = BitSquare;

    const NAME: &str = "streamlife";
    const HAS_SHIPS: bool = true;

    fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            scratch: BatchScratch::new(),
            given: Default::default(),
            made: Default::default(),
            keys: Vec::new(),
            ids: Vec::new(),
            courses_found: 0,
        }
    }

    fn add_quarters<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, BitSquare, SHARED>,
        batch: &[NodeId],
        nines: &mut Vec<NodeId>,
    ) -> Result<(), StoreFull> {
        self.take_apart(interner.nodes(), batch);
        for (given, made) in self.given.iter().zip(&mut self.made) {
            made.clear();
            self.scratch.add_quarters(interner, given, made)?;
        }
        nines.extend_from_slice(self.join_made(interner)?);
        Ok(())
    }

    fn combine<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, BitSquare, SHARED>,
        how: Combination,
        parts: &[NodeId],
        level: u32,
    ) -> Result<&[NodeId], StoreFull> {
        let nodes = interner.nodes();
        self.ids.clear();
        for &part in parts {
            let result = nodes.branch(part).any_result();
            nodes.prefetch_branch(result);
            self.ids.push(result);
        }
        let results = std::mem::take(&mut self.ids);
        self.take_apart(nodes, &results);
        self.ids = results;
        for (given, made) in self.given.iter().zip(&mut self.made) {
            made.clear();
            made.extend_from_slice(self.scratch.combine(interner, how, given, level, |result| result)?);
        }
        self.join_made(interner)
    }

    fn step<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, BitSquare, SHARED>,
        batch: &[NodeId],
        generations: u32,
        _is_odd: bool,
    ) -> Result<&[NodeId], StoreFull> {
        let nodes = interner.nodes();
        self.take_apart(nodes, batch);
        let [rests, ships] = &self.given;
        prefetch_children(nodes, rests, BitSquare::BASE_LEVEL);
        prefetch_children(nodes, ships, BitSquare::BASE_LEVEL);
        let quadrants = |id: NodeId| (!id.is_empty()).then(|| leaves(nodes, nodes.branch(id).children()));
        for ((&rest, &ships), result) in rests.iter().zip(ships).zip(self.scratch.leaves.as_chunks_mut().0) {
            self.kernel.run(SortedStep { rest: quadrants(rest), ships: quadrants(ships), generations, result });
        }
        let results = self.scratch.intern_leaves(interner, 2 * batch.len())?;
        for (half, made) in self.made.iter_mut().enumerate() {
            made.clear();
            made.extend(results.iter().skip(half).step_by(2));
        }
        self.join_made(interner)
    }

    fn are_halves_apart<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, BitSquare, SHARED>,
        square: NodeId,
        level: u32,
        control: &Control,
    ) -> Result<bool, Halt> {
        let [rest, ships] = halves(interner.nodes(), square);
        if rest.is_empty() || ships.is_empty() {
            return Ok(false);
        }
        let mut finder = CourseFinder { interner, kernel: &mut self.kernel, control, found: &mut self.courses_found };
        finder.are_apart(rest, ships, level)
    }
}
