"""Reads from a Makefile the flags that it compiles with, as a header must be made with the same.

make is never run, since even `make -n` runs commands and writes files.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from incmap_tui.model.pch import MakeRule
from incmap_tui.storage.files import text_or_nothing

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
# By the source's suffix, and not by its language: CC=g++ compiles a .c file as C++.
_BUILT_IN_VARIABLES = {
    ".c": ("CC", "CFLAGS"),
    **dict.fromkeys((".cc", ".cpp", ".C"), ("CXX", "CXXFLAGS")),
}
_SAYS_GENERATED = re.compile(r"^#.*(?:generated (?:by|file|from)|auto-?generated)", re.I | re.M)
_INCLUDE = re.compile(r"^(-?)include[ \t]+([^#\n]+)", re.M)
_VARIABLE = r"\$(?:\([^()]*\)|\{[^{}]*\})"
_RULE = re.compile(
    rf"^(?P<targets>(?:{_VARIABLE}|[^\t\n#:=])+):(?!=)(?P<prerequisites>[^\n;]*)"
    r"(?P<recipe>(?:;.*)?(?:\n(?:\t.*|#.*|(?:if|else|endif)[^:\n]*|)$)*)",
    re.M,
)
_STRIPPED = re.compile(r"\$\(strip[ \t]+((?:[^()\n]|\([^()\n]*\))*)\)")
_COMPILER_CALL = re.compile(r"\$[({](CC|CXX|COMPILE\.\w+)[)}][ \t]([^\n;&|]*)")
_INPUT_OR_OUTPUT = re.compile(
    r"""(?<!\S)(?:-(?:o|M[FTQ])\s*\S+|-c|-M\w*|["']?\$<["']?|\S*\$\*\S*)(?!\S)"""
)
_DEPENDS_ON_RULE = re.compile(r"\$[({]?[@<^+?*$\d]")
_AUTOMATIC_VARIABLE = re.compile(r"(?<!\$)\$[({]?[@<^+?*]")
_NAMED_VARIABLE = re.compile(r"\$[({](?:call\s+)?([\w.-]+)")
_ASSIGNMENT = re.compile(
    r"^(?!\t)(?:(?P<targets>(?:\$[({][^)}\n]*[)}]|[^\n#:=$])+)::?(?!:?=))?"
    r"[ \t]*(?:(?:export|override|private)[ \t]+)*"
    r"(?P<name>[\w.-]+)[ \t]*(?:[+?!]|:*)=(?P<value>[^#\n]*)",
    re.M,
)

_PLAIN_OBJECT = re.compile(r"[\w./+-]+\.o")


class NoMakeRule(Exception):
    """The Makefile does not show how a file is compiled. The message says why."""


class _Rule(NamedTuple):
    target: str  # a name or a pattern
    recipe: str


def find_makefile(folder: str) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(folder, n) for n in _MAKEFILES)), None)


def _text_with_includes(makefile: str) -> tuple[str, bool]:
    """Give the text of a Makefile and of those it includes, and whether all could be found."""
    paths, texts, is_whole = [makefile], [], True
    for path in paths:
        texts.append(re.sub(r"\\\r?\n\s*", " ", text_or_nothing(path)).replace("\r", ""))
        for is_optional, names in _INCLUDE.findall(texts[-1]):
            for name in names.split():
                included = os.path.normpath(os.path.join(os.path.dirname(makefile), name))
                if not os.path.isfile(included):
                    is_whole = is_whole and bool(is_optional or name.endswith((".d", ".d)")))
                elif included not in paths:
                    paths.append(included)
    return "\n".join(texts), is_whole


def _rules_from(suffix: str, text: str) -> Iterator[_Rule]:
    """Yield the rules that make something out of a source file with this suffix."""
    for rule in _RULE.finditer(text):
        if not re.search(r"^;|\n\t", rule["recipe"]):
            continue
        takes_source = any(word.endswith(suffix) for word in rule["prerequisites"].split())
        for target in rule["targets"].split():
            if target.startswith(f"{suffix}."):  # the old form of a pattern, such as .c.o
                yield _Rule("%" + target.removeprefix(suffix), rule["recipe"])
            elif takes_source:
                yield _Rule(target, rule["recipe"])


def _closest_recipes(rules: list[_Rule], object_name: str) -> set[str]:
    """Give the recipes whose target spells out most of the object's name, as make chooses."""
    spelled_out = {}
    for rule in rules:
        parts = re.split(f"%|{_VARIABLE}", rule.target.removeprefix("./"))
        if re.fullmatch(".*".join(map(re.escape, parts)), object_name.removeprefix("./")):
            spelled_out[rule] = len("".join(parts))
    most = max(spelled_out.values(), default=0)
    return {rule.recipe for rule, length in spelled_out.items() if length == most}


def _compiler_and_flags(recipe: str, source: str) -> Iterator[tuple[str, str]]:
    for variable, arguments in _COMPILER_CALL.findall(_STRIPPED.sub(r"\1", recipe)):
        words = arguments.split()
        if "-c" in words or variable.startswith("COMPILE."):
            others = " ".join(word for word in words if not word.endswith(source))
            yield variable, " ".join(_INPUT_OR_OUTPUT.sub("", others).split())


def _is_other_object(target: str, objects: list[str]) -> bool:
    is_plain = _PLAIN_OBJECT.fullmatch(target) is not None
    return is_plain and os.path.normpath(target) not in map(os.path.normpath, objects)


def _check_flags_are_fixed(rule: MakeRule, text: str) -> None:
    """Raise `NoMakeRule` if flags depend on the target, since one header must fit every object."""
    assignments = defaultdict(list)
    for assignment in _ASSIGNMENT.finditer(text):
        assignments[assignment["name"]].append(assignment)
    names = [rule.compiler_variable, *_NAMED_VARIABLE.findall(rule.flags)]
    if rule.compiler_variable.startswith("COMPILE."):
        names += ["CC", "CFLAGS"] if rule.compiler_variable == "COMPILE.c" else ["CXX", "CXXFLAGS"]
        names.append("CPPFLAGS")
    for name in names:
        for assignment in assignments[name]:
            targets = (assignment["targets"] or "").split()
            if targets and all(_is_other_object(target, rule.objects) for target in targets):
                continue
            if targets:
                raise NoMakeRule(
                    f"the Makefile changes {name} for {' '.join(targets)},"
                    " and a header fits only one set of flags"
                )
            if _AUTOMATIC_VARIABLE.search(_INPUT_OR_OUTPUT.sub("", assignment["value"])):
                raise NoMakeRule(f"{name} depends on the file that is being made")
            names += [n for n in _NAMED_VARIABLE.findall(assignment["value"]) if n not in names]


def read_make_rule(folder: str, sources: dict[str, str]) -> MakeRule:
    """Find how the Makefile in `folder` makes most of the objects, which map to their sources.

    The others are left out, since their own rules may add flags in another configuration.
    Raises `NoMakeRule`.
    """
    makefile = find_makefile(folder)
    text, is_whole = _text_with_includes(makefile) if makefile else ("", True)
    if _SAYS_GENERATED.search(text[:500]) or os.path.exists(f"{makefile}.in"):
        raise NoMakeRule("the Makefile is generated")
    if re.search(r"^\.RECIPEPREFIX\b", text, re.M):
        raise NoMakeRule("the Makefile sets .RECIPEPREFIX")
    rules_from = cache(lambda suffix: list(_rules_from(suffix, text)))
    by_call = defaultdict(list)
    for name, source in sources.items():
        rules = rules_from(os.path.splitext(source)[1])
        by_call[_call_for(name, source, rules, is_whole=is_whole)].append(name)
    call, objects = max(by_call.items(), key=lambda item: len(item[1]))
    if call is None:
        raise NoMakeRule(f"the Makefile does not plainly show the flags for {objects[0]}")
    rule = MakeRule(folder, objects, *call)
    _check_flags_are_fixed(rule, text)
    return rule


def _can_stand_alone(flags: str) -> bool:
    """Tell whether flags mean the same in another rule. A call inside a function is cut short."""
    is_closed = all(flags.count(left) == flags.count(right) for left, right in ("()", "{}"))
    has_open_quote = any(flags.count(quote) % 2 for quote in "'\"`")
    return is_closed and not has_open_quote and not _DEPENDS_ON_RULE.search(flags)


def _call_for(
    object_name: str, source: str, rules: list[_Rule], *, is_whole: bool
) -> tuple[str, str] | None:
    """Give the compiler's variable and the flags, if clear. With no rule, make's own applies."""
    suffix, recipes = os.path.splitext(source)[1], _closest_recipes(rules, object_name)
    has_own_pattern = any("%" in rule.target and rule.target.endswith(".o") for rule in rules)
    fits_built_in = suffix in _BUILT_IN_VARIABLES and object_name.endswith(".o")
    if is_whole and fits_built_in and not (recipes or has_own_pattern):
        compiler, flags = _BUILT_IN_VARIABLES[suffix]
        return compiler, f"$({flags}) $(CPPFLAGS) $(TARGET_ARCH)"
    name = os.path.basename(source)
    calls = {call for recipe in recipes for call in _compiler_and_flags(recipe, name)}
    is_clear = len(calls) == 1 and all(_can_stand_alone(flags) for _, flags in calls)
    return calls.pop() if is_clear else None
