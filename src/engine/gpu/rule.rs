//! A rule as the step shader runs it: its planes, its gates, and the shape of workgroup that suits them.

use super::layout::{HALO, RoundParams};
use crate::kernel::BitDiagram;
use crate::rule::{Family, Rule, Topology, Totalistic, Transition};

/// The cell for each bit of a [`Transition`]'s neighbourhood, as the arguments of `circuit` have it.
const CELL_NAMES: [&str; 9] = [
    "below.right",
    "below.middle",
    "below.left",
    "own.right",
    "own.middle",
    "own.left",
    "above.right",
    "above.middle",
    "above.left",
];

#[derive(Clone, Copy)]
pub(super) struct ShaderRule {
    /// What becomes of the live cells.
    transition: Transition,
    /// One less than the highest state.
    last_age: u8,
    /// Whether empty space is alive in odd generations. Only then has `transition` got B0.
    alternates: bool,
}

impl ShaderRule {
    /// `Err` completes the sentence "It runs only ...".
    pub(super) fn new(rule: &Rule) -> Result<Self, &'static str> {
        let alternates = rule.alternates();
        let (transition, last_age) = match rule.family() {
            Family::TwoState(transition) if alternates => (*transition, 0),
            Family::TwoState(transition) => (transition.phases()[0], 0),
            Family::Generations(rule) => (rule.transition, (rule.states - 2) as u8),
            Family::Marked(_) | Family::Range(_) | Family::Table(_) => {
                return Err("two-state and Generations rules on the 3x3 neighbourhood");
            }
        };
        match rule.grid().map(|grid| grid.topology) {
            None | Some(Topology::Plane | Topology::Torus { shift_x: 0, shift_y: 0 }) => {
                Ok(Self { transition, last_age, alternates })
            }
            Some(_) => Err("on the plane and the unshifted torus"),
        }
    }

    /// One for the occupied cells, and one for each bit of their ages.
    pub(super) fn planes(&self) -> usize {
        1 + (u8::BITS - self.last_age.leading_zeros()) as usize
    }

    /// The rows that a thread steps. More of them pass fewer between threads, but they must stay in registers, and the
    /// unrolled gates for all of them in the instruction cache. A circuit has up to ten times the gates of Life.
    pub(super) fn strip_rows(&self) -> usize {
        match self.planes() {
            _ if self.transition.totalistic().is_none() => 2,
            1 => 8,
            2 | 3 => 4,
            _ => 2,
        }
    }

    /// The first round toward so many more generations, at least 1.
    ///
    /// What a tile has shown about one kind of round says nothing of another, so each kind has its own flag of
    /// [`DUE`](super::layout::state::DUE). Where the background is part of the kind, strides are powers of two to leave
    /// enough flags.
    pub(super) fn next_round(&self, generations: u64, is_odd: bool) -> RoundParams {
        let most = generations.min(HALO as u64) as u32;
        let has_live_background = u32::from(self.alternates && is_odd);
        let (stride, flag) = if self.alternates {
            (1 << most.ilog2(), 2 * most.ilog2() + has_live_background)
        } else {
            (most, most - 1)
        };
        RoundParams { stride, first: 0, due: 1 << flag, has_live_background }
    }

    /// WGSL that defines `next_strip`, and the constants of `gpu_stack.wgsl`.
    pub(super) fn source(&self) -> String {
        let constants = format!("const LAST_AGE = {}u; const ALTERNATES = {};\n", self.last_age, self.alternates);
        match self.transition.totalistic() {
            Some(Totalistic { birth, survival }) => {
                let counts = format!("const BIRTH = {birth}u; const SURVIVAL = {survival}u;\n");
                constants + &counts + include_str!("../../../shaders/gpu_rule_counts.wgsl")
            }
            None => constants + &circuit(self.transition) + include_str!("../../../shaders/gpu_rule_circuit.wgsl"),
        }
    }
}

/// The rule's decision diagram as straight-line code. The driver simplifies the gates that have a constant input.
fn circuit(transition: Transition) -> String {
    let diagram = BitDiagram::small(transition);
    let mut source = "fn circuit(above: Triple, own: Triple, below: Triple) -> Rows {\n".to_owned();
    source += "    let node0 = Rows(0u);\n    let node1 = Rows(~0u);\n";
    let mut node = BitDiagram::CONSTANT_NODES;
    for (bit, gates) in &diagram.layers {
        for [if_dead, if_alive] in gates {
            source += &format!("    let node{node} = choose({}, node{if_alive}, node{if_dead});\n", CELL_NAMES[*bit]);
            node += 1;
        }
    }
    source + &format!("    return node{};\n}}\n", diagram.output)
}
