//! Reducing a picture to at most 256 colours, by cutting the widest group of colours in two again and again.
//!
//! General quantisers average colours, or dither. Here each group is shown as its commonest colour, so that flat areas
//! such as the background and the cells stay exact.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

pub(super) const MOST_COLORS: usize = 256;

pub(super) type Rgba = [u8; 4];

/// The pixels of each colour in a picture, counted a piece at a time.
#[derive(Default)]
pub(super) struct ColorCounts(FxHashMap<u32, usize>);

impl ColorCounts {
    /// A pixel is an [`Rgba`] as one word. They are taken in runs, since most of a picture is background.
    pub(super) fn add(&mut self, pixels: &[u32]) {
        for run in pixels.chunk_by(|a, b| a == b) {
            *self.0.entry(run[0]).or_default() += run.len();
        }
    }
}

pub(super) struct Palette {
    pub colors: Vec<[u8; 3]>,
    index_by_color: FxHashMap<u32, u8>,
}

impl Palette {
    pub(super) fn new(counts: ColorCounts) -> Self {
        let counted = counts.0.into_iter().map(|(color, pixels)| CountedColor { color: color.to_ne_bytes(), pixels });
        let mut colors = Vec::new();
        let mut index_by_color = FxHashMap::default();
        for (group, index) in group_colors(counted.collect()).iter().zip(0..=u8::MAX) {
            colors.push(group.commonest());
            for member in &group.members {
                index_by_color.insert(u32::from_ne_bytes(member.color), index);
            }
        }
        Self { colors, index_by_color }
    }

    /// Gives each pixel its index into the palette.
    pub(super) fn index(&self, pixels: &[u32], indices: &mut [u8]) {
        let mut start = 0;
        for run in pixels.chunk_by(|a, b| a == b) {
            let index = self.index_by_color.get(&run[0]).copied().unwrap_or_else(|| self.nearest(run[0]));
            indices[start..start + run.len()].fill(index);
            start += run.len();
        }
    }

    /// For a colour that was not counted: no driver promises to draw exactly the same pixels twice.
    fn nearest(&self, pixel: u32) -> u8 {
        let distance = |color: &[u8; 3]| -> u32 {
            color.iter().zip(pixel.to_ne_bytes()).map(|(ours, theirs)| u32::from(ours.abs_diff(theirs))).sum()
        };
        let nearest = self.colors.iter().zip(0..=u8::MAX).min_by_key(|(color, _)| distance(color));
        nearest.map_or(0, |(_, index)| index)
    }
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
