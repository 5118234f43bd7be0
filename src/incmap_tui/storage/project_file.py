"""`.incmap.toml` holds a project's settings for everyone. It never names anything to run."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from incmap_tui.model.errors import InputError
from incmap_tui.model.option_values import KeyOrigin, ValueKind
from incmap_tui.model.options import Precedence, options_of
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import from_here
from incmap_tui.storage import git
from incmap_tui.storage.files import read_text, to_text
from incmap_tui.storage.git_revisions import fetch_command

FILE_NAME = ".incmap.toml"
_MAX_BYTES = 1024 * 1024
_SPARSE_PATTERNS = ".git/info/sparse-checkout"


@dataclass(frozen=True)
class ProjectFile:
    folder: str = ""
    values: dict[str, Any] = field(default_factory=dict)  # by each option's `key`
    subfolder: str = ""  # where the user works, from `folder`, with its final slash
    text: str = ""

    @property
    def has_rules(self) -> bool:
        return any(key.startswith("check.") for key in self.values)

    def apply(self, settings: Settings) -> Settings:
        return settings._replace(**self.changes_to(settings, is_scan=settings.scan))

    def changes_to(self, given: object, *, is_scan: bool) -> dict[str, Any]:
        """Returns the new values for the fields of `given`, which holds what the flags set."""
        origin = KeyOrigin(self.folder, self.subfolder if is_scan else "")
        holder: type = type(given)
        defaults = holder()
        saved: dict[str, Any] = {}
        precedences: dict[str, Precedence] = {}
        for name, option in options_of(holder):
            if option.key in self.values:
                value = option.kind.from_key(self.values[option.key], origin)
                # Two keys can fill one list, as `defines` and `undefines` do.
                saved[name] = saved[name] + value if name in saved else value
                precedences[name] = option.precedence
        changes = {}
        for name, from_keys in saved.items():
            from_flags = getattr(given, name)
            if from_flags == getattr(defaults, name):
                changes[name] = from_keys
            elif precedences[name] is Precedence.FLAG_BEFORE_KEY:
                changes[name] = from_flags + from_keys
            elif precedences[name] is Precedence.FLAG_AFTER_KEY:
                changes[name] = from_keys + from_flags
        return changes


class FoundFile(NamedTuple):
    folder: str
    object_id: str = ""  # if git's copy counts, and not one on the disk


def _copies_in_git(folders: list[str], *, is_staged: bool) -> dict[str, str]:
    """Gives, by folder, the staged copies of the file, or those that a sparse checkout lacks."""
    top = folders[-1]
    may_be_sparse = os.path.isfile(f"{top}/.git") or os.path.exists(f"{top}/{_SPARSE_PATTERNS}")
    if not (is_staged or may_be_sparse):
        return {}
    paths = [os.path.relpath(os.path.join(folder, FILE_NAME), top) for folder in folders]
    try:
        entries = git.index_entries(top, git.hook_index(top) if is_staged else None, paths)
    except git.GitError:  # the scan reports that
        return {}
    copies = {}
    for entry in entries:
        path = os.path.join(top, entry.path)
        counts = is_staged or (entry.is_sparse and not os.path.lexists(path))
        if counts and entry.mode != git.LINK_MODE and not entry.is_conflicted:
            copies[os.path.dirname(path)] = entry.object_id
    return copies


def find_project_file(start: str, *, is_staged: bool = False) -> FoundFile | None:
    """Looks for `.incmap.toml` in this folder, and above it in the same git checkout."""
    folders = [os.path.realpath(start)]
    top = git.enclosing_repository(folders[0]) or folders[0]
    while folders[-1] != top:
        folders.append(os.path.dirname(folders[-1]))
    in_git = _copies_in_git(folders, is_staged=is_staged)
    for folder in folders:
        if folder in in_git or os.path.lexists(os.path.join(folder, FILE_NAME)):
            return FoundFile(folder, in_git.get(folder, ""))
    return None


def folders_with_own_file(folder: str) -> list[str]:
    """Lists the subfolders in which git tracks a `.incmap.toml`."""
    try:
        output = git.run_git(folder, "ls-files", "-z", "--", f"*/{FILE_NAME}")
    except git.GitError:  # this is no git checkout
        return []
    return [os.path.dirname(path) for path in git.fields_of(output)]


def _text_of(found: FoundFile) -> str:
    path = os.path.join(found.folder, FILE_NAME)
    if not found.object_id:
        return read_text(path, limit=_MAX_BYTES)
    top = git.enclosing_repository(found.folder) or found.folder
    (content,) = git.read_blobs(top, [found.object_id])
    if content is None:
        raise InputError(from_here(path), f"not in this clone; run `{fetch_command(top, 'HEAD')}`")
    return to_text(content)


def read_project_file(found: FoundFile, start: str, holders: Iterable[type]) -> ProjectFile:
    """Reads the file that was found from `start`. The holders' options say which keys exist."""
    kinds: dict[str, ValueKind] = {}
    for holder in holders:
        for _, option in options_of(holder):
            if option.key:
                kinds[option.key] = option.kind
    text = _text_of(found)
    values = _read_values(os.path.join(found.folder, FILE_NAME), text, kinds)
    subfolder = (os.path.realpath(start) + "/").removeprefix(found.folder).lstrip("/")
    return ProjectFile(found.folder, values, subfolder, text)


def _read_values(path: str, text: str, kinds: dict[str, ValueKind]) -> dict[str, Any]:
    import tomllib  # most projects have no such file
    from difflib import get_close_matches

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(from_here(path), f"not valid TOML: {error}") from error
    values: dict[str, Any] = {}
    for name, value in document.items():
        if isinstance(value, dict) and any(key.startswith(f"{name}.") for key in kinds):
            for inner_name, inner_value in value.items():
                values[f"{name}.{inner_name}"] = inner_value
        else:
            values[name] = value
    for name, value in values.items():
        if name not in kinds:
            close = get_close_matches(name, kinds, n=1)
            advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(kinds)}"
            raise InputError(from_here(path), f"unknown key {name}; {advice}")
        if not kinds[name].fits(value):
            raise InputError(from_here(path), f"{name} must be {kinds[name].expected}")
    return values
