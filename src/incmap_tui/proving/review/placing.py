"""Where an include goes in a file, and how it is written there."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from incmap_tui.c_text.branches import conditions_of
from incmap_tui.c_text.conditions import Conditions, macros_in, opening_line
from incmap_tui.c_text.directives import Directive, DirectiveLine, Form, all_directives
from incmap_tui.c_text.effects import is_setting, macro_of
from incmap_tui.c_text.lines import lines_of
from incmap_tui.c_text.mentions import Access
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_names import c_form, cxx_form
from incmap_tui.c_text.system_headers import is_external, table_entry
from incmap_tui.c_text.tokens import STRING, stretches_of
from incmap_tui.proving.edits import Edit
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.proving.review.side_effects import SideEffects
from incmap_tui.proving.review.text_graph import TextGraph

_KEYWORD = re.compile(r"[ \t]*#[ \t]*(?:include|import)[ \t]*(?=[<\"])")
_WEIGHT_OF_A_NEIGHBOUR = 100  # how a header's neighbours are spelled outweighs all else


def _kind(spelling: str) -> tuple[bool, bool]:
    """Classify an include as people sort them: those in quotes, C's headers and C++'s."""
    return spelling.startswith('"'), "." in spelling


def _stem(path: str) -> str:
    return re.sub(r"(?:[-_](?:unit)?test)?\.\w+$", "", os.path.basename(path))


class Placer:
    """It follows the habits of each file, so that an added line looks like the others."""

    def __init__(
        self, graph: TextGraph, owners: Owners, off_limits: OffLimits, side_effects: SideEffects
    ) -> None:
        self._graph, self._owners, self._off_limits = graph, owners, off_limits
        self._side_effects = side_effects
        self.spelling_for = cache(self._spelling_for)
        self.addition = cache(self._addition)
        self._usual_spellings = cache(self._find_usual_spellings)
        self._first_code_line = cache(self._find_first_code_line)
        self._pasted_by = cache(self._find_pasted)
        self._enclosed_directives = cache(self._find_enclosed_directives)

    def _directives(self, path: str) -> Sequence[DirectiveLine]:
        return all_directives(self._graph.text_of(path).text)

    def _standard_spelling(self, path: str, node: str) -> str:
        """Choose between `<cstdio>` and `<stdio.h>`, as the file does for its other includes."""
        in_c, in_cxx = c_form(node[1:-1]), cxx_form(node[1:-1])
        names = [d.spelling for d in self._graph.text_of(path).directives]
        in_cxx_form = sum(name != c_form(name) for name in names)
        lead = in_cxx_form - sum(name != cxx_form(name) for name in names)
        uses, owned = self._owners.uses_of(path), table_entry(f"<{in_cxx}>").in_std
        if any(m.access == Access.STD and m.name in owned for m in uses.lines):
            return f"<{in_cxx}>"
        if lead < 0 or self._graph.is_read_as_c(path):
            return f"<{in_c}>"
        return f"<{in_cxx}>" if lead else node

    def _habits(self, path: str, header: str) -> Iterator[str]:
        """Spell the header from each folder that the file's other includes start from."""
        counts: Counter[tuple[str, str]] = Counter()
        for link in self._graph.links_of(path):
            directive = link.directive
            if directive and link.target.endswith("/" + directive.spelling):
                base = link.target.removesuffix(directive.spelling)
                is_beside = os.path.dirname(link.target) == os.path.dirname(header)
                marks = directive.written[0] + directive.written[-1]
                counts[base, marks] += _WEIGHT_OF_A_NEIGHBOUR if is_beside else 1
        for (base, marks), _ in counts.most_common():
            if header.startswith(base):
                yield marks[0] + header.removeprefix(base) + marks[1]

    def _find_usual_spellings(self, header: str) -> list[str]:
        includers = sorted(self._graph.includers.get(header, ()))
        links = (link for path in includers for link in self._graph.links_of(path))
        directives = (link.directive for link in links if link.target == header)
        counts = Counter(d.written for d in directives if d and d.form == Form.INCLUDE)
        return [spelling for spelling, _ in counts.most_common()]

    def _leads_to(self, path: str, spelling: str, header: str) -> bool:
        found = self._graph.project.compilers_find(path, spelling, header)
        return self._graph.resolve(path, spelling) == [header] if found is None else found

    def _spelling_for(self, path: str, header: str) -> str:
        if is_external(header):
            is_of_c = c_form(header[1:-1]) != cxx_form(header[1:-1])
            return self._standard_spelling(path, header) if is_of_c else header
        usual, habits = self._usual_spellings(header), list(self._habits(path, header))
        project = self._graph.project
        own_folder, *folders = project.folders_searched_for(path)
        searched = [f'"{header[len(f) + 1 :]}"' for f in folders if header.startswith(f + "/")]
        # One that the project already has is best, if it suits the file.
        known = [habit for habit in habits if habit[1:-1] in (each[1:-1] for each in usual)]
        if path not in project.compiled and not project.why_not_editable(header):
            usual = []  # only the file's own includes show which folders are searched for it
        for spelling in (*known, *usual, *habits, *sorted(searched, key=len)):
            if self._leads_to(path, spelling, header):
                return spelling
        return f'"{os.path.relpath(header, own_folder)}"'

    def _find_first_code_line(self, path: str) -> int:
        stretches = stretches_of(self._graph.text_of(path).text)
        return next((s.lines[0] for s in stretches if s.tokens and not s.word), 1 << 30)

    def _find_enclosed_directives(self, path: str) -> dict[int, bool]:
        """Map the line of each include in braces or a value to whether that is `extern "C" {`."""
        text, lines = self._graph.text_of(path), {}
        last = max((directive.span.stop for directive in text.directives), default=0)
        are_linkage: list[bool] = []
        is_in_value = False
        for word, tokens, token_lines, _ in stretches_of("\n".join(lines_of(text.text)[:last])):
            if word and token_lines and (are_linkage or is_in_value):
                lines[token_lines[0]] = all(are_linkage) and not is_in_value
            if tokens and not word:
                is_in_value = tokens[-1] in ("=", ",", "(")
            for place, token in enumerate(() if word else tokens):
                if token == "{":
                    are_linkage.append(tokens[place - 2 : place] == ["extern", STRING])
                elif token == "}":
                    del are_linkage[-1:]
        return lines

    def _find_pasted(self, includer: str) -> set[str]:
        """Return what a file includes inside a function, a class or a namespace."""
        enclosed, links = self._enclosed_directives(includer), self._graph.links_of(includer)
        lines = {line for line, is_linkage in enclosed.items() if not is_linkage}
        return {each.target for each in links if each.directive and each.directive.line in lines}

    def _is_fragment(self, path: str) -> bool:
        above = self._graph.above(path)
        return any(not above.isdisjoint(self._pasted_by(each)) for each in above)

    def _includes_at_the_top(self, path: str, before: int) -> list[Directive]:
        directives = self._graph.text_of(path).directives
        enclosed = self._enclosed_directives(path)
        above = [d for d in directives if d.form == Form.INCLUDE and d.line < before]
        above = [directive for directive in above if directive.span.start not in enclosed]
        code = self._first_code_line(path)
        return [d for d in above if d.line < code] or above

    def _first_free_line(self, path: str) -> int:
        """Return the first line after the opening comment and the include guard."""
        text = self._graph.text_of(path).text
        directives = [
            d for d in self._directives(path) if d.span.start < self._first_code_line(path)
        ]
        if directives and (directives[0].word, directives[0].rest) == ("pragma", "once"):
            return directives[0].span.stop
        if directives[1:] and directives[0].guard and directives[1].word == "define":
            return directives[1].span.stop
        lines = lines_of(text)
        start = min(
            [self._first_code_line(path), len(lines) + 1, *(d.span.start for d in directives)]
        )
        blanks = [number for number, line in enumerate(lines[: start - 1], 1) if not line.strip()]
        if not blanks:
            return 1
        after_blank = "".join(lines[blanks[-1] : start - 1])
        is_in_comment = "*/" in after_blank.partition("/*")[0]
        return start if is_in_comment else blanks[-1] + 1

    def after_includes(self, path: str, before: int = 1 << 30) -> int:
        """Return the line after the file's first includes, and after any `#endif` of theirs."""
        includes = self._includes_at_the_top(path, before)
        if not includes:
            return self._first_free_line(path)
        directives = self._directives(path)
        ends = (d for d in directives if d.span.start >= includes[-1].span.start and not d.branch)
        end = next(ends, None)
        if end and end.span.stop <= min(
            before, max(self._first_code_line(path), includes[-1].span.stop)
        ):
            return end.span.stop
        plain = [directive for directive in includes if not directive.conditional]
        return plain[-1].span.stop if plain else self._first_free_line(path)

    def _must_come_first(self, path: str, directive: Directive) -> bool:
        is_own = _stem(directive.spelling) == _stem(path)
        return is_own or self._off_limits.is_configuration(directive.spelling)

    def _sorted_place(self, path: str, spelling: str, includes: list[Directive]) -> int:
        leading = 0
        while includes[leading:] and self._must_come_first(path, includes[leading]):
            leading += 1
        rest = includes[leading:]
        peers = [d for d in rest if _kind(d.written) == _kind(spelling)]
        in_same_marks = [d for d in rest if d.written[0] == spelling[0]]
        if peers:
            earlier = [peer for peer in peers if peer.written.lower() < spelling.lower()]
            last = max(earlier, key=lambda peer: peer.written.lower(), default=None)
            return last.span.stop if last else peers[0].span.start
        if in_same_marks:  # C's headers come before C++'s
            return in_same_marks[0].span.start if "." in spelling else in_same_marks[-1].span.stop
        if spelling.startswith("<") and (rest[1:] or (rest and leading)):
            return rest[0].span.start
        return includes[-1].span.stop

    def _keyword(self, path: str, models: list[Directive]) -> str:
        """Return the usual start of the model lines, with its spaces, such as `#  include `."""
        lines = lines_of(self._graph.text_of(path).text)
        found = (_KEYWORD.match(lines[model.line - 1]) for model in models)
        counts = Counter(match[0] for match in found if match)
        return counts.most_common(1)[0][0] if counts else "#include "

    def block(self, path: str, spelling: str, conditions: Conditions) -> str:
        directives = self._graph.text_of(path).directives
        models = [d for d in directives if d.conditional == bool(conditions)]
        line = f"{self._keyword(path, models)}{spelling}\n"
        return f"{opening_line(conditions)}\n{line}#endif\n" if conditions else line

    def is_testable_at(self, path: str, conditions: Conditions, line: int) -> bool:
        """Tell whether an `#if` could stand at this line: none of its macros is set later."""
        directives = self._directives(path)
        later = (d for d in directives if d.word in ("define", "undef") and d.span.start >= line)
        return macros_in(conditions).isdisjoint(map(macro_of, later))

    def _end_of_settings(self, path: str, header: str, source: int) -> int:
        """Return the line after all that may set up a header that line `source` brings."""
        ends = [d.span.stop for d in self._directives(path) if is_setting(d) and d.line < source]
        for link in self._graph.links_of(path):
            above = link.directive
            if (
                above
                and above.line <= source
                and self._side_effects.may_set_up(link.target, header)
            ):
                ends.append(above.span.stop)
        return max(ends, default=0)

    def _addition(
        self, path: str, header: str, conditions: Conditions, before: int, source: int
    ) -> Edit | None:
        """Add an include of the header under these conditions, above the line `before`.

        It stays below the settings that it had at line `source`, where the file got it from.
        Return None if there is no such place.
        """
        if self._is_fragment(path):
            return None
        spelling = self.spelling_for(path, header)
        least = self._end_of_settings(path, header, min(source, before - 1))
        includes = [d for d in self._includes_at_the_top(path, before) if d.line >= least]
        alike = [d for d in includes if set(conditions_of(d.branch)) == set(conditions)]
        if alike:
            line = self._sorted_place(path, spelling, alike)
            return Edit(path, line, added=f"{self._keyword(path, alike)}{spelling}\n")
        line = self.after_includes(path, before)
        if line < least:
            return None
        return Edit(path, line, added=self.block(path, spelling, conditions))
