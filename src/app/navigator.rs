//! Moves the camera smoothly: zooming, panning, fitting and following.

use glam::{DVec2, UVec2};

use crate::base::geometry::{Point, Rect};
use crate::render::Camera;

/// A cell is at most this many points across.
const MOST_POINTS: f64 = 64.0;
/// A small pattern is fitted with room to grow.
const FIT_POINTS: f64 = 20.0;
/// The seconds in which a movement covers about two thirds of what is left.
const EASE_SECONDS: f64 = 0.055;

pub(super) struct Navigator {
    pub camera: Camera,
    /// Pixels in a point.
    pub scale: f64,
    /// The zoom being approached, and the pixel that keeps still.
    zooming: Option<(f64, DVec2)>,
    /// Pixels still to pan.
    drift: DVec2,
    /// Where a fit is taking the camera.
    goal: Option<Camera>,
    /// What was fitted last, until the camera is moved. It is fitted again when the canvas changes size.
    fitted_to: Option<Rect>,
    pub keeps_fitting: bool,
    /// Whether the last frame left a movement unfinished.
    pub was_moving: bool,
}

impl Default for Navigator {
    fn default() -> Self {
        let camera = Camera::centered(&Rect::new(0, 0, 1, 1), 0.0, UVec2::ONE);
        Self {
            camera,
            scale: 1.0,
            zooming: None,
            drift: DVec2::ZERO,
            goal: None,
            fitted_to: None,
            keeps_fitting: false,
            was_moving: false,
        }
    }
}

impl Navigator {
    /// Follows the canvas's size in pixels, and keeps cells the same size to the eye if the display scale changes.
    pub(super) fn resize(&mut self, size: UVec2, scale: f64) {
        let octaves = (scale / std::mem::replace(&mut self.scale, scale)).log2();
        let has_changed = size.max(UVec2::ONE) != self.camera.size();
        for camera in self.cameras() {
            camera.resize(size);
            camera.zoom_about(camera.zoom() + octaves, camera.middle());
        }
        if let Some(subject) = self.fitted_to.take_if(|_| has_changed) {
            self.fit(&subject);
        }
    }

    /// Zooms in by `octaves`, about a pixel. Far out the steps grow, so that a pattern 2^1000 across is in reach.
    pub(super) fn zoom(&mut self, octaves: f64, pixel: DVec2) {
        if !octaves.is_normal() {
            return;
        }
        let from = self.zooming.map_or(self.camera.zoom(), |(zoom, _)| zoom);
        let mut to = from + octaves * (-from / 24.0).max(1.0);
        // Whole steps land on half octaves, so that the sharp scales, such as 1:1, are met.
        if (octaves * 4.0).fract() == 0.0 {
            to = (to / octaves.abs().min(0.5)).round() * octaves.abs().min(0.5);
        }
        self.take_over();
        self.zooming = Some((to.clamp(Camera::LEAST_ZOOM, (MOST_POINTS * self.scale).log2()), pixel));
    }

    /// Moves the picture with the pointer, at once.
    pub(super) fn drag(&mut self, pixels: DVec2) {
        self.take_over();
        self.camera.pan(-pixels);
    }

    /// Moves the view by a share of the canvas, smoothly.
    pub(super) fn scroll(&mut self, share: DVec2) {
        self.take_over();
        self.drift += (share * f64::from(self.camera.size().min_element())).round();
    }

    pub(super) fn fit(&mut self, subject: &Rect) {
        (self.zooming, self.drift) = (None, DVec2::ZERO);
        (self.goal, self.fitted_to) = (Some(self.fitted(subject)), Some(subject.clone()));
    }

    /// Fits with no glide, for a pattern just opened.
    pub(super) fn jump_to(&mut self, subject: &Rect) {
        *self = Self {
            camera: self.fitted(subject),
            fitted_to: Some(subject.clone()),
            scale: self.scale,
            keeps_fitting: self.keeps_fitting,
            ..Self::default()
        };
    }

    /// While fitting is kept up, the camera moves only when the pattern nears the edge or has shrunk a lot, so that
    /// an oscillator does not shake it.
    pub(super) fn keep_fitting(&mut self, subject: &Rect) {
        if self.keeps_fitting {
            let (aim, fitted) = (self.goal.as_ref().unwrap_or(&self.camera), self.fitted(subject));
            if reach(aim, subject) > 0.95 || fitted.zoom() - aim.zoom() > 0.7 {
                self.fit(subject);
            }
        }
    }

    /// Zooms only if the subject is too large to see.
    pub(super) fn center_on(&mut self, subject: &Rect) {
        self.hold_still();
        let zoom = self.camera.zoom().min(self.fitted(subject).zoom());
        self.goal = Some(Camera::centered(subject, zoom, self.camera.size()));
    }

    /// Moves the camera if the subject is partly off the canvas, or too small to make out.
    pub(super) fn reveal(&mut self, subject: &Rect) {
        if self.camera.level() > 0 && self.fitted(subject).zoom() > self.camera.zoom() + 1.0 {
            self.take_over();
            self.fit(subject);
        } else if reach(&self.camera, subject) > 1.0 {
            self.center_on(subject);
        }
    }

    /// Moves with a spaceship, by whole cells and a fraction of one.
    pub(super) fn travel(&mut self, cells: &Point, fraction: DVec2) {
        self.fitted_to = None;
        self.cameras().for_each(|camera| camera.travel(cells, fraction));
    }

    pub(super) fn hold_still(&mut self) {
        self.take_over();
        (self.zooming, self.drift) = (None, DVec2::ZERO);
    }

    pub(super) fn animate(&mut self, seconds: f64) {
        let share = 1.0 - (-seconds / EASE_SECONDS).exp();
        if let Some((goal, pixel)) = self.zooming {
            let left = (goal - self.camera.zoom()) * (1.0 - share);
            self.zooming = self.zooming.filter(|_| left.abs() > 0.004);
            self.camera.zoom_about(if self.zooming.is_some() { goal - left } else { goal }, pixel);
        }
        let moved = (self.drift.abs() * share).ceil().copysign(self.drift);
        self.camera.pan(moved);
        self.drift -= moved;
        if let Some(goal) = &self.goal {
            self.camera.approach(goal, share * 0.75);
            self.goal.take_if(|goal| *goal == self.camera);
        }
        self.was_moving = self.zooming.is_some() || self.goal.is_some() || self.drift != DVec2::ZERO;
    }

    fn cameras(&mut self) -> impl Iterator<Item = &mut Camera> {
        [&mut self.camera].into_iter().chain(&mut self.goal)
    }

    fn fitted(&self, subject: &Rect) -> Camera {
        Camera::fitted(subject, self.camera.size(), FIT_POINTS * self.scale)
    }

    /// The user's hand ends any fitting.
    fn take_over(&mut self) {
        (self.goal, self.fitted_to, self.keeps_fitting) = (None, None, false);
    }
}

/// How far `subject` extends from the middle of the canvas, where the edge is 1.
fn reach(camera: &Camera, subject: &Rect) -> f64 {
    let reach = |corner| ((camera.position_of(&corner) - camera.middle()) / camera.middle()).abs().max_element();
    reach(subject.top_left()).max(reach(Point::new(subject.right(), subject.bottom())))
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;

    fn navigator(subject: &Rect) -> Navigator {
        let mut navigator = Navigator::default();
        navigator.resize(UVec2::new(800, 600), 1.0);
        navigator.jump_to(subject);
        navigator
    }

    fn settle(navigator: &mut Navigator) {
        (0..100).for_each(|_| navigator.animate(1.0 / 60.0));
        assert!(!navigator.was_moving);
    }

    #[test]
    fn the_wheel_goes_from_the_largest_pattern_to_its_cells_and_stops_there() {
        let side: BigInt = BigInt::from(1) << 1000;
        let mut navigator = navigator(&Rect::new(0, 0, side.clone(), side));
        (0..300).for_each(|_| navigator.zoom(0.5, DVec2::new(10.0, 20.0)));
        settle(&mut navigator);
        assert_eq!(navigator.camera.pixels_across(0), 64.0);
        navigator.resize(UVec2::new(1600, 1200), 2.0);
        assert_eq!(navigator.camera.pixels_across(0), 128.0);
    }

    #[test]
    fn a_fit_outlasts_a_resize_until_the_camera_is_moved() {
        let mut navigator = navigator(&Rect::new(0, 0, 100, 100));
        let pixels_after_resizing = |navigator: &mut Navigator, side| {
            navigator.resize(UVec2::splat(side), 1.0);
            settle(navigator);
            navigator.camera.pixels_across(0)
        };
        assert_eq!(pixels_after_resizing(&mut navigator, 350), 3.0);
        navigator.drag(DVec2::X);
        assert_eq!(pixels_after_resizing(&mut navigator, 900), 3.0);
    }

    #[test]
    fn keeping_fit_tracks_growth_until_the_user_pans() {
        let mut navigator = navigator(&Rect::new(0, 0, 100, 100));
        navigator.keeps_fitting = true;
        navigator.keep_fitting(&Rect::new(1, 0, 100, 101));
        assert!(navigator.goal.is_none());
        navigator.keep_fitting(&Rect::new(0, 0, 4000, 4000));
        settle(&mut navigator);
        assert_eq!(navigator.camera.level(), 3);
        navigator.scroll(DVec2::X);
        settle(&mut navigator);
        assert!(!navigator.keeps_fitting);
    }
}
