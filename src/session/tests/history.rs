use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::edit::Transform;
use crate::sim::Speed;

#[test]
fn every_engine_goes_back_by_one_and_scrubs_both_ways() {
    let start = soup(12, 12, "B3/S23", 5);
    for kind in cpu_engines() {
        let options = Options { board: Some((80, 80)), ..launch(start.clone(), kind).options };
        let mut user = User::start(Launch { options, ..launch(start.clone(), kind) });
        user.go_to(40);
        for (actions, generation) in [
            (vec![Action::OneGenerationBack], 39),
            (vec![Action::OneGenerationBack; 3], 36),
            (vec![Action::Scrub(7u8.into())], 7),
            (vec![Action::Scrub(30u8.into()), Action::OneGeneration], 31),
            (vec![Action::Scrub(999u32.into())], 40),
        ] {
            assert_eq!(user.play(actions).follows_from(&start).generation(), generation, "{}", kind.name);
        }
        assert_eq!(user.status().engine, kind);
    }
}

#[test]
fn the_timeline_begins_at_the_last_edit_and_undo_brings_back_the_one_before() {
    let start = soup(12, 12, "B3/S23", 6);
    let mut user = User::new(start.clone());
    let edited = user.go_to(30).go_to(20).draw(&[(0, 0), (6, 3)]).pattern();
    assert_eq!(user.go_to(25).status().timeline, 20u8.into()..=25u8.into());
    user.act(Action::Scrub(3u8.into())).shows(&edited.cells);
    user.act(Action::OneGenerationBack).says("stops at generation 20").go_to(5).says("stops at generation 20");
    assert_eq!(user.play(vec![Action::Undo; 3]).status().timeline, 0u8.into()..=30u8.into());
    assert_eq!(user.act(Action::Scrub(3u8.into())).follows_from(&start).generation(), 3);
}

#[test]
fn rewinding_shows_what_was_seen_across_finite_boards_and_switches() {
    let options = Options { board: Some((12, 12)), ..Options::default() };
    let mut user = User::start(Launch { options, ..launch(picture(GLIDER), engine("tiles")) });
    let mut seen = vec![picture(GLIDER)];
    for (name, generations) in [("tiles", 60), ("single-array", 30), ("hashlife", 5), ("neighbor-tracking", 5)] {
        user.act(Action::PickEngine(engine(name)));
        seen.extend((0..generations).map(|_| user.act(Action::OneGeneration).pattern().cells));
    }
    assert_eq!(user.says("differs from the unbounded plane").status().population, 4u8.into());
    // Undoing an edit restores the timeline without its checkpoints, so each generation below is a real replay.
    for name in ["neighbor-tracking", "single-array", "tiles"] {
        user.act(Action::PickEngine(engine(name))).draw(&[(0, 0)]).act(Action::Undo);
        for generation in [88, 55, 99, 93, 61, 80, 12, 100] {
            user.act(Action::Scrub(generation.into())).shows(&seen[generation]);
        }
    }
    // Running on from the past without the board replaces the future that the board made.
    user.act(Action::Scrub(65u8.into())).go_to(90).follows_from(&picture(GLIDER).into());
    assert_eq!(*user.status().timeline.end(), 90u8.into());
    user.act(Action::Scrub(85u8.into())).follows_from(&picture(GLIDER).into());
}

#[test]
fn a_finite_board_is_replayed_in_place_past_its_edge() {
    let options = Options { board: Some((12, 12)), ..Options::default() };
    let mut user = User::start(Launch { options, ..launch(picture(GLIDER), engine("single-array")) });
    let block = user.go_to(50).pattern();
    let clipped_at = user.status().clipped_at.clone().unwrap();
    user.go_to(80).act(Action::Scrub(50u8.into())).shows(&block.cells);
    assert_eq!((block.population(), user.status().clipped_at.clone()), (4u8.into(), Some(clipped_at.clone())));
    assert_eq!(user.act(Action::Scrub(clipped_at - 1u8)).status().clipped_at, None);
    user.follows_from(&picture(GLIDER).into());
}

#[test]
fn reset_goes_to_the_last_edit_and_then_to_the_start_with_the_edits_made_there() {
    let mut user = User::new(Cells::default());
    user.draw(&[(0, 0), (3, 0)]).go_to(9).act(Action::Reset).shows(&picture("oooo"));
    assert_eq!((user.generation(), user.status().timeline.end()), (0, &9u8.into()));
    let edited = user.go_to(5).draw(&[(9, 9)]).pattern();
    assert!(user.go_to(8).act(Action::Reset).shows(&edited.cells).document().has_unsaved_edits());
    user.act(Action::Reset).says("undo brings them back").shows(&picture("oooo"));
    user.act(Action::Undo).shows(&edited.cells);
}

#[test]
fn a_stroke_a_step_a_run_a_rule_and_a_load_are_each_undone_as_one() {
    let mut user = User::new(picture(GLIDER));
    user.draw(&[(20, 0), (21, 0), (22, 0)]).play([Action::OneGeneration]).play([Action::OneGeneration]);
    user.play([Action::SetSpeed(Speed::Paced(1000)), Action::ToggleRunning]);
    user.until(|status| status.generation > 50u8.into());
    user.play([Action::ToggleRunning, Action::SetRule("B36/S23".parse().unwrap()), Action::New]);
    user.act(Action::Answer(Answer::Discard));
    let labels = [(); 6].map(|()| (user.status().undo.unwrap().label(), user.act(Action::Undo).generation()));
    let ran_to = labels[0].1;
    let expected = [("opening", ran_to), ("rule change", ran_to), ("run", 2), ("run", 1), ("run", 0), ("drawing", 0)];
    assert_eq!(labels, expected);
    assert_eq!((user.status().undo, user.status().redo.unwrap().label()), (None, "drawing"));
    assert_eq!(user.draw(&[(5, 5)]).status().redo, None);
}

#[test]
fn undo_and_redo_bring_back_the_selection_even_in_a_burst() {
    let nudge = || Action::MoveSelection(Point::new(10, 0));
    let mut user = User::new(picture(GLIDER));
    user.play([
        Action::SelectAll,
        nudge(),
        Action::PutDown,
        nudge(),
        Action::Cancel,
        Action::Cancel,
        Action::OneGeneration,
    ]);
    for (action, left) in [
        (Action::Undo, None),
        (Action::Undo, Some(10)),
        (Action::Undo, Some(0)),
        (Action::Redo, Some(10)),
        (Action::Redo, None),
    ] {
        assert_eq!(user.act(action).editor().selection(), left.map(|left| Rect::new(left, 0, 3, 3)).as_ref());
    }
    // The edit acts on the selection that the undo before it brings back.
    user.play([Action::Undo, Action::ClearInside]).shows(&Cells::default());
    assert_eq!(user.play([Action::New, Action::Answer(Answer::Discard)]).editor().selection(), None);
    assert_eq!(user.act(Action::Undo).editor().selection(), Some(&Rect::new(10, 0, 3, 3)));
}

#[test]
fn history_keeps_to_its_share_of_memory_and_joins_runs_before_it_forgets_an_edit() {
    let start = soup(256, 256, "B3/S23", 7);
    let options = Options::default().with_threads(1).with_memory(2 << 20);
    let mut user = User::start(Launch { options, ..launch(start.clone(), engine("tiles")) });
    let edited = user.draw(&[(0, 0)]).pattern();
    for _ in 0..40 {
        assert!(user.act(Action::OneGeneration).status().history_memory <= 512 << 10);
    }
    assert!(user.status().history_memory > 256 << 10);
    user.act(Action::Scrub(2u8.into())).follows_from(&edited);
    user.play(vec![Action::Undo; 20]).shows(&start.cells);
}

fn any_step() -> impl Strategy<Value = Vec<Action>> {
    let cell = || (-20i64..20, -20i64..20);
    let path = || prop::collection::vec(cell(), 1..4);
    let transforms = [Transform::FlipLeftRight, Transform::FlipTopBottom, Transform::RotateClockwise];
    let rules = ["B3/S23", "B36/S23", "B3/S23:T24,18", "B2-a/S12"];
    let plain = [
        Action::SelectAll,
        Action::ShrinkSelection,
        Action::ClearInside,
        Action::ClearOutside,
        Action::Cut,
        Action::FillAtRandom(1.0),
        Action::OneGeneration,
        Action::OneGenerationBack,
        Action::Reset,
        Action::Undo,
        Action::Redo,
        Action::NextEngine,
        Action::MoveSelection(Point::new(3, -1)),
        Action::AdvancePiece,
        Action::AdvanceOutside,
        Action::SelectObject(Point::new(0, 0)),
        Action::SetGeneration(5u8.into()),
        Action::Cancel,
        Action::Open(picture(GLIDER).into(), None),
        Action::Answer(Answer::Discard),
    ];
    let with_tool = |tool, path: &[_]| [vec![Action::PickTool(tool)], drag(Button::Primary, path)].concat();
    prop_oneof![
        5 => prop::sample::select(plain.to_vec()).prop_map(|action| vec![action]),
        3 => (prop::sample::select(vec![Tool::Draw, Tool::Erase, Tool::Select, Tool::Lasso, Tool::Line]), path())
            .prop_map(move |(tool, path)| with_tool(tool, &path)),
        1 => prop::sample::select(transforms.to_vec()).prop_map(|how| vec![Action::Transform(how)]),
        1 => prop::sample::select(rules.to_vec()).prop_map(|rule| vec![Action::SetRule(rule.parse().unwrap())]),
        1 => (0u8..12).prop_map(|generation| vec![Action::GoTo(generation.into())]),
        1 => (prop::sample::select(vec![PasteMode::Or, PasteMode::Copy, PasteMode::Xor]), cell()).prop_map(|(mode, cell)| {
            [vec![Action::SetPasteMode(mode), Action::Stamp(picture(GLIDER).into())], drag(Button::Primary, &[cell])].concat()
        }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

    #[test]
    fn undoing_any_sequence_restores_the_start_and_redoing_restores_the_end(steps in prop::collection::vec(any_step(), 1..24)) {
        let state = |user: &mut User| {
            let Pattern { cells, rule, generation, metadata } = user.pattern();
            (cells, rule, generation, metadata, user.document().has_unsaved_edits())
        };
        let options = Options { board: Some((40, 40)), ..Options::default().with_threads(1) };
        let mut user = User::start(Launch { options, ..launch(soup(14, 14, "B3/S23", 8), engine("hash-map")) });
        let start = state(&mut user);
        for actions in steps {
            user.play(actions);
        }
        user.act(Action::PutDown);
        let (end, mut undone) = (state(&mut user), 0);
        while user.status().undo.is_some() {
            user.act(Action::Undo);
            undone += 1;
        }
        prop_assert_eq!(state(&mut user), start);
        prop_assert_eq!(state(user.play(vec![Action::Redo; undone])), end);
    }
}
