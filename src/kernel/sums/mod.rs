//! Counting neighbours over a long range, by running sums.
