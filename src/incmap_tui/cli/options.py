"""Options that both commands take."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from incmap_tui.model.text import clean
from incmap_tui.version import __version__

SHELLS = ("bash", "zsh", "fish", "tcsh")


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
        print(shtab.complete(parser, str(values)))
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
        "--no-cache", action="store_true", help="neither read nor write the index cache"
    )
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII characters only")


def add_cost_options(parser: Parser) -> None:
    parser.add_argument(
        "--roots",
        metavar="GLOB",
        action="append",
        default=[],
        help="the files whose costs add up to the total (default: the source files)",
    )
    parser.add_argument(
        "--weight",
        choices=("files", "lines"),
        default="files",
        help="the unit of cost (default: files)",
    )
    parser.add_path(
        "--source", metavar="DIR", help="the source tree, if the docs' paths do not lead to it"
    )


def positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def count(text: str) -> int:
    return 0 if text == "0" else positive(text)
