//! What is particular to the classic engines. `engine::conformance` checks their cells.

use std::collections::BTreeSet;

use super::position::AROUND;
use crate::base::error::ErrorKind;
use crate::base::geometry::{Point, Rect};
use crate::engine::conformance::{stopped, view_about};
use crate::engine::fast_tests::figure;
use crate::engine::{Figure, Options, Universe};
use crate::pattern::{Blend, Cells, Pattern};
use crate::testing::{assert_same_cells, cell_set, picture, reference, soup};
use crate::view::{MarkKind, ViewRequest};

const FINITE: [&str; 2] = ["single-array", "neighbor-tracking"];

fn start(pattern: &Pattern, engine: &str, options: &Options) -> Universe {
    let mut universe = Universe::with_engine(pattern, engine, options).unwrap();
    universe.set_overlay(true);
    universe
}

fn chunks_of(side: u32) -> Options {
    Options { chunk: Some(side), ..Options::default() }
}

fn board_of(width: u64, height: u64) -> Options {
    Options { board: Some((width, height)), ..Options::default() }
}

/// Pictures with their top left cells at the given places.
fn scene(parts: &[(&str, i64, i64)]) -> Pattern {
    let placed = parts.iter().map(|&(rows, x, y)| picture(rows).moved(&Point::new(x, y)));
    Cells::from(placed.fold(Cells::default(), |all, part| all.blended(&part, Blend::Or)).tree_at(&Point::default()))
        .into()
}

/// The left, top, right and bottom of each mark of a kind near the origin, in cells.
fn marks(universe: &mut Universe, kind: MarkKind) -> BTreeSet<[i64; 4]> {
    let frame = universe.view(&view_about(&Point::default(), 0)).unwrap();
    let origin = [&frame.origin.x, &frame.origin.y].map(|cell| i64::try_from(cell).unwrap());
    let of_kind = frame.marks.iter().filter(|mark| mark.kind == kind);
    of_kind.map(|mark| std::array::from_fn(|n| mark.edges[n] as i64 + origin[n % 2])).collect()
}

fn corners(universe: &mut Universe, kind: MarkKind) -> Vec<(i64, i64)> {
    marks(universe, kind).into_iter().map(|[left, top, ..]| (left, top)).collect()
}

#[test]
fn the_examined_cells_are_the_live_ones_and_their_neighbours_once_each() {
    for (engine, searches, count) in [("cell-list", "comparisons", 9), ("hash-map", "lookups", 72)] {
        let mut universe = start(&picture("ooo").into(), engine, &Options::default());
        universe.advance(1u8).unwrap();
        let around_the_row: Vec<_> = (-1..=3).flat_map(|x| (-1..=1).map(move |y| (x, y))).collect();
        assert_eq!(corners(&mut universe, MarkKind::Examined), around_the_row);
        assert_eq!(figure(&universe, "cells examined"), Figure::Count(15));
        assert_eq!(figure(&universe, searches), Figure::Count(count));

        universe.set_overlay(false);
        universe.advance(1u8).unwrap();
        assert_eq!(corners(&mut universe, MarkKind::Examined), [], "nothing is recorded with the overlay off");
    }
}

#[test]
fn chunks_are_made_as_a_glider_reaches_them_and_dropped_behind_it() {
    let mut universe = start(&scene(&[(".o. ..o ooo", 2, 2)]), "dynamic-array", &chunks_of(10));
    assert_eq!(marks(&mut universe, MarkKind::Chunk), [[0, 0, 10, 10]].into());
    universe.advance(24u8).unwrap();
    assert_eq!(corners(&mut universe, MarkKind::Chunk), [(0, 0), (0, 10), (10, 0), (10, 10)]);
    universe.advance(16u8).unwrap();
    assert_eq!(corners(&mut universe, MarkKind::Chunk), [(10, 10)]);
    assert_eq!(figure(&universe, "chunks"), Figure::Count(1));
}

#[test]
fn the_memo_misses_what_is_new_and_hits_what_it_has_met() {
    let block = "oo oo";
    let blinker = "ooo";
    let pattern = scene(&[(block, -7, 3), (block, 13, 3), (blinker, 33, 4)]);
    let mut universe = start(&pattern, "chunk-memo", &chunks_of(10));
    // The second block is the first again. The blinker has two phases to learn.
    let first = (-10, 0);
    let second = (10, 0);
    let third = (30, 0);
    let steps: [(&[_], &[_], u64); 3] =
        [(&[second], &[first, third], 2), (&[first, second], &[third], 3), (&[first, second, third], &[], 3)];
    for (hits, misses, entries) in steps {
        universe.advance(1u8).unwrap();
        assert_eq!(corners(&mut universe, MarkKind::Hit), hits);
        assert_eq!(corners(&mut universe, MarkKind::Miss), misses);
        assert_eq!(figure(&universe, "hit rate"), Figure::share(hits.len() as u64, 3));
        assert_eq!(figure(&universe, "memo entries"), Figure::Count(entries));
    }

    // The memo outlives an edit. A cell in the border makes a miss of the same chunk.
    universe.load(&scene(&[(block, -7, 3), (block, 13, 3), ("o", 20, 8)])).unwrap();
    universe.advance(1u8).unwrap();
    assert_eq!(corners(&mut universe, MarkKind::Hit), [first]);
    assert_eq!(corners(&mut universe, MarkKind::Miss), [second, (20, 0)]);
}

#[test]
fn a_full_memo_forgets_and_stays_exact() {
    let pattern = soup(40, 40, "B3/S23", 1);
    let budget = 100_000;
    let mut universe = start(&pattern, "chunk-memo", &chunks_of(8).with_memory(budget));
    let mut misses = 0;
    for _ in 0..60 {
        universe.advance(1u8).unwrap();
        misses += marks(&mut universe, MarkKind::Miss).len() as u64;
        assert!(universe.stats().memory <= budget);
    }
    let Figure::Count(entries) = figure(&universe, "memo entries") else { panic!("not a count") };
    assert!((1..misses / 4).contains(&entries), "{entries} entries after {misses} misses");
    assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, 60).cells, "with a full memo");
}

#[test]
fn the_counts_shown_are_those_of_the_generation_shown_even_in_mid_step() {
    let mut universe = start(&soup(20, 250, "B3/S23", 1), "neighbor-tracking", &board_of(400, 260));
    while *universe.generation() < 2u8.into() {
        universe.advance_toward(&2u8.into(), &stopped()).unwrap();
        let live = cell_set(&universe.pattern().unwrap().cells);
        let neighbors = |(x, y): (i64, i64)| {
            AROUND.iter().filter(|&&(dx, dy)| (dx, dy) != (0, 0) && live.contains(&(x + dx, y + dy))).count()
        };
        for count in [1, 3, 6] {
            let in_view = (-20..20).flat_map(|x| (-128..130).map(move |y| (x, y)));
            let expected: Vec<_> = in_view.filter(|&cell| neighbors(cell) == count).collect();
            assert_eq!(corners(&mut universe, MarkKind::Count(count as u8)), expected);
        }
    }
    let far_out = ViewRequest { texel_pixels: 2.0, ..view_about(&Point::default(), 0) };
    assert!(universe.view(&far_out).unwrap().marks.iter().all(|mark| mark.kind == MarkKind::BoardEdge));
}

#[test]
fn a_long_generation_is_paused_in_the_middle() {
    for (engine, side) in [
        ("cell-list", 40),
        ("hash-map", 60),
        ("single-array", 800),
        ("dynamic-array", 800),
        ("neighbor-tracking", 800),
        ("chunk-memo", 800),
    ] {
        let pattern = soup(side, side, "B3/S23", 1);
        let mut paused = start(&pattern, engine, &chunks_of(50));
        let mut whole = start(&pattern, engine, &chunks_of(50));
        let mut pauses = 0;
        while *paused.generation() == 0u8.into() {
            pauses += 1;
            paused.advance_toward(&1u8.into(), &stopped()).unwrap();
        }
        assert!(pauses > 2, "{engine} paused {pauses} times");
        whole.advance(1u8).unwrap();
        assert_same_cells(&paused.pattern().unwrap().cells, &whole.pattern().unwrap().cells, engine);
    }
}

#[test]
fn the_edge_is_reported_at_the_first_generation_that_differs_from_the_plane() {
    for (engine, seed) in FINITE.into_iter().flat_map(|engine| (0..12).map(move |seed| (engine, seed))) {
        let mut on_the_plane = Pattern { generation: 100u8.into(), ..soup(8, 8, "B36/S23", seed) };
        let mut universe = start(&on_the_plane, engine, &board_of(8 + seed % 3 * 3, 8 + seed % 4 * 2));
        let mut first_difference = None;
        for _ in 0..30 {
            universe.advance(1u8).unwrap();
            on_the_plane = reference(&on_the_plane, 1);
            if universe.pattern().unwrap().cells != on_the_plane.cells {
                first_difference.get_or_insert(on_the_plane.generation.clone());
            }
            assert_eq!(universe.clipped_at(), first_difference, "{engine}, seed {seed}");
        }
    }
    // Touching the edge is harmless in itself.
    let mut universe = start(&picture("oo oo").into(), "single-array", &board_of(2, 2));
    universe.advance(5u8).unwrap();
    assert_eq!(universe.clipped_at(), None);
}

#[test]
fn a_board_lies_about_the_pattern_stays_for_an_edit_and_grows_to_hold_one() {
    for engine in FINITE {
        let mut universe = start(&scene(&[("oo oo", 10, 20)]), engine, &Options::default());
        assert_eq!(marks(&mut universe, MarkKind::BoardEdge), [[-239, -229, 261, 271]].into());

        let mut universe = start(&scene(&[("oo oo", 0, 0)]), engine, &board_of(20, 10));
        let mut board_after = |edited: Pattern| {
            universe.load(&edited).unwrap();
            assert_same_cells(&universe.pattern().unwrap().cells, &edited.cells, engine);
            Vec::from_iter(marks(&mut universe, MarkKind::BoardEdge))
        };
        assert_eq!(board_after(scene(&[("o", 10, 5)])), [[-9, -4, 11, 6]]);
        assert_eq!(board_after(Pattern::default()), [[-9, -4, 11, 6]]);
        assert_eq!(board_after(scene(&[("o", 0, 0), ("o", 11, 0)])), [[-9, -4, 28, 6]]);
        assert_eq!(board_after(scene(&[("oo oo", 100, 100)])), [[91, 96, 111, 106]]);

        let mut universe = start(&scene(&[("o", 0, 0), ("o", 99, 1)]), engine, &board_of(20, 10));
        assert_eq!(marks(&mut universe, MarkKind::BoardEdge), [[-16, -4, 116, 6]].into());
    }
}

#[test]
fn a_board_past_the_budget_is_refused_and_the_old_cells_stay() {
    for engine in FINITE {
        let block = Pattern::from(picture("oo oo"));
        let refusal = Universe::with_engine(&block, engine, &board_of(u64::MAX, u64::MAX)).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::OutOfMemory);

        let mut universe = start(&block, engine, &Options::default().with_memory(1 << 20));
        let refusal = universe.load(&scene(&[("o", 0, 0), ("o", 5000, 5000)])).unwrap_err();
        assert!(refusal.to_string().contains("a board of 5,513 x 5,513"), "{refusal}");
        assert_eq!(universe.bounds().unwrap(), Some(Rect::new(0, 0, 2, 2)));
    }
}
