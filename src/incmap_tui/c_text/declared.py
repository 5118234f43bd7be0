"""The names that a file declares, on every branch. No macro is expanded, so some may be missed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from incmap_tui.c_text.branches import OPENING_WORDS, SWITCHING_WORDS
from incmap_tui.c_text.declarators import (
    ANGLED,
    CURLY,
    ROUND,
    SQUARE,
    TYPE_KEYS,
    Bracketed,
    declared_names,
    flattened,
    has_open_angles,
    literal_suffix,
    looks_like_macro,
    without_clutter,
)
from incmap_tui.c_text.tokens import CLASS_KEYS, NAMES_IN_C, STRING, TokenRun, is_name

_BRACKETS = {"(": ROUND, "[": SQUARE, "{": CURLY}
_CLOSING = (")", "]", "}")
_SHAPING = frozenset("()[]{},;:")  # any other token only lengthens the statement
_ONLY_IN_CXX = frozenset(["class", "namespace", "template", "::"])
_MAY_ACT = re.compile(r"[A-Za-z]\w*|_Pragma|__pragma")  # and not `__attribute__` or its like
_ACCESS = re.compile(r"public|private|protected|signals|slots|Q_SIGNALS|Q_SLOTS")


class ClassName(NamedTuple):
    """All that a forward declaration of a class has to say."""

    key: str  # class, struct or union
    name: str
    namespaces: tuple[str, ...]


@dataclass
class Declared:
    """What one file declares."""

    names: set[str] = field(default_factory=set)  # its macros, and what its namespaces hold
    unconditional: set[str] = field(default_factory=set)  # those of them that are under no `#if`
    macros: set[str] = field(default_factory=set)
    forward: set[str] = field(default_factory=set)  # `class X;`
    members: set[str] = field(default_factory=set)
    # The classes that it defines. The value is None where a forward declaration would not be safe.
    classes: dict[str, ClassName | None] = field(default_factory=dict)
    # For each namespace that is opened under no `#if`, the line of its first `{`.
    namespace_lines: dict[tuple[str, ...], int] = field(default_factory=dict)
    namespace_of: dict[str, str] = field(default_factory=dict)  # the innermost, for each name
    used_namespaces: set[str] = field(default_factory=set)  # `using namespace X;`
    # The names in each declaration that adds none: an operator, a specialisation, a member's body.
    extensions: list[set[str]] = field(default_factory=list)
    completed: set[str] = field(default_factory=set)  # classes whose members it defines outside
    calls_macros: bool = False  # in a place where they may declare something
    called_macros: set[str] = field(default_factory=set)  # at the start of a statement there
    # The macros that stand for a word where it includes a file, which may make names of that word.
    given_to_includes: dict[str, str] = field(default_factory=dict)
    is_cxx: bool = False  # it has a word that only C++ has


class Statement(NamedTuple):
    """One statement outside any class or function, up to its `;` or `{`."""

    tokens: list[str]
    has_body: bool = False
    is_macro_under_if: bool = False  # then the tokens are only those of the call


class _Kind(Enum):
    NAMESPACE = auto()  # also `extern "C" {`, and the file itself
    CLASS = auto()
    ENUM = auto()
    BODY = auto()  # nothing in it can be named from outside without the name of its owner


class _Scope(NamedTuple):
    kind: _Kind
    names: tuple[str, ...] = ()  # of a namespace; "" for one that cannot be reopened by its name
    rest: tuple[str, ...] = ()  # how the statement round it goes on, as in `struct {…} name;`
    is_conditional: bool = False  # another branch may open another namespace


_BODY = _Scope(_Kind.BODY)


class _State(NamedTuple):
    """Where the reader is. Each branch of an `#if` starts from the same state."""

    scopes: list[_Scope]
    levels: list[list[str]]  # the statement so far, and then the tokens in each open bracket


class _DeclarationReader:
    def __init__(self) -> None:
        self.declared = Declared()
        self.statements: list[Statement] = []
        self._scopes = [_Scope(_Kind.NAMESPACE)]
        self._levels: list[list[str]] = [[]]
        self._at_ifs: list[_State] = []
        self._is_conditional = False
        self._nested: list[str] = []  # types and enumerators inside a struct
        self._aliases: dict[str, str] = {}  # the macros that stand for one name, as far as read

    def _namespaces(self) -> tuple[str, ...]:
        return tuple(name for scope in self._scopes for name in scope.names)

    def _is_in_class(self) -> bool:
        return any(scope.kind == _Kind.CLASS for scope in self._scopes)

    def _declare_globally(self, name: str) -> None:
        self.declared.names.add(name)
        self.declared.namespace_of[name] = "".join(self._namespaces()[-1:])
        if not self._is_conditional:
            self.declared.unconditional.add(name)

    def _declare(self, name: str, *, is_global_in_c: bool = False) -> None:
        if not self._is_in_class():
            self._declare_globally(name)
            self._declare_globally(self._aliases.get(name, name))
            return
        self.declared.members.add(name)
        if is_global_in_c:
            self._nested.append(name)

    def _note_statement(self, statement: Statement) -> None:
        if statement.tokens and self._scopes[-1].kind == _Kind.NAMESPACE:
            self.statements.append(statement)

    def _note_extension(self, tokens: Iterable[str]) -> None:
        names = set(filter(is_name, flattened(list(tokens))))
        if names and self._scopes[-1].kind == _Kind.NAMESPACE:
            self.declared.extensions.append(names)

    def _read_declaration(self, statement: list[str]) -> None:
        """Read the functions, variables and aliases of a statement."""
        if suffix := literal_suffix(statement):
            self._declare(suffix)
            return
        for name, qualifier in declared_names(statement):
            if qualifier is not None:
                self._note_extension([qualifier])
                self.declared.completed.add(qualifier)
            elif name == "operator":
                self._note_extension(statement[statement.index(name) :])
            elif "template" in statement and (name, ANGLED) in pairwise(statement):
                self._note_extension(statement)  # a specialisation
            else:
                self._declare(name)

    def _open_type(self, statement: list[str], place: int) -> _Scope:
        key, title = statement[place], statement[place + 1 :]
        if ":" in title:
            title = title[: title.index(":")]
        names = [token for token in title if is_name(token)]
        while len(names) > 1 and looks_like_macro(names[-1]) and not looks_like_macro(names[-2]):
            names.pop()  # as in `class Name FINAL {`
        if title[-2:] == [*names[-1:], ROUND]:  # the only name is a macro's, such as `ALIGNED(8)`
            names.pop()
        if ANGLED in title or "::" in title:
            self._note_extension(statement if ANGLED in title else names)
        elif names:
            self._define_type(key, names[-1], is_template="template" in statement)
        rest = ("typedef", "int") if "typedef" in statement else ("int",)
        if key != "enum":
            return _Scope(_Kind.CLASS, rest=rest)
        is_scoped = title[:1] in (["class"], ["struct"])
        return _Scope(_Kind.BODY if is_scoped else _Kind.ENUM, rest=rest)

    def _define_type(self, key: str, name: str, *, is_template: bool) -> None:
        self._declare(name, is_global_in_c=True)
        if self._scopes[-1].kind != _Kind.NAMESPACE:
            return
        namespaces, classes = self._namespaces(), self.declared.classes
        is_hard_to_declare = is_template or key == "enum" or "" in namespaces
        is_conditional = self._is_conditional or any(each.is_conditional for each in self._scopes)
        if is_hard_to_declare or is_conditional or name in classes:
            classes[name] = None
        else:
            classes[name] = ClassName(key, name, namespaces)

    def _open_namespace(self, statement: list[str], line: int) -> _Scope:
        title = statement[statement.index("namespace") + 1 :]
        if ROUND in title:  # as in `namespace std VISIBLE(default) {`
            title = title[: max(title.index(ROUND) - 1, 0)]
        names = tuple(filter(is_name, title))
        if not names or "inline" in statement:
            names = ("",)
        if not self._is_conditional:
            self.declared.namespace_lines.setdefault((*self._namespaces(), *names), line)
        return _Scope(_Kind.NAMESPACE, names, is_conditional=self._is_conditional)

    def _scope_opened_by(self, statement: list[str], line: int) -> _Scope | None:
        """Read the statement before a `{`. Return None if the brace is only a part of a value."""
        if _is_inside_template_head(statement):
            return None
        statement = without_clutter(statement)
        if "namespace" in statement:
            return self._open_namespace(statement, line)
        if statement[-2:] == ["extern", STRING] or statement[-1:] == ["export"]:
            return _Scope(_Kind.NAMESPACE)
        if "=" in statement:
            return None
        if (place := _place_of_type_key(statement)) is not None:
            return self._open_type(statement, place)
        if statement and is_name(statement[-1]) and not looks_like_macro(statement[-1]):
            is_member_value = ":" in statement and ROUND in statement and statement[-2] in ":,"
            if is_member_value or (ROUND not in statement and len(statement) > 1):
                return None
        if "friend" not in statement or "operator" not in statement:
            self._read_declaration(statement)
        return _BODY

    def _end_statement(self, statement: list[str]) -> None:
        self._note_statement(Statement(statement))
        statement = without_clutter(statement)
        if "friend" in statement or "static_assert" in statement:
            return
        if self._scopes[-1].kind == _Kind.NAMESPACE and _is_only_a_macro(statement):
            self.declared.calls_macros = True
        if "using" in statement or "namespace" in statement:
            self._read_using(statement)
        elif "concept" in statement[:-1]:
            self._declare(statement[statement.index("concept") + 1])
        elif name := _forward_declared(statement):
            self.declared.forward.add(name)
        elif statement[:1] == ["template"] and statement[1:2] != [ANGLED]:
            self._note_extension(statement)  # an explicit instantiation
        else:
            self._read_declaration(statement)
            self._read_c_types(statement)

    def _read_c_types(self, statement: list[str]) -> None:
        """Read what `typedef int wchar_t;` and `struct tag *f();` declare by the way."""
        is_typedef = "typedef" in statement
        if is_typedef and statement[-1] in NAMES_IN_C:
            self._declare(statement[-1])
        for key, tag, after in zip(statement, statement[1:], statement[2:], strict=False):
            if key in CLASS_KEYS and is_name(tag) and (is_typedef or after == "*"):
                self.declared.forward.add(tag)

    def _read_using(self, statement: list[str]) -> None:
        if "=" in statement:
            word = "using" if "using" in statement else "namespace"
            names = statement[statement.index(word) + 1 :][:1]
        elif "namespace" in statement:
            self.declared.used_namespaces.add(statement[-1])
            return
        else:  # `using std::a, std::b;`
            pairs = zip(statement, [*statement[1:], ","], strict=True)
            names = [token for token, after in pairs if after == ","]
        for name in filter(is_name, names):
            self._declare(name)

    def _end_enumerator(self, tokens: list[str]) -> None:
        if tokens[1:2] == [ROUND]:
            self.declared.calls_macros = True
        elif tokens and is_name(tokens[0]):
            self._declare(tokens[0], is_global_in_c=True)

    def _note_macro_call(self, name: str) -> None:
        if self._scopes[-1].kind == _Kind.NAMESPACE:
            self.declared.called_macros.add(name)
        if self._is_conditional:
            self._note_statement(Statement([name], is_macro_under_if=True))

    def _close_bracket(self) -> None:
        opening, *tokens = self._levels.pop()
        statement = self._levels[-1]
        starts_statement = len(self._levels) == 1 and len(statement) == 1
        if starts_statement and opening == "(" and self._scopes[-1].kind != _Kind.CLASS:
            self.declared.calls_macros = True
            if _MAY_ACT.fullmatch(statement[0]) and is_name(statement[0]):
                self._note_macro_call(statement[0])
        statement.append(Bracketed.of(_BRACKETS[opening], tokens))

    def _close_scope(self) -> None:
        if self._scopes[-1].kind == _Kind.ENUM:
            self._end_enumerator(self._levels[0])
        self._levels = [[]]
        if len(self._scopes) > 1:
            self._levels[0] += self._scopes.pop().rest

    def _take(self, token: str, line: int) -> None:
        statement, kind = self._levels[0], self._scopes[-1].kind
        if len(self._levels) > 1:
            if token in _BRACKETS:
                self._levels.append([token])
            elif token in _CLOSING:
                self._close_bracket()
            else:
                self._levels[-1].append(token)
        elif statement[-1:] == ["operator"] and _is_operator_sign(token):
            return
        elif (
            token == "{"
            and kind != _Kind.ENUM
            and (scope := self._scope_opened_by(statement, line))
        ):
            self._note_statement(Statement(statement, has_body=True))
            self._scopes.append(scope)
            self._levels = [[]]
        elif token in _BRACKETS:
            self._levels.append([token])
        elif token == "}":
            self._close_scope()
        elif token == "," and kind == _Kind.ENUM:
            self._end_enumerator(statement)
            self._levels = [[]]
        elif token == ";":
            self._end_statement(statement)
            self._levels = [[]]
        elif token == ":" and statement and _ACCESS.fullmatch(statement[-1]):
            self._levels = [[]]
        else:
            statement.append(token)

    def _read_directive(self, word: str, tokens: list[str]) -> None:
        if word in OPENING_WORDS:
            self._at_ifs.append(_State(list(self._scopes), list(map(list, self._levels))))
        elif word in SWITCHING_WORDS and self._at_ifs:  # each branch may open the same brace
            scopes, levels = self._at_ifs[-1]
            self._scopes, self._levels = list(scopes), list(map(list, levels))
        elif word == "endif" and self._at_ifs:
            self._at_ifs.pop()
        elif word == "define" and tokens:
            self._declare_globally(tokens[0])
            self.declared.macros.add(tokens[0])
            if len(tokens) == 2 and is_name(tokens[1]) and not tokens[1].startswith("_"):
                self._aliases[tokens[0]] = tokens[1]
        elif word == "undef":
            self.declared.extensions.append(set(tokens[:1]))
            self._aliases.pop("".join(tokens[:1]), None)
        elif word == "include":
            self.declared.given_to_includes.update(self._aliases)
            self.declared.calls_macros |= self._scopes[-1].kind == _Kind.ENUM

    def read(self, stretch: TokenRun) -> None:
        self._is_conditional = bool(stretch.conditions)
        if stretch.word:
            self._read_directive(stretch.word, stretch.tokens)
            return
        self.declared.is_cxx = self.declared.is_cxx or not _ONLY_IN_CXX.isdisjoint(stretch.tokens)
        is_in_body, inner = self._scopes[-1].kind == _Kind.BODY, self._levels[-1]
        for token, line in zip(stretch.tokens, stretch.lines, strict=True):
            if is_in_body:
                if token == "{":
                    self._scopes.append(_BODY)
                elif token == "}":
                    self._close_scope()
                else:
                    continue
            elif token in _SHAPING or (inner and inner[-1] == "operator"):
                self._take(token, line)
            else:
                inner.append(token)
                continue
            is_in_body, inner = self._scopes[-1].kind is _Kind.BODY, self._levels[-1]

    def finish(self) -> Declared:
        if not self.declared.is_cxx:  # a struct of C's is no scope for types and enumerators
            self.declared.names.update(self._nested)
        return self.declared


def _is_only_a_macro(statement: list[str]) -> bool:
    """Tell whether a macro must make a declaration's name, as in `extern DECLARE(a);`."""
    words = [token for token in statement if token not in ("extern", "static", "typedef", STRING)]
    if words[1:] in ([], [ROUND]):
        return bool(words) and is_name(words[0])
    return words[-1] == ROUND and looks_like_macro(words[-2]) and ROUND not in words[:-1]


def _is_operator_sign(token: str) -> bool:
    """Signs such as `<` and `=` are dropped after `operator`, where they would be misread."""
    return not (token.isidentifier() or token in ("(", ";", "{", "}", STRING))


def _is_inside_template_head(statement: list[str]) -> bool:
    """Tell whether a `{` here starts a list of requirements, or a default argument's value."""
    if "template" not in statement:
        return False
    if statement[-1] == "requires" or statement[-2:] == ["requires", ROUND]:
        return statement.count("requires") > 1 or "concept" in statement
    is_title = statement[-1] == ">" or any(key in statement[-3:] for key in TYPE_KEYS)
    return not is_title and "operator" not in statement and has_open_angles(statement)


def _place_of_type_key(statement: list[str]) -> int | None:
    """Find the `class` or `enum` of a statement that defines a type, and no function."""
    for place, token in enumerate(statement):
        if token in TYPE_KEYS:
            title = statement[place + 1 :]
            if ":" in title:
                title = title[: title.index(":")]
            called = [n for n, each in enumerate(title) if each == ROUND]
            # Only a macro's call can stand between the key and the name, as `ALIGNED(8)` does.
            is_function = any(n != 1 and not looks_like_macro(title[n - 1]) for n in called)
            if is_function or "*" in title or "->" in statement[:place]:
                return None
            return place
    return None


def _forward_declared(statement: list[str]) -> str:
    """Return the X of `class X;` or `enum class X : int;`, or "" for any other statement."""
    if "typedef" in statement or not any(key in statement for key in TYPE_KEYS):
        return ""
    if "enum" in statement and ":" in statement:
        statement = statement[: statement.index(":")]
    *before, name = statement
    if before[-1:] and looks_like_macro(before[-1]) and "class" in before[-2:-1]:
        before.pop()  # as in `class API X;`
    return name if before and before[-1] in TYPE_KEYS and is_name(name) else ""


def _having_read(stretches: Iterable[TokenRun]) -> _DeclarationReader:
    reader = _DeclarationReader()
    for stretch in stretches:
        reader.read(stretch)
    return reader


def declared_in(stretches: Iterable[TokenRun]) -> Declared:
    return _having_read(stretches).finish()


def statements_in(stretches: Iterable[TokenRun]) -> list[Statement]:
    return _having_read(stretches).statements
