//! Dialogs, one at a time: a question from the workbench, a path, go to generation, export and help.

use egui::{Key, TextEdit, Ui};
use num_bigint::BigUint;

use super::{from_right, heading, help, row};
use crate::app::desk::{Desk, Dialog};
use crate::app::keys::Command;
use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::export::Animation;
use crate::session::{Action, Answer};

const WIDTH: f32 = 360.0;

pub(super) struct Dialogs {
    generation: String,
    frames: u32,
    step: String,
    frames_per_second: u32,
    is_seamless: bool,
}

impl Default for Dialogs {
    fn default() -> Self {
        Self {
            generation: String::new(),
            frames: 60,
            step: "1".into(),
            frames_per_second: Animation::USUAL_RATE,
            is_seamless: true,
        }
    }
}

impl Dialogs {
    pub(super) fn show(&mut self, ctx: &egui::Context, desk: &mut Desk) {
        if let Some(question) = desk.workbench.question() {
            let (answers, labels): (Vec<_>, Vec<_>) = question.answers.iter().copied().unzip();
            let (choice, is_dismissed) = dialog(ctx, "Lifescope", WIDTH, |ui| {
                ui.add(egui::Label::new(&question.text).wrap());
                dialog_buttons(ui, &labels)
            });
            if let Some(answer) = choice.map(|index| answers[index]).or(is_dismissed.then_some(Answer::Cancel)) {
                desk.order(Action::Answer(answer));
            }
        } else if let Some((mut chooser, purpose)) = desk.chooser.take() {
            match chooser.show(ctx) {
                Some(path) => desk.use_path(purpose, path),
                None => return desk.chooser = Some((chooser, purpose)),
            }
            ctx.request_repaint();
        } else if let Some(open) = desk.dialog {
            let (is_done, is_dismissed) = match open {
                Dialog::GoTo => dialog(ctx, "Go to generation", WIDTH, |ui| self.go_to(ui, desk)),
                Dialog::Animation => dialog(ctx, "Export an animation", WIDTH, |ui| self.animation(ui, desk)),
                Dialog::Help => dialog(ctx, "Keys", help::width(ctx.content_rect().width()), |ui| {
                    help::show(ui, desk.colors());
                    false
                }),
            };
            if is_done || is_dismissed {
                desk.dialog = None;
                ctx.request_repaint();
            }
        }
        if desk.dialog != Some(Dialog::GoTo) {
            self.generation.clear();
        }
    }

    fn go_to(&mut self, ui: &mut Ui, desk: &Desk) -> bool {
        let field = TextEdit::singleline(&mut self.generation).hint_text("1000, 1e6, 2^100, +500 or -20");
        let field = ui.add(field.desired_width(f32::INFINITY).char_limit(500));
        let goal = parse_goal(&self.generation, &desk.workbench.status().generation);
        match &goal {
            _ if self.generation.is_empty() => ui.weak("With + or -, it counts from the present generation."),
            Ok(goal) => ui.weak(format!("Generation {}", number::short(goal))),
            Err(error) => ui.colored_label(desk.colors().error, error.to_string()),
        };
        match (dialog_buttons(ui, &["Go", "Cancel"]), goal) {
            (Some(0), Ok(goal)) => desk.order(Action::GoTo(goal)),
            (Some(1), _) => {}
            _ => {
                if !field.has_focus() {
                    field.request_focus();
                }
                return false;
            }
        }
        true
    }

    fn animation(&mut self, ui: &mut Ui, desk: &Desk) -> bool {
        ui.checkbox(&mut self.is_seamless, "One seamless loop, if the pattern repeats");
        egui::Grid::new("animation").spacing([16.0, 6.0]).show(ui, |ui| {
            ui.weak(if self.is_seamless { "Frames, if it does not" } else { "Frames" });
            ui.add(egui::DragValue::new(&mut self.frames).range(1..=limits::GIF_FRAMES));
            ui.end_row();
            ui.weak("Frames a second");
            ui.add(egui::DragValue::new(&mut self.frames_per_second).range(1..=50));
            ui.end_row();
            ui.weak("Generations a frame");
            ui.add_sized([100.0, ui.spacing().interact_size.y], TextEdit::singleline(&mut self.step).char_limit(500));
            ui.end_row();
        });
        let (step, size) =
            (number::parse_count(&self.step).map(|step| step.max(1u8.into())), desk.navigator.camera.size());
        match &step {
            Ok(_) => ui.weak(format!("{} × {} pixels, as the canvas looks now.", size.x, size.y)),
            Err(error) => ui.colored_label(desk.colors().error, error.to_string()),
        };
        match (dialog_buttons(ui, &["Export…", "Cancel"]), step) {
            (Some(0), Ok(step)) => {
                let (motion, Self { frames, frames_per_second, is_seamless, .. }) =
                    (desk.workbench.following(), &*self);
                let reel = Animation {
                    frames: Some(*frames),
                    seamless: *is_seamless,
                    step,
                    frames_per_second: *frames_per_second,
                    follow: motion.is_some(),
                    motion,
                };
                desk.order(Command::Export(desk.animation(reel)));
                true
            }
            (choice, _) => choice == Some(1),
        }
    }
}

/// Reads a generation, or with a sign a distance from the `present` one.
fn parse_goal(text: &str, present: &BigUint) -> Result<BigUint> {
    let text = text.trim();
    let goal = match (text.strip_prefix('+'), text.strip_prefix('-').map(number::parse_count).transpose()?) {
        (Some(ahead), _) => present + number::parse_count(ahead)?,
        (_, Some(back)) if back > *present => return Err(Error::invalid("that is before generation 0")),
        (_, Some(back)) => present - back,
        _ => number::parse_count(text)?,
    };
    limits::check_generation(&goal).map(|()| goal)
}

/// Returns what `add` does, and whether Escape, the close button or a click outside dismissed the dialog.
pub(in crate::app) fn dialog<T>(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    add: impl FnOnce(&mut Ui) -> T,
) -> (T, bool) {
    let id = egui::Id::unique(("dialog", title));
    let frame = egui::Frame::window(&ctx.global_style());
    let shown = egui::Modal::new(id).area(egui::Modal::default_area(id).fade_in(false)).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 48.0).max(100.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        (heading(ui, title), add(ui))
    });
    let is_dismissed = shown.should_close() || shown.inner.0;
    (shown.inner.1, is_dismissed)
}

/// The index of the button that was chosen. Enter chooses the first, unless another has the keyboard.
pub(in crate::app) fn dialog_buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    let mut choice = None;
    row(ui, |ui| {
        from_right(ui, |ui| {
            for (index, &label) in labels.iter().enumerate().rev() {
                if ui.add(egui::Button::new(label).selected(index == 0).min_size(egui::vec2(72.0, 24.0))).clicked() {
                    choice = Some(index);
                }
            }
        });
    });
    choice.or(ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter)).then_some(0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn goals_are_absolute_or_relative() {
        let goal = |text| super::parse_goal(text, &100u8.into()).ok().map(|goal| goal.to_string());
        assert_eq!(["2^10", " +1e3", "-100"].map(goal), ["1024", "1100", "0"].map(|goal| Some(goal.to_owned())));
        assert_eq!(["-101", "", "+", "2^2000"].map(goal), [const { None }; 4]);
    }
}
