// What the stages share that sum up each texel of a view whose texels are at least 8 cells across. A strip is four
// blocks of 8x8 cells, each of which lies in one texel.

struct TexelGrid {
    // In texels.
    size: vec2u,
    // The base-2 logarithm of a texel's side, but at most that of a whole tile.
    shift: u32,
    padding: u32,
}

// Cell `c` of the tile in `slot` lies in texel `texel + ((phase + c) >> texels.shift)`.
struct TilePlacement {
    texel: vec2i,
    phase: vec2u,
    slot: u32,
    padding: u32,
}

@group(0) @binding(2) var<uniform> texels: TexelGrid;
@group(0) @binding(3) var<storage> placements: array<TilePlacement>;
// A word for each texel, row by row, and then perhaps a second word for each.
@group(0) @binding(4) var<storage, read_write> results: array<atomic<u32>>;

// A workgroup first sums up the tile's share of each texel, so that far out its threads do not all contend for one word
// of `results`. There are at most this many shares.
const BLOCKS_ACROSS = CORE / 8u;
const SHARES = BLOCKS_ACROSS * BLOCKS_ACROSS;

// The share that has the block which starts `x` cells into the thread's strip.
fn share_of(placement: TilePlacement, thread: vec3u, x: u32) -> u32 {
    let texel = (placement.phase + strip_corner(thread) + vec2(x, 0u)) >> vec2(texels.shift);
    return texel.y * BLOCKS_ACROSS + texel.x;
}

// Texels above or left of the grid wrap round to large numbers.
fn texel_of(placement: TilePlacement, share: u32) -> vec2u {
    return bitcast<vec2u>(placement.texel) + vec2(share % BLOCKS_ACROSS, share / BLOCKS_ACROSS);
}

fn first_word(texel: vec2u) -> u32 {
    return texel.y * texels.size.x + texel.x;
}

fn second_word(texel: vec2u) -> u32 {
    return texels.size.x * texels.size.y + first_word(texel);
}
