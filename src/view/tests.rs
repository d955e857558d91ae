use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::*;
use crate::base::geometry::{Area, Point, Rect};
use crate::pattern::{Blend, Cells, StateTree, Tree};
use crate::testing::{state_soup, texels};

fn request(corner: Point, level: u32) -> ViewRequest {
    ViewRequest { corner, level, width: 100, height: 70, texel_pixels: 1.0, overlay: true }
}

#[test]
fn cells_leaves_and_trees_paint_the_same_picture() {
    let tree = Tree::soup(200, 150, 0.6, 3).unwrap().shifted(&Point::new(-90, -70));
    for level in 0..12 {
        let request = request(Point::new(-40 << level, -30 << level), level);
        let mut by_cell = Canvas::new(&request, &Point::default());
        for (x, y) in tree.cells().unwrap() {
            by_cell.add_cell(x, y);
        }
        let mut by_leaf = Canvas::new(&request, &Point::default());
        for (x, y, leaf) in tree.leaves().unwrap() {
            by_leaf.add_leaf(x, y, leaf);
        }
        let mut by_tree = Canvas::new(&request, &Point::default());
        by_tree.add_tree(&&tree);
        let expected = texels(&Frame::of_canvas(by_cell, None));
        assert!(!expected.is_empty());
        assert_eq!(texels(&Frame::of_canvas(by_leaf, None)), expected, "level {level}");
        assert_eq!(texels(&Frame::of_canvas(by_tree, None)), expected, "level {level}");
    }
}

#[test]
fn leaves_and_trees_give_each_texel_the_states_of_its_cells() {
    let cells = state_soup(200, 150, "/2/60", 3).cells;
    for level in 0..10 {
        let request = request(Point::new(-128 << level, -96 << level), level);
        let request = ViewRequest { width: 256, height: 192, ..request };
        let mut expected = BTreeMap::<_, StateMix>::new();
        for (x, y, state) in cells.tree.cells().unwrap() {
            let mix = expected.entry([((x >> level) + 128) as usize, ((y >> level) + 96) as usize]).or_default();
            *mix = mix.with(StateMix::of(state));
        }
        expected.retain(|_, mix| *mix != StateMix::of(1));

        let mut by_leaf = Canvas::new(&request, &Point::default());
        for (x, y, leaf) in cells.tree.leaves().unwrap() {
            by_leaf.add_state_leaf(x, y, &leaf);
        }
        let occupied = Frame::of_cells(&cells.tree.occupied().clone().into(), None, &request);
        assert_eq!(occupied.mixes, []);
        for frame in [Frame::of_canvas(by_leaf, None), Frame::of_cells(&cells, None, &request)] {
            assert_eq!(frame.higher_states(), expected, "level {level}");
            assert_eq!(texels(&frame), texels(&occupied), "level {level}");
        }
    }
}

#[test]
fn one_live_cell_is_found_in_an_envelope_of_2_to_the_200_cells() {
    let side: BigInt = BigInt::from(1) << 100;
    let envelope = StateTree::uniform(Tree::filled(&Rect::new(0, 0, side.clone(), side)), 2);
    let tree = envelope.blended(&StateTree::from_iter([(77, 99, 1)]), Blend::Or);
    let mixes = Frame::of_cells(&tree.into(), None, &request(Point::default(), 95)).higher_states();
    let with_live_cell: Vec<_> = mixes.iter().filter(|(_, mix)| **mix != StateMix::of(2)).collect();
    assert_eq!((mixes.len(), with_live_cell), (32 * 32, vec![(&[0, 0], &StateMix::of(1).with(StateMix::of(2)))]));
}

#[test]
fn a_lone_cell_shows_at_any_level_and_distance() {
    let far = Point::new(BigInt::from(3) << 200, BigInt::from(-5) << 150);
    let cells = Cells::from(Tree::from_iter([(0, 0)]).shifted(&far));
    for level in [0, 3, 70, 199, 900] {
        let frame = Frame::of_cells(&cells, None, &request(far.clone(), level));
        let [((x, y), _)] = Vec::from_iter(texels(&frame))[..] else { panic!("not one texel at level {level}") };
        let offset = &far - &frame.origin;
        assert_eq!(Point::new(x, y), Point::new(offset.x >> level, offset.y >> level));
    }
}

#[test]
fn small_marks_merge_into_their_commonest_kind() {
    let mut canvas = Canvas::new(&request(Point::default(), 4), &Point::default());
    for (column, kind) in (0..).zip([MarkKind::Hit, MarkKind::Miss, MarkKind::Hit]) {
        canvas.mark(Area::new(column * 16, 0, 16, 16), kind);
    }
    canvas.mark(Area::new(320, 0, 160, 160), MarkKind::Miss);
    let merged = Mark { edges: [0.0, 0.0, 16.0, 16.0], kind: MarkKind::Hit, coverage: Some(3.0 / 256.0) };
    let single = Mark { edges: [20.0, 0.0, 30.0, 10.0], kind: MarkKind::Miss, coverage: None };
    assert_eq!(Frame::of_canvas(canvas, None).marks, [merged, single]);
}
