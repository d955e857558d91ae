//! The one list of engines, which feeds `auto`, the keys, menus, commands, tests and benchmarks.

use super::interface::{Engine, Setup};
use super::kind::{EngineKind, Role};
use super::{auto, classic, dense, hashlife, tiles};
use crate::base::error::{Error, Result};

/// Where several engines would do equally well, the earlier one is chosen.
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

/// Builds an engine. If it does not run the rule, the error says which engine does.
pub(super) fn start(kind: &EngineKind, setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    if let Err(refusal) = kind.require_rule(setup.rule) {
        let advice = match ENGINES.iter().find(|able| able.is_fast_for(setup.rule) && !able.needs_device()) {
            Some(able) => format!("use {} or {}", able.name, DEFAULT.name),
            None => format!("use {}", DEFAULT.name),
        };
        return Err(Error::unsupported(format!("{refusal}; {advice}")));
    }
    kind.start(setup)
}

/// The engines to try, in order, after `failed` has panicked or lost its device: the fast ones that need no device,
/// with `failed` itself last.
pub(crate) fn replacements_for(failed: &EngineKind) -> Vec<&'static EngineKind> {
    let is_replacement = |kind: &&EngineKind| kind.capabilities.role == Role::Fast && !kind.needs_device();
    let mut kinds: Vec<_> = ENGINES.iter().copied().filter(is_replacement).collect();
    kinds.sort_by_key(|&kind| kind == failed);
    kinds
}
