//! Patterns as people post, quote, draw and tabulate them.

use super::*;
use crate::testing::assert_same_cells;

const ROWS: [&str; 5] = ["..OO..O.", ".O..OOO.", ".OO...O.", "...O.OO.", "..OO...."];
const RUNS: &str = "2b2o2bo$bo2b3o$b2o3bo$3bob2o$2b2o!";

/// The board with other symbols for dead and alive, `between` the cells, and each row in place of the `R` in `row`.
fn drawn(dead: &str, live: &str, between: &str, row: &str) -> String {
    let draw = |cells: &str| Vec::from_iter(cells.chars().map(|c| if c == 'O' { live } else { dead })).join(between);
    ROWS.map(|cells| row.replace('R', &draw(cells))).join("\n")
}

/// The same text in each of the ways that it is passed around.
fn wrapped(text: &str) -> Vec<String> {
    let quoted = |mark: &str| format!("{mark}{}", text.replace('\n', &format!("\n{mark}")));
    vec![
        text.to_owned(),
        format!("Hi\n\nI found this in 2019, isn't it odd?\n{text}\nThanks!\n--\nBob"),
        format!("Results\n=======\n\n{text}\n\nSee you."),
        format!("```\n{text}\n```"),
        format!("Look:\n```text\n{text}\n```\nNice?"),
        format!("~~~\n{text}\n~~~"),
        format!("[code]{text}[/code]"),
        format!("[quote=\"Ann\"]Try this: [CODE]{text}[/CODE] and wait.[/quote]"),
        format!("Code: Select all\n\n{text}"),
        format!("<pre><code>{text}</code></pre>"),
        format!("<p>{}</p>", text.replace('\n', "<br>")),
        quoted("> "),
        quoted("&gt; "),
        format!("On Monday, Ann wrote:\n{}\n\nLovely.", quoted("> > ")),
    ]
}

#[track_caller]
fn check_board(text: &str) -> Loaded {
    let at_origin = |cells: &Cells| cells.moved(&-&cells.bounds().expect(text).top_left());
    let loaded = loaded(text);
    assert_same_cells(&at_origin(&loaded.pattern.cells), &at_origin(&loaded_board()), text);
    loaded
}

fn loaded_board() -> Cells {
    loaded(RUNS).pattern.cells
}

#[test]
fn a_picture_may_be_in_any_two_symbols_and_any_wrapping() {
    let pairs = [
        ".O", ".*", ".X", ".x", ".1", ".#", ".@", ".0", ".$", ".!", ".A", ".+", "01", "-#", "-+", "_X", "-o", "bo",
        " #", " *", " O", " █", "·●", "□■", "⬜⬛", "░█", "ox", "死生", ",#",
    ];
    for pair in pairs {
        let (dead, live) = pair.split_at(pair.chars().next().unwrap().len_utf8());
        for text in wrapped(&drawn(dead, live, "", "R")) {
            check_board(&text);
        }
    }
    for live in [">", "`", "|", "["] {
        check_board(&drawn(".", live, "", "R"));
    }
}

#[test]
fn a_table_may_have_any_separator_and_any_wrapping() {
    let tables = [
        drawn("0", "1", ",", "R"),
        drawn("0", "1", ", ", "R,"),
        drawn("0", "1", ";", "R"),
        drawn("0", "1", "\t", "R"),
        drawn("0", "1", " ", "R"),
        drawn("0", "1", "", "R$"),
        drawn("0", "1", "", "R$").replace('\n', ""),
        drawn("", "1", ",", "R"),
        drawn("", "x", "\t", "R"),
        drawn("\"0\"", "\"1\"", ",", "R"),
        drawn("0.000e+00", "1.000e+00", " ", "R"),
        drawn("False", "True", ",", "R"),
        drawn(".", "O", " ", "R"),
        drawn(".", "O", "", "R$"),
        drawn(".", "#", "", "  \"R\","),
        format!("+--------+\n{}\n+--------+", drawn(" ", "#", "", "|R|")),
        drawn("0", "1", " | ", "| R |").replacen('\n', "\n|---|---|\n", 1),
        format!("a,b,c,d,e,f,g,h\n{}", drawn("0", "1", ",", "R")),
        format!("[\n{}\n]", drawn("0", "1", ", ", "  [R],")),
        format!("[{}]", drawn("0", "1", " ", " [R]").trim_start()),
        format!("{{{}}}", drawn("0", "1", ",", "{R}").replace('\n', ",")),
        format!("board = np.array([{}])", drawn("0", "1", ", ", "[R],")),
        format!("[{}]", drawn("0", "1", " ", "R").replace('\n', "; ")),
        drawn("0", "1", ",", "R\n"),
        drawn(".", "X", "", "R\n"),
    ];
    for text in tables.iter().flat_map(|table| wrapped(table)) {
        check_board(&text);
    }
}

#[test]
fn every_format_may_be_in_any_wrapping() {
    let board = crate::pattern::Pattern::from(loaded_board());
    let mut texts = Vec::from(crate::format::Format::ALL.map(|format| board.to_text(format).unwrap()));
    texts.extend([RUNS.to_owned(), "2b2o2bo$bo2b\n3o$b2o3bo$3bob\n2o$2b2o!".to_owned()]);
    for text in texts {
        // Nothing marks the end of these two, so prose can follow them only outside a block.
        let has_no_end = text.starts_with("[M2]") || text.starts_with("#Life");
        for (index, post) in wrapped(text.trim_end()).iter().enumerate() {
            if !(has_no_end && matches!(index, 1 | 2)) {
                check_board(post);
            }
        }
    }
}

#[test]
fn the_rule_is_found_wherever_it_is_stated() {
    let picture = drawn(".", "X", "", "R");
    for text in [
        format!("x = 8, y = 5, rule = B36/S23, color = green\n{RUNS}"),
        format!("x = 8, y = 5, h = 0, v = 0, R=b36s23,\n{RUNS}"),
        format!("x=8 y=5 rule=HighLife skip=2 {RUNS} a = b"),
        format!("x = 8, y = 5, rule = B36/S23 (HighLife)\n{RUNS}"),
        format!("x = 8, y = 5, rule = B36/S23, color: green\n{RUNS}"),
        format!("**x = 8, y = 5, rule = B36/S23**\n{RUNS}"),
        format!("[code]#r 23/36\nx = 8, y = 5\n{RUNS}[/code]"),
        format!("rule = B36/S23, x = 8, y = 5\n{RUNS}"),
        format!("y = 5, x = 8, rule = B36/S23\n{RUNS}"),
        format!("Try `x = 8, y = 5, rule = B36/S23 {RUNS}` next."),
        format!("`x = 8, y = 5, rule = B36/S23`\n`{RUNS}`"),
        format!("Here it is: x = 8, y = 5, rule = B36/S23\n{RUNS}"),
        format!("{{\"rle\": \"x = 8, y = 5, rule = B36/S23\\n{RUNS}\"}}"),
        format!("Rule: HighLife\nFrom bob, part 2 \"{RUNS}\"."),
        format!("#r 23/36\n#C in X\n#\n{}", picture.replace('X', "#")),
        format!("Rule: B36/S23\n{picture}"),
    ] {
        assert_eq!(check_board(&text).pattern.rule.to_string(), "B36/S23", "{text}");
    }
    for rule in ["B3/S23:T20,30", "MAPARYXfhZofugWaH7oaIDogA=="] {
        let read = check_board(&format!("x = 8, y = 5, rule = {rule}, color = red\n{RUNS}"));
        assert_eq!(read.pattern.rule, rule.parse().unwrap());
    }
}

#[test]
fn a_catagolue_address_gives_the_object_and_its_rule() {
    for text in [
        "xq4_153/b36s23",
        "xq4_153/B36/S23",
        "xq4_153/b36s23/C1",
        "https://catagolue.example/object/xq4_153/b36s23/",
        "catagolue.example/object/xq4_153/b36s23?page=2",
        "It is xq4_153 (see <https://catagolue.example/object/xq4_153/b36s23>).",
        "[url=x]xq4_153[/url] in B36/S23",
    ] {
        let pattern = loaded(text).pattern;
        assert_eq!((pattern.population(), pattern.rule.to_string()), (5u8.into(), "B36/S23".into()), "{text}");
    }
}

#[test]
fn dblife_commands_are_skipped() {
    for text in ["! a glider\n2k4h@!\n.O\n2.O\n3O", "10h@\n.O\n..O\nOOO"] {
        assert_eq!(loaded(text).pattern.cells, glider());
    }
}

#[test]
fn a_guess_is_announced_and_markup_alone_is_not() {
    for (text, warning) in [
        (drawn("o", "x", "", "R"), "'x' was taken as alive and 'o' as dead"),
        (format!("Look\n{}", drawn(".", "O", "", "R")), "the text around the pattern on line 2"),
        (drawn(".", "X", "", "R\n"), "blank line after every row"),
        ("!\n.O\n5k@\nOO".to_owned(), "cursor moves"),
        ("0,1\n0,1\n1,1".to_owned(), "read as coordinates"),
        ("x = 4, y = 1\n.11.!".to_owned(), "the pattern is empty"),
        ("12$34$".to_owned(), "the pattern is empty"),
        ("...\n#.+".to_owned(), "the pattern is empty"),
    ] {
        let warnings = loaded(&text).warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(warning), "{text}: {warnings:?}");
    }
    for text in [format!("> ```\n> {RUNS}\n> ```"), "x = 0, y = 0\n!".into(), "!Name: none\n...".into()] {
        assert_eq!(loaded(&text).warnings, [""; 0], "{text}");
    }
}

#[test]
fn what_is_ambiguous_or_damaged_is_refused_with_the_reason() {
    for (text, cause) in [
        ("xox\noxo\nxxo", "either 'o' or 'x' could be alive"),
        (".X.\n..X\nXXX\nand\nXX.\nXX.", "a picture on line 1 and another on line 5"),
        ("One bo$2bo$3o!\nTwo 2o$2o!", "a pattern on line 1 and another on line 2"),
        ("Look\n.XX.\nX..X\n.XY.\n.XX.", "line 4: unexpected character 'Y'"),
        ("0,1,0\n0,0,1\n1,1,1\n0,2,0", "line 4: unexpected character '2'"),
        ("#N/A,1,0\n0,0,1\n1,1,1", "line 1: unexpected character '#'"),
        ("The glider: .X.\n..X\nXXX", "line 1: unexpected character 'T'"),
        ("#O#\n##O\nOOO", "either '#' or 'O' could be alive"),
        ("0,1,0\n0,0,1\n1,1", "rows differ in length"),
        ("x,y\n0,0\n1,0\n0,1\n1,1", "cells or coordinates"),
        ("> x = 3, y = 3\n> bo$2b?o$3o!", "line 2: unexpected character '?'"),
        ("x = 3, y = 3\n#C .X.\nbo$2b?o$3o!\n.X.\nXXX", "line 3: unexpected character '?'"),
        ("Look\n3o$b?o$\nbo$3o!", "not a pattern file"),
    ] {
        let error = read_text(text).expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn prose_is_no_pattern() {
    for text in [
        "Dear Bob,\n\nno\non\n\nYours",
        "ha\nhaha\nhahaha",
        "Title\n=====\n\nText\n-----\n\n* * *\n\nMore...\n...\n...",
        "Parts\nI.\nII.\nIII.",
        "Powers of ten\n10\n100\n1000",
        "It costs $5! Boo! 100$ too!",
        "> boo\n> who?\n\nme",
        "fn main() {\n    if a {\n        b(x = 3);\n    }\n}\n}",
        "# Notes\n#\n#\n# more",
        "Shopping\n* eggs\n*\n*\n*",
        "P2 oscillators\nBM is short for nothing",
        "name,age\nann,1\nbob,0",
    ] {
        assert!(read_text(text).is_err(), "{text}");
    }
}
