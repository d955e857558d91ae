//! A [`ByteVector`] in four registers.

use super::{Register128, Vector512, each_register};
use crate::kernel::bytes::vector::{ByteTable, ByteVector, VECTOR_CELLS};
use crate::kernel::sums::registers::WordSize;

impl<R: Register128> ByteVector for Vector512<R> {
    #[inline(always)]
    fn load(bytes: &[u8; VECTOR_CELLS]) -> Self {
        Self::read(bytes)
    }

    #[inline(always)]
    fn bytes(self) -> [u8; VECTOR_CELLS] {
        let mut bytes = [0; VECTOR_CELLS];
        self.write(&mut bytes);
        bytes
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each_register!(index => self.0[index].plus(other.0[index], WordSize::Bits8))
    }

    #[inline(always)]
    fn scale(self, factor: u8) -> Self {
        each_register!(index => self.0[index].times(R::splat_byte(factor), WordSize::Bits8))
    }

    #[inline(always)]
    fn look_up<const N: usize>(indices: [Self; N], table: &ByteTable) -> [Self; N] {
        let mut found = indices;
        // Without a wide shuffle a quarter takes four narrow ones, even for rows that the table lacks.
        if table.rows == 1 || !R::LOOKS_UP_WIDE {
            let (rows, _) = table.entries.as_chunks();
            for v in 0..N {
                found[v] = each_register!(index => indices[v].0[index].index_16(R::from_bytes(rows[0])));
            }
            for row in 1..table.rows {
                // This clears the top four bits of just the indices in that row. The others find 0.
                let start = R::splat_byte(16 * row as u8);
                let entries = R::from_bytes(rows[row]);
                for v in 0..N {
                    found[v] = each_register!(at => found[v].0[at].or(indices[v].0[at].xor(start).index_16(entries)));
                }
            }
            return found;
        }
        let (quarters, _) = table.entries.as_chunks();
        for v in 0..N {
            found[v] = each_register!(index => indices[v].0[index].index_64(&quarters[0]));
        }
        for quarter in 1..table.rows.div_ceil(4) {
            // This clears the top two bits of just the indices in that quarter. The others find 0.
            let start = R::splat_byte(64 * quarter as u8);
            let entries = &quarters[quarter];
            for v in 0..N {
                found[v] = each_register!(at => found[v].0[at].or(indices[v].0[at].xor(start).index_64(entries)));
            }
        }
        found
    }
}
