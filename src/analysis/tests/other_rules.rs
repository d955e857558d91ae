//! Bounded grids, and rules of other families than Life's.

use std::collections::HashMap;

use super::*;
use crate::analysis::identity::LeftOut;
use crate::base::random::Random;
use crate::pattern::Mirror;
use crate::testing::{cell_set, reference, soup};

#[test]
fn bounded_grids_wrap_objects_and_stop_ships() {
    let on_torus = identified(&in_rule(GLIDER, "B3/S23:T20,30"));
    assert_eq!((on_torus.summary().as_str(), counts(&on_torus).as_str()), ("An oscillator of period 240", "1 glider"));
    assert_eq!(periodic(&in_rule(GLIDER, "B3/S23:T20,21")).0.period, 4 * 20 * 21);
    let on_plane = identified(&in_rule(GLIDER, "B3/S23:P20,20"));
    assert_eq!(counts(&on_plane), "1 block");
    assert!(matches!(on_plane.verdict, Verdict::Settles { lifespan: 20..40 }));

    let corners = Pattern::from(Cells::from_iter([(-5, -5), (4, -5), (-5, 4), (4, 4)]));
    assert_eq!(periodic(&corners.with_rule("B3/S23:T10,10".parse().unwrap())).2, Some("block"));
    let stripes = Pattern::from(Cells::from_iter((0..32).map(|index| (index % 8 - 4, index / 8 * 2 - 4))));
    assert_eq!(counts(&identified(&stripes.with_rule("B3/S23:T8,8".parse().unwrap()))), "1 zz_EDGE");
    let along_tube = builtin("lwss").with_rule("B3/S23:T0,20".parse().unwrap());
    assert_eq!(periodic(&along_tube).0.velocity(), "c/2 orthogonal");
}

/// The lifespan and period of a pattern that returns to its own place, from remembering every generation.
fn first_repeat(pattern: &Pattern, period_unit: usize) -> Option<(u64, u64)> {
    let mut seen = HashMap::new();
    let mut present = pattern.clone();
    for generation in 0..200 {
        let state = (cell_set(&present.cells), generation as usize % period_unit);
        if let Some(earlier) = seen.insert(state, generation) {
            return Some((earlier, generation - earlier));
        }
        present = reference(&present, 1);
    }
    None
}

#[test]
fn lifespans_and_periods_match_the_reference_in_other_rules_and_grids() {
    let mut random = Random::new(7);
    for (rule, period_unit) in [
        ("B3/S23:T9,8", 1),
        ("B3/S23:K10*,7", 1),
        ("B3/S23:C9,9", 1),
        ("B3/S23:S9", 1),
        ("B36/S125:P8,8", 1),
        ("B3678/S34678", 1),
        ("B2/S34H", 1),
        ("B0123478/S34678", 1),
        ("B01/S0", 2),
        ("B01245/S0125", 2),
    ] {
        let mut compared = 0;
        for _ in 0..5 {
            let pattern = Pattern { generation: random.below(2).into(), ..soup(6, 6, rule, random.bits()) };
            if reference(&pattern, 40).population() > 100u8.into() {
                continue;
            }
            let Some((lifespan, period)) = first_repeat(&pattern, period_unit) else { continue };
            assert_eq!(identified(&pattern).settled_at(), Some(&pattern.generation + lifespan), "{rule}");
            let settled = reference(&pattern, lifespan);
            if !settled.cells.is_empty() {
                assert_eq!(periodic(&settled).0, Motion { period, dx: 0, dy: 0 }, "{rule}");
                assert_eq!(periodic(&settled).1, periodic(&reference(&settled, 1)).1, "{rule}");
                compared += 1;
            }
        }
        assert!(compared > 0, "{rule}");
    }
}

#[test]
fn a_multi_state_pattern_must_return_state_for_state() {
    let ship = identified(&in_rule("AA BB", "/2/3"));
    let motion = Motion { period: 1, dx: 0, dy: -1 };
    assert_eq!(ship.verdict, Verdict::Periodic { motion, apgcode: Some("xq1_03_3".into()), name: None });
    // The same rule, in the notation for longer ranges.
    let by_range = "R1,C3,S,B2";
    let ship = identified(&in_rule("AA BB", by_range));
    assert_eq!(ship.verdict, Verdict::Periodic { motion, apgcode: None, name: None });
    assert_eq!((ship.left_out, ship.census.is_none()), (Some(LeftOut::Objects), true));

    // The same cells are occupied in every generation, but two states take turns.
    assert_eq!(identified(&in_rule("F", "LifeInvestigator")).summary(), "An oscillator of period 2");
    assert_eq!(identified(&in_rule("A", "/2/30")).verdict, Verdict::Dies { lifespan: 29 });

    let with_spark = identified(&in_rule("AA......A BB", by_range));
    assert_eq!(with_spark.summary(), "Settles at generation 2 into a spaceship of period 1, moving at c orthogonal");
    let flying_apart = identify_within(&in_rule("AA BB .. .. BB AA", by_range), 2000);
    assert_eq!(flying_apart.verdict, Verdict::Unknown { looked: 2000, reason: GaveUp::AtLimit });
}

#[test]
fn generations_ash_is_taken_apart_and_its_codes_open() {
    let flying_apart = identified(&in_rule("AA BB .. .. BB AA", "/2/3"));
    assert_eq!(flying_apart.verdict, Verdict::Settles { lifespan: 0 });
    assert_eq!(flying_apart.census.unwrap().rows[0].count(), 2);
    let head_on = identified(&in_rule(&format!("BB AA {}AA BB", ". ".repeat(3001)), "/2/3"));
    assert!(head_on.settled_at().is_none_or(|generation| generation > 1500u32.into()), "{head_on:?}");

    for (code, rule) in [
        ("xp12_05e4_6_2", "345/2/4"),
        ("xq4_w304e1e6_b207106_2w3w6", "345/2/4"),
        ("xq1_211_suuz1_kaa_c66", "3467/25/6"),
        ("xp6_136", "12/34/3"),
    ] {
        let pattern = crate::format::read_text(&format!("{code}/{rule}")).unwrap().pattern;
        let later = reference(&pattern, 5);
        let later = Pattern { cells: later.cells.mirrored(Mirror::Diagonal), ..later };
        assert!(matches!(identified(&later).verdict, Verdict::Periodic { apgcode: Some(found), .. } if found == code));
    }
}

#[test]
fn marks_are_looked_past_unless_they_are_walls() {
    let marked_glider = in_rule(".CB D.A AAA", "LifeHistory");
    let identity = identified(&marked_glider);
    assert_eq!((&identity.verdict, identity.left_out), (&identified(&builtin("glider")).verdict, Some(LeftOut::Marks)));
    let followed = motion(&marked_glider, 10, &options(), &Control::default()).unwrap();
    assert_eq!(followed, Some(Motion { period: 4, dx: 1, dy: 1 }));

    let walled = in_rule("AAF AA", "LifeHistory");
    let identity = identified(&walled);
    assert_eq!(identity.left_out, Some(LeftOut::Objects));
    let Verdict::Settles { lifespan } = identity.verdict else { panic!("{identity:?}") };
    let period = identity.final_motion.unwrap().period;
    let returns = |from| reference(&walled, from).cells == reference(&walled, from + period).cells;
    assert!(returns(lifespan) && !returns(lifespan - 1));
}

#[test]
fn triangles_at_an_odd_position_point_the_other_way() {
    let mut outcomes_that_differ = 0;
    for seed in 0..6 {
        let even = soup(6, 6, "R1,C0,S3-5,B4,NL", seed);
        let odd = Pattern { cells: even.cells.moved(&Point::new(1, 0)), ..even.clone() };
        let mut universe = crate::Universe::new(&odd).unwrap();
        universe.advance(5u32).unwrap();
        assert_eq!(universe.pattern().unwrap().cells, reference(&odd, 5).cells, "seed {seed}");

        let Some((lifespan, period)) = first_repeat(&odd, 1) else { continue };
        let identity = identified(&odd);
        assert_eq!(identity.settled_at(), Some(lifespan.into()), "seed {seed}");
        assert_eq!(identity.final_motion.map_or(1, |motion| motion.period), period, "seed {seed}");
        outcomes_that_differ += usize::from(first_repeat(&even, 1) != Some((lifespan, period)));
    }
    assert!(outcomes_that_differ > 0);
}
