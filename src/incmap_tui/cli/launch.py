"""The `incmap-tui` command."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from incmap_tui.cli import options, terminal
from incmap_tui.cli.finding import Chosen, build_offer, choose_input
from incmap_tui.cli.pipes import as_file
from incmap_tui.compiling.database_places import find_database, locate_database
from incmap_tui.indexing.indexer import Indexer
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.text import clean
from incmap_tui.project_settings import SettingsOrigin
from incmap_tui.sources.doxygen.discovery import demo_folder
from incmap_tui.storage.git import enclosing_repository

PROGRAM = "incmap-tui"
_FIRST_RESULT_WAIT = 0.35  # seconds; after that the screen opens on a progress bar
_SWITCH_INTERVAL = 0.0005  # how long background work can hold up a key

_EXAMPLES = """examples:
  incmap-tui                           this folder: its Doxygen output, or else its source
  incmap-tui --demo                    try it on the demo project
  incmap-tui --scan . -I include       the source files, even where there are docs
  incmap-tui build/html                Doxygen's output; also its parent, index.html or Doxyfile
  incmap-tui a__incl.map saved.txt     a few maps, whatever they are called
  incmap-tui --build build             a compile database: real costs, and proved cuts
  incmap-tui html --against old.json   what changed since a baseline

Press ? inside for the keys. `incmap` gives the same answers for scripts and CI."""


def build_parser() -> options.Parser:
    parser = options.Parser(
        prog=PROGRAM,
        description="Explore the includes of a checkout, a build or Doxygen's output.",
        epilog=_EXAMPLES,
    )
    parser.add_path("paths", metavar="PATH", nargs="*", help="maps, Doxygen folders or a checkout")
    parser.add_argument("--demo", action="store_true", help="open the demo project")
    parser.add_path(
        "--against",
        metavar="OLD",
        help="show the changes since these docs, exported graph or revision",
    )
    parser.add_path("--plan", metavar="FILE", help="keep the what-if plan in this file")
    options.add_setting(parser, "source")
    options.add_scan_options(parser)
    options.add_build_options(parser)
    options.add_cost_options(parser)
    options.add_loading_options(parser)
    parser.add_argument(
        "--no-mouse", action="store_true", help="leave text selection to the terminal"
    )
    options.add_program_options(parser)
    return parser


def _has_terminal() -> bool:
    streams_are_terminals = all(os.isatty(descriptor) for descriptor in (0, 1, 2))
    return streams_are_terminals and os.environ.get("TERM", "dumb") not in ("dumb", "unknown", "")


def _ask_for_build() -> list[str]:
    found = find_database(["."]) if _has_terminal() else None
    if found is None:
        return []
    terminal.write_out(clean(f"No docs here, but there is {found}. Run its compilers? [y/N] "))
    return [found] if sys.stdin.readline().strip().lower() in ("y", "yes") else []


def _explore(args: Namespace, chosen: Chosen, indexer: Indexer) -> int:
    paths, settings = chosen.paths, chosen.settings
    gc.disable()  # imports leave next to no garbage, and looking for it is slow
    # Imported here so that the indexer runs while Textual and the screens are imported.
    from incmap_tui.explorer.screens.changes import ChangesScreen
    from incmap_tui.explorer.state.planner import Planner
    from incmap_tui.explorer.state.session import Explorer
    from incmap_tui.tui.app import ExplorerApp
    from incmap_tui.tui.theme import AsciiFilter

    gc.freeze()
    gc.enable()
    opening = ChangesScreen(args.against) if args.against else None
    explorer = Explorer(paths, settings, Planner(args.plan), opening=opening)
    explorer.loader.take_over(indexer, SettingsOrigin(chosen.from_flags, settings))
    try:
        # The Linux console's font lacks most of the drawing characters.
        is_console = os.environ.get("TERM", "").startswith(("linux", "vt"))
        is_utf8 = terminal.locale_is_utf8()
        needs_ascii = args.ascii or is_console or not is_utf8
        app = ExplorerApp(explorer, AsciiFilter(names_too=not is_utf8) if needs_ascii else None)
        indexer.wait_for_first_result(_FIRST_RESULT_WAIT)
        explorer.loader.catch_up()
        sys.setswitchinterval(_SWITCH_INTERVAL)
        app.run(mouse=not args.no_mouse)
    finally:
        explorer.close()
    if app.failure:
        offer = "" if settings.builds else build_offer(paths)
        raise UserError(f"{app.failure}\n{offer}".rstrip())
    errors = [note for note in explorer.workspace.project.notes if note.level == "error"]
    for note in errors:
        terminal.print_error(PROGRAM, str(note))
    return app.return_code or int(app.has_crashed) or (2 if errors else 0)


def _choose(args: Namespace) -> Chosen:
    named = [*map(as_file, args.paths), *([demo_folder()] if args.demo else [])]
    for build in args.build:
        locate_database(build)
    try:
        return choose_input(args, named)
    except InputError:
        raise
    except UserError:
        if named or args.build or args.scan or not (build := _ask_for_build()):
            raise
    args.build = build
    return choose_input(args, named)


def _launch(arguments: Sequence[str] | None) -> int:
    args = build_parser().parse_intermixed_args(options.join_flag_values(arguments))
    args.against = args.against and as_file(args.against)
    chosen = _choose(args)
    paths, settings = chosen.paths, chosen.settings
    may_be_revision = any(map(enclosing_repository, filter(os.path.isdir, paths)))
    if args.against and not (os.path.exists(args.against) or may_be_revision):
        raise InputError(args.against, "no such file or directory")
    if not _has_terminal():
        from incmap_tui.cli.plain import print_plain  # it imports the sources

        return print_plain(args, paths, settings, PROGRAM)
    indexer = Indexer(paths, settings)  # first, to run while Textual is imported
    try:
        return _explore(args, chosen, indexer)
    finally:
        indexer.stop()


def main(arguments: Sequence[str] | None = None) -> int:
    return terminal.run(PROGRAM, lambda: _launch(arguments))
