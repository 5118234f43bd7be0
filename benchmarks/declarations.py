"""The names that the reader finds in the system's headers, against those that libclang finds.

python -m benchmarks.declarations [HEADER...] prints both rates, and every name that differs.
"""

import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from clang import cindex

from incmap_tui.c_text.declared import declared_in
from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.c_text.tokens import stretches_of

_Kind = cindex.CursorKind
_SCOPES = (_Kind.NAMESPACE, _Kind.LINKAGE_SPEC, _Kind.UNEXPOSED_DECL)
_NAMED = (
    *(_Kind.STRUCT_DECL, _Kind.CLASS_DECL, _Kind.UNION_DECL, _Kind.ENUM_DECL, _Kind.CLASS_TEMPLATE),
    *(_Kind.FUNCTION_DECL, _Kind.FUNCTION_TEMPLATE, _Kind.VAR_DECL, _Kind.ENUM_CONSTANT_DECL),
    *(_Kind.TYPEDEF_DECL, _Kind.TYPE_ALIAS_DECL, _Kind.TYPE_ALIAS_TEMPLATE_DECL),
    *(_Kind.CONCEPT_DECL, _Kind.NAMESPACE_ALIAS, _Kind.USING_DECLARATION, _Kind.UNEXPOSED_DECL),
)


class Comparison(NamedTuple):
    files: int
    names: int
    missed: list[str]
    made_by_macros: int  # of the missed ones: the text has them only as a macro's arguments
    invented: list[str]  # under no `#if`, and unknown to libclang in that file

    def __str__(self) -> str:
        return (
            f"{self.names:,} names in {self.files} headers: {len(self.missed) / self.names:.2%}"
            f" missed, {self.made_by_macros / self.names:.2%} being arguments of macros;"
            f" {len(self.invented) / self.names:.2%} more that libclang does not have"
        )


@cache
def search_flags(language: str) -> list[str]:
    """The libclang of PyPI comes without headers, so it borrows those of Clang."""
    command = ["clang", "-x", language, "-E", "-v", "/dev/null"]
    messages = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return [f"-isystem{folder}" for folder in re.findall(r"^ (/\S+)$", messages, re.M)]


def _is_specialisation(cursor: cindex.Cursor) -> bool:
    template = cindex.conf.lib.clang_getSpecializedCursorTemplate(cursor)
    return template is not None


def declarations_of(scope: cindex.Cursor, only_under: str = ""):
    """With `only_under`, it yields only what lies in that folder, and the macros too."""
    for cursor in scope.get_children():
        if only_under and not str(cursor.location.file).startswith(only_under):
            continue
        try:
            kind = cursor.kind
        except ValueError:  # the library has kinds that its Python side lacks
            continue
        if kind in _SCOPES or (kind == _Kind.ENUM_DECL and not cursor.is_scoped_enum()):
            yield from declarations_of(cursor, only_under)
        if only_under and kind == _Kind.MACRO_DEFINITION:
            yield cursor
        is_here = cursor.semantic_parent is not None and cursor.semantic_parent.kind in (
            *_SCOPES,
            _Kind.TRANSLATION_UNIT,
            _Kind.ENUM_DECL,
        )
        if kind in _NAMED and is_here and not _is_specialisation(cursor):
            yield cursor


def names_by_libclang(headers: list[str], language: str, standard: str) -> dict[str, dict]:
    """For each file, the names that it declares at the level of a namespace, with their places."""
    text = "".join(f"#if __has_include(<{h}>)\n#include <{h}>\n#endif\n" for h in headers)
    flags = ["-x", language, f"-std={standard}", "-D_GNU_SOURCE", *search_flags(language)]
    unit = cindex.Index.create().parse(
        "all",
        [*flags, "-ferror-limit=0"],
        unsaved_files=[("all", text)],
        options=cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    found: dict[str, dict] = defaultdict(dict)
    for cursor in declarations_of(unit.cursor):
        if cursor.location.file and cursor.spelling.isidentifier():
            found[cursor.location.file.name].setdefault(cursor.spelling, cursor.location)
    return found


def compare(headers: list[str], language: str, standard: str) -> Comparison:
    """Compare the names that a file's text spells. One that a macro pastes together is in none."""
    by_file = names_by_libclang(headers, language, standard)
    count, missed, by_macros, invented = 0, [], 0, []
    for path, places in by_file.items():
        data = Path(path).read_bytes()
        stretches = list(stretches_of(data.decode(errors="replace")))
        spelled = {token for each in stretches if not each.word for token in each.tokens}
        declared = declared_in(stretches)
        sure = declared.unconditional - declared.macros
        invented += [f"{path}: {name}" for name in sure - places.keys()]
        for name in places.keys() & spelled:
            if data.startswith(f"{name}<".encode(), places[name].offset):
                continue  # a specialisation of a variable, which libclang does not mark as one
            count += 1
            if name not in declared.names and name not in declared.forward:
                missed.append(f"{path}:{places[name].line}: {name}")
                by_macros += not data.startswith(name.encode(), places[name].offset)
    return Comparison(len(by_file), count, sorted(missed), by_macros, sorted(invented))


def main() -> None:
    headers = sys.argv[1:] or STANDARD_HEADERS
    in_c = [name for name in headers if name.endswith(".h")]
    for names, language, standard in ((in_c, "c", "gnu17"), (headers, "c++", "gnu++20")):
        if names:
            comparison = compare(names, language, standard)
            print(*(f"missed {each}" for each in comparison.missed), sep="\n")
            print(*(f"invented {each}" for each in comparison.invented), sep="\n")
            print(f"{language}: {comparison}")


if __name__ == "__main__":
    main()
