//! The engines that `auto` holds at once: how cells move between them, and how they share the budget.

use std::mem;

use num_bigint::BigUint;

use super::timed::TimedEngine;
use crate::base::error::{Error, Result};
use crate::engine::interface::Setup;
use crate::engine::kind::{EngineKind, LeafCost};
use crate::engine::options::Options;
use crate::engine::shrink::shrink_to_budget;
use crate::engine::snapshot;
use crate::pattern::StateTree;
use crate::platform::control::Control;
use crate::rule::Rule;

pub(super) struct EngineLineup {
    pub leader: TimedEngine,
    /// The engine on trial.
    pub challenger: Option<TimedEngine>,
    /// Between trials: the last engine to lose, if it has a cache that would serve its next trial.
    pub idle: Option<TimedEngine>,
    pub rule: Rule,
    pub options: Options,
    /// Whether the generation at which `auto` was loaded is odd.
    is_loaded_odd: bool,
    overlay: bool,
}

impl EngineLineup {
    /// Led by the first of `kinds` that takes the pattern.
    pub(super) fn new(kinds: &[&'static EngineKind], setup: Setup<'_>) -> Result<Self> {
        Ok(Self {
            leader: start_first_able(kinds, setup)?,
            challenger: None,
            idle: None,
            rule: setup.rule.clone(),
            options: setup.options.clone(),
            is_loaded_odd: setup.is_odd,
            overlay: false,
        })
    }

    /// Gives the leader other cells.
    pub(super) fn reload_leader(&mut self, setup: Setup<'_>) -> Result<()> {
        self.leader.load(setup, BigUint::ZERO)?;
        self.is_loaded_odd = setup.is_odd;
        Ok(())
    }

    /// Returns the old leader.
    pub(super) fn replace_leader(&mut self, mut successor: TimedEngine) -> TimedEngine {
        successor.engine.set_overlay(self.overlay);
        mem::replace(&mut self.leader, successor)
    }

    /// Brings the leader within the whole budget.
    pub(super) fn shrink_leader(&mut self) -> Result<()> {
        self.leader.engine.set_budget(self.options.memory);
        let is_odd = self.is_odd();
        let leader = &mut self.leader;
        let rebuilt = shrink_to_budget(&mut *leader.engine, leader.kind, &self.rule, is_odd, &self.options)?;
        if let Some(mut rebuilt) = rebuilt {
            rebuilt.set_overlay(self.overlay);
            *leader = TimedEngine::new(leader.kind, rebuilt, leader.generation.clone());
        }
        Ok(())
    }

    pub(super) fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
        self.leader.engine.set_overlay(is_on);
    }

    /// A pause cuts short the copying of a huge pattern, here and into a challenger. A later trial makes up for it.
    pub(super) fn copy_leader(&mut self, control: &Control) -> Result<Option<StateTree>> {
        snapshot::unless_paused(&mut *self.leader.engine, control)
    }

    /// An engine of `kind` that holds the leader's cells, if it fits in the budget beside the leader.
    pub(super) fn load_challenger(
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

    /// `None` if there is none, or it cannot be brought up to the leader's generation.
    pub(super) fn take_caught_up_challenger(&mut self, control: &Control) -> Result<Option<TimedEngine>> {
        let Some(challenger) = self.challenger.take() else { return Ok(None) };
        if challenger.generation >= self.leader.generation {
            return Ok(Some(challenger));
        }
        let Some(tree) = self.copy_leader(control)? else { return Ok(None) };
        let challenger = self.catch_up(challenger, &tree, &control.without_deadline());
        snapshot::discard(tree);
        Ok(challenger)
    }

    pub(super) fn retire(&mut self, loser: TimedEngine) {
        if loser.has_cache() {
            self.idle = Some(loser);
        }
    }

    pub(super) fn has_room_for(&self, kind: &EngineKind, leaves: u64) -> bool {
        match kind.capabilities.leaf_cost {
            LeafCost::Bytes(each) => leaves <= self.challengers_room() / each,
            LeafCost::Shared => true,
        }
    }

    /// The bytes held by engines other than the leader.
    pub(super) fn others_memory(&self) -> u64 {
        let memory = |engine: &Option<TimedEngine>| engine.as_ref().map_or(0, TimedEngine::memory);
        memory(&self.challenger) + memory(&self.idle)
    }

    /// Three quarters of the free budget, which leaves the leader some to grow in.
    pub(super) fn challengers_room(&self) -> u64 {
        let idle_memory = self.idle.as_ref().map_or(0, TimedEngine::memory);
        self.options.memory.saturating_sub(self.leader.memory() + idle_memory) / 4 * 3
    }

    /// Starts an engine on `tree`, the leader's cells.
    pub(super) fn start_beside_leader(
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

    pub(super) fn setup<'a>(&'a self, tree: &'a StateTree, control: &'a Control) -> Setup<'a> {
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
