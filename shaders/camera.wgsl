// The camera uniform, put before each drawing shader. It must match `ViewUniform` in src/render/uniform.rs.
//
// Positions are pixels of the target. The camera's centre has already been subtracted in integers, so they are small.
// Only vertex shaders read the uniform, and hand on what is needed: a software driver would fetch it for each pixel.

struct View {
    pixels_to_clip: mat4x4f,
    // The canvas: left, top, right, bottom.
    bounds: vec4f,
    // The corner of texel (0, 0).
    origin: vec2f,
    // The texel at the corner of the bound texture.
    first_texel: vec2f,
    texel_pixels: f32,
    // From 0 to 1: how strongly cells stand apart, or grid lines show.
    detail: f32,
    opacity: f32,
    // From 0 to 1: how strongly each tenth grid line stands out.
    major: f32,
    // What the ink is multiplied by.
    gain: f32,
    background: vec4f,
    sparse: vec4f,
    cell: vec4f,
    young: vec4f,
    trail: vec4f,
    line: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;

// A corner of a rectangle, as a strip of four vertices, kept within the canvas.
fn corner_of(low: vec2f, high: vec2f, vertex: u32) -> vec4f {
    let corner = select(low, high, vec2<bool>((vertex & 1u) != 0u, vertex > 1u));
    return view.pixels_to_clip * vec4f(clamp(corner, view.bounds.xy, view.bounds.zw), 0.0, 1.0);
}

// Where texels lie on the target, packed into one vector for the fragment shaders: the origin in xy, the pixels across
// a texel in z, and their inverse in w.
fn texel_grid() -> vec4f {
    return vec4f(view.origin, view.texel_pixels, 1.0 / view.texel_pixels);
}

// The pixel boundary nearest to a texel's corner.
fn snapped(texel_grid: vec4f, texel: vec2f) -> vec2f {
    return ceil(texel_grid.xy + texel * texel_grid.z - 0.5);
}

fn texel_at(texel_grid: vec4f, pixel: vec2f) -> vec2f {
    return (pixel - texel_grid.xy) * texel_grid.w;
}
