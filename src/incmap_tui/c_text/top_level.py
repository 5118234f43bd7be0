"""A header as a list of its top-level declarations, each with its lines."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from incmap_tui.c_text.branches import BRANCHING_WORDS
from incmap_tui.c_text.declarators import TYPE_KEYS
from incmap_tui.c_text.declared import Declared, declared_in
from incmap_tui.c_text.tokens import STRING, TokenRun, is_name, stretches_of

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_GOES_ON_AFTER_BRACE = frozenset([";", ",", "{", ">", "."])


@dataclass(eq=False)
class Declaration:
    """A class, a function, a variable, an alias or a macro, with all that is inside it."""

    scopes: tuple[str, ...]  # how each one round it is opened, such as `namespace a {`
    is_macro: bool = False
    is_conditional: bool = False
    has_include: bool = False
    tokens: list[str] = field(default_factory=list)
    token_lines: list[int] = field(default_factory=list)
    tested: set[str] = field(default_factory=set)  # the words of the directives inside it

    @property
    def lines(self) -> range:
        return range(self.token_lines[0], self.token_lines[-1] + 1)

    @cached_property
    def words(self) -> set[str]:
        return {token for token in self.tokens if is_name(token)} | self.tested

    @cached_property
    def declared(self) -> Declared:
        word = "define" if self.is_macro else ""
        return declared_in([TokenRun(word, self.tokens, self.token_lines, None)])


def _scope_opened_by(tokens: list[str]) -> str:
    """Write the start of a namespace or of `extern "C" {`, or return "" for any other brace."""
    if tokens[-2:] == ["extern", STRING]:
        return 'extern "C" {'
    if "namespace" not in tokens:
        return ""
    start = tokens.index("namespace")
    words = tokens[start - 1 :] if tokens[start - 1] == "inline" else tokens[start:]
    return " ".join([*words, "{"]).replace(" :: ", "::")


def _ends_with_its_brace(tokens: list[str]) -> bool:
    """Tell a function, which its closing brace ends, from a type or a value, which a `;` ends."""
    title = tokens[: tokens.index("{")] if "{" in tokens else tokens
    if "(" not in title:
        return False
    return title[0] not in (*TYPE_KEYS, "typedef") or title[-1] == ")"


class _TopLevelReader:
    def __init__(self) -> None:
        self.found: list[Declaration] = []
        self._scopes: list[str] = []
        self._open: Declaration | None = None
        self._depth = 0
        self._may_have_ended = False  # the next token decides
        self._depths_at_ifs: list[int] = []

    def _end(self) -> None:
        if self._open:
            self.found.append(self._open)
        self._open, self._may_have_ended = None, False

    def _take(self, token: str, line: int, *, is_conditional: bool) -> None:
        if self._may_have_ended and token not in _GOES_ON_AFTER_BRACE:
            self._end()
        self._may_have_ended = False
        if not self._depth and token == "}":
            self._end()
            del self._scopes[-1:]
            return
        if self._open is None:
            self._open = Declaration(tuple(self._scopes), is_conditional=is_conditional)
        tokens = self._open.tokens
        if not self._depth and token == "{" and (scope := _scope_opened_by(tokens)):
            self._scopes.append(scope)
            self._open = None
            return
        tokens.append(token)
        self._open.token_lines.append(line)
        if token in _OPENING:
            self._depth += 1
        elif token in _CLOSING:
            self._depth = max(self._depth - 1, 0)
        if not self._depth and token in (";", "}"):
            self._open.is_conditional |= is_conditional
            if token == ";":
                self._end()
            else:
                self._may_have_ended = _ends_with_its_brace(tokens)

    def _follow_branch(self, word: str) -> None:
        """Start each branch of an `#if` at the same depth, as each may open the same brace."""
        if word.startswith("if"):
            self._depths_at_ifs.append(self._depth)
        elif word == "endif":
            del self._depths_at_ifs[-1:]
        elif self._depths_at_ifs:
            self._depth = self._depths_at_ifs[-1]

    def read(self, stretch: TokenRun) -> None:
        word, tokens, lines, _ = stretch
        is_conditional = bool(stretch.conditions)
        if not word:
            for token, line in zip(tokens, lines, strict=True):
                self._take(token, line, is_conditional=is_conditional)
            return
        if self._may_have_ended:
            self._end()
        if word in BRANCHING_WORDS:
            self._follow_branch(word)
        if self._open:
            self._open.tested.update(filter(is_name, tokens))
            self._open.has_include |= word.startswith("include")
        if word == "define" and tokens:
            is_tied = is_conditional or self._open is not None
            self.found.append(Declaration((), True, is_tied, False, tokens, lines))

    def finish(self) -> list[Declaration]:
        self._end()
        return sorted(self.found, key=lambda declaration: declaration.lines.start)


def declarations_in(text: str) -> list[Declaration]:
    """List the declarations of a text that stand in no class or function, from the top."""
    reader = _TopLevelReader()
    for stretch in stretches_of(text):
        reader.read(stretch)
    return [each for each in reader.finish() if each.tokens != [";"]]


def _lines_naming(declarations: list[Declaration], name: str) -> Iterator[int]:
    for declaration in declarations:
        yield declaration.token_lines[declaration.tokens.index(name)]


def line_declaring(text: str, name: str) -> int | None:
    """Find where a text defines a name. Failing that, it is where the name first stands."""
    having = [each for each in declarations_in(text) if name in each.tokens]
    defining = [each for each in having if name in each.declared.classes]
    declaring = [each for each in having if name in each.declared.names]
    with_member = [each for each in having if name in each.declared.members]
    return next(_lines_naming([*defining, *declaring, *with_member, *having], name), None)
