//! Patterns with more than two states.

use super::*;
use crate::base::geometry::Rect;
use crate::format::{Format, to_text};
use crate::pattern::{Pattern, StateTree, Tree};
use crate::testing::{assert_same_cells, rule, state_soup};

#[test]
fn every_state_comes_back_from_rle_and_macrocell() {
    let rules = ["R2,C0,M1,S3..5,B4..6,NM", "/2/3", "LifeSuper", "/2/25", "/2/49", "/2/256", "345/2/4:T200,90"];
    for (seed, rule) in (0..).zip(rules) {
        let pattern = state_soup(150, 70, rule, seed);
        assert_eq!(pattern.state_counts().len() + 1, usize::from(pattern.rule.states()));
        for format in [Format::Rle, Format::Macrocell] {
            let text = to_text(&pattern, format).unwrap();
            let Loaded { pattern: copy, warnings, dropped, .. } = loaded(&text);
            assert_same_cells(&copy.cells, &pattern.cells, rule);
            assert_eq!((copy.rule, warnings, dropped), (pattern.rule.clone(), vec![], None));
            let is_broken_well = |line: &str| line.len() <= 70 && !line.ends_with(|c| ('p'..='y').contains(&c));
            assert!(format != Format::Rle || text.lines().skip(2).all(is_broken_well), "{text}");
        }
    }
}

#[test]
fn states_are_spelled_as_golly_spells_them() {
    let cells =
        StateTree::from_iter([(0, 0, 1), (2, 0, 24), (3, 0, 25), (4, 0, 25), (0, 1, 48), (1, 1, 49), (2, 1, 255)]);
    let pattern = Pattern::from(Cells::from(cells)).with_rule(rule("/2/256"));
    assert_eq!(to_text(&pattern, Format::Rle).unwrap(), "x = 5, y = 2, rule = /2/256\nA.X2pA$pXqAyO!\n");
    for text in [
        "x = 5, y = 2, rule = /2/256\nobX2p\nA$pXqAyO!",
        "x = 5, y = 2, rule = /2/256\np.X2pA$pXqAyO!",
        "#MCell\n#GAME Generations\n#RULE /2/256\n#L A.X2aA$\n#L aXbAjO",
    ] {
        assert_same_cells(&loaded(text).pattern.cells, &pattern.cells, text);
    }
}

#[test]
fn the_leaves_of_a_macrocell_follow_the_family_of_its_rule() {
    let nodes = "1 1 0 0 0\n2 1 0 0 0\n3 2 0 0 0\n4 3 0 0 0\n5 0 0 0 4\n";
    let two_states = "@RULE Still\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n";
    for rule_text in ["/2/3", "LifeHistory", "WireWorld", "Still"] {
        let pattern = loaded(&format!("#CXRLE Pos=0,1\nx = 1, y = 1, rule = {rule_text}\no!\n{two_states}")).pattern;
        assert!(to_text(&pattern, Format::Macrocell).unwrap().ends_with(nodes), "{rule_text}");
    }
    assert_same_cells(&loaded("[M2]\n#R /2/9\n1 8 0 1 2\n").pattern.cells, &at("H. AB", -1, 0), "a root of level 1");
    let range = Pattern::default().with_rule(rule("R2,C3,S3,B4"));
    assert!(Format::Macrocell.losses(&range)[0].contains("Golly cannot") && Format::Rle.losses(&range).is_empty());
}

#[test]
fn a_vast_pattern_with_states_is_never_expanded() {
    let bar = StateTree::uniform(Tree::filled(&Rect::new(5, 0, 1_000_000_000_000i64, 1)), 200);
    let pattern = loaded("x = 1, y = 1, rule = /2/256\n5.1000000000000wH!").pattern;
    assert!(pattern.cells == bar.into() && pattern.cells.tree.bytes() < 200_000);
    assert!(loaded(&to_text(&pattern, Format::Macrocell).unwrap()).pattern.cells == pattern.cells);
}

#[test]
fn a_state_that_the_rule_lacks_is_refused_with_its_line() {
    for (text, cause) in [
        ("x = 1, y = 1, rule = /2/3\nAB$\nC$\nD!", "line 3: cell state 3 (C) is not valid for a 3-state rule"),
        ("x = 1, y = 1, rule = WireWorld\nC$\n\npA!", "line 4: cell state 25 is not valid for a 4-state rule"),
        ("x = 1, y = 1, rule = /2/256\nyP!", "line 2: cell state 256 is not valid"),
        ("[M2]\n#R JvN29\n1 0 28 0 0\n1 0 29 0 0\n2 1 2 0 0\n", "line 4: cell state 29 is not valid"),
    ] {
        let error = read_text(text).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
    assert!(read_in("/2/3", "ABC$A!").unwrap_err().to_string().starts_with("line 1: cell state 3"));
}

#[test]
fn mcell_takes_a_state_that_the_rule_lacks_as_alive() {
    let Loaded { pattern, dropped, .. } = loaded("#MCell\n#GAME Generations\n#RULE 345/2/4\n#L ACDaA");
    assert_eq!((pattern.cells, dropped.as_deref()), (picture("ACAA"), Some("the ages of the cells")));
    let text = "#MCell\n#GAME Larger than Life\n#RULE R2,C3,M1,S3..5,B4..6,NM\n#BOARD 10x9\n#WRAP 1\n#L AB";
    let pattern = loaded(text).pattern;
    assert_eq!((pattern.cells, pattern.rule), (at("AB", -1, 0), rule("R2,C3,M1,S3..5,B4..6,NM:T10,9")));
}

#[test]
fn a_chosen_rule_keeps_the_states_that_it_has() {
    for (own, chosen, expected, warning) in [
        ("/2/7", "/2/9", "ABCDEF", None),
        ("/2/7", "WireWorld", "ABCCCC", Some("those became 3")),
        ("/2/7", "Life", "AAAAAA", Some("every state but 0 was taken as alive")),
        ("/2/3", "Life", "AAAAAA", Some("every state but 0 was taken as alive")),
        ("Nonesuch", "LifeHistory", "ABCDEF", None),
        ("LifeHistory", "B36/S23Super", "ABCDEF", None),
        ("LifeHistory", "/2/3", "ABA.A.", Some("1 if alive")),
        ("LifeHistory", "Life", "A.A.A.", Some("walls")),
    ] {
        let Loaded { pattern, warnings, dropped, .. } =
            read_in(chosen, &format!("x=6,y=1,rule={own}\nABCDEF!")).unwrap();
        assert_eq!((pattern.cells, pattern.rule), (picture(expected), rule(chosen)), "{own} as {chosen}");
        assert_eq!(dropped.is_some(), warning.is_some());
        assert!(warning.map_or(warnings.is_empty(), |warning| warnings[0].contains(warning)), "{warnings:?}");
    }
    assert_eq!(read_in("WireWorld", "BA2C$C!").unwrap().pattern.cells, picture("BACC C"));
}

#[test]
fn a_format_without_states_keeps_the_live_cells_and_says_so() {
    for (rule, expected) in [("LifeHistory", "o.o"), ("/2/4", "ooo")] {
        let pattern = loaded(&format!("x = 3, y = 1, rule = {rule}\nABC!")).pattern;
        for format in [Format::Plaintext, Format::Life106] {
            assert_eq!(loaded(&to_text(&pattern, format).unwrap()).pattern.cells, picture(expected));
            assert!(format.losses(&pattern).iter().any(|warning| warning.contains("no place for cell states")));
        }
    }
}
