//! Compares the tree operations with the same operations on plain sets.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::{BigInt, BigUint};

use super::*;
use crate::base::geometry::Area;
use crate::base::random::Random;
use crate::testing::{cell_set, cell_states, picture, rule, state_soup};

/// Scattered cells under a random anchor, and the same as a set.
fn scatter(random: &mut Random) -> (Cells, BTreeSet<(i64, i64)>) {
    let reach = 2 << random.below(8);
    let count = random.below(200);
    let mut coordinate = || random.below(2 * reach) as i64 - reach as i64;
    let dx = coordinate();
    let dy = coordinate();
    let set: BTreeSet<_> = (0..count).map(|_| (coordinate(), coordinate())).collect();
    let about_anchor: Cells = set.iter().map(|&(x, y)| (x - dx, y - dy)).collect();
    (about_anchor.moved(&Point::new(dx, dy)), set)
}

#[test]
fn operations_agree_with_sets() {
    let mut random = Random::new(1);
    for _ in 0..200 {
        let (a, set_a) = scatter(&mut random);
        let (b, set_b) = scatter(&mut random);
        assert_eq!(cell_set(&a), set_a);
        assert_eq!(a.population(), set_a.len().into());
        assert_eq!(a, set_a.iter().copied().collect());
        assert_eq!(a == b, set_a == set_b);
        let bounds = set_a.iter().map(|&(x, y)| Area::new(x, y, 1, 1)).reduce(Area::union);
        assert_eq!(a.bounds(), bounds.map(Rect::from));
        assert!(set_a.union(&set_b).all(|&(x, y)| a.state(&Point::new(x, y)) == u8::from(set_a.contains(&(x, y)))));

        assert_eq!(cell_set(&a.blended(&b, Blend::Or)), &set_a | &set_b);
        assert_eq!(cell_set(&a.blended(&b, Blend::And)), &set_a & &set_b);
        assert_eq!(cell_set(&a.blended(&b, Blend::Xor)), &set_a ^ &set_b);
        assert_eq!(cell_set(&a.blended(&b, Blend::Subtract)), &set_a - &set_b);

        let image = |map: fn(i64, i64) -> (i64, i64)| set_a.iter().map(|&(x, y)| map(x, y)).collect::<BTreeSet<_>>();
        assert_eq!(cell_set(&a.mirrored(Mirror::LeftRight)), image(|x, y| (-1 - x, y)));
        assert_eq!(cell_set(&a.mirrored(Mirror::TopBottom)), image(|x, y| (x, -1 - y)));
        assert_eq!(cell_set(&a.mirrored(Mirror::Diagonal)), image(|x, y| (y, x)));

        let mut length = || random.below(80) as i64;
        let area = Area::new(length() - 60, length() - 60, length(), length());
        let (inside, outside) = set_a.iter().partition(|&&(x, y)| area.contains(x, y));
        assert_eq!(cell_set(&a.inside(&area.into())), inside);
        assert_eq!(cell_set(&a.outside(&area.into())), outside);
    }
}

#[test]
fn huge_sets_are_never_expanded() {
    let side: BigInt = (BigInt::from(1) << 100) + 3;
    let rect = Rect::new(-7, 5, side.clone(), side.clone());
    let cells = Cells::filled(&rect);
    assert_eq!(cells.population(), BigUint::try_from(&side * &side).unwrap());
    assert_eq!(cells.bounds(), Some(rect.clone()));
    let offset = Point::new(12345, side);
    assert_eq!(cells.tree.shifted(&offset), Tree::filled(&rect.moved(&offset)).into());
    assert_eq!(cells.tree.leaf_count(), u64::MAX);
    assert!(cells.tree.leaves().is_err());
}

#[test]
fn soups_have_their_size_and_density() {
    let soup = Tree::soup(301, 203, 0.25, 7).unwrap();
    assert_eq!(soup.bounds(), Some(Rect::new(0, 0, 301, 203)));
    assert!((soup.root().population() as f64 / (301.0 * 203.0) - 0.25).abs() < 0.01);
    assert!(Tree::soup(9_999_999, 9_999_999, 0.5, 0).is_err());
}

/// Crowded cells in a few random states under a random anchor, and the same as a map.
fn scatter_states(random: &mut Random) -> (Cells, BTreeMap<(i64, i64), u8>) {
    let states = [1, 2, 255, 1 + random.below(255) as u8];
    let used_states = 1 + random.below(4);
    let mut map = BTreeMap::new();
    for _ in 0..random.below(900) {
        let cell = (random.below(40) as i64 - 20, random.below(40) as i64 - 20);
        map.insert(cell, states[random.below(used_states) as usize]);
    }
    let dx = random.below(50) as i64;
    let about_anchor: StateTree = map.iter().map(|(&(x, y), &state)| (x - dx, y + dx, state)).collect();
    (Cells::from(about_anchor).moved(&Point::new(dx, -dx)), map)
}

#[test]
fn states_agree_with_maps() {
    let mut random = Random::new(2);
    for _ in 0..60 {
        let (a, map_a) = scatter_states(&mut random);
        let (b, map_b) = scatter_states(&mut random);
        assert_eq!(cell_states(&a), map_a);
        assert!(map_a.iter().all(|(&(x, y), &state)| a.state(&Point::new(x, y)) == state));
        assert_eq!(StateTree::new(a.tree.root(), a.tree.level()), a.tree);

        let mut counts = BTreeMap::<u8, BigUint>::new();
        for &state in map_a.values() {
            *counts.entry(state).or_default() += 1u8;
        }
        assert_eq!(a.tree.state_counts(), counts);

        let combined = |combine: fn(u8, u8) -> u8| {
            let mut map = BTreeMap::new();
            for cell in map_a.keys().chain(map_b.keys()) {
                let [own, other] = [&map_a, &map_b].map(|map| map.get(cell).copied().unwrap_or(0));
                map.insert(*cell, combine(own, other));
            }
            map.retain(|_, state| *state != 0);
            map
        };
        let blended = |blend| cell_states(&a.blended(&b, blend));
        assert_eq!(blended(Blend::Or), combined(|own, other| if other != 0 { other } else { own }));
        assert_eq!(blended(Blend::And), combined(|own, other| if other != 0 { own } else { 0 }));
        assert_eq!(blended(Blend::Subtract), combined(|own, other| if other != 0 { 0 } else { own }));
        let toggled = |own, other| match other {
            0 => own,
            _ if other == own => 0,
            _ => other,
        };
        assert_eq!(blended(Blend::Xor), combined(toggled));

        let halved = Cells { tree: a.tree.map_states(|state| state / 2), ..a.clone() };
        assert_eq!(cell_states(&halved), combined(|own, _| own / 2));
        let transposed: BTreeMap<_, _> = map_a.iter().map(|(&(x, y), &state)| ((y, x), state)).collect();
        assert_eq!(cell_states(&a.mirrored(Mirror::Diagonal)), transposed);
    }
}

#[test]
fn a_new_rule_keeps_the_states_that_it_has() {
    let under = |rows, text| Pattern { rule: rule(text), ..picture(rows).into() };
    let marked = under("ABCDEFGH", "LifeSuper");
    assert_eq!(marked.population(), 4u8.into());
    assert!(marked.is_alive(2, 0) && !marked.is_alive(3, 0) && marked.state(3, 0) == 4);
    assert_eq!(marked.clone().with_rule(rule("LifeHistory")).cells, picture("ABCDEFA"));
    assert_eq!(marked.with_rule(Rule::default()).cells, picture("A.A.A.A"));

    let ageing = under("ABCD", "/2/5");
    assert_eq!(ageing.population(), 4u8.into());
    assert_eq!(ageing.with_rule(rule("/2/3")).cells, picture("ABBB"));
}

#[test]
fn joined_leaves_share_their_repeats_and_keep_their_cells() {
    let mut random = Random::new(5);
    // With one kind of leaf every square repeats, and with the most kinds they push each other out of the table.
    for (kinds, most_nodes) in [(1, 1000), (2, 3000), (20_000, 22_000)] {
        let mut leaves = BTreeMap::new();
        for place in 0..128 * 128 {
            let mut leaf = Leaf::EMPTY;
            leaf.0[3] = 1 + random.below(kinds) as u16;
            leaves.insert((place % 128 * 16, place / 128 * 16), leaf);
        }
        let tree = Tree::from_leaves(leaves.iter().map(|(&(x, y), &leaf)| (x, y, leaf)));
        assert_eq!(BTreeMap::from_iter(tree.leaves().unwrap().map(|(x, y, leaf)| ((x, y), *leaf))), leaves);
        let nodes = tree.bytes() / Node::BYTES;
        assert!(nodes < most_nodes, "{nodes} nodes for {kinds} kinds of leaf");
    }
}

#[test]
fn a_change_of_states_shares_all_that_it_leaves_alone() {
    let soup = state_soup(200, 200, "345/34/6", 1).cells.tree;
    // Its three planes of bits could hold higher states, so this is not known to change nothing.
    let capped = soup.map_states(|state| state.min(5));
    assert_eq!(capped.root().to_ref().id(), soup.root().to_ref().id());
    assert_ne!(soup.map_states(|state| state.min(4)), soup);
}
