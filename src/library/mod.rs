//! Patterns to start from: the built-in classics, and the files in users' folders.

mod catalog;
pub(crate) mod folders;
mod query;
#[cfg(test)]
mod tests;

pub(crate) use catalog::{Category, ENTRIES, SHOWPIECE, find};
pub(crate) use query::Query;
