//! The rules that do more than count: Hensel letters, MAP, hexagonal and von Neumann.

use super::circuit::Circuit;
use super::logic::{Digest, Logic};
use super::table::Table;
use super::{Gates, Lanes};
use crate::rule::Transition;

/// A rule for even and odd generations, in both of the forms that an instruction set may need.
#[derive(Clone)]
pub(super) struct General {
    tables: [Table; 2],
    circuit: Circuit,
}

impl General {
    pub(super) fn new(phases: [Transition; 2]) -> Self {
        Self { tables: phases.map(Table::new), circuit: Circuit::new(phases) }
    }
}

impl Logic for General {
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        [west, center, east]
    }

    #[inline(always)]
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], is_odd: bool) -> [V; 8] {
        if V::LOOKS_UP_BYTES { self.tables[usize::from(is_odd)].next(rows) } else { self.circuit.next(rows, is_odd) }
    }
}
