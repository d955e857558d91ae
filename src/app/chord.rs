//! Spells a key press as the table of bindings does, whatever the system and the keyboard's layout.

use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

/// The symbols of a US keyboard that have bindings, without Shift and with it.
const US_SYMBOLS: &[(KeyCode, &str, &str)] = &[
    (KeyCode::BracketLeft, "[", "{"),
    (KeyCode::BracketRight, "]", "}"),
    (KeyCode::Comma, ",", "<"),
    (KeyCode::Period, ".", ">"),
    (KeyCode::Slash, "/", "?"),
    (KeyCode::Minus, "-", "_"),
    (KeyCode::Equal, "=", "+"),
];

/// Such as `Ctrl+Shift+S`, where Ctrl is Cmd on a Mac. Shift is left out where it only picks the symbol, as layouts
/// differ.
pub(super) fn spell(key: &Key, place: PhysicalKey, modifiers: ModifiersState, is_mac: bool) -> Option<String> {
    let has_command = if is_mac { modifiers.super_key() } else { modifiers.control_key() };
    // No binding uses this key, so a chord with it is the system's.
    let has_system_key = if is_mac { modifiers.control_key() } else { modifiers.super_key() };
    let name = match (key, place) {
        (Key::Named(NamedKey::Shift | NamedKey::Control | NamedKey::Alt | NamedKey::Super), _) => return None,
        (Key::Named(name), _) => format!("{name:?}").replace("Arrow", ""),
        // The Greek and Hebrew layouts have punctuation where others have Q.
        (Key::Character(text), PhysicalKey::Code(KeyCode::KeyQ)) if has_command && (text == ";" || text == "/") => {
            "Q".to_owned()
        }
        (Key::Character(text), _) if text.is_ascii() => text.to_ascii_uppercase(),
        (Key::Character(_), PhysicalKey::Code(code)) => on_us_keyboard(code, modifiers.shift_key())?,
        _ => return None,
    };
    let is_symbol = !name.starts_with(|c: char| c.is_ascii_alphabetic());
    let mut chord = String::new();
    if has_system_key {
        chord += "System+";
    }
    if has_command {
        chord += "Ctrl+";
    }
    if modifiers.alt_key() && !is_symbol {
        chord += "Alt+";
    }
    if modifiers.shift_key() && !is_symbol {
        chord += "Shift+";
    }
    Some(chord + &name)
}

/// A key that types a character of another script goes by its place.
fn on_us_keyboard(code: KeyCode, has_shift: bool) -> Option<String> {
    if let Some(&(_, plain, shifted)) = US_SYMBOLS.iter().find(|(known, ..)| *known == code) {
        return Some(if has_shift { shifted } else { plain }.to_owned());
    }
    let name = format!("{code:?}");
    name.strip_prefix("Key").or(name.strip_prefix("Digit")).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use KeyCode::*;

    use super::*;

    const NONE: ModifiersState = ModifiersState::empty();
    const SHIFT: ModifiersState = ModifiersState::SHIFT;
    const CONTROL: ModifiersState = ModifiersState::CONTROL;
    const SUPER: ModifiersState = ModifiersState::SUPER;

    fn spelled(text: &str, place: KeyCode, modifiers: ModifiersState, is_mac: bool) -> String {
        spell(&Key::Character(text.into()), place.into(), modifiers, is_mac).unwrap()
    }

    #[test]
    fn presses_are_spelled_alike_on_every_layout() {
        for (layout, text, place, modifiers, expected) in [
            ("us", "F", KeyF, SHIFT, "Shift+F"),
            ("us with Caps Lock", "F", KeyF, NONE, "F"),
            ("us", "+", Equal, SHIFT, "+"),
            ("fr", "7", Digit7, SHIFT, "7"),
            ("fr", "a", KeyQ, CONTROL, "Ctrl+A"),
            ("dvorak", "'", KeyQ, CONTROL, "Ctrl+'"),
            ("ru", "а", KeyF, NONE, "F"),
            ("ru", "х", BracketLeft, NONE, "["),
            ("ru", "Ю", Period, SHIFT, ">"),
            ("gr", ";", KeyQ, CONTROL, "Ctrl+Q"),
            ("il", "/", KeyQ, CONTROL, "Ctrl+Q"),
            ("fa", "۵", Digit5, CONTROL, "Ctrl+5"),
        ] {
            assert_eq!(spelled(text, place, modifiers, false), expected, "{layout}");
        }
        assert_eq!(spell(&Key::Named(NamedKey::ArrowLeft), ArrowLeft.into(), SHIFT, false).unwrap(), "Shift+Left");
    }

    #[test]
    fn the_command_key_is_the_systems_own_and_the_other_is_never_ignored() {
        assert_eq!([CONTROL, SUPER].map(|modifiers| spelled("x", KeyX, modifiers, false)), ["Ctrl+X", "System+X"]);
        assert_eq!([SUPER, CONTROL].map(|modifiers| spelled("x", KeyX, modifiers, true)), ["Ctrl+X", "System+X"]);
    }
}
