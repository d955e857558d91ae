//! Which panel is open.

use std::mem::take;
use std::path::PathBuf;

use egui::{Panel, Ui};

use super::context::PanelContext;
use super::graph::GraphPanel;
use super::identify::IdentifyPanel;
use super::library::LibraryPanel;
use super::pattern::PatternPanel;
use super::race::RacePanel;
use super::search::SearchPanel;
use super::tour::{Tour, TourEnding};
use crate::app::appearance;
use crate::app::command::{Command, PanelKind};
use crate::app::ui::widgets;
use crate::base::geometry::Rect;
use crate::session::Session;

const LEAST_WIDTH: f32 = 300.0;
const USUAL_WIDTH: f32 = 340.0;
/// For the race's plot and table, and for comments of 72 columns.
const WIDE_WIDTH: f32 = 570.0;
const MOST_WIDTH: f32 = 800.0;
const MOST_SHARE_OF_WINDOW: f32 = 0.6;

#[derive(Default)]
pub(in crate::app) struct Panels {
    open: Option<PanelKind>,
    library: LibraryPanel,
    pattern: PatternPanel,
    identify: IdentifyPanel,
    graph: GraphPanel,
    race: RacePanel,
    search: SearchPanel,
    tour: Option<Tour>,
}

impl Panels {
    pub(in crate::app) fn open(&self) -> Option<PanelKind> {
        self.open
    }

    /// Leaving a panel ends its search or its race.
    pub(in crate::app) fn toggle(&mut self, kind: PanelKind) {
        self.open = if self.open == Some(kind) { None } else { Some(kind) };
        self.identify = IdentifyPanel::default();
        self.library.close();
        self.race.cancel();
        self.search.stop();
        self.discard_typing();
    }

    pub(in crate::app) fn open_haul(&mut self, path: PathBuf, session: &Session) {
        self.search.open_haul(path, session);
    }

    /// The tour wants the canvas to itself.
    pub(in crate::app) fn start_tour(&mut self) {
        if let Some(kind) = self.open {
            self.toggle(kind);
        }
        self.tour = Some(Tour::default());
    }

    /// Whether the open panel has a use for this key, ahead of the table of keys.
    pub(in crate::app) fn wants_key(&self, chord: &str) -> bool {
        self.open == Some(PanelKind::Library) && self.library.wants_key(chord)
    }

    /// Forgets a rule that has been typed and not put in force.
    pub(in crate::app) fn discard_typing(&mut self) {
        self.pattern.discard_typing();
    }

    /// Forgets all but the tour, the haul and which panel is open, and with that every texture.
    pub(in crate::app) fn reset(&mut self) {
        self.search.forget_device();
        *self = Self { open: self.open, tour: self.tour.take(), search: take(&mut self.search), ..Self::default() };
    }

    /// What the open panel wants outlined on the canvas.
    pub(in crate::app) fn highlights(&self) -> &[Rect] {
        self.identify.highlights()
    }

    pub(in crate::app) fn show(&mut self, ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
        let context = &mut PanelContext { colors: appearance::colors(session), session, commands };
        if let Some(kind) = self.open {
            self.show_side(kind, ui, context);
        }
        let Some(ending) = self.tour.as_mut().and_then(|tour| tour.show(ui, context)) else { return };
        self.tour = None;
        if ending == TourEnding::Race && self.open != Some(PanelKind::Race) {
            context.give(Command::TogglePanel(PanelKind::Race));
        }
    }

    fn show_side(&mut self, kind: PanelKind, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let most_width = (ui.available_width() * MOST_SHARE_OF_WINDOW).clamp(LEAST_WIDTH, MOST_WIDTH);
        // The wide panels share one width, and the others another.
        let is_wide = matches!(kind, PanelKind::Race | PanelKind::Pattern);
        let usual_width =
            if is_wide { (ui.available_width() / 2.0).clamp(LEAST_WIDTH, WIDE_WIDTH) } else { USUAL_WIDTH };
        let panel = if widgets::is_narrow(ui) {
            Panel::bottom("panel").exact_size(ui.available_height() * MOST_SHARE_OF_WINDOW)
        } else {
            Panel::right(("panel", is_wide)).default_size(usual_width).size_range(LEAST_WIDTH..=most_width)
        };
        panel.frame(egui::Frame::new().inner_margin(10)).show(ui, |ui| {
            if widgets::heading(ui, kind.title()).clicked() {
                context.give(Command::TogglePanel(kind));
            }
            ui.push_id(kind.title(), |ui| match kind {
                PanelKind::Library => self.library.show(ui, context),
                PanelKind::Pattern => self.pattern.show(ui, context),
                PanelKind::Identify => self.identify.show(ui, context),
                PanelKind::Graph => self.graph.show(ui, context),
                PanelKind::Race => self.race.show(ui, context),
                PanelKind::Search => self.search.show(ui, context),
            });
            ui.take_available_space();
        });
    }
}
