// Finds the states in each texel. Bit n of its first word is for state n + 1, and its second word is the highest state.

var<workgroup> low_states: array<atomic<u32>, SHARES>;
var<workgroup> highest_states: array<atomic<u32>, SHARES>;

@compute @workgroup_size(LANES, CORE_COLUMNS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
    @builtin(local_invocation_index) thread_index: u32,
) {
    let placement = placements[group.x];
    for (var x = 0u; x < 32u; x += 8u) {
        let found = states_in_block(placement.slot, thread, x);
        if found.y != 0u {
            let share = share_of(placement, thread, x);
            atomicOr(&low_states[share], found.x);
            atomicMax(&highest_states[share], found.y);
        }
    }
    workgroupBarrier();

    for (var index = thread_index; index < SHARES; index += LANES * CORE_COLUMNS) {
        let highest = atomicLoad(&highest_states[index]);
        let texel = texel_of(placement, index);
        if highest != 0u && all(texel < texels.size) {
            atomicOr(&results[first_word(texel)], atomicLoad(&low_states[index]));
            atomicMax(&results[second_word(texel)], highest);
        }
    }
}

// Takes away all the cells in the highest state, until none is left. A line with a dollar sign is repeated for each bit
// of the age, from the lowest.
fn states_in_block(slot: u32, thread: vec3u, x: u32) -> vec2u {
    var planes: array<vec2u, PLANES>;
    planes[1u + $u] = packed_block(owned_strip(slot, 1u + $u, thread), x);
    var left = packed_block(owned_strip(slot, 0u, thread), x);
    var found = vec2(0u);
    while any(left != vec2(0u)) {
        var oldest = AgeGroup(left, 0u);
        oldest = older_part(oldest, planes[PLANES - 1u - $u]);
        found = vec2(found.x | select(0u, 1u << (oldest.age % 32u), oldest.age < 32u), max(found.y, oldest.age + 1u));
        left &= ~oldest.members;
    }
    return found;
}

// Cells whose ages start with the same bits.
struct AgeGroup {
    members: vec2u,
    age: u32,
}

fn older_part(cohort: AgeGroup, next_bit: vec2u) -> AgeGroup {
    let older = cohort.members & next_bit;
    let has_older = any(older != vec2(0u));
    return AgeGroup(select(cohort.members, older, has_older), 2u * cohort.age + u32(has_older));
}

// The 64 cells of a block, in no particular order.
fn packed_block(strip: Strip, x: u32) -> vec2u {
    let places = vec4(0u, 8u, 16u, 24u);
    let even = ((strip.even >> vec4(x)) & vec4(0xffu)) << places;
    let odd = ((strip.odd >> vec4(x)) & vec4(0xffu)) << places;
    return vec2(union_of(even), union_of(odd));
}
