//! The overlay's marks, merged where they would be too small to tell apart.

use super::texels::TILE_SIDE;

/// What an engine did in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum MarkKind {
    /// A chunk that exists.
    Chunk,
    /// A chunk or node whose result was remembered.
    Hit,
    /// A chunk or node that had to be computed.
    Miss,
    Awake,
    Asleep,
    /// A node of the ships that go one way, which are run apart from the rest.
    Ships,
    Rest,
    /// A cell whose neighbours were counted.
    Examined,
    /// A cell's stored neighbour count, 1 to 8. Dropped rather than merged.
    Count(u8),
    /// The outline of a finite engine's board.
    BoardEdge,
    /// The outline of the rule's bounded grid, present with the overlay off too.
    GridEdge,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Mark {
    /// Left, top, right and bottom in texels from the frame's origin. Sides far outside the frame are clamped.
    pub edges: [f32; 4],
    pub kind: MarkKind,
    /// `None` for a single mark. For a merged one, the share of its square that the small marks cover; `kind` is
    /// then their commonest kind.
    pub coverage: Option<f32>,
}

/// Marks narrower than this many pixels are merged.
const LEAST_PIXELS: f32 = 6.0;
/// Merged marks are at least this many pixels across.
const MERGED_PIXELS: f32 = 10.0;
/// On a tie the last wins, so those that mean work come last.
const MERGED_KINDS: [MarkKind; 8] = [
    MarkKind::Chunk,
    MarkKind::Asleep,
    MarkKind::Hit,
    MarkKind::Ships,
    MarkKind::Rest,
    MarkKind::Examined,
    MarkKind::Awake,
    MarkKind::Miss,
];

pub(super) struct Marks {
    texel_pixels: f32,
    size: [usize; 2],
    single: Vec<Mark>,
    /// Texels across a bin: a power of two that divides a tile, so that bins keep still as the view pans.
    bin_side: usize,
    /// The texels that each kind covers in each bin, or nothing until there is a small mark.
    bins: Vec<[f32; MERGED_KINDS.len()]>,
}

impl Marks {
    pub(super) fn new(size: [usize; 2], texel_pixels: f32) -> Self {
        let bin_side = ((MERGED_PIXELS / texel_pixels).ceil() as usize).clamp(1, TILE_SIDE).next_power_of_two();
        Self { texel_pixels, size, single: Vec::new(), bin_side, bins: Vec::new() }
    }

    /// `edges` are as in [`Mark::edges`], and overlap the frame.
    pub(super) fn add(&mut self, edges: [f64; 4], kind: MarkKind) {
        let [left, top, right, bottom] = edges;
        let is_legible = (right - left) as f32 * self.texel_pixels >= LEAST_PIXELS;
        if is_legible || matches!(kind, MarkKind::BoardEdge | MarkKind::GridEdge) {
            let reach = 2.0 * self.size[0].max(self.size[1]) as f64;
            self.single.push(Mark { edges: edges.map(|edge| edge.clamp(-reach, reach) as f32), kind, coverage: None });
        } else if let Some(kind_index) = MERGED_KINDS.iter().position(|&merged| merged == kind) {
            let [columns, rows] = self.size.map(|texels| texels / self.bin_side);
            self.bins.resize(columns * rows, Default::default());
            // A small mark counts wholly towards the bin that holds its centre.
            let column = (((left + right) / 2.0) as usize / self.bin_side).min(columns - 1);
            let row = (((top + bottom) / 2.0) as usize / self.bin_side).min(rows - 1);
            let area = ((right - left) * (bottom - top)) as f32;
            self.bins[row * columns + column][kind_index] += area.max(f32::MIN_POSITIVE);
        }
    }

    /// The merged marks, and then the single ones.
    pub(super) fn finish(self) -> Vec<Mark> {
        let columns = self.size[0] / self.bin_side;
        let side = self.bin_side as f32;
        let mut marks = Vec::new();
        for (bin, areas) in self.bins.iter().enumerate() {
            let Some(kind) = commonest_kind(areas) else { continue };
            let x = (bin % columns) as f32 * side;
            let y = (bin / columns) as f32 * side;
            let coverage = (areas.iter().sum::<f32>() / (side * side)).min(1.0);
            marks.push(Mark { edges: [x, y, x + side, y + side], kind, coverage: Some(coverage) });
        }
        marks.extend(self.single);
        marks
    }
}

/// `None` for an empty bin.
fn commonest_kind(areas: &[f32; MERGED_KINDS.len()]) -> Option<MarkKind> {
    let mut commonest = None;
    let mut largest_area = 0.0;
    for (kind, &area) in MERGED_KINDS.into_iter().zip(areas) {
        if area > 0.0 && area >= largest_area {
            commonest = Some(kind);
            largest_area = area;
        }
    }
    commonest
}
