"""An option is declared once, in the annotation of the field that holds its value.

    commits: Annotated[int | None, Option(PositiveNumber(), "--commits", key="commits")] = None

`Settings` and the rules of `check` are written so. The command line and the reader of
`.incmap.toml` both work from these declarations. A field's default means "not given".
"""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple, get_type_hints

from incmap_tui.model.option_values import ValueKind


class OptionGroup(Enum):
    """A command takes all the flags of a group, or none."""

    LOADING = auto()
    SCAN = auto()
    BUILD = auto()
    COST = auto()
    PATCH = auto()


class Precedence(Enum):
    """This says what happens where both a flag and its key are given."""

    FLAG_REPLACES_KEY = auto()
    FLAG_BEFORE_KEY = auto()  # the two lists are joined in this order
    FLAG_AFTER_KEY = auto()


class Option(NamedTuple):
    kind: ValueKind
    flag: str = ""  # empty if only a key sets it
    metavar: str | tuple[str, ...] | None = None
    help: str = ""
    key: str = ""  # such as "check.forbid" for one in a table; empty if only a flag sets it
    precedence: Precedence = Precedence.FLAG_REPLACES_KEY
    group: OptionGroup | None = None
    outlives_project: bool = False  # the explorer keeps its value when it opens another project


class FieldOption(NamedTuple):
    field: str
    option: Option


@cache
def options_of(holder: type) -> tuple[FieldOption, ...]:
    """Lists the options that a class declares, in order. One field may have several."""
    found = []
    for field, annotation in get_type_hints(holder, include_extras=True).items():
        for note in getattr(annotation, "__metadata__", ()):
            if isinstance(note, Option):
                found.append(FieldOption(field, note))
    return tuple(found)
