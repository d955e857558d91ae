// The last stage of a round: each tile that changed copies its edges into its neighbours' halos, and wakes those whose
// halo now differs. A workgroup takes a tile, and each row of its threads a link. A dispatch serves one pair of shards.
//
// Links write to separate cells but share words, hence the atomics.

struct ShardRoute {
    // The shard whose halos are written.
    shard: u32,
    // Whether that is the awake tiles' own shard. The `far_` buffers are then placeholders.
    is_local: u32,
    links_per_tile: u32,
    padding: u32,
}

// A rectangle to copy. Each pair is x in the low half and y in the high half, with y counted from the window's top.
struct HaloLink {
    // The slot in the low half, and its shard in the high half.
    receiver: u32,
    source: u32,
    destination: u32,
    // 0 for an unused link.
    size: u32,
}

@group(0) @binding(0) var<uniform> params: RoundParams;
@group(0) @binding(1) var<uniform> route: ShardRoute;
@group(0) @binding(2) var<storage> links: array<HaloLink>;
@group(0) @binding(3) var<storage> awake: array<u32>;
@group(0) @binding(4) var<storage, read_write> cells: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> states: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> far_cells: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> far_states: array<atomic<u32>>;

const LINKS_AT_ONCE = 4u;

@compute @workgroup_size(32, LINKS_AT_ONCE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let slot = awake[params.first + group.x];
    if (atomicLoad(&states[slot]) & CHANGED) == 0u {
        return;
    }
    for (var index = thread.y; index < route.links_per_tile; index += LINKS_AT_ONCE) {
        let link = links[slot * route.links_per_tile + index];
        let receiver = halves(link.receiver);
        if link.size != 0u && receiver.y == route.shard {
            let has_changed = copy_share(slot, link, thread.x);
            if has_changed {
                wake(receiver.x);
            }
        }
    }
}

fn wake(receiver: u32) {
    if route.is_local != 0u {
        atomicOr(&states[receiver], DUE);
    } else {
        atomicOr(&far_states[receiver], DUE);
    }
}

// Copies one thread's share of a link. Returns whether that changed a cell.
fn copy_share(slot: u32, link: HaloLink, thread: u32) -> bool {
    let source = halves(link.source);
    let destination = halves(link.destination);
    let size = halves(link.size);
    let end = destination.x + size.x;
    // Threads go down the rows, which are adjacent in memory; over two columns at once if there are few.
    let rows_log2 = select(5u, 4u, size.y <= 16u);
    var any_flips = 0u;
    for (var column = destination.x / 32u + (thread >> rows_log2); column * 32u < end; column += 32u >> rows_log2) {
        let mask = bits_between(i32(destination.x) - i32(column * 32u), i32(end) - i32(column * 32u));
        for (var row = thread & ((1u << rows_log2) - 1u); row < size.y; row += 1u << rows_log2) {
            let corner = source + vec2(column * 32u - destination.x, row);
            let index = word_index(halves(link.receiver).x, 0u, column, destination.y + row);
            any_flips |= write_bits(index, read_from(slot, 0u, corner), mask);
            // The host repeats this line for each further plane.
            any_flips |= write_bits(index + (1u + $u) * COLUMNS * WINDOW, read_from(slot, 1u + $u, corner), mask);
        }
    }
    return any_flips != 0u;
}

// The 32 cells that start at `corner`, wrapping round at the end of the row.
fn read_from(slot: u32, plane: u32, corner: vec2u) -> u32 {
    let shift = corner.x % 32u;
    var bits = atomicLoad(&cells[word_index(slot, plane, corner.x / 32u, corner.y)]) >> shift;
    if shift != 0u {
        bits |= atomicLoad(&cells[word_index(slot, plane, corner.x / 32u + 1u, corner.y)]) << (32u - shift);
    }
    return bits;
}

// Returns the bits that flipped.
fn write_bits(index: u32, bits: u32, mask: u32) -> u32 {
    var flips: u32;
    if route.is_local != 0u {
        flips = (atomicLoad(&cells[index]) ^ bits) & mask;
        if flips != 0u {
            atomicXor(&cells[index], flips);
        }
    } else {
        flips = (atomicLoad(&far_cells[index]) ^ bits) & mask;
        if flips != 0u {
            atomicXor(&far_cells[index], flips);
        }
    }
    return flips;
}

fn word_index(slot: u32, plane: u32, column: u32, row: u32) -> u32 {
    return (strip_index(slot, plane, column % COLUMNS, 0u) + row % 2u * LANES) * 4u + row / 2u;
}

fn halves(pair: u32) -> vec2u {
    return vec2(pair & 0xffffu, pair >> 16u);
}
