"""What to load when the user names nothing. A build that is found is offered, never run."""

import os
import shlex

from incmap_tui.compiling.database import find_database
from incmap_tui.model.errors import UserError
from incmap_tui.model.text import clean
from incmap_tui.sources.doxygen.discovery import find_docs


def build_offer(folders: list[str]) -> str:
    """A sentence about a compile database in or under these folders; "" if there is none."""
    found = find_database(filter(os.path.isdir, folders))
    if found is None:
        return ""
    return clean(f"There is a compile database: --build {shlex.quote(found)} runs its compilers.")


def find_docs_or_offer_build() -> list[str]:
    try:
        return find_docs()
    except UserError as error:
        raise UserError(f"{error}\n{build_offer(['.'])}".rstrip()) from error
