"""Asks git about a checkout, without writing to it or starting a program that it names."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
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


class GitError(UserError):
    """Git could not answer. The message says why."""


class TreeEntry(NamedTuple):
    """A tree entry is a file, a symlink or a submodule in a commit."""

    mode: str
    object_id: str
    path: str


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


def try_git(
    folder: str, *arguments: str, given: bytes = b"", timeout: float = _TIMEOUT
) -> subprocess.CompletedProcess[bytes]:
    """Run git, and return the finished process whatever its exit code.

    Raises `GitError` if git cannot start, or does not end in time.
    """
    program = shutil.which("git")
    if not (program and os.path.isabs(program)):
        raise GitError("git is not installed, or not on the path")
    inherited = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        return subprocess.run(
            [program, *_SAFE_OPTIONS, *arguments],
            cwd=folder,
            env=inherited | _OWN_VARIABLES | {"LC_ALL": "C"},
            input=given,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git {arguments[0]} took more than {timeout:g} s") from error
    except OSError as error:
        raise GitError(f"git cannot be started: {cause_of(error)}") from error


def run_git(folder: str, *arguments: str, given: bytes = b"") -> bytes:
    """Run git and return its output. Raises `GitError`, with git's own reason, if it fails."""
    run = try_git(folder, *arguments, given=given)
    if run.returncode:
        reason = os.fsdecode(run.stderr).partition("\n")[0].removeprefix("fatal: ")
        reason = reason or f"{arguments[0]} failed"
        raise GitError(clean(f"git: {reason}"))
    return run.stdout


def fields_of(output: bytes) -> list[str]:
    """Split the output of a git command that was given `-z` into its fields."""
    return os.fsdecode(output).split("\0")[:-1]


def is_shallow(folder: str) -> bool:
    return run_git(folder, "rev-parse", "--is-shallow-repository").strip() == b"true"


def _commit_named(folder: str, revision: str) -> str | None:
    if revision.startswith("-"):  # git would take it for an option
        return None
    try:
        output = run_git(folder, "rev-parse", "--verify", "--quiet", revision + "^{commit}")
    except GitError:
        return None
    commit = output.decode().strip()
    return commit if commit.isalnum() else None


def head_commit(folder: str) -> str:
    if enclosing_repository(folder) is None:
        raise GitError(clean(f"{folder} is not in a git checkout"))
    run_git(folder, "rev-parse", "--git-dir")  # raises with git's reason if it refuses the checkout
    commit = _commit_named(folder, "HEAD")
    if commit is None:
        raise GitError("the git checkout has no commits yet")
    return commit


def merge_base(folder: str, revision: str) -> str:
    """Return the commit at which the history of HEAD left that of the revision."""
    head = head_commit(folder)
    commit = _commit_named(folder, revision)
    remedy = "; this clone is shallow, so try `git fetch --unshallow`" if is_shallow(folder) else ""
    if commit is None:
        raise GitError(clean(f"{revision}: no such revision{remedy}"))
    try:
        return run_git(folder, "merge-base", commit, head).decode().strip()
    except GitError as error:
        raise GitError(clean(f"{revision}: it shares no history with HEAD{remedy}")) from error


def listed_files(folder: str) -> list[str]:
    """List the files under the folder that git tracks or would track, and its submodules."""
    output = run_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return sorted({path.removesuffix("/") for path in fields_of(output)})


def tree_entries(folder: str, commit: str) -> Iterator[TreeEntry]:
    """Yield what a commit holds under the folder, with paths from that folder."""
    for line in fields_of(run_git(folder, "ls-tree", "-r", "-z", commit)):
        facts, _, path = line.partition("\t")
        mode, _, object_id = facts.split()
        yield TreeEntry(mode, object_id, path)


def read_blobs(folder: str, object_ids: Sequence[str]) -> Iterator[bytes | None]:
    """Yield the content of each object in order, or None for one that this clone lacks."""
    for first in range(0, len(object_ids), _BLOBS_A_RUN):
        wanted = object_ids[first : first + _BLOBS_A_RUN]
        output = run_git(folder, "cat-file", "--batch", given="\n".join(wanted).encode() + b"\n")
        position = 0
        for _ in wanted:
            # Git prints "ID blob SIZE" and then the content, or else "ID missing".
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            if size.isdigit():
                end = start + int(size)
                yield output[start:end]
                position = end + 1
            else:
                yield None
                position = start
