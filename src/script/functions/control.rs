//! Running the pattern, and its rule, generation and step.

use num_bigint::BigInt;

use super::registry::GollyFunctions;
use crate::base::error::{Error, Result};
use crate::script::algorithm::GollyAlgorithm;
use crate::script::arguments::{Integer, LuaText, parse_integer, spell_integer};
use crate::script::layer::StepSize;
use crate::script::state::ScriptState;

pub(super) fn add_to(golly: &GollyFunctions<'_>) -> mlua::Result<()> {
    golly.add_unchecked("run", |state, generations: Integer| {
        state.stop.check()?;
        state.run_soon(generations.0.max(0) as u64)?;
        if state.updates_always { state.update() } else { Ok(()) }
    })?;
    golly.add("step", |state, ()| {
        let generations = state.pattern().step.generations();
        state.run(&generations)
    })?;
    golly.add("reset", |state, ()| {
        let view = state.pattern().reset();
        if let Some(view) = view.filter(|_| state.options.get("restoreview") == Ok(1)) {
            state.layer().set_view(view);
        }
        Ok(())
    })?;

    golly.add("getstep", |state, ()| Ok(state.pattern().step.exponent))?;
    golly.add("getbase", |state, ()| Ok(state.pattern().step.base))?;
    golly.add("setstep", |state, exponent: Integer| {
        let step = &mut state.pattern().step;
        *step = StepSize::new(step.base.into(), exponent.0);
        Ok(())
    })?;
    golly.add("setbase", |state, base: Integer| {
        let step = &mut state.pattern().step;
        *step = StepSize::new(base.0, step.exponent);
        Ok(())
    })?;

    golly.add("getgen", |state, separator: Option<LuaText>| {
        Ok(spell_integer(state.pattern().cells.generation(), separator.as_ref()))
    })?;
    golly.add("setgen", set_generation)?;
    golly.add("getpop", |state, separator: Option<LuaText>| {
        let population = state.pattern().cells.population()?;
        // A machine integer is spelt several times as fast.
        match u64::try_from(&population) {
            Ok(small) => Ok(spell_integer(&small, separator.as_ref())),
            Err(_) => Ok(spell_integer(&population, separator.as_ref())),
        }
    })?;
    golly.add("empty", |state, ()| state.pattern().cells.is_empty())?;

    golly.add("getrule", |state, ()| Ok(state.rule().to_string()))?;
    golly.add("setrule", |state, text: LuaText| {
        let rule = state.parse_rule(if text.0.is_empty() { "B3/S23" } else { &text.0 })?;
        state.pattern().set_rule(rule)
    })?;
    golly.add("numstates", |state, ()| Ok(state.pattern().cells.rule().states()))?;
    golly.add("getwidth", |state, ()| Ok(state.pattern().cells.rule().grid().map_or(0, |grid| grid.width)))?;
    golly.add("getheight", |state, ()| Ok(state.pattern().cells.rule().grid().map_or(0, |grid| grid.height)))?;

    golly.add("numalgos", |_, ()| Ok(GollyAlgorithm::LISTED.len()))?;
    golly.add("getalgo", algorithm_name)?;
    golly.add("setalgo", |state, name: LuaText| {
        let algorithm = GollyAlgorithm::named(&name.0)?;
        state.pattern().set_algorithm(algorithm);
        if algorithm.runs(&state.rule()) {
            return Ok(());
        }
        let rule = state.parse_rule(algorithm.usual_rule())?;
        state.pattern().set_rule(rule)
    })
}

/// With a sign it counts from the present generation, but to no earlier one than 0.
fn set_generation(state: &mut ScriptState, text: LuaText) -> Result<()> {
    let mut pattern = state.pattern();
    let mut generation = parse_integer(&text.0)?;
    if text.0.trim_start().starts_with(['+', '-']) {
        generation += BigInt::from(pattern.cells.generation().clone());
    }
    pattern.set_generation(generation.to_biguint().unwrap_or_default())
}

fn algorithm_name(state: &mut ScriptState, index: Option<Integer>) -> Result<&'static str> {
    let Some(Integer(index)) = index else { return Ok(state.pattern().algorithm.name()) };
    let listed = usize::try_from(index).ok().and_then(|index| GollyAlgorithm::LISTED.get(index));
    Ok(listed.ok_or_else(|| Error::invalid(format!("there is no algorithm {index}")))?.name())
}
