//! Odd but readable files give the right cells in the right place.

use num_bigint::BigInt;

use super::*;
use crate::base::geometry::Rect;
use crate::base::random::Random;
use crate::format::apgcode;
use crate::testing::{assert_same_cells, cell_set, soup};

#[test]
fn quirks_give_the_right_cells_in_the_right_place() {
    let cases = [
        ("x=3,y=3,rule=b3/s23\nbo$2bo$3o!", 0, 0, "B3/S23"),
        ("x = 3; y = 3; Rule: Day & Night\nbo$2bo$3o!", 0, 0, "B3678/S34678"),
        ("x = 3, y = 3, B36 / S23\nbo$2bo$3o!", 0, 0, "B36/S23"),
        ("x = ?, y = -1, rule =\nbo$2bo$3o!", 0, 0, "B3/S23"),
        ("x = 3, y = 3, rule = B36/S23 bo$2bo$3o! Nice?", 0, 0, "B36/S23"),
        ("x = 3, y = 3 bo$2bo$3o!", 0, 0, "B3/S23"),
        ("#r 23/38\nx = 3, y = 3, rule = B36/S23\n#r 23/37\nbo$2bo$3o!", 0, 0, "B36/S23"),
        ("#r WireWorld\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", 0, 0, "B36/S23"),
        ("#Rotated\n#r23/36\nbo$2bo$3o!", 0, 0, "B36/S23"),
        ("#P 5 5\nx = 3, y = 3\nbz$02bx$oyo!", 0, 0, "B3/S23"),
        ("#N a\n#CXRLE Gen=7 Pos = -4, 9\nbo$2bo$3o!", -4, 9, "B3/S23"),
        ("#Life 1.05\nx = 3, y = 3\nbo$2bo$3o!", 0, 0, "B3/S23"),
        ("#Life 1.06\n#P -1 2\n.*\n..*\n***", -1, 2, "B3/S23"),
        ("#Life 1.05\n#R 23/36\n#P 4 4\n.*\n\n..*\n#P 4 6\n***", 4, 4, "B36/S23"),
        ("!Name: a\nbo$2bo$3o!", 0, 0, "B3/S23"),
        ("!\n\n\n.O\n2.O\n3O", 0, 2, "B3/S23"),
        (".O\n  ..O\n  OOO", 0, 0, "B3/S23"),
        ("#r 23/36\n#R 10 -10\n1 0\n2,1\n0\t2\n+1, 2\n2;2", 10, -10, "B36/S23"),
        ("x = 3, y = 3, rule = Life:T9,9\nbo$2bo$3o!", -1, -1, "B3/S23:T9,9"),
        ("x = 30, y = 3, rule = Life:P9,0\nbo$2bo$3o!", -4, 0, "B3/S23:P9,0"),
        ("#CXRLE Pos=2,2\nx = 3, y = 3, rule = Life:T9,9\nbo$2bo$3o!", 2, 2, "B3/S23:T9,9"),
        ("[M2]\n$$$.....*$......*$....***$", 0, 0, "B3/S23"),
        ("#MCell\n#GAME Life\n#BOARD 10x9\n#L .B$2.aA$3A", -1, -1, "B3/S23:P10,9"),
        ("#MCell\n#GAME Special rules\n#GOLLY B2-a/S12\n#RULE 23/3\n#L .A$2.A$3A", 0, 0, "B2-a/S12"),
    ];
    for (text, x, y, rule) in cases {
        let Loaded { pattern, warnings, .. } = loaded(text);
        assert_same_cells(&pattern.cells, &glider_at(x, y), text);
        assert_eq!((&*pattern.rule.to_string(), warnings), (rule, vec![]), "{text}");
    }
}

#[test]
fn whatever_is_dropped_or_doubtful_gets_a_warning() {
    let cases = [
        ("x = 3, y = 3, rule = LifeHistory\nFA$2BC$3E!", "state 6", 5u32),
        ("[M2]\n#R LifeSuper\n1 6 25 0 0", "state 6", 1),
        ("x = 3, y = 3\nbo$2bo", "cut short", 2),
        ("x = 3, y = 3\nbo$2bo$o", "last row may be cut short", 3),
        ("[M2] (golly 3.3)\n#R B3/S2", "before the first node", 0),
        ("[M2]\n.*$..*$*", "may lack its end", 3),
        ("[M2]\n*$\n4 1 0 0 0\n**$\n", "cut short", 2),
        ("Code: Select all\n\nx = 3, y = 3\nbo$2bo$3o!", "line 3", 5),
        ("x = 1, y = 1\no!\n[[ ZOOM 4\nPASTE 3o! 5 5 ]]", "PASTE", 1),
        ("x = 9, y = 1, rule = Life:T4,4\n9o!", "outside the grid", 4),
        (".O.\n  O\nOOO", "unevenly indented", 5),
        ("#P 0 0\n**\n#I other.life 5 5", "#I lines", 2),
        ("x = 3, y = 3\nbo\n2bo\n3o\n!", "read as one", 5),
        ("xs6_33", "claims 6 cells", 4),
    ];
    for (text, warning, population) in cases {
        let Loaded { pattern, warnings, .. } = reduced(text);
        assert!(warnings.len() == 1 && warnings[0].contains(warning), "{text}: {warnings:?}");
        assert_eq!(pattern.population(), population.into(), "{text}");
    }
    assert!(loaded("#C RLE [[ LABEL 0 0 4 \"an RLE file\" ]] PASTE\no!").warnings.is_empty());
}

#[test]
fn metadata_is_gathered_from_every_kind_of_comment() {
    let metadata =
        loaded("#N One\n#N Two\n#O Me\n#C   indented\n#Created today\n#C\no! after\n#C more").pattern.metadata;
    assert_eq!((metadata.name.as_deref(), metadata.author.as_deref()), (Some("One"), Some("Me")));
    assert_eq!(metadata.comments, ["Two", "  indented", "Created today", "", "after", "more"]);
}

#[test]
fn a_chosen_rule_opens_a_file_whose_own_is_unknown() {
    let Loaded { pattern, warnings, .. } = read_in("B36/S23", "x = 3, y = 3, rule = Nonesuch\nbo$2bo$3o!").unwrap();
    assert_eq!((pattern.cells, &*pattern.rule.to_string(), warnings), (glider(), "B36/S23", vec![]));
    let Loaded { pattern, warnings, .. } = read_in("Life", "x = 4, y = 1, rule = WireWorld\nBA2C!").unwrap();
    assert!(pattern.cells == picture("oooo") && warnings[0].contains("more than two states"));
    assert_eq!(read_in("Seeds", "x = 4, y = 1, rule = LifeHistory\nABCD!").unwrap().pattern.cells, picture("o.o"));
}

#[test]
fn a_chosen_grid_gets_the_whole_pattern_or_an_error() {
    for (text, x, y) in [
        ("x = 3, y = 3\nbo$2bo$3o!", -1, -1),
        ("x = 99, y = 99\n9$9bo$10bo$8b3o!", -1, -1),
        ("#CXRLE Pos=1,2\nbo$2bo$3o!", 1, 2),
        ("#CXRLE Pos=100,2\nbo$2bo$3o!", -1, -1),
        (".O\n..O\nOOO", -1, -1),
    ] {
        assert_same_cells(&read_in("Life:T10,10", text).unwrap().pattern.cells, &glider_at(x, y), text);
    }
    assert!(read_in("Life:T10,10", "11o!").unwrap_err().to_string().contains("11 by 1 cells, which does not fit"));
}

#[test]
fn long_runs_are_never_expanded() {
    let bar = |left: i64, top: i64, width: i64, height: i64| Cells::filled(&Rect::new(left, top, width, height));
    for (text, expected) in [
        ("x = 3, 440737.095551619o!".to_owned(), bar(440_737, 0, 95_551_619, 1)),
        ("1152921504606846976o!".to_owned(), bar(0, 0, 1 << 60, 1)),
        ("!\n.\n64.1000000000000O".to_owned(), bar(64, 1, 1_000_000_000_000, 1)),
        ("7b1000000001o$".repeat(1000), bar(7, 0, 1_000_000_001, 1000)),
    ] {
        let cells = loaded(&text).pattern.cells;
        assert!(cells == expected && cells.tree.bytes() < 100_000, "{}", &text[..9]);
    }
}

#[test]
fn random_runs_of_every_length_land_where_they_should() {
    let mut random = Random::new(3);
    for _ in 0..100 {
        let mut text = "x = 0, y = 0\n".to_owned();
        let mut expected = Vec::new();
        let mut x = 0;
        let mut y = 0;
        for _ in 0..60 {
            let scale = [1, 3, 70, 700][random.below(4) as usize];
            let mut count = 1 + random.below(scale) as i64;
            let symbol = ["o", "b", "o\n", "$"][random.below(4) as usize];
            if symbol.starts_with('o') {
                expected.extend((x..x + count).map(|x| (x, y)));
            }
            if symbol == "$" {
                count = count % 20 + 1;
                x = 0;
                y += count;
            } else {
                x += count;
            }
            text += &format!("{count}{symbol}");
        }
        assert_same_cells(&loaded(&text).pattern.cells, &expected.into_iter().collect(), &text);
    }
}

#[test]
fn coordinates_may_pass_64_bits() {
    let far: BigInt = BigInt::from(1) << 100;
    let pattern = loaded(&format!("{far} -{far}\n{} -{far}", &far + 1)).pattern;
    assert_eq!(pattern.cells, picture("oo").moved(&Point::new(far.clone(), -far)));
}

#[test]
fn apgcodes_are_encoded_as_catagolue_does() {
    let encoded = |cells: &Cells| apgcode::wechsler(&Vec::from_iter(cell_set(cells).into_iter().map(|at| (at, 1))), 2);
    let gap = |columns: i64| encoded(&Cells::from_iter([(-7, 3), (columns - 6, 3)]));
    assert_eq!([1, 2, 3, 4, 39, 40, 44].map(gap), ["101", "1w1", "1x1", "1y01", "1yz1", "1yz01", "1yzy11"]);
    for code in ["xq4_153", "xp15_4r4z4r4", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "xs2_1zz01", "xs0_0"] {
        assert_eq!(encoded(&apgcode::decode(code).unwrap()), code.split_once('_').unwrap().1);
    }
    for seed in 0..50 {
        let cells = soup(1 + seed, 1 + seed % 13, "Life", seed).cells;
        let Some(bounds) = cells.bounds() else { continue };
        let code = format!("xp2_{}", encoded(&cells));
        assert_same_cells(&apgcode::decode(&code).unwrap().moved(&bounds.top_left()), &cells, &code);
    }
}

#[test]
fn what_a_save_would_lose_is_named() {
    let many_comments = format!("{}o!", "#C a comment\n".repeat(200_000));
    let cases = [
        ("#N Glider\nx = 3, y = 3\nbo$2bo$3o! Found in 1969.", None),
        ("x = 3, y = 1, rule = LifeHistory\nABC!", Some("the marked cells of LifeHistory")),
        ("x = 3, y = 1, rule = LifeSuper\n3A!", Some("the rule LifeSuper")),
        ("[M2]\n#R LifeHistory\n1 1 2 0 0", Some("the marked cells of LifeHistory")),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!\nx = 3, y = 1\n3o!", Some("the patterns after the first")),
        ("2o$2o!\nbo$2bo$3o!", Some("the patterns after the first")),
        ("o!\n@RULE Mine", Some("the rule table after the pattern")),
        ("[M2]\n#FRAMES 2 0 2^0\n*$\n#FRAME 0 1\n**$\n#FRAME 1 2", Some("the other frames of the timeline")),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", Some("the cells outside the grid")),
        ("#I glider 3 4\n0 0", Some("the #I lines that include other files")),
        ("#MCell 4.20\n#SPEED 20\n#L ABC", Some("MCell's settings and the ages of the cells")),
        (&many_comments, Some("the comments past the first 4 MiB")),
    ];
    for (text, dropped) in cases {
        assert_eq!(reduced(text).dropped.as_deref(), dropped, "{text:.80}");
    }
}

#[test]
fn a_timeline_gives_the_generation_of_the_frame_that_is_read() {
    let frames = "#FRAMES 3 1,000 2^3\n*$\n#FRAME 0 1\n**$\n#FRAME 1 2\n#FRAME 2 2\n";
    for (text, generation) in [
        (format!("[M2]\n{frames}"), 1016u32),
        (format!("[M2]\n#G 1000\n{frames}"), 1016),
        (format!("[M2]\n#G 1008\n{frames}"), 1008),
        (format!("[M2]\n#G 1019\n{frames}***$\n"), 1019),
    ] {
        assert_eq!(loaded(&text).pattern.generation, generation.into(), "{text}");
    }
}
