//! Stepping cells that have a byte each, by a decision diagram.
