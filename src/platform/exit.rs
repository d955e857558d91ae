//! Last-moment work for when a library ends the process, as Xlib does on losing its display.
//!
//! `exit` unwinds nothing, but on Linux it does drop the thread-local values of the thread that calls it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::storage;

thread_local! {
    static HOOKS: RefCell<ExitHooks> = const { RefCell::new(ExitHooks(Vec::new())) };
}

/// Its work is done if this thread exits the process while it lives. Dropping it gives the work up.
pub(crate) struct ExitHook {
    _work: Rc<dyn Fn()>,
}

struct ExitHooks(Vec<Weak<dyn Fn()>>);

impl ExitHook {
    /// `work` may use storage.
    pub(crate) fn new(work: impl Fn() + 'static) -> Self {
        let work: Rc<dyn Fn()> = Rc::new(work);
        HOOKS.with_borrow_mut(|ExitHooks(hooks)| {
            hooks.retain(|hook| hook.strong_count() > 0);
            hooks.push(Rc::downgrade(&work));
        });
        Self { _work: work }
    }
}

impl Drop for ExitHooks {
    fn drop(&mut self) {
        storage::allow_on_this_thread();
        for work in self.0.iter().filter_map(Weak::upgrade) {
            work();
        }
    }
}

/// Does the work of every hook, for a page that may be about to close.
#[cfg(browser)]
pub(crate) fn run_hooks() {
    drop(ExitHooks(HOOKS.with_borrow(|ExitHooks(hooks)| hooks.clone())));
}
