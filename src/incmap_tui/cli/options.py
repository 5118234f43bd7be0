"""The parser, and the flags that several commands take. `Settings` declares its own."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from incmap_tui.cli.declared_options import add_flags, argument_type, read_flags
from incmap_tui.cli.terminal import write_out
from incmap_tui.model.errors import InputError
from incmap_tui.model.option_values import PositiveNumber
from incmap_tui.model.options import OptionGroup, options_of
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.version import __version__

SHELLS = ("bash", "zsh", "fish", "tcsh")
_parse_positive = argument_type(PositiveNumber())


def join_flag_values(arguments: Sequence[str] | None) -> list[str]:
    """Joins `--add-flag -DX` into one word, or else argparse would take the value for a flag."""
    flags = {option.flag for _, option in options_of(Settings) if option.kind.may_look_like_flag}
    words = iter(sys.argv[1:] if arguments is None else arguments)
    joined = []
    for word in words:
        value = next(words, "") if word in flags else ""
        joined.append(f"{word}={value}" if value else word)
    return joined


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


def _add_group(parser: Parser, group: OptionGroup) -> None:
    add_flags(parser, [each for each in options_of(Settings) if each.option.group is group])


def add_setting(parser: Parser, field: str) -> None:
    """Adds the flag of one field of `Settings`, without the rest of its group."""
    add_flags(parser, [each for each in options_of(Settings) if each.field == field])


def add_loading_options(parser: Parser) -> None:
    _add_group(parser, OptionGroup.LOADING)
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
    add_setting(parser, "source")
    add_scan_options(parser)
    add_build_options(parser)


def add_scan_options(parser: Parser) -> None:
    parser.add_path(
        "--scan", metavar="DIR", help="read this checkout's source files, even if it has docs"
    )
    _add_group(parser, OptionGroup.SCAN)


def add_since(
    parser: Parser, meaning: str = "compare a scan with git's merge base of REV and HEAD"
) -> None:
    parser.add_argument("--since", metavar="REV", help=meaning)


def add_build_options(parser: Parser) -> None:
    _add_group(parser, OptionGroup.BUILD)


def add_cost_options(parser: Parser) -> None:
    _add_group(parser, OptionGroup.COST)


def add_patch_options(parser: Parser) -> None:
    _add_group(parser, OptionGroup.PATCH)


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_names(parser: Parser) -> None:
    parser.add_argument(
        "--names", action="store_true", help="say which names each direct include is there for"
    )


def add_depth(parser: Parser, meaning: str = "follow at most N includes") -> None:
    parser.add_argument("--depth", type=_parse_positive, metavar="N", help=meaning)


def add_limit(
    parser: Parser, default: int | None = 20, meaning: str = "rows to show (default: 20; 0: all)"
) -> None:
    parser.add_argument("--limit", type=_parse_count, default=default, metavar="N", help=meaning)


def read_settings(args: argparse.Namespace) -> Settings:
    if args.source and not os.path.isdir(args.source):
        raise InputError(args.source, "no such folder (--source)")
    return Settings(**read_flags(Settings, args))


def _parse_count(text: str) -> object:
    return 0 if text == "0" else _parse_positive(text)
