//! Turns the pointer and the editing commands into edits. It holds the tool, the drawing state, the selection and the
//! floating piece.

use super::action::{Button, Tool};
use super::event::Event;
use super::floating::Floating;
use super::link::SimulationLink;
use super::selection::Selection;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::base::random::Random;
use crate::edit::{self, Clip, Edit, Ink, PasteMode, Piece, PieceChange, Region, Symmetry, SymmetryKind};
use crate::pattern::{Cells, StateTree};
use crate::platform::entropy;
use crate::rule::Rule;
use crate::sim::{Notice, Request, SelectionQuery};

/// With smaller cells than this, the pointer is over several at once.
const LEAST_DRAWING_PIXELS: f64 = 0.999;

pub(crate) struct Editor {
    /// The pattern's, as of the last status.
    rule: Rule,
    tool: Tool,
    /// What the drawing tools and a random fill put down. Never 0, and always one of the rule's.
    state: u8,
    symmetry: Symmetry,
    selection: Selection,
    floating: Floating,
    pointer: Option<Point>,
    /// Stands in for the pointer until that has been over the canvas.
    view_centre: Point,
    drag: Option<Drag>,
    fill_seeds: Random,
}

enum Drag {
    Stroke(Ink),
    Line {
        start: Point,
    },
    Rectangle {
        corner: Point,
    },
    Select {
        corner: Point,
    },
    Lasso(Vec<Point>),
    /// Of the piece, or of the selection, which its first move lifts.
    Move {
        grabbed: Point,
        is_click: bool,
    },
}

impl Editor {
    pub(super) fn new(rule: Rule) -> Self {
        Self {
            rule,
            tool: Tool::default(),
            state: 1,
            symmetry: Symmetry::default(),
            selection: Selection::default(),
            floating: Floating::default(),
            pointer: None,
            view_centre: Point::default(),
            drag: None,
            fill_seeds: Random::new(entropy::seed()),
        }
    }

    pub(crate) fn tool(&self) -> Tool {
        self.tool
    }

    pub(crate) fn state(&self) -> u8 {
        self.state
    }

    pub(crate) fn symmetry(&self) -> &Symmetry {
        &self.symmetry
    }

    /// A lifted selection stays where its cells came from, until they are put down.
    pub(crate) fn region(&self) -> Option<&Region> {
        self.selection.region()
    }

    /// The rectangle around [`Self::region`].
    pub(crate) fn selection(&self) -> Option<&Rect> {
        self.region().map(|region| &region.rect)
    }

    pub(crate) fn piece(&self) -> Option<&Piece> {
        self.floating.piece()
    }

    pub(crate) fn is_piece_following_pointer(&self) -> bool {
        self.floating.follows_pointer()
    }

    /// The path of the lasso that is being drawn.
    pub(crate) fn lasso(&self) -> &[Point] {
        if let Some(Drag::Lasso(path)) = &self.drag { path } else { &[] }
    }

    /// Whether the primary button would take hold of the piece or the selection.
    pub(crate) fn can_grab(&self) -> bool {
        match (self.piece(), self.selection()) {
            (Some(piece), _) => self.is_piece_following_pointer() || piece.clip.rect.contains(self.pointer()),
            (None, Some(rect)) => self.tool.selects() && rect.contains(self.pointer()),
            (None, None) => false,
        }
    }

    /// Whether dragging with the primary button is the camera's business.
    pub(crate) fn primary_button_pans(&self) -> bool {
        self.tool == Tool::Pan && !self.can_grab()
    }

    /// The cells that are about to be put down or drawn, where they would land.
    pub(crate) fn floating_cells(&self) -> Option<Cells> {
        match self.dragged_shape() {
            Some(Cells { tree, anchor }) => {
                Some(Cells { tree: StateTree::uniform(tree.occupied().clone(), self.state), anchor })
            }
            None => self.piece().map(|piece| piece.clip.cells.clone()),
        }
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn is_lifted(&self) -> bool {
        self.piece().is_some_and(Piece::is_lifted)
    }

    pub(super) fn piece_revision(&self) -> u64 {
        self.floating.revision()
    }

    pub(super) fn knows_piece(&self, link: &SimulationLink) -> bool {
        self.floating.is_known(link)
    }

    pub(super) fn knows_selection(&self, link: &SimulationLink) -> bool {
        self.selection.is_known(link) && self.knows_piece(link)
    }

    /// What a stroke would put on an empty cell.
    pub(super) fn drawing_state(&self) -> u8 {
        if self.tool == Tool::Erase { 0 } else { self.state }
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
            if !matches!(self.tool, Tool::Line | Tool::Rectangle | Tool::Flood) {
                self.tool = Tool::Draw;
            }
        }
    }

    /// Goes round the occupied states. The tool stays, since the right button draws with any.
    pub(super) fn step_state(&mut self, step: i32) {
        let occupied_states = i32::from(self.rule.states()) - 1;
        self.state = 1 + (i32::from(self.state) - 1 + step).rem_euclid(occupied_states) as u8;
    }

    /// About the middle of the selection, or else of the view.
    pub(super) fn set_symmetry(&mut self, kind: SymmetryKind) {
        let middle = edit::span(&self.view_centre, &self.view_centre);
        self.symmetry = Symmetry::about(self.selection().unwrap_or(&middle), kind);
    }

    pub(super) fn set_paste_mode(&mut self, mode: PasteMode) {
        self.floating.set_mode(mode);
    }

    pub(super) fn note_rule(&mut self, rule: &Rule) {
        if *rule == self.rule {
            return;
        }
        self.floating.convert(&self.rule, rule);
        self.rule = rule.clone();
        if u16::from(self.state) >= rule.states() {
            self.state = 1;
        }
    }

    pub(super) fn note_view_centre(&mut self, cell: Point) {
        self.view_centre = cell;
    }

    pub(super) fn note_answered_selection(&mut self, region: Option<Region>) {
        self.selection.show(region);
    }

    pub(super) fn note_answered_piece(&mut self, piece: Piece) {
        self.floating.set(piece);
    }

    pub(super) fn press(
        &mut self,
        cell: Point,
        button: Button,
        cell_pixels: f64,
        link: &mut SimulationLink,
        events: &mut Vec<Event>,
    ) {
        self.end_drag(link);
        self.floating.follow(&cell);
        self.pointer = Some(cell.clone());
        if button == Button::Secondary {
            self.put_down_lifted(link);
            self.use_tool(Tool::Draw, cell, cell_pixels, link, events);
        } else if self.is_piece_following_pointer() {
            self.put_down(link);
        } else if self.can_grab() {
            self.drag = Some(Drag::Move { grabbed: cell, is_click: true });
        } else if self.piece().is_some() {
            // A click leaves the piece selected, and a drag goes on to select something else.
            self.put_down(link);
            self.begin_selecting(cell);
        } else {
            self.use_tool(self.tool, cell, cell_pixels, link, events);
        }
    }

    pub(super) fn hover(&mut self, to: Point, link: &mut SimulationLink) {
        self.floating.follow(&to);
        let previous = self.pointer.replace(to.clone());
        let Some(from) = previous.filter(|from| *from != to) else { return };
        match &mut self.drag {
            Some(Drag::Stroke(ink)) => {
                let cells = self.symmetry.completed(&edit::line(&from, &to, self.rule.shape()));
                link.send(Request::Edit(Edit::Paint(cells, ink.clone())));
            }
            Some(Drag::Select { corner }) => self.selection.show(Some(edit::span(corner, &to).into())),
            Some(Drag::Lasso(path)) => path.push(to),
            Some(Drag::Move { .. }) => {
                // This fails only if nothing is selected, and then nothing can have been grabbed.
                let _ = self.change_piece(PieceChange::Move(&to - &from), link);
            }
            Some(Drag::Line { .. } | Drag::Rectangle { .. }) | None => {}
        }
    }

    pub(super) fn release(&mut self, link: &mut SimulationLink) {
        if let Some(shape) = self.dragged_shape() {
            self.edit(Edit::Paint(shape, Ink::State(self.state)), link);
            return;
        }
        match &self.drag {
            Some(Drag::Move { is_click: true, .. }) => self.put_down(link),
            Some(Drag::Lasso(path)) if path.len() > 2 => self.select(SelectionQuery::Lasso(path.clone()), link),
            _ => self.end_drag(link),
        }
    }

    /// What a stroke has drawn stays, and so does a piece where it has got to.
    pub(super) fn end_drag(&mut self, link: &mut SimulationLink) {
        match self.drag.take() {
            Some(Drag::Stroke(_)) => link.send(Request::Hold(false)),
            Some(Drag::Select { .. } | Drag::Lasso(_)) => link.send(self.selection.record()),
            Some(Drag::Line { .. } | Drag::Rectangle { .. } | Drag::Move { .. }) | None => {}
        }
    }

    /// Gives up the first there is of a drag and a paste, or puts a lifted selection down.
    pub(super) fn cancel(&mut self, link: &mut SimulationLink) {
        if let Some(Drag::Move { grabbed, .. }) = &self.drag {
            self.floating.change(PieceChange::Move(grabbed - self.pointer()), link);
        }
        if self.is_dragging() {
            self.end_drag(link);
        } else if self.is_lifted() {
            self.put_down(link);
        } else {
            self.floating.take();
        }
    }

    pub(super) fn edit(&mut self, edit: Edit, link: &mut SimulationLink) {
        self.end_drag(link);
        link.send(Request::Edit(edit));
    }

    /// Ends any drag, and gives the selection that a command is to act on.
    pub(super) fn selected(&mut self, link: &mut SimulationLink) -> Result<Region> {
        self.end_drag(link);
        self.selection.required()
    }

    /// Clears the piece if there is one, leaving what is beneath it alone, and else the selection.
    pub(super) fn clear(&mut self, link: &mut SimulationLink) -> Result<()> {
        self.end_drag(link);
        match self.floating.take() {
            Some(mut piece) if piece.is_lifted() => {
                piece.clip.cells = Cells::default();
                piece.mode = PasteMode::Or;
                self.edit(Edit::PutDown(Box::new(piece)), link);
            }
            Some(_) => {}
            None => self.edit(Edit::ClearInside(self.selection.required()?), link),
        }
        Ok(())
    }

    /// With no piece, it lifts the selection. A piece can be changed while it is being dragged.
    pub(super) fn change_piece(&mut self, change: PieceChange, link: &mut SimulationLink) -> Result<()> {
        match &mut self.drag {
            Some(Drag::Move { is_click, .. }) => *is_click = false,
            _ => self.end_drag(link),
        }
        if self.piece().is_some() {
            self.floating.change(change, link);
        } else {
            self.floating.lift(self.selection.required()?, change, link);
        }
        Ok(())
    }

    /// Advances all but the piece, or else the selection.
    pub(super) fn advance_others(&mut self, link: &mut SimulationLink) -> Result<()> {
        if self.is_lifted() {
            return self.change_piece(PieceChange::AdvanceOthers, link);
        }
        self.end_drag(link);
        let request = match self.piece() {
            Some(_) => Request::OneGeneration,
            None => Request::AdvanceOutside(self.selection.required()?),
        };
        link.send(request);
        Ok(())
    }

    pub(super) fn put_down(&mut self, link: &mut SimulationLink) {
        self.end_drag(link);
        self.floating.put_down(link);
    }

    pub(super) fn put_down_lifted(&mut self, link: &mut SimulationLink) {
        if self.is_lifted() {
            self.put_down(link);
        }
    }

    pub(super) fn fill_at_random(&mut self, density: f64, link: &mut SimulationLink) -> Result<()> {
        let region = self.selected(link)?;
        let seed = self.fill_seeds.bits();
        self.edit(Edit::Fill { region, density, seed, state: self.state, symmetry: self.symmetry.kind }, link);
        Ok(())
    }

    pub(super) fn set_selection(&mut self, rect: Option<Rect>, link: &mut SimulationLink) {
        self.selection.set(rect.map(Region::from), link);
    }

    pub(super) fn deselect(&mut self, link: &mut SimulationLink) {
        self.selection.set(None, link);
    }

    pub(super) fn select(&mut self, query: SelectionQuery, link: &mut SimulationLink) {
        self.reselect(Request::Select(query), link);
    }

    /// It takes up the select tool, so that the object can be dragged at once.
    pub(super) fn select_object(&mut self, cell: Point, link: &mut SimulationLink) {
        if !self.tool.selects() {
            self.tool = Tool::Select;
        }
        self.select(SelectionQuery::Object(cell), link);
    }

    /// Sends a request that the simulation answers with the next selection.
    pub(super) fn reselect(&mut self, request: Request, link: &mut SimulationLink) {
        self.end_drag(link);
        self.selection.ask(request, link);
    }

    /// Makes a clip follow the pointer. Its states are those of `source_rule`.
    pub(super) fn paste(&mut self, clip: &Clip, source_rule: &Rule, link: &mut SimulationLink) {
        self.end_drag(link);
        self.put_down_lifted(link);
        let pointer = self.pointer().clone();
        self.floating.paste(clip, source_rule, &self.rule, &pointer);
    }

    fn pointer(&self) -> &Point {
        self.pointer.as_ref().unwrap_or(&self.view_centre)
    }

    /// What the line or rectangle that is being dragged would draw.
    fn dragged_shape(&self) -> Option<Cells> {
        let shape = match self.drag.as_ref()? {
            Drag::Line { start } => edit::line(start, self.pointer(), self.rule.shape()),
            Drag::Rectangle { corner } => edit::rectangle(corner, self.pointer()),
            _ => return None,
        };
        Some(self.symmetry.completed(&shape))
    }

    fn use_tool(
        &mut self,
        tool: Tool,
        cell: Point,
        cell_pixels: f64,
        link: &mut SimulationLink,
        events: &mut Vec<Event>,
    ) {
        let state = self.state;
        match tool {
            Tool::Pan => {}
            Tool::Label => events.push(Event::EditLabel(cell)),
            Tool::Select | Tool::Lasso => {
                self.selection.show(None);
                self.begin_selecting(cell);
            }
            _ if cell_pixels < LEAST_DRAWING_PIXELS => {
                events.push(Notice::warning("too far out to draw: zoom in until a cell is at least one pixel").into());
            }
            Tool::Draw => {
                let first = cell.clone();
                self.begin_stroke(Ink::Toggle { first, state }, Ink::Like { first: cell, state }, link);
            }
            Tool::Erase => self.begin_stroke(Ink::State(0), Ink::State(0), link),
            Tool::Line => self.drag = Some(Drag::Line { start: cell }),
            Tool::Rectangle => self.drag = Some(Drag::Rectangle { corner: cell }),
            Tool::Flood => {
                let selection = self.region().cloned();
                self.edit(Edit::Flood { cell, state, selection, symmetry: self.symmetry.clone() }, link);
            }
        }
    }

    /// A run waits for the end of the stroke, or the first cells would be dead before the last were drawn.
    fn begin_stroke(&mut self, first_ink: Ink, ink: Ink, link: &mut SimulationLink) {
        let first = self.symmetry.completed(&edit::line(self.pointer(), self.pointer(), self.rule.shape()));
        link.send_together(vec![Request::Hold(true), Request::Edit(Edit::Paint(first, first_ink))]);
        self.drag = Some(Drag::Stroke(ink));
    }

    fn begin_selecting(&mut self, cell: Point) {
        self.drag = match self.tool {
            Tool::Select => Some(Drag::Select { corner: cell }),
            Tool::Lasso => Some(Drag::Lasso(vec![cell])),
            _ => None,
        };
    }
}
