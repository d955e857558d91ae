//! Picks the logic for a two-state rule.

use super::circuit::Circuit;
use super::portable;
use super::simd::Simd;
use super::table::LookupTable;
use super::task::KernelTask;
use super::totalistic::{AnyTotalistic, Life};
#[cfg(target_arch = "x86_64")]
use super::x86::HasVbmi;
use crate::rule::{Totalistic, Transition};

/// A rule compiled for this processor. It holds scratch space, so each thread needs its own clone.
#[derive(Clone)]
pub(crate) struct Kernel {
    pub(super) simd: Simd,
    logic: AnyLogic,
}

#[derive(Clone)]
enum AnyLogic {
    Life(Life),
    /// Other B/S rules.
    Totalistic(AnyTotalistic),
    /// Hensel letters, MAP, hexagonal and von Neumann rules.
    Table(LookupTable),
    /// The same where the processor can look up 64 bytes at once. Only this logic is compiled for that.
    #[cfg(target_arch = "x86_64")]
    WideTable(LookupTable, HasVbmi),
    /// The same on the portable path.
    #[cfg(not(browser))]
    Circuit(Circuit),
}

impl Kernel {
    pub(crate) fn new(rule: Transition, simd: Simd) -> Self {
        let logic = match rule.phases().map(|phase| phase.totalistic()) {
            [Some(Totalistic::LIFE), Some(Totalistic::LIFE)] => AnyLogic::Life(Life),
            [Some(even), Some(odd)] => AnyLogic::Totalistic(AnyTotalistic::new([even, odd])),
            #[cfg(not(browser))]
            _ if simd == Simd::Portable => AnyLogic::Circuit(Circuit::new(rule.phases())),
            #[cfg(target_arch = "x86_64")]
            _ if let (Simd::Avx512(_), Some(proof)) = (simd, HasVbmi::detect()) => {
                AnyLogic::WideTable(LookupTable::new(rule.phases()), proof)
            }
            _ => AnyLogic::Table(LookupTable::new(rule.phases())),
        };
        Self { simd, logic }
    }

    pub(crate) fn simd(&self) -> Simd {
        self.simd
    }

    #[inline]
    pub(crate) fn run<T: KernelTask>(&mut self, task: T) -> T::Output {
        match &mut self.logic {
            AnyLogic::Life(logic) => self.simd.run(task, logic),
            AnyLogic::Totalistic(logic) => self.simd.run(task, logic),
            AnyLogic::Table(logic) => self.simd.run(task, logic),
            #[cfg(target_arch = "x86_64")]
            AnyLogic::WideTable(logic, proof) => proof.run(task, logic),
            #[cfg(not(browser))]
            AnyLogic::Circuit(logic) => portable::run(task, logic),
        }
    }
}
