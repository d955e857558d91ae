// Steps each awake tile in place, by up to HALO generations. A workgroup takes a tile, and each of its lanes keeps a
// few whole rows in registers throughout. Arrays have constant indices only, or they would go to memory.
//
// A gpu_lanes_*.wgsl file supplies the entry point, and `share_edges`, which passes rows between lanes. A
// gpu_rule_*.wgsl file supplies `next_strip`, and gpu_stack.wgsl all that depends on the number of states.

@group(0) @binding(0) var<uniform> params: RoundParams;
@group(0) @binding(1) var<storage, read_write> cells: array<Rows>;
@group(0) @binding(2) var<storage, read_write> states: array<atomic<u32>>;
@group(0) @binding(3) var<storage> on_grid: array<vec4i>;
@group(0) @binding(4) var<storage> awake: array<u32>;

alias Band = array<Stack, COLUMNS>;

// The live cells of a whole row: columns 0 to 3, and 4 to 7.
struct WholeRow {
    left: vec4u,
    right: vec4u,
}

// A lane's first and last rows, or the rows just beyond them.
struct Edges {
    top: WholeRow,
    bottom: WholeRow,
}

// A strip's live cells, between the words above and below it.
struct TallStrip {
    above: u32,
    strip: Strip,
    below: u32,
}

// Some rows of a word, with the cell to the left of each cell, and the one to its right.
struct Triple {
    left: Rows,
    middle: Rows,
    right: Rows,
}

// All that a strip's next generation depends on. Every row of `above` is the same, as is every row of `below`.
struct Surroundings {
    above: Triple,
    even: Triple,
    odd: Triple,
    below: Triple,
}

var<workgroup> stored_edges: array<array<vec4u, LANES>, 4>;
var<workgroup> stored_slot: u32;

fn store_top(lane: u32, row: WholeRow) {
    stored_edges[0][lane] = row.left;
    stored_edges[1][lane] = row.right;
}

fn store_bottom(lane: u32, row: WholeRow) {
    stored_edges[2][lane] = row.left;
    stored_edges[3][lane] = row.right;
}

// The window's first and last rows get each other as neighbours, which makes only the halo wrong.
fn load_above(lane: u32) -> WholeRow {
    let above = (lane + LANES - 1u) % LANES;
    return WholeRow(stored_edges[2][above], stored_edges[3][above]);
}

fn load_below(lane: u32) -> WholeRow {
    let below = (lane + 1u) % LANES;
    return WholeRow(stored_edges[0][below], stored_edges[1][below]);
}

fn step_tile(group: u32, lane: Lane) {
    let slot = awake[params.first + group];
    let area = on_grid[slot];
    let row = lane.index;
    let meets_wall = HAS_WALLS && any(area != vec4(-i32(HALO), -i32(HALO), i32(CORE + HALO), i32(CORE + HALO)));

    var band = Band(
        load_stack(slot, 0u, row), load_stack(slot, 1u, row), load_stack(slot, 2u, row), load_stack(slot, 3u, row),
        load_stack(slot, 4u, row), load_stack(slot, 5u, row), load_stack(slot, 6u, row), load_stack(slot, 7u, row),
    );
    for (var generation = 0u; generation < params.stride; generation++) {
        band = next_band(band, share_edges(lane, edges_of(band)));
        if meets_wall {
            band = clipped_band(band, area, row, background(generation + 1u));
        }
    }

    // The old cells are read again to be compared. A compiler that knew it for the same slot would keep them, or the
    // address of each, in registers through every generation.
    if row == 0u {
        stored_slot = slot;
    }
    store_band(workgroupUniformLoad(&stored_slot), row, owned(area), band);
}

fn store_band(slot: u32, row: u32, core: vec4i, band: Band) {
    let flags = store_stack(slot, 0u, row, core, band[0]) | store_stack(slot, 1u, row, core, band[1])
        | store_stack(slot, 2u, row, core, band[2]) | store_stack(slot, 3u, row, core, band[3])
        | store_stack(slot, 4u, row, core, band[4]) | store_stack(slot, 5u, row, core, band[5])
        | store_stack(slot, 6u, row, core, band[6]);
    if flags != 0u {
        atomicOr(&states[slot], flags);
    }
}

fn edges_of(band: Band) -> Edges {
    return Edges(
        WholeRow(tops(band[0], band[1], band[2], band[3]), tops(band[4], band[5], band[6], band[7])),
        WholeRow(bottoms(band[0], band[1], band[2], band[3]), bottoms(band[4], band[5], band[6], band[7])),
    );
}

fn tops(a: Stack, b: Stack, c: Stack, d: Stack) -> vec4u {
    return vec4(first_row(a.live.even), first_row(b.live.even), first_row(c.live.even), first_row(d.live.even));
}

fn bottoms(a: Stack, b: Stack, c: Stack, d: Stack) -> vec4u {
    return vec4(last_row(a.live.odd), last_row(b.live.odd), last_row(c.live.odd), last_row(d.live.odd));
}

// A row is a ring, so its first and last columns are neighbours.
fn next_band(band: Band, beyond: Edges) -> Band {
    let tall = array(
        TallStrip(beyond.top.left.x, band[0].live, beyond.bottom.left.x),
        TallStrip(beyond.top.left.y, band[1].live, beyond.bottom.left.y),
        TallStrip(beyond.top.left.z, band[2].live, beyond.bottom.left.z),
        TallStrip(beyond.top.left.w, band[3].live, beyond.bottom.left.w),
        TallStrip(beyond.top.right.x, band[4].live, beyond.bottom.right.x),
        TallStrip(beyond.top.right.y, band[5].live, beyond.bottom.right.y),
        TallStrip(beyond.top.right.z, band[6].live, beyond.bottom.right.z),
        TallStrip(beyond.top.right.w, band[7].live, beyond.bottom.right.w),
    );
    return Band(
        next_stack(band[0], tall[7], tall[0], tall[1]), next_stack(band[1], tall[0], tall[1], tall[2]),
        next_stack(band[2], tall[1], tall[2], tall[3]), next_stack(band[3], tall[2], tall[3], tall[4]),
        next_stack(band[4], tall[3], tall[4], tall[5]), next_stack(band[5], tall[4], tall[5], tall[6]),
        next_stack(band[6], tall[5], tall[6], tall[7]), next_stack(band[7], tall[6], tall[7], tall[0]),
    );
}

fn next_stack(stack: Stack, west: TallStrip, own: TallStrip, east: TallStrip) -> Stack {
    let around = Surroundings(
        triple(Rows(west.above), Rows(own.above), Rows(east.above)),
        triple(west.strip.even, own.strip.even, east.strip.even),
        triple(west.strip.odd, own.strip.odd, east.strip.odd),
        triple(Rows(west.below), Rows(own.below), Rows(east.below)),
    );
    return aged(stack, next_strip(around));
}

fn triple(west: Rows, middle: Rows, east: Rows) -> Triple {
    return Triple((middle << Rows(1u)) | (west >> Rows(31u)), middle, (middle >> Rows(1u)) | (east << Rows(31u)));
}

fn choose(condition: Rows, if_set: Rows, if_clear: Rows) -> Rows {
    return (condition & if_set) | (~condition & if_clear);
}

fn clipped_band(band: Band, area: vec4i, lane: u32, empty: Strip) -> Band {
    return Band(
        clipped_stack(band[0], strip_mask(area, 0u, lane), empty),
        clipped_stack(band[1], strip_mask(area, 1u, lane), empty),
        clipped_stack(band[2], strip_mask(area, 2u, lane), empty),
        clipped_stack(band[3], strip_mask(area, 3u, lane), empty),
        clipped_stack(band[4], strip_mask(area, 4u, lane), empty),
        clipped_stack(band[5], strip_mask(area, 5u, lane), empty),
        clipped_stack(band[6], strip_mask(area, 6u, lane), empty),
        clipped_stack(band[7], strip_mask(area, 7u, lane), empty),
    );
}
