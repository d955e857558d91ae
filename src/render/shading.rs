//! How bright each texel of a frame is, and how recently it changed.

use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::base::geometry::Point;
use crate::view::{Frame, Mark, TILE_SIDE};

/// The heat that a texel loses with each new generation shown.
const COOLING: u8 = 16;
/// The ink of a texel with one live cell, however large it is.
const LEAST_INK: f32 = 0.44;
/// The square root of the density that gets full ink.
const FULL_TONE: f32 = 0.66;
/// With fewer groups of four texels in use than this, a frame is brightened, by up to double.
const SPARSE_WORDS: f32 = 2000.0;

/// The square of the ink, and the heat.
pub(super) type Shade = [u8; 2];

#[derive(Clone)]
pub(super) struct Tile {
    /// Column and row.
    pub at: [u32; 2],
    pub shades: [Shade; TILE_SIDE * TILE_SIDE],
}

/// A frame made ready to draw.
#[derive(Clone, Default)]
pub(crate) struct Shading {
    pub(super) origin: Point,
    pub(super) level: u32,
    /// The tiles covered, across and down.
    size: [u32; 2],
    /// What the ink is multiplied by, so that a few distant gliders catch the eye.
    pub(super) gain: f32,
    pub(super) tiles: Vec<Tile>,
    pub(super) marks: Vec<Mark>,
}

impl Shading {
    /// The generations after which a change has left no trace.
    pub(crate) const FADE_GENERATIONS: u32 = 256 / COOLING as u32;

    /// With no ages: every texel is cold.
    pub(crate) fn new(frame: &Frame) -> Self {
        let inks: [u8; 256] = std::array::from_fn(|tone| {
            let ink = LEAST_INK + (1.0 - LEAST_INK) * (tone as f32 / 255.0 / FULL_TONE).min(1.0).powf(0.8);
            if tone == 0 { 0 } else { (ink * ink * 255.0).round() as u8 }
        });
        let mut tiles: Vec<_> = frame.tiles.iter().map(|&at| Tile::empty(at)).collect();
        for (tile, words) in tiles.iter_mut().zip(frame.words.chunks_exact(frame.words_per_tile())) {
            if frame.level == 0 {
                for (row, &word) in tile.shades.as_chunks_mut::<TILE_SIDE>().0.iter_mut().zip(words) {
                    let mut rest = word;
                    while rest != 0 {
                        row[rest.trailing_zeros() as usize][0] = u8::MAX;
                        rest &= rest - 1;
                    }
                }
            } else {
                for (four, &word) in tile.shades.as_chunks_mut::<4>().0.iter_mut().zip(words) {
                    let ink = |shift: u32| [inks[usize::from((word >> shift) as u8)], 0];
                    *four = [ink(0), ink(8), ink(16), ink(24)];
                }
            }
        }
        let size = frame.size.map(|texels| texels / TILE_SIDE as u32);
        let used = frame.words.iter().filter(|&&word| word != 0).take(SPARSE_WORDS as usize).count() as f32;
        let gain = 2.0 - (used / SPARSE_WORDS).sqrt();
        Self { origin: frame.origin.clone(), level: frame.level, size, gain, tiles, marks: frame.marks.clone() }
    }

    /// With ages: if `time_passed`, whatever has changed since `earlier` is hot and the rest cools. Nothing is known
    /// of places that `earlier` did not cover, or covered at another level.
    pub(crate) fn after(earlier: &Self, frame: &Frame, time_passed: bool) -> Self {
        let mut shading = Self::new(frame);
        let Some([across, down]) = earlier.tiles_to(&shading) else { return shading };
        let moved = |at: [u32; 2], sign: i64, size: [u32; 2]| {
            let place =
                |at: u32, by: i64, size: u32| u32::try_from(i64::from(at) + sign * by).ok().filter(|&at| at < size);
            Some([place(at[0], across, size[0])?, place(at[1], down, size[1])?])
        };
        let mut before: FxHashMap<_, _> =
            earlier.tiles.iter().filter_map(|tile| Some((moved(tile.at, -1, shading.size)?, tile))).collect();
        let blank = Tile::empty([0, 0]);
        for tile in shading.tiles.iter_mut().filter(|tile| moved(tile.at, 1, earlier.size).is_some()) {
            tile.age(before.remove(&tile.at).unwrap_or(&blank), time_passed);
        }
        for (at, old) in before {
            let mut trails = Tile::empty(at);
            trails.age(old, time_passed);
            if trails.shades != blank.shades {
                shading.tiles.push(trails);
            }
        }
        shading
    }

    /// The texels with live cells, each with its ink from 0 to 1.
    pub(crate) fn inked(&self) -> impl Iterator<Item = (UVec2, f32)> {
        const SIDE: u32 = TILE_SIDE as u32;
        self.tiles.iter().flat_map(|tile| {
            let texel = |index: u32| UVec2::from(tile.at) * SIDE + UVec2::new(index % SIDE, index / SIDE);
            let inked = (0..).zip(&tile.shades).filter(|(_, [ink, _])| *ink > 0);
            inked.map(move |(index, &[ink, _])| (texel(index), (f32::from(ink) / 255.0).sqrt()))
        })
    }

    /// How many tiles across and down `other` starts from here, if their tiles line up.
    fn tiles_to(&self, other: &Self) -> Option<[i64; 2]> {
        let (apart, tile_level) = (&other.origin - &self.origin, self.level + TILE_SIDE.ilog2());
        let tiles = |cells: &num_bigint::BigInt| {
            let is_whole = cells.trailing_zeros().is_none_or(|zeros| zeros >= tile_level.into());
            i32::try_from(cells >> tile_level).ok().filter(|_| is_whole && self.level == other.level).map(i64::from)
        };
        Some([tiles(&apart.x)?, tiles(&apart.y)?])
    }
}

impl Tile {
    fn empty(at: [u32; 2]) -> Self {
        Self { at, shades: [[0; 2]; TILE_SIDE * TILE_SIDE] }
    }

    fn age(&mut self, before: &Self, time_passed: bool) {
        let (cooling, change) = if time_passed { (COOLING, u8::MAX) } else { (0, 0) };
        for ([ink, heat], &[old_ink, old_heat]) in self.shades.iter_mut().zip(&before.shades) {
            *heat = if *ink == old_ink { old_heat.saturating_sub(cooling) } else { change };
        }
    }
}
