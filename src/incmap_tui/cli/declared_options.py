"""Turning declared options into argparse's arguments, and what it parsed into field values."""

import argparse
from collections.abc import Callable, Iterable
from typing import Any

from incmap_tui.model.errors import UserError
from incmap_tui.model.option_values import ValueKind
from incmap_tui.model.options import FieldOption, options_of


def argument_type(kind: ValueKind) -> Callable[[str], object]:
    """Makes the function that argparse calls on each word, so that it reports a bad one."""

    def parse(word: str) -> object:
        try:
            return kind.parse_word(word)
        except UserError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parse


def add_flags(parser: argparse.ArgumentParser, declared: Iterable[FieldOption]) -> None:
    for each in declared:
        if each.option.flag:
            _add_flag(parser, each)


def _add_flag(parser: argparse.ArgumentParser, declared: FieldOption) -> None:
    option, kind = declared.option, declared.option.kind
    details: dict[str, Any] = {"dest": _name_in_args(declared), "help": option.help}
    if kind.words_after_flag == 0:
        details.update(action="store_true")
    else:
        details.update(type=argument_type(kind), metavar=option.metavar, choices=kind.choices)
    if kind.words_after_flag > 1:
        details.update(nargs=kind.words_after_flag)
    if kind.repeats:
        details.update(action="append", default=[])
    action = parser.add_argument(option.flag, **details)
    action.is_path = kind.is_path  # type: ignore[attr-defined]


def _name_in_args(declared: FieldOption) -> str:
    """Short flags take their field's name, so `-D` and `-U` fill one list in the order given."""
    flag = declared.option.flag
    if flag.startswith("--"):
        return flag.removeprefix("--").replace("-", "_")
    return declared.field


def read_flags(holder: type, args: argparse.Namespace) -> dict[str, Any]:
    """Returns the values of the holder's fields whose flags were given."""
    values = {}
    for declared in options_of(holder):
        if not declared.option.flag:
            continue
        parsed = getattr(args, _name_in_args(declared), None)  # not every command has every flag
        if parsed is None or parsed is False or parsed == []:
            continue
        values[declared.field] = declared.option.kind.from_flag(parsed)
    return values
