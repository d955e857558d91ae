//! What is on the canvas, from the simulation's latest frame to the renderer.

use std::mem::{replace, take};
use std::sync::Arc;

use glam::{DVec2, UVec2};
use num_bigint::BigUint;

use super::desk::Desk;
use crate::base::geometry::Rect;
use crate::render::{Appearance, Legend, Renderer, Shading, Target, Theme, ThemeColors};
use crate::session::{ThemeName, Workbench};
use crate::sim::Shown;
use crate::view::Frame;

pub(super) struct Scene {
    pub shading: Arc<Shading>,
    pub generation: BigUint,
    /// Whether another pattern has been opened, to which the camera must be fitted.
    pub is_new: bool,
    frame: Arc<Frame>,
    /// The look and the zoom with which the device last got the shading, unless that has changed since.
    uploaded: Option<(Appearance, f64)>,
    has_ages: bool,
    is_following: bool,
}

impl Scene {
    pub(super) fn new(workbench: &Workbench) -> Self {
        let (shading, frame) = Default::default();
        let generation = workbench.status().generation.clone();
        Self { shading, generation, is_new: true, frame, uploaded: None, has_ages: false, is_following: false }
    }

    pub(super) fn forget_device(&mut self) {
        self.uploaded = None;
    }
}

impl Desk {
    pub(super) fn look(&self) -> Appearance {
        let settings = self.workbench.settings();
        let theme = match settings.theme {
            ThemeName::Dark => Theme::Dark,
            ThemeName::Light => Theme::Light,
            ThemeName::HighContrast => Theme::HighContrast,
        };
        Appearance {
            theme,
            grid: settings.grid,
            major_lines: true,
            ages: settings.age_colors,
            overlay: self.workbench.overlay(),
        }
    }

    pub(super) fn colors(&self) -> &'static ThemeColors {
        self.look().theme.colors()
    }

    pub(super) fn legend(&self) -> Option<Legend> {
        let status = self.workbench.status();
        self.workbench.overlay().then(|| crate::export::legend(status.engine, &status.stats))
    }

    /// What "fit" shows.
    pub(super) fn subject(&self) -> Rect {
        let status = self.workbench.status();
        crate::export::fit_target(status.bounds.clone(), &status.rule)
    }

    pub(super) fn show(&mut self, shown: Shown) {
        let (look, scene) = (self.look(), &mut self.scene);
        let before = replace(&mut scene.generation, shown.generation);
        // A rewind has no past to show.
        let is_aged = look.ages && !scene.is_new && before <= scene.generation;
        let shading = if is_aged {
            Shading::after(&scene.shading, &shown.frame, before < scene.generation)
        } else {
            Shading::new(&shown.frame)
        };
        (scene.shading, scene.frame, scene.uploaded, scene.has_ages) = (Arc::new(shading), shown.frame, None, is_aged);
        if let Some(drift) = shown.drift {
            self.navigator.travel(&drift.cells, DVec2::from(drift.fraction));
        }
    }

    /// Puts the canvas at its place in the window, and moves the camera on by some seconds.
    pub(super) fn place_canvas(&mut self, corner: UVec2, size: UVec2, scale: f64, seconds: f64) {
        self.canvas_corner = corner;
        self.navigator.resize(size, scale);
        let (mut subject, following) = (self.subject(), self.workbench.following());
        if let Some(motion) = following {
            subject = subject.moved(&motion.drift(&self.workbench.status().generation, &self.scene.generation).cells);
        }
        if take(&mut self.scene.is_new) {
            self.navigator.jump_to(&subject);
        }
        let starts_following = !replace(&mut self.scene.is_following, following.is_some()) && following.is_some();
        if starts_following && self.workbench.selection().is_none() {
            self.navigator.center_on(&subject);
        }
        // The view holds still under a stroke or a drag.
        if !self.mouse.is_pressed() {
            self.navigator.keep_fitting(&subject);
        }
        self.navigator.animate(seconds);
        self.hover();
    }

    pub(super) fn draw_canvas(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
    ) {
        let (look, camera, scene) = (self.look(), &self.navigator.camera, &mut self.scene);
        let request = camera.request(look.overlay);
        if !look.ages && take(&mut scene.has_ages) {
            scene.shading = Arc::new(Shading::new(&scene.frame));
        }
        // Only marks are styled by the zoom.
        let state = (look, if look.overlay { camera.zoom() } else { 0.0 });
        if scene.uploaded.replace(state) != Some(state) {
            renderer.set_cells(&scene.shading, camera, look.theme);
        }
        let ghost = self.workbench.ghost().map(|clip| Shading::new(&Frame::of_cells(&clip.cells, None, &request)));
        renderer.set_ghost(&ghost.unwrap_or_default(), camera);
        renderer.draw(encoder, target, camera, &look);
        self.workbench.set_view(request);
    }
}
