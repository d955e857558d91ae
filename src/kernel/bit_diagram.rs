//! Any two-state rule as a binary decision diagram.
//!
//! Each node selects between two earlier nodes by one of the nine cells, which is one gate.

use rustc_hash::FxHashMap;

use crate::rule::Transition;

#[derive(Clone)]
pub(crate) struct BitDiagram {
    /// A neighbourhood bit, and the gates that select by it, as `[if dead, if alive]`. Nodes are numbered in order.
    pub layers: Vec<(usize, Vec<[u8; 2]>)>,
    pub output: u8,
    pub nodes: usize,
}

impl BitDiagram {
    /// Node 0 is always dead, and node 1 always alive.
    pub(crate) const CONSTANT_NODES: usize = 2;

    /// The order of the cells decides a diagram's size, so this swaps pairs of them while that helps.
    pub(crate) fn small(transition: Transition) -> Self {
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
        let mut nodes = Self::CONSTANT_NODES;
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
