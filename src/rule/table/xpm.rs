//! The XPM pictures of an `@ICONS` section. Each is a column of square icons, for state 1 and up.

use rustc_hash::FxHashMap;

use crate::rule::style::StateIcon;

const SIDES: [usize; 3] = [7, 15, StateIcon::LARGEST_SIDE];

/// From one to `most` icons, out of the widest picture that is well formed.
pub(super) fn largest_set(section: &str, most: usize) -> Option<Vec<StateIcon>> {
    let mut lines = section.lines().map(str::trim).peekable();
    let mut largest: Option<Vec<StateIcon>> = None;
    while lines.any(|line| line == "XPM") {
        let picture = std::iter::from_fn(|| lines.next_if(|&line| line != "XPM"));
        let strings = picture.filter_map(|line| Some(line.strip_prefix('"')?.split_once('"')?.0));
        if let Some(set) = read_picture(strings, most)
            && largest.as_ref().is_none_or(|largest| largest[0].side < set[0].side)
        {
            largest = Some(set);
        }
    }
    largest
}

fn read_picture<'a>(mut strings: impl Iterator<Item = &'a str>, most: usize) -> Option<Vec<StateIcon>> {
    let header: Vec<usize> = strings.next()?.split_whitespace().take(4).map_while(|word| word.parse().ok()).collect();
    let [side, height, color_count, code_length @ (1 | 2)] = header[..] else { return None };
    if !SIDES.contains(&side) || height == 0 || height % side != 0 {
        return None;
    }
    let mut palette = FxHashMap::default();
    for _ in 0..color_count {
        let (code, description) = strings.next()?.split_at_checked(code_length)?;
        palette.insert(code.as_bytes(), read_color(description)?);
    }
    let is_tinted = palette.values().all(|[red, green, blue]| red == green && green == blue);
    let mut icons = Vec::new();
    for _ in 0..most.min(height / side) {
        let mut pixels = Vec::new();
        for _ in 0..side {
            for code in strings.next()?.as_bytes().get(..side * code_length)?.chunks(code_length) {
                pixels.push(*palette.get(code)?);
            }
        }
        icons.push(StateIcon { side, pixels, is_tinted });
    }
    Some(icons)
}

/// Reads `c #RRGGBB`, `c #RRRRGGGGBBBB` or `c None`.
fn read_color(description: &str) -> Option<[u8; 3]> {
    let value = description.split_whitespace().skip_while(|&word| word != "c").nth(1)?;
    if value.eq_ignore_ascii_case("none") {
        return Some([0; 3]);
    }
    let digits = value.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 12))?;
    let channel = |index: usize| {
        let start = index * digits.len() / 3;
        u8::from_str_radix(digits.get(start..start + 2)?, 16).ok()
    };
    Some([channel(0)?, channel(1)?, channel(2)?])
}
