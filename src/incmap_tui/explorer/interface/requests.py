"""What the explorer asks of the terminal, the user and the system."""

from __future__ import annotations

import os
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from incmap_tui.explorer.content.base import Content
from incmap_tui.explorer.content.rows import Link
from incmap_tui.model.errors import InputError, UserError


class Hint(UserError):
    """Why a key does nothing here. It is shown quietly."""


class Control(Enum):
    QUIT = auto()
    SUSPEND = auto()
    REPAINT = auto()
    FILTER = auto()
    HELP = auto()


class Copy(NamedTuple):
    text: str


class OpenEditor(NamedTuple):
    file: str
    line: int


class Prompt(NamedTuple):
    """If `on_accept` raises `UserError`, the prompt stays open with the message."""

    title: str
    on_accept: Callable[[str], ActionResult]
    text: str = ""
    hint: str = ""
    is_path: bool = False


class Choice(NamedTuple):
    key: str
    label: str
    choose: Callable[[], ActionResult]


class ChoiceRequest(NamedTuple):
    """Some text, and the keys that answer it. Escape always closes it."""

    title: str
    paragraphs: list[str]
    choices: list[Choice]
    is_before_quitting: bool = False


class Picker(NamedTuple):
    """A list that follows what is typed. Enter follows the link of the row under the cursor."""

    title: str
    build: Callable[[str], Content]


Request = Control | Copy | OpenEditor | Prompt | ChoiceRequest | Picker
ActionResult = Link | Request | None


def typed_path(text: str) -> str:
    if not text.strip():
        raise Hint("Type a path.")
    return os.path.expanduser(text.strip())


def existing_path(text: str) -> str:
    path = typed_path(text)
    if not os.path.exists(path):
        raise InputError(path, "no such file or directory")
    return path
