use std::collections::BTreeSet;

use super::*;
use crate::analysis::tests::{BLOCK, GLIDER, builtin, in_rule, scene};
use crate::base::error::ErrorKind;
use crate::base::geometry::Point;
use crate::engine::Options;
use crate::pattern::{Cells, Mirror, Pattern};
use crate::platform::control::Control;
use crate::testing::{cell_set, picture, reference, rule, soup, state_soup};

/// Eats gliders that head right and down.
const EATER: &str = "oo.. o.o. ..o. ..oo";

fn options() -> Options {
    Options::default().with_threads(1)
}

fn said(scene: &Pattern) -> String {
    outcome(scene, 2000, &options(), &Control::default()).unwrap().text
}

fn lanes_of(scene: &Pattern) -> Vec<Lane> {
    lanes(scene, &options(), &Control::default()).unwrap()
}

fn gun_and(part: &str, x: i64, y: i64) -> Pattern {
    scene(&[(builtin("gosper-gun").cells, 0, 0), (picture(part), x, y)])
}

#[test]
fn the_future_and_the_envelope_are_the_references_in_every_family() {
    let two_state = ["B3/S23", "B2/S34H", "B3/S23:T20,20", "B017/S1", "R2,C2,S6-9,B7-8,NM"];
    let soups = two_state.map(|rule| soup(12, 12, rule, 3)).into_iter().chain([state_soup(12, 12, "345/2/4", 3)]);
    for mut pattern in soups {
        if pattern.rule.grid().is_none() {
            pattern.cells = pattern.cells.moved(&Point::new(101, -37));
        }
        let forecast = look_ahead(&pattern, 25, &options(), &Control::default()).unwrap();
        let mut envelope = cell_set(&pattern.cells);
        for _ in 0..25 {
            pattern = reference(&pattern, 1);
            envelope.extend(cell_set(&pattern.cells));
        }
        assert!(forecast.future.cells == pattern.cells, "{}", pattern.rule);
        assert_eq!((&forecast.future.rule, &forecast.future.generation), (&pattern.rule, &pattern.generation));
        assert_eq!(cell_set(&forecast.envelope), envelope, "{}", pattern.rule);
    }
}

#[test]
fn old_marks_are_no_part_of_the_envelope() {
    let forecast = look_ahead(&in_rule("AAA...B", "LifeHistory"), 3, &options(), &Control::default()).unwrap();
    assert_eq!(cell_set(&forecast.envelope), BTreeSet::from([(0, 0), (1, -1), (1, 0), (1, 1), (2, 0)]));
}

#[test]
fn a_stop_is_an_interruption() {
    let control = Control::default();
    control.stop();
    let acorn = builtin("acorn");
    let kinds = [
        look_ahead(&acorn, 1 << 40, &options(), &control).unwrap_err().kind(),
        outcome(&acorn, 100, &options(), &control).unwrap_err().kind(),
        lanes(&acorn, &options(), &control).unwrap_err().kind(),
    ];
    assert_eq!(kinds, [ErrorKind::Interrupted; 3]);
}

#[test]
fn collisions_are_told_by_what_they_make_and_destroy() {
    let glider_and = |part: Cells, x, y| said(&scene(&[(picture(GLIDER), 0, 0), (part, x, y)]));
    assert_eq!(said(&picture(GLIDER).mirrored(Mirror::TopBottom).into()), "clean: 1 glider, going north-east");
    assert_eq!(glider_and(picture(BLOCK), 40, 0), "no collision: 1 glider, going south-east");
    assert_eq!(glider_and(picture(EATER), 14, 14), "clean: no debris, and nothing escapes");

    let with_block: BTreeSet<_> = (4..17).map(|x| glider_and(picture(BLOCK), x, 10)).collect();
    assert!(with_block.contains("clean: nothing is left"), "{with_block:?}");
    assert!(with_block.contains("leaves 4 beehives; destroys 1 block"), "{with_block:?}");
    let oncoming = picture(GLIDER).mirrored(Mirror::LeftRight);
    let with_glider: BTreeSet<_> = (-5..6).map(|y| glider_and(oncoming.clone(), 20, y)).collect();
    assert!(with_glider.iter().any(|text| text.starts_with("clean: 1 ")), "{with_glider:?}");
}

#[test]
fn a_mess_says_how_long_it_takes() {
    let outcome = outcome(&builtin("r-pentomino"), 100, &options(), &Control::default()).unwrap();
    let text = "leaves 19 objects of 6 kinds; 6 gliders, going 3 ways (after 1,103 generations)";
    assert_eq!(outcome, Outcome { text: text.to_owned(), is_clean: false });
}

#[test]
fn only_the_right_lane_lets_an_eater_stop_a_gun() {
    let firing = "clean: 1 glider every 30 generations, going south-east";
    assert_eq!(said(&builtin("gosper-gun")), firing);
    assert_eq!(said(&gun_and(EATER, 70, 30)), firing);
    let texts: Vec<_> = (41..48).map(|x| said(&gun_and(EATER, x, 30))).collect();
    let clean: Vec<_> = texts.iter().filter(|text| text.starts_with("clean")).collect();
    assert_eq!(clean, ["clean: repeats with period 30, and nothing escapes"], "{texts:#?}");
    assert!(texts.iter().filter(|text| text.contains("destroys")).count() >= 5, "{texts:#?}");
}

#[test]
fn debris_beside_a_stream_is_not_clean() {
    let texts: Vec<_> = (38..50).map(|x| said(&gun_and(BLOCK, x, 30))).collect();
    let breaks_through = "1 glider every 30 generations, going south-east; destroys 1 block";
    assert!(texts.iter().any(|text| text == breaks_through), "{texts:#?}");
    assert!(texts.iter().any(|text| text.starts_with("leaves") && text.contains("every 30")), "{texts:#?}");
}

#[test]
fn other_rules_and_endless_growth_have_words_too() {
    let history = Pattern { rule: rule("LifeHistory"), ..picture(GLIDER).into() };
    assert_eq!(said(&history), "clean: 1 glider, going south-east");
    assert_eq!(said(&in_rule(GLIDER, "B3/S23:T20,20")), "clean: repeats with period 80");
    assert_eq!(said(&in_rule("BA BA", "/2/3")), "clean: 1 c orthogonal spaceship, going east");
    for (rule, opening) in [("/2/3", "no collision"), ("R1,C3,S,B2", "clean")] {
        let expected = format!("{opening}: 2 c orthogonal spaceships, going east and west");
        assert_eq!(said(&in_rule("AB....BA AB....BA", rule)), expected);
    }
    assert!(said(&builtin("space-rake")).starts_with("a rake of period 20, moving at c/2 orthogonal"));
}

/// Whether the middle of a cell is in a lane, or at most two cells behind its start.
fn covers(lane: &Lane, (x, y): (i64, i64)) -> bool {
    let coordinate = |cell: i64, origin| (cell - i64::try_from(origin).unwrap()) as f64 + 0.5;
    let (x, y) = (coordinate(x, &lane.origin.x), coordinate(y, &lane.origin.y));
    let [dx, dy] = lane.direction;
    let [first, second] = lane.edges.map(|[edge_x, edge_y]| (x - edge_x) * dy - (y - edge_y) * dx);
    first * second < 0.0 && x * dx + y * dy > -2.0
}

#[test]
fn a_lane_holds_all_that_its_ship_sweeps_and_little_else() {
    for (name, width) in [("glider", 5.0), ("lwss", 5.0), ("loafer", 11.0), ("sir-robin", 50.0), ("brain-glider", 8.0)]
    {
        let ship = builtin(name);
        let [lane] = &lanes_of(&ship)[..] else { panic!("{name}: {:?}", lanes_of(&ship)) };
        let later = reference(&ship, 40);
        let swept = look_ahead(&later, 60, &options(), &Control::default()).unwrap().envelope;
        assert!(cell_set(&swept).into_iter().all(|cell| covers(lane, cell)), "{name}");
        let [[x0, y0], [x1, y1]] = lane.edges;
        assert!((x1 - x0).hypot(y1 - y0) <= width, "{name}: {lane:?}");
    }
}

#[test]
fn a_gun_has_one_lane_before_and_after_it_has_fired_and_ash_has_none() {
    let gun = builtin("gosper-gun");
    for pattern in [reference(&gun, 200), gun] {
        let [lane] = &lanes_of(&pattern)[..] else { panic!("{:?}", lanes_of(&pattern)) };
        assert!(lane.direction[0] > 0.7 && lane.direction[1] > 0.7);
    }
    assert_eq!(lanes_of(&builtin("pulsar")), []);
    assert!(!lanes_of(&builtin("cordership")).is_empty());
}
