//! The pointer on the canvas. Its events are used as they come, so a stroke is exact however slow the frames are.

use glam::DVec2;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};

use super::desk::Desk;
use crate::base::geometry::Point;
use crate::session::{Action, Button};

const OCTAVES_A_NOTCH: f64 = 0.5;
/// Touchpads scroll in pixels.
const POINTS_AN_OCTAVE: f64 = 100.0;
/// The strip of canvas that belongs to the side panel's handle.
const HANDLE_POINTS: f64 = 4.0;

#[derive(Default)]
pub(super) struct Mouse {
    /// In the window's pixels.
    position: Option<DVec2>,
    /// Whether nothing of egui's is under the pointer.
    pub is_on_canvas: bool,
    /// The button that went down on the canvas, and whether it pans.
    pressed: Option<(MouseButton, bool)>,
    /// The cell that the workbench was last told of.
    pub cell: Option<Point>,
}

impl Mouse {
    pub(super) fn is_pressed(&self) -> bool {
        self.pressed.is_some()
    }

    pub(super) fn is_panning(&self) -> bool {
        self.pressed.is_some_and(|(_, pans)| pans)
    }
}

impl Desk {
    /// In the canvas's pixels.
    pub(super) fn pointer(&self) -> Option<DVec2> {
        Some(self.mouse.position? - self.canvas_corner.as_dvec2())
    }

    pub(super) fn use_mouse(&mut self, event: &WindowEvent, ctx: &egui::Context) {
        if let WindowEvent::CursorMoved { position, .. } = event {
            let position = DVec2::new(position.x, position.y);
            if let Some(before) = self.mouse.position.replace(position).filter(|_| self.mouse.is_panning()) {
                self.navigator.drag(position.floor() - before.floor());
            }
        }
        self.locate_pointer(ctx);
        let is_on_canvas = self.mouse.is_on_canvas;
        // A click that closes a menu does nothing more.
        let is_free = is_on_canvas && !ctx.any_popup_open() && !self.mouse.is_pressed();
        match *event {
            WindowEvent::CursorMoved { .. } => self.hover(),
            WindowEvent::CursorLeft { .. } if !self.mouse.is_pressed() => self.mouse = Mouse::default(),
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() && is_free => self.press(button),
            WindowEvent::MouseInput { button, .. } if self.mouse.pressed.is_some_and(|(held, _)| held == button) => {
                self.release()
            }
            WindowEvent::Focused(false) if self.mouse.is_pressed() => self.release(),
            WindowEvent::MouseWheel { delta, .. } if is_on_canvas => self.zoom(match delta {
                MouseScrollDelta::LineDelta(_, notches) => f64::from(notches) * OCTAVES_A_NOTCH,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / f64::from(ctx.pixels_per_point()) / POINTS_AN_OCTAVE,
            }),
            WindowEvent::PinchGesture { delta, .. } if is_on_canvas => self.zoom((1.0 + delta).log2()),
            _ => {}
        }
    }

    /// egui's own answer lags a frame behind the pointer, so ask it about the very place.
    pub(super) fn locate_pointer(&mut self, ctx: &egui::Context) {
        let scale = f64::from(ctx.pixels_per_point());
        let handle = DVec2::X * if self.panel.is_some() { HANDLE_POINTS * scale } else { 0.0 };
        let size = self.navigator.camera.size().as_dvec2() - handle;
        let is_inside = self.pointer().is_some_and(|pixel| pixel.cmpge(DVec2::ZERO).all() && pixel.cmplt(size).all());
        let layer = self.mouse.position.and_then(|pixel| ctx.layer_id_at((pixel / scale).as_vec2().to_array().into()));
        let is_bare = layer.is_none_or(|layer| layer.order == egui::Order::Background);
        self.mouse.is_on_canvas = is_inside && is_bare && !self.is_asking() && self.dialog.is_none();
    }

    /// Tells the workbench of the cell under the pointer, after either that or the camera has moved.
    pub(super) fn hover(&mut self) {
        let pixel = self.pointer().filter(|_| self.mouse.is_on_canvas || self.mouse.is_pressed());
        let cell = pixel.map(|pixel| self.navigator.camera.cell_at(pixel));
        if cell != self.mouse.cell {
            cell.iter().for_each(|cell| self.workbench.act(Action::Hover(cell.clone())));
            self.mouse.cell = cell;
        }
    }

    fn press(&mut self, held: MouseButton) {
        let button = match held {
            MouseButton::Left if !self.workbench.primary_button_pans() => Some(Button::Primary),
            MouseButton::Right => Some(Button::Secondary),
            MouseButton::Left | MouseButton::Middle => None,
            _ => return,
        };
        self.mouse.pressed = Some((held, button.is_none()));
        if let Some((button, pixel)) = button.zip(self.pointer()) {
            self.navigator.hold_still();
            let camera = &self.navigator.camera;
            self.workbench.act(Action::Press {
                cell: camera.cell_at(pixel),
                button,
                cell_pixels: camera.pixels_across(0),
            });
        }
    }

    fn release(&mut self) {
        if let Some((_, false)) = self.mouse.pressed.take() {
            self.workbench.act(Action::Release);
        }
    }
}
