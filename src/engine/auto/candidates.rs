//! Which engines `auto` may use, and in what order, judging only by what they declare.

use crate::engine::interface::Setup;
use crate::engine::kind::{EngineKind, LeafCost};
use crate::engine::options::Options;
use crate::pattern::{Node, StateTree};
use crate::rule::Rule;

/// A pattern of up to this many leaves is cheap to expand, however repetitive it is.
pub(super) const FEW_LEAVES: u64 = 1 << 14;

/// The fast engines that run one rule, in the registry's order.
pub(super) struct Candidates {
    on_cpu: Vec<&'static EngineKind>,
    on_device: Vec<&'static EngineKind>,
    specialists: Vec<&'static EngineKind>,
}

impl Candidates {
    pub(super) fn new(registry: &[&'static EngineKind], rule: &Rule) -> Self {
        let able = registry.iter().copied().filter(|kind| kind.is_fast_for(rule));
        let (specialists, general): (Vec<_>, Vec<_>) = able.partition(|kind| kind.is_specialist());
        let (on_device, on_cpu) = general.into_iter().partition(|kind| kind.needs_device());
        Self { on_cpu, on_device, specialists }
    }

    /// The specialists that suit these cells.
    pub(super) fn specialists_for(&self, setup: Setup<'_>) -> Vec<&'static EngineKind> {
        let suits = |kind: &&EngineKind| kind.capabilities.suits.is_some_and(|suits| suits(setup));
        self.specialists.iter().copied().filter(suits).collect()
    }

    pub(super) fn on_cpu(&self) -> &[&'static EngineKind] {
        &self.on_cpu
    }

    /// The engines to start on, best first.
    ///
    /// Packed cells are quickest on chaos and never far behind, so they come first unless `tree` is mostly repeats. An
    /// engine that spends more on a cell comes after those that share leaves, which beat it on most real patterns, but
    /// only once their cache is warmer than it gets in a short trial.
    pub(super) fn starting_order(&self, tree: &StateTree) -> Vec<&'static EngineKind> {
        let wants_sharing = is_mostly_repeats(tree);
        let mut kinds = self.on_cpu.clone();
        kinds.sort_by_key(|kind| match kind.capabilities.leaf_cost {
            LeafCost::Shared if wants_sharing => 0,
            LeafCost::PACKED => 1,
            LeafCost::Shared => 2,
            LeafCost::Bytes(_) => 3,
        });
        kinds
    }

    /// The engines whose device is present, and would be kept busy by a pattern of this size.
    pub(super) fn worth_a_device(&self, pattern_bytes: u64, options: &Options) -> Vec<&'static EngineKind> {
        let is_worth_it = |kind: &&EngineKind| match kind.capabilities.device {
            // The size is tested first, since looking for hardware is costly.
            Some(needs) => pattern_bytes > needs.least_pattern_bytes && (needs.has_hardware)(options),
            None => false,
        };
        self.on_device.iter().copied().filter(is_worth_it).collect()
    }

    /// An engine that stores leaves the other way, and so may have room where `exhausted` ran out of memory.
    pub(super) fn fallback_for(&self, exhausted: &EngineKind) -> Option<&'static EngineKind> {
        self.on_cpu.iter().copied().find(|kind| shares_leaves(kind) != shares_leaves(exhausted))
    }
}

fn shares_leaves(kind: &EngineKind) -> bool {
    kind.capabilities.leaf_cost == LeafCost::Shared
}

fn is_mostly_repeats(tree: &StateTree) -> bool {
    let leaves = tree.leaf_count();
    leaves > FEW_LEAVES && leaves > 2 * tree.occupied().bytes() / Node::BYTES
}
