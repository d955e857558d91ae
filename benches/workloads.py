"""The patterns of the races, as files that every program reads."""

import argparse
import gzip
import sys
from dataclasses import dataclass
from pathlib import Path

from common import CACHE, GOLLY_PATTERNS, binary, call


@dataclass(frozen=True)
class Workload:
    name: str
    # A PATTERN argument of lifescope.
    source: str | Path
    # It runs for 2 to this power generations.
    power: int

    def file(self, ending: str) -> Path:
        """The pattern as `.mc` or `.rle`. A macrocell file is only unpacked, so its nodes stay as they were made."""
        target = CACHE / f"{self.name}{ending}"
        if not target.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            source = Path(self.source)
            if source.name.endswith(f"{ending}.gz"):
                target.write_bytes(gzip.decompress(source.read_bytes()))
            elif source.suffix == ending:
                return source
            else:
                call(binary(), "run", self.source, "-o", target)
        return target


def pulsar_field(side: int) -> Path:
    """Pulsars 17 cells apart: busy everywhere, at a period that lets no tile sleep."""
    quarter = ["..OOO.", "......", "O....O", "O....O", "O....O", "..OOO."]
    half = [f"{row}.{row[::-1]}...." for row in quarter]
    cell = [*half, "." * 17, *reversed(half), *["." * 17] * 4]
    CACHE.mkdir(parents=True, exist_ok=True)
    file = CACHE / "pulsars.cells"
    file.write_text("".join(row * (side // 17) + "\n" for row in cell) * (side // 17))
    return file


def add_large_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--large", type=Path, metavar="FOLDER", help="a folder with gemini, caterpillar, pi and demonoid, as .mc(.gz)"
    )


def large(folder: Path | None) -> dict[str, Workload]:
    """The large patterns that are in `folder`."""
    found = {}
    for name, power in (("gemini", 16), ("caterpillar", 6), ("pi", 26), ("demonoid", 19)):
        if folder and (files := sorted(folder.glob(f"{name}.mc*"))):
            found[name] = Workload(name, files[0], power)
        else:
            print(f"{name} is left out: give --large a folder that has {name}.mc.gz", file=sys.stderr)
    return found


def suites(folder: Path | None) -> dict[str, list[Workload]]:
    life = GOLLY_PATTERNS / "Life"
    found = large(folder)
    return {
        "tiles": [
            Workload("soup-1024", "soup:1024x1024:1", 12),
            Workload("soup-4096", "soup:4096x4096:1", 10),
            Workload("pulsars", pulsar_field(1024), 12),
            Workload("lidka", life / "Methuselahs/lidka-predecessor.rle", 16),
            Workload("spacefiller", life / "Breeders/spacefiller.rle", 13),
            Workload("breeder", life / "Breeders/breeder.lif", 13),
            Workload("turing-machine", life / "Signal-Circuitry/Turing-Machine-3-state.rle", 13),
        ],
        "hashlife": [
            Workload("metapixel", GOLLY_PATTERNS / "HashLife/metapixel-galaxy.mc.gz", 22),
            *(work for work in found.values() if work.name != "demonoid"),
            Workload("novelty", GOLLY_PATTERNS / "HashLife/unlimited-novelty.mc", 19),
            Workload("soup-1024", "soup:1024x1024:1", 14),
        ],
        "streamlife": [work for work in found.values() if work.name == "demonoid"],
    }
