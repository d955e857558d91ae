//! Turns the pointer and the editing commands into edits. It holds the tool, the selection and the paste.

use std::hash::{BuildHasher, RandomState};

use num_bigint::BigInt;

use super::action::{Button, Tool};
use super::event::Event;
use super::link::SimulationLink;
use super::selection::Selection;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::random::Random;
use crate::edit::{Clip, Edit, Ink, PasteMode, Transform};
use crate::pattern::{Cells, Pattern};
use crate::platform::task::Task;
use crate::rule::Rule;
use crate::sim::{Notice, Request};
use crate::view::ViewRequest;

/// With smaller cells than this, the pointer is over several at once.
const LEAST_DRAWING_PIXELS: f64 = 0.999;

pub(crate) struct Editor {
    tool: Tool,
    selection: Selection,
    /// The paste that follows the pointer.
    floating: Option<Clip>,
    paste_mode: PasteMode,
    pointer: Option<Point>,
    /// Stands in for the pointer until that has been over the canvas.
    view_centre: Point,
    drag: Option<Drag>,
    fill_seeds: Random,
}

enum Drag {
    Stroke(Ink),
    Select { corner: Point },
    Move(Box<MoveDrag>),
}

struct MoveDrag {
    grabbed: Point,
    /// The selection. It has no cells to show until `lifting` has ended.
    clip: Clip,
    lifting: Option<Task<Clip>>,
}

impl Editor {
    pub(super) fn new() -> Self {
        Self {
            tool: Tool::default(),
            selection: Selection::default(),
            floating: None,
            paste_mode: PasteMode::default(),
            pointer: None,
            view_centre: Point::default(),
            drag: None,
            fill_seeds: Random::new(RandomState::new().hash_one(0)),
        }
    }

    pub(crate) fn tool(&self) -> Tool {
        self.tool
    }

    pub(crate) fn selection(&self) -> Option<&Rect> {
        self.selection.rect()
    }

    pub(crate) fn paste_mode(&self) -> PasteMode {
        self.paste_mode
    }

    pub(crate) fn is_pasting(&self) -> bool {
        self.floating.is_some()
    }

    /// Whether dragging with the primary button is the camera's business.
    pub(crate) fn primary_button_pans(&self) -> bool {
        self.tool == Tool::Pan && !self.is_pasting()
    }

    /// The cells that are about to be pasted or dropped, where they would land.
    pub(crate) fn ghost(&self) -> Option<Clip> {
        match &self.drag {
            Some(Drag::Move(drag)) => Some(drag.clip.moved(&(self.pointer() - &drag.grabbed))),
            _ => self.floating.as_ref().map(|clip| clip.centred_on(self.pointer())),
        }
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn knows_selection(&self, link: &SimulationLink) -> bool {
        self.selection.is_known(link)
    }

    pub(super) fn pick_tool(&mut self, tool: Tool) {
        self.tool = tool;
    }

    pub(super) fn set_paste_mode(&mut self, mode: PasteMode) {
        self.paste_mode = mode;
    }

    pub(super) fn note_view(&mut self, view: &ViewRequest) {
        let half = |texels: u32| BigInt::from(texels / 2) << view.level;
        self.view_centre = &view.corner + &Point::new(half(view.width), half(view.height));
    }

    pub(super) fn note_answered_selection(&mut self, rect: Option<Rect>) {
        self.selection.show(rect);
    }

    pub(super) fn poll(&mut self) {
        if let Some(Drag::Move(drag)) = &mut self.drag
            && let Some(Ok(lifted)) = Task::take_finished(&mut drag.lifting)
        {
            drag.clip = lifted;
        }
    }

    pub(super) fn press(
        &mut self,
        cell: Point,
        button: Button,
        cell_pixels: f64,
        link: &mut SimulationLink,
        events: &mut Vec<Event>,
    ) {
        self.release(link);
        self.pointer = Some(cell.clone());
        if button == Button::Primary
            && let Some(clip) = self.floating.take()
        {
            self.edit(Edit::Paste(clip.centred_on(&cell), self.paste_mode), link);
            return;
        }
        let tool = if button == Button::Secondary { Tool::Draw } else { self.tool };
        match tool {
            Tool::Pan => {}
            Tool::Select => self.begin_selecting_or_moving(cell, link),
            Tool::Draw | Tool::Erase if cell_pixels < LEAST_DRAWING_PIXELS => {
                events.push(Notice::warning("too far out to draw: zoom in until a cell is at least one pixel").into());
            }
            Tool::Draw => self.begin_stroke(Edit::Toggle(cell.clone()), Ink::Like(cell), link),
            Tool::Erase => {
                self.begin_stroke(Edit::Line { from: cell.clone(), to: cell, ink: Ink::Dead }, Ink::Dead, link);
            }
        }
    }

    pub(super) fn hover(&mut self, to: Point, link: &mut SimulationLink) {
        let previous = self.pointer.replace(to.clone());
        let Some(from) = previous.filter(|from| *from != to) else { return };
        match &self.drag {
            Some(Drag::Stroke(ink)) => link.send(Request::Edit(Edit::Line { from, to, ink: ink.clone() })),
            Some(Drag::Select { corner }) => self.selection.show(Some(one_cell(corner).union(&one_cell(&to)))),
            Some(Drag::Move(_)) | None => {}
        }
    }

    pub(super) fn release(&mut self, link: &mut SimulationLink) {
        if let Some(Drag::Move(drag)) = &self.drag
            && drag.grabbed != *self.pointer()
        {
            let edit = Edit::Move { rect: drag.clip.rect.clone(), offset: self.pointer() - &drag.grabbed };
            self.send_edit(edit, link);
        }
        self.end_drag(link);
    }

    /// What a stroke has drawn stays, and a grabbed selection goes back. No drag outlives a change to the cells.
    pub(super) fn end_drag(&mut self, link: &mut SimulationLink) {
        match self.drag.take() {
            Some(Drag::Stroke(_) | Drag::Move(_)) => link.send(Request::Hold(false)),
            Some(Drag::Select { .. }) => link.send(self.selection.record()),
            None => {}
        }
    }

    pub(super) fn edit(&mut self, edit: Edit, link: &mut SimulationLink) {
        self.end_drag(link);
        self.send_edit(edit, link);
    }

    /// Ends any drag, and gives the selection that a command is to act on.
    pub(super) fn selected(&mut self, link: &mut SimulationLink) -> Result<Rect> {
        self.end_drag(link);
        self.selection.required()
    }

    pub(super) fn edit_selection(&mut self, link: &mut SimulationLink, edit: impl FnOnce(Rect) -> Edit) -> Result<()> {
        let rect = self.selected(link)?;
        self.send_edit(edit(rect), link);
        Ok(())
    }

    /// Of the paste if there is one, and else of the selection.
    pub(super) fn transform(&mut self, how: Transform, link: &mut SimulationLink) -> Result<()> {
        match &mut self.floating {
            Some(clip) => *clip = clip.transformed(how),
            None => self.edit_selection(link, |rect| Edit::Transform { rect, how })?,
        }
        Ok(())
    }

    pub(super) fn fill_at_random(&mut self, density: f64, link: &mut SimulationLink) -> Result<()> {
        let seed = self.fill_seeds.bits();
        self.edit_selection(link, |rect| Edit::Fill { rect, density, seed })
    }

    pub(super) fn deselect(&mut self, link: &mut SimulationLink) {
        self.selection.set(None, link);
    }

    /// Sends a request that the simulation answers with the next selection.
    pub(super) fn reselect(&mut self, request: Request, link: &mut SimulationLink) {
        self.end_drag(link);
        self.selection.ask(request, link);
    }

    /// Makes the clip follow the pointer, or with `None` cancels the paste.
    pub(super) fn float(&mut self, clip: Option<Clip>) {
        self.floating = clip;
    }

    /// Floats a pattern's cells over a pattern in `rule`.
    pub(super) fn stamp(&mut self, pattern: &Pattern, rule: &Rule, events: &mut Vec<Event>) {
        self.floating = Clip::around(&pattern.cells);
        let theirs = pattern.rule.without_grid();
        let ours = rule.without_grid();
        if !self.is_pasting() {
            events.push(Error::invalid("cannot paste: the pattern has no live cells").into());
        } else if theirs != ours {
            let text = format!("those cells are meant for {theirs}, and the rule here stays {ours}");
            events.push(Notice::info(text).into());
        }
    }

    fn pointer(&self) -> &Point {
        self.pointer.as_ref().unwrap_or(&self.view_centre)
    }

    fn send_edit(&mut self, edit: Edit, link: &mut SimulationLink) {
        let moved_selection = edit.moved_selection();
        let mut requests = vec![Request::Edit(edit)];
        if moved_selection.is_some() {
            self.selection.show(moved_selection);
            requests.push(self.selection.record());
        }
        link.send_together(requests);
    }

    /// A run waits for the end of the stroke, or the first cells would be dead before the last were drawn.
    fn begin_stroke(&mut self, first: Edit, ink: Ink, link: &mut SimulationLink) {
        link.send_together(vec![Request::Hold(true), Request::Edit(first)]);
        self.drag = Some(Drag::Stroke(ink));
    }

    fn begin_selecting_or_moving(&mut self, cell: Point, link: &mut SimulationLink) {
        let Some(rect) = self.selection.rect().filter(|rect| rect.contains(&cell)).cloned() else {
            self.selection.show(None);
            self.drag = Some(Drag::Select { corner: cell });
            return;
        };
        link.send(Request::Hold(true));
        let clip = Clip { cells: Cells::default(), rect: rect.clone() };
        let lifting =
            link.spawn_with_snapshot(Vec::new(), move |snapshot| Ok(Clip::cut(&snapshot.pattern.cells, &rect)));
        self.drag = Some(Drag::Move(Box::new(MoveDrag { grabbed: cell, clip, lifting: Some(lifting) })));
    }
}

fn one_cell(cell: &Point) -> Rect {
    Rect::new(cell.x.clone(), cell.y.clone(), 1, 1)
}
