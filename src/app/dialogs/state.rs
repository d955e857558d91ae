//! Which dialog is open.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::browser::PathKind;
use super::bundle::BundleDialog;
use super::chooser::PathChooser;
use super::export::ExportDialog;
use super::help;
use super::modal::{self, Decision};
use super::prompt::{self, PromptDialog};
use super::script::{ScriptDialog, ScriptForm};
use crate::app::appearance;
use crate::app::command::{Command, DialogKind, PathEntry, Prompt};
use crate::app::export::Export;
use crate::format::{BundleChoice, READ_ENDINGS};
use crate::platform::clock::Instant;
use crate::render::Camera;
use crate::script::ScriptPrompt;
use crate::session::{Action, Answer, Label, Question, Session};

const WIDTH: f32 = 360.0;
const EXPORT_WIDTH: f32 = 400.0;
/// The longest that typing waits for the text field of a dialog that has just been opened.
const FIELD_WAIT: Duration = Duration::from_secs(2);

/// What a path is being chosen for.
pub(in crate::app) enum PathPurpose {
    Open,
    Save {
        suggested_name: String,
    },
    LibraryFolder,
    Haul,
    Export(Export),
    RunScript,
    /// A script's own dialog.
    ForScript,
}

#[derive(Default)]
pub(in crate::app) struct Dialogs {
    open: Option<DialogKind>,
    /// It is shown in place of `open`, and a question in place of both.
    choosing: Option<(PathChooser, PathPurpose)>,
    /// It too is shown in place of `open`.
    bundle: Option<BundleDialog>,
    /// So is this.
    script: Option<ScriptDialog>,
    field_deadline: Option<Instant>,
    prompt: PromptDialog,
    export: ExportDialog,
}

impl Dialogs {
    pub(in crate::app) fn open(&self) -> Option<DialogKind> {
        self.open
    }

    /// Whether a dialog is taking the keys. The help takes none, so that they can be tried while it is open.
    pub(in crate::app) fn needs_keyboard(&self, session: &Session) -> bool {
        self.choosing.is_some()
            || self.bundle.is_some()
            || self.script.is_some()
            || self.open.is_some_and(|kind| kind != DialogKind::Help)
            || session.question().is_some()
    }

    pub(in crate::app) fn toggle(&mut self, kind: DialogKind) {
        self.open = if self.open == Some(kind) { None } else { Some(kind) };
        self.field_deadline = None;
        if matches!(self.open, Some(DialogKind::Prompt(_))) {
            self.prompt = PromptDialog::default();
            self.field_deadline = Some(Instant::now() + FIELD_WAIT);
        }
    }

    /// A cell is `cell_pixels` wide on the screen.
    pub(in crate::app) fn edit_label(&mut self, label: Label, cell_pixels: f64) {
        self.open = None;
        self.toggle(DialogKind::Prompt(Prompt::Label));
        self.prompt = PromptDialog::for_label(label, cell_pixels);
    }

    /// Closes whatever would act on the wrong pattern, now that another tab is in front.
    pub(in crate::app) fn note_tab_change(&mut self) {
        self.choosing.take_if(|(_, purpose)| matches!(purpose, PathPurpose::Save { .. }));
        self.open.take_if(|kind| matches!(kind, DialogKind::Prompt(_)));
        self.field_deadline = None;
    }

    /// The path comes later, from [`Self::show`].
    pub(in crate::app) fn choose_path(&mut self, purpose: PathPurpose, entry: PathEntry, session: &Session) {
        let (title, kind) = match &purpose {
            PathPurpose::Open => ("Open a pattern", PathKind::Open("Patterns", READ_ENDINGS)),
            PathPurpose::Save { suggested_name } => {
                ("Save as .rle, .mc, .cells or .lif", PathKind::Save(suggested_name.clone()))
            }
            PathPurpose::LibraryFolder => ("Add a folder to the library", PathKind::Folder),
            PathPurpose::Haul => ("Open a haul", PathKind::Open("Hauls", &["txt", "haul"])),
            PathPurpose::RunScript | PathPurpose::ForScript => {
                ("Run a script", PathKind::Open("Lua scripts", &["lua"]))
            }
            PathPurpose::Export(export) => (export.title, PathKind::Save(export.suggested_name.clone())),
        };
        let folder = session.suggested_path().parent().map(Path::to_owned);
        self.choosing = Some((PathChooser::new(title, kind, folder, entry, session.tasks()), purpose));
        self.field_deadline = Some(Instant::now() + FIELD_WAIT);
    }

    pub(in crate::app) fn ask_for_script(&mut self, prompt: ScriptPrompt, session: &Session) {
        let name = session.script().map_or("", |script| script.name());
        let mut choose = |title: &str, kind, folder| {
            let chooser = PathChooser::new(title, kind, Some(folder), PathEntry::SystemDialog, session.tasks());
            self.choosing = Some((chooser, PathPurpose::ForScript));
            None
        };
        let has_field = !matches!(prompt, ScriptPrompt::Note { .. } | ScriptPrompt::SaveChanges { .. });
        self.script = match prompt {
            ScriptPrompt::OpenFile { title, folder, .. } => choose(&title, PathKind::Open("All files", &["*"]), folder),
            ScriptPrompt::SaveFile { title, folder, name } => choose(&title, PathKind::Save(name), folder),
            ScriptPrompt::Folder { title, folder } => choose(&title, PathKind::Folder, folder),
            ScriptPrompt::Text { title, prompt, initial } => {
                let title = if title.is_empty() { name } else { &title };
                Some(ScriptDialog::new(title, &prompt, ScriptForm::Field { entry: initial, is_new: true }))
            }
            ScriptPrompt::Note { text, is_warning, can_cancel } => {
                Some(ScriptDialog::new(name, &text, ScriptForm::Note { is_warning, can_cancel }))
            }
            ScriptPrompt::SaveChanges { query, text } => {
                Some(ScriptDialog::new(&query, &text, ScriptForm::SaveChanges))
            }
        };
        self.field_deadline = has_field.then(|| Instant::now() + FIELD_WAIT);
    }

    pub(in crate::app) fn choose_from_bundle(&mut self, choice: BundleChoice) {
        self.bundle = Some(BundleDialog::new(choice));
    }

    /// Takes out of `events` what is typed at a dialog that is still opening, to be given to it in a later frame.
    pub(in crate::app) fn hold_back_typing(
        &mut self,
        events: &mut Vec<egui::Event>,
        egui: &egui::Context,
    ) -> Vec<egui::Event> {
        // The field is about to take the keyboard again if the path that was entered turns out to be a folder.
        if self.choosing.as_ref().is_some_and(|(chooser, _)| chooser.is_checking()) {
            self.field_deadline = Some(Instant::now() + FIELD_WAIT);
        }
        let is_waiting = self.field_deadline.is_some_and(|deadline| Instant::now() <= deadline);
        if !is_waiting || egui.text_edit_focused() {
            self.field_deadline = None;
            return Vec::new();
        }
        egui.request_repaint();
        events.extract_if(.., |event| matches!(event, egui::Event::Key { .. } | egui::Event::Text(_))).collect()
    }

    /// Returns a path once it has been chosen, or `None` in its place if the choice has been cancelled.
    pub(in crate::app) fn show(
        &mut self,
        egui: &egui::Context,
        session: &Session,
        canvas: &Camera,
        commands: &mut Vec<Command>,
    ) -> Option<(PathPurpose, Option<PathBuf>)> {
        if session.script().is_none() {
            self.script = None;
            self.choosing.take_if(|(_, purpose)| matches!(purpose, PathPurpose::ForScript));
        }
        if let Some(question) = session.question() {
            if let Some(answer) = ask(egui, &question) {
                commands.push(Action::Answer(answer).into());
            }
        } else if let Some((chooser, _)) = &mut self.choosing {
            let path = match chooser.show(egui) {
                Decision::Pending => return None,
                Decision::Made(path) => Some(path),
                Decision::Cancelled => None,
            };
            egui.request_repaint();
            self.field_deadline = None;
            let (_, purpose) = self.choosing.take()?;
            return Some((purpose, path));
        } else if let Some(script) = &mut self.script {
            let answer = match script.show(egui, appearance::colors(session)) {
                Decision::Pending => return None,
                Decision::Made(answer) => Some(answer),
                Decision::Cancelled => None,
            };
            commands.push(Action::AnswerScript(answer).into());
            self.script = None;
            egui.request_repaint();
        } else if let Some(bundle) = &mut self.bundle {
            match modal::show(egui, "Choose a pattern", WIDTH, |ui| bundle.show(ui)) {
                Decision::Pending => return None,
                Decision::Made(path) => commands.push(Action::OpenFile(path).into()),
                Decision::Cancelled => {}
            }
            self.bundle = None;
            egui.request_repaint();
        } else if let Some(kind) = self.open {
            match self.show_open(kind, egui, session, canvas) {
                Decision::Pending => return None,
                Decision::Made(command) => commands.push(command),
                Decision::Cancelled => {}
            }
            self.open = None;
            egui.request_repaint();
        }
        None
    }

    fn show_open(
        &mut self,
        kind: DialogKind,
        egui: &egui::Context,
        session: &Session,
        canvas: &Camera,
    ) -> Decision<Command> {
        match kind {
            DialogKind::Prompt(prompt) => {
                modal::show(egui, prompt::wording(prompt).title, WIDTH, |ui| self.prompt.show(ui, prompt, session))
            }
            DialogKind::Export => modal::show(egui, "Export", EXPORT_WIDTH, |ui| self.export.show(ui, session, canvas)),
            DialogKind::Help => modal::show(egui, "Keys", help::width(egui.content_rect().width()), |ui| {
                help::show(ui, appearance::colors(session));
                Decision::Pending
            }),
        }
    }
}

fn ask(egui: &egui::Context, question: &Question) -> Option<Answer> {
    let decision = modal::show(egui, "Lifescope", WIDTH, |ui| {
        ui.add(egui::Label::new(&question.text).wrap());
        modal::buttons(ui, question.answers).map_or(Decision::Pending, Decision::Made)
    });
    match decision {
        Decision::Pending => None,
        Decision::Made(answer) => Some(answer),
        Decision::Cancelled => Some(Answer::Cancel),
    }
}
