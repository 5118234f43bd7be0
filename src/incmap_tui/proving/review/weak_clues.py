"""The clues that need no heed, because the code only hands a pointer or a reference on."""

import re

from incmap_tui.c_text.mentions import Mention
from incmap_tui.c_text.standard_owners import is_of_cxx
from incmap_tui.c_text.system_headers import is_external, is_library
from incmap_tui.proving.review.clues import Clue
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.use_judge import Knowledge

DERIVED = re.compile(r"\b(?:class|struct)\s[\w\s]+:(?!:)")
_OF_BASE_STREAMS = ("<ios>", "<ostream>", "<streambuf>")
_CLASS_TEMPLATE = re.compile(r"\btemplate\s*<[^;{}]*>\s*(?:class|struct)\b[^;{}]*\{")


class WeakClues:
    def __init__(self, known: Knowledge, losses: LostHeaders) -> None:
        self._graph, self._owners, self._losses = known.graph, known.owners, losses

    def _may_look_inside(self, node: str, function: str) -> bool:
        """Tell whether a node's function is a template or a macro, which may need the class."""
        if is_external(node):
            return is_of_cxx(node) or is_library(node)
        text, declared = self._graph.text_of(node).text, self._owners.declared(node)
        if function in declared.macros:
            return True
        if function in declared.members and _CLASS_TEMPLATE.search(text):
            return True
        head = rf"\btemplate\b[^;{{}}]*\b{function}\s*\(|\b{function}\s*\([^)]*\bauto\b"
        return re.search(head, text) is not None

    def _is_plain_function(self, path: str, name: str) -> bool:
        nodes = self._losses.near(path).with_name(name)
        return bool(nodes) and not any(self._may_look_inside(node, name) for node in nodes)

    def _may_be_derived(self, clue: Clue) -> bool:
        if is_external(clue.header):
            is_stream = is_of_cxx(clue.header) and clue.header not in _OF_BASE_STREAMS
            return is_stream or is_library(clue.header)
        return DERIVED.search(self._graph.text_of(clue.node).text) is not None

    def is_weak(self, clue: Clue, path: str, mention: Mention) -> bool:
        if not clue.declared_in or clue.is_extension or mention.is_hidden:
            return False
        if self._may_be_derived(clue):
            return False  # passing a pointer on may convert it to its base class
        typed = self._owners.uses_of(path).typed
        if not typed.only_passes_on(mention.name, self._owners.uses_of(clue.declared_in).typed):
            return False
        takers = typed.takers.get(mention.name, ())
        return all(self._is_plain_function(path, name) for name in takers)
