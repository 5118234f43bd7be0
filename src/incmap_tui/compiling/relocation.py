"""Finds where a database's old top folder lies on this machine, by matching its source files."""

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
_LEAST_SHARE = 0.2  # of the files must match; a committed database is often out of date
_LEVELS_ABOVE = 4
_MOST_INNER_FOLDERS = 500

Pair = tuple[str, str]  # the old folder and the new


def _sample(entries: Sequence[DatabaseEntry]) -> list[DatabaseEntry]:
    sources = list({entry.source: entry for entry in entries if is_source(entry.file)}.values())
    return sources[:: len(sources) // _SAMPLED + 1]


def _up_to_the_checkout(folder: str) -> list[str]:
    """List the folder and those above it, up to the top of its checkout or else a few levels."""
    folders = folders_upwards(folder)
    for count, candidate in enumerate(folders, 1):
        if is_top_of_checkout(candidate):
            return folders[:count]
    return folders[:_LEVELS_ABOVE]


def _inner_folders(top: str) -> list[str]:
    found = (f for depth in ("*/", "*/*/") for f in sorted(glob.glob(depth, root_dir=top)))
    return [os.path.join(top, folder[:-1]) for folder in found][:_MOST_INNER_FOLDERS]


def _matches(sources: list[str], folders: list[str]) -> Counter[Pair]:
    """Count, for each pair of an old and a new folder, the source files that it would find."""
    counts: Counter[Pair] = Counter()
    for source in sources:
        for old in map(str, PurePosixPath(source).parents[:-1]):
            rest = source[len(old) :]
            counts.update((old, new) for new in folders if os.path.isfile(new + rest))
    return counts


def _candidates(sources: list[str], starts: list[str], top: str | None) -> Iterator[Counter[Pair]]:
    """Yield the matches in one group of folders after another, the likeliest group first."""
    groups = [[top]] if top else []
    groups += [_up_to_the_checkout(start) for start in starts if not top or is_under(start, top)]
    for folders in groups:
        yield _matches(sources, folders)
    tops = [top] if top else [folders[-1] for folders in groups if is_top_of_checkout(folders[-1])]
    for folder in tops:
        inner = _matches(sources, _inner_folders(folder))
        # A few files of the same names somewhere in a checkout may be chance.
        least = max(2, len(sources) * 3 // 4)
        yield Counter(
            {pair: n for pair, n in inner.items() if n >= least or _have_same_name(*pair)}
        )


def _have_same_name(old: str, new: str) -> bool:
    return os.path.basename(old) == os.path.basename(new)


def _best(counts: Counter[Pair], entries: list[DatabaseEntry]) -> Pair | None:
    """Choose the pair that finds the most files, or None if the best lead to different files.

    Of equals, take the one whose old folder occurs most in the commands, and then the deepest.
    """
    most = max(counts.values())
    tied = [pair for pair, count in counts.items() if count == most]
    widest = PathMap([min(tied, key=lambda pair: len(pair[0]))])
    if any(widest.apply(old) != new for old, new in tied):
        return None
    texts = [from_windows(word) + "/" for e in entries for word in (e.directory, *e.words)]

    def rank(pair: Pair) -> tuple[int, int]:
        old, _ = pair
        mentions = sum(as_written(old) + "/" in text for text in texts)
        return mentions, len(old)

    return max(tied, key=rank)


def _old_build_folder(entries: list[DatabaseEntry], old_top: str, here: str) -> list[Pair]:
    """Map a build folder outside the old top folder to the one that holds the database."""
    outside = {e.directory for e in entries if not is_under(e.directory, old_top)}
    if not outside or any(map(os.path.isdir, outside)):
        return []
    common = PurePosixPath(os.path.commonpath(outside))
    named = (each for each in map(str, (common, *common.parents)) if _have_same_name(each, here))
    old = next(named, str(common))
    return [] if is_under(old_top, old) else [(old, here)]


def _was_copied(entries: list[DatabaseEntry], here: str) -> bool:
    """Say whether the database lies in a checkout to which none of its entries refers."""
    top = _up_to_the_checkout(here)[-1]
    paths = {os.path.realpath(path) for e in entries for path in (e.directory, e.source)}
    return is_top_of_checkout(top) and not any(is_under(path, top) for path in paths)


def find_path_map(database: Database, source_folder: str | None) -> PathMap:
    """Work out the database's path map. It is empty if none is needed, or none is found."""
    entries = _sample(database.entries)
    here = os.path.dirname(os.path.realpath(database.path))
    sources = [os.path.normpath(entry.source) for entry in entries]
    missing = [source for source in sources if not os.path.exists(source)]
    present = len(sources) - len(missing)
    starts = [here]
    least_matches = max(1, _LEAST_SHARE * len(sources), present + 1)
    if 2 * len(missing) > len(sources):
        sources = missing
        with suppress(OSError):
            starts += [os.path.dirname(database.path), os.getcwd()]
    elif sources and not source_folder and _was_copied(entries, here):
        least_matches = present
    else:
        return PathMap()
    top = os.path.realpath(source_folder) if source_folder else None
    starts = list(dict.fromkeys(map(os.path.realpath, starts)))
    for counts in _candidates(sources, starts, top):
        # What is missing from the build's own folder is yet to be generated.
        foreign = Counter({pair: n for pair, n in counts.items() if not is_under(pair[0], here)})
        if max(foreign.values(), default=0) >= least_matches and (pair := _best(foreign, entries)):
            return PathMap([pair, *_old_build_folder(entries, pair[0], here)])
    return PathMap()
