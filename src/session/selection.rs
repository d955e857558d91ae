//! The selected region. It lives here, and each edit carries it to the simulation.

use super::link::SimulationLink;
use crate::base::error::{Error, Result};
use crate::edit::Region;
use crate::sim::Request;

#[derive(Default)]
pub(super) struct Selection {
    region: Option<Region>,
    /// The latest request that the simulation answers with a selection, such as an undo.
    awaited: u64,
}

impl Selection {
    pub(super) fn region(&self) -> Option<&Region> {
        self.region.as_ref()
    }

    pub(super) fn required(&self) -> Result<Region> {
        self.region
            .clone()
            .ok_or_else(|| Error::invalid("nothing is selected: drag with the select tool, or select all"))
    }

    /// Until this holds, nothing may use or change the selection.
    pub(super) fn is_known(&self, link: &SimulationLink) -> bool {
        link.has_handled(self.awaited)
    }

    /// Changes it on this side alone, as a drag or the simulation's answer does.
    pub(super) fn show(&mut self, region: Option<Region>) {
        self.region = region;
    }

    /// Changes it, and has it stored with the undo steps to come.
    pub(super) fn set(&mut self, region: Option<Region>, link: &mut SimulationLink) {
        self.region = region;
        link.send(self.record());
    }

    pub(super) fn record(&self) -> Request {
        Request::RecordSelection(self.region.clone())
    }

    /// Sends a request whose answer will replace the selection.
    pub(super) fn ask(&mut self, request: Request, link: &mut SimulationLink) {
        link.send(request);
        self.awaited = link.last_request();
    }
}
