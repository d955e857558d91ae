//! A haul's objects, rarest first, to open by themselves or in their soups.

use std::time::Duration;

use egui::{RichText, Ui};

use super::animations::Animations;
use super::report::{Find, HaulReport};
use crate::app::panels::card::{self, Card};
use crate::app::panels::context::PanelContext;
use crate::app::panels::object_list::capitalized;
use crate::app::ui::widgets::{from_left, from_right};
use crate::base::number::grouped;
use crate::search::is_notable;
use crate::session::Action;

const ROW_HEIGHT: f32 = 68.0;
const FRAME_TIME: Duration = Duration::from_millis(160);

#[derive(Default)]
pub(super) struct Gallery {
    filter: GalleryFilter,
    animations: Animations,
    /// The rows' order while the pointer is over them, so that none slips away from under a click.
    held_order: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum GalleryFilter {
    #[default]
    Notable,
    Spaceships,
    Everything,
}

impl GalleryFilter {
    fn passes(self, find: &Find) -> bool {
        match self {
            Self::Notable => is_notable(&find.code),
            Self::Spaceships => find.code.starts_with("xq") || find.code.starts_with("ov_q"),
            Self::Everything => true,
        }
    }
}

impl Gallery {
    /// For another haul, or another graphics device.
    pub(super) fn clear(&mut self) {
        *self = Self { filter: self.filter, ..Self::default() };
    }

    /// The thumbnails move while a search `is_running` or the pointer is here. Otherwise the window may sleep.
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, report: &HaulReport, is_running: bool) {
        self.filter_row(ui, report);
        let has_pointer = ui.rect_contains_pointer(ui.available_rect_before_wrap());
        let finds = self.ordered(report, has_pointer);
        if finds.is_empty() {
            ui.weak(if is_running { "None yet." } else { "None." });
        }
        let mut tick = 0;
        if is_running || has_pointer {
            tick = (ui.input(|input| input.time) / FRAME_TIME.as_secs_f64()) as usize;
            ui.ctx().request_repaint_after(FRAME_TIME);
        }
        card::list(ui, self.filter, ROW_HEIGHT, finds.len(), |ui, visible| {
            let visible = &finds[visible];
            self.animations.update(ui.ctx(), context.session, report, visible, card::picture_pixels(ui, ROW_HEIGHT));
            for find in visible {
                let frames = self.animations.frames(find);
                show_row(ui, context, report, find, frames.get(tick % frames.len().max(1)));
            }
        });
    }

    fn filter_row(&mut self, ui: &mut Ui, report: &HaulReport) {
        ui.horizontal_wrapped(|ui| {
            for (filter, label, tip) in [
                (GalleryFilter::Notable, "Notable", "All but still lifes and period 2"),
                (GalleryFilter::Spaceships, "Ships", "Only what moves"),
                (GalleryFilter::Everything, "All", "Every kind of object"),
            ] {
                let kinds = report.finds.iter().filter(|find| filter.passes(find)).count();
                ui.selectable_value(&mut self.filter, filter, format!("{label} {}", grouped(kinds))).on_hover_text(tip);
            }
        });
    }

    fn ordered<'a>(&mut self, report: &'a HaulReport, is_held: bool) -> Vec<&'a Find> {
        let mut finds: Vec<_> = report.finds.iter().filter(|find| self.filter.passes(find)).collect();
        if !is_held {
            self.held_order = None;
            return finds;
        }
        let order = self.held_order.get_or_insert_with(|| finds.iter().map(|find| find.code.clone()).collect());
        let places: rustc_hash::FxHashMap<_, _> = order.iter().map(String::as_str).zip(0..).collect();
        // What is new goes to the end.
        finds.sort_by_cached_key(|find| places.get(find.code.as_str()).copied().unwrap_or(usize::MAX));
        finds
    }
}

fn show_row(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    report: &HaulReport,
    find: &Find,
    picture: Option<&egui::TextureHandle>,
) {
    let colors = context.colors;
    let title = capitalized(&find.description.label);
    let count = |ui: &mut Ui| {
        ui.label(RichText::new(grouped(find.count)).color(colors.accent));
    };
    let mut wants_soup = false;
    let body = |ui: &mut Ui| {
        let motion = match find.description.motion {
            Some(motion) if motion.moves() => format!("Period {}, {}", grouped(motion.period), motion.velocity()),
            Some(motion) => format!("Period {}", grouped(motion.period)),
            None => String::new(),
        };
        card::text(ui, RichText::new(motion).small(), 1);
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                if find.seed.is_some() {
                    let button = ui.button(RichText::new("Soup").small());
                    wants_soup = button.on_hover_text("Open a soup that makes it").clicked();
                }
                from_left(ui, |ui| {
                    card::text(ui, RichText::new(&find.code).monospace().small().color(colors.faint), 1)
                });
            });
        });
    };
    let card = Card { height: ROW_HEIGHT, picture, title: &title, is_chosen: false };
    let is_clicked = card.show(ui, colors, count, body).on_hover_cursor(egui::CursorIcon::PointingHand).clicked();
    let opened = match &find.description.pattern {
        Some(pattern) if is_clicked => Some(pattern.clone()),
        // A code that holds no cells is known only by its soup.
        _ if is_clicked || wants_soup => report.soup_of(find),
        _ => None,
    };
    if let Some(pattern) = opened {
        context.give(Action::OpenInTab(pattern));
    }
}
