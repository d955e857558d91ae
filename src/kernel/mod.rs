//! Bit-parallel stepping.

mod simd;

pub(crate) use simd::Simd;
