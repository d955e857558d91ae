//! John von Neumann's 29-state rule, and the 32-state variants of Renato Nobili and Tim Hutton.
//!
//! State 0 is empty, 1 to 8 are under construction, 9 to 24 are arrows, and the rest are junctions. Arrows carry
//! signals. Ordinary ones feed junctions and destroy special ones, which in turn destroy both. Signals that run into
//! empty space build a new cell there, by a binary code. States 29 to 31 let two signals cross.

use super::icons::{self, is_in_circle, is_in_diamond};
use crate::rule::diagram::{CENTER, Diagram, DiagramSource};
use crate::rule::style::StateStyle;

/// The centre, and then the neighbours in the order of the directions: east, north, west and south.
const INPUTS: [usize; 5] = [CENTER, 5, 1, 3, 7];
const DIRECTION_NAMES: [&str; 4] = ["east", "north", "west", "south"];

const FIRST_ARROW: u8 = 9;
const JUNCTION: u8 = 25;
const FIRST_CROSSING: u8 = 29;

/// What states 0 to 8 become, without a signal and with one.
const CONSTRUCTION: [[u8; 9]; 2] = [[0, 2, 4, 6, 8, 12, 18, 20, 9], [1, 3, 5, 7, 11, 17, 19, 25, 10]];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VonNeumannRule {
    Original,
    Nobili,
    Hutton,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ArrowCell {
    direction: u8,
    is_excited: bool,
    is_special: bool,
}

impl ArrowCell {
    fn of(state: u8) -> Option<Self> {
        let code = state.checked_sub(FIRST_ARROW).filter(|&code| code < 16)?;
        Some(Self { direction: code % 4, is_excited: code & 4 != 0, is_special: code & 8 != 0 })
    }

    fn state(self) -> u8 {
        FIRST_ARROW + self.direction + 4 * u8::from(self.is_excited) + 8 * u8::from(self.is_special)
    }
}

/// What a cell has seen of its neighbours. An arrow *aims* if it points at the cell.
///
/// Fields that the centre's state has no use for keep their defaults, so there are few distinct values.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct NeighborSummary {
    center: u8,
    /// For each axis, whether an excited ordinary arrow aims along it. Only a junction tells the axes apart.
    ordinary_signals: [bool; 2],
    has_special_signal: bool,
    /// Whether an ordinary arrow aims without being excited.
    has_idle_input: bool,
    /// Under construction: of the excited arrows that aim, the one with the lowest direction.
    builder: Option<ArrowCell>,
    /// For an arrow: whether a signal comes from a side that it does not point to.
    is_fed: bool,
    /// For an arrow in Hutton's rule: the state that it points to.
    ahead: u8,
    /// For a junction, on each axis: whether an ordinary arrow aims, and whether any arrow does not.
    inputs: [bool; 2],
    outputs: [bool; 2],
    /// For a junction in Hutton's rule.
    aiming_count: u8,
    other_arrow_count: u8,
}

impl NeighborSummary {
    fn has_ordinary_signal(&self) -> bool {
        self.ordinary_signals != [false; 2]
    }
}

impl DiagramSource for VonNeumannRule {
    type Summary = NeighborSummary;

    fn start(&self) -> NeighborSummary {
        NeighborSummary::default()
    }

    fn add(&self, seen: &NeighborSummary, level: usize, state: u8) -> NeighborSummary {
        let mut seen = *seen;
        let Some(side) = (level as u8).checked_sub(1) else { return NeighborSummary { center: state, ..seen } };
        let axis = usize::from(side % 2);
        let is_junction = seen.center >= JUNCTION;
        let arrow = ArrowCell::of(state);
        let aiming = arrow.filter(|arrow| arrow.direction == (side + 2) % 4);
        let signal = aiming.filter(|arrow| arrow.is_excited);
        match aiming {
            Some(ArrowCell { is_special: true, is_excited, .. }) => seen.has_special_signal |= is_excited,
            Some(ArrowCell { is_excited: true, .. }) => {
                seen.ordinary_signals[if is_junction { axis } else { 0 }] = true
            }
            Some(_) => seen.has_idle_input = true,
            None => {}
        }

        if is_junction {
            seen.inputs[axis] |= aiming.is_some_and(|arrow| !arrow.is_special);
            seen.outputs[axis] |= arrow.is_some() && aiming.is_none();
            if *self == Self::Hutton && seen.center == JUNCTION {
                seen.aiming_count += u8::from(aiming.is_some());
                seen.other_arrow_count += u8::from(arrow.is_some() && aiming.is_none());
            }
        } else if let Some(center) = ArrowCell::of(seen.center) {
            if center.direction != side {
                seen.is_fed |= signal.is_some() || matches!((state, axis), (27 | 28 | 31, _) | (29, 0) | (30, 1));
            } else if *self == Self::Hutton {
                seen.ahead = state;
            }
        } else {
            seen.builder = seen.builder.into_iter().chain(signal).min_by_key(|arrow| arrow.direction);
        }
        seen
    }

    fn finish(&self, seen: &NeighborSummary) -> u8 {
        let is_huttons = *self == Self::Hutton;
        match ArrowCell::of(seen.center) {
            Some(arrow) if is_huttons => huttons_arrow(arrow, seen).unwrap_or_else(|| next_of_arrow(arrow, seen)),
            Some(arrow) => next_of_arrow(arrow, seen),
            None if seen.center >= JUNCTION => self.next_of_junction(seen),
            None if is_huttons => huttons_construction(seen),
            None => CONSTRUCTION[usize::from(seen.builder.is_some())][usize::from(seen.center)],
        }
    }
}

impl VonNeumannRule {
    fn states(self) -> u8 {
        if self == Self::Original { 29 } else { 32 }
    }

    pub(super) fn diagram(self) -> Diagram {
        Diagram::new(self.states().into(), &INPUTS, &self)
    }

    pub(super) fn styles(self) -> Vec<StateStyle> {
        (0..self.states()).map(style).collect()
    }

    fn next_of_junction(self, seen: &NeighborSummary) -> u8 {
        if seen.has_special_signal {
            return 0;
        }
        let crosses = match self {
            Self::Original => false,
            Self::Nobili => seen.inputs == [true; 2] && seen.outputs == [true; 2],
            Self::Hutton => seen.center >= FIRST_CROSSING || (seen.aiming_count, seen.other_arrow_count) == (2, 2),
        };
        if crosses {
            return match seen.ordinary_signals {
                [false, false] => JUNCTION,
                [true, false] => 29,
                [false, true] => 30,
                [true, true] => 31,
            };
        }
        let state = if seen.center >= FIRST_CROSSING { JUNCTION } else { seen.center };
        let is_charged = seen.has_ordinary_signal() && !seen.has_idle_input;
        if self == Self::Nobili && !is_charged && seen.outputs == [false; 2] {
            // With nowhere to send its signal, it keeps it.
            return state;
        }
        JUNCTION + 2 * u8::from(matches!(state, 26 | 28)) + u8::from(is_charged)
    }
}

fn next_of_arrow(arrow: ArrowCell, seen: &NeighborSummary) -> u8 {
    let is_destroyed = if arrow.is_special { seen.has_ordinary_signal() } else { seen.has_special_signal };
    if is_destroyed { 0 } else { ArrowCell { is_excited: seen.is_fed, ..arrow }.state() }
}

/// Hutton's codes build arrows relative to the direction of the arm that sends them.
fn huttons_construction(seen: &NeighborSummary) -> u8 {
    let has_signal = seen.has_ordinary_signal();
    let next = CONSTRUCTION[usize::from(has_signal)][usize::from(seen.center)];
    let Some(builder) = seen.builder else {
        return match seen.center {
            5 => 7,
            6 => 17,
            7 => 15,
            8 => 8,
            _ => next,
        };
    };
    match (seen.center, ArrowCell::of(next)) {
        (0, _) if !has_signal => FIRST_ARROW + builder.direction,
        (5, _) if has_signal && builder.is_special => JUNCTION + builder.direction,
        (_, Some(arrow)) => ArrowCell { direction: (arrow.direction + builder.direction) % 4, ..arrow }.state(),
        (_, None) => next,
    }
}

/// The tip of an arm reacts to what it is building, which lets the arm retract. `None` if it acts as von Neumann's does.
fn huttons_arrow(arrow: ArrowCell, seen: &NeighborSummary) -> Option<u8> {
    let &NeighborSummary { ahead, is_fed, has_special_signal, .. } = seen;
    let has_ordinary_signal = seen.has_ordinary_signal();
    let has_ordinary_input = has_ordinary_signal || seen.has_idle_input;
    match (arrow.is_special, arrow.is_excited, ahead) {
        (false, ..) if has_special_signal => None,
        (false, true, 7) => Some(is_fed.into()),
        (false, _, 8 | 17..=20) | (false, true, 4) | (false, false, 5) if is_fed => Some(0),
        (false, true, ..=3) if !is_fed => Some(ArrowCell { is_special: true, ..arrow }.state()),
        (true, true, 0) => Some(ArrowCell { is_excited: has_special_signal, ..arrow }.state()),
        (true, true, ..=4) if has_ordinary_input => {
            Some(ArrowCell { is_special: !has_ordinary_signal, ..arrow }.state())
        }
        (true, true, ..=8) if has_ordinary_signal => Some(0),
        (true, true, ..=8) if has_ordinary_input => Some(FIRST_ARROW + arrow.direction),
        _ => None,
    }
}

fn style(state: u8) -> StateStyle {
    if let Some(arrow) = ArrowCell::of(state) {
        return arrow_style(arrow);
    }
    let (name, color, icon) = match state {
        0 => return StateStyle { name: Some("empty".to_owned()), ..StateStyle::default() },
        1..FIRST_ARROW => {
            // The state's binary digits are the signals that have arrived so far.
            let radius = 0.35 + 0.15 * state.ilog2() as f32;
            let dot = icons::draw(|x, y| is_in_circle(x, y, radius));
            (format!("under construction, after {state:b}"), [150 + 10 * state, 110 + 10 * state, 90 + 6 * state], dot)
        }
        JUNCTION => {
            let outline = icons::draw(|x, y| is_in_diamond(x, y, 1.0) && !is_in_diamond(x, y, 0.45));
            ("junction".to_owned(), [214, 140, 40], outline)
        }
        _ if state < FIRST_CROSSING => {
            let (name, color) = match state {
                26 => ("junction, excited next", [240, 180, 50]),
                27 => ("junction, excited now", [250, 215, 70]),
                _ => ("junction, excited now and next", [255, 240, 140]),
            };
            (name.to_owned(), color, icons::draw(|x, y| is_in_diamond(x, y, 1.0)))
        }
        _ => {
            let (name, color) = match state {
                29 => ("crossing, excited east to west", [70, 205, 205]),
                30 => ("crossing, excited north to south", [60, 175, 200]),
                _ => ("crossing, excited both ways", [160, 235, 235]),
            };
            let bars = icons::draw(|x, y| (state != 30 && y.abs() < 0.3) || (state != 29 && x.abs() < 0.3));
            (name.to_owned(), color, bars)
        }
    };
    StateStyle { color: Some(color), name: Some(name), icon: Some(icon) }
}

fn arrow_style(arrow: ArrowCell) -> StateStyle {
    let (kind, color) = match (arrow.is_special, arrow.is_excited) {
        (false, false) => ("ordinary", [80, 120, 235]),
        (false, true) => ("excited ordinary", [70, 215, 110]),
        (true, false) => ("special", [225, 75, 70]),
        (true, true) => ("excited special", [200, 100, 240]),
    };
    let icon = icons::draw(|x, y| {
        let (forward, sideways) = [(x, y), (-y, x), (-x, y), (y, x)][usize::from(arrow.direction)];
        let is_in_head = forward >= 0.0 && is_in_diamond(forward, sideways, 0.9);
        is_in_head || ((-0.9..0.0).contains(&forward) && sideways.abs() < 0.26)
    });
    let name = format!("{kind} arrow, {}", DIRECTION_NAMES[usize::from(arrow.direction)]);
    StateStyle { color: Some(color), name: Some(name), icon: Some(icon) }
}
