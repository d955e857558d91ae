//! Where an engine paints its cells.

use num_bigint::BigInt;

use super::marks::{MarkKind, Marks};
use super::mix::{NodeMixer, StateMix};
use super::request::ViewRequest;
use super::texels::{TILE_SIDE, TexelTiles};
use super::tree_walk::{TexelWindow, visit_visible};
use crate::base::geometry::{Area, MACHINE_REACH, Point, Rect, clamp_coordinate};
use crate::pattern::{Leaf, Quadtree, StateLeaf, StateQuadtree};
use crate::rule::Grid;

/// Marked nodes are at least this many pixels across.
const MARKED_NODE_PIXELS: f64 = 24.0;

/// Collects cells and marks, given in the engine's coordinates, for a [`super::Frame`]. Whatever is out of view is
/// ignored, and no cell may be painted twice.
pub(crate) struct Canvas {
    level: u32,
    anchor: Point,
    /// The first texel, counted from the engine's origin: a multiple of the tile's side.
    first: Point,
    /// The texels covered, as far as machine coordinates go.
    texels: Area,
    /// The cells covered, likewise.
    cells: Area,
    tiles: TexelTiles,
    marks: Marks,
    texel_pixels: f32,
    overlay: bool,
}

impl Canvas {
    /// `anchor` is the cell of the plane at which the engine has its origin.
    pub(crate) fn new(request: &ViewRequest, anchor: &Point) -> Self {
        let level = request.level;
        let corner = &request.corner - anchor;
        let first_texel_of_tile = |cell: &BigInt| (cell >> level >> TILE_SIDE.ilog2()) * TILE_SIDE;
        let first = Point::new(first_texel_of_tile(&corner.x), first_texel_of_tile(&corner.y));
        // The extra tile makes up for starting before the corner.
        let width = (request.width as usize).next_multiple_of(TILE_SIDE) + TILE_SIDE;
        let height = (request.height as usize).next_multiple_of(TILE_SIDE) + TILE_SIDE;
        let in_cells = |texels: usize| BigInt::from(texels) << level;
        Self {
            level,
            anchor: anchor.clone(),
            texels: Area::new(clamp_coordinate(&first.x), clamp_coordinate(&first.y), width as i64, height as i64),
            cells: Rect::new(&first.x << level, &first.y << level, in_cells(width), in_cells(height)).clamped(),
            first,
            tiles: TexelTiles::new(level, [width, height]),
            marks: Marks::new([width, height], request.texel_pixels),
            texel_pixels: request.texel_pixels,
            overlay: request.overlay,
        }
    }

    /// Forgets all that has been painted.
    #[cfg(feature = "graphics")]
    pub(crate) fn clear(&mut self) {
        let size = [self.texels.width() as usize, self.texels.height() as usize];
        self.tiles = TexelTiles::new(self.level, size);
        self.marks = Marks::new(size, self.texel_pixels);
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
    #[cfg(feature = "graphics")]
    pub(crate) fn texels(&self) -> Area {
        self.texels
    }

    /// Whether the engine should add its marks.
    pub(crate) fn wants_marks(&self) -> bool {
        self.overlay
    }

    /// Screen pixels across a cell.
    pub(crate) fn cell_pixels(&self) -> f64 {
        f64::from(self.texel_pixels) * 0.5f64.powi(self.level as i32)
    }

    #[cfg(test)]
    pub(crate) fn add_cell(&mut self, x: i64, y: i64) {
        self.add_count(self.texel_of(x), self.texel_of(y), 1);
    }

    /// Paints `count` live cells somewhere in a texel, counted from the engine's origin.
    pub(crate) fn add_count(&mut self, texel_x: i64, texel_y: i64, count: u64) {
        if count > 0 && self.texels.contains(texel_x, texel_y) {
            self.tiles.add_count((texel_x - self.texels.left) as usize, (texel_y - self.texels.top) as usize, count);
        }
    }

    /// Says which states are in a texel that [`Self::add_count`] paints.
    #[cfg(feature = "graphics")]
    pub(crate) fn add_mix(&mut self, texel_x: i64, texel_y: i64, mix: StateMix) {
        if self.texels.contains(texel_x, texel_y) {
            self.tiles.add_mix((texel_x - self.texels.left) as usize, (texel_y - self.texels.top) as usize, mix);
        }
    }

    /// Paints a leaf whose top left cell is at multiples of 16. Far quicker than cell by cell.
    #[inline]
    pub(crate) fn add_leaf(&mut self, x: i64, y: i64, leaf: &Leaf) {
        let texel_x = self.texel_of(x);
        let texel_y = self.texel_of(y);
        if self.level > Leaf::LEVEL {
            self.add_count(texel_x, texel_y, leaf.population().into());
        } else if self.texels.contains(texel_x, texel_y) && !leaf.is_empty() {
            self.tiles.add_leaf((texel_x - self.texels.left) as usize, (texel_y - self.texels.top) as usize, leaf);
        }
    }

    /// Paints a tree that is centred on the engine's origin.
    pub(crate) fn add_tree<T: Quadtree>(&mut self, tree: &T) {
        let window = TexelWindow { level: self.level, first: &self.first, size: self.tiles.size() };
        visit_visible(tree, window, self.level.max(Leaf::LEVEL), |node, level, x, y| {
            if self.level <= Leaf::LEVEL {
                self.tiles.add_leaf(x as usize, y as usize, &tree.leaf(node));
            } else {
                self.tiles.add_density(x as usize, y as usize, density_in_texel(tree, node, level, self.level));
            }
        });
    }

    /// As [`Self::add_leaf`], for a rule with more than two states.
    pub(crate) fn add_state_leaf(&mut self, x: i64, y: i64, leaf: &StateLeaf) {
        let texel_x = self.texel_of(x);
        let texel_y = self.texel_of(y);
        if !self.texels.contains(texel_x, texel_y) || leaf.is_empty() {
            return;
        }
        let column = (texel_x - self.texels.left) as usize;
        let row = (texel_y - self.texels.top) as usize;
        let occupied = leaf.occupied();
        if self.level > Leaf::LEVEL {
            self.tiles.add_count(column, row, occupied.population().into());
            self.tiles.add_mix(column, row, StateMix::of_leaf(leaf));
        } else {
            self.tiles.add_state_leaf(column, row, &occupied, leaf);
        }
    }

    /// As [`Self::add_tree`], for a rule with more than two states.
    pub(crate) fn add_state_tree<T: StateQuadtree>(&mut self, tree: &T) {
        let window = TexelWindow { level: self.level, first: &self.first, size: self.tiles.size() };
        let mut mixer = NodeMixer::default();
        visit_visible(tree, window, self.level.max(Leaf::LEVEL), |node, level, x, y| {
            let [x, y] = [x as usize, y as usize];
            if self.level < Leaf::LEVEL {
                self.tiles.add_state_leaf(x, y, &tree.leaf(node), &tree.state_leaf(node));
                return;
            }
            if self.level == Leaf::LEVEL {
                self.tiles.add_leaf(x, y, &tree.leaf(node));
            } else {
                self.tiles.add_density(x, y, density_in_texel(tree, node, level, self.level));
            }
            self.tiles.add_mix(x, y, mixer.mix(tree, node, level));
        });
    }

    /// Adds an overlay mark. Marks too small to tell apart are merged.
    pub(crate) fn mark(&mut self, area: Area, kind: MarkKind) {
        if area.intersection(self.cells).is_none() {
            return;
        }
        let scale = 0.5f64.powi(self.level as i32);
        // The whole texels are subtracted as integers, so that marks are steady far from the origin.
        let texels_from = |first_texel: i64, cell: i64| {
            let texel = self.texel_of(cell);
            let cells_into_texel = cell - (texel << self.level.min(62));
            (texel - first_texel) as f64 + cells_into_texel as f64 * scale
        };
        let edges = [
            texels_from(self.texels.left, area.left),
            texels_from(self.texels.top, area.top),
            texels_from(self.texels.left, area.right),
            texels_from(self.texels.top, area.bottom),
        ];
        self.marks.add(edges, kind);
    }

    /// Marks the occupied nodes of a level that suits the zoom, and is at least `least_level`.
    pub(crate) fn mark_tree<T: Quadtree>(
        &mut self,
        tree: &T,
        least_level: u32,
        kind: impl Fn(T::Node, u32) -> MarkKind,
    ) {
        let levels_above_texel = (MARKED_NODE_PIXELS / f64::from(self.texel_pixels)).log2().ceil() as u32;
        let marked_level = (self.level + levels_above_texel).max(least_level);
        let window = TexelWindow { level: self.level, first: &self.first, size: self.tiles.size() };
        visit_visible(tree, window, marked_level, |node, level, x, y| {
            let left = x as f64;
            let top = y as f64;
            let side = 2f64.powi(level.saturating_sub(self.level) as i32);
            self.marks.add([left, top, left + side, top + side], kind(node, level));
        });
    }

    pub(super) fn mark_grid_edge(&mut self, grid: Grid) {
        let area = grid.rect().moved(&-&self.anchor).clamped();
        self.mark(area, MarkKind::GridEdge);
    }

    /// The cell of the plane at the top left of the first texel.
    pub(super) fn origin(&self) -> Point {
        &Point::new(&self.first.x << self.level, &self.first.y << self.level) + &self.anchor
    }

    pub(super) fn into_parts(self) -> (TexelTiles, Marks) {
        (self.tiles, self.marks)
    }

    fn texel_of(&self, cell: i64) -> i64 {
        cell >> self.level.min(MACHINE_REACH.ilog2() + 1)
    }
}

/// What an occupied node adds to the density of the texel that it is in. Never 0.
fn density_in_texel<T: Quadtree>(tree: &T, node: T::Node, level: u32, texel_level: u32) -> f32 {
    let share_of_texel = 0.25f32.powi((texel_level - level) as i32);
    (tree.density(node, level) * share_of_texel).max(f32::MIN_POSITIVE)
}
