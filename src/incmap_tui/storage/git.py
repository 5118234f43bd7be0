"""Asks git about a checkout, without writing to it or starting a program that it names."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from incmap_tui.model.errors import UserError
from incmap_tui.model.text import clean
from incmap_tui.storage.files import cause_of

LINK_MODE, SUBMODULE_MODE = "120000", "160000"

_TIMEOUT = 300.0  # seconds
_BLOBS_A_RUN = 2000  # bounds the memory
# A checkout's files are never read through git, so no filter or diff driver runs.
_SAFE_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null")
# A partial clone would fetch what it lacks, through programs that its settings name.
_OWN_VARIABLES = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
# Git sets these for a hook. They would point it at another repository than the folder's.
_HOOK_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"),
    "GIT_OBJECT_DIRECTORY",
)
_STORED_SUBMODULE = re.compile(r"\.git/(?:worktrees/[^/]+/)?modules/")


class GitError(UserError):
    """Git could not answer. The message says why."""


class TreeEntry(NamedTuple):
    """A tree entry is a file, a symlink or a submodule in a commit."""

    mode: str
    object_id: str
    path: str


class IndexEntry(NamedTuple):
    """An index entry is a file, a symlink or a submodule as the next commit would hold it."""

    mode: str
    object_id: str
    path: str
    is_sparse: bool  # a sparse checkout keeps it off the disk
    is_conflicted: bool


def enclosing_repository(folder: str) -> str | None:
    """Return the top folder of the git checkout that holds this folder, if there is one."""
    folder = os.path.realpath(folder)
    while True:
        mark = os.path.join(folder, ".git")
        if os.path.isfile(mark) or os.path.isfile(os.path.join(mark, "HEAD")):
            return folder
        if folder == "/":
            return None
        folder = os.path.dirname(folder)


def is_stored_submodule(folder: str) -> bool:
    """Tell whether this is the folder in which a repository keeps a submodule's objects."""
    return bool(_STORED_SUBMODULE.search(folder)) and os.path.isfile(os.path.join(folder, "HEAD"))


def find_git() -> str | None:
    program = shutil.which("git")
    return program if program and os.path.isabs(program) else None


def try_git(
    folder: str,
    *arguments: str,
    given: bytes = b"",
    timeout: float = _TIMEOUT,
    variables: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """Run git, and return the finished process whatever its exit code.

    Raises `GitError` if git cannot start, or does not end in time.
    """
    program = find_git()
    if program is None:
        raise GitError("git is not installed, or not on the path")
    inherited = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    if is_stored_submodule(folder):  # its settings may name a working tree that is gone
        inherited |= {"GIT_DIR": folder, "GIT_WORK_TREE": folder}
    try:
        return subprocess.run(
            [program, *_SAFE_OPTIONS, *arguments],
            cwd=folder,
            env={**inherited, **(variables or {}), **_OWN_VARIABLES, "LC_ALL": "C"},
            input=given,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git {arguments[0]} took more than {timeout:g} s") from error
    except OSError as error:
        raise GitError(f"git cannot be started: {cause_of(error)}") from error


def _reason_of(errors: bytes) -> str:
    """Pick the cause from what git printed, and the remedy where it refuses a checkout."""
    lines = [line.strip() for line in os.fsdecode(errors).splitlines()]
    fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
    reason = next(iter(fatal + lines), "")
    for line in lines:
        if line.startswith("git config") and "safe.directory" in line:
            return f"{reason}; if you trust it, run `{line}`"
    return reason


def run_git(
    folder: str, *arguments: str, given: bytes = b"", variables: Mapping[str, str] | None = None
) -> bytes:
    """Run git and return its output. Raises `GitError`, with git's own reason, if it fails."""
    run = try_git(folder, *arguments, given=given, variables=variables)
    if run.returncode:
        reason = _reason_of(run.stderr) or f"{arguments[0]} failed"
        raise GitError(clean(f"git: {reason}"))
    return run.stdout


def fields_of(output: bytes) -> list[str]:
    """Split the output of a git command that was given `-z` into its fields."""
    return os.fsdecode(output).split("\0")[:-1]


def is_shallow(folder: str) -> bool:
    return run_git(folder, "rev-parse", "--is-shallow-repository").strip() == b"true"


def is_partial(folder: str) -> bool:
    """Tell whether the clone was made with `--filter`, so that it may lack objects."""
    names = r"^(extensions\.partialclone|remote\..*\.promisor)$"
    return try_git(folder, "config", "--get-regexp", names).returncode == 0


def git_path(folder: str, name: str) -> str:
    """Return where git keeps one of its own files, such as `MERGE_HEAD`, for this checkout."""
    output = run_git(folder, "rev-parse", "--git-path", name)
    return os.path.realpath(os.path.join(folder, os.fsdecode(output).removesuffix("\n")))


def hook_index(folder: str) -> dict[str, str]:
    """Return the variable that names the index of the commit that a hook is asked about.

    `git commit -a` and `git commit FILE` stage their files in an index of their own.
    """
    index = os.environ.get("GIT_INDEX_FILE")
    if index and enclosing_repository(folder) == enclosing_repository("."):
        return {"GIT_INDEX_FILE": os.path.join(enclosing_repository(".") or "", index)}
    return {}


def index_entries(
    folder: str, variables: Mapping[str, str] | None = None, paths: Sequence[str] = ()
) -> list[IndexEntry]:
    """List what git tracks under the folder, or only these paths. All are from that folder."""
    command = ("ls-files", "-z", "--stage", "-t", "--", *(f":(literal){p}" for p in paths))
    entries = {}
    for line in fields_of(run_git(folder, *command, variables=variables)):
        facts, _, path = line.partition("\t")
        tag, mode, object_id, stage = facts.split()
        entries[path] = IndexEntry(mode, object_id, path, tag == "S", stage != "0")
    entries.pop("./", None)  # the folder itself, if it is a submodule that is not checked out
    return list(entries.values())


def untracked_paths(folder: str) -> list[str]:
    """List the files that git would track. Another repository is one path, with a final slash."""
    return fields_of(run_git(folder, "ls-files", "-z", "--others", "--exclude-standard"))


def ignored_paths(folder: str) -> list[str]:
    """List the ignored files and folders, without what is inside those folders."""
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    paths: list[str] = []
    for path in sorted(fields_of(run_git(folder, "ls-files", *options))):
        if not (paths and paths[-1].endswith("/") and path.startswith(paths[-1])):
            paths.append(path)
    return [path.removesuffix("/") for path in paths if path != "./"]


def worktrees(folder: str) -> list[str]:
    """List the top folders of all the working trees of this repository."""
    lines = os.fsdecode(run_git(folder, "worktree", "list", "--porcelain")).splitlines()
    named = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
    return list(map(os.path.realpath, named))


def tree_entries(folder: str, commit: str) -> Iterator[TreeEntry]:
    """Yield what a commit holds under the folder, with paths from that folder."""
    for line in fields_of(run_git(folder, "ls-tree", "-r", "-z", commit)):
        facts, _, path = line.partition("\t")
        mode, _, object_id = facts.split()
        yield TreeEntry(mode, object_id, path)


def objects_lacking(folder: str, object_ids: Sequence[str]) -> set[str]:
    """Return the objects that a partial clone has not fetched."""
    if not is_partial(folder):
        return set()
    # Asked for by name, an object that may not be fetched makes some versions of git give up.
    options = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
    return set(object_ids).difference(run_git(folder, "cat-file", *options).decode().split())


def read_blobs(folder: str, object_ids: Sequence[str]) -> Iterator[bytes | None]:
    """Yield the content of each object in order, or None for one that this clone lacks."""
    for first in range(0, len(object_ids), _BLOBS_A_RUN):
        wanted = object_ids[first : first + _BLOBS_A_RUN]
        try:
            contents = _read_batch(folder, wanted)
        except GitError:
            lacking = objects_lacking(folder, wanted)
            if not lacking:
                raise
            contents = _read_batch(folder, [name for name in wanted if name not in lacking])
        yield from map(contents.get, wanted)


def _read_batch(folder: str, object_ids: Sequence[str]) -> dict[str, bytes]:
    asked = "".join(f"{name}\n" for name in object_ids).encode()
    output = run_git(folder, "cat-file", "--batch", given=asked)
    contents, position = {}, 0
    for name in object_ids:
        # Git prints "ID blob SIZE" and then the content, or else "ID missing".
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        position = start
        if size.isdigit():
            contents[name] = output[start : start + int(size)]
            position += int(size) + 1
    return contents
