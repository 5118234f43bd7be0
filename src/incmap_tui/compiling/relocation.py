"""Finding where a database's old top folder lies here, by matching its source files."""

import glob
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from incmap_tui.compiling.database import Database, DatabaseEntry
from incmap_tui.compiling.path_maps import PathMap, as_written, from_windows
from incmap_tui.model.file_types import is_source
from incmap_tui.storage.folders import folders_upwards, is_top_of_checkout, is_under

_SAMPLED = 100
_LEAST_SHARE = 0.2  # many a committed database is older than its checkout
_LEVELS_ABOVE = 4
_MOST_INNER_FOLDERS = 500

Pair = tuple[str, str]  # the old folder and the new


def _sample(entries: Sequence[DatabaseEntry]) -> list[DatabaseEntry]:
    sources = list({entry.source: entry for entry in entries if is_source(entry.file)}.values())
    return sources[:: len(sources) // _SAMPLED + 1]


def _up_to_the_checkout(folder: str) -> list[str]:
    folders = folders_upwards(folder)
    tops = [place for place, each in enumerate(folders) if is_top_of_checkout(each)]
    return folders[: tops[0] + 1 if tops else _LEVELS_ABOVE]


def _inner_folders(top: str) -> list[str]:
    found = (f for depth in ("*/", "*/*/") for f in sorted(glob.glob(depth, root_dir=top)))
    return [os.path.join(top, folder[:-1]) for folder in found][:_MOST_INNER_FOLDERS]


def _matches(sources: list[str], folders: list[str]) -> Counter[Pair]:
    """How many of the files each pair would lead to."""
    counts: Counter[Pair] = Counter()
    for source in sources:
        for old in map(str, PurePosixPath(source).parents[:-1]):
            rest = source[len(old) :]
            counts.update((old, new) for new in folders if os.path.isfile(new + rest))
    return counts


def _candidates(sources: list[str], starts: list[str], top: str | None) -> Iterator[Counter[Pair]]:
    """The likeliest places first."""
    near = [[top]] if top else []
    near += [_up_to_the_checkout(start) for start in starts if not top or is_under(start, top)]
    for folders in near:
        yield _matches(sources, folders)
    for folder in [top] if top else filter(is_top_of_checkout, (each[-1] for each in near)):
        inner = _matches(sources, _inner_folders(folder))
        # A few namesakes somewhere in a checkout show nothing.
        least = max(2, len(sources) * 3 // 4)
        yield Counter({pair: n for pair, n in inner.items() if n >= least or _end_alike(*pair)})


def _end_alike(old: str, new: str) -> bool:
    return os.path.basename(old) == os.path.basename(new)


def _best(counts: Counter[Pair], entries: list[DatabaseEntry]) -> Pair | None:
    """Of those that lead to the same files, the narrowest that covers the other paths too."""
    most = max(counts.values())
    tied = [pair for pair, count in counts.items() if count == most]
    widest = PathMap([min(tied, key=lambda pair: len(pair[0]))])
    if any(widest.apply(old) != new for old, new in tied):
        return None
    texts = [from_windows(word) + "/" for e in entries for word in (e.directory, *e.words)]
    return max(
        tied, key=lambda pair: (sum(as_written(pair[0]) + "/" in t for t in texts), len(pair[0]))
    )


def _old_build_folder(entries: list[DatabaseEntry], old_top: str, here: str) -> list[Pair]:
    """One that lay outside the old top folder is taken to be the database's own."""
    outside = {e.directory for e in entries if not is_under(e.directory, old_top)}
    if not outside or any(map(os.path.isdir, outside)):
        return []
    common = PurePosixPath(os.path.commonpath(outside))
    named = (each for each in map(str, (common, *common.parents)) if _end_alike(each, here))
    old = next(named, str(common))
    return [] if is_under(old_top, old) else [(old, here)]


def _was_copied(entries: list[DatabaseEntry], here: str) -> bool:
    """Whether it lies in a checkout that none of its entries has to do with."""
    top = _up_to_the_checkout(here)[-1]
    paths = {os.path.realpath(path) for e in entries for path in (e.directory, e.source)}
    return is_top_of_checkout(top) and not any(is_under(path, top) for path in paths)


def find_path_map(database: Database, source_folder: str | None) -> PathMap:
    """Empty if the files are where the database says, or are nowhere near."""
    entries = _sample(database.entries)
    here = os.path.dirname(os.path.realpath(database.path))
    sources = [os.path.normpath(entry.source) for entry in entries]
    missing = [source for source in sources if not os.path.exists(source)]
    starts, least = [here], max(1, _LEAST_SHARE * len(sources), len(sources) - len(missing) + 1)
    if 2 * len(missing) > len(sources):
        sources = missing
        with suppress(OSError):
            starts += [os.path.dirname(database.path), os.getcwd()]
    elif sources and not source_folder and _was_copied(entries, here):
        least = len(sources) - len(missing)
    else:
        return PathMap()
    top = os.path.realpath(source_folder) if source_folder else None
    for counts in _candidates(sources, list(dict.fromkeys(map(os.path.realpath, starts))), top):
        # What is missing from the build's own folder is yet to be generated.
        foreign = Counter({pair: n for pair, n in counts.items() if not is_under(pair[0], here)})
        if max(foreign.values(), default=0) >= least and (pair := _best(foreign, entries)):
            return PathMap([pair, *_old_build_folder(entries, pair[0], here)])
    return PathMap()
