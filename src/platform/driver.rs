//! Runs a `tick` function on a thread of its own, and carries messages to and from it.
//!
//! It offers no more than a Web Worker could: a queue each way, and a flag that cuts a tick short.

use std::mem::take;
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::{Condvar, Mutex};

use super::control::Control;
use super::task::Wake;
use super::threads;
use super::tick::{NextTick, Tick};
use crate::base::error::Result;

/// The owner's end. Dropping it ends the thread.
pub(crate) struct Driver<I, O> {
    channel: Arc<Channel<I, O>>,
    thread: Option<JoinHandle<()>>,
}

struct Channel<I, O> {
    inbox: Mutex<Inbox<I>>,
    arrival: Condvar,
    outputs: Mutex<Vec<O>>,
    /// Stopped while an urgent input waits. It is changed only with the inbox locked, so no stop is lost.
    control: Control,
}

struct Inbox<I> {
    inputs: Vec<I>,
    is_closed: bool,
}

impl<I: Send + 'static, O: Send + 'static> Driver<I, O> {
    /// The first tick comes with the first input. `wake` is called whenever there are new outputs.
    pub(crate) fn start(
        name: &str,
        wake: Wake,
        mut tick: impl FnMut(Vec<I>, &Control) -> Tick<O> + Send + 'static,
    ) -> Result<Self> {
        let channel = Arc::new(Channel {
            inbox: Mutex::new(Inbox { inputs: Vec::new(), is_closed: false }),
            arrival: Condvar::new(),
            outputs: Mutex::default(),
            control: Control::default(),
        });
        let shared = Arc::clone(&channel);
        let thread = threads::spawn(name, move || {
            let mut next = NextTick::OnInput;
            while let Some(inputs) = shared.wait_for_inputs(next) {
                let ticked = tick(inputs, &shared.control);
                next = ticked.next;
                if !ticked.outputs.is_empty() {
                    shared.outputs.lock().extend(ticked.outputs);
                    wake();
                }
            }
        })?;
        Ok(Self { channel, thread: Some(thread) })
    }

    /// Gives the input to the next tick.
    pub(crate) fn send(&self, input: I) {
        self.channel.inbox.lock().inputs.push(input);
        self.channel.arrival.notify_one();
    }

    /// Gives the inputs to one tick together, and cuts short the tick that is under way.
    pub(crate) fn send_urgently(&self, inputs: impl IntoIterator<Item = I>) {
        let mut inbox = self.channel.inbox.lock();
        inbox.inputs.extend(inputs);
        self.channel.control.stop();
        self.channel.arrival.notify_one();
    }

    /// The outputs since the last call, in order.
    pub(crate) fn receive(&self) -> Vec<O> {
        take(&mut self.channel.outputs.lock())
    }
}

impl<I, O> Drop for Driver<I, O> {
    fn drop(&mut self) {
        self.channel.close();
        if let Some(thread) = self.thread.take() {
            // The panic hook has already reported any panic.
            let _ = thread.join();
        }
    }
}

impl<I, O> Channel<I, O> {
    /// The inputs for the next tick, which may be none, or `None` once the channel is closed.
    fn wait_for_inputs(&self, next: NextTick) -> Option<Vec<I>> {
        let mut inbox = self.inbox.lock();
        let is_quiet = |inbox: &mut Inbox<I>| inbox.inputs.is_empty() && !inbox.is_closed;
        match next {
            NextTick::Now => {}
            NextTick::After(delay) => {
                self.arrival.wait_while_for(&mut inbox, is_quiet, delay);
            }
            NextTick::OnInput => self.arrival.wait_while(&mut inbox, is_quiet),
        }
        if inbox.is_closed {
            return None;
        }
        self.control.resume();
        Some(take(&mut inbox.inputs))
    }

    fn close(&self) {
        let mut inbox = self.inbox.lock();
        inbox.is_closed = true;
        self.control.stop();
        self.arrival.notify_one();
    }
}
