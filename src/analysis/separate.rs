//! Cutting a pattern into groups that cannot have affected each other.
//!
//! The *envelope* is every cell that lived while the pattern was watched. Two cells share a neighbour only if they are
//! within two steps of each other, so parts of the envelope that are further apart ran exactly as they would alone.

use rustc_hash::FxHashMap;

use super::orbit::{Cell, Object, Orbits};
use super::run::{Time, poll};
use crate::base::error::Result;
use crate::pattern::{Leaf, Tree};
use crate::rule::Grid;

/// A set of cells that can change.
#[derive(Clone, Default)]
pub(super) struct Bitmap(FxHashMap<Cell, Leaf>);

impl Bitmap {
    fn of(tree: &Tree) -> Result<Self> {
        let mut bitmap = Self::default();
        bitmap.add(tree)?;
        Ok(bitmap)
    }

    pub(super) fn add(&mut self, tree: &Tree) -> Result<()> {
        for (x, y, leaf) in tree.leaves()? {
            let rows = &mut self.0.entry((x >> Leaf::LEVEL, y >> Leaf::LEVEL)).or_default().0;
            rows.iter_mut().zip(leaf.0).for_each(|(row, cells)| *row |= cells);
        }
        Ok(())
    }

    fn contains(&self, (x, y): Cell) -> bool {
        let leaf = self.0.get(&(x >> Leaf::LEVEL, y >> Leaf::LEVEL));
        leaf.is_some_and(|leaf| leaf.0[(y & 15) as usize] >> (x & 15) & 1 == 1)
    }

    /// Removes a cell, and tells whether it was there.
    fn take(&mut self, (x, y): Cell) -> bool {
        let Some(leaf) = self.0.get_mut(&(x >> Leaf::LEVEL, y >> Leaf::LEVEL)) else { return false };
        let (row, bit) = (&mut leaf.0[(y & 15) as usize], 1 << (x & 15));
        std::mem::replace(row, *row & !bit) & bit != 0
    }
}

/// A pattern as objects that each run by themselves.
#[derive(Default)]
pub(super) struct Ash {
    /// When the objects were found: an even time.
    pub found: Time,
    pub objects: Vec<Object>,
    /// On a bounded grid, the groups that need its edges to stay as they are.
    pub held_by_edge: Vec<Vec<Cell>>,
}

impl Ash {
    /// The objects' age at `time`.
    pub(super) fn age(&self, time: Time) -> i64 {
        time as i64 - self.found as i64
    }

    pub(super) fn tree_at(&self, time: Time) -> Tree {
        self.objects.iter().flat_map(|object| object.cells_at(self.age(time))).collect()
    }
}

/// A generation, and an envelope that covers it and the `window` generations that follow it.
pub(super) struct Exposure {
    pub time: Time,
    pub cells: Tree,
    pub envelope: Bitmap,
    pub window: u64,
}

impl Exposure {
    /// All the cells as one object.
    pub(super) fn whole(&self, orbits: &mut Orbits<'_>) -> Result<Option<Ash>> {
        let object = orbits.object(&self.cells.cells()?.collect::<Vec<_>>(), self.window)?;
        Ok(object.map(|object| Ash { found: self.time, objects: vec![object], ..Ash::default() }))
    }

    /// The objects; `None` if, on the unbounded plane, some group does not return within the window.
    pub(super) fn separate(&self, grid: Option<Grid>, orbits: &mut Orbits<'_>) -> Result<Option<Ash>> {
        let resolve = |(x, y): Cell| grid.map_or(Some((x, y)), |grid| grid.resolve(x, y));
        let (live, mut unvisited) = (Bitmap::of(&self.cells)?, self.envelope.clone());
        let mut ash = Ash { found: self.time, ..Ash::default() };
        for seed in self.cells.cells()? {
            if !unvisited.take(seed) {
                continue;
            }
            // Positions run on past a joined edge, so that an object that lies across it keeps its shape.
            let (mut pending, mut group) = (vec![seed], Vec::new());
            for visits in 0u64.. {
                let Some((x, y)) = pending.pop() else { break };
                if visits % 4096 == 0 {
                    poll(orbits.control)?;
                }
                if resolve((x, y)).is_some_and(|cell| live.contains(cell)) {
                    group.push((x, y));
                }
                let near = (0..25).map(|index| (x + index % 5 - 2, y + index / 5 - 2));
                pending.extend(near.filter(|&near| resolve(near).is_some_and(|cell| unvisited.take(cell))));
            }
            let was_seen = |object: &Object| {
                let mut cells = (0..object.orbit.motion.period as i64).flat_map(|age| object.cells_at(age));
                cells.all(|cell| resolve(cell).is_some_and(|cell| self.envelope.contains(cell)))
            };
            match orbits.object(&group, self.window)? {
                Some(object) if grid.is_none() || was_seen(&object) => ash.objects.push(object),
                _ if grid.is_some() => ash.held_by_edge.push(group),
                _ => return Ok(None),
            }
        }
        Ok(Some(ash))
    }
}
