//! Selections and pastes that float, and the previews that follow them.

use super::*;
use crate::edit::Transform;
use crate::library;
use crate::pattern::Blend;
use crate::testing::rule;

fn nudge(x: i64, y: i64) -> Action {
    Action::MoveSelection(Point::new(x, y))
}

fn both(a: &Cells, b: &Cells) -> Cells {
    a.blended(b, Blend::Or)
}

#[test]
fn a_block_nudged_across_another_leaves_it_whole_and_lands_as_one_undo_step() {
    let start = picture("oo....oo oo....oo");
    let mut user = User::new(start.clone());
    user.session.set_view(view(-10, -10));
    user.select((0, 0), (1, 1)).play(vec![nudge(1, 0); 10]).shows(&start);
    assert!(!user.document().has_unsaved_edits());
    user.frame_where(|shown| live_cells_in(shown) == at("oo oo", 6, 0));

    let end = at("oo..oo oo..oo", 6, 0);
    user.act(Action::Cancel).shows(&end).frame_where(|shown| live_cells_in(shown) == end);
    assert_eq!(user.editor().selection(), Some(&Rect::new(10, 0, 2, 2)));
    assert_eq!(user.act(Action::Undo).shows(&start).status().undo, None);
    assert_eq!(user.editor().selection(), Some(&Rect::new(0, 0, 2, 2)));
}

#[test]
fn whatever_needs_the_cells_puts_the_selection_down_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("moved.rle");
    let save = Action::SaveAs { path: path.clone(), may_replace: false };
    for action in [save, Action::OneGeneration, Action::SelectAll, Action::PasteLastCopy, Action::Quit] {
        let mut user = User::new(picture("oo oo"));
        user.play([Action::SelectAll, nudge(3, 0), nudge(0, 1), action]).shows(&at("oo oo", 3, 1));
    }
    assert_eq!(Pattern::open(path).unwrap().pattern.cells, at("oo oo", 3, 1));
}

#[test]
fn a_piece_is_copied_cut_and_lifted_again_without_what_lies_beneath_it() {
    let lifted_over_a_cell = || {
        let mut user = User::new(picture("o.o...o"));
        user.select((0, 0), (2, 0)).act(nudge(5, 0));
        user
    };
    assert!(lifted_over_a_cell().act(Action::Cut).shows(&at("o", 6, 0)).copied().ends_with("\nobo!\n"));
    lifted_over_a_cell().act(Action::ClearInside).shows(&at("o", 6, 0));
    let mut user = lifted_over_a_cell();
    user.act(Action::PutDown).shows(&at("ooo", 5, 0));
    user.play([nudge(0, 2), Action::PutDown]).shows(&at(".o. ... o.o", 5, 0));
}

#[test]
fn a_nudged_paste_stays_where_it_is_until_it_is_dragged_clicked_or_cancelled() {
    let parked = || {
        let mut user = User::new(Cells::default());
        user.play([Action::Hover(Point::new(1, 1)), Action::Stamp(picture(GLIDER).into()), nudge(2, 0)]);
        assert_eq!(user.act(Action::Hover(Point::new(50, 50))).editor().floating_cells(), Some(at(GLIDER, 2, 0)));
        user
    };
    parked().act(Action::Cancel).shows(&Cells::default());
    let mut user = parked();
    user.drag(Button::Primary, &[(3, 1), (13, 1)]).shows(&Cells::default());
    user.drag(Button::Primary, &[(13, 1)]).shows(&at(GLIDER, 12, 0));
    assert_eq!(user.editor().selection(), Some(&Rect::new(12, 0, 3, 3)));
}

#[test]
fn keys_after_a_paste_wait_for_its_text_but_not_for_ever() {
    let mut user = User::new(picture("o"));
    user.play([Action::SelectAll, Action::Hover(Point::new(5, 5))]);
    user.play([Action::ExpectPaste, nudge(1, 0), Action::PutDown, Action::Paste(Ok("o!".into()))]);
    user.shows(&both(&picture("o"), &at("o", 6, 5)));
    user.play([Action::ExpectPaste, Action::ClearInside]).shows(&picture("o"));
}

#[test]
fn a_piece_and_the_rest_are_advanced_apart_and_the_generation_stays() {
    let glider = |generations| reference(&picture(GLIDER).into(), generations).cells;
    let scene = |first, second| both(&glider(first), &glider(second).moved(&Point::new(20, 0)));
    let mut user = User::new(scene(0, 0));
    user.select((0, 0), (2, 2)).act(Action::AdvanceOutside).shows(&scene(0, 1));
    user.play(vec![Action::AdvancePiece; 9]).play([Action::AdvanceOutside, Action::RewindPiece]).shows(&scene(0, 1));
    assert_eq!(user.editor().piece().unwrap().age, 8);
    assert_eq!(user.act(Action::PutDown).shows(&scene(8, 2)).generation(), 0);
    user.act(Action::Undo).shows(&scene(0, 1));
}

#[test]
fn ships_oscillators_guns_and_salvos_are_rewound_past_where_they_were_lifted() {
    let built_in = |name| library::find(name).unwrap();
    let salvo = both(&picture(GLIDER), &at(".o. o.. ooo", 14, 1));
    let gun_with_stream = reference(&built_in("gosper-gun"), 75);
    for start in [built_in("lwss"), built_in("pulsar"), built_in("gosper-gun"), gun_with_stream, salvo.into()] {
        let mut user = User::new(start.clone());
        user.act(Action::SelectAll).play(vec![Action::RewindPiece; 7]).act(Action::PutDown);
        assert_eq!(user.events, []);
        assert_ne!(user.pattern().cells, start.cells);
        user.go_to(u64::try_from(start.generation + 7u8).unwrap()).shows(&start.cells);
    }

    let mut user = User::new(built_in("r-pentomino"));
    user.play([Action::SelectAll, Action::RewindPiece]).says("no earlier generation");
    assert!(user.editor().piece().is_none());
}

#[test]
fn a_piece_keeps_in_step_with_a_rule_that_alternates_and_keeps_its_marks_under_history() {
    let start = soup(8, 8, "B01/S1", 3);
    let mut user = User::start(launch(start.clone(), registry::DEFAULT));
    user.play([Action::SelectAll, Action::AdvancePiece, Action::PutDown]).shows(&reference(&start, 2).cells);
    user.act(Action::SetGeneration(3u8.into())).says("only by an even number");

    let marked = Pattern { cells: picture("ACA"), rule: rule("LifeHistory"), ..Pattern::default() };
    let mut user = User::start(launch(marked, registry::DEFAULT));
    user.play([Action::SelectAll, Action::RewindPiece, Action::PutDown]).shows(&at("A C A", 1, -1));
}

#[test]
fn a_turned_piece_advances_as_it_now_lies() {
    let mut user = User::new(picture(GLIDER));
    user.play([Action::SelectAll, Action::Transform(Transform::FlipLeftRight)]).play(vec![Action::AdvancePiece; 4]);
    user.act(Action::PutDown).shows(&at(".o. o.. ooo", -1, 1));
}

#[test]
fn the_generation_is_renumbered_as_an_edit() {
    let mut user = User::new(picture(GLIDER));
    user.go_to(8).act(Action::SetGeneration(0u8.into())).shows(&at(GLIDER, 2, 2));
    assert!(user.generation() == 0 && user.document().has_unsaved_edits());
    user.go_to(4).play([Action::Reset, Action::Reset]).shows(&at(GLIDER, 2, 2));
    assert_eq!(user.play(vec![Action::Undo; 3]).generation(), 8);
}

#[test]
fn the_preview_follows_the_piece_and_says_what_the_scene_comes_to() {
    let mut user = User::new(picture(GLIDER));
    let outcome = |user: &User| user.document().previewer.outcome().unwrap().clone().unwrap().text;
    user.act(Action::SetPreviewGenerations(40));
    assert_eq!(outcome(&user), "clean: 1 glider, going south-east");
    assert_eq!(user.document().previewer.lanes().len(), 1);

    user.play([Action::Hover(Point::new(7, 7)), Action::Stamp(picture("oo oo").into())]);
    for _ in 0..3 {
        let scene = both(&picture(GLIDER), &user.act(nudge(1, 0)).editor().floating_cells().unwrap());
        let forecast = user.document().previewer.forecast().unwrap();
        assert_eq!(forecast.future.cells, reference(&scene.into(), 40).cells);
        assert!(!outcome(&user).contains("going south-east"));
        assert_eq!(user.document().previewer.lanes().len(), 1);
    }
    user.play([Action::Cancel, Action::NewTab]).act(Action::NextTab).go_to(4);
    assert_eq!(user.document().previewer.forecast().unwrap().future.cells, at(GLIDER, 11, 11));
    user.act(Action::TogglePreview);
    assert!(user.document().previewer.forecast().is_none() && user.document().previewer.lanes().is_empty());
}

#[test]
fn the_envelope_takes_in_every_generation_that_a_run_skipped_and_outlasts_an_edit() {
    for rule_text in ["B36/S23", "R2,C0,S4-9,B6-7"] {
        let start = soup(10, 10, rule_text, 4);
        let envelope = |last| (0..=last).fold(Cells::default(), |all, age| both(&all, &reference(&start, age).cells));
        let mut user = User::start(launch(start.clone(), registry::DEFAULT));
        user.act(Action::ToggleEnvelope).go_to(5).go_to(20);
        assert_eq!(*user.document().envelope.cells(), envelope(20));
        assert_eq!(*user.go_to(9).document().envelope.cells(), envelope(9));
        user.play([Action::SelectAll, Action::ClearInside]).go_to(12);
        assert_eq!(*user.document().envelope.cells(), envelope(9));
    }
}
