"""Which includes of the builds' graph some edits take away, and which they add."""

from collections import Counter
from functools import cache

from incmap_tui.compiling.search import Resolver
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import Cut, Edit, Edits, FileText, within
from incmap_tui.proving.readers import LinkChange
from incmap_tui.proving.targets import CompileTarget
from incmap_tui.proving.texts import PreprocessedText, Preprocessor


class LinkChanges:
    def __init__(self, builds: Builds, texts: Preprocessor) -> None:
        self._builds, self._texts, self._resolver = builds, texts, Resolver()
        self._added_by = cache(self._find_added)

    def of(self, cut: Cut, edits: Edits) -> LinkChange:
        """Return the change that a cut makes with all its edits."""
        change = Counter({(cut.includer, cut.target): -1})
        for edit in within(edits, self._builds.uses):
            if edit.added:
                change.update((edit.path, target) for target in self._added_by(cut, edit))
        return change

    def _find_added(self, cut: Cut, edit: Edit) -> list[str]:
        """List the files that an edit includes. For one under an `#if`, a compiler is asked."""
        use, own = self._builds.uses[edit.path][0], Edits([edit])
        text = self._builds.text_of(edit.path).edited(own, keep_numbers=False)
        lines = range(edit.line, edit.line + edit.added.count("\n"))
        added = [found for found in FileText(text).directives if found.line in lines]
        targets = [
            self._resolver.resolve(use.scan.search, use.file.folder, found.written)
            for found in added
        ]
        if any(found.conditional for found in added):
            entry = CompileTarget(use.scan)
            read = self._texts.preprocess([entry], own | within(cut.edits, [edit.path]))[entry]
            if isinstance(read, PreprocessedText):
                targets = [target for target in targets if target in read.brought]
        return list(filter(None, targets))
