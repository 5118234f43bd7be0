"""How well unlinked boxes are named: `python -m benchmarks.naming`. It needs `../shared`."""

import json
import lzma
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.reference import SHARED, load_docs, read_key, subset, unpack
from incmap_tui.model.drawing import Box
from incmap_tui.model.progress import no_progress
from incmap_tui.sources.checkout import Checkout
from incmap_tui.sources.doxygen.from_checkout import name_boxes
from incmap_tui.sources.registry import open_drawing

CASES = [
    ("armnn", "armnn-20.08"),
    ("spdlog-1.10", "spdlog-1.10"),
    ("armnn", "armnn-23.08"),
    ("spdlog-1.10", "spdlog-1.15"),
    ("armnn", "spdlog-1.15"),
]


def write_checkout(name: str, into: Path) -> Path:
    """Files that hold only a release's `#include` lines."""
    folder = into / f"checkout-{name}"
    if not folder.exists():
        with lzma.open(SHARED / "checkouts" / f"{name}.json.xz") as file:
            for path, includes in json.load(file).items():
                lines = [
                    f"#if OPTION\n#include {entry[1:]}\n#endif"
                    if entry[0] == "?"
                    else f"#include {entry}"
                    for entry in includes
                ]
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text("\n".join(lines) + "\n")
    return folder


def unlinked_boxes(paths: list[Path], checkout: Checkout | None) -> Iterator[tuple[str, Box]]:
    """With the name of each one's map file."""
    project = load_docs(list(map(str, paths)), use_cache=False)
    project = name_boxes(project, checkout, no_progress) if checkout else project
    for index, ref in enumerate(project.drawings):
        for box in open_drawing(project, index).boxes[1:]:
            if box.href is None:
                yield Path(ref.file).stem, box


def _count(counts: Counter[str], box: Box, truth: str | None) -> None:
    counts["boxes"] += 1
    if box.name:
        evidence = box.name_origin.evidence.word
        counts.update(["named", evidence])
        if truth and box.name != truth:
            counts.update(["wrong", f"wrong and {evidence}"])


def each_map_alone(
    site: Path, scratch: Path, folder: Path, most: int | None = None
) -> Counter[str]:
    """Of every include map, or of `most` that are drawn by a fixed seed."""
    counts: Counter[str] = Counter()
    checkout = Checkout(str(folder))
    maps = sorted(subset(site, scratch, "__incl.map").iterdir())
    maps = [file for file in maps if not file.name.endswith("__dep__incl.map")]
    Random(0).shuffle(maps)
    for file in maps[:most]:
        labels = read_key(site / file.with_suffix(".dot").name).labels
        for _, box in unlinked_boxes([file], checkout):
            _count(counts, box, labels[box.number])
    return counts


def samples(folder: Path | None) -> Counter[str]:
    counts: Counter[str] = Counter()
    truths = json.loads((SHARED / "samples" / "names.json").read_text())
    checkout = Checkout(str(folder)) if folder else None
    for name, box in unlinked_boxes([SHARED / "samples"], checkout):
        truth = truths[name].get(str(box.number))
        _count(counts, box, truth)
        if box.fits and truth in box.fits:
            counts["fits"] += 1
            counts["among the first three"] += truth in box.fits[:3]
    return counts


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        print(f"The samples alone: {dict(samples(None))}")
        print(f"The samples with armnn-23.08: {dict(samples(write_checkout('armnn-23.08', work)))}")
        for site, release in CASES:
            checkout = write_checkout(release, work)
            counts = each_map_alone(unpack(site, work), work / f"{site} {release}", checkout)
            print(f"{site} with {release}: {dict(counts)}", flush=True)


if __name__ == "__main__":
    main()
