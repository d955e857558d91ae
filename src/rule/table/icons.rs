//! Icons that are drawn from their outlines. Coordinates run from -1 to 1, rightward and downward.

use crate::rule::style::StateIcon;

/// Samples along each side of a pixel.
const SAMPLES: usize = 3;

/// The shape whose points are those that `is_inside`, with smooth edges.
pub(super) fn draw(is_inside: impl Fn(f32, f32) -> bool) -> StateIcon {
    let side = StateIcon::LARGEST_SIDE;
    let coordinate = |sample: usize| (2 * sample + 1) as f32 / (side * SAMPLES) as f32 - 1.0;
    let mut covered = vec![0; side * side];
    for y in 0..side * SAMPLES {
        for x in 0..side * SAMPLES {
            covered[y / SAMPLES * side + x / SAMPLES] += usize::from(is_inside(coordinate(x), coordinate(y)));
        }
    }
    let pixels = covered.into_iter().map(|count| [(count * 255 / (SAMPLES * SAMPLES)) as u8; 3]).collect();
    StateIcon { side, pixels, is_tinted: true }
}

pub(super) fn is_in_circle(x: f32, y: f32, radius: f32) -> bool {
    x * x + y * y <= radius * radius
}

pub(super) fn is_in_diamond(x: f32, y: f32, radius: f32) -> bool {
    x.abs() + y.abs() <= radius
}

/// The icons that a word in an `@ICONS` section asks for. The last stands for any further states.
pub(super) fn named_set(name: &str, live_states: usize) -> Option<Vec<StateIcon>> {
    match name {
        "circles" => Some(vec![draw(|x, y| is_in_circle(x, y, 0.9))]),
        "diamonds" => Some(vec![draw(|x, y| is_in_diamond(x, y, 1.0))]),
        // Slanted, so that it has no side toward the two corners that are not neighbours.
        "hexagons" => Some(vec![draw(|x, y| x.abs().max(y.abs()).max((x - y).abs()) <= 0.92)]),
        // A square stands for two triangles: the lower left one is alive, or the upper right one, or both.
        "triangles" if live_states == 3 => {
            const GAP: f32 = 0.1;
            Some(vec![draw(|x, y| y - x > GAP), draw(|x, y| x - y > GAP), draw(|x, y| (x - y).abs() > GAP)])
        }
        _ => None,
    }
}
