//! The canvas: its cells, its camera and the pointer over it.

use glam::DVec2;

use super::appearance;
use super::mouse::Mouse;
use super::navigator::{Navigator, Placement};
use super::scene::Scene;
use crate::render::{Renderer, Shading, Target};
use crate::session::Session;
use crate::view::Frame;

pub(super) struct Viewport {
    pub navigator: Navigator,
    pub scene: Scene,
    pub mouse: Mouse,
    /// Whether another pattern has been opened, to which the camera has yet to be fitted.
    has_new_pattern: bool,
    was_following: bool,
}

impl Viewport {
    pub(super) fn new(session: &Session) -> Self {
        Self {
            navigator: Navigator::default(),
            scene: Scene::new(session.status().generation.clone()),
            mouse: Mouse::default(),
            has_new_pattern: true,
            was_following: false,
        }
    }

    pub(super) fn note_new_pattern(&mut self) {
        self.has_new_pattern = true;
    }

    /// Shows the simulation's newest frame, if there is one.
    pub(super) fn take_frame(&mut self, session: &mut Session) {
        let Some(taken) = session.take_frame() else { return };
        let shows_ages = session.settings().age_colors && !self.has_new_pattern;
        self.scene.show(taken.frame, taken.generation, shows_ages);
        if let Some(drift) = taken.drift {
            self.navigator.travel(&drift.cells, DVec2::from(drift.fraction));
        }
    }

    /// Puts the canvas at its place in the window, moves the camera on by some seconds, and asks for its view.
    pub(super) fn update(&mut self, session: &mut Session, placement: Placement, seconds: f64) {
        self.navigator.place(placement);
        let following = session.document().follower.motion();
        let mut target = appearance::fit_target(session);
        if let Some(motion) = following {
            // The status can be of another generation than the frame.
            target = target.moved(&motion.drift(&session.status().generation, self.scene.generation()).cells);
        }
        if self.has_new_pattern {
            self.has_new_pattern = false;
            self.navigator.jump_to(&target);
        }
        let starts_following = following.is_some() && !self.was_following;
        self.was_following = following.is_some();
        if starts_following && session.document().editor.selection().is_none() {
            self.navigator.center_on(&target);
        }
        // The view holds still under a stroke or a drag.
        if !self.mouse.is_pressed() {
            self.navigator.keep_fitting(&target);
        }
        self.navigator.animate(seconds);
        self.mouse.hover(&self.navigator, session);
        session.set_view(self.navigator.camera.request(session.document().overlay()));
    }

    pub(super) fn draw(
        &mut self,
        session: &Session,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
    ) {
        let look = appearance::of(session);
        let camera = &self.navigator.camera;
        self.scene.upload(renderer, camera, look);
        let ghost = match session.document().editor.ghost() {
            Some(clip) => Shading::new(&Frame::of_cells(&clip.cells, None, &camera.request(look.overlay))),
            None => Shading::default(),
        };
        renderer.set_ghost(&ghost, camera);
        renderer.draw(encoder, target, camera, &look);
    }
}
