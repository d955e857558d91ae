//! Values as bytes, between the page and its workers. Both ends are the same build, so the format has no version.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data has an encoding")
}

pub(crate) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> T {
    decode_next(&mut bytes)
}

/// Takes one value from the start of `bytes`.
pub(crate) fn decode_next<T: DeserializeOwned>(bytes: &mut &[u8]) -> T {
    let (value, rest) = postcard::take_from_bytes(bytes).expect("this build has encoded the message");
    *bytes = rest;
    value
}

/// For `deserialize_with`, on a field that holds some of the program's own strings.
pub(crate) fn with_static_text<'de, T: HoldsStaticText, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Owned::deserialize(deserializer).map(T::from_owned)
}

pub(crate) trait HoldsStaticText {
    type Owned: DeserializeOwned;

    fn from_owned(owned: Self::Owned) -> Self;
}

/// Each is kept for good, and there are no more of them than the program has.
impl HoldsStaticText for &'static str {
    type Owned = String;

    fn from_owned(text: String) -> Self {
        thread_local! {
            static KNOWN: RefCell<FxHashSet<&'static str>> = RefCell::default();
        }
        KNOWN.with_borrow_mut(|known| {
            known.get(text.as_str()).copied().unwrap_or_else(|| {
                let text: &'static str = text.leak();
                known.insert(text);
                text
            })
        })
    }
}

impl<T: HoldsStaticText> HoldsStaticText for Option<T> {
    type Owned = Option<T::Owned>;

    fn from_owned(owned: Self::Owned) -> Self {
        owned.map(T::from_owned)
    }
}

impl<T: DeserializeOwned> HoldsStaticText for Vec<(&'static str, T)> {
    type Owned = Vec<(String, T)>;

    fn from_owned(owned: Self::Owned) -> Self {
        owned.into_iter().map(|(label, value)| (HoldsStaticText::from_owned(label), value)).collect()
    }
}

impl<T: DeserializeOwned> HoldsStaticText for (&'static str, &'static str, T) {
    type Owned = (String, String, T);

    fn from_owned((first, second, value): Self::Owned) -> Self {
        (HoldsStaticText::from_owned(first), HoldsStaticText::from_owned(second), value)
    }
}
