use num_bigint::BigInt;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Clip, Edit, Piece, SymmetryKind, Transform, stroke};
use crate::base::geometry::{Point, Rect};
use crate::pattern::{Cells, Pattern};
use crate::rule::CellShape;
use crate::testing::{cell_set, picture, soup};

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_line_joins_its_ends_without_a_gap_or_a_spare_cell(from in (-90i64..90, -90i64..90), to in (-90i64..90, -90i64..90)) {
        let cells = cell_set(&stroke::line(&Point::new(from.0, from.1), &Point::new(to.0, to.1), CellShape::Square));
        let (dx, dy) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
        prop_assert!(cells.contains(&from) && cells.contains(&to));
        prop_assert_eq!(cells.len() as i64, dx.max(dy) + 1);
        let mut path: Vec<_> = cells.into_iter().collect();
        path.sort_by_key(|&(x, y)| if dx >= dy { x } else { y });
        prop_assert!(path.windows(2).all(|pair| (pair[0].0 - pair[1].0).abs() <= 1 && (pair[0].1 - pair[1].1).abs() <= 1));
    }

    #[test]
    fn transforms_move_each_cell_to_its_image_and_come_full_circle(
        left in -30i64..10, top in -30i64..10, width in 1i64..40, height in 1i64..40,
    ) {
        let clip = Clip::cut(&soup(60, 60, "B3/S23", 3).cells, &Rect::new(left, top, width, height).into());
        let within = |clip: &Clip| cell_set(&clip.cells.moved(&-&clip.rect.top_left()));
        for how in [Transform::FlipLeftRight, Transform::FlipTopBottom, Transform::RotateClockwise, Transform::RotateAnticlockwise] {
            let image = |(x, y): (i64, i64)| match how {
                Transform::FlipLeftRight => (width - 1 - x, y),
                Transform::FlipTopBottom => (x, height - 1 - y),
                Transform::RotateClockwise => (height - 1 - y, x),
                Transform::RotateAnticlockwise => (y, width - 1 - x),
            };
            prop_assert_eq!(within(&clip.transformed(how)), within(&clip).into_iter().map(image).collect());
            prop_assert_eq!(&(0..4).fold(clip.clone(), |clip, _| clip.transformed(how)), &clip);
        }
    }
}

#[test]
fn a_line_of_hexagons_is_joined_up_in_every_direction() {
    for (x, y) in [(7i64, -7i64), (-9, 4), (3, -11), (6, 6), (-5, 0)] {
        let cells = cell_set(&stroke::line(&Point::default(), &Point::new(x, y), CellShape::Hexagon));
        for &(x_here, y_here) in &cells {
            let steps = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
            let neighbors = steps.iter().filter(|(dx, dy)| cells.contains(&(x_here + dx, y_here + dy))).count();
            let is_end = [(0, 0), (x, y)].contains(&(x_here, y_here));
            assert_eq!(neighbors, if is_end { 1 } else { 2 }, "toward {x}, {y}");
        }
    }
}

#[test]
fn a_jump_of_the_camera_draws_no_line() {
    let far = Point::new(BigInt::from(1) << 100, 0);
    assert_eq!(stroke::line(&Point::default(), &far, CellShape::Square).bounds(), Some(Rect::new(far.x, 0, 1, 1)));
}

#[test]
fn a_selection_of_2_to_the_200_cells_is_edited_without_being_expanded() {
    let side = BigInt::from(1) << 100u8;
    let whole = Rect::new(0, 0, side.clone(), side.clone());
    let pattern = Pattern::from(Cells::filled(&whole));
    let part = Rect::new(3, 5, &side / 3, &side / 7);
    let changed = |rect: &Rect, change: &dyn Fn(&mut Piece)| {
        let mut piece = Piece::lifted(&pattern.cells, &rect.clone().into(), &pattern.rule);
        change(&mut piece);
        Edit::PutDown(Box::new(piece)).apply(&pattern, u64::MAX).unwrap().pattern
    };
    let moved = changed(&part, &|piece| piece.move_by(&Point::new(-&side - 1, 9)));
    let flipped = changed(&part, &|piece| piece.transform(Transform::FlipLeftRight, &pattern.rule));
    assert_eq!([moved.population(), flipped.population()], [pattern.population(), pattern.population()]);
    let moved = changed(&whole, &|piece| piece.move_by(&Point::new(1, 1)));
    assert_eq!(
        moved.cells.tree.root().to_ref().id(),
        pattern.cells.tree.root().to_ref().id(),
        "a whole pattern moves for free"
    );
}

#[test]
fn a_fill_too_large_for_the_budget_is_refused() {
    let pattern = Pattern::from(picture("o"));
    for side in [BigInt::from(50_000), BigInt::from(1) << 80] {
        let region = Rect::new(0, 0, side.clone(), side).into();
        let fill = Edit::Fill { region, density: 0.5, seed: 1, state: 1, symmetry: SymmetryKind::None };
        let refusal = fill.apply(&pattern, 64 << 20).err().unwrap();
        assert_eq!(refusal.kind(), crate::ErrorKind::OutOfMemory);
    }
}
