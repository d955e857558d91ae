//! The Python package's tests go through most of this API too, with many more cases.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::time::Duration;

use num_bigint::BigInt;
use rustc_hash::FxBuildHasher;

use crate::testing::{cell_states, rule, state_soup};
use crate::{
    Blend, Control, ErrorKind, Identifier, Options, Pattern, PatternReader, Rect, SoupHaul, SoupSearch, Universe,
};

fn load(name: &str) -> Pattern {
    PatternReader::default().load(name).unwrap().pattern
}

fn far(log2: u32) -> BigInt {
    BigInt::from(1) << log2
}

#[test]
fn cells_and_arrays_come_back_as_they_went_in() {
    for rule in ["B3/S23", "345/2/200", "LifeSuper"] {
        let soup = state_soup(37, 21, rule, 3).shifted(far(90), -5).unwrap();
        assert_eq!(Pattern::from_cells(soup.cells().unwrap(), soup.rule()).unwrap(), soup);

        let rect = soup.bounds().unwrap();
        let array = soup.to_array(&rect).unwrap();
        let rebuilt = Pattern::from_array(&array, rect.width.clone().try_into().unwrap(), soup.rule()).unwrap();
        assert_eq!(rebuilt.shifted(rect.left, rect.top).unwrap(), soup);
    }
}

#[test]
fn each_matrix_moves_each_cell_as_it_says() {
    let soup = state_soup(20, 9, "345/2/4", 1).shifted(3, -7).unwrap();
    for [a, b, c, d] in
        [[1, 0, 0, -1], [-1, 0, 0, 1], [-1, 0, 0, -1], [0, 1, 1, 0], [0, -1, 1, 0], [0, 1, -1, 0], [0, -1, -1, 0]]
    {
        let image = |x: i64, y: i64| (i64::from(a) * x + i64::from(b) * y, i64::from(c) * x + i64::from(d) * y);
        let expected: BTreeMap<_, _> =
            cell_states(&soup.cells).into_iter().map(|((x, y), state)| (image(x, y), state)).collect();
        assert_eq!(cell_states(&soup.transformed([[a, b], [c, d]]).unwrap().cells), expected);
    }
    assert_eq!(soup.transformed([[1, 1], [0, 1]]).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn equal_patterns_hash_alike_however_their_trees_are_anchored() {
    let hash = |pattern: &Pattern| FxBuildHasher.hash_one(pattern);
    let soup = state_soup(40, 40, "345/2/4", 2).shifted(-far(70), 13).unwrap();
    let rebuilt = Pattern::from_cells(soup.cells().unwrap(), soup.rule()).unwrap();
    assert_ne!(rebuilt.cells.anchor, soup.cells.anchor);
    assert_eq!(hash(&rebuilt), hash(&soup));
    assert_ne!(hash(&soup.shifted(1, 0).unwrap()), hash(&soup));
}

#[test]
fn parts_are_found_however_far_apart_they_are() {
    let block = load("block");
    let places = [(BigInt::ZERO, -far(300)), (far(100), BigInt::ZERO), (far(100) + 3, BigInt::ZERO)];
    let mut blocks = Pattern::default();
    for (x, y) in places.clone() {
        blocks = blocks.blended(&block.shifted(x, y).unwrap(), Blend::Or).unwrap();
    }
    let control = Control::default();
    assert_eq!(blocks.find(&block, 1, &control).unwrap(), places);
    assert_eq!(blocks.find(&block, 2, &control).unwrap(), places[..1]);
    assert_eq!([1, 2].map(|distance| blocks.components(distance, &control).unwrap().len()), [3, 2]);
}

#[test]
fn what_cannot_be_made_is_refused() {
    let life = rule("B3/S23");
    assert_eq!(Pattern::from_cells([(0, 0, 2)], &life).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(Pattern::from_array(&[1, 1, 1], 2, &life).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(Pattern::from_array(&[1], 0, &life).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(load("block").shifted(far(2000), 0).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(load("block").to_array(&Rect::new(0, 0, far(32), far(32))).unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn a_glider_that_has_flown_far_fits_any_engine() {
    let mut universe = Universe::new(&load("glider")).unwrap();
    universe.advance(1u128 << 102).unwrap();
    let mut in_tiles = Universe::with_engine(&universe.pattern().unwrap(), "tiles", &Options::default()).unwrap();
    in_tiles.advance(4u8).unwrap();
    assert_eq!(in_tiles.pattern().unwrap(), load("glider").shifted(far(100) + 1, far(100) + 1).unwrap());
}

#[test]
fn a_stopped_universe_carries_on() {
    let mut universe = Universe::new(&load("soup:300x300")).unwrap();
    let stopped = universe.advance_to(&(1u64 << 60).into(), &Control::default().within(Duration::ZERO));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);

    let target = universe.generation() + 10u8;
    universe.advance_to(&target, &Control::default()).unwrap();
    let mut unbroken = Universe::new(&load("soup:300x300")).unwrap();
    unbroken.advance(target).unwrap();
    assert_eq!(universe.pattern().unwrap(), unbroken.pattern().unwrap());
}

#[test]
fn an_identification_has_the_published_figures() {
    let mut identifier = Identifier::default();
    let mut identify = |name| identifier.identify(&load(name), &Control::default()).unwrap();
    assert_eq!((identify("lwss").motion(), identify("lwss").apgcode()), (Some((4, -2, 0)), Some("xq4_6frc")));
    let heptomino = identify("b-heptomino");
    assert_eq!((heptomino.lifespan(), heptomino.to_string().as_str()), (Some(148), "Settles at generation 148"));
    assert_eq!(heptomino.census().unwrap(), [("xs4_33", 3), ("xq4_153", 2), ("xs6_356", 1)]);
}

#[test]
fn a_remembered_answer_counts_from_the_generation_that_is_asked_about() {
    let mut identifier = Identifier::default();
    let mut summary = |pattern: Pattern| identifier.identify(&pattern, &Control::default()).unwrap().to_string();
    assert_eq!(summary(load("diehard")), "Dies at generation 130");
    assert_eq!(
        summary(load("diehard").shifted(5, 9).unwrap().with_generation(100u8).unwrap()),
        "Dies at generation 230"
    );
    identifier.set_max_generations(100);
    assert_eq!(identifier.identify(&load("diehard"), &Control::default()).unwrap().lifespan(), None);
}

#[test]
fn hauls_of_two_ranges_add_up_to_the_whole() {
    let search = SoupSearch::new(&rule("B3/S23"), "C1", Some("lifescope_a")).unwrap();
    let haul_of = |soups| {
        let mut haul = search.empty_haul();
        search.run(soups, &mut haul, &Options::default(), &Control::default(), |_| {}).unwrap();
        haul
    };
    let mut sum = SoupHaul::read(haul_of(0..20).to_text().as_bytes()).unwrap();
    assert_eq!(sum.soups(), 20);
    sum.add(&haul_of(20..50)).unwrap();
    assert_eq!(sum, haul_of(0..50));
    assert_eq!(sum.add(&haul_of(49..51)).unwrap_err().kind(), ErrorKind::Invalid);
}
