"""What the site's own list of files adds: files with no page, and pages that are left over."""

from incmap_tui.loading.assembly.documents import sort_one
from incmap_tui.loading.assembly.facts import Facts
from incmap_tui.loading.readers.file_index import read_file_index
from incmap_tui.loading.readers.pages import doxygen_version
from incmap_tui.model.stems import C_FAMILY_SUFFIXES
from incmap_tui.model.text import count_of, first_few


def read(facts: Facts) -> dict[str, str]:
    """Each listed stem, with its base name or ""."""
    path = facts.stock.file_index
    if path:
        with facts.guard(path, expected=False):
            data = facts.content(path)
            facts.version = doxygen_version(data)
            if (names := read_file_index(data)) or facts.version:
                return names
            sort_one(facts, path, data)
    return {}


def apply(facts: Facts, listed_names: dict[str, str]) -> None:
    if not (facts.has_lists and listed_names):
        return
    for stem, name in listed_names.items():
        file = facts.file(stem)
        if name and not file.name:
            file.name = file.shown = name
    current = {facts.files[stem].shown for stem in listed_names}
    unlisted = []
    for stem, file in facts.files.items():
        if file.documented and stem not in listed_names and file.name.endswith(C_FAMILY_SUFFIXES):
            unlisted.append(file.shown)
            # A file's stem changes when a namesake comes or goes, and its old page stays behind.
            if file.shown in current:
                file.shown += " (old page)"
    if unlisted:
        cause = f"does not list {count_of(len(unlisted), 'page')}, perhaps left over"
        facts.warn(facts.stock.file_index, f"{cause} from an earlier run: {first_few(unlisted)}")
