"""What a header can have in place of an include: `class X;`, <iosfwd>, or a smaller header."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from incmap_tui.c_text.declared import ClassName
from incmap_tui.c_text.lines import lines_of
from incmap_tui.c_text.mentions import Usage
from incmap_tui.c_text.standard_owners import IOSFWD
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits
from incmap_tui.proving.review.moves import Mover
from incmap_tui.proving.review.needs import NeedFinder
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.proving.review.placing import Placer
from incmap_tui.proving.review.use_judge import Knowledge, Need
from incmap_tui.proving.review.weak_clues import DERIVED

DECLARATION = re.compile(r"(\s*)(?:class|struct|union) (\w+);")
_NAMESPACE_BY_MACRO = re.compile(r"^\s*\w*(?:BEGIN\w*_NAMESPACE|NAMESPACE\w*_BEGIN)\w*", re.M)
_OPENS_SOMETHING = re.compile(r"(?i).*(?:namespace|begin|open|start|\bns|_ns)")
_STARTING_MACRO = re.compile(r"^[ \t]*(_*[A-Z][A-Z\d_]{2,})\b", re.M)
_FORWARD_HEADER = re.compile(r"(?i)(?:fwd|forward)[^/]*$")
_NAMED_END = re.compile(r"^\}( +// namespace) \w", re.M)
_OPENS_AT_ITS_END = re.compile(r".*\{\s*(?://.*)?$")


class Replacer:
    def __init__(
        self, known: Knowledge, off_limits: OffLimits, placer: Placer, mover: Mover
    ) -> None:
        self._graph, self._owners, self._routes = known.graph, known.owners, known.routes
        self._off_limits, self._placer, self._mover = off_limits, placer, mover
        self._may_hide_namespace = cache(self._find_may_hide_namespace)
        self._may_need_its_bases = cache(self._find_may_need_its_bases)
        self._files_defining = cache(self._find_files_defining)
        self._has_forward_header = cache(self._find_has_forward_header)

    def _text(self, path: str) -> str:
        return self._graph.text_of(path).text

    def _find_files_defining(self, name: str) -> list[str]:
        # This spares reading the class's users.
        head = re.compile(rf"{re.escape(name)}\b[\w\s]*(?:\{{|:(?!:)|/)")
        naming = (path for path in self._graph.project.files if name in self._text(path))
        paths = [path for path in naming if head.search(self._text(path))]
        return [path for path in paths if name in self._owners.declared(path).classes]

    def _find_has_forward_header(self, name: str) -> bool:
        """Tell whether the project keeps a header such as `fwd.h` to declare this class."""
        for path in filter(is_header, self._graph.includers):
            if is_external(path) or name not in self._text(path):
                continue
            declared = self._owners.declared(path)
            only_declares = declared.names <= declared.macros
            if name in declared.forward and (only_declares or _FORWARD_HEADER.search(path)):
                return True
        return False

    def _class_for(self, need: Need) -> ClassName | None:
        """Find the class to declare for a need. Only the project's own plain classes will do."""
        project, name = self._graph.project, need.mention.name
        if is_external(need.header):
            return None
        if self._has_forward_header(name):
            return None
        paths = [need.header]
        if name not in self._owners.declared(need.header).names:  # it only declares it too
            paths = self._files_defining(name)
        if (
            len(paths) != 1
            or name in self._graph.macros.bodies
            or self._may_hide_namespace(paths[0])
        ):
            return None
        if project.why_not_editable(paths[0]) or self._off_limits.why_vendored(paths[0]):
            return None
        found = self._owners.declared(paths[0]).classes.get(name)
        if found and found.key != "class" and self._is_alias_in_c(need.path, name):
            return None
        if self._may_need_its_bases(need.path, name, paths[0]):
            return None
        return None if found and found.namespaces[:1] == ("std",) else found

    def _find_may_hide_namespace(self, path: str) -> bool:
        """Tell whether a macro, the project's or a library's, may open a namespace in a file."""
        if _NAMESPACE_BY_MACRO.search(self._text(path)):
            return True
        macros = set(_STARTING_MACRO.findall(self._text(path)))
        declared, known = self._owners.declared(path), self._graph.macros.bodies
        unknown = macros - known.keys() - declared.names - declared.members
        is_named_so = any(map(_OPENS_SOMETHING.match, unknown))
        return is_named_so or "namespace" in self._graph.macros.words_behind(macros)

    def _find_may_need_its_bases(self, path: str, name: str, definer: str) -> bool:
        """Tell whether a file casts to a derived class, or may return it from an override."""
        if not re.search(rf"\b{name}\s*(?:final\s*)?:(?!:)", self._text(definer)):
            return False
        text, pointer = self._text(path), rf"\b{name}\s*(?:const\s*)?[*&]\s*"
        if re.search(rf"static_cast\s*<[\w\s:]*{pointer}>", text):
            return True
        return bool(DERIVED.search(text) and re.search(rf"{pointer}\w+\s*\(", text))

    def _is_alias_in_c(self, path: str, name: str) -> bool:
        """Tell whether C reads a bare `X` here, which `struct X;` would not declare."""
        is_bare = re.search(rf"(?<!struct )(?<!union )\b{name}\b\s*[*\w]", self._text(path))
        return bool(is_bare) and self._graph.is_read_as_c(path)

    def _declaration(self, path: str, found: ClassName, before: int) -> Edit:
        """Add `class X;` among the file's declarations, in its namespace if the file opens that."""
        lines, text = lines_of(self._text(path)), f"{found.key} {found.name};\n"
        line, unopened = self._placer.after_includes(path, before), found.namespaces
        for depth in range(1, len(found.namespaces) + 1):
            opening = self._owners.declared(path).namespace_lines.get(
                found.namespaces[:depth], before
            )
            if opening < before and _OPENS_AT_ITS_END.match(lines[opening - 1]):
                line, unopened = opening + 1, found.namespaces[depth:]
        if unopened:
            start = " ".join(f"namespace {name} {{" for name in unopened)
            habit = _NAMED_END.search(self._text(path))
            comment = f"{habit[1]} {'::'.join(unopened)}" if habit else ""
            text = f"{start}\n{text}{'}' * len(unopened)}{comment}\n"
        while line < before and not lines[line - 1].strip():
            line += 1
        while not text.startswith("namespace") and (peer := DECLARATION.match(lines[line - 1])):
            text = peer[1] + text.lstrip()
            if peer[2] > found.name or line == before:
                break
            line += 1
        return Edit(path, line, added=text)

    def _with_declarations(self, cut: Cut, needs: list[Need], enough: tuple[Usage, ...]) -> Edits:
        """Meet the needs with declarations and smaller headers, or return no edit if that fails.

        `enough` are the usages for which a declaration will do.
        """
        path = cut.includer
        declarations: set[Edit] = set()
        remaining: list[Need] = []
        uses = self._owners.uses_of(path)
        for _, group in groupby(sorted(needs, key=lambda n: n.header), key=lambda n: n.header):
            own = list(group)
            usages = {m.usage for need in own for m in uses.by_name[need.mention.name]}
            classes = {need.mention.name: self._class_for(need) for need in own}
            is_stream = all(self._owners.owns(IOSFWD, need.mention, uses) for need in own)
            if is_stream and usages == {Usage.POINTER} and enough:
                remaining += [need._replace(header=IOSFWD, is_doubt=False) for need in own]
            elif usages.issubset(enough) and all(classes.values()):
                for found in filter(None, classes.values()):
                    first = min(uses.lines[mention] for mention in uses.by_name[found.name])
                    declarations.add(self._declaration(path, found, first))
            else:
                remaining += own
        includes = self._mover.additions_for_needs(cut, remaining)
        is_met = includes or not remaining
        is_smaller = all(need.header != self._routes.target_of(cut) for need in remaining)
        return includes | declarations if is_met and is_smaller else UNEDITED

    def replacements(self, cut: Cut, finder: NeedFinder) -> Iterator[Edits]:
        """Yield the ways to replace the include, the one that saves most first."""
        uses, needs = self._owners.uses_of(cut.includer), finder.of_file(cut.includer)
        needs += [n for n in finder.direct() if self._owners.owns(n.header, n.mention, uses)]
        # A caller needs the whole of what is passed by value, and may never name it.
        enough: tuple[Usage, ...] = (Usage.POINTER,)
        compiled = self._graph.project.compiled
        if all(path in compiled for path in self._graph.leading_to(cut.includer)):
            enough = (Usage.POINTER, Usage.BY_VALUE)
        if self._routes.conditions_of_cut(cut):  # a declaration would stand outside the `#if`
            enough = ()
        found = (self._with_declarations(cut, needs, each) for each in (enough, ()))
        for added in dict.fromkeys(filter(None, found)):
            yield cut.edits | added
