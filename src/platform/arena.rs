//! Large zeroed arrays, straight from the operating system.
//!
//! Unlike a `Vec`, an arena costs nothing until it is touched, grows without copying on Linux, gives its memory back
//! when dropped, and asks for huge pages, without which the engines would spend much of their time on TLB misses.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
#[cfg(not(browser))]
use memmap2::MmapMut;

#[cfg(browser)]
use super::web::mapping::Mapping as MmapMut;
use crate::base::error::{Error, ErrorKind, Result};

/// Every mapping is aligned to at least this.
const PAGE: usize = 4096;
const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;
/// A smaller arena is on the heap: mapping and unmapping it would take longer than a small pattern's whole run.
const MOST_HEAP_BYTES: usize = 64 << 10;

/// A slice whose items start as zeros. They are never dropped.
///
/// `tests/loom` has a version of it on the heap.
pub(crate) struct Arena<T> {
    memory: ArenaMemory,
    /// The first item's address, taken while it was held mutably, since items may be written through shared references.
    address: usize,
    len: usize,
    items: PhantomData<T>,
}

enum ArenaMemory {
    /// It has room to spare for aligning the first item.
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

impl<T: Zeroable> Arena<T> {
    /// At least a cache line, since kernels load plain words as vectors.
    const ALIGNMENT: usize = if align_of::<T>() > CACHE_LINE { align_of::<T>() } else { CACHE_LINE };

    pub(crate) fn new(len: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= PAGE && !std::mem::needs_drop::<T>()) };
        let memory = match Self::bytes_for(len) {
            bytes @ ..=MOST_HEAP_BYTES => ArenaMemory::Heap(vec![0; bytes + Self::ALIGNMENT]),
            bytes => ArenaMemory::Mapped(MmapMut::map_anon(bytes).map_err(out_of_memory)?),
        };
        let mut arena = Self { memory, address: 0, len, items: PhantomData };
        arena.adopt_memory();
        Ok(arena)
    }

    /// Lengthens the arena with zeros. On an error it is unchanged.
    pub(crate) fn grow(&mut self, len: usize) -> Result<()> {
        let bytes = Self::bytes_for(len);
        match &mut self.memory {
            _ if len <= self.len => return Ok(()),
            ArenaMemory::Mapped(map) if bytes <= map.len() => {}
            #[cfg(target_os = "linux")]
            ArenaMemory::Mapped(map) => {
                // SAFETY: the mapping is anonymous, so all of it has memory behind it, and `&mut self` rules out borrows.
                unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.map_err(out_of_memory)?;
                self.adopt_memory();
            }
            _ => {
                let mut larger = Self::new(len)?;
                // SAFETY: `larger` is another allocation, and no shorter. The old items are never used again.
                unsafe { std::ptr::copy_nonoverlapping(self.as_ptr(), larger.as_mut_ptr(), self.len) };
                *self = larger;
            }
        }
        self.len = len;
        Ok(())
    }

    /// Large mappings are rounded up to whole huge pages, because Linux then aligns them to one.
    fn bytes_for(len: usize) -> usize {
        let bytes = len.saturating_mul(size_of::<T>()).clamp(1, isize::MAX as usize);
        if bytes > HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes }
    }

    /// Must follow every change of `memory`.
    fn adopt_memory(&mut self) {
        let start = match &mut self.memory {
            ArenaMemory::Heap(bytes) => bytes.as_mut_ptr(),
            ArenaMemory::Mapped(map) => {
                // Only a hint, which a kernel without huge pages turns down.
                #[cfg(target_os = "linux")]
                let _ = map.advise(memmap2::Advice::HugePage);
                map.as_mut_ptr()
            }
        };
        self.address = start.expose_provenance().next_multiple_of(Self::ALIGNMENT);
    }
}

/// Gives the heap's free pages back to the system. Call it after dropping something large: glibc keeps freed memory
/// for later allocations, but neither an arena nor another thread can use that, so the process would hold both.
pub(crate) fn release_freed_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` has no preconditions, may be called from any thread, and touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// For a process with many long-lived threads. glibc gives each a heap, and after one large allocation would let every
/// heap keep up to 64 MiB of freed memory at its end, where [`release_freed_heap`] does not reach.
#[cfg(all(feature = "graphics", not(browser)))]
pub(crate) fn limit_freed_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for threshold in [libc::M_TRIM_THRESHOLD, libc::M_MMAP_THRESHOLD] {
        // SAFETY: these two change only when memory is asked of the system or given back, and are set under a lock.
        unsafe { libc::mallopt(threshold, 4 << 20) };
    }
}

fn out_of_memory(error: std::io::Error) -> Error {
    Error::new(ErrorKind::OutOfMemory, format!("the system has no more memory to give ({error})"))
}

impl<T> Deref for Arena<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the address is aligned and has `len` items, each zeroed, which `Zeroable` allows, or written.
        unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.address), self.len) }
    }
}

impl<T> DerefMut for Arena<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` makes this the only borrow.
        unsafe { std::slice::from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(self.address), self.len) }
    }
}

/// Starts loading an address into the cache. It need not be valid.
#[inline(always)]
pub(crate) fn prefetch_address(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it has no effect but on the cache.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, Zeroable)]
    #[repr(align(128))]
    struct Wide(usize);

    #[test]
    fn an_arena_keeps_its_items_aligned_and_adds_zeros_as_it_grows_from_the_heap_to_huge_pages() {
        let mut arena = Arena::<Wide>::new(0).unwrap();
        for len in [1, 3, 500, 512, 513, 9000, 9001, 40_000] {
            let filled = arena.len();
            arena.grow(len).unwrap();
            assert!(arena.as_ptr().is_aligned());
            for (index, item) in arena.iter_mut().enumerate() {
                assert_eq!(item.0, if index < filled { index + 1 } else { 0 });
                item.0 = index + 1;
            }
        }
    }
}
