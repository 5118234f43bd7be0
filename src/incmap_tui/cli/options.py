"""Options that several commands take."""

import argparse
import os
import re
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from incmap_tui.cli.terminal import write_out
from incmap_tui.model.errors import InputError
from incmap_tui.model.settings import DEFAULT_COMMITS, Settings
from incmap_tui.model.text import clean
from incmap_tui.model.units import UNITS
from incmap_tui.storage.project_file import MACRO
from incmap_tui.version import __version__

SHELLS = ("bash", "zsh", "fish", "tcsh")


def join_flag_values(arguments: Sequence[str] | None) -> list[str]:
    """argparse would take the value of `--add-flag -DX` for an option."""
    words = iter(sys.argv[1:] if arguments is None else arguments)
    takes_flag = ("--add-flag", "--drop-flag")
    return [f"{w}={value}" if w in takes_flag and (value := next(words, "")) else w for w in words]


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a later option shares its start.
        super().__init__(
            formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings
        )

    def error(self, message: str) -> NoReturn:
        super().error(clean(message))

    def add_path(self, *names: str, **settings: Any) -> None:
        """An argument that the shell completes as a file name."""
        action = self.add_argument(*names, **settings)
        action.is_path = True  # type: ignore[attr-defined]

    def add_pairs(self, name: str, metavar: tuple[str, str], meaning: str) -> None:
        self.add_argument(name, nargs=2, metavar=metavar, action="append", default=[], help=meaning)


def _mark_paths(parser: argparse.ArgumentParser, completer: object) -> None:
    for action in parser._actions:
        if getattr(action, "is_path", False):
            action.complete = completer  # type: ignore[attr-defined]
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _mark_paths(command, completer)


class _PrintCompletion(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[Any] | None,
        option_string: str | None = None,
    ) -> None:
        import shtab

        _mark_paths(parser, shtab.FILE)
        write_out(shtab.complete(parser, str(values)) + "\n")
        parser.exit()


def add_program_options(parser: Parser) -> None:
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument(
        "--completion",
        action=_PrintCompletion,
        choices=SHELLS,
        help="print a shell completion script",
    )


def add_loading_options(parser: Parser) -> None:
    parser.add_argument(
        "--exclude",
        metavar="GLOB",
        action="append",
        default=[],
        help="leave these files out (repeatable)",
    )
    parser.add_argument(
        "--all-branches",
        action="store_true",
        help="add, as likely, the #include lines that Doxygen did not take",
    )
    parser.add_argument(
        "--no-cache", action="store_true", help="neither read nor write the index cache"
    )
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII characters only")


def add_input_options(parser: Parser) -> None:
    parser.add_path(
        "--docs",
        metavar="PATH",
        action="append",
        default=[],
        help="Doxygen output (repeatable; default: found from here, else a scan)",
    )
    parser.add_argument("--demo", action="store_true", help="use the demo project")
    add_source(parser)
    add_scan_options(parser)
    add_build_options(parser)


def add_scan_options(parser: Parser) -> None:
    parser.add_path(
        "--scan", metavar="DIR", help="read this checkout's source files, even if it has docs"
    )
    parser.add_path(
        "-I",
        dest="include_folders",
        metavar="DIR",
        action="append",
        default=[],
        help="in a scan, search this folder for includes (repeatable)",
    )
    for flag, metavar, state in (("-D", "NAME[=VALUE]", "defined"), ("-U", "NAME", "undefined")):
        parser.add_argument(
            flag,
            dest="macros",
            type=partial(_parse_macro, flag),
            metavar=metavar,
            action="append",
            default=[],
            help=f"in a scan, take this macro as {state} (repeatable)",
        )
    parser.add_argument(
        "--no-conditional", action="store_true", help="in a scan, hide includes under an #if"
    )


def add_since(parser: Parser) -> None:
    parser.add_argument(
        "--since", metavar="REV", help="compare a scan with git's merge base of REV and HEAD"
    )


def add_build_options(parser: Parser) -> None:
    parser.add_path(
        "--build",
        metavar="PATH",
        action="append",
        default=[],
        help="a compile_commands.json or its folder; its compilers are run, and write nothing",
    )
    parser.add_path("--compiler", metavar="PATH", help="run this in place of a missing compiler")
    for name, metavar, meaning in (
        (
            "--path-map",
            "OLD=NEW",
            "read the database's folder OLD as NEW (default: by matching)",
        ),
        ("--add-flag", "FLAG", "add this to every command (repeatable)"),
        ("--drop-flag", "GLOB", "take these flags out of every command (repeatable)"),
    ):
        parser.add_argument(name, metavar=metavar, action="append", default=[], help=meaning)
    parser.add_argument(
        "--timeout",
        type=_parse_seconds,
        metavar="SECONDS",
        help="for one run of a compiler (default: 60 to preprocess, 600 to compile)",
    )
    meaning = "compilers that run at once (default: one for each core)"
    parser.add_argument("--jobs", type=_parse_positive, metavar="N", help=meaning)
    meaning = "hand a proof's object compiles to this program, such as distcc or icecc"
    parser.add_argument("--launcher", type=_find_program, metavar="PROGRAM", help=meaning)
    parser.add_argument(
        "--system-headers", action="store_true", help="unfold the insides of system headers"
    )


def add_source(parser: Parser) -> None:
    parser.add_path(
        "--source",
        metavar="DIR",
        help="a checkout: it names unnamed headers and gives lines; a build's top folder",
    )


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_depth(parser: Parser, meaning: str = "follow at most N includes") -> None:
    parser.add_argument("--depth", type=_parse_positive, metavar="N", help=meaning)


def add_limit(
    parser: Parser, default: int | None = 20, meaning: str = "rows to show (default: 20; 0: all)"
) -> None:
    parser.add_argument("--limit", type=_parse_count, default=default, metavar="N", help=meaning)


def add_roots(parser: Parser) -> None:
    parser.add_argument(
        "--roots",
        metavar="GLOB",
        action="append",
        default=[],
        help="the files whose costs add up to the total (default: the source files)",
    )


def add_cost_options(parser: Parser) -> None:
    add_roots(parser)
    parser.add_argument(
        "--weight",
        choices=tuple(UNITS),
        help="the unit of cost (default: the first of bytes, lines and files that is known)",
    )
    add_commits(parser)


def add_commits(parser: Parser) -> None:
    parser.add_argument(
        "--commits",
        type=_parse_positive,
        metavar="N",
        help=f"to see what changes, read this much of git's history (default: {DEFAULT_COMMITS})",
    )


def read_settings(args: argparse.Namespace) -> Settings:
    if args.source and not os.path.isdir(args.source):
        raise InputError(args.source, "no such folder (--source)")
    return Settings(
        roots=tuple(getattr(args, "roots", ())),
        exclude=tuple(args.exclude),
        weight=getattr(args, "weight", None),
        source=args.source,
        all_branches=args.all_branches,
        use_cache=not args.no_cache,
        builds=tuple(args.build),
        path_maps=tuple(args.path_map),
        compiler=args.compiler,
        add_flags=tuple(args.add_flag),
        drop_flags=tuple(args.drop_flag),
        never=tuple(getattr(args, "never", ())),
        timeout=args.timeout,
        jobs=args.jobs,
        launcher=args.launcher,
        include_folders=tuple(args.include_folders),
        macros=tuple(args.macros),
        hide_conditional=args.no_conditional,
        commits=getattr(args, "commits", None),
        system_headers=args.system_headers,
    )


def _parse_positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def _find_program(name: str) -> str:
    """Its absolute path, as commands run in other folders."""
    if not (path := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"no program {name!r} was found")
    return os.path.abspath(path)


def _parse_seconds(text: str) -> float:
    if not (re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text) and float(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not {text!r}")
    return float(text)


def _parse_macro(flag: str, text: str) -> str:
    if not MACRO.fullmatch(text):
        raise argparse.ArgumentTypeError(f"expected the name of a macro, not {text!r}")
    return flag + text


def _parse_count(text: str) -> int:
    return 0 if text == "0" else _parse_positive(text)
