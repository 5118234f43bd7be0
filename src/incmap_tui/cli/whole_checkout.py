"""Rules name files from the top of the project, so they are checked on all of it."""

import os
import shlex
from argparse import Namespace
from contextlib import suppress

from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_side_folder
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.project_settings import project_file_for
from incmap_tui.sources.doxygen.discovery import find_docs
from incmap_tui.storage.git import enclosing_repository, run_git
from incmap_tui.storage.project_file import FILE_NAME, folders_with_own_file

_KEYS_WITH_PATHS = ("check.layers", "check.forbid", "check.allow")


def _finds_docs() -> bool:
    with suppress(UserError):
        return bool(find_docs())
    return False


def _checkout_above() -> str | None:
    """A folder that git ignores is a project of its own."""
    with suppress(UserError):
        if (top := enclosing_repository(".")) and top != os.path.realpath("."):
            listed = run_git(".", "ls-files", "--cached", "--others", "--exclude-standard")
            return top if listed else None
    return None


def remedy_for_rules_below() -> str:
    """Names a subfolder with rules of its own, which a check from here would pass over."""
    for folder in folders_with_own_file("."):
        if not is_side_folder(folder) and project_file_for([folder], Settings()).has_rules:
            remedy = f"to check them, give --scan {shlex.quote(folder)}"
            return clean(f"{folder}/{FILE_NAME} has rules that do not hold from here; {remedy}")
    return ""


def scan_where_the_rules_are(args: Namespace, *, is_revision: bool) -> None:
    """In a subfolder, it sets `--scan` to the folder that the rules start from."""
    if args.build or getattr(args, "docs", None) or getattr(args, "demo", False):
        return
    is_staged = getattr(args, "staged", False)
    project_file = project_file_for([args.scan or "."], Settings(), is_staged=is_staged)
    if args.scan:
        # The user chose the folder, and a baseline may have been exported from it alone.
        names_paths = any(project_file.values.get(key) for key in _KEYS_WITH_PATHS)
        wants_top = names_paths and not getattr(args, "baseline", None)
    else:
        wants_top = project_file.has_rules or getattr(args, "suggest", False)
    top = project_file.folder if wants_top and project_file.subfolder else None
    if not (args.scan or project_file.folder) and getattr(args, "forbid", None):
        top = None if args.baseline else _checkout_above()
    if top and (args.scan or is_revision or not _finds_docs()):
        args.scan = top
