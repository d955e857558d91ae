// Counts the occupied cells in each texel. Where a texel can hold 2^32 cells, its second word is the count's high one.

var<workgroup> shares: array<atomic<u32>, SHARES>;

@compute @workgroup_size(LANES, CORE_COLUMNS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
    @builtin(local_invocation_index) thread_index: u32,
) {
    let placement = placements[group.x];
    let strip = owned_strip(placement.slot, 0u, thread);
    for (var x = 0u; x < 32u; x += 8u) {
        let count = count_cells(strip, 0xffu << x);
        if count != 0u {
            atomicAdd(&shares[share_of(placement, thread, x)], count);
        }
    }
    workgroupBarrier();

    for (var index = thread_index; index < SHARES; index += LANES * CORE_COLUMNS) {
        let share = atomicLoad(&shares[index]);
        let texel = texel_of(placement, index);
        if share != 0u && all(texel < texels.size) {
            let before = atomicAdd(&results[first_word(texel)], share);
            // The low word has overflowed.
            if before > ~share {
                atomicAdd(&results[second_word(texel)], 1u);
            }
        }
    }
}
