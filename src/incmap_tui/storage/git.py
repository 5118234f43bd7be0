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
# Only commands that read the index and the objects are used, so no filter or diff driver runs.
_SAFE_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null")
# A partial clone would fetch what it lacks, through programs that its settings name.
_OWN_VARIABLES = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
# A hook is given these, and they would lead away from the folder that is asked about.
_HOOK_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"),
    "GIT_OBJECT_DIRECTORY",
)


class GitError(UserError):
    pass


class TreeEntry(NamedTuple):
    mode: str
    object_id: str
    path: str


def enclosing_repository(folder: str) -> str | None:
    """The top folder of the git checkout that holds this one."""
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
    """Whatever its exit code. Raises `GitError` if it cannot start, or does not end."""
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
    """Its output. Raises `GitError`, with git's own reason, if it fails."""
    run = try_git(folder, *arguments, given=given)
    if run.returncode:
        reason = os.fsdecode(run.stderr).partition("\n")[0].removeprefix("fatal: ")
        raise GitError(clean(f"git: {reason or f'{arguments[0]} failed'}"))
    return run.stdout


def fields_of(output: bytes) -> list[str]:
    """Of a command that was given `-z`."""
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
    run_git(folder, "rev-parse", "--git-dir")  # says why, if git will not read it
    commit = _commit_named(folder, "HEAD")
    if commit is None:
        raise GitError("the git checkout has no commits yet")
    return commit


def merge_base(folder: str, revision: str) -> str:
    """The commit at which HEAD's history left that of the revision."""
    head, commit = head_commit(folder), _commit_named(folder, revision)
    remedy = "; this clone is shallow, so try `git fetch --unshallow`" if is_shallow(folder) else ""
    if commit is None:
        raise GitError(clean(f"{revision}: no such revision{remedy}"))
    try:
        return run_git(folder, "merge-base", commit, head).decode().strip()
    except GitError as error:
        raise GitError(clean(f"{revision}: it shares no history with HEAD{remedy}")) from error


def listed_files(folder: str) -> list[str]:
    """What git tracks or would track under the folder. A submodule is one entry."""
    output = run_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return sorted({path.removesuffix("/") for path in fields_of(output)})


def tree_entries(folder: str, commit: str) -> Iterator[TreeEntry]:
    """Those under the folder, by their paths from it."""
    for line in fields_of(run_git(folder, "ls-tree", "-r", "-z", commit)):
        facts, _, path = line.partition("\t")
        mode, _, object_id = facts.split()
        yield TreeEntry(mode, object_id, path)


def read_blobs(folder: str, object_ids: Sequence[str]) -> Iterator[bytes | None]:
    """In order; None for one that this clone lacks."""
    for first in range(0, len(object_ids), _BLOBS_A_RUN):
        wanted = object_ids[first : first + _BLOBS_A_RUN]
        output = run_git(folder, "cat-file", "--batch", given="\n".join(wanted).encode() + b"\n")
        position = 0
        for _ in wanted:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            position = start + int(size) + 1 if size.isdigit() else start
            yield output[start : position - 1] if size.isdigit() else None
