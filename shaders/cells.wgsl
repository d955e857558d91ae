// Live cells. An instance is an occupied tile of 32x32 texels, whose shades are in one texture.
//
// Red is the square of a texel's ink, so that filtering keeps a lone cell bright. Green is its heat: how recently it
// changed.

@group(1) @binding(0) var shades: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

const TILE_SIDE = 32.0;

fn color_of(shade: vec2f) -> vec3f {
    let ink = sqrt(shade.r);
    let heat = shade.g * shade.g;
    let empty = mix(view.background.rgb, view.trail.rgb, heat);
    let color = mix(mix(empty, view.sparse.rgb, min(2.0 * ink, 1.0)), view.cell.rgb, max(2.0 * ink - 1.0, 0.0));
    return mix(color, view.young.rgb, heat * ink);
}

// Reaches half a pixel past the tile, as the filter does. Where tiles overlap they draw the same colour.
@vertex
fn filtered_tile(@builtin(vertex_index) vertex: u32, @location(0) tile: vec2f) -> @builtin(position) vec4f {
    let low = view.origin + tile * TILE_SIDE * view.texel_pixels;
    return corner_of(low - 0.5, low + TILE_SIDE * view.texel_pixels + 0.5, vertex);
}

// Small texels: each pixel takes the mean of what it covers, so that regular patterns do not shimmer.
@fragment
fn filtered(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = texel_at(pixel.xy) - view.first_texel;
    let seam = round(texel);
    let place = seam + clamp((texel - seam) * view.texel_pixels, vec2f(-0.5), vec2f(0.5));
    return vec4f(color_of(textureSampleLevel(shades, bilinear, place / vec2f(textureDimensions(shades)), 0.0).rg), 1.0);
}

@vertex
fn crisp_tile(@builtin(vertex_index) vertex: u32, @location(0) tile: vec2f) -> @builtin(position) vec4f {
    return corner_of(snapped(tile * TILE_SIDE), snapped((tile + 1.0) * TILE_SIDE), vertex);
}

// Large texels: rounded squares on whole pixels, which leave their first row and column to the grid line.
@fragment
fn crisp(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = floor(texel_at(pixel.xy));
    let shade = textureLoad(shades, vec2i(texel - view.first_texel), 0).rg;
    let radius = max(0.14 * view.texel_pixels, 0.5);
    let core = clamp(pixel.xy, snapped(texel) + 1.0 + radius, snapped(texel + 1.0) - radius);
    let inside = saturate(radius + 0.5 - distance(pixel.xy, core));
    let alpha = mix(1.0, inside, view.detail) * sign(shade.r + shade.g) * view.opacity;
    return vec4f(color_of(shade) * alpha, alpha);
}
