//! The side panels, one at a time: library, pattern, identify, graph, race and search. Also the guided tour, under the canvas.

mod axis;
mod card;
mod comments;
mod context;
mod findings;
mod graph;
mod identify;
mod library;
mod object_list;
mod pattern;
mod period_map;
mod race;
mod race_plot;
mod ranking;
mod rule_field;
mod search;
mod state;
mod thumbnail;
mod tour;
mod tour_steps;

pub(super) use state::Panels;
