//! What is written reads back the same.

use num_bigint::{BigInt, BigUint};

use super::*;
use crate::base::error::ErrorKind;
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::base::random::Random;
use crate::format::{Format, to_text};
use crate::pattern::{Blend, Metadata, Pattern, Tree};
use crate::testing::assert_same_cells;

/// Comments that would be data, or a directive, if they lost their tag.
const TRICKY_COMMENTS: [&str; 9] = [
    "x = 3, y = 3, rule = B2/S",
    "3o$3o!",
    "XRLE Pos=5,5",
    "#R B2/S",
    "Name: other",
    "  O.O",
    "Life 1.06",
    "",
    "naïve 生命",
];

/// Checks that a round trip keeps everything that the format has a place for.
#[track_caller]
fn check_round_trip(pattern: &Pattern, format: Format) {
    let text = to_text(pattern, format).unwrap();
    let Loaded { pattern: copy, warnings, .. } = loaded(&text);
    let expected = match pattern.bounds() {
        Some(bounds) if format == Format::Plaintext => pattern.cells.moved(&-&bounds.top_left()),
        _ => pattern.cells.clone(),
    };
    assert!(copy.cells == expected && warnings.is_empty(), "{warnings:?} {text}");
    if format != Format::Life106 {
        assert_eq!(copy.metadata, pattern.metadata, "{text}");
    }
    if matches!(format, Format::Rle | Format::Macrocell) {
        assert_eq!((&copy.rule, &copy.generation), (&pattern.rule, &pattern.generation));
    }
}

fn random_pattern(random: &mut Random) -> Pattern {
    let mut cells = Cells::default();
    for _ in 0..random.below(4) {
        let density = [0.01, 0.5, 0.98, 1.0][random.below(4) as usize];
        let patch = Tree::soup(1 + random.below(150), 1 + random.below(40), density, random.bits()).unwrap();
        let x = random.below(300) as i64 - 150;
        let y = random.below(300) as i64 - 150;
        cells = cells.blended(&Cells::from(patch).moved(&Point::new(x, y)), Blend::Xor);
    }
    let rules = ["B3/S23", "B2-a/S12", "B03/S23H", "MAPAAD/+w", "B36/S23:T700+3,500", "B3/S23:K600*,700"];
    let rule: crate::rule::Rule = rules[random.below(6) as usize].parse().unwrap();
    if rule.grid().is_none() {
        let x = BigInt::from(random.bits() as i64 >> 60) << random.below(130);
        let y = BigInt::from(random.bits() as i64 >> 60) << random.below(130);
        cells = cells.moved(&Point { x, y });
    }
    let generation = BigUint::from(random.below(3)) << random.below(200);
    let mut random_text = || TRICKY_COMMENTS[random.below(9) as usize].to_owned();
    let is_valid_name = |text: &String| !text.is_empty() && text.trim() == text;
    let name = Some(random_text()).filter(is_valid_name);
    let author = Some(random_text()).filter(is_valid_name);
    let comments = std::iter::repeat_with(random_text).take_while(|text| text.is_ascii()).collect();
    Pattern { cells, rule, generation, metadata: Metadata { name, author, comments } }
}

#[test]
fn random_patterns_come_back_from_every_format() {
    let mut random = Random::new(11);
    for _ in 0..120 {
        let pattern = random_pattern(&mut random);
        for format in Format::ALL {
            check_round_trip(&pattern, format);
        }
    }
}

#[test]
fn each_format_is_written_in_its_usual_style() {
    let metadata = Metadata { name: Some("Glider".into()), author: Some("Guy".into()), comments: vec!["c/4".into()] };
    let cells = glider_at(-1, 1).blended(&[(-1, 6)].into_iter().collect(), Blend::Or);
    let pattern = Pattern { cells, generation: 8u8.into(), metadata, ..Pattern::default() };
    let [rle, macrocell, plaintext, list] = Format::ALL.map(|format| to_text(&pattern, format).unwrap());
    let tagged = "#N Glider\n#O Guy\n#C c/4\n";
    assert_eq!(rle, format!("#CXRLE Pos=-1,1 Gen=8\n{tagged}x = 3, y = 6, rule = B3/S23\nbo$2bo$3o3$o!\n"));
    let nodes = "$$.......*$$$.......*$\n4 0 1 0 0\n*$.*$**$\n4 3 0 0 0\n5 0 0 2 4\n";
    assert_eq!(macrocell.split_once('\n').unwrap().1, format!("#R B3/S23\n#G 8\n{tagged}{nodes}"));
    assert_eq!(plaintext, "!Name: Glider\n!Author: Guy\n! c/4\n.O\n..O\nOOO\n.\n.\nO\n");
    assert_eq!(list, "#Life 1.06\n0 1\n1 2\n-1 3\n0 3\n1 3\n-1 6\n");
}

#[test]
fn rle_lines_break_between_runs_within_70_columns() {
    let text = to_text(&Cells::from(Tree::soup(300, 30, 0.1, 1).unwrap()).into(), Format::Rle).unwrap();
    assert!(text.lines().skip(2).all(|line| line.len() <= 70 && line.ends_with(['b', 'o', '$', '!'])));
}

#[test]
fn empty_space_costs_nothing() {
    let far = 10i64.pow(15);
    let pair = Pattern::from(Cells::from_iter([(-far, far), (0, 0)]));
    // As HashLife leaves a glider after 2^200 generations: far from the middle of a deep tree.
    let offset = Point::new(BigInt::from(1) << 200, BigInt::from(-1) << 200);
    let traveller = Pattern::from(Cells::from(glider().tree.shifted(&offset)));
    for format in [Format::Rle, Format::Macrocell, Format::Life106] {
        check_round_trip(&pair, format);
        check_round_trip(&traveller, format);
    }
    check_round_trip(&traveller, Format::Plaintext);
    assert_eq!(to_text(&pair, Format::Plaintext).unwrap_err().kind(), ErrorKind::Limit);
    assert!(Format::Rle.losses(&pair)[0].contains("Golly") && Format::Macrocell.losses(&pair).is_empty());
}

#[test]
fn only_macrocell_takes_a_trillion_cells_or_the_deepest_tree() {
    let levels = (4..=limits::TREE_LEVEL).map(|level| format!("{level} {0} {0} 0 {0}\n", level - 3));
    let deepest = loaded(&format!("[M2]\n*$\n{}", levels.collect::<String>())).pattern;
    for pattern in [Cells::filled(&Rect::new(3, 3, 1_000_000, 1_000_000)).into(), deepest] {
        check_round_trip(&pattern, Format::Macrocell);
        for format in [Format::Rle, Format::Plaintext, Format::Life106] {
            assert!(to_text(&pattern, format).unwrap_err().to_string().contains("use macrocell"));
        }
    }
}

#[test]
fn a_comment_stays_a_comment() {
    let comments = vec!["one\n3o!\rx = 1\u{85}O".into(), "é".repeat(30_000)];
    let pattern =
        Pattern { metadata: Metadata { name: Some("a\nb".into()), author: None, comments }, ..glider().into() };
    for format in [Format::Rle, Format::Plaintext, Format::Macrocell] {
        let text = to_text(&pattern, format).unwrap();
        assert!(text.lines().all(|line| line.len() < 10_000));
        assert_same_cells(&loaded(&text).pattern.cells, &glider(), format.name());
    }
}

#[test]
fn our_macrocell_is_refused_wherever_it_is_cut() {
    let mut random = Random::new(5);
    let patterns = [glider(), Tree::soup(40, 40, 0.05, 1).unwrap().into(), Cells::filled(&Rect::new(-70, -9, 99, 80))];
    for pattern in patterns.map(Pattern::from).into_iter().chain([random_pattern(&mut random)]) {
        let text = to_text(&pattern, Format::Macrocell).unwrap();
        for length in (0..text.len() - 1).step_by(1 + text.len() / 1000) {
            assert!(read_text(&text[..length]).is_err(), "{}", &text[..length]);
        }
    }
}

#[test]
fn a_last_number_that_has_lost_a_digit_is_noticed() {
    let blocks: String =
        (1..=12).map(|block| format!("{}*{}\n", "$".repeat(block % 8), "*".repeat(block / 8))).collect();
    let nodes = "4 1 2 3 4\n4 5 6 7 8\n4 9 10 11 12\n";
    let text = format!("[M2] (Lifescope 0.1.0) 16 nodes\n#R B3/S23\n{blocks}{nodes}5 13 14 15 15");
    assert!(loaded(&text).warnings.is_empty());
    let whole = format!("[M2]\n4 0 0 0 0\n{}4 2 3 4 5\n4 6 7 8 9\n5 1 10 11 11", "*$\n".repeat(8));
    assert!(loaded(&whole).warnings.is_empty());
    assert!(loaded(&whole[..whole.len() - 1]).warnings[0].contains("may lack its end"));
}

#[test]
fn our_macrocell_with_no_count_is_refused_where_a_cut_shows() {
    for nodes in ["", "#R B3/S23\n*$\n", "#R B3/S23\n*$\n4 1 0 0 0\n5 2 0 0 0\n**$\n"] {
        let error = read_text(&format!("[M2] (Lifescope 0.1.0)\n{nodes}")).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{error}");
    }
    assert!(loaded("[M2] (Lifescope 0.1.0)\n#R B3/S23\n").warnings.is_empty());
}

#[test]
fn a_rule_that_golly_cannot_take_from_the_file_gets_a_warning() {
    let hexagonal_map = "MAPAR9XfhZofugXaH7oaIDogB";
    for (rule, format, count) in [
        ("B03/S23", Format::Macrocell, 1),
        ("B02/S34H", Format::Macrocell, 1),
        ("B02/S346H", Format::Macrocell, 0),
        ("B03/S238", Format::Macrocell, 0),
        ("B03/S23", Format::Rle, 0),
        (hexagonal_map, Format::Macrocell, 1),
        (hexagonal_map, Format::Rle, 1),
        ("MAPAAD/+w", Format::Rle, 0),
    ] {
        let warnings = format.losses(&Pattern { rule: rule.parse().unwrap(), ..glider().into() });
        assert!(warnings.len() == count && warnings.iter().all(|warning| warning.contains("Golly")), "{rule}");
    }
}
