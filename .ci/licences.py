"""Gathers the licences of all that is compiled into the program or the Python package.

Usage: python3 .ci/licences.py TARGET CRATE FILE
"""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

Package = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
LICENCE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 100
INTRODUCTION = """\
Lifescope is built from the Rust standard library (MIT OR Apache-2.0) and the packages below, unchanged. Each has
its source at the address given. Their licence files follow the list. Where a package comes with none, LICENSE-MIT and
LICENSE-APACHE have the terms of those two licences.
"""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def packages_in(crate: str, target: str) -> list[Package]:
    # The metadata alone would include what only tests and build scripts use.
    plain = ("--prefix", "none", "--color", "never")
    tree = cargo("tree", "--package", crate, "--target", target, "--edges", "normal,no-proc-macro", *plain)
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))
    return [package for package in metadata["packages"] if (package["name"], f"v{package['version']}") in used]


def licence_files(package: Package) -> list[Path]:
    folder = Path(package["manifest_path"]).parent
    files = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        # egui's fonts each have a licence, named after the font.
        is_for_font = path.parent.name == "fonts" and path.suffix == ".txt"
        if path.is_file() and path.suffix != ".rs" and (LICENCE_NAME.search(name) or is_for_font):
            files.append(path)
    # Such a package has terms beyond the usual choice, as encoding_rs has BSD-3-Clause for its tables.
    if not files and (package["license"] is None or " AND " in package["license"]):
        raise SystemExit(f"{package['name']} has no licence file, and its terms are: {package['license']}")
    return files


def notices(packages: list[Package]) -> str:
    # Lifescope's own crates have no source.
    dependencies = [package for package in packages if package["source"]]
    lines = [INTRODUCTION]
    owners_by_text = defaultdict(list)
    for package in dependencies:
        name = f"{package['name']} {package['version']}"
        lines.append(f"{name}: {package['license']}")
        for detail in [*package["authors"], package["repository"]]:
            if detail:
                lines.append(f"    {detail}")
        for path in licence_files(package):
            text = path.read_text(encoding="utf-8", errors="replace").strip("\n")
            owners_by_text[text].append(f"{name}: {path.name}")
    for text, owners in owners_by_text.items():
        lines += ["", RULE, *owners, RULE, "", text]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Gathers the licences of a crate's dependencies.")
    parser.add_argument("target", help="such as x86_64-unknown-linux-gnu")
    parser.add_argument("crate", choices=["lifescope", "lifescope-py"])
    parser.add_argument("file", type=Path, help="where to write them")
    arguments = parser.parse_args()
    arguments.file.write_text(notices(packages_in(arguments.crate, arguments.target)), encoding="utf-8")


if __name__ == "__main__":
    main()
