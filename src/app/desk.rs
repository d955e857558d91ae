//! The workbench with what a window adds to it: a camera, dialogs, the clipboard and notices.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::{DVec2, UVec2};

use super::Start;
use super::chooser::{Chooser, PathKind, Wanted};
use super::clipboard::{Clipboard, Reader};
use super::export::{Export, Exporting};
use super::keys::{self, Command};
use super::mouse::Mouse;
use super::navigator::Navigator;
use super::panels::Tab;
use super::scene::Scene;
use super::ui::Notices;
use crate::base::error::Result;
use crate::platform::clock::Instant;
use crate::session::{Action, Answer, Event, Launch, Setting, Workbench};
use crate::sim::{Notice, Wake};

const FIELD_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialog {
    Help,
    GoTo,
    Animation,
}

/// What a path is being chosen for.
pub(super) enum Purpose {
    Open,
    Save,
    LibraryFolder,
    Export(Export),
}

pub(super) struct Desk {
    pub workbench: Workbench,
    pub navigator: Navigator,
    pub scene: Scene,
    pub mouse: Mouse,
    /// The canvas's top left pixel in the window.
    pub canvas_corner: UVec2,
    pub clipboard: Clipboard,
    pub notices: Notices,
    pub panel: Option<Tab>,
    pub dialog: Option<Dialog>,
    pub chooser: Option<(Chooser, Purpose)>,
    /// Until when the text field of a dialog just opened is waited for.
    pub field_due: Option<Instant>,
    pub exports: Vec<Exporting>,
    pub fill_density: f64,
    pub toggles_full_screen: bool,
    pub has_quit: bool,
    pub wake: Wake,
    /// What the widgets have asked for in this frame, while they were reading the rest.
    orders: RefCell<Vec<Command>>,
}

impl Desk {
    pub(super) fn new(start: Start, wake: Wake) -> Result<Self> {
        let Start { pattern, file, engine, options, folders, .. } = start;
        let launch = Launch { pattern, file, engine, options, folders, wake: wake.clone() };
        let mut workbench = Workbench::new(launch)?;
        workbench.act(Action::SetSpeed(start.speed));
        let toggles = [(start.overlay, Action::ToggleOverlay), (!start.is_paused, Action::ToggleRunning)];
        toggles.into_iter().filter(|(is_wanted, _)| *is_wanted).for_each(|(_, action)| workbench.act(action));
        let (mut navigator, mut notices) = (Navigator::default(), Notices::default());
        start.warnings.into_iter().for_each(|warning| notices.add(Notice::warning(warning)));
        if start.is_showpiece {
            navigator.keeps_fitting = true;
            let help = keys::HELP.shortcut();
            notices.add(Notice::info(format!(
                "Scroll to zoom, drag to pan and right-drag to draw. {help} lists the keys."
            )));
        }
        Ok(Self {
            scene: Scene::new(&workbench),
            workbench,
            navigator,
            mouse: Mouse::default(),
            canvas_corner: UVec2::ZERO,
            clipboard: Clipboard::start(wake.clone())?,
            notices,
            panel: None,
            dialog: None,
            chooser: None,
            field_due: None,
            exports: Vec::new(),
            fill_density: 0.5,
            toggles_full_screen: false,
            has_quit: false,
            wake,
            orders: RefCell::default(),
        })
    }

    /// Whether a dialog needs the keyboard.
    pub(super) fn is_asking(&self) -> bool {
        self.chooser.is_some()
            || self.dialog.is_some_and(|dialog| dialog != Dialog::Help)
            || self.workbench.question().is_some()
    }

    /// Asks for a command at the end of the frame.
    pub(super) fn order(&self, command: impl Into<Command>) {
        self.orders.borrow_mut().push(command.into());
    }

    /// Returns whether there were any.
    pub(super) fn perform_orders(&mut self) -> bool {
        self.orders.take().into_iter().map(|command| self.perform(command)).count() > 0
    }

    pub(super) fn perform(&mut self, command: Command) {
        let settings = self.workbench.settings();
        match command {
            Command::Act(action) => self.workbench.act(action),
            Command::Zoom(octaves) => self.zoom(octaves),
            Command::Scroll(share) => self.navigator.scroll(share),
            Command::Fit => self.navigator.fit(&self.subject()),
            Command::KeepFitting => {
                self.navigator.keeps_fitting ^= true;
                if self.navigator.keeps_fitting {
                    self.navigator.fit(&self.subject());
                }
            }
            Command::Reveal(rect) => self.navigator.reveal(&rect),
            Command::ToggleGrid => self.workbench.act(Action::Set(Setting::Grid(!settings.grid))),
            Command::ToggleAges => self.workbench.act(Action::Set(Setting::AgeColors(!settings.age_colors))),
            Command::ToggleFullScreen => self.toggles_full_screen ^= true,
            Command::TogglePanel(tab) => self.panel = Some(tab).filter(|&tab| self.panel != Some(tab)),
            Command::ToggleDialog(dialog) => {
                self.dialog = Some(dialog).filter(|&dialog| self.dialog != Some(dialog));
                self.field_due = (self.dialog == Some(Dialog::GoTo)).then(|| Instant::now() + FIELD_WAIT);
            }
            Command::Escape if self.dialog.take().is_some() => {}
            Command::Escape => self.workbench.act(Action::Cancel),
            Command::Paste => self.clipboard.read(Reader::Canvas),
            Command::Fill => self.workbench.act(Action::FillAtRandom(self.fill_density)),
            Command::SetFillDensity(density) => self.fill_density = density,
            Command::Open { is_typed } => self.choose("Open a pattern", PathKind::Open, Purpose::Open, is_typed),
            Command::SaveAs { is_typed } => self.choose_save_path(&self.workbench.suggested_path(), is_typed),
            Command::AddLibraryFolder => {
                self.choose("Add a folder to the library", PathKind::Folder, Purpose::LibraryFolder, false)
            }
            Command::ExportPicture => self.perform(Command::Export(self.picture())),
            Command::Export(export) => {
                self.choose(&export.title.clone(), PathKind::Save(export.name.clone()), Purpose::Export(export), false)
            }
            Command::Notify(notice) => self.notices.add(notice),
        }
    }

    /// Takes in what the other threads have done. Text for a field joins `typing`.
    pub(super) fn collect_news(&mut self, typing: &mut Vec<egui::Event>) {
        while let Some(reply) = self.clipboard.reply() {
            match reply {
                Ok((Reader::Canvas, text)) => self.workbench.act(Action::Paste(text)),
                Ok((Reader::TextField, text)) => typing.extend(text.map(egui::Event::Paste)),
                Err(error) => self.notices.add(Notice::warning(error)),
            }
        }
        self.exports.retain(|export| export.finished().map(|notice| self.notices.add(notice)).is_none());
        for event in self.workbench.poll() {
            match event {
                Event::Notice(notice) => self.notices.add(notice),
                Event::Opened => self.scene.is_new = true,
                Event::Copied(text) => self.clipboard.write(text),
                Event::NeedsSavePath(path) => self.choose_save_path(&path, false),
                Event::Quit => self.has_quit = true,
            }
        }
    }

    /// About the pointer if it is on the canvas, and else about the middle.
    pub(super) fn zoom(&mut self, octaves: f64) {
        let pixel: Option<DVec2> = self.pointer().filter(|_| self.mouse.is_on_canvas);
        self.navigator.zoom(octaves, pixel.unwrap_or(self.navigator.camera.middle()));
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: Option<PathBuf>) {
        match (purpose, path) {
            (Purpose::Open, Some(path)) => self.workbench.act(Action::OpenFile(path)),
            (Purpose::Save, Some(path)) => self.workbench.act(Action::SaveAs { path, may_replace: true }),
            (Purpose::Save, None) => self.workbench.act(Action::Answer(Answer::Cancel)),
            (Purpose::LibraryFolder, Some(path)) => self.workbench.act(Action::Set(Setting::AddLibraryFolder(path))),
            (Purpose::Export(export), Some(path)) => self.exports.push(export.start(path, &self.wake)),
            (_, None) => {}
        }
    }

    fn choose_save_path(&mut self, suggestion: &Path, is_typed: bool) {
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.choose("Save as .rle, .mc, .cells or .lif", PathKind::Save(name), Purpose::Save, is_typed);
    }

    fn choose(&mut self, title: &str, kind: PathKind, purpose: Purpose, is_typed: bool) {
        let near = self.workbench.suggested_path();
        let folder = near.parent().filter(|folder| folder.is_dir()).map(Path::to_owned);
        let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let wanted = Wanted { title: title.to_owned(), kind, folder };
        let chooser = if is_typed { Chooser::typed(wanted) } else { Chooser::system(wanted, &self.wake) };
        (self.chooser, self.field_due) = (Some((chooser, purpose)), Some(Instant::now() + FIELD_WAIT));
    }
}
