//! Which panel is open.

use egui::{Panel, Ui};

use super::context::PanelContext;
use super::graph::GraphPanel;
use super::identify::IdentifyPanel;
use super::library::LibraryPanel;
use super::pattern::PatternPanel;
use super::race::RacePanel;
use crate::app::appearance;
use crate::app::command::{Command, PanelKind};
use crate::app::ui::widgets;
use crate::base::geometry::Rect;
use crate::session::Session;

const LEAST_WIDTH: f32 = 300.0;
const USUAL_WIDTH: f32 = 340.0;
const MOST_WIDTH: f32 = 640.0;
const MOST_SHARE_OF_WINDOW: f32 = 0.6;

#[derive(Default)]
pub(in crate::app) struct Panels {
    open: Option<PanelKind>,
    library: LibraryPanel,
    pattern: PatternPanel,
    identify: IdentifyPanel,
    graph: GraphPanel,
    race: RacePanel,
}

impl Panels {
    pub(in crate::app) fn open(&self) -> Option<PanelKind> {
        self.open
    }

    /// Leaving a panel ends its search or its race.
    pub(in crate::app) fn toggle(&mut self, kind: PanelKind) {
        self.open = if self.open == Some(kind) { None } else { Some(kind) };
        self.identify = IdentifyPanel::default();
        self.race.cancel();
        self.discard_typing();
    }

    /// Forgets a rule that has been typed and not put in force.
    pub(in crate::app) fn discard_typing(&mut self) {
        self.pattern.discard_typing();
    }

    /// Forgets all but which panel is open, and with that every texture.
    pub(in crate::app) fn reset(&mut self) {
        *self = Self { open: self.open, ..Self::default() };
    }

    /// What the open panel wants outlined on the canvas.
    pub(in crate::app) fn highlights(&self) -> &[Rect] {
        self.identify.highlights()
    }

    pub(in crate::app) fn show(&mut self, ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
        let Some(kind) = self.open else { return };
        let context = &mut PanelContext { colors: appearance::colors(session), session, commands };
        let most_width = (ui.available_width() * MOST_SHARE_OF_WINDOW).clamp(LEAST_WIDTH, MOST_WIDTH);
        let panel = Panel::right("panel")
            .default_size(USUAL_WIDTH)
            .size_range(LEAST_WIDTH..=most_width)
            .frame(egui::Frame::new().inner_margin(10));
        panel.show(ui, |ui| {
            if widgets::heading(ui, kind.title()).clicked() {
                context.give(Command::TogglePanel(kind));
            }
            ui.push_id(kind.title(), |ui| match kind {
                PanelKind::Library => self.library.show(ui, context),
                PanelKind::Pattern => self.pattern.show(ui, context),
                PanelKind::Identify => self.identify.show(ui, context),
                PanelKind::Graph => self.graph.show(ui, context),
                PanelKind::Race => self.race.show(ui, context),
            });
            ui.take_available_space();
        });
    }
}
