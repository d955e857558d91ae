//! Runs the node store's own source files under loom, which tries every interleaving of the threads and every value
//! that the memory model lets a load return. Only `platform` is replaced.

#![cfg(test)]
#![allow(dead_code, reason = "the models use only part of the store")]

mod platform;

#[path = "../../../src/base"]
mod base {
    pub(crate) mod hash;

    pub(crate) mod error {
        pub(crate) type Result<T, E = std::convert::Infallible> = std::result::Result<T, E>;
    }
}

#[path = "../../../src/engine/node_store"]
mod node_store {
    mod branches;
    mod collect;
    mod id;
    mod interner;
    mod key;
    mod leaves;
    mod nodes;
    mod store;
    mod table;

    // Inside the module, to reach what is private to it.
    #[path = "../../../tests/loom/src/models.rs"]
    mod models;
}
