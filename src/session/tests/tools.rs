//! Selecting objects and shapes, the drawing tools, symmetry, labels and the strobe.

use std::fs;

use super::*;
use crate::edit::SymmetryKind;
use crate::library;
use crate::pattern::{Blend, Metadata, Mirror};
use crate::sim::Speed;

#[test]
fn an_object_is_selected_whole_and_alone() {
    let gun = library::find("gosper-gun").unwrap().cells;
    let blinker = at("ooo", 0, 40);
    let mut user = User::new(gun.blended(&blinker, Blend::Or));
    // The gun's two halves are apart, and neither is anything without the other.
    user.play([Action::SelectObject(Point::new(14, 5)), Action::ClearInside]).shows(&blinker);
    assert_eq!(user.act(Action::SelectObject(Point::new(1, 42))).editor().selection(), blinker.bounds().as_ref());
    assert_eq!(user.act(Action::SelectObject(Point::new(99, 99))).editor().selection(), None);

    // The block lies within the rectangle around the long barge's diagonal.
    let barge = picture(".o o.o .o.o ..o.o ...o.o ....o.o .....o.o ......o.o .......o");
    let block = at("oo oo", 7, 0);
    let mut user = User::new(barge.blended(&block, Blend::Or));
    user.play([Action::SelectObject(Point::new(1, 0)), Action::ClearInside]).shows(&block);
}

#[test]
fn a_lasso_takes_what_it_goes_round_however_far_it_overshoots() {
    let square = Cells::filled(&Rect::new(0, 0, 5, 5));
    let triangle = [(0, 0), (4, 4), (0, 4)];
    for path in [triangle.to_vec(), triangle.repeat(2)] {
        let mut user = User::new(square.clone());
        user.act(Action::PickTool(Tool::Lasso)).drag(Button::Primary, &path);
        user.act(Action::ClearOutside).shows(&picture("o oo ooo oooo ooooo")).act(Action::Undo);
        user.play([Action::MoveSelection(Point::new(0, 5)), Action::PutDown]);
        user.shows(&picture(".oooo ..ooo ...oo ....o . o oo ooo oooo ooooo"));
    }
    let mut user = User::new(square);
    user.act(Action::PickTool(Tool::Lasso))
        .drag(Button::Primary, &[(0, 0), (1 << 40, 0), (0, 9)])
        .says("a lasso can be");
}

#[test]
fn lines_and_rectangles_land_at_the_release_and_a_flood_keeps_within_walls() {
    let mut user = User::new(Cells::default());
    user.act(Action::PickTool(Tool::Rectangle)).drag(Button::Primary, &[(4, 4), (9, 9), (0, 0)]);
    let mut line = drag(Button::Primary, &[(0, 0), (9, 0), (4, 4)]);
    let release = line.pop().unwrap();
    user.act(Action::PickTool(Tool::Line)).play(line).shows(&picture("ooooo o...o o...o o...o ooooo"));
    assert_eq!(user.editor().floating_cells(), Some(picture("o .o ..o ...o ....o")));
    user.play([release, Action::PickTool(Tool::Flood)]).drag(Button::Primary, &[(3, 1)]);
    let filled = picture("ooooo ooooo o.ooo o..oo ooooo");
    user.shows(&filled).drag(Button::Primary, &[(-1, 0)]).says("not enclosed").shows(&filled);

    user.select((5, 0), (6, 1)).act(Action::PickTool(Tool::Flood)).drag(Button::Primary, &[(6, 0)]);
    user.shows(&picture("ooooooo ooooooo o.ooo o..oo ooooo"));
    user.act(Action::Cancel).drag(Button::Primary, &[(0, 0)]).shows(&Cells::default());
}

#[test]
fn strokes_and_random_fills_have_the_chosen_symmetry() {
    use SymmetryKind::*;
    for (kind, expected) in [
        (LeftRight, ".o..o."),
        (TopBottom, ".o . . . . .o"),
        (Diagonal, ".o o"),
        (HalfTurn, ".o . . . . ....o"),
        (QuarterTurn, ".o .....o . . o ....o"),
        (BothMirrors, ".o..o . . . . .o..o"),
        (Full, ".o..o o....o . . o....o .o..o"),
    ] {
        let mut user = User::new(Cells::default());
        user.select((10, 3), (15, 8)).act(Action::SetSymmetry(kind)).draw(&[(11, 3)]).shows(&at(expected, 10, 3));
        user.draw(&[(11, 3)]).shows(&Cells::default());

        for side in [100, 101] {
            let rect = Rect::new(-7, 20, side, side);
            user.select((-7, 20), (side - 8, side + 19));
            user.act(Action::FillAtRandom(1.0)).shows(&Cells::filled(&rect));
            let soup = user.act(Action::FillAtRandom(0.3)).pattern();
            assert!((2500u32.into()..3600u32.into()).contains(&soup.population()), "{kind:?}");
            assert_eq!(crate::edit::Symmetry::about(&rect, kind).completed(&soup.cells), soup.cells);
            let is_diagonal = soup.cells.mirrored(Mirror::Diagonal).moved(&Point::new(-27, 27)) == soup.cells;
            assert_eq!(is_diagonal, matches!(kind, Diagonal | Full), "{kind:?}");
        }
    }
}

#[test]
fn undoing_an_edit_of_the_cells_leaves_later_notes_alone() {
    let mut user = User::new(picture("o"));
    let notes = Metadata { name: Some("Mine".into()), ..Metadata::default() };
    user.draw(&[(1, 0)]).play([Action::SetMetadata(notes.clone()), Action::Undo]).shows(&picture("o"));
    assert!(user.status().version.metadata == notes && user.document().has_unsaved_edits());
    user.act(Action::Redo).shows(&picture("oo")).play([Action::New, Action::Answer(Answer::Discard)]);
    assert_eq!(user.status().version.metadata, Metadata::default());
    assert_eq!(user.act(Action::Undo).status().version.metadata, notes);
}

#[test]
fn labels_stay_on_their_cells_as_the_patterns_corner_moves() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("labelled.rle");
    let script = "#C [[ ZOOM 4\n#C LABEL 1.5 -2 8 FIXED \"two\\nlines\" ]]\n#C LABEL 1 1 1 \"no script\"\n";
    fs::write(&path, format!("#CXRLE Pos=10,20\n{script}x = 2, y = 2\n2o$2o!")).unwrap();
    let label = |x, y, text: &str| Label { cell: Point::new(x, y), text: text.into() };
    let set = |label| Action::SetLabel { label, cell_pixels: 16.0 };
    let mut user = User::new(Cells::default());
    assert_eq!(user.act(Action::OpenFile(path.clone())).document().labels(), [label(11, 18, "two\nlines")]);
    assert!(!user.document().has_unsaved_edits());

    let awkward = label(0, 0, r#"a "]]" LABEL \"#);
    user.draw(&[(13, 10)]).play([set(awkward.clone()), set(label(5, 5, "gone")), set(label(5, 5, "")), Action::Save]);
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.contains("#C LABEL 1.5 8 8 FIXED") && !saved.contains("[[  ]]"), "{saved}");
    assert!(saved.contains(r#"#C [[ LABEL -10 -10 16 "a \"]]\" LABEL \\" ]]"#), "{saved}");
    assert_eq!(user.act(Action::OpenFileInTab(path)).document().labels(), [label(11, 18, "two\nlines"), awkward]);
}

#[test]
fn a_strobe_shows_only_whole_steps_of_any_size() {
    let mut user = User::new(library::find("gosper-gun").unwrap());
    user.session.set_view(view(0, 0));
    user.play([Action::SetSpeed(Speed::Strobe { generations: 30, rate: 20 }), Action::Faster, Action::OneStep]);
    assert_eq!((user.generation(), user.status().speed), (30, Speed::Strobe { generations: 30, rate: 60 }));
    user.session.take_frame();
    user.act(Action::ToggleRunning).frame_where(|shown| {
        assert_eq!(&shown.generation % 30u8, BigUint::ZERO);
        shown.generation >= 300u32.into()
    });
}
