//! What a function that is called over and over, by a thread or a Web Worker, gives back each time.

use std::time::Duration;

pub(crate) struct Tick<O> {
    pub outputs: Vec<O>,
    pub next: NextTick,
}

/// When to tick again if no input comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NextTick {
    Now,
    After(Duration),
    OnInput,
}
