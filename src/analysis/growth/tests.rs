use super::sweep::Sweep;
use super::{Emitter, Growth};
use crate::Universe;
use crate::analysis::tests::{BLOCK, GLIDER, builtin, identified, identify_within, in_rule, scene};
use crate::analysis::wording::counted;
use crate::analysis::{GaveUp, Identity, Motion, Verdict};
use crate::base::geometry::{Area, Point};
use crate::base::random::Random;
use crate::pattern::{Blend, Cells, Mirror, Pattern};
use crate::testing::{picture, reference, rule};

/// Fires down and to the right, along the diagonal on which x is y + 14.
fn gun() -> Cells {
    builtin("gosper-gun").cells
}

/// Flies to the right, as the space rake does.
fn puffer() -> Cells {
    builtin("blinker-puffer").cells.mirrored(Mirror::LeftRight)
}

fn later(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::with_engine(pattern, "hashlife", &Default::default()).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern().unwrap()
}

/// The growth that was claimed, if any, once a far longer run has borne it out.
#[track_caller]
fn confirmed(pattern: &Pattern, identity: &Identity) -> Option<Growth> {
    let Verdict::Grows { looked, growth } = &identity.verdict else { return None };
    // A gain may depend on the phase, but it is the same in every lag.
    let start = later(pattern, *looked);
    let next = later(&start, growth.lag);
    let gain = next.population() - start.population();
    let lags = 1u64 << 12;
    assert_eq!(later(&start, lags * growth.lag).population(), start.population() + gain * lags);

    if let Some(Emitter { motion, .. }) = growth.emitter {
        // Seen from the source only the fronts change in a period, and they do not grow.
        let changed_cells = |before: &Pattern| {
            let expected = before.cells.moved(&Point::new(motion.dx, motion.dy));
            expected.blended(&later(before, motion.period).cells, Blend::Xor).population()
        };
        assert_eq!(changed_cells(&start), changed_cells(&later(&start, 8 * growth.lag)));
    }
    Some(growth.clone())
}

#[track_caller]
fn summary(pattern: &Pattern) -> String {
    let identity = identified(pattern);
    assert!(confirmed(pattern, &identity).is_some(), "{identity:?}");
    identity.summary()
}

/// Checks that nothing is claimed within `limit`, and that the pattern does later leave the course that it is on.
#[track_caller]
fn assert_is_trap(pattern: &Pattern, limit: u64) {
    assert_eq!(identify_within(pattern, limit).verdict, Verdict::Unknown { looked: limit, reason: GaveUp::AtLimit });
    let lag = 1440;
    let gain = |from: u64| {
        let start = later(pattern, from * lag);
        later(&start, lag).population() + 1_000_000u32 - start.population()
    };
    assert_eq!(gain(limit / lag - 1), gain(limit / lag), "it is not steady at the limit");
    assert!((limit / lag..limit / lag + 30).any(|from| gain(from) != gain(limit / lag)), "it stays steady");
}

#[test]
fn the_built_in_guns_puffers_and_rakes_have_their_published_figures() {
    for (name, expected) in [
        ("gosper-gun", "A gun of period 30 that emits 1 glider"),
        ("new-gun", "A gun of period 46 that emits 1 glider"),
        ("b52-bomber", "A gun of period 104 that emits 2 gliders"),
        ("blinker-puffer", "A puffer of period 8, moving at c/2 orthogonal, that leaves 1 blinker"),
        ("pufferfish", "A puffer of period 12, moving at c/2 orthogonal, that leaves 2 blocks"),
        ("puffer-1", "A puffer of period 128, moving at c/2 orthogonal, that leaves 4 blinkers and 1 bookends"),
        ("space-rake", "A rake of period 20, moving at c/2 orthogonal, that emits 1 glider"),
        ("ten-cell-growth", "Becomes a puffer of period 288, moving at c/12 diagonal, that leaves 8 blocks"),
    ] {
        assert_eq!(summary(&builtin(name)), format!("{expected} each period"));
    }
}

#[test]
fn the_puffer_train_has_the_period_of_its_settled_smoke() {
    let identity = identified(&builtin("puffer-train"));
    let emitter = identity.emitter().unwrap();
    assert_eq!((emitter.kind(), emitter.motion), ("puffer", Motion { period: 140, dx: 0, dy: -70 }));
    let mut cells = 0;
    for emitted in emitter.emits.as_ref().unwrap() {
        let object = crate::format::read_text(&emitted.apgcode).unwrap().pattern;
        cells += emitted.count * u64::try_from(object.population()).unwrap();
    }
    assert_eq!(cells, 440);
}

#[test]
fn the_answer_is_the_same_in_any_phase_place_and_orientation() {
    let mut rake = reference(&builtin("space-rake"), 7);
    rake.cells = rake.cells.mirrored(Mirror::Diagonal).moved(&Point::new(num_bigint::BigInt::from(1) << 100, -3));
    assert_eq!(identified(&rake).emitter().unwrap().motion, Motion { period: 20, dx: 0, dy: 10 });
}

#[test]
fn the_true_period_may_be_longer_than_the_stream_s() {
    let identity = identified(&scene(&[(gun(), 0, 0), (builtin("mold").cells, 0, -12)]));
    assert_eq!(identity.summary(), "A gun of period 60 that emits 2 gliders each period");
    assert_eq!(identity.emitter().unwrap().stream_period, Some(30));
}

#[test]
fn sources_that_keep_pace_are_one_emitter() {
    let back_to_back = scene(&[(gun(), 0, 0), (gun().mirrored(Mirror::LeftRight), -50, 0), (gun(), 0, 60)]);
    assert_eq!(summary(&back_to_back), "A gun of period 30 that emits 3 gliders each period");
}

#[test]
fn growth_that_is_not_one_source_of_objects_is_only_growth() {
    assert_eq!(summary(&builtin("tubstretcher")), "Grows for ever, by 2 cells every 4 generations");
    let flying_apart = scene(&[(builtin("blinker-puffer").cells, 0, 0), (puffer(), 40, 0)]);
    assert_eq!(summary(&flying_apart), "Grows for ever, by 6 cells every 8 generations");
}

#[test]
fn a_stream_must_never_meet_anything() {
    assert_is_trap(&scene(&[(gun(), 0, 0), (picture(BLOCK), 3014, 3000)]), 6000);
    assert_is_trap(&scene(&[(gun(), 0, 0), (builtin("eater").cells, 3014, 3000)]), 6000);
    assert_is_trap(&scene(&[(gun(), 0, 0), (gun().mirrored(Mirror::LeftRight), 5000, 0)]), 6000);

    let beside_the_lane = scene(&[(gun(), 0, 0), (picture(BLOCK), 323, 300)]);
    assert_eq!(summary(&beside_the_lane), "A gun of period 30 that emits 1 glider each period");
}

#[test]
fn a_source_must_never_meet_anything() {
    assert_is_trap(&scene(&[(puffer(), 0, 0), (picture(BLOCK), 5000, 2)]), 6000);
    assert_is_trap(&scene(&[(gun(), 0, 0), (picture(GLIDER), -2490, -2500)]), 6000);
}

#[test]
fn a_rake_s_gliders_must_never_reach_the_trail_of_its_convoy() {
    let convoy = |aside| scene(&[(builtin("space-rake").cells, 0, 0), (puffer(), 0, aside)]);
    let glider_heads_down = later(&builtin("space-rake"), 1000).bounds().unwrap().top > (-100).into();
    let toward_gliders = if glider_heads_down { 1 } else { -1 };
    assert_is_trap(&convoy(2000 * toward_gliders), 6000);
    assert_eq!(
        summary(&convoy(-40 * toward_gliders)),
        "A puffer of period 40, moving at c/2 orthogonal, that leaves 5 blinkers and 2 gliders each period"
    );
}

#[test]
fn a_fast_ship_must_never_overtake_a_slow_one_among_the_debris() {
    let slow = builtin("copperhead").cells.mirrored(Mirror::Diagonal);
    let chase = |aside| scene(&[(gun(), 0, 0), (slow.clone(), -4000, -500), (builtin("lwss").cells, -400, aside)]);
    assert_is_trap(&chase(-500), 6000);
    assert_eq!(summary(&chase(-530)), "Becomes a gun of period 30 that emits 1 glider each period");
}

#[test]
fn a_stream_may_pass_a_slower_ship_for_ever_but_not_run_into_it() {
    let cordership = builtin("cordership").cells.mirrored(Mirror::LeftRight).mirrored(Mirror::TopBottom);
    let in_the_lane = scene(&[(gun(), 0, 0), (cordership.clone(), 1500, 1500)]);
    assert_is_trap(&in_the_lane, 6000);
    let beside_the_lane = scene(&[(gun(), 0, 0), (cordership, 100, 0)]);
    assert_eq!(summary(&beside_the_lane), "Becomes a gun of period 30 that emits 1 glider each period");
}

#[test]
fn whatever_is_claimed_of_a_random_scene_comes_true() {
    let mut random = Random::new(15);
    let mut claims = 0;
    let scenes = 12;
    for _ in 0..scenes {
        let mut parts = vec![([gun(), puffer(), builtin("space-rake").cells][random.below(3) as usize].clone(), 0, 0)];
        for _ in 0..2 {
            let mut cells = builtin(["block", "glider", "lwss"][random.below(3) as usize]).cells;
            for _ in 0..random.below(4) {
                cells = cells.mirrored(Mirror::Diagonal).mirrored(Mirror::LeftRight);
            }
            // Near an axis or a diagonal, where ships and streams run.
            let distance = 60 + random.below(600) as i64;
            let [x, y] = [(); 2].map(|()| (random.below(3) as i64 - 1) * distance + random.below(30) as i64);
            parts.push((cells, x, y));
        }
        let pattern = scene(&parts);
        claims += usize::from(confirmed(&pattern, &identify_within(&pattern, 3000)).is_some());
    }
    assert!(claims > 0 && claims < scenes, "{claims}");
}

#[test]
fn breeders_and_replicators_are_not_claimed() {
    // A replicator's population falls back for ever, as a sawtooth's does.
    let replicators = [in_rule("..ooo .o..o o...o o..o. ooo..", "B36/S23"), in_rule("o.o o.o oo.", "B017/S1")];
    for pattern in replicators.into_iter().chain([builtin("rake-factory")]) {
        assert_eq!(identify_within(&pattern, 3000).verdict, Verdict::Unknown { looked: 3000, reason: GaveUp::AtLimit });
    }
}

#[test]
fn other_two_state_rules_have_codes_but_no_names() {
    let pufferfish = Pattern { rule: rule("B38/S23"), ..builtin("pufferfish") };
    assert_eq!(
        summary(&pufferfish),
        "A puffer of period 12, moving at c/2 orthogonal, that leaves 2 still lifes each period"
    );
}

#[test]
fn more_states_give_the_kind_and_the_motion_and_generations_the_objects_too() {
    assert_eq!(
        summary(&in_rule("CBA. AAAA .BAB CAAC", "345/2/4")),
        "Becomes a rake of period 12, moving at c orthogonal, that emits 2 c orthogonal spaceships each period"
    );
    // A wave between two ends that fly apart.
    assert_eq!(summary(&in_rule("AA A.", "345/2/4")), "Grows for ever, by 12 cells every 4 generations");

    let identity = identified(&Pattern { rule: rule("LifeInvestigator"), ..builtin("space-rake") });
    assert_eq!(identity.summary(), "A rake of period 20, moving at c/2 orthogonal");
    assert_eq!(identity.emitter().unwrap().emits, None);
}

#[test]
fn on_a_bounded_grid_nothing_grows_for_ever() {
    let on_torus = Pattern { rule: rule("B3/S23:T100000,100000"), ..gun().into() };
    assert_eq!(identify_within(&on_torus, 2000).verdict, Verdict::Unknown { looked: 2000, reason: GaveUp::AtLimit });
}

#[test]
fn a_sweep_covers_what_its_rectangle_passes_over_and_little_else() {
    let start = Area::new(2, -1, 3, 2);
    let cell = |x, y| Area::new(x, y, 1, 1);
    for [a, b] in [[(3, 1), (3, 1)], [(-2, 5), (4, 0)], [(0, -1), (0, 2)], [(-1, -1), (1, -2)]] {
        let sweep = Sweep::new(start, [a, b]);
        for (along_a, along_b) in [(0, 0), (1, 0), (0, 7), (1 << 40, 5)] {
            let (dx, dy) = (along_a * a.0 + along_b * b.0, along_a * a.1 + along_b * b.1);
            assert!(sweep.touches(cell(2 + dx, -1 + dy)) && sweep.touches(cell(4 + dx, dy)));
        }
    }
    let diagonal = Sweep::new(start, [(1, 1); 2]);
    let touched: Vec<_> = (990..1010).filter(|&x| diagonal.touches(cell(x, 1000))).collect();
    assert_eq!(touched, [1002, 1003, 1004, 1005]);
    assert!(!diagonal.touches(cell(1, -2)));
}

#[test]
fn names_take_plurals() {
    let names = ["glider", "bi-loaf", "block on table", "bookends", "eater 2"];
    let plurals = ["2 gliders", "2 bi-loaves", "2 of block on table", "2 of bookends", "2 of eater 2"];
    assert_eq!(names.map(|name| counted(2, name)), plurals);
    assert_eq!(counted(1, "eater 1"), "1 eater");
}
