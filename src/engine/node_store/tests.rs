//! The store by itself, with a leaf that is not HashLife's. Its races are tested in `tests/loom`.

use super::leaves::{LeafClaim, LeafPool};
use super::{LeafCells, Maintenance, NodeId, NodeStore, ResultStep, Survivors};

/// 8x8 cells of a byte each.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Zeroable)]
struct ByteLeaf([[u64; 2]; 4]);

impl LeafCells for ByteLeaf {
    fn word_pairs(&self) -> &[[u64; 2]] {
        &self.0
    }
}

type ByteStore = NodeStore<ByteLeaf>;

fn leaf(number: u64) -> ByteLeaf {
    ByteLeaf([[0, 0], [0, 0], [0, 0], [0, number]])
}

/// A tree of 4^`depth` leaves, numbered from `first`.
fn build(store: &mut ByteStore, first: u64, depth: u32) -> NodeId {
    if depth == 0 {
        return store.intern_or_grow(&leaf(first)).unwrap();
    }
    let quarter = 4u64.pow(depth - 1);
    let children = [0, 1, 2, 3].map(|child| build(store, first + child * quarter, depth - 1));
    store.intern_or_grow(&children).unwrap()
}

fn assert_tree(store: &ByteStore, id: NodeId, first: u64, depth: u32) {
    if depth == 0 {
        assert_eq!(*store.nodes().leaf(id), leaf(first));
        return;
    }
    for (place, child) in (0..).zip(store.nodes().branch(id).children()) {
        assert_tree(store, child, first + place * 4u64.pow(depth - 1), depth - 1);
    }
}

fn only(roots: &[NodeId]) -> Survivors {
    Survivors { roots: roots.to_vec(), pins: Vec::new(), keeps_cache: false }
}

fn collect(store: &mut ByteStore, survivors: Survivors) {
    store.start_collection(survivors);
    while store.maintain() != Maintenance::Ready {}
}

#[test]
fn equal_contents_keep_one_id_through_growth_and_collection() {
    let mut store = ByteStore::new(16 << 20).unwrap();
    let first_bytes = store.bytes();
    let kept = build(&mut store, 1, 6);
    build(&mut store, 10_000, 7);
    assert!(store.bytes() > 8 * first_bytes);
    assert_eq!(build(&mut store, 1, 6), kept);

    collect(&mut store, only(&[kept]));
    // The tree's leaves and branches, and the empty node of each kind.
    assert_eq!(store.nodes().len(), 4096 + 1365 + 2);
    let bytes = store.bytes();
    let added = build(&mut store, 50_000, 7);
    assert_eq!(store.bytes(), bytes, "freed ids are used again");
    assert_eq!(build(&mut store, 1, 6), kept);
    assert_tree(&store, kept, 1, 6);
    assert_tree(&store, added, 50_000, 7);
}

#[test]
fn empty_contents_are_the_empty_node() {
    let mut store = ByteStore::new(1 << 20).unwrap();
    assert_eq!(store.intern_or_grow(&leaf(0)).unwrap(), NodeId::EMPTY);
    assert_eq!(store.interner().intern(&[NodeId::EMPTY; 4]).unwrap(), NodeId::EMPTY);
    assert_eq!(*store.nodes().leaf(NodeId::EMPTY), leaf(0));
}

#[test]
fn a_collection_keeps_the_results_that_are_pinned_or_much_used() {
    let mut store = ByteStore::new(1 << 20).unwrap();
    let step = ResultStep::new(3, false);
    let branches = [10, 20, 30].map(|first| build(&mut store, first, 1));
    let results = [1, 2, 3].map(|number| build(&mut store, number, 0));
    for (branch, result) in branches.into_iter().zip(results) {
        store.nodes().branch(branch).remember(step, result, 0);
    }
    let [pinned, used, unused] = branches;
    store.nodes().branch(used).count_hit::<false>(true);

    collect(&mut store, Survivors { roots: vec![unused], pins: vec![pinned], keeps_cache: true });
    let remembered = branches.map(|branch| store.nodes().branch(branch).result(step));
    assert_eq!(remembered, [Some(results[0]), Some(results[1]), None]);
}

#[test]
fn shrinking_keeps_the_tree_whether_or_not_it_fits() {
    for budget in [1 << 20, 0] {
        let mut store = ByteStore::new(64 << 20).unwrap();
        build(&mut store, 10_000, 8);
        let root = build(&mut store, 1, 6);
        store.set_budget(budget);
        let root = store.shrink(root).unwrap().unwrap();
        assert!(store.bytes() <= 1 << 20, "{}", store.bytes());
        assert_eq!(store.budget(), budget);
        assert_tree(&store, root, 1, 6);
    }
}

#[test]
#[should_panic(expected = "has been collected")]
fn reading_a_collected_leaf_panics() {
    let mut store = ByteStore::new(1 << 20).unwrap();
    let stale = build(&mut store, 1, 0);
    collect(&mut store, only(&[]));
    store.nodes().leaf(stale);
}

/// If it could be read, the reference would outlive the write that fills the slot.
#[test]
#[should_panic(expected = "another store")]
fn reading_another_stores_leaf_panics_if_its_slot_is_free() {
    let foreign = build(&mut ByteStore::new(1 << 20).unwrap(), 1, 0);
    ByteStore::new(1 << 20).unwrap().nodes().leaf(foreign);
}

#[test]
#[should_panic(expected = "in the middle of")]
fn interning_during_a_collection_panics() {
    let mut store = ByteStore::new(1 << 20).unwrap();
    store.start_collection(only(&[]));
    store.interner();
}

#[test]
fn a_claim_is_good_only_in_its_own_pool() {
    let pool = LeafPool::new(1).unwrap();
    let other_pool = LeafPool::new(1).unwrap();
    let mut claim = LeafClaim::default();
    assert_eq!(pool.add(&mut claim, &leaf(1)), None);
    assert_eq!(pool.claim(&mut claim), Some(63));
    assert_eq!(other_pool.add(&mut claim, &leaf(1)), None);
    assert_eq!(pool.add(&mut claim, &leaf(1)), Some(1));
}
