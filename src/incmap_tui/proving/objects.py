"""What an object file means to the linker, and where two differ.

Each function and variable has a section of its own. They are compared as a graph, from those that
the linker keeps, so the order, the local names and what nothing uses make no difference.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from incmap_tui.model.errors import FormatError
from incmap_tui.model.reachable import reachable
from incmap_tui.model.text import first_few
from incmap_tui.proving import elf

# Debug data, the compiler's own form of the code, and tables that follow from the code.
_IGNORED = (
    *(".debug", ".zdebug", ".stab", ".comment", ".GCC.command", ".gnu.build", ".note.gnu.prop"),
    *(".gnu.lto_", ".gnu.debuglto_", ".llvm", ".eh_frame", ".sframe", ".ARM.exidx", "__mcount"),
)
_ORDINARY = (".text", ".data", ".bss", ".rodata", ".tdata", ".tbss", ".sdata", ".sbss", ".srodata")
_OF_THE_STANDARD_LIBRARY = re.compile(r"_Z(?:T[VISH]|G[VR])?Z?N?K?(?:S[tabsiod]|9__gnu_cxx|nw|dl)")
_INITIALISER = ("_GLOBAL__sub_I", "__cxx_global_var_init", "_Z41__static_initialization")
_COUNTER = re.compile(r"\.\d+")
_FIRST_SPECIAL_SECTION = 0xFF00  # absolute and common symbols
DIFFERS = "compiles to different object code"


class ObjectPart(NamedTuple):
    name: str  # of its symbol, or else of the nearest that refers to it
    content: bytes  # a digest


class ObjectCode(NamedTuple):
    parts: list[ObjectPart]
    defined: frozenset[str] = frozenset()  # for other files; `parts` has these too
    strong: frozenset[str] = frozenset()  # those that no other file may define
    needed: frozenset[str] = frozenset()  # from other files
    is_elf: bool = True

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(part.content for part in self.parts)).hexdigest()

    @property
    def has_initialiser(self) -> bool:
        return any(part.name.startswith((*_INITIALISER, ".init_array")) for part in self.parts)


def _digest(*values: object, data: bytes = b"") -> bytes:
    return hashlib.sha256(repr(values).encode() + data).digest()


class _SectionGraph:
    def __init__(self, file: elf.ElfObject) -> None:
        self._sections = file.sections
        self.symbols: dict[int, list[elf.ElfSymbol]] = defaultdict(list)
        for symbol in file.symbols:
            if symbol.name and symbol.kind not in (elf.SECTION_SYMBOL, elf.FILE_SYMBOL):
                self.symbols[symbol.section].append(symbol)

    def _exports(self, number: int) -> list[elf.ElfSymbol]:
        return sorted(symbol for symbol in self.symbols[number] if symbol.binding != elf.LOCAL)

    def _constant(self, relocation: elf.ElfRelocation) -> bytes | None:
        """The string or number that it refers to, where many share a section."""
        symbol, section = relocation.symbol, self._sections.get(relocation.symbol.section)
        if not (section and section.flags & elf.MERGED) or section.relocations:
            return None
        start = symbol.value
        if symbol.kind == elf.SECTION_SYMBOL:
            if relocation.addend is None or not 0 <= relocation.addend < section.size:
                return None
            start += relocation.addend
        end = start + section.entry_size
        while section.flags & elf.STRINGS and any(section.data[end - section.entry_size : end]):
            end += section.entry_size
        return section.data[start:end]

    def _targets(self, number: int) -> Iterable[int]:
        return (r.symbol.section for r in self._sections[number].relocations)

    def reach(self, starts: Iterable[int]) -> set[int]:
        return reachable(starts, lambda n: set(self._targets(n)) & self._sections.keys())

    def _is_private(self, number: int, *, keeps_unused: bool) -> bool:
        """Whether it matters only if something refers to it."""
        section, symbols = self._sections[number], self.symbols[number]
        if self._exports(number) or not section.name.startswith(_ORDINARY):
            return False
        named = [symbol.name for symbol in symbols if not symbol.name.startswith((".L", "$"))]
        if not named:
            return section.name.startswith((".rodata", ".data.rel")) or not section.size
        # Elsewhere an unused one was marked to be kept; so is one in a section named by hand.
        return keeps_unused and any(section.name.endswith("." + name) for name in named)

    def roots(self, *, keeps_unused: bool) -> list[int]:
        private = {n for n in self._sections if self._is_private(n, keeps_unused=keeps_unused)}
        used = {target for number in self._sections for target in self._targets(number)}
        # Whoever needs an instance of a standard template makes it, so unused code's may go.
        incidental = {
            number
            for number in self.reach(private - used)
            if (exports := self._exports(number))
            and all(
                s.binding != elf.STRONG and _OF_THE_STANDARD_LIBRARY.match(s.name) for s in exports
            )
        }
        return sorted(self._sections.keys() - private - incidental, key=self._order)

    def _order(self, number: int) -> tuple[object, ...]:
        """Local ones go by name, without the numbers that the compiler counts up."""
        names = (_COUNTER.sub("", symbol.name) for symbol in self.symbols[number])
        return self._label(number), sorted(name for name in names if name[:1] not in ".$")

    def _label(self, number: int) -> tuple[list[str], str]:
        names = [symbol.name for symbol in self._exports(number)]
        section = self._sections[number]
        is_own = section.name.startswith((*_ORDINARY, ".gcc_except_table"))
        if is_own and any(section.name.endswith("." + s.name) for s in self.symbols[number]):
            return names, section.name.split(".")[1]
        return names, re.sub(r"\d+", "", section.name) if is_own else section.name

    def parts(self, roots: list[int]) -> list[ObjectPart]:
        """In an order that follows from the code alone."""
        order, names, parts = list(roots), dict.fromkeys(roots, ""), []
        places = {number: place for place, number in enumerate(order)}
        for number in order:
            section, exports = self._sections[number], self._exports(number)
            named = (s.name for s in exports or self.symbols[number] if s.name[0] not in ".$")
            name = next(named, names[number] or section.name)
            links: list[object] = []
            for relocation in section.relocations:
                offset, kind, symbol, addend = relocation
                if (constant := self._constant(relocation)) is not None:
                    is_counted = symbol.kind == elf.SECTION_SYMBOL
                    links.append((offset, kind, constant, 0 if is_counted else addend))
                    continue
                if symbol.section in self._sections and symbol.section not in places:
                    places[symbol.section], names[symbol.section] = len(order), name
                    order.append(symbol.section)
                if symbol.binding == elf.LOCAL:
                    links.append((offset, kind, places.get(symbol.section), symbol.value, addend))
                else:
                    links.append((offset, kind, symbol.name, symbol.binding, addend))
            label = self._label(number)[1] if places[number] < len(roots) else ""
            offered = [symbol._replace(section=0) for symbol in exports]
            shape = label, section.flags, section.size, section.alignment, offered, links
            parts.append(ObjectPart(name, _digest(*shape, data=section.data)))
        return parts


def read_object(data: bytes, *, keeps_unused: bool) -> ObjectCode:
    """`keeps_unused` if the compiler leaves in local code and data that nothing refers to."""
    try:
        file = elf.read_elf(data, _IGNORED)
    except FormatError:
        return ObjectCode([ObjectPart("", _digest(data=data))], is_elf=False)
    graph = _SectionGraph(file)
    roots = graph.roots(keeps_unused=keeps_unused)
    shared = [symbol for symbol in file.symbols if symbol.binding != elf.LOCAL]
    special = sorted(symbol for symbol in shared if symbol.section >= _FIRST_SPECIAL_SECTION)
    live = graph.reach(roots)
    defined = [symbol for symbol in shared if symbol.section in live] + special
    needed = frozenset(symbol.name for symbol in shared if not symbol.section)
    return ObjectCode(
        parts=graph.parts(roots) + [ObjectPart(s.name, _digest(s)) for s in special],
        defined=frozenset(symbol.name for symbol in defined),
        strong=frozenset(symbol.name for symbol in defined if symbol.binding == elf.STRONG),
        needed=needed,
    )


def _described(**changes: Iterable[str]) -> str:
    listed = {verb.replace("_", " "): sorted(names) for verb, names in changes.items()}
    details = [f"{verb} {first_few(names, 1)}" for verb, names in listed.items() if names]
    return f"{DIFFERS}: it {', '.join(details)}" if details else ""


def link_difference(before: ObjectCode, after: ObjectCode) -> str:
    """One that may fail a link, though the code is otherwise the same."""
    if not (before.is_elf and after.is_elf):
        return ""
    return _described(
        now_needs=after.needed - before.needed,
        loses=before.strong - after.strong,
        gains=after.strong - before.strong,
    )


def difference(before: ObjectCode, after: ObjectCode) -> str:
    """It names the first symbol that differs; "" if none does."""
    if before.digest == after.digest:
        return link_difference(before, after)
    if not before.is_elf:
        return DIFFERS
    old, new = ({part.name for part in side.parts} for side in (before, after))
    if any(name.startswith(_INITIALISER) for name in old - new):
        return f"{DIFFERS}: it loses a static initialiser"
    pairs = zip(before.parts, after.parts, strict=False)
    changed = next(([a.name] for a, b in pairs if a.content != b.content), [])
    return (
        _described(loses=before.defined - after.defined, gains=after.defined - before.defined)
        or _described(loses=old - new, gains=new - old) * (len(old) != len(new))
        or _described(changes=changed)
        or DIFFERS
    )
