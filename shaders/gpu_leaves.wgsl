// Writes out the listed tiles as 16x16 leaves in reading order, for close views and for snapshots. The planes of
// each leaf are together.

@group(0) @binding(2) var<storage> slots: array<u32>;
// Eight rows of a leaf each, with 16 bits to a row.
@group(0) @binding(3) var<storage, read_write> half_leaves: array<vec4u>;

const LEAVES_ACROSS = CORE / 16u;

@compute @workgroup_size(LANES, CORE_COLUMNS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let corner = strip_corner(thread);
    // Rows above the core wrap round to large numbers.
    if corner.y >= CORE {
        return;
    }
    let leaf = (group.x * LEAVES_ACROSS + corner.y / 16u) * LEAVES_ACROSS + corner.x / 16u;
    for (var plane = 0u; plane < PLANES; plane++) {
        let strip = owned_strip(slots[group.x], plane, thread);
        let index = (leaf * PLANES + plane) * 2u + corner.y / 8u % 2u;
        half_leaves[index] = (strip.even & vec4(0xffffu)) | (strip.odd << vec4(16u));
        half_leaves[index + 2u * PLANES] = (strip.even >> vec4(16u)) | (strip.odd & vec4(0xffff0000u));
    }
}
