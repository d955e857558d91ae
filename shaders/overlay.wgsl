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
    // In pixels, or among hexagons in texels.
    @location(0) @interpolate(flat, either) edges: vec4f,
    @location(1) @interpolate(flat, either) fill: vec4f,
    @location(2) @interpolate(flat, either) stroke: vec4f,
    @location(3) @interpolate(flat, either) digit: u32,
    @location(4) @interpolate(flat, either) dot_pixels: f32,
    @location(5) @interpolate(flat, either) texel_grid: vec4f,
}

// From this many pixels a cell, a mark follows the sides of its hexagons.
const ZIGZAG_PIXELS = 4.0;

@vertex
fn place(@builtin(vertex_index) vertex: u32, mark: Mark) -> Box {
    let dot_pixels = max(floor(view.texel_pixels / 11.0), 1.0);
    if HEXAGONAL {
        let margin = select(mark.outset / view.texel_pixels, 0.5, view.texel_pixels >= ZIGZAG_PIXELS);
        let corner = sheared_corner_of(mark.edges.xy - margin, mark.edges.zw + margin, vertex);
        return Box(corner, mark.edges, mark.fill, mark.stroke, mark.digit, dot_pixels, texel_grid());
    }
    let low = snapped(texel_grid(), mark.edges.xy) - mark.outset;
    let high = snapped(texel_grid(), mark.edges.zw) + mark.outset;
    let corner = corner_of(low, high, vertex);
    return Box(corner, vec4f(low, high), mark.fill, mark.stroke, mark.digit, dot_pixels, texel_grid());
}

@fragment
fn paint(mark: Box) -> @location(0) vec4f {
    if HEXAGONAL {
        return among_hexagons(mark);
    }
    let margins = min(mark.pixel.xy - mark.edges.xy, mark.edges.zw - mark.pixel.xy);
    return painted(mark, (mark.edges.xy + mark.edges.zw) / 2.0, min(margins.x, margins.y) < 1.0);
}

fn among_hexagons(mark: Box) -> vec4f {
    let low = mark.edges.xy;
    let high = mark.edges.zw;
    let texel = texel_at(mark.texel_grid, mark.pixel.xy);
    let middle = sheared_pixel(mark.texel_grid, (low + high) / 2.0);
    if mark.texel_grid.z < ZIGZAG_PIXELS {
        let margins = min(texel - low, high - texel) * mark.texel_grid.z * ROW_PITCH;
        return painted(mark, middle, min(margins.x, margins.y) < 1.0);
    }
    let hexagon = hexagon_at(texel);
    let is_near_side = hexagon.depth * mark.texel_grid.z < 1.0;
    // A mark with no width or no height is a line, which runs between the cells on its two sides.
    let is_flat = low == high;
    if any(is_flat) {
        let crosses = (hexagon.cell >= low) != (hexagon.neighbor >= low);
        let is_alongside = all(max(hexagon.cell, hexagon.neighbor) >= low) && all(min(hexagon.cell, hexagon.neighbor) < high);
        return mark.fill * f32(is_near_side && is_alongside && select(crosses.y, crosses.x, is_flat.x));
    }
    let is_inside = all(hexagon.cell >= low) && all(hexagon.cell < high);
    let is_neighbor_inside = all(hexagon.neighbor >= low) && all(hexagon.neighbor < high);
    return painted(mark, middle, is_near_side && !is_neighbor_inside) * f32(is_inside);
}

// `middle` is the pixel in the middle of the mark.
fn painted(mark: Box, middle: vec2f, is_outline: bool) -> vec4f {
    let corner = ceil(middle - vec2f(2.0, 3.5) * mark.dot_pixels);
    // Left of the digit or above it, this wraps to a large number, which fails the test below.
    let at = vec2u(vec2i(floor((mark.pixel.xy - corner) / mark.dot_pixels)));
    let is_dot = at.x < 4u && at.y < 7u && ((mark.digit << (at.y * 4u + at.x)) & (1u << 27u)) != 0u;

    let stroke = mark.stroke * f32(select(is_dot, is_outline, mark.digit == 0u));
    return stroke + mark.fill * (1.0 - stroke.a);
}
