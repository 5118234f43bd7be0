"""What a command line asks to load. A build that is found is offered, never run."""

import os
import shlex
from argparse import Namespace
from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.cli.options import read_settings
from incmap_tui.compiling.database_places import CMAKE_COMMAND, HOW_TO_MAKE_ONE, find_database
from incmap_tui.model.errors import UserError
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.project_settings import project_file_for
from incmap_tui.sources.finding import choose_paths
from incmap_tui.storage.project_file import ProjectFile


class Chosen(NamedTuple):
    paths: list[str]
    settings: Settings  # from the flags, and then from the project's file
    project_file: ProjectFile
    from_flags: Settings


def build_offer(folders: list[str]) -> str:
    """A sentence about a compile database in or under these folders; "" if there is none."""
    found = find_database(filter(os.path.isdir, folders))
    if found is None:
        return ""
    return clean(f"There is a compile database: --build {shlex.quote(found)} runs its compilers.")


def require_build(args: Namespace, reason: str) -> None:
    if not args.build:
        need = f"{reason}, so it needs --build PATH: a compile_commands.json."
        raise UserError(f"{need} To make one:\n{HOW_TO_MAKE_ONE}\n{build_offer(['.'])}".rstrip())


def real_costs_offer(folder: str) -> str:
    """For a scan of this folder."""
    if found := find_database([os.path.relpath(folder)]):
        return clean(f"For real costs, add --build {shlex.quote(found)}; it runs the compilers.")
    if os.path.isfile(os.path.join(folder, "CMakeLists.txt")):
        return f"For real costs, run `{CMAKE_COMMAND}`, and add --build build."
    return ""


def choose_input(args: Namespace, named: Sequence[str]) -> Chosen:
    settings = read_settings(args)
    try:
        paths, settings = choose_paths(named, args.scan, settings)
    except UserError as error:
        offer = "" if args.scan else build_offer(["."])
        raise UserError(f"{error}\n{offer}".rstrip()) from error
    project_file = project_file_for(paths, settings, is_staged=getattr(args, "staged", False))
    return Chosen(paths, project_file.apply(settings), project_file, settings)
