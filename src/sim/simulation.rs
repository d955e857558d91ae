//! The tick: handles requests, then either works for a slice or reports.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::current::CurrentPattern;
use super::history::{History, HistoryBudget};
use super::isolation::Isolation;
#[cfg(browser)]
use super::message::Resumption;
use super::message::{Input, Output, Request, SelectionQuery, Snapshot};
use super::notice::Notice;
use super::playback::Playback;
use super::reporter::Reporter;
use super::status::Status;
use super::undo::UndoDirection;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number;
use crate::edit::{Edit, Piece, PieceChange, Region};
use crate::engine::{EngineKind, Options};
use crate::pattern::{Blend, Pattern};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::tick::{NextTick, Tick};

/// A replay is not shown until it has lasted this long, so that a short one does not flash its checkpoint.
const QUIET_REPLAY: Duration = Duration::from_millis(150);
/// Nor is the middle of a strobe's step, until the step has lasted this long.
const QUIET_STROBE_STEP: Duration = Duration::from_millis(500);
/// A request that needs the cells gives a step or a rewind that was asked for just before it this long to finish.
const SEEK_GRACE: Duration = Duration::from_millis(50);
/// After this many failures with no request between them, the simulation waits for one.
const MOST_FAILURES: u32 = 3;

pub(crate) struct Simulation {
    current: CurrentPattern,
    history: History,
    playback: Playback,
    reporter: Reporter,
    turn: Turn,
    requests_handled: u64,
    failures: u32,
    /// The engine's memory when it was last offered the current pattern, so that a refusal is not repeated.
    memory_at_last_load: Option<u64>,
    /// Both go out at the end of the tick.
    notices: Vec<Notice>,
    outputs: Vec<Output>,
}

/// Ticks take turns, so that a report is made from the very latest view, and goes out before more work begins.
#[derive(Clone, Copy)]
enum Turn {
    Work,
    Report,
}

impl Simulation {
    /// Starts paused, with `options.memory` as the engine's share. Fails if the engine refuses the pattern.
    pub(crate) fn start(
        pattern: Pattern,
        engine: &'static EngineKind,
        options: Options,
        history_budget: HistoryBudget,
    ) -> Result<Self> {
        let began = Instant::now();
        let current = CurrentPattern::start(pattern.clone(), engine, options)?;
        Ok(Self::new(current, History::new(pattern, history_budget, began.elapsed())))
    }

    /// The same, but the pattern goes into the engine only in a later tick.
    #[cfg(browser)]
    pub(crate) fn unloaded(
        pattern: Pattern,
        engine: &'static EngineKind,
        options: Options,
        history_budget: HistoryBudget,
    ) -> Self {
        let current = CurrentPattern::unloaded(pattern.clone(), engine, options);
        Self::new(current, History::new(pattern, history_budget, Duration::ZERO))
    }

    /// Takes the place of a simulation that is gone. This one must have started from that one's last edit.
    #[cfg(browser)]
    pub(crate) fn resume(&mut self, Resumption { present, version, speed, requests_handled }: Resumption) {
        // No request makes more than two revisions.
        self.history.resume(&mut self.current, present, version, 2 * requests_handled);
        self.playback.set_speed(speed);
        self.requests_handled = requests_handled;
    }

    /// The timeline's id and its last checkpoint up to the present, unless that is where the timeline starts.
    #[cfg(browser)]
    pub(crate) fn latest_checkpoint(&self) -> Option<(u64, &Pattern)> {
        let timeline = self.history.timeline();
        let pattern = &timeline.before(self.current.generation()).pattern;
        (pattern.generation != timeline.first().generation).then_some((timeline.id(), pattern))
    }

    fn new(current: CurrentPattern, history: History) -> Self {
        Self {
            current,
            history,
            playback: Playback::paused(),
            reporter: Reporter::new(),
            turn: Turn::Report,
            requests_handled: 0,
            failures: 0,
            memory_at_last_load: None,
            notices: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// The pattern does not advance between the inputs of one tick. Stopping `control` cuts the tick's work short.
    pub(crate) fn tick(&mut self, inputs: Vec<Input>, control: &Control) -> Tick<Output> {
        self.accept(inputs);
        let next = match self.turn {
            Turn::Work => {
                self.guarded(|simulation| simulation.work(control));
                self.turn = Turn::Report;
                NextTick::Now
            }
            Turn::Report => {
                let has_reported = self.guarded(Self::report);
                let should_retry = !has_reported && self.failures < MOST_FAILURES;
                let next = if should_retry { NextTick::Now } else { self.next_work() };
                // After a sleep the first tick reports, since an edit can be shown before the engine has loaded it.
                self.turn = if next == NextTick::Now { Turn::Work } else { Turn::Report };
                next
            }
        };
        if let Some(refusal) = self.current.take_refusal() {
            self.notices.push(refusal);
        }
        let mut outputs: Vec<_> = self.notices.drain(..).map(Output::Notice).collect();
        outputs.append(&mut self.outputs);
        Tick { outputs, next }
    }

    /// Rebuilds the engine, as after a change of graphics device. A device is no plain data, so this is no message.
    pub(crate) fn replace_options(&mut self, options: Options) {
        self.forget_failures();
        self.reporter.invalidate();
        self.guarded(|simulation| simulation.current.replace_options(options));
    }

    pub(crate) fn status(&mut self) -> Result<Status> {
        self.reporter.status(&mut self.current, &self.history, &self.playback, self.requests_handled)
    }

    fn accept(&mut self, inputs: Vec<Input>) {
        let handled_before = self.requests_handled;
        for input in inputs {
            match input {
                Input::Request(request) => {
                    self.requests_handled += 1;
                    // A new share of memory is not the user's doing, so it is no reason to repeat what has failed.
                    if !matches!(request, Request::SetEngineMemory(_)) {
                        self.forget_failures();
                    }
                    self.reporter.invalidate();
                    self.guarded(|simulation| simulation.handle(request));
                }
                Input::View(viewing) => self.reporter.set_view(viewing),
                Input::FrameTaken => self.reporter.note_frame_taken(),
            }
        }
        if self.requests_handled > handled_before {
            self.outputs.push(Output::Handled(self.requests_handled));
        }
    }

    fn forget_failures(&mut self) {
        self.failures = 0;
        self.memory_at_last_load = None;
    }

    fn handle(&mut self, request: Request) -> Result<()> {
        if needs_settled_cells(&request) {
            self.finish_recent_seek()?;
        }
        let Self { current, history, playback, reporter, notices, .. } = self;
        match request {
            Request::ToggleRunning => playback.toggle_running(history),
            Request::Pause => playback.pause(),
            Request::SetSpeed(speed) => playback.set_speed(speed),
            Request::Faster => playback.set_speed(playback.pace().faster()),
            Request::Slower => playback.set_speed(playback.pace().slower()),
            Request::OneGeneration => playback.go_to(current, history, playback.destination(current) + 1u8, notices)?,
            Request::OneStep => {
                let target = playback.destination(current) + playback.pace().step_size();
                playback.go_to(current, history, target, notices)?;
            }
            Request::OneGenerationBack => playback.go_back(current, history, notices)?,
            Request::Scrub(generation) => playback.scrub(history, generation),
            Request::GoTo(generation) => playback.go_to(current, history, generation, notices)?,
            Request::CancelGoTo => playback.cancel_seek(),
            Request::SetStop(stop) => playback.set_stop(stop),
            Request::Hold(is_held) => {
                playback.hold(is_held);
                history.close_change();
            }

            Request::SwitchEngine(kind) => self.switch_engine(kind),
            Request::SetEngineMemory(share) => self.set_engine_memory(share)?,
            Request::SetHistoryBudget(budget) => history.set_budget(budget, current.generation()),
            Request::ReleaseEngine => {
                playback.note_engine_change();
                current.release_engine()?;
            }
            Request::SetOverlay(is_on) => current.set_overlay(is_on),
            Request::Follow(motion) => reporter.follow(motion),

            Request::Edit(edit) => self.edit(&edit)?,
            Request::Lift(region, change) => {
                playback.pause();
                let Pattern { cells, rule, .. } = current.pattern()?;
                self.change_piece(Piece::lifted(&cells, &region, &rule), change)?;
            }
            Request::ChangePiece(piece, change) => self.change_piece(*piece, change)?,
            Request::PutDown(piece) => self.put_down(piece)?,
            Request::AdvanceOutside(region) => self.advance_outside(&region)?,
            Request::SetMetadata(metadata) => history.set_metadata(metadata),
            Request::Open { pattern, load } => {
                playback.pause();
                history.open(current, *pattern, load)?;
            }
            Request::Script(scripted) => {
                playback.pause();
                history.take_from_script(current, *scripted)?;
            }
            Request::Reset => {
                playback.pause();
                history.reset(current, notices)?;
            }
            Request::Undo => self.undo_or_redo(UndoDirection::Undo)?,
            Request::Redo => self.undo_or_redo(UndoDirection::Redo)?,
            Request::ForgetUndo => history.forget_undo(),
            Request::RecordSelection(selection) => history.record_selection(selection),
            Request::Select(query) => self.select(query)?,
            Request::Snapshot => self.send_snapshot(),
        }
        Ok(())
    }

    fn finish_recent_seek(&mut self) -> Result<()> {
        let Some(seek) = self.playback.seek() else { return Ok(()) };
        let Some(grace) = SEEK_GRACE.checked_sub(seek.began.elapsed()) else { return Ok(()) };
        self.playback.work_on_seek(&mut self.current, &mut self.history, &Control::default().within(grace))?;
        self.history.after_work(&mut self.current, &Control::default(), &mut self.notices)
    }

    fn switch_engine(&mut self, kind: &'static EngineKind) {
        if kind == self.current.kind() {
            return;
        }
        let outcome = self.current.switch(kind).and_then(|()| self.history.note_engine_switch(&mut self.current));
        // A refusal, even for want of a device, is no failure of the engine that carries on.
        if let Err(refusal) = outcome {
            self.notify_error(refusal);
        }
        self.playback.note_engine_change();
    }

    fn set_engine_memory(&mut self, share: u64) -> Result<()> {
        let outcome = self.current.set_memory(share);
        self.outputs.push(Output::MemoryOverrun(self.current.options().memory.saturating_sub(share)));
        outcome?;
        self.playback.note_memory_change(&mut self.current)
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        self.reporter.show_instead(None);
        let has_changed = self.history.edit(&mut self.current, edit, &mut self.notices)?;
        if has_changed {
            self.playback.interrupt();
            if !self.playback.is_held() {
                self.history.close_change();
            }
        }
        Ok(())
    }

    fn undo_or_redo(&mut self, direction: UndoDirection) -> Result<()> {
        self.playback.pause();
        self.history.undo_or_redo(&mut self.current, direction)?;
        self.outputs.push(Output::Selection(self.history.selection().cloned()));
        Ok(())
    }

    fn change_piece(&mut self, mut piece: Piece, change: PieceChange) -> Result<()> {
        match change {
            PieceChange::Move(offset) => piece.move_by(&offset),
            PieceChange::Transform(how) => piece.transform(how, self.current.rule()),
            PieceChange::Advance => Isolation::beside(&mut self.current)?.advance_piece(&mut piece)?,
            PieceChange::Rewind => Isolation::beside(&mut self.current)?.rewind_piece(&mut piece)?,
            PieceChange::AdvanceOthers => {
                if let Some(beneath) = &mut piece.beneath {
                    *beneath = Isolation::beside(&mut self.current)?.advance_in_place(beneath)?;
                }
            }
        }
        self.reporter.show_instead(piece.beneath.clone());
        self.outputs.push(Output::Piece(Box::new(piece)));
        Ok(())
    }

    fn put_down(&mut self, piece: Box<Piece>) -> Result<()> {
        self.reporter.show_instead(None);
        let region = piece.region_on(&self.current.pattern()?.cells);
        self.edit(&Edit::PutDown(piece))?;
        self.answer_selection(Some(region));
        Ok(())
    }

    fn advance_outside(&mut self, region: &Region) -> Result<()> {
        self.playback.pause();
        let cells = self.current.pattern()?.cells;
        let others = Isolation::beside(&mut self.current)?.advance_in_place(&region.outside(&cells))?;
        self.edit(&Edit::Advanced(others.blended(&region.inside(&cells), Blend::Or)))
    }

    fn select(&mut self, query: SelectionQuery) -> Result<()> {
        let cells = self.current.pattern()?.cells;
        let region = match query {
            SelectionQuery::All => cells.bounds().map(Region::from),
            SelectionQuery::Shrunk(region) => {
                let selected = region.inside(&cells);
                selected.bounds().map(|rect| Region::isolating(&selected, rect, &region.outside(&cells)))
            }
            SelectionQuery::Object(cell) => Isolation::beside(&mut self.current)?.object_at(&cells, &cell)?,
            SelectionQuery::Lasso(path) => Region::lasso(&path)?,
        };
        self.answer_selection(region);
        Ok(())
    }

    fn answer_selection(&mut self, region: Option<Region>) {
        self.history.record_selection(region.clone());
        self.outputs.push(Output::Selection(region));
    }

    fn send_snapshot(&mut self) {
        let version = self.history.version().clone();
        let snapshot = self.current.pattern().map(|pattern| {
            let pattern = Pattern { metadata: version.metadata.clone(), ..pattern };
            Box::new(Snapshot { pattern, version })
        });
        self.outputs.push(Output::Snapshot { request: self.requests_handled, snapshot });
    }

    fn next_work(&self) -> NextTick {
        if self.should_load() { NextTick::Now } else { self.playback.next_work() }
    }

    /// A paused pattern goes into its engine in idle time, so that the next step starts at once.
    fn should_load(&self) -> bool {
        let is_idle = !self.playback.is_moving() && !self.playback.is_held();
        let may_fit = self.memory_at_last_load.is_none_or(|tried| tried < self.current.options().memory);
        is_idle && !self.current.is_loaded() && may_fit
    }

    fn work(&mut self, control: &Control) -> Result<()> {
        let outcome = if self.should_load() {
            self.memory_at_last_load = Some(self.current.options().memory);
            self.current.load()
        } else if self.playback.is_moving() && !self.playback.is_held() {
            self.playback.work(&mut self.current, &mut self.history, control, &mut self.notices)
        } else {
            return Ok(());
        };
        // A run outlasts a lost device, by moving to another engine.
        if outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Device) {
            self.playback.pause();
            self.memory_at_last_load = Some(self.current.options().memory);
        }
        if !self.playback.is_moving() {
            self.reporter.invalidate();
        }
        let upkeep = self.history.after_work(&mut self.current, control, &mut self.notices);
        outcome.and(upkeep)
    }

    fn report(&mut self) -> Result<()> {
        let is_busy = self.next_work() == NextTick::Now;
        let is_in_short_replay =
            self.playback.seek().is_some_and(|seek| seek.is_replay() && seek.began.elapsed() < QUIET_REPLAY);
        let is_in_short_step = self.playback.pace().time_in_strobe_step().is_some_and(|time| time < QUIET_STROBE_STEP);
        if is_busy && (is_in_short_replay || is_in_short_step) {
            return Ok(());
        }
        if let Some(frame) = self.reporter.frame_if_due(&mut self.current, is_busy)? {
            self.outputs.push(Output::Frame(Box::new(frame)));
        }
        if self.reporter.is_status_due(self.current.generation(), is_busy) {
            let status = self.status()?;
            self.outputs.push(Output::Status(Box::new(status)));
        }
        Ok(())
    }

    /// Turns an error into a notice, and a panic or a lost device into a change of engine. Returns whether none came.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> bool {
        let error = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(())) => return true,
            Ok(Err(error)) => error,
            Err(panic) => Error::device(format!("the simulation failed ({})", panic_message(&*panic))),
        };
        self.failures += 1;
        if self.failures >= MOST_FAILURES {
            self.playback.pause();
        }
        if error.kind() == ErrorKind::Device {
            self.recover(&error);
        } else {
            self.notify_error(error);
        }
        false
    }

    fn recover(&mut self, cause: &Error) {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.history.recover(&mut self.current)))
            .unwrap_or_else(|panic| Err(Error::invalid(panic_message(&*panic))));
        let generation = number::short(self.current.generation());
        let result = match outcome {
            Ok(()) => {
                self.playback.interrupt();
                format!("carrying on from generation {generation} with {}", self.current.kind().name)
            }
            Err(error) => {
                self.playback.pause();
                format!("{error}; generation {generation} can still be saved")
            }
        };
        self.notices.push(Error::device(format!("{cause}; {result}")).into());
        self.reporter.invalidate();
    }

    /// An engine that runs out of memory names its own share, so this adds where the rest of `--memory` has gone.
    fn notify_error(&mut self, error: Error) {
        if error.kind() != ErrorKind::OutOfMemory {
            self.notices.push(error.into());
            return;
        }
        let history = self.history.budget();
        let for_history = number::bytes(history.checkpoints + history.undo);
        let mut message = format!("{error}; {for_history} more is kept for undo and rewind");
        let for_background = self.current.lent_memory();
        if for_background > 0 {
            message += &format!(", and {} for work in the background", number::bytes(for_background));
        }
        self.notices.push(Error::new(ErrorKind::OutOfMemory, message).into());
    }
}

/// Whether the request is meant for the generation that the keys before it have asked for.
fn needs_settled_cells(request: &Request) -> bool {
    use Request::{AdvanceOutside, Edit, Lift, PutDown, Redo, Reset, Select, Snapshot, Undo};
    matches!(request, Edit(_) | Lift(..) | PutDown(_) | AdvanceOutside(_) | Select(_) | Snapshot | Undo | Redo | Reset)
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    if let Some(message) = panic.downcast_ref::<&str>() {
        message
    } else if let Some(message) = panic.downcast_ref::<String>() {
        message
    } else {
        "a panic"
    }
}
