//! `auto`: runs the engine that is measured to be fastest, and keeps checking.
//!
//! The *leader* holds the generation that everyone sees. In a *trial*, a *challenger* starts from a copy and runs in
//! slices between the leader's, so the picture never stalls. It takes over if it is clearly faster, and otherwise its
//! work is thrown away, so a trial cannot change a result.
//!
//! This file runs the trials, among the engines that [`lineup`] holds. [`candidates`] says which to try, [`rivals`] in what
//! order, [`schedule`] when, and [`timed`] how fast they are. None of them knows an engine by name: the registry passes
//! its list in, and each entry declares its capabilities.

mod candidates;
mod lineup;
mod rivals;
mod schedule;
#[cfg(test)]
mod tests;
mod timed;

use std::time::Duration;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind};
use super::stats::{Figure, Stats};
use super::{rule_support, snapshot};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::pattern::StateTree;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::view::Canvas;
use candidates::{Candidates, FEW_LEAVES};
use lineup::EngineLineup;
use rivals::RivalQueue;
use schedule::{TrialOutcome, TrialSchedule};
use timed::{RunAs, TimedEngine, UNRIVALLED_POWER};

/// `auto`'s entry in the registry. `build` passes the registry's engines to [`Auto::new`].
pub(super) const fn kind(build: fn(Setup<'_>) -> Result<Box<dyn Engine>>) -> EngineKind {
    EngineKind {
        name: "auto",
        key: Some('0'),
        summary: "Runs whichever fast engine is making the most progress, and tries the others from time to time.",
        runs: rule_support::every_rule,
        capabilities: Capabilities { has_cache: true, ..Capabilities::DEFAULT },
        build,
    }
}

/// How long an engine runs before the schedule is consulted again.
const SLICE: Duration = Duration::from_millis(4);
/// About how long it takes to move a leaf from one engine to another, with two states and with more.
const LEAF_LOAD_TIME: Duration = Duration::from_nanos(400);
const STATE_LEAF_LOAD_TIME: Duration = Duration::from_nanos(1200);
/// How long a specialist may need for each leaf before it shows its speed.
const SPECIALIST_LEAF_TIME: Duration = Duration::from_micros(80);
/// A leader with a cache would fill any budget, so one part in this many is kept back for trials.
const TRIAL_RESERVE_DIVISOR: u64 = 8;

pub(super) struct Auto {
    lineup: EngineLineup,
    rivals: RivalQueue,
    /// The generations that will be asked for after those of the present call.
    later_generations: BigUint,
    fastest_loser: Option<MeasuredRival>,
    schedule: TrialSchedule,
    /// The generation at which the leader took over from an engine that had run out of memory.
    fell_back_at: Option<BigUint>,
    switches: u64,
}

/// An engine that has lost a trial. It may yet win, if the jump that the leader was in then goes on for long enough.
struct MeasuredRival {
    kind: &'static EngineKind,
    rate: f64,
    /// The leader's, at the time.
    generation: BigUint,
}

impl Auto {
    pub(super) fn new(registry: &[&'static EngineKind], setup: Setup<'_>) -> Result<Self> {
        let candidates = Candidates::new(registry, setup.rule);
        Ok(Self {
            lineup: EngineLineup::new(&candidates.starting_order(setup.tree), setup)?,
            rivals: RivalQueue::new(candidates),
            later_generations: BigUint::ZERO,
            fastest_loser: None,
            schedule: TrialSchedule::default(),
            fell_back_at: None,
            switches: 0,
        })
    }

    /// Only jumps can reach a far goal, so they lead without a trial if the pattern is small enough to move at once.
    fn start_far_run_with_jumps(&mut self, generations: &BigUint, control: &Control) -> Result<()> {
        let is_first_leader = self.switches == 0 && self.lineup.leader.generation == BigUint::ZERO;
        if !is_first_leader || generations.bits() <= UNRIVALLED_POWER || self.lineup.leader.kind.capabilities.jumps {
            return Ok(());
        }
        let Some(kind) = self.rivals.candidates.on_cpu().iter().copied().find(|kind| kind.capabilities.jumps) else {
            return Ok(());
        };
        if self.lineup.leader.estimate_leaves()? > FEW_LEAVES {
            return Ok(());
        }
        let tree = self.lineup.leader.engine.snapshot()?;
        if let Some(successor) = self.lineup.load_challenger(kind, &tree, control) {
            self.replace_leader(successor);
        }
        Ok(())
    }

    /// Gives the leader a slice, and then a challenger one if it is due.
    fn run_slices(&mut self, goal: &BigUint, longest_step: &BigUint, control: &Control) -> Result<()> {
        self.run_leader(goal, control)?;
        self.replace_overdue_leader(control)?;
        if self.lineup.rule.two_state().is_none() {
            // Here an engine that is wrong for the pattern is ten times too slow or worse, so nearly all of a lost
            // trial is wasted, and there are up to three of them in a round.
            self.schedule.limit_to_run(self.seconds_left(goal));
        }
        // Trials are paid for out of the leader's time, so they also run when it has finished or been stopped.
        if self.schedule.is_challengers_turn() {
            self.run_trial(goal, longest_step, control)?;
        }
        Ok(())
    }

    fn seconds_left(&self, goal: &BigUint) -> f64 {
        self.lineup.leader.seconds_to(&(goal + &self.later_generations))
    }

    /// If the leader runs out of memory, it first gets what was set aside for others, and then another engine is tried.
    fn run_leader(&mut self, goal: &BigUint, control: &Control) -> Result<()> {
        let set_aside = self.bytes_set_aside();
        self.lineup.leader.engine.set_budget(self.lineup.options.memory.saturating_sub(set_aside));
        let started = Instant::now();
        let outcome = self.lineup.leader.run(goal, RunAs::Leader, &control.within(SLICE));
        self.schedule.add_leader_time(started.elapsed(), self.lineup.leader.has_cache());

        let Err(error) = outcome else { return Ok(()) };
        if error.kind() != ErrorKind::OutOfMemory {
            return Err(error);
        }
        if set_aside == 0 {
            return self.fall_back(error);
        }
        self.drop_others();
        if self.lineup.leader.has_cache() {
            // It needs the reserve for trials too.
            self.schedule.suspend();
        } else {
            self.schedule.end_trial();
        }
        Ok(())
    }

    /// Hands the whole budget to another engine, unless that was already done at this generation.
    fn fall_back(&mut self, error: Error) -> Result<()> {
        if self.fell_back_at.as_ref() == Some(&self.lineup.leader.generation) {
            return Err(error);
        }
        let Some(kind) = self.rivals.candidates.fallback_for(self.lineup.leader.kind) else { return Err(error) };
        let tree = self.lineup.leader.engine.snapshot()?;
        let Ok(successor) =
            self.lineup.start_beside_leader(kind, &tree, self.lineup.options.memory, &Control::default())
        else {
            return Err(error);
        };
        self.replace_leader(successor);
        self.drop_others();
        self.fell_back_at = Some(self.lineup.leader.generation.clone());
        Ok(())
    }

    /// The generations a second that a challenger has to pass.
    fn winning_rate(&self) -> f64 {
        let is_uncertain = self.is_in_long_state_jump() && !self.lineup.leader.is_steady();
        schedule::winning_rate(self.lineup.leader.rate_at_most(), is_uncertain)
    }

    fn is_in_long_state_jump(&self) -> bool {
        self.lineup.rule.two_state().is_none() && self.lineup.leader.is_in_long_jump()
    }

    /// Lets a loser take over after all, once the leader has stayed at the same generation for too long.
    fn replace_overdue_leader(&mut self, control: &Control) -> Result<()> {
        self.fastest_loser.take_if(|loser| loser.generation != self.lineup.leader.generation);
        let winning_rate = self.winning_rate();
        let Some(loser) = self.fastest_loser.take_if(|loser| loser.rate > winning_rate) else { return Ok(()) };
        self.drop_others();
        let Some(tree) = self.lineup.copy_leader(control)? else { return Ok(()) };
        self.lineup.challenger = self.lineup.load_challenger(loser.kind, &tree, control);
        snapshot::discard(tree);
        self.promote_challenger(control)
    }

    /// Gives the challenger a slice, or starts a trial if none is on.
    fn run_trial(&mut self, goal: &BigUint, longest_step: &BigUint, control: &Control) -> Result<()> {
        let started = Instant::now();
        let outcome = match self.lineup.challenger.take() {
            Some(challenger) => self.run_challenger(challenger, goal, longest_step, control),
            None => self.start_trial(goal, control)?,
        };
        match outcome {
            TrialOutcome::Undecided => {}
            TrialOutcome::Lost => self.end_trial(),
            TrialOutcome::Won => self.promote_challenger(control)?,
        }
        self.schedule.add_trial_time(started.elapsed());
        Ok(())
    }

    fn start_trial(&mut self, goal: &BigUint, control: &Control) -> Result<TrialOutcome> {
        let Some(kind) = self.rivals.next_challenger(&self.lineup, &mut self.schedule) else {
            return Ok(TrialOutcome::Lost);
        };
        let leaves = self.lineup.leader.estimate_leaves()?;
        if !self.lineup.has_room_for(kind, leaves) {
            self.lineup.idle = None;
        }
        if !self.lineup.has_room_for(kind, leaves) {
            self.rivals.untried.pop();
            return Ok(TrialOutcome::Lost);
        }
        let leaf_load_time = if self.lineup.rule.states() == 2 { LEAF_LOAD_TIME } else { STATE_LEAF_LOAD_TIME };
        self.schedule.save_for(leaf_load_time.mul_f64(leaves as f64));
        if self.schedule.is_saving() {
            return Ok(TrialOutcome::Undecided);
        }
        let Some(tree) = self.lineup.copy_leader(control)? else { return Ok(TrialOutcome::Undecided) };
        let cells = self.lineup.setup(&tree, control);
        let kind =
            self.rivals.put_new_specialist_first(self.lineup.leader.kind, cells, &mut self.schedule).unwrap_or(kind);
        self.rivals.untried.pop();
        self.lineup.challenger = self.lineup.load_challenger(kind, &tree, control);
        self.schedule.begin_trial();
        if kind.is_specialist() {
            self.schedule.lend(SPECIALIST_LEAF_TIME.mul_f64(tree.leaf_count() as f64), self.seconds_left(goal));
        }
        snapshot::discard(tree);
        Ok(if self.lineup.challenger.is_some() { TrialOutcome::Undecided } else { TrialOutcome::Lost })
    }

    /// A challenger that fails is dropped.
    fn run_challenger(
        &mut self,
        mut challenger: TimedEngine,
        goal: &BigUint,
        longest_step: &BigUint,
        control: &Control,
    ) -> TrialOutcome {
        let mut budget = self.lineup.challengers_room();
        if challenger.has_cache() {
            budget = budget.min(self.schedule.cache_allowance(self.lineup.leader.memory()));
        }
        challenger.engine.set_budget(budget);
        if challenger.run(goal, RunAs::Challenger { longest_step }, &control.within(SLICE)).is_err() {
            return TrialOutcome::Lost;
        }
        // Trials are rare here, so the leader can be in a later jump by now, where a growing pattern slows any engine.
        let is_outdated = self.is_in_long_state_jump() && challenger.generation < self.lineup.leader.generation;
        if is_outdated {
            return TrialOutcome::Lost;
        }
        let outcome = self.schedule.judge(self.winning_rate(), challenger.rate_at_least());
        self.lineup.challenger = Some(challenger);
        outcome
    }

    /// Ends a trial that the challenger has won. If it cannot be brought up to date, the leader stays.
    fn promote_challenger(&mut self, control: &Control) -> Result<()> {
        if let Some(winner) = self.lineup.take_caught_up_challenger(control)? {
            let loser = self.replace_leader(winner);
            self.lineup.retire(loser);
        }
        self.schedule.end_trial();
        Ok(())
    }

    /// Returns the old leader.
    fn replace_leader(&mut self, successor: TimedEngine) -> TimedEngine {
        self.switches += 1;
        self.fell_back_at = None;
        self.fastest_loser = None;
        self.lineup.replace_leader(successor)
    }

    fn end_trial(&mut self) {
        if let Some(loser) = self.lineup.challenger.take() {
            let rate = loser.rate_at_least();
            let is_fastest = self.fastest_loser.as_ref().is_none_or(|fastest| rate > fastest.rate);
            if is_fastest && self.lineup.leader.is_in_long_jump() {
                let generation = self.lineup.leader.generation.clone();
                self.fastest_loser = Some(MeasuredRival { kind: loser.kind, rate, generation });
            }
            self.lineup.retire(loser);
        }
        self.schedule.end_trial();
    }

    fn drop_others(&mut self) {
        self.lineup.challenger = None;
        self.lineup.idle = None;
        self.fastest_loser = None;
    }

    /// The part of the budget that the leader may not use.
    fn bytes_set_aside(&self) -> u64 {
        let needs_reserve = self.lineup.leader.has_cache() && !self.schedule.is_suspended();
        let reserve = if needs_reserve { self.lineup.options.memory / TRIAL_RESERVE_DIVISOR } else { 0 };
        self.lineup.others_memory().max(reserve)
    }
}

impl Engine for Auto {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let start = self.lineup.leader.generation.clone();
        let goal = &start + generations;
        // A challenger that is already past the goal could not hand over the generation that is asked for.
        if self.lineup.challenger.as_ref().is_some_and(|challenger| challenger.generation > goal) {
            self.end_trial();
        }
        if let Err(error) = self.start_far_run_with_jumps(generations, control) {
            return Progress::failed(BigUint::ZERO, error);
        }
        loop {
            let error = self.run_slices(&goal, generations, control).err();
            if error.is_some() || self.lineup.leader.generation == goal || control.should_stop() {
                return Progress { generations: &self.lineup.leader.generation - start, error };
            }
        }
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        self.lineup.leader.engine.snapshot()
    }

    fn snapshot_unless_stopped(&mut self, control: &Control) -> Result<StateTree> {
        self.lineup.leader.engine.snapshot_unless_stopped(control)
    }

    fn population(&mut self) -> Result<BigUint> {
        self.lineup.leader.engine.population()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.lineup.leader.engine.bounds()
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.lineup.leader.engine.paint(canvas)
    }

    fn stats(&self) -> Stats {
        let mut stats = self.lineup.leader.engine.stats();
        stats.memory += self.lineup.others_memory();
        stats.figures.push(("time on trials", Figure::Share(self.schedule.share_spent())));
        stats.figures.push(("switches", Figure::Count(self.switches)));
        stats.choice = Some(self.lineup.leader.kind.name);
        stats
    }

    fn set_later_generations(&mut self, generations: BigUint) {
        self.later_generations = generations;
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.lineup.set_overlay(is_on);
    }

    fn set_budget(&mut self, bytes: u64) {
        if bytes > self.lineup.options.memory {
            // What failed for want of memory is worth another try.
            self.schedule.resume();
            self.fell_back_at = None;
        }
        self.lineup.options.memory = bytes;
        self.lineup.leader.engine.set_budget(bytes.saturating_sub(self.bytes_set_aside()));
    }

    /// The other engines go first, and the leader's cache only if that is not enough.
    fn trim_cache(&mut self) -> Result<bool> {
        if self.lineup.challenger.is_some() {
            self.schedule.end_trial();
        }
        self.drop_others();
        self.lineup.shrink_leader()?;
        Ok(true)
    }

    /// Edits and rewinds keep a leader that has a cache. With any other, or if it refuses, `auto` starts afresh.
    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        if !self.lineup.leader.has_cache() {
            return Ok(false);
        }
        if self.lineup.reload_leader(setup).is_err() {
            return Ok(false);
        }
        self.drop_others();
        self.rivals.untried.clear();
        self.schedule = TrialSchedule::default();
        self.fell_back_at = None;
        Ok(true)
    }
}
