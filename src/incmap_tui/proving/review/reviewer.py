"""Whether a maintainer would merge a cut that compiles, and what else it would take."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from functools import cache
from itertools import chain
from typing import NamedTuple

from incmap_tui.c_text.conditions import exclude_each_other, opening_line
from incmap_tui.c_text.lexing import code_size
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.system_headers import is_external, iso_names_of
from incmap_tui.compiling.messages import FileLine
from incmap_tui.model.file_types import is_header, is_source
from incmap_tui.model.text import clean
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits, paths_of
from incmap_tui.proving.review.doubts import Doubts
from incmap_tui.proving.review.moves import Mover
from incmap_tui.proving.review.needs import NeedFinder
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.proving.review.placing import Placer
from incmap_tui.proving.review.public_headers import PublicHeaders
from incmap_tui.proving.review.replacements import Replacer
from incmap_tui.proving.review.routes import Routes
from incmap_tui.proving.review.side_effects import SideEffects
from incmap_tui.proving.review.supply import Supply
from incmap_tui.proving.review.text_graph import TextGraph
from incmap_tui.proving.review.unseen import UnseenCode
from incmap_tui.proving.review.use_judge import Knowledge, Need
from incmap_tui.proving.review.wrappers import Wrappers

_MOST_ROUNDS = 6  # of adding includes, each of which may leave needs of its own
_TOO_WIDELY_USED = "it saves too little, once it is added where it is used"

Additions = set[tuple[str, str]]
"""Pairs of a file and a header that it would get."""


class Rules(NamedTuple):
    """What a patch may do, and how the review judges it."""

    moves: bool = False  # it may add includes and declarations
    public: bool = False  # it may edit public headers
    are_named: bool = False  # the user chose the cuts, so each gets its additions in any case
    trusts_builds: bool = True  # the needs of compiled code are left to the compilers
    takes_precautions: bool = False  # a file gets an ISO header that only some library would miss


class Checked(NamedTuple):
    """The review's answer about one cut."""

    edits: Edits  # with the includes that other code must get
    objection: str = ""
    is_used: bool = False  # the includer itself names something that the header owns


class Review:
    def __init__(self, graph: TextGraph, expanded: Callable[[str], str] = lambda path: "") -> None:
        """`expanded` gives the code of a compiled file with its macros expanded."""
        self._graph, self._project, self._name_of = graph, graph.project, graph.name_of
        self.owners = owners = Owners(
            self._project.files,
            lambda path: graph.text_of(path).text,
            self._project.system,
            lambda path: expanded(path) if path in self._project.compiled else "",
        )
        self.states_of_uncompiled = graph.states_of_uncompiled
        self._routes = Routes(graph, owners)
        supply, wrappers = Supply(owners), Wrappers(graph, owners)
        self._unseen = UnseenCode(graph, owners, self._routes.unedited)
        self._known = Knowledge(graph, owners, self._routes, supply, wrappers)
        self._off_limits = OffLimits(self._project)
        self.public_headers = PublicHeaders(graph)
        self._side_effects = SideEffects(graph, owners, self._off_limits, self.public_headers)
        self._placer = placer = Placer(graph, owners, self._off_limits, self._side_effects)
        self._has_code = cache(lambda path: code_size(graph.text_of(path).text) > 0)
        self._mover = Mover(self._known, placer)
        self._replacer = Replacer(self._known, self._off_limits, placer, self._mover)

    def _place(self, need: Need) -> str:
        return f"{self._project.id_of(need.path)}:{need.line}"

    def _why_needed(self, need: Need) -> str:
        mention = need.mention
        start = (
            f"{self._place(need)} may need {self._name_of(need.header)} for {need.what or mention}"
        )
        if mention.conditions:
            return f"{start}, under {opening_line(mention.conditions)}"
        if need.path not in self._project.compiled:
            return f"{start}, and no named build compiles that file"
        if mention.is_hidden:
            return f"{start}, in a macro or a test of one"
        if is_external(need.header):
            return f"{start}, at least with another standard library"
        return start

    def why_off_limits(self, cut: Cut, edits: Edits, rules: Rules) -> str:
        """Say why these edits are not made whatever the code needs, or return ""."""
        off_limits, paths = self._off_limits, sorted(paths_of(edits))
        reasons = chain(
            map(off_limits.why_not_edited, paths),
            (off_limits.why_not_removed(link.target) for link in self._graph.links_cut(cut)),
        )
        if reason := next(filter(None, reasons), ""):
            return reason
        if rules.are_named:
            return ""
        if reason := self._why_gathered(cut):
            return reason
        for path in paths:
            if not rules.public and path in self.public_headers:
                name = self._name_of(path)
                return f"{name} is a public header, whose users cannot be checked (--public)"
        return ""

    def _why_gathered(self, cut: Cut) -> str:
        name = self._name_of(cut.includer)
        is_unproved = is_source(cut.includer) and cut.includer not in self._project.compiled
        if is_unproved and not self._has_code(cut.includer):
            return f"{name} has no code of its own, and is there to compile what it includes"
        if not self.owners.only_gathers(cut.includer):
            return ""
        return f"{name} only gathers other headers, and is included for their sake"

    def _meet(self, cut: Cut, needs: Iterable[Need], rules: Rules) -> Checked:
        """Add includes for some needs. Headers get theirs first, as those may serve others too."""
        groups: dict[tuple[str, str], list[Need]] = defaultdict(list)
        for need in needs:
            if rules.takes_precautions and need.mention.name in iso_names_of(need.header):
                need = need._replace(is_doubt=False)
            groups[need.path, need.header].append(need)
        in_headers = {key: group for key, group in groups.items() if is_header(key[0])}
        added: set[Edit] = set()
        doubts: list[str] = []
        for (path, _), group in (in_headers or groups).items():
            edit = self._mover.addition_for_needs(cut, group)
            if edit is None:
                doubts.append(self._why_needed(group[0]))
                continue
            refusal = self._project.why_not_editable(path)
            refusal = refusal or self.why_off_limits(cut, Edits([edit]), rules)
            if refusal:
                return Checked(UNEDITED, f"{self._why_needed(group[0])}; {refusal}")
            added.add(edit)
        if doubts and not added:  # else the next round shows whether the additions have met them
            return Checked(UNEDITED, doubts[0])
        return Checked(Edits(added))

    def _with_additions(
        self,
        cut: Cut,
        edits: Edits,
        accepted: Edits,
        rules: Rules,
        may_pay: Callable[[Additions], bool],
    ) -> Checked:
        conditions = set(self._routes.conditions_of_cut(cut))
        whole, additions, objection = edits, Additions(), ""
        finder = None
        for _ in range(_MOST_ROUNDS):
            finder = NeedFinder(self._known, cut, accepted | whole, finder)
            direct = list(finder.direct())
            for need in direct:
                if conditions.issuperset(need.mention.conditions):
                    use = f"{self._place(need)} uses {need.mention}"
                    return Checked(edits, f"{use}, from {self._name_of(need.header)}", is_used=True)
            found = []
            for need in chain(direct, finder.everywhere(trusts_builds=rules.trusts_builds)):
                if not rules.moves:
                    hint = "" if need.is_doubt else "; --moves adds it there"
                    return Checked(edits, self._why_needed(need) + hint)
                found.append(need)
                if (need.path, need.header) not in additions and not need.mention.conditions:
                    additions.add((need.path, need.header))
                    if not may_pay(additions):
                        return Checked(edits, _TOO_WIDELY_USED)
            if not found:
                doubt = Doubts(self._known, self._unseen, cut, finder).first()
                return Checked(edits, self._why_needed(doubt)) if doubt else Checked(whole)
            more, objection = self._meet(cut, found, rules), self._why_needed(found[0])
            if more.objection or more.edits <= whole:
                return Checked(edits, more.objection or objection)
            whole |= more.edits
        return Checked(edits, objection)

    def check(
        self,
        cut: Cut,
        edits: Edits,
        accepted: Edits,
        rules: Rules,
        may_pay: Callable[[Additions], bool] = lambda additions: True,
    ) -> Checked:
        """Review a cut's own edits beside those accepted so far: two cuts may be fit only apart.

        `may_pay` ends the search for needs once the additions would take away the saving.
        """
        if reason := self.why_off_limits(cut, edits, rules):
            return Checked(edits, clean(reason))
        checked = self._with_additions(cut, edits, accepted, rules, may_pay)
        if checked.edits != cut.edits and not checked.objection and self._has_alternative(cut):
            return Checked(edits, "it is one of several under an #if, which others would repeat")
        objection = checked.objection or self._why_gathered(cut)
        objection = objection or self._side_effects.objection(cut, accepted | checked.edits)
        return checked._replace(objection=clean(objection))

    def _has_alternative(self, cut: Cut) -> bool:
        """Tell whether another branch of the cut's `#if` includes something else."""
        conditions = self._routes.conditions_of_cut(cut)
        links = self._graph.links_of(cut.includer)
        return any(exclude_each_other(conditions, link.conditions) for link in links)

    def replacements(self, cut: Cut, accepted: Edits, rules: Rules) -> Iterator[Edits]:
        """Yield what to try in place of a needed include: declarations and smaller headers."""
        if not (rules.moves and is_header(cut.includer)):
            return
        if not self.why_off_limits(cut, cut.edits, rules):
            finder = NeedFinder(self._known, cut, accepted | cut.edits)
            yield from self._replacer.replacements(cut, finder)

    def own_uses(self, cut: Cut) -> list[Need]:
        """List the includer's uses of what the cut header owns."""
        return list(NeedFinder(self._known, cut, cut.edits).direct())

    def addition_for_needs(self, cut: Cut, needs: list[Need]) -> Edit | None:
        return self._mover.addition_for_needs(cut, needs)

    def may_paste(self, header: str, names: Collection[str]) -> bool:
        """Tell whether a macro may paste one of the names together, in a file with the header."""
        pasted = self._unseen.pasted_from_arguments
        return any(any(pasted(path, path, names)) for path in self._graph.leading_to(header))

    def spelling(self, path: str, header: str) -> str:
        return self._placer.spelling_for(path, header)

    def after_moving(self, path: str, rest: str) -> "Review":
        """Return the review for when a header keeps only `rest`, and its names' users keep them."""
        review = copy(self)
        review._known = self._known._replace(owners=self.owners.with_uses(path, rest))
        return review

    def additions_by_names(self, path: str, cut: Cut, edits: Edits) -> Edits:
        """Guess from the names in a file which includes it lacks under these edits."""
        needs = NeedFinder(self._known, cut, edits).of_file(path)
        return self._mover.additions_for_needs(cut, [n for n in needs if not n.is_doubt])

    def addition_for_error(self, error: FileLine, cut: Cut, *, in_sorted_place: bool) -> Edit:
        """Give the cut include itself to a file that failed without it."""
        return self._mover.addition_for_error(error, cut, in_sorted_place=in_sorted_place)
