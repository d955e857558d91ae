//! The session: takes actions in order, and hands each to the part that it is for.

use std::collections::VecDeque;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::action::{Action, Answer, DocumentId};
use super::clipboard::Clipboard;
use super::document::{CanvasFrame, Document};
use super::event::{Event, Question, warn_of};
use super::link::{EngineJob, PatternSource};
use super::loader::{LoadOutcome, Loader};
use super::recovery::{self, Recovered, Recovery};
use super::saver::{Leaving, Saver, SaverEffect};
use super::script_run::{ScriptRun, ScriptSurroundings};
use super::settings::{FoundSettings, Setting, Settings, SettingsStore};
use super::tabs::{MOST_TABS, Tabs};
use crate::base::budget::Purpose;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::engine::{EngineKind, Options};
use crate::format::ReadOptions;
use crate::pattern::Pattern;
use crate::platform::folders::Folders;
use crate::platform::plain::PlainData;
use crate::platform::storage::Forbidden;
use crate::platform::task::{self, Context, Task, Tasks, Wake};
use crate::rule::RuleSources;
use crate::script::{CanvasState, LayerView};
use crate::sim::Status;
use crate::source::SourceFile;
use crate::view::ViewRequest;

/// Later actions wait this long for the system clipboard, which another program may never answer for.
const PASTE_WAIT: Duration = Duration::from_secs(2);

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
    tabs: Tabs,
    /// Actions that wait for the outcome of those before them.
    queue: VecDeque<Action>,
    events: Vec<Event>,
    tasks: Tasks,
    settings: SettingsStore,
    clipboard: Clipboard,
    /// Ends when it is time to stop waiting for an expected paste.
    paste_timer: Option<Task<()>>,
    rule_folders: Vec<PathBuf>,
    loader: Option<Loader>,
    saver: Saver,
    recovery: Recovery,
    script: Option<ScriptRun>,
    /// As the window last gave it.
    canvas: Option<CanvasState>,
    folders: Option<Folders>,
    is_first_launch: bool,
}

impl Session {
    /// Waits for the stored settings, and for the engine to load the pattern. Fails if the engine refuses it.
    pub(crate) fn start(launch: Launch) -> Result<Self> {
        let Launch { pattern, file, rule_folders, engine, options, folders, wake } = launch;
        let tasks = Tasks::new(wake);
        let autosave_folder = folders.as_ref().map(Folders::autosaves);
        let tabs = Tabs::start(pattern, file.clone(), engine, options, autosave_folder, &tasks)?;

        let stored_in = folders.clone();
        let reading: Task<_> = tasks.spawn(|_| {
            let abandoned = |folders: &Folders| recovery::scan(&folders.autosaves(), MOST_TABS / 2);
            Ok(stored_in.map(|folders| (FoundSettings::read(folders.settings()), abandoned(&folders))))
        });
        let stored = reading.wait(Duration::MAX).ok_or_else(task::fault)??;
        let (mut settings, abandoned) = stored.unwrap_or_default();

        let mut events = Vec::new();
        if let Some(warning) = settings.warning.take() {
            events.push(warning.into());
        }
        let mut session = Self {
            tabs,
            is_first_launch: settings.is_first_launch,
            queue: VecDeque::new(),
            events,
            settings: SettingsStore::new(settings, &tasks),
            clipboard: Clipboard::new(rule_folders.clone(), &tasks),
            paste_timer: None,
            rule_folders,
            loader: None,
            saver: Saver::new(&tasks),
            recovery: Recovery::new(abandoned, &tasks),
            script: None,
            canvas: None,
            folders,
            tasks,
        };
        session.note_recent(file.as_ref());
        Ok(session)
    }

    /// The one in front, which actions are for.
    pub(crate) fn document(&self) -> &Document {
        self.tabs.front()
    }

    /// In the order of their tabs.
    pub(crate) fn documents(&self) -> &[Document] {
        self.tabs.all()
    }

    /// Whether the user had no settings when the session began.
    pub(crate) fn is_first_launch(&self) -> bool {
        self.is_first_launch
    }

    pub(crate) fn status(&self) -> &Status {
        self.document().status()
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.settings.current()
    }

    /// Their memory is the whole budget, so an engine gets its options from [`Self::spawn_with_lease`].
    pub(crate) fn options(&self) -> &Options {
        self.document().options()
    }

    /// For work that needs nothing from the session but to wake the window.
    pub(crate) fn tasks(&self) -> &Tasks {
        &self.tasks
    }

    /// Where the user has said to look for rule files first.
    pub(crate) fn rule_folders(&self) -> &[PathBuf] {
        &self.rule_folders
    }

    /// Where a soup search keeps its haul. `None` if nothing is stored.
    pub(crate) fn haul_folder(&self) -> Option<PathBuf> {
        self.folders.as_ref().map(Folders::hauls)
    }

    /// Where to look for a rule that the user names. Looking reads storage, so it needs a task.
    pub(crate) fn rule_sources(&self) -> RuleSources {
        let present_rule = Some(&self.status().rule);
        let options = ReadOptions { rule_folders: &self.rule_folders, present_rule, ..ReadOptions::default() };
        options.rule_sources(self.document().record().file.as_ref().map(SourceFile::on_disk))
    }

    /// The file that is being read, if one is.
    pub(crate) fn loader(&self) -> Option<&Loader> {
        self.loader.as_ref()
    }

    pub(crate) fn script(&self) -> Option<&ScriptRun> {
        self.script.as_ref()
    }

    pub(crate) fn question(&self) -> Option<Question> {
        self.saver.question(self.document()).or_else(|| self.recovery.question())
    }

    /// What to offer in a "save as" dialog.
    pub(crate) fn suggested_path(&self) -> PathBuf {
        // A file in another tab is more likely a source of parts than a place for one's own work.
        let is_open = |path: &Path| self.documents().iter().any(|document| document.file() == Some(path));
        let recent = self.settings().recent_files.iter().map(PathBuf::as_path).find(|path| !is_open(path));
        self.document().record().suggested_path(self.status(), recent)
    }

    /// Whether every action so far has had its effect on the status.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub(crate) fn has_caught_up(&self) -> bool {
        self.queue.is_empty() && self.is_up_to_date()
    }

    /// Actions take effect in order. Call [`Self::poll`] afterwards.
    pub(crate) fn act(&mut self, action: Action) {
        let _no_storage = Forbidden::on_this_thread();
        match action {
            Action::Paste(text) => self.queue_paste(text),
            Action::ExpectPaste => {
                self.paste_timer = Some(self.tasks.timer(PASTE_WAIT));
                self.queue.push_back(action);
            }
            _ => self.queue.push_back(action),
        }
        self.run_queue();
    }

    /// Takes in what the simulation and the tasks have done, and says what the window should do about it.
    pub(crate) fn poll(&mut self) -> Vec<Event> {
        let _no_storage = Forbidden::on_this_thread();
        self.tabs.poll(&mut self.events);
        self.clipboard.poll(self.tabs.front_mut(), &mut self.events);
        Task::take_finished(&mut self.paste_timer);
        self.poll_script();
        self.poll_files();
        self.run_queue();
        self.tabs.front_mut().update_previews(&mut self.events);
        self.tabs.autosave(&mut self.events);
        take(&mut self.events)
    }

    /// Says what to show. Call it with each redraw; an unchanged view costs nothing.
    pub(crate) fn set_view(&mut self, view: ViewRequest) {
        self.tabs.front_mut().set_view(view);
    }

    /// Says which cell is in the middle of the canvas. A view's margins are uneven, so it cannot tell.
    pub(crate) fn set_view_centre(&mut self, cell: Point) {
        self.tabs.front_mut().editor.note_view_centre(cell);
    }

    /// A view that a script has set for the front document, once.
    pub(crate) fn take_scripted_view(&mut self) -> Option<LayerView> {
        self.tabs.front_mut().take_scripted_view()
    }

    /// Tells scripts what the canvas shows, once any view of theirs has been taken. `size` is in pixels.
    pub(crate) fn set_canvas(&mut self, view: LayerView, size: [u32; 2], pointer: Option<Point>) {
        let canvas = CanvasState { view, size, drawing_state: self.document().editor.drawing_state() };
        if let Some(script) = &self.script {
            script.note_canvas(canvas.clone());
            script.note_pointer(pointer);
        }
        self.canvas = Some(canvas);
    }

    /// The newest frame, once. Call it only to draw: no other is made until this one has been taken.
    pub(crate) fn take_frame(&mut self) -> Option<CanvasFrame> {
        self.tabs.front_mut().take_frame()
    }

    /// Rebuilds the engine, as after a change of graphics device. The memory budget stays as it is.
    pub(crate) fn replace_options(&mut self, options: Options) {
        for document in self.tabs.all_mut() {
            document.replace_options(options.clone());
        }
    }

    /// Writes any unsaved edits before a close that the user is not asked about, and says what has become of them.
    pub(crate) fn rescue_edits(&mut self) -> Option<String> {
        self.tabs.poll(&mut self.events);
        let mut fates: Vec<_> =
            self.tabs.all_mut().iter_mut().filter_map(|document| document.rescue_edits(&self.tasks)).collect();
        fates.dedup();
        (!fates.is_empty()).then(|| fates.join("; "))
    }

    /// Fetches the present pattern.
    pub(crate) fn snapshot(&mut self) -> Task<Pattern> {
        self.tabs.front_mut().fetch_pattern()
    }

    /// Starts a task that runs engines of its own. `work` gets options whose memory is leased from the budget.
    pub(crate) fn spawn_with_lease<T: Send + 'static, P: Send + 'static>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        work: impl FnOnce(Pattern, Options, &Context<P>) -> Result<T> + Send + 'static,
    ) -> Task<T, P> {
        self.tabs.front_mut().spawn_with_lease(purpose, source, work)
    }

    /// The same as a job, which keeps a browser's page free however long it takes.
    pub(crate) fn spawn_job<A: PlainData, T: PlainData, P: PlainData>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        arguments: A,
        work: EngineJob<A, T, P>,
    ) -> Task<T, P> {
        self.tabs.front_mut().spawn_job(purpose, source, arguments, work)
    }

    /// Makes the fragment of a link to the present pattern, seen so.
    #[cfg(browser)]
    pub(crate) fn spawn_permalink(&mut self, view: (Point, f64)) -> Task<String> {
        let document = self.tabs.front_mut();
        document.spawn_with_snapshot(move |snapshot| super::permalink::Permalink::fragment_for(snapshot.pattern, &view))
    }

    fn is_up_to_date(&self) -> bool {
        self.documents().iter().all(Document::is_up_to_date)
    }

    fn queue_paste(&mut self, text: Result<String>) {
        let kept_place = self.queue.iter().position(|queued| matches!(queued, Action::ExpectPaste));
        let mut earlier = self.queue.iter().take(kept_place.unwrap_or(usize::MAX));
        let is_copy_queued =
            earlier.any(|queued| matches!(queued, Action::Copy | Action::Cut | Action::CopyPattern(_)));
        // The system clipboard then still holds what was there before the copy.
        let paste =
            if is_copy_queued || self.clipboard.is_copying() { Action::PasteLastCopy } else { Action::Paste(text) };
        match kept_place {
            Some(place) => self.queue[place] = paste,
            None => self.queue.push_back(paste),
        }
    }

    fn poll_script(&mut self) {
        let Some(script) = &mut self.script else { return };
        let has_ended = script.poll(&mut self.tabs, &mut self.settings, &mut self.events);
        if has_ended {
            self.end_script();
        }
    }

    fn start_script(&mut self, path: PathBuf) {
        self.saver.cancel();
        let around = ScriptSurroundings {
            rule_folders: self.rule_folders.clone(),
            folders: self.folders.clone(),
            shows_grid: self.settings().grid,
            canvas: self.canvas.clone(),
        };
        self.script = Some(ScriptRun::start(path, around, &mut self.tabs, &self.tasks));
    }

    fn end_script(&mut self) {
        if let Some(script) = self.script.take() {
            script.finish(&mut self.tabs);
        }
    }

    /// Returns the action unless a script has dealt with it, or stands in its way.
    fn pass_by_script(&mut self, action: Action) -> Result<Option<Action>> {
        let Some(script) = &mut self.script else { return Ok(Some(action)) };
        match action {
            Action::Cancel => {
                script.stop();
                self.poll_script();
            }
            Action::AnswerScript(answer) => script.answer(answer),
            Action::ScriptEvent(event) => script.add_event(event),
            Action::OpenFile(path) if script.keeps_events() => script.add_event(format!("file {}", path.display())),
            Action::Quit => {
                self.end_script();
                self.queue.push_front(Action::Quit);
            }
            action if action.is_harmless_to_script() => return Ok(Some(action)),
            _ => return Err(Error::invalid(format!("that must wait for {} to end; Escape stops it", script.name()))),
        }
        Ok(None)
    }

    fn poll_files(&mut self) {
        if let Err(error) = self.settings.poll() {
            self.events.push(error.into());
        }
        let effect = self.saver.poll(self.tabs.front_mut(), &mut self.events);
        self.apply(effect);
        // What follows may bring another document to the front, or clear the selection.
        let is_saving = self.saver.is_checking_path() || self.saver.is_asking() || self.saver.is_writing();
        if is_saving || self.script.is_some() || !self.document().knows_selection() {
            return;
        }
        if let Err(error) = self.poll_loader() {
            self.events.push(error.into());
        }
        for (index, recovered) in self.recovery.poll(&mut self.events).into_iter().enumerate() {
            if let Err(error) = self.recover(recovered, index == 0) {
                self.events.push(error.into());
            }
        }
    }

    fn poll_loader(&mut self) -> Result<()> {
        let Some(outcome) = self.loader.as_ref().and_then(Loader::poll) else { return Ok(()) };
        // If the user has gone on to another tab, the pattern gets one of its own.
        let is_for_front = self.loader.take().and_then(|loader| loader.replaces) == Some(self.document().id());
        match outcome? {
            LoadOutcome::Pattern(loaded, file) => {
                warn_of(loaded.warnings, &mut self.events);
                if is_for_front {
                    self.queue.push_back(Action::Open(loaded.pattern, file));
                } else {
                    self.open_in_tab(loaded.pattern, file)?;
                }
            }
            LoadOutcome::Choice(choice) => {
                if !is_for_front {
                    self.add_tab()?;
                }
                self.events.push(Event::ChoosePattern(choice));
            }
        }
        Ok(())
    }

    /// The first takes the place of a pattern that the window opened with, if that is neither a file nor edited.
    fn recover(&mut self, recovered: Recovered, is_first: bool) -> Result<()> {
        let front = self.document();
        let is_in_use = front.file().is_some() || front.has_unsaved_edits() || front.editor.is_lifted();
        if !is_first || is_in_use {
            self.add_tab()?;
        }
        self.note_recent(recovered.slot.file().as_ref());
        self.tabs.front_mut().recover(recovered);
        Ok(())
    }

    fn run_queue(&mut self) {
        while let Some(action) = self.queue.front() {
            if action.needs_selection_down() && self.document().knows_piece() {
                self.tabs.front_mut().put_down_lifted();
            }
            if self.must_wait(action) {
                return;
            }
            if let Some(action) = self.queue.pop_front()
                && let Err(error) = self.perform(action)
            {
                self.events.push(error.into());
            }
        }
    }

    /// Whether the action depends on the outcome of work that is still under way.
    fn must_wait(&self, action: &Action) -> bool {
        // A script's scenes would keep the documents from ever catching up.
        if self.script.is_some() {
            return false;
        }
        let is_held_up =
            self.saver.is_checking_path() || self.recovery.is_discarding() || self.clipboard.is_reading_short_text();
        if is_held_up || self.document().must_wait(action) {
            return true;
        }
        let is_behind = !self.document().is_up_to_date();
        match action {
            Action::Cancel => is_behind && !self.can_cancel_at_once(),
            Action::ExpectPaste => self.paste_timer.is_some(),
            Action::PasteLastCopy => self.clipboard.is_copying(),
            Action::NewTab | Action::ShowTab(_) | Action::NextTab | Action::PreviousTab | Action::OpenInTab(_) => {
                self.saver.is_writing()
            }
            Action::New | Action::Open(..) | Action::Save | Action::SaveAs { .. } | Action::CloseTab => {
                is_behind || self.saver.is_writing()
            }
            Action::Quit | Action::RunScript(_) => !self.is_up_to_date() || self.saver.is_writing(),
            _ => false,
        }
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        let Some(action) = self.pass_by_script(action)? else { return Ok(()) };
        let Self { tabs, events, clipboard, .. } = self;
        let document = tabs.front_mut();
        let front = document.id();
        match action {
            Action::Cancel => self.cancel()?,
            Action::Cut => clipboard.cut(document)?,
            Action::Copy => clipboard.copy(document)?,
            Action::CopyPattern(pattern) => clipboard.copy_pattern(pattern),
            Action::Paste(text) => clipboard.paste(text, document, events),
            Action::PasteLastCopy => clipboard.paste_last_copy(document, events)?,

            Action::NewTab => {
                let rule = document.status().rule.clone();
                let document = self.add_tab()?;
                document.start_afresh(rule);
                document.forget_undo();
            }
            Action::CloseTab => self.leave(Leaving::CloseTab),
            Action::ShowTab(id) => self.switch_tab(|tabs| tabs.show(id)),
            Action::NextTab => self.switch_tab(|tabs| tabs.step(1)),
            Action::PreviousTab => self.switch_tab(|tabs| tabs.step(-1)),
            Action::OpenInTab(pattern) => self.open_in_tab(pattern, None)?,
            Action::OpenFileInTab(path) => self.load_file(path, None),
            Action::OpenClipboard(text) => self.load_clipboard(text?)?,

            Action::New => self.leave(Leaving::New),
            Action::Open(pattern, file) => self.leave(Leaving::Open(Box::new(pattern), file)),
            Action::OpenFile(path) => self.load_file(path, Some(front)),
            Action::Save => {
                let effect = self.saver.save(None, document);
                self.apply(effect);
            }
            Action::SaveAs { path, may_replace } => self.saver.save_as(path, may_replace, document),
            Action::RunScript(path) => self.start_script(path),
            Action::Quit => self.quit(),
            Action::Answer(answer) => self.answer(answer),
            Action::Set(setting) => self.settings.change(setting),
            action => document.perform(action, events)?,
        }
        Ok(())
    }

    fn load_file(&mut self, path: PathBuf, replaces: Option<DocumentId>) {
        let folders = self.rule_folders.clone();
        self.loader = Some(Loader::of_file(path, replaces, folders, self.options().memory, &self.tasks));
    }

    fn load_clipboard(&mut self, text: String) -> Result<()> {
        if text.trim().is_empty() {
            return Err(Error::invalid("cannot open the clipboard: it holds no text"));
        }
        self.loader = Some(Loader::of_clipboard(text, self.rule_folders.clone(), self.options().memory, &self.tasks));
        Ok(())
    }

    fn switch_tab(&mut self, switch: impl FnOnce(&mut Tabs)) {
        self.saver.cancel();
        switch(&mut self.tabs);
    }

    fn add_tab(&mut self) -> Result<&mut Document> {
        self.saver.cancel();
        self.tabs.add()
    }

    fn open_in_tab(&mut self, pattern: Pattern, file: Option<SourceFile>) -> Result<()> {
        self.note_recent(file.as_ref());
        let document = self.add_tab()?;
        document.open(pattern, file);
        document.forget_undo();
        Ok(())
    }

    /// Whether what [`Self::cancel`] would give up is known without a word from the simulation.
    fn can_cancel_at_once(&self) -> bool {
        self.question().is_some() || self.is_holding_cells() || self.loader.is_some()
    }

    fn is_holding_cells(&self) -> bool {
        let editor = &self.document().editor;
        editor.is_dragging() || editor.piece().is_some()
    }

    fn cancel(&mut self) -> Result<()> {
        if self.question().is_some() {
            self.answer(Answer::Cancel);
        } else if self.loader.is_some() && !self.is_holding_cells() {
            self.loader = None;
        } else {
            self.tabs.front_mut().perform(Action::Cancel, &mut self.events)?;
        }
        Ok(())
    }

    fn answer(&mut self, answer: Answer) {
        if !self.saver.is_asking() && self.recovery.question().is_some() {
            self.recovery.answer(answer);
        } else {
            let effect = self.saver.answer(answer, self.tabs.front_mut());
            self.apply(effect);
        }
    }

    /// Asks about each document with unsaved edits in turn, starting with the one in front.
    fn quit(&mut self) {
        if !self.document().has_unsaved_edits()
            && let Some(id) = self.unsaved_behind()
        {
            self.tabs.show(id);
        }
        self.leave(Leaving::Quit);
    }

    fn unsaved_behind(&self) -> Option<DocumentId> {
        let unsaved = self.documents().iter().filter(|document| document.has_unsaved_edits());
        unsaved.map(Document::id).find(|&id| id != self.document().id())
    }

    fn leave(&mut self, leaving: Leaving) {
        let effect = self.saver.leave(leaving, self.tabs.front());
        self.apply(effect);
    }

    fn apply(&mut self, effect: Option<SaverEffect>) {
        match effect {
            None => {}
            Some(SaverEffect::ChoosePath) => self.events.push(Event::NeedsSavePath(self.suggested_path())),
            Some(SaverEffect::ChooseOtherPath(path)) => self.events.push(Event::NeedsSavePath(path)),
            Some(SaverEffect::Leave(leaving)) => {
                if let Err(error) = self.leave_now(leaving) {
                    self.events.push(error.into());
                }
            }
            Some(SaverEffect::Saved { path, then }) => {
                self.note_recent(Some(&path.into()));
                // It is queued afresh, since there may have been more edits during the save. It goes first, since what
                // waits may bring another tab to the front.
                match then {
                    Some(Leaving::New) => self.queue.push_front(Action::New),
                    Some(Leaving::Open(pattern, file)) => self.queue.push_front(Action::Open(*pattern, file)),
                    Some(Leaving::CloseTab) => self.queue.push_front(Action::CloseTab),
                    Some(Leaving::Quit) => self.queue.push_front(Action::Quit),
                    None => {}
                }
            }
        }
    }

    fn leave_now(&mut self, leaving: Leaving) -> Result<()> {
        match leaving {
            Leaving::New => {
                let rule = self.status().rule.clone();
                self.tabs.front_mut().start_afresh(rule);
            }
            Leaving::Open(pattern, file) => {
                self.note_recent(file.as_ref());
                self.tabs.front_mut().open(*pattern, file);
            }
            Leaving::CloseTab => self.tabs.close_front()?,
            Leaving::Quit if self.unsaved_behind().is_some() => {
                self.tabs.close_front()?;
                self.queue.push_front(Action::Quit);
            }
            Leaving::Quit => {
                for document in self.tabs.all_mut() {
                    document.close();
                }
                self.events.push(Event::Quit);
            }
        }
        Ok(())
    }

    fn note_recent(&mut self, file: Option<&SourceFile>) {
        // A page forgets its files when it is left.
        if let Some(file) = file.filter(|_| !cfg!(browser)) {
            self.settings.change(Setting::RecentFile(file.path.clone()));
        }
    }
}
