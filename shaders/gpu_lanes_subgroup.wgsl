// Completes gpu_step.wgsl on an adapter with subgroups: lanes share rows by shuffles.
//
// Nothing promises a subgroup's size, or which lanes are in it and in what order. So each lane finds out whether a
// shuffle really reaches the lanes above and below it, and uses workgroup memory for one that it does not reach.

struct Lane {
    index: u32,
    reaches_above: bool,
    reaches_below: bool,
    // One subgroup holds every lane in order, so no barrier is needed. All lanes agree on this.
    is_one_subgroup: bool,
}

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) index: u32,
    @builtin(subgroup_invocation_id) member: u32,
) {
    let members = subgroupBallot(true);
    let before = subgroupShuffleUp(index, 1u);
    let after = subgroupShuffleDown(index, 1u);
    // `&&` and `||` would branch, and lanes that diverge need not reconverge before the next subgroup operation.
    let reaches_above = is_among(member - 1u, members) & (before + 1u == index);
    let reaches_below = is_among(member + 1u, members) & (after == index + 1u);
    let is_one_subgroup = subgroupAll((reaches_above | (index == 0u)) & (reaches_below | (index == LANES - 1u)));
    step_tile(group.x, Lane(index, reaches_above, reaches_below, is_one_subgroup));
}

fn is_among(member: u32, members: vec4u) -> bool {
    return (member < 128u) & (((members[member / 32u % 4u] >> (member % 32u)) & 1u) == 1u);
}

fn share_edges(lane: Lane, own: Edges) -> Edges {
    var beyond = Edges(
        WholeRow(subgroupShuffleUp(own.bottom.left, 1u), subgroupShuffleUp(own.bottom.right, 1u)),
        WholeRow(subgroupShuffleDown(own.top.left, 1u), subgroupShuffleDown(own.top.right, 1u)),
    );
    if !lane.is_one_subgroup {
        if !lane.reaches_above {
            store_top(lane.index, own.top);
        }
        if !lane.reaches_below {
            store_bottom(lane.index, own.bottom);
        }
        workgroupBarrier();
        if !lane.reaches_above {
            beyond.top = load_above(lane.index);
        }
        if !lane.reaches_below {
            beyond.bottom = load_below(lane.index);
        }
        workgroupBarrier();
    }
    return beyond;
}
