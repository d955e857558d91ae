"""Packs a built program for release, with its manual and the licences of all that is compiled into it.

Usage: python3 .ci/archive.py TARGET PROGRAM FOLDER
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from licences import ROOT, notices, packages_in


def main() -> None:
    parser = argparse.ArgumentParser(description="Packs a built program for release.")
    parser.add_argument("target", help="such as x86_64-unknown-linux-gnu")
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path, help="where to put the archive")
    arguments = parser.parse_args()

    packages = packages_in("lifescope", arguments.target)
    version = next(package["version"] for package in packages if package["name"] == "lifescope")
    name = f"lifescope-{version}-{arguments.target}"

    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, name)
        shutil.copytree(ROOT / "docs", contents / "docs")
        if "linux" in arguments.target:
            shutil.copytree(ROOT / "assets", contents / "assets")
        for path in [arguments.program, ROOT / "README.md", ROOT / "LICENSE-MIT", ROOT / "LICENSE-APACHE"]:
            shutil.copy(path, contents)
        (contents / "LICENSE-THIRD-PARTY").write_text(notices(packages), encoding="utf-8")
        kind = "zip" if "windows" in arguments.target else "gztar"
        print(shutil.make_archive(str(arguments.folder.resolve() / name), kind, scratch, name))


if __name__ == "__main__":
    main()
