//! How bright each texel of a frame is, which state it shows, and how recently it changed.
//!
//! A texel's *opacity* is how strongly it is drawn: 0 with no live cells, and 1 for a live cell or a dense square. Its
//! *recency* is greatest when its opacity or its state has just changed, and falls with each generation shown.

use std::sync::Arc;

use glam::{I64Vec2, UVec2};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::base::geometry::Point;
use crate::palette::StatePalette;
use crate::view::{Frame, Mark, StateMix, TILE_SIDE};

/// The recency that a texel loses with each new generation shown.
const FADING: u8 = 16;
/// The opacity of a texel with one live cell, however large it is.
const LEAST_OPACITY: f32 = 0.44;
/// The square root of the density that gets full opacity.
const FULL_TONE: f32 = 0.66;
/// With fewer words of live texels than this, a frame is brightened, by up to double.
pub(super) const SPARSE_WORDS: usize = 2000;

/// The square of the opacity, and the recency.
pub(super) type Shade = [u8; 2];

#[derive(Clone)]
pub(super) struct ShadedTile {
    /// Column and row.
    pub at: [u32; 2],
    pub shades: [Shade; TILE_SIDE * TILE_SIDE],
    /// The state that each texel shows, or nothing if the cells are plain or there are only trails.
    pub states: Vec<u8>,
}

/// A frame made ready to draw.
#[derive(Clone, Default)]
pub(crate) struct Shading {
    pub(super) origin: Point,
    pub(super) level: u32,
    /// The tiles covered, across and down.
    size: [u32; 2],
    /// What the opacity is multiplied by, so that a few distant gliders catch the eye.
    pub(super) gain: f32,
    pub(super) tiles: Vec<ShadedTile>,
    pub(super) marks: Vec<Mark>,
    /// `None` if cells are plain: all in the theme's colour.
    pub(super) palette: Option<Arc<StatePalette>>,
}

impl Shading {
    /// The generations after which a change has left no trace.
    pub(crate) const FADE_GENERATIONS: u32 = 256 / FADING as u32;

    /// The memory that the shading of `frame` takes.
    pub(crate) fn bytes_for(frame: &Frame) -> u64 {
        (frame.tiles.len() * size_of::<ShadedTile>() + frame.mixes.len()) as u64
    }

    /// With plain cells and no ages: every texel is cold.
    pub(crate) fn new(frame: &Frame) -> Self {
        let squared_inks: [u8; 256] = std::array::from_fn(squared_ink);
        let mut tiles: Vec<_> = frame.tiles.iter().map(|&at| ShadedTile::empty(at)).collect();
        for (tile, words) in tiles.iter_mut().zip(frame.words.chunks_exact(frame.words_per_tile())) {
            if frame.level == 0 {
                tile.set_cells(words);
            } else {
                tile.set_tones(words, &squared_inks);
            }
        }
        let size = frame.size.map(|texels| texels / TILE_SIDE as u32);
        let gain = gain(frame.words.iter().filter(|&&word| word != 0).take(SPARSE_WORDS).count());
        let marks = frame.marks.clone();
        Self { origin: frame.origin.clone(), level: frame.level, size, gain, tiles, marks, palette: None }
    }

    /// As [`Self::new`], but in the colours of the frame's rule, if it has any.
    pub(crate) fn with_states(frame: &Frame, palette: &Arc<StatePalette>) -> Self {
        let mut shading = Self::new(frame);
        if palette.is_colored() {
            let mut mixes = frame.mixes.chunks_exact(TILE_SIDE * TILE_SIDE);
            for tile in &mut shading.tiles {
                tile.set_states(mixes.next().unwrap_or(&[StateMix::EMPTY; TILE_SIDE * TILE_SIDE]), palette);
            }
            shading.palette = Some(Arc::clone(palette));
        }
        shading
    }

    /// With ages: if `time_passed`, whatever has changed since `earlier` is hot and the rest cools. Nothing is known
    /// of places that `earlier` did not cover, or covered at another level.
    pub(crate) fn after(self, earlier: &Self, time_passed: bool) -> Self {
        let mut shading = self;
        let Some(shift) = earlier.tiles_to(&shading) else { return shading };
        // The earlier tiles that are still covered, by their present places.
        let mut before = FxHashMap::default();
        for tile in &earlier.tiles {
            if let Some(at) = moved_within(tile.at, -shift, shading.size) {
                before.insert(at, tile);
            }
        }
        let blank = ShadedTile::empty([0, 0]);
        for tile in &mut shading.tiles {
            let was_covered = moved_within(tile.at, shift, earlier.size).is_some();
            if was_covered {
                let old = before.remove(&tile.at).unwrap_or(&blank);
                tile.set_recency(old, time_passed);
            }
        }
        // Those that are left have no live cells now, but may still show trails.
        for (at, old) in before {
            let mut trails = ShadedTile::empty(at);
            trails.set_recency(old, time_passed);
            if trails.shades != blank.shades {
                shading.tiles.push(trails);
            }
        }
        shading
    }

    /// The occupied texels, each with its opacity from 0 to 1 and its state.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = (UVec2, f32, u8)> {
        self.tiles.iter().flat_map(ShadedTile::occupied)
    }

    /// The state that is shown where a cell is, if that is covered. Zoomed out, it may be a nearby cell's.
    pub(crate) fn state_at(&self, cell: &Point) -> Option<u8> {
        let offset = cell - &self.origin;
        let x = u32::try_from(offset.x >> self.level).ok()?;
        let y = u32::try_from(offset.y >> self.level).ok()?;
        let at = [x, y].map(|texel| texel / TILE_SIDE as u32);
        if at[0] >= self.size[0] || at[1] >= self.size[1] {
            return None;
        }
        let index = y as usize % TILE_SIDE * TILE_SIDE + x as usize % TILE_SIDE;
        Some(self.tiles.iter().find(|tile| tile.at == at).map_or(0, |tile| tile.state(index)))
    }

    /// How many tiles across and down `other` starts from here, if their tiles line up.
    fn tiles_to(&self, other: &Self) -> Option<I64Vec2> {
        if self.level != other.level {
            return None;
        }
        let apart = &other.origin - &self.origin;
        let tile_level = self.level + TILE_SIDE.ilog2();
        Some(I64Vec2::new(whole_tiles(&apart.x, tile_level)?, whole_tiles(&apart.y, tile_level)?))
    }
}

/// For a frame with this many words of live texels.
pub(super) fn gain(live_words: usize) -> f32 {
    2.0 - (live_words.min(SPARSE_WORDS) as f32 / SPARSE_WORDS as f32).sqrt()
}

/// A distance in tiles of 2^tile_level cells, if it is a whole number of them and not vast.
fn whole_tiles(cells: &BigInt, tile_level: u32) -> Option<i64> {
    if cells.trailing_zeros().is_some_and(|zeros| zeros < tile_level.into()) {
        return None;
    }
    i32::try_from(cells >> tile_level).ok().map(i64::from)
}

/// A tile's place after a shift, if that is within `size` tiles.
fn moved_within(at: [u32; 2], shift: I64Vec2, size: [u32; 2]) -> Option<[u32; 2]> {
    let moved = UVec2::try_from(UVec2::from(at).as_i64vec2() + shift).ok()?;
    moved.cmplt(size.into()).all().then_some(moved.into())
}

/// For a texel's tone, which is the square root of its density, from 0 to 255.
fn squared_ink(tone: usize) -> u8 {
    if tone == 0 {
        return 0;
    }
    let opacity = LEAST_OPACITY + (1.0 - LEAST_OPACITY) * (tone as f32 / 255.0 / FULL_TONE).min(1.0).powf(0.8);
    (opacity * opacity * 255.0).round() as u8
}

impl ShadedTile {
    fn empty(at: [u32; 2]) -> Self {
        Self { at, shades: [[0; 2]; TILE_SIDE * TILE_SIDE], states: Vec::new() }
    }

    /// Its top left texel.
    pub(super) fn corner(&self) -> UVec2 {
        UVec2::from(self.at) * TILE_SIDE as u32
    }

    /// Each word is a row, with a bit for each cell.
    fn set_cells(&mut self, words: &[u32]) {
        for (row, &word) in self.shades.as_chunks_mut::<TILE_SIDE>().0.iter_mut().zip(words) {
            let mut rest = word;
            while rest != 0 {
                row[rest.trailing_zeros() as usize] = [u8::MAX, 0];
                rest &= rest - 1;
            }
        }
    }

    /// Each word has the tones of four texels.
    fn set_tones(&mut self, words: &[u32], squared_inks: &[u8; 256]) {
        for (four, word) in self.shades.as_chunks_mut::<4>().0.iter_mut().zip(words) {
            let shade = |tone: u8| [squared_inks[usize::from(tone)], 0];
            let [a, b, c, d] = word.to_le_bytes();
            *four = [shade(a), shade(b), shade(c), shade(d)];
        }
    }

    fn set_states(&mut self, mixes: &[StateMix], palette: &StatePalette) {
        let shown =
            |(&[opacity, _], &mix): (&Shade, &StateMix)| if opacity == 0 { 0 } else { palette.most_prominent(mix) };
        self.states = self.shades.iter().zip(mixes).map(shown).collect();
    }

    fn state(&self, index: usize) -> u8 {
        let [opacity, _] = self.shades[index];
        self.states.get(index).copied().unwrap_or(u8::from(opacity > 0))
    }

    fn set_recency(&mut self, before: &Self, time_passed: bool) {
        let fading = if time_passed { FADING } else { 0 };
        let recency_of_change = if time_passed { u8::MAX } else { 0 };
        for ([opacity, recency], &[old_opacity, old_recency]) in self.shades.iter_mut().zip(&before.shades) {
            *recency = if *opacity == old_opacity { old_recency.saturating_sub(fading) } else { recency_of_change };
        }
        for ([_, recency], (state, old_state)) in self.shades.iter_mut().zip(self.states.iter().zip(&before.states)) {
            if state != old_state {
                *recency = recency_of_change;
            }
        }
    }

    fn occupied(&self) -> impl Iterator<Item = (UVec2, f32, u8)> {
        const SIDE: u32 = TILE_SIDE as u32;
        (0..).zip(&self.shades).filter(|(_, [squared_ink, _])| *squared_ink > 0).map(|(index, &[squared_ink, _])| {
            let texel = self.corner() + UVec2::new(index % SIDE, index / SIDE);
            (texel, (f32::from(squared_ink) / 255.0).sqrt(), self.state(index as usize))
        })
    }
}
