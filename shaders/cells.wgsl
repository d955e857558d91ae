// Live cells. An instance is an occupied tile of 32x32 texels, whose shades are in one texture.
//
// Red is the square of a texel's ink, so that filtering keeps a lone cell bright. Green is its heat: how recently it
// changed.

@group(1) @binding(0) var shades: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

const TILE_SIDE = 32.0;

struct Tile {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) texel_grid: vec4f,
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
        texel_grid(),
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
    let gain = tile.style.z;
    let ink = min(sqrt(shade.r) * gain, 1.0);
    let heat = shade.g * shade.g;
    let empty = mix(tile.background, tile.trail, heat);
    // The first half of the ink's range goes from empty to sparse, and the second on to the colour of cells.
    let faint = mix(empty, tile.sparse, min(2.0 * ink, 1.0));
    let color = mix(faint, tile.cell, max(2.0 * ink - 1.0, 0.0));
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
    let texel = texel_at(tile.texel_grid, tile.pixel.xy) - tile.texture.xy;
    let seam = floor(texel + 0.5);
    let place = seam + clamp((texel - seam) * tile.texel_grid.z, vec2f(-0.5), vec2f(0.5));
    let shade = textureSampleLevel(shades, bilinear, place * tile.texture.zw, 0.0).rg;
    return vec4f(color_of(tile, shade), 1.0);
}

@vertex
fn crisp_tile(@builtin(vertex_index) vertex: u32, @location(0) place: vec2f) -> Tile {
    let low = snapped(texel_grid(), place * TILE_SIDE);
    let high = snapped(texel_grid(), (place + 1.0) * TILE_SIDE);
    return tile_between(low, high, vertex);
}

// Large texels: rounded squares on whole pixels, which leave their first row and column to the grid line.
@fragment
fn crisp(tile: Tile) -> @location(0) vec4f {
    let texel = floor(texel_at(tile.texel_grid, tile.pixel.xy));
    let shade = textureLoad(shades, vec2i(texel - tile.texture.xy), 0).rg;
    let radius = max(0.14 * tile.texel_grid.z, 0.5);
    let low = snapped(tile.texel_grid, texel) + 1.0 + radius;
    let high = snapped(tile.texel_grid, texel + 1.0) - radius;
    let inside = saturate(radius + 0.5 - distance(tile.pixel.xy, clamp(tile.pixel.xy, low, high)));
    let detail = tile.style.x;
    let opacity = tile.style.y;
    let is_drawn = sign(shade.r + shade.g);
    let alpha = mix(1.0, inside, detail) * is_drawn * opacity;
    return vec4f(color_of(tile, shade) * alpha, alpha);
}
