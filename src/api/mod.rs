//! The parts of the public API that join several modules. Each file checks its callers' input, and leaves the work to
//! the modules below.

#[cfg(feature = "unstable-binding")]
pub mod binding;
mod cells;
mod haul_json;
mod identify;
mod identity_json;
mod load;
#[cfg(browser)]
mod page_timing;
#[cfg(feature = "unstable-binding")]
mod picture;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use haul_json::haul_json;
pub use identify::{Identification, Identifier};
pub(crate) use identity_json::identity_json;
pub use search::{SoupHaul, SoupSearch};
