//! What the guided tour shows and says.

use crate::sim::Speed;

pub(super) struct TourStep {
    pub title: &'static str,
    pub text: &'static str,
    /// A built-in pattern.
    pub pattern: &'static str,
    pub engine: &'static str,
    pub speed: Speed,
    /// The side of the square, in the middle of the pattern, that the camera shows. `None` keeps all of it in view.
    pub view: Option<u32>,
}

pub(super) const STEPS: [TourStep; 8] = [
    TourStep {
        title: "A list of live cells",
        text: "This spacefiller grows for ever. The simplest engine keeps its live cells in a list, and examines only them \
               and their neighbours, shown in orange. But to find a cell's neighbours it reads the whole list, so twice \
               the cells take four times the comparisons. Watch that figure in the legend, and the run slowing down.",
        pattern: "spacefiller",
        engine: "cell-list",
        speed: Speed::Paced(30),
        view: None,
    },
    TourStep {
        title: "A hash map",
        text: "The same cells are examined, but a hash map finds each neighbour at once. That makes 24 lookups for each \
               live cell, however many there are, so twice the cells take only twice the work.",
        pattern: "spacefiller",
        engine: "hash-map",
        speed: Speed::Paced(30),
        view: None,
    },
    TourStep {
        title: "One big array",
        text: "An array needs no lookups, since neighbours lie at fixed distances in memory. It scans all 250,000 cells, \
               empty or not, and is still quick. But it has an edge: see what happens when the pattern reaches the \
               orange line, at generation 473.",
        pattern: "spacefiller",
        engine: "single-array",
        speed: Speed::Paced(60),
        view: Some(520),
    },
    TourStep {
        title: "Arrays where they are needed",
        text: "Small arrays, the blue chunks, are made wherever a cell comes alive. There is no edge now, and empty space \
               costs nothing. Yet every chunk is worked out afresh in every generation, although the inside never changes.",
        pattern: "spacefiller",
        engine: "dynamic-array",
        speed: Speed::Paced(60),
        view: None,
    },
    TourStep {
        title: "Remembering chunks",
        text: "This engine remembers what each chunk became. A blue chunk has been met before and costs one lookup; only \
               the orange ones are worked out. Watch the hit rate climb as the pattern repeats itself.",
        pattern: "spacefiller",
        engine: "chunk-memo",
        speed: Speed::Paced(60),
        view: None,
    },
    TourStep {
        title: "Keeping the counts",
        text: "Here is the middle of a grid of 8,100 blinkers. This engine stores each cell's number of neighbours, and \
               changes the eight numbers around each birth and death. That pays where little happens. Here there are \
               32,400 births and deaths in every generation, so it does not: no idea wins on every pattern.",
        pattern: "blinker-grid",
        engine: "neighbor-tracking",
        speed: Speed::Paced(2),
        view: Some(18),
    },
    TourStep {
        title: "HashLife: remembering at every scale",
        text: "HashLife remembers squares, squares of squares, and so on, and stores equal ones once. For each it also \
               remembers the future, the further ahead the larger the square. The whole grid is a few hundred nodes, and \
               the step can double again and again. Watch the generation.",
        pattern: "blinker-grid",
        engine: "hashlife",
        speed: Speed::Doubling,
        view: None,
    },
    TourStep {
        title: "HashLife on the spacefiller",
        text: "The cell list struggled with a few thousand cells of this pattern. HashLife soon has more cells than there \
               are atoms in the Earth, because they are the same few squares over and over. On chaos, where nothing \
               repeats, all that remembering is wasted. Now race the engines, and compare their work.",
        pattern: "spacefiller",
        engine: "hashlife",
        speed: Speed::Doubling,
        view: None,
    },
];
