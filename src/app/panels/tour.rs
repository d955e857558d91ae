//! The guided tour: a strip under the canvas that sets up each step's pattern and engine, and explains it.

use egui::{Button, Margin, Panel, RichText, TextStyle, Ui};

use super::context::PanelContext;
use super::tour_steps::{STEPS, TourStep};
use crate::app::appearance;
use crate::app::command::Command;
use crate::app::ui::widgets::{from_left, from_right, row};
use crate::base::geometry::Rect;
use crate::engine::registry;
use crate::library;
use crate::session::{Action, DocumentId, Session};
use crate::sim::Speed;

/// In a low window the text scrolls, and leaves the canvas the rest.
const MOST_SHARE_OF_WINDOW: f32 = 0.25;
/// Longer lines are hard to read.
const MOST_TEXT_WIDTH: f32 = 900.0;
const SCROLL_BAR_ROOM: f32 = 8.0;

#[derive(Default)]
pub(super) struct Tour {
    /// A place in [`STEPS`].
    step: usize,
    setup: TourSetup,
    /// The tab that the tour has opened. It changes no other.
    tab: Option<DocumentId>,
}

/// How far the step has been set up.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum TourSetup {
    #[default]
    Due,
    /// With the timeline that the step's pattern is to replace.
    Opening(u64),
    /// The camera is fitted to a new pattern in the frame that brings it, so the step's own view comes a frame later.
    Opened,
    Done,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TourEnding {
    Closed,
    /// The user wants to race the engines.
    Race,
}

impl Tour {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) -> Option<TourEnding> {
        self.set_up(context);
        if self.setup == TourSetup::Opened {
            ui.ctx().request_repaint();
        }
        let step = &STEPS[self.step];
        let margin = Margin::symmetric(14, 8);
        let text_width = (ui.available_width() - margin.sum().x - SCROLL_BAR_ROOM).clamp(1.0, MOST_TEXT_WIDTH);
        // As high as the longest step, so that the buttons stay under the pointer.
        let galleys = STEPS.each_ref().map(|step| {
            ui.painter().layout(
                step.text.to_owned(),
                TextStyle::Body.resolve(ui.style()),
                context.colors.text,
                text_width,
            )
        });
        let longest = galleys.iter().map(|galley| galley.size().y).fold(0.0, f32::max);
        let text_height = (longest + 1.0).min(ui.available_height() * MOST_SHARE_OF_WINDOW);
        let text = galleys[self.step].clone();
        let frame = egui::Frame::new().inner_margin(margin);
        let strip = Panel::bottom("tour").resizable(false).frame(frame).show(ui, |ui| {
            let ending = row(ui, |ui| from_right(ui, |ui| self.heading(ui, context)));
            let area = egui::ScrollArea::vertical().id_salt(step.title).auto_shrink(false);
            area.max_height(text_height).min_scrolled_height(text_height).show(ui, |ui| ui.label(text));
            ending
        });
        if let Some(ending) = strip.inner {
            self.end(ending, context);
        }
        strip.inner
    }

    /// From the right.
    fn heading(&mut self, ui: &mut Ui, context: &PanelContext<'_>) -> Option<TourEnding> {
        let mut ending = ui.button("End tour").clicked().then_some(TourEnding::Closed);
        let is_last = self.step + 1 == STEPS.len();
        let mut wanted = None;
        if ui.add(Button::new(if is_last { "Race them" } else { "Next" }).selected(true)).clicked() {
            if is_last {
                ending = Some(TourEnding::Race);
            } else {
                wanted = Some(self.step + 1);
            }
        }
        if ui.button("Again").on_hover_text("Start this step again").clicked() {
            wanted = Some(self.step);
        }
        if ui.add_enabled(self.step > 0, Button::new("Back")).clicked() {
            wanted = Some(self.step - 1);
        }
        from_left(ui, |ui| {
            ui.weak(format!("{} of {}", self.step + 1, STEPS.len()));
            let title = RichText::new(STEPS[self.step].title).heading().color(context.colors.accent);
            ui.add(egui::Label::new(title).truncate());
        });
        if let Some(step) = wanted {
            self.step = step;
            self.setup = TourSetup::Due;
            ui.ctx().request_repaint();
        }
        ending
    }

    fn is_in_own_tab(&self, session: &Session) -> bool {
        self.tab == Some(session.document().id())
    }

    fn set_up(&mut self, context: &mut PanelContext<'_>) {
        let step = &STEPS[self.step];
        let session = &*context.session;
        self.setup = match self.setup {
            TourSetup::Due => {
                let timeline = session.status().timeline_id;
                self.open(step.pattern, context);
                TourSetup::Opening(timeline)
            }
            TourSetup::Opening(timeline) if session.status().timeline_id == timeline => return,
            TourSetup::Opening(_) => TourSetup::Opened,
            TourSetup::Opened => {
                self.tab = Some(session.document().id());
                start(step, context);
                TourSetup::Done
            }
            TourSetup::Done => TourSetup::Done,
        };
    }

    /// In the tour's tab, unless the user has left it or made something there.
    fn open(&self, name: &str, context: &mut PanelContext<'_>) {
        let pattern = library::find(name).expect("the tests take the whole tour");
        if self.is_in_own_tab(context.session) && !context.session.document().has_unsaved_edits() {
            context.give(Action::Pause);
            context.give(Action::Open(pattern, None));
        } else {
            context.give(Action::OpenInTab(pattern));
        }
    }

    /// Leaves its tab ready for ordinary use, at the start of the pattern.
    fn end(&self, ending: TourEnding, context: &mut PanelContext<'_>) {
        if self.is_in_own_tab(context.session) {
            for action in [Action::Pause, Action::Reset, Action::SetSpeed(Speed::default())] {
                context.give(action);
            }
            context.give(Action::PickEngine(registry::DEFAULT));
            if context.session.document().overlay() {
                context.give(Action::ToggleOverlay);
            }
        } else if ending == TourEnding::Race {
            self.open(STEPS[self.step].pattern, context);
        }
    }
}

/// Call it once the step's pattern is open.
fn start(step: &TourStep, context: &mut PanelContext<'_>) {
    context.give(Action::Pause);
    context.give(Action::PickEngine(registry::find(step.engine).expect("the tests take the whole tour")));
    if !context.session.document().overlay() {
        context.give(Action::ToggleOverlay);
    }
    let whole = appearance::fit_target(context.session);
    match step.view {
        Some(side) => {
            let (left, top) = (&whole.left + (&whole.width - side) / 2, &whole.top + (&whole.height - side) / 2);
            context.give(Command::FitTo(Rect::new(left, top, side, side)));
        }
        None => {
            context.give(Command::FitTo(whole));
            context.give(Command::KeepFitting);
        }
    }
    context.give(Action::SetSpeed(step.speed));
    context.give(Action::ToggleRunning);
}
