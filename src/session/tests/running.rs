use super::*;
use crate::pattern::Blend;
use crate::sim::Speed;

const R_PENTOMINO: &str = ".oo oo. .o.";

#[test]
fn generations_steps_and_go_to_are_exact() {
    let start = soup(10, 10, "B3/S23", 1);
    let mut user = User::new(start.clone());
    assert_eq!(user.play(vec![Action::OneGeneration; 3]).generation(), 3);
    assert_eq!(user.play([Action::SetSpeed(Speed::Steps(5)), Action::OneStep, Action::OneStep]).generation(), 67);
    assert_eq!(user.go_to(100).follows_from(&start).generation(), 100);
    user.act(Action::GoTo(BigUint::from(1u8) << 2000)).says("past the last generation");
    assert_eq!((user.generation(), user.status().is_running), (100, false));
}

#[test]
fn every_speed_runs_without_frames_and_measures_its_rate() {
    let start = Pattern::from(picture("ooo"));
    for speed in [Speed::Paced(500), Speed::FlatOut, Speed::Steps(12), Speed::Doubling] {
        let mut user = User::new(start.clone());
        user.play([Action::SetSpeed(speed), Action::ToggleRunning]);
        user.until(|status| status.generation > 10u8.into() && status.rate > 0.0);
        let expected = reference(&start, user.act(Action::ToggleRunning).generation() % 2);
        assert_eq!(user.shows(&expected.cells).status().rate, 0.0);
        assert!(user.session.take_frame().is_none());
    }
}

#[test]
fn doubling_and_go_to_reach_far_generations_on_hashlife() {
    let mut user = User::start(launch(picture(GLIDER), engine("hashlife")));
    let far = BigUint::from(1u8) << 100u8;
    let distance = num_bigint::BigInt::from(&far / 4u8);
    user.act(Action::GoTo(far.clone()));
    assert_eq!(user.status().bounds, Some(Rect::new(distance.clone(), distance, 3, 3)));
    // Replaying those generations falls to an engine that can.
    user.play([Action::PickEngine(engine("tiles")), Action::Scrub(8u8.into())]).shows(&at(GLIDER, 2, 2));
    user.play([Action::SetSpeed(Speed::Steps(70)), Action::SetSpeed(Speed::Doubling)]);
    user.play([Action::PickEngine(engine("hashlife")), Action::ToggleRunning]).until(|status| status.step.bits() > 71);
}

#[test]
fn a_go_to_reports_progress_and_can_be_cancelled() {
    let mut user = User::new(picture(GLIDER));
    user.session.act(Action::GoTo(1_000_000_000_000u64.into()));
    user.until(|status| status.going_to.as_ref().is_some_and(|going| going.share_done > 0.0));
    let reached = user.act(Action::Cancel).generation() as i64;
    let expected = reference(&picture(GLIDER).into(), reached as u64 % 4).cells;
    assert_eq!(user.pattern().cells, expected.moved(&Point::new(reached / 4, reached / 4)));
}

#[test]
fn frames_follow_the_view_and_the_cells_and_wait_to_be_taken() {
    let mut user = User::new(picture(GLIDER));
    user.session.set_view(view(-8, -8));
    assert_eq!(live_cells_in(&user.frame_where(|_| true)), picture(GLIDER));
    user.go_to(4).go_to(8).go_to(12);
    assert!(user.frame_where(|_| true).generation <= 4u8.into(), "no frame is made while one is waiting");
    assert_eq!(live_cells_in(&user.frame_where(|shown| shown.generation == 12u8.into())), at(GLIDER, 3, 3));
    user.session.set_view(view(500, 500));
    user.frame_where(|shown| shown.frame.tiles.is_empty());
    user.draw(&[(510, 510)]).frame_where(|shown| live_cells_in(shown) == at("o", 510, 510));
}

#[test]
fn the_overlay_marks_the_last_step() {
    let mut user = User::start(launch(picture(GLIDER), engine("hash-map")));
    user.session.set_view(ViewRequest { overlay: true, ..view(-8, -8) });
    user.play([Action::ToggleOverlay, Action::OneGeneration]).frame_where(|shown| !shown.frame.marks.is_empty());
}

#[test]
fn engines_switch_in_mid_run_and_a_refusal_leaves_the_old_one_running() {
    let start = soup(10, 10, "B3/S23", 2);
    let mut user = User::new(start.clone());
    user.play([Action::SetSpeed(Speed::Paced(250)), Action::ToggleRunning]);
    for kind in cpu_engines() {
        let generation = user.act(Action::PickEngine(kind)).status().generation.clone();
        user.until(|status| status.generation > generation && status.engine == kind);
    }
    user.act(Action::ToggleRunning).follows_from(&start);

    user.play([Action::PickEngine(engine("tiles")), Action::SetRule("B2-a/S12".parse().unwrap())]);
    user.play([Action::ToggleRunning, Action::PickEngine(engine("cell-list"))]).says("cell-list cannot run");
    assert_eq!((user.status().engine.name, user.status().is_running), ("tiles", true));
    assert_eq!(user.play([Action::NextEngine]).status().engine.name, "hashlife");
    assert_eq!(user.play(vec![Action::PreviousEngine; 2]).status().engine.name, "auto");
}

#[test]
fn next_engine_gets_past_one_that_has_no_room() {
    let far_apart = picture("ooo").blended(&at("ooo", 1 << 30, 1 << 30), Blend::Or);
    let mut user = User::start(launch(far_apart, engine("hash-map")));
    assert_eq!(user.act(Action::NextEngine).says("memory budget").status().engine.name, "hash-map");
    assert_eq!(user.act(Action::NextEngine).status().engine.name, "dynamic-array");
}

#[test]
fn a_rule_that_the_engine_cannot_run_moves_to_auto() {
    let mut user = User::start(launch(picture(GLIDER), engine("hash-map")));
    let start = user.act(Action::SetRule("B2-a/S12".parse().unwrap())).says("switched to auto").pattern();
    assert_eq!(user.go_to(6).follows_from(&start).status().engine.name, "auto");
}

#[test]
fn the_graph_keeps_what_was_seen_until_an_edit_changes_it() {
    let mut user = User::new(picture(R_PENTOMINO));
    user.go_to(1).go_to(2).go_to(3).go_to(1);
    assert_eq!(user.graph(), [[0.0, 5.0], [1.0, 6.0], [2.0, 7.0], [3.0, 9.0]]);
    assert_eq!(user.draw(&[(9, 9)]).graph(), [[0.0, 5.0], [1.0, 7.0]]);

    let mut graph = graph::PopulationGraph::default();
    let mut status = user.status().clone();
    for generation in 0..20_000u32 {
        status.generation = generation.into();
        status.timeline = 0u8.into()..=generation.into();
        graph.note(&status);
    }
    assert!(graph.points().len() <= 2000 && graph.points()[0].generation == 0.0);
    assert!(graph.points().windows(2).all(|pair| (1.0..200.0).contains(&(pair[1].generation - pair[0].generation))));
}

#[test]
fn a_run_stops_exactly_where_it_settles_each_time_it_comes_there() {
    let mut user = User::new(picture(R_PENTOMINO));
    user.play([Action::ToggleStopWhenSettled, Action::SetSpeed(Speed::FlatOut)]);
    for _ in 0..2 {
        user.play([Action::Reset, Action::ToggleRunning]).says("1,103").play([]).until(|status| !status.is_running);
        assert_eq!((user.generation(), &user.status().population), (1103, &116u8.into()));
        user.until(|status| *status.timeline.end() == 1103u32.into());
    }
    user.act(Action::ToggleRunning).until(|status| status.generation > 2000u32.into());
}

#[test]
fn following_keeps_the_selected_spaceship_in_the_frame() {
    let mut user = User::new(picture(GLIDER).blended(&at("oo oo", -30, 0), Blend::Or));
    user.act(Action::ToggleFollow).says("no spaceship");
    user.select((-1, -1), (3, 3)).act(Action::ToggleFollow).says("c/4 diagonal");
    user.session.set_view(view(-8, -8));
    let shown = user.go_to(4001).frame_where(|shown| shown.generation == 4001u32.into());
    assert_eq!(live_cells_in(&shown), reference(&at(GLIDER, 1000, 1000).into(), 1).cells);
    let back = user.go_to(3998).frame_where(|shown| shown.generation == 3998u32.into()).drift.unwrap();
    assert_eq!((back.cells, back.fraction), (Point::new(-1, -1), [0.25; 2]));
    assert_eq!(user.act(Action::ToggleFollow).document().follower.motion(), None);
}

#[test]
fn the_graph_is_filled_in_where_a_run_passed_unseen() {
    let start = Pattern::from(picture(R_PENTOMINO));
    let mut user = User::new(start.clone());
    assert!(user.go_to(300).graph_has_gaps());
    assert!(!user.act(Action::FillGraph).graph_has_gaps());
    let samples = user.graph();
    assert_eq!(samples.len(), 301);
    for generation in [1, 77, 300] {
        let population = crate::base::number::approximately(&reference(&start, generation).population());
        assert_eq!(samples[generation as usize], [generation as f64, population]);
    }
}
