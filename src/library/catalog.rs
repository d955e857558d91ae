//! The built-in patterns. Each is a file in `patterns/` that opens with its title, discoverer and description.

use crate::format;
use crate::pattern::Pattern;

/// What the window runs when it is given no pattern.
pub(crate) const SHOWPIECE: &str = "rake-factory";

/// Life's patterns go by what they do, and the others by their family of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Category {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Puffer,
    Methuselah,
    Growth,
    Generations,
    MarkedCells,
    LargerThanLife,
    WireWorld,
    Construction,
}

impl Category {
    pub(crate) const ALL: [Self; 12] = [
        Self::StillLife,
        Self::Oscillator,
        Self::Spaceship,
        Self::Gun,
        Self::Puffer,
        Self::Methuselah,
        Self::Growth,
        Self::Generations,
        Self::MarkedCells,
        Self::LargerThanLife,
        Self::WireWorld,
        Self::Construction,
    ];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::StillLife => "Still lifes",
            Self::Oscillator => "Oscillators",
            Self::Spaceship => "Spaceships",
            Self::Gun => "Guns",
            Self::Puffer => "Puffers",
            Self::Methuselah => "Methuselahs",
            Self::Growth => "Growth",
            Self::Generations => "Generations",
            Self::MarkedCells => "Marked cells",
            Self::LargerThanLife => "Larger than Life",
            Self::WireWorld => "WireWorld",
            Self::Construction => "Loops and constructors",
        }
    }
}

/// A built-in pattern.
#[derive(Debug)]
pub(crate) struct Entry {
    /// What users type.
    pub name: &'static str,
    pub category: Category,
    pub title: &'static str,
    /// Who found it, and when.
    pub discoverer: &'static str,
    /// One line.
    pub description: &'static str,
    rle: &'static str,
}

macro_rules! entries {
    ($($category:ident: $($name:literal)+,)+) => {
        &[$($(Entry::new($name, Category::$category, include_str!(concat!("../../patterns/", $name, ".rle"))),)+)+]
    };
}

pub(crate) const ENTRIES: &[Entry] = entries! {
    StillLife: "block" "beehive" "loaf" "boat" "tub" "pond" "eater",
    Oscillator: "blinker" "toad" "beacon" "clock" "pulsar" "mold" "octagon" "figure-eight" "galaxy" "tumbler"
        "pentadecathlon" "queen-bee-shuttle" "twin-bees-shuttle" "gabriels-p138" "blinker-grid",
    Spaceship: "glider" "lwss" "mwss" "hwss" "dart" "spider" "weekender" "loafer" "copperhead" "canada-goose"
        "lobster" "cordership" "sir-robin",
    Gun: "gosper-gun" "new-gun" "b52-bomber" "simkin-gun",
    Puffer: "puffer-1" "puffer-train" "blinker-puffer" "pufferfish" "space-rake",
    Methuselah: "r-pentomino" "b-heptomino" "pi-heptomino" "diehard" "acorn" "rabbits" "lidka",
    Growth: "ten-cell-growth" "tubstretcher" "spacefiller" "breeder" "rake-factory",
    Generations: "brain-glider" "brain-butterfly" "star-wars-orbit" "star-wars-gun",
    MarkedCells: "history-gun" "walled-acorn" "super-gliders" "glider-trap",
    LargerThanLife: "bug" "small-bug" "bosco" "bug-gun",
    WireWorld: "wire-diodes" "wire-xor",
    Construction: "langtons-loop" "wire-builder" "signal-crossing",
};

/// The built-in pattern of that name, whatever its capitals, spaces and hyphens.
pub(crate) fn find(name: &str) -> Option<Pattern> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let wanted = plain(name);
    ENTRIES.iter().find(|entry| plain(entry.name) == wanted).map(Entry::pattern)
}

impl Entry {
    const fn new(name: &'static str, category: Category, rle: &'static str) -> Self {
        let title = tagged_line(rle, b'N');
        let discoverer = tagged_line(rle, b'O');
        let description = tagged_line(rle, b'C');
        Self { name, category, title, discoverer, description, rle }
    }

    pub(crate) fn pattern(&self) -> Pattern {
        format::read_text(self.rle).expect("the tests read every built-in pattern").pattern
    }
}

/// The text of the first line that starts with `#`, `tag` and a space. A file without one fails the build.
const fn tagged_line(rle: &str, tag: u8) -> &str {
    let bytes = rle.as_bytes();
    let mut start = 0;
    while !(bytes[start] == b'#' && bytes[start + 1] == tag && bytes[start + 2] == b' ') {
        start += 1;
    }
    let mut end = start;
    while !matches!(bytes[end], b'\r' | b'\n') {
        end += 1;
    }
    // A constant function cannot index by a range.
    let (up_to_end, _) = rle.split_at(end);
    let (_, text) = up_to_end.split_at(start + "#N ".len());
    text
}
