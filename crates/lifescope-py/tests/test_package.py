"""The manual, the docstrings and the packaging."""

import doctest
import inspect
import subprocess
import sys
import tomllib
from pathlib import Path

import lifescope


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_the_manuals_examples_run(root):
    flags = doctest.NORMALIZE_WHITESPACE
    failed, tried = doctest.testfile(str(root / "docs/python.md"), False, optionflags=flags, encoding="utf-8")
    assert not failed and tried > 30
    assert doctest.testmod(lifescope) == (0, 4)


def test_all_that_is_public_has_a_docstring():
    for name in lifescope.__all__:
        value = getattr(lifescope, name)
        assert value.__doc__, name
        for member, definition in vars(value).items():
            if not member.startswith("_") and (inspect.isroutine(definition) or isinstance(definition, property)):
                assert getattr(value, member).__doc__, f"{name}.{member}"


def test_the_source_package_has_all_that_the_build_reads(root):
    subprocess.run([sys.executable, "-m", "maturin", "sdist", "--out", Path.cwd()], cwd=root, check=True)
    (archive,) = Path().glob("*.tar.gz")
    subprocess.run(["tar", "xf", archive], check=True)
    unpacked = Path(archive.name.removesuffix(".tar.gz"))
    for folder in ("src", "patterns", "crates/lifescope-py/src"):
        assert files_in(unpacked / folder) == files_in(root / folder)
    # This fails unless the manifests and the lock file still agree.
    subprocess.run(["cargo", "tree", "--locked", "--package", "lifescope-py"], cwd=unpacked, check=True)


def test_the_version_is_the_programs(root):
    assert lifescope.__version__ == tomllib.loads((root / "Cargo.toml").read_text())["package"]["version"]


def test_the_package_is_built_without_the_graphics_stack(root):
    arguments = ["tree", "--package", "lifescope-py", "--prefix", "none", "--edges", "normal"]
    crates = {
        line.split()[0]
        for line in subprocess.check_output([root / "scripts/cargo", *arguments], text=True).splitlines()
    }
    assert "pyo3" in crates and not crates & {"wgpu", "winit", "egui"}
