"""Cuts put to the review, which compiles nothing."""

from incmap_tui.model.progress import no_progress
from incmap_tui.model.settings import Settings
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import UNEDITED, paths_of, within
from incmap_tui.proving.review.reviewer import Review
from incmap_tui.proving.review.tidying import tidy

ONCE = "#pragma once\n"
BIG = ONCE + "struct Big { int size(); int weight; };\nint grow(int);\n#define LIMIT 3\n"


class Case:
    """A project in which only m.cpp is built."""

    def __init__(self, project, files, never=()):
        project.write({"m.cpp": '#include "a.h"\n', "big.h": BIG} | files).compile("m.cpp")
        self.top = project.top
        self.builds = Builds(Settings(builds=(str(project.build),), never=never), no_progress)
        self.review = Review(self.builds, expanded=lambda _: "")

    def cut(self, name, includer="a.h"):
        path = str(self.top / includer)
        includes = self.builds.uses[path][0].file.includes
        return self.builds.cut_of(path, next(i.path for i in includes if i.spelling[1:-1] == name))

    def objection(self, name, includer="a.h", accepted=UNEDITED, moves=False):
        cut = self.cut(name, includer)
        return self.review.check(cut, cut.edits, accepted, moves=moves).objection

    def texts(self, edits):
        edits = tidy(self.builds, edits)
        texts = {path: self.builds.text_of(path) for path in paths_of(edits)}
        return {
            self.builds.id_of(path): text.edited(within(edits, [path]), keep_numbers=False).decode()
            for path, text in texts.items()
        }

    def moved(self, name, includer="a.h"):
        cut = self.cut(name, includer)
        edits, objection, _ = self.review.check(cut, cut.edits, moves=True)
        assert objection == ""
        return self.texts(edits)

    def replaced(self, name):
        return [self.texts(edits)["a.h"] for edits in self.review.replacements(self.cut(name))]
