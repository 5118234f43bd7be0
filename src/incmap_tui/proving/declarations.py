"""Whether a cut changes what the files that are still read declare.

An object holds only what its own code uses. A type can change unseen there, and then differ from
the same type in other files.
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
    """One file's own share of a preprocessed text."""

    pieces: tuple[bytes, ...]
    is_system: bool  # the compiler does not warn of it
    packing: tuple[bytes, ...]  # the pragmas in force where it is entered
    name: bytes  # as `__FILE__` has it


CodeByFile = dict[str, FileCode]


def _after_pragma(packing: tuple[bytes, ...], found: re.Match[bytes]) -> tuple[bytes, ...]:
    """The last is the value in force, and those before it were pushed."""
    if found[2]:
        return (*packing[:-1], b"" if found[2].endswith((b"off", b"default")) else found[2])
    first, *rest = (word.strip() for word in found[1].split(b","))
    if first == b"push":
        return (*packing, rest[-1] if rest else packing[-1])
    return packing[:-1] or packing if first == b"pop" else (*packing[:-1], first)


class CodeSplitter:
    """Equal pieces are kept once, so many texts take little more memory than one."""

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
    """Those at the level of a namespace."""
    text, start, depth = b" ".join(file.pieces), 0, 0
    for found in _PUNCTUATION.finditer(text):
        mark = found[0][:1]
        if mark == b"{" and (depth or not _OPENS_SCOPE.fullmatch(text, start, found.end())):
            depth += 1
        elif mark == b"}" and depth > 1:
            depth -= 1
        elif mark == b"\0":
            if not (depth or text[start : found.start()].strip()):
                start = found.end()
        elif mark == b"}" or (mark in b"{;" and not depth):
            yield text[start : found.end()]
            start, depth = found.end(), 0
    yield text[start:]


@lru_cache(maxsize=2000)
def _tokens_of(file: FileCode) -> dict[bytes, bytes]:
    """Each declaration, by its text without spaces."""
    found = {text.replace(b" ", b""): text for text in _declarations(file)}
    return {tokens: text for tokens, text in found.items() if tokens not in (b"", b";", b"}")}


def _not_in(declarations: dict[bytes, bytes], files: Iterable[FileCode]) -> dict[bytes, bytes]:
    for file in files:
        if not declarations:
            break
        known = _tokens_of(file)
        declarations = {key: text for key, text in declarations.items() if key not in known}
    return declarations


def _types(declarations: dict[bytes, bytes]) -> dict[bytes, bytes]:
    return {key: text for key, text in declarations.items() if _DEFINES_TYPE.search(text)}


def _head(declaration: bytes) -> str:
    head = re.split(rb"[{;\0]", declaration)[0].strip() or declaration.strip()
    return "`" + head[:_LONGEST_HEAD].decode(errors="replace") + "`"


def _lost_in_silence(lost: Iterable[bytes], remaining: Iterable[FileCode]) -> bytes | None:
    """One that is marked as used, or a specialisation for which the template would stand in."""
    code = b""
    for text in lost:
        if _MARKED_USED.search(text):
            return text
        if found := _SPECIALISATION.match(text):
            code = code or b" ".join(piece for file in remaining for piece in file.pieces)
            template = re.findall(rb"\w+", found[2].partition(b"<")[0])[-1]
            names = set(_NAME.findall(found[2])) - set(_NAME.findall(found[1])) - _BUILT_IN
            patterns = [template + rb" ?<", *(name + rb"\b" for name in names)]
            if all(re.search(rb"\b" + pattern, code) for pattern in patterns):
                return text
    return None


def changed_declaration(
    before: CodeByFile, after: CodeByFile, own: Collection[str], written: bytes
) -> tuple[str, str] | None:
    """A file, and what it declares differently.

    `own` are the project's files, and `written` is all the text that the edits add.
    """
    source, written = next(iter(before)), b"".join(written.split())
    same = {path for path in after if path in before and before[path].pieces == after[path].pieces}
    earlier = [file for path, file in before.items() if path not in same]
    later = [file for path, file in after.items() if path not in same]
    for path, file in after.items():
        old = [before[path]] if path in before else []
        if old and old[0].packing != file.packing and path in own:
            return path, "its packing"
        if path in same:
            continue
        gained = _not_in(_tokens_of(file), old)
        if not old and file.is_system:
            gained = _types(gained)
        elif old and (path == source or path not in own):
            # Of a declaration that system headers share, the first to be read has its own words.
            lost = _types(_not_in(_tokens_of(old[0]), [file])) if gained else {}
            gained = _types(gained) if _not_in(lost, later) else {}
        for tokens, text in _not_in(gained, earlier).items():
            if tokens not in written:
                return path, _head(text)
    for path in before:
        if path in own and path not in after:
            remaining = (after[other] for other in after if other in own)
            if text := _lost_in_silence(_tokens_of(before[path]).values(), remaining) or b"":
                return path, _head(text)
    return None
