//! A diagram whose edges are for classes of states, and whose levels can change places.

use rustc_hash::FxHashMap;

use crate::rule::Diagram;

#[derive(Clone)]
pub(super) struct ClassLevel {
    /// The cell that it looks at, in reading order.
    pub input: usize,
    /// The class of each state. Classes are numbered in order of their lowest states.
    pub class_of: Vec<u8>,
    pub classes: usize,
    /// At `node * classes + class`: a node of the next level or, in the last level, the new state.
    pub edges: Vec<u32>,
}

impl ClassLevel {
    pub(super) fn nodes(&self) -> usize {
        self.edges.len() / self.classes
    }

    pub(super) fn edges_from(&self, node: u32) -> &[u32] {
        &self.edges[node as usize * self.classes..][..self.classes]
    }

    /// Whether each state is a class by itself.
    pub(super) fn keeps_states(&self) -> bool {
        self.classes == self.class_of.len()
    }
}

/// The diagram's levels, with a class for each state.
pub(super) fn unmerged(diagram: &Diagram) -> Vec<ClassLevel> {
    let classes = usize::from(diagram.states());
    let class_of: Vec<u8> = (0..=u8::MAX).take(classes).collect();
    let levels = diagram.levels().iter();
    levels
        .map(|level| ClassLevel { input: level.input, class_of: class_of.clone(), classes, edges: level.edges.clone() })
        .collect()
}

/// The diagram's levels, each with one class for all the states that lead from every node to the same place. The
/// classes belong to the rule and the cell, so they hold in any order of levels.
pub(super) fn merged(diagram: &Diagram) -> Vec<ClassLevel> {
    let states = usize::from(diagram.states());
    let mut levels = Vec::new();
    for level in diagram.levels() {
        let mut columns = RowNumbers::default();
        let mut lowest_states = Vec::new();
        let mut class_of = Vec::new();
        for state in 0..states {
            let column: Vec<u32> = level.edges[state..].iter().copied().step_by(states).collect();
            let (class, is_new) = columns.number(&column);
            if is_new {
                lowest_states.push(state);
            }
            class_of.push(class as u8);
        }
        let edges = level.edges.chunks(states).flat_map(|node| lowest_states.iter().map(|&state| node[state]));
        levels.push(ClassLevel { input: level.input, class_of, classes: lowest_states.len(), edges: edges.collect() });
    }
    levels
}

/// The edges that [`swap`] visits.
pub(super) fn swap_work(levels: &[ClassLevel], upper: usize) -> usize {
    levels[upper].edges.len() * levels[upper + 1].classes
}

/// Exchanges a level with the one below it. Only the nodes between the two change.
pub(super) fn swap(levels: &mut [ClassLevel], upper: usize) {
    let (first, second) = (&levels[upper], &levels[upper + 1]);
    let mut middle_nodes = RowNumbers::default();
    let mut upper_edges = Vec::new();
    let mut lower_edges = Vec::new();
    let mut row = Vec::new();
    for node in first.edges.chunks(first.classes) {
        for class in 0..second.classes {
            row.clear();
            row.extend(node.iter().map(|&middle| second.edges_from(middle)[class]));
            let (number, is_new) = middle_nodes.number(&row);
            if is_new {
                lower_edges.extend_from_slice(&row);
            }
            upper_edges.push(number);
        }
    }
    levels.swap(upper, upper + 1);
    levels[upper].edges = upper_edges;
    levels[upper + 1].edges = lower_edges;
}

/// Numbers distinct rows of edges, in the order that they come.
#[derive(Default)]
struct RowNumbers(FxHashMap<Vec<u32>, u32>);

impl RowNumbers {
    /// Also returns whether the row is new.
    fn number(&mut self, row: &[u32]) -> (u32, bool) {
        if let Some(&number) = self.0.get(row) {
            return (number, false);
        }
        let number = self.0.len() as u32;
        self.0.insert(row.to_vec(), number);
        (number, true)
    }
}
