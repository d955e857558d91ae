//! Everything that the window does, without the window, so that tests can replay it.
//!
//! The window sends [`Action`]s, calls [`Workbench::poll`] whenever it is woken, and draws what it then reads here.
//! Nothing blocks: the cells live on the simulation thread, and files and searches get threads of their own.

mod action;
mod autosave;
mod clipboard;
mod files;
mod graph;
#[cfg(feature = "unstable-internals")]
pub(crate) mod measure;
mod pointer;
mod settings;
mod task;
#[cfg(test)]
mod tests;
mod watch;

use std::collections::VecDeque;
use std::mem::take;
use std::path::PathBuf;

use num_bigint::BigUint;

pub(crate) use action::{Action, Answer, Button, Event, Question, Tool};
pub(crate) use settings::{Folders, Setting, Settings, ThemeName};
pub(crate) use task::Snapshot;

use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::base::random::Random;
use crate::edit::{Edit, PasteMode};
use crate::engine::{EngineKind, Options, registry};
use crate::pattern::Pattern;
use crate::sim::{Command, Notice, Shown, Simulation, Status, Wake};
use crate::view::ViewRequest;

/// What a workbench starts from. It starts paused, with the overlay off.
pub(crate) struct Launch {
    pub pattern: Pattern,
    /// The file that the pattern came from.
    pub file: Option<PathBuf>,
    pub engine: &'static EngineKind,
    pub options: Options,
    /// With `None`, nothing is stored.
    pub folders: Option<Folders>,
    /// Called from any thread when [`Workbench::poll`] or [`Workbench::take_frame`] has something new.
    pub wake: Wake,
}

pub(crate) struct Workbench {
    simulation: Simulation,
    status: Status,
    options: Options,
    overlay: bool,
    /// Where "next engine" counts from, so that one that refuses the pattern can be passed.
    last_picked: &'static EngineKind,
    /// The generation of the frame that was taken last.
    shown_generation: BigUint,
    /// Actions that wait for the simulation to catch up with those before them.
    queue: VecDeque<Action>,
    events: Vec<Event>,
    random: Random,
    tasks: task::Tasks,
    pointer: pointer::Pointer,
    clipboard: clipboard::Clipboard,
    files: files::Files,
    watch: watch::Watch,
    graph: graph::Graph,
    settings: settings::Store,
}

impl Workbench {
    /// Fails if the engine refuses the pattern.
    pub(crate) fn new(launch: Launch) -> Result<Self> {
        let Launch { pattern, file, engine, options, folders, wake } = launch;
        let (simulation, status) = Simulation::start(pattern, engine, &options, wake.clone())?;
        let (settings, warning) = settings::Store::open(folders.as_ref());
        let tasks = task::Tasks::new(wake);
        let mut workbench = Self {
            simulation,
            shown_generation: status.generation.clone(),
            files: files::Files::new(folders.as_ref(), &tasks)?,
            status,
            options,
            overlay: false,
            last_picked: engine,
            queue: VecDeque::new(),
            events: warning.into_iter().map(Event::Notice).collect(),
            random: Random::new(std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0)),
            tasks,
            pointer: pointer::Pointer::default(),
            clipboard: clipboard::Clipboard::default(),
            watch: watch::Watch::default(),
            graph: graph::Graph::default(),
            settings,
        };
        workbench.register(workbench.status.sheet.metadata.clone(), file);
        workbench.graph.note(&workbench.status);
        Ok(workbench)
    }

    /// Actions take effect in order. Call [`Self::poll`] afterwards.
    pub(crate) fn act(&mut self, action: Action) {
        // The system clipboard still holds what was there before the copy.
        let action = if matches!(action, Action::Paste(_)) && self.clipboard.is_copying() {
            Action::Paste(None)
        } else {
            action
        };
        self.queue.push_back(action);
        self.run_queue();
    }

    /// Takes in what the other threads have done, and says what the window should do about it.
    pub(crate) fn poll(&mut self) -> Vec<Event> {
        let (status, notices) = self.simulation.take_news();
        notices.into_iter().for_each(|notice| self.notify(notice));
        if let Some(status) = status {
            self.update_status(status);
        }
        while let Some(finish) = self.tasks.next_finished() {
            finish(self);
        }
        self.run_queue();
        self.watch_for_settling();
        self.autosave();
        take(&mut self.events)
    }

    /// Says what to show. Call it with each redraw; an unchanged request costs nothing.
    pub(crate) fn set_view(&mut self, request: ViewRequest) {
        self.pointer.note_view(&request);
        self.simulation.set_view(request, self.shown_generation.clone());
    }

    /// The newest frame, once. Call it only to draw: no other is made until this one has been taken.
    pub(crate) fn take_frame(&mut self) -> Option<Shown> {
        let mut shown = self.simulation.take_frame()?;
        let before = std::mem::replace(&mut self.shown_generation, shown.generation.clone());
        shown.drift = self.following().map(|motion| motion.drift(&before, &shown.generation));
        Some(shown)
    }

    pub(crate) fn status(&self) -> &Status {
        &self.status
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// Rebuilds the engine, as after a change of graphics device.
    pub(crate) fn set_options(&mut self, options: Options) {
        self.send(Command::SetOptions(options.clone()));
        self.options = options;
    }

    pub(crate) fn overlay(&self) -> bool {
        self.overlay
    }

    pub(crate) fn selection(&self) -> Option<&Rect> {
        self.status.sheet.selection.as_ref()
    }

    pub(crate) fn paste_mode(&self) -> PasteMode {
        self.clipboard.mode
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.settings.current()
    }

    fn run_queue(&mut self) {
        while let Some(action) = self.queue.pop_front() {
            if self.must_wait(&action) {
                return self.queue.push_front(action);
            }
            self.perform(action);
        }
    }

    /// Whether the action depends on the outcome of work that is still under way.
    fn must_wait(&self, action: &Action) -> bool {
        let is_behind = !self.simulation.is_up_to_date(&self.status);
        match action {
            Action::Press { .. } => is_behind && self.tool() == Tool::Select,
            Action::NextEngine | Action::PreviousEngine => is_behind,
            Action::Cancel => is_behind && !self.has_something_to_cancel(),
            Action::Paste(None) => self.clipboard.is_copying(),
            Action::New | Action::Open(..) | Action::Save | Action::SaveAs { .. } | Action::Quit => {
                is_behind || self.files.is_saving
            }
            _ => false,
        }
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::ToggleRunning => self.send(Command::ToggleRunning),
            Action::OneGeneration => self.interject([Command::OneGeneration]),
            Action::OneStep => self.interject([Command::OneStep]),
            Action::OneGenerationBack => self.interject([Command::Back]),
            Action::Scrub(generation) => self.interject([Command::Scrub(generation)]),
            Action::GoTo(generation) => self.interject([Command::GoTo(generation)]),
            Action::Reset => self.interject([Command::Reset]),
            Action::Faster => self.send(Command::Faster),
            Action::Slower => self.send(Command::Slower),
            Action::SetSpeed(speed) => self.send(Command::SetSpeed(speed)),
            Action::ToggleStopWhenSettled => self.toggle_stop_when_settled(),
            Action::ToggleFollow => self.toggle_follow(),
            Action::FillGraph => self.fill_graph(),

            Action::PickEngine(kind) => self.send(Command::Switch(kind)),
            Action::NextEngine => self.cycle_engine(registry::ENGINES.iter().copied()),
            Action::PreviousEngine => self.cycle_engine(registry::ENGINES.iter().copied().rev()),
            Action::ToggleOverlay => {
                self.overlay = !self.overlay;
                self.send(Command::SetOverlay(self.overlay));
            }

            Action::PickTool(tool) => self.pointer.tool = tool,
            Action::Hover(cell) => self.hover(cell),
            Action::Press { cell, button, cell_pixels } => self.press(cell, button, cell_pixels),
            Action::Release => self.release(),
            Action::Cancel => self.cancel(),

            Action::SelectAll => self.edit(Edit::SelectAll),
            Action::ShrinkSelection => self.edit(Edit::ShrinkSelection),
            Action::ClearInside => self.edit(Edit::ClearInside),
            Action::ClearOutside => self.edit(Edit::ClearOutside),
            Action::Transform(how) => match &mut self.clipboard.floating {
                Some(clip) => *clip = clip.transformed(how),
                None => self.edit(Edit::Transform(how)),
            },
            Action::FillAtRandom(density) => {
                let seed = self.random.bits();
                self.edit(Edit::Fill { density, seed });
            }
            Action::MoveSelection(offset) => self.edit(Edit::Move(offset)),
            Action::Cut => self.copy(Some(Edit::ClearInside)),
            Action::Copy => self.copy(None),
            Action::Paste(text) => self.paste(text),
            Action::Stamp(pattern) => self.stamp(&pattern),
            Action::SetPasteMode(mode) => self.clipboard.mode = mode,
            Action::SetRule(rule) => self.edit(Edit::Rule(rule)),
            Action::SetMetadata(metadata) => self.interject([Command::SetMetadata(files::printable(metadata))]),
            Action::Undo => self.interject([Command::Undo]),
            Action::Redo => self.interject([Command::Redo]),

            Action::New => self.leave(files::Intent::New),
            Action::Open(pattern, file) => self.leave(files::Intent::Open(Box::new(pattern), file)),
            Action::OpenFile(path) => self.open_file(path),
            Action::Save => self.save(None),
            Action::SaveAs { path, may_replace } => self.save_as(path, may_replace),
            Action::Quit => self.leave(files::Intent::Quit),
            Action::Answer(answer) => self.answer(answer),
            Action::Set(setting) => self.set(setting),
        }
    }

    fn has_something_to_cancel(&self) -> bool {
        self.question().is_some()
            || self.pointer.is_dragging()
            || self.clipboard.floating.is_some()
            || self.loading().is_some()
    }

    fn cancel(&mut self) {
        if self.question().is_some() {
            self.answer(Answer::Cancel);
        } else if self.pointer.is_dragging() {
            self.abandon_drag();
        } else if self.clipboard.floating.take().is_some() || self.files.loading.take().is_some() {
            // Taking it has cancelled it.
        } else if self.status.going_to.is_some() {
            self.send(Command::CancelGoTo);
        } else {
            self.select(None);
        }
    }

    /// Passes over the engines that cannot run the rule.
    fn cycle_engine(&mut self, engines: impl Iterator<Item = &'static EngineKind> + Clone) {
        let mut after_present = engines.clone().chain(engines).skip_while(|&kind| kind != self.last_picked).skip(1);
        if let Some(kind) = after_present.find(|kind| (kind.runs)(&self.status.rule).is_ok()) {
            self.last_picked = kind;
            self.send(Command::Switch(kind));
        }
    }

    fn update_status(&mut self, mut status: Status) {
        if !self.simulation.is_up_to_date(&status) {
            // The selection is shown as soon as it is made, and this status is from before that.
            status.sheet.selection = self.status.sheet.selection.take();
        }
        if status.engine != self.status.engine {
            self.last_picked = status.engine;
        }
        if status.sheet.document != self.status.sheet.document {
            self.stop_following();
            self.graph = graph::Graph::default();
            self.events.push(Event::Opened);
        }
        self.graph.note(&status);
        self.status = status;
    }

    fn set(&mut self, setting: Setting) {
        if let Err(error) = self.settings.change(setting) {
            self.notify(error);
        }
    }

    fn edit(&mut self, edit: Edit) {
        self.interject([Command::Edit(edit)]);
    }

    /// Sends commands that change the cells, which a drag under way cannot outlive.
    fn interject(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.abandon_drag();
        self.simulation.send(commands);
    }

    fn send(&self, command: Command) {
        self.simulation.send([command]);
    }

    fn notify(&mut self, notice: impl Into<Notice>) {
        self.events.push(Event::Notice(notice.into()));
    }
}
