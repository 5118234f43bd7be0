"""Globs, as every option takes them."""

import fnmatch
import re
from collections.abc import Callable, Iterable


def glob_matcher(globs: Iterable[str]) -> Callable[[str], object]:
    """A glob fits a whole path or any ending of it that starts at a folder; `*` crosses folders."""
    whole = [glob.removeprefix("./") + ("*" if glob.endswith("/") else "") for glob in globs]
    forms = {
        lead + form for g in whole for form in (g, g.replace("**/", "")) for lead in ("", "*/")
    }
    return re.compile("|".join(map(fnmatch.translate, sorted(forms)))).match
