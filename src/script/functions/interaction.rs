//! Messages, prompts, events, time, and ending the script.

use std::time::Duration;

use super::registry::GollyFunctions;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::platform::clock::Instant;
use crate::platform::threads;
use crate::script::arguments::{LuaText, text_or};
use crate::script::host::ScriptPrompt;
use crate::script::state::ScriptState;
use crate::script::stop::STOP_ERROR;

/// A script that waits for an event asks in a loop, so it is made to rest after each so many looks in vain.
const POLLS_PER_REST: u64 = 100;
const REST: Duration = Duration::from_millis(1);
/// A sleep looks this often at whether to stop.
const SLEEP_SLICE: Duration = Duration::from_millis(20);

pub(super) fn add_to(golly: &GollyFunctions<'_>) -> mlua::Result<()> {
    for (name, is_error) in [("show", false), ("error", true)] {
        golly.add(name, move |state, text: LuaText| {
            state.host.set_message(&text.0, is_error);
            Ok(())
        })?;
    }
    // The title is the window's own, so this goes with the messages.
    golly.add("settitle", |state, text: LuaText| {
        state.host.set_message(&text.0, false);
        Ok(())
    })?;

    for (name, is_warning) in [("note", false), ("warn", true)] {
        golly.add(name, move |state, (text, can_cancel): (LuaText, Option<bool>)| {
            let can_cancel = can_cancel.unwrap_or(true);
            let answer = state.ask(ScriptPrompt::Note { text: text.0, is_warning, can_cancel })?;
            if answer.is_none() && can_cancel { Err(state.exit()) } else { Ok(()) }
        })?;
    }
    golly.add("getstring", |state, (prompt, initial, title): (LuaText, Option<LuaText>, Option<LuaText>)| {
        let prompt = ScriptPrompt::Text { title: text_or(title, ""), prompt: prompt.0, initial: text_or(initial, "") };
        state.ask(prompt)?.ok_or_else(|| state.exit())
    })?;
    golly.add("savechanges", |state, (query, text): (LuaText, LuaText)| {
        let answer = state.ask(ScriptPrompt::SaveChanges { query: query.0, text: text.0 })?;
        Ok(answer.unwrap_or_else(|| "cancel".to_owned()))
    })?;

    golly.add("getevent", next_event)?;
    golly.add("doevent", |state, event: LuaText| {
        if !event.0.is_empty() {
            state.update()?;
            state.host.do_event(&event.0);
        }
        Ok(())
    })?;
    golly.add("getxy", |state, ()| {
        let pointer = state.host.pointer();
        let is_on_grid = |cell: &Point| state.rule().grid().is_none_or(|grid| grid.rect().contains(cell));
        Ok(pointer.filter(is_on_grid).map(|cell| format!("{} {}", cell.x, cell.y)).unwrap_or_default())
    })?;
    // No event reaches the layers behind the script's back, so there is nothing to hold off.
    golly.add("check", |_, ()| Ok(()))?;

    golly.add("os", |_, ()| {
        Ok(match std::env::consts::OS {
            "windows" => "Windows",
            "macos" => "Mac",
            _ => "Linux",
        })
    })?;
    golly.add("millisecs", |state, ()| Ok(state.started.elapsed().as_secs_f64() * 1000.0))?;
    golly.add("sleep", sleep)?;

    golly.add("exit", |state, text: Option<LuaText>| -> Result<()> {
        if let Some(text) = text.filter(|text| !text.0.is_empty()) {
            state.host.set_message(&text.0, true);
        }
        Err(state.exit())
    })?;
    golly.add_unchecked("continue", |state, error: Option<LuaText>| {
        state.stop.take_back();
        state.deferred_error = error.map(|text| text.0).filter(|text| !text.is_empty() && !text.contains(STOP_ERROR));
        Ok(())
    })
}

fn next_event(state: &mut ScriptState, keeps_events: Option<bool>) -> Result<String> {
    if keeps_events == Some(false) {
        state.host.release_events();
        return Ok(String::new());
    }
    if let Some(event) = state.host.next_event() {
        state.idle_polls = 0;
        return Ok(event);
    }
    state.idle_polls += 1;
    if state.idle_polls.is_multiple_of(POLLS_PER_REST) {
        state.show_if_due()?;
        threads::sleep(REST);
    }
    Ok(String::new())
}

fn sleep(state: &mut ScriptState, milliseconds: f64) -> Result<()> {
    let started = Instant::now();
    let time = Duration::try_from_secs_f64(milliseconds.max(0.0) / 1000.0).unwrap_or(Duration::MAX);
    while let Some(left) = time.checked_sub(started.elapsed()) {
        state.show_if_due()?;
        threads::sleep(left.min(SLEEP_SLICE));
        state.control.check()?;
    }
    Ok(())
}
