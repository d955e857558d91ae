//! The colours that a script can read and set. They start as Golly's, so that the pictures that it makes look the same.

use crate::rule::{Family, Rule};

pub(super) type Rgb = [u8; 3];

const DEAD: Rgb = [48, 48, 48];
const WHITE: Rgb = [255, 255, 255];
const RED: Rgb = [255, 0, 0];
const YELLOW: Rgb = [255, 255, 0];
const HISTORY: [Rgb; 7] = [DEAD, [0, 255, 0], [0, 0, 128], [216, 255, 216], RED, YELLOW, [96, 96, 96]];

/// One for each state.
pub(super) fn of_states(rule: &Rule) -> Vec<Rgb> {
    let mut colors = vec![DEAD; rule.states().into()];
    fill_gradient(&mut colors[1..], if rule.states() == 2 { WHITE } else { RED }, YELLOW);
    match rule.family() {
        Family::Marked(_) => colors[..HISTORY.len()].copy_from_slice(&HISTORY),
        Family::Table(table) => {
            for (color, style) in colors.iter_mut().zip(&table.styles) {
                *color = style.color.unwrap_or(*color);
            }
        }
        _ => {}
    }
    colors
}

pub(super) fn fill_gradient(colors: &mut [Rgb], first: Rgb, last: Rgb) {
    let steps = (colors.len() - 1).max(1) as f64;
    for (index, color) in colors.iter_mut().enumerate() {
        for channel in 0..3 {
            let [from, to] = [first[channel], last[channel]].map(f64::from);
            color[channel] = (from + (to - from) * index as f64 / steps).round() as u8;
        }
    }
}

/// Of a part of Golly's window.
pub(super) fn of_part(name: &str) -> Option<Rgb> {
    match name {
        "border" => Some([128, 128, 128]),
        "deadcells" => Some(DEAD),
        _ if name.starts_with("livecells") => Some(WHITE),
        "paste" => Some(RED),
        "select" => Some([75, 175, 0]),
        _ => super::algorithm::GollyAlgorithm::named(name).ok().map(|_| WHITE),
    }
}
