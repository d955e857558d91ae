use std::collections::{BTreeMap, BTreeSet, HashMap};

use num_bigint::BigUint;

use super::identity::LeftOut;
use super::*;
use crate::base::geometry::{Point, Rect};
use crate::base::random::Random;
use crate::engine::Options;
use crate::library;
use crate::pattern::{Blend, Cells, Mirror, Pattern};
use crate::platform::control::Control;
use crate::testing::{cell_set, cell_states, picture, reference, rule, soup};

pub(super) const BLOCK: &str = "oo oo";
/// Heads right and down.
pub(super) const GLIDER: &str = ".o. ..o ooo";

fn options() -> Options {
    Options::default().with_threads(1)
}

pub(super) fn identify_within(pattern: &Pattern, max_generations: u64) -> Identity {
    identify(
        pattern,
        &IdentifyOptions { max_generations, ..IdentifyOptions::new(&options()) },
        &Control::default(),
        &mut |_| {},
    )
    .unwrap()
}

pub(super) fn identified(pattern: &Pattern) -> Identity {
    identify_within(pattern, IdentifyOptions::DEFAULT_GENERATIONS)
}

pub(super) fn builtin(name: &str) -> Pattern {
    library::find(name).unwrap()
}

pub(super) fn in_rule(rows: &str, rule_text: &str) -> Pattern {
    Pattern { rule: rule(rule_text), ..picture(rows).into() }
}

/// Shapes with the positions of their top left corners.
pub(super) fn scene(parts: &[(Cells, i64, i64)]) -> Pattern {
    let placed =
        parts.iter().map(|(cells, x, y)| cells.moved(&(&Point::new(*x, *y) - &cells.bounds().unwrap().top_left())));
    placed.fold(Cells::default(), |all, part| all.blended(&part, Blend::Or)).into()
}

#[track_caller]
fn periodic(pattern: &Pattern) -> (Motion, String, Option<&'static str>) {
    match identified(pattern).verdict {
        Verdict::Periodic { motion, apgcode, name } => (motion, apgcode.unwrap(), name),
        other => panic!("{other:?}"),
    }
}

fn counts(identity: &Identity) -> String {
    let rows = &identity.census.as_ref().unwrap().rows;
    let described = rows.iter().map(|row| format!("{} {}", row.count(), row.name.unwrap_or(&row.apgcode)));
    described.collect::<Vec<_>>().join(", ")
}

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
fn the_acorn_leaves_its_published_census() {
    let identity = identified(&builtin("acorn"));
    assert_eq!(identity.verdict, Verdict::Settles { lifespan: 5206 });
    assert_eq!(
        counts(&identity),
        "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango"
    );
}

#[test]
fn a_lifespan_counts_from_the_present_generation() {
    let identity = identified(&reference(&builtin("diehard"), 31));
    assert_eq!((&identity.verdict, identity.settled_at()), (&Verdict::Dies { lifespan: 99 }, Some(130u8.into())));
    assert_eq!(identified(&Pattern::default()).verdict, Verdict::Dies { lifespan: 0 });
    assert_eq!(identified(&picture("oo o.").into()).verdict, Verdict::Settles { lifespan: 1 });
}

#[test]
fn the_limit_is_exact_and_is_reported() {
    let unknown = |looked| Verdict::Unknown { looked, reason: GaveUp::AtLimit };
    for (name, limit) in [("r-pentomino", 1103), ("diehard", 130), ("pentadecathlon", 15), ("gabriels-p138", 138)] {
        assert_eq!(identify_within(&builtin(name), limit - 1).verdict, unknown(limit - 1), "{name}");
        assert!(identify_within(&builtin(name), limit).settled_at().is_some(), "{name}");
    }
    assert_eq!(identify_within(&builtin("gosper-gun"), 1000).verdict, unknown(1000));
}

#[test]
fn growth_cancelling_and_a_small_budget_end_the_search() {
    let reason = |identity: Identity| match identity.verdict {
        Verdict::Unknown { looked, reason } if looked < 10_000 => reason,
        other => panic!("{other:?}"),
    };
    assert_eq!(reason(identified(&builtin("spacefiller"))), GaveUp::Outgrown);

    let search = IdentifyOptions::new(&options());
    let control = Control::default();
    let mut stop_soon = |generations| {
        if generations > 2000 {
            control.stop();
        }
    };
    assert_eq!(reason(identify(&builtin("lidka"), &search, &control, &mut stop_soon).unwrap()), GaveUp::Cancelled);

    let engine = crate::engine::registry::find("hash-map").unwrap();
    let search = IdentifyOptions { engine, ..IdentifyOptions::new(&options().with_memory(1 << 18)) };
    let identity = identify(&builtin("spacefiller"), &search, &Control::default(), &mut |_| {}).unwrap();
    assert_eq!(reason(identity), GaveUp::OutOfMemory);
}

#[test]
fn pseudo_objects_are_split_and_objects_that_need_each_other_are_not() {
    for (rows, census) in [
        ("oo.oo oo.oo", "2 block"),
        ("..ooo.. ....... o.....o o.....o o.....o ....... ..ooo..", "4 blinker"),
        ("..oo ..oo .... oooo o..o", "1 block on table"),
        ("oo.. o..o ..oo", "1 aircraft carrier"),
        ("oo.. o... ...o ..oo", "1 beacon"),
        // Blocks in a square: each pair alone would be stable, and so is the whole.
        ("oo.oo oo.oo ..... oo.oo oo.oo", "4 block"),
    ] {
        assert_eq!(counts(&identified(&picture(rows).into())), census, "{rows}");
    }
    assert_eq!(counts(&identified(&builtin("pulsar"))), "1 pulsar");
    assert_eq!(counts(&identified(&builtin("queen-bee-shuttle"))), "1 queen bee shuttle");
}

#[test]
fn pseudo_still_lifes_that_cannot_be_cut_in_two_are_split() {
    // Gabriel Nivasch's, of five and four still lifes, which must be put in at least three and four groups.
    let triple = "......oo ..o.o..o .o.oo.o. .o....oo oo.oo... ...oo.oo oo....o. .o.oo.o. o..o.o.. oo......";
    let quad = "........oo ...oo.o..o ...o.oo.o ........oo ...o.oo...o .ooo.oo.oo o.......o .ooo.oo.o ...o.o.o";
    assert_eq!([triple, quad].map(|rows| identified(&picture(rows).into()).census.unwrap().total()), [5, 4]);
}

#[test]
fn separate_oscillators_have_the_least_common_period() {
    let names = ["gabriels-p138", "galaxy", "tumbler", "pentadecathlon"];
    let parts: Vec<_> = (0..).zip(names).map(|(index, name)| (builtin(name).cells, index * 60, 0)).collect();
    assert_eq!(periodic(&scene(&parts)).0, Motion { period: 19_320, dx: 0, dy: 0 });

    let with_ship = scene(&[parts[0].clone(), (picture(GLIDER), 50, 50)]);
    let identity = identified(&with_ship);
    assert_eq!(identity.verdict, Verdict::Settles { lifespan: 0 });
    assert_eq!(counts(&identity), "1 Gabriel's p138, 1 glider");
}

#[test]
fn a_ship_keeps_the_sparks_that_trail_behind_it() {
    for phase in [0, 40, 80] {
        let ship = reference(&builtin("cordership"), phase);
        assert_eq!(counts(&identified(&ship)), "1 two-engine Cordership");
        let identity = identified(&scene(&[(ship.cells, 0, 0), (picture(BLOCK), 200, -200)]));
        assert_eq!(identity.verdict, Verdict::Settles { lifespan: 0 });
        assert_eq!(counts(&identity), "1 two-engine Cordership, 1 block");
    }
}

#[test]
fn a_ship_has_not_escaped_while_anything_lies_in_its_way() {
    let lifespan = |pattern: &Pattern| identify_within(pattern, u64::MAX).settled_at().unwrap();
    let far = 10_000_000;
    let toward_block =
        |distance, aside| scene(&[(picture(GLIDER), 0, 0), (picture(BLOCK), distance + aside, distance)]);
    for aside in -9..=9 {
        let both = toward_block(8, aside);
        let apart = reference(&picture(GLIDER).into(), 60)
            .cells
            .blended(&picture(BLOCK).moved(&Point::new(8 + aside, 8)), Blend::Or);
        if reference(&both, 60).cells == apart {
            assert_eq!(lifespan(&toward_block(far, aside)), BigUint::ZERO, "{aside}");
        } else {
            assert_eq!(identify_within(&toward_block(far, aside), 100).settled_at(), None, "{aside}");
        }
    }
    // The same collision, put off by a known time.
    assert_eq!(lifespan(&toward_block(far, 0)), lifespan(&toward_block(8, 0)) + 4 * (far - 8) as u64);

    let overtaking = scene(&[(builtin("lwss").cells, 5000, 0), (builtin("loafer").cells, 0, 0)]);
    assert!(lifespan(&overtaking) > 13_000u32.into());
}

#[test]
fn a_ship_that_passes_unharmed_but_stirs_up_a_spark_delays_settling() {
    for (aside, lifespan) in [(-12, 0), (-11, 36), (-9, 35)] {
        let ship = scene(&[(picture("...oo .o....o o o.....o oooooo"), 20, aside)]);
        let oscillator = Pattern::from(picture("..o....o oo.oooo.oo ..o....o"));
        let both = Pattern::from(ship.cells.blended(&oscillator.cells, Blend::Or));
        assert_eq!(identified(&both).verdict, Verdict::Settles { lifespan });

        // Only the one generation before that differs from the two run apart.
        let mut states = [ship, oscillator, both];
        for generation in 0..60 {
            let is_stirred = states[0].cells.blended(&states[1].cells, Blend::Or) != states[2].cells;
            assert_eq!(is_stirred, generation + 1 == lifespan);
            states = states.map(|pattern| reference(&pattern, 1));
        }
    }
}

fn blinker_field(doublings: u32) -> Cells {
    let mut field = picture("ooo");
    for doubling in 0..doublings {
        let distance = 16i64 << (doubling / 2);
        let offset = if doubling % 2 == 0 { Point::new(distance, 0) } else { Point::new(0, distance) };
        field = field.blended(&Cells::from(field.tree.shifted(&offset)), Blend::Or);
    }
    field
}

#[test]
fn huge_and_far_flung_patterns_are_never_expanded() {
    assert_eq!(periodic(&blinker_field(40).into()).1, "ov_p2");

    let beyond = Point::new(BigUint::from(1u8) << 100, 0);
    let pair = Pattern::from(picture(GLIDER).blended(&picture(GLIDER).moved(&beyond), Blend::Or));
    assert_eq!(periodic(&pair), (Motion { period: 4, dx: 1, dy: 1 }, "ov_q4".to_owned(), None));

    let identity = identified(&builtin("b-heptomino").cells.moved(&beyond).into());
    assert_eq!(counts(&identity), "3 block, 2 glider, 1 ship");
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
fn the_places_of_a_census_cover_every_cell_at_any_later_generation() {
    for seed in 0..6 {
        let mut pattern = soup(16, 16, "B3/S23", seed);
        pattern.cells = pattern.cells.moved(&Point::new(1000, -77));
        let identity = identified(&pattern);
        let census = identity.census.as_ref().unwrap();
        let settled = identity.settled_at().unwrap();
        let mut universe = crate::Universe::new(&pattern).unwrap();
        for generations in [settled, 1001u32.into()] {
            universe.advance(generations).unwrap();
            let cells = universe.pattern().unwrap().cells;
            let places: Vec<Rect> =
                census.rows.iter().flat_map(|row| census.places(row, universe.generation())).collect();
            assert_eq!(places.len(), census.total());
            assert!(places.iter().all(|place| !cells.inside(place).is_empty()));
            let covered: BTreeSet<_> = places.iter().flat_map(|place| cell_set(&cells.inside(place))).collect();
            assert_eq!(covered, cell_set(&cells), "seed {seed}");
        }
    }
}

#[test]
fn motion_finds_only_a_return_of_the_present_cells() {
    let find = |pattern: &Pattern, limit| motion(pattern, limit, &options(), &Control::default()).unwrap();
    assert_eq!(find(&picture(GLIDER).into(), 4), Some(Motion { period: 4, dx: 1, dy: 1 }));
    assert_eq!(find(&picture(GLIDER).into(), 3), None);
    assert_eq!(find(&picture("oo o.").into(), 100), None);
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

/// The heat in tenths, and the least and greatest population.
fn heat_and_populations(activity: &Activity) -> (u64, u64, u64) {
    let (least, most) = activity.populations.clone().unwrap().into_inner();
    ((activity.heat * 10.0).round() as u64, least.try_into().unwrap(), most.try_into().unwrap())
}

#[test]
fn heat_and_populations_are_the_published_ones() {
    for (name, expected) in [
        ("beacon", (20, 6, 8)),
        ("pulsar", (427, 48, 72)),
        ("pentadecathlon", (224, 12, 40)),
        ("glider", (40, 5, 5)),
        ("lwss", (110, 9, 12)),
    ] {
        assert_eq!(heat_and_populations(&identified(&builtin(name)).activity.unwrap()), expected, "{name}");
    }
}

/// Holds every figure to the reference's generations.
#[track_caller]
fn check_activity(pattern: &Pattern) {
    let identity = identified(pattern);
    let Verdict::Periodic { motion: Motion { period, .. }, .. } = identity.verdict else { panic!("{identity:?}") };
    let mut phases = Vec::new();
    let mut present = pattern.clone();
    for _ in 0..period {
        phases.push(cell_states(&present.cells));
        present = reference(&present, 1);
    }

    let mut changes = 0;
    let mut cells_by_period = BTreeMap::<u64, BTreeSet<_>>::new();
    for cell in phases.iter().flat_map(|phase| phase.keys()).collect::<BTreeSet<_>>() {
        let state = |time: u64| phases[(time % period) as usize].get(cell);
        let changes_after = |lag| (0..period).filter(|&time| state(time) != state(time + lag)).count();
        changes += changes_after(1);
        cells_by_period.entry((1..).find(|&lag| changes_after(lag) == 0).unwrap()).or_default().insert(*cell);
    }
    let populations = phases.iter().map(|phase| phase.len() as u64);
    let heat = (changes as f64 / period as f64 * 10.0).round() as u64;

    let activity = identity.activity.unwrap();
    let expected = (heat, populations.clone().min().unwrap(), populations.max().unwrap());
    assert_eq!(heat_and_populations(&activity), expected);
    let roles = activity.roles.unwrap();
    let stator = cells_by_period.get(&1).map_or(0, BTreeSet::len);
    let rotor: usize = cells_by_period.range(2..).map(|(_, cells)| cells.len()).sum();
    assert_eq!((roles.stator, roles.rotor), (stator.into(), rotor.into()));
    let map: BTreeMap<_, _> = roles.period_map.unwrap().iter().map(|(&own, cells)| (own, cell_set(cells))).collect();
    assert_eq!(map, cells_by_period);
}

#[test]
fn rotors_and_period_maps_match_the_reference() {
    let names = ["mold", "galaxy", "beacon", "pentadecathlon", "pulsar", "block"];
    let parts: Vec<_> = (0..).zip(names).map(|(index, name)| (builtin(name).cells, index * 30 - 77, 5)).collect();
    check_activity(&scene(&parts));
    check_activity(&in_rule(GLIDER, "B3/S23:T8,8"));
    // The lone cell changes state in every generation, yet is never empty.
    check_activity(&in_rule("F....AAA....AA ............AA", "LifeInvestigator"));
}

#[test]
fn a_vast_period_or_field_is_measured_without_running_through_it() {
    let names = ["gabriels-p138", "galaxy", "tumbler", "pentadecathlon", "twin-bees-shuttle", "octagon"];
    let parts: Vec<_> = (0..).zip(names).map(|(index, name)| (builtin(name).cells, index * 60, 0)).collect();
    let heat_of = |pattern: &Pattern| identified(pattern).activity.unwrap().heat;
    let separate_heats: f64 = names.iter().map(|name| heat_of(&builtin(name))).sum();
    assert!((heat_of(&scene(&parts)) - separate_heats).abs() < 1e-9);

    let activity = identified(&blinker_field(40).into()).activity.unwrap();
    let roles = activity.roles.unwrap();
    assert_eq!((activity.heat, roles.rotor, roles.stator), (2f64.powi(42), (4u64 << 40).into(), (1u64 << 40).into()));
    assert!(roles.period_map.is_none());
}
