#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn execute(_args: Args) -> crate::error::Result<()> {
    Err(crate::error::Error::unsupported("not written yet"))
}

#[cfg(not(feature = "graphics"))]
pub(super) fn needs_graphics(what: &str) -> crate::error::Error {
    crate::error::Error::unsupported(format!(
        "{what} needs a build with the `graphics` feature; run, bench and identify work without it"
    ))
}
