//! `auto`: runs the engine that is measured to be fastest, and keeps checking.
//!
//! The *leader* holds the generation that everyone sees. In a *trial*, a *challenger* starts from a copy and runs in
//! slices between the leader's, so the picture never stalls. It takes over if it is clearly faster, and otherwise its
//! work is thrown away, so a trial cannot change a result.
//!
//! [`candidates`] says which engines to try, [`schedule`] when, and [`timed`] how fast they are. None of them knows
//! an engine by name: the registry passes its list in, and each entry declares its capabilities.

mod candidates;
mod schedule;
#[cfg(test)]
mod tests;
mod timed;

use std::mem;
use std::time::Duration;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, LeafCost};
use super::options::Options;
use super::shrink::shrink_to_budget;
use super::stats::{Figure, Stats};
use super::{rule_support, snapshot};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::pattern::StateTree;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::rule::Rule;
use crate::view::Canvas;
use candidates::{Candidates, FEW_LEAVES};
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
    candidates: Candidates,
    leader: TimedEngine,
    /// The engine on trial.
    challenger: Option<TimedEngine>,
    /// Between trials: the last engine to lose, if it has a cache that would serve its next trial.
    idle: Option<TimedEngine>,
    /// The rivals that are still to be tried in this round, the next one last.
    untried: Vec<&'static EngineKind>,
    /// Those that suited the cells at the last trial.
    specialists: Vec<&'static EngineKind>,
    has_tried_devices: bool,
    /// The generations that will be asked for after those of the present call.
    later_generations: BigUint,
    fastest_loser: Option<MeasuredRival>,
    schedule: TrialSchedule,
    /// The generation at which the leader took over from an engine that had run out of memory.
    fell_back_at: Option<BigUint>,
    rule: Rule,
    options: Options,
    /// Whether the generation at which `auto` was loaded is odd.
    is_loaded_odd: bool,
    overlay: bool,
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
            leader: start_first_able(&candidates.starting_order(setup.tree), setup)?,
            candidates,
            challenger: None,
            idle: None,
            untried: Vec::new(),
            specialists: Vec::new(),
            has_tried_devices: false,
            later_generations: BigUint::ZERO,
            fastest_loser: None,
            schedule: TrialSchedule::default(),
            fell_back_at: None,
            rule: setup.rule.clone(),
            options: setup.options.clone(),
            is_loaded_odd: setup.is_odd,
            overlay: false,
            switches: 0,
        })
    }

    /// Only jumps can reach a far goal, so they lead without a trial if the pattern is small enough to move at once.
    fn start_far_run_with_jumps(&mut self, generations: &BigUint, control: &Control) -> Result<()> {
        let is_first_leader = self.switches == 0 && self.leader.generation == BigUint::ZERO;
        if !is_first_leader || generations.bits() <= UNRIVALLED_POWER || self.leader.kind.capabilities.jumps {
            return Ok(());
        }
        let Some(kind) = self.candidates.on_cpu().iter().copied().find(|kind| kind.capabilities.jumps) else {
            return Ok(());
        };
        if self.leader.estimate_leaves()? > FEW_LEAVES {
            return Ok(());
        }
        let tree = self.leader.engine.snapshot()?;
        if let Some(successor) = self.load_challenger(kind, &tree, control) {
            self.replace_leader(successor);
        }
        Ok(())
    }

    /// Gives the leader a slice, and then a challenger one if it is due.
    fn run_slices(&mut self, goal: &BigUint, longest_step: &BigUint, control: &Control) -> Result<()> {
        self.run_leader(goal, control)?;
        self.replace_overdue_leader(control)?;
        if self.rule.two_state().is_none() {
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
        self.leader.seconds_to(&(goal + &self.later_generations))
    }

    /// If the leader runs out of memory, it first gets what was set aside for others, and then another engine is tried.
    fn run_leader(&mut self, goal: &BigUint, control: &Control) -> Result<()> {
        let set_aside = self.bytes_set_aside();
        self.leader.engine.set_budget(self.options.memory.saturating_sub(set_aside));
        let started = Instant::now();
        let outcome = self.leader.run(goal, RunAs::Leader, &control.within(SLICE));
        self.schedule.add_leader_time(started.elapsed(), self.leader.has_cache());

        let Err(error) = outcome else { return Ok(()) };
        if error.kind() != ErrorKind::OutOfMemory {
            return Err(error);
        }
        if set_aside == 0 {
            return self.fall_back(error);
        }
        self.drop_others();
        if self.leader.has_cache() {
            // It needs the reserve for trials too.
            self.schedule.suspend();
        } else {
            self.schedule.end_trial();
        }
        Ok(())
    }

    /// Hands the whole budget to another engine, unless that was already done at this generation.
    fn fall_back(&mut self, error: Error) -> Result<()> {
        if self.fell_back_at.as_ref() == Some(&self.leader.generation) {
            return Err(error);
        }
        let Some(kind) = self.candidates.fallback_for(self.leader.kind) else { return Err(error) };
        let tree = self.leader.engine.snapshot()?;
        let Ok(successor) = self.start_beside_leader(kind, &tree, self.options.memory, &Control::default()) else {
            return Err(error);
        };
        self.replace_leader(successor);
        self.drop_others();
        self.fell_back_at = Some(self.leader.generation.clone());
        Ok(())
    }

    /// The generations a second that a challenger has to pass.
    fn winning_rate(&self) -> f64 {
        let is_uncertain = self.is_in_long_state_jump() && !self.leader.is_steady();
        schedule::winning_rate(self.leader.rate_at_most(), is_uncertain)
    }

    fn is_in_long_state_jump(&self) -> bool {
        self.rule.two_state().is_none() && self.leader.is_in_long_jump()
    }

    /// Lets a loser take over after all, once the leader has stayed at the same generation for too long.
    fn replace_overdue_leader(&mut self, control: &Control) -> Result<()> {
        self.fastest_loser.take_if(|loser| loser.generation != self.leader.generation);
        let winning_rate = self.winning_rate();
        let Some(loser) = self.fastest_loser.take_if(|loser| loser.rate > winning_rate) else { return Ok(()) };
        self.drop_others();
        let Some(tree) = self.copy_leader(control)? else { return Ok(()) };
        self.challenger = self.load_challenger(loser.kind, &tree, control);
        snapshot::discard(tree);
        self.promote_challenger(control)
    }

    /// Gives the challenger a slice, or starts a trial if none is on.
    fn run_trial(&mut self, goal: &BigUint, longest_step: &BigUint, control: &Control) -> Result<()> {
        let started = Instant::now();
        let outcome = match self.challenger.take() {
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
        let Some(kind) = self.next_challenger() else { return Ok(TrialOutcome::Lost) };
        let leaves = self.leader.estimate_leaves()?;
        if !self.has_room_for(kind, leaves) {
            self.idle = None;
        }
        if !self.has_room_for(kind, leaves) {
            self.untried.pop();
            return Ok(TrialOutcome::Lost);
        }
        let leaf_load_time = if self.rule.states() == 2 { LEAF_LOAD_TIME } else { STATE_LEAF_LOAD_TIME };
        self.schedule.save_for(leaf_load_time.mul_f64(leaves as f64));
        if self.schedule.is_saving() {
            return Ok(TrialOutcome::Undecided);
        }
        let Some(tree) = self.copy_leader(control)? else { return Ok(TrialOutcome::Undecided) };
        let kind = self.put_new_specialist_first(&tree, control).unwrap_or(kind);
        self.untried.pop();
        self.challenger = self.load_challenger(kind, &tree, control);
        self.schedule.begin_trial();
        if kind.is_specialist() {
            self.schedule.lend(SPECIALIST_LEAF_TIME.mul_f64(tree.leaf_count() as f64), self.seconds_left(goal));
        }
        snapshot::discard(tree);
        Ok(if self.challenger.is_some() { TrialOutcome::Undecided } else { TrialOutcome::Lost })
    }

    /// A pause cuts short the copying of a huge pattern, here and into a challenger. A later trial makes up for it.
    fn copy_leader(&mut self, control: &Control) -> Result<Option<StateTree>> {
        snapshot::unless_paused(&mut *self.leader.engine, control)
    }

    /// Looks at the leader's cells. A specialist that they have come to suit is returned, and goes before the other rivals.
    fn put_new_specialist_first(&mut self, tree: &StateTree, control: &Control) -> Option<&'static EngineKind> {
        let suited = self.candidates.specialists_for(self.setup(tree, control));
        let new = suited.iter().copied().find(|kind| !self.specialists.contains(kind) && *kind != self.leader.kind);
        self.specialists = suited;
        self.untried.push(new?);
        self.schedule.set_rivals_waiting(true);
        new
    }

    fn has_room_for(&self, kind: &EngineKind, leaves: u64) -> bool {
        match kind.capabilities.leaf_cost {
            LeafCost::Bytes(each) => leaves <= self.challengers_room() / each,
            LeafCost::Shared => true,
        }
    }

    /// The rival whose turn it is, in this round or a new one. It stays in `untried`.
    fn next_challenger(&mut self) -> Option<&'static EngineKind> {
        self.untried.retain(|&kind| kind != self.leader.kind);
        if self.untried.is_empty() {
            self.untried = self.rivals();
        }
        if !self.has_tried_devices {
            // Loading a pattern that is large enough for a device is slow, so they do not wait for the next round.
            let devices = self.devices();
            self.has_tried_devices = !devices.is_empty();
            self.untried.retain(|kind| !devices.contains(kind));
            self.untried.extend(devices);
        }
        self.schedule.set_rivals_waiting(self.untried.len() > 1);
        self.untried.last().copied()
    }

    /// The engines for a round, the first one last. The longest trial ends the round, so it goes to one with a cache.
    fn rivals(&self) -> Vec<&'static EngineKind> {
        let mut kinds = [self.candidates.on_cpu(), &self.specialists, &self.devices()].concat();
        kinds.retain(|&kind| kind != self.leader.kind);
        kinds.sort_by_key(|kind| kind.capabilities.has_cache);
        kinds.reverse();
        kinds
    }

    /// A graphics device is considered only once the run has gone on for a while, and only if the leader's memory tells
    /// the pattern's size, which a cache would hide.
    fn devices(&self) -> Vec<&'static EngineKind> {
        if !self.schedule.is_long_run() || self.leader.has_cache() || self.leader.kind.needs_device() {
            return Vec::new();
        }
        self.candidates.worth_a_device(self.leader.memory(), &self.options)
    }

    /// An engine of `kind` that holds the leader's cells, if it fits in the budget beside the leader.
    fn load_challenger(
        &mut self,
        kind: &'static EngineKind,
        tree: &StateTree,
        control: &Control,
    ) -> Option<TimedEngine> {
        let control = &control.without_deadline();
        // An idle cache waits out the trials of engines that have none.
        let reusable = self.idle.take_if(|_| kind.capabilities.has_cache).filter(|idle| idle.kind == kind);
        let challenger = match reusable {
            Some(idle) => self.catch_up(idle, tree, control)?,
            None => {
                // A cache is laid out for the budget that it would have as the leader, and limited as it runs.
                let budget = if kind.capabilities.has_cache { self.options.memory } else { self.challengers_room() };
                self.start_beside_leader(kind, tree, budget, control).ok()?
            }
        };
        let fits = self.leader.memory() + self.others_memory() + challenger.memory() <= self.options.memory;
        fits.then_some(challenger)
    }

    /// A challenger that fails is dropped.
    fn run_challenger(
        &mut self,
        mut challenger: TimedEngine,
        goal: &BigUint,
        longest_step: &BigUint,
        control: &Control,
    ) -> TrialOutcome {
        let mut budget = self.challengers_room();
        if challenger.has_cache() {
            budget = budget.min(self.schedule.cache_allowance(self.leader.memory()));
        }
        challenger.engine.set_budget(budget);
        if challenger.run(goal, RunAs::Challenger { longest_step }, &control.within(SLICE)).is_err() {
            return TrialOutcome::Lost;
        }
        // Trials are rare here, so the leader can be in a later jump by now, where a growing pattern slows any engine.
        let is_outdated = self.is_in_long_state_jump() && challenger.generation < self.leader.generation;
        if is_outdated {
            return TrialOutcome::Lost;
        }
        let outcome = self.schedule.judge(self.winning_rate(), challenger.rate_at_least());
        self.challenger = Some(challenger);
        outcome
    }

    /// Ends a trial that the challenger has won. If it cannot be brought up to date, the leader stays.
    fn promote_challenger(&mut self, control: &Control) -> Result<()> {
        let winner = match self.challenger.take() {
            Some(winner) if winner.generation < self.leader.generation => self.copy_leader(control)?.and_then(|tree| {
                let winner = self.catch_up(winner, &tree, &control.without_deadline());
                snapshot::discard(tree);
                winner
            }),
            up_to_date => up_to_date,
        };
        if let Some(winner) = winner {
            let loser = self.replace_leader(winner);
            self.retire(loser);
        }
        self.schedule.end_trial();
        Ok(())
    }

    /// Returns the old leader.
    fn replace_leader(&mut self, mut successor: TimedEngine) -> TimedEngine {
        successor.engine.set_overlay(self.overlay);
        self.switches += 1;
        self.fell_back_at = None;
        self.fastest_loser = None;
        mem::replace(&mut self.leader, successor)
    }

    fn end_trial(&mut self) {
        if let Some(loser) = self.challenger.take() {
            let rate = loser.rate_at_least();
            let is_fastest = self.fastest_loser.as_ref().is_none_or(|fastest| rate > fastest.rate);
            if is_fastest && self.leader.is_in_long_jump() {
                let generation = self.leader.generation.clone();
                self.fastest_loser = Some(MeasuredRival { kind: loser.kind, rate, generation });
            }
            self.retire(loser);
        }
        self.schedule.end_trial();
    }

    fn retire(&mut self, loser: TimedEngine) {
        if loser.has_cache() {
            self.idle = Some(loser);
        }
    }

    fn drop_others(&mut self) {
        self.challenger = None;
        self.idle = None;
        self.fastest_loser = None;
    }

    /// The bytes held by engines other than the leader.
    fn others_memory(&self) -> u64 {
        let memory = |engine: &Option<TimedEngine>| engine.as_ref().map_or(0, TimedEngine::memory);
        memory(&self.challenger) + memory(&self.idle)
    }

    /// The part of the budget that the leader may not use.
    fn bytes_set_aside(&self) -> u64 {
        let needs_reserve = self.leader.has_cache() && !self.schedule.is_suspended();
        let reserve = if needs_reserve { self.options.memory / TRIAL_RESERVE_DIVISOR } else { 0 };
        self.others_memory().max(reserve)
    }

    /// Three quarters of the free budget, which leaves the leader some to grow in.
    fn challengers_room(&self) -> u64 {
        let idle_memory = self.idle.as_ref().map_or(0, TimedEngine::memory);
        self.options.memory.saturating_sub(self.leader.memory() + idle_memory) / 4 * 3
    }

    /// Starts an engine on `tree`, the leader's cells.
    fn start_beside_leader(
        &self,
        kind: &'static EngineKind,
        tree: &StateTree,
        budget: u64,
        control: &Control,
    ) -> Result<TimedEngine> {
        let options = self.options.clone().with_memory(budget);
        TimedEngine::start(
            kind,
            Setup { options: &options, ..self.setup(tree, control) },
            self.leader.generation.clone(),
        )
    }

    /// Gives an engine `tree`, the leader's cells. `None` if it cannot take them.
    fn catch_up(&self, mut engine: TimedEngine, tree: &StateTree, control: &Control) -> Option<TimedEngine> {
        engine.load(self.setup(tree, control), self.leader.generation.clone()).ok()?;
        Some(engine)
    }

    fn setup<'a>(&'a self, tree: &'a StateTree, control: &'a Control) -> Setup<'a> {
        Setup { tree, rule: &self.rule, is_odd: self.is_odd(), options: &self.options, control }
    }

    fn is_odd(&self) -> bool {
        self.is_loaded_odd ^ self.leader.generation.bit(0)
    }
}

/// The first of `kinds` that takes the pattern, or the last one's refusal.
fn start_first_able(kinds: &[&'static EngineKind], setup: Setup<'_>) -> Result<TimedEngine> {
    let mut refusal = None;
    for kind in kinds {
        match TimedEngine::start(kind, setup, BigUint::ZERO) {
            Ok(engine) => return Ok(engine),
            Err(error) => refusal = Some(error),
        }
    }
    Err(refusal.unwrap_or_else(|| Error::unsupported(format!("no fast engine runs {}", setup.rule))))
}

impl Engine for Auto {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let start = self.leader.generation.clone();
        let goal = &start + generations;
        // A challenger that is already past the goal could not hand over the generation that is asked for.
        if self.challenger.as_ref().is_some_and(|challenger| challenger.generation > goal) {
            self.end_trial();
        }
        if let Err(error) = self.start_far_run_with_jumps(generations, control) {
            return Progress::failed(BigUint::ZERO, error);
        }
        loop {
            let error = self.run_slices(&goal, generations, control).err();
            if error.is_some() || self.leader.generation == goal || control.should_stop() {
                return Progress { generations: &self.leader.generation - start, error };
            }
        }
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        self.leader.engine.snapshot()
    }

    fn snapshot_unless_stopped(&mut self, control: &Control) -> Result<StateTree> {
        self.leader.engine.snapshot_unless_stopped(control)
    }

    fn population(&mut self) -> Result<BigUint> {
        self.leader.engine.population()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.leader.engine.bounds()
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.leader.engine.paint(canvas)
    }

    fn stats(&self) -> Stats {
        let mut stats = self.leader.engine.stats();
        stats.memory += self.others_memory();
        stats.figures.push(("time on trials", Figure::Share(self.schedule.share_spent())));
        stats.figures.push(("switches", Figure::Count(self.switches)));
        stats.choice = Some(self.leader.kind.name);
        stats
    }

    fn set_later_generations(&mut self, generations: BigUint) {
        self.later_generations = generations;
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
        self.leader.engine.set_overlay(is_on);
    }

    fn set_budget(&mut self, bytes: u64) {
        if bytes > self.options.memory {
            // What failed for want of memory is worth another try.
            self.schedule.resume();
            self.fell_back_at = None;
        }
        self.options.memory = bytes;
        self.leader.engine.set_budget(bytes.saturating_sub(self.bytes_set_aside()));
    }

    /// The other engines go first, and the leader's cache only if that is not enough.
    fn trim_cache(&mut self) -> Result<bool> {
        if self.challenger.is_some() {
            self.schedule.end_trial();
        }
        self.drop_others();
        self.leader.engine.set_budget(self.options.memory);
        let is_odd = self.is_odd();
        let leader = &mut self.leader;
        let rebuilt = shrink_to_budget(&mut *leader.engine, leader.kind, &self.rule, is_odd, &self.options)?;
        if let Some(mut rebuilt) = rebuilt {
            rebuilt.set_overlay(self.overlay);
            *leader = TimedEngine::new(leader.kind, rebuilt, leader.generation.clone());
        }
        Ok(true)
    }

    /// Edits and rewinds keep a leader that has a cache. With any other, or if it refuses, `auto` starts afresh.
    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        if !self.leader.has_cache() {
            return Ok(false);
        }
        if self.leader.load(setup, BigUint::ZERO).is_err() {
            return Ok(false);
        }
        self.is_loaded_odd = setup.is_odd;
        self.drop_others();
        self.untried.clear();
        self.schedule = TrialSchedule::default();
        self.fell_back_at = None;
        Ok(true)
    }
}
