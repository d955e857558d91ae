//! What the tests of identifying share.

mod censuses;
mod codes;
mod heat;
mod lifespans;
mod other_rules;

use super::*;
use crate::base::geometry::Point;
use crate::engine::Options;
use crate::library;
use crate::pattern::{Blend, Cells, Pattern};
use crate::platform::control::Control;
use crate::testing::{picture, rule};

pub(super) const BLOCK: &str = "oo oo";
/// Heads right and down.
pub(super) const GLIDER: &str = ".o. ..o ooo";

fn options() -> Options {
    Options::default().with_threads(1)
}

pub(super) fn identify_within(pattern: &Pattern, max_generations: u64) -> Identity {
    identify(
        pattern,
        &IdentifyOptions { max_generations, ..IdentifyOptions::new(&options()) },
        &Control::default(),
        &mut |_| {},
    )
    .unwrap()
}

pub(super) fn identified(pattern: &Pattern) -> Identity {
    identify_within(pattern, IdentifyOptions::DEFAULT_GENERATIONS)
}

pub(super) fn builtin(name: &str) -> Pattern {
    library::find(name).unwrap()
}

pub(super) fn in_rule(rows: &str, rule_text: &str) -> Pattern {
    Pattern { rule: rule(rule_text), ..picture(rows).into() }
}

/// Shapes with the positions of their top left corners.
pub(super) fn scene(parts: &[(Cells, i64, i64)]) -> Pattern {
    let placed =
        parts.iter().map(|(cells, x, y)| cells.moved(&(&Point::new(*x, *y) - &cells.bounds().unwrap().top_left())));
    placed.fold(Cells::default(), |all, part| all.blended(&part, Blend::Or)).into()
}

#[track_caller]
fn periodic(pattern: &Pattern) -> (Motion, String, Option<&'static str>) {
    match identified(pattern).verdict {
        Verdict::Periodic { motion, apgcode, name } => (motion, apgcode.unwrap(), name),
        other => panic!("{other:?}"),
    }
}

fn counts(identity: &Identity) -> String {
    let rows = &identity.census.as_ref().unwrap().rows;
    let described = rows.iter().map(|row| format!("{} {}", row.count(), row.name.unwrap_or(&row.apgcode)));
    described.collect::<Vec<_>>().join(", ")
}

fn blinker_field(doublings: u32) -> Cells {
    let mut field = picture("ooo");
    for doubling in 0..doublings {
        let distance = 16i64 << (doubling / 2);
        let offset = if doubling % 2 == 0 { Point::new(distance, 0) } else { Point::new(0, distance) };
        field = field.blended(&Cells::from(field.tree.shifted(&offset)), Blend::Or);
    }
    field
}
