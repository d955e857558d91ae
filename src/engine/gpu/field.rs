//! The tiles that exist, and the slots that hold them.
//!
//! Every occupied tile *claims* the tiles within [`CORE`](super::layout::CORE) cells of it, and a tile exists while it
//! is claimed. Claims are renewed before a live cell can come within a halo's width of an unclaimed tile. So a tile
//! is all zeros, halo included, both when it is made and when it is dropped, and neither needs any work on its cells.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers;
use super::layout::{HaloLink, OnGrid, state};
use super::reserve::MemoryReserve;
use super::shard::{Shard, SlotShape};
use super::tiling::{TileKey, Tiling};
use super::witness::Witness;
use crate::base::budget;
use crate::base::error::{ErrorKind, Result};
use crate::platform::device::Gpu;

/// Tables are rewritten in runs of slots, which may take in this many that have not changed.
const LONGEST_GAP: u16 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SlotAddress {
    shard: u16,
    slot: u16,
}

pub(super) struct GpuField {
    pub tiling: Tiling,
    pub shards: Vec<Shard>,
    /// The pairs of shards, sender and receiver, that have had a link.
    pub routes: BTreeSet<(usize, usize)>,
    pub slot_shape: SlotShape,
    pub budget: u64,
    pub witness: Witness,
    /// Given up when the cells cannot be read otherwise, and taken again before the field grows.
    pub reading_reserve: Option<MemoryReserve>,
    places: FxHashMap<TileKey, SlotAddress>,
    free: BTreeSet<SlotAddress>,
    claims: FxHashMap<TileKey, u32>,
    /// Tiles that have gained their first claim or lost their last, and may have to be made or dropped.
    pending: FxHashSet<TileKey>,
    pub gpu: Gpu,
}

impl GpuField {
    pub(super) fn new(gpu: Gpu, tiling: Tiling, planes: usize, budget: u64) -> Result<Self> {
        Ok(Self {
            tiling,
            shards: Vec::new(),
            routes: BTreeSet::new(),
            slot_shape: SlotShape { planes, links: tiling.most_borders() },
            budget,
            witness: Witness::new(&gpu)?,
            reading_reserve: None,
            places: FxHashMap::default(),
            free: BTreeSet::new(),
            claims: FxHashMap::default(),
            pending: FxHashSet::default(),
            gpu,
        })
    }

    pub(super) fn tile_count(&self) -> usize {
        self.places.len()
    }

    /// The slots in all shards.
    pub(super) fn capacity(&self) -> usize {
        self.shards.iter().map(Shard::capacity).sum()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.capacity() as u64 * self.slot_shape.bytes()
    }

    /// The part of [`Self::bytes`] that is in slots that no tile needs.
    pub(super) fn spare_bytes(&self) -> u64 {
        self.capacity().saturating_sub(self.claims.len()) as u64 * self.slot_shape.bytes()
    }

    /// Fails if that many tiles are more than the budget holds.
    pub(super) fn check_fits(&self, tiles: u64) -> Result<()> {
        if tiles > self.most_tiles() as u64 {
            return Err(budget::exceeded("the gpu engine", self.budget));
        }
        Ok(())
    }

    /// Records that a tile has gained its first live cell, or lost its last.
    pub(super) fn set_occupied(&mut self, key: TileKey, is_occupied: bool) {
        for near in self.tiling.surroundings(key) {
            let claims = self.claims.entry(near).or_default();
            if is_occupied {
                *claims += 1;
                if *claims == 1 {
                    self.pending.insert(near);
                }
            } else {
                *claims -= 1;
                if *claims == 0 {
                    self.pending.insert(near);
                    self.claims.remove(&near);
                }
            }
        }
    }

    /// Records the states that have been read back from a shard, and updates the claims to match.
    pub(super) fn update_states(&mut self, shard: usize, states: &[u32]) {
        let mut changes = Vec::new();
        for tile in self.shards[shard].tiles() {
            let was_occupied = tile.state & state::OCCUPIED != 0;
            let is_occupied = states[tile.slot as usize] & state::OCCUPIED != 0;
            if is_occupied != was_occupied {
                changes.push((tile.key, is_occupied));
            }
        }
        for (key, is_occupied) in changes {
            self.set_occupied(key, is_occupied);
        }
        self.shards[shard].known_states.copy_from_slice(states);
    }

    /// Finds memory for every claimed tile. On an error the field is still usable.
    pub(super) fn reserve(&mut self) -> Result<()> {
        if self.claims.len() <= self.capacity() {
            return Ok(());
        }
        self.check_fits(self.claims.len() as u64)?;
        if self.reading_reserve.is_none() {
            self.reading_reserve = Some(MemoryReserve::new(&self.gpu)?);
        }
        // Tiles must not take the last of the device either: a round that found no memory would lose the cells.
        let _room_for_rounds = MemoryReserve::new(&self.gpu)?;
        while self.claims.len() > self.capacity() {
            let missing = self.claims.len() - self.capacity();
            let mut spare = self.most_tiles() - self.capacity();
            let mut wanted = missing.max(self.capacity() / 2).min(spare);
            while let Err(error) = self.add_slots(wanted, spare) {
                let was_least_request = wanted == missing && spare == 0;
                if error.kind() != ErrorKind::OutOfMemory || was_least_request {
                    return Err(error);
                }
                // The device is nearly full: ask for less, and copy nothing.
                wanted = missing.max(wanted / 2);
                spare = 0;
            }
        }
        Ok(())
    }

    /// Makes the newly claimed tiles and drops the unclaimed ones, after [`Self::reserve`].
    pub(super) fn apply_claims(&mut self) {
        let mut keys: Vec<_> = std::mem::take(&mut self.pending).into_iter().collect();
        keys.retain(|key| self.claims.contains_key(key) != self.places.contains_key(key));
        // Dropped tiles first, for their slots. The rest in order, so that few links cross between shards.
        keys.sort_by_cached_key(|key| (self.claims.contains_key(key), *key));
        for &key in &keys {
            if let Some(place) = self.places.remove(&key) {
                self.shards[usize::from(place.shard)].keys[usize::from(place.slot)] = None;
                self.free.insert(place);
            } else {
                let place = self.free.pop_first().expect("slots were reserved");
                self.shards[usize::from(place.shard)].keys[usize::from(place.slot)] = Some(key);
                self.places.insert(key, place);
            }
        }

        let affected = keys.iter().flat_map(|&key| self.tiling.surroundings(key));
        let mut stale: Vec<_> = affected.filter_map(|key| self.places.get(&key).copied()).collect();
        stale.sort_unstable();
        for run in stale.chunk_by(|a, b| a.shard == b.shard && b.slot - a.slot <= LONGEST_GAP) {
            self.write_tables(run[0].shard.into(), run[0].slot.into(), run[run.len() - 1].slot.into());
        }
    }

    fn most_tiles(&self) -> usize {
        usize::try_from(self.budget / self.slot_shape.bytes()).unwrap_or(usize::MAX)
    }

    /// Adds up to `wanted` slots: to the last shard if a larger copy of it takes at most `spare`, or else in a new one.
    fn add_slots(&mut self, wanted: usize, spare: usize) -> Result<()> {
        let most = self.slot_shape.most_in_shard(&self.gpu);
        let grown = |shard: &Shard| (shard.capacity() + wanted).min(most);
        let smaller = self.shards.last().filter(|last| last.capacity() < most && grown(last) <= spare);
        let first = smaller.map_or(0, Shard::capacity);
        let capacity = (first + wanted).min(most);
        let index = if smaller.is_some() { self.shards.len() - 1 } else { self.shards.len() };
        let number = u16::try_from(index).map_err(|_| budget::exceeded("the gpu engine", self.budget))?;
        let shard = Shard::new(&self.gpu, &self.witness, capacity, self.slot_shape, smaller)?;
        self.shards.truncate(index);
        self.shards.push(shard);
        self.free.extend((first..capacity).map(|slot| SlotAddress { shard: number, slot: slot as u16 }));
        Ok(())
    }

    /// Uploads the shape and the neighbours of the tiles in a run of slots.
    fn write_tables(&mut self, index: usize, first: usize, last: usize) {
        let shard = &self.shards[index];
        let keys = &shard.keys[first..=last];
        let mut on_grid: Vec<OnGrid> = vec![[0; 4]; keys.len()];
        let mut links = vec![HaloLink::default(); keys.len() * self.slot_shape.links];
        for (tile, &key) in keys.iter().enumerate() {
            let Some(key) = key else { continue };
            on_grid[tile] = self.tiling.on_grid(key);
            let links = &mut links[tile * self.slot_shape.links..][..self.slot_shape.links];
            for (index_in_tile, border) in self.tiling.borders(key).into_iter().enumerate() {
                if let Some(place) = self.places.get(&border.receiver) {
                    self.routes.insert((index, place.shard.into()));
                    links[index_in_tile] = HaloLink {
                        receiver: [place.slot, place.shard],
                        source: border.source,
                        destination: border.destination,
                        size: border.size,
                    };
                }
            }
        }
        buffers::write(&self.gpu, &shard.on_grid, first, &on_grid);
        buffers::write(&self.gpu, &shard.links, first * self.slot_shape.links, &links);
    }
}
