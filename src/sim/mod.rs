//! The simulation: one pattern with its engine, its timeline and its undo list.
//!
//! It knows no window, thread or file. Whoever drives it calls [`Simulation::tick`] with [`Input`] messages, and
//! gets back [`Output`] messages and the time of the next tick. A tick works for a short slice at most, so inputs
//! are answered promptly even in a generation that takes minutes.
//!
//! | Part | Owns |
//! | --- | --- |
//! | `current` | the present generation, in an engine or out of one |
//! | `history` | the timeline's checkpoints and the undo list |
//! | `isolation` | a second engine, for a part of the pattern that runs by itself |
//! | `playback` | whether the pattern runs, how fast, and which generation it is heading for |
//! | `reporter` | when a frame or a status is worth its time |

mod change;
mod current;
mod history;
mod isolation;
mod message;
mod notice;
mod pace;
mod playback;
mod rate;
mod replay;
mod reporter;
mod seek;
mod simulation;
mod speed;
mod status;
#[cfg(test)]
mod tests;
mod timeline;
mod undo;

pub(crate) use history::{HistoryBudget, ScriptedPattern};
#[cfg(browser)]
pub(crate) use message::Resumption;
pub(crate) use message::{Input, Output, Request, SelectionQuery, ShownFrame, Snapshot, StopPoint, Viewing};
pub(crate) use notice::{Notice, Severity};
pub(crate) use simulation::Simulation;
pub(crate) use speed::Speed;
pub(crate) use status::{Status, Version};
