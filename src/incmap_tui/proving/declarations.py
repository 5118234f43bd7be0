"""Checks whether a cut changes what is declared by the files that are still read.

An object file holds only what its own code uses. So a type can change without changing the object,
and then differ from the same type in other source files.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from incmap_tui.compiling.line_markers import split_sections

_DIRECTIVE = re.compile(rb"\n#.*")
_PACK = re.compile(rb"\n#pragma (?:pack\s*\((.*)\)|((?:ms_struct|scalar_storage_order)\b.*))")
_PUNCTUATION = re.compile(rb""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|\0[^\0]*\0|[{};]""")
_OPENS_SCOPE = re.compile(rb'\s*(?:extern\s*"C\+*"\s*|(?:inline\s+)?namespace\b[^=]*)\{')
_DEFINES_TYPE = re.compile(
    rb"\btypedef\b|\busing\b[^;]*=|\b(?:struct|class|union|enum|namespace)\b(?:[^;{)]|\)\)+)*\{"
)
_SPECIALISATION = re.compile(
    rb"\s*template\s*<([^{;]*?)>\s*(?:struct|class)\s([\w:\s]*[A-Za-z]\w* ?<[^{;]*)\{"
)
_MARKED_USED = re.compile(rb"(?:__attribute__\s*\(\(|gnu::)[^;{]*\b(?:__)?used(?:__)?\b")
_NAME = re.compile(rb"\b(?!std\b|const\b|unsigned\b|signed\b)[A-Za-z_]\w*")
_BUILT_IN = frozenset(b"void bool char short int long float double true false".split())
_LONGEST_HEAD = 60


class FileCode(NamedTuple):
    """This is the part of a preprocessed text that came from one file."""

    pieces: tuple[bytes, ...]
    is_system: bool  # the compiler treats it as a system header
    packing: tuple[bytes, ...]  # the pragmas in force where it is entered
    name: bytes  # as `__FILE__` has it


CodeByFile = dict[str, FileCode]


def _after_pragma(packing: tuple[bytes, ...], pragma: re.Match[bytes]) -> tuple[bytes, ...]:
    """Apply a pragma to the stack of packing values, whose last is the one in force."""
    pack_arguments, other_pragma = pragma.groups()
    pushed = packing[:-1]
    if other_pragma:
        is_reset = other_pragma.endswith((b"off", b"default"))
        return (*pushed, b"" if is_reset else other_pragma)
    first, *rest = (word.strip() for word in pack_arguments.split(b","))
    if first == b"push":
        return (*packing, rest[-1] if rest else packing[-1])
    if first == b"pop":
        return pushed or packing
    return (*pushed, first)


class CodeSplitter:
    """A code splitter divides preprocessed texts by file.

    It keeps equal pieces once, so many texts take little more memory than one.
    """

    def __init__(self) -> None:
        self._pieces: dict[int, bytes] = {}
        self._files: dict[FileCode, FileCode] = {}

    def _piece(self, text: bytes, name: bytes) -> bytes:
        key = hash((text, name))
        if key not in self._pieces:
            code = _DIRECTIVE.sub(b"", text).replace(b'"' + name + b'"', b"__FILE__")
            self._pieces[key] = b" ".join(code.split())
        return self._pieces[key]

    def split(self, output: bytes, source: str, path_of: Callable[[bytes], str]) -> CodeByFile:
        """Divide a preprocessor's output among the files that it came from, the source first."""
        sections = split_sections(output)
        packing: tuple[bytes, ...] = (b"",)
        # A file is described as it was first entered. Its pieces are filled in at the end.
        entered = {source: FileCode((), False, packing, sections[0].name)}
        pieces: dict[str, list[bytes]] = defaultdict(list)
        stack = [(source, sections[0].name)]
        for section in sections:
            if section.enters_file:
                includer, _ = stack[-1]
                path = path_of(section.name)
                stack.append((path, section.name))
                if path not in entered:
                    entered[path] = FileCode((), section.is_system, packing[-1:], section.name)
                # An include may stand inside a declaration, so the includer keeps a placeholder.
                if pieces[includer]:
                    pieces[includer].append(b"\0" + section.name.rpartition(b"/")[2] + b"\0")
            elif section.returns_to_file and len(stack) > 1:
                stack.pop()
            path, name = stack[-1]
            if piece := self._piece(section.text, name):
                pieces[path].append(piece)
            if b"#pragma" in section.text:
                for pragma in _PACK.finditer(section.text):
                    packing = _after_pragma(packing, pragma)
        files = {path: file._replace(pieces=tuple(pieces[path])) for path, file in entered.items()}
        return {path: self._files.setdefault(file, file) for path, file in files.items()}


def _declarations(file: FileCode) -> Iterator[bytes]:
    """Yield the text of each declaration that the file makes outside classes and functions."""
    text = b" ".join(file.pieces)
    start = 0
    depth = 0  # of braces, not counting those of namespaces and `extern "C"`
    for found in _PUNCTUATION.finditer(text):
        mark = found[0][:1]
        if mark == b"{" and (depth or not _OPENS_SCOPE.fullmatch(text, start, found.end())):
            depth += 1
        elif mark == b"}" and depth > 1:
            depth -= 1
        elif mark == b"\0":  # an include, which is passed over if it is between declarations
            if not (depth or text[start : found.start()].strip()):
                start = found.end()
        elif mark == b"}" or (mark in b"{;" and not depth):
            yield text[start : found.end()]
            start = found.end()
            depth = 0
    yield text[start:]


@lru_cache(maxsize=2000)
def _declarations_by_tokens(file: FileCode) -> dict[bytes, bytes]:
    """Return the file's declarations, each keyed by its text without spaces."""
    found = {text.replace(b" ", b""): text for text in _declarations(file)}
    return {tokens: text for tokens, text in found.items() if tokens not in (b"", b";", b"}")}


def _not_in(declarations: dict[bytes, bytes], files: Iterable[FileCode]) -> dict[bytes, bytes]:
    """Return the declarations that none of these files has."""
    for file in files:
        if not declarations:
            break
        known = _declarations_by_tokens(file)
        declarations = {key: text for key, text in declarations.items() if key not in known}
    return declarations


def _types(declarations: dict[bytes, bytes]) -> dict[bytes, bytes]:
    """Return the declarations that define a type, an alias or a namespace."""
    return {key: text for key, text in declarations.items() if _DEFINES_TYPE.search(text)}


def _head(declaration: bytes) -> str:
    """Quote the start of a declaration for a message."""
    head = re.split(rb"[{;\0]", declaration)[0].strip() or declaration.strip()
    return "`" + head[:_LONGEST_HEAD].decode(errors="replace") + "`"


def _lost_in_silence(lost: Iterable[bytes], remaining: Iterable[FileCode]) -> bytes | None:
    """Return a declaration whose loss changes the program with no error, if there is one.

    It is marked as used, or is a specialisation for which the general template would stand in.
    """
    code = b""
    for text in lost:
        if _MARKED_USED.search(text):
            return text
        if found := _SPECIALISATION.match(text):
            parameters, specialised = found.groups()
            if not code:
                code = b" ".join(piece for file in remaining for piece in file.pieces)
            template = re.findall(rb"\w+", specialised.partition(b"<")[0])[-1]
            names = set(_NAME.findall(specialised)) - set(_NAME.findall(parameters)) - _BUILT_IN
            patterns = [template + rb" ?<", *(name + rb"\b" for name in names)]
            if all(re.search(rb"\b" + pattern, code) for pattern in patterns):
                return text
    return None


def changed_declaration(
    before: CodeByFile, after: CodeByFile, own: Collection[str], written: bytes
) -> tuple[str, str] | None:
    """Return a file that declares something differently after the edits, and what that is.

    `own` holds the project's files, and `written` is all the text that the edits add.
    """
    source = next(iter(before))
    written_tokens = b"".join(written.split())
    same = {path for path in after if path in before and before[path].pieces == after[path].pieces}
    earlier = [file for path, file in before.items() if path not in same]
    later = [file for path, file in after.items() if path not in same]
    for path, file in after.items():
        old = before.get(path)
        if old and old.packing != file.packing and path in own:
            return path, "its packing"
        if path in same:
            continue
        gained = _declarations_by_tokens(file)
        if old:
            gained = _not_in(gained, [old])
        elif file.is_system:
            gained = _types(gained)
        if old and gained and (path == source or path not in own):
            # System headers share declarations, and whichever is read first makes them in its own
            # words. So a new type counts here only if an old one has gone from every file.
            lost = _types(_not_in(_declarations_by_tokens(old), [file]))
            gained = _types(gained) if _not_in(lost, later) else {}
        for tokens, text in _not_in(gained, earlier).items():
            if tokens not in written_tokens:
                return path, _head(text)
    for path, file in before.items():
        if path in own and path not in after:
            remaining = (after[other] for other in after if other in own)
            if declaration := _lost_in_silence(_declarations_by_tokens(file).values(), remaining):
                return path, _head(declaration)
    return None
