//! How far an export has got.

use std::fmt;

use num_bigint::BigUint;

use crate::base::number;

#[derive(Clone)]
pub(crate) enum ExportProgress {
    /// Generations before the first picture.
    Running { done: BigUint, of: BigUint },
    /// Frames.
    Drawing { done: u32, of: u32 },
}

impl ExportProgress {
    /// From 0 to 1, for the present stage.
    pub(crate) fn share(&self) -> f64 {
        match self {
            Self::Running { done, of } => number::saturating_u64(&(done * 1000u32 / of)) as f64 / 1000.0,
            Self::Drawing { done, of } => f64::from(*done) / f64::from(*of),
        }
    }
}

impl fmt::Display for ExportProgress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Running { done, of } => write!(out, "{} of {} generations", number::short(done), number::short(of)),
            Self::Drawing { done, of } => write!(out, "frame {done} of {of}"),
        }
    }
}
