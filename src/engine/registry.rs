//! The one list of engines, which feeds `auto`, the keys, menus, commands, tests and benchmarks.

use super::interface::{Engine, Setup};
use super::kind::{EngineKind, Role};
use super::{auto, blocks, changes, classic, dense, hashlife, tiles};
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
    #[cfg(all(feature = "graphics", not(browser)))]
    &super::gpu::KIND,
    &dense::KIND,
    &blocks::RUNNING_SUMS,
    &blocks::DIAGRAM,
    &changes::KIND,
    &hashlife::STREAMLIFE,
    DEFAULT,
];

pub(crate) const DEFAULT: &EngineKind = &auto::kind(build_auto);

fn build_auto(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    Ok(Box::new(auto::Auto::new(ENGINES, setup)?))
}

pub(crate) fn find(name: &str) -> Result<&'static EngineKind> {
    if let Some(kind) = ENGINES.iter().find(|kind| kind.name.eq_ignore_ascii_case(name)) {
        return Ok(kind);
    }
    if name.eq_ignore_ascii_case("gpu") {
        let need = if cfg!(browser) { "the desktop program" } else { "a build with the `graphics` feature" };
        return Err(Error::unsupported(format!("the gpu engine needs {need}")));
    }
    let names: Vec<_> = ENGINES.iter().map(|kind| kind.name).collect();
    Err(Error::invalid(format!("there is no engine '{name}'; choose from {}", names.join(", "))))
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

/// The engines to try, in order, after `failed` has panicked or lost its device: the fast, general ones that need no device,
/// with `failed` itself last.
pub(crate) fn replacements_for(failed: &EngineKind) -> Vec<&'static EngineKind> {
    let is_replacement =
        |kind: &&EngineKind| kind.capabilities.role == Role::Fast && !kind.needs_device() && !kind.is_specialist();
    let mut kinds: Vec<_> = ENGINES.iter().copied().filter(is_replacement).collect();
    kinds.sort_by_key(|&kind| kind == failed);
    kinds
}

/// An engine goes to a Web Worker as its name.
#[cfg(browser)]
impl serde::Serialize for EngineKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

#[cfg(browser)]
impl<'de> serde::Deserialize<'de> for &'static EngineKind {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        find(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Options, Universe};
    use crate::testing::soup;

    fn names(kinds: impl IntoIterator<Item = &'static EngineKind>) -> Vec<&'static str> {
        kinds.into_iter().map(|kind| kind.name).collect()
    }

    #[test]
    fn the_classic_engines_are_those_on_keys_1_to_6() {
        let keys = ENGINES.iter().filter(|kind| kind.is_classic()).map(|kind| kind.key.unwrap());
        assert_eq!(keys.collect::<String>(), "123456");
    }

    #[test]
    fn a_failed_engine_is_replaced_on_the_cpu_and_by_itself_last() {
        assert_eq!(
            names(replacements_for(DEFAULT)),
            ["tiles", "hashlife", "dense", "running-sums", "diagram", "changes"]
        );
        assert_eq!(
            names(replacements_for(&tiles::KIND)),
            ["hashlife", "dense", "running-sums", "diagram", "changes", "tiles"]
        );
    }

    #[test]
    fn a_refusal_names_the_engine_that_is_made_for_the_rule() {
        let refusal = |engine, rule| {
            Universe::with_engine(&soup(4, 4, rule, 1), engine, &Options::default()).unwrap_err().to_string()
        };
        assert_eq!(
            refusal("hashlife", "B3/S23:P8,8"),
            "hashlife cannot run B3/S23:P8,8: it runs only on the unbounded plane; use dense or auto"
        );
        assert_eq!(
            refusal("dense", "B3/S23"),
            "dense cannot run B3/S23: it runs only on bounded grids; use tiles or auto"
        );
    }
}
