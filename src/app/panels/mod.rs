//! The side panels, and what they may ask of the window.

mod graph;
mod identify;
mod library;
mod pattern;
mod race;
mod thumbnail;

use std::path::Path;

use egui::Ui;

use super::desk::Desk;
use super::export::Export;
use super::keys::Command;
use super::ui::big_number;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::render::ThemeColors;
use crate::session::{Action, Snapshot, Workbench};
use thumbnail::thumbnail;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tab {
    Library,
    Pattern,
    Identify,
    Graph,
    Race,
}

impl Tab {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Library => "Library",
            Self::Pattern => "Pattern",
            Self::Identify => "Identify",
            Self::Graph => "Graph",
            Self::Race => "Race",
        }
    }
}

#[derive(Default)]
pub(super) struct Panels {
    pattern: pattern::Properties,
    graph: graph::Graph,
    library: library::Library,
    identify: identify::Identify,
    race: race::Race,
    requests: Requests,
}

/// What the open panel has asked for.
#[derive(Default)]
struct Requests {
    tab: Option<Tab>,
    snapshot: Option<Snapshot>,
    highlights: Vec<Rect>,
}

impl Panels {
    /// Takes note of which panel is open. Leaving a panel ends its search or its race.
    pub(super) fn turn_to(&mut self, tab: Option<Tab>) {
        if self.requests.tab != tab {
            (self.requests, self.identify) = (Requests { tab, ..Requests::default() }, Default::default());
            self.race.cancel();
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &Desk, tab: Tab) {
        let host = &mut Host { colors: desk.colors(), workbench: &desk.workbench, desk, requests: &mut self.requests };
        ui.push_id(tab.title(), |ui| match tab {
            Tab::Pattern => self.pattern.show(ui, host),
            Tab::Graph => self.graph.show(ui, host),
            Tab::Library => self.library.show(ui, host),
            Tab::Identify => self.identify.show(ui, host),
            Tab::Race => self.race.show(ui, host),
        });
    }

    /// What the open panel wants outlined on the canvas.
    pub(super) fn highlights(&self) -> &[Rect] {
        &self.requests.highlights
    }
}

/// A panel's view of the window.
pub(crate) struct Host<'a> {
    pub colors: &'static ThemeColors,
    pub workbench: &'a Workbench,
    desk: &'a Desk,
    requests: &'a mut Requests,
}

impl Host<'_> {
    pub(crate) fn act(&self, action: Action) {
        self.desk.order(action);
    }

    pub(crate) fn options(&self) -> &Options {
        self.workbench.options()
    }

    pub(crate) fn selection(&self) -> Option<&Rect> {
        self.workbench.selection()
    }

    /// The present cells. `None` until the simulation has answered, when the panel is repainted and should ask again.
    pub(crate) fn pattern(&mut self) -> Option<Pattern> {
        let answer = self.requests.snapshot.get_or_insert_with(|| self.workbench.snapshot()).try_take()?;
        self.requests.snapshot = None;
        // The panel would ask for ever, so a failure closes it.
        answer
            .map_err(|error| {
                self.notify(error);
                self.requests.tab.into_iter().for_each(|tab| self.desk.order(Command::TogglePanel(tab)));
            })
            .ok()
    }

    pub(crate) fn pause(&self) {
        if self.workbench.status().is_running {
            self.act(Action::ToggleRunning);
        }
    }

    /// Outlines these on the canvas, in place of any before.
    pub(crate) fn highlight(&mut self, rects: Vec<Rect>) {
        self.requests.highlights = rects;
    }

    /// Moves the camera, unless it already shows `rect` well.
    pub(crate) fn bring_into_view(&self, rect: Rect) {
        self.desk.order(Command::Reveal(rect));
    }

    /// Asks for a path, calls `write` on another thread, and shows the outcome.
    pub(crate) fn save_as(&self, title: &str, name: &str, write: impl FnOnce(&Path) -> Result<()> + Send + 'static) {
        self.desk.order(Command::Export(Export::new(title, name, |path, _, _| write(path))));
    }

    pub(crate) fn add_library_folder(&self) {
        self.desk.order(Command::AddLibraryFolder);
    }

    pub(crate) fn notify(&self, error: Error) {
        self.desk.order(Command::Notify(error.into()));
    }
}
