"""The names that a file declares, read from its tokens. It is no parser, and may miss some."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.c_text.tokens import STRING, Stretch

_KEYWORDS = """
alignas alignof asm auto bool break case catch char char16_t char32_t class concept const consteval
constexpr constinit continue decltype default defined delete do double else enum explicit export
extern false final float for friend goto if inline int long mutable namespace new noexcept nullptr
operator override private protected public register requires restrict return short signed sizeof
static static_assert struct switch template this thread_local throw true try typedef typename union
unsigned using virtual void volatile wchar_t while
"""
KEYWORDS = frozenset(_KEYWORDS.split())
CLASS_KEYS = ("class", "struct", "union")
_GROUP = "()"
_ATTRIBUTE = re.compile(r"__\w+|_?[A-Z][A-Z\d_]+|alignas|decltype|noexcept|throw|static_assert")


class ClassName(NamedTuple):
    """Enough to declare it."""

    key: str
    name: str
    namespaces: tuple[str, ...]


class _Scope(NamedTuple):
    kind: str  # namespace, class, enum or body
    names: tuple[str, ...] = ()  # of a namespace; "" for one that cannot be reopened by its name
    resumed: tuple[str, ...] = ()  # the statement round it, which goes on after it


@dataclass
class Declared:
    names: set[str] = field(default_factory=set)  # macros, and what a namespace holds
    everywhere: set[str] = field(default_factory=set)  # those of them under no `#if`
    forward: set[str] = field(default_factory=set)  # `class X;`
    members: set[str] = field(default_factory=set)
    classes: dict[str, ClassName | None] = field(default_factory=dict)  # None: not to be declared
    # For each namespace that is opened under no `#if`, the line of its first `{`.
    openings: dict[tuple[str, ...], int] = field(default_factory=dict)
    namespace_of: dict[str, str] = field(default_factory=dict)  # the innermost, of each name
    usings: set[str] = field(default_factory=set)  # `using namespace X;`
    # The names in each declaration that adds none: an operator, a specialisation, a member's body.
    extensions: list[set[str]] = field(default_factory=list)
    completed: set[str] = field(default_factory=set)  # classes whose members it defines outside
    calls_macros: bool = False  # where they may declare something


def is_name(token: str) -> bool:
    return token.isidentifier() and token not in KEYWORDS


def _without_angles(head: list[str]) -> list[str]:
    kept, depth = [], 0
    for token in head[: head.index("operator") + 1] if "operator" in head else head:
        depth += token == "<"
        if not depth:
            kept.append(token)
        depth -= bool(depth) and token == ">"
    return kept


def _declarators(head: list[str]) -> Iterator[str]:
    """The name before each `(`, `[`, `=` or `,`."""
    name, is_open = "", True
    for before, token in zip(["", *head], [*head, ","], strict=True):
        if token in (_GROUP, "[", "=", ":", ",") and is_open:
            if name:
                yield name
            is_open = False
        if token == "," and _GROUP not in head:
            name, is_open = "", True
        elif token == "operator":
            return
        elif is_name(token) and not (name and token.startswith("__")):
            name = "" if before in ("::", "~", *CLASS_KEYS) else token


def _qualifier_of(head: list[str]) -> list[str] | None:
    """The `X` of a definition of `X::member`; None if it declares a plain name."""
    title = head[: next((n for n, t in enumerate(head) if t in (_GROUP, "=", ":")), len(head))]
    title = [token for token in title if token != "~"]
    if title[-2:-1] != ["::"] or "using" in head:
        return None
    return title[-3:-2] if is_name(title[-1]) or title[-1] == "operator" else []


def _extended_by(statement: list[str], head: list[str]) -> Iterable[str]:
    """`head` is the statement without what stands in parentheses or angles."""
    if (qualifier := _qualifier_of(head)) is not None:
        return qualifier
    if "operator" in statement:
        return statement[statement.index("operator") :]
    is_specialised = statement[:3] == ["template", "<", ">"] or statement[-1:] == [">"]
    return statement if is_specialised and "template" in head and "=" not in head else ()


class _ScopeReader:
    def __init__(self) -> None:
        self.declared = Declared()
        self._scopes = [_Scope("namespace")]
        self._head: list[str] = []  # the statement so far, with each `(...)` as one token
        self._statement: list[str] = []  # the same in full
        self._group: list[str] = []
        self._depth = 0  # of parentheses
        self._is_conditional = False
        self._at_if: list[tuple[list[_Scope], list[str], int]] = []

    def _declare(self, names: Iterable[str]) -> None:
        if any(scope.kind == "class" for scope in self._scopes):
            self.declared.members.update(names)
        else:
            self._declare_globally(list(names))

    def _declare_globally(self, names: list[str]) -> None:
        self.declared.names.update(names)
        self.declared.namespace_of |= dict.fromkeys(names, "".join(self._namespaces()[-1:]))
        self.declared.everywhere.update(() if self._is_conditional else names)

    def _namespaces(self) -> tuple[str, ...]:
        return tuple(name for scope in self._scopes for name in scope.names)

    def _close_group(self) -> None:
        head, group = self._head, self._group
        self.declared.calls_macros |= len(head) == 1 and self._scopes[-1].kind != "class"
        if group[:1] == ["*"] and head[-1:] != [_GROUP]:
            head += [*filter(is_name, group)][:1]  # a pointer to a function
        elif head and _ATTRIBUTE.fullmatch(head[-1]):
            head.pop()
        else:
            head.append(_GROUP)
        group.clear()

    def _open_class(self, head: list[str], place: int) -> _Scope:
        title = head[place + 1 : head.index(":", place) if ":" in head[place:] else None]
        names = [token for token in title if is_name(token)]
        is_template = "template" in head
        is_specialised = (
            is_template and "<" in self._head[self._head.index(names[-1]) :][:2] if names else False
        )
        if names and "::" not in title and not is_specialised:
            self._declare(names[-1:])
            namespaces = self._namespaces()
            if self._scopes[-1].kind == "namespace":
                is_plain = not (is_template or self._is_conditional or "" in namespaces)
                is_plain = (
                    is_plain and head[place] != "enum" and names[-1] not in self.declared.classes
                )
                found = ClassName(head[place], names[-1], namespaces)
                self.declared.classes[names[-1]] = found if is_plain else None
        if head[place] != "enum":
            return _Scope("class", resumed=("int",))
        return _Scope("body" if title[:1] in (["class"], ["struct"]) else "enum", resumed=("int",))

    def _end_head(self) -> list[str]:
        head, statement = _without_angles(self._head), self._statement
        if self._scopes[-1].kind == "namespace":
            after = statement[statement.index("operator") + 1 :] if "operator" in statement else []
            if after[:1] == [STRING]:  # a literal's suffix
                self._declare(after[1:2])
            elif names := set(filter(is_name, _extended_by(statement, head))):
                self.declared.extensions.append(names)
                self.declared.completed.update(_qualifier_of(head) or ())
        return head

    def _open(self, line: int) -> _Scope:
        head = self._end_head()
        if "namespace" in head:
            names = tuple(filter(is_name, head[head.index("namespace") :]))
            names = names if names and "inline" not in head else ("",)
            if not self._is_conditional:
                self.declared.openings.setdefault((*self._namespaces(), *names), line)
            return _Scope("namespace", names)
        if head[-2:] == ["extern", STRING]:
            return _Scope("namespace")
        place = next((n for n, token in enumerate(head) if token in (*CLASS_KEYS, "enum")), None)
        if place is not None and _GROUP not in head[place:] and "=" not in head:
            return self._open_class(head, place)
        self._declare(_declarators(head))
        return _Scope("body")

    def _end_statement(self) -> None:
        head = self._end_head()
        if "friend" in head:
            return
        if head[:2] == ["using", "namespace"]:
            self.declared.usings.add(head[-1])
        elif "using" in head and "=" not in head:
            self._declare(filter(is_name, head[-1:]))
        elif len(head) > 1 and head[-2] in CLASS_KEYS and "typedef" not in head:
            self.declared.forward.add(head[-1])
        elif len(head) > 1:
            self._declare(_declarators(head))

    def _take(self, token: str, line: int) -> None:
        kind = self._scopes[-1].kind
        if kind == "namespace" and token not in "{};":
            self._statement = self._statement if self._head or self._depth else []
            self._statement.append(token)
        if token == "}" and not self._depth:
            self._head = list(self._scopes.pop().resumed if self._scopes[1:] else ())
        elif kind == "body":
            self._scopes += [_Scope("body")] if token == "{" else []
        elif self._depth or token == "(":
            self._depth += (token == "(") - (token == ")")
            self._group += [token] if self._group or token != "(" else []
            if not self._depth:
                self._close_group()
        elif kind == "enum":
            self._declare([token] if is_name(token) and not self._head else [])
            self._head = [] if token == "," else [token]
        elif token == "{":
            self._scopes.append(self._open(line))
            self._head = []
        elif token == ";":
            self._end_statement()
            self._head = []
        elif token == ":" and self._head[-1:] in (["public"], ["private"], ["protected"]):
            self._head = []
        else:
            self._head.append(token)

    def read(self, stretch: Stretch) -> None:
        word, self._is_conditional = stretch.word, bool(stretch.tests)
        if word.startswith("if"):
            self._at_if.append((list(self._scopes), list(self._head), self._depth))
        elif word.startswith("el") and self._at_if:  # each branch may open the same brace
            scopes, head, self._depth = self._at_if[-1]
            self._scopes, self._head = list(scopes), list(head)
        elif word == "endif" and self._at_if:
            self._at_if.pop()
        elif word == "define":
            self._declare_globally(stretch.tokens[:1])
        elif word == "include":
            self.declared.calls_macros |= self._scopes[-1].kind == "enum"
        elif word == "undef":
            self.declared.extensions.append(set(stretch.tokens[:1]))
        elif not word:
            for token, line in zip(stretch.tokens, stretch.lines, strict=True):
                self._take(token, line)


def declared_in(stretches: Iterable[Stretch]) -> Declared:
    reader = _ScopeReader()
    for stretch in stretches:
        reader.read(stretch)
    return reader.declared
