//! Taking ash apart into objects.

use std::collections::BTreeSet;

use super::*;
use crate::base::geometry::Rect;
use crate::testing::{cell_set, reference, soup};

#[test]
fn the_acorn_leaves_its_published_census() {
    let identity = identified(&builtin("acorn"));
    assert_eq!(identity.verdict, Verdict::Settles { lifespan: 5206 });
    assert_eq!(
        counts(&identity),
        "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango"
    );
}

#[test]
fn pseudo_objects_are_split_and_objects_that_need_each_other_are_not() {
    for (rows, census) in [
        ("oo.oo oo.oo", "2 block"),
        ("..ooo.. ....... o.....o o.....o o.....o ....... ..ooo..", "4 blinker"),
        ("..oo ..oo .... oooo o..o", "1 block on table"),
        ("oo.. o..o ..oo", "1 aircraft carrier"),
        ("oo.. o... ...o ..oo", "1 beacon"),
        // Blocks in a square: each pair alone would be stable, and so is the whole.
        ("oo.oo oo.oo ..... oo.oo oo.oo", "4 block"),
    ] {
        assert_eq!(counts(&identified(&picture(rows).into())), census, "{rows}");
    }
    assert_eq!(counts(&identified(&builtin("pulsar"))), "1 pulsar");
    assert_eq!(counts(&identified(&builtin("queen-bee-shuttle"))), "1 queen bee shuttle");
}

#[test]
fn pseudo_still_lifes_that_cannot_be_cut_in_two_are_split() {
    // Gabriel Nivasch's, of five and four still lifes, which must be put in at least three and four groups.
    let triple = "......oo ..o.o..o .o.oo.o. .o....oo oo.oo... ...oo.oo oo....o. .o.oo.o. o..o.o.. oo......";
    let quad = "........oo ...oo.o..o ...o.oo.o ........oo ...o.oo...o .ooo.oo.oo o.......o .ooo.oo.o ...o.o.o";
    assert_eq!([triple, quad].map(|rows| identified(&picture(rows).into()).census.unwrap().total()), [5, 4]);
}

#[test]
fn a_ship_keeps_the_sparks_that_trail_behind_it() {
    for phase in [0, 40, 80] {
        let ship = reference(&builtin("cordership"), phase);
        assert_eq!(counts(&identified(&ship)), "1 two-engine Cordership");
        let identity = identified(&scene(&[(ship.cells, 0, 0), (picture(BLOCK), 200, -200)]));
        assert_eq!(identity.verdict, Verdict::Settles { lifespan: 0 });
        assert_eq!(counts(&identity), "1 two-engine Cordership, 1 block");
    }
}

#[test]
fn the_places_of_a_census_cover_every_cell_at_any_later_generation() {
    for seed in 0..6 {
        let mut pattern = soup(16, 16, "B3/S23", seed);
        pattern.cells = pattern.cells.moved(&Point::new(1000, -77));
        let identity = identified(&pattern);
        let census = identity.census.as_ref().unwrap();
        let settled = identity.settled_at().unwrap();
        let mut universe = crate::Universe::new(&pattern).unwrap();
        for generations in [settled, 1001u32.into()] {
            universe.advance(generations).unwrap();
            let cells = universe.pattern().unwrap().cells;
            let places: Vec<Rect> =
                census.rows.iter().flat_map(|row| census.places(row, universe.generation())).collect();
            assert_eq!(places.len(), census.total());
            assert!(places.iter().all(|place| !cells.inside(place).is_empty()));
            let covered: BTreeSet<_> = places.iter().flat_map(|place| cell_set(&cells.inside(place))).collect();
            assert_eq!(covered, cell_set(&cells), "seed {seed}");
        }
    }
}
