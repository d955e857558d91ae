//! What the byte kernel needs of a vector, and the portable one.

pub(crate) const VECTOR_CELLS: usize = 64;

/// 64 cells of a byte each. Every method must be `#[inline(always)]`.
pub(crate) trait ByteVector: Copy {
    fn load(bytes: &[u8; VECTOR_CELLS]) -> Self;
    fn bytes(self) -> [u8; VECTOR_CELLS];
    fn add(self, other: Self) -> Self;
    /// No product may pass 255.
    fn scale(self, factor: u8) -> Self;
    /// Each index must be less than the table's length. It takes several vectors, so that they share the table's loads.
    fn look_up<const N: usize>(indices: [Self; N], table: &ByteTable) -> [Self; N];
}

/// A loop that is generic over the vector. Mark `run` `#[inline(always)]`.
pub(crate) trait ByteTask {
    fn run<V: ByteVector>(self);
}

/// Up to 256 bytes, laid out for each way of looking them up.
#[repr(C, align(64))]
pub(crate) struct ByteTable {
    pub entries: [u8; 256],
    /// For shuffles of 16 bytes: the rows of each half of the table, each XORed with the one before it in that half.
    pub differences: [[[u8; 16]; 8]; 2],
    /// The rows of 16 that are in use.
    pub rows: usize,
}

impl ByteTable {
    pub(super) fn new(values: impl IntoIterator<Item = u8>) -> Self {
        let mut entries = [0; 256];
        let mut len = 0;
        for value in values {
            entries[len] = value;
            len += 1;
        }
        let differences: [u8; 256] =
            std::array::from_fn(|at| if at % 128 < 16 { entries[at] } else { entries[at] ^ entries[at - 16] });
        Self { entries, differences: bytemuck::cast(differences), rows: len.div_ceil(16) }
    }
}

/// For any processor. The compiler makes vector instructions of all but the lookups.
#[derive(Clone, Copy)]
pub(super) struct PlainBytes([u8; VECTOR_CELLS]);

impl PlainBytes {
    #[inline(never)]
    pub(super) fn run(task: impl ByteTask) {
        task.run::<Self>();
    }
}

impl ByteVector for PlainBytes {
    #[inline(always)]
    fn load(bytes: &[u8; VECTOR_CELLS]) -> Self {
        Self(*bytes)
    }

    #[inline(always)]
    fn bytes(self) -> [u8; VECTOR_CELLS] {
        self.0
    }

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for at in 0..VECTOR_CELLS {
            self.0[at] = self.0[at].wrapping_add(other.0[at]);
        }
        self
    }

    #[inline(always)]
    fn scale(self, factor: u8) -> Self {
        // Few processors multiply bytes, and no product carries into the next one.
        let mut pairs: [u16; VECTOR_CELLS / 2] = bytemuck::cast(self.0);
        for pair in &mut pairs {
            *pair = pair.wrapping_mul(factor.into());
        }
        Self(bytemuck::cast(pairs))
    }

    #[inline(always)]
    fn look_up<const N: usize>(mut indices: [Self; N], table: &ByteTable) -> [Self; N] {
        for vector in &mut indices {
            for index in &mut vector.0 {
                *index = table.entries[usize::from(*index)];
            }
        }
        indices
    }
}
