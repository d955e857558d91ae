//! What identify has found: its verdict and figures, and the objects, which can be outlined on the canvas.

use egui::{Button, Label, RichText, Ui};
use num_bigint::BigUint;

use super::context::PanelContext;
use super::object_list::{ObjectList, capitalized};
use super::period_map::PeriodMap;
use crate::analysis::{Identity, Verdict};
use crate::app::command::Command;
use crate::app::ui::widgets::{from_left, from_right};
use crate::base::geometry::Rect;
use crate::base::number::{grouped, short};
use crate::rule::Rule;
use crate::session::Action;

/// The most of the panel that the verdict takes from a list of objects.
const VERDICT_SHARE: f32 = 0.68;

pub(super) struct Findings {
    identity: Identity,
    period_map: Option<PeriodMap>,
    objects: ObjectList,
    chosen_row: Option<usize>,
    /// Where the chosen row's objects are, at `highlighted_generation`.
    highlights: Vec<Rect>,
    highlighted_generation: Option<BigUint>,
}

impl Findings {
    /// For a pattern in `rule`. With much to show, this is no work for the window's thread.
    pub(super) fn new(identity: Identity, rule: &Rule) -> Self {
        let roles = identity.activity.as_ref().and_then(|activity| activity.roles.as_ref());
        // Objects are found only among the live cells, and on the plane.
        let object_rule = rule.with_marking(None).unwrap_or_else(|_| rule.clone()).without_grid();
        Self {
            period_map: roles.and_then(|roles| roles.period_map.as_ref()).and_then(PeriodMap::new),
            objects: ObjectList::new(&identity, &object_rule),
            identity,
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
        let share = if self.objects.is_empty() { 1.0 } else { VERDICT_SHARE };
        let area = egui::ScrollArea::vertical().id_salt("verdict").auto_shrink([false, true]);
        area.max_height(ui.available_height() * share).show(ui, |ui| {
            self.show_verdict(ui, context);
            self.show_figures(ui);
            if let Some(map) = &mut self.period_map {
                map.show(ui, context.colors);
            }
            self.show_buttons(ui, context);
        });
        if !self.objects.is_empty() {
            self.show_objects(ui, context);
            self.update_highlights(context);
        }
    }

    fn show_verdict(&self, ui: &mut Ui, context: &PanelContext<'_>) {
        if let Verdict::Periodic { name: Some(name), .. } = self.identity.verdict {
            ui.label(RichText::new(capitalized(name)).heading().color(context.colors.accent));
        }
        ui.label(RichText::new(self.identity.summary() + ".").color(context.colors.text));
        if let Some(left_out) = self.identity.left_out {
            ui.weak(format!("{}.", left_out.explanation()));
        }
        if let Verdict::Periodic { apgcode: Some(apgcode), .. } = &self.identity.verdict {
            code_line(ui, apgcode);
        }
    }

    fn show_figures(&self, ui: &mut Ui) {
        let mut figures = self.identity.figures();
        // The map's legend has them.
        figures.retain(|&(name, _)| name != "periods");
        if figures.is_empty() {
            return;
        }
        egui::Grid::new("figures").num_columns(2).spacing([16.0, 0.0]).show(ui, |ui| {
            for (name, value) in figures {
                let label = ui.weak(capitalized(name));
                if let Some(meaning) = meaning(name) {
                    label.on_hover_text(meaning);
                }
                ui.label(value);
                ui.end_row();
            }
        });
    }

    fn show_buttons(&self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        if matches!(self.identity.verdict, Verdict::Periodic { motion, .. } if motion.moves()) {
            let is_following = context.session.document().follower.motion().is_some();
            if ui.add(Button::selectable(is_following, "Follow with the camera").frame_when_inactive(true)).clicked() {
                context.give(Action::ToggleFollow);
            }
        }
        if let Some(settled) = self.identity.settled_at()
            && settled > self.identity.start
            && ui.button(format!("Go to generation {}", short(&settled))).clicked()
        {
            context.give(Action::GoTo(settled));
        }
    }

    fn show_objects(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        ui.separator();
        let Some(census) = self.identity.parts() else {
            ui.weak("Each period adds:");
            self.objects.show(ui, context, None);
            return;
        };
        let is_early = self.identity.settled_at().is_some_and(|settled| context.session.status().generation < settled);
        let hint = match self.chosen_row {
            Some(_) if is_early => "Outlined where they will be.",
            Some(_) => "Outlined on the canvas.",
            None => "Choose a row to outline them.",
        };
        let objects = if census.total() == 1 { "object" } else { "objects" };
        ui.weak(format!("{} {objects}. {hint}", grouped(census.total())));
        if let Some(clicked) = self.objects.show(ui, context, self.chosen_row) {
            self.chosen_row = if self.chosen_row == Some(clicked) { None } else { Some(clicked) };
            self.highlights.clear();
            self.highlighted_generation = None;
            ui.ctx().request_repaint();
        }
    }

    /// Keeps the outlines on the chosen row's objects as they move, and shows them when the row is first chosen.
    fn update_highlights(&mut self, context: &mut PanelContext<'_>) {
        let (Some(census), Some(index)) = (self.identity.parts(), self.chosen_row) else { return };
        let Some(settled) = self.identity.settled_at() else { return };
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

/// Of one of [`Identity::figures`], for a learner.
fn meaning(figure: &str) -> Option<&'static str> {
    match figure {
        "cells" => Some("The least and the greatest population"),
        "heat" => Some("How many cells change in a generation, on average"),
        "rotor" => Some("The cells that change at some time"),
        "stator" => Some("The cells that are alive and never change"),
        _ => None,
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
