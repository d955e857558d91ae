//! Runs Golly's Lua scripts.
//!
//! A script works on its own copy of the open patterns, the *layers*, and so never waits for a window to read or change a
//! cell. Whoever runs it is its [`ScriptHost`], which is shown a [`ScriptScene`] now and then, and answers its prompts.
//!
//! ```text
//! Lua ── runtime ── functions/ ── ScriptState ─┬─ Layer ── LayerCells ── Universe or LeafField
//!                                              └─ ScriptHost: the command line or the window
//! ```

#[cfg(not(browser))]
mod algorithm;
#[cfg(not(browser))]
mod arguments;
#[cfg(not(browser))]
mod cell_array;
#[cfg(not(browser))]
mod cells;
#[cfg(not(browser))]
mod colors;
#[cfg(not(browser))]
mod directories;
#[cfg(not(browser))]
mod functions;
#[cfg(not(browser))]
mod hook;
mod host;
#[cfg(not(browser))]
mod layer;
#[cfg(not(browser))]
mod leaf_field;
mod options;
#[cfg(not(browser))]
mod runtime;
#[cfg(not(browser))]
mod stack;
#[cfg(not(browser))]
mod state;
#[cfg(not(browser))]
mod stop;
mod view;

pub(crate) use host::{
    CanvasState, LayerScene, PatternScene, ScriptHost, ScriptPrompt, ScriptScene, ScriptSetup, StartingLayer,
};
pub(crate) use options::{Cursor, WindowChanges};
#[cfg(not(browser))]
pub(crate) use runtime::run;
pub(crate) use view::LayerView;

/// Lua is written in C, which the page's build leaves out.
#[cfg(browser)]
pub(crate) fn run(_setup: ScriptSetup, _host: Box<dyn ScriptHost>) -> crate::base::error::Result<()> {
    Err(crate::base::error::Error::unsupported("scripts need the desktop program"))
}
