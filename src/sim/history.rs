//! Every change to the current pattern goes through here, so that it can be undone or rewound.

use std::time::Duration;

use num_bigint::BigUint;

use super::change::Change;
use super::current::CurrentPattern;
use super::notice::Notice;
use super::status::Version;
use super::timeline::Timeline;
use super::undo::{Origin, SavedState, UndoDirection, UndoList};
use crate::base::error::{ErrorKind, Result};
use crate::base::number;
use crate::edit::{Edit, Region};
use crate::pattern::{Cells, Metadata, Pattern, StateTree};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::rule::Rule;

/// A checkpoint is due after the engine has worked this many times as long as the last one took.
const WORK_PER_CHECKPOINT: u32 = 40;
const LEAST_WORK_PER_CHECKPOINT: Duration = Duration::from_millis(30);
/// Comparing cells that have different anchors means rebuilding a tree, which is done only below this population.
const MOST_CELLS_TO_REALIGN: u64 = 1 << 16;

/// The bytes that have been leased for the history.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct HistoryBudget {
    pub checkpoints: u64,
    pub undo: u64,
}

/// What a script has made of the pattern so far.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ScriptedPattern {
    pub present: Pattern,
    /// What a reset goes back to.
    pub start: Pattern,
    /// Otherwise the script has only moved along the timeline, or along that of a pattern that it has opened.
    pub is_edited: bool,
    /// The new [`Version::load`], if it is another pattern than the script found.
    pub load: Option<usize>,
    /// Whether the same run of the script has changed the pattern before. All its changes are undone as one.
    pub is_continued: bool,
}

pub(super) struct History {
    budget: HistoryBudget,
    timeline: Timeline,
    undo: UndoList,
    version: Version,
    origin: Origin,
    /// Stored with each undo step, for the owner to get back.
    selection: Option<Region>,
    last_revision: u64,
    /// Further changes of this kind join the last undo step.
    open_change: Option<Change>,
    /// Where the open run or rewind began, until it has reached another generation and so is worth undoing.
    departure: Option<SavedState>,
    /// The engine's stepping time at which the next checkpoint is due.
    checkpoint_due: Duration,
    /// After a checkpoint has not fitted, the population below which it is worth trying again.
    checkpoint_population: Option<BigUint>,
    /// All the time that checkpoints have taken.
    checkpoint_time: Duration,
}

impl History {
    /// `load_time` is how long the pattern took to go into its engine, and so about how long a checkpoint will take.
    pub(super) fn new(pattern: Pattern, budget: HistoryBudget, load_time: Duration) -> Self {
        Self {
            budget,
            version: Version::unedited(&pattern, 0),
            origin: Origin { pattern: pattern.clone(), revision: 0 },
            timeline: Timeline::new(pattern),
            undo: UndoList::new(budget.undo),
            selection: None,
            last_revision: 0,
            open_change: None,
            departure: None,
            checkpoint_due: load_time * WORK_PER_CHECKPOINT,
            checkpoint_population: None,
            checkpoint_time: Duration::ZERO,
        }
    }

    /// Moves a new history on to `present`, under another's version. No revision up to `last_revision` is made again.
    #[cfg(browser)]
    pub(super) fn resume(
        &mut self,
        current: &mut CurrentPattern,
        present: Pattern,
        version: Version,
        last_revision: u64,
    ) {
        self.origin.revision = version.revision;
        self.version = version;
        self.last_revision = last_revision;
        if present.generation != *current.generation() {
            self.timeline.extend_to(&present.generation, current.kind().name);
            self.add_checkpoint(present.clone());
            current.replace(present);
        }
    }

    pub(super) fn budget(&self) -> HistoryBudget {
        self.budget
    }

    pub(super) fn set_budget(&mut self, budget: HistoryBudget, present: &BigUint) {
        self.budget = budget;
        self.undo.set_budget(budget.undo);
        self.timeline.thin_out(budget.checkpoints, present);
    }

    pub(super) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(super) fn undo_list(&self) -> &UndoList {
        &self.undo
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(super) fn version(&self) -> &Version {
        &self.version
    }

    #[cfg(feature = "unstable-internals")]
    pub(super) fn checkpoint_time(&self) -> Duration {
        self.checkpoint_time
    }

    pub(super) fn selection(&self) -> Option<&Region> {
        self.selection.as_ref()
    }

    pub(super) fn record_selection(&mut self, selection: Option<Region>) {
        self.selection = selection;
    }

    pub(super) fn forget_undo(&mut self) {
        self.undo.clear();
    }

    /// Makes the next change an undo step of its own.
    pub(super) fn close_change(&mut self) {
        self.open_change = None;
        self.departure = None;
    }

    /// Returns whether anything changed.
    pub(super) fn edit(
        &mut self,
        current: &mut CurrentPattern,
        edit: &Edit,
        notices: &mut Vec<Notice>,
    ) -> Result<bool> {
        let before = current.pattern()?;
        let edited = edit.apply(&before, current.options().memory)?;
        let after = edited.pattern;
        if edited.was_clipped {
            notices.push(Notice::warning(format!("cells outside the grid of {} were left out", after.rule)));
        }
        if edited.has_lost_states {
            notices.push(lost_states_notice(&before.rule, &after.rule));
        }
        if after.rule == before.rule
            && after.generation == before.generation
            && are_known_equal(&after.cells, &before.cells)
        {
            return Ok(false);
        }
        self.record(current, Change::of(edit), &after.cells.tree)?;
        self.last_revision += 1;
        self.version.revision = self.last_revision;
        if [&before.generation, &after.generation].contains(&&self.origin.pattern.generation) {
            self.origin = Origin { pattern: after.clone(), revision: self.version.revision };
        }
        self.start_timeline(current, after);
        Ok(true)
    }

    /// Notes are no part of the undo list, so that undoing an earlier edit of the cells leaves them alone.
    pub(super) fn set_metadata(&mut self, metadata: Metadata) {
        self.version.metadata = metadata;
    }

    pub(super) fn open(&mut self, current: &mut CurrentPattern, pattern: Pattern, load: usize) -> Result<()> {
        self.close_change();
        self.record(current, Change::Opening, &pattern.cells.tree)?;
        self.version = Version::unedited(&pattern, load);
        self.origin = Origin { pattern: pattern.clone(), revision: 0 };
        self.checkpoint_population = None;
        self.start_timeline(current, pattern);
        Ok(())
    }

    pub(super) fn take_from_script(&mut self, current: &mut CurrentPattern, scripted: ScriptedPattern) -> Result<()> {
        let ScriptedPattern { present, start, is_edited, load, is_continued } = scripted;
        self.open_change = is_continued.then_some(Change::Script);
        self.record(current, Change::Script, &present.cells.tree)?;
        self.close_change();
        self.version.metadata = present.metadata.clone();
        if let Some(load) = load {
            self.version = Version::unedited(&present, load);
            self.origin = Origin { pattern: start.clone(), revision: 0 };
        }
        if is_edited {
            // The start may have been edited too, and is a version of its own unless it is the present.
            self.last_revision += 2;
            self.version.revision = self.last_revision;
            let revision = self.last_revision - u64::from(start.generation != present.generation);
            self.origin = Origin { pattern: start, revision };
            self.start_timeline(current, present);
        } else {
            let is_on_timeline = load.is_none() && self.timeline.first().generation <= present.generation;
            let first = if is_on_timeline { self.timeline.first().clone() } else { start };
            self.start_timeline(current, first);
            self.timeline.extend_to(&present.generation, current.kind().name);
            self.add_checkpoint(present.clone());
            current.replace(present);
        }
        Ok(())
    }

    /// Goes back to the last edit, and from there to the origin.
    pub(super) fn reset(&mut self, current: &mut CurrentPattern, notices: &mut Vec<Notice>) -> Result<()> {
        let last_edited = self.timeline.first();
        let Origin { pattern, revision } = if last_edited.generation == *current.generation() {
            self.origin.clone()
        } else {
            Origin { pattern: last_edited.clone(), revision: self.version.revision }
        };
        if pattern.generation == *current.generation() {
            return Ok(());
        }
        self.close_change();
        self.record(current, Change::Reset, &pattern.cells.tree)?;
        if revision == self.version.revision {
            current.replace(pattern);
        } else {
            notices.push(Notice::info("reset to before the edits made since running; undo brings them back"));
            self.version.revision = revision;
            self.start_timeline(current, pattern);
        }
        Ok(())
    }

    pub(super) fn undo_or_redo(&mut self, current: &mut CurrentPattern, direction: UndoDirection) -> Result<()> {
        self.close_change();
        let present = self.save_state(current)?;
        let Some(state) = self.undo.step(direction, present) else { return Ok(()) };
        if state.timeline.id() != self.timeline.id() {
            self.timeline = state.timeline;
        }
        // Redoing a run can pass the end of a timeline that was restored from before it.
        self.timeline.extend_to(&state.pattern.generation, current.kind().name);
        self.add_checkpoint(state.pattern.clone());
        if state.version.load == self.version.load {
            self.version.revision = state.version.revision;
        } else {
            self.version = state.version;
        }
        self.origin = state.origin;
        self.selection = state.selection;
        current.replace(state.pattern);
        Ok(())
    }

    /// Runs toward `target`, extending the timeline.
    pub(super) fn run(&mut self, current: &mut CurrentPattern, target: &BigUint, control: &Control) -> Result<()> {
        if self.open_change != Some(Change::Run) || !current.is_loaded() {
            self.begin_run(current)?;
        }
        let outcome = current.advance_toward(target, control);
        self.timeline.extend_to(current.generation(), current.kind().name);
        outcome
    }

    pub(super) fn begin_rewind(&mut self, current: &mut CurrentPattern) -> Result<()> {
        self.depart(current, Change::Rewind)
    }

    /// Forgets the generations after `end`, which is on the timeline.
    pub(super) fn end_timeline_at(&mut self, end: &BigUint) {
        self.timeline.end_at(end);
    }

    /// A run goes on in the new engine, which may have another board.
    pub(super) fn note_engine_switch(&mut self, current: &mut CurrentPattern) -> Result<()> {
        if self.open_change == Some(Change::Run) { self.begin_run(current) } else { Ok(()) }
    }

    /// Brings the undo list, the warning about a finite board and the checkpoints up to date with a slice of work.
    pub(super) fn after_work(
        &mut self,
        current: &mut CurrentPattern,
        control: &Control,
        notices: &mut Vec<Notice>,
    ) -> Result<()> {
        self.note_arrival(current);
        if let Some(generation) = current.clipped_at()
            && self.timeline.clipped_at.is_none()
        {
            notices.push(Notice::warning(format!(
                "the pattern has reached the edge of {}'s board: from generation {} it differs from the unbounded plane",
                current.kind().name,
                number::grouped(&generation)
            )));
            self.timeline.clipped_at = Some(generation);
        }
        if current.stepping_time() >= self.checkpoint_due {
            self.take_checkpoint(current, control)?;
        }
        Ok(())
    }

    /// Returns whether there was room for it.
    pub(super) fn add_checkpoint(&mut self, pattern: Pattern) -> bool {
        self.timeline.add_checkpoint(pattern, self.budget.checkpoints)
    }

    /// Goes on, in another engine, from the latest generation that is held outside the one that failed.
    pub(super) fn recover(&mut self, current: &mut CurrentPattern) -> Result<()> {
        let checkpoint = &self.timeline.before(current.generation()).pattern;
        let pattern = current.cached_pattern().unwrap_or(checkpoint).clone();
        self.note_arrival(current);
        self.close_change();
        current.recover(pattern)
    }

    fn begin_run(&mut self, current: &mut CurrentPattern) -> Result<()> {
        self.depart(current, Change::Run)?;
        current.load()?;
        let board = current.board();
        if !self.timeline.continues(current.generation(), board.as_ref()) {
            self.timeline.branch(current.pattern()?, board);
        }
        Ok(())
    }

    /// Saves the state that a run or a rewind is about to leave.
    fn depart(&mut self, current: &mut CurrentPattern, change: Change) -> Result<()> {
        if self.open_change != Some(change) {
            self.note_arrival(current);
            let state = self.save_state(current)?;
            self.add_checkpoint(state.pattern.clone());
            self.open_change = Some(change);
            self.departure = Some(state);
        }
        Ok(())
    }

    /// Makes an undo step of the departure, once the pattern is at another generation.
    fn note_arrival(&mut self, current: &CurrentPattern) {
        let departed = self.departure.take_if(|state| state.pattern.generation != *current.generation());
        if let (Some(change), Some(state)) = (self.open_change, departed) {
            self.undo.push(change, state, &StateTree::default());
        }
    }

    /// A request cuts short the copying of a huge pattern, which is then still due after the next slice of work.
    fn take_checkpoint(&mut self, current: &mut CurrentPattern, control: &Control) -> Result<()> {
        let began = Instant::now();
        let might_fit = match &self.checkpoint_population {
            Some(most) => current.population_and_bounds()?.0 <= *most,
            None => true,
        };
        if might_fit {
            let pattern = match current.pattern_unless_stopped(control) {
                Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
                outcome => outcome?,
            };
            let has_fitted = self.add_checkpoint(pattern.clone());
            self.checkpoint_population = if has_fitted { None } else { Some(pattern.population() / 2u8) };
        }
        let cost = began.elapsed();
        self.checkpoint_time += cost;
        self.checkpoint_due = current.stepping_time() + (cost * WORK_PER_CHECKPOINT).max(LEAST_WORK_PER_CHECKPOINT);
        Ok(())
    }

    /// Puts the present in the undo list, before `change` replaces its cells with those of `next`.
    fn record(&mut self, current: &mut CurrentPattern, change: Change, next: &StateTree) -> Result<()> {
        if self.open_change == Some(change) {
            self.undo.extend(next);
        } else {
            let state = self.save_state(current)?;
            self.undo.push(change, state, next);
            self.open_change = Some(change);
            self.departure = None;
        }
        Ok(())
    }

    fn save_state(&self, current: &mut CurrentPattern) -> Result<SavedState> {
        Ok(SavedState {
            pattern: current.pattern()?,
            version: self.version.clone(),
            origin: self.origin.clone(),
            selection: self.selection.clone(),
            timeline: self.timeline.thinned(),
        })
    }

    fn start_timeline(&mut self, current: &mut CurrentPattern, pattern: Pattern) {
        self.timeline = Timeline::new(pattern.clone());
        current.replace(pattern);
    }
}

fn lost_states_notice(old: &Rule, new: &Rule) -> Notice {
    let highest = new.states() - 1;
    let change = if !old.lives_in_odd_states() {
        format!("cells in higher states than {highest} are now in state {highest}")
    } else if highest == 1 {
        "only the live cells are kept".to_owned()
    } else {
        format!("cells in higher states than {highest} are now plain live or dead ones")
    };
    Notice::warning(format!("{new} has {} states, so {change}; undo brings the states back", new.states()))
}

/// Large patterns with different anchors count as different.
fn are_known_equal(a: &Cells, b: &Cells) -> bool {
    let is_cheap_to_compare = a.anchor == b.anchor || a.tree.occupied().root().population() < MOST_CELLS_TO_REALIGN;
    is_cheap_to_compare && a == b
}
