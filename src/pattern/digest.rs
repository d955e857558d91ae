//! A hash of cells that does not depend on how their tree is anchored, in time proportional to its distinct nodes.
//!
//! It is the sum of `A^x B^y` over the cells, modulo a prime. Moving cells only multiplies it, so a node's digest
//! follows from its children's.

use num_bigint::BigInt;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::leaf::Leaf;
use super::node::Node;
use super::tree::Tree;

const PRIME: u64 = (1 << 61) - 1;
/// Arbitrary numbers below the prime: `A`, `B`, and the factor between one bit plane and the next.
const ACROSS: u64 = 0x1e37_79b9_7f4a_7c15;
const DOWN: u64 = 0x1f58_476d_1ce4_e5b9;
const PLANE: u64 = 0x14d0_49bb_1331_11eb;

pub(super) fn digest(cells: &Cells) -> u64 {
    let mut sum = 0;
    for plane in cells.tree.planes() {
        let half = BigInt::from(1) << (plane.level() - 1);
        let corner = product(power(ACROSS, &(&cells.anchor.x - &half)), power(DOWN, &(&cells.anchor.y - &half)));
        sum = (product(sum, PLANE) + product(corner, digest_from_corner(plane))) % PRIME;
    }
    sum
}

/// With positions measured from the root's top left cell.
fn digest_from_corner(tree: &Tree) -> u64 {
    let mut steps = vec![[ACROSS, DOWN]];
    for level in 0..tree.level() as usize {
        steps.push(steps[level].map(|step| product(step, step)));
    }
    let mut in_leaf = [[1, 1]; Leaf::SIDE as usize];
    for offset in 1..in_leaf.len() {
        let [across, down] = in_leaf[offset - 1];
        in_leaf[offset] = [product(across, ACROSS), product(down, DOWN)];
    }
    NodeDigests { steps, in_leaf, memo: FxHashMap::default() }.of(tree.root(), tree.level())
}

struct NodeDigests {
    /// For each level, the factors for moving across and down by the side of such a node.
    steps: Vec<[u64; 2]>,
    /// The factors for each column and row of a leaf.
    in_leaf: [[u64; 2]; Leaf::SIDE as usize],
    /// By [`Node::id`].
    memo: FxHashMap<usize, u64>,
}

impl NodeDigests {
    fn of(&mut self, node: &Node, level: u32) -> u64 {
        if node.is_empty() {
            return 0;
        }
        if let Some(&sum) = self.memo.get(&node.id()) {
            return sum;
        }
        let mut sum = 0;
        if level == Leaf::LEVEL {
            for (x, y) in node.leaf().cells() {
                sum = (sum + product(self.in_leaf[x as usize][0], self.in_leaf[y as usize][1])) % PRIME;
            }
        } else {
            let [across, down] = self.steps[level as usize - 1];
            for (child, factor) in node.children().iter().zip([1, across, down, product(across, down)]) {
                sum = (sum + product(factor, self.of(child, level - 1))) % PRIME;
            }
        }
        if node.is_shared() {
            self.memo.insert(node.id(), sum);
        }
        sum
    }
}

fn product(a: u64, b: u64) -> u64 {
    let wide = u128::from(a) * u128::from(b);
    // 2^61 is 1 modulo the prime.
    ((wide as u64 & PRIME) + (wide >> 61) as u64) % PRIME
}

/// Powers repeat after one less than the prime, which gives a negative exponent its meaning.
fn power(mut base: u64, exponent: &BigInt) -> u64 {
    let mut exponent = exponent.mod_floor(&(PRIME - 1).into()).iter_u64_digits().next().unwrap_or(0);
    let mut result = 1;
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = product(result, base);
        }
        base = product(base, base);
        exponent >>= 1;
    }
    result
}
