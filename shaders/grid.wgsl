// The background with its grid lines. Texels are cells here, and the origin is on a tenth line of each axis.

struct Canvas {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) texel_grid: vec4f,
    @location(1) @interpolate(flat, either) background: vec3f,
    // What an ordinary line adds to the background, and the share of that again for a tenth line.
    @location(2) @interpolate(flat, either) line: vec4f,
}

@vertex
fn canvas(@builtin(vertex_index) vertex: u32) -> Canvas {
    let line = vec4f((view.line.rgb - view.background.rgb) * view.detail * 0.5, view.major);
    return Canvas(corner_of(view.bounds.xy, view.bounds.zw, vertex), texel_grid(), view.background.rgb, line);
}

@fragment
fn lines(canvas: Canvas) -> @location(0) vec4f {
    if HEXAGONAL {
        let hexagon = hexagon_at(texel_at(canvas.texel_grid, canvas.pixel.xy));
        let is_tenth = any(floor((hexagon.cell + 0.5) * 0.1) != floor((hexagon.neighbor + 0.5) * 0.1));
        let coverage = saturate(1.1 - hexagon.depth * canvas.texel_grid.z);
        return vec4f(canvas.background + canvas.line.rgb * coverage * (1.0 + f32(is_tenth) * canvas.line.a), 1.0);
    }
    let cell = floor(texel_at(canvas.texel_grid, canvas.pixel.xy));
    let is_line = step(canvas.pixel.xy - snapped(canvas.texel_grid, cell), vec2f(1.0));
    let is_tenth = step(fract((cell + 0.5) * 0.1), vec2f(0.1));
    let strength = is_line * (1.0 + is_tenth * canvas.line.a);
    return vec4f(canvas.background + canvas.line.rgb * max(strength.x, strength.y), 1.0);
}
