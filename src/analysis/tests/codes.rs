//! Apgcodes, names and velocities.

use super::*;
use crate::pattern::Mirror;
use crate::testing::reference;

#[test]
fn a_code_is_the_published_one_in_every_phase_and_orientation() {
    for (name, period, code) in [
        ("block", 1, "xs4_33"),
        ("eater", 1, "xs7_178c"),
        ("pulsar", 3, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("pentadecathlon", 15, "xp15_4r4z4r4"),
        ("glider", 4, "xq4_153"),
        ("lwss", 4, "xq4_6frc"),
        ("copperhead", 10, "xq10_o5995ozes88sezw33"),
    ] {
        for phase in 0..period {
            let mut pattern = reference(&builtin(name), phase);
            for mirror in [Mirror::Diagonal, Mirror::LeftRight].repeat(4) {
                pattern.cells = pattern.cells.mirrored(mirror);
                let (motion, apgcode, _) = periodic(&pattern);
                assert_eq!((motion.period, apgcode.as_str()), (period, code), "{name} in phase {phase}");
            }
        }
    }
}

#[test]
fn velocities_are_in_lowest_terms() {
    for (period, dx, dy, text) in [
        (4, 1, -1, "c/4 diagonal"),
        (4, -2, 0, "c/2 orthogonal"),
        (270, 0, 102, "17c/45 orthogonal"),
        (6, -1, -2, "(2,1)c/6"),
        (1, 1, 0, "c orthogonal"),
    ] {
        assert_eq!(Motion { period, dx, dy }.velocity(), text);
    }
}

#[test]
fn every_name_belongs_to_a_canonical_code() {
    for (code, name) in apgcode::names() {
        let (_, found_code, found_name) = periodic(&crate::format::read_text(code).unwrap().pattern);
        assert_eq!((found_code.as_str(), found_name), (code, Some(name)));
    }
}

#[test]
fn other_rules_have_codes_by_their_own_symmetries_and_no_names() {
    assert_eq!(periodic(&in_rule(BLOCK, "B36/S23")), (Motion::STILL, "xs4_33".to_owned(), None));
    assert_eq!(periodic(&in_rule(".oo. o..o", "B2/S")).0, Motion { period: 1, dx: 0, dy: -1 });
    // The three directions of a hexagonal grid are alike, and the other diagonal is not one of them.
    let [across, down, slanted, apart] =
        ["oo", "o o", "o. .o", ".o o."].map(|rows| periodic(&in_rule(rows, "B/S01H")).1);
    assert!(across == down && down == slanted && slanted != apart);
}
