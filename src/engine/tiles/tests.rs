use num_bigint::BigUint;

use super::TILE_BYTES;
use crate::engine::fast_tests::{check, every_path, figure, start};
use crate::engine::{Options, Universe};
use crate::error::ErrorKind;
use crate::geometry::{Point, Rect};
use crate::pattern::{Blend, Cells, Pattern, Tree};
use crate::testing::{assert_same_cells, picture, reference, soup};

#[test]
fn soups_follow_the_reference_with_mixed_steps() {
    for seed in 0..3 {
        check(&soup(70, 60, "B3/S23", seed), "tiles", &every_path(&[1]), &[1, 8, 3, 64, 2, 4, 7, 1, 1, 160, 5, 16]);
    }
}

#[test]
fn every_thread_count_follows_the_reference() {
    // Small soups on the corners of enough tiles for the rounds to be parallel.
    let corners = (-9..9).flat_map(|column| (-9..9).map(move |row| (column * 48 - 3, row * 48 - 3)));
    let cells = corners.zip(0..).flat_map(|((left, top), seed)| {
        let cells: Vec<_> = Tree::soup(6, 6, 0.5, seed).unwrap().cells().unwrap().collect();
        cells.into_iter().map(move |(x, y)| (left + x, top + y))
    });
    check(&Cells::from_iter(cells).into(), "tiles", &every_path(&[1, 2, 3, 8]), &[8, 24, 3, 17]);
}

#[test]
fn oscillators_asleep_at_a_seam_wake_for_another_stride() {
    for offset in 44..50 {
        let blinkers = picture("ooo").blended(&picture("o o o").moved(&Point::new(-47, 9)), Blend::Or);
        let pattern = Cells::from(blinkers.tree_at(&Point::new(-offset, -offset))).into();
        check(&pattern, "tiles", &[Options::default()], &[64, 1, 64, 3, 2, 2, 6, 5, 5, 80]);
    }
}

#[test]
fn settled_tiles_sleep_and_empty_ones_are_freed() {
    let mut blinker = start(&picture("ooo").into(), "tiles", &Options::default());
    blinker.advance((BigUint::from(1u8) << 100) + 1u8).unwrap();
    assert_eq!(blinker.bounds().unwrap(), Some(Rect::new(1, -1, 1, 3)));
    blinker.advance(16u8).unwrap();
    assert_eq!(figure(&blinker, "awake"), 0);

    let mut glider = start(&picture(".o. ..o ooo").into(), "tiles", &Options::default());
    glider.advance(100_000u32).unwrap();
    assert!(figure(&glider, "tiles") < 40, "{} tiles", figure(&glider, "tiles"));
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let pattern = soup(30, 30, "B2/S", 1);
    let mut universe = start(&pattern, "tiles", &Options::default().with_memory(9 * TILE_BYTES));
    for _ in 0..2 {
        assert_eq!(universe.advance(1000u32).unwrap_err().kind(), ErrorKind::OutOfMemory);
        let expected = reference(&pattern, universe.generation().try_into().unwrap());
        assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, "out of memory");
    }
    let huge = Pattern::from(Cells::filled(&Rect::new(0, 0, 1 << 20, 1 << 20)));
    assert!(Universe::with_engine(&huge, "tiles", &Options::default()).unwrap_err().to_string().contains("hashlife"));
}
