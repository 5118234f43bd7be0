"""Every include of the checkout on every branch, whether or not a build reads it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from incmap_tui.c_text.branches import conditions_of
from incmap_tui.c_text.directives import Directive, Form, in_every_branch
from incmap_tui.c_text.system_headers import is_external, is_in_table, is_library
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import (
    TEMPLATE_SUFFIXES,
    is_c_family,
    is_header,
    is_source,
    without_template_suffix,
)
from incmap_tui.model.reachable import reachable
from incmap_tui.proving.edits import UNEDITED, Cut, Edits, FileText
from incmap_tui.proving.review.links import EarlyTests, IncludeLink
from incmap_tui.proving.review.macro_index import MacroIndex
from incmap_tui.proving.review.project import ReviewedProject
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.sources.scan.build_files.listing import find_build_files
from incmap_tui.sources.scan.build_files.texts import BuildFiles, read_build_files
from incmap_tui.sources.scan.forced_files import UNNAMED, find_forced_files
from incmap_tui.sources.scan.printed_includes import PrintedIncludes
from incmap_tui.sources.scan.reading import PLACEHOLDER
from incmap_tui.sources.scan.resolving import (
    Ambiguity,
    IncludeResolver,
    Outside,
    in_product,
    paths_of,
)
from incmap_tui.sources.scan.search_paths.examples import examples_serving
from incmap_tui.sources.scan.templates import Templates, find_configured
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.files import file_state

_OTHER_SOURCES = (".rc", ".y", ".yy", ".ypp", ".l", ".ll", ".re", ".rl", ".gperf")
# A pattern that begins with letters is found far sooner than one that begins with `\b`.
_TAG = re.compile(r"(?:struct(?<!\w.{6})|union(?<!\w.{5})|class(?<!\w.{5}))\s+(\w+)")
_SETTING_IN_A_TEMPLATE = re.compile(r"#\s*(?:cmakedefine|mesondefine|undef)")


def _gets_code(template: str) -> bool:
    """Tell whether a build adds lines to a template: it has a gap for them, or no other gap."""
    if any(PLACEHOLDER.fullmatch(line.strip()) for line in template.split("\n")):
        return True
    return not (PLACEHOLDER.search(template) or _SETTING_IN_A_TEMPLATE.search(template))


class TextGraph:
    """Where a build has shown what an include means, that counts. The scan's rules do the rest."""

    def __init__(self, project: ReviewedProject) -> None:
        self.project = project
        self.unreadable: set[str] = set()  # the files that were asked for, and count as empty
        self._texts = cache(self._read)
        self._written_links = cache(self._find_written_links)
        self._links = cache(self._find_links)
        self.above = cache(lambda path: frozenset(self.leading_to(path)))
        self._from_top = cache(lambda path: os.path.relpath(path, project.top))
        self.sure_targets = cache(self._find_sure_targets)

    @cached_property
    def _tree(self) -> Tree:
        return self.project.tree()

    @cached_property
    def _resolver(self) -> IncludeResolver:
        index, folders = TreeIndex(self._tree), tuple(self.project.search_folders)
        templates = Templates(index, find_configured(index, self._build_files))
        settings = self.project.settings._replace(include_folders=folders)
        return IncludeResolver(self._tree, settings, templates)

    @cached_property
    def _files(self) -> list[str]:
        """List the files that may have includes, and the templates that a build makes such from."""
        listed = [
            path
            for path in self._tree.states
            if is_c_family(without_template_suffix(path)) or path.endswith(_OTHER_SOURCES)
        ]
        listed += (template for _, template in self._resolver.templates.configured)
        return sorted({*map(self._tree.full_path, listed), *self.project.compiled})

    @cached_property
    def includers(self) -> dict[str, set[str]]:
        """Map every node to the files that include it, before any edit."""
        files = list(self._files)
        includers: dict[str, set[str]] = {path: set() for path in files}
        for path in files:
            for link in self._written_links(path, UNEDITED):
                if link.target not in includers and not is_external(link.target):
                    files.append(link.target)
                includers.setdefault(link.target, set()).add(path)
        return includers

    @cached_property
    def with_conditional_includes(self) -> set[str]:
        paths = self.includers
        return {path for path in paths if any(link.conditions for link in self.links_of(path))}

    @cached_property
    def tags(self) -> set[str]:
        """Return each X of a `struct X`, which code can write without the header that defines X."""
        return {tag for path in self._files for tag in _TAG.findall(self.text_of(path).text)}

    def states_of_uncompiled(self) -> list[str]:
        """Describe the files that no build reads, in words that change with any edit."""
        paths = (path for path in self._files if path not in self.project.compiled)
        return [f"{path} {file_state(path)}" for path in paths]

    def name_of(self, node: str) -> str:
        return node if is_external(node) else self.project.id_of(node)

    def _read(self, path: str, edits: Edits) -> FileText:
        try:
            text = self.project.text_of(path)
        except InputError:
            self.unreadable.add(path)
            return FileText(b"")
        return FileText(text.edited(edits, keep_numbers=False)) if edits else text

    def text_of(self, path: str, edits: Edits = UNEDITED) -> FileText:
        """Return a file's text after some edits, which must all be to this file."""
        return self._texts(path, edits)

    def links_of(self, path: str, edits: Edits = UNEDITED) -> list[IncludeLink]:
        """List a node's includes after some edits, which must all be to this file."""
        return self._links(path, edits)

    def _find_sure_targets(self, path: str, edits: Edits, as_built: bool) -> list[str]:
        """List what a node includes on every platform, or else in some build."""
        links = (link for link in self.links_of(path, edits) if link.is_certain)
        return list({k.target for k in links if not k.conditions or (as_built and k.is_taken)})

    def links_cut(self, cut: Cut) -> list[IncludeLink]:
        lines = {directive.line for directive in cut.directives}
        links = self.links_of(cut.includer)
        return [link for link in links if link.directive and link.directive.line in lines]

    def resolve(self, includer: str, spelling: str) -> list[str]:
        """List the nodes that a spelling, with its quotes or brackets, may mean."""
        if taken := self.project.taken[includer].get(spelling):
            return [taken]
        name, is_quoted = spelling[1:-1], spelling.startswith('"')
        if is_quoted and self.project.compiled:
            beside = os.path.realpath(os.path.join(os.path.dirname(includer), name))
            if beside in self.project.compiled:
                return [beside]
        if found := self._in_tree(includer, name, is_quoted):
            return found
        if taken := self._taken_elsewhere.get(spelling):
            return [taken]
        if not is_library(f"<{name}>"):
            return [f"<{name}>"]
        if is_quoted and "/" in name and includer.endswith("/" + name):
            return [includer]
        if made_from := self._resolver.templates_of(self._from_top(includer), name):
            return list(map(self._tree.full_path, made_from))
        templates = (self._in_tree(includer, name + end, is_quoted) for end in TEMPLATE_SUFFIXES)
        return next(filter(None, templates), [f"<{name}>"])

    def _in_tree(self, includer: str, name: str, is_quoted: bool) -> list[str]:
        inside = self._from_top(includer)
        anywhere = self._resolver.look_up(inside, name, is_quoted)
        found = in_product(anywhere)
        paths = paths_of(found)
        may_be_outside = isinstance(found, Ambiguity) and found.outside != Outside.NEVER
        if may_be_outside and is_in_table(f"<{name}>") and not is_quoted:
            return []
        if isinstance(anywhere, Ambiguity):
            may_be_outside = may_be_outside or not paths
            paths += [anywhere.fits[folder] for folder in examples_serving(inside, anywhere)]
        nodes = [self._tree.full_path(self._resolver.index.files[path]) for path in paths]
        if nodes and may_be_outside:
            nodes.insert(0, f"<{name}>")
        return list(dict.fromkeys(nodes))

    @cached_property
    def _taken_elsewhere(self) -> dict[str, str]:
        """Map spellings to where they led in any file, to find headers that a build generates."""
        taken = self.project.taken.values()
        return {spelling: node for nodes in taken for spelling, node in nodes.items()}

    @cached_property
    def _by_lower_case_name(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for path in (*map(self._tree.full_path, self._tree.states), *self.project.compiled):
            found[os.path.basename(path).lower()].add(path)
        return found

    def could_mean(self, includer: str, directive: Directive, folders: Iterable[str]) -> set[str]:
        """Return every file that an include could mean under flags that no build has shown."""
        name = directive.spelling.replace("\\", "/")
        beside = os.path.join(os.path.dirname(includer), name)
        if directive.quoted and directive.form == Form.INCLUDE and os.path.isfile(beside):
            return {os.path.realpath(beside)}
        ending = "/" + spelled_ending(name).lower()  # code for Windows may use any case
        namesakes = self._by_lower_case_name.get(os.path.basename(ending), ())
        paths = [path for path in namesakes if path.lower().endswith(ending)]
        paths += filter(os.path.isfile, (os.path.join(folder, name) for folder in folders))
        return {os.path.realpath(path) for path in paths if not path.startswith("/usr/include/")}

    def _targets_of(self, path: str, directive: Directive) -> list[str]:
        if directive.form != Form.MACRO:
            return self.resolve(path, directive.written)
        written = {each.written for each in self.text_of(path).directives}
        nodes = [n for spelling, n in self.project.taken[path].items() if spelling not in written]
        for spelling in sorted(self.macros.spellings.get(directive.spelling, ())):
            nodes += self.resolve(path, spelling)
        return list(dict.fromkeys(nodes))

    @cached_property
    def macros(self) -> MacroIndex:
        return MacroIndex({path: self.text_of(path).text for path in self._files})

    @cached_property
    def _open_files(self) -> list[str]:
        """List the files that may include any header, by a macro that a flag or a call defines.

        A header's `#ifdef USER_H` round such a line is a hook for its users, and does not count.
        """
        return [
            path
            for path in self._files
            for directive in self.text_of(path).directives
            if directive.form == Form.MACRO and directive.spelling not in self.macros.spellings
            if not (is_header(path) and directive.conditional)
        ]

    def is_plainly_read(self, path: str) -> bool:
        """Tell whether a file is compiled where it lies, and its text shows what it includes."""
        is_open = path in self._open_files and path not in self.project.compiled
        return is_c_family(path) and not is_open

    @cached_property
    def _build_files(self) -> BuildFiles:
        return read_build_files(self._tree, find_build_files(self._tree))

    @cached_property
    def read_by_unmade_files(self) -> set[str]:
        """Return the headers that are read by files which only a build would write."""
        printed = PrintedIncludes(self._tree, self._resolver.index, self._build_files)
        known = set(map(self._from_top, self._files))
        headers = list(map(self._tree.full_path, printed.headers(known)))
        templates = (path for path in self._files if path.endswith(TEMPLATE_SUFFIXES))
        headers += (path for path in templates if _gets_code(self.text_of(path).text))
        return reachable(headers, lambda path: {link.target for link in self.links_of(path)})

    @cached_property
    def _may_be_forced(self) -> list[tuple[str, str]]:
        """List the files that a flag may force in, each with the folder that gets it."""
        tree, given = self._tree, self.project.settings.forced
        found = find_forced_files(tree, self._resolver.index, self._build_files, given)
        pairs = [*found.given, *((path, each.part) for path, each in found.possible.items())]
        return [
            (path and tree.full_path(path), os.path.join(tree.top, part)) for path, part in pairs
        ]

    @cached_property
    def _may_get_any_header(self) -> set[str]:
        """Return the open files, and the source files that a flag may give an unknown header."""
        parts = tuple(part for header, part in self._may_be_forced if header == UNNAMED)
        sources = (path for path in self._files if path.startswith(parts) and is_source(path))
        return {*self._open_files, *(path for path in sources if path not in self.project.compiled)}

    def _find_written_links(self, path: str, edits: Edits) -> list[IncludeLink]:
        if is_external(path):
            return []
        directives = self.text_of(path, edits).directives
        unconditional, links = in_every_branch(directives), []
        for directive in directives:
            nodes = self._targets_of(path, directive)
            conditions = conditions_of(directive.branch)
            if directive.spelling in unconditional:
                conditions = ()
            is_taken = directive.written in self.project.taken[path] or not conditions
            is_taken = is_taken or directive.form == Form.MACRO
            for node in nodes:
                links.append(IncludeLink(node, conditions, len(nodes) == 1, is_taken, directive))
        for node in sorted(self.project.forced[path]):
            links.append(IncludeLink(node, (), is_certain=True, is_taken=True, directive=None))
        for node, part in self._may_be_forced if is_source(path) else ():
            is_known = node == UNNAMED or node in self.project.forced[path]
            if f"{path}/".startswith(part) and not is_known:
                links.append(IncludeLink(node, (), is_certain=False, is_taken=True, directive=None))
        return links

    def _find_links(self, path: str, edits: Edits) -> list[IncludeLink]:
        tests = EarlyTests(self.macros, lambda own: self._written_links(own, UNEDITED), self.above)
        return tests.marked(path, self._written_links(path, edits))

    def is_read_as_c(self, path: str) -> bool:
        return any(each.endswith(".c") for each in self.leading_to(path))

    def leading_to(self, path: str) -> list[str]:
        """List a file and all that may include it, the nearest first."""
        found, seen = [path], {path}
        for node in found:
            fresh = self.includers.get(node, set()) - seen
            if node == path and is_header(path):
                fresh |= self._may_get_any_header - seen
            seen |= fresh
            found += sorted(fresh)
        return found
