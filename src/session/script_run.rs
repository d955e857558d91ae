//! A script that is running: starts it on the open documents, and answers what it asks.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use parking_lot::Mutex;

use super::action::Tool;
use super::event::Event;
use super::link::PatternSource;
use super::records::file_name;
use super::script_host::{HostRequest, ScriptMailbox, SessionHost};
use super::script_tabs::ScriptTabs;
use super::settings::{Setting, SettingsStore};
use super::tabs::{MOST_TABS, Tabs};
use crate::base::budget::Purpose;
use crate::base::error::{ErrorKind, Result};
use crate::base::geometry::Point;
use crate::engine::registry;
use crate::platform::folders::Folders;
use crate::platform::task::{self, Task, Tasks};
use crate::script::{self, CanvasState, Cursor, ScriptSetup, StartingLayer, WindowChanges};
use crate::sim::Notice;

/// The first stop lets a script tidy up, and the second does not. One that outlasts both is stuck outside Lua.
const STOPS_TO_GIVE_UP: u32 = 3;
/// Further events are dropped until the script has taken some.
const MOST_EVENTS: usize = 1024;

pub(crate) struct ScriptRun {
    name: String,
    message: Option<Notice>,
    task: Task<()>,
    requests: Receiver<HostRequest>,
    answers: Sender<Option<String>>,
    mailbox: Arc<Mutex<ScriptMailbox>>,
    awaited: Option<AwaitedAnswer>,
    tabs: ScriptTabs,
    stops: u32,
}

/// What the script is waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AwaitedAnswer {
    /// That the simulation has taken in a scene, so that the script runs no faster than it can be shown.
    Scene,
    Window,
}

/// What a script needs to know of the session, besides its documents.
pub(super) struct ScriptSurroundings {
    pub rule_folders: Vec<PathBuf>,
    pub folders: Option<Folders>,
    pub shows_grid: bool,
    pub canvas: Option<CanvasState>,
}

impl ScriptRun {
    /// The documents must be up to date.
    pub(super) fn start(script: PathBuf, around: ScriptSurroundings, tabs: &mut Tabs, tasks: &Tasks) -> Self {
        let name = file_name(&script);
        let current = tabs.front_index();
        let editor = &tabs.front().editor;
        let window = WindowChanges {
            cursor: Some(cursor_of(editor.tool())),
            drawing_state: Some(editor.drawing_state()),
            shows_grid: Some(around.shows_grid),
            keeps_fitting: None,
        };
        let layers = Vec::from_iter(tabs.all_mut().iter_mut().map(|document| document.begin_script()));

        let (request_sender, requests) = mpsc::channel();
        let (answers, answer_receiver) = mpsc::channel();
        let mailbox = Arc::new(Mutex::new(ScriptMailbox { canvas: around.canvas, ..ScriptMailbox::default() }));
        let (host_mailbox, wake) = (Arc::clone(&mailbox), tasks.wake());
        let no_pattern = PatternSource::Given(Box::default());
        let task = tabs.front_mut().spawn_with_lease(Purpose::Script, no_pattern, move |_, options, context| {
            let mut starting = Vec::new();
            for (layer, present) in layers {
                starting
                    .push(StartingLayer { present: present.wait(Duration::MAX).ok_or_else(task::fault)??, ..layer });
            }
            let control = context.control.clone();
            let host = SessionHost {
                requests: request_sender,
                answers: answer_receiver,
                mailbox: host_mailbox,
                wake,
                control: control.clone(),
                own_copy: None,
            };
            let setup = ScriptSetup {
                script,
                layers: starting,
                current,
                most_layers: MOST_TABS,
                window,
                engine: registry::DEFAULT,
                options,
                rule_folders: around.rule_folders,
                folders: around.folders,
                control,
                prints_to_standard_error: false,
            };
            script::run(setup, Box::new(host))
        });
        let tabs = ScriptTabs::new(tabs);
        Self { name, message: None, task, requests, answers, mailbox, awaited: None, tabs, stops: 0 }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// What it last put in the status bar.
    pub(crate) fn message(&self) -> Option<&Notice> {
        self.message.as_ref()
    }

    /// Whether keys and clicks are for the script, as `Action::ScriptEvent`s.
    pub(crate) fn keeps_events(&self) -> bool {
        self.mailbox.lock().events.is_some()
    }

    pub(super) fn add_event(&self, event: String) {
        if let Some(events) = self.mailbox.lock().events.as_mut().filter(|events| events.len() < MOST_EVENTS) {
            events.push_back(event);
        }
    }

    pub(super) fn note_canvas(&self, canvas: CanvasState) {
        self.mailbox.lock().canvas = Some(canvas);
    }

    pub(super) fn note_pointer(&self, cell: Option<Point>) {
        self.mailbox.lock().pointer = cell;
    }

    /// Answers a prompt, or gives the clipboard's text.
    pub(super) fn answer(&mut self, answer: Option<String>) {
        if self.awaited == Some(AwaitedAnswer::Window) {
            self.reply(answer);
        }
    }

    pub(super) fn stop(&mut self) {
        self.stops += 1;
        self.task.cancel();
        self.answer(None);
    }

    /// Returns whether the script has ended, after which [`Self::finish`] is due.
    pub(super) fn poll(&mut self, tabs: &mut Tabs, settings: &mut SettingsStore, events: &mut Vec<Event>) -> bool {
        // First, so that nothing that the script has left before its end is missed.
        let outcome = self.task.poll();
        self.read_mailbox(events);
        if self.awaited == Some(AwaitedAnswer::Scene) && tabs.front().is_up_to_date() {
            self.reply(None);
        }
        if let Ok(request) = self.requests.try_recv() {
            self.handle(request, tabs, settings, events);
        }
        let Some(outcome) = outcome else { return self.stops >= STOPS_TO_GIVE_UP };
        self.report(outcome, events);
        true
    }

    /// Gives the documents back to the user. A script that is still running is stopped, and not heard from again.
    pub(super) fn finish(self, tabs: &mut Tabs) {
        tabs.front_mut().end_script();
    }

    fn handle(&mut self, request: HostRequest, tabs: &mut Tabs, settings: &mut SettingsStore, events: &mut Vec<Event>) {
        match request {
            HostRequest::Show(scene) => {
                let is_view_changed = scene.layers[scene.current].view.is_some();
                let front = tabs.front().id();
                self.tabs.show(scene.layers, scene.current, tabs, events);
                let WindowChanges { cursor, drawing_state, shows_grid, keeps_fitting } = scene.window;
                if is_view_changed || drawing_state.is_some() || tabs.front().id() != front {
                    self.mailbox.lock().canvas = None;
                }
                let editor = &mut tabs.front_mut().editor;
                if let Some(state) = drawing_state {
                    editor.pick_state(state);
                }
                if let Some(cursor) = cursor.filter(|&cursor| cursor != cursor_of(editor.tool())) {
                    editor.pick_tool(tool_of(cursor));
                }
                if let Some(shows_grid) = shows_grid {
                    settings.change(Setting::Grid(shows_grid));
                }
                events.extend(keeps_fitting.map(Event::KeepFitting));
                self.awaited = Some(AwaitedAnswer::Scene);
            }
            HostRequest::Ask(prompt) => {
                events.push(Event::ScriptPrompt(prompt));
                self.awaited = Some(AwaitedAnswer::Window);
            }
            HostRequest::ReadClipboard => {
                events.push(Event::ScriptNeedsClipboard);
                self.awaited = Some(AwaitedAnswer::Window);
            }
            HostRequest::Warn(text) => {
                events.push(Notice::warning(text).into());
                self.reply(None);
            }
            HostRequest::DoEvent(event) => {
                events.push(Event::ScriptEventReturned(event));
                self.reply(None);
            }
        }
    }

    fn read_mailbox(&mut self, events: &mut Vec<Event>) {
        let mut mailbox = self.mailbox.lock();
        if let Some(message) = mailbox.message.take() {
            self.message = (!message.text.is_empty()).then_some(message);
        }
        events.extend(mailbox.copied.take().map(Event::Copied));
    }

    fn reply(&mut self, answer: Option<String>) {
        self.awaited = None;
        // A script that has ended wants no answer.
        let _ = self.answers.send(answer);
    }

    fn report(&mut self, outcome: Result<()>, events: &mut Vec<Event>) {
        match outcome {
            Ok(()) => events.extend(self.message.take().map(Event::Notice)),
            Err(error) if error.kind() == ErrorKind::Interrupted => {
                events.push(Notice::info(format!("stopped {}", self.name)).into());
            }
            Err(error) => events.push(error.into()),
        }
    }
}

fn cursor_of(tool: Tool) -> Cursor {
    if tool.draws() {
        Cursor::Draw
    } else if tool.selects() {
        Cursor::Select
    } else {
        Cursor::Move
    }
}

fn tool_of(cursor: Cursor) -> Tool {
    match cursor {
        Cursor::Draw => Tool::Draw,
        Cursor::Select => Tool::Select,
        Cursor::Pick | Cursor::Move | Cursor::ZoomIn | Cursor::ZoomOut => Tool::Pan,
    }
}
