//! A rule as a decision diagram: a layered graph that is walked with one cell of the neighbourhood at each level.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::transition::Transition;

/// The states of a 3x3 square in reading order, so the centre is at [`CENTER`].
pub(crate) type Square = [u8; 9];
pub(crate) const CENTER: usize = 4;

/// The next state of a cell, for any states of the cells around it.
///
/// A walk starts at node 0 of the first level. No two nodes of a level lead to the same results.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Diagram {
    states: u16,
    levels: Vec<DiagramLevel>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DiagramLevel {
    /// The cell that it looks at, as an index into a [`Square`].
    pub input: usize,
    /// At `node * states + state`: a node of the next level or, in the last level, the new state.
    pub edges: Vec<u32>,
}

/// A rule as a computation that takes in the cells one at a time, and keeps only a summary of them.
pub(crate) trait DiagramSource {
    /// The fewer distinct ones there are, the sooner the diagram is built.
    type Summary: Clone + Eq + Hash;

    fn start(&self) -> Self::Summary;
    /// Takes in the state of the cell that `level` looks at.
    fn add(&self, summary: &Self::Summary, level: usize, state: u8) -> Self::Summary;
    /// The new state, once every cell has been added.
    fn finish(&self, summary: &Self::Summary) -> u8;
}

impl Diagram {
    /// `inputs` has the cell that each level looks at. The source must have few enough summaries to list.
    pub(crate) fn new(states: u16, inputs: &[usize], source: &impl DiagramSource) -> Self {
        let Ok(diagram) = Self::try_new(states, inputs, source, |_| Ok::<(), std::convert::Infallible>(()));
        diagram
    }

    /// As [`Self::new`], but `check` is told the number of edges so far after each node, and can end the work.
    pub(crate) fn try_new<S: DiagramSource, E>(
        states: u16,
        inputs: &[usize],
        source: &S,
        mut check: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut levels = Vec::new();
        let mut summaries = vec![source.start()];
        let mut edge_count = 0;
        for (level, &input) in inputs.iter().enumerate() {
            let is_last = level + 1 == inputs.len();
            let mut numbers = FxHashMap::default();
            let mut next_summaries = Vec::new();
            let mut edges = Vec::new();
            for summary in &summaries {
                for state in 0..states {
                    let next = source.add(summary, level, state as u8);
                    if is_last {
                        edges.push(source.finish(&next).into());
                        continue;
                    }
                    edges.push(*numbers.entry(next).or_insert_with_key(|next: &S::Summary| {
                        next_summaries.push(next.clone());
                        next_summaries.len() as u32 - 1
                    }));
                }
                edge_count += u64::from(states);
                check(edge_count)?;
            }
            levels.push(DiagramLevel { input, edges });
            summaries = next_summaries;
        }
        Ok(Self::reduced(states, levels))
    }

    /// Merges the nodes that lead to the same results. Every node of `levels` must be reachable.
    pub(crate) fn reduced(states: u16, mut levels: Vec<DiagramLevel>) -> Self {
        // The new number of each node of the level below.
        let mut renumbered: Option<Vec<u32>> = None;
        for level in levels.iter_mut().rev() {
            if let Some(renumbered) = &renumbered {
                for edge in &mut level.edges {
                    *edge = renumbered[*edge as usize];
                }
            }
            let mut numbers = FxHashMap::default();
            let mut distinct = Vec::new();
            let mut new_numbers = Vec::new();
            for node in level.edges.chunks(states.into()) {
                let count = numbers.len() as u32;
                let number = *numbers.entry(node).or_insert(count);
                if number == count {
                    distinct.extend_from_slice(node);
                }
                new_numbers.push(number);
            }
            level.edges = distinct;
            renumbered = Some(new_numbers);
        }
        Self { states, levels }
    }

    /// A two-state rule that looks at these cells, and takes all others as dead.
    pub(crate) fn of_transition(transition: Transition, inputs: &[usize]) -> Self {
        Self::new(2, inputs, &TransitionSource { transition, inputs })
    }

    pub(crate) fn states(&self) -> u16 {
        self.states
    }

    pub(crate) fn levels(&self) -> &[DiagramLevel] {
        &self.levels
    }

    /// Whether the cell at this index of a [`Square`] ever makes a difference.
    pub(crate) fn depends_on(&self, input: usize) -> bool {
        let Some(level) = self.levels.iter().find(|level| level.input == input) else { return false };
        level.edges.chunks(self.states.into()).any(|node| node.iter().any(|&edge| edge != node[0]))
    }

    /// Where a state leads from a node of a level.
    #[inline]
    pub(crate) fn follow(&self, level: usize, node: u32, state: u8) -> u32 {
        self.levels[level].edges[node as usize * usize::from(self.states) + usize::from(state)]
    }

    /// The next state of the centre. Every state must be one that the rule has.
    #[inline]
    pub(crate) fn next(&self, square: &Square) -> u8 {
        let mut node = 0;
        for (index, level) in self.levels.iter().enumerate() {
            node = self.follow(index, node, square[level.input]);
        }
        node as u8
    }
}

struct TransitionSource<'a> {
    transition: Transition,
    inputs: &'a [usize],
}

impl DiagramSource for TransitionSource<'_> {
    /// The live cells so far, numbered as in [`Transition`].
    type Summary = usize;

    fn start(&self) -> usize {
        0
    }

    fn add(&self, cells: &usize, level: usize, state: u8) -> usize {
        cells | usize::from(state) << (8 - self.inputs[level])
    }

    fn finish(&self, cells: &usize) -> u8 {
        self.transition.next(*cells).into()
    }
}
