//! The memory limit of this process's control group, which containers, Slurm and `systemd-run` set.
//!
//! `sysinfo` gives up when the innermost group has no memory files of its own, though one above it has a limit.

use std::fs;
use std::path::Path;

/// The least limit on the way up from the process's own group, in either version of cgroups.
pub(super) fn memory_limit() -> Option<u64> {
    let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
    least_limit(&memberships, Path::new("/sys/fs/cgroup"))
}

/// `memberships` has a line `ID:CONTROLLERS:PATH` for each hierarchy.
fn least_limit(memberships: &str, mount: &Path) -> Option<u64> {
    let mut limits = Vec::new();
    for line in memberships.lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let (root, file_name) = if controllers.is_empty() {
            (mount.to_owned(), "memory.max")
        } else if controllers.split(',').any(|controller| controller == "memory") {
            (mount.join("memory"), "memory.limit_in_bytes")
        } else {
            continue;
        };
        // A container may see the host's path while its own group is mounted as the root, so groups can be missing.
        for ancestor in Path::new(group.trim_start_matches('/')).ancestors() {
            let text = fs::read_to_string(root.join(ancestor).join(file_name)).unwrap_or_default();
            // No limit is written as `max`.
            if let Ok(limit) = text.trim().parse::<u64>() {
                limits.push(limit);
            }
        }
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(memberships: &str, files: &[(&str, &str)], expected: Option<u64>) {
        let mount = tempfile::tempdir().unwrap();
        for (name, limit) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{limit}\n")).unwrap();
        }
        assert_eq!(least_limit(memberships, mount.path()), expected);
    }

    #[test]
    fn the_least_limit_above_the_process_counts_in_version_2() {
        let files = [
            ("slurm/memory.max", "9000"),
            ("slurm/job:1/memory.max", "2000"),
            ("slurm/job:1/step/memory.max", "max"),
            ("slurm/other/memory.max", "5"),
        ];
        check("0::/slurm/job:1/step/task\n", &files, Some(2000));
        check("0::/slurm\n", &files, Some(9000));
        check("0::/\n", &files, None);
    }

    #[test]
    fn the_least_limit_above_the_process_counts_in_version_1() {
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/job/memory.limit_in_bytes", "3000"),
            ("memory/job/step/memory.limit_in_bytes", "7000"),
            ("memory/other/memory.limit_in_bytes", "5"),
        ];
        check("0::/\n5:cpu,cpuacct:/other\n4:memory:/job/step\n", &files, Some(3000));
    }

    #[test]
    fn a_container_has_its_limit_at_the_root() {
        check("0::/\n", &[("memory.max", "4000")], Some(4000));
        check("4:memory:/docker/1f2e\n", &[("memory/memory.limit_in_bytes", "4000")], Some(4000));
    }
}
