// The layout of a tile, shared by every stage of the gpu engine. src/engine/gpu/layout.rs draws it, and supplies the
// constants in capitals.

struct RoundParams {
    // Generations in this round.
    stride: u32,
    // The place in the list of awake tiles at which workgroup 0 starts.
    first: u32,
    padding: vec2u,
}

// Eight rows of one word: what a thread holds of each column. Bit 0 is the leftmost cell.
struct Strip {
    // Rows 0, 2, 4 and 6.
    even: vec4u,
    // Rows 1, 3, 5 and 7.
    odd: vec4u,
}

// Where a strip's even rows are, in vectors. Its odd rows are LANES further on, so a workgroup's loads are contiguous.
fn strip_index(slot: u32, column: u32, lane: u32) -> u32 {
    return (slot * COLUMNS + column) * 2u * LANES + lane;
}

// The bits from `start` up to `end`, either of which may lie outside the word.
fn bits_between(start: i32, end: i32) -> u32 {
    let ends = vec2u(clamp(vec2(start, end), vec2(0), vec2(32)));
    let below = select((vec2(1u) << (ends & vec2(31u))) - 1u, vec2(~0u), ends == vec2(32u));
    return below.y & ~below.x;
}

// The cells of a strip that lie in `area`: left, top, right and bottom, counted from the core's corner.
fn strip_mask(area: vec4i, column: u32, lane: u32) -> Strip {
    let x = i32(column * 32u);
    var bits = bits_between(area.x - x, area.z - x);
    if column == COLUMNS - 1u {
        bits = (bits & 0xffffu) | (bits_between(area.x + 32, area.z + 32) & 0xffff0000u);
    }
    let even = vec4(0, 2, 4, 6) + i32(lane * 8u) - i32(HALO);
    let odd = even + 1;
    return Strip(
        select(vec4(0u), vec4(bits), (even >= area.yyyy) & (even < area.wwww)),
        select(vec4(0u), vec4(bits), (odd >= area.yyyy) & (odd < area.wwww)),
    );
}

fn masked(strip: Strip, mask: Strip) -> Strip {
    return Strip(strip.even & mask.even, strip.odd & mask.odd);
}

// The cells that a tile owns, given the part of its window that is on the grid.
fn owned(on_grid: vec4i) -> vec4i {
    return clamp(on_grid, vec4(0), vec4(i32(CORE)));
}

// Each column in which one of the strip's rows has a cell.
fn any_row(strip: Strip) -> u32 {
    let rows = strip.even | strip.odd;
    return rows.x | rows.y | rows.z | rows.w;
}
