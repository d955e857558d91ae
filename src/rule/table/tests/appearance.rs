use super::*;
use crate::rule::style::StateStyle;

fn styles(states: u16, sections: &str) -> Vec<StateStyle> {
    table_of(&read(&table_file(states, "Moore", "none", sections)).unwrap()).styles.clone()
}

/// A picture of icons that are each filled with one of `codes`.
fn picture(side: usize, colors: &[&str], codes: &[&str]) -> String {
    let mut text = format!("XPM\n/* size */\n\"{side} {} {} {}\"\n", side * codes.len(), colors.len(), codes[0].len());
    text.extend(colors.iter().map(|color| format!("\"{color}\",\n")));
    text.extend(codes.iter().map(|code| format!("\"{}\"\n", code.repeat(side)).repeat(side)));
    text
}

#[test]
fn colours_apply_in_order() {
    let colors = |states, lines| Vec::from_iter(styles(states, lines).into_iter().map(|style| style.color));
    let lines = "@COLORS\n1 9 9 9\n0 1 2 3 dark\n0 0 255  255 0 0 blue to red\n# 2 7 7 7\n4 5 6 7#x\n9 1 1 1\nred\n2 2";
    assert_eq!(colors(5, lines), [[1, 2, 3], [0, 0, 255], [85, 0, 170], [170, 0, 85], [5, 6, 7]].map(Some));
    assert_eq!(colors(4, "@COLORS\n0 0 0 1 255 3")[2], Some([1, 128, 2]));
    assert_eq!(colors(2, "@COLORS\n1 2 3 4 5 6\n@COLORS\n0 1 1 1"), [None, Some([1, 2, 3])]);
}

#[test]
fn names_are_single_printable_lines() {
    let styles = styles(3, "@NAMES\n# a note\n1  wire #2\x1b \n7 none such\n2");
    assert_eq!(Vec::from_iter(styles.iter().map(|style| style.name.as_deref())), [None, Some("wire #2"), None]);
}

#[test]
fn the_largest_sound_picture_gives_the_icons_and_the_last_is_repeated() {
    let small = picture(7, &["A c #808080"], &["A"]);
    let medium = picture(15, &["AA c #FF0000", ".. c #00001111FFFF"], &["AA", ".."]);
    let broken = picture(31, &["A c #FFFFFF"], &["B"]);
    let icons = |text: &str| Vec::from_iter(styles(4, &format!("@ICONS\n{text}")).into_iter().map(|style| style.icon));
    let found = icons(&format!("{broken}{medium}{small}"));
    let summary = found.iter().flatten().map(|icon| (icon.side, icon.pixels.len(), icon.pixels[0], icon.is_tinted));
    let blue = (15, 225, [0, 17, 255], false);
    assert_eq!(Vec::from_iter(summary), [(15, 225, [255, 0, 0], false), blue, blue]);
    assert!(found[0].is_none() && icons(&small)[3].as_ref().unwrap().is_tinted);
    assert_eq!(icons(&broken), [None, None, None, None]);
}

#[test]
fn named_icons_have_their_shapes() {
    // Whether points toward the north-west, north-east and south-west corners are covered.
    let covered = |name: &str, state: usize| {
        let icon = styles(4, &format!("@ICONS\n{name}"))[state].icon.clone().unwrap();
        [(7, 6), (24, 7), (7, 24)].map(|(x, y)| icon.pixels[y * icon.side + x][0] > 200)
    };
    assert_eq!(covered("circles", 3), [true; 3]);
    assert_eq!(covered("diamonds", 1), [false; 3]);
    assert_eq!(covered("hexagons", 2), [true, false, false]);
    assert_eq!(
        [1, 2, 3].map(|state| covered("triangles", state)[1..].to_vec()),
        [[false, true], [true, false], [true, true]]
    );
}
