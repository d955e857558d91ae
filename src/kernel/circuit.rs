//! Any rule at all by its decision diagram, for the portable path, which has only gates.
//!
//! The gates are interpreted, but each works on 4,096 cells, so the interpreter costs little.

use super::bit_diagram::BitDiagram;
use super::gates::Gates;
use super::lanes::{Block, Lanes};
use super::logic::{Digest, Logic};
use super::portable::Portable;
use super::window;
use crate::rule::Transition;

#[derive(Clone)]
pub(super) struct Circuit {
    phases: [BitDiagram; 2],
    /// Scratch space: eight vectors of output for each node.
    values: Vec<[Block; 8]>,
}

impl Circuit {
    pub(super) fn new(phases: [Transition; 2]) -> Self {
        let phases = phases.map(BitDiagram::small);
        let mut values = vec![[Block::default(); 8]; phases[0].nodes.max(phases[1].nodes)];
        values[1] = [Block([u64::MAX; 8]); 8];
        Self { phases, values }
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
        let mut node = BitDiagram::CONSTANT_NODES;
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
