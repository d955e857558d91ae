//! When a pattern settles or returns, and when the search gives up.

use num_bigint::BigUint;

use super::*;
use crate::testing::reference;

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
fn motion_finds_only_a_return_of_the_present_cells() {
    let find = |pattern: &Pattern, limit| motion(pattern, limit, &options(), &Control::default()).unwrap();
    assert_eq!(find(&picture(GLIDER).into(), 4), Some(Motion { period: 4, dx: 1, dy: 1 }));
    assert_eq!(find(&picture(GLIDER).into(), 3), None);
    assert_eq!(find(&picture("oo o.").into(), 100), None);
}
