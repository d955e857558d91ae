//! The piece that floats above a document, if one does. The simulation does all to it but move it.

use super::link::SimulationLink;
use crate::base::geometry::Point;
use crate::edit::{Clip, PasteMode, Piece, PieceChange, Region};
use crate::rule::Rule;
use crate::sim::Request;

#[derive(Default)]
pub(super) struct Floating {
    piece: Option<Piece>,
    /// While a paste follows the pointer, the cell at which it last saw it.
    pointer: Option<Point>,
    /// For the next paste. A lifted selection always starts in the mode that destroys nothing.
    paste_mode: PasteMode,
    /// The latest request about the piece.
    awaited: u64,
    /// Counts the changes to the piece.
    revision: u64,
}

impl Floating {
    pub(super) fn piece(&self) -> Option<&Piece> {
        self.piece.as_ref()
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn follows_pointer(&self) -> bool {
        self.pointer.is_some()
    }

    /// Until this holds, nothing may use or change the piece.
    pub(super) fn is_known(&self, link: &SimulationLink) -> bool {
        link.has_handled(self.awaited)
    }

    /// `clip` is in the states of `source_rule`. It is centred on the pointer, and follows it.
    pub(super) fn paste(&mut self, clip: &Clip, source_rule: &Rule, rule: &Rule, pointer: &Point) {
        let centred = clip.moved(&(pointer - &clip.middle()));
        self.set(Piece::pasted(centred, source_rule, rule, self.paste_mode));
        self.pointer = Some(pointer.clone());
    }

    pub(super) fn set(&mut self, piece: Piece) {
        self.piece = Some(piece);
        self.revision += 1;
    }

    pub(super) fn take(&mut self) -> Option<Piece> {
        let piece = self.piece.take()?;
        self.pointer = None;
        self.revision += 1;
        Some(piece)
    }

    pub(super) fn follow(&mut self, pointer: &Point) {
        if let Some(last) = self.pointer.take_if(|last| last != pointer) {
            self.update(|piece| piece.move_by(&(pointer - &last)));
            self.pointer = Some(pointer.clone());
        }
    }

    pub(super) fn set_mode(&mut self, mode: PasteMode) {
        if !self.piece.as_ref().is_some_and(Piece::is_lifted) {
            self.paste_mode = mode;
        }
        self.update(|piece| piece.mode = mode);
    }

    pub(super) fn convert(&mut self, old: &Rule, new: &Rule) {
        self.update(|piece| piece.convert(old, new));
    }

    pub(super) fn lift(&mut self, region: Region, change: PieceChange, link: &mut SimulationLink) {
        self.ask(Request::Lift(region, change), link);
    }

    /// A paste that is moved stops following the pointer.
    pub(super) fn change(&mut self, change: PieceChange, link: &mut SimulationLink) {
        if let PieceChange::Move(offset) = &change {
            self.pointer = None;
            self.update(|piece| piece.move_by(offset));
        } else if let Some(piece) = &self.piece {
            self.ask(Request::ChangePiece(Box::new(piece.clone()), change), link);
        }
    }

    pub(super) fn put_down(&mut self, link: &mut SimulationLink) {
        if let Some(piece) = self.take() {
            self.ask(Request::PutDown(Box::new(piece)), link);
        }
    }

    fn ask(&mut self, request: Request, link: &mut SimulationLink) {
        link.send(request);
        self.awaited = link.last_request();
    }

    fn update(&mut self, change: impl FnOnce(&mut Piece)) {
        if let Some(piece) = &mut self.piece {
            change(piece);
            self.revision += 1;
        }
    }
}
