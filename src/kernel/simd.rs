//! Choosing an instruction set at run time.

use std::str::FromStr;

use super::logic::Logic;
use super::portable;
use super::task::{IgnoringRule, KernelTask, VectorTask};
use super::totalistic::Life;
#[cfg(target_arch = "x86_64")]
use super::x86::{HasAvx2, HasAvx512};
use crate::base::error::Error;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Simd {
    /// A page never uses it, and is smaller without it.
    #[cfg(not(browser))]
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(HasAvx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(HasAvx512),
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(browser)]
    Simd128,
}

impl Simd {
    /// Of every path, on any processor.
    pub(crate) const NAMES: [&str; 4] = ["scalar", "avx2", "avx512", "neon"];

    /// Every path that runs here, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let paths = [
            #[cfg(not(browser))]
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            HasAvx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            HasAvx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Some(Self::Neon),
            #[cfg(browser)]
            Some(Self::Simd128),
        ];
        paths.into_iter().flatten()
    }

    pub(crate) fn best() -> Self {
        Self::available().last().expect("one path needs nothing of the processor")
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(not(browser))]
            Self::Portable => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
            #[cfg(browser)]
            Self::Simd128 => "simd128",
        }
    }

    #[inline]
    pub(crate) fn run_vectors<T: VectorTask>(self, task: T) -> T::Output {
        self.run(IgnoringRule(task), &mut Life)
    }

    #[inline]
    pub(super) fn run<T: KernelTask, L: Logic>(self, task: T, logic: &mut L) -> T::Output {
        match self {
            #[cfg(not(browser))]
            Self::Portable => portable::run(task, logic),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => proof.run(task, logic),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(proof) => proof.run(task, logic),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => super::neon::run(task, logic),
            #[cfg(browser)]
            Self::Simd128 => super::simd128::run(task, logic),
        }
    }
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if let Some(simd) = Self::available().find(|simd| simd.name() == name) {
            return Ok(simd);
        }
        let available = Vec::from_iter(Self::available().map(Self::name)).join(", ");
        if Self::NAMES.contains(&name) {
            return Err(Error::unsupported(format!("this processor does not have {name}; it has {available}")));
        }
        Err(Error::invalid(format!("'{name}' is not one of {}", Self::NAMES.join(", "))))
    }
}
