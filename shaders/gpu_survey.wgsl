// Finds the population and bounds of each tile that has changed since it was last surveyed.

struct TileSummary {
    population: u32,
    // A byte for each side, left, top, right and bottom: the cells from the opposite side of the core to it.
    extents: u32,
}

@group(0) @binding(2) var<storage, read_write> states: array<u32>;
@group(0) @binding(3) var<storage, read_write> summaries: array<TileSummary>;

var<workgroup> population: atomic<u32>;
var<workgroup> extents: array<atomic<u32>, 4>;

@compute @workgroup_size(LANES, CORE_COLUMNS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let slot = group.x;
    let state = states[slot];
    let is_wanted = (state & UNSURVEYED) != 0u;
    if is_wanted {
        survey(owned_strip(slot, 0u, thread), strip_corner(thread));
    }
    storageBarrier();
    workgroupBarrier();
    if is_wanted && all(thread == vec3(0u)) {
        let sides = atomicLoad(&extents[0]) | (atomicLoad(&extents[1]) << 8u)
            | (atomicLoad(&extents[2]) << 16u) | (atomicLoad(&extents[3]) << 24u);
        summaries[slot] = TileSummary(atomicLoad(&population), sides);
        states[slot] = state & ~UNSURVEYED;
    }
}

fn survey(strip: Strip, corner: vec2u) {
    let columns = any_row(strip);
    if columns == 0u {
        return;
    }
    let pairs = select(vec4(0u), vec4(1u, 4u, 16u, 64u), strip.even != vec4(0u))
        | select(vec4(0u), vec4(2u, 8u, 32u, 128u), strip.odd != vec4(0u));
    let rows = pairs.x | pairs.y | pairs.z | pairs.w;
    atomicAdd(&population, count_cells(strip, ~0u));
    atomicMax(&extents[0], CORE - corner.x - firstTrailingBit(columns));
    atomicMax(&extents[1], CORE - corner.y - firstTrailingBit(rows));
    atomicMax(&extents[2], corner.x + firstLeadingBit(columns) + 1u);
    atomicMax(&extents[3], corner.y + firstLeadingBit(rows) + 1u);
}
