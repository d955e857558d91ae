//! The texels of a picture, in tiles that are made as they are first painted.

use super::block_counts::count_blocks;
use super::mix::{StateMix, mix_blocks};
use crate::pattern::{Leaf, StateLeaf};

/// Texels along a tile's side.
pub(crate) const TILE_SIDE: usize = 32;
const TILE_TEXELS: usize = TILE_SIDE * TILE_SIDE;

/// Positions here are in texels from the picture's top left corner, and must be inside it.
pub(super) struct TexelTiles {
    level: u32,
    size: [usize; 2],
    /// For each tile of the picture, 0 or one more than its index in `positions` and `values`.
    slots: Vec<u32>,
    /// Each occupied tile's column and row.
    positions: Vec<[u32; 2]>,
    values: TexelValues,
    /// The texels of the occupied tiles, as far as the last that has been given states.
    mixes: Vec<StateMix>,
}

/// The occupied tiles' texels, in the cheapest form that is exact at the level.
enum TexelValues {
    Bits(Vec<[u32; TILE_SIDE]>),
    /// Up to the level of a leaf. A full leaf saturates at 255, which looks the same.
    Counts(Vec<[u8; TILE_TEXELS]>),
    Densities(Vec<[f32; TILE_TEXELS]>),
}

impl TexelTiles {
    /// `size` is in texels, and is whole tiles.
    pub(super) fn new(level: u32, size: [usize; 2]) -> Self {
        let values = match level {
            0 => TexelValues::Bits(Vec::new()),
            1..=Leaf::LEVEL => TexelValues::Counts(Vec::new()),
            _ => TexelValues::Densities(Vec::new()),
        };
        let slots = vec![0; size[0] * size[1] / TILE_TEXELS];
        Self { level, size, slots, positions: Vec::new(), values, mixes: Vec::new() }
    }

    pub(super) fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Adds `count` live cells to a texel.
    #[inline]
    pub(super) fn add_count(&mut self, x: usize, y: usize, count: u64) {
        let (tile, texel) = self.locate(x, y);
        match &mut self.values {
            TexelValues::Bits(tiles) => tiles[tile][y % TILE_SIDE] |= 1 << (x % TILE_SIDE),
            TexelValues::Counts(tiles) => tiles[tile][texel] = (u64::from(tiles[tile][texel]) + count).min(255) as u8,
            TexelValues::Densities(tiles) => {
                // 4^-level, built from its exponent. The cap on the level keeps it above 0.
                let cell_share = f32::from_bits((127 - 2 * self.level.min(60)) << 23);
                tiles[tile][texel] += count as f32 * cell_share;
            }
        }
    }

    /// Only above the level of a leaf.
    pub(super) fn add_density(&mut self, x: usize, y: usize, density: f32) {
        let (tile, texel) = self.locate(x, y);
        if let TexelValues::Densities(tiles) = &mut self.values {
            tiles[tile][texel] += density;
        }
    }

    /// Only up to the level of a leaf. `(x, y)` is its first texel.
    #[inline]
    pub(super) fn add_leaf(&mut self, x: usize, y: usize, leaf: &Leaf) {
        let (tile, texel) = self.locate(x, y);
        match &mut self.values {
            TexelValues::Bits(tiles) => {
                for (row, &cells) in tiles[tile][y % TILE_SIDE..].iter_mut().zip(&leaf.0) {
                    *row |= u32::from(cells) << (x % TILE_SIDE);
                }
            }
            TexelValues::Counts(tiles) => count_blocks(leaf, self.level, &mut tiles[tile][texel..], TILE_SIDE),
            TexelValues::Densities(_) => {}
        }
    }

    /// As [`Self::add_leaf`]. `occupied` is the leaf's occupied cells.
    pub(super) fn add_state_leaf(&mut self, x: usize, y: usize, occupied: &Leaf, leaf: &StateLeaf) {
        self.add_leaf(x, y, occupied);
        let level = self.level;
        mix_blocks(leaf, level, self.mixes_from(x, y), TILE_SIDE);
    }

    /// Adds to the states of an occupied texel.
    pub(super) fn add_mix(&mut self, x: usize, y: usize, mix: StateMix) {
        let texel = &mut self.mixes_from(x, y)[0];
        *texel = texel.with(mix);
    }

    /// The states of every occupied tile's texels, or nothing if none has been given any.
    pub(super) fn take_mixes(&mut self) -> Vec<StateMix> {
        if !self.mixes.is_empty() {
            self.mixes.resize(self.positions.len() * TILE_TEXELS, StateMix::EMPTY);
        }
        std::mem::take(&mut self.mixes)
    }

    /// The occupied tiles' positions and their words, as a frame holds them.
    pub(super) fn finish(self) -> (Vec<[u32; 2]>, Vec<u32>) {
        let words = match self.values {
            TexelValues::Bits(tiles) => tiles.into_flattened(),
            TexelValues::Counts(tiles) => {
                let cells_in_texel = (1 << (2 * self.level)) as f32;
                let tones: [u8; 256] = std::array::from_fn(|count| tone(count as f32 / cells_in_texel));
                pack_tones(tiles.as_flattened(), |count| tones[usize::from(count)])
            }
            TexelValues::Densities(tiles) => pack_tones(tiles.as_flattened(), tone),
        };
        (self.positions, words)
    }

    fn mixes_from(&mut self, x: usize, y: usize) -> &mut [StateMix] {
        let (tile, texel) = self.locate(x, y);
        self.mixes.resize(self.positions.len() * TILE_TEXELS, StateMix::EMPTY);
        &mut self.mixes[tile * TILE_TEXELS + texel..]
    }

    /// The index of the tile that holds a texel, made if need be, and the texel's index in it.
    #[inline]
    fn locate(&mut self, x: usize, y: usize) -> (usize, usize) {
        let column = x / TILE_SIDE;
        let row = y / TILE_SIDE;
        let slot = &mut self.slots[row * (self.size[0] / TILE_SIDE) + column];
        if *slot == 0 {
            self.positions.push([column as u32, row as u32]);
            *slot = self.positions.len() as u32;
            match &mut self.values {
                TexelValues::Bits(tiles) => tiles.push([0; TILE_SIDE]),
                TexelValues::Counts(tiles) => tiles.push([0; TILE_TEXELS]),
                TexelValues::Densities(tiles) => tiles.push([0.0; TILE_TEXELS]),
            }
        }
        (*slot as usize - 1, y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE)
    }
}

/// 255 times the square root of the density, and at least 1 if any cell is alive.
fn tone(density: f32) -> u8 {
    if density > 0.0 { ((density.sqrt() * 255.0 + 0.5) as u8).max(1) } else { 0 }
}

/// Four texels to a word, the leftmost lowest.
fn pack_tones<T: Copy>(texels: &[T], tone_of: impl Fn(T) -> u8 + Copy) -> Vec<u32> {
    let (fours, _) = texels.as_chunks::<4>();
    fours.iter().map(|four| u32::from_le_bytes(four.map(tone_of))).collect()
}
