//! Turns the pointer and the editing commands into edits. It holds the tool, the drawing state, the
//! selection and the paste.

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
    /// The pattern's, as of the last status.
    rule: Rule,
    tool: Tool,
    /// What the pencil and a random fill put down. Never 0, and always one of the rule's.
    state: u8,
    selection: Selection,
    /// The paste that follows the pointer.
    floating: Option<FloatingPaste>,
    paste_mode: PasteMode,
    pointer: Option<Point>,
    /// Stands in for the pointer until that has been over the canvas.
    view_centre: Point,
    drag: Option<Drag>,
    fill_seeds: Random,
}

struct FloatingPaste {
    /// In the states of the rule that it came from.
    original: Clip,
    source_rule: Rule,
    /// In the states of the pattern's rule.
    converted: Clip,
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
    pub(super) fn new(rule: Rule) -> Self {
        Self {
            rule,
            tool: Tool::default(),
            state: 1,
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

    pub(crate) fn state(&self) -> u8 {
        self.state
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
            _ => self.floating.as_ref().map(|paste| paste.converted.centred_on(self.pointer())),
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

    /// A state that the rule lacks is ignored.
    pub(super) fn pick_state(&mut self, state: u8) {
        if state == 0 {
            self.tool = Tool::Erase;
        } else if u16::from(state) < self.rule.states() {
            self.state = state;
            self.tool = Tool::Draw;
        }
    }

    /// Goes round the occupied states. The tool stays, since the right button draws with any.
    pub(super) fn step_state(&mut self, step: i32) {
        let occupied_states = i32::from(self.rule.states()) - 1;
        self.state = 1 + (i32::from(self.state) - 1 + step).rem_euclid(occupied_states) as u8;
    }

    pub(super) fn note_rule(&mut self, rule: &Rule) {
        if *rule == self.rule {
            return;
        }
        self.rule = rule.clone();
        if u16::from(self.state) >= rule.states() {
            self.state = 1;
        }
        if let Some(paste) = self.floating.take() {
            self.float_from(paste.original, &paste.source_rule);
        }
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
            && let Some(paste) = self.floating.take()
        {
            self.edit(Edit::Paste(paste.converted.centred_on(&cell), self.paste_mode), link);
            return;
        }
        let tool = if button == Button::Secondary { Tool::Draw } else { self.tool };
        match tool {
            Tool::Pan => {}
            Tool::Select => self.begin_selecting_or_moving(cell, link),
            Tool::Draw | Tool::Erase if cell_pixels < LEAST_DRAWING_PIXELS => {
                events.push(Notice::warning("too far out to draw: zoom in until a cell is at least one pixel").into());
            }
            Tool::Draw => {
                let state = self.state;
                self.begin_stroke(Edit::Toggle { cell: cell.clone(), state }, Ink::Like { first: cell, state }, link);
            }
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
        match self.floating.take() {
            Some(paste) => self.float_from(paste.original.transformed(how), &paste.source_rule),
            None => self.edit_selection(link, |rect| Edit::Transform { rect, how })?,
        }
        Ok(())
    }

    pub(super) fn fill_at_random(&mut self, density: f64, link: &mut SimulationLink) -> Result<()> {
        let seed = self.fill_seeds.bits();
        let state = self.state;
        self.edit_selection(link, |rect| Edit::Fill { rect, density, seed, state })
    }

    pub(super) fn deselect(&mut self, link: &mut SimulationLink) {
        self.selection.set(None, link);
    }

    /// Sends a request that the simulation answers with the next selection.
    pub(super) fn reselect(&mut self, request: Request, link: &mut SimulationLink) {
        self.end_drag(link);
        self.selection.ask(request, link);
    }

    /// Makes a clip follow the pointer. Its states are those of `source_rule`.
    pub(super) fn float_from(&mut self, clip: Clip, source_rule: &Rule) {
        let converted = clip.converted(source_rule, &self.rule);
        self.floating = Some(FloatingPaste { original: clip, source_rule: source_rule.clone(), converted });
    }

    pub(super) fn cancel_paste(&mut self) {
        self.floating = None;
    }

    /// Floats a pattern's cells, and says if they are meant for another rule.
    pub(super) fn stamp(&mut self, pattern: &Pattern, events: &mut Vec<Event>) {
        let Some(clip) = Clip::around(&pattern.cells) else {
            self.cancel_paste();
            events.push(Error::invalid("cannot paste: the pattern has no live cells").into());
            return;
        };
        self.float_from(clip, &pattern.rule);
        let theirs = pattern.rule.without_grid();
        let ours = self.rule.without_grid();
        let has_lost_states =
            self.floating.as_ref().is_some_and(|paste| paste.converted.cells.tree != paste.original.cells.tree);
        let is_ours_with_history = ours.lives_in_odd_states() && ours.with_marking(None).as_ref() == Ok(&theirs);
        let text = format!("those cells are meant for {theirs}, and the rule here stays {ours}");
        if has_lost_states {
            events.push(Notice::warning(format!("{text}, which lacks some of their states")).into());
        } else if theirs != ours && !is_ours_with_history {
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
