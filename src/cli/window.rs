//! `lifescope [PATTERN]`: the window.

use std::path::PathBuf;

use super::options::{CommonArgs, EngineArg, PATTERN_HELP};
use crate::base::error::Result;
use crate::sim::Speed;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = format!("{PATTERN_HELP} [default: a showpiece]"))]
    pattern: Option<PathBuf>,
    /// Open the window with the pattern paused
    #[arg(long)]
    paused: bool,
    /// Show what the engine is doing
    #[arg(long)]
    overlay: bool,
    /// Generations a second, max, a step such as 2^20, or doubling [default: 60]
    #[arg(long, value_name = "SPEED")]
    speed: Option<Speed>,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    common: CommonArgs,
}

#[cfg(feature = "graphics")]
pub(super) fn execute(args: Args) -> Result<()> {
    use crate::platform::control::Control;
    use crate::platform::folders::Folders;
    use crate::source::SourceFile;
    use crate::{app, format, library};

    let is_showpiece = args.pattern.is_none();
    let argument = args.pattern.unwrap_or_else(|| library::SHOWPIECE.into());
    let (loaded, bundle) = match super::load::pattern_for_window(&argument, &args.common) {
        Ok(loaded) => (Some(loaded), None),
        Err(error) => (None, Some(format::choice_in(&argument, &Control::default()).ok_or(error)?.bundle)),
    };
    let file = loaded.as_ref().and_then(|loaded| SourceFile::of(&argument, loaded));
    let (pattern, warnings) = loaded.map(|loaded| (loaded.pattern, loaded.warnings)).unwrap_or_default();
    app::run(app::Start {
        pattern,
        file,
        warnings,
        bundle,
        rule_folders: args.common.rule_folders.clone(),
        engine: args.engine.kind(),
        options: args.common.options(),
        folders: Folders::of_user(),
        speed: args.speed.unwrap_or_default(),
        is_paused: args.paused,
        overlay: args.overlay,
        generations: None,
        view: None,
        is_embedded: false,
        is_showpiece,
    })
}

#[cfg(not(feature = "graphics"))]
pub(super) fn execute(_args: Args) -> Result<()> {
    Err(needs_graphics("the window"))
}

#[cfg(not(feature = "graphics"))]
pub(super) fn needs_graphics(what: &str) -> crate::base::error::Error {
    crate::base::error::Error::unsupported(format!(
        "{what} needs a build with the `graphics` feature; run, bench and identify work without it"
    ))
}
