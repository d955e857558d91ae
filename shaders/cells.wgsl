// Occupied cells. An instance is an occupied tile of 32x32 texels, whose shades are in one texture.
//
// Red is the square of a texel's opacity, so that filtering keeps a lone cell bright. Green is how recently it
// changed. With HAS_STATES a second texture has each texel's colour times that red, and its state as alpha.

@group(1) @binding(0) var shades: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(1) @binding(2) var states: texture_2d<f32>;
// A square for each state, in reading order.
@group(2) @binding(0) var icons: texture_2d<f32>;

const TILE_SIDE = 32.0;
const ICONS_ACROSS = 16.0;
// The share of its state's colour that a sparse texel has.
const SPARSE_STATE = 0.7;
// How far a cell that has just changed its state is from that state's colour toward the colour of young cells.
const STATE_FLASH = 0.35;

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
    // The side of an icon, or 0 for no icons, and the inverse of their texture's size.
    @location(8) @interpolate(flat, either) icon: vec3f,
    // The tile's first texel.
    @location(9) @interpolate(flat, either) first: vec2f,
}

fn tile_with(corner: vec4f, place: vec2f) -> Tile {
    let icons_size = vec2f(textureDimensions(icons));
    return Tile(
        corner,
        texel_grid(),
        vec4f(view.first_texel, 1.0 / vec2f(textureDimensions(shades))),
        vec3f(view.detail, view.opacity, view.gain),
        view.background.rgb,
        view.sparse.rgb,
        view.cell.rgb,
        view.young.rgb,
        view.trail.rgb,
        vec3f(view.icons * icons_size.x / ICONS_ACROSS, 1.0 / icons_size),
        place * TILE_SIDE,
    );
}

// Reaches `margin` texels past the tile.
fn sheared_tile(place: vec2f, margin: f32, vertex: u32) -> Tile {
    return tile_with(sheared_corner_of(place * TILE_SIDE - margin, (place + 1.0) * TILE_SIDE + margin, vertex), place);
}

// The first half of the opacity's range goes from empty to `sparse`, and the second on to `dense`.
fn inked(tile: Tile, shade: vec2f, sparse: vec3f, dense: vec3f, flash: f32) -> vec3f {
    let gain = tile.style.z;
    let opacity = min(sqrt(shade.r) * gain, 1.0);
    let recency = shade.g * shade.g;
    let empty = mix(tile.background, tile.trail, recency);
    let faint = mix(empty, sparse, min(2.0 * opacity, 1.0));
    let color = mix(faint, dense, max(2.0 * opacity - 1.0, 0.0));
    return mix(color, tile.young, recency * opacity * flash);
}

fn plain_color(tile: Tile, shade: vec2f) -> vec3f {
    return inked(tile, shade, tile.sparse, tile.cell, 1.0);
}

// `weighted` is the colour times the square of the opacity.
fn state_color(tile: Tile, shade: vec2f, weighted: vec3f) -> vec3f {
    let color = saturate(weighted / max(shade.r, 1e-4));
    return inked(tile, shade, mix(tile.background, color, SPARSE_STATE), color, STATE_FLASH);
}

// Reaches half a pixel past the tile, as the filter does. Where tiles overlap they draw the same colour.
@vertex
fn filtered_tile(@builtin(vertex_index) vertex: u32, @location(0) place: vec2f) -> Tile {
    if HEXAGONAL {
        return sheared_tile(place, 0.5 / view.texel_pixels, vertex);
    }
    let low = view.origin + place * TILE_SIDE * view.texel_pixels;
    return tile_with(corner_of(low - 0.5, low + TILE_SIDE * view.texel_pixels + 0.5, vertex), place);
}

// Small texels: each pixel takes the mean of what it covers, so that regular patterns do not shimmer.
@fragment
fn filtered(tile: Tile) -> @location(0) vec4f {
    let texel = texel_at(tile.texel_grid, tile.pixel.xy) - tile.texture.xy;
    let seam = floor(texel + 0.5);
    let place = (seam + clamp((texel - seam) * tile.texel_grid.z, vec2f(-0.5), vec2f(0.5))) * tile.texture.zw;
    let shade = textureSampleLevel(shades, bilinear, place, 0.0).rg;
    if HAS_STATES {
        return vec4f(state_color(tile, shade, textureSampleLevel(states, bilinear, place, 0.0).rgb), 1.0);
    }
    return vec4f(plain_color(tile, shade), 1.0);
}

@vertex
fn crisp_tile(@builtin(vertex_index) vertex: u32, @location(0) place: vec2f) -> Tile {
    if HEXAGONAL {
        return sheared_tile(place, 0.25, vertex);
    }
    let low = snapped(texel_grid(), place * TILE_SIDE);
    let high = snapped(texel_grid(), (place + 1.0) * TILE_SIDE);
    return tile_with(corner_of(low, high, vertex), place);
}

// The cell that a pixel shows.
struct CellPixel {
    texel: vec2f,
    // How much of the pixel the cell covers, when it stands apart from the others.
    coverage: f32,
    // Where the pixel is in the cell's icon, from 0 to 1 each way.
    within: vec2f,
}

// Rounded squares on whole pixels, which leave their first row and column to the grid line.
fn square_pixel(tile: Tile) -> CellPixel {
    let texel = floor(texel_at(tile.texel_grid, tile.pixel.xy));
    let radius = max(0.14 * tile.texel_grid.z, 0.5);
    let low = snapped(tile.texel_grid, texel) + 1.0;
    let high = snapped(tile.texel_grid, texel + 1.0);
    let coverage = saturate(radius + 0.5 - distance(tile.pixel.xy, clamp(tile.pixel.xy, low + radius, high - radius)));
    return CellPixel(texel, coverage, (tile.pixel.xy - low) / max(high - low, vec2f(1.0)));
}

// Icons are drawn for square cells. Sheared with the plane, one that points at a neighbour still does.
fn hexagon_pixel(tile: Tile) -> CellPixel {
    let texel = texel_at(tile.texel_grid, tile.pixel.xy);
    let hexagon = hexagon_at(texel);
    return CellPixel(hexagon.cell, saturate(hexagon.depth * tile.texel_grid.z - 0.25), texel - hexagon.cell);
}

fn icon_color(tile: Tile, state: f32, within: vec2f) -> vec3f {
    let side = tile.icon.x;
    let row = floor(state / ICONS_ACROSS);
    let corner = vec2f(state - row * ICONS_ACROSS, row) * side;
    let place = corner + clamp(within * side, vec2f(0.5), vec2f(side - 0.5));
    return textureSampleLevel(icons, bilinear, place * tile.icon.yz, 0.0).rgb;
}

// Large texels, drawn one by one.
@fragment
fn crisp(tile: Tile) -> @location(0) vec4f {
    var cell: CellPixel;
    if HEXAGONAL {
        cell = hexagon_pixel(tile);
        // The tile's quad takes in the tips of its neighbours' hexagons.
        if any(cell.texel < tile.first) || any(cell.texel >= tile.first + TILE_SIDE) {
            return vec4f(0.0);
        }
    } else {
        cell = square_pixel(tile);
    }
    let at = vec2i(cell.texel - tile.texture.xy);
    let shade = textureLoad(shades, at, 0).rg;
    var color = plain_color(tile, shade);
    if HAS_STATES {
        var state = textureLoad(states, at, 0);
        if tile.icon.x > 0.0 {
            state = vec4f(icon_color(tile, round(state.a * 255.0), cell.within), state.a);
        }
        color = state_color(tile, shade, state.rgb);
    }
    let detail = tile.style.x;
    let opacity = tile.style.y;
    let is_drawn = sign(shade.r + shade.g);
    let alpha = mix(1.0, cell.coverage, detail) * is_drawn * opacity;
    return vec4f(color * alpha, alpha);
}
