//! The pointer on the canvas. Its events are used as they come, so a stroke is exact however slow the frames are.

use std::time::Duration;

use glam::DVec2;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::ModifiersState;

use super::navigator::Navigator;
use super::script_events;
use super::touch::{Fingers, Gesture};
use crate::base::geometry::Point;
use crate::platform::clock::Instant;
use crate::session::{Action, Button, Session, Tool};

const OCTAVES_A_NOTCH: f64 = 0.5;
/// Touchpads scroll in pixels.
const POINTS_AN_OCTAVE: f64 = 100.0;
/// The strip of canvas that belongs to the side panel's handle.
const HANDLE_POINTS: f64 = 4.0;
/// A press is still a click after the pointer has strayed this many points.
const CLICK_POINTS: f64 = 3.0;
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct Mouse {
    /// In the window's pixels.
    position: Option<DVec2>,
    /// Whether nothing of egui's is under the pointer.
    is_on_canvas: bool,
    /// The button that went down on the canvas.
    held: Option<HeldButton>,
    /// The cell that the session was last told of.
    cell: Option<Point>,
    /// When and where the left button last clicked, if a second click could make that a double one.
    last_click: Option<(Instant, DVec2)>,
    /// A script is told of them with each click.
    modifiers: ModifiersState,
    fingers: Fingers,
}

#[derive(Clone, Copy)]
struct HeldButton {
    button: MouseButton,
    pans: bool,
    /// Where it went down, for as long as the pointer has stayed there.
    click: Option<DVec2>,
    /// Whether a piece was floating then.
    had_piece: bool,
}

/// What else in the window may have a claim on the pointer.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub egui: &'a egui::Context,
    pub has_panel: bool,
    pub has_dialog: bool,
}

impl Mouse {
    pub(super) fn cell(&self) -> Option<&Point> {
        self.cell.as_ref()
    }

    pub(super) fn is_pressed(&self) -> bool {
        self.held.is_some()
    }

    pub(super) fn is_panning(&self) -> bool {
        self.held.is_some_and(|held| held.pans)
    }

    /// The same pointer, for another document, which has yet to be told where it is.
    pub(super) fn handed_over(&self) -> Self {
        Self { position: self.position, is_on_canvas: self.is_on_canvas, ..Self::default() }
    }

    pub(super) fn handle(
        &mut self,
        event: &WindowEvent,
        around: Surroundings<'_>,
        navigator: &mut Navigator,
        session: &mut Session,
    ) {
        if let WindowEvent::CursorMoved { position, .. } = event {
            self.move_to(DVec2::new(position.x, position.y), navigator);
        }
        self.locate(around, navigator);
        // A click that closes a menu does nothing more.
        let can_press = self.is_on_canvas && !around.egui.any_popup_open() && !self.is_pressed();
        if session.script().is_some_and(|script| script.keeps_events())
            && let Some(told) = self.for_script(event, can_press, navigator)
        {
            session.act(Action::ScriptEvent(told));
            // The middle button still pans, since a script cannot hand back a drag.
            let is_ours = matches!(event, WindowEvent::MouseInput { button, .. } if *button == MouseButton::Middle || self.is_pressed());
            if !is_ours {
                return;
            }
        }
        match *event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { .. } => self.hover(navigator, session),
            WindowEvent::CursorLeft { .. } if !self.is_pressed() => *self = Self::default(),
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() && can_press => {
                self.press(button, navigator, session);
            }
            WindowEvent::MouseInput { button, .. } if self.held.is_some_and(|held| held.button == button) => {
                self.click(navigator, session);
            }
            WindowEvent::Focused(false) => self.release(session),
            WindowEvent::MouseWheel { delta, .. } if self.is_on_canvas => {
                self.zoom(octaves(delta, around.egui.pixels_per_point()), navigator);
            }
            WindowEvent::PinchGesture { delta, .. } if self.is_on_canvas => self.zoom((1.0 + delta).log2(), navigator),
            WindowEvent::Touch(touch) => {
                let position = DVec2::new(touch.location.x, touch.location.y);
                if let Some(gesture) = self.fingers.track(touch.id, touch.phase, position) {
                    self.follow_gesture(gesture, around, navigator, session);
                }
            }
            _ => {}
        }
    }

    fn follow_gesture(
        &mut self,
        gesture: Gesture,
        around: Surroundings<'_>,
        navigator: &mut Navigator,
        session: &mut Session,
    ) {
        match gesture {
            Gesture::Press(position) => {
                self.move_to(position, navigator);
                self.locate(around, navigator);
                if self.is_on_canvas && !around.egui.any_popup_open() && !self.is_pressed() {
                    self.press(MouseButton::Left, navigator, session);
                }
            }
            Gesture::Drag(position) => {
                self.move_to(position, navigator);
                self.hover(navigator, session);
            }
            Gesture::Lift => self.click(navigator, session),
            Gesture::Abandon => self.release(session),
            // The pointer has stayed where the first finger was.
            Gesture::Pinch { shift, octaves, middle } if self.is_on_canvas => {
                navigator.drag(shift);
                navigator.pinch(octaves, middle - navigator.corner.as_dvec2());
            }
            Gesture::Pinch { .. } => {}
        }
    }

    /// Finds out whether the pointer is on the canvas. egui's own answer lags a frame behind it.
    pub(super) fn locate(&mut self, around: Surroundings<'_>, navigator: &Navigator) {
        let (Some(position), Some(pixel)) = (self.position, self.canvas_pixel(navigator)) else {
            self.is_on_canvas = false;
            return;
        };
        let scale = f64::from(around.egui.pixels_per_point());
        let mut size = navigator.camera.size().as_dvec2();
        if around.has_panel {
            size.x -= HANDLE_POINTS * scale;
        }
        let is_inside = pixel.cmpge(DVec2::ZERO).all() && pixel.cmplt(size).all();
        let layer = around.egui.layer_id_at((position / scale).as_vec2().to_array().into());
        let is_uncovered = layer.is_none_or(|layer| layer.order == egui::Order::Background);
        self.is_on_canvas = is_inside && is_uncovered && !around.has_dialog;
    }

    /// Tells the session of the cell under the pointer, after either that or the camera has moved.
    pub(super) fn hover(&mut self, navigator: &Navigator, session: &mut Session) {
        let cell = match self.canvas_pixel(navigator) {
            Some(pixel) if self.is_on_canvas || self.is_pressed() => Some(navigator.camera.cell_at(pixel)),
            _ => None,
        };
        if cell != self.cell
            && let Some(cell) = &cell
        {
            session.act(Action::Hover(cell.clone()));
        }
        self.cell = cell;
    }

    /// About the pointer if it is on the canvas, and else about the middle.
    pub(super) fn zoom(&self, octaves: f64, navigator: &mut Navigator) {
        let pixel = match self.canvas_pixel(navigator) {
            Some(pixel) if self.is_on_canvas => pixel,
            _ => navigator.camera.middle(),
        };
        navigator.zoom(octaves, pixel);
    }

    fn for_script(&self, event: &WindowEvent, can_press: bool, navigator: &Navigator) -> Option<String> {
        let pixel = self.canvas_pixel(navigator)?;
        match *event {
            WindowEvent::MouseInput { state, button, .. } if !state.is_pressed() || can_press => {
                let cell = state.is_pressed().then(|| navigator.camera.cell_at(pixel));
                script_events::button(button, cell.as_ref(), self.modifiers)
            }
            WindowEvent::MouseWheel { delta, .. } if self.is_on_canvas => {
                Some(script_events::wheel(octaves(delta, 1.0), pixel))
            }
            _ => None,
        }
    }

    fn canvas_pixel(&self, navigator: &Navigator) -> Option<DVec2> {
        Some(self.position? - navigator.corner.as_dvec2())
    }

    fn move_to(&mut self, position: DVec2, navigator: &mut Navigator) {
        if self.is_panning()
            && let Some(before) = self.position
        {
            navigator.drag(position.floor() - before.floor());
        }
        if let Some(held) = &mut self.held {
            held.click.take_if(|start| start.distance(position) > CLICK_POINTS * navigator.scale);
        }
        self.position = Some(position);
    }

    fn press(&mut self, button: MouseButton, navigator: &mut Navigator, session: &mut Session) {
        self.hover(navigator, session);
        let editing_button = match button {
            MouseButton::Left if !session.document().editor.primary_button_pans() => Some(Button::Primary),
            MouseButton::Right => Some(Button::Secondary),
            MouseButton::Left | MouseButton::Middle => None,
            _ => return,
        };
        let had_piece = session.document().editor.piece().is_some();
        self.held = Some(HeldButton { button, pans: editing_button.is_none(), click: self.position, had_piece });
        if let (Some(button), Some(pixel)) = (editing_button, self.canvas_pixel(navigator)) {
            navigator.hold_still();
            let camera = &navigator.camera;
            session.act(Action::Press { cell: camera.cell_at(pixel), button, cell_pixels: camera.pixels_across(0) });
        }
    }

    /// Releases the button. If the pointer has not moved, that may put a piece down or select an object.
    fn click(&mut self, navigator: &Navigator, session: &mut Session) {
        let held = self.held;
        let last_click = self.last_click.take();
        self.release(session);
        let Some(HeldButton { button: MouseButton::Left, click: Some(place), pans, had_piece }) = held else { return };
        let tool = session.document().editor.tool();
        let is_double = last_click.is_some_and(|(time, first)| {
            time.elapsed() <= DOUBLE_CLICK && first.distance(place) <= 2.0 * CLICK_POINTS * navigator.scale
        });
        if had_piece && pans {
            session.act(Action::PutDown);
        }
        match self.cell.clone() {
            Some(cell) if is_double && (tool == Tool::Pan || tool.selects()) => session.act(Action::SelectObject(cell)),
            _ => self.last_click = Some((Instant::now(), place)),
        }
    }

    fn release(&mut self, session: &mut Session) {
        if let Some(HeldButton { pans: false, .. }) = self.held.take() {
            session.act(Action::Release);
        }
    }
}

fn octaves(scroll: MouseScrollDelta, pixels_per_point: f32) -> f64 {
    match scroll {
        MouseScrollDelta::LineDelta(_, notches) => f64::from(notches) * OCTAVES_A_NOTCH,
        MouseScrollDelta::PixelDelta(pixels) => pixels.y / f64::from(pixels_per_point) / POINTS_AN_OCTAVE,
    }
}
