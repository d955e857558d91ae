//! Any rule at all as a binary decision diagram, for the portable path, which has only gates.
//!
//! Each node of the diagram selects between two earlier nodes by one of the nine cells, which is one gate. The
//! gates are interpreted, but each works on 4,096 cells, so the interpreter costs little.

use rustc_hash::FxHashMap;

use super::gates::Gates;
use super::lanes::{Block, Lanes};
use super::logic::{Digest, Logic};
use super::portable::Portable;
use super::window;
use crate::rule::Transition;

/// Node 0 is always dead, and node 1 always alive.
const CONSTANT_NODES: usize = 2;

#[derive(Clone)]
pub(super) struct Circuit {
    phases: [BitDiagram; 2],
    /// Scratch space: eight vectors of output for each node.
    values: Vec<[Block; 8]>,
}

#[derive(Clone)]
struct BitDiagram {
    /// A neighbourhood bit, and the gates that select by it, as `[if dead, if alive]`. Nodes are numbered in order.
    layers: Vec<(usize, Vec<[u8; 2]>)>,
    output: u8,
    nodes: usize,
}

impl Circuit {
    pub(super) fn new(phases: [Transition; 2]) -> Self {
        let phases = phases.map(BitDiagram::small);
        let mut values = vec![[Block::default(); 8]; phases[0].nodes.max(phases[1].nodes)];
        values[1] = [Block([u64::MAX; 8]); 8];
        Self { phases, values }
    }
}

impl BitDiagram {
    /// The order of the cells decides a diagram's size, so this swaps pairs of them while that helps.
    fn small(transition: Transition) -> Self {
        let mut order: [usize; 9] = std::array::from_fn(|bit| bit);
        let mut best = Self::ordered(transition, order);
        loop {
            let nodes_before = best.nodes;
            for a in 0..9 {
                for b in 0..a {
                    let mut swapped = order;
                    swapped.swap(a, b);
                    let candidate = Self::ordered(transition, swapped);
                    if candidate.nodes < best.nodes {
                        best = candidate;
                        order = swapped;
                    }
                }
            }
            if best.nodes == nodes_before {
                return best;
            }
        }
    }

    /// Halves the truth table once for each cell, sharing equal gates. Nine cells never need 256 nodes.
    fn ordered(transition: Transition, order: [usize; 9]) -> Self {
        // The node that gives the outcome, for each state of the cells that have no layer yet.
        let mut table = Vec::with_capacity(Transition::NEIGHBORHOODS);
        for index in 0..Transition::NEIGHBORHOODS {
            let neighborhood: usize = (0..9).map(|place| (index >> place & 1) << order[place]).sum();
            table.push(u8::from(transition.next(neighborhood)));
        }

        let mut layers = Vec::new();
        let mut nodes = CONSTANT_NODES;
        for bit in order {
            let mut gates = Vec::new();
            let mut node_by_inputs = FxHashMap::default();
            let mut halved = Vec::with_capacity(table.len() / 2);
            for &[if_dead, if_alive] in table.as_chunks().0 {
                if if_dead == if_alive {
                    halved.push(if_dead);
                    continue;
                }
                let new_node = nodes as u8;
                let node = *node_by_inputs.entry([if_dead, if_alive]).or_insert(new_node);
                if node == new_node {
                    gates.push([if_dead, if_alive]);
                    nodes += 1;
                }
                halved.push(node);
            }
            layers.push((bit, gates));
            table = halved;
        }
        Self { layers, output: table[0], nodes }
    }
}

impl Logic for Circuit {
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        [west, center, east]
    }

    #[inline(always)]
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], is_odd: bool) -> [V; 8] {
        let diagram = &self.phases[usize::from(is_odd)];
        let values = &mut self.values[..];
        let mut node = CONSTANT_NODES;
        let mut cells = [V::splat(0); 8];
        for (bit, gates) in &diagram.layers {
            for row in 0..8 {
                cells[row] = rows[row + 2 - bit / 3][2 - bit % 3];
            }
            for &[if_dead, if_alive] in gates {
                let (earlier, later) = values.split_at_mut(node);
                let if_dead = &earlier[usize::from(if_dead)];
                let if_alive = &earlier[usize::from(if_alive)];
                for row in 0..8 {
                    later[0][row].0 = cells[row].select(V::load(&if_alive[row].0), V::load(&if_dead[row].0)).words();
                }
                node += 1;
            }
        }
        for row in 0..8 {
            cells[row] = V::load(&values[usize::from(diagram.output)][row].0);
        }
        cells
    }

    /// The gates are interpreted, so each takes a whole generation of the window at once.
    #[inline(always)]
    fn advance<V: Lanes>(&mut self, cells: [V; 8], generations: u32, is_odd: bool) -> [V; 8] {
        let mut cells = cells.map(|vector| Portable::load(&vector.words()));
        for generation in 0..generations {
            let mut rows = [[cells[0]; 3]; 10];
            for vector in 0..8 {
                rows[vector + 1] = window::digest::<_, Self>(cells[vector]);
            }
            [rows[0], rows[9]] = window::outer_rows(rows[1], rows[8]);
            cells = self.next(&rows, is_odd ^ (generation % 2 == 1));
        }
        cells.map(|vector| V::load(&vector.words()))
    }
}
