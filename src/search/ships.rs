//! Ships that have been lifted off the grid, and move by arithmetic until they come near anything.
//!
//! A ship here is any group of cells that returns in another place, so it may be a whole flotilla.

use std::rc::Rc;

use super::cache::BoundedCache;
use super::catalog::{GroupContents, ObjectCatalog, SoupObjects, bounds_of};
use super::grid::Cell;
use super::round::{ActiveGrid, BoardOverflow, ROUND_GENERATIONS};
use super::shape::ClusterShape;
use crate::analysis::{INTERACTION_RANGE, Motion, Periodic, StateCell, positions};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::kernel::Kernel;
use crate::platform::control::Control;

/// A ship with a longer period stays on the grid.
const LONGEST_PERIOD: u64 = 256;
/// Shapes up to this many cells across and down come up so often that those which are no ship are remembered too.
pub(super) const SMALL_SHAPE: i64 = 8;
/// How many of those are remembered, as a power of two.
const JUNK_SLOT_BITS: u32 = 16;
const SHIP_CACHE_BYTES: usize = 2 << 20;
/// Velocities are in cells a round, with this many bits of fraction.
const FRACTION_BITS: u32 = 32;
const NEVER: u64 = u64::MAX;

/// Where nothing is pending, an odd generation reaches one cell beyond the even one that the grid holds.
const ASH_RANGE: i64 = INTERACTION_RANGE + 1;
/// A pending block's changes begin two generations into a round, and matter until its last but one.
const PENDING_RANGE: i64 = INTERACTION_RANGE + ROUND_GENERATIONS as i64 - 3;

/// A ship in one phase and orientation. Positions are relative to that phase's top left corner.
pub(super) struct ShipKind {
    phases: Vec<Vec<Cell>>,
    motion: Motion,
    velocity: [i64; 2],
    /// Moved by [`travel`], it holds the ship all through any round.
    hull: Area,
    contents: GroupContents,
}

impl ShipKind {
    fn new(ship: &Periodic, contents: GroupContents) -> Self {
        let motion = ship.motion();
        let first = bounds_of(positions(&ship.phases()[0]));
        let from_corner =
            |phase: &Vec<StateCell>| positions(phase).map(|(x, y)| (x - first.left, y - first.top)).collect();
        // Rounded up, it gives the exact distance, rounded down, for far more rounds than a soup has.
        let velocity = [motion.dx, motion.dy]
            .map(|cells| -((-cells * ROUND_GENERATIONS as i64) << FRACTION_BITS).div_euclid(motion.period as i64));
        let phases = ship.phases().iter().map(from_corner).collect();
        let mut kind = Self { phases, motion, velocity, hull: Area::new(0, 0, 1, 1), contents };
        for generation in 0..motion.period * ROUND_GENERATIONS {
            let [dx, dy] = travel(velocity, generation / ROUND_GENERATIONS);
            kind.hull = kind.hull.union(bounds_of(kind.cells_at(generation, (-dx, -dy))));
        }
        kind
    }

    fn cells_at(&self, generation: u64, (left, top): Cell) -> Vec<Cell> {
        let Motion { period, dx, dy } = self.motion;
        let periods = (generation / period) as i64;
        let phase = &self.phases[(generation % period) as usize];
        phase.iter().map(|&(x, y)| (left + x + periods * dx, top + y + periods * dy)).collect()
    }
}

/// The whole cells that a velocity covers in so many rounds.
#[inline(always)]
fn travel(velocity: [i64; 2], rounds: u64) -> [i64; 2] {
    velocity.map(|speed| (speed * rounds as i64) >> FRACTION_BITS)
}

#[inline(always)]
fn moved(area: Area, [dx, dy]: [i64; 2]) -> Area {
    Area::new(area.left + dx, area.top + dy, area.width(), area.height())
}

/// Tells which shapes are ships.
pub(super) struct ShipRecognizer {
    /// By a shape's rows.
    ships: BoundedCache<Box<[u64]>, Rc<ShipKind>>,
    /// Small shapes that are no ship, a byte to a row. Each has only one slot, which the latest takes.
    junk: Box<[u64]>,
}

impl ShipRecognizer {
    pub(super) fn new() -> Self {
        Self { ships: BoundedCache::new(SHIP_CACHE_BYTES), junk: vec![0; 1 << JUNK_SLOT_BITS].into() }
    }

    #[inline]
    pub(super) fn recognize(
        &mut self,
        shape: &ClusterShape,
        kernel: &mut Kernel,
        catalog: &mut ObjectCatalog,
        control: &Control,
    ) -> Result<Option<Rc<ShipKind>>> {
        let packed = shape.rows().iter().fold(0, |packed, row| packed << 8 | row);
        let slot = (packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - JUNK_SLOT_BITS)) as usize;
        let is_small = shape.size() <= SMALL_SHAPE;
        if is_small && self.junk[slot] == packed {
            return Ok(None);
        }
        if let Some(kind) = self.ships.get(shape.rows()) {
            return Ok(Some(Rc::clone(kind)));
        }
        if shape.is_ship(LONGEST_PERIOD, kernel)
            && let Some(ship) = catalog.analyzer.follow(&shape.cells(), LONGEST_PERIOD, control)?
        {
            let kind = Rc::new(ShipKind::new(&ship, catalog.contents(&ship, control)?));
            let bytes = kind.phases.iter().map(|phase| size_of_val(&phase[..])).sum();
            return Ok(Some(Rc::clone(self.ships.insert(shape.rows().into(), kind, bytes))));
        }
        if is_small {
            self.junk[slot] = packed;
        }
        Ok(None)
    }
}

struct LiftedShip {
    kind: Rc<ShipKind>,
    /// The round at whose start it was lifted, and where its top left corner was.
    lifted: u64,
    corner: Cell,
    /// It comes near no other lifted ship before this round.
    meeting: u64,
}

impl LiftedShip {
    /// Around it, all through a round.
    #[inline(always)]
    fn hull(&self, round: u64) -> Area {
        let [dx, dy] = travel(self.kind.velocity, round - self.lifted);
        moved(self.kind.hull, [self.corner.0 + dx, self.corner.1 + dy])
    }

    fn cells(&self, round: u64) -> Vec<Cell> {
        self.kind.cells_at((round - self.lifted) * ROUND_GENERATIONS, self.corner)
    }

    /// The first round from `round` on in which the two may be near each other.
    fn meeting_with(&self, other: &Self, round: u64) -> u64 {
        let velocities = [self.kind.velocity, other.kind.velocity];
        let has_fraction = velocities.as_flattened().iter().any(|speed| speed % (1 << FRACTION_BITS) != 0);
        let own = self.hull(round).grown(INTERACTION_RANGE + if has_fraction { 2 } else { 0 });
        let theirs = other.hull(round);
        let (mut first, mut last) = (0, i64::MAX);
        for (speed, least, most) in [
            (velocities[0][0] - velocities[1][0], theirs.left - own.right, theirs.right - own.left),
            (velocities[0][1] - velocities[1][1], theirs.top - own.bottom, theirs.bottom - own.top),
        ] {
            // They overlap on this axis while least < speed * rounds < most.
            let (speed, least, most) = if speed < 0 { (-speed, -most, -least) } else { (speed, least, most) };
            if most <= 0 || (speed == 0 && least >= 0) {
                return NEVER;
            }
            if speed > 0 {
                first = first.max((least << FRACTION_BITS).div_euclid(speed) + 1);
                last = last.min(((most << FRACTION_BITS) - 1) / speed);
            }
        }
        if first <= last { round + first as u64 } else { NEVER }
    }
}

/// The lifted ships of one soup.
#[derive(Default)]
pub(super) struct Fleet {
    ships: Vec<LiftedShip>,
}

impl Fleet {
    pub(super) fn clear(&mut self) {
        self.ships.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.ships.len()
    }

    /// Lifts `shape`, a ship of that kind, if nothing else is near. It is all that lives within two cells of the blocks
    /// of `woken`, which are then pending no longer. Returns whether it did.
    pub(super) fn lift(
        &mut self,
        kind: Rc<ShipKind>,
        shape: &ClusterShape,
        woken: Area,
        round: u64,
        grid: &mut ActiveGrid,
    ) -> bool {
        let mut ship = LiftedShip { kind, lifted: round, corner: (shape.area.left, shape.area.top), meeting: NEVER };
        let hull = ship.hull(round);
        if grid.pending.touches_apart_from(hull.grown(PENDING_RANGE), woken) {
            return false;
        }
        ship.meeting = self.ships.iter().map(|other| ship.meeting_with(other, round)).min().unwrap_or(NEVER);
        shape.flip_in(&mut grid.cells);
        if ship.meeting <= round + 1 || is_near_ash(hull, grid) {
            shape.flip_in(&mut grid.cells);
            return false;
        }
        grid.pending.remove_area(woken);
        if ship.meeting != NEVER {
            for other in &mut self.ships {
                other.meeting = other.meeting.min(ship.meeting_with(other, round));
            }
        }
        self.ships.push(ship);
        true
    }

    /// Puts back each ship that something could disturb in this round.
    #[inline]
    pub(super) fn land_endangered(&mut self, round: u64, grid: &mut ActiveGrid) -> Result<(), BoardOverflow> {
        let mut index = 0;
        while index < self.ships.len() {
            let hull = self.ships[index].hull(round);
            let surroundings = hull.grown(PENDING_RANGE);
            let is_near_grid = surroundings.intersection(grid.extent).is_some()
                && (grid.pending.touches(surroundings) || is_near_ash(hull, grid));
            if is_near_grid || (self.ships[index].meeting <= round && self.is_meeting_now(index, round)) {
                self.land(index, round, grid)?;
                // It may now endanger those that were safe.
                index = 0;
            } else {
                index += 1;
            }
        }
        Ok(())
    }

    /// The ship that it was due to meet may have landed since.
    fn is_meeting_now(&mut self, index: usize, round: u64) -> bool {
        let ship = &self.ships[index];
        let others = self.ships[..index].iter().chain(&self.ships[index + 1..]);
        let meeting = others.map(|other| ship.meeting_with(other, round)).min().unwrap_or(NEVER);
        self.ships[index].meeting = meeting;
        meeting == round
    }

    fn land(&mut self, index: usize, round: u64, grid: &mut ActiveGrid) -> Result<(), BoardOverflow> {
        let cells = self.ships[index].cells(round);
        grid.wake(bounds_of(cells.iter().copied()))?;
        for (x, y) in cells {
            grid.cells.flip_row(x, y, 1);
        }
        self.ships.swap_remove(index);
        Ok(())
    }

    /// Whether from this round on no ship will ever come near `extent` or another ship.
    #[inline]
    pub(super) fn has_escaped(&self, round: u64, extent: Area) -> bool {
        self.ships.iter().all(|ship| {
            let hull = ship.hull(round).grown(ASH_RANGE);
            let [across, down] = ship.kind.velocity;
            let is_beyond = (across >= 0 && hull.left >= extent.right)
                || (across <= 0 && hull.right <= extent.left)
                || (down >= 0 && hull.top >= extent.bottom)
                || (down <= 0 && hull.bottom <= extent.top);
            is_beyond && ship.meeting == NEVER
        })
    }

    pub(super) fn add_objects(&self, found: &mut SoupObjects) {
        for ship in &self.ships {
            found.add(&ship.kind.contents);
        }
    }

    pub(super) fn cells(&self, round: u64) -> impl Iterator<Item = Cell> {
        self.ships.iter().flat_map(move |ship| ship.cells(round))
    }
}

#[inline(always)]
fn is_near_ash(hull: Area, grid: &ActiveGrid) -> bool {
    hull.grown(ASH_RANGE).intersection(grid.extent).is_some_and(|near| !grid.cells.is_empty_in(near))
}
