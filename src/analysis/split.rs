//! Taking pseudo-objects apart, as Catagolue does.
//!
//! Cells that touch, or that give birth to each other, form an *island*. Two islands belong to one object only if one
//! needs the other to crowd out a birth. So a bi-block is two blocks, while a block on a table stays whole.

use rustc_hash::FxHashMap;

use super::orbit::{Cell, Orbit, Physics};
use super::run::poll;
use crate::base::error::Result;
use crate::platform::control::Control;
use crate::rule::Transition;

/// Bounds the search for the finest split, in crowds looked at. Past it the split is valid, but maybe coarser.
const EFFORT: usize = 1 << 20;
const MOST_CHOICES: usize = 256;

/// The first phase of each part, where there are as many parts as can each run alone.
pub(super) fn split(orbit: &Orbit, physics: &Physics, control: &Control) -> Result<Vec<Vec<Cell>>> {
    // Cells are numbered through all the phases.
    let mut islands = Groups::new(orbit.phases.iter().map(Vec::len).sum());
    let mut crowds = Vec::new();
    let mut first_cell = 0;
    for (age, phase) in orbit.phases.iter().enumerate() {
        poll(control)?;
        let (next, next_first, (dx, dy)) = match orbit.phases.get(age + 1) {
            Some(next) => (next, first_cell + phase.len(), (0, 0)),
            None => (&orbit.phases[0], 0, (orbit.motion.dx, orbit.motion.dy)),
        };
        let influences = (first_cell..)
            .zip(phase)
            .flat_map(|(number, &cell)| physics.influence(cell).map(move |(site, bit)| (site, number, bit)));
        let mut influences: Vec<_> = influences.collect();
        influences.sort_unstable();
        for around in influences.chunk_by(|a, b| a.0 == b.0) {
            let ((x, y), number, _) = around[0];
            let child = next.binary_search(&(x - dx, y - dy)).ok().map(|index| next_first + index);
            if child.is_some() || around.iter().any(|&(.., bit)| bit == Transition::CENTER) {
                around.iter().map(|&(_, other, _)| other).chain(child).for_each(|other| islands.join(number, other));
            } else if around.iter().any(|&(_, other, _)| islands.root(other) != islands.root(number)) {
                let members = around.iter().map(|&(_, number, bit)| (number, bit)).collect();
                crowds.push(Crowd { transition: &physics.phases[age % 2], members });
            }
        }
        first_cell += phase.len();
    }

    // Every island has cells in the first phase. Number the islands afresh, so that groupings are small to copy.
    let mut numbers = FxHashMap::default();
    let mut island_of = |cell| {
        let fresh = numbers.len();
        *numbers.entry(islands.root(cell)).or_insert(fresh)
    };
    let first_phase: Vec<_> = (0..orbit.phases[0].len()).map(&mut island_of).collect();
    crowds.iter_mut().flat_map(|crowd| &mut crowd.members).for_each(|(member, _)| *member = island_of(*member));
    crowds.retain(|crowd| crowd.members.iter().any(|member| member.0 != crowd.members[0].0));

    let mut choices = (EFFORT / (crowds.len() + 1)).min(MOST_CHOICES);
    let mut groups = finest(Groups::new(numbers.len()), &crowds, &mut choices);
    let mut parts = vec![Vec::new(); numbers.len()];
    first_phase.into_iter().zip(&orbit.phases[0]).for_each(|(island, &cell)| parts[groups.root(island)].push(cell));
    parts.retain(|part| !part.is_empty());
    Ok(parts)
}

/// The live neighbours of a site that stays dead: whose each is, and its bit in the neighbourhood.
struct Crowd<'a> {
    transition: &'a Transition,
    members: Vec<(usize, usize)>,
}

impl Crowd<'_> {
    /// A group that alone would cause a birth here, and the groups that it could join to prevent that.
    fn need(&self, groups: &mut Groups) -> Option<(usize, Vec<usize>)> {
        let mut shares: Vec<_> = self.members.iter().map(|&(island, bit)| (groups.root(island), bit)).collect();
        shares.sort_unstable();
        let by_group = shares.chunk_by(|a, b| a.0 == b.0);
        let needy = by_group.clone().find(|cells| self.transition.next(cells.iter().map(|&(_, bit)| bit).sum()))?[0].0;
        Some((needy, by_group.map(|cells| cells[0].0).filter(|&group| group != needy).collect()))
    }
}

/// Joins as few groups as it takes to meet every need, trying each partner where there is a choice.
fn finest(mut groups: Groups, crowds: &[Crowd<'_>], choices: &mut usize) -> Groups {
    let open = loop {
        let (count, mut open) = (groups.count, None);
        for crowd in crowds {
            match crowd.need(&mut groups) {
                Some((needy, partners)) if partners.len() == 1 || *choices == 0 => groups.join(needy, partners[0]),
                need => open = open.or(need),
            }
        }
        if groups.count == count {
            break open;
        }
    };
    let Some((needy, partners)) = open else { return groups };
    *choices -= 1;
    let outcomes = partners.into_iter().map(|partner| {
        let mut trial = groups.clone();
        trial.join(needy, partner);
        finest(trial, crowds, choices)
    });
    outcomes.max_by_key(|outcome| outcome.count).unwrap_or(groups)
}

/// Disjoint sets of the numbers below some count.
#[derive(Clone)]
struct Groups {
    parents: Vec<usize>,
    count: usize,
}

impl Groups {
    fn new(count: usize) -> Self {
        Self { parents: (0..count).collect(), count }
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.count -= usize::from(a != b);
        self.parents[a.max(b)] = a.min(b);
    }
}
