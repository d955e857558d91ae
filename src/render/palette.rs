//! Reducing a picture to at most 256 colours, by cutting the widest group of colours in two again and again.
//!
//! General quantisers average colours, or dither. Here each group is shown as its commonest colour, so that flat areas
//! such as the background and the cells stay exact.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

pub(super) const MOST_COLORS: usize = 256;

pub(super) type Rgba = [u8; 4];

/// A palette, and an index into it for each pixel.
pub(super) fn quantize(pixels: &[Rgba]) -> (Vec<[u8; 3]>, Vec<u8>) {
    // Whole words and runs of them, since most of a picture is background.
    let pixels: Vec<u32> = bytemuck::pod_collect_to_vec(pixels);
    let runs = pixels.chunk_by(|a, b| a == b);
    let mut counts = FxHashMap::<u32, usize>::default();
    for run in runs.clone() {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let colors = counts.into_iter().map(|(color, pixels)| CountedColor { color: color.to_ne_bytes(), pixels });

    let mut palette = Vec::new();
    let mut index_by_color = FxHashMap::default();
    for (group, index) in group_colors(colors.collect()).iter().zip(0..=u8::MAX) {
        palette.push(group.commonest());
        for member in &group.members {
            index_by_color.insert(u32::from_ne_bytes(member.color), index);
        }
    }
    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs {
        indices.resize(indices.len() + run.len(), index_by_color[&run[0]]);
    }
    (palette, indices)
}

fn group_colors(mut colors: Vec<CountedColor>) -> Vec<ColorGroup> {
    colors.sort_unstable_by_key(|counted| counted.color);
    if colors.len() <= MOST_COLORS {
        return colors.into_iter().map(|color| ColorGroup::new(vec![color])).collect();
    }
    let mut groups = vec![ColorGroup::new(colors)];
    while groups.len() < MOST_COLORS {
        groups.sort_by_key(|group| Reverse(group.priority));
        if groups[0].priority == 0 {
            break;
        }
        let halves = groups.swap_remove(0).cut();
        groups.extend(halves);
    }
    groups
}

struct CountedColor {
    color: Rgba,
    pixels: usize,
}

struct ColorGroup {
    /// Never empty.
    members: Vec<CountedColor>,
    /// The channel in which the members differ most, and the middle of their range in it.
    channel: usize,
    middle: u8,
    /// How much a cut would help: more for a wider range and for more pixels, and 0 if the members are all alike.
    priority: usize,
}

impl ColorGroup {
    fn new(members: Vec<CountedColor>) -> Self {
        let pixels: usize = members.iter().map(|member| member.pixels).sum();
        let weight = 1 + pixels.ilog2() as usize;
        let mut group = Self { members, channel: 0, middle: 0, priority: 0 };
        for channel in 0..3 {
            let values = group.members.iter().map(|member| member.color[channel]);
            let least = values.clone().fold(u8::MAX, u8::min);
            let most = values.fold(0, u8::max);
            let priority = usize::from(most - least) * weight;
            if priority >= group.priority {
                group.channel = channel;
                group.middle = least.midpoint(most);
                group.priority = priority;
            }
        }
        group
    }

    fn cut(self) -> [Self; 2] {
        let (low, high) = self.members.into_iter().partition(|member| member.color[self.channel] <= self.middle);
        [Self::new(low), Self::new(high)]
    }

    fn commonest(&self) -> [u8; 3] {
        let commonest = self.members.iter().max_by_key(|member| (member.pixels, member.color));
        let [red, green, blue, _] = commonest.map(|member| member.color).unwrap_or_default();
        [red, green, blue]
    }
}
