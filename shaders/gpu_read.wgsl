// What the stages that only look at cells share. In each a workgroup takes a tile, and a thread one strip of it,
// which has eight rows: its x is the lane, and its y the column.

@group(0) @binding(0) var<storage> cells: array<vec4u>;
@group(0) @binding(1) var<storage> on_grid: array<vec4i>;

const CORE_COLUMNS = CORE / 32u;

// The thread's strip, without the cells that belong to other tiles. Plane 0 has the occupied cells.
fn owned_strip(slot: u32, plane: u32, thread: vec3u) -> Strip {
    let index = strip_index(slot, plane, thread.y, thread.x);
    return both(Strip(cells[index], cells[index + LANES]), strip_mask(owned(on_grid[slot]), thread.y, thread.x));
}

// The top left cell of a strip of the core.
fn strip_corner(thread: vec3u) -> vec2u {
    return vec2(thread.y * 32u, thread.x * 8u - HALO);
}

// The cells in the columns of a strip that `mask` picks.
fn count_cells(strip: Strip, mask: u32) -> u32 {
    let rows = countOneBits(strip.even & vec4(mask)) + countOneBits(strip.odd & vec4(mask));
    return rows.x + rows.y + rows.z + rows.w;
}
