//! Seeds that differ from one run to the next.

#[cfg(not(browser))]
pub(crate) fn seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};

    RandomState::new().hash_one(0)
}

/// The standard library has no source of randomness in a browser.
#[cfg(browser)]
pub(crate) fn seed() -> u64 {
    let half = || (js_sys::Math::random() * 32f64.exp2()) as u64;
    half() << 32 | half()
}
