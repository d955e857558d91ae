//! The one kind of background work: a [`Task`] with a typed result, which its owner polls when woken.

use std::collections::VecDeque;
#[cfg(not(browser))]
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

use parking_lot::Mutex;

use super::control::Control;
#[cfg(not(browser))]
use super::threads;
#[cfg(browser)]
use super::web::{deferred, page, worker};
use crate::base::error::{Error, Result};

/// Called from any thread when there is something new to collect.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

/// Starts tasks, and wakes their owner when they report or end.
#[derive(Clone)]
pub(crate) struct Tasks {
    shared: Arc<TaskOwner>,
}

struct TaskOwner {
    wake: Wake,
    /// Each task holds a clone until its work has ended and its handle has been dropped.
    live: Arc<()>,
}

/// Work that will give a `T`, and meanwhile reports its progress as a `P`. Dropping it cancels the work.
pub(crate) struct Task<T, P = ()> {
    context: Context<P>,
    outcome: Receiver<Result<T>>,
}

/// A task as its work sees it.
pub(crate) struct Context<P = ()> {
    /// Stopped when the task is cancelled.
    pub control: Control,
    progress: Arc<Mutex<Option<P>>>,
    wake: Wake,
    live: Arc<()>,
}

/// The other end of a task whose work cannot begin yet.
pub(crate) struct Starter<T, P = ()> {
    context: Context<P>,
    outcome: Sender<Result<T>>,
}

impl Tasks {
    pub(crate) fn new(wake: Wake) -> Self {
        Self { shared: Arc::new(TaskOwner { wake, live: Arc::default() }) }
    }

    pub(crate) fn spawn<T: Send + 'static, P: Send + 'static>(
        &self,
        work: impl FnOnce(&Context<P>) -> Result<T> + Send + 'static,
    ) -> Task<T, P> {
        let (task, starter) = self.prepare();
        starter.start(work);
        task
    }

    /// For work that waits on the browser.
    #[cfg(browser)]
    pub(crate) fn spawn_async<T: Send + 'static>(&self, work: impl Future<Output = Result<T>> + 'static) -> Task<T> {
        let (task, starter) = self.prepare();
        wasm_bindgen_futures::spawn_local(async { starter.finish(work.await) });
        task
    }

    /// A task that ends after `delay`.
    pub(crate) fn timer(&self, delay: Duration) -> Task<()> {
        #[cfg(not(browser))]
        return self.spawn(move |_| {
            threads::sleep(delay);
            Ok(())
        });
        #[cfg(browser)]
        self.spawn_async(async move {
            page::sleep(delay).await;
            Ok(())
        })
    }

    /// A task that can be polled and cancelled now, and is given its work later.
    pub(crate) fn prepare<T, P>(&self) -> (Task<T, P>, Starter<T, P>) {
        let (sender, receiver) = mpsc::channel();
        let context = Context {
            control: Control::default(),
            progress: Arc::default(),
            wake: self.wake(),
            live: Arc::clone(&self.shared.live),
        };
        (Task { context: context.share(), outcome: receiver }, Starter { context, outcome: sender })
    }

    /// For something other than a task that has news for the same owner.
    pub(crate) fn wake(&self) -> Wake {
        Arc::clone(&self.shared.wake)
    }

    /// Whether every task has ended and been dropped.
    #[cfg(test)]
    pub(crate) fn is_idle(&self) -> bool {
        Arc::strong_count(&self.shared.live) == 1
    }
}

impl<T, P> Task<T, P> {
    /// The outcome, once. A panic in the work is an error.
    pub(crate) fn poll(&self) -> Option<Result<T>> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(fault())),
        }
    }

    /// The outcome of the task in `slot`, if it has one, in which case the slot is emptied.
    pub(crate) fn take_finished(slot: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = slot.as_ref()?.poll()?;
        *slot = None;
        Some(outcome)
    }

    /// Blocks, so it is only for starting up and shutting down. `None` if the time runs out.
    #[cfg(not(browser))]
    pub(crate) fn wait(&self, longest: Duration) -> Option<Result<T>> {
        match self.outcome.recv_timeout(longest) {
            Ok(outcome) => Some(outcome),
            Err(_) => self.poll(),
        }
    }

    /// A page cannot block, so this is `None` for a job, or for work that waits on the browser.
    #[cfg(browser)]
    pub(crate) fn wait(&self, _longest: Duration) -> Option<Result<T>> {
        deferred::run_all();
        self.poll()
    }

    /// Asks the work to stop. It still gives an outcome.
    pub(crate) fn cancel(&self) {
        self.context.control.stop();
        #[cfg(browser)]
        worker::pass_on_stops();
    }

    #[cfg(feature = "graphics")]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.context.control.should_stop()
    }

    /// What the work reported last.
    pub(crate) fn progress(&self) -> Option<P>
    where
        P: Clone,
    {
        self.context.progress.lock().clone()
    }
}

impl<T, P> Drop for Task<T, P> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<P> Context<P> {
    /// For a job, which finds what its work has reported in `progress`.
    #[cfg(browser)]
    pub(super) fn in_worker(progress: Arc<Mutex<Option<P>>>, wake: Wake) -> Self {
        Self { control: Control::default(), progress, wake, live: Arc::default() }
    }

    /// Each report may cost the window a frame, so frequent ones should go through [`Self::report_quietly`].
    pub(crate) fn report(&self, progress: P) {
        self.report_quietly(progress);
        (self.wake)();
    }

    /// Reports without waking the owner, which looks when it chooses.
    pub(crate) fn report_quietly(&self, progress: P) {
        *self.progress.lock() = Some(progress);
    }

    fn share(&self) -> Self {
        Self {
            control: self.control.clone(),
            progress: Arc::clone(&self.progress),
            wake: Arc::clone(&self.wake),
            live: Arc::clone(&self.live),
        }
    }
}

impl<T: Send + 'static, P: Send + 'static> Starter<T, P> {
    /// Stopped when the task is cancelled.
    pub(crate) fn control(&self) -> Control {
        self.context.control.clone()
    }

    #[cfg(not(browser))]
    pub(crate) fn start(self, work: impl FnOnce(&Context<P>) -> Result<T> + Send + 'static) {
        if let Err(cancelled) = self.context.control.check() {
            self.finish(Err(cancelled));
            return;
        }
        let on_refusal = Self { context: self.context.share(), outcome: self.outcome.clone() };
        let started = threads::spawn("task", move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&self.context)));
            self.finish(outcome.unwrap_or_else(|_| Err(fault())));
        });
        if let Err(error) = started {
            on_refusal.finish(Err(error));
        }
    }

    #[cfg(browser)]
    pub(crate) fn start(self, work: impl FnOnce(&Context<P>) -> Result<T> + Send + 'static) {
        let unless_cancelled = self.context.control.check();
        deferred::push(move || {
            let outcome = unless_cancelled.and_then(|()| work(&self.context));
            self.finish(outcome);
        });
    }

    #[cfg(browser)]
    pub(super) fn context(&self) -> &Context<P> {
        &self.context
    }

    /// Ends the task with this outcome, in place of any work.
    pub(crate) fn finish(self, outcome: Result<T>) {
        let Context { wake, live, .. } = self.context;
        drop(live);
        // A task that has been dropped wants no outcome.
        let _ = self.outcome.send(outcome);
        wake();
    }
}

type QueuedWork<T> = Box<dyn FnOnce(&Tasks) -> Task<T>>;

/// Tasks that run one at a time, in order, such as the writes to one file.
pub(crate) struct TaskQueue<T> {
    tasks: Tasks,
    running: Option<Task<T>>,
    waiting: VecDeque<QueuedWork<T>>,
}

impl<T: Send + 'static> TaskQueue<T> {
    pub(crate) fn new(tasks: &Tasks) -> Self {
        Self { tasks: tasks.clone(), running: None, waiting: VecDeque::new() }
    }

    pub(crate) fn push(&mut self, work: impl FnOnce() -> Result<T> + Send + 'static) {
        self.waiting.push_back(Box::new(|tasks| tasks.spawn(|_| work())));
        self.start_next();
    }

    #[cfg(browser)]
    pub(crate) fn push_async(&mut self, work: impl Future<Output = Result<T>> + 'static) {
        self.waiting.push_back(Box::new(|tasks| tasks.spawn_async(work)));
        self.start_next();
    }

    /// The next outcome, if there is one yet. The queue moves on only when it is polled.
    pub(crate) fn poll(&mut self) -> Option<Result<T>> {
        let outcome = Task::take_finished(&mut self.running)?;
        self.start_next();
        Some(outcome)
    }

    /// Blocks until the queue is empty, when shutting down. Returns the last task's outcome.
    pub(crate) fn finish(&mut self) -> Option<Result<T>> {
        let mut outcome = None;
        while let Some(task) = self.running.take() {
            outcome = task.wait(Duration::MAX);
            self.start_next();
        }
        outcome
    }

    fn start_next(&mut self) {
        if self.running.is_none()
            && let Some(start) = self.waiting.pop_front()
        {
            self.running = Some(start(&self.tasks));
        }
    }
}

/// The error for work that ended without an outcome.
pub(crate) fn fault() -> Error {
    Error::unsupported("that failed through a fault in Lifescope; the pattern is unchanged")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    fn tasks() -> (Tasks, Receiver<()>) {
        let (sender, wakes) = mpsc::channel();
        (Tasks::new(Arc::new(move || _ = sender.send(()))), wakes)
    }

    #[test]
    fn a_task_reports_progress_and_gives_its_outcome_after_a_cancel() {
        let (tasks, wakes) = tasks();
        let task = tasks.spawn(|context| {
            context.report(7);
            while !context.control.should_stop() {
                std::thread::yield_now();
            }
            Ok("stopped")
        });
        wakes.recv_timeout(PATIENCE).unwrap();
        assert_eq!((task.progress(), task.poll()), (Some(7), None));
        task.cancel();
        wakes.recv_timeout(PATIENCE).unwrap();
        assert_eq!(task.poll(), Some(Ok("stopped")));
        assert!(!tasks.is_idle());
        drop(task);
        assert!(tasks.is_idle());
    }

    #[test]
    fn a_queue_keeps_its_order_and_carries_on_past_a_panic() {
        let (tasks, wakes) = tasks();
        let mut queue = TaskQueue::new(&tasks);
        queue.push(|| Ok(1));
        queue.push(|| panic!("on purpose"));
        queue.push(|| Ok(3));
        let mut outcomes = Vec::new();
        while outcomes.len() < 3 {
            wakes.recv_timeout(PATIENCE).unwrap();
            outcomes.extend(queue.poll());
        }
        assert_eq!(outcomes, [Ok(1), Err(fault()), Ok(3)]);
    }
}
