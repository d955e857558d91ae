//! The simulation driven by plain calls, with no thread. The session's tests cover the rest of what it does.

use super::{HistoryBudget, Input, Output, Request, Simulation, Status, Viewing};
use crate::base::geometry::{Point, Rect};
use crate::edit::{Edit, Region};
use crate::engine::{Options, registry};
use crate::pattern::{Node, Pattern};
use crate::platform::control::Control;
use crate::platform::tick::NextTick;
use crate::testing::{assert_same_cells, picture, reference, rule, soup};
use crate::view::ViewRequest;

const MEMORY: u64 = 8 << 20;

fn start(pattern: &Pattern, engine: &str) -> Simulation {
    let options = Options::default().with_threads(1).with_memory(MEMORY);
    let history = HistoryBudget { checkpoints: 1 << 20, undo: 1 << 20 };
    Simulation::start(pattern.clone(), registry::find(engine).unwrap(), options, history).unwrap()
}

/// Ticks until the simulation wants to sleep.
fn drive(simulation: &mut Simulation, mut inputs: Vec<Input>) -> Vec<Output> {
    let mut outputs = Vec::new();
    loop {
        let tick = simulation.tick(std::mem::take(&mut inputs), &Control::default());
        outputs.extend(tick.outputs);
        if tick.next == NextTick::OnInput {
            return outputs;
        }
    }
}

fn request(simulation: &mut Simulation, requests: impl IntoIterator<Item = Request>) -> Vec<Output> {
    drive(simulation, requests.into_iter().map(Input::Request).collect())
}

fn last_status(outputs: &[Output]) -> &Status {
    let mut statuses =
        outputs.iter().filter_map(|output| if let Output::Status(status) = output { Some(status) } else { None });
    statuses.next_back().unwrap()
}

fn overrun(outputs: &[Output]) -> u64 {
    outputs
        .iter()
        .find_map(|output| if let Output::MemoryOverrun(bytes) = output { Some(*bytes) } else { None })
        .unwrap()
}

fn present(simulation: &mut Simulation) -> Pattern {
    match &request(simulation, [Request::Snapshot])[0] {
        Output::Snapshot { snapshot, .. } => snapshot.clone().unwrap().pattern,
        other => panic!("{other:?} is no snapshot"),
    }
}

#[test]
fn messages_alone_run_edit_and_undo_a_pattern() {
    let pattern = soup(20, 20, "B3/S23", 1);
    let mut simulation = start(&pattern, "tiles");
    let outputs = request(&mut simulation, [Request::GoTo(50u8.into())]);
    assert_eq!(last_status(&outputs).generation, 50u8.into());

    let rect = Region::from(Rect::new(-99, -99, 200, 200));
    let clear = Request::Edit(Edit::ClearInside(rect.clone()));
    let outputs = request(&mut simulation, [Request::RecordSelection(Some(rect.clone())), clear]);
    assert_eq!((last_status(&outputs).requests_handled, &last_status(&outputs).population), (3, &0u8.into()));

    let outputs = request(&mut simulation, [Request::RecordSelection(None), Request::Undo]);
    assert!(matches!(&outputs[..2], [Output::Selection(Some(restored)), Output::Handled(5)] if *restored == rect));
    assert_same_cells(&present(&mut simulation).cells, &reference(&pattern, 50).cells, "the undone edit");
}

#[test]
fn a_frame_is_made_only_when_the_last_has_been_taken_and_something_has_changed() {
    let mut simulation = start(&picture("ooo").into(), "tiles");
    let mut frames_after =
        |input| drive(&mut simulation, vec![input]).iter().filter(|output| matches!(output, Output::Frame(_))).count();
    let view =
        ViewRequest { corner: Point::default(), level: 0, width: 9, height: 9, texel_pixels: 1.0, overlay: false };
    assert_eq!(frames_after(Input::View(Viewing { view, generation: 0u8.into() })), 1);
    assert_eq!(frames_after(Input::Request(Request::OneGeneration)), 0);
    assert_eq!(frames_after(Input::FrameTaken), 1);
    assert_eq!(frames_after(Input::FrameTaken), 0);
}

#[test]
fn a_smaller_share_of_memory_costs_the_engine_its_cache_but_never_its_cells() {
    let mut cached = start(&soup(200, 200, "B3/S23", 2), "hashlife");
    while last_status(&request(&mut cached, [Request::OneGeneration])).stats.memory <= MEMORY / 4 {
        assert!(cached.status().unwrap().generation < 5000u32.into(), "the cache never filled");
    }
    let before = present(&mut cached);
    let outputs = request(&mut cached, [Request::SetEngineMemory(MEMORY / 4)]);
    assert!(overrun(&outputs) == 0 && last_status(&outputs).stats.memory <= MEMORY / 4);
    assert_eq!(present(&mut cached).cells, before.cells);

    let mut large = start(&soup(1000, 1000, "B3/S23", 3), "tiles");
    let outputs = request(&mut large, [Request::SetEngineMemory(1000), Request::OneGeneration]);
    assert!(1000 + overrun(&outputs) >= last_status(&outputs).stats.memory);
    assert_eq!(last_status(&outputs).generation, 1u8.into());
}

#[test]
fn the_copy_of_a_spacefiller_is_small_and_a_switch_of_engine_makes_no_second_one() {
    let spacefiller = crate::library::find("spacefiller").unwrap().with_rule(rule("LifeHistory"));
    let mut simulation = start(&spacefiller, "tiles");
    request(&mut simulation, [Request::GoTo(2000u32.into())]);
    let copy = present(&mut simulation).cells.tree;
    let (nodes, leaves) = (copy.bytes() / Node::BYTES, copy.leaf_count());
    assert!(nodes < leaves / 4, "{nodes} nodes for {leaves} leaves");

    let outputs = request(&mut simulation, [Request::SwitchEngine(registry::DEFAULT)]);
    assert_eq!(last_status(&outputs).engine, registry::DEFAULT);
    assert_eq!(present(&mut simulation).cells.tree.occupied().root().id(), copy.occupied().root().id());
}
