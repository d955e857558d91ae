// Completes gpu_step.wgsl on any adapter: lanes share rows through workgroup memory.

struct Lane {
    index: u32,
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    step_tile(group.x, Lane(index));
}

fn share_edges(lane: Lane, own: Edges) -> Edges {
    store_top(lane.index, own.top);
    store_bottom(lane.index, own.bottom);
    workgroupBarrier();
    let beyond = Edges(load_above(lane.index), load_below(lane.index));
    workgroupBarrier();
    return beyond;
}
