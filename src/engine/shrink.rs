//! Making an engine give memory back when its budget is lowered.

use super::interface::{Engine, Setup};
use super::kind::EngineKind;
use super::options::Options;
use crate::base::error::Result;
use crate::platform::control::Control;
use crate::rule::Rule;

/// If the cells will not fit anyway, an engine is rebuilt only to free at least one part in this many of its memory.
const LEAST_GAIN_DIVISOR: u64 = 4;

/// Frees the cache and the spare room of an engine that holds more than `options.memory`, which is already its budget.
///
/// If that cannot be done in place, the engine is built again from its cells, and the new one is returned, with its
/// overlay off. The old one keeps its cells, so nothing is lost if that fails.
pub(super) fn shrink_to_budget(
    engine: &mut dyn Engine,
    kind: &EngineKind,
    rule: &Rule,
    is_odd: bool,
    options: &Options,
) -> Result<Option<Box<dyn Engine>>> {
    let budget = options.memory;
    if engine.stats().memory <= budget {
        return Ok(None);
    }
    let is_trimmed = engine.trim_cache()?;
    let held = engine.stats().memory;
    // A new engine would lay a new board.
    if held <= budget || kind.capabilities.has_finite_board {
        return Ok(None);
    }

    let still_has_cache = kind.capabilities.has_cache && !is_trimmed;
    let spare = engine.spare_bytes();
    let is_worth_rebuilding = still_has_cache || spare >= held - budget || spare > held / LEAST_GAIN_DIVISOR;
    if !is_worth_rebuilding {
        return Ok(None);
    }

    let tree = engine.snapshot()?;
    let control = &Control::default();
    let build =
        |bytes| kind.start(Setup { tree: &tree, rule, is_odd, options: &options.clone().with_memory(bytes), control });
    // Cells that do not fit in the new budget may still take less than before.
    let Ok(mut rebuilt) = build(budget).or_else(|_| build(held)) else { return Ok(None) };
    if rebuilt.stats().memory >= held {
        return Ok(None);
    }
    rebuilt.set_budget(budget);
    Ok(Some(rebuilt))
}
