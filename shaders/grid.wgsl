// The background with its grid lines. Texels are cells here, and the origin is on a tenth line of each axis.

@vertex
fn canvas(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return corner_of(view.bounds.xy, view.bounds.zw, vertex);
}

@fragment
fn lines(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let cell = floor(texel_at(pixel.xy));
    let is_line = step(pixel.xy - snapped(cell), vec2f(1.0));
    let is_tenth = step(fract((cell + 0.5) / 10.0), vec2f(0.1));
    let strength = is_line * (1.0 + is_tenth * view.major) * 0.5;
    return vec4f(mix(view.background.rgb, view.line.rgb, max(strength.x, strength.y) * view.detail), 1.0);
}
