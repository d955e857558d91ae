//! The engine: it splits a run into jumps, and grows or collects the store between attempts at them.

use num_bigint::BigUint;

use super::batch::WIDEST_BATCH;
use super::halt::Halt;
use super::halves::halves;
use super::jump::{FinishedJump, Jump, JumpRoom};
use super::leaf::QuadLeaf;
use super::read::StoredTree;
use super::root::Root;
use super::steps::JumpSteps;
use super::thrash::{RunPosition, ThrashWatch, Thrashing};
use super::threads::JumpThreads;
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::engine::interface::{Engine, Progress, Setup};
use crate::engine::node_store::{Maintenance, NodeStore, Survivors};
use crate::engine::stats::{Figure, Stats, Work};
use crate::pattern::{Blend, StateTree, bounds_of};
use crate::platform::control::{Control, SparsePoll};
use crate::view::{Canvas, MarkKind};

/// A batch may have a node for each this many bytes of the budget.
const BUDGET_PER_BATCH_NODE: u64 = 512 << 10;

pub(super) struct HashLife<S: JumpSteps> {
    store: NodeStore<S::Leaf>,
    root: Root,
    /// Whether the generation is odd, under a rule where that matters.
    is_odd: bool,
    /// Whether the rule differs between even and odd generations.
    alternates: bool,
    /// Whether the population is of the odd states only.
    lives_in_odd_states: bool,
    threads: JumpThreads<S>,
    /// The power of two of the jump that is under way.
    unfinished: Option<u32>,
    /// Set when a jump found the store full, until it starts to grow or collect.
    is_full: bool,
    collections: u64,
    /// The budget when the store last failed to grow, and so started a collection.
    exhausted_budget: u64,
    /// The largest power of two to jump by, lowered when the work in progress alone fills the budget.
    longest_jump: u32,
    /// Whether the jump that is under way has needed a collection.
    has_jump_collected: bool,
    thrash_watch: ThrashWatch,
    /// The generations that will be asked for after those of the present call.
    later_generations: BigUint,
    /// Counts jumps, so that results can say which one computed them.
    serial: u32,
    last_jump: Option<LastJump>,
    overlay: bool,
}

/// What the overlay and its legend show.
struct LastJump {
    /// Where it started, until that is collected.
    from: Option<Root>,
    serial: u32,
    /// It was 2^power generations long.
    power: u32,
    hits: u64,
    misses: u64,
}

impl<S: JumpSteps> HashLife<S> {
    pub(super) fn new(setup: Setup<'_>, kernel: <S::Leaf as QuadLeaf>::Kernel) -> Result<Self> {
        let mut engine = Self {
            store: NodeStore::new(setup.options.memory)?,
            root: Root::empty(S::Leaf::LEVEL),
            is_odd: false,
            alternates: setup.rule.alternates(),
            lives_in_odd_states: setup.rule.lives_in_odd_states(),
            threads: JumpThreads::new(kernel, setup.options.threads),
            unfinished: None,
            is_full: false,
            collections: 0,
            exhausted_budget: 0,
            longest_jump: u32::MAX,
            has_jump_collected: false,
            thrash_watch: ThrashWatch::default(),
            later_generations: BigUint::ZERO,
            serial: 0,
            last_jump: None,
            overlay: false,
        };
        engine.threads.fit_to_budget(&mut engine.store);
        let fits = engine.reload(setup)?;
        if fits { Ok(engine) } else { Err(engine.out_of_memory()) }
    }

    /// The power of two to jump by, when the generations left are an odd multiple of 2^`lowest`.
    fn next_power(&self, lowest: u32) -> u32 {
        // Under a limit that may since have been raised, finish the shorter jump rather than waste its work.
        let is_limited = self.longest_jump < u32::MAX;
        let power = match self.unfinished {
            Some(unfinished) if is_limited && unfinished <= lowest => unfinished,
            _ => lowest,
        };
        power.min(self.longest_jump)
    }

    /// A wider batch has more work in progress, so it is narrowed where that could fill the store.
    fn batch_width(&self) -> usize {
        if self.longest_jump < u32::MAX {
            return 1;
        }
        (self.store.budget() / BUDGET_PER_BATCH_NODE).clamp(1, WIDEST_BATCH as u64) as usize
    }

    /// Works on a jump of 2^`power` generations. Returns whether it is done.
    fn attempt(&mut self, power: u32, control: &Control) -> bool {
        if self.unfinished != Some(power) {
            self.begin_jump(power);
        }
        self.threads.clear_pins();
        let room = JumpRoom {
            batch_width: self.batch_width(),
            threads: self.threads.count(),
            has_collected: self.has_jump_collected,
        };
        let jump = Jump::new(self.root, power, self.is_odd, self.serial, room, control);
        match self.threads.run(&jump, &mut self.store) {
            Ok(finished) => {
                self.finish_jump(power, finished);
                true
            }
            Err(halt) => {
                self.is_full = halt == Halt::Full;
                false
            }
        }
    }

    fn begin_jump(&mut self, power: u32) {
        self.unfinished = Some(power);
        self.serial = self.serial.wrapping_add(1);
        self.has_jump_collected = false;
        self.threads.begin_jump();
    }

    fn finish_jump(&mut self, power: u32, finished: FinishedJump) {
        self.root = finished.to;
        self.is_odd ^= self.alternates && power == 0;
        self.unfinished = None;
        self.threads.clear_pins();
        self.thrash_watch.count_jump(power);
        self.last_jump = Some(LastJump {
            from: Some(finished.from),
            serial: self.serial,
            power,
            hits: self.threads.hits(),
            misses: self.threads.misses(),
        });
        // A pattern that has settled makes no more nodes, so no collection would ever come to lengthen its jumps.
        if power == self.longest_jump && !self.has_jump_collected {
            self.longest_jump += 1;
        }
    }

    fn abandon_jump(&mut self) {
        self.unfinished = None;
        self.is_full = false;
        self.thrash_watch = ThrashWatch::default();
        self.threads.clear_pins();
    }

    /// Does a millisecond or so of growing or collecting. Returns whether the store is ready for use.
    fn make_room(&mut self, generations_left: &BigUint) -> Result<bool> {
        match self.store.maintain() {
            Maintenance::Ready if !self.is_full => return Ok(true),
            Maintenance::Ready => {
                self.is_full = false;
                if self.store.grow().is_err() {
                    self.exhausted_budget = self.store.budget();
                    let survivors = self.survivors();
                    self.store.start_collection(survivors);
                }
            }
            Maintenance::Worked => {}
            Maintenance::Collected { has_room } => {
                self.collections += 1;
                self.has_jump_collected = true;
                self.adapt_jumps(has_room)?;
                let is_span_over = self.thrash_watch.count_collection();
                if is_span_over {
                    self.check_for_thrashing(generations_left)?;
                }
            }
        }
        Ok(false)
    }

    fn finish_making_room(&mut self) -> Result<()> {
        loop {
            let is_ready = self.make_room(&BigUint::ZERO)?;
            if is_ready {
                return Ok(());
            }
        }
    }

    /// Takes the pins, and forgets where the last jump started unless the overlay shows that.
    fn survivors(&mut self) -> Survivors {
        let mut roots = vec![self.root.id];
        if let Some(last) = &mut self.last_jump {
            match last.from {
                Some(from) if self.overlay => roots.push(from.id),
                _ => last.from = None,
            }
        }
        Survivors { roots, pins: self.threads.take_pins(), keeps_cache: true }
    }

    /// After a collection. Shorter jumps pin less, so those are tried before giving up.
    fn adapt_jumps(&mut self, has_room: bool) -> Result<()> {
        if has_room {
            self.longest_jump = self.longest_jump.saturating_add(1);
            return Ok(());
        }
        match self.unfinished {
            // The budget was raised during the collection, so the store may be able to grow now.
            Some(0) if self.store.budget() > self.exhausted_budget => {}
            Some(0) => {
                self.unfinished = None;
                return Err(self.out_of_memory());
            }
            Some(power) => self.longest_jump = power * 3 / 4,
            None => {}
        }
        Ok(())
    }

    fn check_for_thrashing(&mut self, generations_left: &BigUint) -> Result<()> {
        let Some(power) = self.unfinished else { return Ok(()) };
        let finished_level = self.threads.take_finished_level();
        let generations_left = generations_left + &self.later_generations;
        let position = RunPosition { generations_left, power, root_level: self.root.level, finished_level };
        match self.thrash_watch.judge_span(&position) {
            None => Ok(()),
            Some(Thrashing::InSpace) => self.adapt_jumps(false),
            Some(Thrashing::InTime) => {
                self.abandon_jump();
                let what = format!("{} keeps recomputing what it has no room to remember: this run", S::NAME);
                Err(budget::exceeded(what, self.store.budget()))
            }
        }
    }

    /// Adds a tree beside the present one. If it does not fit, tries once more with nothing cached.
    fn import(&mut self, tree: &StateTree, control: &Control) -> Result<Option<Root>> {
        let poll = &mut SparsePoll::new(control);
        self.finish_making_room()?;
        let mut imported = S::Leaf::import(&mut self.store, tree, poll);
        if matches!(imported, Err(Halt::Full)) {
            let survivors = Survivors { keeps_cache: false, ..self.survivors() };
            self.store.start_collection(survivors);
            self.finish_making_room()?;
            imported = S::Leaf::import(&mut self.store, tree, poll);
        }
        match imported {
            Ok(root) => Ok(Some(root)),
            Err(Halt::Full) => Ok(None),
            Err(Halt::Stopped) => Err(Error::interrupted()),
        }
    }

    fn tree(&self, root: Root) -> StoredTree<'_, S::Leaf> {
        StoredTree::new(self.store.nodes(), root)
    }

    /// The present cells: all but the ships, and the ships.
    fn halves(&self) -> [Root; 2] {
        halves(self.store.nodes(), self.root.id).map(|id| Root { id, level: self.root.level })
    }

    fn out_of_memory(&self) -> Error {
        budget::exceeded(format!("the pattern, in {},", S::NAME), self.store.budget())
    }
}

impl<S: JumpSteps> Engine for HashLife<S> {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let mut left = generations.clone();
        // Short jumps come first: the pattern is smaller then, and an interrupted call resumes with the same jump.
        while let Some(lowest) = left.trailing_zeros() {
            if self.root.id.is_empty() {
                self.is_odd ^= self.alternates && lowest == 0;
                return Progress::done(generations.clone());
            }
            let is_ready = match self.make_room(&left) {
                Ok(is_ready) => is_ready,
                Err(error) => return Progress::failed(generations - left, error),
            };
            if is_ready {
                let power = self.next_power(lowest as u32);
                let is_done = self.attempt(power, control);
                if is_done {
                    left -= BigUint::from(1u8) << power;
                }
            }
            if control.should_stop() {
                break;
            }
        }
        Progress::done(generations - left)
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        self.snapshot_unless_stopped(&Control::default())
    }

    fn snapshot_unless_stopped(&mut self, control: &Control) -> Result<StateTree> {
        let poll = &mut SparsePoll::new(control);
        let [Ok(rest), Ok(ships)] = self.halves().map(|half| S::Leaf::export(self.store.nodes(), half, poll)) else {
            return Err(Error::interrupted());
        };
        Ok(if S::HAS_SHIPS { rest.occupied().blended(ships.occupied(), Blend::Or).into() } else { rest })
    }

    fn population(&mut self) -> Result<BigUint> {
        let count = |half| {
            let tree = self.tree(half);
            if self.lives_in_odd_states { tree.odd_population() } else { tree.population() }
        };
        Ok(self.halves().into_iter().map(count).sum())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let bounds = self.halves().into_iter().filter_map(|half| bounds_of(&self.tree(half)));
        Ok(bounds.reduce(|rest, ships| rest.union(&ships)))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        let [rest, ships] = self.halves().map(|half| self.tree(half));
        if S::Leaf::HAS_STATES {
            canvas.add_state_tree(&rest);
        } else {
            canvas.add_tree(&rest);
            canvas.add_tree(&ships);
        }
        if !canvas.wants_marks() {
            return Ok(());
        }
        if S::HAS_SHIPS {
            canvas.mark_tree(&rest, S::Leaf::LEVEL, |_, _| MarkKind::Rest);
            canvas.mark_tree(&ships, S::Leaf::LEVEL, |_, _| MarkKind::Ships);
        } else if let Some(LastJump { from: Some(from), serial, .. }) = self.last_jump {
            let nodes = self.store.nodes();
            canvas.mark_tree(&self.tree(from), S::Leaf::BASE_LEVEL, |node, _| {
                if nodes.branch(node.id).was_computed_in(serial) { MarkKind::Miss } else { MarkKind::Hit }
            });
        } else {
            canvas.mark_tree(&rest, S::Leaf::BASE_LEVEL, |_, _| MarkKind::Chunk);
        }
        Ok(())
    }

    fn stats(&self) -> Stats {
        let hit_rate = match &self.last_jump {
            Some(last) => Figure::share(last.hits, last.hits + last.misses),
            None => Figure::share(0, 0),
        };
        let figures = vec![
            ("nodes", Figure::Count(self.store.nodes().len() as u64)),
            ("hit rate", hit_rate),
            ("budget used", Figure::share(self.store.bytes(), self.store.budget())),
            ("collections", Figure::Count(self.collections)),
        ];
        let work = match &self.last_jump {
            Some(last) => Work::of_cache(last.hits, last.misses, f64::from(last.power).exp2()),
            None => Work::default(),
        };
        Stats { memory: self.store.bytes(), figures, work, ..Stats::default() }
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
    }

    fn set_later_generations(&mut self, generations: BigUint) {
        self.later_generations = generations;
    }

    fn set_budget(&mut self, bytes: u64) {
        self.store.set_budget(bytes);
        // Threads are given up only when the store shrinks, so that a budget that wavers does not restart the pool.
        if self.threads.supported_by(bytes) > self.threads.count() {
            self.threads.fit_to_budget(&mut self.store);
        }
    }

    /// Drops every result, since only a new store can give memory back. A jump that was under way starts again.
    fn trim_cache(&mut self) -> Result<bool> {
        if let Some(id) = self.store.shrink(self.root.id)? {
            self.root.id = id;
            self.abandon_jump();
            if let Some(last) = &mut self.last_jump {
                last.from = None;
            }
            self.threads.fit_to_budget(&mut self.store);
        }
        Ok(true)
    }

    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        self.abandon_jump();
        // The new pattern may still fit by itself, in a new engine.
        let Some(root) = self.import(setup.tree, setup.control)? else { return Ok(false) };
        self.root = root;
        self.is_odd = self.alternates && setup.is_odd;
        self.last_jump = None;
        self.longest_jump = u32::MAX;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::Options;
    use crate::engine::hashlife::bit_leaf::BitSquare;
    use crate::engine::hashlife::steps::HashLifeSteps;
    use crate::kernel::Kernel;
    use crate::testing::picture;

    fn blinker(options: &Options) -> HashLife<HashLifeSteps<BitSquare>> {
        let setup = Setup {
            tree: &picture("ooo").tree,
            rule: &Default::default(),
            is_odd: false,
            options,
            control: &Default::default(),
        };
        HashLife::new(setup, Kernel::new(setup.two_state_rule().unwrap(), options.simd)).unwrap()
    }

    #[test]
    fn threads_follow_the_budget() {
        let mut engine = blinker(&Options::default().with_threads(8));
        engine.set_budget(64 << 10);
        engine.trim_cache().unwrap();
        assert_eq!(engine.threads.count(), 2);
        engine.set_budget(1 << 30);
        assert_eq!(engine.threads.count(), 8);
    }

    #[test]
    fn jumps_that_were_shortened_for_want_of_room_grow_again() {
        let mut engine = blinker(&Options::default());
        engine.longest_jump = 3;
        let far = BigUint::from(1u8) << 100;
        let progress = engine.advance(&far, &Control::default().within(Duration::from_secs(60)));
        assert_eq!((progress.generations, engine.collections), (far, 0));
    }
}
