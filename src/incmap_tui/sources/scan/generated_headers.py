"""The headers that a build writes, and whose writers print an include of the project's files."""

import re
from functools import cache

from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.text import base_name
from incmap_tui.sources.scan.build_files import BuildFiles, HeaderRule
from incmap_tui.sources.scan.resolving import is_system_name
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.files import to_text

_PRINTED_INCLUDE = re.compile(r"""#[ \t]*include[ \t]*\\?["<]([\w./+-]+)""")
_FILE_NAME = re.compile(r"\w[\w.+-]*\.\w+")
_MOST_NAMESAKES = 4  # a script's name that more files have says nothing


class GeneratedHeaders:
    def __init__(self, tree: Tree, index: TreeIndex, builds: BuildFiles) -> None:
        self._tree, self._index = tree, index
        self.probed: set[str] = set()  # the full paths of the scripts that were read
        self._text_of = cache(self._read)
        self.doubts: dict[str, str] = {}  # by the last part of the header's name
        for name, rules in builds.rules_by_header().items():
            if doubt := self._find_doubt(name, rules):
                self.doubts[name] = doubt

    def _read(self, path: str) -> str:
        self.probed.add(self._tree.full_path(path))
        return "".join(to_text(data) for _, data in self._tree.readable([path]))

    def _texts_behind(self, rule: HeaderRule) -> list[str]:
        """Return a rule's own text, and those of the scripts and grammars that it names."""
        texts = [rule.text]
        for name in sorted(set(_FILE_NAME.findall(rule.text))):
            fits = () if is_c_family(name) else self._index.ending_in(name).values()
            if len(fits) <= _MOST_NAMESAKES:
                texts += (self._text_of(self._index.files[path]) for path in fits)
        return texts

    def _find_doubt(self, header: str, rules: list[HeaderRule]) -> str:
        """Say what a header that is not in the tree may include of it, or return ""."""
        for rule in rules:
            for name in _PRINTED_INCLUDE.findall("\n".join(self._texts_behind(rule))):
                fits = () if is_system_name(name) else self._index.ending_in(name).values()
                if path := next(iter(fits), ""):
                    making = f"{rule.build_file}:{rule.line} may make {header}"
                    return f"{making}, with an include of {path}. Give --build"
        return ""

    def doubt_about(self, spelling: str) -> str:
        return self.doubts.get(base_name(spelling), "")
