//! Asking how to export a GIF. The answers are kept for the next time.

use egui::{TextEdit, Ui};
use glam::UVec2;

use super::modal::{self, Choice, Decision};
use crate::app::appearance;
use crate::app::command::Command;
use crate::base::{limits, number};
use crate::export::Animation;
use crate::session::Session;

pub(super) struct AnimationDialog {
    frames: u32,
    step: String,
    frames_per_second: u32,
    is_seamless: bool,
}

impl Default for AnimationDialog {
    fn default() -> Self {
        Self { frames: 60, step: "1".into(), frames_per_second: Animation::USUAL_RATE, is_seamless: true }
    }
}

impl AnimationDialog {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, canvas_size: UVec2) -> Decision<Command> {
        self.fields(ui);
        let step = number::parse_count(&self.step);
        match &step {
            Ok(_) => ui.weak(format!("{} × {} pixels, as the canvas looks now.", canvas_size.x, canvas_size.y)),
            Err(error) => ui.colored_label(appearance::colors(session).error, error.to_string()),
        };
        match (modal::confirm_or_cancel(ui, "Export…"), step) {
            (Some(Choice::Confirm), Ok(step)) => {
                let motion = session.document().follower.motion();
                Decision::Made(Command::ExportAnimation(Animation {
                    frames: Some(self.frames),
                    seamless: self.is_seamless,
                    step: step.max(1u8.into()),
                    frames_per_second: self.frames_per_second,
                    follow: motion.is_some(),
                    motion,
                }))
            }
            (Some(Choice::Cancel), _) => Decision::Cancelled,
            _ => Decision::Pending,
        }
    }

    fn fields(&mut self, ui: &mut Ui) {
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
    }
}
