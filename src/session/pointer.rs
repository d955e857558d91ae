//! What a press, a drag and a release do with each tool.

use num_bigint::BigInt;

use super::{Button, Tool, Workbench};
use crate::base::geometry::{Point, Rect};
use crate::edit::{Clip, Edit, Ink, rect_between};
use crate::pattern::Cells;
use crate::sim::{Command, Notice};
use crate::view::ViewRequest;

/// With smaller cells than this, the pointer is over several at once.
const LEAST_DRAWING_PIXELS: f64 = 0.999;

#[derive(Default)]
pub(super) struct Pointer {
    pub tool: Tool,
    cell: Option<Point>,
    /// Stands in for the pointer until that has been over the canvas.
    view_centre: Point,
    drag: Option<Drag>,
}

enum Drag {
    Stroke(Ink),
    /// From this corner.
    Select(Point),
    /// The selection, grabbed at a cell. Its cells come from the simulation a moment later.
    Move(Point, Box<Clip>),
}

impl Pointer {
    pub(super) fn note_view(&mut self, view: &ViewRequest) {
        let half = |texels: u32| BigInt::from(texels / 2) << view.level;
        self.view_centre = &view.corner + &Point::new(half(view.width), half(view.height));
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    fn cell(&self) -> &Point {
        self.cell.as_ref().unwrap_or(&self.view_centre)
    }
}

impl Workbench {
    pub(crate) fn tool(&self) -> Tool {
        self.pointer.tool
    }

    /// Whether dragging with the primary button is the camera's business.
    pub(crate) fn primary_button_pans(&self) -> bool {
        self.tool() == Tool::Pan && !self.is_pasting()
    }

    pub(crate) fn is_pasting(&self) -> bool {
        self.clipboard.floating.is_some()
    }

    /// The cells that are about to be pasted or dropped, where they would land.
    pub(crate) fn ghost(&self) -> Option<Clip> {
        match &self.pointer.drag {
            Some(Drag::Move(grabbed, clip)) => Some(clip.moved(&(self.pointer.cell() - grabbed))),
            _ => self.clipboard.floating.as_ref().map(|clip| clip.centred_on(self.pointer.cell())),
        }
    }

    pub(super) fn press(&mut self, cell: Point, button: Button, cell_pixels: f64) {
        self.release();
        self.pointer.cell = Some(cell.clone());
        if let Some(clip) = self.ghost().filter(|_| button == Button::Primary) {
            self.clipboard.floating = None;
            return self.edit(Edit::Paste(clip, self.clipboard.mode));
        }
        match (button, self.tool()) {
            (Button::Primary, Tool::Pan) => {}
            (Button::Primary, Tool::Select) => match self.selection().filter(|rect| rect.contains(&cell)) {
                Some(rect) => self.grab(cell, rect.clone()),
                None => {
                    self.select(None);
                    self.pointer.drag = Some(Drag::Select(cell));
                }
            },
            _ if cell_pixels < LEAST_DRAWING_PIXELS => {
                self.notify(Notice::warning("too far out to draw: zoom in until a cell is at least one pixel"));
            }
            (Button::Primary, Tool::Erase) => {
                self.begin_stroke(Edit::Line { from: cell.clone(), to: cell, ink: Ink::Dead }, Ink::Dead);
            }
            _ => self.begin_stroke(Edit::Toggle(cell.clone()), Ink::Like(cell)),
        }
    }

    pub(super) fn hover(&mut self, to: Point) {
        let Some(from) = self.pointer.cell.replace(to.clone()).filter(|from| *from != to) else { return };
        match &self.pointer.drag {
            Some(Drag::Stroke(ink)) => self.send(Command::Edit(Edit::Line { from, to, ink: ink.clone() })),
            Some(Drag::Select(corner)) => self.select(Some(rect_between(corner, &to))),
            Some(Drag::Move(..)) | None => {}
        }
    }

    pub(super) fn release(&mut self) {
        if let Some(Drag::Move(grabbed, _)) = &self.pointer.drag
            && grabbed != self.pointer.cell()
        {
            let offset = self.pointer.cell() - grabbed;
            self.status.sheet.selection = self.selection().map(|rect| rect.moved(&offset));
            self.send(Command::Edit(Edit::Move(offset)));
        }
        self.abandon_drag();
    }

    /// What a stroke has drawn stays, and a grabbed selection goes back.
    pub(super) fn abandon_drag(&mut self) {
        if let Some(Drag::Stroke(_) | Drag::Move(..)) = self.pointer.drag.take() {
            self.send(Command::Hold(false));
        }
    }

    pub(super) fn select(&mut self, selection: Option<Rect>) {
        self.send(Command::Edit(Edit::Select(selection.clone())));
        self.status.sheet.selection = selection;
    }

    /// A run waits for the end of the stroke, or the first cells would be dead before the last were drawn.
    fn begin_stroke(&mut self, first: Edit, ink: Ink) {
        self.simulation.send([Command::Hold(true), Command::Edit(first)]);
        self.pointer.drag = Some(Drag::Stroke(ink));
    }

    fn grab(&mut self, cell: Point, rect: Rect) {
        self.send(Command::Hold(true));
        self.pointer.drag = Some(Drag::Move(cell, Box::new(Clip { cells: Cells::default(), rect: rect.clone() })));
        let snapshot = self.snapshot();
        self.in_background(
            move || Ok(Clip::cut(&snapshot.wait()?.0.cells, &rect)),
            |workbench, lifted| {
                if let (Some(Drag::Move(_, clip)), Ok(lifted)) = (&mut workbench.pointer.drag, lifted)
                    && clip.rect == lifted.rect
                {
                    **clip = lifted;
                }
            },
        );
    }
}
