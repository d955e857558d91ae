//! A simulation on a thread of its own.

use crate::base::error::Result;
use crate::engine::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::platform::driver::Driver;
use crate::platform::task::Wake;
use crate::sim::{HistoryBudget, Input, Output, Request, Simulation, Status};

pub(super) struct SimulationThread {
    driver: Driver<ThreadInput, Output>,
}

#[allow(clippy::large_enum_variant, reason = "nearly every input is a message, so a box would save nothing")]
enum ThreadInput {
    Message(Input),
    /// A graphics device is no plain data, so it cannot travel as a message.
    Options(Options),
}

impl SimulationThread {
    /// Also gives the first status. Fails if the engine refuses the pattern.
    pub(super) fn start(
        pattern: Pattern,
        engine: &'static EngineKind,
        options: Options,
        history: HistoryBudget,
        wake: Wake,
    ) -> Result<(Self, Status)> {
        let mut simulation = Simulation::start(pattern, engine, options, history)?;
        let status = simulation.status()?;
        let driver = Driver::start("simulation", wake, move |inputs, control| {
            let mut messages = Vec::new();
            for input in inputs {
                match input {
                    ThreadInput::Message(message) => messages.push(message),
                    ThreadInput::Options(options) => simulation.replace_options(options),
                }
            }
            simulation.tick(messages, control)
        })?;
        Ok((Self { driver }, status))
    }

    /// It waits for the end of the engine's slice.
    pub(super) fn send(&mut self, input: Input) {
        self.driver.send(ThreadInput::Message(input));
    }

    /// Gives them to one tick together, and cuts short the tick that is under way.
    pub(super) fn request(&mut self, requests: Vec<Request>) {
        self.driver.send_urgently(requests.into_iter().map(|request| ThreadInput::Message(Input::Request(request))));
    }

    pub(super) fn replace_options(&mut self, options: Options) {
        self.driver.send_urgently([ThreadInput::Options(options)]);
    }

    /// The outputs since the last call, in order.
    pub(super) fn receive(&mut self) -> Vec<Output> {
        self.driver.receive()
    }
}
