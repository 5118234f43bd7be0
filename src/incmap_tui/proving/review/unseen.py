"""What code that no build compiles may use unseen, and what a header may offer it unseen."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from incmap_tui.c_text.branches import Choices, choices_of, simplified
from incmap_tui.c_text.conditions import Conditions, parts_of, together
from incmap_tui.c_text.declared import statements_in
from incmap_tui.c_text.directives import all_directives
from incmap_tui.c_text.effects import macro_of, unnamed_offer_of
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_names import c_form
from incmap_tui.c_text.standard_owners import first_word_of, standard_prefixes
from incmap_tui.c_text.system_headers import is_external, is_library
from incmap_tui.c_text.tokens import KEYWORDS, directive_stretches, is_name, stretches_of
from incmap_tui.c_text.top_level import declarations_in
from incmap_tui.model.reachable import reachable
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.macro_index import PREDEFINED
from incmap_tui.proving.review.text_graph import TextGraph

_SAME_EVERYWHERE = re.compile(r"<(?:assert|inttypes|iso646|std(?:align|arg|bool|def|int))\.h>")
_OF_NO_SYSTEM_HEADER = re.compile(
    r"typeid|std|_Pragma|__(?:\w+__|builtin\w+|declspec|cdecl|inline|u?int\d+(?:_t)?)"
    r"|[a-z]|testing|(?:TEST|EXPECT|ASSERT|REQUIRE|CHECK)(?:_\w+)?"
)
# No header declares an attribute's words, a label, or the parameter of a macro or a function.
_UNDECLARED_WORDS = re.compile(
    r"__attribute__\s*\(\(.*?\)\)|__declspec\s*\(\w+|\[\[.*?\]\]|#\s*define\s+\w+\([^)]*"
    r"|goto(?<!\w.{4})\s+\w+|void(?<!\w.{4})[\s*]+\w+\s*[,;)=>]"
    r"|typename(?<!\w.{8})[\s*]+\w+\s*[,;)=>]"
)


class _Macros(NamedTuple):
    pasting: set[str]  # those that paste tokens, or call one that does
    bodies: dict[str, list[str]]  # of all
    words: set[str]  # in those


def _conditions_of(choices: Choices) -> Conditions:
    return together(*(parts_of(choice.test) for choice in choices))


def _is_joined_from(name: str, words: Collection[str], most_parts: int = 4) -> bool:
    if most_parts < 2:
        return False
    rests = (name[size:] for size in range(1, len(name)) if name[:size] in words)
    return any(rest in words or _is_joined_from(rest, words, most_parts - 1) for rest in rests)


def _arguments_of(tokens: list[str], place: int) -> list[str]:
    """Return the tokens in the brackets of the call whose name stands at this place."""
    depth = 0
    for end in range(place + 1, len(tokens)):
        depth += (tokens[end] == "(") - (tokens[end] == ")")
        if depth <= 0:
            return tokens[place + 2 : end]
    return tokens[place + 2 :]


class UnseenCode:
    """It looks at a file's uncompiled branches, or at the whole of a file that no build reads."""

    def __init__(self, graph: TextGraph, owners: Owners, unedited: EditedGraph) -> None:
        self._graph, self._owners = graph, owners
        self.made_names = cache(self._find_made_names)
        self.offer_of = cache(self._find_offer)
        self.mentions = cache(self._find_mentions)
        self.strange_mentions = cache(self._find_strange_mentions)
        self._pastes = cache(lambda path: "##" in graph.text_of(path).text)
        self._pasting_in = lru_cache(maxsize=256)(self._find_pasting_in)
        self._words_of_calls = cache(self._find_words_of_calls)
        self._pasted_words = cache(self._find_pasted_words)
        self.partly_defined = cache(self._find_partly_defined)
        self.may_have_more_names = cache(self._may_have_more_names)
        self._files_near = cache(lambda path: unedited.files_in(unedited.possibly_read(path)))
        self._macros_of = cache(self._find_macros)
        self._prefixes_of = cache(self._find_prefixes)

    def _may_have_more_names(self, node: str) -> bool:
        """Tell whether a header may declare names on another platform that are not known here."""
        if not is_external(node):
            declared = self._owners.declared(node)
            makes_names = declared.calls_macros or bool(declared.given_to_includes)
            return makes_names or self._expands_statements(node)
        in_c = f"<{c_form(node[1:-1])}>"
        return in_c.endswith(".h>") and not (is_library(node) or _SAME_EVERYWHERE.fullmatch(in_c))

    def _expands_statements(self, path: str) -> bool:
        """Tell whether a header has a bare macro that stands for whole declarations."""
        statements = statements_in(stretches_of(self._graph.text_of(path).text))
        words = {statement.tokens[0] for statement in statements}
        all_macros = map(self._macros_of, self._files_near(path))
        return any(";" in macros[name] for macros in all_macros for name in words & macros.keys())

    def _find_made_names(self, node: str) -> re.Pattern[str] | None:
        """Return a pattern of the words that a header hands to macros which may declare names."""
        if is_external(node):
            return None
        words = set(self._owners.declared(node).given_to_includes.values())
        macros = self._macros_of(node)
        for each in declarations_in(self._graph.text_of(node).text):
            is_call = each.tokens[1:2] == ["("] and not each.is_macro
            if is_call:  # more calls may follow, with no `;` between them
                words.update(takewhile(lambda token: token != "{", each.tokens))
            elif each.declared.calls_macros:
                words |= each.words
        words = words.union(*(macros.get(word, ()) for word in words))
        stems = sorted(word for word in words if is_name(word) and len(word) > 2)
        return re.compile("|".join(map(re.escape, stems))) if stems else None

    def _find_offer(self, node: str) -> str:
        """Describe what code may use of a header without any name that leads to it, or give ""."""
        if is_external(node):
            return ""
        declared = self._owners.declared(node)
        opened = {
            name
            for path in self._files_near(node)
            for names in self._owners.declared(path).namespace_lines
            for name in names
        }
        for name in sorted(declared.used_namespaces):
            if name not in opened or name.endswith("literals"):
                return f"its using namespace {name}"
        return unnamed_offer_of(self._graph.text_of(node).text, declared)

    def _find_mentions(self, path: str, is_built: bool) -> list[Mention]:
        """List the mentions in code that may not have been compiled."""
        mentions = self._owners.uses_of(path).lines
        return [m for m in mentions if m.usage != Usage.TEST and (m.conditions or not is_built)]

    def _find_prefixes(self, path: str) -> set[str]:
        """Return the first words of a file's own macros, such as the `LUA` of `LUA_API`."""
        declared = self._owners.declared(path)
        return {first_word_of(name) for name in declared.macros & declared.unconditional}

    def _is_switch(self, name: str, path: str) -> bool:
        """Tell whether a tested macro is the compiler's, the build's or the project's own."""
        if PREDEFINED.fullmatch(name):
            return True
        word = first_word_of(name)
        is_own = any(word in self._prefixes_of(each) for each in self._files_near(path))
        return is_own and word not in standard_prefixes()

    def _find_strange_mentions(self, path: str, is_built: bool) -> list[Mention]:
        """List the unseen or tested names that some header must declare, and not the file."""
        uses, found = self._owners.uses_of(path), []
        tests = [test for test in uses.tests if not self._is_switch(test.name, path)]
        spans = _UNDECLARED_WORDS.findall(self._graph.text_of(path).text)
        undeclared = {word for span in spans for word in re.findall(r"\w+", span)}
        for mention in chain(self.mentions(path, is_built), tests):
            name = mention.name
            if mention.access != Access.PLAIN or mention not in uses.by_name.get(name, ()):
                continue
            # `a & O_BINARY` and `a && _kbhit()` look like declarations too.
            is_variable = name[0].islower() and mention.usage != Usage.CALL
            is_own = is_variable and any(each.is_declarator for each in uses.all_by_name[name])
            is_own = is_own or (name in undeclared and mention.usage != Usage.TEST)
            if not (is_own or name in KEYWORDS or _OF_NO_SYSTEM_HEADER.fullmatch(name)):
                found.append(mention)
        return found

    def _find_partly_defined(self, path: str) -> dict[str, list[Conditions]]:
        """Map each macro that a file defines only in some branches to the conditions of those."""
        ways: dict[str, list[Choices]] = defaultdict(list)
        guards = set()
        for directive in all_directives(self._graph.text_of(path).text):
            if directive.word == "define" and not directive.is_dead:
                ways[macro_of(directive)].append(choices_of(directive.branch))
                guards.add(directive.guard)
        partly = {name: found for name, found in ways.items() if simplified(found) != [()]}
        conditions = {name: list(map(_conditions_of, found)) for name, found in partly.items()}
        # A file of only `#ifndef O_BINARY`, `#define O_BINARY 0` looks as if it had a guard.
        return conditions | {name: [] for name in guards if name}

    def stand_in_mentions(self, path: str, within: str) -> Iterator[Mention]:
        """Yield the uses of each macro that the project defines only where the system does not."""
        uses = self._owners.uses_of(path).all_by_name
        for file in self._files_near(within):
            partly = self.partly_defined(file)
            for name in sorted(partly.keys() & uses.keys()):
                for mention in uses[name]:
                    is_defined = any(set(way).issubset(mention.conditions) for way in partly[name])
                    is_use = mention.access == Access.PLAIN and mention.usage != Usage.TEST
                    if is_use and not is_defined and not self._is_switch(name, file):
                        yield mention

    def _find_macros(self, path: str) -> dict[str, list[str]]:
        """Map each macro of a file to the tokens of all its definitions."""
        macros: dict[str, list[str]] = {}
        for stretch in directive_stretches(self._graph.text_of(path).text):
            if stretch.word == "define" and stretch.tokens:
                macros.setdefault(stretch.tokens[0], []).extend(stretch.tokens[1:])
        return macros

    def macros_confining(self, path: str, name: str) -> set[str]:
        """Return the macros of a file that use a name, or none if its other code does so too."""
        stretches = stretches_of(self._graph.text_of(path).text)
        if any(name in each.tokens for each in stretches if each.word != "define"):
            return set()
        return {macro for macro, body in self._macros_of(path).items() if name in body}

    def _pasting(self, within: str) -> _Macros:
        files = (file for file in self._files_near(within) if any(self._macros_of(file).values()))
        return self._pasting_in(tuple(files))

    def _find_pasting_in(self, files: tuple[str, ...]) -> _Macros:
        bodies: dict[str, list[str]] = {}
        for file in files:
            for name, tokens in self._macros_of(file).items():
                bodies[name] = bodies.get(name, []) + tokens
        pasting = {name for name, body in bodies.items() if "#\0#" in "\0".join(body)}
        while pasting and (
            more := {n for n in bodies.keys() - pasting if not pasting.isdisjoint(bodies[n])}
        ):
            pasting |= more
        return _Macros(pasting, bodies, set().union(*bodies.values()))

    def _tokens_of(self, path: str) -> set[str]:
        stretches = stretches_of(self._graph.text_of(path).text)
        return set[str]().union(*(stretch.tokens for stretch in stretches))

    def _find_pasted_words(self, path: str, within: str) -> tuple[set[str], set[str]]:
        """Return the macros that paste tokens in a file, and the words that they may join."""
        if not any(map(self._pastes, self._files_near(within))):
            return set(), set()
        pasting, bodies, _ = self._pasting(within)
        if pasting.isdisjoint(self._owners.uses_of(path).all_by_name):
            return set(), set()
        words = self._tokens_of(path)
        for name in pasting | (words & bodies.keys()):
            words.update(bodies[name])
        return pasting, words

    def _find_words_of_calls(self, path: str, within: str) -> dict[str, set[str]]:
        """Map each pasting macro that a file calls to its arguments and all that they expand to."""
        pasting, bodies, _ = self._pasting(within)
        given: dict[str, set[str]] = defaultdict(set)
        for stretch in stretches_of(self._graph.text_of(path).text):
            for place, token in enumerate(stretch.tokens):
                if token in pasting and not stretch.word:
                    given[token].update([token], _arguments_of(stretch.tokens, place))
        return {
            macro: set(reachable(words, lambda word: set(bodies.get(word, ()))))
            for macro, words in given.items()
        }

    def _may_join(self, path: str, within: str, names: Collection[str]) -> bool:
        """Tell quickly whether a file calls a pasting macro, and has the parts of any name."""
        if not (names and any(map(self._pastes, self._files_near(within)))):
            return False
        macros = self._pasting(within)
        if macros.pasting.isdisjoint(self._owners.uses_of(path).all_by_name):
            return False
        words = self._tokens_of(path) | macros.words
        return any(_is_joined_from(name, words) for name in names)

    def pasted_from_arguments(
        self, path: str, within: str, names: Collection[str]
    ) -> Iterator[tuple[Mention, str]]:
        """Yield each of the names that a call of a macro may paste from its own arguments."""
        if not self._may_join(path, within, names):
            return
        mentions = self._owners.uses_of(path).all_by_name
        for macro, words in self._words_of_calls(path, within).items():
            for name in sorted(name for name in names if _is_joined_from(name, words)):
                yield from ((mention, name) for mention in mentions.get(macro, ()))

    def pasted_names(
        self, path: str, within: str, is_built: bool, names: Collection[str]
    ) -> Iterator[tuple[Mention, str]]:
        """Yield each of the names that an unseen call of a macro may paste together."""
        mentions = self.mentions(path, is_built)
        if not (mentions and names):
            return
        pasting, words = self._pasted_words(path, within)
        calls = [mention for mention in mentions if mention.name in pasting]
        if calls:
            for name in sorted(name for name in names if _is_joined_from(name, words)):
                yield from ((mention, name) for mention in calls)
