//! The previews and masks that are drawn over a document's cells. Each goes to the device only when it has changed.

use crate::base::geometry::Point;
use crate::pattern::{Cells, Tree};
use crate::render::{Camera, Renderer, Shading, Theme, Tint};
use crate::session::Document;
use crate::view::{Frame, ViewRequest};

#[derive(Default)]
pub(super) struct Tints {
    /// For each of [`Tint::ALL`].
    uploaded: [Option<UploadedTint>; 4],
}

struct UploadedTint {
    tree: Tree,
    anchor: Point,
    request: ViewRequest,
}

impl Tints {
    pub(super) fn upload(&mut self, document: &Document, renderer: &mut Renderer, camera: &Camera, theme: Theme) {
        let request = camera.request(false);
        let nothing = Cells::default();
        for (tint, uploaded) in Tint::ALL.into_iter().zip(&mut self.uploaded) {
            let cells = cells_of(tint, document).unwrap_or(&nothing);
            let tree = cells.tree.occupied();
            let is_current = uploaded.as_ref().is_some_and(|old| {
                let is_placed_alike = tree.is_empty() || (old.anchor == cells.anchor && old.request == request);
                old.tree.root().id() == tree.root().id() && is_placed_alike
            });
            if !is_current {
                let plain = Cells { tree: tree.clone().into(), anchor: cells.anchor.clone() };
                renderer.set_tint(tint, &Shading::new(&Frame::of_cells(&plain, None, &request)), camera, theme);
                *uploaded = Some(UploadedTint { tree: tree.clone(), anchor: plain.anchor, request: request.clone() });
            }
        }
    }
}

fn cells_of(tint: Tint, document: &Document) -> Option<&Cells> {
    match tint {
        Tint::PastEnvelope => Some(document.envelope.cells()),
        Tint::FutureEnvelope => Some(&document.previewer.forecast()?.envelope),
        Tint::Future => Some(&document.previewer.forecast()?.future.cells),
        Tint::Selection if document.editor.piece().is_some() => None,
        Tint::Selection => document.editor.region()?.mask.as_ref(),
    }
}
