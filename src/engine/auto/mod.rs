//! `auto`: runs the engine that is measured to be fastest, and keeps checking.
//!
//! The *leader* holds the generation that everyone sees. In a *trial*, a *challenger* starts from a copy and runs in
//! slices between the leader's, so the picture never stalls. It takes over if it is clearly faster, and otherwise its
//! work is thrown away, so a trial cannot change a result. [`referee`] holds the rules, which know no engine.

mod contender;
mod referee;
#[cfg(test)]
mod tests;

use std::time::Duration;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind};
use super::options::Options;
use super::stats::{Figure, Stats};
use super::{dense, hashlife, tiles};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::pattern::{Node, Tree};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::rule::Rule;
use crate::view::Canvas;
use contender::Contender;
use referee::{Referee, Verdict};

pub(super) const KIND: EngineKind = EngineKind {
    name: "auto",
    key: Some('0'),
    summary: "Runs whichever fast engine is making the most progress, and tries the others from time to time.",
    runs: |_| Ok(()),
    capabilities: Capabilities::DEFAULT,
    build: |setup| Ok(Box::new(Auto::new(setup)?)),
};

/// How long an engine runs before the referee looks again.
const SLICE: Duration = Duration::from_millis(4);
/// A pattern of up to this many leaves is expanded without a second thought.
const FEW_LEAVES: u64 = 1 << 14;
/// About how long it takes to move a leaf from one engine to another.
const LEAF_LOAD: Duration = Duration::from_nanos(400);

struct Auto {
    leader: Contender,
    /// The last engine to lose, kept between trials only if it has a cache to keep.
    challenger: Option<Contender>,
    is_on_trial: bool,
    referee: Referee,
    rule: Rule,
    options: Options,
    /// Whether generation 0, as contenders count, is odd.
    is_odd: bool,
    overlay: bool,
    switches: u64,
}

impl Auto {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let leaves = setup.tree.leaf_count();
        let is_mostly_repeats = || leaves > FEW_LEAVES && leaves > 2 * setup.tree.bytes() / Node::BYTES;
        let kinds: &[&EngineKind] = match setup.rule.grid() {
            Some(_) => &[&dense::KIND],
            None if is_mostly_repeats() => &[&hashlife::KIND, &tiles::KIND],
            None => &[&tiles::KIND, &hashlife::KIND],
        };
        let start = |kind| Contender::start(kind, setup, BigUint::ZERO);
        let leader = kinds[1..].iter().fold(start(kinds[0]), |leader, kind| leader.or_else(|_| start(kind)))?;
        Ok(Self {
            leader,
            challenger: None,
            is_on_trial: false,
            referee: Referee::default(),
            rule: setup.rule.clone(),
            options: setup.options.clone(),
            is_odd: setup.is_odd,
            overlay: false,
            switches: 0,
        })
    }

    /// Gives the leader a slice. If it runs out of memory, the challenger's share and then another engine are tried.
    fn lead(&mut self, goal: &BigUint, control: &Control) -> Result<()> {
        // HashLife would fill any budget with its cache, and leave no room to try anything else.
        let kept_back =
            if self.leader.is_hashlife() && self.referee.expects_trial() { self.options.memory / 8 } else { 0 };
        let others = self.challenger.as_ref().map_or(0, Contender::memory).max(kept_back);
        self.leader.engine.set_budget(self.options.memory.saturating_sub(others));
        let started = Instant::now();
        let outcome = self.leader.run(goal, None, &control.within(SLICE));
        self.referee.led(started.elapsed(), self.leader.is_hashlife());
        match outcome {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && others > 0 => {
                (self.challenger, self.is_on_trial) = (None, false);
                // HashLife needs the room that it keeps back for trials. Another leader needed only the loser's.
                if self.leader.is_hashlife() {
                    self.referee.suspend()
                } else {
                    self.referee.end_trial()
                }
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::OutOfMemory => self.fall_back(error),
            outcome => outcome,
        }
    }

    /// Hands the whole budget to the other engine, unless that one has already run out at this generation.
    fn fall_back(&mut self, error: Error) -> Result<()> {
        if self.rule.grid().is_some() || self.leader.is_last_resort() {
            return Err(error);
        }
        let tree = self.leader.engine.snapshot()?;
        let other = if self.leader.is_hashlife() { &tiles::KIND } else { &hashlife::KIND };
        let mut successor = self.start(other, &tree, self.options.memory).map_err(|_| error)?;
        successor.mark_last_resort();
        self.crown(successor);
        self.challenger = None;
        Ok(())
    }

    /// Gives a challenger a slice, starting a trial if none is on.
    fn challenge(&mut self, goal: &BigUint, request: &BigUint, control: &Control) -> Result<()> {
        let started = Instant::now();
        let verdict = if self.is_on_trial { self.run_challenger(goal, request, control) } else { self.start_trial()? };
        match verdict {
            Verdict::Undecided => {}
            Verdict::Lost => self.end_trial(),
            Verdict::Won => self.take_over()?,
        }
        self.referee.tried(started.elapsed());
        Ok(())
    }

    fn start_trial(&mut self) -> Result<Verdict> {
        let Some(kind) = self.next_challenger() else { return Ok(Verdict::Lost) };
        let room = self.room();
        let leaves = self.leader.estimate_leaves()?;
        if kind != &hashlife::KIND && leaves / 9 > room / tiles::TILE_BYTES {
            return Ok(Verdict::Lost);
        }
        if !self.referee.save_up(LEAF_LOAD.mul_f64(leaves as f64)) {
            return Ok(Verdict::Undecided);
        }
        let tree = self.leader.engine.snapshot()?;
        let kept = self.challenger.take().filter(|kept| kept.kind == kind);
        self.challenger = match kept {
            Some(kept) => self.catch_up(kept, &tree),
            None => self.start(kind, &tree, if kind == &hashlife::KIND { self.options.memory } else { room }).ok(),
        };
        self.is_on_trial = self.challenger.is_some();
        self.referee.begin_trial();
        Ok(if self.is_on_trial { Verdict::Undecided } else { Verdict::Lost })
    }

    /// The engines take turns. A graphics device is asked for only once a large run has gone on for a while, since
    /// loading a driver takes about 100 MiB.
    fn next_challenger(&mut self) -> Option<&'static EngineKind> {
        let mut kinds =
            if self.rule.grid().is_some() { vec![&dense::KIND] } else { vec![&tiles::KIND, &hashlife::KIND] };
        #[cfg(feature = "graphics")]
        if self.referee.is_long_run()
            && self.leader.memory() > 16 << 20
            && !self.leader.is_hashlife()
            && (super::gpu::KIND.runs)(&self.rule).is_ok()
            && super::gpu::has_hardware(&self.options)
        {
            kinds.push(&super::gpu::KIND);
        }
        kinds.retain(|&kind| kind != self.leader.kind);
        kinds.get(self.referee.trials() as usize % kinds.len().max(1)).copied()
    }

    fn run_challenger(&mut self, goal: &BigUint, request: &BigUint, control: &Control) -> Verdict {
        let (room, cache) = (self.room(), self.referee.cache_allowance(self.leader.memory()));
        let Some(challenger) = &mut self.challenger else { return Verdict::Lost };
        challenger.engine.set_budget(if challenger.is_hashlife() { room.min(cache) } else { room });
        // It is held to steps of the caller's size, since those are what it would have to take as the leader.
        if challenger.run(goal, Some(request), &control.within(SLICE)).is_err() {
            self.challenger = None;
            return Verdict::Lost;
        }
        self.referee.judge(self.leader.rate_at_best(), challenger.rate_at_least())
    }

    /// What a challenger may use of the budget, leaving the leader some to grow in.
    fn room(&self) -> u64 {
        self.options.memory.saturating_sub(self.leader.memory()) / 4 * 3
    }

    fn take_over(&mut self) -> Result<()> {
        let mut winner = self.challenger.take();
        if winner.as_ref().is_some_and(|winner| winner.generation < self.leader.generation) {
            let tree = self.leader.engine.snapshot()?;
            winner = winner.and_then(|winner| self.catch_up(winner, &tree));
        }
        if let Some(winner) = winner {
            self.crown(winner);
        }
        self.end_trial();
        Ok(())
    }

    fn crown(&mut self, mut winner: Contender) {
        winner.engine.set_overlay(self.overlay);
        self.challenger = Some(std::mem::replace(&mut self.leader, winner));
        self.switches += 1;
    }

    fn end_trial(&mut self) {
        self.challenger.take_if(|loser| !loser.is_hashlife());
        self.is_on_trial = false;
        self.referee.end_trial();
    }

    fn start(&self, kind: &'static EngineKind, tree: &Tree, memory: u64) -> Result<Contender> {
        let options = self.options.clone().with_memory(memory);
        Contender::start(kind, Setup { options: &options, ..self.setup(tree) }, self.leader.generation.clone())
    }

    fn catch_up(&self, mut contender: Contender, tree: &Tree) -> Option<Contender> {
        contender.load(self.setup(tree), self.leader.generation.clone()).ok().map(|()| contender)
    }

    fn setup<'a>(&'a self, tree: &'a Tree) -> Setup<'a> {
        Setup { tree, rule: &self.rule, is_odd: self.is_odd ^ self.leader.generation.bit(0), options: &self.options }
    }
}

impl Engine for Auto {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let start = self.leader.generation.clone();
        let goal = &start + generations;
        // A challenger that is ahead of a nearer goal could not hand over the generation that is asked for.
        if self.is_on_trial && self.challenger.as_ref().is_some_and(|challenger| challenger.generation > goal) {
            self.end_trial();
        }
        let error = loop {
            let mut outcome = self.lead(&goal, control);
            // Trials are paid for out of the leader's time, so they also run when it has finished or been stopped.
            if outcome.is_ok() && self.referee.is_challengers_turn() {
                outcome = self.challenge(&goal, generations, control);
            }
            if outcome.is_err() || self.leader.generation == goal || control.should_stop() {
                break outcome.err();
            }
        };
        Progress { generations: &self.leader.generation - start, error }
    }

    fn snapshot(&mut self) -> Result<Tree> {
        self.leader.engine.snapshot()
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
        stats.memory += self.challenger.as_ref().map_or(0, Contender::memory);
        stats.figures.push(("time on trials", Figure::Share(self.referee.share_spent())));
        stats.figures.push(("switches", Figure::Count(self.switches)));
        Stats { choice: Some(self.leader.kind.name), ..stats }
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
        self.leader.engine.set_overlay(is_on);
    }

    /// Edits and rewinds keep the leader, and with it any cache. A pattern that it cannot take starts afresh.
    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        let is_kept = self.leader.is_hashlife() && self.leader.load(setup, BigUint::ZERO).is_ok();
        if is_kept {
            (self.is_odd, self.challenger, self.is_on_trial) = (setup.is_odd, None, false);
            self.referee = Referee::default();
        }
        Ok(is_kept)
    }
}
