//! Going to one generation: by running on, or by replaying from a checkpoint.

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::current::CurrentPattern;
use super::history::History;
use super::replay::ReplayEngine;
use super::status::GoingTo;
use crate::base::error::Result;
use crate::base::number::approximately;
use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// Going back by one leaves checkpoints this far before the target, since the user will likely go further.
const WAYPOINT_GAPS: [u32; 2] = [16, 256];

pub(super) struct Seek {
    pub target: BigUint,
    pub began: Instant,
    from: BigUint,
    method: SeekMethod,
    /// Generations to keep as checkpoints on the way, the earliest last.
    waypoints: Vec<BigUint>,
    /// Whether the generations past the target were run by mistake, and should leave the timeline.
    ends_timeline: bool,
}

enum SeekMethod {
    RunOn,
    /// A replay that has not chosen its checkpoint yet, so that scrubbing past it costs nothing.
    Unplanned,
    ReplayInPlace,
    /// The present engine did not run these generations, and might run them differently or far more slowly.
    ReplayIn(Box<ReplayEngine>),
}

impl Seek {
    pub(super) fn run_on(from: BigUint, target: BigUint) -> Self {
        Self {
            target,
            began: Instant::now(),
            from,
            method: SeekMethod::RunOn,
            waypoints: Vec::new(),
            ends_timeline: false,
        }
    }

    /// `target` is on the timeline.
    pub(super) fn replay(target: BigUint) -> Self {
        Self { method: SeekMethod::Unplanned, ..Self::run_on(target.clone(), target) }
    }

    /// Takes back a run that has passed the generation at which it was to stop.
    pub(super) fn end_of_run(target: BigUint) -> Self {
        Self { ends_timeline: true, ..Self::replay(target) }
    }

    pub(super) fn one_back(target: BigUint) -> Self {
        let waypoints = WAYPOINT_GAPS.into_iter().filter_map(|gap| target.checked_sub(&gap.into())).collect();
        Self { waypoints, ..Self::replay(target) }
    }

    pub(super) fn is_replay(&self) -> bool {
        !matches!(self.method, SeekMethod::RunOn)
    }

    /// Makes a replay choose its way again, after the engine has changed.
    pub(super) fn replan(&mut self) {
        if self.is_replay() {
            self.method = SeekMethod::Unplanned;
        }
    }

    /// A second engine lives in what the present one leaves of its share.
    pub(super) fn note_memory_change(&mut self, current: &mut CurrentPattern) -> Result<()> {
        match &mut self.method {
            SeekMethod::ReplayIn(engine) => engine.set_budget(current.spare_memory()?),
            _ => Ok(()),
        }
    }

    pub(super) fn progress(&self, current: &CurrentPattern) -> GoingTo {
        let since_start = |generation: &BigUint| approximately(&generation.checked_sub(&self.from).unwrap_or_default());
        let share = since_start(self.reached(current)) / since_start(&self.target).max(1.0);
        GoingTo { target: self.target.clone(), share_done: share.min(1.0) }
    }

    /// Works until `control` says to stop. Returns whether the current pattern has arrived.
    pub(super) fn work(
        &mut self,
        current: &mut CurrentPattern,
        history: &mut History,
        control: &Control,
    ) -> Result<bool> {
        if matches!(self.method, SeekMethod::Unplanned) {
            self.plan(current, history)?;
        }
        while let Some(waypoint) = self.waypoints.last().cloned() {
            if !self.advance_toward(&waypoint, current, history, control)? {
                return Ok(false);
            }
            self.waypoints.pop();
            let pattern = match &mut self.method {
                SeekMethod::ReplayIn(engine) => engine.pattern()?,
                _ => current.pattern()?,
            };
            history.add_checkpoint(pattern);
        }
        if !self.advance_toward(&self.target.clone(), current, history, control)? {
            return Ok(false);
        }
        if let SeekMethod::ReplayIn(engine) = &mut self.method {
            current.replace(engine.pattern()?);
        }
        if self.ends_timeline {
            history.end_timeline_at(&self.target);
        }
        Ok(true)
    }

    /// Returns whether `generation` has been reached.
    fn advance_toward(
        &mut self,
        generation: &BigUint,
        current: &mut CurrentPattern,
        history: &mut History,
        control: &Control,
    ) -> Result<bool> {
        match &mut self.method {
            SeekMethod::RunOn => history.run(current, generation, control)?,
            SeekMethod::ReplayIn(engine) => engine.advance_toward(generation, control)?,
            // A checkpoint that is the target itself is shown without going into the engine.
            _ if current.generation() == generation => {}
            _ => current.advance_toward(generation, control)?,
        }
        Ok(self.reached(current) >= generation)
    }

    fn reached<'a>(&'a self, current: &'a CurrentPattern) -> &'a BigUint {
        match &self.method {
            SeekMethod::ReplayIn(engine) => engine.generation(),
            _ => current.generation(),
        }
    }

    /// Chooses the checkpoint to replay from, and the engine to do it in.
    fn plan(&mut self, current: &mut CurrentPattern, history: &mut History) -> Result<()> {
        history.begin_rewind(current)?;
        let checkpoint = history.timeline().before(&self.target);
        self.from = checkpoint.pattern.generation.clone();
        let can_replay_in_place = if self.from == self.target {
            current.replace(checkpoint.pattern.clone());
            true
        } else if checkpoint.engine == Some(current.kind().name) {
            let is_on_the_way = (&self.from..=&self.target).contains(&current.generation());
            if is_on_the_way {
                self.from = current.generation().clone();
            } else {
                current.replace(checkpoint.pattern.clone());
            }
            current.load()?;
            current.board() == checkpoint.board
        } else {
            false
        };
        self.method = if can_replay_in_place {
            SeekMethod::ReplayInPlace
        } else {
            let options = current.options().clone().with_memory(current.spare_memory()?);
            SeekMethod::ReplayIn(Box::new(ReplayEngine::start(checkpoint, &options)?))
        };
        self.waypoints.retain(|waypoint| *waypoint > self.from);
        Ok(())
    }
}
