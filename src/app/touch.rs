//! Fingers on the screen. One is a pointer with its left button down, and two pan and pinch.

use glam::DVec2;
use winit::event::TouchPhase;

#[derive(Default)]
pub(super) struct Fingers {
    /// Their ids and positions, in the order in which they came down.
    down: Vec<(u64, DVec2)>,
    /// Whether a second has come down, after which the last one to stay is no pointer.
    has_pinched: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Gesture {
    Press(DVec2),
    Drag(DVec2),
    Lift,
    /// The press is over, and was no click.
    Abandon,
    /// The picture moves by `shift` pixels, and then grows by `octaves` about `middle`.
    Pinch {
        shift: DVec2,
        octaves: f64,
        middle: DVec2,
    },
}

impl Fingers {
    pub(super) fn track(&mut self, id: u64, phase: TouchPhase, position: DVec2) -> Option<Gesture> {
        match phase {
            TouchPhase::Started => {
                self.has_pinched = !self.down.is_empty();
                self.down.push((id, position));
                Some(if self.has_pinched { Gesture::Abandon } else { Gesture::Press(position) })
            }
            TouchPhase::Moved => {
                let before = self.span();
                self.down.iter_mut().find(|(known, _)| *known == id)?.1 = position;
                if !self.has_pinched {
                    return Some(Gesture::Drag(position));
                }
                let ((old_middle, old_distance), (middle, distance)) = before.zip(self.span())?;
                Some(Gesture::Pinch { shift: middle - old_middle, octaves: (distance / old_distance).log2(), middle })
            }
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.down.retain(|(known, _)| *known != id);
                Some(if phase == TouchPhase::Ended && !self.has_pinched { Gesture::Lift } else { Gesture::Abandon })
            }
        }
    }

    /// The middle of the first two, and their distance.
    fn span(&self) -> Option<(DVec2, f64)> {
        let [(_, first), (_, second), ..] = self.down[..] else { return None };
        Some((first.midpoint(second), first.distance(second).max(1.0)))
    }
}

#[cfg(test)]
mod tests {
    use TouchPhase::{Ended, Moved, Started};

    use super::*;

    #[test]
    fn one_finger_points_and_two_pinch_until_both_have_lifted() {
        let at = |x: f64| DVec2::new(x, 0.0);
        let mut fingers = Fingers::default();
        for (id, phase, x, gesture) in [
            (1, Started, 5.0, Some(Gesture::Press(at(5.0)))),
            (1, Moved, 0.0, Some(Gesture::Drag(at(0.0)))),
            (2, Started, 100.0, Some(Gesture::Abandon)),
            (2, Moved, 200.0, Some(Gesture::Pinch { shift: at(50.0), octaves: 1.0, middle: at(100.0) })),
            (1, Ended, 0.0, Some(Gesture::Abandon)),
            (2, Moved, 300.0, None),
            (2, Ended, 300.0, Some(Gesture::Abandon)),
            (3, Started, 7.0, Some(Gesture::Press(at(7.0)))),
            (3, Ended, 7.0, Some(Gesture::Lift)),
        ] {
            assert_eq!(fingers.track(id, phase, at(x)), gesture, "finger {id} at {x}");
        }
    }
}
