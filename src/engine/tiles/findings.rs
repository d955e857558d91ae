//! What one thread finds out during a round, for the next.

use super::field::{MISSING, TileField};
use super::layout::{BandChanges, BandSet};
use super::memo::{Sighting, VisitCounts};
use super::wakes::WakeSet;
use crate::base::error::Result;

#[derive(Default)]
pub(super) struct RoundFindings {
    pub woken: WakeSet,
    /// Tiles that changed in sight of a missing neighbour.
    beside_missing: Vec<(u32, BandChanges)>,
    /// Edge tiles of a torus, with the bands that changed.
    pub changed_edges: Vec<(u32, BandSet)>,
    pub sightings: Vec<Sighting>,
    pub counts: VisitCounts,
}

impl RoundFindings {
    /// Wakes the bands that a tile's changes can reach, in it and in its neighbours.
    #[inline(always)]
    pub(super) fn wake(&mut self, tile: u32, neighbors: &[u32; 8], changes: BandChanges) {
        if changes.anywhere == 0 {
            return;
        }
        self.woken.wake(tile, changes.reach());
        self.woken.wake_each(*neighbors, changes.reach_in_neighbors());
        if self.woken.remove(MISSING) {
            self.beside_missing.push((tile, changes));
        }
    }

    pub(super) fn absorb(&mut self, other: &mut Self) {
        self.woken.absorb(&mut other.woken);
        self.beside_missing.append(&mut other.beside_missing);
        self.changed_edges.append(&mut other.changed_edges);
        self.sightings.append(&mut other.sightings);
        let VisitCounts { recalled, stepped, stepped_bands } = std::mem::take(&mut other.counts);
        self.counts.recalled += recalled;
        self.counts.stepped += stepped;
        self.counts.stepped_bands += stepped_bands;
    }

    /// Forgets a round that will not be finished, but for its wakes, which do no harm.
    pub(super) fn discard(&mut self) {
        *self = Self { woken: std::mem::take(&mut self.woken), ..Self::default() };
    }

    /// Roughly the most tiles that [`Self::spread`] will make.
    pub(super) fn most_missing(&self) -> usize {
        8 * (self.beside_missing.len() + self.changed_edges.len())
    }

    /// Makes and wakes the tiles that see a change but have no link to it: missing ones, and those across an edge.
    pub(super) fn spread(&mut self, field: &mut TileField) -> Result<()> {
        // Both lists are emptied even if there is an error.
        let changed_edges = self.changed_edges.drain(..);
        for (tile, changes) in self.beside_missing.drain(..) {
            field.make_neighbors(tile, changes, &mut self.woken)?;
        }
        for (tile, bands) in changed_edges {
            field.copy_ghosts(tile, bands, &mut self.woken)?;
        }
        Ok(())
    }
}
