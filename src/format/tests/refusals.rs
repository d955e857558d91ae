//! Input that cannot be read exactly is refused, with its cause and its line.

use super::*;
use crate::base::error::ErrorKind;
use crate::base::limits;

#[track_caller]
fn check(kind: ErrorKind, cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let error = read_text(text).expect_err(text);
        assert!(error.kind() == kind && error.to_string().contains(cause), "{text:?}: {error:?}");
    }
}

#[test]
fn malformed_input_is_refused() {
    check(
        ErrorKind::Invalid,
        &[
            ("", "the input is empty"),
            (" \n\n", "the input is empty"),
            ("!Name: nothing", "only comments"),
            ("\nDear Bob,\nhello", "line 2: not a pattern file"),
            ("box", "not a pattern file"),
            ("{\\rtf1\\ansi\nx = 1, y = 1\\\no!}", "rich text"),
            ("x = 3, y = 3\n", "nothing follows the RLE header"),
            ("x = 3, y = 3\nbo$\nx = 3, y = 3\no!", "line 3: another header"),
            ("x = 3, y = 3\r\n\r\nbo?o!", "line 3: unexpected character '?'"),
            ("x = 3, y = 3\nbqo!", "line 2: unexpected character 'q'"),
            ("x = 3, y = 3\nbo$0bo!", "line 2: a run count is 0"),
            ("x = 3, y = 3\nAB!", "line 2: cell state 2 (B)"),
            ("x = 3, y = 3\n2O$\nbo!", "line 3: cell state 15 (O)"),
            ("x = 3, y = 3\nxA!", "cell state 217"),
            ("x = 3, y = 3, rule = LifeHistory\nG!", "cell state 7 (G) is not valid for a 7-state rule"),
            ("#CXRLE Pos=3\no!", "line 1: expected a position"),
            ("#CXRLE Gen=-1\no!", "line 1: '-1' is not a generation"),
            ("bo\n2bo\n3o", "not a pattern file"),
            ("!\n.O\n.X", "line 3: unexpected character 'X'"),
            ("!\n.O3\nO", "line 2: the row ends in a number"),
            (" *\n  O\n*o*", "line 2: the picture seems to use spaces"),
            ("O.O\nO O", "line 2: unexpected character ' '"),
            ("**\n#P 5 5\n**", "line 2: a #P line"),
            ("#Life 1.05\n#P 5\n**", "line 2: expected two coordinates"),
            ("#P 0 0\n**\n#P −5 −5\n*", "line 3: expected two coordinates"),
            ("#MCell\n#L A$\n#L3A", "line 3: expected a space"),
            ("#Life 1.05\n9*", "line 2: unexpected character '9'"),
            ("#Life 1.06\n1.5 2", "line 2: expected two coordinates"),
            ("0 0\n1 2 3", "line 2: expected two coordinates"),
            ("[M2]\n.........*$", "line 2: a leaf is larger than 8x8"),
            ("[M2]\n$$$$$$$$*", "line 2: a leaf is larger than 8x8"),
            ("[M2]\n0 0 0 0 0", "level 0"),
            ("[M2]\n1 0 2 0 0", "line 2: cell state 2"),
            ("[M2]\n4 1 0 0 0", "line 2: node 1 is used before it is defined"),
            ("[M2]\n#G 1.5", "line 2: '1.5' is not a generation"),
            ("#MCell\n#RULE 23/3", "no #L line"),
            ("#MCell\n#L A$\n3A", "line 3: every line"),
            ("#MCell\n#BOARD wide", "line 2: 'wide' is not a board"),
            ("xq4_15y", "ends after a 'y'"),
            ("xq4_1-3", "unexpected '-'"),
            ("xq4_153\nxs4_33", "another on line 2"),
        ],
    );
}

#[test]
fn what_we_do_not_run_is_refused_by_name() {
    check(
        ErrorKind::Unsupported,
        &[
            ("[M2]\n#R Nonesuch\n1 0 0 0 9", "line 2: unknown rule 'Nonesuch'"),
            (
                "#MCell\n#GAME Weighted Life\n#RULE NW1\n#L A",
                "line 2: unsupported rule: Lifescope does not run MCell's",
            ),
            ("x = 1, y = 1, rule = B45/S34L\no!", "line 1: unsupported rule 'B45/S34L'"),
            ("#MCell\n#GAME Weighted Life\n#D `a` [1], b\n#L A", "line 2: unsupported rule"),
            ("xp2_1_2", "multi-state"),
            ("zz_LINEAR", "(zz)"),
        ],
    );
}

#[test]
fn a_few_bytes_cannot_ask_for_much() {
    let far = "9".repeat(700);
    check(
        ErrorKind::Limit,
        &[
            ("b1152921504606846976o!", "2^60"),
            ("!\n2000000000000000000O", "2^60"),
            ("1152921504606846976bo!", "2^60"),
            ("o1152921504606846976$o!", "2^60"),
            ("0 0\n0 1152921504606846976", "2^60"),
            ("#P 0 0\n*\n#P -9999999999999999999 0\n*", "2^60"),
            (&format!("#CXRLE Pos={far},0\no!"), "2^2000"),
            (&format!("#CXRLE Gen={far}\no!"), "2^1024"),
            ("[M2]\n200000 0 0 0 0", "2048 levels"),
        ],
    );
}

#[test]
fn endless_comments_are_cut_off() {
    let Loaded { pattern, warnings, .. } =
        loaded(&format!("o!\n{}", "a\n".repeat(limits::COMMENT_BYTES as usize / 20)));
    assert!(warnings[0].contains("first 4 MiB of comments") && pattern.metadata.comments.len() < 200_000);
}
