//! Tasks that may run for long. A *job*'s work captures nothing and takes plain data, so a Web Worker can run it.
//!
//! In a browser, any other task runs on the page's own thread.

use super::plain::PlainData;
use super::task::{Context, Starter};
use crate::base::error::Result;

/// `held` is kept until the work has ended. Without its arguments, the job fails as they did.
pub(crate) fn start<A: PlainData, T: PlainData, P: PlainData>(
    starter: Starter<T, P>,
    held: impl Send + 'static,
    arguments: Result<A>,
    work: fn(A, &Context<P>) -> Result<T>,
) {
    #[cfg(not(browser))]
    starter.start(move |context| {
        let _held = held;
        work(arguments?, context)
    });
    #[cfg(browser)]
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = async { super::web::job::run(arguments?, work, starter.context()).await }.await;
        drop(held);
        starter.finish(outcome);
    });
}
