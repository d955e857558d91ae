//! The names and colours of states that no rule file describes.

use ecolor::Color32;

use super::theme::rgb;
use crate::rule::{Family, Marking, Rule};

/// A state's name, and its colour on a dark canvas and on a light one.
type MarkedState = (&'static str, u32, u32);

/// History has the first seven. Dead states are dimmer than live ones on either canvas.
const SUPER: [MarkedState; 26] = [
    ("dead", 0, 0),
    ("alive", 0x3dff5c, 0x00701f),
    ("envelope", 0x141c9c, 0xbccbff),
    ("marked alive", 0xeef6ff, 0x14142b),
    ("marked dead", 0xe0242c, 0xff6b63),
    ("starting cell", 0xffe92e, 0xa86a00),
    ("boundary", 0x70757d, 0x8f949c),
    ("second marked alive", 0xff8ae2, 0x8c0a70),
    ("second marked dead", 0x7a1f6b, 0xf5b3e6),
    ("first colour alive", 0xffa033, 0xb34700),
    ("first colour's envelope", 0x6b3d0f, 0xffd1a1),
    ("second colour alive", 0x3de8ff, 0x006a8a),
    ("second colour's envelope", 0x0f5261, 0xa3e3f0),
    ("trailless alive", 0xb4ffc8, 0x2e5c3d),
    ("label eraser", 0x8a5a5a, 0xc9a3a3),
    ("trailless alive 2", 0xc2a8ff, 0x4d24b3),
    ("vanishing label", 0x5c7052, 0xadc2a3),
    ("trailless alive 3", 0xffb8a8, 0x8f2e1a),
    ("cycling label 1", 0x2e6b8a, 0x8fbfe0),
    ("trailless alive 4", 0xd4ff4d, 0x556b00),
    ("cycling label 2", 0x66478f, 0xbfa8e3),
    ("trailless alive 5", 0x7ab8ff, 0x0a47c2),
    ("cycling label 3", 0x857029, 0xd6c27a),
    ("trailless alive 6", 0x4dffc4, 0x00664d),
    ("waiting label", 0x3d7a6b, 0x94ccbd),
    ("trailless alive 7", 0xff6b9e, 0xc20047),
];

/// Most states never change, and are named for how their neighbours count them and what else they do to those.
const INVESTIGATOR: [MarkedState; 21] = [
    ("dead", 0, 0),
    ("alive", 0x3dff5c, 0x00701f),
    ("on, kills", 0xff4d4d, 0xb30f0f),
    ("off, kills", 0x8a2929, 0xf29b9b),
    ("always on", 0xeef6ff, 0x14142b),
    ("always off", 0x5c6169, 0xb0b5bd),
    ("on then off, kills", 0xffa033, 0xb34700),
    ("off then on, kills", 0x7a4a14, 0xf5c28f),
    ("on, gives birth", 0x3de8ff, 0x006a8a),
    ("off, gives birth", 0x14616e, 0x94d6e3),
    ("on then off", 0xffe92e, 0x8a7000),
    ("off then on", 0x756b1a, 0xded685),
    ("on then off, gives birth", 0x7a9cff, 0x1a38c2),
    ("off then on, gives birth", 0x2e3d9c, 0xa8b8f7),
    ("flips its neighbours", 0xff6be0, 0xa80a8a),
    ("passive", 0xb4ffc8, 0x2e5c3d),
    ("passive, kills", 0xffb8a8, 0x7a3d2e),
    ("on to dead cells", 0xc2a8ff, 0x4d24b3),
    ("on to live cells", 0x66478f, 0xc7b0eb),
    ("on to dead, then live", 0xd4ff4d, 0x556b00),
    ("on to live, then dead", 0x3d7a6b, 0x94ccbd),
];

/// `state` is one of the rule's.
pub(super) fn name(rule: &Rule, state: u8) -> Option<&'static str> {
    match (rule.family(), state) {
        (Family::Marked(marked), _) => Some(marked_state(marked.marking, state).0),
        (Family::Table(_), _) => None,
        (_, 0) => Some("dead"),
        (_, 1) => Some("alive"),
        _ => Some("dying"),
    }
}

/// `state` is one of the rule's, and not 0. `None` leaves it to the theme.
pub(super) fn color(rule: &Rule, state: u8, is_canvas_dark: bool) -> Option<Color32> {
    let toward_last = f32::from(state - 1) / f32::from(rule.states() - 2).max(1.0);
    match rule.family() {
        _ if rule.states() == 2 => None,
        Family::Marked(marked) => {
            let (_, on_dark, on_light) = marked_state(marked.marking, state);
            Some(rgb(if is_canvas_dark { on_dark } else { on_light }))
        }
        Family::Range(_) => Some(Color32::YELLOW.lerp_to_gamma(Color32::RED, toward_last)),
        _ => Some(Color32::RED.lerp_to_gamma(Color32::YELLOW, toward_last)),
    }
}

fn marked_state(marking: Marking, state: u8) -> MarkedState {
    match marking {
        Marking::History | Marking::Super => SUPER[usize::from(state)],
        Marking::Investigator => INVESTIGATOR[usize::from(state)],
    }
}
