//! Making a rule's colours legible on a theme's canvas. Their authors chose them for some other background.

use ecolor::{Color32, Rgba};

/// The luminance whose contrast with black is the same as with white.
const MIDDLE_LUMINANCE: f32 = 0.18;
/// From this difference between its channels, a colour is known by its hue and not by how light it is.
const VIVID_CHROMA: f32 = 128.0;

/// As WCAG defines it: from 1, for none, to 21.
pub(crate) fn contrast(a: Color32, b: Color32) -> f32 {
    let ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    ratio.max(1.0 / ratio)
}

pub(super) fn is_dark(color: Color32) -> bool {
    luminance(color) < MIDDLE_LUMINANCE
}

/// `color`, which was meant to be seen on `backdrop`, with at least `least_contrast` on `canvas`.
pub(super) fn legible(color: Color32, backdrop: Color32, canvas: Color32, least_contrast: f32) -> Color32 {
    let color = if is_dark(backdrop) == is_dark(canvas) { color } else { with_greys_inverted(color) };
    // Weak contrasts are squeezed into the range above the least, so that two dim colours stay apart.
    let present = contrast(color, canvas);
    let wanted = emath::remap(present, 1.0..=2.0 * least_contrast, least_contrast..=2.0 * least_contrast);
    if present >= wanted {
        return color;
    }
    let extreme = if is_dark(canvas) { Color32::WHITE } else { Color32::BLACK };
    let mut too_little = 0.0;
    let mut enough = 1.0;
    for _ in 0..8 {
        let share = f32::midpoint(too_little, enough);
        if contrast(color.lerp_to_gamma(extreme, share), canvas) >= wanted {
            enough = share;
        } else {
            too_little = share;
        }
    }
    color.lerp_to_gamma(extreme, enough)
}

/// White becomes black and black white, while a vivid colour stays as it is.
fn with_greys_inverted(color: Color32) -> Color32 {
    let channels = [color.r(), color.g(), color.b()].map(f32::from);
    let least = channels.into_iter().fold(255.0, f32::min);
    let most = channels.into_iter().fold(0.0, f32::max);
    let greyness = (2.0 - 2.0 * (most - least) / VIVID_CHROMA).clamp(0.0, 1.0);
    let [r, g, b] = channels.map(|channel| (channel + (255.0 - most - least) * greyness).round() as u8);
    Color32::from_rgb(r, g, b)
}

fn luminance(color: Color32) -> f32 {
    let linear = Rgba::from(color);
    0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b()
}
