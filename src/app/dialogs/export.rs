//! Asking how to export a picture or an animation. The answers are kept for the next time.

use egui::{DragValue, TextEdit, Ui};

use super::modal::{self, Choice, Decision};
use crate::app::appearance;
use crate::app::command::Command;
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::base::{limits, number};
use crate::export::{self, Animation, Framing};
use crate::render::Camera;
use crate::session::Session;

const LEAST_WIDTH: u32 = 16;
/// The cells around the whole pattern in its picture, as a share of its longer side.
const MARGIN_DIVISOR: u32 = 16;

pub(super) struct ExportDialog {
    is_animated: bool,
    crop: ExportCrop,
    /// `None` is the canvas's.
    width: Option<u32>,
    frames: u32,
    step: String,
    frames_per_second: u32,
    is_seamless: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ExportCrop {
    Canvas,
    Selection,
    Pattern,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self {
            is_animated: true,
            crop: ExportCrop::Canvas,
            width: None,
            frames: 60,
            step: "1".into(),
            frames_per_second: Animation::USUAL_RATE,
            is_seamless: true,
        }
    }
}

impl ExportDialog {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, canvas: &Camera) -> Decision<Command> {
        let selection = session.document().editor.selection();
        if self.crop == ExportCrop::Selection && selection.is_none() {
            self.crop = ExportCrop::Canvas;
        }
        egui::Grid::new("export").num_columns(2).spacing([16.0, 6.0]).show(ui, |ui| {
            self.picture_fields(ui, selection.is_some(), canvas);
            if self.is_animated {
                self.animation_fields(ui);
            }
        });
        let camera = self.camera(session, canvas);
        let animation = self.animation(session);
        match &animation {
            Ok(_) => ui.weak(self.describe(&camera)),
            Err(error) => ui.colored_label(appearance::colors(session).error, error.to_string()),
        };
        match (modal::confirm_or_cancel(ui, "Export…"), animation) {
            (Some(Choice::Confirm), Ok(animation)) => Decision::Made(Command::Export(self.framing(camera), animation)),
            (Some(Choice::Cancel), _) => Decision::Cancelled,
            _ => Decision::Pending,
        }
    }

    fn picture_fields(&mut self, ui: &mut Ui, has_selection: bool, canvas: &Camera) {
        ui.weak("Format");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.is_animated, true, "Animated GIF");
            ui.selectable_value(&mut self.is_animated, false, "PNG");
        });
        ui.end_row();
        ui.weak("Crop to");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.crop, ExportCrop::Canvas, "Canvas");
            ui.add_enabled_ui(has_selection, |ui| {
                ui.selectable_value(&mut self.crop, ExportCrop::Selection, "Selection")
                    .on_disabled_hover_text("Nothing is selected");
            });
            ui.selectable_value(&mut self.crop, ExportCrop::Pattern, "Pattern");
        });
        ui.end_row();
        ui.weak("Width");
        ui.horizontal(|ui| {
            let mut width = self.width.unwrap_or(canvas.size().x);
            let field = DragValue::new(&mut width).range(LEAST_WIDTH..=limits::IMAGE_SIDE).speed(4).suffix(" pixels");
            if ui.add(field.clamp_existing_to_range(false)).changed() {
                self.width = Some(width);
            }
            if self.width.is_some() && ui.button("As the canvas").clicked() {
                self.width = None;
            }
        });
        ui.end_row();
    }

    fn animation_fields(&mut self, ui: &mut Ui) {
        ui.weak("Loop");
        ui.checkbox(&mut self.is_seamless, "One period, if the pattern repeats");
        ui.end_row();
        ui.weak(if self.is_seamless { "Frames, if not" } else { "Frames" });
        ui.add(DragValue::new(&mut self.frames).range(1..=limits::GIF_FRAMES));
        ui.end_row();
        ui.weak("Frames a second");
        ui.add(DragValue::new(&mut self.frames_per_second).range(1..=50));
        ui.end_row();
        ui.weak("Generations a frame");
        ui.add(TextEdit::singleline(&mut self.step).char_limit(500).desired_width(100.0));
        ui.end_row();
    }

    /// `None` for a picture.
    fn animation(&self, session: &Session) -> Result<Option<Animation>> {
        if !self.is_animated {
            return Ok(None);
        }
        let motion = session.document().follower.motion();
        Ok(Some(Animation {
            frames: Some(self.frames),
            seamless: self.is_seamless,
            step: number::parse_count(&self.step)?.max(1u8.into()),
            frames_per_second: self.frames_per_second,
            follow: motion.is_some(),
            motion,
        }))
    }

    fn camera(&self, session: &Session, canvas: &Camera) -> Camera {
        let width = self.width.unwrap_or(canvas.size().x);
        match (self.crop, session.document().editor.selection()) {
            (ExportCrop::Selection, Some(selection)) => export::cropped(selection, width, canvas.shape()),
            (ExportCrop::Pattern, _) => {
                export::cropped(&with_margin(&appearance::fit_target(session)), width, canvas.shape())
            }
            _ => export::resized(canvas, width),
        }
    }

    /// A pattern moves, so its animation is fitted to all its frames.
    fn is_fitted_later(&self) -> bool {
        self.is_animated && self.crop == ExportCrop::Pattern
    }

    fn framing(&self, camera: Camera) -> Framing {
        if self.is_fitted_later() {
            Framing::Fitted { size: camera.size(), zoom: None, center: None, shape: camera.shape() }
        } else {
            Framing::Fixed(camera)
        }
    }

    fn describe(&self, camera: &Camera) -> String {
        let scale = match camera.pixels_across(0) {
            _ if self.is_fitted_later() => "fitted to all the frames".to_owned(),
            pixels @ 1.0.. => format!("{} to a cell", (pixels * 10.0).round() / 10.0),
            _ => "with several cells in each".to_owned(),
        };
        format!("{} × {} pixels, {scale}.", camera.size().x, camera.size().y)
    }
}

fn with_margin(rect: &Rect) -> Rect {
    let margin = (&rect.width).max(&rect.height) / MARGIN_DIVISOR + 1;
    Rect::new(&rect.left - &margin, &rect.top - &margin, &rect.width + &margin * 2, &rect.height + &margin * 2)
}
