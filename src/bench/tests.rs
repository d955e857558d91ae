use std::time::Duration;

use num_bigint::BigUint;

use super::agreement::Agreement;
use super::chart::Chart;
use super::engine_run::{SAMPLE_INTERVAL, Sample};
use super::*;
use crate::engine::{EngineKind, Options, Setup, memory_probe, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::testing::{picture, reference, soup};

fn race(pattern: Pattern, engines: &[&str], goal: Goal) -> Race {
    let engines = engines.iter().map(|name| registry::find(name).unwrap()).collect();
    Race { pattern, engines, goal, options: Options { board: Some((21, 21)), ..Options::default() } }
}

fn run(race: &Race) -> Results {
    race.run(&Control::default(), |_| {})
}

fn generations(count: u64) -> Goal {
    Goal::Generations(count.into())
}

fn glider() -> Pattern {
    picture(".o. ..o ooo").into()
}

/// An engine with its seconds and generation at each sample after the first, and where it was clipped.
type Script<'a> = (&'a str, &'a [(f64, u128)], Option<u32>);

fn scripted(goal: Goal, scripts: &[Script<'_>]) -> Results {
    let sample = |&(seconds, generation): &(f64, u128)| Sample {
        seconds,
        generation: generation.into(),
        population: 5u8.into(),
        memory: 64,
    };
    let run = |&(engine, samples, clipped_at): &Script<'_>| EngineRun {
        samples: [(0.0, 0)].iter().chain(samples).map(sample).collect(),
        clipped_at: clipped_at.map(BigUint::from),
        ending: Some(Ending::Finished),
        ..EngineRun::new(registry::find(engine).unwrap())
    };
    let runs = scripts.iter().map(run).collect();
    Results { subject: "Test".into(), goal, start: BigUint::ZERO, runs, agreement: Agreement::default() }
}

const TWO_SECONDS: Goal = Goal::Time(Duration::from_secs(2));

#[test]
fn every_engine_goes_exactly_the_distance_and_is_compared_on_the_way() {
    let pattern = Pattern { generation: 1000u32.into(), ..soup(10, 10, "B3/S23", 1) };
    let results = run(&race(pattern.clone(), &["cell-list", "chunk-memo", "tiles"], generations(21)));
    for run in &results.runs {
        let first = &run.samples[0];
        let last = run.samples.last().unwrap();
        assert_eq!(
            (first.seconds, &first.generation, &first.population),
            (0.0, &pattern.generation, &pattern.population())
        );
        assert_eq!((&last.generation, &last.population), (&1021u32.into(), &reference(&pattern, 21).population()));
        assert_eq!(run.ending, Some(Ending::Finished));
    }
    // Two later engines, each after 1, 2, 4, 8, 16 and 21 generations.
    assert_eq!(results.agreement, Agreement { comparisons: 12, furthest: 1021u32.into(), dispute: None });
    assert_eq!(results.progress(3), 1.0);
}

#[test]
fn an_engine_with_the_right_population_in_the_wrong_place_is_caught() {
    static SHIFTED: EngineKind = EngineKind {
        name: "shifted",
        build: |setup| {
            let tree = &setup.tree.shifted(&crate::base::geometry::Point::new(1, 0));
            registry::find("hash-map")?.start(Setup { tree, ..setup })
        },
        ..*registry::DEFAULT
    };
    let mut race = race(glider(), &["hash-map"], generations(8));
    race.engines.push(&SHIFTED);
    assert_eq!(run(&race).agreement.dispute, Some(("hash-map", "shifted", 1u8.into())));
}

#[test]
fn clipped_boards_are_compared_only_with_each_other_and_rank_after_exact_engines() {
    let results = run(&race(glider(), &["single-array", "neighbor-tracking", "cell-list"], generations(128)));
    // The boards have all eight powers of two in common, and share those up to 32 with the plane.
    assert_eq!(results.agreement, Agreement { comparisons: 8 + 6, furthest: 128u8.into(), dispute: None });
    assert_eq!(results.ranking()[0].1.engine.name, "cell-list");
    assert_eq!(results.remarks(&results.runs[0]), ["touched its edge at generation 37"]);
}

#[test]
fn a_timed_race_uses_its_time_and_stops_the_clock_for_its_watcher() {
    let race = race(glider(), &["hash-map"], Goal::Time(Duration::from_millis(50)));
    let began = std::time::Instant::now();
    let mut watched = Duration::ZERO;
    let results = race.run(&Control::default(), |_| {
        std::thread::sleep(SAMPLE_INTERVAL);
        watched += SAMPLE_INTERVAL;
    });
    let run = &results.runs[0];
    assert!((0.05..=(began.elapsed() - watched).as_secs_f64()).contains(&run.seconds()), "{}", run.seconds());
    // At most one sample in each interval of the clock.
    assert!(run.samples.is_sorted_by(|a, b| ((a.seconds * 100.0 + 1e-9) as u32) < (b.seconds * 100.0 + 1e-9) as u32));
}

#[test]
fn a_jumping_engine_is_given_growing_steps_past_64_bits() {
    let results = run(&race(glider(), &["hashlife", "auto"], Goal::Generations(BigUint::from(1u8) << 80)));
    assert!(results.runs.iter().all(|run| results.distance(run).bits() == 81));
    assert_eq!((results.agreement.furthest.bits(), results.agreement.dispute), (81, None));
}

#[test]
fn a_race_holds_one_engine_at_a_time_within_its_memory() {
    let mut race = race(soup(96, 96, "B3/S23", 1), &[], generations(4));
    race.engines = vec![&memory_probe::KIND];
    run(&race);
    let one_engine = memory_probe::take_peak();

    race.engines = vec![&memory_probe::KIND; 3];
    assert!(run(&race).runs.iter().all(|run| run.ending == Some(Ending::Finished)));
    assert_eq!(memory_probe::take_peak(), one_engine);

    race.options.memory = one_engine / 2;
    for run in run(&race).runs {
        assert!(matches!(run.ending, Some(Ending::Failed(error)) if error.kind() == crate::ErrorKind::OutOfMemory));
    }
    assert!(memory_probe::take_peak() <= race.options.memory);
}

#[test]
fn a_refusal_is_reported_and_the_others_go_on() {
    let results = run(&race(soup(8, 8, "B3/S2-i34q", 1), &["hash-map", "tiles"], generations(4)));
    let places: Vec<_> = results.ranking().iter().map(|(place, run)| (*place, run.engine.name)).collect();
    assert_eq!(places, [(Some(1), "tiles"), (None, "hash-map")]);
    assert!(table(&results).contains("refused: hash-map cannot run B3/S2-i34q"));
    assert!(results.agreement.to_string().starts_with("No cells were compared"));
}

#[test]
fn cancelling_keeps_what_was_measured() {
    let control = Control::default();
    let results = race(glider(), &["hash-map", "tiles"], generations(u64::MAX)).run(&control, |results| {
        if results.runs[0].samples.len() == 3 {
            control.stop();
        }
    });
    assert_eq!(results.runs.len(), 1);
    assert_eq!(results.runs[0].ending, Some(Ending::Cancelled));
    assert!(results.distance(&results.runs[0]) > BigUint::ZERO);
}

#[test]
fn the_table_and_the_csv_file_show_the_samples() {
    let mut results =
        scripted(TWO_SECONDS, &[("single-array", &[(2.0, 9000)], Some(70)), ("tiles", &[(2.0, 1 << 70)], None)]);
    results.runs[1].adapter = Some("=Card, \"fast\"".into());
    let expected = "\
Test: generations in 2 s

#  engine        generations  seconds    gen/s  population  notes
1  tiles             1.18e21     2.00  5.90e20           5  on =Card, \"fast\"
2  single-array        9,000     2.00    4,500           5  touched its edge at generation 70
";
    assert_eq!(table(&results), expected);
    let mut csv = Vec::new();
    samples_csv::write(&results.runs, &mut csv).unwrap();
    let expected = r#"engine,seconds,generation,population,exact,memory_bytes,adapter
single-array,0.000000,0,5,true,64,
single-array,2.000000,9000,5,false,64,
tiles,0.000000,0,5,true,64,"Card, ""fast"""
tiles,2.000000,1180591620717411303424,5,true,64,"Card, ""fast"""
"#;
    assert_eq!(String::from_utf8(csv).unwrap(), expected);
}

#[test]
fn a_curve_is_dotted_from_the_edge() {
    let results = scripted(TWO_SECONDS, &[("single-array", &[(1.0, 100), (2.0, 300)], Some(150))]);
    let curve = &Chart::new(&results).curves[0];
    assert_eq!(curve.solid, [[0.0, 0.0], [1.0, 100.0], [1.25, 150.0]]);
    assert_eq!(curve.dotted, [[1.25, 150.0], [2.0, 300.0]]);
}

#[test]
fn an_axis_is_logarithmic_where_the_engines_are_far_apart() {
    let axes = |goal: Goal, slow: (f64, u128), fast: (f64, u128)| {
        let results = scripted(goal, &[("cell-list", &[slow], None), ("tiles", &[fast], None)]);
        let chart = Chart::new(&results);
        (chart.seconds.is_log, chart.generations.is_log, chart.generations.range.end)
    };
    assert_eq!(axes(TWO_SECONDS, (2.0, 100), (2.0, 1000)), (false, false, 1050.0));
    assert_eq!(axes(TWO_SECONDS, (2.0, 100), (2.0, 50_000)), (false, true, 5.0));
    assert_eq!(axes(generations(500), (9.0, 500), (0.01, 500)), (true, true, 3.0));
    assert_eq!(axes(TWO_SECONDS, (2.0, 500), (2.0, 1 << 100)), (false, true, 4.0), "an outlier leaves the chart");
}

#[test]
fn an_outlier_is_drawn_up_to_the_top_of_the_chart() {
    let results =
        scripted(TWO_SECONDS, &[("hashlife", &[(1.0, 10u128.pow(20))], None), ("tiles", &[(2.0, 500)], None)]);
    assert_eq!(Chart::new(&results).curves[0].solid, [[0.0, 0.0], [0.2, 4.0]]);
}

#[test]
fn a_patterns_name_stays_text_in_a_plot() {
    let mut results = scripted(TWO_SECONDS, &[("tiles", &[(2.0, 0)], None)]);
    results.subject = "<script>&\x1b\u{ffff}".into();
    let folder = tempfile::tempdir().unwrap();
    let file = PlotFile::new(folder.path().join("plot.SVG")).unwrap();
    file.save(&results).unwrap();
    let svg = std::fs::read_to_string(file.path()).unwrap();
    assert!(svg.contains("\n&lt;script&gt;&amp;\n") && !svg.contains("<script"), "{svg}");
}
