//! The graphics device, shared by the renderer and the `gpu` engine.
//!
//! Left to itself wgpu panics at any fault. Here faults become errors: [`Gpu::guarded`] returns those of one piece
//! of work, and [`Gpu::check`] the rest, and the loss of the device.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::base::error::{Error, ErrorKind, Result};

/// Each rule that is tried adds a pipeline to the cache, which starts afresh at this size.
const MOST_PIPELINES: usize = 64;

/// An open device. Clones share it. Keep one only while using it, and otherwise a [`GpuSlot`].
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    faults: Arc<Faults>,
    /// Configuring a surface fails if another thread submits meanwhile.
    submitting: Arc<Mutex<()>>,
    /// By their source. Every edit of a pattern starts a new engine, which should not compile them again.
    pipelines: Arc<Mutex<FxHashMap<String, wgpu::ComputePipeline>>>,
}

#[derive(Debug, Default)]
struct Faults {
    lost: OnceLock<Error>,
    /// The first error outside [`Gpu::guarded`] that no one has asked about.
    uncaptured: Mutex<Option<Error>>,
    #[cfg(test)]
    staged: Mutex<StagedFaults>,
}

/// Faults that no software driver makes by itself.
#[cfg(test)]
#[derive(Debug, Default)]
pub(crate) struct StagedFaults {
    /// The bytes of memory that the device has.
    pub capacity: Option<u64>,
    /// The submissions that are left before one is reported complete without having run.
    pub submissions_before_abort: Option<u32>,
    has_refused_memory: bool,
}

/// Where the window's device is found. Clones share it, so emptying one lets go of the device for all.
#[derive(Clone, Debug)]
pub(crate) struct GpuSlot(Arc<Mutex<Option<Gpu>>>);

impl GpuSlot {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self(Arc::new(Mutex::new(Some(gpu.clone()))))
    }

    /// Fails from the loss of one device until the slot is filled with the next.
    pub(crate) fn get(&self) -> Result<Gpu> {
        let gpu = self.0.lock().clone().ok_or_else(|| lost(String::new()))?;
        gpu.check_present()?;
        Ok(gpu)
    }

    pub(crate) fn fill(&self, gpu: &Gpu) {
        *self.0.lock() = Some(gpu.clone());
    }

    pub(crate) fn clear(&self) {
        *self.0.lock() = None;
    }
}

/// Tells when a device has been let go, without holding it.
pub(crate) struct DeviceWatch(Weak<Faults>);

impl DeviceWatch {
    /// Whether every clone is gone. So are its buffers, textures and pipelines then, which share its error handler.
    pub(crate) fn is_released(&self) -> bool {
        self.0.strong_count() == 0
    }
}

impl Gpu {
    /// A device that can draw on `window`, and the window's surface, still to be configured.
    #[cfg(not(browser))]
    pub(crate) fn for_window(
        display: impl wgpu::wgt::WgpuHasDisplayHandle,
        window: impl Into<wgpu::SurfaceTarget<'static>>,
    ) -> Result<(Self, Arc<wgpu::Surface<'static>>)> {
        let instance = instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)));
        let surface = instance.create_surface(window).map_err(|_| no_driver())?;
        Ok((Self::open(&instance, Some(&surface), |_| {})?, Arc::new(surface)))
    }

    /// The process's device for work with no display. It is opened on first use, and again if it is lost.
    #[cfg(not(browser))]
    pub(crate) fn windowless() -> Result<Self> {
        static SHARED: Mutex<Option<Gpu>> = Mutex::new(None);
        let mut shared = SHARED.lock();
        // Direct3D 12 opens no new device while the lost one lives.
        drop(shared.take_if(|gpu| gpu.is_lost()));
        match &*shared {
            Some(gpu) => Ok(gpu.clone()),
            None => Ok(shared.insert(Self::separate()?).clone()),
        }
    }

    /// A device with no display that nothing else shares.
    #[cfg(not(browser))]
    pub(crate) fn separate() -> Result<Self> {
        Self::restricted(|_| {})
    }

    /// A [`Self::separate`] device with fewer features or lower limits than its adapter allows.
    #[cfg(not(browser))]
    pub(crate) fn restricted(restrict: impl FnOnce(&mut wgpu::DeviceDescriptor<'_>)) -> Result<Self> {
        Self::open(&instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None, restrict)
    }

    #[cfg(not(browser))]
    fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        restrict: impl FnOnce(&mut wgpu::DeviceDescriptor<'_>),
    ) -> Result<Self> {
        let adapter = pollster::block_on(Self::request_adapter(instance, surface)).ok_or_else(no_driver)?;
        pollster::block_on(Self::on_adapter(adapter, restrict))
    }

    pub(super) async fn request_adapter(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Option<wgpu::Adapter> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        instance.request_adapter(&wanted).await.ok()
    }

    pub(super) async fn on_adapter(
        adapter: wgpu::Adapter,
        restrict: impl FnOnce(&mut wgpu::DeviceDescriptor<'_>),
    ) -> Result<Self> {
        let mut descriptor = wgpu::DeviceDescriptor {
            label: Some("lifescope"),
            required_features: adapter.features() & wgpu::Features::SUBGROUP,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        restrict(&mut descriptor);
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|cause| {
            Error::device(format!("cannot open the graphics device {}: {cause}", adapter.get_info().name))
        })?;

        let faults = Arc::<Faults>::default();
        let on_loss = Arc::clone(&faults);
        let on_error = Arc::clone(&faults);
        device.set_device_lost_callback(move |_, cause| drop(on_loss.lost.set(lost(cause))));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.uncaptured.lock().get_or_insert_with(|| fault(&error));
        }));
        Ok(Self { adapter, device, queue, faults, submitting: Arc::default(), pipelines: Arc::default() })
    }

    /// The adapter and the API that drives it: `NVIDIA GeForce RTX 4070 (Vulkan)`.
    pub(crate) fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    /// False for a driver that runs on the processor, such as lavapipe or WARP.
    pub(crate) fn is_hardware(&self) -> bool {
        self.adapter.get_info().device_type != wgpu::DeviceType::Cpu
    }

    /// A lost device never comes back: open another.
    pub(crate) fn is_lost(&self) -> bool {
        self.faults.lost.get().is_some()
    }

    pub(crate) fn watch(&self) -> DeviceWatch {
        DeviceWatch(Arc::downgrade(&self.faults))
    }

    /// Fails always once the device is lost, and once for an error made outside [`Self::guarded`].
    pub(crate) fn check(&self) -> Result<()> {
        self.check_present()?;
        self.faults.uncaptured.lock().take().map_or(Ok(()), Err)
    }

    /// Runs `work`, and fails if it misused the device or ran it out of memory, or if the device is lost.
    #[cfg(not(browser))]
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        self.check_present()?;
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        // Some of wgpu's helpers, and egui's renderer, panic when the device fails them.
        let outcome = catch_unwind(AssertUnwindSafe(work));
        // Running out of memory comes first, since using what could not be made causes the other errors.
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if outcome.is_err() {
            // A loss may not be announced until the queue is empty.
            self.poll(wgpu::PollType::wait_indefinitely())?;
        }
        self.check_present()?;
        #[cfg(test)]
        if std::mem::take(&mut self.staged_faults().has_refused_memory) {
            return Err(out_of_memory());
        }
        match errors.first() {
            Some(error) => Err(fault(error)),
            None => outcome.unwrap_or_else(|panic| resume_unwind(panic)),
        }
    }

    /// A page cannot wait for the device's verdict, so a misuse may fail later work instead.
    #[cfg(browser)]
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check_present()?;
        let outcome = work();
        self.check()?;
        outcome
    }

    /// Use this rather than the surface's own method, which fails while the engine is at work.
    pub(crate) fn configure(&self, surface: &wgpu::Surface<'_>, config: &wgpu::SurfaceConfiguration) -> Result<()> {
        let _alone = self.submitting.lock();
        self.guarded(|| {
            surface.configure(&self.device, config);
            Ok(())
        })
    }

    /// Compiles WGSL with one entry point, or finds it compiled. Its bindings give the layout.
    pub(crate) fn compute_pipeline(&self, label: &str, source: String) -> Result<wgpu::ComputePipeline> {
        let mut pipelines = self.pipelines.lock();
        if let Some(pipeline) = pipelines.get(&source) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.guarded(|| {
            let label = Some(label);
            let source = wgpu::ShaderSource::Wgsl(source.as_str().into());
            Ok(self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: None,
                module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }))
        })?;
        if pipelines.len() >= MOST_PIPELINES {
            pipelines.clear();
        }
        pipelines.insert(source, pipeline.clone());
        Ok(pipeline)
    }

    /// Submits work from any thread.
    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        #[cfg(test)]
        let encoder = self.unless_aborted(encoder);
        let commands = encoder.finish();
        let _alone = self.submitting.lock();
        self.queue.submit([commands])
    }

    /// A buffer of zeros.
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        #[cfg(test)]
        let usage = self.unless_full(size, usage);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// A buffer to copy results into, for [`Self::read`].
    pub(crate) fn readback_buffer(&self, size: u64) -> wgpu::Buffer {
        self.buffer("readback", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }

    /// Waits for the submission that fills a [`Self::readback_buffer`], and hands its bytes to `take`.
    pub(crate) fn read<T>(
        &self,
        buffer: &wgpu::Buffer,
        after: wgpu::SubmissionIndex,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let unreadable = |cause: &dyn Display| Error::device(format!("cannot read from the graphics device: {cause}"));
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        loop {
            self.wait(after.clone())?;
            // Another thread's poll may have taken the callback, and be about to call it.
            match receiver.recv_timeout(Duration::from_millis(1)) {
                Ok(outcome) => break outcome.map_err(|cause| unreadable(&cause))?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(cause) => return Err(unreadable(&cause)),
            }
        }
        let taken = buffer.get_mapped_range(..).map(|bytes| take(&bytes)).map_err(|cause| unreadable(&cause));
        buffer.unmap();
        taken
    }

    /// Waits until the device has finished a submission.
    pub(crate) fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        if self.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None })? {
            return Ok(());
        }
        // A refused submission cannot be waited for, and the likeliest cause is a loss not yet announced.
        self.poll(wgpu::PollType::wait_indefinitely())?;
        Err(Error::device("the graphics device refused its work"))
    }

    /// Fails if the device is lost, even if nothing has been asked of it since.
    pub(crate) fn notice_loss(&self) -> Result<()> {
        self.poll(wgpu::PollType::Poll).map(drop)
    }

    /// Runs the device's pending callbacks. Returns false if the wait timed out, or was for a submission that failed.
    fn poll(&self, until: wgpu::PollType) -> Result<bool> {
        self.check_present()?;
        // wgpu has no way but a panic to report a device that is lost during the poll.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.device.poll(until)))
            .map_err(|_| self.faults.lost.get_or_init(|| lost(String::new())).clone())?;
        self.check_present().map(|()| outcome.is_ok())
    }

    fn check_present(&self) -> Result<()> {
        self.faults.lost.get().cloned().map_or(Ok(()), Err)
    }
}

#[cfg(test)]
impl Gpu {
    pub(crate) fn staged_faults(&self) -> parking_lot::MutexGuard<'_, StagedFaults> {
        self.faults.staged.lock()
    }

    pub(crate) fn allocated_bytes(&self) -> u64 {
        self.device.generate_allocator_report().expect("a Vulkan or Direct3D 12 driver").total_allocated_bytes
    }

    /// A buffer with no usage is invalid, as is one that found no memory.
    fn unless_full(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::BufferUsages {
        let mut staged = self.staged_faults();
        if staged.capacity.is_some_and(|capacity| self.allocated_bytes() + size > capacity) {
            staged.has_refused_memory = true;
            return wgpu::BufferUsages::empty();
        }
        usage
    }

    fn unless_aborted(&self, encoder: wgpu::CommandEncoder) -> wgpu::CommandEncoder {
        let mut staged = self.staged_faults();
        let Some(left) = staged.submissions_before_abort else { return encoder };
        staged.submissions_before_abort = left.checked_sub(1);
        if left == 0 { self.device.create_command_encoder(&Default::default()) } else { encoder }
    }
}

fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // This would add a dispatch to each of the engine's indirect ones, whose sizes its own shaders keep in range.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor)
}

fn no_driver() -> Error {
    Error::device(
        "no graphics driver was found: install one (on Debian or Ubuntu, mesa-vulkan-drivers); \
         run, bench and identify need none, except with the gpu engine",
    )
}

fn lost(cause: String) -> Error {
    let separator = if cause.is_empty() { "" } else { ": " };
    Error::device(format!("the graphics device was lost{separator}{cause}"))
}

fn out_of_memory() -> Error {
    Error::new(ErrorKind::OutOfMemory, "the graphics device is out of memory")
}

fn fault(error: &wgpu::Error) -> Error {
    if matches!(error, wgpu::Error::OutOfMemory { .. }) {
        return out_of_memory();
    }
    let cause = error.to_string();
    Error::device(format!("the graphics device failed: {}", cause.split_whitespace().collect::<Vec<_>>().join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misuse_is_reported_once_and_to_whoever_caused_it() {
        let gpu = Gpu::separate().unwrap();
        let too_large = gpu.device.limits().max_buffer_size + 4;
        let error = gpu.guarded(|| Ok(gpu.readback_buffer(too_large))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Device);
        assert_eq!(gpu.check(), Ok(()));

        drop(gpu.readback_buffer(too_large));
        assert_eq!(gpu.guarded(|| Ok(())), Ok(()));
        assert_eq!([gpu.check(), gpu.check()], [Err(error), Ok(())]);
    }

    #[test]
    fn a_panic_that_is_not_the_devices_doing_stays_a_panic() {
        let gpu = Gpu::windowless().unwrap();
        assert!(catch_unwind(AssertUnwindSafe(|| gpu.guarded::<()>(|| panic!("on purpose")))).is_err());
    }

    #[test]
    fn a_device_is_released_with_its_last_clone_and_buffer() {
        let gpu = Gpu::separate().unwrap();
        let watch = gpu.watch();
        let slot = GpuSlot::new(&gpu);
        let buffer = gpu.readback_buffer(8);
        drop(gpu);
        slot.clone().clear();
        assert!(slot.get().is_err() && !watch.is_released());
        drop(buffer);
        assert!(watch.is_released());
    }

    #[test]
    fn a_device_lost_before_a_read_fails_it() {
        let gpu = Gpu::separate().unwrap();
        let buffer = gpu.readback_buffer(8);
        let encoder = gpu.device.create_command_encoder(&Default::default());
        gpu.device.destroy();
        let error = gpu.read(&buffer, gpu.submit(encoder), <[u8]>::to_vec).unwrap_err();
        assert!(error.to_string().contains("was lost"), "{error}");
        assert!(gpu.is_lost());
    }
}
