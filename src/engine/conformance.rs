//! Holds every registered engine to the naive reference.
