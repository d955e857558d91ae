//! The engine against the naive reference, on devices that really lack subgroups or really have small bindings.

use std::mem::offset_of;
use std::sync::OnceLock;

use super::layout::{CORE, HaloLink, RoundParams, ShardRoute, TexelGrid, TilePlacement, TileSummary};
use super::*;
use crate::base::geometry::Point;
use crate::base::random::Random;
use crate::engine::Universe;
use crate::engine::conformance::stopped;
use crate::engine::fast_tests::{figure, random_rule};
use crate::pattern::{BIT_PLANES, Cells, Pattern};
use crate::platform::device::GpuSlot;
use crate::rule::{Grid, Rule, Topology};
use crate::testing::{assert_same_cells, cell_set, picture, reference, soup, state_soup, texels};
use crate::view::{Frame, MarkKind, ViewRequest};

const GLIDER: &str = ".o. ..o ooo";
const TORUS: Topology = Topology::Torus { shift_x: 0, shift_y: 0 };

fn on(gpu: &Gpu) -> Options {
    Options { gpu: Some(GpuSlot::new(gpu)), ..Options::default() }
}

/// Everything that the adapter has, subgroups included.
fn full() -> Options {
    on(&Gpu::windowless().unwrap())
}

/// No subgroups, and bindings of four tiles in that rule.
fn restricted(rule: &Rule) -> Options {
    static DEVICES: [OnceLock<Gpu>; BIT_PLANES] = [const { OnceLock::new() }; BIT_PLANES];
    let planes = ShaderRule::new(rule).unwrap().planes();
    let restrict = |wanted: &mut wgpu::DeviceDescriptor<'_>| {
        wanted.required_features = wgpu::Features::empty();
        wanted.required_limits.max_storage_buffer_binding_size = (4 * planes * layout::PLANE_BYTES) as u64;
    };
    on(DEVICES[planes - 1].get_or_init(|| Gpu::restricted(restrict).unwrap()))
}

fn start(pattern: &Pattern, options: &Options) -> Universe {
    Universe::start(pattern, &KIND, options).unwrap()
}

fn placed(rows: &str, x: i64, y: i64) -> Vec<(i64, i64)> {
    cell_set(&picture(rows)).into_iter().map(|cell| (cell.0 + x, cell.1 + y)).collect()
}

fn pattern_of(parts: &[Vec<(i64, i64)>]) -> Pattern {
    Pattern::from(parts.concat().into_iter().collect::<Cells>())
}

fn on_grid(pattern: Pattern, width: u32, height: u32, topology: Topology) -> Pattern {
    let rule = pattern.rule.with_grid(Some(Grid { width, height, topology })).unwrap();
    pattern.with_rule(rule)
}

/// Holds cells, population and bounds to the reference after each step, on both devices.
#[track_caller]
fn check(pattern: &Pattern, steps: &[u64]) {
    let mut universes = [full(), restricted(&pattern.rule)].map(|options| start(pattern, &options));
    let mut expected = pattern.clone();
    for &step in steps {
        expected = reference(&expected, step);
        for universe in &mut universes {
            universe.advance(step).unwrap();
            let context = format!("{universe:?} {:?} by {}", pattern.rule.grid(), figure(universe, "shader"));
            assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, &context);
            assert_eq!(universe.population().unwrap(), expected.population(), "{context}");
            assert_eq!(universe.bounds().unwrap(), expected.bounds(), "{context}");
        }
    }
}

#[test]
fn the_two_devices_take_different_paths() {
    let [full, restricted] =
        [full(), restricted(&Rule::default())].map(|options| start(&soup(8, 8, "B3/S23", 1), &options));
    assert_eq!(figure(&full, "shader").to_string(), "subgroups", "install mesa-vulkan-drivers, which has them");
    assert_eq!(figure(&restricted, "shader").to_string(), "workgroup memory");
    assert_eq!([figure(&full, "bindings"), figure(&restricted, "bindings")], [Figure::Count(1), Figure::Count(4)]);
}

#[test]
fn soups_across_seams_match_with_mixed_steps() {
    check(&soup(500, 24, "B3/S23", 1), &[0, 1, 16, 7, 33]);
    check(&soup(24, 500, "B3/S23", 2), &[15, 17, 2]);
    check(&Pattern::default(), &[0, 40]);
}

#[test]
fn other_rules_match() {
    // The first two give every count both outcomes. The last is Life with its states swapped.
    for rule in ["B1357/S02468", "B2468/S1357", "B3678/S34678", "B0123478/S01234678"] {
        check(&soup(40, 40, rule, 3), &[1, 18]);
    }
}

#[test]
fn circuits_match_across_seams() {
    // The last has no symmetry at all, so it tells each neighbour from the others.
    let mut random = Random::new(3);
    let map = std::iter::repeat_with(|| random_rule(&mut random)).find(|rule| rule.starts_with("MAP")).unwrap();
    for (seed, rule) in (0..).zip(["B3/S2-i34q", "B2/S34H", "B13/S012V", &map]) {
        check(&soup(40, 260, rule, seed), &[1, 18]);
    }
    check(&soup(449, 9, "B2-a3/S234ik:P449,9", 4), &[1, 16, 5]);
}

#[test]
fn b0_matches_from_either_generation_on_every_grid() {
    for (seed, rule) in (0..).zip(["B013/S25", "B013/S25:T449,9", "B013/S25:P449,9", "B02-a/S1e2:P449,9"]) {
        let pattern = Pattern { generation: (seed % 2).into(), ..soup(449, 9, rule, seed) };
        check(&pattern, &[1, 16, 7, 33, 2]);
    }
}

#[test]
fn b0_with_s8_matches_at_the_walls() {
    check(&soup(449, 9, "B0123478/S01234678:P449,9", 4), &[1, 16, 7]);
    check(&soup(449, 9, "B012-a3478/S0134678:T449,9", 5), &[1, 16, 7]);
}

#[test]
fn under_b0_a_tile_that_sleeps_through_one_parity_is_stepped_in_the_other() {
    // A lone cell comes through an even generation unchanged, and grows in an odd one.
    let lone = pattern_of(&[placed("o", 100, 100)]).with_rule("B013/S25".parse().unwrap());
    assert_eq!(reference(&lone, 1).cells, lone.cells);
    assert_ne!(reference(&lone, 2).cells, lone.cells);
    check(&lone, &[1, 1, 1, 2, 2, 1, 2]);
}

#[test]
fn generations_match_with_each_height_of_strip_on_every_grid() {
    for (seed, rule) in (0..).zip(["/2/3", "345/2/4:T449,9", "345/3/6:P449,9", "12/2-a3/9", "34/2/10H:T449,9"]) {
        check(&state_soup(449, 9, rule, seed), &[0, 1, 16, 7]);
    }
    check(&state_soup(7, 450, "345/2/4:T7,450", 5), &[1, 33]);
    check(&state_soup(3, 2, "345/2/4:T3,2", 6), &[1, 17]);
}

#[test]
fn cells_age_through_all_256_states_with_none_alive() {
    // Nothing is left but ageing cells, some of them in other tiles' halos.
    let pattern = pattern_of(&[placed("o.o ... o.o", -1, -1)]).with_rule("2/23/256".parse().unwrap());
    check(&pattern, &[250, 3, 1, 1, 1, 40]);
    check(&state_soup(30, 30, "2/23/256", 7), &[1, 40]);
}

#[test]
fn a_rule_that_grows_at_light_speed_is_never_clipped() {
    // The front of this pattern moves one cell a generation, and starts at the very edge of a tile.
    let front = pattern_of(&[placed("o. .o .o o.", CORE - 2, 5)]).with_rule("B2/S".parse().unwrap());
    let narrow = on_grid(front, 0, 24, TORUS);
    assert_eq!(reference(&narrow, 700).bounds().unwrap().right(), (CORE + 700).into());
    check(&narrow, &[700]);
}

#[test]
fn tori_of_any_size_match() {
    // 449 and 450 leave a tile only one cell across.
    for (width, height) in [(1, 1), (2, 3), (5, 40), (31, 33), (449, 9), (7, 450), (448, 16), (470, 1)] {
        check(&on_grid(soup(width, height, "B3/S23", width), width as u32, height as u32, TORUS), &[1, 16, 21]);
    }
}

#[test]
fn bounded_planes_of_any_size_match() {
    for (width, height) in [(1, 1), (3, 2), (31, 33), (449, 9), (7, 470)] {
        let pattern = soup(width, height, "B3/S23", height);
        check(&on_grid(pattern, width as u32, height as u32, Topology::Plane), &[1, 16, 21]);
    }
}

#[test]
fn random_grids_match_at_their_corners_and_seams() {
    let mut random = Random::new(12);
    let mut below = |end| random.below(end);
    for round in 0..12 {
        // Sides near a multiple of two cores leave slivers of tiles at both edges.
        let mut side = || (below(3) * 2 * CORE as u64 + below(80)).saturating_sub(20).max(1);
        let width = side();
        let height = side();
        let grid = Grid { width: width as u32, height: height as u32, topology: [TORUS, Topology::Plane][round % 2] };
        let area = grid.area();
        let mut cells = Vec::new();
        for (x, y) in [(area.left, area.top), (area.right, area.bottom), (area.left, 0), (0, area.bottom)] {
            for _ in 0..600 {
                cells.push((x - 20 + below(40) as i64, y - 20 + below(40) as i64));
            }
        }
        cells.retain(|&(x, y)| area.contains(x, y));
        check(&on_grid(pattern_of(&[cells]), grid.width, grid.height, grid.topology), &[below(20), 16 + below(20)]);
    }
}

#[test]
fn grids_with_one_unbounded_side_match() {
    check(&on_grid(soup(30, 21, "B3/S23", 4), 0, 21, TORUS), &[50]);
    check(&on_grid(soup(21, 30, "B3/S23", 5), 21, 0, Topology::Plane), &[50]);
}

#[test]
fn a_glider_crosses_the_corner_of_a_vast_torus() {
    let side = 2_000_000_003;
    check(
        &on_grid(pattern_of(&[placed(GLIDER, side / 2 - 9, side / 2 - 6)]), side as u32, side as u32, TORUS),
        &[30, 70],
    );
}

#[test]
fn tiles_follow_a_glider_and_are_reused() {
    let pattern = pattern_of(&[placed(GLIDER, 200, 190), placed("oo oo", -1 << 40, 1 << 50)]);
    check(&pattern, &[1000, 1999]);
    let mut universe = start(&pattern, &full().with_memory(400_000));
    universe.advance(4000u32).unwrap();
    assert_eq!(figure(&universe, "tiles"), Figure::Count(18));
}

#[test]
fn a_round_too_long_for_one_submission_goes_in_slices() {
    let pattern = soup(700, 12, "B3/S23", 6);
    for options in [full(), restricted(&pattern.rule)] {
        let tree = pattern.cells.tree_at(&Point::default());
        let mut engine = GpuEngine::new(Setup {
            tree: &tree,
            rule: &pattern.rule,
            is_odd: false,
            options: &options,
            control: &Default::default(),
        })
        .unwrap();
        engine.rounds.pacer = SubmissionPacer::new(Duration::ZERO, 3);
        assert_eq!(engine.advance(&40u8.into(), &stopped()).generations, 16u8.into());
        assert_eq!(engine.advance(&24u8.into(), &Control::default()).generations, 24u8.into());
        assert_same_cells(&engine.snapshot().unwrap().into(), &reference(&pattern, 40).cells, "in slices");
    }
}

fn request(x: i64, y: i64, level: u32, side: u32) -> ViewRequest {
    ViewRequest { corner: Point::new(x, y), level, width: side, height: side, texel_pixels: 1.0, overlay: true }
}

/// The column and row of each tile that is marked awake, and the number that are marked asleep.
fn awake_tiles(universe: &mut Universe) -> (Vec<(i64, i64)>, usize) {
    let frame = universe.view(&request(-2 * CORE, -2 * CORE, 0, 6 * CORE as u32)).unwrap();
    let of_kind = |kind| frame.marks.iter().filter(move |mark| mark.kind == kind);
    let tile = |texel: f32| texel as i64 / CORE - 2;
    let awake = of_kind(MarkKind::Awake).map(|mark| (tile(mark.edges[0]), tile(mark.edges[1])));
    (awake.collect(), of_kind(MarkKind::Asleep).count())
}

#[test]
fn settled_tiles_sleep_until_something_reaches_them() {
    let pattern = pattern_of(&[placed(GLIDER, 180, 100), placed("ooo", 250, 171)]);
    let mut universe = start(&pattern, &full());
    universe.advance(32u8).unwrap();
    assert_eq!(awake_tiles(&mut universe), (vec![(0, 0)], 11));
    universe.advance(112u8).unwrap();
    assert_eq!(awake_tiles(&mut universe), (vec![(0, 0), (1, 0)], 10));
    // The blinker sleeps through even strides only, and the glider hits it in the end.
    check(&pattern, &[32, 1, 32, 2, 2, 3, 400]);
}

#[test]
fn a_settled_universe_goes_any_distance_at_once() {
    let blinker = pattern_of(&[placed("ooo", -1, 0)]);
    let under_b0 = on_grid(soup(3, 3, "B013/S25", 1), 3, 3, TORUS);
    for pattern in [blinker, reference(&under_b0, 33)] {
        assert_eq!(reference(&pattern, 16).cells, pattern.cells);
        let mut universe = start(&pattern, &full());
        universe.advance((BigUint::from(1u8) << 200) + 3u8).unwrap();
        assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, 3).cells, "far ahead");
    }
}

#[test]
fn views_match_the_cells_at_every_level() {
    let far = [placed(GLIDER, 70_000, -3000), placed(GLIDER, 1023, 511), placed(GLIDER, -(1 << 33), 1 << 20)];
    let torus = on_grid(soup(470, 301, "B3/S23", 7), 470, 301, TORUS);
    let few_states = state_soup(470, 40, "345/2/4", 13);
    let many_states = state_soup(40, 470, "2/23/256", 14);
    for pattern in [soup(600, 500, "B3/S23", 8), pattern_of(&far), torus, few_states, many_states] {
        for options in [full(), restricted(&pattern.rule)] {
            let mut universe = start(&pattern, &options);
            universe.advance(3u8).unwrap();
            let cells = universe.pattern().unwrap().cells;
            for level in [0, 2, 3, 4, 6, 8, 9, 10, 16, 30, 70] {
                let mut request = request(0, 0, level, 200);
                request.corner =
                    Point::new(num_bigint::BigInt::from(-20) << level, num_bigint::BigInt::from(-70) << level);
                let expected = Frame::of_cells(&cells, None, &request);
                let actual = universe.view(&request).unwrap();
                assert!(texels(&actual) == texels(&expected), "level {level} of {universe:?}");
                assert!(actual.higher_states() == expected.higher_states(), "states at level {level} of {universe:?}");
            }
        }
    }
}

#[test]
fn a_view_larger_than_a_binding_comes_in_bands() {
    let pattern = pattern_of(&[placed(GLIDER, 0, 0), placed(GLIDER, 700, 800), placed(GLIDER, 1500, 1500)]);
    let request = request(0, 0, 3, 200);
    let shown = texels(&start(&pattern, &restricted(&pattern.rule)).view(&request).unwrap());
    assert_eq!(shown, texels(&Frame::of_cells(&pattern.cells, None, &request)));
    assert_eq!(shown.len(), 3);
}

#[test]
fn past_the_budget_it_stops_at_a_whole_generation() {
    let pattern = pattern_of(&[placed(GLIDER, 100, 100), placed("oo oo", 0, 100)]);
    let budget = 100_000;
    let mut universe = start(&pattern, &full().with_memory(budget));
    let error = universe.advance(5000u32).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    assert!(error.to_string().contains("memory budget"), "{error}");
    assert!(universe.stats().memory <= budget);
    let reached = u64::try_from(universe.generation()).unwrap();
    assert!((400..800).contains(&reached), "stopped at {reached}");
    assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, reached).cells, "out of memory");

    let refusal = Universe::start(&soup(2000, 2000, "B3/S23", 9), &KIND, &full().with_memory(budget)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::OutOfMemory);
}

#[test]
fn a_pause_cuts_short_only_a_huge_copy_into_or_out_of_it() {
    for (side, is_huge) in [(300, false), (3200, true)] {
        let pattern = soup(side, side, "B3/S23", 1);
        let expected = is_huge.then_some(ErrorKind::Interrupted);
        let copied = start(&pattern, &full()).pattern_unless_stopped(&stopped());
        assert_eq!(copied.err().map(|error| error.kind()), expected);
        let tree = &pattern.cells.tree;
        let setup = Setup { tree, rule: &pattern.rule, is_odd: false, options: &full(), control: &stopped() };
        assert_eq!(KIND.start(setup).err().map(|error| error.kind()), expected);
    }
}

#[test]
fn a_lost_device_is_an_error_until_the_slot_has_another() {
    let gpu = Gpu::separate().unwrap();
    let pattern = soup(20, 20, "B3/S23", 10);
    let mut universe = start(&pattern, &on(&gpu));
    universe.advance(5u8).unwrap();
    universe.population().unwrap();
    gpu.device.destroy();
    let errors = [
        universe.advance(5u8).err(),
        universe.population().err(),
        universe.pattern().err(),
        universe.view(&request(0, 0, 0, 64)).err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert_eq!(error.kind(), ErrorKind::Device);
        assert!(error.to_string().contains("was lost"), "{error}");
    }
    assert_eq!(*universe.generation(), 5u8.into());
    let options = on(&gpu);
    assert!(!has_hardware(&options));
    assert_eq!(Universe::start(&pattern, &KIND, &options).unwrap_err().kind(), ErrorKind::Device);
    options.gpu.as_ref().unwrap().fill(&Gpu::windowless().unwrap());
    assert_eq!(start(&pattern, &options).population().unwrap(), pattern.population());
}

#[test]
fn the_cells_can_be_read_from_a_device_that_something_else_has_filled() {
    let gpu = Gpu::separate().unwrap();
    let pattern = soup(500, 24, "B3/S23", 12);
    let expected = reference(&pattern, 5);
    let view = request(-300, -300, 3, 100);
    for first_read in 0..3 {
        gpu.staged_faults().capacity = None;
        let mut universe = start(&pattern, &on(&gpu));
        universe.advance(5u8).unwrap();
        gpu.staged_faults().capacity = Some(gpu.allocated_bytes() - (1 << 20));
        match first_read {
            0 => assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, "on a full device"),
            1 => assert_eq!(universe.population().unwrap(), expected.population()),
            _ => assert!(
                texels(&universe.view(&view).unwrap()) == texels(&Frame::of_cells(&expected.cells, None, &view))
            ),
        }
    }
}

#[test]
fn tiles_that_fill_the_device_stop_at_a_whole_generation() {
    let gpu = Gpu::separate().unwrap();
    let pattern = pattern_of(&[placed(GLIDER, 100, 100), placed("oo oo", 0, 100)]);
    let mut universe = start(&pattern, &on(&gpu));
    gpu.staged_faults().capacity = Some(gpu.allocated_bytes() + (1 << 20));
    let error = universe.advance(5000u32).unwrap_err();
    assert_eq!(error.to_string(), "the graphics device is out of memory");
    let reached = u64::try_from(universe.generation()).unwrap();
    assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, reached).cells, "a full device");
    gpu.staged_faults().capacity = None;
    universe.advance(100u8).unwrap();
}

#[test]
fn any_submission_that_is_aborted_in_silence_is_an_error() {
    let gpu = Gpu::separate().unwrap();
    let options = on(&gpu);
    let pattern = pattern_of(&[placed(GLIDER, 216, 216), placed(GLIDER, 100, 100)]);
    let tree = pattern.cells.tree_at(&Point::default());
    let use_device = || -> Result<()> {
        let mut engine = GpuEngine::new(Setup {
            tree: &tree,
            rule: &pattern.rule,
            is_odd: false,
            options: &options,
            control: &Default::default(),
        })?;
        // In batches, and then in slices.
        for quota in [100, 1] {
            engine.rounds.pacer = SubmissionPacer::new(Duration::ZERO, quota);
            engine.advance_some(&32u8.into())?;
        }
        engine.population()?;
        engine.snapshot()?;
        engine.paint(&mut Canvas::new(&request(0, 0, 3, 64), &Point::default()))
    };
    for submission in 0.. {
        gpu.staged_faults().submissions_before_abort = Some(submission);
        let outcome = use_device();
        let was_aborted = gpu.staged_faults().submissions_before_abort.is_none();
        if !was_aborted {
            assert!(outcome.is_ok() && submission > 10, "{outcome:?} after {submission}");
            break;
        }
        assert_eq!(outcome, Err(Error::device("the graphics device abandoned its work")), "submission {submission}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn looking_for_hardware_that_is_not_there_prints_nothing() {
    const NAME: &str = "engine::gpu::tests::looking_for_hardware_that_is_not_there_prints_nothing";
    if std::env::var_os("LIFESCOPE_TEST_PROBE").is_some() {
        println!("hardware: {}", has_hardware(&Options::default()));
        return;
    }
    let mut probe = std::process::Command::new(std::env::current_exe().unwrap());
    probe.args([NAME, "--exact", "--nocapture"]).env("LIFESCOPE_TEST_PROBE", "1").env_remove("XDG_RUNTIME_DIR");
    let output = probe.output().unwrap();
    let has_card = Gpu::windowless().unwrap().is_hardware();
    assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("hardware: {has_card}")), "{output:?}");
    assert!(cards::may_have_card() || output.stderr.is_empty(), "{output:?}");
}

#[test]
fn what_it_cannot_run_is_refused() {
    let twisted = on_grid(soup(8, 8, "B3/S23", 11), 20, 20, Topology::CrossSurface);
    let few_buffers = Gpu::restricted(|wanted| wanted.required_limits.max_storage_buffers_per_shader_stage = 4);
    for (pattern, options, cause) in [
        (twisted, full(), "unshifted torus"),
        (soup(8, 8, "LifeHistory", 11), full(), "two-state and Generations rules on the 3x3 neighbourhood; use tiles"),
        (soup(8, 8, "WireWorld", 11), full(), "two-state and Generations"),
        (soup(8, 8, "R2,C3,S4-9,B4-6", 11), full(), "3x3 neighbourhood; use running-sums"),
        (soup(8, 8, "B3/S23", 11), on(&few_buffers.unwrap()), "storage buffers"),
    ] {
        let error = Universe::start(&pattern, &KIND, &options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn rust_and_wgsl_layouts_agree() {
    use wgpu::naga::{TypeInner, front::wgsl};
    macro_rules! assert_agree {
        ($parts:expr, $name:ident { $($field:ident),* }) => {
            let module = wgsl::parse_str(&pipelines::source($parts, 1)).unwrap();
            let (_, found) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(stringify!($name))).unwrap();
            let TypeInner::Struct { members, span } = &found.inner else { panic!("{found:?} is not a struct") };
            let fields: Vec<_> = members.iter().map(|it| (it.name.as_deref().unwrap(), it.offset as usize)).collect();
            assert_eq!(fields, [$((stringify!($field), offset_of!($name, $field))),*]);
            assert_eq!(*span as usize, size_of::<$name>());
        };
    }
    assert_agree!(pipelines::EXCHANGE, RoundParams { stride, first, due, has_live_background });
    assert_agree!(pipelines::EXCHANGE, ShardRoute { shard, is_local, links_per_tile, padding });
    assert_agree!(pipelines::EXCHANGE, HaloLink { receiver, source, destination, size });
    assert_agree!(pipelines::SURVEY, TileSummary { population, extents });
    assert_agree!(pipelines::COUNTS, TexelGrid { size, shift, padding });
    assert_agree!(pipelines::COUNTS, TilePlacement { texel, phase, slot, padding });
}
