"""The includes of the project's files that a build prints into the files that it makes."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache
from itertools import filterfalse

from incmap_tui.model.file_types import is_c_family, is_header
from incmap_tui.model.text import base_name
from incmap_tui.sources.scan.build_files.making import (
    MakingRule,
    ignored_headers,
    rules_by_output,
    written_by,
)
from incmap_tui.sources.scan.build_files.texts import BuildFiles
from incmap_tui.sources.scan.resolving import is_system_name
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.files import to_text

_PRINTED_INCLUDE = re.compile(r"""#[ \t]*include[ \t]*\\?["<]([\w./+-]+)""")
_INCLUDE_OF_A_VARIABLE = re.compile(r"""#[ \t]*include[ \t]*\\?["<]?[\w./-]*[$%{@]""")
_FILE_NAME = re.compile(r"\w[\w.+-]*\.\w+")
_PROGRAM = re.compile(r"/([\w-]+)(?!\S)")
_OF_SHELL_SCRIPTS, _OF_FILTERS = (".sh", ".sh.in"), (".awk", ".sed", ".pl", ".py")
_SCRIPT = re.compile(r"(?<![\w-])[\w-]++\.sh\b")
_WRITTEN = re.compile(r"""> *"?([\w./${}-]+)""")
_MOST_NAMESAKES = 4  # a script's name that more files have says nothing


class PrintedIncludes:
    def __init__(self, tree: Tree, index: TreeIndex, builds: BuildFiles) -> None:
        self._tree, self._index, self._builds = tree, index, builds
        self.probed: set[str] = set()  # the full paths of the scripts that were read
        self._text_of = cache(self._read)
        self._rules = self._scripts_by_output() | rules_by_output(builds)

    def _read(self, path: str) -> str:
        self.probed.add(self._tree.full_path(path))
        return "".join(to_text(data) for _, data in self._tree.readable([path]))

    def _scripts_by_output(self) -> dict[str, list[MakingRule]]:
        """Find the scripts of the build that write to a header which git ignores."""
        names = {base_name(path) for path in ignored_headers(self._builds)}
        found = defaultdict(list)
        for build_file, text in self._builds.texts.items() if names else ():
            for script in _SCRIPT.finditer(text):
                rule = MakingRule(build_file, 0, script[0])
                written = _WRITTEN.findall("\n".join(self._texts_behind(rule, ())))
                for name in sorted(names.intersection(map(base_name, written))):
                    found[name].append(rule._replace(line=text.count("\n", 0, script.start()) + 1))
        return dict(found)

    def _files_named_in(self, text: str) -> Iterator[str]:
        """Yield the scripts and grammars. A program with no suffix may be made from a script."""
        names = set(_FILE_NAME.findall(text))
        names.update(name + end for name in _PROGRAM.findall(text) for end in _OF_SHELL_SCRIPTS)
        for name in sorted(names):
            fits = () if is_c_family(name) else self._index.ending_in(name).values()
            if len(fits) <= _MOST_NAMESAKES:
                yield from (self._index.files[path] for path in fits)

    def _texts_behind(self, rule: MakingRule, known: Container[str]) -> list[str]:
        """Return a rule's own text, those of the files that it names, and of what they run."""
        words = " ".join(self._builds.words_behind(rule.build_file, rule.text))
        paths = list(self._files_named_in(f"{rule.text} {words}"))
        for script in [path for path in paths if path.endswith(_OF_SHELL_SCRIPTS)]:
            named = self._files_named_in(self._text_of(script))
            paths += (path for path in named if path.endswith(_OF_FILTERS))
        texts = [self._text_of(path) for path in dict.fromkeys(paths) if path not in known]
        return [rule.text, written_by(self._builds, rule), *texts]

    def _printed_by(self, rule: MakingRule, known: Container[str] = ()) -> Iterator[str]:
        for name in _PRINTED_INCLUDE.findall("\n".join(self._texts_behind(rule, known))):
            if not is_system_name(name):
                yield from self._index.ending_in(name).values()

    def headers(self, known: Container[str]) -> set[str]:
        """Return all that the made files may include. The `known` scripts are passed over."""
        unmade = filterfalse(self._index.ending_in, self._rules)
        rules = {rule for name in unmade for rule in self._rules[name]}
        return {path for rule in rules for path in self._printed_by(rule, known)}

    def _includes_in_words(self, rule: MakingRule) -> str:
        if path := next(self._printed_by(rule), ""):
            return f"an include of {path}"
        is_open = any(map(_INCLUDE_OF_A_VARIABLE.search, self._texts_behind(rule, ())))
        return "includes that it works out" if is_open else ""

    def is_made_elsewhere(self, name: str) -> bool:
        """Tell whether CMake writes a file into the build's folder, whatever the checkout has."""
        rules = self._rules.get(name, ())
        return any("BINARY_DIR" in rule.text and written_by(self._builds, rule) for rule in rules)

    def doubts(self) -> dict[str, str]:
        """Say of each header that a build makes, by its base name, what it may include."""
        doubts: dict[str, str] = {}
        for name in filter(is_header, self._rules):
            for rule in self._rules[name]:
                if name not in doubts and (includes := self._includes_in_words(rule)):
                    making = f"{rule.build_file}:{rule.line} may make {name}"
                    doubts[name] = f"{making}, with {includes}. Give --build"
        return doubts
