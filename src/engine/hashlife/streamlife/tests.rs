use std::time::Duration;

use super::has_opposite_streams;
use crate::base::error::ErrorKind;
use crate::base::geometry::Point;
use crate::base::random::Random;
use crate::engine::fast_tests::{check, count, every_path, random_rule, start};
use crate::engine::interface::Setup;
use crate::engine::{Options, Universe};
use crate::pattern::{Cells, Pattern};
use crate::platform::control::Control;
use crate::testing::{assert_same_cells, picture, reference, soup};

/// A ship, and the same going the other way, with the step from one to the next in a stream.
struct Axis {
    forward: &'static str,
    backward: &'static str,
    step: (i64, i64),
}

const AXES: [Axis; 4] = [
    Axis { forward: ".o. ..o ooo", backward: "ooo o.. .o.", step: (1, 1) },
    Axis { forward: "ooo ..o .o.", backward: ".o. o.. ooo", step: (1, -1) },
    Axis { forward: "o..o. ....o o...o .oooo", backward: ".o..o o.... o...o oooo.", step: (1, 0) },
    Axis { forward: "o.o. ...o ...o o..o .ooo", backward: ".ooo o..o ...o ...o o.o.", step: (0, 1) },
];

/// Two streams that head for each other, with uneven gaps and phases, on lanes that are `offset` cells apart.
fn streams(axis: &Axis, ships: usize, offset: i64, random: &mut Random) -> Pattern {
    let (dx, dy) = axis.step;
    let lane = if dy == 0 { (0, offset) } else { (offset, 0) };
    let corner = [random.below(300) as i64, random.below(300) as i64];
    let mut cells = Vec::new();
    for (ship, sense, (x, y)) in [(axis.forward, -1, (0, 0)), (axis.backward, 1, lane)] {
        let phases = [0, 1, 2, 3].map(|generations| reference(&picture(ship).into(), generations).cells);
        let mut along = 0;
        for _ in 0..ships {
            along += sense * (14 + random.below(40) as i64);
            let phase = phases[random.below(4) as usize].tree_at(&Point::default());
            let place = |(cell_x, cell_y)| (cell_x + corner[0] + x + along * dx, cell_y + corner[1] + y + along * dy);
            cells.extend(phase.occupied().cells().unwrap().map(place));
        }
    }
    cells.into_iter().collect::<Cells>().into()
}

/// For runs too long for the reference: `tiles` is held to it, and shares nothing with this engine but the kernel.
fn assert_agrees_with_tiles(universe: &mut Universe, pattern: &Pattern, context: &str) {
    let mut tiles = start(pattern, "tiles", &Options::default());
    tiles.advance(universe.generation().clone()).unwrap();
    assert_same_cells(&universe.pattern().unwrap().cells, &tiles.pattern().unwrap().cells, context);
    assert_eq!(universe.population().unwrap(), tiles.population().unwrap(), "{context}");
    assert_eq!(universe.bounds().unwrap(), tiles.bounds().unwrap(), "{context}");
}

#[test]
fn soups_follow_the_reference() {
    check(&soup(70, 60, "B3/S23", 1), "streamlife", &every_path(&[1]), &[1, 3, 64, 7, 1, 129, 16, 37, 2, 32]);
    let mut random = Random::new(1);
    for seed in 0..12 {
        let pattern = soup(20, 20, &random_rule(&mut random), seed);
        if !pattern.rule.alternates() {
            check(&pattern, "streamlife", &[Options::default()], &[16, 3, 8]);
        }
    }
}

/// The offsets run from head-on collisions, through ships that graze each other, to lanes that are apart.
#[test]
fn streams_pass_or_collide_as_they_should_on_every_lane() {
    let mut random = Random::new(2);
    for axis in &AXES {
        for offset in -24..=24 {
            let pattern = streams(axis, 3, offset, &mut random);
            let mut universe = start(&pattern, "streamlife", &Options::default());
            for generations in [1 << random.below(5), 256, random.below(200)] {
                universe.advance(generations).unwrap();
                assert_agrees_with_tiles(&mut universe, &pattern, &format!("{:?}, offset {offset}", axis.step));
            }
        }
    }
}

#[test]
fn passing_streams_take_a_fraction_of_hashlifes_nodes() {
    for axis in &AXES {
        let pattern = streams(axis, 150, 26, &mut Random::new(3));
        let [together, apart] = ["hashlife", "streamlife"].map(|engine| {
            let mut universe = start(&pattern, engine, &Options::default().with_threads(1));
            universe.advance(1u32 << 14).unwrap();
            assert!(universe.population().unwrap() < 4000u32.into(), "the streams have collided");
            count(&universe, "nodes")
        });
        assert!(2 * apart < together, "{:?}: {apart} nodes against {together}", axis.step);
    }
}

#[test]
fn threads_collections_and_a_lower_budget_change_nothing() {
    for (offset, threads) in [(26, 1), (26, 3), (5, 3)] {
        let pattern = streams(&AXES[0], 60, offset, &mut Random::new(4));
        let mut universe =
            start(&pattern, "streamlife", &Options::default().with_memory(1 << 19).with_threads(threads));
        universe.advance(4095u32).unwrap();
        assert!(count(&universe, "collections") > 0);
        universe.set_budget(1 << 18).unwrap();
        assert!(universe.memory() <= 1 << 18);
        universe.advance(512u32).unwrap();
        assert_agrees_with_tiles(&mut universe, &pattern, &format!("offset {offset}, {threads} threads"));
    }
}

/// Some of these budgets hold the pattern, but not all that it takes to prove its halves apart.
#[test]
fn any_budget_gives_a_result_or_an_error() {
    let pattern = streams(&AXES[0], 300, 40, &mut Random::new(6));
    let mut finished = 0;
    for kibibytes in (256..=768).step_by(32) {
        let options = Options::default().with_memory(kibibytes << 10).with_threads(1);
        let mut universe = start(&pattern, "streamlife", &options);
        match universe.advance_toward(&20u8.into(), &Control::default().within(Duration::from_secs(300))) {
            Ok(_) => {
                assert_eq!(*universe.generation(), 20u8.into(), "stuck in {kibibytes} KiB");
                finished += 1;
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::OutOfMemory),
        }
        assert_agrees_with_tiles(&mut universe, &pattern, &format!("{kibibytes} KiB"));
    }
    assert!(finished > 8, "{finished}");
}

#[test]
fn only_opposite_streams_suit_it() {
    let suits = |pattern: &Pattern| {
        let options = &Options::default();
        has_opposite_streams(Setup {
            tree: &pattern.cells.tree,
            rule: &pattern.rule,
            is_odd: false,
            options,
            control: &Default::default(),
        })
    };
    let mut random = Random::new(5);
    for axis in &AXES {
        assert!(suits(&streams(axis, 150, 26, &mut random)));
        assert!(!suits(&streams(&Axis { backward: axis.forward, ..*axis }, 150, 26, &mut random)));
    }
    assert!(!suits(&soup(200, 200, "B3/S23", 1)));
}
