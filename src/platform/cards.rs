//! Whether the machine may have a graphics card, without loading any driver.
//!
//! Drivers are slow to load, and some write to standard error: Mesa does where `XDG_RUNTIME_DIR` is not set.

use std::fs::{self, File};
use std::path::Path;

/// The devices of drivers that need no render node: NVIDIA's, WSL's, Arm's and Qualcomm's.
const OTHER_DEVICES: [&str; 4] = ["nvidiactl", "dxg", "mali0", "kgsl-3d0"];

/// False only if no driver could find a card that this process may use.
pub(crate) fn may_have_card() -> bool {
    if !cfg!(target_os = "linux") {
        return true;
    }
    // NVIDIA's driver makes its devices when it is first used.
    has_usable_device(Path::new("/dev")) || Path::new("/proc/driver/nvidia").exists()
}

fn has_usable_device(dev: &Path) -> bool {
    let mut devices = Vec::from(OTHER_DEVICES.map(|name| dev.join(name)));
    for entry in fs::read_dir(dev.join("dri")).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with("renderD") {
            devices.push(entry.path());
        }
    }
    devices.iter().any(|device| File::options().read(true).write(true).open(device).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_known_by_its_device() {
        for (name, is_card) in [("dri/renderD129", true), ("nvidiactl", true), ("dxg", true), ("dri/card0", false)] {
            let dev = tempfile::tempdir().unwrap();
            assert!(!has_usable_device(dev.path()));
            fs::create_dir(dev.path().join("dri")).unwrap();
            File::create(dev.path().join(name)).unwrap();
            assert_eq!(has_usable_device(dev.path()), is_card, "{name}");
        }
    }
}
