// The layout of a tile, shared by every stage of the gpu engine. src/engine/gpu/layout.rs draws it, and supplies the
// constants in capitals. A gpu_rows_*.wgsl file says how many rows a thread takes.

struct RoundParams {
    // Generations in this round.
    stride: u32,
    // The place in the list of awake tiles at which workgroup 0 starts.
    first: u32,
    // The one flag of DUE that stands for a round like this.
    due: u32,
    // Whether the background is alive when it starts, which it can be only under B0.
    has_live_background: u32,
}

// The threads that go down a tile.
const LANES = WINDOW / STRIP_ROWS;

// Some rows of one word: what a thread holds of each column in each plane. Bit 0 is the leftmost cell.
struct Strip {
    even: Rows,
    odd: Rows,
}

// Where a strip's even rows are, in `Rows`. Its odd rows are LANES further on, so a workgroup's loads are contiguous.
fn strip_index(slot: u32, plane: u32, column: u32, lane: u32) -> u32 {
    return ((slot * PLANES + plane) * COLUMNS + column) * 2u * LANES + lane;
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
    // Counted from the area's top. Rows above it wrap round to large numbers.
    let even = bitcast<Rows>(EVEN_ROWS + (i32(lane * STRIP_ROWS) - i32(HALO) - area.y));
    let height = Rows(u32(area.w - area.y));
    return Strip(select(Rows(), Rows(bits), even < height), select(Rows(), Rows(bits), even + 1u < height));
}

fn both(a: Strip, b: Strip) -> Strip {
    return Strip(a.even & b.even, a.odd & b.odd);
}

fn either(a: Strip, b: Strip) -> Strip {
    return Strip(a.even | b.even, a.odd | b.odd);
}

fn without(a: Strip, b: Strip) -> Strip {
    return Strip(a.even & ~b.even, a.odd & ~b.odd);
}

fn flipped(strip: Strip, flips: Strip) -> Strip {
    return Strip(strip.even ^ flips.even, strip.odd ^ flips.odd);
}

// The cells that a tile owns, given the part of its window that is on the grid.
fn owned(on_grid: vec4i) -> vec4i {
    return clamp(on_grid, vec4(0), vec4(i32(CORE)));
}

// Each column in which one of the strip's rows has a cell.
fn any_row(strip: Strip) -> u32 {
    return union_of(strip.even | strip.odd);
}
