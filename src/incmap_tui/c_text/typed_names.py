"""The names through which code can have an object without naming its type."""

from collections import defaultdict

from incmap_tui.c_text.declarators import BUILT_IN_TYPES
from incmap_tui.c_text.tokens import CLASS_KEYS, KEYWORDS, is_name

_DECORATIONS = ("*", "&", "&&", "const")
_ENDS = (";", "{", "}", "")
_AFTER_A_DECLARATOR = frozenset("()[=,:;{")
_NEVER_AFTER_A_TYPE = frozenset([*_ENDS, "(", ",", ".", "->", "="])
_BEFORE_FOLLOWING = ("*", ".", "->", "+", "-", "throw")
_AFTER_PASSING_ON = frozenset([")", ",", ";", "{", "}"])
_AFTER_A_POINTER = _AFTER_PASSING_ON | {"=", "==", "!=", "?", ":", "&&", "||"}


def _after_brackets(tokens: list[str], place: int) -> str:
    """Return the token after the `)` that closes the `(` at this place."""
    depth = 1
    while depth and tokens[place + 1] not in _ENDS:
        place += 1
        if tokens[place] == "(":
            depth += 1
        elif tokens[place] == ")":
            depth -= 1
    return "" if depth else tokens[place + 1]


def _open_angle(tokens: list[str], place: int) -> int | None:
    """Find the `<` that is still open at this place, within the same statement."""
    depth = 1
    while depth and tokens[place - 1] not in _ENDS:
        place -= 1
        depth += (tokens[place] == ">") - (tokens[place] == "<")
    return None if depth else place


def _type_before(tokens: list[str], place: int) -> list[str]:
    """Return the tokens of the type that stands before a name, with a template's arguments."""
    while tokens[place - 1] == "::" and is_name(tokens[place - 2]):
        place -= 2
    while tokens[place - 1] in _DECORATIONS:
        place -= 1
    last = tokens[place - 1]
    if last == ">":
        start = _open_angle(tokens, place - 1)
        return tokens[start - 1 : place] if start else []
    return [last] if is_name(last) or last in BUILT_IN_TYPES or last == "using" else []


def _is_handed_over(tokens: list[str], place: int) -> bool:
    """Tell whether a name starts an argument or a result, and not an operand or a condition."""
    if tokens[place - 1] == "(":
        return is_name(tokens[place - 2]) and tokens[place - 2] not in ("typeid", "assert")
    return tokens[place - 1] in (",", "&", "return", *_ENDS)


def _function_called(tokens: list[str], bracket: int) -> str:
    """Name the function before a `(`. Return "" for a constructor's call, as in `Box<T> box(`."""
    name, before = tokens[bracket - 1], tokens[bracket - 2]
    is_declared = before == ">" or is_name(before)
    return name if is_name(name) and not is_declared else ""


def _rest_of_statement(tokens: list[str], place: int) -> list[str]:
    end = place
    while tokens[end] not in _ENDS:
        end += 1
    return tokens[place + 1 : end]


class TypedNames:
    """For each type that a file names, the other names that lead to an object of it."""

    def __init__(self) -> None:
        # Variables, aliases and functions that are of the type, point to it or return it.
        self.holders: dict[str, set[str]] = defaultdict(set)
        # Functions that an argument may be converted for, and classes that own one.
        self.makers: dict[str, set[str]] = defaultdict(set)
        self.pointers: set[str] = set()  # the holders that are declared with a `*`
        self.references: set[str] = set()
        self.values: set[str] = set()
        self.followed: set[str] = set()  # the names that are more than passed on or compared
        self.compared: set[str] = set()  # or assigned, tested or looped over
        # The functions to which each name is handed on. "" stands for one that has no plain name.
        self.takers: dict[str, set[str]] = defaultdict(set)
        self.last_class = ""  # that has been defined

    def _note_parameter(self, name: str, after: str, function: str) -> None:
        is_unnamed = after in (",", ")") and name[0].isupper()
        if is_unnamed or after in ("&", "&&") or after.isidentifier():
            self.makers[name].add(function)

    def _note_use(self, tokens: list[str], place: int, bracket: int | None) -> None:
        name, after = tokens[place], tokens[place + 1]
        if name in self.followed:
            return
        if after == "(":  # what counts is what happens to the result
            after = _after_brackets(tokens, place + 1)
        while tokens[place - 1] in (".", "->", "::") and is_name(tokens[place - 2]):
            place -= 2
        if tokens[place - 1] in _BEFORE_FOLLOWING or after not in _AFTER_A_POINTER:
            self.followed.add(name)
            return
        if after not in _AFTER_PASSING_ON or not _is_handed_over(tokens, place):
            self.compared.add(name)
        if bracket is not None and after in (",", ")"):
            if tokens[bracket - 1] not in KEYWORDS:
                self.takers[name].add(_function_called(tokens, bracket))
        elif after == "}" or (after == "," and tokens[place - 1] in ("{", ",")):
            self.takers[name].add("")  # it goes to some constructor

    def _note_holder(self, tokens: list[str], place: int) -> None:
        before = tokens[place - 2] if tokens[place - 1] == "const" else tokens[place - 1]
        kind = {"*": self.pointers, "&": self.references}.get(before, self.values)
        kind.add(tokens[place])

    def only_passes_on(self, name: str, declarer: "TypedNames") -> bool:
        """Tell whether this file can do without the class behind a pointer or a reference."""
        if name in self.followed or name in declarer.values:
            return False
        if name in declarer.references:
            return name not in self.compared
        return name in declarer.pointers

    def note(self, tokens: list[str], place: int, bracket: int | None) -> bool:
        """Take in the name at this place, and tell whether it is being declared there.

        `bracket` is the place of the `(` that is open there. The tokens must end in a few empty
        strings, so that no look to either side can fail.
        """
        name, after = tokens[place], tokens[place + 1]
        if tokens[place - 1] in CLASS_KEYS and after in ("{", ":", "final"):
            self.last_class = name
        if bracket and is_name(tokens[bracket - 1]):
            self._note_parameter(name, after, tokens[bracket - 1])
        if after not in _AFTER_A_DECLARATOR and not after.isupper():
            self._note_use(tokens, place, bracket)
            return False
        words = [] if tokens[place - 1] in _NEVER_AFTER_A_TYPE else _type_before(tokens, place)
        if not words:
            self._note_use(tokens, place, bracket)
            return False
        self._note_holder(tokens, place)
        is_owned = "<" in words and "*" not in words and after != "("
        if words in (["auto"], ["using"]):
            words = _rest_of_statement(tokens, place)
        for word in filter(is_name, words):
            self.holders[word].add(name)
            if is_owned and words[0] not in ("shared_ptr", "weak_ptr"):
                self.makers[word].add(self.last_class)
        return True
