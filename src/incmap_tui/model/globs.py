"""Globs, as every option takes them."""

import fnmatch
import re
from collections.abc import Callable, Iterable


def has_wildcard(text: str) -> bool:
    return any(sign in text for sign in "*?[")


def _forms(glob: str) -> set[str]:
    whole = glob.removeprefix("./") + ("*" if glob.endswith("/") else "")
    spellings = {whole, whole.replace("**/", "")}
    if whole.startswith("/"):  # docs can show absolute paths, so the slash may be part of one
        return spellings | {spelling[1:] for spelling in spellings}
    return spellings | {"*/" + spelling for spelling in spellings}


def glob_matcher(globs: Iterable[str]) -> Callable[[str], object]:
    """A glob fits a whole path or any ending of it that starts at a folder; `*` crosses folders.

    A glob that starts with `/` fits only a whole path.
    """
    forms = {form for glob in globs for form in _forms(glob)}
    return re.compile("|".join(map(fnmatch.translate, sorted(forms)))).match
