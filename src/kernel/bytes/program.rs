//! The tables of a compiled diagram.
//!
//! A stage's index is a number in mixed radix: the node that it starts from, and then the class at each of its levels.

use std::sync::Arc;

use super::classes::ClassLevel;
use super::plan::{self, LookupMethod, StagePlan, WIDE_ENTRIES, combinations};
use super::vector::ByteTable;
use crate::rule::Diagram;

pub(super) enum ByteProgram {
    /// The last stage gives the new state.
    Stages {
        narrow: Vec<NarrowStage>,
        wide: Vec<WideStage>,
    },
    Walk(Arc<Diagram>),
}

pub(super) struct NarrowStage {
    pub terms: Vec<IndexTerm>,
    /// Its nodes are multiplied for the next stage, if that is narrow too.
    pub table: ByteTable,
}

pub(super) struct WideStage {
    /// What to multiply the last stage's node by.
    pub node_weight: u16,
    pub digits: Vec<IndexDigit>,
    /// Of full length, so that no index needs a check.
    pub table: Box<[u16; WIDE_ENTRIES]>,
}

/// Terms whose sum fits in a byte, and what that is multiplied by in a wide index.
pub(super) struct IndexDigit {
    pub terms: Vec<IndexTerm>,
    pub weight: u16,
}

/// What one cell of the neighbourhood adds to an index.
pub(super) struct IndexTerm {
    pub column: usize,
    pub row: usize,
    pub value: TermValue,
}

pub(super) enum TermValue {
    StateTimes(u8),
    ByState(Box<ByteTable>),
}

impl ByteProgram {
    pub(super) fn new(diagram: Arc<Diagram>, method: LookupMethod) -> Self {
        let Some(StagePlan { levels, stages }) = plan::cheapest(&diagram, method) else { return Self::Walk(diagram) };
        let mut narrow = Vec::new();
        for (index, range) in stages.narrow.iter().enumerate() {
            let covered = &levels[range.clone()];
            let weight = stages.narrow.get(index + 1).map_or(1, |next| combinations(&levels[next.clone()]));
            let entries = destinations(covered).into_iter().map(|node| (node as usize * weight) as u8);
            narrow.push(NarrowStage { terms: terms(covered), table: ByteTable::new(entries) });
        }
        let wide = stages.wide.into_iter().map(|range| WideStage::new(&levels[range])).collect();
        Self::Stages { narrow, wide }
    }
}

impl WideStage {
    fn new(levels: &[ClassLevel]) -> Self {
        // A weight of 65,536 becomes 0, but then it only ever multiplies 0.
        let weight_above = |level: usize| combinations(&levels[level..]) as u16;
        let digits = plan::digits(levels).into_iter();
        let digits = digits.map(|run| IndexDigit { weight: weight_above(run.end), terms: terms(&levels[run]) });
        let mut table: Box<[u16; WIDE_ENTRIES]> = bytemuck::zeroed_box();
        for (entry, node) in table.iter_mut().zip(destinations(levels)) {
            *entry = node as u16;
        }
        Self { node_weight: weight_above(0), digits: digits.collect(), table }
    }
}

/// Where each index of a stage leads.
fn destinations(levels: &[ClassLevel]) -> Vec<u32> {
    let mut nodes = levels[0].edges.clone();
    for level in &levels[1..] {
        nodes = nodes.iter().flat_map(|&node| level.edges_from(node)).copied().collect();
    }
    nodes
}

/// The terms that number the combinations of classes at these levels, of which there are at most 256.
fn terms(levels: &[ClassLevel]) -> Vec<IndexTerm> {
    let mut terms = Vec::new();
    for (index, level) in levels.iter().enumerate().filter(|(_, level)| level.classes > 1) {
        let weight = combinations(&levels[index + 1..]) as u8;
        let value = if level.keeps_states() {
            TermValue::StateTimes(weight)
        } else {
            TermValue::ByState(Box::new(ByteTable::new(level.class_of.iter().map(|class| class * weight))))
        };
        terms.push(IndexTerm { column: level.input % 3, row: level.input / 3, value });
    }
    terms
}
