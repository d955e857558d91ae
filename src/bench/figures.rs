//! Times, counts and rates as floats and as text.

use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::base::number;

/// Saturates, since the last generation is just past the largest float.
pub(super) fn to_float(count: &BigUint) -> f64 {
    count.to_f64().map_or(f64::MAX, |float| float.min(f64::MAX))
}

/// At least three significant digits, down to microseconds.
pub(super) fn seconds_text(seconds: f64) -> String {
    let decimals = (2.0 - seconds.log10().floor()).clamp(2.0, 6.0) as usize;
    format!("{seconds:.decimals$}")
}

/// Generations a second.
pub(super) fn rate_text(generations: &BigUint, seconds: f64) -> String {
    let rate = to_float(generations) / seconds.max(1e-9);
    if rate < 100.0 {
        return format!("{rate:.2}");
    }
    // In integers, since the rate may be too large for a float.
    let nanoseconds = BigUint::from_f64((seconds * 1e9).max(1.0)).unwrap_or_else(|| 1u8.into());
    number::short(generations * 1_000_000_000u32 / nanoseconds)
}
