//! The canvas of one document: its cells, its camera and the pointer over it.

use glam::DVec2;

use super::appearance;
use super::mouse::Mouse;
use super::navigator::{Navigator, Placement};
use super::scene::Scene;
use super::tints::Tints;
use crate::base::geometry::Point;
use crate::pattern::{Cells, Leaf};
use crate::render::{Camera, Renderer, Shading, Target};
use crate::script::LayerView;
use crate::session::{DocumentId, Label, Session};
use crate::view::Frame;

/// A click this many points across and down from the middle of a label is meant for it.
const LABEL_REACH: DVec2 = DVec2::new(40.0, 12.0);

pub(super) struct Viewport {
    pub document: DocumentId,
    pub navigator: Navigator,
    pub scene: Scene,
    pub mouse: Mouse,
    pub bookmarks: Vec<Camera>,
    /// Whether the pattern is the showpiece, and its caption has not been closed.
    pub has_caption: bool,
    /// What to show in place of the first fit: the cell in the middle, and a cell's width as a power of two points.
    pub first_view: Option<(Point, f64)>,
    tints: Tints,
    /// The load to which the camera was last fitted.
    load: Option<usize>,
    /// The place of the bookmark that was last made or gone to.
    last_bookmark: usize,
    was_following: bool,
}

impl Viewport {
    pub(super) fn new(session: &Session) -> Self {
        Self {
            document: session.document().id(),
            navigator: Navigator::default(),
            scene: Scene::new(&session.status().rule, session.status().generation.clone()),
            mouse: Mouse::default(),
            bookmarks: Vec::new(),
            has_caption: false,
            first_view: None,
            tints: Tints::default(),
            load: None,
            last_bookmark: 0,
            was_following: false,
        }
    }

    /// The renderer has lost what it was given, or been given another document's.
    pub(super) fn forget_uploads(&mut self) {
        self.scene.forget_upload();
        self.tints = Tints::default();
    }

    pub(super) fn add_bookmark(&mut self) {
        self.last_bookmark = self.bookmarks.len();
        self.bookmarks.push(self.navigator.view().clone());
    }

    /// With no place, it goes to the next.
    pub(super) fn go_to_bookmark(&mut self, place: Option<usize>) {
        let next = (self.last_bookmark + 1) % self.bookmarks.len().max(1);
        self.last_bookmark = place.unwrap_or(next);
        if let Some(view) = self.bookmarks.get(self.last_bookmark) {
            self.navigator.go_to_view(view.clone());
        }
    }

    /// The label that a click on a cell is meant for, which is a new one unless another is near.
    pub(super) fn label_at(&self, cell: Point, labels: &[Label]) -> Label {
        let camera = &self.navigator.camera;
        let distance = |label: &&Label| {
            let pixels = camera.position_of(&label.cell) - camera.position_of(&cell);
            (pixels / self.navigator.scale / LABEL_REACH).abs().max_element()
        };
        let near = labels.iter().filter(|label| distance(label) <= 1.0);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b))).cloned().unwrap_or(Label { cell, text: String::new() })
    }

    /// Shows the simulation's newest frame, if there is one.
    pub(super) fn take_frame(&mut self, session: &mut Session) {
        if self.document != session.document().id() {
            return;
        }
        let Some(taken) = session.take_frame() else { return };
        let shows_ages = session.settings().age_colors && self.load == Some(session.status().version.load);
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
        let load = Some(session.status().version.load);
        if self.load != load {
            self.has_caption &= self.load.is_none();
            self.load = load;
            if !session.document().is_load_scripted() {
                self.navigator.jump_to(&target);
            }
        }
        if let Some((center, zoom)) = self.first_view.take() {
            self.navigator.jump_to_view(center, zoom + placement.scale.log2());
        }
        if let Some(view) = session.take_scripted_view() {
            self.navigator.jump_to_view(view.center, view.magnification.into());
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
        let camera = &self.navigator.camera;
        session.set_view_centre(camera.cell_at(camera.middle()));
        let view = LayerView { center: camera.cell_at(camera.middle()), magnification: camera.zoom().floor() as i32 };
        session.set_canvas(view, camera.size().into(), self.mouse.cell().cloned());
        session.set_view(camera.request(session.document().overlay()));
    }

    /// The present view, as [`Self::first_view`] has one.
    #[cfg(browser)]
    pub(super) fn view_in_points(&self) -> (Point, f64) {
        let camera = self.navigator.view();
        (camera.cell_at(camera.middle()), (camera.zoom() - self.navigator.scale.log2()).max(Camera::LEAST_ZOOM))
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
        self.tints.upload(session.document(), renderer, camera, look.theme);
        let floating = match session.document().editor.floating_cells() {
            Some(cells) => self.shade_floating(cells),
            None => Shading::default(),
        };
        renderer.set_floating(&floating, camera, look.theme);
        renderer.draw(encoder, target, camera, &look);
    }

    fn shade_floating(&self, cells: Cells) -> Shading {
        let request = self.navigator.camera.request(false);
        if request.level <= Leaf::LEVEL {
            return Shading::with_states(&Frame::of_cells(&cells, None, &request), self.scene.palette());
        }
        // From further out, finding the states means looking through the whole paste, which could stall the window.
        let occupied = Cells { tree: cells.tree.occupied().clone().into(), ..cells };
        Shading::new(&Frame::of_cells(&occupied, None, &request))
    }
}
