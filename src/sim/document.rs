//! The pattern being worked on, with its selection, timeline and undo list.

use std::time::Duration;

use num_bigint::BigUint;

use super::Notice;
use super::host::Host;
use super::status::Costs;
use super::timeline::Timeline;
use super::undo::{Direction, Moment, RUN, UndoList};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::base::number;
use crate::edit::Edit;
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::{Cells, Metadata, Pattern, Tree};
use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// Checkpoints and the undo list each get this fraction of the memory budget, and the engine the rest.
const HISTORY_SHARE: u64 = 8;
const MOST_HISTORY_BYTES: u64 = 512 << 20;
/// A checkpoint is due after the engine has worked this many times as long as the last one took.
const WORK_PER_CHECKPOINT: u32 = 40;
const LEAST_WORK_PER_CHECKPOINT: Duration = Duration::from_millis(30);

/// What goes with the cells, and comes back with them on undo.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    /// Tells one opened pattern from another. The first is 0.
    pub document: u64,
    /// Names the edits made to the cells and the rule: 0 for none. Running is no edit.
    pub revision: u64,
    pub metadata: Metadata,
    pub selection: Option<Rect>,
    /// What a second reset goes back to, with its revision: the opened pattern, with the edits at its own generation.
    origin: (Pattern, u64),
}

pub(super) struct Document {
    pub host: Host,
    pub sheet: Sheet,
    pub timeline: Timeline,
    pub undo: UndoList,
    pub costs: Costs,
    history_budget: u64,
    last_revision: u64,
    /// The label under which further changes join the last moment in the undo list.
    open_label: Option<&'static str>,
    /// Where a run or a rewind began, until it has reached another generation and so is worth undoing.
    departure: Option<Moment>,
    /// The value of `costs.stepping` at which the next checkpoint is due.
    checkpoint_due: Duration,
    /// After a checkpoint has not fitted, the population below which it is worth trying again.
    checkpoint_population: Option<BigUint>,
}

impl Sheet {
    fn new(pattern: &Pattern, document: u64) -> Self {
        Self {
            document,
            revision: 0,
            metadata: pattern.metadata.clone(),
            selection: None,
            origin: (pattern.clone(), 0),
        }
    }
}

impl Document {
    pub(super) fn start(pattern: Pattern, kind: &'static EngineKind, options: &Options) -> Result<Self> {
        let history_budget = (options.memory / HISTORY_SHARE).min(MOST_HISTORY_BYTES);
        let began = Instant::now();
        Ok(Self {
            host: Host::start(pattern.clone(), kind, engine_options(options, history_budget))?,
            sheet: Sheet::new(&pattern, 0),
            timeline: Timeline::new(pattern),
            undo: UndoList::new(history_budget),
            costs: Costs::default(),
            history_budget,
            last_revision: 0,
            open_label: None,
            departure: None,
            // Taking the cells out of an engine costs about as much as putting them in.
            checkpoint_due: began.elapsed() * WORK_PER_CHECKPOINT,
            checkpoint_population: None,
        })
    }

    pub(super) fn set_options(&mut self, options: &Options) -> Result<()> {
        self.host.set_options(engine_options(options, self.history_budget))
    }

    pub(super) fn notify(&mut self, notice: impl Into<Notice>) {
        self.host.notices.push(notice.into());
    }

    /// An engine names its own budget, so say where the rest of `--memory` has gone.
    pub(super) fn complain(&mut self, error: Error) {
        let kept = number::bytes(2 * self.history_budget);
        self.notify(match error.kind() {
            kind @ ErrorKind::OutOfMemory => {
                Error::new(kind, format!("{error}; {kept} more is kept for undo and rewind"))
            }
            _ => error,
        });
    }

    /// The present pattern, with its words.
    pub(super) fn pattern(&mut self) -> Result<Pattern> {
        Ok(Pattern { metadata: self.sheet.metadata.clone(), ..self.host.pattern()? })
    }

    /// Makes the next change a moment of its own in the undo list.
    pub(super) fn close_change(&mut self) {
        (self.open_label, self.departure) = (None, None);
    }

    /// Returns whether the cells or the rule changed.
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<bool> {
        if let Edit::Select(selection) = edit {
            self.sheet.selection.clone_from(selection);
            return Ok(false);
        }
        let before = self.host.pattern()?;
        let after = edit.apply(&before, self.sheet.selection.as_ref(), self.host.options().memory)?;
        if after.was_clipped {
            self.notify(Notice::warning(format!("cells outside the grid of {} were left out", after.pattern.rule)));
        }
        let is_changed = after.pattern.rule != before.rule || !is_same(&after.pattern.cells, &before.cells);
        if is_changed {
            self.record(edit.label(), &after.pattern.cells.tree)?;
            self.last_revision += 1;
            self.sheet.revision = self.last_revision;
            if after.pattern.generation == self.sheet.origin.0.generation {
                self.sheet.origin = (after.pattern.clone(), self.sheet.revision);
            }
            self.start_timeline(after.pattern);
        }
        self.sheet.selection = after.selection;
        Ok(is_changed)
    }

    pub(super) fn set_metadata(&mut self, metadata: Metadata) -> Result<()> {
        if metadata != self.sheet.metadata {
            let cells = self.host.pattern()?.cells;
            self.record("change of name or comments", &cells.tree)?;
            self.sheet.metadata = metadata;
        }
        Ok(())
    }

    pub(super) fn load(&mut self, pattern: Pattern, document: u64) -> Result<()> {
        self.close_change();
        self.record("opening", &pattern.cells.tree)?;
        self.sheet = Sheet::new(&pattern, document);
        self.checkpoint_population = None;
        self.start_timeline(pattern);
        Ok(())
    }

    /// Goes back to the last edit, and from there to the origin.
    pub(super) fn reset(&mut self) -> Result<()> {
        let (origin, revision) = match self.timeline.first() {
            edited if edited.generation != *self.host.generation() => (edited.clone(), self.sheet.revision),
            _ => self.sheet.origin.clone(),
        };
        if origin.generation == *self.host.generation() {
            return Ok(());
        }
        self.close_change();
        self.record("reset", &origin.cells.tree)?;
        if revision == self.sheet.revision {
            self.host.set(origin);
        } else {
            self.notify(Notice::info("reset to before the edits made since running; undo brings them back"));
            self.sheet.revision = revision;
            self.start_timeline(origin);
        }
        Ok(())
    }

    pub(super) fn travel(&mut self, direction: Direction) -> Result<()> {
        self.close_change();
        let present = self.moment("")?;
        let Some(moment) = self.undo.travel(direction, present) else { return Ok(()) };
        if moment.timeline.id() != self.timeline.id() {
            self.timeline = moment.timeline;
        }
        // Redoing a run can pass the end of a timeline that was restored from before it.
        self.timeline.reach(&moment.pattern.generation, self.host.kind().name);
        self.timeline.keep(moment.pattern.clone(), self.history_budget);
        self.sheet = moment.sheet;
        self.host.set(moment.pattern);
        Ok(())
    }

    /// Runs toward `target`, extending the timeline.
    pub(super) fn advance(&mut self, target: &BigUint, control: &Control) -> Result<()> {
        if self.open_label != Some(RUN) || !self.host.is_loaded() {
            self.join_timeline()?;
        }
        let outcome = self.step(target, control);
        self.timeline.reach(self.host.generation(), self.host.kind().name);
        outcome
    }

    /// Runs the engine and nothing else, as a replay does.
    pub(super) fn step(&mut self, target: &BigUint, control: &Control) -> Result<()> {
        let began = Instant::now();
        let outcome = self.host.advance(target, control);
        self.costs.stepping += began.elapsed();
        outcome
    }

    /// Readies the undo list for a change of generation.
    pub(super) fn depart(&mut self, label: &'static str) -> Result<()> {
        if self.open_label != Some(label) {
            self.note_arrival();
            let moment = self.moment(label)?;
            self.keep(moment.pattern.clone());
            (self.open_label, self.departure) = (Some(label), Some(moment));
        }
        Ok(())
    }

    /// What is due after any slice of work: the undo list, the finite board's warning and a checkpoint.
    pub(super) fn after_work(&mut self) -> Result<()> {
        self.note_arrival();
        if let Some(generation) = self.host.universe().and_then(Universe::clipped_at)
            && self.timeline.clipped_at.is_none()
        {
            self.notify(Notice::warning(format!(
                "the pattern has reached the edge of {}'s board: from generation {} it differs from the unbounded plane",
                self.host.kind().name,
                number::grouped(&generation)
            )));
            self.timeline.clipped_at = Some(generation);
        }
        if self.costs.stepping >= self.checkpoint_due {
            self.take_checkpoint()?;
        }
        Ok(())
    }

    pub(super) fn keep(&mut self, pattern: Pattern) -> bool {
        self.timeline.keep(pattern, self.history_budget)
    }

    /// Moves the cells to another engine, which may have another board.
    pub(super) fn switch(&mut self, kind: &'static EngineKind) -> Result<()> {
        self.host.switch(kind)?;
        if self.open_label == Some(RUN) { self.join_timeline() } else { Ok(()) }
    }

    /// Goes on, in another engine, from the last generation that the failed one does not hold.
    pub(super) fn recover(&mut self) -> Result<()> {
        let checkpoint = &self.timeline.before(self.host.generation()).pattern;
        let pattern = self.host.at_hand().unwrap_or(checkpoint).clone();
        self.note_arrival();
        self.close_change();
        self.host.recover(pattern)
    }

    fn join_timeline(&mut self) -> Result<()> {
        self.depart(RUN)?;
        self.host.load()?;
        let board = self.host.board();
        if !self.timeline.continues(self.host.generation(), board.as_ref()) {
            self.timeline.branch(self.host.pattern()?, board);
        }
        Ok(())
    }

    fn take_checkpoint(&mut self) -> Result<()> {
        let began = Instant::now();
        let is_too_large = match self.checkpoint_population.clone() {
            Some(most) => self.host.population_and_bounds()?.0 > most,
            None => false,
        };
        if !is_too_large {
            let pattern = self.host.pattern()?;
            self.checkpoint_population = (!self.keep(pattern.clone())).then(|| pattern.population() / 2u8);
        }
        let cost = began.elapsed();
        self.costs.checkpoints += cost;
        self.checkpoint_due = self.costs.stepping + (cost * WORK_PER_CHECKPOINT).max(LEAST_WORK_PER_CHECKPOINT);
        Ok(())
    }

    fn note_arrival(&mut self) {
        if let Some(moment) = self.departure.take_if(|moment| moment.pattern.generation != *self.host.generation()) {
            self.undo.push(moment, &Tree::default());
        }
    }

    /// Puts the present in the undo list, before it is changed to the cells of `next`.
    fn record(&mut self, label: &'static str, next: &Tree) -> Result<()> {
        if self.open_label == Some(label) {
            self.undo.extend(next);
        } else {
            let moment = self.moment(label)?;
            self.undo.push(moment, next);
            (self.open_label, self.departure) = (Some(label), None);
        }
        Ok(())
    }

    fn moment(&mut self, label: &'static str) -> Result<Moment> {
        let pattern = self.host.pattern()?;
        Ok(Moment { label, pattern, sheet: self.sheet.clone(), timeline: self.timeline.outline() })
    }

    fn start_timeline(&mut self, pattern: Pattern) {
        self.timeline = Timeline::new(pattern.clone());
        self.host.set(pattern);
    }
}

fn engine_options(options: &Options, history_budget: u64) -> Options {
    options.clone().with_memory(options.memory - 2 * history_budget)
}

/// Large patterns with different anchors count as different, since comparing them means rebuilding a tree.
fn is_same(a: &Cells, b: &Cells) -> bool {
    (a.anchor == b.anchor || a.tree.root().population() < 1 << 16) && a == b
}
