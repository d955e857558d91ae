//! What an engine declares about itself, so that other code can choose among engines without naming any.

use super::interface::{Engine, Setup};
use super::options::Options;
use crate::base::error::{Error, Result};
use crate::rule::Rule;

/// An engine's entry in the registry.
#[derive(Debug)]
pub(crate) struct EngineKind {
    pub name: &'static str,
    /// The digit that picks it in the window.
    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub key: Option<char>,
    /// One sentence on how it works.
    pub summary: &'static str,
    /// The rule families and grids that it accepts, as a check from [`super::rule_support`].
    pub runs: fn(&Rule) -> Result<(), &'static str>,
    pub capabilities: Capabilities,
    /// Called only with a rule that it runs.
    pub build: fn(Setup<'_>) -> Result<Box<dyn Engine>>,
}

/// How an engine works, as far as that matters to the code that picks engines and shares memory among them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capabilities {
    pub role: Role,
    /// It advances in jumps that show no progress until they end, and that get cheaper per generation as they grow.
    pub jumps: bool,
    /// It fills its budget with results that can be computed again. They make it faster as it runs, are worth keeping
    /// through an edit, and are dropped when the budget is lowered.
    pub has_cache: bool,
    /// Set for a *specialist*, which wins only on patterns that pass this quick test, and is slow to start even there.
    pub suits: Option<fn(Setup<'_>) -> bool>,
    pub leaf_cost: LeafCost,
    /// It keeps the cells on a board of fixed size, whose edge can clip the pattern.
    pub has_finite_board: bool,
    /// Whether it accepts a rule only by starting another engine in its place.
    pub delegates: fn(&Rule) -> bool,
    /// Set if it steps on a graphics device.
    pub device: Option<DeviceNeeds>,
}

impl Capabilities {
    /// An engine that steps every leaf on the CPU, one generation after another, and runs only when it is named.
    pub(crate) const DEFAULT: Self = Self {
        role: Role::Other,
        jumps: false,
        has_cache: false,
        suits: None,
        leaf_cost: LeafCost::PACKED,
        has_finite_board: false,
        delegates: |_| false,
        device: None,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A simple algorithm that is there to be learnt from.
    Classic,
    /// Built for speed: `auto` may pick it, and it may replace an engine that has failed.
    Fast,
    /// Neither, such as `auto` itself.
    Other,
}

/// The memory that an engine needs for the occupied leaves of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeafCost {
    /// About this many bytes for each, however often it repeats.
    Bytes(u64),
    /// Equal leaves are stored once, so their number says little.
    Shared,
}

impl LeafCost {
    /// A bit for each cell, in two generations, with as much again for borders and indexes.
    pub(crate) const PACKED: Self = Self::Bytes(128);
}

/// When an engine that needs a graphics device is worth trying unasked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceNeeds {
    /// A pattern must take more than this many bytes to keep the device busy.
    pub least_pattern_bytes: u64,
    /// Whether there is real hardware for it. Asking may load a driver, which takes about 100 MiB.
    pub has_hardware: fn(&Options) -> bool,
}

impl EngineKind {
    /// Whether it is one of the simple algorithms that are there to be learnt from.
    #[cfg(any(feature = "graphics", test))]
    pub(crate) fn is_classic(&self) -> bool {
        self.capabilities.role == Role::Classic
    }

    /// `Err` completes the sentence "It runs only ...".
    pub(crate) fn check_rule(&self, rule: &Rule) -> Result<(), &'static str> {
        (self.runs)(rule)
    }

    /// Whether it is built for speed and steps this rule with its own code.
    pub(super) fn is_fast_for(&self, rule: &Rule) -> bool {
        let delegates = (self.capabilities.delegates)(rule);
        self.capabilities.role == Role::Fast && !delegates && self.check_rule(rule).is_ok()
    }

    pub(super) fn is_specialist(&self) -> bool {
        self.capabilities.suits.is_some()
    }

    pub(super) fn needs_device(&self) -> bool {
        self.capabilities.device.is_some()
    }

    /// Builds the engine, or says why it cannot run the rule.
    pub(crate) fn start(&self, setup: Setup<'_>) -> Result<Box<dyn Engine>> {
        self.require_rule(setup.rule)?;
        (self.build)(setup)
    }

    /// [`Self::check_rule`], with a whole message.
    pub(super) fn require_rule(&self, rule: &Rule) -> Result<()> {
        self.check_rule(rule)
            .map_err(|only| Error::unsupported(format!("{} cannot run {rule}: it runs only {only}", self.name)))
    }
}

impl PartialEq for EngineKind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
