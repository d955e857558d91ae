//! Editing under rules with more than two states.

use super::*;
use crate::edit::{Clip, Piece, Transform};
use crate::testing::{rule, state_soup};
use crate::view::StateMix;

fn in_rule(rows: &str, rule_text: &str) -> Pattern {
    Pattern { cells: picture(rows), rule: rule(rule_text), ..Pattern::default() }
}

fn user_with(pattern: Pattern) -> User {
    User::start(launch(pattern, registry::DEFAULT))
}

#[test]
fn the_pencil_draws_its_state_over_any_other_and_erases_its_own() {
    let mut user = user_with(in_rule("BBBB", "LifeHistory"));
    user.draw(&[(0, 0), (2, 0)]).shows(&picture("AAAB"));
    user.act(Action::PickState(3)).drag(Button::Primary, &[(2, 0), (5, 0)]).shows(&picture("AACCCC"));
    user.draw(&[(3, 0), (4, 0)]).shows(&picture("AAC..C"));
    user.act(Action::PickState(0)).drag(Button::Primary, &[(0, 0)]).shows(&picture(".AC..C"));
    user.play([Action::Undo, Action::Undo]).shows(&picture("AACCCC"));
    user.select((0, 0), (1, 1)).act(Action::FillAtRandom(1.0)).shows(&picture("CCCCCC CC"));
}

#[test]
fn the_drawing_state_is_always_one_of_the_rules() {
    let mut user = user_with(Pattern::default());
    user.play([Action::SetRule(rule("/2/256")), Action::PreviousState]);
    assert_eq!(user.editor().state(), 255);
    assert_eq!(user.play([Action::NextState, Action::NextState]).editor().state(), 2);
    // In one burst, so that the editor has yet to hear of the new rule.
    let changes = [Action::PickState(200), Action::SetRule(rule("/2/3"))];
    user.play(changes.into_iter().chain(drag(Button::Primary, &[(0, 0), (1, 0)])));
    assert!(user.pattern().state_counts().keys().all(|&state| state < 3));
    assert_eq!(user.act(Action::PickState(3)).editor().state(), 1);
}

#[test]
fn flips_turns_moves_and_copies_keep_states() {
    let mut user = user_with(in_rule("AB C.", "345/2/4"));
    user.play([Action::SelectAll, Action::Transform(Transform::FlipLeftRight), Action::PutDown])
        .shows(&picture("BA .C"));
    user.play([Action::Transform(Transform::RotateClockwise), Action::PutDown]).shows(&picture(".B CA"));
    user.play([Action::MoveSelection(Point::new(1, 0)), Action::PutDown]).shows(&picture("..B .CA"));
    user.play([Action::Copy, Action::PasteLastCopy]).drag(Button::Primary, &[(5, 1)]).shows(&picture("..B..B .CA.CA"));
}

#[test]
fn cuts_clears_and_each_paste_mode_keep_states_through_undo_and_redo() {
    let start = "ABC CAB";
    let mut user = user_with(in_rule(start, "WireWorld"));
    user.select((0, 0), (2, 0)).act(Action::Cut).shows(&at("CAB", 0, 1));
    let text = user.copied();
    assert!(text.contains("WireWorld") && text.contains("ABC!"), "{text}");

    // Read from text, and with its empty middle over an occupied cell.
    let paste = Action::Paste(Ok("x = 3, y = 1, rule = WireWorld\nC.A!".into()));
    for (mode, expected) in [(PasteMode::Or, "CAA"), (PasteMode::Copy, "C.A"), (PasteMode::Xor, ".AA")] {
        user.play([paste.clone(), Action::SetPasteMode(mode)]).drag(Button::Primary, &[(1, 1)]);
        user.shows(&at(expected, 0, 1)).act(Action::Undo).shows(&at("CAB", 0, 1));
        user.act(Action::Redo).shows(&at(expected, 0, 1)).act(Action::Undo);
    }
    user.act(Action::Undo).shows(&picture(start));
    user.select((1, 0), (2, 1)).act(Action::ClearOutside).shows(&picture(".BC .AB"));
    user.select((1, 0), (1, 1)).act(Action::ClearInside).shows(&picture("..C ..B"));
}

#[test]
fn a_rule_with_fewer_states_says_what_became_of_the_others_until_it_is_undone() {
    let mut user = user_with(in_rule("ABCDE", "/2/6"));
    user.act(Action::SetRule(rule("WireWorld"))).says("are now in state 3").shows(&picture("ABCCC"));
    user.act(Action::Undo).shows(&picture("ABCDE"));
    assert_eq!(user.status().rule, rule("/2/6"));
    user.act(Action::SetRule(rule("JvN29"))).shows(&picture("ABCDE"));
    assert_eq!(user.events, []);
}

#[test]
fn a_classic_engine_that_refuses_the_rule_names_one_that_runs_it() {
    for (rule_text, able) in [("345/2/4", "tiles"), ("R2,C3,S1,B2", "running-sums"), ("WireWorld", "hashlife")] {
        let mut user = user_with(in_rule("AB", rule_text));
        user.act(Action::PickEngine(engine("cell-list"))).says(&format!("use {able} or auto")).shows(&picture("AB"));
        assert_eq!(user.act(Action::PickEngine(engine(able))).status().engine.name, able);
    }
}

#[test]
fn the_graph_of_a_history_pattern_counts_its_live_cells() {
    let mut user = user_with(in_rule("AAA", "LifeHistory"));
    user.go_to(40).act(Action::FillGraph);
    assert_eq!(user.graph(), Vec::from_iter((0..=40).map(|generation| [f64::from(generation), 3.0])));
}

#[test]
fn a_paste_with_history_gives_the_live_cells_that_it_would_without() {
    // Every pair of the states 0 to 4.
    let beneath = "..... AAAAA BBBBB CCCCC DDDDD";
    let pasted = ".ABCD .ABCD .ABCD .ABCD .ABCD";
    for (mode, expected) in [
        (PasteMode::Or, ".ABCD AAACA BABCD CACCC DADCD"),
        (PasteMode::Xor, ".ABCD A.A.A BABCD C.C.C DADCD"),
        (PasteMode::Copy, "....D AAAAD BBBBD CCCCD DDDDD"),
    ] {
        let pasted = if mode == PasteMode::Copy { "....D ....D ....D ....D ....D" } else { pasted };
        let history = rule("LifeHistory");
        let piece = Piece::pasted(Clip::around(&picture(pasted)).unwrap(), &history, &history, mode);
        assert_same_cells(&piece.landed_on(&picture(beneath), &history), &picture(expected), &format!("{mode:?}"));
    }
}

#[test]
fn a_paste_never_brings_a_state_that_the_rule_lacks() {
    let mut user = user_with(at("o", 50, 50).into());
    user.play([Action::Hover(Point::new(2, 0)), Action::Stamp(in_rule("ABCDE", "LifeHistory"))]);
    assert_eq!(user.says("lacks some of their states").editor().floating_cells().unwrap(), picture("o.o.o"));
    // The floating cells get their states back with a rule that has them.
    assert_eq!(user.act(Action::ToggleHistory).editor().floating_cells().unwrap(), picture("ABCDE"));
    let changes = [Action::SetRule(rule("/2/3"))];
    user.play(changes.into_iter().chain(drag(Button::Primary, &[(2, 0)])));
    assert!(user.pattern().state_counts().keys().eq(&[1, 2]));
}

#[test]
fn history_goes_on_and_off_as_one_undo_step_and_a_loss_of_states_is_told() {
    let mut user = User::new(picture("ooo"));
    user.act(Action::ToggleHistory).go_to(1).shows(&at(".A. BAB .A.", 0, -1));
    assert_eq!(user.status().rule.to_string(), "LifeHistory");
    user.act(Action::ToggleHistory).says("only the live cells are kept").shows(&at("o o o", 1, -1));
    user.act(Action::Undo).shows(&at(".A. BAB .A.", 0, -1));
    assert_eq!(user.status().rule.to_string(), "LifeHistory");
    user.act(Action::SetRule(rule("/2/3"))).act(Action::ToggleHistory).says("only a two-state rule");
}

#[test]
fn states_outlast_rewinds_resets_and_every_engine_switch() {
    for rule_text in ["345/2/4", "LifeHistory", "345/2/4:T40,40", "WireWorld", "R2,C4,S4-9,B5-7"] {
        let start = state_soup(30, 30, rule_text, 5);
        let mut user = user_with(start.clone());
        let runs_it = |kind: &&EngineKind| kind.check_rule(&start.rule).is_ok() && kind.capabilities.device.is_none();
        for kind in registry::ENGINES.iter().copied().filter(runs_it) {
            let later = user.generation() + 5;
            user.act(Action::PickEngine(kind)).go_to(later).act(Action::OneGenerationBack).follows_from(&start);
            assert_eq!(user.status().engine, kind);
        }
        user.act(Action::Reset).shows(&start.cells);
    }
}

#[test]
fn a_classic_engine_gives_way_to_auto_and_frames_carry_the_states() {
    let mut user = User::start(launch(picture("ooo"), engine("cell-list")));
    user.session.set_view(view(0, 0));
    user.act(Action::ToggleHistory).says("switched to auto").go_to(1);
    let shown = user.frame_where(|shown| shown.generation == 1u8.into());
    assert_eq!(shown.rule, rule("LifeHistory"));
    assert_eq!(Vec::from_iter(shown.frame.higher_states().into_values()), [StateMix::of(2); 2]);
}
