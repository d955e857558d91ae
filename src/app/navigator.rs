//! Moves the camera smoothly: zooming, panning, fitting and following.

use std::time::Duration;

use glam::{DVec2, UVec2};

use crate::base::geometry::{Point, Rect};
use crate::platform::clock::Instant;
use crate::render::Camera;
use crate::rule::CellShape;

/// A cell is at most this many points across.
const MOST_POINTS: f64 = 64.0;
/// A small pattern is fitted with room to grow.
const FIT_POINTS: f64 = 20.0;
/// A fit keeps this clear at the foot of the canvas, where the bar for a selection floats.
const EDIT_BAR_POINTS: f64 = 52.0;
/// The seconds in which a movement covers about two thirds of what is left.
const EASE_SECONDS: f64 = 0.055;
/// From this many octaves out, each step of zoom grows with the distance.
const GROWING_STEPS_FROM: f64 = 24.0;
/// A zoom that is within this many octaves of its target is finished.
const ZOOM_TOLERANCE: f64 = 0.004;
/// A fit covers a long way, so it glides at this share of the usual pace.
const FIT_PACE: f64 = 0.75;
/// While fitting is kept up, the camera moves when the pattern reaches this far toward the edge, or would fit this
/// many octaves closer.
const REFIT_REACH: f64 = 0.95;
const REFIT_OCTAVES: f64 = 0.7;
/// Going to a cell zooms in until it is at least this many points across.
const LEAST_CELL_POINTS: f64 = 4.0;
/// A view counts as one to come back to if the user has kept it for this long.
const LEAST_STAY: Duration = Duration::from_millis(800);
const MOST_EARLIER_VIEWS: usize = 100;

/// Where the canvas is in the window, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub corner: UVec2,
    pub size: UVec2,
    /// Pixels in a point.
    pub scale: f64,
}

pub(super) struct Navigator {
    pub camera: Camera,
    /// As in the last [`Placement`].
    pub corner: UVec2,
    pub scale: f64,
    zooming: Option<Zooming>,
    /// Pixels still to pan.
    pan_left: DVec2,
    /// Where a fit is taking the camera.
    destination: Option<Camera>,
    /// What was fitted last, until the camera is moved. It is fitted again when the canvas changes size.
    fitted_to: Option<Rect>,
    pub keeps_fitting: bool,
    /// Whether the last frame left a movement unfinished.
    pub was_moving: bool,
    /// The latest last.
    earlier_views: Vec<Camera>,
    /// When the user last panned or zoomed.
    last_moved: Option<Instant>,
}

#[derive(Clone, Copy)]
struct Zooming {
    target: f64,
    /// The pixel that keeps still.
    about: DVec2,
}

impl Default for Navigator {
    fn default() -> Self {
        Self {
            camera: Camera::centered(&Rect::new(0, 0, 1, 1), 0.0, UVec2::ONE),
            corner: UVec2::ZERO,
            scale: 1.0,
            zooming: None,
            pan_left: DVec2::ZERO,
            destination: None,
            fitted_to: None,
            keeps_fitting: false,
            was_moving: false,
            earlier_views: Vec::new(),
            last_moved: None,
        }
    }
}

impl Navigator {
    /// Follows the canvas's size, and keeps cells the same size to the eye if the display scale changes.
    pub(super) fn place(&mut self, placement: Placement) {
        let octaves = (placement.scale / self.scale).log2();
        let is_resized = placement.size.max(UVec2::ONE) != self.camera.size();
        self.corner = placement.corner;
        self.scale = placement.scale;
        self.change_cameras(|camera| {
            camera.resize(placement.size);
            camera.zoom_about(camera.zoom() + octaves, camera.middle());
        });
        if is_resized && let Some(subject) = self.fitted_to.clone() {
            self.fit(&subject);
        }
    }

    /// Keeps the middle of the view, and any fit.
    pub(super) fn set_shape(&mut self, shape: CellShape) {
        if shape == self.camera.shape() {
            return;
        }
        self.change_cameras(|camera| *camera = camera.clone().with_shape(shape));
        if let Some(subject) = self.fitted_to.clone() {
            self.fit(&subject);
        }
    }

    /// Zooms in by `octaves`, about a pixel. Far out the steps grow, so that a pattern 2^1000 across is in reach.
    pub(super) fn zoom(&mut self, octaves: f64, pixel: DVec2) {
        if !octaves.is_normal() {
            return;
        }
        let from = self.zooming.map_or(self.camera.zoom(), |zooming| zooming.target);
        let mut target = from + octaves * (-from / GROWING_STEPS_FROM).max(1.0);
        // Keys and wheel notches land on half octaves, so that the sharp scales, such as 1:1, are met.
        let is_whole_step = (octaves * 4.0).fract() == 0.0;
        if is_whole_step {
            let grain = octaves.abs().min(0.5);
            target = (target / grain).round() * grain;
        }
        self.note_user_movement();
        let closest = (MOST_POINTS * self.scale).log2();
        self.zooming = Some(Zooming { target: target.clamp(Camera::LEAST_ZOOM, closest), about: pixel });
    }

    /// Moves the picture with the pointer, at once.
    pub(super) fn drag(&mut self, pixels: DVec2) {
        self.note_user_movement();
        self.camera.pan(-pixels);
    }

    /// Zooms in by `octaves` about a pixel, at once.
    pub(super) fn pinch(&mut self, octaves: f64, pixel: DVec2) {
        self.note_user_movement();
        self.zooming = None;
        self.camera.zoom_about((self.camera.zoom() + octaves).min((MOST_POINTS * self.scale).log2()), pixel);
    }

    /// Moves the view by a share of the canvas, smoothly.
    pub(super) fn scroll(&mut self, share: DVec2) {
        self.note_user_movement();
        self.pan_left += (share * f64::from(self.camera.size().min_element())).round();
    }

    pub(super) fn fit(&mut self, subject: &Rect) {
        self.stop_zooming_and_panning();
        self.destination = Some(self.fitted(subject));
        self.fitted_to = Some(subject.clone());
    }

    /// Fits with no glide, for a pattern just opened.
    pub(super) fn jump_to(&mut self, subject: &Rect) {
        self.stop_zooming_and_panning();
        self.camera = self.fitted(subject);
        self.destination = None;
        self.fitted_to = Some(subject.clone());
        self.earlier_views.clear();
    }

    /// With no glide. Any fitting that is kept up stays on.
    pub(super) fn jump_to_view(&mut self, center: Point, zoom: f64) {
        self.stop_zooming_and_panning();
        let middle = Rect::new(center.x, center.y, 1, 1);
        self.camera = Camera::centered(&middle, zoom, self.camera.size()).with_shape(self.camera.shape());
        self.destination = None;
        self.fitted_to = None;
    }

    /// The view that the camera shows, or is on its way to.
    pub(super) fn view(&self) -> &Camera {
        self.destination.as_ref().unwrap_or(&self.camera)
    }

    /// Makes the present view the one that [`Self::go_back`] returns to.
    pub(super) fn remember_view(&mut self) {
        if self.earlier_views.last() != Some(self.view()) {
            self.earlier_views.push(self.view().clone());
        }
        if self.earlier_views.len() > MOST_EARLIER_VIEWS {
            self.earlier_views.remove(0);
        }
        self.last_moved = None;
    }

    pub(super) fn go_back(&mut self) {
        while let Some(view) = self.earlier_views.pop() {
            if view != *self.view() {
                self.glide_to(view);
                return;
            }
        }
    }

    pub(super) fn go_to_view(&mut self, view: Camera) {
        self.remember_view();
        self.glide_to(view);
    }

    pub(super) fn go_to_cell(&mut self, cell: Point) {
        let zoom = self.view().zoom().max((LEAST_CELL_POINTS * self.scale).log2());
        self.go_to_view(Camera::centered(&Rect::new(cell.x, cell.y, 1, 1), zoom, self.camera.size()));
    }

    pub(super) fn toggle_keep_fitting(&mut self, subject: &Rect) {
        self.keeps_fitting = !self.keeps_fitting;
        if self.keeps_fitting {
            self.fit(subject);
        }
    }

    /// The camera moves only when the pattern nears the edge or has shrunk a lot, so an oscillator does not shake it.
    pub(super) fn keep_fitting(&mut self, subject: &Rect) {
        if !self.keeps_fitting {
            return;
        }
        let camera = self.view();
        let has_shrunk = self.fitted(subject).zoom() - camera.zoom() > REFIT_OCTAVES;
        if has_shrunk || reach(camera, subject) > REFIT_REACH {
            self.fit(subject);
        }
    }

    /// Zooms only if the subject is too large to see.
    pub(super) fn center_on(&mut self, subject: &Rect) {
        self.hold_still();
        let zoom = self.camera.zoom().min(self.fitted(subject).zoom());
        self.destination = Some(Camera::centered(subject, zoom, self.camera.size()).with_shape(self.camera.shape()));
    }

    /// Moves the camera if the subject is partly off the canvas, or too small to make out.
    pub(super) fn reveal(&mut self, subject: &Rect) {
        if self.camera.level() > 0 && self.fitted(subject).zoom() > self.camera.zoom() + 1.0 {
            self.stop_fitting();
            self.fit(subject);
        } else if reach(&self.camera, subject) > 1.0 {
            self.center_on(subject);
        }
    }

    /// Moves with a spaceship, by whole cells and a fraction of one.
    pub(super) fn travel(&mut self, cells: &Point, fraction: DVec2) {
        self.fitted_to = None;
        self.change_cameras(|camera| camera.travel(cells, fraction));
    }

    pub(super) fn hold_still(&mut self) {
        self.stop_fitting();
        self.stop_zooming_and_panning();
    }

    pub(super) fn animate(&mut self, seconds: f64) {
        let share = 1.0 - (-seconds / EASE_SECONDS).exp();
        if let Some(Zooming { target, about }) = self.zooming {
            let left = (target - self.camera.zoom()) * (1.0 - share);
            if left.abs() > ZOOM_TOLERANCE {
                self.camera.zoom_about(target - left, about);
            } else {
                self.camera.zoom_about(target, about);
                self.zooming = None;
            }
        }
        let panned = (self.pan_left.abs() * share).ceil().copysign(self.pan_left);
        self.camera.pan(panned);
        self.pan_left -= panned;
        if let Some(destination) = &self.destination {
            self.camera.approach(destination, share * FIT_PACE);
            if self.camera == *destination {
                self.destination = None;
            }
        }
        self.was_moving = self.zooming.is_some() || self.destination.is_some() || self.pan_left != DVec2::ZERO;
    }

    /// `view` may be from a canvas of another size, or of cells of another shape.
    fn glide_to(&mut self, mut view: Camera) {
        self.hold_still();
        self.last_moved = None;
        view.resize(self.camera.size());
        self.destination = Some(view.with_shape(self.camera.shape()));
    }

    fn note_user_movement(&mut self) {
        if self.last_moved.is_none_or(|time| time.elapsed() >= LEAST_STAY) {
            self.remember_view();
        }
        self.last_moved = Some(Instant::now());
        self.stop_fitting();
    }

    /// Changes the camera, and its destination along with it.
    fn change_cameras(&mut self, change: impl Fn(&mut Camera)) {
        change(&mut self.camera);
        if let Some(destination) = &mut self.destination {
            change(destination);
        }
    }

    fn fitted(&self, subject: &Rect) -> Camera {
        let size = self.camera.size();
        // As much is left above as below, so that the subject stays in the middle.
        let margins = (2.0 * EDIT_BAR_POINTS * self.scale) as u32;
        let clear_height = size.y.saturating_sub(margins).max(size.y / 2);
        let height = size.y.min((f64::from(clear_height) / Camera::FILL) as u32);
        let mut camera = Camera::fitted(subject, size.with_y(height), FIT_POINTS * self.scale, self.camera.shape());
        camera.resize(size);
        camera
    }

    fn stop_fitting(&mut self) {
        self.destination = None;
        self.fitted_to = None;
        self.keeps_fitting = false;
    }

    fn stop_zooming_and_panning(&mut self) {
        self.zooming = None;
        self.pan_left = DVec2::ZERO;
    }
}

/// How far `subject` extends from the middle of the canvas, where the edge is 1.
fn reach(camera: &Camera, subject: &Rect) -> f64 {
    let reach = |corner: DVec2| ((corner - camera.middle()) / camera.middle()).abs().max_element();
    camera.corners_of(subject).into_iter().map(reach).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;

    fn navigator(subject: &Rect) -> Navigator {
        let mut navigator = Navigator::default();
        navigator.place(Placement { corner: UVec2::ZERO, size: UVec2::new(800, 600), scale: 1.0 });
        navigator.jump_to(subject);
        navigator
    }

    fn settle(navigator: &mut Navigator) {
        for _ in 0..100 {
            navigator.animate(1.0 / 60.0);
        }
        assert!(!navigator.was_moving);
    }

    #[test]
    fn the_wheel_goes_from_the_largest_pattern_to_its_cells_and_stops_there() {
        let side: BigInt = BigInt::from(1) << 1000;
        let mut navigator = navigator(&Rect::new(0, 0, side.clone(), side));
        for _ in 0..300 {
            navigator.zoom(0.5, DVec2::new(10.0, 20.0));
        }
        settle(&mut navigator);
        assert_eq!(navigator.camera.pixels_across(0), 64.0);
        navigator.place(Placement { corner: UVec2::ZERO, size: UVec2::new(1600, 1200), scale: 2.0 });
        assert_eq!(navigator.camera.pixels_across(0), 128.0);
    }

    #[test]
    fn a_fit_outlasts_a_resize_until_the_camera_is_moved() {
        let mut navigator = navigator(&Rect::new(0, 0, 100, 100));
        let pixels_after_resizing = |navigator: &mut Navigator, side| {
            navigator.place(Placement { corner: UVec2::ZERO, size: UVec2::splat(side), scale: 1.0 });
            settle(navigator);
            navigator.camera.pixels_across(0)
        };
        assert_eq!(pixels_after_resizing(&mut navigator, 420), 3.0);
        navigator.drag(DVec2::X);
        assert_eq!(pixels_after_resizing(&mut navigator, 900), 3.0);
    }

    #[test]
    fn keeping_fit_tracks_growth_until_the_user_pans() {
        let mut navigator = navigator(&Rect::new(0, 0, 100, 100));
        navigator.keeps_fitting = true;
        navigator.keep_fitting(&Rect::new(1, 0, 100, 101));
        assert!(navigator.destination.is_none());
        navigator.keep_fitting(&Rect::new(0, 0, 3900, 3900));
        settle(&mut navigator);
        assert_eq!(navigator.camera.level(), 3);
        navigator.scroll(DVec2::X);
        settle(&mut navigator);
        assert!(!navigator.keeps_fitting);
    }
}
