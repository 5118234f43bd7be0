"""The macros of a checkout, on every branch."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from incmap_tui.c_text.directives import TARGET
from incmap_tui.c_text.tokens import words_in
from incmap_tui.model.reachable import reachable

# A compiler or a build defines these, and no header does.
PREDEFINED = re.compile(
    r"_*WIN(?:32|64|DOWS|_?CE|32_WCE)_*|_M(?:SC|SVC)?_\w+|_AIX|_?N?DEBUG|_?UNICODE|_\w+_SOURCE"
    r"|__(?!\w*(?:VERSION|[vV]ersion|_VISIBLE|ENDIAN))\w+|__STDC\w+"
    r"|(?:\w+_)?(?:HAVE|USE|WITH|WITHOUT|ENABLE|DISABLE|CONFIG|BUILD)_\w+|\w+_EXPORTS"
)
_DEFINITION = re.compile(r"\n[ \t]*#[ \t]*define[ \t]+(\w+)(?:\([^)]*\))?[ \t]*((?:.*\\\r?\n)*.*)")


class MacroIndex:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.bodies: dict[str, set[str]] = {}
        self.definers: dict[str, set[str]] = {}
        for path, text in texts.items():
            for macro, body in _DEFINITION.findall("\n" + text):
                self.bodies.setdefault(macro, set()).add(body)
                self.definers.setdefault(macro, set()).add(path)

    @cached_property
    def spellings(self) -> dict[str, set[str]]:
        """Find each `#define IMPL "a.h"`."""
        found = defaultdict(set)
        for macro, bodies in self.bodies.items():
            for target in filter(None, map(TARGET.match, bodies)):
                found[macro].add(target[0])
        return dict(found)

    def words_behind(self, words: Iterable[str]) -> set[str]:
        """Return some words, and all that the macros among them may expand to."""
        return reachable(words, lambda word: words_in(" ".join(self.bodies.get(word, ()))))

    @cached_property
    def _by_word(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for macro, bodies in self.bodies.items():
            for word in words_in(" ".join(bodies)):
                found[word].add(macro)
        return dict(found)

    def using(self, word: str) -> set[str]:
        """Return the macros that have a word in their own definitions."""
        return self._by_word.get(word, set())

    def leading_to(self, macros: Iterable[str]) -> set[str]:
        """Return some macros, and all that may expand to one of them."""
        return reachable(macros, self.using)
