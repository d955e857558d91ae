//! Files written in the background: pictures of the canvas, a race's results and a search's haul.

use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use num_bigint::BigUint;

use super::appearance;
use super::viewport::Viewport;
use crate::base::budget::Purpose;
use crate::base::error::{Error, Result};
#[cfg(not(browser))]
use crate::bench::PlotFile;
use crate::bench::Results;
use crate::engine::{EngineKind, Options};
use crate::export::{Animation, ExportProgress, Framing, ImageSpec, ShadedPicture};
use crate::pattern::Pattern;
use crate::platform::device::Gpu;
use crate::platform::storage;
use crate::platform::task::{Context, Task};
use crate::render::Appearance;
use crate::search::{Haul, save_haul};
use crate::session::{PatternSource, Session};
use crate::sim::Notice;

/// How long a closing window waits for a cancelled export to remove its temporary file.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// A file that still needs its path. It shows things as they were when it was asked for.
pub(super) struct Export {
    pub title: &'static str,
    pub suggested_name: String,
    content: ExportContent,
}

type WriteFile = Box<dyn FnOnce(&Path) -> Result<()> + Send>;

enum ExportContent {
    Ready(WriteFile),
    /// It needs a lease of memory.
    Picture(Box<ShadedPicture>),
    /// It runs an engine, so it needs the cells as well.
    Drawing(Task<Pattern>, Box<PatternDrawing>),
}

/// A picture or an animation that is drawn afresh from the cells.
struct PatternDrawing {
    animation: Option<Animation>,
    engine: &'static EngineKind,
    look: Appearance,
    scale: f32,
    framing: Framing,
    /// The generation that the canvas was showing.
    shown: BigUint,
}

impl Export {
    /// The canvas as it is now.
    pub(super) fn picture(session: &Session, viewport: &Viewport) -> Self {
        let picture = ShadedPicture {
            look: appearance::of(session),
            scale: viewport.navigator.scale as f32,
            shading: Arc::clone(viewport.scene.shading()),
            camera: viewport.navigator.camera.clone(),
            legend: appearance::legend(session),
        };
        Self {
            title: "Export a picture",
            suggested_name: name_with_ending(session, "png"),
            content: ExportContent::Picture(Box::new(picture)),
        }
    }

    /// The pattern as it is now, or with an `animation` from now on.
    pub(super) fn framed(
        framing: Framing,
        animation: Option<Animation>,
        session: &mut Session,
        viewport: &Viewport,
    ) -> Self {
        let is_canvas = matches!(&framing, Framing::Fixed(camera) if *camera == viewport.navigator.camera);
        let (title, ending) = match animation {
            Some(_) => ("Export an animation", "gif"),
            None if is_canvas => return Self::picture(session, viewport),
            None => ("Export a picture", "png"),
        };
        let drawing = PatternDrawing {
            animation,
            engine: session.status().engine,
            look: appearance::of(session),
            scale: viewport.navigator.scale as f32,
            framing,
            shown: viewport.scene.generation().clone(),
        };
        Self {
            title,
            suggested_name: name_with_ending(session, ending),
            content: ExportContent::Drawing(session.snapshot(), Box::new(drawing)),
        }
    }

    pub(super) fn race_samples(results: Arc<Results>) -> Self {
        Self::ready("Export the samples", "race.csv".into(), move |path| results.save_csv(path))
    }

    #[cfg(not(browser))]
    pub(super) fn race_plot(results: Arc<Results>) -> Self {
        Self::ready("Save the plot", "race.svg".into(), move |path| PlotFile::new(path.into())?.save(&results))
    }

    pub(super) fn haul(haul: Arc<Haul>) -> Self {
        Self::ready("Save the haul", "haul.txt".into(), move |path| save_haul(&haul, path))
    }

    fn ready(
        title: &'static str,
        suggested_name: String,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) -> Self {
        Self { title, suggested_name, content: ExportContent::Ready(Box::new(write)) }
    }
}

impl PatternDrawing {
    fn write(mut self, pattern: Pattern, options: Options, path: &Path, context: &Context<ExportStatus>) -> Result<()> {
        let gpu = device(&options)?;
        if let Some(motion) = self.animation.as_ref().and_then(|animation| animation.motion)
            && let Framing::Fixed(camera) = &mut self.framing
        {
            let drift = motion.drift(&self.shown, &pattern.generation);
            camera.travel(&drift.cells, DVec2::from(drift.fraction));
        }
        let spec = ImageSpec {
            pattern,
            engine: self.engine,
            options,
            skip: BigUint::ZERO,
            framing: self.framing,
            look: self.look,
            legend: true,
            scale: self.scale,
        };
        let mut report = |progress| context.report(ExportStatus { path: path.to_owned(), progress: Some(progress) });
        match &self.animation {
            Some(animation) => {
                spec.start(&gpu, &animation.step, &context.control, &mut report)?.save_gif(animation, path)
            }
            None => spec.start(&gpu, &1u8.into(), &context.control, &mut report)?.save_png(path),
        }
    }
}

/// The exports that have their paths.
#[derive(Default)]
pub(super) struct Exports {
    /// Those whose cells have not come yet.
    waiting: Vec<(Export, PathBuf)>,
    running: Vec<RunningExport>,
}

pub(super) struct RunningExport {
    chosen: PathBuf,
    /// Gives the path that it wrote.
    task: Task<PathBuf, ExportStatus>,
}

#[derive(Clone)]
pub(super) struct ExportStatus {
    pub path: PathBuf,
    pub progress: Option<ExportProgress>,
}

impl Exports {
    /// It starts at the next poll.
    pub(super) fn add(&mut self, export: Export, path: PathBuf) {
        self.waiting.push((export, path));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.running.is_empty()
    }

    pub(super) fn running(&self) -> &[RunningExport] {
        &self.running
    }

    /// Returns a notice for each export that has ended.
    pub(super) fn poll(&mut self, session: &mut Session) -> Vec<Notice> {
        let mut notices = Vec::new();
        for (export, path) in take(&mut self.waiting) {
            if let Err(error) = self.start_if_ready(export, path, session) {
                notices.push(error.into());
            }
        }
        for export in take(&mut self.running) {
            match export.task.poll() {
                None => self.running.push(export),
                Some(Ok(path)) => notices.push(Notice::info(format!("saved {}", path.display()))),
                Some(Err(_)) if export.task.is_cancelled() => notices.push(Notice::info("the export was cancelled")),
                Some(Err(error)) => notices.push(error.into()),
            }
        }
        notices
    }

    fn start_if_ready(&mut self, export: Export, chosen: PathBuf, session: &mut Session) -> Result<()> {
        let Export { title, suggested_name, content } = export;
        let typed = chosen.clone();
        let task = match content {
            ExportContent::Ready(write) => session.tasks().spawn(move |context| {
                let path = complete_path(typed, &suggested_name, context);
                write(&path)?;
                Ok(path)
            }),
            ExportContent::Picture(picture) => {
                let no_cells = PatternSource::Given(Box::default());
                session.spawn_with_lease(Purpose::Export, no_cells, move |_, options, context| {
                    let path = complete_path(typed, &suggested_name, context);
                    picture.save_png(&device(&options)?, &path, &context.control)?;
                    Ok(path)
                })
            }
            ExportContent::Drawing(cells, drawing) => {
                let Some(pattern) = cells.poll() else {
                    self.add(Export { title, suggested_name, content: ExportContent::Drawing(cells, drawing) }, chosen);
                    return Ok(());
                };
                let source = PatternSource::Given(Box::new(pattern?));
                session.spawn_with_lease(Purpose::Export, source, move |pattern, options, context| {
                    let path = complete_path(typed, &suggested_name, context);
                    drawing.write(pattern, options, &path, context)?;
                    Ok(path)
                })
            }
        };
        self.running.push(RunningExport { chosen, task });
        Ok(())
    }
}

/// Closing the window must not leave half a file behind.
impl Drop for Exports {
    fn drop(&mut self) {
        for export in &self.running {
            export.cancel();
            // One that has reported nothing has not begun to write.
            if export.task.progress().is_some() {
                export.task.wait(LONGEST_WAIT);
            }
        }
    }
}

impl RunningExport {
    pub(super) fn status(&self) -> ExportStatus {
        self.task.progress().unwrap_or_else(|| ExportStatus { path: self.chosen.clone(), progress: None })
    }

    pub(super) fn cancel(&self) {
        self.task.cancel();
    }
}

/// A path with no ending gets the suggested one, unless that would replace a file unasked.
fn complete_path(mut path: PathBuf, suggested_name: &str, context: &Context<ExportStatus>) -> PathBuf {
    if path.extension().is_none()
        && let Some(ending) = Path::new(suggested_name).extension()
        && !storage::exists(&path.with_extension(ending))
    {
        path.set_extension(ending);
    }
    context.report(ExportStatus { path: path.clone(), progress: None });
    path
}

fn device(options: &Options) -> Result<Gpu> {
    options.gpu.as_ref().ok_or_else(|| Error::device("there is no graphics device"))?.get()
}

fn name_with_ending(session: &Session, ending: &str) -> String {
    let path = session.suggested_path();
    format!("{}.{ending}", path.file_prefix().unwrap_or_default().to_string_lossy())
}
