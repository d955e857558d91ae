//! Counting what is below a node, visiting each shared node only once. The tables are keyed by [`Node::id`].

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::leaf::Leaf;
use super::node::Node;

/// The live cells, even where the node's own count has saturated.
pub(super) fn population(node: &Node, memo: &mut FxHashMap<usize, BigUint>) -> BigUint {
    if node.population() < u64::MAX {
        return node.population().into();
    }
    if let Some(sum) = memo.get(&node.id()) {
        return sum.clone();
    }
    let mut sum = BigUint::ZERO;
    for child in node.children() {
        sum += population(child, memo);
    }
    memo.insert(node.id(), sum.clone());
    sum
}

/// The occupied leaves, each as often as it appears, up to `u64::MAX`.
pub(super) fn leaves(node: &Node, level: u32, memo: &mut FxHashMap<usize, u64>) -> u64 {
    if node.is_empty() {
        return 0;
    }
    if level == Leaf::LEVEL {
        return 1;
    }
    if let Some(&sum) = memo.get(&node.id()) {
        return sum;
    }
    let mut sum = 0u64;
    for child in node.children() {
        sum = sum.saturating_add(leaves(child, level - 1, memo));
    }
    if node.is_shared() {
        memo.insert(node.id(), sum);
    }
    sum
}

/// The nodes in memory, apart from those that have been counted already.
pub(super) fn distinct_nodes(node: &Node, counted: &mut FxHashSet<usize>) -> u64 {
    if node.is_empty() {
        return 0;
    }
    if node.is_shared() {
        let is_new = counted.insert(node.id());
        if !is_new {
            return 0;
        }
    }
    let mut sum = 1;
    for child in node.children() {
        sum += distinct_nodes(child, counted);
    }
    sum
}
