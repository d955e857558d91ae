//! Values that can go to wherever background work runs.

#[cfg(not(browser))]
use std::marker::{Send as Decodable, Send as Encodable};

#[cfg(browser)]
use serde::{Serialize as Encodable, de::DeserializeOwned as Decodable};

/// A thread can be given any value, but a Web Worker only one that can be copied as bytes.
pub(crate) trait PlainData: Encodable + Decodable + Send + 'static {}

impl<T: Encodable + Decodable + Send + 'static> PlainData for T {}
