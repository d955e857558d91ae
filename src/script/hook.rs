//! Breaks into running Lua now and then, to stop it or to show its layers.
//!
//! That takes a hook, and while one is set every instruction is slower. So on Unix the main coroutine has none: a signal
//! sets it at each tick, and it removes itself. Other coroutines, and all of them on other systems, keep a hook that counts
//! their instructions.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{HookTriggers, Lua, VmState, lua_State};

use super::state::ScriptState;

/// Between calls of a hook that counts.
const HOOK_INSTRUCTIONS: u32 = 20_000;

pub(super) struct ScriptHook {
    state: Rc<RefCell<ScriptState>>,
    /// The coroutine that gets ticks.
    ticked: Cell<Option<*mut lua_State>>,
}

impl ScriptHook {
    pub(super) fn new(state: &Rc<RefCell<ScriptState>>) -> Rc<Self> {
        Rc::new(Self { state: Rc::clone(state), ticked: None.into() })
    }

    /// Hooks the coroutine that is running, for good.
    pub(super) fn count_instructions(self: &Rc<Self>, lua: &Lua) -> mlua::Result<()> {
        let hook = Rc::clone(self);
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(HOOK_INSTRUCTIONS), move |lua, _| hook.run(lua))
    }

    /// Does `work` with the main coroutine hooked. Call it from outside Lua.
    pub(super) fn watch<T>(self: &Rc<Self>, lua: &Lua, work: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
        self.count_instructions(lua)?;
        #[cfg(unix)]
        return self.with_ticks(lua, work);
        #[cfg(not(unix))]
        work()
    }

    /// If no ticker can be started, the hook goes on counting.
    #[cfg(unix)]
    #[allow(unsafe_code)]
    fn with_ticks<T>(&self, lua: &Lua, work: impl FnOnce() -> T) -> T {
        use std::sync::atomic::{AtomicPtr, Ordering};
        use std::time::Duration;

        use mlua::ffi;

        use crate::platform::ticker::SignalTicker;

        const TICK: Duration = Duration::from_millis(20);

        let main = lua.current_thread().state();
        // SAFETY: the main coroutine lives as long as `lua`.
        let hook = unsafe { ffi::lua_gethook(main) };
        let shared = AtomicPtr::new(main);
        // SAFETY: `lua_sethook` is the one function that Lua allows in a signal handler on its own thread. The ticker is
        // dropped here, while `lua` is still borrowed.
        let ticker = unsafe {
            SignalTicker::start(TICK, move || {
                ffi::lua_sethook(shared.load(Ordering::Relaxed), hook, ffi::LUA_MASKCOUNT, 1)
            })
        };
        self.ticked.set(ticker.is_ok().then_some(main));
        work()
    }

    fn run(&self, lua: &Lua) -> mlua::Result<VmState> {
        if self.ticked.get() == Some(lua.current_thread().state()) {
            lua.remove_hook();
        }
        let state = &mut *self.state.borrow_mut();
        if state.stop.should_interrupt() {
            return Err(state.stop.raise());
        }
        state.show_if_due().map_err(|error| state.stop.lua_error(error))?;
        Ok(VmState::Continue)
    }
}
