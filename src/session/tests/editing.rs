use num_bigint::BigInt;

use super::*;
use crate::edit::Transform;
use crate::pattern::Blend;

#[test]
fn a_fast_stroke_has_no_gaps_on_any_engine_and_one_from_a_live_cell_erases() {
    for kind in cpu_engines() {
        let mut user = User::start(launch(Cells::default(), kind));
        user.draw(&[(0, 0), (5, 0), (2, 3)]).shows(&picture("oooooo ....o. ...o.. ..o..."));
        user.draw(&[(1, 0), (4, 0)]).shows(&picture("o....o ....o. ...o.. ..o..."));
        let drawn = user.pattern();
        user.go_to(2).follows_from(&drawn);
        assert_eq!(user.status().engine, kind);
    }
}

#[test]
fn a_run_waits_for_a_stroke_and_then_goes_on() {
    let mut user = User::new(Cells::default());
    let mut stroke = drag(Button::Secondary, &[(0, 0), (3, 0), (9, 0)]);
    let release = stroke.pop().unwrap();
    user.play([Action::SetSpeed(crate::sim::Speed::Paced(1000)), Action::ToggleRunning]);
    for action in stroke {
        user.act(action);
    }
    let drawn = user.shows(&picture("oooooooooo")).pattern();
    user.act(release).until(|status| status.generation > &drawn.generation + 20u8);
    user.act(Action::ToggleRunning).follows_from(&drawn);
}

#[test]
fn each_tool_does_its_own_work_and_drawing_needs_a_pixel_a_cell() {
    let mut user = User::new(picture("ooo"));
    assert!(user.editor().primary_button_pans());
    user.drag(Button::Primary, &[(0, 0), (2, 0)]).shows(&picture("ooo"));
    user.act(Action::PickTool(Tool::Erase)).drag(Button::Primary, &[(-3, 0), (0, 0)]).shows(&picture(".oo"));
    user.act(Action::PickTool(Tool::Draw)).drag(Button::Primary, &[(0, 1)]).shows(&picture(".oo o.."));
    let press = Action::Press { cell: Point::new(5, 5), button: Button::Primary, cell_pixels: 0.5 };
    user.play([press, Action::Hover(Point::new(9, 9)), Action::Release]).says("too far out to draw");
    user.shows(&picture(".oo o.."));
}

#[test]
fn drawing_works_far_past_machine_range() {
    let far = Point::new(BigInt::from(1) << 90, -(BigInt::from(1) << 70u8));
    let mut user = User::new(Cells::default());
    let press = Action::Press { cell: far.clone(), button: Button::Secondary, cell_pixels: 1.0 };
    user.play([press, Action::Hover(&far + &Point::new(2, 0)), Action::Release, Action::OneGeneration]);
    assert_eq!(user.pattern().cells, at("o o o", 1, -1).moved(&far));
}

#[test]
fn the_selection_is_cleared_flipped_turned_and_shrunk() {
    let start = "oo....o o...... o......";
    let cases = [
        (Action::ClearInside, "......o"),
        (Action::ClearOutside, "oo o. o."),
        (Action::Transform(Transform::FlipLeftRight), ".oo...o ..o ..o"),
        (Action::Transform(Transform::FlipTopBottom), "o.....o o oo"),
        (Action::Transform(Transform::RotateClockwise), "ooo...o ..o"),
        (Action::Transform(Transform::RotateAnticlockwise), "......o o ooo"),
        (Action::MoveSelection(Point::new(1, 0)), ".oo...o .o .o"),
    ];
    for (action, expected) in cases {
        let mut user = User::new(picture(start));
        user.act(action.clone()).says("nothing is selected").shows(&picture(start));
        user.select((2, 2), (0, 0)).play([action, Action::PutDown]).shows(&picture(expected));
    }
    let mut user = User::new(picture(start));
    assert_eq!(user.select((-5, -5), (3, 9)).editor().selection(), Some(&Rect::new(-5, -5, 9, 15)));
    assert_eq!(user.act(Action::ShrinkSelection).editor().selection(), Some(&Rect::new(0, 0, 2, 3)));
    assert_eq!(user.act(Action::SelectAll).editor().selection(), Some(&Rect::new(0, 0, 7, 3)));
    assert_eq!(user.drag(Button::Primary, &[(20, 20)]).editor().selection(), None);
    assert!(!user.document().has_unsaved_edits());
}

#[test]
fn a_random_fill_has_the_chosen_density_and_keeps_to_the_selection() {
    let mut user = User::new(Cells::default());
    user.select((-7, 3), (192, 102));
    let fills = [0.1, 0.75, 0.75].map(|density| {
        let filled = user.act(Action::FillAtRandom(density)).pattern();
        let share = crate::base::number::approximately(&filled.population()) / 20_000.0;
        assert!((share - density).abs() < 0.03, "{share} for {density}");
        assert!(Rect::new(-7, 3, 200, 100).encloses(&filled.bounds().unwrap()));
        filled.cells
    });
    assert_ne!(fills[1], fills[2]);
}

#[test]
fn dragging_the_selection_shows_it_floating_and_moves_it_unless_cancelled() {
    let mut user = User::new(picture(GLIDER));
    let mut actions = drag(Button::Primary, &[(1, 1), (11, -4)]);
    actions.pop();
    // In one burst, so that the press has to wait to learn where the selection is.
    user.play([Action::PickTool(Tool::Select), Action::SelectAll].into_iter().chain(actions.clone()));
    assert_eq!(user.editor().floating_cells().unwrap(), at(GLIDER, 10, -5));
    user.play([Action::Cancel, Action::Release, Action::PutDown]).shows(&picture(GLIDER));
    user.play(actions).play([Action::Release, Action::PutDown]).shows(&at(GLIDER, 10, -5));
    assert_eq!((user.editor().selection(), user.editor().floating_cells()), (Some(&Rect::new(10, -5, 3, 3)), None));
}

#[test]
fn cut_gives_rle_that_pastes_back_with_its_margins() {
    let mut user = User::new(at(GLIDER, 40, 40));
    user.act(Action::Copy).says("nothing is selected");
    user.select((39, 39), (43, 43)).act(Action::Cut).shows(&Cells::default());
    let text = user.copied();
    assert_eq!(text, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    for clipboard in [Ok(text), Ok(" ".into()), Err(crate::Error::invalid("no answer"))] {
        user.play([Action::Hover(Point::new(2, 2)), Action::Paste(clipboard)]);
        let floating = user.editor().piece().unwrap().clip.clone();
        assert_eq!((floating.cells, floating.rect), (at(GLIDER, 1, 1), Rect::new(0, 0, 5, 5)));
        assert_eq!(user.act(Action::Cancel).editor().floating_cells(), None);
    }
    user.says("the clipboard holds no text; this is the last copy").says("no answer; this is the last copy");
    assert_eq!(user.events, []);
}

#[test]
fn a_paste_straight_after_a_copy_is_of_that_copy() {
    let mut user = User::new(picture(GLIDER));
    user.play([Action::Hover(Point::new(1, 1)), Action::SelectAll, Action::Copy, Action::Paste(Ok("5o!".into()))]);
    assert_eq!(user.editor().floating_cells().unwrap(), picture(GLIDER));
}

#[test]
fn a_selection_too_large_for_rle_is_copied_as_macrocell() {
    let huge = Cells::filled(&Rect::new(0, 0, 1u64 << 40, 1u64 << 40));
    let mut user = User::new(picture("o"));
    user.play([Action::Open(huge.clone().into(), None), Action::SelectAll, Action::Copy]).says("macrocell");
    let text = user.copied();
    assert_eq!(crate::format::read_text(&text).unwrap().pattern.population(), huge.population());
}

#[test]
fn any_format_pastes_as_a_piece_that_turns_before_it_lands() {
    let long_text = format!("{}bo$2bo$3o!", "#C padding\n".repeat(10_000));
    for text in ["bo$2bo$3o!", ".O.\n..O\nOOO\n", "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n", &long_text] {
        let mut user = User::new(Cells::default());
        user.play([Action::Paste(Ok(text.into())), Action::Hover(Point::new(11, 21))]);
        assert_eq!(user.editor().floating_cells().unwrap(), at(GLIDER, 10, 20));
        assert!(!user.shows(&Cells::default()).editor().primary_button_pans());
        user.play([Transform::RotateClockwise, Transform::FlipLeftRight].map(Action::Transform));
        user.drag(Button::Primary, &[(1, 1)]).shows(&picture("..o o.o .oo"));
        assert_eq!(user.editor().floating_cells(), None);
    }
    let mut user = User::new(Cells::default());
    user.act(Action::Paste(Ok("<html>".into())))
        .says("cannot paste")
        .act(Action::Paste(Ok(String::new())))
        .says("no text");
    assert!(user.editor().piece().is_none());
}

#[test]
fn pastes_land_in_each_mode() {
    for (mode, expected) in
        [(PasteMode::Or, "oooo"), (PasteMode::Copy, "o.oo"), (PasteMode::Xor, ".ooo"), (PasteMode::And, "o..o")]
    {
        let mut user = User::new(picture("oo.o"));
        user.play([Action::SetPasteMode(mode), Action::Stamp(picture("o.o").into())]);
        user.drag(Button::Primary, &[(1, 0)]).shows(&picture(expected));
    }
}

#[test]
fn edits_and_rule_changes_are_clipped_to_a_bounded_grid_with_a_notice() {
    let outlier = at("o", 30, 0);
    let mut user = User::new(picture("o").blended(&outlier, Blend::Or));
    user.act(Action::SetRule("B3/S23:T8,8".parse().unwrap())).says("outside the grid").shows(&picture("o"));
    user.draw(&[(-20, 1), (20, 1)]).says("outside the grid").shows(&at("....o oooooooo", -4, 0));
    user.play([Action::Undo, Action::Undo]).shows(&picture("o").blended(&outlier, Blend::Or));
    assert_eq!(user.status().rule, crate::Rule::default());
}
