"""Cuts put to the review, in a project that no compiler has seen."""

import re

from incmap_tui.c_text.branches import choices_of, left_open
from incmap_tui.c_text.evaluating import Macros
from incmap_tui.c_text.system_headers import SystemIncludes, is_external
from incmap_tui.model.settings import Settings
from incmap_tui.proving.edits import UNEDITED, Cut, paths_of, within
from incmap_tui.proving.review.project import ReviewedProject
from incmap_tui.proving.review.reviewer import Review, Rules
from incmap_tui.proving.review.text_graph import TextGraph
from incmap_tui.proving.review.tidying import tidy
from support import write_files

ONCE = "#pragma once\n"
BIG = ONCE + "struct Big { int size(); int weight; };\nint grow(int);\n#define LIMIT 3\n"
_ANCHOR = "void anchor();\n"


class _OnLinux(Macros):
    """Every macro but `__linux__` and `__cplusplus` is undefined."""

    def __init__(self, test_texts):
        words = {word for text in test_texts for word in re.findall(r"[A-Za-z_]\w*", text)}
        super().__init__([*(f"-U{word}" for word in words), "-D__linux__", "-D__cplusplus"])


def _pretend_to_build(project, source):
    """Fills in what a compiler would have read, with the top folder as its search path."""
    graph, read = TextGraph(ReviewedProject(project.top, project.settings)), [source]
    for path in read:
        for link in graph.links_of(path):
            choices = choices_of(link.directive.branch)
            if left_open(choices, _OnLinux(choice.argument for choice in choices)) is not None:
                project.taken[path][link.directive.written] = link.target
                if not is_external(link.target) and link.target not in read:
                    read.append(link.target)
    project.compiled, project.search_folders = set(read), [project.top]


class Case:
    """A project in which only m.cpp counts as built.

    `system` has the texts of this machine's headers. With `anchored`, a header that has only
    includes gets a declaration too, so that it does not merely gather others.
    """

    def __init__(self, top, files, *, system=None, anchored=True, **settings):
        files = {"m.cpp": '#include "a.h"\n', "big.h": BIG} | files
        for name, text in files.items():
            if anchored and name.endswith(("a.h", "b.h")) and ";" not in text:
                files[name] = text + _ANCHOR
        self.top = write_files(top, files)
        self.project = ReviewedProject(str(top), Settings(**settings))
        outside = {node: top.parent / f"system/{node[1:-1]}" for node in system or {}}
        write_files(top.parent / "system", {node[1:-1]: system[node] for node in outside})
        self.project.system = SystemIncludes({node: str(path) for node, path in outside.items()})
        _pretend_to_build(self.project, str(top / "m.cpp"))
        self._graph = TextGraph(self.project)
        self.review = Review(self._graph)

    def cut(self, name, includer="a.h"):
        path = str(self.top / includer)
        links = [link for link in self._graph.links_of(path) if link.directive.spelling == name]
        directives = tuple(link.directive for link in links)
        return Cut(path, links[0].target, directives[0].written, directives)

    def objection(self, name, includer="a.h", accepted=UNEDITED, **rules):
        cut = self.cut(name, includer)
        return self.review.check(cut, cut.edits, accepted, Rules(**rules)).objection

    def texts(self, edits):
        edits, texts = tidy(self.project, edits), {}
        for path in paths_of(edits):
            edited = self.project.text_of(path).edited(within(edits, [path]), keep_numbers=False)
            texts[self.project.id_of(path)] = edited.decode().removesuffix(_ANCHOR)
        return texts

    def moved(self, name, includer="a.h"):
        cut = self.cut(name, includer)
        edits, objection, _ = self.review.check(cut, cut.edits, UNEDITED, Rules(moves=True))
        assert objection == ""
        return self.texts(edits)

    def replaced(self, name):
        forms = self.review.replacements(self.cut(name), UNEDITED, Rules(moves=True))
        return [self.texts(edits)["a.h"] for edits in forms]
