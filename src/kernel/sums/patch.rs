//! The cells that a kernel is given to step.

use super::vector::WIDEST_STRIP;

/// A rectangle of cells to step, within a *window* of the cells around it.
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    /// The window's rows, filled out with zeros to `stride` and to [`Self::length_for`].
    pub window: &'a [u8],
    /// A whole number of vectors.
    pub stride: usize,
    /// The rectangle's place in the window.
    pub left: usize,
    pub top: usize,
    /// Whole vectors are stepped, so the cells past the rectangle's right edge get results too, which mean nothing.
    pub width: usize,
    pub height: usize,
    /// Whether the cells are an odd generation.
    pub is_odd: bool,
    /// Whether the top left cell is a triangle that uses the shape upside down.
    pub starts_flipped: bool,
}

impl Patch<'_> {
    /// The most that a stride adds to a window's width.
    pub(crate) const MOST_PADDING: usize = 128;

    /// The distance between rows of at least `width` cells. It avoids those that would crowd a column into a few of the
    /// cache's sets.
    pub(crate) fn stride_for(width: usize) -> usize {
        let stride = width.next_multiple_of(32);
        if stride.is_multiple_of(256) { stride + 64 } else { stride }
    }

    /// The length of an array of rows, with room for a whole row and a vector from any of their cells.
    pub(crate) fn length_for(stride: usize, height: usize) -> usize {
        stride * (height + 1) + WIDEST_STRIP
    }

    /// The distance between the rows of results.
    pub(crate) fn result_stride(&self) -> usize {
        Self::stride_for(self.width.next_multiple_of(WIDEST_STRIP))
    }
}

/// Memory for rows of any kind of word, which starts on a cache line.
#[derive(Clone, Default)]
pub(crate) struct RowBuffer(Vec<CacheLine>);

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

impl RowBuffer {
    pub(crate) fn zeroed(bytes: usize) -> Self {
        Self(bytemuck::zeroed_vec(bytes.div_ceil(size_of::<CacheLine>())))
    }

    #[inline(always)]
    pub(crate) fn words<W: bytemuck::Pod>(&self) -> &[W] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub(crate) fn words_mut<W: bytemuck::Pod>(&mut self) -> &mut [W] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// Room for `count` words, which hold anything.
    #[inline(always)]
    pub(crate) fn scratch<W: bytemuck::Pod>(&mut self, count: usize) -> &mut [W] {
        if self.words::<W>().len() < count {
            // The old one goes first, so that both are never held.
            *self = Self::default();
            *self = Self::zeroed(count * size_of::<W>());
        }
        &mut self.words_mut()[..count]
    }
}
