//! What goes into the simulation and comes out of it.
//!
//! Messages are plain data, with no closures, channels or handles, so that they can be copied to a Web Worker. A
//! pattern is an immutable value, and an engine's registry entry stands for its name.

use num_bigint::BigUint;

use super::history::{HistoryBudget, ScriptedPattern};
use super::notice::Notice;
use super::speed::Speed;
use super::status::{Status, Version};
use crate::analysis::Motion;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::edit::{Edit, Piece, PieceChange, Region};
use crate::engine::EngineKind;
use crate::pattern::{Metadata, Pattern};
use crate::rule::Rule;
use crate::view::{Frame, ViewRequest};

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
#[allow(clippy::large_enum_variant, reason = "a tick takes only a few inputs, so a box would save nothing")]
pub(crate) enum Input {
    Request(Request),
    /// What to make frames of, from now on.
    View(Viewing),
    /// The last frame has been used. No other is made until then.
    FrameTaken,
}

/// Requests are handled in order, and are numbered from 1 as they come.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Request {
    ToggleRunning,
    Pause,
    SetSpeed(Speed),
    Faster,
    Slower,
    OneGeneration,
    OneStep,
    OneGenerationBack,
    /// To a generation on the timeline, or its nearest end.
    Scrub(BigUint),
    GoTo(BigUint),
    CancelGoTo,
    SetStop(Option<StopPoint>),
    /// While held, the pattern does not advance, and its edits are undone as one.
    Hold(bool),

    SwitchEngine(&'static EngineKind),
    /// The engine's share of the memory budget. Answered by [`Output::MemoryOverrun`].
    SetEngineMemory(u64),
    SetHistoryBudget(HistoryBudget),
    /// Keeps the cells, and drops the engine until it is next needed.
    ReleaseEngine,
    SetOverlay(bool),
    Follow(Option<Motion>),

    Edit(Edit),
    /// Pauses, and makes a changed piece of a region's cells. The pattern stays as it is, but is shown without them
    /// until the next edit. Answered by [`Output::Piece`] unless it fails, as is `ChangePiece`.
    Lift(Region, PieceChange),
    ChangePiece(Box<Piece>, PieceChange),
    /// Answered by [`Output::Selection`].
    PutDown(Box<Piece>),
    AdvanceOutside(Region),
    SetMetadata(Metadata),
    /// `load` becomes [`Version::load`].
    Open {
        pattern: Box<Pattern>,
        load: usize,
    },
    Script(Box<ScriptedPattern>),
    Reset,
    /// Answered by [`Output::Selection`], as is `Redo`.
    Undo,
    Redo,
    ForgetUndo,
    /// A selection to store with the undo steps from now on. It is only ever given back, never acted on.
    RecordSelection(Option<Region>),
    /// Answered by [`Output::Selection`].
    Select(SelectionQuery),
    /// Answered by [`Output::Snapshot`].
    Snapshot,
}

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum SelectionQuery {
    All,
    /// The occupied cells of a region, with no margins.
    Shrunk(Region),
    /// The object at or near a cell.
    Object(Point),
    Lasso(Vec<Point>),
}

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Output {
    Notice(Notice),
    Status(Box<Status>),
    Frame(Box<ShownFrame>),
    Selection(Option<Region>),
    Piece(Box<Piece>),
    Snapshot {
        request: u64,
        snapshot: Result<Box<Snapshot>>,
    },
    /// The bytes that the engine keeps beyond its share, because its cells need them.
    MemoryOverrun(u64),
    /// The requests up to this number have been handled, and their answers given.
    Handled(u64),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Viewing {
    pub view: ViewRequest,
    /// The generation of the frame that the camera last moved with, for following a spaceship.
    pub generation: BigUint,
}

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ShownFrame {
    pub frame: Frame,
    /// What the frame's states mean.
    pub rule: Rule,
    pub generation: BigUint,
}

/// The present generation, out of its engine.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Snapshot {
    pub pattern: Pattern,
    pub version: Version,
}

/// A generation at which runs pause, for as long as its timeline lasts.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StopPoint {
    pub timeline: u64,
    pub generation: BigUint,
    /// Shown on stopping.
    pub notice: Notice,
    /// Where the run that is to be stopped began. `None` once it has been stopped, so that the user can run on.
    pub run_start: Option<BigUint>,
}

/// Where a simulation had got to, for another that is to take its place.
#[cfg(browser)]
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Resumption {
    pub present: Pattern,
    pub version: Version,
    pub speed: Speed,
    pub requests_handled: u64,
}
