//! Running sums in AVX2 and AVX-512.
