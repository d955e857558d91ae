//! Runs Golly's Lua scripts.
//!
//! A script works on its own copy of the open patterns, the *layers*, and so never waits for a window to read or change a
//! cell. Whoever runs it is its [`ScriptHost`], which is shown a [`ScriptScene`] now and then, and answers its prompts.
//!
//! ```text
//! Lua ── runtime ── functions/ ── ScriptState ─┬─ Layer ── LayerCells ── Universe
//!                                              └─ ScriptHost: the command line or the window
//! ```

mod algorithm;
mod arguments;
mod cell_array;
mod cells;
mod colors;
mod directories;
mod functions;
mod host;
mod layer;
mod options;
mod runtime;
mod stack;
mod state;
mod stop;
mod view;

pub(crate) use host::{CanvasState, LayerScene, PatternScene, ScriptHost, ScriptPrompt, ScriptScene, StartingLayer};
pub(crate) use options::{Cursor, WindowChanges};
pub(crate) use runtime::run;
pub(crate) use state::ScriptSetup;
pub(crate) use view::LayerView;
