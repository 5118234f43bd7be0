"""The scanned files as records, with every include resolved for the source files that read it."""

from collections.abc import Collection, Mapping

from incmap_tui.model.evidence import Evidence
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import GET_SUBMODULES, SCAN, Folder, Note
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name, clean, first_few
from incmap_tui.model.units import BYTES, LINES
from incmap_tui.sources.interface import FolderRecord, NodeRecord, external_key, is_external_key
from incmap_tui.sources.scan.bundled import BUNDLED, BundledCopies
from incmap_tui.sources.scan.following import Follower
from incmap_tui.sources.scan.forced_files import UNNAMED
from incmap_tui.sources.scan.linking import Linker, key_of
from incmap_tui.sources.scan.printed_includes import PrintedIncludes
from incmap_tui.sources.scan.reading import PLACEHOLDER, ScannedFile
from incmap_tui.sources.scan.redefined import macro_of
from incmap_tui.sources.scan.resolving import CHOSEN
from incmap_tui.sources.scan.search_paths.meanings import Meanings
from incmap_tui.sources.scan.shadowing import Shadows
from incmap_tui.sources.scan.submodules import MissingSubmodules, installed_libraries
from incmap_tui.sources.scan.surroundings import Rest, Surroundings
from incmap_tui.sources.scan.system_headers import system_graph
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.sources.scan.weighing import languages_of


def _named_node(path: str) -> NodeRecord:
    shown = clean(path)
    return NodeRecord(key=key_of(path), name=base_name(shown), shown=shown, path=shown)


def _folder(tree: Tree) -> Folder:
    return Folder(SCAN, tree.top, "", browsed=True)


def names_only(tree: Tree) -> FolderRecord:
    nodes = map(_named_node, filter(is_c_family, tree.states))
    return FolderRecord(folder=_folder(tree), nodes={n.key: n for n in nodes}, whole=False)


def _keep_only_unincluded_namesakes(nodes: Collection[NodeRecord]) -> None:
    """Name a project's own `string.h` beside the system's only if it may well be meant.

    That is so if a build searches its folder, or if nothing else explains why it is there.
    """
    unincluded = {node.key for node in nodes}.difference(*(node.includes for node in nodes))
    for node in nodes:
        for key in list(filter(is_external_key, node.other_fits)):
            if node.includes[key] == CHOSEN:
                continue
            node.other_fits[key] = [each for each in node.other_fits[key] if each in unincluded]
            if not node.other_fits[key]:
                del node.other_fits[key]


class RecordBuilder:
    def __init__(
        self,
        tree: Tree,
        follower: Follower,
        texts: Mapping[str, ScannedFile],
        rest: Rest,
        settings: Settings,
        progress: Progress,
    ) -> None:
        self._tree, self._follower, self._texts = tree, follower, texts
        self._settings, self._progress = settings, progress
        self._meanings = Meanings(tree, follower, settings, progress)
        has_views = bool(self._meanings.views.choosing)
        installed = installed_libraries(follower.builds) if tree.missing_submodules else []
        submodules = MissingSubmodules(tree.missing_submodules, installed)
        self._linker = Linker(submodules, follower.templates, has_views=has_views)
        self._notes, self.ways = self._linker.notes, self._linker.ways
        self.clues = self._meanings.clues
        self._surroundings = Surroundings(tree, follower.index, rest)
        self._printed = PrintedIncludes(tree, follower.index, follower.builds)
        self._doubts = self._printed.doubts()
        self.has_unread_headers = bool(self._doubts or rest.paths)
        self._bundled = BundledCopies(follower.builds)
        self.has_copies = self._bundled.are_among(follower.followed)
        self.has_shadows = False  # until the record is built

    @property
    def reserved_macros(self) -> set[str]:
        return {name for text in self._texts.values() for name in text.reserved_macros}

    @property
    def lasting_flags(self) -> list[str]:
        """Return those of -D and -U whose macros the project leaves alone."""
        changed = set().union(*self._follower.redefined.values())
        return [flag for flag in self._settings.macros if macro_of(flag) not in changed]

    @property
    def probed(self) -> set[str]:
        """Return the full paths of the files that were looked at, but are not scanned."""
        return self._surroundings.probed | self._printed.probed

    def _note_unread_headers(self, node: NodeRecord, path: str) -> None:
        for (include, _, _), found, _ in self._meanings.in_file(path):
            name = base_name(include.spelling)
            doubt = self._doubts.get(name, "")
            if doubt and found.path:
                is_guess = found.origin.evidence != Evidence.STATED
                doubt = doubt if is_guess and self._printed.is_made_elsewhere(name) else ""
            if doubt := doubt or self._surroundings.doubt_about(path, include, found):
                node.known, node.gap = Known.SOME, f"{path}:{include.line}: {doubt}"
                return

    def _note_bundled_copies(self, node: NodeRecord, path: str) -> None:
        for (include, _, _), found, _ in self._meanings.in_file(path):
            if not found.path or found.origin.evidence == Evidence.STATED:
                continue
            key = key_of(self._follower.index.files[found.path])
            is_stated = node.includes[key].evidence == Evidence.STATED  # by another line
            if not is_stated and self._bundled.may_give_way(path, include, found.path):
                others = [*node.other_fits.get(key, ()), external_key(clean(include.spelling))]
                node.includes[key], node.other_fits[key] = BUNDLED, list(dict.fromkeys(others))

    def _node(self, path: str) -> NodeRecord:
        node, text = _named_node(path), self._texts[path]
        node.known, node.view = Known.ALL, self._meanings.views.of_source.get(path)
        node.is_settled = path in self._meanings.settled
        node.forcing = self._follower.forcings.get(path)
        if text.error:
            node.known, node.gap = Known.SOME, f"{path}: {text.error}"
            self._notes.append(Note("warning", path, text.error))
        else:
            node.weights = weights_of(text)
        for include in self._follower.by_unknown_macro.get(path, ()):
            name, node.known = include.spelling[:80], Known.SOME
            cause = f"line {include.line} includes by a macro: {name}"
            gap = f"#include {name} names a macro."
            if name.isidentifier():
                gap += f" Give its value with -D '{name}=\"file.h\"'"
            elif PLACEHOLDER.search(name):
                cause = f"line {include.line} is filled in by the build: {name}"
                gap = f"the build fills in {name}, which may be an include. Give --build"
            self._notes.append(Note("skipped", path, cause))
            node.gap = node.gap or f"{path}:{include.line}: {gap}"
        self._linker.link(node, path, self._meanings.in_file(path))
        if self.has_copies:
            self._note_bundled_copies(node, path)
        if self.has_unread_headers and not node.gap:
            self._note_unread_headers(node, path)
        return node

    def _note_shadows(self, nodes: Mapping[str, NodeRecord]) -> None:
        searched = [("", self._tree.own_folder(each)) for each in self._settings.include_folders]
        searched += self._meanings.given
        shadows = Shadows(self._follower, self._meanings, nodes, searched)
        if not shadows:
            return
        language, use_cache = languages_of(self._follower.followed)[0], self._settings.use_cache
        system = system_graph(shadows.externals, self._tree.top, language, use_cache=use_cache)
        self.has_shadows = bool(system)
        for path, forcing in shadows.find(system).items():
            if path not in self._follower.settled_by_key and (node := nodes.get(key_of(path))):
                node.forcing = node.forcing or forcing

    def build(self) -> FolderRecord:
        paths = with_progress(list(self._follower.followed), "Linking files", self._progress)
        nodes = {node.key: node for node in map(self._node, paths)}
        _keep_only_unincluded_namesakes(nodes.values())
        self._note_shadows(nodes)
        counts = {
            "source files and headers": len(nodes),
            "includes in branches that are not taken": self._follower.not_taken.total(),
            "includes named by a macro, which are not read": sum(
                map(len, self._follower.by_unknown_macro.values())
            ),
        }
        return FolderRecord(
            folder=_folder(self._tree),
            nodes=nodes,
            read=counts,
            notes=[*self._tree.notes, *self._notes],
            whole=self._tree.is_whole and not self._tree.missing_submodules,
            forcing=self._follower.forcings.get(UNNAMED),
            gap=self._gap_of_the_tree(),
        )

    def _gap_of_the_tree(self) -> str:
        if submodules := first_few(self._tree.missing_submodules):
            return f"a submodule is not checked out ({submodules}). {GET_SUBMODULES}"
        return next((str(note) for note in self._tree.notes if note.level == "warning"), "")


def weights_of(text: ScannedFile) -> dict[str, int]:
    if text.bytes is None:
        return {}
    return {LINES.name: text.lines, BYTES.name: text.bytes}
