//! Files written in the background: pictures of the canvas, and what the panels export.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;
use num_bigint::BigUint;
use parking_lot::Mutex;

use super::desk::Desk;
use super::job::Job;
use crate::base::error::{Error, Result};
use crate::export::{Animation, ExportProgress, Framing, ImageSpec};
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::platform::storage::write_atomically;
use crate::render::Offscreen;
use crate::sim::{Notice, Wake};

type Write = Box<dyn FnOnce(&Path, &Control, &mut dyn FnMut(ExportProgress)) -> Result<()> + Send>;

/// A file that still needs its path.
pub(super) struct Export {
    pub title: String,
    /// The suggested name.
    pub name: String,
    write: Write,
}

pub(super) struct Exporting {
    pub path: PathBuf,
    pub stage: Arc<Mutex<Option<ExportProgress>>>,
    job: Job<()>,
}

impl Export {
    pub(super) fn new(
        title: &str,
        name: &str,
        write: impl FnOnce(&Path, &Control, &mut dyn FnMut(ExportProgress)) -> Result<()> + Send + 'static,
    ) -> Self {
        Self { title: title.to_owned(), name: name.to_owned(), write: Box::new(write) }
    }

    /// A path with no ending gets the suggested one, unless that would replace a file unasked.
    pub(super) fn start(self, chosen: PathBuf, wake: &Wake) -> Exporting {
        let ending = Path::new(&self.name).extension().filter(|_| chosen.extension().is_none());
        let path = ending.map(|ending| chosen.with_extension(ending)).filter(|path| !path.exists()).unwrap_or(chosen);
        let stage = Arc::<Mutex<_>>::default();
        let (target, shared, repaint) = (path.clone(), Arc::clone(&stage), wake.clone());
        let job = Job::waking(wake, move |control| {
            (self.write)(&target, control, &mut |stage| {
                *shared.lock() = Some(stage);
                repaint();
            })
        });
        Exporting { path, stage, job }
    }
}

impl Exporting {
    pub(super) fn finished(&self) -> Option<Notice> {
        Some(match self.job.finished()? {
            Ok(()) => Notice::info(format!("saved {}", self.path.display())),
            Err(_) if self.job.is_cancelled() => Notice::info("the export was cancelled"),
            Err(error) => error.into(),
        })
    }

    pub(super) fn cancel(&self) {
        self.job.cancel();
    }
}

/// Closing the window must not leave half a file behind.
impl Drop for Exporting {
    fn drop(&mut self) {
        self.job.cancel_and_wait();
    }
}

impl Desk {
    /// The canvas as it is now.
    pub(super) fn picture(&self) -> Export {
        let (shading, camera) = (Arc::clone(&self.scene.shading), self.navigator.camera.clone());
        let (gpu, look, legend, scale) = (self.gpu(), self.look(), self.legend(), self.navigator.scale as f32);
        Export::new("Export a picture", &self.export_name("png"), move |path, _, _| {
            let picture = Offscreen::new(&gpu?, look, scale)?.draw(&shading, &camera, legend.as_ref())?;
            write_atomically(path, |out| picture.write_png(out))
        })
    }

    /// The canvas from now on.
    pub(super) fn animation(&self, reel: Animation) -> Export {
        let (snapshot, mut camera, shown) =
            (self.workbench.snapshot(), self.navigator.camera.clone(), self.scene.generation.clone());
        let (engine, options) = (self.workbench.status().engine, self.workbench.options().clone());
        let (gpu, look, scale) = (self.gpu(), self.look(), self.navigator.scale as f32);
        Export::new("Export an animation", &self.export_name("gif"), move |path, control, report| {
            let (pattern, _) = snapshot.wait()?;
            if let Some(drift) = reel.motion.map(|motion| motion.drift(&shown, &pattern.generation)) {
                camera.travel(&drift.cells, DVec2::from(drift.fraction));
            }
            let film = ImageSpec {
                pattern,
                engine,
                options,
                skip: BigUint::ZERO,
                framing: Framing::Fixed(camera),
                look,
                legend: true,
                scale,
            };
            film.start(&gpu?, control, report)?.save_gif(&reel, path)
        })
    }

    fn gpu(&self) -> Result<Gpu> {
        self.workbench.options().gpu.clone().ok_or_else(|| Error::device("there is no graphics device"))
    }

    fn export_name(&self, ending: &str) -> String {
        let path = self.workbench.suggested_path();
        format!("{}.{ending}", path.file_prefix().unwrap_or_default().to_string_lossy())
    }
}
