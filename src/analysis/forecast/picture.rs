//! A scene some generations on, and its envelope.

use num_bigint::BigUint;

use crate::analysis::marks::without_marks;
use crate::base::error::Result;
use crate::engine::{Options, Universe, registry};
use crate::pattern::{Blend, Cells, Pattern};
use crate::platform::control::Control;
use crate::rule::Marking;

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Forecast {
    /// Of a History or Super pattern without walls, only the live cells, under the base rule.
    pub future: Pattern,
    /// Every cell that lives in any generation from the first to the last, in state 1.
    pub envelope: Cells,
}

/// The scene exactly `generations` on. A stop is an error.
pub(crate) fn look_ahead(scene: &Pattern, generations: u64, options: &Options, control: &Control) -> Result<Forecast> {
    let target = &scene.generation + generations;
    let forecast = look_toward(scene, &target, options, control)?;
    if forecast.future.generation < target {
        control.check()?;
    }
    Ok(forecast)
}

/// The scene at generation `target`, or at the one that it has reached when `control` says to stop.
pub(crate) fn look_toward(scene: &Pattern, target: &BigUint, options: &Options, control: &Control) -> Result<Forecast> {
    let live_cells = without_marks(scene)?;
    let scene = live_cells.as_ref().unwrap_or(scene);
    if scene.rule.two_state().is_some()
        && let Ok(history_rule) = scene.rule.with_marking(Some(Marking::History))
    {
        // A History rule keeps the envelope inside the engine, which then needs no stop at each generation.
        let mut universe = Universe::start(&scene.clone().with_rule(history_rule), registry::DEFAULT, options)?;
        while universe.generation() < target && !control.should_stop() {
            universe.advance_toward(target, control)?;
        }
        let marked = universe.pattern()?;
        let envelope = Cells { tree: marked.cells.tree.occupied().clone().into(), anchor: marked.cells.anchor.clone() };
        return Ok(Forecast { future: marked.with_rule(scene.rule.clone()), envelope });
    }
    step_by_step(scene, target, options, control)
}

fn step_by_step(scene: &Pattern, target: &BigUint, options: &Options, control: &Control) -> Result<Forecast> {
    let mut universe = Universe::start(scene, registry::DEFAULT, options)?;
    let mut future = universe.pattern()?;
    let mut envelope = future.live_tree();
    while future.generation < *target && !control.should_stop() {
        universe.advance_toward(&(&future.generation + 1u8), control)?;
        future = universe.pattern()?;
        envelope = envelope.blended(&future.live_tree(), Blend::Or);
    }
    let envelope = Cells { tree: envelope.into(), anchor: future.cells.anchor.clone() };
    Ok(Forecast { future, envelope })
}
