//! Reading a tree in the store: populations, and the [`Quadtree`] that bounds and views walk.

use std::cell::RefCell;
use std::sync::atomic::Ordering;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::key::{EMPTY, Id, split};
use super::store::{Root, Store};
use crate::pattern::{Leaf, Quadtree};
use crate::platform::arena::prefetch;

pub(super) struct Reader<'a> {
    store: &'a Store,
    root: Root,
    /// Populations too large for the branches' own caches.
    large: RefCell<FxHashMap<Id, BigUint>>,
}

/// A node of the store, or a quadrant of one of its squares.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub id: Id,
    quadrant: Option<u8>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(store: &'a Store, root: Root) -> Self {
        Self { store, root, large: RefCell::default() }
    }

    pub(super) fn population(&self, id: Id) -> BigUint {
        let small = self.small_population(id);
        if small < u32::MAX {
            return small.into();
        }
        if let Some(sum) = self.large.borrow().get(&id) {
            return sum.clone();
        }
        let sum: BigUint = self.store.branch(id).children().into_iter().map(|child| self.population(child)).sum();
        self.large.borrow_mut().insert(id, sum.clone());
        sum
    }

    /// Saturates. Each branch is counted once in its life, so after a step only the new ones cost anything.
    fn small_population(&self, id: Id) -> u32 {
        if id == EMPTY {
            return 0;
        }
        if is_square(id) {
            return self.store.square(id).population();
        }
        let branch = self.store.branch(id);
        let mut sum = branch.population.load(Ordering::Relaxed);
        if sum == 0 {
            for child in branch.children() {
                if is_square(child) { self.store.prefetch_square(child) } else { prefetch(self.store.branch(child)) }
            }
            sum = branch.children().into_iter().fold(0, |sum, child| sum.saturating_add(self.small_population(child)));
            branch.population.store(sum, Ordering::Relaxed);
        }
        sum
    }
}

fn is_square(id: Id) -> bool {
    split(id).0 == 1
}

impl Quadtree for Reader<'_> {
    type Node = Part;

    fn root(&self) -> (Part, u32) {
        (Part { id: self.root.id, quadrant: None }, self.root.level)
    }

    fn id(&self, node: Part) -> usize {
        if node.id == EMPTY { 0 } else { (split(node.id).1 << 2) + usize::from(node.quadrant.unwrap_or(0)) }
    }

    fn children(&self, node: Part) -> [Part; 4] {
        if !is_square(node.id) {
            return self.store.branch(node.id).children().map(|id| Part { id, quadrant: None });
        }
        let square = self.store.square(node.id);
        [0, 1, 2, 3].map(|quadrant| Part {
            id: if square.quadrant(quadrant.into()).is_empty() { EMPTY } else { node.id },
            quadrant: Some(quadrant),
        })
    }

    fn leaf(&self, node: Part) -> Leaf {
        self.store.square(node.id).quadrant(node.quadrant.unwrap_or(0).into())
    }

    fn density(&self, node: Part, level: u32) -> f32 {
        let (count, dropped_bits) =
            match node.quadrant.map_or_else(|| self.small_population(node.id), |_| self.leaf(node).population()) {
                u32::MAX => {
                    let population = self.population(node.id);
                    let dropped_bits = population.bits() - 32;
                    ((population >> dropped_bits).to_u32().unwrap_or(u32::MAX), dropped_bits as i32)
                }
                count => (count, 0),
            };
        let density = (f64::from(count) * 2f64.powi(dropped_bits - 2 * level as i32)) as f32;
        if count == 0 { 0.0 } else { density.max(f32::MIN_POSITIVE) }
    }
}
