#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn execute(_args: Args) -> crate::error::Result<()> {
    Err(crate::error::Error::unsupported("not written yet"))
}
