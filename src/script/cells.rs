//! One pattern as a script uses it: cell by cell, as a whole tree, and in an engine.
//!
//! Each of the three is brought up to date only when it is next needed. So a million `setcell`s touch no tree, and a loop of
//! `run`s never leaves its engine. A small pattern whose runs are very short is kept in a [`LeafField`] instead, which
//! serves for cells and for runs alike.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::leaf_field::{self, LeafField};
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, Point, Rect};
use crate::engine::{EngineKind, Options, Universe, registry};
use crate::pattern::{Blend, Cells, Leaf, Node, Pattern, StateLeaf, StateTree, Tree};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::rule::{Grid, Rule};

/// A layer's open leaves may take one part in this many of the bytes for cells.
const OPEN_LEAVES_DIVISOR: u64 = 64;
const OPEN_LEAF_BYTES: u64 = 2 * size_of::<OpenLeaf>() as u64;
/// Room for this many is kept when they are closed.
const KEPT_OPEN_LEAVES: usize = 16;
/// Measuring a tree walks it, so that is done only once it may have grown by one part in this many of the budget.
const MEASURING_DIVISOR: u64 = 64;
const LONGEST_SHORT_RUN: u32 = 1024;
const MOST_SMALL_LEAVES: u64 = 1024;
const QUICK_RUN: Duration = Duration::from_millis(5);
/// A field steps this many generations in about the time that it takes to load its cells into an engine.
const FIELD_GENERATIONS: u32 = 16;
/// A field does runs up to this length about as fast as a loaded engine, or faster.
const LONGEST_TINY_RUN: u32 = 3;
/// After this many of them in a row, it is worth taking a small pattern out of its engine.
const TINY_RUNS_TO_MOVE: u64 = 64;
const MOST_CELLS_TO_MOVE: u64 = 16 * leaf_field::MOST_LEAVES;

/// The bytes for the cells of all layers. Clones share them.
#[derive(Clone)]
pub(super) struct CellBudget {
    bytes: u64,
    used: Rc<Cell<u64>>,
}

impl CellBudget {
    pub(super) fn new(bytes: u64) -> Self {
        Self { bytes, used: Rc::default() }
    }
}

pub(super) struct LayerCells {
    pattern: Pattern,
    engine: Option<Universe>,
    /// Kept while it is out of date too, since compiling its rule takes longer than a run.
    field: Option<LeafField>,
    latest: LatestCopy,
    /// How many of the last runs were no longer than [`LONGEST_TINY_RUN`].
    tiny_runs: u64,
    /// The engine's, if it has been counted since the engine last ran.
    population: Option<BigUint>,
    /// Whether the last run took less than [`QUICK_RUN`].
    is_quick: bool,
    /// Leaves of the pattern's tree with a byte for each cell. They hold changes that it does not have yet.
    open_leaves: Vec<OpenLeaf>,
    places: FxHashMap<(i64, i64), usize>,
    /// The place of the one that was used last.
    last_place: usize,
    has_open_changes: bool,
    /// The pattern's anchor, for as long as leaves are open.
    anchor: (i64, i64),
    /// The cells that exist.
    area: Area,
    budget: CellBudget,
    /// The tree's size when it was last measured, and about how much it may have grown since.
    measured_bytes: u64,
    unmeasured_bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LatestCopy {
    Pattern,
    Engine,
    EngineAndPattern,
    /// With these two no leaves are open, and the pattern has the right generation.
    Field,
    FieldAndPattern,
}

struct OpenLeaf {
    /// Of its top left cell, in the tree.
    corner: (i64, i64),
    states: StateLeaf,
    is_changed: bool,
}

impl LayerCells {
    pub(super) fn new(pattern: Pattern, budget: &CellBudget) -> Self {
        Self {
            area: area_of(&pattern.rule),
            pattern,
            engine: None,
            field: None,
            latest: LatestCopy::Pattern,
            tiny_runs: 0,
            population: None,
            is_quick: true,
            open_leaves: Vec::new(),
            places: FxHashMap::default(),
            last_place: 0,
            has_open_changes: false,
            anchor: (0, 0),
            budget: budget.clone(),
            measured_bytes: 0,
            unmeasured_bytes: 0,
        }
    }

    pub(super) fn rule(&self) -> &Rule {
        &self.pattern.rule
    }

    pub(super) fn area(&self) -> Area {
        self.area
    }

    pub(super) fn generation(&self) -> &BigUint {
        match &self.engine {
            Some(engine) if self.latest == LatestCopy::Engine => engine.generation(),
            _ => &self.pattern.generation,
        }
    }

    pub(super) fn pattern(&mut self) -> Result<&Pattern> {
        if let Some(engine) = self.engine_if_ahead() {
            self.pattern = engine.pattern()?;
            self.latest = LatestCopy::EngineAndPattern;
        }
        self.write_field();
        self.write_open_changes();
        Ok(&self.pattern)
    }

    /// The field, if it has the present cells.
    #[inline]
    pub(super) fn field(&self) -> Option<&LeafField> {
        self.field.as_ref().filter(|_| self.is_in_field())
    }

    /// Any engine is kept, for its cache.
    pub(super) fn replace(&mut self, pattern: Pattern) {
        self.close_leaves();
        if pattern.cells.is_empty() {
            self.set_measured_bytes(0);
        }
        self.area = area_of(&pattern.rule);
        self.pattern = pattern;
        self.latest = LatestCopy::Pattern;
    }

    /// The cells in any state but 0, which is how Golly counts in History rules too.
    pub(super) fn population(&mut self) -> Result<BigUint> {
        if let Some(field) = self.field() {
            return Ok(field.population().into());
        }
        if self.rule().lives_in_odd_states() || self.latest != LatestCopy::Engine {
            return Ok(self.pattern()?.cells.population());
        }
        if self.population.is_none() {
            self.population = self.engine.as_mut().map(Universe::population).transpose()?;
        }
        Ok(self.population.clone().unwrap_or_default())
    }

    pub(super) fn bounds(&mut self) -> Result<Option<Rect>> {
        if let Some(field) = self.field() {
            return Ok(field.bounds().map(Rect::from));
        }
        match self.engine_if_ahead() {
            Some(engine) => engine.bounds(),
            None => Ok(self.pattern()?.bounds()),
        }
    }

    pub(super) fn is_empty(&mut self) -> Result<bool> {
        if let Some(field) = self.field() {
            return Ok(field.population() == 0);
        }
        match self.latest {
            LatestCopy::Engine if self.rule().lives_in_odd_states() => Ok(self.bounds()?.is_none()),
            LatestCopy::Engine => Ok(self.population()? == BigUint::ZERO),
            _ => Ok(self.pattern()?.cells.is_empty()),
        }
    }

    #[inline]
    pub(super) fn state(&mut self, x: i64, y: i64) -> Result<u8> {
        self.check_place(x, y)?;
        if let Some(field) = self.field() {
            return Ok(field.is_alive(x, y).into());
        }
        let (place, column, row) = self.locate(x, y)?;
        Ok(self.open_leaves[place].states.0[row][column])
    }

    /// Returns whether that changed the cell.
    #[inline]
    pub(super) fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<bool> {
        self.check_place(x, y)?;
        if self.is_in_field()
            && let Some(is_changed) = self.set_in_field(x, y, state)
        {
            return Ok(is_changed);
        }
        let (place, column, row) = self.locate(x, y)?;
        let leaf = &mut self.open_leaves[place];
        if leaf.states.0[row][column] == state {
            return Ok(false);
        }
        leaf.states.0[row][column] = state;
        leaf.is_changed = true;
        self.has_open_changes = true;
        Ok(true)
    }

    #[inline]
    pub(super) fn check_place(&self, x: i64, y: i64) -> Result<()> {
        if self.area.contains(x, y) { Ok(()) } else { Err(self.outside(x, y)) }
    }

    #[inline]
    pub(super) fn check_state(&self, state: i64) -> Result<u8> {
        if matches!(state, 0 | 1) { Ok(state as u8) } else { self.check_high_state(state) }
    }

    /// Does a whole run in the field, if that is the quickest way, and returns whether it has. Try it first for every run.
    pub(super) fn advance_in_field(
        &mut self,
        generations: &BigUint,
        kind: &'static EngineKind,
        options: &Options,
    ) -> Result<bool> {
        let generations = u32::try_from(generations).unwrap_or(u32::MAX);
        let is_tiny = generations <= LONGEST_TINY_RUN;
        self.tiny_runs = if is_tiny { self.tiny_runs + 1 } else { 0 };
        // An engine checks the limit on generations.
        let is_early = self.generation().bits() <= u64::BITS.into();
        if generations > FIELD_GENERATIONS || !is_early || kind != registry::DEFAULT {
            return Ok(false);
        }
        if let Some(field) = self.field() {
            if !is_tiny && field.generations_since_edit() >= FIELD_GENERATIONS.into() {
                return Ok(false);
            }
            if field.is_crowded() {
                self.leave_field();
            }
        }
        if !self.is_in_field() && self.is_worth_moving_to_field()? {
            self.move_to_field(options)?;
        }
        let is_in_field = self.is_in_field();
        let Some(field) = self.field.as_mut().filter(|_| is_in_field) else { return Ok(false) };
        field.advance(generations);
        self.pattern.generation += generations;
        self.latest = LatestCopy::Field;
        Ok(true)
    }

    /// Works toward generation `target` in an engine, until it is reached or `control` says to stop.
    pub(super) fn advance_toward(
        &mut self,
        target: &BigUint,
        kind: &'static EngineKind,
        options: &Options,
        control: &Control,
    ) -> Result<()> {
        self.leave_field();
        self.write_open_changes();
        let is_short = *target <= self.generation() + LONGEST_SHORT_RUN;
        if self.engine.as_ref().is_some_and(|engine| engine.kind() != kind) && !(is_short && self.is_quick) {
            self.release_engine()?;
        }
        let engine = match &mut self.engine {
            Some(engine) if self.latest != LatestCopy::Pattern => engine,
            slot => {
                let engine = loaded(slot.take(), &self.pattern, kind, options, is_short && self.is_quick)?;
                slot.insert(engine)
            }
        };
        let started = Instant::now();
        let outcome = engine.advance_toward(target, control);
        self.is_quick = started.elapsed() < QUICK_RUN;
        self.latest = LatestCopy::Engine;
        self.population = None;
        self.close_leaves();
        outcome
    }

    pub(super) fn release_engine(&mut self) -> Result<()> {
        if self.engine.is_some() {
            self.pattern()?;
            self.engine = None;
            self.latest = LatestCopy::Pattern;
        }
        Ok(())
    }

    /// Notes that the tree may have grown by this much, and fails if it has outgrown the budget.
    pub(super) fn note_growth(&mut self, bytes: u64) -> Result<()> {
        self.unmeasured_bytes += bytes;
        if self.unmeasured_bytes > self.budget.bytes / MEASURING_DIVISOR {
            self.set_measured_bytes(self.pattern.cells.tree.bytes());
            if self.budget.used.get() > self.budget.bytes {
                return Err(budget::exceeded("what the script has drawn", self.budget.bytes));
            }
        }
        Ok(())
    }

    fn set_measured_bytes(&mut self, bytes: u64) {
        self.budget.used.update(|used| used - self.measured_bytes + bytes);
        self.measured_bytes = bytes;
        self.unmeasured_bytes = 0;
    }

    fn check_high_state(&self, state: i64) -> Result<u8> {
        let states = self.rule().states();
        if !(0..states.into()).contains(&state) {
            return Err(Error::invalid(format!("{} has states 0 to {}, and no {state}", self.rule(), states - 1)));
        }
        Ok(state as u8)
    }

    fn engine_if_ahead(&mut self) -> Option<&mut Universe> {
        self.engine.as_mut().filter(|_| self.latest == LatestCopy::Engine)
    }

    #[inline]
    fn is_in_field(&self) -> bool {
        matches!(self.latest, LatestCopy::Field | LatestCopy::FieldAndPattern)
    }

    fn is_worth_moving_to_field(&mut self) -> Result<bool> {
        let must_load_anyway = self.latest == LatestCopy::Pattern || self.has_open_changes;
        Ok(must_load_anyway || (self.tiny_runs == TINY_RUNS_TO_MOVE && self.population()? <= MOST_CELLS_TO_MOVE.into()))
    }

    /// Does nothing if no field can take the rule and the cells.
    fn move_to_field(&mut self, options: &Options) -> Result<()> {
        let Some(rule) = self.rule().two_state().filter(|_| self.rule().grid().is_none()) else { return Ok(()) };
        let cells = &self.pattern()?.cells;
        let Some(anchor) = machine_anchor(cells).filter(|_| LeafField::can_hold(cells.tree.occupied())) else {
            return Ok(());
        };
        if self.field.as_ref().is_none_or(|field| field.rule() != rule) {
            self.field = LeafField::new(rule, options.simd);
        }
        if let Some(field) = &mut self.field {
            field.load(self.pattern.cells.tree.occupied(), anchor)?;
            self.latest = LatestCopy::FieldAndPattern;
            self.close_leaves();
        }
        Ok(())
    }

    /// Returns whether that changed the cell, or `None` if the field is crowded and has been left.
    fn set_in_field(&mut self, x: i64, y: i64, state: u8) -> Option<bool> {
        let Some(field) = self.field.as_mut().filter(|field| !field.is_crowded()) else {
            self.leave_field();
            return None;
        };
        let is_changed = field.set(x, y, state != 0);
        if is_changed {
            self.latest = LatestCopy::Field;
        }
        Some(is_changed)
    }

    fn write_field(&mut self) {
        if let Some(field) = self.field.as_ref().filter(|_| self.latest == LatestCopy::Field) {
            self.pattern.cells.tree = field.tree().into();
            self.latest = LatestCopy::FieldAndPattern;
        }
    }

    fn leave_field(&mut self) {
        if self.is_in_field() {
            self.write_field();
            self.latest = LatestCopy::Pattern;
        }
    }

    /// The place of a cell's open leaf, and its column and row there.
    #[inline(always)]
    fn locate(&mut self, x: i64, y: i64) -> Result<(usize, usize, usize)> {
        let [column, row] = [x - self.anchor.0, y - self.anchor.1];
        let corner = (column & !15, row & !15);
        if self.open_leaves.get(self.last_place).is_none_or(|leaf| leaf.corner != corner) {
            match self.places.get(&corner) {
                Some(&place) => self.last_place = place,
                None => return self.open_leaf(x, y),
            }
        }
        Ok((self.last_place, (column & 15) as usize, (row & 15) as usize))
    }

    #[cold]
    fn outside(&self, x: i64, y: i64) -> Error {
        match self.rule().grid() {
            Some(_) => Error::invalid(format!("the cell at {x}, {y} is outside the grid of {}", self.rule())),
            None => Error::limit(format!("the cell at {x}, {y} is too far out for a script")),
        }
    }

    #[inline(never)]
    fn open_leaf(&mut self, x: i64, y: i64) -> Result<(usize, usize, usize)> {
        if self.open_leaves.len() as u64 * OPEN_LEAF_BYTES > self.budget.bytes / OPEN_LEAVES_DIVISOR {
            self.write_open_changes();
            self.close_leaves();
            self.note_growth(0)?;
        }
        if self.open_leaves.is_empty() {
            self.pattern()?;
            (self.pattern.cells, self.anchor) = with_machine_anchor(&self.pattern.cells);
        }
        let corner = ((x - self.anchor.0) & !15, (y - self.anchor.1) & !15);
        let planes = Vec::from_iter(self.pattern.cells.tree.planes().map(|plane| plane.leaf_at(corner.0, corner.1)));
        self.last_place = self.open_leaves.len();
        self.places.insert(corner, self.last_place);
        self.open_leaves.push(OpenLeaf { corner, states: StateLeaf::from_planes(&planes), is_changed: false });
        self.locate(x, y)
    }

    fn write_open_changes(&mut self) {
        if !self.has_open_changes {
            return;
        }
        let changed = || self.open_leaves.iter().filter(|leaf| leaf.is_changed);
        let new = StateTree::from_leaves(changed().map(|leaf| (leaf.corner.0, leaf.corner.1, leaf.states)));
        let Cells { tree, .. } = &mut self.pattern.cells;
        *tree = if tree.is_empty() {
            new
        } else {
            let mask = Tree::from_leaves(changed().map(|leaf| (leaf.corner.0, leaf.corner.1, Leaf([u16::MAX; 16]))));
            tree.blended(&mask.into(), Blend::Subtract).blended(&new, Blend::Or)
        };
        for leaf in self.open_leaves.iter_mut().filter(|leaf| leaf.is_changed) {
            leaf.is_changed = false;
            // A leaf far from all others brings a branch for each level, but few bring more than this.
            self.unmeasured_bytes += 4 * Node::BYTES;
        }
        self.has_open_changes = false;
        self.latest = LatestCopy::Pattern;
    }

    /// Any changes in them are lost.
    fn close_leaves(&mut self) {
        if !self.open_leaves.is_empty() {
            self.open_leaves.clear();
            self.open_leaves.shrink_to(KEPT_OPEN_LEAVES);
            self.places.clear();
            self.places.shrink_to(KEPT_OPEN_LEAVES);
            self.has_open_changes = false;
        }
    }
}

impl Drop for LayerCells {
    fn drop(&mut self) {
        self.set_measured_bytes(0);
    }
}

/// The same cells, and their anchor. One that is far out is moved to the origin.
pub(super) fn with_machine_anchor(cells: &Cells) -> (Cells, (i64, i64)) {
    match machine_anchor(cells) {
        Some(anchor) => (cells.clone(), anchor),
        None => (cells.tree_at(&Point::default()).into(), (0, 0)),
    }
}

/// `None` if it is far out.
fn machine_anchor(cells: &Cells) -> Option<(i64, i64)> {
    let [x, y] = [&cells.anchor.x, &cells.anchor.y].map(i32::try_from);
    Some((x.ok()?.into(), y.ok()?.into()))
}

/// `old` with other cells if it is of the right kind, and else a new engine.
///
/// `auto` would spend longer on choosing than a small pattern's short run takes, so `tiles` stands in for it there.
fn loaded(
    old: Option<Universe>,
    pattern: &Pattern,
    kind: &'static EngineKind,
    options: &Options,
    is_short: bool,
) -> Result<Universe> {
    let is_small = pattern.cells.tree.leaf_count() <= MOST_SMALL_LEAVES && pattern.rule.two_state().is_some();
    if is_short
        && is_small
        && kind == registry::DEFAULT
        && let Ok(engine) = Universe::start(pattern, registry::find("tiles")?, options)
    {
        return Ok(engine);
    }
    match old.filter(|engine| engine.kind() == kind) {
        Some(mut engine) => engine.load(pattern).map(|()| engine),
        None => Universe::start(pattern, kind, options),
    }
}

fn area_of(rule: &Rule) -> Area {
    let reach = 1 << f64::MANTISSA_DIGITS;
    let plane = Area::new(-reach, -reach, 2 * reach, 2 * reach);
    rule.grid().map(Grid::area).and_then(|area| area.intersection(plane)).unwrap_or(plane)
}
