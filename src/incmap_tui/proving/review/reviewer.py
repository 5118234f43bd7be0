"""Whether a maintainer would merge a cut that compiles, and what else it would take."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from incmap_tui.c_text.conditions import exclude_each_other, opening_line
from incmap_tui.compiling.messages import FileLine
from incmap_tui.model.file_types import is_header
from incmap_tui.model.text import clean
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits, paths_of
from incmap_tui.proving.protected import why_not_editable
from incmap_tui.proving.review.moves import Mover
from incmap_tui.proving.review.needs import Need, NeedFinder, links_cut
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.proving.review.owners import Expand, Owners
from incmap_tui.proving.review.placing import Placer
from incmap_tui.proving.review.replacements import Replacer
from incmap_tui.proving.review.text_graph import TextGraph, is_external

_MOST_ROUNDS = 6
_TOO_WIDELY_USED = "it saves too little, once it is added where it is used"

Additions = set[tuple[str, str]]
"""Files, each with a header that it would get."""


class Checked(NamedTuple):
    edits: Edits  # with the includes for code that no build compiles
    objection: str = ""
    is_used: bool = False  # the includer itself names something that the header owns


class Review:
    def __init__(self, builds: Builds, expanded: Expand) -> None:
        self._builds, self._graph = builds, TextGraph(builds)
        self.off_limits = OffLimits(builds)
        self._owners = Owners(self._graph, self.off_limits, expanded)
        placer = Placer(self._graph, self._owners, self.off_limits)
        self._mover = Mover(self._graph, self._owners, placer)
        self._replacer = Replacer(self._graph, self._owners, self.off_limits, placer, self._mover)

    def _finder(self, cut: Cut, edits: Edits) -> NeedFinder:
        return NeedFinder(self._graph, self._owners, cut, edits)

    def _place(self, need: Need) -> str:
        return f"{self._builds.id_of(need.path)}:{need.line}"

    def _name_of(self, node: str) -> str:
        return node if is_external(node) else self._builds.id_of(node)

    def _why_needed(self, need: Need) -> str:
        mention = need.mention
        start = f"{self._place(need)} may need {self._name_of(need.header)} for {mention}"
        if mention.conditions:
            return f"{start}, under {opening_line(mention.conditions)}"
        if need.path not in self._builds.uses:
            return f"{start}, and no named build compiles that file"
        if mention.is_hidden:
            return f"{start}, in a macro or a test of one"
        return f"{start}, with another standard library or in a file that is not built"

    def why_off_limits(self, cut: Cut, edits: Edits) -> str:
        removed = (self.off_limits.why_not_removed(n.target) for n in links_cut(self._graph, cut))
        edited = map(self.off_limits.why_not_edited, sorted(paths_of(edits)))
        return next(filter(None, chain(edited, removed)), "")

    def _additions(self, cut: Cut, needs: Iterable[Need]) -> Checked:
        """A header's come first, as they may serve its includers too."""
        groups: dict[tuple[str, str], list[Need]] = defaultdict(list)
        for need in needs:
            groups[need.path, need.header].append(need)
        in_headers = {key: group for key, group in groups.items() if is_header(key[0])}
        added = set()
        for (path, _), group in (in_headers or groups).items():
            refusal = why_not_editable(self._builds, path) or self.off_limits.why_not_edited(path)
            edit = None if refusal else self._mover.addition_for_needs(cut, group)
            if edit is None:
                return Checked(
                    UNEDITED, "; ".join(filter(None, [self._why_needed(group[0]), refusal]))
                )
            added.add(edit)
        return Checked(Edits(added))

    def _with_additions(
        self,
        cut: Cut,
        edits: Edits,
        accepted: Edits,
        moves: bool,
        may_pay: Callable[[Additions], bool],
        guesses: bool,
    ) -> Checked:
        conditions, whole, additions = set(self._mover.conditions_of_cut(cut)), edits, Additions()
        for _ in range(_MOST_ROUNDS):
            finder = self._finder(cut, accepted | whole)
            direct = list(finder.direct())
            for need in (need for need in direct if conditions.issuperset(need.mention.conditions)):
                header = self._name_of(need.header)
                use = f"{self._place(need)} uses {need.mention}, from {header}"
                return Checked(edits, use, is_used=True)
            needs = chain(direct, finder.unchecked(trusts_builds=not guesses))
            first = next(needs, None)
            if first is None:
                return Checked(whole)
            if not moves:
                return Checked(edits, f"{self._why_needed(first)}; --moves adds it there")
            found = []
            for need in chain([first], needs):
                found.append(need)
                if (need.path, need.header) not in additions and not need.mention.conditions:
                    additions.add((need.path, need.header))
                    if not may_pay(additions):
                        return Checked(edits, _TOO_WIDELY_USED)
            more = self._additions(cut, found)
            if more.objection:
                return Checked(edits, more.objection)
            whole |= more.edits
        return Checked(edits, self._why_needed(first or direct[0]))

    def check(
        self,
        cut: Cut,
        edits: Edits,
        accepted: Edits = UNEDITED,
        *,
        moves: bool,
        guesses: bool = False,
        may_pay: Callable[[Additions], bool] = lambda _: True,
    ) -> Checked:
        """`edits` are the cut's, and `accepted` the patch so far: two may be fit only apart.

        With `guesses`, the names in a file count even where a compiler could judge them.
        `may_pay` ends the search for needs early, in a large checkout.
        """
        if reason := self.why_off_limits(cut, edits):
            return Checked(edits, clean(reason))
        checked = self._with_additions(cut, edits, accepted, moves, may_pay, guesses)
        if checked.edits != cut.edits and not checked.objection and self._has_alternative(cut):
            return Checked(edits, "it is one of several under an #if, which others would repeat")
        return checked._replace(objection=clean(checked.objection))

    def _has_alternative(self, cut: Cut) -> bool:
        """Another branch of its `#if` includes something else."""
        conditions, links = (
            self._mover.conditions_of_cut(cut),
            self._graph.links_of(cut.includer, UNEDITED),
        )
        return any(exclude_each_other(conditions, link.conditions) for link in links)

    def replacements(self, cut: Cut, accepted: Edits = UNEDITED) -> Iterator[Edits]:
        """What to try in a header that needs the include: declarations, and smaller headers."""
        if is_header(cut.includer) and not self.why_off_limits(cut, cut.edits):
            yield from self._replacer.replacements(cut, self._finder(cut, accepted | cut.edits))

    def additions_for(self, path: str, cut: Cut, edits: Edits) -> Edits:
        """The includes that a file lacks under these edits, guessed from the names in it."""
        return self._mover.additions_for_needs(cut, self._finder(cut, edits).of_file(path))

    def addition_for(self, error: FileLine, cut: Cut, *, tidily: bool) -> Edit:
        """The cut's own include, for a file that broke without it."""
        return self._mover.addition_for_error(error, cut, tidily=tidily)
