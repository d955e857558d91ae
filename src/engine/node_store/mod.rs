//! The nodes of a hashed quadtree: each distinct one stored once, added by many threads without a lock, and collected
//! to keep to a memory budget. It knows nothing of rules or levels, and an engine chooses the type of its leaves.
//!
//! ```text
//! NodeStore --+-- Nodes --+-- BranchPool   four children, a remembered result and its hits, in 32 bytes
//!             |           +-- LeafPool     the engine's leaves
//!             |           +-- NodeTable    from a hash of a node's contents to its id
//!             +-- for each thread: the free ids that it has claimed
//!             +-- the rehash or collection that is under way
//! ```
//!
//! An engine alternates between two states. While it computes, each thread has an [`Interner`], which borrows the
//! store. When one reports [`StoreFull`], they all stop, and the engine calls [`NodeStore::grow`] or
//! [`NodeStore::start_collection`], and then [`NodeStore::maintain`] until the store is ready. [`Nodes`] can be read
//! throughout, because neither growth nor collection changes the id of a node that survives.
//!
//! # Safety
//!
//! An id is valid in its own store, until a collection does not keep it. Using any other id gives a wrong answer or a
//! panic, but never undefined behaviour. Branches and the table consist of atomics, so they need no `unsafe`. Leaves
//! are plain memory, which vector instructions can load; `leaves.rs` guards them, and relies on no other file here.
//!
//! `tests/loom` runs these same files under loom, in races between two threads.

mod branches;
mod collect;
mod id;
mod interner;
mod key;
mod leaves;
mod nodes;
mod store;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use branches::ResultStep;
pub(crate) use collect::Survivors;
pub(crate) use id::NodeId;
pub(crate) use interner::{Interner, MOST_KEYS};
pub(crate) use key::LeafCells;
pub(crate) use nodes::{Nodes, StoreFull};
pub(crate) use store::{Maintenance, NodeStore};
