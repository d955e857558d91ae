// Steps each awake tile in place, by up to HALO generations. A workgroup takes a tile, and each of its lanes keeps
// eight whole rows in registers throughout. Arrays of strips have constant indices only, or they would go to memory.
//
// A gpu_lanes_*.wgsl file supplies the entry point, and `share_edges`, which passes rows between lanes.

@group(0) @binding(0) var<uniform> params: RoundParams;
@group(0) @binding(1) var<storage, read_write> cells: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> states: array<atomic<u32>>;
@group(0) @binding(3) var<storage> on_grid: array<vec4i>;
@group(0) @binding(4) var<storage> awake: array<u32>;

alias Band = array<Strip, COLUMNS>;

// A lane's first and last rows, or the rows just beyond them: columns 0 to 3, and 4 to 7.
struct Edges {
    top_left: vec4u,
    top_right: vec4u,
    bottom_left: vec4u,
    bottom_right: vec4u,
}

var<workgroup> stored_edges: array<array<vec4u, LANES>, 4>;

fn store_top(lane: u32, own: Edges) {
    stored_edges[0][lane] = own.top_left;
    stored_edges[1][lane] = own.top_right;
}

fn store_bottom(lane: u32, own: Edges) {
    stored_edges[2][lane] = own.bottom_left;
    stored_edges[3][lane] = own.bottom_right;
}

// The window's first and last rows get each other as neighbours, which makes only the halo wrong.
fn load_edges(lane: u32) -> Edges {
    let above = (lane + LANES - 1u) % LANES;
    let below = (lane + 1u) % LANES;
    return Edges(stored_edges[2][above], stored_edges[3][above], stored_edges[0][below], stored_edges[1][below]);
}

fn step_tile(group: u32, lane: Lane) {
    let slot = awake[params.first + group];
    let area = on_grid[slot];
    let row = lane.index;
    let meets_wall = HAS_WALLS && any(area != vec4(-i32(HALO), -i32(HALO), i32(CORE + HALO), i32(CORE + HALO)));

    var band = Band(
        load(slot, 0u, row), load(slot, 1u, row), load(slot, 2u, row), load(slot, 3u, row),
        load(slot, 4u, row), load(slot, 5u, row), load(slot, 6u, row), load(slot, 7u, row),
    );
    for (var generation = 0u; generation < params.stride; generation++) {
        band = next_band(band, share_edges(lane, edges_of(band)));
        if meets_wall {
            band = clipped(band, area, row);
        }
    }

    // The old cells are read again below. Without this a compiler may keep them all in registers instead.
    storageBarrier();
    let core = owned(area);
    let flags = store(slot, 0u, row, core, band[0]) | store(slot, 1u, row, core, band[1])
        | store(slot, 2u, row, core, band[2]) | store(slot, 3u, row, core, band[3])
        | store(slot, 4u, row, core, band[4]) | store(slot, 5u, row, core, band[5])
        | store(slot, 6u, row, core, band[6]);
    if flags != 0u {
        atomicOr(&states[slot], flags);
    }
}

fn load(slot: u32, column: u32, lane: u32) -> Strip {
    let index = strip_index(slot, column, lane);
    return Strip(cells[index], cells[index + LANES]);
}

// Writes the cells that the tile owns, leaving its halo as it was. Returns the state flags to set.
fn store(slot: u32, column: u32, lane: u32, core: vec4i, strip: Strip) -> u32 {
    let mask = strip_mask(core, column, lane);
    let old = load(slot, column, lane);
    let flips = masked(Strip(old.even ^ strip.even, old.odd ^ strip.odd), mask);
    var flags = select(0u, OCCUPIED, any_row(masked(strip, mask)) != 0u);
    if any_row(flips) != 0u {
        let index = strip_index(slot, column, lane);
        cells[index] = old.even ^ flips.even;
        cells[index + LANES] = old.odd ^ flips.odd;
        flags |= DUE | CHANGED | UNSURVEYED;
    }
    return flags;
}

fn edges_of(band: Band) -> Edges {
    return Edges(
        vec4(band[0].even.x, band[1].even.x, band[2].even.x, band[3].even.x),
        vec4(band[4].even.x, band[5].even.x, band[6].even.x, band[7].even.x),
        vec4(band[0].odd.w, band[1].odd.w, band[2].odd.w, band[3].odd.w),
        vec4(band[4].odd.w, band[5].odd.w, band[6].odd.w, band[7].odd.w),
    );
}

fn next_band(band: Band, beyond: Edges) -> Band {
    let above_left = sum_across(beyond.top_left, beyond.top_right);
    let above_right = sum_across(beyond.top_right, beyond.top_left);
    let below_left = sum_across(beyond.bottom_left, beyond.bottom_right);
    let below_right = sum_across(beyond.bottom_right, beyond.bottom_left);
    return Band(
        next_strip(band[7], band[0], band[1], sum_at(above_left, 0u), sum_at(below_left, 0u)),
        next_strip(band[0], band[1], band[2], sum_at(above_left, 1u), sum_at(below_left, 1u)),
        next_strip(band[1], band[2], band[3], sum_at(above_left, 2u), sum_at(below_left, 2u)),
        next_strip(band[2], band[3], band[4], sum_at(above_left, 3u), sum_at(below_left, 3u)),
        next_strip(band[3], band[4], band[5], sum_at(above_right, 0u), sum_at(below_right, 0u)),
        next_strip(band[4], band[5], band[6], sum_at(above_right, 1u), sum_at(below_right, 1u)),
        next_strip(band[5], band[6], band[7], sum_at(above_right, 2u), sum_at(below_right, 2u)),
        next_strip(band[6], band[7], band[0], sum_at(above_right, 3u), sum_at(below_right, 3u)),
    );
}

// The sums of half of a row. A row is a ring, so its other half lies on both sides.
fn sum_across(words: vec4u, others: vec4u) -> RowSum {
    return row_sum(vec4(others.w, words.xyz), words, vec4(words.yzw, others.x));
}

fn sum_at(sums: RowSum, column: u32) -> vec2u {
    return vec2(sums.ones[column], sums.twos[column]);
}

// `above` and `below` are the ones and twos of the rows just beyond the strip.
fn next_strip(west: Strip, strip: Strip, east: Strip, above: vec2u, below: vec2u) -> Strip {
    let even = row_sum(west.even, strip.even, east.even);
    let odd = row_sum(west.odd, strip.odd, east.odd);
    let pair = pair_sum(even, odd);
    return Strip(
        next_cells(strip.even, pair, RowSum(vec4(above.x, odd.ones.xyz), vec4(above.y, odd.twos.xyz))),
        next_cells(strip.odd, pair, RowSum(vec4(even.ones.yzw, below.x), vec4(even.twos.yzw, below.y))),
    );
}

fn clipped(band: Band, area: vec4i, lane: u32) -> Band {
    return Band(
        masked(band[0], strip_mask(area, 0u, lane)), masked(band[1], strip_mask(area, 1u, lane)),
        masked(band[2], strip_mask(area, 2u, lane)), masked(band[3], strip_mask(area, 3u, lane)),
        masked(band[4], strip_mask(area, 4u, lane)), masked(band[5], strip_mask(area, 5u, lane)),
        masked(band[6], strip_mask(area, 6u, lane)), masked(band[7], strip_mask(area, 7u, lane)),
    );
}
