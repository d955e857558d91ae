// The first stage of a round: lists the tiles that must be stepped, and counts them for the indirect dispatches that
// follow. A thread takes a tile.

@group(0) @binding(0) var<uniform> params: RoundParams;
@group(0) @binding(1) var<storage, read_write> states: array<u32>;
@group(0) @binding(2) var<storage, read_write> awake: array<u32>;
@group(0) @binding(3) var<storage, read_write> awake_count: atomic<u32>;

@compute @workgroup_size(SCHEDULE_THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let slot = thread.x;
    if slot >= arrayLength(&states) {
        return;
    }
    let state = states[slot];
    if (state & params.due) != 0u {
        // The step sets these flags again if they still hold.
        states[slot] = (state & ~(params.due | CHANGED | OCCUPIED)) | AWAKE;
        awake[atomicAdd(&awake_count, 1u)] = slot;
    } else if (state & AWAKE) != 0u {
        states[slot] = state & ~AWAKE;
    }
}
