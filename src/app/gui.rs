//! All that is in the window, apart from the session: lays it out, and performs its commands.

use std::mem::{replace, take};
use std::path::{Path, PathBuf};

use egui::{Margin, Panel, Ui};
use glam::{UVec2, Vec2};
use winit::event::WindowEvent;

use super::appearance;
use super::clipboard::{ClipboardReply, PasteTarget, SystemClipboard};
use super::command::{Command, PathEntry};
use super::dialogs::{Dialogs, PathPurpose};
use super::export::{Export, Exports};
use super::keys;
use super::mouse::Surroundings;
use super::navigator::Placement;
#[cfg(browser)]
use super::page_events::PageEvents;
use super::panels::Panels;
use super::script_events;
use super::ui::{self, Notices, UiContext};
use super::viewport::Viewport;
use crate::render::Theme;
use crate::rule::CellShape;
use crate::session::{Action, Answer, Event, Session, Setting};
use crate::sim::Notice;

const MENU_BAR_HEIGHT: f32 = 32.0;
const TAB_BAR_HEIGHT: f32 = 30.0;
const BOTTOM_BAR_HEIGHT: f32 = 53.0;

pub(super) struct Gui {
    /// That of the tab in front.
    pub viewport: Viewport,
    other_viewports: Vec<Viewport>,
    pub dialogs: Dialogs,
    pub exports: Exports,
    pub clipboard: SystemClipboard,
    /// Whether it is a small player, with no menus.
    pub is_embedded: bool,
    #[cfg(browser)]
    page_events: PageEvents,
    panels: Panels,
    notices: Notices,
    fill_density: f64,
    /// The theme that egui has been given.
    applied_theme: Option<Theme>,
    window_requests: Vec<WindowRequest>,
}

/// What only the system's window can do.
pub(super) enum WindowRequest {
    ToggleFullScreen,
    /// Give this text to the field that has the keyboard.
    PasteIntoField(String),
    Quit,
}

impl Gui {
    pub(super) fn new(session: &Session) -> Self {
        Self {
            viewport: Viewport::new(session),
            other_viewports: Vec::new(),
            dialogs: Dialogs::default(),
            exports: Exports::default(),
            clipboard: SystemClipboard::new(session.tasks()),
            is_embedded: false,
            #[cfg(browser)]
            page_events: PageEvents::default(),
            panels: Panels::default(),
            notices: Notices::default(),
            fill_density: 0.5,
            applied_theme: None,
            window_requests: Vec::new(),
        }
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        self.notices.add(notice);
    }

    pub(super) fn panel_wants_key(&self, chord: &str) -> bool {
        self.panels.wants_key(chord)
    }

    pub(super) fn take_window_requests(&mut self) -> Vec<WindowRequest> {
        take(&mut self.window_requests)
    }

    /// Drops whatever went with a lost device and its egui context.
    pub(super) fn forget_device(&mut self) {
        self.applied_theme = None;
        self.panels.reset();
        self.viewport.forget_uploads();
    }

    pub(super) fn handle_mouse(&mut self, event: &WindowEvent, egui: &egui::Context, session: &mut Session) {
        let around = self.surroundings(egui, session);
        self.viewport.mouse.handle(event, around, &mut self.viewport.navigator, session);
    }

    /// Takes in what the session and the window's own tasks have done.
    pub(super) fn poll(&mut self, session: &mut Session) {
        while let Some(reply) = self.clipboard.poll() {
            match reply {
                Ok(ClipboardReply::Written) => {}
                Ok(ClipboardReply::Read { target: PasteTarget::Canvas, text, .. }) => session.act(Action::Paste(text)),
                Ok(ClipboardReply::Read { target: PasteTarget::NewTab, text, .. }) => {
                    session.act(Action::OpenClipboard(text));
                }
                Ok(ClipboardReply::Read { target: PasteTarget::Script, text, .. }) => {
                    session.act(Action::AnswerScript(text.ok()));
                }
                Ok(ClipboardReply::Read { text: Ok(text), .. }) => {
                    self.window_requests.push(WindowRequest::PasteIntoField(text));
                }
                Ok(ClipboardReply::Read { text: Err(error), .. }) | Err(error) => self.notify(Notice::warning(error)),
            }
        }
        #[cfg(browser)]
        for notice in self.page_events.poll(session, &mut self.clipboard) {
            self.notify(notice);
        }
        let events = session.poll();
        self.follow_front_tab(session);
        for event in events {
            match event {
                Event::Notice(notice) => self.notify(notice),
                Event::Opened => self.panels.discard_typing(),
                Event::EditLabel(cell) => {
                    let label = self.viewport.label_at(cell, session.document().labels());
                    self.dialogs.edit_label(label, self.viewport.navigator.camera.pixels_across(0));
                }
                Event::Copied(text) => self.clipboard.write(text),
                Event::NeedsSavePath(path) => self.choose_save_path(&path, PathEntry::SystemDialog, session),
                Event::ChoosePattern(choice) => self.dialogs.choose_from_bundle(choice),
                Event::ScriptPrompt(prompt) => self.dialogs.ask_for_script(prompt, session),
                Event::ScriptNeedsClipboard => self.clipboard.read(PasteTarget::Script),
                Event::ScriptEventReturned(event) => {
                    if let Some(command) = script_events::command(&event) {
                        self.perform(command, session);
                    }
                }
                Event::KeepFitting(is_on) => self.viewport.navigator.keeps_fitting = is_on,
                Event::Quit => self.window_requests.push(WindowRequest::Quit),
            }
        }
        for notice in self.exports.poll(session) {
            self.notify(notice);
        }
    }

    /// Lays out a window of `size` pixels, `seconds` after the last. Returns the commands that its widgets gave.
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session, size: UVec2, seconds: f64) -> Vec<Command> {
        let egui = ui.ctx().clone();
        let mut commands = Vec::new();
        self.follow_front_tab(session);
        self.apply_theme(ui, appearance::theme(session));
        self.show_bars(ui, session, &mut commands);
        self.panels.show(ui, session, &mut commands);

        let canvas = ui.available_rect_before_wrap();
        let around = self.surroundings(&egui, session);
        self.viewport.mouse.locate(around, &self.viewport.navigator);
        self.viewport.update(session, placement(canvas, egui.pixels_per_point(), size), seconds);

        ui::canvas::show(ui, &mut self.ui_context(session, &mut commands), canvas, self.panels.highlights());
        self.notices.show(&egui, canvas, session, &self.exports, &mut commands);
        if let Some((purpose, path)) = self.dialogs.show(&egui, session, &self.viewport.navigator.camera, &mut commands)
        {
            self.use_path(purpose, path, session);
        }
        commands
    }

    pub(super) fn perform(&mut self, command: Command, session: &mut Session) {
        if let Some(reason) = command.why_not_here() {
            self.notify(Notice::info(reason));
            return;
        }
        self.follow_front_tab(session);
        let navigator = &mut self.viewport.navigator;
        if matches!(command, Command::Fit | Command::KeepFitting | Command::Reveal(_)) {
            navigator.remember_view();
        }
        match command {
            Command::Act(action) => session.act(action),
            Command::Zoom(octaves) => self.viewport.mouse.zoom(octaves, navigator),
            Command::Scroll(share) => navigator.scroll(share),
            Command::Fit => navigator.fit(&appearance::fit_target(session)),
            Command::KeepFitting => navigator.toggle_keep_fitting(&appearance::fit_target(session)),
            Command::FitTo(rect) => {
                navigator.hold_still();
                navigator.fit(&rect);
            }
            Command::Reveal(rect) => navigator.reveal(&rect),
            Command::GoToCell(cell) => navigator.go_to_cell(cell),
            Command::PreviousView => navigator.go_back(),
            Command::AddBookmark => {
                self.viewport.add_bookmark();
                self.notify(Notice::info(format!("this view is now bookmark {}", self.viewport.bookmarks.len())));
            }
            Command::GoToBookmark(place) => self.viewport.go_to_bookmark(Some(place)),
            Command::NextBookmark => self.viewport.go_to_bookmark(None),
            Command::ClearBookmarks => self.viewport.bookmarks.clear(),
            Command::CloseCaption => self.viewport.has_caption = false,
            Command::ToggleGrid => session.act(Action::Set(Setting::Grid(!session.settings().grid))),
            Command::ToggleAges => session.act(Action::Set(Setting::AgeColors(!session.settings().age_colors))),
            Command::ToggleIcons => session.act(Action::Set(Setting::Icons(!session.settings().icons))),
            Command::ToggleHexagons => self.toggle_hexagons(session),
            Command::ToggleFullScreen => self.window_requests.push(WindowRequest::ToggleFullScreen),
            Command::TogglePanel(kind) => self.panels.toggle(kind),
            Command::ToggleDialog(kind) => self.dialogs.toggle(kind),
            Command::StartTour => self.panels.start_tour(),
            Command::Escape => match self.dialogs.open() {
                Some(kind) => self.dialogs.toggle(kind),
                None => {
                    self.panels.discard_typing();
                    session.act(Action::Cancel);
                }
            },
            Command::Paste => {
                session.act(Action::ExpectPaste);
                self.clipboard.read(PasteTarget::Canvas);
            }
            Command::OpenClipboard => self.clipboard.read(PasteTarget::NewTab),
            #[cfg(browser)]
            Command::CopyLink => {
                self.page_events.permalink = Some(session.spawn_permalink(self.viewport.view_in_points()))
            }
            Command::PickPointedState => match self.viewport.pointed_state() {
                Some(state) => session.act(Action::PickState(state)),
                None => {
                    self.notify(Notice::info(format!("point at a cell, and press {}", keys::PICK_STATE.shortcut())))
                }
            },
            Command::Fill => session.act(Action::FillAtRandom(self.fill_density)),
            Command::SetFillDensity(density) => self.fill_density = density,
            Command::Open(entry) => self.dialogs.choose_path(PathPurpose::Open, entry, session),
            Command::SaveAs(entry) => self.choose_save_path(&session.suggested_path(), entry, session),
            Command::RunScript => self.dialogs.choose_path(PathPurpose::RunScript, PathEntry::SystemDialog, session),
            Command::AddLibraryFolder => {
                self.dialogs.choose_path(PathPurpose::LibraryFolder, PathEntry::SystemDialog, session);
            }
            Command::ExportPicture => self.choose_export_path(Export::picture(session, &self.viewport), session),
            Command::Export(framing, animation) => {
                self.choose_export_path(Export::framed(framing, animation, session, &self.viewport), session);
            }
            Command::ExportRaceSamples(results) => self.choose_export_path(Export::race_samples(results), session),
            #[cfg(browser)]
            Command::ExportRacePlot(_) => {}
            #[cfg(not(browser))]
            Command::ExportRacePlot(results) => self.choose_export_path(Export::race_plot(results), session),
            Command::OpenHaul => self.dialogs.choose_path(PathPurpose::Haul, PathEntry::SystemDialog, session),
            Command::ExportHaul(haul) => self.choose_export_path(Export::haul(haul), session),
            Command::Notify(notice) => self.notify(notice),
        }
    }

    /// Brings out the viewport of the document that is in front, and drops those of closed ones.
    fn follow_front_tab(&mut self, session: &Session) {
        let front = session.document().id();
        if self.viewport.document != front {
            let place = self.other_viewports.iter().position(|viewport| viewport.document == front);
            let mut next = place.map_or_else(|| Viewport::new(session), |place| self.other_viewports.remove(place));
            next.mouse = self.viewport.mouse.handed_over();
            next.forget_uploads();
            self.other_viewports.push(replace(&mut self.viewport, next));
            self.panels.discard_typing();
            self.dialogs.note_tab_change();
        }
        let is_open = |viewport: &Viewport| session.documents().iter().any(|open| open.id() == viewport.document);
        self.other_viewports.retain(is_open);
    }

    fn toggle_hexagons(&mut self, session: &mut Session) {
        if session.status().rule.shape() == CellShape::Hexagon {
            session.act(Action::Set(Setting::Hexagons(!session.settings().hexagons)));
        } else {
            self.notify(Notice::info("only a hexagonal rule, such as B2/S34H, can be shown as hexagons"));
        }
    }

    fn apply_theme(&mut self, ui: &mut Ui, theme: Theme) {
        if self.applied_theme != Some(theme) {
            self.applied_theme = Some(theme);
            theme.apply(ui.ctx());
            ui.set_style(ui.ctx().global_style());
        }
    }

    fn show_bars(&self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let context = &mut self.ui_context(session, commands);
        // The frames have no fill, since the renderer fills everything around the canvas.
        let frame = |bottom| egui::Frame::new().inner_margin(Margin { left: 8, right: 8, top: 4, bottom });
        if !self.is_embedded {
            Panel::top("menus").exact_size(MENU_BAR_HEIGHT).frame(frame(4)).show(ui, |ui| ui::menus::show(ui, context));
        }
        if session.documents().len() > 1 {
            Panel::top("tabs").exact_size(TAB_BAR_HEIGHT).frame(frame(2)).show(ui, |ui| ui::tab_bar::show(ui, context));
        }
        let extra_row = if ui::widgets::is_narrow(ui) { ui::widgets::ROW_HEIGHT } else { 0.0 };
        Panel::bottom("transport").exact_size(BOTTOM_BAR_HEIGHT + extra_row).frame(frame(0)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui::transport::show(ui, context);
            ui::status::show(ui, context);
        });
    }

    fn ui_context<'a>(&'a self, session: &'a Session, commands: &'a mut Vec<Command>) -> UiContext<'a> {
        UiContext {
            session,
            viewport: &self.viewport,
            colors: appearance::colors(session),
            open_panel: self.panels.open(),
            open_dialog: self.dialogs.open(),
            fill_density: self.fill_density,
            commands,
        }
    }

    fn surroundings<'a>(&self, egui: &'a egui::Context, session: &Session) -> Surroundings<'a> {
        let has_dialog = self.dialogs.open().is_some() || self.dialogs.needs_keyboard(session);
        Surroundings { egui, has_panel: self.panels.open().is_some(), has_dialog }
    }

    fn choose_save_path(&mut self, suggestion: &Path, entry: PathEntry, session: &Session) {
        let suggested_name = suggestion.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.dialogs.choose_path(PathPurpose::Save { suggested_name }, entry, session);
    }

    fn choose_export_path(&mut self, export: Export, session: &Session) {
        self.dialogs.choose_path(PathPurpose::Export(export), PathEntry::SystemDialog, session);
    }

    /// `path` is `None` if the user has cancelled.
    fn use_path(&mut self, purpose: PathPurpose, path: Option<PathBuf>, session: &mut Session) {
        match (purpose, path) {
            (PathPurpose::Open, Some(path)) => session.act(Action::OpenFile(path)),
            (PathPurpose::Save { .. }, Some(path)) => session.act(Action::SaveAs { path, may_replace: true }),
            (PathPurpose::Save { .. }, None) => session.act(Action::Answer(Answer::Cancel)),
            (PathPurpose::LibraryFolder, Some(path)) => session.act(Action::Set(Setting::AddLibraryFolder(path))),
            (PathPurpose::Haul, Some(path)) => self.panels.open_haul(path, session),
            (PathPurpose::Export(export), Some(path)) => self.exports.add(export, path),
            (PathPurpose::RunScript, Some(path)) => session.act(Action::RunScript(path)),
            (PathPurpose::ForScript, path) => {
                session.act(Action::AnswerScript(path.map(|path| path.to_string_lossy().into_owned())));
            }
            (_, None) => {}
        }
    }
}

/// The canvas's rectangle, from egui's points to the pixels of a window of that size.
fn placement(canvas: egui::Rect, scale: f32, window: UVec2) -> Placement {
    let pixel = |point: egui::Pos2| (Vec2::new(point.x, point.y) * scale).round().as_uvec2().min(window);
    let corner = pixel(canvas.min);
    Placement { corner, size: pixel(canvas.max).saturating_sub(corner), scale: scale.into() }
}
