//! Each test is a race between two threads. Loom also fails it if accesses to a leaf overlap.

use loom::sync::Arc;
use loom::thread;

use super::branches::ResultStep;
use super::id::NodeId;
use super::interner::{Interner, InternerState};
use super::key::LeafCells;
use super::leaves::{LeafClaim, LeafPool};
use super::nodes::Nodes;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct TestLeaf([u64; 2]);

impl LeafCells for TestLeaf {
    fn word_pairs(&self) -> &[[u64; 2]] {
        std::slice::from_ref(&self.0)
    }
}

const LEAF: TestLeaf = TestLeaf([1, 2]);
const OTHER_LEAF: TestLeaf = TestLeaf([3, 4]);
const EMPTY: NodeId = NodeId::EMPTY;

type SharedInterner<'a> = Interner<'a, TestLeaf, true>;

/// Room for the main thread and two others to claim a block of each kind.
fn roomy_nodes() -> Arc<Nodes<TestLeaf>> {
    Arc::new(Nodes::new(3, 3, 800).unwrap())
}

fn with_interner<T>(nodes: &Nodes<TestLeaf>, work: impl FnOnce(&mut SharedInterner<'_>) -> T) -> T {
    work(&mut Interner::new(nodes, &mut InternerState::default()))
}

/// Runs two pieces of work at once, each with an interner of its own.
fn race<A: 'static, B>(
    nodes: &Arc<Nodes<TestLeaf>>,
    first: impl FnOnce(&mut SharedInterner<'_>) -> A + 'static,
    second: impl FnOnce(&mut SharedInterner<'_>) -> B,
) -> (A, B) {
    let shared = Arc::clone(nodes);
    let thread = thread::spawn(move || with_interner(&shared, first));
    let second_outcome = with_interner(nodes, second);
    (thread.join().unwrap(), second_outcome)
}

#[test]
fn threads_that_add_the_same_leaf_get_one_id() {
    loom::model(|| {
        let add = |interner: &mut SharedInterner<'_>| {
            let id = interner.intern(&LEAF).unwrap();
            assert_eq!(*interner.nodes().leaf(id), LEAF);
            id
        };
        let (first, second) = race(&roomy_nodes(), add, add);
        assert_eq!(first, second);
    });
}

#[test]
fn threads_that_add_the_same_branch_get_one_id() {
    loom::model(|| {
        let nodes = roomy_nodes();
        let leaf = with_interner(&nodes, |interner| interner.intern(&LEAF).unwrap());
        let children = [leaf, EMPTY, EMPTY, leaf];
        let add = move |interner: &mut SharedInterner<'_>| {
            let id = interner.intern(&children).unwrap();
            assert_eq!(interner.nodes().branch(id).children(), children);
            id
        };
        let (first, second) = race(&nodes, add, add);
        assert_eq!(first, second);
    });
}

#[test]
fn threads_that_add_the_same_branches_in_a_batch_get_the_same_ids() {
    loom::model(|| {
        let nodes = roomy_nodes();
        let leaf = with_interner(&nodes, |interner| interner.intern(&LEAF).unwrap());
        let keys = [[leaf, EMPTY, EMPTY, leaf]; 2];
        let add = move |interner: &mut SharedInterner<'_>| {
            let mut ids = [EMPTY; 2];
            interner.intern_all(&keys, &mut ids).unwrap();
            assert_eq!(ids.map(|id| interner.nodes().branch(id).children()), keys);
            ids
        };
        let (first, second) = race(&nodes, add, add);
        assert_eq!([first, second], [[first[0]; 2]; 2]);
    });
}

#[test]
fn different_leaves_that_race_for_one_slot_are_both_kept() {
    const SAME_HASH: u32 = 7;
    loom::model(|| {
        let nodes = roomy_nodes();
        let add = |leaf| move |interner: &mut SharedInterner<'_>| interner.intern_hashed(&leaf, SAME_HASH).unwrap();
        let (first, second) = race(&nodes, add(LEAF), add(OTHER_LEAF));
        assert_eq!([*nodes.leaf(first), *nodes.leaf(second)], [LEAF, OTHER_LEAF]);
        assert_eq!(with_interner(&nodes, add(LEAF)), first);
        assert_eq!(with_interner(&nodes, add(OTHER_LEAF)), second);
    });
}

#[test]
fn a_remembered_result_is_seen_whole_or_not_at_all() {
    loom::model(|| {
        let nodes = roomy_nodes();
        let step = ResultStep::new(0, false);
        let start = with_interner(&nodes, |interner| {
            let leaf = interner.intern(&LEAF).unwrap();
            interner.intern(&[leaf; 4]).unwrap()
        });
        let compute = move |interner: &mut SharedInterner<'_>| {
            let leaf = interner.intern(&OTHER_LEAF).unwrap();
            let result = interner.intern(&[leaf; 4]).unwrap();
            interner.nodes().branch(start).remember(step, result, 1);
        };
        let read = move |interner: &mut SharedInterner<'_>| {
            let nodes = interner.nodes();
            if let Some(result) = nodes.branch(start).result(step) {
                for child in nodes.branch(result).children() {
                    assert_eq!(*nodes.leaf(child), OTHER_LEAF);
                }
            }
        };
        race(&nodes, read, compute);
    });
}

#[test]
fn only_one_thread_gets_the_last_block_or_the_last_room_in_the_table() {
    for (leaf_blocks, table_slots) in [(1, 800), (2, 200)] {
        loom::model(move || {
            let nodes = Arc::new(Nodes::new(1, leaf_blocks, table_slots).unwrap());
            let add = |leaf| move |interner: &mut SharedInterner<'_>| interner.intern(&leaf).is_ok();
            let (first, second) = race(&nodes, add(LEAF), add(OTHER_LEAF));
            assert_ne!(first, second);
            assert!(nodes.len() <= nodes.load_limit);
        });
    }
}

/// Nothing but the pool itself orders this read, since the reader did not get its index from the writer.
#[test]
fn a_stale_index_can_be_read_while_its_slot_is_reused() {
    loom::model(|| {
        let mut pool = LeafPool::new(1).unwrap();
        let mut claim = LeafClaim::default();
        pool.claim(&mut claim).unwrap();
        let stale = pool.add(&mut claim, &LEAF).unwrap();
        pool.retain(&[1]);

        let pool = Arc::new(pool);
        let shared = Arc::clone(&pool);
        let reader = thread::spawn(move || shared.get(stale).copied());
        pool.claim(&mut claim).unwrap();
        assert_eq!(pool.add(&mut claim, &OTHER_LEAF), Some(stale));
        assert!(matches!(reader.join().unwrap(), None | Some(OTHER_LEAF)));
    });
}

#[test]
fn a_stale_claim_cannot_write_to_a_block_that_was_claimed_again() {
    loom::model(|| {
        let mut pool = LeafPool::new(1).unwrap();
        let mut stale = LeafClaim::default();
        pool.claim(&mut stale).unwrap();
        pool.retain(&[1]);

        let pool = Arc::new(pool);
        let shared = Arc::clone(&pool);
        let late_writer = thread::spawn(move || shared.add(&mut stale, &LEAF));
        let mut claim = LeafClaim::default();
        pool.claim(&mut claim).unwrap();
        let index = pool.add(&mut claim, &OTHER_LEAF).unwrap();
        assert_eq!(late_writer.join().unwrap(), None);
        assert_eq!(pool.get(index), Some(&OTHER_LEAF));
    });
}
