//! Compares the tree operations with the same operations on plain sets.

use std::collections::BTreeSet;

use num_bigint::{BigInt, BigUint};

use super::*;
use crate::base::geometry::Area;
use crate::base::random::Random;
use crate::testing::cell_set;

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
        assert!(set_a.union(&set_b).all(|&(x, y)| a.is_alive(&Point::new(x, y)) == set_a.contains(&(x, y))));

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
    assert_eq!(cells.tree.shifted(&offset), Tree::filled(&rect.moved(&offset)));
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
