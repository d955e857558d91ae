//! Vectors of byte cells in AVX2 and AVX-512.
