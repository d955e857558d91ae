use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use super::*;
use crate::base::error::ErrorKind;
use crate::base::random::Random;
use crate::pattern::Pattern;
use crate::rule::{Rule, Totalistic, Transition};
use crate::testing::{assert_same_cells, picture, reference};

const LIFE_AS_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn every_spelling_gives_the_canonical_one() {
    let spellings: &[(&str, &[&str])] = &[
        ("B3/S23", &["b3s23", "S23/B3", "s23b3", "23/3", "32/3", "B3/23", " B3 / S23 ", "B3_S23", "23/3/2", "B3/S23:"]),
        ("B3/S23", &["Life", "Conway's Life", "LifeHistory", "lifesuper", "B3/S23:T0,0", "B3aceijknqry/S23"]),
        ("B36/S23", &["HighLife", "B36/S23History", "highlifeSuper"]),
        ("B3678/S34678", &["Day & Night", "DayNight", "day and night"]),
        ("B2/S", &["/2", "B2", "b2s", "Seeds"]),
        ("B/S23", &["23/", "S23"]),
        ("B2-a/S12", &["B2nkiec/S12", "12/2-a", "B2-A/S12", "b2-as12"]),
        ("B3/S23-a4ei6", &["B3_S23-a4ie6"]),
        ("B1e/S2ace4aceijkn", &["B1-c/S2-ikn4-qrtwyz"]),
        ("B2-kn/S4-rtwyz", &["B2acei/S4aceijknq"]),
        ("B2/S34H", &["34/2h"]),
        ("B13/S012V", &["b13s012v"]),
        ("B3/S23:T18,18", &["Life:t18", "LifeHistory:T18,18+36"]),
        ("B3/S23:T20+3,15", &["23/3:T20+23,15"]),
        ("B3/S23:T20,15-2", &["23/3 : T20, 15-17"]),
        ("B3/S23:K20,16*", &["B3/S23:K20,16"]),
        ("B3/S23:K20*+1,15", &["B3/S23:K20*+3,15"]),
        ("B3/S23:K21*,15", &["B3/S23:K21*+1,15"]),
        ("B3/S23:P0,5", &["B3/S23:P,5"]),
        ("B3/S23:S17", &["b3s23:s17"]),
        ("345/2/4", &["B2/S345/4", "S345/B2/4", "B2/S345/C4", "b2/s345/g4", "g4b2s345", "345_2_4", "Star Wars"]),
        ("/2/3", &["B2/S/3", "g3b2s", "Brian's Brain"]),
        ("/23/8", &["/2-3/8", "/2aceikn3/8"]),
        ("/3/8", &["/2-aceikn3/8"]),
        ("12/2-a/3", &["B2nkiec/S12/3"]),
        ("34/2/4H:T9,8", &["b2/s34/c4h:t9,8"]),
        (&format!("{LIFE_AS_MAP}/3"), &[&format!("{LIFE_AS_MAP}==/3")]),
        ("R2,C0,M0,S2..3,B3..3,NM:T4,4", &["R2,C0,M0,S2..3,B3..3,NM:T0,0"]),
        ("WireWorld", &["wireworld", "Wire World:T0,0"]),
        ("Langtons-Loops:T9,9", &["Langton's Loops:T9"]),
        ("JvN29", &["JvN-29", "jvn29"]),
        ("Nobili32", &["JvN-32", "NOBILI32"]),
        ("Hutton32", &["modJvN-32", "hutton32"]),
        ("LifeInvestigator", &["B3/S23investigator", "StateInvestigator"]),
        (LIFE_AS_MAP, &[&format!("{LIFE_AS_MAP}=="), &format!("{LIFE_AS_MAP}History")]),
    ];
    for &(canonical, others) in spellings {
        assert_eq!(rule(canonical).to_string(), canonical);
        for text in others {
            assert_eq!(rule(text), rule(canonical), "{text}");
        }
    }
    assert_eq!(rule("Life"), Rule::default());
}

#[test]
fn presets_go_by_their_names() {
    for preset in PRESETS {
        let by_name = Rule::parse_built_in(preset.name).unwrap();
        assert_eq!(by_name.to_string(), preset.rule);
        assert_eq!(Rule::parse_built_in(preset.rule).unwrap(), by_name);
    }
}

#[test]
fn refusals_name_their_cause() {
    let unsupported = [
        ("W111", "one-dimensional"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("B45/S34L", "triangular"),
        ("B3/S23|B36/S23", "alternating"),
        ("B2o/S2m34H", "hexagonal"),
        ("Banks-IX", "no Banks-IX.rule"),
        ("Sand-Castle:T9,9", "no Sand-Castle.rule"),
    ];
    let invalid = [
        ("", "such as B3/S23"),
        ("23", "such as B3/S23"),
        ("B3/B2", "such as B3/S23"),
        ("B39/S23", "count 9"),
        ("B7/S2H", "6 neighbours"),
        ("B5/S2V", "4 neighbours"),
        ("B2z/S", "'z'"),
        ("B0c/S", "'c'"),
        ("B2a/SV", "only digits"),
        ("B3/Sé", "'é'"),
        ("23/03/3", "B0"),
        ("23/3/257", "2 to 256"),
        ("23/3/1", "2 to 256"),
        ("/2/3History", "two-state"),
        ("B03/S23Investigator", "B0"),
        ("W256", "0 to 254"),
        ("MAPAAAA", "length"),
        ("MAPAA.AAA", "base64"),
        ("Life:X5", "P, T, K, C or S"),
        ("Life:T5x5", "such as :T100,80"),
        ("Life:T2000000001", "2,000,000,000"),
        ("Life:T5+1,5+1", "one pair"),
        ("Life:T5+1,0", "unbounded"),
        ("Life:T5*,5", "Klein"),
        ("Life:P5+1,5", "shifted"),
        ("Life:K6*,6*", "one '*'"),
        ("Life:K6*,6+1", "reversed edges"),
        ("Life:C0,5", "unbounded"),
        ("Life:S5,6", "one size"),
    ];
    for (kind, cases) in [(ErrorKind::Unsupported, &unsupported[..]), (ErrorKind::Invalid, &invalid)] {
        for (text, cause) in cases {
            let error = text.parse::<Rule>().unwrap_err();
            assert!(error.kind() == kind && error.to_string().contains(cause), "{text}: {error:?}");
        }
    }
}

#[test]
fn letters_divide_the_neighborhoods_into_the_51_isotropic_classes() {
    let class = |cells: usize| (cells.count_ones(), hensel::arrangement(cells));
    let moved = |cells: usize, places: [usize; 9]| (0..9).map(|bit| (cells >> bit & 1) << places[bit]).sum();
    let mut sizes = BTreeMap::new();
    for cells in (0..512).filter(|cells| cells & Transition::CENTER == 0) {
        assert_eq!(class(cells), class(moved(cells, [2, 1, 0, 5, 4, 3, 8, 7, 6])));
        assert_eq!(class(cells), class(moved(cells, [0, 3, 6, 1, 4, 7, 2, 5, 8])));
        *sizes.entry(class(cells)).or_insert(0) += 1;
    }
    assert_eq!(sizes.len(), 51);
    assert!(
        rule("B2i/S").two_state().unwrap().next(0b010_000_010)
            && !rule("B2i/S").two_state().unwrap().next(0b100_000_001)
    );
    assert!(rule("B6i/S").two_state().unwrap().next(0b101_101_101));
}

#[test]
fn a_map_lists_only_the_cells_of_its_neighborhood() {
    assert_eq!(rule(LIFE_AS_MAP).life_like(), Some(Totalistic::LIFE));
    for (counts, cells) in [("B2/S34H", &[256, 128, 32, 16, 8, 2, 1][..]), ("B13/S012V", &[128, 32, 16, 8, 2])] {
        let transition = rule(counts).two_state().unwrap();
        let mut table = vec![0u8; 1 << (cells.len() - 3)];
        for index in 0..1 << cells.len() {
            let neighborhood = cells.iter().rev().enumerate().map(|(bit, cell)| cell * (index >> bit & 1)).sum();
            table[index / 8] |= u8::from(transition.next(neighborhood)) << (7 - index % 8);
        }
        assert_eq!(rule(&format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(table))).two_state().unwrap(), transition);
    }
    let north_east_and_north = 0b011_000_000;
    assert!(rule("B1/SH").two_state().unwrap().next(north_east_and_north));
}

#[test]
fn a_one_dimensional_rule_draws_its_history_downward() {
    let seed = Pattern::from(picture("...o")).with_rule(rule("w30"));
    assert_eq!(seed.rule.to_string(), "W30");
    assert_same_cells(&reference(&seed, 1).cells, &picture("...o ..ooo"), "W30");
    assert_same_cells(&reference(&seed, 2).cells, &picture("...o ..ooo .oo..o"), "W30");
}

#[test]
fn whatever_parses_prints_as_the_same_rule() {
    let mut random = Random::new(5);
    let mut pick = |choices: &[&'static str]| choices[random.below(choices.len() as u64) as usize];
    let conditions =
        ["", "0", "1", "1e", "2-a", "2kn", "3", "3-qy", "3jr", "4twz", "4-ce", "5ai", "6", "6-k", "7c", "8"];
    let sides = ["0", "1", "7", "20", "20*", "20*+1", "20+5", "9-30"];
    let mut parsed = 0;
    for _ in 0..3000 {
        let birth = [pick(&conditions), pick(&conditions), pick(&conditions)].concat();
        let survival = [pick(&conditions), pick(&conditions), pick(&conditions)].concat();
        let grid = format!("{}{},{}", pick(&["P", "T", "K", "C", "S"]), pick(&sides), pick(&sides));
        let suffix = pick(&["", "", "", "", "H", "V", "History"]);
        let Ok(first) = format!("B{birth}/S{survival}{suffix}:{grid}").parse::<Rule>() else { continue };
        assert_eq!(rule(&first.to_string()), first);
        assert_eq!(rule(&format!("{survival}/{birth}{suffix}:{grid}").to_lowercase()), first);
        parsed += 1;
    }
    assert!(parsed > 300, "{parsed}");
}
