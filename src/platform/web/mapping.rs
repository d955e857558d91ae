//! Stands in for an anonymous memory mapping, with pages taken straight from the module's memory.
//!
//! The heap would write zeros over every large allocation. New pages are zeros already, and cost nothing until they are
//! touched. WebAssembly cannot give pages back, so those of a dropped mapping are kept for later ones.

#![allow(unsafe_code)]

use std::arch::wasm32::memory_grow;
use std::cell::RefCell;
use std::io;
use std::ops::Range;

use crate::platform::free_ranges::FreeRanges;

const PAGE: usize = 64 << 10;
/// New pages are taken for this many times the size, so that an arena can double twice without being copied.
const SPARE_FACTOR: usize = 4;
/// There are only 4 GiB of addresses.
const MOST_SPARE_BYTES: usize = 32 << 20;

thread_local! {
    static FREE: RefCell<FreeRanges> = RefCell::default();
}

pub(in crate::platform) struct Mapping(Range<usize>);

impl Mapping {
    /// At least that many zeros.
    pub(in crate::platform) fn map_anon(bytes: usize) -> io::Result<Self> {
        let bytes = bytes.next_multiple_of(PAGE);
        if let Some(range) = FREE.with_borrow_mut(|free| free.take(bytes)) {
            let mut mapping = Self(range);
            // SAFETY: the range came from `memory_grow`, and its last owner has been dropped.
            unsafe { mapping.as_mut_ptr().write_bytes(0, bytes) };
            return Ok(mapping);
        }
        let bytes = bytes.saturating_mul(SPARE_FACTOR).min(bytes + MOST_SPARE_BYTES);
        // A failure is usize::MAX, and so is found here like a range that would pass the last address.
        let start = memory_grow(0, bytes / PAGE).checked_mul(PAGE);
        let range = start.and_then(|start| Some(start..start.checked_add(bytes)?));
        range.map(Self).ok_or_else(|| io::ErrorKind::OutOfMemory.into())
    }

    pub(in crate::platform) fn len(&self) -> usize {
        self.0.len()
    }

    pub(in crate::platform) fn as_mut_ptr(&mut self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.0.start)
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        FREE.with_borrow_mut(|free| free.add(self.0.clone()));
    }
}
