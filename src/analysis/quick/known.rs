//! Clusters of cells whose orbits and parts have been worked out.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::analysis::apgcode::ApgcodeEncoder;
use crate::analysis::cell_rule::{CellRule, StateCell, cells_in, moved, positions};
use crate::analysis::census::{Census, CensusRow, sort_rows};
use crate::analysis::escape;
use crate::analysis::orbit::{Object, Orbit, OrbitFinder};
use crate::analysis::run::Time;
use crate::analysis::separate::{Ash, INTERACTION_RANGE};
use crate::analysis::split::DisjointSets;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::pattern::{Pattern, StateTree};
use crate::platform::control::Control;
use crate::rule::Rule;

/// A cluster with a longer period is taken to have none.
pub(super) const LONGEST_PERIOD: u64 = 60;
/// Once the clusters have this many cells in all their phases, they are forgotten.
const MOST_CELLS: usize = 1 << 19;

pub(super) struct KnownClusters {
    rule: Rule,
    pub cell_rule: CellRule,
    pub encoder: ApgcodeEncoder,
    /// By the sorted cells, relative to the first. `None` for a cluster that does not return.
    orbits: FxHashMap<Vec<StateCell>, Option<Arc<Orbit>>>,
    /// The census of one of those orbits at the origin, by its address.
    parts: FxHashMap<usize, Vec<CensusRow>>,
    cell_count: usize,
}

impl KnownClusters {
    /// `None` unless the rule has a census, on the unbounded plane and with a steady background.
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        let cell_rule = CellRule::of(rule).filter(|cell_rule| cell_rule.period_unit() == 1 && rule.grid().is_none())?;
        let encoder = ApgcodeEncoder::new(rule, &cell_rule);
        Some(Self {
            rule: rule.clone(),
            cell_rule,
            encoder,
            orbits: FxHashMap::default(),
            parts: FxHashMap::default(),
            cell_count: 0,
        })
    }

    /// Whether it is for that rule, and has room to learn more.
    pub(super) fn can_serve(&self, rule: &Rule) -> bool {
        self.rule == *rule && self.cell_count < MOST_CELLS
    }

    /// The cells at `time` as objects that never disturb each other, if that can be shown.
    ///
    /// Running a cluster alone is costly, and most are passing chaos. So an unknown one is only noted in `seen`, and
    /// is learnt when it comes up again.
    pub(super) fn ash_of(
        &mut self,
        tree: &StateTree,
        time: Time,
        seen: &mut FxHashSet<u64>,
        control: &Control,
    ) -> Result<Option<Ash>> {
        let mut objects = Vec::new();
        let mut is_all_known = true;
        let mut shape = Vec::new();
        for cluster in sorted_by_cluster(cells_in(tree)?).chunk_by(|a, b| a.0 == b.0) {
            let (_, ((left, top), _)) = cluster[0];
            shape.clear();
            shape.extend(cluster.iter().map(|&(_, cell)| moved(cell, (-left, -top))));
            let has_come_up_before = || !seen.insert(FxBuildHasher.hash_one(&shape));
            let orbit = self.orbit_of(&shape, control, has_come_up_before)?;
            match orbit {
                Some(orbit) => objects.push(Object { orbit, origin: (left, top) }),
                None => is_all_known = false,
            }
        }
        let is_settled = is_all_known
            && self.join_neighbors(&mut objects, control)?
            && escape::find_interaction(&objects, escape::FOR_EVER, &self.cell_rule, control)?.is_none();
        Ok(is_settled.then(|| Ash { found: time, objects, ..Ash::default() }))
    }

    /// Makes one object of any that stay put and come near each other in some phase. Returns whether each such group
    /// still returns.
    fn join_neighbors(&mut self, objects: &mut Vec<Object>, control: &Control) -> Result<bool> {
        while let Some((first, second)) = find_neighbors(objects) {
            let pair = [objects.swap_remove(second), objects.swap_remove(first)];
            let mut cells: Vec<_> = pair.iter().flat_map(|object| object.cells_at(0)).collect();
            cells.sort_unstable();
            let ((left, top), _) = cells[0];
            let shape: Vec<_> = cells.into_iter().map(|cell| moved(cell, (-left, -top))).collect();
            let Some(orbit) = self.orbit_of(&shape, control, || true)? else { return Ok(false) };
            objects.push(Object { orbit, origin: (left, top) });
        }
        Ok(true)
    }

    /// `None` if the cluster does not return, or is unknown and not worth learning.
    fn orbit_of(
        &mut self,
        shape: &[StateCell],
        control: &Control,
        is_worth_learning: impl FnOnce() -> bool,
    ) -> Result<Option<Arc<Orbit>>> {
        if let Some(orbit) = self.orbits.get(shape) {
            return Ok(orbit.clone());
        }
        if !is_worth_learning() {
            return Ok(None);
        }
        let object = OrbitFinder::new(&self.cell_rule, control).object(shape, LONGEST_PERIOD)?;
        let orbit = object.map(|object| object.orbit);
        self.cell_count += shape.len() * (1 + orbit.as_ref().map_or(0, |orbit| 2 * orbit.phases.len()));
        self.orbits.insert(shape.to_vec(), orbit.clone());
        Ok(orbit)
    }

    /// Of ash that [`Self::ash_of`] has found in `pattern` or in a later generation of it.
    pub(super) fn census(&mut self, ash: &Ash, pattern: &Pattern, control: &Control) -> Result<Census> {
        let mut finder = OrbitFinder::new(&self.cell_rule, control);
        let found = &pattern.generation - Time::from(pattern.generation.bit(0)) + ash.found;
        let anchor = pattern.cells.anchor.clone();
        let mut census = Census::take(&Ash::default(), found, anchor, None, &self.encoder, &mut finder)?;
        for Object { orbit, origin } in &ash.objects {
            let parts = match self.parts.entry(Arc::as_ptr(orbit).addr()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let alone =
                        Ash { objects: vec![Object { orbit: Arc::clone(orbit), origin: (0, 0) }], ..Ash::default() };
                    let found = census.found.clone();
                    unknown
                        .insert(Census::take(&alone, found, Point::default(), None, &self.encoder, &mut finder)?.rows)
                }
            };
            for part in parts.iter() {
                add_row(&mut census.rows, part, *origin);
            }
        }
        sort_rows(&mut census.rows);
        Ok(census)
    }
}

/// Adds the objects of `added`, moved by `(dx, dy)`, to the row for their code.
fn add_row(rows: &mut Vec<CensusRow>, added: &CensusRow, (dx, dy): (i64, i64)) {
    let placed = added
        .objects
        .iter()
        .map(|Object { orbit, origin: (x, y) }| Object { orbit: Arc::clone(orbit), origin: (x + dx, y + dy) });
    match rows.iter_mut().find(|row| row.apgcode == added.apgcode) {
        Some(row) => row.objects.extend(placed),
        None => rows.push(CensusRow { apgcode: added.apgcode.clone(), name: added.name, objects: placed.collect() }),
    }
}

/// Each cell after the number of its cluster, in order. Cells of different clusters have no neighbour in common.
fn sorted_by_cluster(mut cells: Vec<StateCell>) -> Vec<(usize, StateCell)> {
    cells.sort_unstable();
    let mut clusters = DisjointSets::new(cells.len());
    for (index, &((x, y), _)) in cells.iter().enumerate() {
        for (earlier, &((earlier_x, earlier_y), _)) in cells[..index].iter().enumerate().rev() {
            if x - earlier_x > INTERACTION_RANGE {
                break;
            }
            if (y - earlier_y).abs() <= INTERACTION_RANGE {
                clusters.join(index, earlier);
            }
        }
    }
    let mut numbered: Vec<_> =
        cells.into_iter().enumerate().map(|(index, cell)| (clusters.root(index), cell)).collect();
    numbered.sort_by_key(|&(cluster, _)| cluster);
    numbered
}

/// The indices, in order, of two objects that stay put and whose envelopes have a neighbour in common.
fn find_neighbors(objects: &[Object]) -> Option<(usize, usize)> {
    for (index, oscillator) in objects.iter().enumerate() {
        if oscillator.orbit.motion.period == 1 || oscillator.orbit.motion.moves() {
            continue;
        }
        let surroundings = oscillator.area().grown(INTERACTION_RANGE);
        for (other_index, other) in objects.iter().enumerate() {
            let may_be_near = other_index != index && surroundings.intersection(other.area()).is_some();
            if may_be_near && !other.orbit.motion.moves() && are_envelopes_near(oscillator, other) {
                return Some((index.min(other_index), index.max(other_index)));
            }
        }
    }
    None
}

fn are_envelopes_near(first: &Object, second: &Object) -> bool {
    let (dx, dy) = (second.origin.0 - first.origin.0, second.origin.1 - first.origin.1);
    positions(first.orbit.phases.iter().flatten()).any(|(x, y)| {
        positions(second.orbit.phases.iter().flatten())
            .any(|(other_x, other_y)| (other_x + dx - x).abs().max((other_y + dy - y).abs()) <= INTERACTION_RANGE)
    })
}
