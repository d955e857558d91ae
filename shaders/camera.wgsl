// The camera uniform, put before each drawing shader. It must match `ViewUniform` in src/render/uniform.rs.
//
// Positions are pixels of the target. The camera's centre has already been subtracted in integers, so they are small.
// Only vertex shaders read the uniform, and hand on what is needed: a software driver would fetch it for each pixel.
//
// Two constants come before this file, so that plain square cells pay for neither: HEXAGONAL, and HAS_STATES.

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
    // What the opacity is multiplied by.
    gain: f32,
    // 1 if cells are drawn as their icons, and else 0.
    icons: f32,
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
    let picture = (pixel - texel_grid.xy) * texel_grid.w;
    if HEXAGONAL {
        let row = picture.y / ROW_PITCH;
        return vec2f(picture.x + 0.5 * row, row);
    }
    return picture;
}

// src/render/hexagons.rs explains how hexagons lie.
const ROW_PITCH = 0.8660254;

fn sheared_pixel(texel_grid: vec4f, texel: vec2f) -> vec2f {
    return texel_grid.xy + vec2f(texel.x - 0.5 * texel.y, texel.y * ROW_PITCH) * texel_grid.z;
}

// As `corner_of`, for a rectangle of texels among hexagons. Only the scissor keeps it within the canvas.
fn sheared_corner_of(low: vec2f, high: vec2f, vertex: u32) -> vec4f {
    let corner = select(low, high, vec2<bool>((vertex & 1u) != 0u, vertex > 1u));
    return view.pixels_to_clip * vec4f(sheared_pixel(texel_grid(), corner), 0.0, 1.0);
}

struct Hexagon {
    cell: vec2f,
    // The cell across the nearest side.
    neighbor: vec2f,
    // The distance to that side in widths of a cell, which is negative outside.
    depth: f32,
}

fn seen_from(cell: vec2f, texel: vec2f) -> Hexagon {
    let offset = texel - cell - 0.5;
    // How far the point is toward the neighbours at (1, 0), (0, 1) and (1, 1).
    let toward = vec3f(offset.x - 0.5 * offset.y, offset.y - 0.5 * offset.x, 0.5 * (offset.x + offset.y));
    let reach = abs(toward);
    let furthest = max(reach.x, max(reach.y, reach.z));
    var across = vec2f(sign(toward.z));
    if reach.x == furthest {
        across = vec2f(sign(toward.x), 0.0);
    } else if reach.y == furthest {
        across = vec2f(0.0, sign(toward.y));
    }
    return Hexagon(cell, cell + across, 0.5 - furthest);
}

// The hexagon that holds a point.
fn hexagon_at(texel: vec2f) -> Hexagon {
    let rhombus = seen_from(floor(texel), texel);
    return seen_from(select(rhombus.cell, rhombus.neighbor, rhombus.depth < 0.0), texel);
}
