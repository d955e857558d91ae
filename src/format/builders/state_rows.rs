//! Building a tree of cells with states from runs that come in reading order.
//!
//! Each bit plane has a [`RowBuilder`]. The one for the occupied cells is the cursor. The others stay behind until a
//! run has their bit set, so dead cells and those in state 1 cost them nothing.

use super::rows::RowBuilder;
use crate::base::error::Result;
use crate::pattern::StateTree;

#[derive(Default)]
pub(crate) struct StateRowBuilder {
    /// Dead cells, cells in state 1 and the ends of rows may go straight here.
    pub occupied: RowBuilder,
    /// For the bits of one less than the state, from the lowest.
    bits: Vec<RowBuilder>,
}

impl StateRowBuilder {
    /// Moves right over `length` cells in one state.
    #[inline]
    pub(crate) fn add_run(&mut self, length: u64, state: u8) -> Result<()> {
        if state > 1 {
            self.add_bits(length, state - 1)?;
        }
        self.occupied.add_run(length, state != 0)
    }

    pub(crate) fn finish(self) -> Result<StateTree> {
        let bits = self.bits.into_iter().map(RowBuilder::finish).collect::<Result<_>>()?;
        Ok(StateTree::from_planes(self.occupied.finish()?, bits))
    }

    fn add_bits(&mut self, length: u64, bits: u8) -> Result<()> {
        let plane_count = (u8::BITS - bits.leading_zeros()) as usize;
        while self.bits.len() < plane_count {
            self.bits.push(self.occupied.sharing_nodes());
        }
        for (bit, plane) in self.bits[..plane_count].iter_mut().enumerate() {
            if bits >> bit & 1 == 1 {
                plane.catch_up_with(&self.occupied)?;
                plane.add_run(length, true)?;
            }
        }
        Ok(())
    }
}
