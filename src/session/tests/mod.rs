//! The session, driven through actions as a window drives it.

mod editing;
mod faults;
mod files;
mod history;
mod memory;
mod pieces;
mod running;
mod scripts;
mod states;
mod stored;
mod tabs;
mod tools;

use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::document::CanvasFrame;
use super::editor::Editor;
use super::*;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::edit::PasteMode;
use crate::engine::{EngineKind, Options, registry};
use crate::pattern::{Cells, Pattern};
use crate::platform::folders::Folders;
use crate::sim::Status;
use crate::testing::{assert_same_cells, picture, reference, soup};
use crate::view::ViewRequest;

const PATIENCE: Duration = Duration::from_secs(60);
const GLIDER: &str = ".o. ..o ooo";

/// Stands in for the window. It polls only when woken, so a missing wake-up fails a test.
struct User {
    session: Session,
    events: Vec<Event>,
    wakes: Receiver<()>,
}

fn engine(name: &str) -> &'static EngineKind {
    registry::find(name).unwrap()
}

fn launch(pattern: impl Into<Pattern>, engine: &'static EngineKind) -> Launch {
    let options = Options::default().with_threads(1);
    Launch {
        pattern: pattern.into(),
        file: None,
        rule_folders: Vec::new(),
        engine,
        options,
        folders: None,
        wake: Arc::new(|| {}),
    }
}

fn view(left: i64, top: i64) -> ViewRequest {
    ViewRequest { corner: Point::new(left, top), level: 0, width: 64, height: 64, texel_pixels: 8.0, overlay: false }
}

fn live_cells_in(shown: &CanvasFrame) -> Cells {
    crate::testing::texels(&shown.frame).into_keys().collect::<Cells>().moved(&shown.frame.origin)
}

impl User {
    fn new(pattern: impl Into<Pattern>) -> Self {
        Self::start(launch(pattern, engine("tiles")))
    }

    fn start(launch: Launch) -> Self {
        let (waker, wakes) = mpsc::channel();
        let session = Session::start(Launch { wake: Arc::new(move || _ = waker.send(())), ..launch }).unwrap();
        Self { session, events: Vec::new(), wakes }
    }

    #[track_caller]
    fn wait_for<T>(&mut self, mut find: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.events.extend(self.session.poll());
            if let Some(found) = find(self) {
                return found;
            }
            let is_woken = self.wakes.recv_timeout(PATIENCE).is_ok();
            assert!(
                is_woken && Instant::now() < deadline,
                "gave up waiting, after {:?} at {:?}",
                self.events,
                self.status()
            );
        }
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Status) -> bool) {
        self.wait_for(|user| holds(user.status()).then_some(()));
    }

    /// Sends the actions in a burst, and waits for all that they set off, apart from running.
    #[track_caller]
    fn play(&mut self, actions: impl IntoIterator<Item = Action>) -> &mut Self {
        for action in actions {
            self.session.act(action);
        }
        self.wait_for(|Self { session, .. }| {
            let is_idle = session.tasks().is_idle() && session.has_caught_up();
            (is_idle && session.status().going_to.is_none()).then_some(())
        });
        self
    }

    #[track_caller]
    fn act(&mut self, action: Action) -> &mut Self {
        self.play([action])
    }

    #[track_caller]
    fn go_to(&mut self, generation: u64) -> &mut Self {
        self.act(Action::GoTo(generation.into()))
    }

    #[track_caller]
    fn drag(&mut self, button: Button, path: &[(i64, i64)]) -> &mut Self {
        self.play(drag(button, path))
    }

    #[track_caller]
    fn draw(&mut self, path: &[(i64, i64)]) -> &mut Self {
        self.drag(Button::Secondary, path)
    }

    #[track_caller]
    fn select(&mut self, from: (i64, i64), to: (i64, i64)) -> &mut Self {
        self.play([Action::Cancel, Action::PickTool(Tool::Select)]).drag(Button::Primary, &[from, to])
    }

    fn status(&self) -> &Status {
        self.session.status()
    }

    fn document(&self) -> &Document {
        self.session.document()
    }

    fn editor(&self) -> &Editor {
        &self.document().editor
    }

    /// Generations with their populations.
    fn graph(&self) -> Vec<[f64; 2]> {
        self.document().graph.points().iter().map(|point| [point.generation, point.population]).collect()
    }

    fn graph_has_gaps(&self) -> bool {
        self.document().graph.has_gaps(self.status())
    }

    fn generation(&self) -> u64 {
        (&self.status().generation).try_into().unwrap()
    }

    fn pattern(&mut self) -> Pattern {
        let snapshot = self.session.snapshot();
        self.wait_for(|_| snapshot.poll()).unwrap()
    }

    #[track_caller]
    fn frame_where(&mut self, holds: impl Fn(&CanvasFrame) -> bool) -> CanvasFrame {
        self.wait_for(|user| user.session.take_frame().filter(&holds))
    }

    #[track_caller]
    fn shows(&mut self, expected: &Cells) -> &mut Self {
        assert_same_cells(&self.pattern().cells, expected, "the session");
        self
    }

    /// Checks the present cells against the naive reference, run from `start`.
    #[track_caller]
    fn follows_from(&mut self, start: &Pattern) -> &mut Self {
        let present = self.pattern();
        let generations = (&present.generation - &start.generation).try_into().unwrap();
        assert_same_cells(&present.cells, &reference(start, generations).cells, &self.status().engine_label);
        self
    }

    #[track_caller]
    fn event<T>(&mut self, pick: impl Fn(&Event) -> Option<T>) -> T {
        self.wait_for(|user| {
            let (index, found) = (0..).zip(&user.events).find_map(|(index, event)| Some((index, pick(event)?)))?;
            user.events.remove(index);
            Some(found)
        })
    }

    #[track_caller]
    fn copied(&mut self) -> String {
        self.event(|event| if let Event::Copied(text) = event { Some(text.clone()) } else { None })
    }

    #[track_caller]
    fn says(&mut self, words: &str) -> &mut Self {
        self.event(|event| matches!(event, Event::Notice(notice) if notice.text.contains(words)).then_some(()));
        self
    }
}

fn drag(button: Button, path: &[(i64, i64)]) -> Vec<Action> {
    let cell = |&(x, y): &(i64, i64)| Point::new(x, y);
    let press = Action::Press { cell: cell(&path[0]), button, cell_pixels: 8.0 };
    [press].into_iter().chain(path.iter().map(cell).map(Action::Hover)).chain([Action::Release]).collect()
}

fn at(rows: &str, left: i64, top: i64) -> Cells {
    picture(rows).moved(&Point::new(left, top))
}

/// Every engine that needs no graphics device. The others' own tests hold them to the same trait.
fn cpu_engines() -> impl Iterator<Item = &'static EngineKind> {
    let runs_life = |kind: &&EngineKind| kind.check_rule(&crate::Rule::default()).is_ok();
    registry::ENGINES.iter().copied().filter(|kind| kind.capabilities.device.is_none()).filter(runs_life)
}
