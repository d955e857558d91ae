//! The selected rectangle. It lives here, and each edit carries it to the simulation.

use super::link::SimulationLink;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::sim::Request;

#[derive(Default)]
pub(super) struct Selection {
    rect: Option<Rect>,
    /// The latest request that the simulation answers with a selection, such as an undo.
    awaited: u64,
}

impl Selection {
    pub(super) fn rect(&self) -> Option<&Rect> {
        self.rect.as_ref()
    }

    pub(super) fn required(&self) -> Result<Rect> {
        self.rect.clone().ok_or_else(|| Error::invalid("nothing is selected: drag with the select tool, or select all"))
    }

    /// Until this holds, nothing may use or change the selection.
    pub(super) fn is_known(&self, link: &SimulationLink) -> bool {
        link.has_handled(self.awaited)
    }

    /// Changes it on this side alone, as a drag or the simulation's answer does.
    pub(super) fn show(&mut self, rect: Option<Rect>) {
        self.rect = rect;
    }

    /// Changes it, and has it stored with the undo steps to come.
    pub(super) fn set(&mut self, rect: Option<Rect>, link: &mut SimulationLink) {
        self.rect = rect;
        link.send(self.record());
    }

    pub(super) fn record(&self) -> Request {
        Request::RecordSelection(self.rect.clone())
    }

    /// Sends a request whose answer will replace the selection.
    pub(super) fn ask(&mut self, request: Request, link: &mut SimulationLink) {
        link.send(request);
        self.awaited = link.last_request();
    }
}
