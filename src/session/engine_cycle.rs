//! Going round the engines, one key press at a time.

use crate::engine::{EngineKind, registry};
use crate::rule::Rule;

pub(super) struct EngineCycle {
    /// Where the next is counted from, so that one that refuses the pattern can be passed.
    last_picked: &'static EngineKind,
    running: &'static EngineKind,
}

impl EngineCycle {
    pub(super) fn new(running: &'static EngineKind) -> Self {
        Self { last_picked: running, running }
    }

    pub(super) fn note_running(&mut self, running: &'static EngineKind) {
        if running != self.running {
            *self = Self::new(running);
        }
    }

    pub(super) fn pick_next(&mut self, rule: &Rule) -> Option<&'static EngineKind> {
        self.pick(registry::ENGINES.to_vec(), rule)
    }

    pub(super) fn pick_previous(&mut self, rule: &Rule) -> Option<&'static EngineKind> {
        self.pick(registry::ENGINES.iter().rev().copied().collect(), rule)
    }

    /// Passes over the engines that cannot run the rule.
    fn pick(&mut self, mut engines: Vec<&'static EngineKind>, rule: &Rule) -> Option<&'static EngineKind> {
        let present = engines.iter().position(|&kind| kind == self.last_picked)?;
        engines.rotate_left(present + 1);
        self.last_picked = engines.into_iter().find(|kind| kind.check_rule(rule).is_ok())?;
        Some(self.last_picked)
    }
}
