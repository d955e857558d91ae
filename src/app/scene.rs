//! The cells on the canvas, from the simulation's latest frame to the renderer.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::render::{Appearance, Camera, Renderer, Shading, StatePalette};
use crate::rule::{CellShape, Rule};
use crate::view::Frame;

pub(super) struct Scene {
    frame: Frame,
    generation: BigUint,
    /// For the frame's rule.
    palette: Arc<StatePalette>,
    shading: Arc<Shading>,
    /// Whether the shading shows ages and trails from earlier frames.
    has_ages: bool,
    /// How the device last got the shading, unless that has changed since.
    uploaded: Option<Upload>,
}

#[derive(Clone, Copy, PartialEq)]
struct Upload {
    look: Appearance,
    shape: CellShape,
    /// Only overlay marks are styled by the zoom.
    zoom_of_marks: Option<f64>,
}

impl Scene {
    pub(super) fn new(rule: &Rule, generation: BigUint) -> Self {
        let palette = Arc::new(StatePalette::new(rule));
        Self { frame: Frame::default(), generation, palette, shading: Arc::default(), has_ages: false, uploaded: None }
    }

    pub(super) fn generation(&self) -> &BigUint {
        &self.generation
    }

    pub(super) fn palette(&self) -> &Arc<StatePalette> {
        &self.palette
    }

    pub(super) fn shading(&self) -> &Arc<Shading> {
        &self.shading
    }

    /// With `shows_ages`, cells are aged from the frame before, unless this one is a rewind.
    pub(super) fn show(&mut self, frame: Frame, rule: &Rule, generation: BigUint, shows_ages: bool) {
        if rule != self.palette.rule() {
            self.palette = Arc::new(StatePalette::new(rule));
        }
        let shading = Shading::with_states(&frame, &self.palette);
        self.has_ages = shows_ages && generation >= self.generation;
        self.shading =
            Arc::new(if self.has_ages { shading.after(&self.shading, generation > self.generation) } else { shading });
        self.frame = frame;
        self.generation = generation;
        self.uploaded = None;
    }

    /// Gives the renderer the cells, unless it has them already.
    pub(super) fn upload(&mut self, renderer: &mut Renderer, camera: &Camera, look: Appearance) {
        if self.has_ages && !look.ages {
            self.has_ages = false;
            self.shading = Arc::new(Shading::with_states(&self.frame, &self.palette));
        }
        let upload = Upload { look, shape: camera.shape(), zoom_of_marks: look.overlay.then(|| camera.zoom()) };
        if self.uploaded != Some(upload) {
            renderer.set_cells(&self.shading, camera, look.theme);
            self.uploaded = Some(upload);
        }
    }

    pub(super) fn forget_upload(&mut self) {
        self.uploaded = None;
    }
}
