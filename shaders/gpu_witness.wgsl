// The last dispatch of every pass. It counts the passes that ran to their end, for the host to compare with its own
// count.

@group(0) @binding(0) var<storage, read_write> finished_passes: u32;

@compute @workgroup_size(1)
fn main() {
    finished_passes += 1u;
}
