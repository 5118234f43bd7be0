"""The remedy for one include. Its forms are tried in the patch's order, and a split comes last."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from incmap_tui.advising.project import ReadProject
from incmap_tui.advising.split_users import UserFinder, Users
from incmap_tui.advising.splits import (
    Part,
    names_for_header,
    part_using,
    text_of_header,
    without_part,
)
from incmap_tui.c_text.conditions import MacroTest, macros_in, shared_by
from incmap_tui.c_text.directives import find_directives
from incmap_tui.c_text.effects import effect_of
from incmap_tui.c_text.standard_owners import IOSFWD
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.c_text.tokens import KEYWORDS, stretches_of
from incmap_tui.model.advice import Remedy
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits, FileText, paths_of, within
from incmap_tui.proving.protected import pragma_against
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.replacements import DECLARATION
from incmap_tui.proving.review.reviewer import Additions, Review, Rules
from incmap_tui.proving.review.text_graph import TextGraph
from incmap_tui.proving.review.tidying import tidy
from incmap_tui.proving.review.use_judge import Need

_RULES = Rules(moves=True, public=True, trusts_builds=False)
_SPLIT_RULES = _RULES._replace(takes_precautions=True)  # it is no patch, and adds includes anyway

MayPay = Callable[[Additions], bool]


class Found(NamedTuple):
    remedy: Remedy
    reviewed: Edits  # in which the users of a split get the cut header, and not the new one
    edits: Edits
    declarations: list[str]
    new_header: str = ""
    users: frozenset[str] = frozenset()  # of the new header
    spans: Sequence[range] = ()  # the lines that go to it


def _with_name(spelling: str, name: str) -> str:
    """Spell a neighbour of an included file."""
    folder, slash, _ = spelling[1:-1].rpartition("/")
    return f"{spelling[0]}{folder}{slash}{name}{spelling[-1]}"


class PausingGraph(TextGraph):
    """One review can read the whole project, so work may pause or be cancelled at each file."""

    def __init__(self, project: ReadProject) -> None:
        super().__init__(project)
        self._of_thread = threading.local()

    def pause_by(self, pause: Callable[[], None]) -> None:
        """Set what the calling thread does before it reads a file."""
        self._of_thread.pause = pause

    def text_of(self, path: str, edits: Edits = UNEDITED) -> FileText:
        if pause := getattr(self._of_thread, "pause", None):
            pause()
        return super().text_of(path, edits)


class Adviser:
    def __init__(self, project: ReadProject) -> None:
        self.project, self.graph = project, PausingGraph(project)
        self.review = Review(self.graph)
        self._unedited = EditedGraph(self.graph, UNEDITED)
        self._users = UserFinder(self.graph, self.review.owners)
        self.own_uses = cache(self.review.own_uses)

    def cut_of(self, includer: str, target: str) -> Cut | None:
        """Find the lines of an include, if they can only mean that header."""
        links = [link for link in self.graph.links_of(includer) if link.target == target]
        directives = tuple(link.directive for link in links if link.directive and link.is_certain)
        if not links or len(directives) < len(links) or not all(d.names_file for d in directives):
            return None
        return Cut(includer, target, directives[0].written, directives)

    def _is_pasted_in(self, cut: Cut) -> bool:
        """Tell whether an include follows the start of a body or a value, and so gives its text."""
        if not (is_external(cut.target) or is_header(cut.target)):
            return True
        last = cut.directives[-1].line
        for word, tokens, lines, _ in stretches_of(self.graph.text_of(cut.includer).text):
            if lines and lines[0] >= last:
                break
            if not word and not {"{", "(", "="}.isdisjoint(tokens):
                return True
        return False

    def is_switched_off(self, cut: Cut) -> bool:
        """Tell whether an include waits for a macro that no file and no compiler defines."""
        known = self.graph.macros.bodies

        def is_unmet(test: MacroTest) -> bool:
            macros = macros_in((test,))
            is_plain = test.holds and "!" not in test.text and bool(macros)
            return is_plain and not any(name in known or name.startswith("_") for name in macros)

        links = self.graph.links_cut(cut)
        return all(not link.is_taken and any(map(is_unmet, link.conditions)) for link in links)

    def _is_refused(self, cut: Cut, edits: Edits) -> bool:
        paths = paths_of(edits)
        if not is_header(cut.includer) and paths != {cut.includer}:
            return True  # a header leans on it, and mending that is another matter
        if not self.project.settings.builds and cut.includer in self.graph.read_by_unmade_files:
            return True  # nobody can see what those need
        if any(map(self.project.why_not_editable, paths)):
            return True
        if not all(self.graph.text_of(path).is_editable for path in paths):
            return True
        return bool(pragma_against(self.project, cut, edits))

    def _of_edits(self, cut: Cut, edits: Edits) -> Found:
        own = "".join(edit.added for edit in sorted(within(edits - cut.edits, [cut.includer])))
        declared = [found[2] for found in DECLARATION.finditer(own)]
        remedy = Remedy.REMOVE if edits == cut.edits else Remedy.MOVE
        if declared or IOSFWD in own:
            remedy = Remedy.DECLARE
        return Found(remedy, edits, tidy(self.project, edits), declared)

    def _beside_the_old_way(self, needs: list[Need]) -> Edit | None:
        """Place an include just after the one by which all the needs surely had the header."""
        path, header, unedited = needs[0].path, needs[0].header, self._unedited
        holding = set(shared_by([need.mention.conditions for need in needs]))
        if unedited.possibly_read(header) & unedited.bit_of(path):
            return None  # it would close a cycle
        for link in self.graph.links_of(path):
            is_way = unedited.surely_read(link.target) & unedited.bit_of(header)
            is_way = is_way and link.is_certain and holding.issuperset(link.conditions)
            if is_way and link.directive and link.directive.line < min(n.line for n in needs):
                spelling = self.review.spelling(path, header)
                return Edit(path, link.directive.span.stop, added=f"#include {spelling}\n")
        return None

    def _includes_for_users(self, cut: Cut, users: Users) -> dict[Edit, str] | None:
        """Place an include of the old header in each user, and note how it is spelled there."""
        placed = {}
        for path, mentions in users.items():
            lines = self.review.owners.uses_of(path).lines
            needs = [Need(path, lines[m], m, cut.includer, ()) for m in mentions]
            edit = self.review.addition_for_needs(cut, needs) or self._beside_the_old_way(needs)
            spelling = find_directives(edit.added)[0].written if edit else ""
            if edit is None or self.graph.resolve(path, spelling) != [cut.includer]:
                return None
            placed[edit] = spelling
        return placed

    def _new_header(self, cut: Cut, part: Part) -> str:
        folder = os.path.dirname(cut.includer)
        taken = {os.path.basename(path) for path in self.graph.includers}
        names = names_for_header(cut.includer, part)
        return os.path.join(folder, next(name for name in names if name not in taken))

    def _split(self, cut: Cut, accepted: Edits, may_pay: MayPay) -> Found | None:
        header, text = cut.includer, self.graph.text_of(cut.includer).text
        if not is_header(header) or any(directive.conditional for directive in cut.directives):
            return None
        part = part_using(text, {need.mention.name for need in self.own_uses(cut)})
        if part is None:
            return None
        # In C, a keyword of C++ may be a name, whose users would not be found.
        misread = KEYWORDS & self.review.owners.declared(header).names
        if any(not misread.isdisjoint(each.tokens) for each in part.declarations):
            return None
        if effect_of(text_of_header(text, part, []), is_c=self.graph.is_read_as_c(header)):
            return None  # it is needed though nobody names it
        most = (len(self.graph.leading_to(header)) - 1) / 2

        def are_few(users: Users) -> bool:
            return len(users) <= most and may_pay({(path, cut.target) for path in users})

        users = self._users.find(header, part, are_few)
        placed = None if users is None else self._includes_for_users(cut, users)
        if users is None or placed is None:
            return None
        # To the review, a user of the new header is a file that includes the cut one.
        supposed = cut.edits.union(
            edit._replace(
                added=edit.added.replace(old, self.review.spelling(edit.path, cut.target))
            )
            for edit, old in placed.items()
        )
        review = self.review.after_moving(header, without_part(text, part))
        given = {(path, cut.target) for path in users}
        checked = review.check(
            cut, supposed, accepted, _SPLIT_RULES, lambda more: may_pay(given | more)
        )
        if checked.objection or self._is_refused(cut, checked.edits):
            return None
        if self.review.may_paste(header, part.names):
            return None
        new_header = self._new_header(cut, part)
        name = os.path.basename(new_header)
        includes = [
            edit._replace(added=edit.added.replace(old, _with_name(old, name)))
            for edit, old in placed.items()
        ]
        own = self.review.spelling(header, header)  # the new header lies beside the old one
        edits = tidy(self.project, (checked.edits - supposed).union(cut.edits, includes)).union(
            [Edit(new_header, 1, added=text_of_header(text, part, [own, cut.spelling]))],
            (Edit(header, span.start, len(span)) for span in part.spans),
        )
        return Found(
            Remedy.SPLIT, checked.edits, edits, part.names, new_header, frozenset(users), part.spans
        )

    def remedies(self, cut: Cut, accepted: Edits, may_pay: MayPay) -> Iterator[Found]:
        """Yield each remedy that the review has nothing against, the simplest first."""
        review = self.review
        if review.why_off_limits(cut, cut.edits, _RULES) or self._is_pasted_in(cut):
            return
        if review.owners.is_unknown(cut.target) or self._is_refused(cut, cut.edits):
            return
        for form in chain([cut.edits], review.replacements(cut, accepted, _RULES)):
            checked = review.check(cut, form, accepted, _RULES, may_pay)
            if not (checked.objection or self._is_refused(cut, checked.edits)):
                yield self._of_edits(cut, checked.edits)
        if found := self._split(cut, accepted, may_pay):
            yield found

    def added_includes(self, edits: Edits) -> Additions:
        """Find the files that some edits add an include to, each with its header."""
        return {
            (edit.path, target)
            for edit in edits
            for directive in find_directives(edit.added)
            for target in self.graph.resolve(edit.path, directive.written)
        }
