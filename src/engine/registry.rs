//! The one list of engines, which feeds the keys, menus, commands, tests and benchmarks.

use super::{Engine, Setup, auto, classic, dense, hashlife, tiles};
use crate::base::error::{Error, Result};
use crate::rule::Rule;

/// An engine's entry in the registry.
#[derive(Debug)]
pub(crate) struct EngineKind {
    pub name: &'static str,
    /// The digit that picks it in the window.
    pub key: Option<char>,
    /// One sentence on how it works.
    pub summary: &'static str,
    /// `Err` completes the sentence "It runs only ...".
    pub runs: fn(&Rule) -> Result<(), &'static str>,
    /// Called only with a rule that it runs.
    pub build: fn(Setup<'_>) -> Result<Box<dyn Engine>>,
}

pub(crate) const ENGINES: &[&EngineKind] = &[
    &classic::cell_list::KIND,
    &classic::hash_map::KIND,
    &classic::single_array::KIND,
    &classic::dynamic_array::KIND,
    &classic::neighbor_tracking::KIND,
    &classic::chunk_memo::KIND,
    &tiles::KIND,
    &hashlife::KIND,
    #[cfg(feature = "graphics")]
    &super::gpu::KIND,
    &dense::KIND,
    DEFAULT,
];

pub(crate) const DEFAULT: &EngineKind = &auto::KIND;

pub(crate) fn find(name: &str) -> Result<&'static EngineKind> {
    ENGINES.iter().copied().find(|kind| kind.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        if name.eq_ignore_ascii_case("gpu") {
            return Error::unsupported("the gpu engine needs a build with the `graphics` feature");
        }
        let names: Vec<_> = ENGINES.iter().map(|kind| kind.name).collect();
        Error::invalid(format!("there is no engine '{name}'; choose from {}", names.join(", ")))
    })
}

/// The engines to try, in order, after `failed` has panicked or lost its device.
pub(crate) fn replacements_for(failed: &EngineKind) -> Vec<&'static EngineKind> {
    let mut kinds = vec![&tiles::KIND, &hashlife::KIND, &dense::KIND];
    kinds.sort_by_key(|&kind| kind == failed);
    kinds
}

impl EngineKind {
    /// Whether it is one of the simple algorithms that are there to be learnt from.
    pub(crate) fn is_classic(&self) -> bool {
        matches!(self.key, Some('1'..='6'))
    }

    /// `Err` completes the sentence "It runs only ...".
    pub(crate) fn check_rule(&self, rule: &Rule) -> Result<(), &'static str> {
        (self.runs)(rule)
    }

    /// Builds the engine, or says why not and which engine runs the rule.
    pub(crate) fn start(&self, setup: Setup<'_>) -> Result<Box<dyn Engine>> {
        (self.runs)(setup.rule).map_err(|only| {
            let able = if setup.rule.grid().is_some() { dense::KIND.name } else { tiles::KIND.name };
            Error::unsupported(format!(
                "{} cannot run {}: it runs only {only}; use {able} or auto",
                self.name, setup.rule
            ))
        })?;
        (self.build)(setup)
    }
}

impl PartialEq for EngineKind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// For [`EngineKind::runs`]: any rule, without a bounded grid.
pub(super) fn unbounded(rule: &Rule) -> Result<(), &'static str> {
    if rule.grid().is_none() { Ok(()) } else { Err("on the unbounded plane") }
}
