//! The window: the event loop, input turned into commands, and the controls.
//!
//! It never waits for the engine or the disk. Each frame redraws the latest cells through the present camera, and a
//! frame is drawn only when something asks for one, so a paused and untouched window sleeps.
//!
//! `window` holds what needs winit and a surface. `gui` holds the rest, so that tests can drive it through egui
//! alone. Keys and widgets change nothing themselves: they give a `Command`, which `gui` performs.

mod alarm;
mod appearance;
mod chord;
mod clipboard;
mod command;
mod dialogs;
mod event_loop;
mod export;
mod gui;
mod keys;
mod mouse;
mod navigator;
mod outage;
#[cfg(browser)]
mod page;
#[cfg(browser)]
mod page_events;
mod panels;
mod scene;
mod screen;
mod script_events;
mod start;
#[cfg(test)]
mod tests;
mod tints;
mod title;
mod touch;
mod ui;
mod viewport;
mod window;

pub(crate) use event_loop::run;
pub(crate) use start::Start;
