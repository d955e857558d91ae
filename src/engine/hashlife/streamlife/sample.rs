//! A quick look at whether a pattern is of the kind that `streamlife` is for.

use std::ops::Range;

use super::ships::{AXES, PERIOD, RowsAfter, SquareRows, moving_cells};
use crate::base::random::Random;
use crate::engine::hashlife::bit_leaf::BitSquare;
use crate::engine::interface::Setup;
use crate::kernel::Kernel;
use crate::pattern::{Leaf, Node, Tree};

const SAMPLES: u32 = 48;
/// With fewer cells, HashLife has few offsets to meet.
const LEAST_POPULATION: u64 = 1000;
/// Of all the cells, for each of two opposite directions.
const LEAST_SHARE: f64 = 0.1;
/// The rows and columns of a sample that are counted.
const SAMPLED: Range<usize> = 16..32;

/// Whether many of the cells are ships that go one way, and many are ships that go the opposite way.
pub(in crate::engine::hashlife) fn has_opposite_streams(setup: Setup<'_>) -> bool {
    let tree = setup.tree.occupied();
    let Some(rule) = setup.rule.two_state() else { return false };
    if tree.root().population() < LEAST_POPULATION {
        return false;
    }
    let mut kernel = Kernel::new(rule, setup.options.simd);
    let mut random = Random::new(0);
    let mut shares = [[0.0; 2]; AXES.len()];
    for _ in 0..SAMPLES {
        let quadrants = random_square(tree, &mut random);
        let [start, later] =
            [0, PERIOD].map(|generations| kernel.run(RowsAfter { quadrants: quadrants.each_ref(), generations }));
        let cells = sampled_population(&later).max(1.0);
        for (shares, (dx, dy)) in shares.iter_mut().zip(AXES) {
            for (share, sense) in shares.iter_mut().zip([1, -1]) {
                let ships = moving_cells(&start, &later, sense * dx, sense * dy);
                *share += sampled_population(&ships) / cells / f64::from(SAMPLES);
            }
        }
    }
    shares.iter().any(|&[forward, backward]| forward.min(backward) >= LEAST_SHARE)
}

/// 64x64 cells with a random cell's leaf at [`SAMPLED`], and the eight leaves around it.
fn random_square(tree: &Tree, random: &mut Random) -> [BitSquare; 4] {
    static EMPTY: Node = Node::EMPTY;
    let mut around = [[&EMPTY; 4]; 4];
    around[1][1] = tree.root();
    for _ in Leaf::LEVEL..tree.level() {
        let quadrant = random_quadrant(around[1][1], random);
        let parents = around;
        for (y, row) in (1 + quadrant / 2..).zip(&mut around[..3]) {
            for (x, node) in (1 + quadrant % 2..).zip(&mut row[..3]) {
                *node = &parents[y / 2][x / 2].children()[y % 2 * 2 + x % 2];
            }
        }
    }
    [(0, 0), (2, 0), (0, 2), (2, 2)].map(|(x, y)| {
        BitSquare::from_quadrants([around[y][x], around[y][x + 1], around[y + 1][x], around[y + 1][x + 1]])
    })
}

/// Each of the node's cells is as likely as any other to be in it.
fn random_quadrant(node: &Node, random: &mut Random) -> usize {
    let mut cell = random.bits() % node.population();
    for (quadrant, child) in node.children()[..3].iter().enumerate() {
        if cell < child.population() {
            return quadrant;
        }
        cell -= child.population();
    }
    3
}

fn sampled_population(rows: &SquareRows) -> f64 {
    rows[SAMPLED].iter().map(|row| ((row >> SAMPLED.start) as u16).count_ones()).sum::<u32>().into()
}
