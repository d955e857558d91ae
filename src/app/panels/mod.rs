//! The side panels, one at a time: library, pattern, identify, graph and race.

mod axis;
mod card;
mod context;
mod findings;
mod graph;
mod identify;
mod library;
mod pattern;
mod previews;
mod race;
mod rule_field;
mod standings;
mod state;
mod thumbnail;

pub(super) use state::Panels;
