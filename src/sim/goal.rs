//! Going to one generation: by running on, or by replaying from a checkpoint.

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::Notice;
use super::document::Document;
use super::timeline::Checkpoint;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::number::approximately;
use crate::engine::{Universe, registry};
use crate::pattern::{Cells, Pattern};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::rule::{Grid, Topology};

/// Going back by one leaves checkpoints this far before the target, since the user will likely go further.
const WAYPOINTS: [u32; 2] = [16, 256];

pub(super) struct Goal {
    pub target: BigUint,
    pub began: Instant,
    from: BigUint,
    route: Route,
    /// Generations to keep on the way, the nearest last.
    waypoints: Vec<BigUint>,
    /// Whether the generations past the target were run by mistake, and should leave the timeline.
    is_end: bool,
}

enum Route {
    Onward,
    /// A replay that has not chosen its checkpoint yet, so that scrubbing past it costs nothing.
    Unplanned,
    /// A replay in the present engine.
    InPlace,
    /// A replay of what the present engine did not run, and so might run differently or far more slowly.
    Aside(Box<Understudy>),
}

impl Goal {
    pub(super) fn onward(from: BigUint, target: BigUint) -> Self {
        Self { target, began: Instant::now(), from, route: Route::Onward, waypoints: Vec::new(), is_end: false }
    }

    /// `target` is on the timeline.
    pub(super) fn replay(target: BigUint) -> Self {
        Self { route: Route::Unplanned, ..Self::onward(target.clone(), target) }
    }

    /// Takes back a run that has passed its [`Stop`].
    pub(super) fn end_of_run(target: BigUint) -> Self {
        Self { is_end: true, ..Self::replay(target) }
    }

    pub(super) fn one_back(target: BigUint) -> Self {
        let waypoints = WAYPOINTS.into_iter().filter_map(|gap| target.checked_sub(&gap.into())).collect();
        Self { waypoints, ..Self::replay(target) }
    }

    pub(super) fn is_replay(&self) -> bool {
        !matches!(self.route, Route::Onward)
    }

    pub(super) fn share_done(&self, generation: &BigUint) -> f64 {
        let reached = if let Route::Aside(aside) = &self.route { aside.universe.generation() } else { generation };
        let since_start = |generation: &BigUint| approximately(&generation.checked_sub(&self.from).unwrap_or_default());
        (since_start(reached) / since_start(&self.target).max(1.0)).min(1.0)
    }

    /// Works until `control` says to stop. Returns whether the document has arrived.
    pub(super) fn pursue(&mut self, document: &mut Document, control: &Control) -> Result<bool> {
        loop {
            let stop = self.waypoints.last().unwrap_or(&self.target).clone();
            let reached = match &mut self.route {
                Route::Unplanned => {
                    self.plan(document)?;
                    continue;
                }
                Route::Onward => {
                    document.advance(&stop, control)?;
                    document.host.generation()
                }
                Route::InPlace if stop == *document.host.generation() => &stop,
                Route::InPlace => {
                    document.step(&stop, control)?;
                    document.host.generation()
                }
                Route::Aside(aside) => {
                    aside.universe.advance_toward(&stop, control)?;
                    aside.universe.generation()
                }
            };
            if *reached < stop {
                return Ok(false);
            }
            let aside = if let Route::Aside(aside) = &mut self.route { Some(aside.pattern()?) } else { None };
            if self.waypoints.pop().is_none() {
                aside.into_iter().for_each(|pattern| document.host.set(pattern));
                if self.is_end {
                    document.timeline.end_at(&self.target);
                }
                return Ok(true);
            }
            let pattern = aside.map_or_else(|| document.host.pattern(), Ok)?;
            document.keep(pattern);
        }
    }

    fn plan(&mut self, document: &mut Document) -> Result<()> {
        document.depart("rewind")?;
        let checkpoint = document.timeline.before(&self.target).clone();
        self.from = checkpoint.pattern.generation.clone();
        self.route = Route::InPlace;
        if self.from == self.target {
            document.host.set(checkpoint.pattern);
        } else if checkpoint.engine == Some(document.host.kind().name) {
            if (&self.from..=&self.target).contains(&document.host.generation()) {
                self.from = document.host.generation().clone();
            } else {
                document.host.set(checkpoint.pattern.clone());
            }
            document.host.load()?;
            if document.host.board() != checkpoint.board {
                self.route = Route::Aside(Box::new(Understudy::new(&checkpoint, document)?));
            }
        } else {
            self.route = Route::Aside(Box::new(Understudy::new(&checkpoint, document)?));
        }
        self.waypoints.retain(|waypoint| *waypoint > self.from);
        Ok(())
    }
}

/// A generation at which runs pause, for as long as the timeline lasts.
pub(crate) struct Stop {
    pub timeline: u64,
    pub generation: BigUint,
    pub notice: Notice,
    /// Where the run that is to be stopped began. `None` once it has been, so that the user can run on.
    pub run_start: Option<BigUint>,
}

impl Stop {
    /// Where a run that has come to `generation` is to end, if it is to: it may have passed the stop unknowing.
    pub(super) fn check(&mut self, generation: &BigUint) -> Option<(BigUint, Notice)> {
        if *generation < self.generation {
            self.run_start = Some(generation.clone());
            return None;
        }
        Some((self.run_start.take()?.max(self.generation.clone()), self.notice.clone()))
    }
}

/// `auto`, standing in for the engine that first ran some generations. A finite board becomes a bounded plane.
struct Understudy {
    universe: Universe,
    checkpoint: Pattern,
    /// From the bounded plane, which lies about the origin, to the board.
    offset: Point,
}

impl Understudy {
    fn new(checkpoint: &Checkpoint, document: &Document) -> Result<Self> {
        let mut pattern = checkpoint.pattern.clone();
        let mut offset = Point::default();
        if let Some(board) = &checkpoint.board {
            let side = |cells| u32::try_from(cells).map_err(|_| Error::limit("the board is too large to replay"));
            let grid = Grid { width: side(&board.width)?, height: side(&board.height)?, topology: Topology::Plane };
            offset = &board.top_left() - &Rect::from(grid.area()).top_left();
            (pattern.cells, pattern.rule) = (pattern.cells.moved(&-&offset), pattern.rule.with_grid(Some(grid)));
        }
        let options = document.host.options();
        let spare_memory = options.memory.saturating_sub(document.host.stats().memory).max(options.memory / 4);
        let universe = Universe::start(&pattern, registry::DEFAULT, &options.clone().with_memory(spare_memory))?;
        Ok(Self { universe, checkpoint: checkpoint.pattern.clone(), offset })
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let Pattern { cells, generation, .. } = self.universe.pattern()?;
        // The checkpoint's anchor lets the present engine keep its board.
        let (cells, anchor) = (cells.moved(&self.offset), self.checkpoint.cells.anchor.clone());
        let cells = Cells { tree: cells.tree_at(&anchor), anchor };
        Ok(Pattern { cells, generation, ..self.checkpoint.clone() })
    }
}
