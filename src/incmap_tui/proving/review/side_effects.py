"""The headers that act just by being read, and the order in which a file must go on reading them.

`config.h` sets up the headers after it, and so does <sys/types.h> on the BSDs. No name shows that.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, exclude_each_other, together
from incmap_tui.c_text.declared import declared_in
from incmap_tui.c_text.directives import all_directives
from incmap_tui.c_text.effects import effect_of, is_setting, macro_of, system_setting_in
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_headers import ISO_HEADERS
from incmap_tui.c_text.system_headers import is_external, is_in_table, is_library
from incmap_tui.c_text.tokens import stretches_of
from incmap_tui.model.file_types import is_header
from incmap_tui.model.reachable import reachable
from incmap_tui.proving.edits import UNEDITED, Cut, Edits
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.late_headers import LateHeaders
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.proving.review.public_headers import PublicHeaders
from incmap_tui.proving.review.text_graph import TextGraph

_SET_IN_ANY_FORM = re.compile(r"#\s*(?:(?:cmake|meson)?define(?:01)?|undef)\s+(\w+)")
_ACTING_EXTERNAL = re.compile(r"<(?:pshpack\d+|poppack|initguid|targetver|sdkddkver)\.h>", re.I)
_ASKS_FOR_BODIES = re.compile(r"\w+_(?:IMPL|IMPLEMENTATION|MAIN)")
_TEST_LIBRARY = re.compile(r"<(?:gtest|gmock|benchmark|doctest|catch|unity)\b")
_NAMED_AS_ACTING = re.compile(
    r"(?i)(?!\w*DECLARE)\w*(?:TEST|BENCHMARK|DEFINE|FLAG|MAIN|IMPLEMENT|INSTANTIATE|INIT|MODULE)"
)
_PASTE = re.compile(r"\s*##\s*")
_MOST_VISITS = 4  # of one file, each under other conditions


class _Read(NamedTuple):
    """One step of a compiler's way through the includes."""

    node: str
    conditions: Conditions


def _is_of_platform(node: str) -> bool:
    return is_external(node) and node[1:-1] not in ISO_HEADERS and not is_library(node)


def _reading_order(graph: EditedGraph, root: str) -> list[_Read]:
    """List what a file reads on any branch, in a compiler's order."""
    order, waiting = [], [_Read(root, ())]
    visits: dict[str, list[set[object]]] = defaultdict(list)
    while waiting:
        node, conditions = read = waiting.pop()
        earlier = visits[node]
        if any(each.issubset(conditions) for each in earlier):
            continue
        earlier.append(set(conditions))
        order.append(read)
        if len(earlier) <= _MOST_VISITS:
            for link in reversed(graph.links_in_order(node)):
                if not exclude_each_other(conditions, link.conditions):
                    waiting.append(_Read(link.target, together(conditions, link.conditions)))
    return order


def _first_too_early(
    wanted: _Read, ahead: set[str], after: list[_Read], depends: Callable[[str], bool]
) -> str | None:
    """Find a node that used to follow the wanted header, and is now read without it.

    Return None if the header comes in time, and "" if it never comes and nothing follows it.
    """
    partly: list[Conditions] = []
    for node, conditions in after:
        if node == wanted.node:
            if set(conditions).issubset(wanted.conditions):
                return None
            partly.append(conditions)
        elif node not in ahead and depends(node):
            holding = {*conditions, *wanted.conditions}
            is_prepared = any(holding.issuperset(each) for each in partly)
            if not (is_prepared or exclude_each_other(conditions, wanted.conditions)):
                return node
    return ""


class SideEffects:
    def __init__(
        self, graph: TextGraph, owners: Owners, off_limits: OffLimits, public: PublicHeaders
    ) -> None:
        self._graph, self._owners = graph, owners
        self._off_limits, self._public = off_limits, public
        self._unedited = EditedGraph(graph, UNEDITED)
        self._late_headers = LateHeaders(graph, owners, self._unedited)
        self._order_before = cache(lambda root: _reading_order(self._unedited, root))
        self._effect_of = cache(self._find_effect)
        self._makes_code = cache(self._find_makes_code)
        self._setting_of = cache(self._find_setting)
        self._set_for_includes = cache(self._find_set_for_includes)
        self._leaned_on = cache(self._find_leaned_on)
        self.may_set_up = cache(self._may_set_up)

    def _is_configuration(self, node: str) -> bool:
        """Tell whether a node may hold settings. A `port_config.h` of `HAVE_` macros has none."""
        if not self._off_limits.is_configuration(node):
            return False
        if is_external(node):
            return True
        text, declared = self._graph.text_of(node).text, self._owners.declared(node)
        guards = {directive.guard for directive in all_directives(text)}
        macros = set(_SET_IN_ANY_FORM.findall(text)) - guards
        if not macros:
            return not declared.classes  # else it is about the program's settings at run time
        return node.endswith("/config.h") or not all("HAVE_" in macro for macro in macros)

    def _find_effect(self, node: str) -> str:
        if self._off_limits.is_lifted(node):
            return ""
        if self._is_configuration(node):
            return "is a configuration header"
        if is_external(node):
            return "sets up what follows" if _ACTING_EXTERNAL.fullmatch(node) else ""
        text, declared = self._graph.text_of(node).text, self._owners.declared(node)
        is_c = not declared.is_cxx and self._graph.is_read_as_c(node)
        acting = filter(self._makes_code, sorted(declared.called_macros))
        return effect_of(text, is_c=is_c) or next((f"calls {macro}" for macro in acting), "")

    def _find_makes_code(self, macro: str) -> bool:
        """Tell whether a macro, called outside any function, may define an object or a function."""
        bodies = self._graph.macros.bodies

        def called_by(name: str) -> set[str]:
            found = (declared_in(stretches_of(body)) for body in bodies.get(name, ()))
            return set[str]().union(*(declared.called_macros for declared in found))

        for name in reachable([macro], called_by):
            if "REGIST" in name.upper() or (name not in bodies and _NAMED_AS_ACTING.match(name)):
                return True
            if any(effect_of(_PASTE.sub("", body) + "\n;") for body in bodies.get(name, ())):
                return True
        return False

    def _find_setting(self, node: str) -> str:
        if is_external(node) or self._off_limits.is_lifted(node):
            return ""
        return system_setting_in(self._graph.text_of(node).text)

    def _find_set_for_includes(self, path: str) -> set[str]:
        """Return the macros that a file sets above one of its includes."""
        text = self._graph.text_of(path)
        last_include = max((directive.line for directive in text.directives), default=0)
        settings = filter(is_setting, all_directives(text.text))
        return {macro_of(each) for each in settings if each.line < last_include}

    def _find_leaned_on(self, header: str) -> set[str]:
        """Return the names that a header, or one below it, expects its includer to have read."""
        owners, paths = self._owners, self._unedited.files_in(self._unedited.possibly_read(header))
        all_mentions = (each for path in paths for each in owners.uses_of(path).by_name.values())
        names = {each[0].name for each in all_mentions if any(m.is_free for m in each)}
        return names.difference(*map(owners.names_of, paths))

    def _may_set_up(self, node: str, header: str) -> bool:
        """Tell whether a header may read differently once this node has been included."""
        graph = self._unedited
        read, own = graph.possibly_read(node), graph.possibly_read(header)
        if any(self._effect_of(each) or self._setting_of(each) for each in graph.nodes_in(read)):
            return True
        leaned_on, others = self._leaned_on(header), graph.files_in(read & ~own)
        if leaned_on and any(leaned_on & self._owners.declared(path).names for path in others):
            return True
        macros = set[str]().union(*map(self._set_for_includes, others))
        if any(macro.startswith("_") for macro in macros):
            return True
        if macros and any(map(is_library, graph.nodes_in(own))):
            return True
        uses = map(self._owners.uses_of, graph.files_in(own))
        return any(not macros.isdisjoint(each.all_by_name) for each in uses)

    def _may_lean_on_platform(self, node: str) -> bool:
        """Tell whether a header may expect <sys/types.h> or its like, as many of the BSDs' do."""
        if self._owners.is_unknown(node):
            return node.endswith(".h>") and not _TEST_LIBRARY.match(node)
        return _is_of_platform(node) and (node.startswith("<net") or not is_in_table(node))

    def _why_asked_for(self, cut: Cut, name: str) -> str:
        """Object to cutting a library's header below a macro such as `STB_IMAGE_IMPLEMENTATION`."""
        for directive in all_directives(self._graph.text_of(cut.includer).text):
            is_above = directive.word == "define" and directive.line < cut.directives[-1].line
            if (
                is_above
                and is_setting(directive)
                and _ASKS_FOR_BODIES.fullmatch(macro_of(directive))
            ):
                return f"{macro_of(directive)} may ask {name} for its code"
        return ""

    def _why_missed(
        self, root: str, read: _Read, ahead: set[str], after: list[_Read], edited: EditedGraph
    ) -> str:
        """Say how a file would miss a header that it read after those `ahead`, or return ""."""
        header, name_of = read.node, self._graph.name_of
        effect, setting = self._effect_of(header), self._setting_of(header)
        if not (effect or setting):
            early = _first_too_early(read, ahead, after, self._may_lean_on_platform)
            return f"in {name_of(root)}, {early} may need {header} before it" if early else ""
        bit = edited.bit_of(header)

        def depends(node: str) -> bool:
            return is_external(node) or bool(effect and not edited.possibly_read(node) & bit)

        early = _first_too_early(read, ahead, after, depends)
        if early is None or not (early or effect):
            return ""
        is_late = edited.possibly_read(root) & bit
        harm = f"read {name_of(early)} before" if early and is_late else "lose"
        return (
            f"{name_of(root)} would {harm} {name_of(header)}, which {effect or 'sets ' + setting}"
        )

    def _why_out_of_order(self, root: str, watched: set[str], edited: EditedGraph) -> str:
        after, ahead = _reading_order(edited, root), set[str]()
        for read in self._order_before(root):
            is_watched = read.node in watched
            if is_watched and (reason := self._why_missed(root, read, ahead, after, edited)):
                return reason
            ahead.add(read.node)
        return ""

    def objection(self, cut: Cut, edits: Edits) -> str:
        """Say what the whole patch takes from a file, of the effects that the cut include has."""
        graph, unedited, below = self._graph, self._unedited, 0
        for link in graph.links_cut(cut):
            name = graph.name_of(link.target)
            if effect := self._effect_of(link.target):
                return f"{name} {effect}, so it acts though nothing of it is named"
            if is_library(link.target) and (reason := self._why_asked_for(cut, name)):
                return reason
            below |= unedited.possibly_read(link.target)
        watched = {
            node
            for node in unedited.nodes_in(below)
            if self._effect_of(node) or self._setting_of(node) or _is_of_platform(node)
        }
        edited = EditedGraph(graph, edits)
        for path in graph.leading_to(cut.includer) if watched else ():
            is_root = not is_header(path) or not graph.includers.get(path) or path in self._public
            if is_root and (reason := self._why_out_of_order(path, watched, edited)):
                return reason
        return self._late_headers.objection(cut, edited)
