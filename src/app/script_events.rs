//! Keys and clicks in Golly's words, for a script that has asked for them.

use glam::DVec2;
use winit::event::MouseButton;
use winit::keyboard::ModifiersState;

use super::command::Command;
use super::keys;
use crate::base::geometry::Point;

/// Our names for keys, and Golly's, where they differ by more than case.
const KEY_NAMES: [(&str, &str); 2] = [("Enter", "return"), ("Backspace", "delete")];
/// As a chord has them, and as Golly does. On a Mac, Ctrl stands for Cmd.
const MODIFIERS: [(&str, &str); 4] = [
    ("Alt+", "alt"),
    ("Ctrl+", if keys::IS_MAC { "cmd" } else { "ctrl" }),
    ("System+", if keys::IS_MAC { "ctrl" } else { "meta" }),
    ("Shift+", "shift"),
];

/// `chord` is as [`super::chord::spell`] gives it.
pub(super) fn key(chord: &str, is_pressed: bool) -> String {
    let mut name = chord.to_owned();
    let mut modifiers = String::new();
    for (ours, theirs) in MODIFIERS {
        if name.contains(ours) {
            name = name.replacen(ours, "", 1);
            modifiers += theirs;
        }
    }
    let renamed = KEY_NAMES.iter().find(|(ours, _)| *ours == name).map(|&(_, theirs)| theirs.to_owned());
    let name = renamed.unwrap_or_else(|| name.to_lowercase());
    if is_pressed { format!("key {name} {}", or_none(&modifiers)) } else { format!("kup {name}") }
}

pub(super) fn button(button: MouseButton, pressed_on: Option<&Point>, modifiers: ModifiersState) -> Option<String> {
    let name = match button {
        MouseButton::Left => "left",
        MouseButton::Middle => "middle",
        MouseButton::Right => "right",
        _ => return None,
    };
    let Some(cell) = pressed_on else { return Some(format!("mup {name}")) };
    let held = [
        (modifiers.alt_key(), "alt"),
        (modifiers.super_key() && keys::IS_MAC, "cmd"),
        (modifiers.control_key(), "ctrl"),
        (modifiers.super_key() && !keys::IS_MAC, "meta"),
        (modifiers.shift_key(), "shift"),
    ];
    let held = String::from_iter(held.into_iter().filter(|&(is_held, _)| is_held).map(|(_, name)| name));
    Some(format!("click {} {} {name} {}", cell.x, cell.y, or_none(&held)))
}

pub(super) fn wheel(octaves: f64, pixel: DVec2) -> String {
    format!("{} {} {}", if octaves > 0.0 { "zoomin" } else { "zoomout" }, pixel.x as i64, pixel.y as i64)
}

/// What the window does for an event that a script has handed back.
pub(super) fn command(event: &str) -> Option<Command> {
    match Vec::from_iter(event.split(' '))[..] {
        ["zoomin", ..] => Some(Command::Zoom(0.5)),
        ["zoomout", ..] => Some(Command::Zoom(-0.5)),
        ["key", name, modifiers] => {
            let wanted = format!("key {name} {}", modifiers.replace("cmd", MODIFIERS[1].1));
            let chord = keys::all_chords().find(|chord| key(chord, true) == wanted)?;
            keys::command(chord)
        }
        _ => None,
    }
}

fn or_none(modifiers: &str) -> &str {
    if modifiers.is_empty() { "none" } else { modifiers }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_clicks_are_spelled_as_in_golly() {
        for (chord, event) in [("M", "key m none"), ("Shift+Space", "key space shift"), ("Enter", "key return none")] {
            assert_eq!(key(chord, true), event);
        }
        assert_eq!(key("+", true), "key + none");
        assert_eq!(key("Alt+Shift+Left", false), "kup left");
        let modifiers = ModifiersState::ALT | ModifiersState::SHIFT;
        let click = button(MouseButton::Right, Some(&Point::new(-10, 9)), modifiers);
        assert_eq!(click.unwrap(), "click -10 9 right altshift");
    }

    #[test]
    fn an_event_that_is_handed_back_gives_its_command() {
        assert!(matches!(command("key f none"), Some(Command::Fit)));
        assert!(matches!(command("key q cmd"), Some(Command::Act(crate::session::Action::Quit))));
        assert!(command("kup f").is_none());
    }
}
