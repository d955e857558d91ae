//! How a rule's states are shown: their colours in each theme, their names and icons, and which of them stands for a
//! texel that holds several.

use std::array;
use std::cmp::Reverse;

use ecolor::Color32;
#[cfg(feature = "graphics")]
use egui::ColorImage;
use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};

use super::legibility::{is_dark, legible};
use super::state_defaults;
use super::theme::Theme;
use crate::rule::{CENTER, Diagram, Family, Rule, StateIcon, StateStyle};
use crate::view::StateMix;

/// How much of its state's colour the background of a tinted icon has, so that the whole cell can be seen.
const ICON_BACKING: f32 = 0.22;

pub(crate) struct StatePalette {
    rule: Rule,
    /// For each of [`Theme::ALL`], the colours of all 256 states.
    colors: [[Color32; 256]; 3],
    /// The states, from the one that stands out most.
    by_prominence: [u8; 256],
    /// For each of a mix's bytes and each value that it can have, the first place that it has in `by_prominence`.
    places: [[u8; 256]; 4],
}

impl StatePalette {
    pub(crate) fn new(rule: &Rule) -> Self {
        let by_prominence = by_prominence(rule);
        let mut place_of = [0; 256];
        for (place, &state) in (0..=u8::MAX).zip(&by_prominence) {
            place_of[usize::from(state)] = place;
        }
        let first_places = |first_state: usize| {
            array::from_fn(|bits| {
                let states = (0..8).filter(|bit| bits >> bit & 1 == 1).map(|bit| first_state + bit);
                states.map(|state| place_of[state]).min().unwrap_or(u8::MAX)
            })
        };
        Self {
            rule: rule.clone(),
            colors: Theme::ALL.map(|theme| array::from_fn(|state| state_color(rule, state as u8, theme))),
            by_prominence,
            places: [first_places(1), first_places(9), first_places(17), place_of],
        }
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Whether cells have other colours than the theme's.
    pub(crate) fn is_colored(&self) -> bool {
        self.rule.states() > 2 || self.has_icons() || given_color(&self.rule, 1).is_some()
    }

    pub(crate) fn has_icons(&self) -> bool {
        styles(&self.rule).iter().skip(1).any(|style| style.icon.is_some())
    }

    /// State 0 has the canvas's colour, whatever the rule asks for.
    pub(crate) fn color(&self, state: u8, theme: Theme) -> Color32 {
        self.colors[theme as usize][usize::from(state)]
    }

    pub(crate) fn name(&self, state: u8) -> Option<&str> {
        if u16::from(state) >= self.rule.states() {
            return None;
        }
        let given = styles(&self.rule).get(usize::from(state)).and_then(|style| style.name.as_deref());
        given.or_else(|| state_defaults::name(&self.rule, state))
    }

    /// An opaque picture of a cell: its icon, or else its colour.
    #[cfg(feature = "graphics")]
    pub(crate) fn picture(&self, state: u8, theme: Theme, side: u32) -> ColorImage {
        let color = self.color(state, theme);
        let size = [side as usize; 2];
        let icon = styles(&self.rule).get(usize::from(state)).and_then(|style| style.icon.as_ref());
        let Some(icon) = icon.filter(|_| state != 0) else { return ColorImage::filled(size, color) };
        let canvas = theme.colors().canvas;
        let shown = |&Rgb([r, g, b]): &Rgb<u8>| {
            if icon.is_tinted {
                canvas.lerp_to_gamma(color, egui::lerp(ICON_BACKING..=1.0, f32::from(g) / 255.0))
            } else {
                // Its colours were chosen to be seen on black, so they stay on black.
                Color32::from_rgb(r, g, b)
            }
        };
        ColorImage::new(size, resized(icon, side).pixels().map(shown).collect())
    }

    /// The state to show for an occupied texel.
    #[inline]
    pub(crate) fn most_prominent(&self, mix: StateMix) -> u8 {
        if mix == StateMix::EMPTY {
            return 1;
        }
        let places = self.places.iter().zip(mix.bytes()).map(|(places, byte)| places[usize::from(byte)]);
        self.by_prominence[usize::from(places.fold(u8::MAX, u8::min))]
    }
}

/// Empty unless the rule is a table.
fn styles(rule: &Rule) -> &[StateStyle] {
    match rule.family() {
        Family::Table(table) => &table.styles,
        _ => &[],
    }
}

fn given_color(rule: &Rule, state: u8) -> Option<Color32> {
    let [r, g, b] = styles(rule).get(usize::from(state))?.color?;
    Some(Color32::from_rgb(r, g, b))
}

fn state_color(rule: &Rule, state: u8, theme: Theme) -> Color32 {
    let colors = theme.colors();
    if state == 0 || u16::from(state) >= rule.states() {
        return colors.canvas;
    }
    let (color, backdrop) = match given_color(rule, state) {
        Some(given) => (given, given_color(rule, 0).unwrap_or(Color32::BLACK)),
        None => (state_defaults::color(rule, state, is_dark(colors.canvas)).unwrap_or(colors.cell), colors.canvas),
    };
    legible(color, backdrop, colors.canvas, colors.least_state_contrast)
}

/// It depends on the rule alone, so that colours keep still as the pattern runs and the view moves.
fn by_prominence(rule: &Rule) -> [u8; 256] {
    let mut states: [u8; 256] = array::from_fn(|state| state as u8);
    let occupied = &mut states[1..usize::from(rule.states())];
    match rule.family() {
        // Live cells, marked ones first; then the marks; then the envelope.
        _ if rule.lives_in_odd_states() => occupied.sort_by_key(|&state| (state % 2 == 0, Reverse(state))),
        // Signals, from their heads. Then the rest from the highest, since authors number the scenery first.
        Family::Table(table) => {
            let (restless, resting): (Vec<u8>, Vec<u8>) =
                occupied.iter().partition(|&&state| is_restless(&table.diagram, state));
            let order: Vec<_> = restless.into_iter().chain(resting.into_iter().rev()).collect();
            occupied.copy_from_slice(&order);
        }
        // The youngest.
        _ => {}
    }
    states
}

/// Whether a cell in that state changes when it is left alone, as an electron does and a wire does not.
fn is_restless(diagram: &Diagram, state: u8) -> bool {
    let mut alone = [0; 9];
    alone[CENTER] = state;
    diagram.next(&alone) != state
}

fn resized(icon: &StateIcon, side: u32) -> RgbImage {
    let own_side = icon.side as u32;
    let image = RgbImage::from_fn(own_side, own_side, |x, y| Rgb(icon.pixels[(y * own_side + x) as usize]));
    // A smooth filter would blur a small icon that is much enlarged.
    imageops::resize(&image, side, side, if side >= 2 * own_side { FilterType::Nearest } else { FilterType::Triangle })
}
