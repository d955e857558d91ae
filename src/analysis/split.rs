//! Taking pseudo-objects apart, as Catagolue does.
//!
//! Cells that touch, or that give birth to each other, form an *island*. Two islands belong to one object only if one
//! needs the other to prevent a birth. So a bi-block is two blocks, while a block on a table stays whole. A dying
//! cell causes no birth, but is part of the island that it touches.

use rustc_hash::FxHashMap;

use super::cell_rule::{Cell, CellRule, StateCell};
use super::orbit::Orbit;
use crate::base::error::Result;
use crate::platform::control::Control;
use crate::rule::Transition;

/// Bounds the search for the finest split, in shared sites looked at. Past it the split is valid, but maybe coarser.
const MOST_SITE_VISITS: usize = 1 << 20;
const MOST_CHOICES: usize = 256;

/// The first phase of each part, where there are as many parts as can each run alone.
pub(super) fn split(orbit: &Orbit, rule: &CellRule, control: &Control) -> Result<Vec<Vec<StateCell>>> {
    split_wrapped(orbit, |site| site, rule, control)
}

/// As [`split`], on a surface where `wrap` gives the cell that a position stands for.
pub(super) fn split_wrapped(
    orbit: &Orbit,
    wrap: impl Fn(Cell) -> Cell,
    rule: &CellRule,
    control: &Control,
) -> Result<Vec<Vec<StateCell>>> {
    let (mut cell_sets, mut sites) = find_islands(orbit, wrap, rule, control)?;

    // Number the islands from 0, so that groupings of them are small to copy. Each has cells in the first phase.
    let first_phase = &orbit.phases[0];
    let mut island_by_root = FxHashMap::default();
    let mut first_phase_islands = Vec::new();
    for cell in 0..first_phase.len() {
        let unused = island_by_root.len();
        first_phase_islands.push(*island_by_root.entry(cell_sets.root(cell)).or_insert(unused));
    }
    for site in &mut sites {
        for neighbor in &mut site.neighbors {
            neighbor.owner = island_by_root[&cell_sets.root(neighbor.owner)];
        }
    }
    sites.retain(|site| site.neighbors.iter().any(|neighbor| neighbor.owner != site.neighbors[0].owner));

    let islands = island_by_root.len();
    let mut choices_left = (MOST_SITE_VISITS / (sites.len() + 1)).min(MOST_CHOICES);
    let mut groups = finest_grouping(DisjointSets::new(islands), &sites, &mut choices_left);
    let mut parts = vec![Vec::new(); islands];
    for (&cell, island) in first_phase.iter().zip(first_phase_islands) {
        parts[groups.root(island)].push(cell);
    }
    parts.retain(|part| !part.is_empty());
    Ok(parts)
}

/// Numbers the cells through all the phases and joins those of each island. Also returns the dead sites that may lie
/// between islands.
fn find_islands<'a>(
    orbit: &Orbit,
    wrap: impl Fn(Cell) -> Cell,
    rule: &'a CellRule,
    control: &Control,
) -> Result<(DisjointSets, Vec<SharedSite<'a>>)> {
    let mut islands = DisjointSets::new(orbit.phases.iter().map(Vec::len).sum());
    let mut sites = Vec::new();
    let mut first_number = 0;
    for (age, phase) in orbit.phases.iter().enumerate() {
        control.check()?;
        // The last phase is followed by the first, moved by one period's distance.
        let (next, next_first_number, (dx, dy)) = match orbit.phases.get(age + 1) {
            Some(next) => (next, first_number + phase.len(), (0, 0)),
            None => (&orbit.phases[0], 0, (orbit.motion.dx, orbit.motion.dy)),
        };
        let mut influences = Vec::with_capacity(rule.neighborhood.len() * phase.len());
        for &((dx, dy), bit) in &rule.neighborhood {
            for (owner, &((x, y), state)) in (first_number..).zip(phase) {
                let neighbor = SiteNeighbor { owner, bit: bit as u16, is_alive: state == 1 };
                influences.push((wrap((x - dx, y - dy)), neighbor));
            }
        }
        // Each neighbour in turn gives a run that is already in order, which the stable sort only has to merge.
        influences.sort_by_key(|&(site, _)| site);

        for around_site in influences.chunk_by(|a, b| a.0 == b.0) {
            let ((x, y), first) = around_site[0];
            let neighbors = around_site.iter().map(|&(_, neighbor)| neighbor);
            let is_occupied = neighbors.clone().any(|neighbor| usize::from(neighbor.bit) == Transition::CENTER);
            let index_in_next = next.binary_search_by_key(&wrap((x - dx, y - dy)), |&(cell, _)| cell).ok();
            if is_occupied || index_in_next.is_some() {
                for neighbor in neighbors {
                    islands.join(first.owner, neighbor.owner);
                }
                if let Some(index) = index_in_next {
                    islands.join(first.owner, next_first_number + index);
                }
            } else if neighbors.clone().any(|neighbor| islands.root(neighbor.owner) != islands.root(first.owner)) {
                sites.push(SharedSite { transition: &rule.phases[age % 2], neighbors: neighbors.collect() });
            }
        }
        first_number += phase.len();
    }
    Ok((islands, sites))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SiteNeighbor {
    /// The number of its cell, or later of its island or group.
    owner: usize,
    /// Its bit in the site's neighbourhood.
    bit: u16,
    is_alive: bool,
}

/// A site that stays dead, and has neighbours in more than one island.
struct SharedSite<'a> {
    transition: &'a Transition,
    neighbors: Vec<SiteNeighbor>,
}

/// A group that alone would cause a birth, and the groups that it could join to prevent that.
struct UnwantedBirth {
    group: usize,
    partners: Vec<usize>,
}

impl SharedSite<'_> {
    fn unwanted_birth(&self, groups: &mut DisjointSets) -> Option<UnwantedBirth> {
        let mut neighbors = self.neighbors.clone();
        for neighbor in &mut neighbors {
            neighbor.owner = groups.root(neighbor.owner);
        }
        neighbors.sort_unstable();
        let by_group = neighbors.chunk_by(|a, b| a.owner == b.owner);
        let causes_birth = |cells: &&[SiteNeighbor]| {
            self.transition.next(cells.iter().filter(|cell| cell.is_alive).map(|cell| usize::from(cell.bit)).sum())
        };
        let group = by_group.clone().find(causes_birth)?[0].owner;
        let partners = by_group.map(|cells| cells[0].owner).filter(|&other| other != group).collect();
        Some(UnwantedBirth { group, partners })
    }
}

/// Joins as few groups as it takes to prevent every birth, trying each partner where there is a choice.
fn finest_grouping(mut groups: DisjointSets, sites: &[SharedSite<'_>], choices_left: &mut usize) -> DisjointSets {
    let Some(birth) = make_forced_joins(&mut groups, sites, *choices_left > 0) else { return groups };
    *choices_left -= 1;
    let mut finest: Option<DisjointSets> = None;
    for partner in birth.partners {
        let mut trial = groups.clone();
        trial.join(birth.group, partner);
        let outcome = finest_grouping(trial, sites, choices_left);
        if finest.as_ref().is_none_or(|finest| outcome.count >= finest.count) {
            finest = Some(outcome);
        }
    }
    finest.unwrap_or(groups)
}

/// Makes every join about which there is no choice, and returns the first birth that is left.
fn make_forced_joins(groups: &mut DisjointSets, sites: &[SharedSite<'_>], may_choose: bool) -> Option<UnwantedBirth> {
    loop {
        let count_before = groups.count;
        let mut undecided = None;
        for site in sites {
            let Some(birth) = site.unwanted_birth(groups) else { continue };
            if birth.partners.len() == 1 || !may_choose {
                groups.join(birth.group, birth.partners[0]);
            } else if undecided.is_none() {
                undecided = Some(birth);
            }
        }
        if groups.count == count_before {
            return undecided;
        }
    }
}

/// Union-find over the numbers from 0. A set's root is its least member.
#[derive(Clone)]
pub(super) struct DisjointSets {
    parents: Vec<usize>,
    /// The number of sets.
    count: usize,
}

impl DisjointSets {
    pub(super) fn new(count: usize) -> Self {
        Self { parents: (0..count).collect(), count }
    }

    pub(super) fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let a = self.root(a);
        let b = self.root(b);
        if a != b {
            self.parents[a.max(b)] = a.min(b);
            self.count -= 1;
        }
    }
}
