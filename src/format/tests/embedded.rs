//! Rules that come inside a pattern's text.

use super::*;
use crate::format::{Format, to_self_contained_text, to_text};
use crate::pattern::Pattern;
use crate::testing::reference;

const CELLS: &str = "x = 2, y = 2, rule = Drift\nAB$B!\n";

#[track_caller]
fn check_drifts(pattern: &Pattern) {
    assert_eq!((&pattern.cells, &*pattern.rule.to_string()), (&picture("AB B"), "Drift"));
    assert_eq!(reference(pattern, 1).cells, picture(".AB .B"));
}

#[test]
fn a_rule_may_follow_the_cells_and_is_saved_with_them() {
    let Loaded { pattern, warnings, dropped, .. } = loaded(&format!("{CELLS}A remark.\n{DRIFT}"));
    check_drifts(&pattern);
    assert_eq!((&pattern.metadata.comments[..], warnings, dropped), (&["A remark.".to_owned()][..], vec![], None));
    for format in [Format::Rle, Format::Macrocell] {
        let text = to_text(&pattern, format).unwrap();
        let copy = loaded(&text).pattern;
        check_drifts(&copy);
        assert_eq!((&copy.rule, to_text(&copy, format).unwrap()), (&pattern.rule, text));
    }
    assert!(Format::Macrocell.losses(&pattern)[0].contains("Drift.rule"));
}

#[test]
fn an_embedded_rule_keeps_its_indentation() {
    let pattern = loaded(&format!("{CELLS}{DRIFT}@NOTES\n  a picture\n   of it\n")).pattern;
    assert!(to_text(&pattern, Format::Rle).unwrap().contains("\n  a picture\n   of it\n"));
}

#[test]
fn a_rule_is_found_wherever_a_post_has_it() {
    let quoted = format!("{CELLS}{DRIFT}").replace('\n', "\n> ");
    for text in [
        format!("Try this:\n[code]{CELLS}{DRIFT}[/code]\nNeat, isn't it?"),
        format!("The rule:\n[code]{DRIFT}[/code]\nand a ship:\n[code]{CELLS}[/code]"),
        format!("```\n{CELLS}```\nIt needs this.\n```\n{DRIFT}```\nHave fun."),
        format!("{DRIFT}\n#C A ship.\n{CELLS}"),
        format!("Ann wrote:\n> {quoted}\nThanks!"),
        format!("{CELLS}{DRIFT}").replace('\n', "\r\n  "),
    ] {
        check_drifts(&loaded(&text).pattern);
    }
    let with_example = DRIFT.replace("@TABLE", "x = 3, y = 1, rule = Drift\n3A!\n@TABLE");
    check_drifts(&loaded(&format!("[code]{with_example}{CELLS}[/code]")).pattern);
    assert!(read_text(DRIFT).unwrap_err().to_string().contains("this is a rule file"));
}

#[test]
fn a_file_in_a_given_folder_wins_over_a_preset_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let options = ReadOptions { rule_folders: &[folder.path().to_owned()], ..ReadOptions::default() };
    let rule_of = |name: &str| {
        let text = format!("x = 1, y = 1, rule = {name}\no!");
        read(text.as_bytes(), &options).map(|loaded| loaded.pattern.rule.to_string())
    };
    assert_eq!(rule_of("Maze").unwrap(), "B3/S12345");
    std::fs::write(folder.path().join("Maze.rule"), DRIFT).unwrap();
    assert_eq!(rule_of("Maze").unwrap(), "Maze");
    assert!(rule_of("Maze.rule").unwrap_err().to_string().contains("as in 'Maze'"));
}

#[test]
fn an_embedded_rule_wins_over_a_folder_and_only_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Drift.rule"), DRIFT.replace("w,w", "w,e")).unwrap();
    let options = ReadOptions { rule_folders: &[folder.path().to_owned()], ..ReadOptions::default() };
    for text in [format!("{CELLS}{DRIFT}"), format!("Here it is.\n{DRIFT}{CELLS}")] {
        check_drifts(&read(text.as_bytes(), &options).unwrap().pattern);
    }

    let westward = read(CELLS.as_bytes(), &options).unwrap().pattern;
    assert_eq!(to_text(&westward, Format::Rle).unwrap(), CELLS);
    let carried = loaded(&to_self_contained_text(&westward, Format::Rle).unwrap()).pattern;
    assert_eq!(reference(&carried, 1).cells, at("AB B", -1, 0));
}

#[test]
fn the_user_may_choose_an_embedded_rule_or_another() {
    let text = format!("{CELLS}{DRIFT}");
    assert_eq!(read_in("Drift:T8,8", &text).unwrap().pattern.rule.to_string(), "Drift:T8,8");
    let Loaded { pattern, dropped, .. } = read_in("/2/3", &text).unwrap();
    assert_eq!(dropped.as_deref(), Some("the rule table after the pattern"));
    assert!(pattern.metadata.comments.contains(&"c,n,e,s,w,w".to_owned()));
}

#[test]
fn faults_are_given_with_their_line_in_the_whole_text() {
    for (text, cause) in [
        (format!("{CELLS}\n{}", DRIFT.replace("w,w", "w,q")), "line 17"),
        (format!("x = 1, y = 1, rule = Drift\nA$\nC!\n{DRIFT}"), "line 3: cell state 3 (C) is not valid for a 3-state"),
        (format!("x = 1, y = 1, rule = Draft\nA!\n{DRIFT}"), "line 1: unknown rule 'Draft'"),
    ] {
        let error = read_text(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_carried_rule_stays_text_whatever_is_in_it() {
    let description = format!("#R B2/S\n#G 5\n1 1 1 1 1\n+ \x1b[2J\n{}", "a long line ".repeat(2000));
    let rule = DRIFT.replace("@TABLE", &format!("{description}\n@TABLE"));
    let rule = rule.replace("c,n,e,s,w,w", &format!("c n e{}s w w", " ".repeat(15_000)));
    let pattern = loaded(&format!("{CELLS}{rule}")).pattern;
    let text = to_text(&pattern, Format::Macrocell).unwrap();
    assert!(text.lines().all(|line| line.len() < 10_000) && !text.contains('\x1b'));
    let copy = loaded(&text).pattern;
    check_drifts(&copy);
    assert_eq!((copy.generation, copy.metadata), (pattern.generation, pattern.metadata));
}
