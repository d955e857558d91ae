//! Running a part of the pattern by itself: to advance or rewind a piece, and to tell what makes up an object.
//!
//! No generation has one predecessor, so a rewind looks ahead for the cells to return, and takes the generation before
//! that. Whatever it proposes is run forward again, and is used only if it gives exactly the cells.

use std::time::Duration;

use num_bigint::BigUint;

use super::current::CurrentPattern;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Point;
use crate::edit::{Piece, Region, Vicinity, live_cells};
use crate::engine::{Options, Universe, registry};
use crate::pattern::{Blend, Cells, Pattern};
use crate::platform::control::Control;
use crate::rule::Rule;

/// The simulation does nothing else meanwhile, so it gives up after this long.
const PATIENCE: Duration = Duration::from_secs(3);
const LONGEST_REWOUND_PERIOD: u32 = 1024;
/// Most objects have short periods, so every cluster gets a short run before any gets a long one.
const OBJECT_PERIODS: [u32; 3] = [32, 64, 256];
const CONFIRMING_PERIODS: u64 = 4;
/// Cells this near to each other can share a neighbour.
const LEAST_GAP: i64 = 2;
/// The gaps that are bridged in turn, until a cluster returns when it is run by itself.
const OBJECT_GAPS: [i64; 6] = [LEAST_GAP, 3, 5, 8, 13, 16];
/// Only clusters of up to this many cells are run.
const MOST_OBJECT_CELLS: usize = 2000;
const MOST_REWOUND_PARTS: usize = 100;
/// How far from an object a click may be, in cells.
const CLICK_REACH: i64 = 4;

pub(super) struct Isolation {
    rule: Rule,
    generation: BigUint,
    options: Options,
    control: Control,
}

/// The first time that some cells are all back.
struct CellsReturn {
    /// One step earlier, and moved back by as far as they have travelled.
    before: Cells,
    /// What has come with them, such as a gun's glider.
    emitted: Cells,
}

impl Isolation {
    /// Its engines live in what the present one leaves of its share.
    pub(super) fn beside(current: &mut CurrentPattern) -> Result<Self> {
        let memory = current.spare_memory()?;
        Ok(Self {
            rule: current.rule().clone(),
            generation: current.generation().clone(),
            options: current.options().clone().with_memory(memory).with_threads(1),
            control: Control::default().within(PATIENCE),
        })
    }

    /// One step on, within any bounded grid.
    pub(super) fn advance_in_place(&self, cells: &Cells) -> Result<Cells> {
        self.advanced(cells, &self.rule, self.stride()).map_err(explained)
    }

    pub(super) fn advance_piece(&self, piece: &mut Piece) -> Result<()> {
        let cells = self.advanced(&piece.clip.cells, &self.rule.without_grid(), self.stride()).map_err(explained)?;
        piece.advance_to(cells, self.stride());
        Ok(())
    }

    pub(super) fn rewind_piece(&self, piece: &mut Piece) -> Result<()> {
        let cells = match piece.replay(self.stride(), &self.rule) {
            Some((base, generations)) => self.advanced(&base, &self.rule.without_grid(), generations),
            None => self.rewound(&piece.clip.cells),
        };
        piece.rewind_to(cells.map_err(explained)?, self.stride(), &self.rule);
        Ok(())
    }

    /// The smallest cluster near `cell` that returns by itself, or else the cells that are connected there.
    pub(super) fn object_at(&self, cells: &Cells, cell: &Point) -> Result<Option<Region>> {
        let live = live_cells(cells, &self.rule);
        let vicinity = Vicinity::around(&live, cell)?;
        let Some(start) = vicinity.nearest(CLICK_REACH) else { return Ok(None) };
        let mut clusters: Vec<_> =
            OBJECT_GAPS.into_iter().map_while(|gap| vicinity.cluster(start, gap, MOST_OBJECT_CELLS)).collect();
        clusters.dedup();
        // One that cannot be run is simply not known to return.
        let returns = |cluster: &Cells, period| {
            matches!(self.first_return(&live.blended(cluster, Blend::And), period), Ok(Some(_)))
        };
        let returning =
            OBJECT_PERIODS.into_iter().find_map(|period| clusters.iter().find(|cluster| returns(cluster, period)));
        let object = returning.cloned().or_else(|| vicinity.cluster(start, LEAST_GAP, usize::MAX));
        Ok(object.and_then(|object| {
            Some(Region::isolating(&object, object.bounds()?, &live.blended(&object, Blend::Subtract)))
        }))
    }

    /// A rule with B0 may run odd and even generations differently, and a part must stay in step with the rest.
    fn stride(&self) -> u64 {
        if self.rule.alternates() { 2 } else { 1 }
    }

    /// The rule in which [`live_cells`] run, on the plane.
    fn plain_rule(&self) -> Result<Rule> {
        let rule = self.rule.without_grid();
        if rule.lives_in_odd_states() { rule.with_marking(None) } else { Ok(rule) }
    }

    fn start(&self, cells: &Cells, rule: &Rule) -> Result<Universe> {
        let pattern = Pattern { rule: rule.clone(), generation: self.generation.clone(), ..cells.clone().into() };
        Universe::start(&pattern, registry::DEFAULT, &self.options)
    }

    fn run(&self, universe: &mut Universe, generations: u64) -> Result<Cells> {
        let target = universe.generation() + generations;
        universe.run_to(&target, &self.control, |_| {})?;
        Ok(universe.pattern()?.cells)
    }

    fn advanced(&self, cells: &Cells, rule: &Rule, generations: u64) -> Result<Cells> {
        self.run(&mut self.start(cells, rule)?, generations)
    }

    /// Under History and Super, the marks and the envelope stay as they are.
    fn rewound(&self, cells: &Cells) -> Result<Cells> {
        let live = live_cells(cells, &self.rule);
        let earlier = match self.predecessor(&live)? {
            Some(earlier) => Some(earlier),
            None => self.predecessor_of_parts(&live)?,
        };
        let earlier = earlier.ok_or_else(|| {
            Error::invalid("no earlier generation of the piece can be found: advance it, or the rest, instead")
        })?;
        if !self.rule.lives_in_odd_states() {
            return Ok(earlier);
        }
        let unborn = live.blended(&earlier, Blend::Subtract);
        let revived = earlier.blended(&live, Blend::Subtract);
        Ok(cells.blended(&unborn, Blend::Subtract).blended(&revived, Blend::Or))
    }

    fn predecessor(&self, cells: &Cells) -> Result<Option<Cells>> {
        let Some(CellsReturn { before, mut emitted }) = self.first_return(cells, LONGEST_REWOUND_PERIOD)? else {
            return Ok(None);
        };
        // What was emitted lay within a cell or two of where it is now.
        for _ in 0..2 {
            emitted = with_neighbors(&emitted);
            let candidate = before.blended(&emitted, Blend::Subtract);
            if self.leads_to(&candidate, cells)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// For objects that never return together, such as gliders on their way to a collision.
    fn predecessor_of_parts(&self, cells: &Cells) -> Result<Option<Cells>> {
        let mut rest = cells.clone();
        let mut candidate = Cells::default();
        for _ in 0..MOST_REWOUND_PARTS {
            self.control.check()?;
            let Some((x, y)) = rest.tree.occupied().cells()?.next() else {
                return Ok(self.leads_to(&candidate, cells)?.then_some(candidate));
            };
            let vicinity = Vicinity::around(&rest, &(&rest.anchor + &Point::new(x, y)))?;
            let Some(part) = vicinity.cluster((0, 0), LEAST_GAP, MOST_OBJECT_CELLS) else { break };
            let Some(earlier) = self.predecessor(&rest.blended(&part, Blend::And))? else { break };
            candidate = candidate.blended(&earlier, Blend::Or);
            rest = rest.blended(&part, Blend::Subtract);
        }
        Ok(None)
    }

    fn leads_to(&self, earlier: &Cells, cells: &Cells) -> Result<bool> {
        Ok(self.advanced(earlier, &self.plain_rule()?, self.stride())? == *cells)
    }

    /// Cells return if they reappear anywhere by themselves, or in their own place among others.
    fn first_return(&self, cells: &Cells, longest_period: u32) -> Result<Option<CellsReturn>> {
        let Some(home) = cells.bounds() else { return Ok(None) };
        let mut universe = self.start(cells, &self.plain_rule()?)?;
        let mut before = cells.clone();
        for steps in 1..=u64::from(longest_period) {
            self.control.check()?;
            let now = self.run(&mut universe, self.stride())?;
            let Some(bounds) = now.bounds() else { break };
            let way_back = &home.top_left() - &bounds.top_left();
            if now.moved(&way_back) == *cells {
                return Ok(Some(CellsReturn { before: before.moved(&way_back), emitted: Cells::default() }));
            }
            if holds(&now, cells) && self.keeps_returning(cells, steps * self.stride())? {
                return Ok(Some(CellsReturn { before, emitted: now.blended(cells, Blend::Subtract) }));
            }
            before = now;
        }
        Ok(None)
    }

    /// A shuttle without the blocks that tidy up after it also returns, but only until its debris is in the way.
    fn keeps_returning(&self, cells: &Cells, period: u64) -> Result<bool> {
        Ok(holds(&self.advanced(cells, &self.plain_rule()?, period * CONFIRMING_PERIODS)?, cells))
    }
}

fn holds(all: &Cells, part: &Cells) -> bool {
    all.blended(part, Blend::And) == *part
}

fn with_neighbors(cells: &Cells) -> Cells {
    let mut grown = cells.clone();
    for (x, y) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        grown = grown.blended(&grown.moved(&Point::new(x, y)), Blend::Or);
    }
    grown
}

fn explained(error: Error) -> Error {
    if error.kind() == ErrorKind::Interrupted {
        Error::limit("those cells take too long to run by themselves; nothing has changed")
    } else {
        error
    }
}
