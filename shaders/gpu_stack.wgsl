// A strip in all its planes: how it is loaded and stored, and how its cells age under a Generations rule.
//
// The host repeats each line that has a dollar sign, with the number of each bit of the age in its place. A loop over
// the planes might not be unrolled, and would then send them all to memory. A two-state rule has no such lines.

// Memory has the occupied cells in its first plane, and under B0 those that differ from the background. Here it has the
// cells that are truly alive, so the rule needs to know of neither.
struct Stack {
    live: Strip,
    // One less than the state.
    age$: Strip,
}

// Every cell of empty space, so many generations into the round.
fn background(generation: u32) -> Strip {
    let word = select(0u, 0u - (params.has_live_background + generation) % 2u, ALTERNATES);
    return Strip(Rows(word), Rows(word));
}

fn dying(stack: Stack) -> Strip {
    var found = Strip();
    found = either(found, stack.age$);
    return found;
}

// `lives` is what the two-state rule makes of the live cells.
fn aged(stack: Stack, lives: Strip) -> Stack {
    let is_dying = dying(stack);
    // No age is above the last, so only the last has all of its ones.
    var is_last = Strip(Rows(~0u), Rows(~0u));
    if (LAST_AGE & (1u << $u)) != 0u { is_last = both(is_last, stack.age$); }

    var next: Stack;
    next.live = without(lives, is_dying);
    var carry = either(is_dying, without(stack.live, lives));
    next.age$ = without(flipped(stack.age$, carry), is_last); carry = both(carry, stack.age$);
    return next;
}

// The cells outside `mask` become empty space. They have never been alive, and so have no age.
fn clipped_stack(stack: Stack, mask: Strip, empty: Strip) -> Stack {
    var clipped = stack;
    clipped.live = either(both(stack.live, mask), without(empty, mask));
    return clipped;
}

fn load_stack(slot: u32, column: u32, lane: u32) -> Stack {
    var stack: Stack;
    stack.age$ = load(strip_index(slot, 1u + $u, column, lane));
    stack.live = flipped(without(load(strip_index(slot, 0u, column, lane)), dying(stack)), background(0u));
    return stack;
}

// Writes the cells that the tile owns, leaving its halo as it was. Returns the state flags to set.
fn store_stack(slot: u32, column: u32, lane: u32, core: vec4i, stack: Stack) -> u32 {
    let mask = strip_mask(core, column, lane);
    let occupied = either(flipped(stack.live, background(params.stride)), dying(stack));
    var flags = select(0u, OCCUPIED, any_row(both(occupied, mask)) != 0u);
    flags |= store(strip_index(slot, 0u, column, lane), mask, occupied);
    flags |= store(strip_index(slot, 1u + $u, column, lane), mask, stack.age$);
    return flags;
}

fn load(index: u32) -> Strip {
    return Strip(cells[index], cells[index + LANES]);
}

fn store(index: u32, mask: Strip, strip: Strip) -> u32 {
    let old = load(index);
    let flips = both(flipped(old, strip), mask);
    var flags = 0u;
    if any_row(flips) != 0u {
        cells[index] = old.even ^ flips.even;
        cells[index + LANES] = old.odd ^ flips.odd;
        flags = DUE | CHANGED | UNSURVEYED;
    }
    return flags;
}
