// Completes gpu_step.wgsl on any adapter: lanes trade rows through workgroup memory.

struct Lane {
    index: u32,
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    step_tile(group.x, Lane(index));
}

fn trade(lane: Lane, own: Edges) -> Edges {
    post_top(lane.index, own);
    post_bottom(lane.index, own);
    workgroupBarrier();
    let beyond = read_posted(lane.index);
    workgroupBarrier();
    return beyond;
}
