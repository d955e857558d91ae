// Live cells. An instance is an occupied tile of 32x32 texels, whose shades are in one texture.
//
// Red is the square of a texel's ink, so that filtering keeps a lone cell bright. Green is its heat: how recently it
// changed.

@group(1) @binding(0) var shades: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

const TILE_SIDE = 32.0;

struct Tile {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) lattice: vec4f,
    // The texture's first texel, and the inverse of its size.
    @location(1) @interpolate(flat, either) texture: vec4f,
    // The detail, the opacity and the gain.
    @location(2) @interpolate(flat, either) style: vec3f,
    @location(3) @interpolate(flat, either) background: vec3f,
    @location(4) @interpolate(flat, either) sparse: vec3f,
    @location(5) @interpolate(flat, either) cell: vec3f,
    @location(6) @interpolate(flat, either) young: vec3f,
    @location(7) @interpolate(flat, either) trail: vec3f,
}

fn tile_between(low: vec2f, high: vec2f, vertex: u32) -> Tile {
    return Tile(
        corner_of(low, high, vertex),
        lattice(),
        vec4f(view.first_texel, 1.0 / vec2f(textureDimensions(shades))),
        vec3f(view.detail, view.opacity, view.gain),
        view.background.rgb,
        view.sparse.rgb,
        view.cell.rgb,
        view.young.rgb,
        view.trail.rgb,
    );
}

fn color_of(tile: Tile, shade: vec2f) -> vec3f {
    let ink = min(sqrt(shade.r) * tile.style.z, 1.0);
    let heat = shade.g * shade.g;
    let empty = mix(tile.background, tile.trail, heat);
    let color = mix(mix(empty, tile.sparse, min(2.0 * ink, 1.0)), tile.cell, max(2.0 * ink - 1.0, 0.0));
    return mix(color, tile.young, heat * ink);
}

// Reaches half a pixel past the tile, as the filter does. Where tiles overlap they draw the same colour.
@vertex
fn filtered_tile(@builtin(vertex_index) vertex: u32, @location(0) place: vec2f) -> Tile {
    let low = view.origin + place * TILE_SIDE * view.texel_pixels;
    return tile_between(low - 0.5, low + TILE_SIDE * view.texel_pixels + 0.5, vertex);
}

// Small texels: each pixel takes the mean of what it covers, so that regular patterns do not shimmer.
@fragment
fn filtered(tile: Tile) -> @location(0) vec4f {
    let texel = texel_at(tile.lattice, tile.pixel.xy) - tile.texture.xy;
    let seam = floor(texel + 0.5);
    let place = seam + clamp((texel - seam) * tile.lattice.z, vec2f(-0.5), vec2f(0.5));
    return vec4f(color_of(tile, textureSampleLevel(shades, bilinear, place * tile.texture.zw, 0.0).rg), 1.0);
}

@vertex
fn crisp_tile(@builtin(vertex_index) vertex: u32, @location(0) place: vec2f) -> Tile {
    return tile_between(snapped(lattice(), place * TILE_SIDE), snapped(lattice(), (place + 1.0) * TILE_SIDE), vertex);
}

// Large texels: rounded squares on whole pixels, which leave their first row and column to the grid line.
@fragment
fn crisp(tile: Tile) -> @location(0) vec4f {
    let texel = floor(texel_at(tile.lattice, tile.pixel.xy));
    let shade = textureLoad(shades, vec2i(texel - tile.texture.xy), 0).rg;
    let radius = max(0.14 * tile.lattice.z, 0.5);
    let low = snapped(tile.lattice, texel) + 1.0 + radius;
    let high = snapped(tile.lattice, texel + 1.0) - radius;
    let inside = saturate(radius + 0.5 - distance(tile.pixel.xy, clamp(tile.pixel.xy, low, high)));
    let alpha = mix(1.0, inside, tile.style.x) * sign(shade.r + shade.g) * tile.style.y;
    return vec4f(color_of(tile, shade) * alpha, alpha);
}
