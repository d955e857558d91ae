//! Where an engine paints its cells.

use num_bigint::BigInt;

use super::marks::{MarkKind, Marks};
use super::{Frame, TILE_SIDE, ViewRequest};
use crate::base::geometry::{Area, MACHINE_REACH, Point, Rect, clamp_coordinate};
use crate::pattern::Leaf;
use crate::rule::Grid;

const TILE_TEXELS: usize = TILE_SIDE * TILE_SIDE;

/// Collects cells, given in the engine's coordinates, into a [`Frame`]. Whatever is out of view is ignored, and no
/// cell may be painted twice.
pub(crate) struct Canvas {
    level: u32,
    anchor: Point,
    /// The first texel, counted from the engine's origin: a multiple of the tile's side.
    first: Point,
    /// The texels covered, as far as machine coordinates go.
    texels: Area,
    /// The cells covered, likewise.
    cells: Area,
    size: [usize; 2],
    /// For each tile of the view, 0 or one more than its place in `tiles`.
    slots: Vec<u32>,
    tiles: Vec<[u32; 2]>,
    paint: Paint,
    marks: Marks,
    overlay: bool,
}

/// The occupied tiles' texels, in the cheapest form that is exact at the level.
enum Paint {
    Bits(Vec<[u32; TILE_SIDE]>),
    /// Up to the level of a leaf. A full leaf saturates, which no eye can tell.
    Counts(Vec<[u8; TILE_TEXELS]>),
    Densities(Vec<[f32; TILE_TEXELS]>),
}

impl Canvas {
    /// `anchor` is the cell of the plane at which the engine has its origin.
    pub(crate) fn new(request: &ViewRequest, anchor: &Point) -> Self {
        let level = request.level;
        let corner = &request.corner - anchor;
        let start = |cell: &BigInt| (cell >> level >> TILE_SIDE.ilog2()) * TILE_SIDE;
        let first = Point::new(start(&corner.x), start(&corner.y));
        let size =
            [request.width, request.height].map(|texels| (texels as usize).next_multiple_of(TILE_SIDE) + TILE_SIDE);
        let span = |texels: usize| BigInt::from(texels) << level;
        Self {
            level,
            anchor: anchor.clone(),
            texels: Area::new(clamp_coordinate(&first.x), clamp_coordinate(&first.y), size[0] as i64, size[1] as i64),
            cells: Rect::new(&first.x << level, &first.y << level, span(size[0]), span(size[1])).clamped(),
            first,
            size,
            slots: vec![0; size[0] * size[1] / TILE_TEXELS],
            tiles: Vec::new(),
            paint: match level {
                0 => Paint::Bits(Vec::new()),
                1..=Leaf::LEVEL => Paint::Counts(Vec::new()),
                _ => Paint::Densities(Vec::new()),
            },
            marks: Marks::new(size, request.texel_pixels),
            overlay: request.overlay,
        }
    }

    /// A texel is 2^level cells across.
    pub(crate) fn level(&self) -> u32 {
        self.level
    }

    /// The cells in view.
    pub(crate) fn cells(&self) -> Area {
        self.cells
    }

    /// The texels in view, counted from the engine's origin.
    pub(crate) fn texels(&self) -> Area {
        self.texels
    }

    /// Whether the engine should add its marks.
    pub(crate) fn wants_marks(&self) -> bool {
        self.overlay
    }

    /// Screen pixels across a cell.
    pub(crate) fn cell_pixels(&self) -> f64 {
        f64::from(self.marks.texel_pixels) * 0.5f64.powi(self.level as i32)
    }

    #[cfg(test)]
    pub(crate) fn add_cell(&mut self, x: i64, y: i64) {
        self.add_count(self.texel_of(x), self.texel_of(y), 1);
    }

    /// Paints `count` live cells somewhere in a texel, counted from the engine's origin.
    pub(crate) fn add_count(&mut self, texel_x: i64, texel_y: i64, count: u64) {
        if count == 0 || !self.texels.contains(texel_x, texel_y) {
            return;
        }
        let (x, y) = ((texel_x - self.texels.left) as usize, (texel_y - self.texels.top) as usize);
        let (tile, within) = self.locate(x, y);
        match &mut self.paint {
            Paint::Bits(tiles) => tiles[tile][y % TILE_SIDE] |= 1 << (x % TILE_SIDE),
            Paint::Counts(tiles) => tiles[tile][within] = (u64::from(tiles[tile][within]) + count).min(255) as u8,
            Paint::Densities(tiles) => {
                // 4^-level, built from its exponent, and kept from vanishing.
                let cell_share = f32::from_bits((127 - 2 * self.level.min(60)) << 23);
                tiles[tile][within] += count as f32 * cell_share;
            }
        }
    }

    /// Paints a leaf whose top left cell is at multiples of 16. Far quicker than cell by cell.
    #[inline]
    pub(crate) fn add_leaf(&mut self, x: i64, y: i64, leaf: &Leaf) {
        let (x, y) = (self.texel_of(x), self.texel_of(y));
        if self.level > Leaf::LEVEL {
            self.add_count(x, y, leaf.population().into());
        } else if self.texels.contains(x, y) && !leaf.is_empty() {
            self.put_leaf((x - self.texels.left) as usize, (y - self.texels.top) as usize, leaf);
        }
    }

    /// Adds an overlay mark. Marks too small to tell apart are merged.
    pub(crate) fn mark(&mut self, area: Area, kind: MarkKind) {
        if area.intersection(self.cells).is_some() {
            let scale = 0.5f64.powi(self.level as i32);
            // The whole texels are subtracted as integers, so that marks are steady far from the origin.
            let place = |cell: i64, first: i64| {
                let texel = self.texel_of(cell);
                (texel - first) as f64 + (cell - (texel << self.level.min(62))) as f64 * scale
            };
            let (left, top) = (self.texels.left, self.texels.top);
            let edges = [(area.left, left), (area.top, top), (area.right, left), (area.bottom, top)];
            self.marks.add(edges.map(|(cell, first)| place(cell, first)), kind);
        }
    }

    /// Ends the painting, with the edge of the bounded grid if there is one.
    pub(crate) fn finish(mut self, grid: Option<Grid>) -> Frame {
        if let Some(grid) = grid {
            let area = Rect::from(grid.area()).moved(&-&self.anchor).clamped();
            self.mark(area, MarkKind::GridEdge);
        }
        let tone = |density: f32| if density > 0.0 { ((density.sqrt() * 255.0 + 0.5) as u8).max(1) } else { 0 };
        let words = match self.paint {
            Paint::Bits(tiles) => tiles.into_flattened(),
            Paint::Counts(tiles) => {
                let tones: [u8; 256] = std::array::from_fn(|count| tone(count as f32 / (1 << (2 * self.level)) as f32));
                let fours = tiles.as_flattened().as_chunks::<4>().0;
                fours.iter().map(|four| u32::from_le_bytes(four.map(|count| tones[usize::from(count)]))).collect()
            }
            Paint::Densities(tiles) => {
                tiles.as_flattened().as_chunks::<4>().0.iter().map(|four| u32::from_le_bytes(four.map(tone))).collect()
            }
        };
        Frame {
            origin: &Point::new(self.first.x << self.level, self.first.y << self.level) + &self.anchor,
            level: self.level,
            size: self.size.map(|texels| texels as u32),
            tiles: self.tiles,
            words,
            marks: self.marks.finish(),
        }
    }

    /// The first texel, counted from the engine's origin, and the texels across and down.
    pub(super) fn extent(&self) -> (&Point, [usize; 2]) {
        (&self.first, self.size)
    }

    pub(super) fn marks(&mut self) -> &mut Marks {
        &mut self.marks
    }

    /// Paints a whole texel, counted from the canvas's corner, above the level of a leaf.
    pub(super) fn put_density(&mut self, x: usize, y: usize, density: f32) {
        let (tile, within) = self.locate(x, y);
        if let Paint::Densities(tiles) = &mut self.paint {
            tiles[tile][within] += density;
        }
    }

    /// Paints a leaf at a texel counted from the canvas's corner, up to the level of a leaf.
    #[inline]
    pub(super) fn put_leaf(&mut self, x: usize, y: usize, leaf: &Leaf) {
        let (tile, within) = self.locate(x, y);
        match &mut self.paint {
            Paint::Bits(tiles) => {
                for (row, &cells) in tiles[tile][y % TILE_SIDE..].iter_mut().zip(&leaf.0) {
                    *row |= u32::from(cells) << (x % TILE_SIDE);
                }
            }
            Paint::Counts(tiles) => count_blocks(leaf, self.level, &mut tiles[tile][within..]),
            Paint::Densities(_) => {}
        }
    }

    fn texel_of(&self, cell: i64) -> i64 {
        cell >> self.level.min(MACHINE_REACH.ilog2() + 1)
    }

    /// The tile that holds a texel, made if need be, and the texel's place in it.
    #[inline]
    fn locate(&mut self, x: usize, y: usize) -> (usize, usize) {
        let (column, row) = (x / TILE_SIDE, y / TILE_SIDE);
        let slot = &mut self.slots[row * (self.size[0] / TILE_SIDE) + column];
        if *slot == 0 {
            self.tiles.push([column as u32, row as u32]);
            *slot = self.tiles.len() as u32;
            match &mut self.paint {
                Paint::Bits(tiles) => tiles.push([0; TILE_SIDE]),
                Paint::Counts(tiles) => tiles.push([0; TILE_TEXELS]),
                Paint::Densities(tiles) => tiles.push([0.0; TILE_TEXELS]),
            }
        }
        (*slot as usize - 1, y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE)
    }
}

/// Writes the populations of a leaf's blocks of side 2^level into a tile, summing many at once within a word.
#[inline]
fn count_blocks(leaf: &Leaf, level: u32, tile: &mut [u8]) {
    let fold = |word: u64, width: u32, mask: u64| (word & mask) + (word >> width & mask);
    // Moves the nibbles of the low half apart into bytes.
    let spread = |nibbles: u64| {
        let wide = (nibbles | nibbles << 16) & 0x0000_ffff_0000_ffff;
        let wide = (wide | wide << 8) & 0x00ff_00ff_00ff_00ff;
        (wide | wide << 4) & 0x0f0f_0f0f_0f0f_0f0f
    };
    let pairs = leaf.words().map(|rows| fold(rows, 1, 0x5555_5555_5555_5555));
    let fours = pairs.map(|pairs| fold(pairs, 2, 0x3333_3333_3333_3333));
    match level {
        1 => {
            for (y, row) in (0..8).map(|y| (y, pairs[y / 2] >> (y % 2 * 32))) {
                let [even, odd] = [row, row >> 2].map(|pairs| fold(pairs & 0x3333_3333, 16, 0xffff));
                let counts = spread(even | odd << 16);
                // The even blocks are in the low half and the odd ones in the high half: interleave them.
                let apart = |bytes: u64| {
                    let wide = (bytes | bytes << 16) & 0x0000_ffff_0000_ffff;
                    (wide | wide << 8) & 0x00ff_00ff_00ff_00ff
                };
                let counts = apart(counts & 0xffff_ffff) | apart(counts >> 32) << 8;
                tile[y * TILE_SIDE..][..8].copy_from_slice(&counts.to_le_bytes());
            }
        }
        2 => {
            for (y, &rows) in fours.iter().enumerate() {
                let counts = fold(spread(fold(rows, 32, 0xffff_ffff)), 32, 0xffff_ffff) as u32;
                tile[y * TILE_SIDE..][..4].copy_from_slice(&counts.to_le_bytes());
            }
        }
        3 => {
            for y in 0..2 {
                let eights = fold(fours[2 * y] + fours[2 * y + 1], 4, 0x0f0f_0f0f_0f0f_0f0f);
                let counts = fold(fold(eights, 32, 0xffff_ffff), 16, 0xffff) as u16;
                tile[y * TILE_SIDE..][..2].copy_from_slice(&counts.to_le_bytes());
            }
        }
        _ => tile[0] = leaf.population().min(255) as u8,
    }
}
