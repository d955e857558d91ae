//! The canvas: its cells, its camera and the pointer over it.

use glam::DVec2;

use super::appearance;
use super::mouse::Mouse;
use super::navigator::{Navigator, Placement};
use super::scene::Scene;
use crate::pattern::{Cells, Leaf};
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
            scene: Scene::new(&session.status().rule, session.status().generation.clone()),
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
        self.scene.show(taken.frame, &taken.rule, taken.generation, shows_ages);
        if let Some(drift) = taken.drift {
            self.navigator.travel(&drift.cells, DVec2::from(drift.fraction));
        }
    }

    /// Puts the canvas at its place in the window, moves the camera on by some seconds, and asks for its view.
    pub(super) fn update(&mut self, session: &mut Session, placement: Placement, seconds: f64) {
        self.navigator.place(placement);
        self.navigator.set_shape(appearance::shape(session));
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

    /// The state that is drawn under the pointer.
    pub(super) fn pointed_state(&self) -> Option<u8> {
        self.scene.shading().state_at(self.mouse.cell()?)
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
            Some(clip) => self.shade_ghost(clip.cells),
            None => Shading::default(),
        };
        renderer.set_ghost(&ghost, camera, look.theme);
        renderer.draw(encoder, target, camera, &look);
    }

    fn shade_ghost(&self, cells: Cells) -> Shading {
        let request = self.navigator.camera.request(false);
        if request.level <= Leaf::LEVEL {
            return Shading::with_states(&Frame::of_cells(&cells, None, &request), self.scene.palette());
        }
        // From further out, finding the states means looking through the whole paste, which could stall the window.
        let occupied = Cells { tree: cells.tree.occupied().clone().into(), ..cells };
        Shading::new(&Frame::of_cells(&occupied, None, &request))
    }
}
