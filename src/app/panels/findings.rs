//! What identify has found: its verdict, and a census whose objects can be outlined on the canvas.

use egui::{Button, Label, RichText, TextureHandle, Ui};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::card::{self, Card};
use super::context::PanelContext;
use super::thumbnail::thumbnail;
use crate::analysis::{Census, Identity, Verdict};
use crate::app::command::Command;
use crate::app::ui::widgets::{from_left, from_right};
use crate::base::geometry::Rect;
use crate::base::number::{grouped, short};
use crate::render::ThemeColors;
use crate::session::Action;

const ROW_HEIGHT: f32 = 44.0;

pub(super) struct Findings {
    identity: Identity,
    /// By census row.
    thumbnails: FxHashMap<usize, TextureHandle>,
    chosen_row: Option<usize>,
    /// Where the chosen row's objects are, at `highlighted_generation`.
    highlights: Vec<Rect>,
    highlighted_generation: Option<BigUint>,
}

impl Findings {
    pub(super) fn new(identity: Identity) -> Self {
        Self {
            identity,
            thumbnails: FxHashMap::default(),
            chosen_row: None,
            highlights: Vec::new(),
            highlighted_generation: None,
        }
    }

    pub(super) fn verdict(&self) -> &Verdict {
        &self.identity.verdict
    }

    pub(super) fn highlights(&self) -> &[Rect] {
        &self.highlights
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        if let Verdict::Periodic { name: Some(name), .. } = self.identity.verdict {
            ui.label(RichText::new(capitalized(name)).heading().color(context.colors.accent));
        }
        ui.label(RichText::new(self.identity.summary() + ".").color(context.colors.text));
        if let Some(left_out) = self.identity.left_out {
            ui.label(RichText::new(format!("{}.", left_out.explanation())).color(context.colors.faint));
        }
        let Some(settled) = self.identity.settled_at() else { return };
        if let Verdict::Periodic { motion, apgcode, .. } = &self.identity.verdict {
            if let Some(apgcode) = apgcode {
                code_line(ui, apgcode);
            }
            let is_following = context.session.document().follower.motion().is_some();
            let follow = Button::selectable(is_following, "Follow with the camera").frame_when_inactive(true);
            if motion.moves() && ui.add(follow).clicked() {
                context.give(Action::ToggleFollow);
            }
        }
        if settled > self.identity.start && ui.button(format!("Go to generation {}", short(&settled))).clicked() {
            context.give(Action::GoTo(settled.clone()));
        }
        self.show_census(ui, context, &settled);
        self.update_highlights(context, settled);
    }

    fn show_census(&mut self, ui: &mut Ui, context: &PanelContext<'_>, settled: &BigUint) {
        let Some(census) = self.identity.parts() else { return };
        ui.separator();
        let hint = match self.chosen_row {
            Some(_) if context.session.status().generation < *settled => "Outlined where they will be.",
            Some(_) => "Outlined on the canvas.",
            None => "Choose a row to outline them.",
        };
        let objects = if census.total() == 1 { "object" } else { "objects" };
        ui.label(RichText::new(format!("{} {objects}. {hint}", grouped(census.total()))).color(context.colors.faint));
        if let Some(clicked) = rows(ui, context.colors, census, &mut self.thumbnails, self.chosen_row) {
            self.chosen_row = if self.chosen_row == Some(clicked) { None } else { Some(clicked) };
            self.highlights.clear();
            self.highlighted_generation = None;
            ui.ctx().request_repaint();
        }
    }

    /// Keeps the outlines on the chosen row's objects as they move, and shows them when the row is first chosen.
    fn update_highlights(&mut self, context: &mut PanelContext<'_>, settled: BigUint) {
        let (Some(census), Some(index)) = (self.identity.parts(), self.chosen_row) else { return };
        let row = &census.rows[index];
        let present = context.session.status().generation.clone();
        let generation = if row.motion().moves() { present.max(settled) } else { settled };
        if self.highlighted_generation.as_ref() == Some(&generation) {
            return;
        }
        self.highlights = census.places(row, &generation);
        if self.highlighted_generation.is_none()
            && let Some(bounds) = Rect::around(&self.highlights)
        {
            context.give(Command::Reveal(bounds));
        }
        self.highlighted_generation = Some(generation);
    }
}

/// A code, cut to the panel's width, with a button that copies all of it.
fn code_line(ui: &mut Ui, apgcode: &str) {
    ui.horizontal(|ui| {
        from_right(ui, |ui| {
            if ui.button("Copy").on_hover_text("Copy the apgcode").clicked() {
                ui.ctx().copy_text(apgcode.to_owned());
            }
            let code = Label::new(RichText::new(apgcode).monospace()).truncate().show_tooltip_when_elided(false);
            from_left(ui, |ui| ui.add(code));
        });
    });
}

/// The census as a list. Returns the row that was clicked.
fn rows(
    ui: &mut Ui,
    colors: &ThemeColors,
    census: &Census,
    thumbnails: &mut FxHashMap<usize, TextureHandle>,
    chosen_row: Option<usize>,
) -> Option<usize> {
    let mut clicked = None;
    card::list(ui, "census", ROW_HEIGHT, census.rows.len(), |ui, visible| {
        thumbnails.retain(|index, _| visible.contains(index));
        for index in visible {
            let row = &census.rows[index];
            let side = card::picture_pixels(ui, ROW_HEIGHT);
            let picture = thumbnails.entry(index).or_insert_with(|| thumbnail(ui.ctx(), &row.sample(), side));
            let title = capitalized(&row.label());
            let is_chosen = chosen_row == Some(index);
            let card = Card { height: ROW_HEIGHT, picture: Some(picture), title: &title, is_chosen };
            let count = |ui: &mut Ui| {
                ui.label(RichText::new(grouped(row.count())).color(colors.accent));
            };
            let code = |ui: &mut Ui| {
                card::text(ui, RichText::new(&row.apgcode).monospace().small().color(colors.faint), 1);
            };
            if card.show(ui, colors, count, code).clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}

/// Leaves `x66` and `c/4` as they are.
fn capitalized(name: &str) -> String {
    let is_word = name.chars().take(2).all(|c| c.is_ascii_lowercase());
    if is_word { name[..1].to_ascii_uppercase() + &name[1..] } else { name.to_owned() }
}
