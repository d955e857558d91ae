// Counts the live cells in each texel of a view whose texels are at least 8 cells across.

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
// Row by row. Where a texel can hold 2^32 cells, the high words follow the low ones.
@group(0) @binding(4) var<storage, read_write> counts: array<atomic<u32>>;

const BLOCKS_ACROSS = CORE / 8u;

// The tile's share of each texel, so that far out its threads do not all contend for one word of `counts`.
var<workgroup> shares: array<atomic<u32>, BLOCKS_ACROSS * BLOCKS_ACROSS>;

@compute @workgroup_size(LANES, CORE_COLUMNS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
    @builtin(local_invocation_index) thread_index: u32,
) {
    let placement = placements[group.x];
    let strip = owned_strip(placement.slot, thread);
    for (var x = 0u; x < 32u; x += 8u) {
        let count = count_cells(strip, 0xffu << x);
        if count != 0u {
            let texel = (placement.phase + strip_corner(thread) + vec2(x, 0u)) >> vec2(texels.shift);
            atomicAdd(&shares[texel.y * BLOCKS_ACROSS + texel.x], count);
        }
    }
    workgroupBarrier();

    for (var index = thread_index; index < BLOCKS_ACROSS * BLOCKS_ACROSS; index += LANES * CORE_COLUMNS) {
        let share = atomicLoad(&shares[index]);
        // Texels above or left of the grid wrap round to large numbers.
        let texel = bitcast<vec2u>(placement.texel) + vec2(index % BLOCKS_ACROSS, index / BLOCKS_ACROSS);
        if share != 0u && all(texel < texels.size) {
            let low = texel.y * texels.size.x + texel.x;
            let before = atomicAdd(&counts[low], share);
            // The low word has overflowed.
            if before > ~share {
                atomicAdd(&counts[texels.size.x * texels.size.y + low], 1u);
            }
        }
    }
}
