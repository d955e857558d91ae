//! The session: takes actions in order, and hands each to the part that it is for.

use std::collections::VecDeque;
use std::mem::take;
use std::path::PathBuf;
use std::time::Duration;

use super::action::{Action, Answer, Tool};
use super::autosave::Autosaver;
use super::clipboard::Clipboard;
use super::document::{CanvasFrame, Document, EngineOrder};
use super::event::{Event, Question, warn_of};
use super::link::{PatternSource, SimulationLink};
use super::loader::{LoadOutcome, Loader};
use super::recovery::{self, Recovery};
use super::saver::{Leaving, Saver, SaverEffect};
use super::settings::{FoundSettings, Setting, Settings, SettingsStore};
use crate::base::budget::{Budget, Purpose};
use crate::base::error::Result;
use crate::edit::Edit;
use crate::engine::{EngineKind, Options};
use crate::format::ReadOptions;
use crate::pattern::Pattern;
use crate::platform::folders::Folders;
use crate::platform::storage::Forbidden;
use crate::platform::task::{self, Context, Task, Tasks, Wake};
use crate::rule::RuleSources;
use crate::sim::{Request, Status};
use crate::source::SourceFile;
use crate::view::ViewRequest;

/// What a session starts from. It starts paused, with the overlay off.
pub(crate) struct Launch {
    pub pattern: Pattern,
    /// The file that the pattern came from.
    pub file: Option<SourceFile>,
    /// Where to look for rule files first.
    pub rule_folders: Vec<PathBuf>,
    pub engine: &'static EngineKind,
    /// Its memory is the budget for everything that the session does.
    pub options: Options,
    /// With `None`, nothing is stored.
    pub folders: Option<Folders>,
    /// Called from any thread when [`Session::poll`] has something new.
    pub wake: Wake,
}

pub(crate) struct Session {
    document: Document,
    /// Actions that wait for the outcome of those before them.
    queue: VecDeque<Action>,
    events: Vec<Event>,
    tasks: Tasks,
    settings: SettingsStore,
    clipboard: Clipboard,
    rule_folders: Vec<PathBuf>,
    loader: Option<Loader>,
    saver: Saver,
    recovery: Recovery,
}

impl Session {
    /// Waits for the stored settings, and for the engine to load the pattern. Fails if the engine refuses it.
    pub(crate) fn start(launch: Launch) -> Result<Self> {
        let Launch { pattern, file, rule_folders, engine, options, folders, wake } = launch;
        let tasks = Tasks::new(wake);
        let budget = Budget::new(options.memory);
        let link = SimulationLink::start(pattern, engine, options, budget, tasks.clone())?;

        let autosave_folder = folders.as_ref().map(Folders::autosaves);
        let reading: Task<_> = tasks.spawn(|_| {
            Ok(folders.map(|folders| (FoundSettings::read(folders.settings()), recovery::scan(&folders.autosaves()))))
        });
        let stored = reading.wait(Duration::MAX).ok_or_else(task::fault)??;
        let (mut settings, abandoned) = stored.unwrap_or_default();

        let mut events = Vec::new();
        if let Some(warning) = settings.warning.take() {
            events.push(warning.into());
        }
        let autosaver = autosave_folder.clone().map(|folder| Autosaver::new(folder, &tasks));
        let mut session = Self {
            document: Document::new(link, file.clone(), autosaver),
            queue: VecDeque::new(),
            events,
            settings: SettingsStore::new(settings, &tasks),
            clipboard: Clipboard::new(rule_folders.clone(), &tasks),
            rule_folders,
            loader: None,
            saver: Saver::new(&tasks),
            recovery: Recovery::new(autosave_folder, abandoned, &tasks),
            tasks,
        };
        session.note_recent(file.as_ref());
        Ok(session)
    }

    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn status(&self) -> &Status {
        self.document.status()
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.settings.current()
    }

    /// Their memory is the whole budget, so an engine gets its options from [`Self::spawn_with_lease`].
    pub(crate) fn options(&self) -> &Options {
        self.document.link.options()
    }

    /// For work that needs nothing from the session but to wake the window.
    pub(crate) fn tasks(&self) -> &Tasks {
        &self.tasks
    }

    /// Where the user has said to look for rule files first.
    pub(crate) fn rule_folders(&self) -> &[PathBuf] {
        &self.rule_folders
    }

    /// Where to look for a rule that the user names. Looking reads storage, so it needs a task.
    pub(crate) fn rule_sources(&self) -> RuleSources {
        let present_rule = Some(&self.status().rule);
        let options = ReadOptions { rule_folders: &self.rule_folders, present_rule, ..ReadOptions::default() };
        options.rule_sources(self.document.record().file.as_ref().map(SourceFile::on_disk))
    }

    /// The file that is being read, if one is.
    pub(crate) fn loader(&self) -> Option<&Loader> {
        self.loader.as_ref()
    }

    pub(crate) fn question(&self) -> Option<Question> {
        self.saver.question(&self.document).or_else(|| self.recovery.question())
    }

    /// What to offer in a "save as" dialog.
    pub(crate) fn suggested_path(&self) -> PathBuf {
        let recent = self.settings().recent_files.first().map(PathBuf::as_path);
        self.document.record().suggested_path(self.status(), recent)
    }

    /// Whether every action so far has had its effect on the status.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub(crate) fn has_caught_up(&self) -> bool {
        self.queue.is_empty() && self.document.link.is_up_to_date()
    }

    /// Actions take effect in order. Call [`Self::poll`] afterwards.
    pub(crate) fn act(&mut self, mut action: Action) {
        let _no_storage = Forbidden::on_this_thread();
        let is_copy_queued = self.queue.iter().any(|queued| matches!(queued, Action::Copy | Action::Cut));
        if matches!(action, Action::Paste(_)) && (is_copy_queued || self.clipboard.is_copying()) {
            // The system clipboard still holds what was there before the copy.
            action = Action::PasteLastCopy;
        }
        self.queue.push_back(action);
        self.run_queue();
    }

    /// Takes in what the simulation and the tasks have done, and says what the window should do about it.
    pub(crate) fn poll(&mut self) -> Vec<Event> {
        let _no_storage = Forbidden::on_this_thread();
        self.document.poll(&mut self.events);
        self.clipboard.poll(&mut self.document, &mut self.events);
        self.poll_files();
        self.run_queue();
        self.document.autosave(&mut self.events);
        take(&mut self.events)
    }

    /// Says what to show. Call it with each redraw; an unchanged view costs nothing.
    pub(crate) fn set_view(&mut self, view: ViewRequest) {
        self.document.set_view(view);
    }

    /// The newest frame, once. Call it only to draw: no other is made until this one has been taken.
    pub(crate) fn take_frame(&mut self) -> Option<CanvasFrame> {
        self.document.take_frame()
    }

    /// Rebuilds the engine, as after a change of graphics device. The memory budget stays as it is.
    pub(crate) fn replace_options(&mut self, options: Options) {
        self.document.link.replace_options(options);
    }

    /// Writes any unsaved edits before a close that the user is not asked about, and says what has become of them.
    pub(crate) fn rescue_edits(&mut self) -> Option<String> {
        self.document.poll(&mut self.events);
        self.document.rescue_edits(&self.tasks)
    }

    /// Fetches the present pattern.
    pub(crate) fn snapshot(&mut self) -> Task<Pattern> {
        self.document.link.fetch_pattern()
    }

    /// Starts a task that runs engines of its own. `work` gets options whose memory is leased from the budget.
    pub(crate) fn spawn_with_lease<T: Send + 'static, P: Send + 'static>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        work: impl FnOnce(Pattern, Options, &Context<P>) -> Result<T> + Send + 'static,
    ) -> Task<T, P> {
        self.document.link.spawn_with_lease(purpose, source, work)
    }

    fn poll_files(&mut self) {
        if let Err(error) = self.settings.poll() {
            self.events.push(error.into());
        }
        if let Some(outcome) = self.loader.as_ref().and_then(Loader::poll) {
            self.loader = None;
            match outcome {
                Ok(LoadOutcome::Pattern(loaded, file)) => {
                    warn_of(loaded.warnings, &mut self.events);
                    self.queue.push_back(Action::Open(loaded.pattern, file));
                }
                Ok(LoadOutcome::Choice(choice)) => self.events.push(Event::ChoosePattern(choice)),
                Err(error) => self.events.push(error.into()),
            }
        }
        let effect = self.saver.poll(&mut self.document, &mut self.events);
        self.apply(effect);
        // Recovering clears the selection, so it too waits until that is known.
        if self.knows_selection()
            && let Some(recovered) = self.recovery.poll(&mut self.events)
        {
            self.note_recent(recovered.slot.file().as_ref());
            self.document.recover(recovered);
        }
    }

    fn run_queue(&mut self) {
        while self.queue.front().is_some_and(|action| !self.must_wait(action))
            && let Some(action) = self.queue.pop_front()
        {
            if let Err(error) = self.perform(action) {
                self.events.push(error.into());
            }
        }
    }

    /// Whether the action depends on the outcome of work that is still under way.
    fn must_wait(&self, action: &Action) -> bool {
        if self.saver.is_checking_path() || self.recovery.is_discarding() || self.clipboard.is_reading_short_text() {
            return true;
        }
        let is_behind = !self.document.link.is_up_to_date();
        match action {
            Action::Press { .. } => self.document.editor.tool() == Tool::Select && !self.knows_selection(),
            Action::ShrinkSelection
            | Action::ClearInside
            | Action::ClearOutside
            | Action::Transform(_)
            | Action::FillAtRandom(_)
            | Action::MoveSelection(_)
            | Action::Cut
            | Action::Copy
            | Action::ToggleFollow
            | Action::Answer(_) => !self.knows_selection(),
            // These depend on the rule.
            Action::NextEngine
            | Action::PreviousEngine
            | Action::PickState(_)
            | Action::NextState
            | Action::PreviousState
            | Action::ToggleHistory => is_behind,
            Action::Cancel => is_behind && !self.can_cancel_at_once(),
            Action::PasteLastCopy => self.clipboard.is_copying(),
            Action::New | Action::Open(..) | Action::Save | Action::SaveAs { .. } | Action::Quit => {
                is_behind || self.saver.is_writing()
            }
            _ => false,
        }
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        let Self { document, events, clipboard, .. } = self;
        let Document { editor, link, .. } = document;
        match action {
            Action::ToggleRunning => link.send(Request::ToggleRunning),
            Action::Pause => link.send(Request::Pause),
            Action::Faster => link.send(Request::Faster),
            Action::Slower => link.send(Request::Slower),
            Action::SetSpeed(speed) => link.send(Request::SetSpeed(speed)),
            Action::OneGeneration => document.change(Request::OneGeneration),
            Action::OneStep => document.change(Request::OneStep),
            Action::OneGenerationBack => document.change(Request::OneGenerationBack),
            Action::Scrub(generation) => document.change(Request::Scrub(generation)),
            Action::GoTo(generation) => document.change(Request::GoTo(generation)),
            Action::Reset => document.change(Request::Reset),
            Action::ToggleStopWhenSettled => document.settle_watcher.toggle(link),
            Action::ToggleFollow => document.follower.toggle(editor.selection().cloned(), link),
            Action::FillGraph => document.graph.fill(link),

            Action::PickEngine(kind) => link.send(Request::SwitchEngine(kind)),
            Action::NextEngine => document.cycle_engine(EngineOrder::Next),
            Action::PreviousEngine => document.cycle_engine(EngineOrder::Previous),
            Action::ToggleOverlay => document.toggle_overlay(),

            Action::PickTool(tool) => editor.pick_tool(tool),
            Action::PickState(state) => editor.pick_state(state),
            Action::NextState => editor.step_state(1),
            Action::PreviousState => editor.step_state(-1),
            Action::Hover(cell) => editor.hover(cell, link),
            Action::Press { cell, button, cell_pixels } => editor.press(cell, button, cell_pixels, link, events),
            Action::Release => editor.release(link),
            Action::Cancel => self.cancel(),

            Action::SelectAll => editor.reselect(Request::FindLiveCells(None), link),
            Action::ShrinkSelection => {
                let rect = editor.selected(link)?;
                editor.reselect(Request::FindLiveCells(Some(rect)), link);
            }
            Action::ClearInside => editor.edit_selection(link, Edit::ClearInside)?,
            Action::ClearOutside => editor.edit_selection(link, Edit::ClearOutside)?,
            Action::Transform(how) => editor.transform(how, link)?,
            Action::FillAtRandom(density) => editor.fill_at_random(density, link)?,
            Action::MoveSelection(offset) => editor.edit_selection(link, |rect| Edit::Move { rect, offset })?,
            Action::Cut => clipboard.cut(document)?,
            Action::Copy => clipboard.copy(document)?,
            Action::Paste(text) => clipboard.paste(text, document, events),
            Action::PasteLastCopy => clipboard.paste_last_copy(document)?,
            Action::Stamp(pattern) => document.stamp(&pattern, events),
            Action::SetPasteMode(mode) => editor.set_paste_mode(mode),
            Action::SetRule(rule) => editor.edit(Edit::Rule(rule), link),
            Action::ToggleHistory => document.toggle_history()?,
            Action::SetMetadata(metadata) => document.set_metadata(metadata),
            Action::Undo => editor.reselect(Request::Undo, link),
            Action::Redo => editor.reselect(Request::Redo, link),

            Action::New => self.leave(Leaving::New),
            Action::Open(pattern, file) => self.leave(Leaving::Open(Box::new(pattern), file)),
            Action::Quit => self.leave(Leaving::Quit),
            Action::OpenFile(path) => {
                self.loader = Some(Loader::start(path, self.rule_folders.clone(), self.options().memory, &self.tasks));
            }
            Action::Save => {
                let effect = self.saver.save(None, document);
                self.apply(effect);
            }
            Action::SaveAs { path, may_replace } => self.saver.save_as(path, may_replace, document),
            Action::Answer(answer) => self.answer(answer),
            Action::Set(setting) => self.settings.change(setting),
        }
        Ok(())
    }

    fn knows_selection(&self) -> bool {
        self.document.editor.knows_selection(&self.document.link)
    }

    /// Whether what [`Self::cancel`] would give up is known without a word from the simulation.
    fn can_cancel_at_once(&self) -> bool {
        let editor = &self.document.editor;
        self.question().is_some() || editor.is_dragging() || editor.is_pasting() || self.loader.is_some()
    }

    fn cancel(&mut self) {
        if self.question().is_some() {
            self.answer(Answer::Cancel);
            return;
        }
        let Document { editor, link, .. } = &mut self.document;
        if editor.is_dragging() {
            editor.end_drag(link);
        } else if editor.is_pasting() {
            editor.cancel_paste();
        } else if self.loader.is_some() {
            self.loader = None;
        } else if link.status().going_to.is_some() {
            link.send(Request::CancelGoTo);
        } else {
            editor.deselect(link);
        }
    }

    fn answer(&mut self, answer: Answer) {
        if !self.saver.is_asking() && self.recovery.question().is_some() {
            self.recovery.answer(answer);
        } else {
            let effect = self.saver.answer(answer, &mut self.document);
            self.apply(effect);
        }
    }

    fn leave(&mut self, leaving: Leaving) {
        let effect = self.saver.leave(leaving, &self.document);
        self.apply(effect);
    }

    fn apply(&mut self, effect: Option<SaverEffect>) {
        match effect {
            None => {}
            Some(SaverEffect::ChoosePath) => self.events.push(Event::NeedsSavePath(self.suggested_path())),
            Some(SaverEffect::ChooseOtherPath(path)) => self.events.push(Event::NeedsSavePath(path)),
            Some(SaverEffect::Leave(leaving)) => self.leave_now(leaving),
            Some(SaverEffect::Saved { path, then }) => {
                self.note_recent(Some(&path.into()));
                // It is queued afresh, since there may have been more edits during the save.
                match then {
                    Some(Leaving::New) => self.queue.push_back(Action::New),
                    Some(Leaving::Open(pattern, file)) => self.queue.push_back(Action::Open(*pattern, file)),
                    Some(Leaving::Quit) => self.queue.push_back(Action::Quit),
                    None => {}
                }
            }
        }
    }

    fn leave_now(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::New => {
                self.document.editor.pick_tool(Tool::Draw);
                self.document.open(Pattern::default().with_rule(self.status().rule.clone()), None);
            }
            Leaving::Open(pattern, file) => {
                self.note_recent(file.as_ref());
                self.document.open(*pattern, file);
            }
            Leaving::Quit => {
                self.document.close();
                self.events.push(Event::Quit);
            }
        }
    }

    fn note_recent(&mut self, file: Option<&SourceFile>) {
        if let Some(file) = file {
            self.settings.change(Setting::RecentFile(file.path.clone()));
        }
    }
}
