use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::base::error::ErrorKind;
use crate::platform::storage::Forbidden;

/// A rule that can be told by its number of states.
fn with_states(states: u16) -> String {
    table_file(states, "Moore", "none", "")
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(format!("{name}.rule")), text).unwrap();
    }
    folder
}

fn sources(supplied: &[(&str, &str)], folders: &[&Path]) -> RuleSources {
    RuleSources { folders: folders.iter().map(|&folder| folder.to_owned()).collect(), ..supplying(supplied) }
}

#[test]
fn notations_win_then_supplied_rules_then_folders_in_order() {
    let names = ["B3_S23", "Life", "LifeHistory", "Maze", "WireWorld", "Mine", "B3_S23-x", "R2D2", "StarWarsHistory"];
    let [nine, ten, eleven] = [9, 10, 11].map(with_states);
    let first = folder_with(&names.map(|name| (name, &*ten)));
    let second = folder_with(&names.map(|name| (name, &*eleven)));
    let folders = [first.path(), second.path()];
    let states =
        |sources: RuleSources| names.map(|name| Rule::parse_in(&name.replace('_', "/"), &sources).unwrap().states());
    assert_eq!(states(sources(&names.map(|name| (name, &*nine)), &folders)), [2, 2, 7, 9, 9, 9, 9, 9, 9]);
    assert_eq!(states(sources(&[], &folders)), [2, 2, 7, 10, 10, 10, 10, 10, 10]);
}

#[test]
fn a_file_only_restyles_a_table_that_is_built_into_golly_too() {
    let text = with_states(9) + "@COLORS\n1 4 5 6";
    for (name, states) in [("JvN29", 29), ("hutton32", 32), ("Langtons-Loops", 8), ("Langtons-Loop", 9)] {
        let folder = folder_with(&[(name, &text)]);
        for sources in [sources(&[(name, &text)], &[]), sources(&[], &[folder.path()])] {
            let rule = Rule::parse_in(name, &sources).unwrap();
            let table = table_of(&rule);
            assert_eq!((rule.states(), table.styles[1].color), (states, Some([4, 5, 6])), "{name}");
            assert_eq!(table.is_supplied, sources.folders.is_empty());
            let carried = supplying(&[(rule.name(), table.text.as_deref().unwrap())]);
            assert_eq!(Rule::parse_in(rule.name(), &carried).unwrap(), rule);
        }
    }
}

#[test]
fn what_is_built_in_needs_no_storage() {
    let _forbidden = Forbidden::on_this_thread();
    for text in ["B3/S23:T9,9", "Day & Night", "HighLifeSuper", "Bosco", "wireworld", "Langtons-Loops", "JvN-29"] {
        assert_eq!(Rule::parse_keeping_states(text).unwrap(), Rule::parse_built_in(text).unwrap());
        assert!(!Rule::needs_lookup(text));
    }
    for (text, could_be_a_file) in [("Banks-I:T9,9", true), ("B39/S23", true), ("Life:X", false), ("", false)] {
        assert!(Rule::parse_built_in(text).is_err());
        assert_eq!(Rule::needs_lookup(text), could_be_a_file, "{text}");
    }
}

#[test]
fn a_missing_rule_is_named_with_the_folders_and_a_broken_one_with_its_line() {
    let folder = folder_with(&[("Broken", &table_file(2, "Moore", "none", "1,2")), ("Bare", "@RULE Bare")]);
    let refusal = |name| Rule::parse_in(name, &sources(&[], &[folder.path()])).unwrap_err();
    let place = folder.path().display();
    assert_eq!(refusal("Gone").kind(), ErrorKind::Unsupported);
    assert!(refusal("Gone").to_string().contains(&format!("there is no Gone.rule in {place}")));
    assert!(refusal("BBM2").to_string().contains("there is no BBM2.rule"));
    assert!(!refusal("B39/S23").to_string().contains(".rule"));
    assert!(refusal("Broken").to_string().contains("Broken.rule: line 6: "));
    assert!(refusal("Bare").to_string().contains("Bare.rule: it has no @TABLE or @TREE"));

    let mut embedded = supplying(&[("Broken", &table_file(2, "Moore", "none", "1,2"))]);
    embedded.supplied[0].first_line = 101;
    assert!(Rule::parse_in("Broken", &embedded).unwrap_err().to_string().contains("line 106: "));
}

#[test]
fn a_name_cannot_lead_out_of_the_folders() {
    let outer = folder_with(&[("Outside", &with_states(3))]);
    let inner = outer.path().join("inner");
    fs::create_dir(&inner).unwrap();
    let absolute = outer.path().join("Outside").display().to_string();
    for name in ["../Outside", "..\\Outside", "./../Outside", &absolute, "Outside\0"] {
        assert!(Rule::parse_in(name, &sources(&[], &[&inner])).is_err(), "{name}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = table_file(3, "vonNeumann", "rotate4", "# café\n010002\n@NAMES\n1 naïve");
    let utf16 = |text: &str, to_bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(to_bytes));
    let variants = [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace("\n@NAMES", "\x1a\n@NAMES").into_bytes(),
        format!("\u{feff}{}", text.trim_end()).into_bytes(),
        text.replace('\n', " \n\u{a0} ").into_bytes(),
        text.chars().map(|c| c as u8).collect(),
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
    ];
    let folder = tempfile::tempdir().unwrap();
    for bytes in variants {
        fs::write(folder.path().join("Test.rule"), &bytes).unwrap();
        assert_eq!(Rule::parse_in("Test:T8,8", &sources(&[], &[folder.path()])), read(&text), "{bytes:?}");
    }
}

#[test]
fn styles_come_from_restyling_and_shared_files_and_the_text_holds_them_all() {
    let defining = with_states(3) + "@COLORS\n1 1 1 1\n@NAMES\n1 own\n@NOTES\nke\x1bpt\n@RULE Again\nmore";
    let shared = "@RULE A-b-shared\n@NAMES\n1 shared\n@ICONS\ncircles";
    let users = folder_with(&[("A-b-c", "@RULE A-b-c\n@COLORS\n1 2 2 2")]);
    let installed = folder_with(&[("A-b-c", &defining), ("A-b-shared", shared)]);
    let rule = Rule::parse_in("A-b-c", &sources(&[], &[users.path(), installed.path()])).unwrap();
    let table = table_of(&rule);
    let style = &table.styles[1];
    assert_eq!((style.color, style.name.as_deref(), style.icon.is_some()), (Some([2; 3]), Some("own"), true));

    let text = table.text.as_deref().unwrap();
    assert!(text.starts_with("@RULE A-b-c\nmore\n") && text.contains("@NOTES\nkept\n") && !table.is_supplied);
    let carried = Rule::parse_in("A-b-c", &supplying(&[("A-b-c", text)])).unwrap();
    assert_eq!(carried, rule);
    assert!(table_of(&carried).is_supplied && table_of(&carried).text == table.text);
}

#[test]
fn a_pattern_can_restyle_a_built_in_table() {
    let rule = Rule::parse_in("wireworld", &supplying(&[("wireworld", "@RULE wireworld\n@COLORS\n3 1 2 3")])).unwrap();
    let table = table_of(&rule);
    assert_eq!((table.styles[3].color, table.styles[3].name.as_deref()), (Some([1, 2, 3]), Some("wire")));
    let carried = supplying(&[(rule.name(), table.text.as_deref().unwrap())]);
    assert_eq!(Rule::parse_in(rule.name(), &carried).unwrap(), rule);
}
