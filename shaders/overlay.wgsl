// The overlay's marks, each a tinted box with an outline and perhaps a digit. Colours are premultiplied.
// `Mark` must match `MarkInstance` in src/render/marks.rs.

struct Mark {
    // Left, top, right and bottom, in texels.
    @location(0) edges: vec4f,
    @location(1) fill: vec4f,
    // The colour of the digit, or else of the outline.
    @location(2) stroke: vec4f,
    // Seven rows of four dots, the top left in bit 27; 0 for no digit.
    @location(3) digit: u32,
    // Pixels added on every side, which give a line its width.
    @location(4) outset: f32,
}

struct Box {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) edges: vec4f,
    @location(1) @interpolate(flat, either) fill: vec4f,
    @location(2) @interpolate(flat, either) stroke: vec4f,
    @location(3) @interpolate(flat, either) digit: u32,
    @location(4) @interpolate(flat, either) dot_pixels: f32,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, mark: Mark) -> Box {
    let low = snapped(texel_grid(), mark.edges.xy) - mark.outset;
    let high = snapped(texel_grid(), mark.edges.zw) + mark.outset;
    let dot_pixels = max(floor(view.texel_pixels / 11.0), 1.0);
    return Box(corner_of(low, high, vertex), vec4f(low, high), mark.fill, mark.stroke, mark.digit, dot_pixels);
}

@fragment
fn paint(mark: Box) -> @location(0) vec4f {
    let margins = min(mark.pixel.xy - mark.edges.xy, mark.edges.zw - mark.pixel.xy);
    let is_outline = min(margins.x, margins.y) < 1.0;

    let corner = ceil((mark.edges.xy + mark.edges.zw - vec2f(4.0, 7.0) * mark.dot_pixels) / 2.0);
    // Left of the digit or above it, this wraps to a large number, which fails the test below.
    let at = vec2u(vec2i(floor((mark.pixel.xy - corner) / mark.dot_pixels)));
    let is_dot = at.x < 4u && at.y < 7u && ((mark.digit << (at.y * 4u + at.x)) & (1u << 27u)) != 0u;

    let stroke = mark.stroke * f32(select(is_dot, is_outline, mark.digit == 0u));
    return stroke + mark.fill * (1.0 - stroke.a);
}
