//! Stands in for the `platform` module, with loom's atomics and cells in an arena on the heap.

pub(crate) mod sync {
    /// Loom's types cannot be zeroed, but their defaults are zeros. This renames the derive macro too.
    pub(crate) use std::default::Default as Zeroable;

    pub(crate) use loom::cell::UnsafeCell;
    pub(crate) use loom::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering};
}

pub(crate) mod arena {
    use std::ops::Deref;

    use crate::base::error::Result;

    pub(crate) struct Arena<T>(Vec<T>);

    impl<T: Default> Arena<T> {
        pub(crate) fn new(len: usize) -> Result<Self> {
            let mut arena = Self(Vec::new());
            arena.grow(len)?;
            Ok(arena)
        }

        pub(crate) fn grow(&mut self, len: usize) -> Result<()> {
            self.0.resize_with(len.max(self.0.len()), T::default);
            Ok(())
        }
    }

    impl<T> Deref for Arena<T> {
        type Target = [T];

        fn deref(&self) -> &[T] {
            &self.0
        }
    }

    pub(crate) fn prefetch_address(_address: *const u8) {}
}
