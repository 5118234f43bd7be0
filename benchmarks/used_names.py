"""The names on each include, against those that libclang resolves in a build.

python -m benchmarks.used_names CHECKOUT DATABASE prints recall and precision, and with
--verbose every name that differs. The truth is of the includes between the project's own files.
"""

import argparse
import json
import os
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from clang import cindex

from benchmarks.declarations import declarations_of, search_flags
from incmap_tui.model.settings import Settings
from incmap_tui.queries.names import find_purpose
from incmap_tui.queries.scope import Scope
from incmap_tui.sources.load_all import load_all

_Kind = cindex.CursorKind
_TAGS = (_Kind.STRUCT_DECL, _Kind.CLASS_DECL, _Kind.UNION_DECL, _Kind.CLASS_TEMPLATE)
_KEPT_FLAG = re.compile(r"-(?:[IDU].|std=)")


class FileTruth(NamedTuple):
    names: dict[str, set[str]]  # by the path of each direct include
    resolved: set[str]  # the words that libclang could tell the meaning of


def _parse(entry: dict[str, str]) -> cindex.TranslationUnit:
    words = shlex.split(entry["command"])
    flags = list(filter(_KEPT_FLAG.match, words))
    flags += [f"-I{words[n + 1]}" for n, word in enumerate(words) if word == "-isystem"]
    flags += search_flags("c" if entry["file"].endswith(".c") else "c++")
    options = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    return cindex.Index.create().parse(entry["file"], flags, options=options)


def _identity(cursor: cindex.Cursor) -> str:
    if cursor.kind == _Kind.MACRO_DEFINITION:
        return f"{cursor.location.file}:{cursor.location.line}"
    if cursor.kind in (_Kind.CONSTRUCTOR, _Kind.DESTRUCTOR):
        cursor = cursor.semantic_parent
    template = cindex.conf.lib.clang_getSpecializedCursorTemplate(cursor)
    return (cursor if template is None else template).get_usr()


def _declaring_files(unit: cindex.TranslationUnit, top: str) -> dict[str, set[str]]:
    """Map each thing outside any class to its files. A `class X;` does not count."""
    files = defaultdict(set)
    for cursor in declarations_of(unit.cursor, only_under=top):
        if cursor.kind not in _TAGS or cursor.is_definition():
            files[_identity(cursor)].add(os.path.realpath(cursor.location.file.name))
    return files


def _meanings(unit: cindex.TranslationUnit, file: str) -> Iterator[tuple[str, cindex.Cursor]]:
    """Yield each word of a file that libclang resolves, with what it stands for."""
    extent = unit.get_extent(file, (0, os.path.getsize(file)))
    for token in unit.get_tokens(extent=extent):
        if token.kind != cindex.TokenKind.IDENTIFIER:
            continue
        cursor = cindex.Cursor.from_location(unit, token.location)
        try:
            if cursor.kind == _Kind.OVERLOADED_DECL_REF or cursor.referenced is None:
                continue
            meant = cursor.referenced
            if meant.kind != _Kind.OVERLOADED_DECL_REF and meant.spelling == token.spelling:
                yield token.spelling, meant
        except ValueError:  # the library has kinds that its Python side lacks
            continue


def _with_namesake(meant: cindex.Cursor) -> list[cindex.Cursor]:
    """After `typedef struct X X;`, the word stands for the struct as well as for the alias."""
    if meant.kind != _Kind.TYPEDEF_DECL:
        return [meant]
    struct = meant.underlying_typedef_type.get_canonical().get_declaration()
    return [meant, struct] if struct.spelling == meant.spelling else [meant]


def _includes_by_file(unit: cindex.TranslationUnit, top: str) -> dict[str, set[str]]:
    includes = defaultdict(set)
    for cursor in unit.cursor.get_children():
        is_include = cursor._kind_id == _Kind.INCLUSION_DIRECTIVE.value
        if is_include and str(cursor.location.file).startswith(top):
            with suppress(AssertionError):  # it is how the library says that no file was found
                included = cursor.get_included_file().name
                includes[cursor.location.file.name].add(os.path.realpath(included))
    return includes


def read_truth(entries: list[dict[str, str]], top: str) -> dict[str, FileTruth]:
    """Judge each file in the first source file that reads it."""
    truth: dict[str, FileTruth] = {}
    for entry in entries:
        unit = _parse(entry)
        declaring = _declaring_files(unit, top)
        includes = {
            file: included
            for file, included in _includes_by_file(unit, top).items()
            if os.path.realpath(file) not in truth
        }
        for file, included in includes.items():
            own = FileTruth({path: set() for path in included if path.startswith(top)}, set())
            for word, meant in _meanings(unit, file):
                own.resolved.add(word)
                for each in _with_namesake(meant):
                    for path in own.names.keys() & declaring.get(_identity(each), ()):
                        own.names[path].add(word)
            truth[os.path.realpath(file)] = own
    return truth


def compare(truth: dict[str, FileTruth], top: str, *, verbose: bool) -> str:
    settings = Settings(scan=True)
    scope = Scope(load_all([top], settings), settings)
    graph, counts = scope.graph, Counter()
    for path, own in sorted(truth.items()):
        for included, real in sorted(own.names.items()):
            edge = tuple(graph.by_id.get(os.path.relpath(p, top)) for p in (path, included))
            if None in edge or not graph.has_edge(edge):
                continue
            purpose = scope.ask(find_purpose, edge)
            ours = set() if purpose.reason == "members" else set(purpose.names)
            counts.update(includes=1, right=len(ours & real), unjudged=len(ours - own.resolved))
            missed, wrong = real - ours, (ours & own.resolved) - real
            counts.update(missed=len(missed), wrong=len(wrong))
            if purpose.reason == "none":
                counts.update(nameless=1, falsely_nameless=bool(real))
            if verbose and (missed or wrong):
                print(*(graph.ids[n] for n in edge), "missed", *missed, "| wrong", *wrong)
    right = counts["right"]
    return (
        f"{counts['includes']:,} includes, {right + counts['missed']:,} names:"
        f" recall {right / (right + counts['missed']):.1%},"
        f" precision {right / (right + counts['wrong']):.1%};"
        f" {counts['unjudged']:,} more in code that libclang did not resolve;"
        f" no name seen on {counts['nameless']:,}, wrongly on {counts['falsely_nameless']:,}"
    )


def sampled(database: str, top: str, count: int) -> list[dict[str, str]]:
    by_file = {entry["file"]: entry for entry in json.loads(Path(database).read_text())}
    entries = [by_file[file] for file in sorted(by_file) if file.startswith(top + "/")]
    if len(entries) <= count:
        return entries
    return [entries[place * len(entries) // count] for place in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("database")
    parser.add_argument("--sources", type=int, default=40, help="how many source files to parse")
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    top = os.path.realpath(args.checkout)
    truth = read_truth(sampled(args.database, top, args.sources), top)
    print(compare(truth, top, verbose=args.verbose))


if __name__ == "__main__":
    main()
