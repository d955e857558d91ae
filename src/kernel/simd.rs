//! Choosing an instruction set at run time.

use std::str::FromStr;

use crate::error::Error;

/// An instruction set that this processor has: holding one is the proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simd(Path);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Path {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Simd {
    /// Every path that runs here, slowest first.
    pub(crate) fn available() -> Vec<Self> {
        let mut paths = vec![Self(Path::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            if is_x86_feature_detected!("avx2") {
                paths.push(Self(Path::Avx2));
            }
            if is_x86_feature_detected!("avx512f") {
                paths.push(Self(Path::Avx512));
            }
        }
        paths
    }

    pub(crate) fn best() -> Self {
        Self::available().pop().unwrap_or(Self(Path::Portable))
    }

    pub(crate) fn name(self) -> &'static str {
        match self.0 {
            Path::Portable => "scalar",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Path::Avx512 => "avx512",
        }
    }
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::available().into_iter().find(|simd| simd.name() == name).ok_or_else(|| match name {
            "avx2" | "avx512" => Error::unsupported(format!("this processor does not have {name}")),
            _ => Error::invalid(format!("'{name}' is not one of scalar, avx2 and avx512")),
        })
    }
}
